//! Runs the solvers on the tests, and searches for the tests that are still missing.
//!
//! A solver's randomness is pinned, so that the same command gives the same package. A judge does not pin it, so a
//! rejected solver must also fail under other seeds before its tests are trusted.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::files::{Sample, json_input};
use super::judge::PackageLayout;
use super::submissions::{SolverRole, Submitted, TestResult};
use super::test_set::{NamedTest, TestSet, without_picks};
use super::trial::TrialRun;
use crate::base::error::{Error, Result};
use crate::base::verdict::Verdict;
use crate::base::{interrupt, parallel};
use crate::model::case_seed;
use crate::ops::case::Case;
use crate::ops::jury_choice::JuryChoice;
use crate::ops::mutations::mutations;
use crate::ops::report::Report;
use crate::ops::run::Run;
use crate::ops::runner::Runner;
use crate::ops::search::{Progress, SearchSpace, Tester};
use crate::ops::solver::SolverChoice;
use crate::ops::stress::{Length, Stress, StressOptions, stress};
use crate::package::grade::Grade;
use crate::transcript::Instance;
use crate::transcript::foreign::write_interaction;

/// An accepted solver is searched for this many runs, or fewer if they could have this many lines in all.
const ACCEPTED_RUNS: usize = 100;
const ACCEPTED_LINES: usize = 2_000_000;
const SAMPLE_LINES: usize = 20;
/// A run that must be too slow has to be so by this factor.
const TIME_MARGIN: f64 = 2.0;
/// Under how many other seeds a rejected solver must fail. A solver that times out gets fewer.
const OTHER_SEEDS: usize = 8;
const OTHER_SEEDS_IF_SLOW: usize = 2;

/// Why nothing was packed.
pub(crate) enum NotPacked {
    Error(Error),
    AcceptedFails(PathBuf, Box<Report>),
    /// A solver that should fail or lose points passed so many runs. In `by_chance` of them the jury moved at random.
    Survives {
        solver: PathBuf,
        role: SolverRole,
        runs: usize,
        by_chance: usize,
    },
    /// The solver passes every test under some other random seed.
    RejectedByChance(PathBuf),
    /// The solver is right, and exceeds the time limit by less than the margin.
    BarelyTooSlow {
        solver: PathBuf,
        seconds: f64,
        time_limit: f64,
    },
    Interrupted,
}

impl From<Error> for NotPacked {
    fn from(error: Error) -> Self {
        if interrupt::requested() { Self::Interrupted } else { Self::Error(error) }
    }
}

/// What the runs so far have shown.
#[derive(Default)]
pub(super) struct Observations {
    pub trials: Vec<TrialRun>,
    pub gave_a_score: bool,
    pub used_its_seed: bool,
    /// In how many runs the jury of a game made a move at random.
    pub runs_by_chance: usize,
    /// How many corrupted copies of the samples the model has survived.
    pub mutations: usize,
    /// The most lines in a run, and the longest time of an accepted solver.
    most_lines: usize,
    pub slowest: f64,
    /// By the solver and the test's input.
    results: HashMap<(PathBuf, String), TestResult>,
}

pub(super) struct SolverRuns<'a> {
    pub runner: Runner,
    pub jury: JuryChoice,
    pub layout: PackageLayout,
    pub jobs: usize,
    pub progress: &'a (dyn Fn(Progress) + Sync),
    pub seen: Observations,
}

impl SolverRuns<'_> {
    /// From now on a run may go on for long enough to show that it is clearly over this limit.
    pub fn set_time_limit(&mut self, seconds: f64) {
        self.runner.limits.time = Duration::from_secs_f64(TIME_MARGIN * seconds);
    }

    fn tester<'t>(&'t self, solver: &'t Submitted) -> Tester<'t> {
        let (runner, jury) = (&self.runner, &self.jury);
        Tester {
            runner,
            solver: &solver.solver,
            jury,
            strict: false,
            jobs: self.jobs,
            progress: self.progress,
        }
    }

    /// Fails if the run shows that the model can't be packed, or that an accepted solver is wrong.
    fn observe(&mut self, solver: &Submitted, test: &str, report: Report) -> Result<TestResult, NotPacked> {
        let (run, name) = (&report.run, format!("{} on {test}", solver.solver.label()));
        if interrupt::requested() {
            return Err(NotPacked::Interrupted);
        }
        if solver.role == SolverRole::Accepted && run.verdict() != Verdict::Accepted {
            return Err(NotPacked::AcceptedFails(solver.path.clone(), Box::new(report)));
        }
        if run.verdict().blames_jury() {
            return Err(Error::new(format!("the model fails against {name}: {}", run.message())).into());
        }
        if let Some(score) = run.score() {
            self.layout.require_scores()?;
            self.seen.gave_a_score = true;
            if score < 0.0 && run.verdict().passes() {
                let cause =
                    format!("a package can't give a negative score, and the model gives {score} to {name}");
                return Err(Error::new(cause).into());
            }
        }
        self.seen.gave_a_score |= run.case().instance.subtask.is_some();
        let seconds = run.observed.as_ref().map_or(0.0, |observed| observed.longest_pass.as_secs_f64());
        if solver.role == SolverRole::Accepted {
            self.seen.slowest = self.seen.slowest.max(seconds);
        }
        self.seen.most_lines = self.seen.most_lines.max(run.transcript.events.len());
        self.seen.used_its_seed |= report.choices.used_its_seed;
        self.seen.runs_by_chance += usize::from(run.transcript.result.jury_by_chance);
        // With the jury's picks as they were made, since the testing tool would make others.
        self.seen.trials.extend(TrialRun::of(name, json_input(&run.case().instance, true), run));
        Ok(TestResult { grade: Grade::of(run.verdict()), seconds, score: run.score() })
    }

    /// The solver's result on each test. A test is run only the first time that it is asked for.
    pub fn results(
        &mut self,
        solver: &Submitted,
        space: &SearchSpace,
        tests: &[NamedTest],
    ) -> Result<Vec<TestResult>, NotPacked> {
        let key = |test: &NamedTest| (solver.path.clone(), json_input(&test.instance, true));
        let missing = Vec::from_iter(tests.iter().filter(|test| !self.seen.results.contains_key(&key(test))));
        (self.progress)(Progress::Stage(solver.solver.label(), Some(missing.len())));
        let tester = self.tester(solver);
        let reports = parallel::map(&missing, self.jobs, |test| {
            (tester.progress)(Progress::Ran(test.instance.n));
            tester.run(&space.case(&test.instance)?)
        });
        for (test, report) in missing.into_iter().zip(reports) {
            let result = self.observe(solver, &format!("the test {}", test.name), report?)?;
            self.seen.results.insert(key(test), result);
        }
        // Only Ctrl-C leaves a test without its run.
        tests
            .iter()
            .map(|test| self.seen.results.get(&key(test)).copied().ok_or(NotPacked::Interrupted))
            .collect()
    }

    fn search(
        &mut self,
        solver: &Submitted,
        space: &SearchSpace,
        length: Length,
    ) -> Result<Stress, NotPacked> {
        let options = StressOptions {
            space: space.clone(),
            length,
            is_uniform: false,
            earlier: Vec::new(),
            shard: None,
            rival: None,
            score: false,
            shrink: false,
        };
        let searched = stress(&self.tester(solver), &options)?;
        self.seen.runs_by_chance += searched.reach.runs_by_chance();
        if interrupt::requested() { Err(NotPacked::Interrupted) } else { Ok(searched) }
    }

    /// Adds the cases that are hardest for an accepted solver.
    pub fn add_hard_tests(&mut self, solver: &Submitted, set: &mut TestSet) -> Result<(), NotPacked> {
        self.results(solver, set.space, &set.tests)?;
        let runs = (ACCEPTED_LINES / self.seen.most_lines.max(1)).clamp(1, ACCEPTED_RUNS);
        let searched = self.search(solver, set.space, Length::Runs(runs))?;
        if let Some(found) = searched.found {
            return Err(NotPacked::AcceptedFails(solver.path.clone(), Box::new(found.shrunk.report)));
        }
        if let Some(most) = searched.spread.worst.filter(|most| most.queries > 0) {
            set.add("most-queries", without_picks(&most.origin.instance));
        }
        if let Some((_, origin)) = searched.reach.worst_score {
            set.add("worst-score", without_picks(&origin.instance));
        }
        self.results(solver, set.space, &set.tests).map(drop)
    }

    /// Adds a test that rejects the solver, unless the tests do so already; or else the one with its worst score.
    /// Gives the number of runs that the solver passed, if it failed none.
    pub fn add_worst_test(
        &mut self,
        solver: &Submitted,
        name: &str,
        set: &mut TestSet,
        length: Length,
    ) -> Result<usize, NotPacked> {
        if self.is_always_rejected(solver, set)? {
            return Ok(0);
        }
        let searched = self.search(solver, set.space, length)?;
        if let Some(found) = searched.found {
            set.add_as_played(&format!("rejects-{name}"), &found.shrunk.report);
            self.observe(solver, "the case that rejects it", found.shrunk.report)?;
            let is_rejected = self.is_always_rejected(solver, set)?;
            return if is_rejected { Ok(0) } else { Err(NotPacked::RejectedByChance(solver.path.clone())) };
        }
        if let Some((_, origin)) = searched.reach.worst_score {
            set.add(&format!("worst-for-{name}"), origin.instance);
        }
        let (results, solver) = (self.results(solver, set.space, &set.tests)?, solver.path.clone());
        let seconds = results.iter().map(|result| result.seconds).fold(0.0, f64::max);
        let time_limit = self.runner.limits.time.as_secs_f64() / TIME_MARGIN;
        match results.iter().all(|result| result.grade.passes()) {
            false => Err(NotPacked::RejectedByChance(solver)),
            true if seconds > time_limit => Err(NotPacked::BarelyTooSlow { solver, seconds, time_limit }),
            true => Ok(results.len() + searched.spread.runs),
        }
    }

    /// Whether some test rejects the solver under its pinned seed, and under each of several others.
    fn is_always_rejected(&mut self, solver: &Submitted, set: &TestSet) -> Result<bool, NotPacked> {
        let mut tests =
            Vec::from_iter(self.results(solver, set.space, &set.tests)?.into_iter().zip(&set.tests));
        tests.sort_by_key(|(result, _)| (result.grade.passes(), result.grade == Grade::TimeLimit));
        let seeds = match tests.first().map(|(result, _)| result.grade) {
            None | Some(Grade::Accepted) => return Ok(false),
            Some(Grade::TimeLimit) => OTHER_SEEDS_IF_SLOW,
            Some(_) => OTHER_SEEDS,
        };
        let (tester, space) = (self.tester(solver), set.space);
        let rejections = parallel::map(&Vec::from_iter(0..seeds), self.jobs, |&round| -> Result<bool> {
            for (index, (_, test)) in tests.iter().enumerate() {
                let mut case = space.case(&test.instance)?;
                case.spec.solver_seed = Some(case_seed(round as u64, index));
                if !tester.run(&case)?.verdict().passes() {
                    return Ok(true);
                }
            }
            Ok(false)
        });
        Ok(!rejections.into_iter().collect::<Result<Vec<_>>>()?.contains(&false))
    }

    /// The largest small case on which this accepted solver's conversation is short, or else the first test.
    pub fn choose_a_sample(&self, solver: &Submitted, set: &mut TestSet) -> Result<NamedTest> {
        for instance in set.small_cases()? {
            let report = self.tester(solver).run(&set.space.case(&instance)?)?;
            let events = &report.run.transcript.events;
            if events.len() <= SAMPLE_LINES && events.iter().all(|event| event.line.len() <= 40) {
                return Ok(NamedTest { name: "sample".to_owned(), instance });
            }
        }
        Ok(set.tests[0].clone())
    }

    pub fn sample(
        &mut self,
        solver: &Submitted,
        space: &SearchSpace,
        test: NamedTest,
    ) -> Result<Sample, NotPacked> {
        let case = space.case(&test.instance)?;
        let report = self.tester(solver).run(&case)?;
        if report.verdict().passes() {
            self.try_mutations(&case, &report.run)?;
        }
        let interaction = write_interaction(&report.run.transcript.events);
        // With the jury's picks, so that the testing tool gives this conversation too, if the file has room for them.
        let is_json = space.base.problem.forms().is_none_or(|forms| forms.input.is_none());
        let instance = if is_json { report.run.case().instance.clone() } else { test.instance };
        let test = NamedTest { name: test.name, instance: Instance { subtask: None, ..instance } };
        self.observe(solver, &format!("the sample {}", test.name), report)?;
        Ok(Sample { test, interaction })
    }

    /// Fails if the model does, on some corrupted copy of a good run. In a contest that would be a judge's error.
    fn try_mutations(&mut self, case: &Case, good: &Run) -> Result<()> {
        for mutation in mutations(good) {
            let solver = SolverChoice::Script(Arc::new(mutation.apply(&good.transcript.events)));
            let run = self.runner.play(case, &self.jury, &solver)?.run;
            if run.verdict().blames_jury() {
                let (change, cause) = (mutation.description, run.message());
                return Err(Error::new(format!(
                    "nothing was packed: the model fails on a wrong solver: {cause}"
                ))
                .with_detail(format!("That run is a sample's conversation, with one change: {change}.")));
            }
            self.seen.mutations += 1;
        }
        Ok(())
    }
}
