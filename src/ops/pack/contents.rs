//! Settles what a package holds: its tests, its samples, its time limit, and each solver's folder and score.
//!
//! The secret tests are in groups: one for each subtask, or a single one if the model has no subtasks. Each group is
//! drawn and searched by itself, within its subtask's limits and under its budget.

use std::collections::BTreeSet;

use super::files::{PackedFiles, Sample, TestGroup, json_input};
use super::judge::{ContestJudge, PackageLayout};
use super::runs::{NotPacked, SolverRuns};
use super::submissions::{PARTIAL, SolverFiles, SolverRole, Submitted, TestResult, folder_of_rejected};
use super::test_set::{NamedTest, TestSet};
use crate::base::error::{Error, Result};
use crate::ops::search::SearchSpace;
use crate::ops::stress::Length;
use crate::ops::stub::headers;
use crate::package::grade::rounded;
use crate::transcript::Instance;

/// The format asks for twice the slowest accepted run. Judges' machines differ, so there is more room.
const TIME_FACTOR: f64 = 3.0;
/// Kattis works its limit out by itself, with this factor.
const KATTIS_TIME_FACTOR: f64 = 5.0;

/// What the setter has given.
pub(super) struct Given<'a> {
    /// The cases of the whole problem.
    pub space: SearchSpace,
    /// The first solver is an accepted solver, and the samples show its conversations.
    pub solvers: &'a [Submitted],
    pub tests: Vec<NamedTest>,
    pub samples: Vec<NamedTest>,
    pub time_limit: Option<f64>,
}

pub(super) struct PackageContents {
    pub groups: Vec<TestGroup>,
    pub samples: Vec<Sample>,
    pub submissions: PackedFiles,
    pub time_limit: f64,
}

pub(super) fn choose(given: Given, runs: &mut SolverRuns) -> Result<PackageContents, NotPacked> {
    let (layout, mut names) = (runs.layout, BTreeSet::new());
    let headers = headers(&given.space.base.problem);
    let read = |solver: &Submitted| {
        SolverFiles::read(&solver.path, &headers, &runs.runner.catalogue.project, layout, &mut names)
    };
    let sources = given.solvers.iter().map(read).collect::<Result<Vec<_>>>()?;
    let spaces = spaces_of_groups(&given.space);
    let mut sets = spaces.iter().map(TestSet::new).collect::<Result<Vec<_>>>()?;
    for test in &given.tests {
        let belongs = sets.iter_mut().map(|set| set.add_if_it_belongs(test)).collect::<Result<Vec<_>>>()?;
        if !belongs.contains(&true) {
            let cause = format!("can't confirm that the test {} meets the limits of any subtask", test.name);
            return Err(Error::new(cause).into());
        }
    }
    for set in &mut sets {
        set.cover_the_bounds()?;
        for solver in given.solvers.iter().filter(|solver| solver.role == SolverRole::Accepted) {
            runs.add_hard_tests(solver, set)?;
        }
    }

    let (shown, mut samples) = (&given.solvers[0], given.samples);
    if let ([], Some(last)) = (&samples[..], sets.last_mut()) {
        samples.push(runs.choose_a_sample(shown, last)?);
    }
    let samples = samples.into_iter().map(|test| runs.sample(shown, &given.space, test));
    let samples = samples.collect::<Result<Vec<_>, _>>()?;
    let sample_tests = Vec::from_iter(samples.iter().map(|sample| sample.test.clone()));

    let time_limit = given.time_limit.unwrap_or(time_limit_for(runs.seen.slowest, layout));
    runs.set_time_limit(time_limit);
    for (solver, files) in given.solvers.iter().zip(&sources) {
        if solver.role != SolverRole::Accepted {
            add_tests_against(solver, &files.name, &mut sets, runs)?;
        }
    }
    // Judges' tools object to a test that is there twice. A sample is judged too, though it does not score.
    let input = |test: &NamedTest| json_input(&test.instance, runs.seen.used_its_seed);
    let is_new = |test: &NamedTest| sample_tests.iter().all(|sample| input(sample) != input(test));
    if let [only] = &mut sets[..]
        && !runs.seen.gave_a_score
        && only.tests.iter().any(is_new)
    {
        only.tests.retain(is_new);
    }

    // A test that was added for one solver may change the result of another, so they are placed only now.
    let (mut submissions, mut expectations) = (PackedFiles::new(), String::new());
    for (solver, files) in given.solvers.iter().zip(&sources) {
        let (mut results, mut score) = (runs.results(solver, &given.space, &sample_tests)?, 0.0);
        let mut passes_a_subtask = false;
        for set in &sets {
            let own = runs.results(solver, set.space, &set.tests)?;
            let earned = set.points().and_then(|points| points_earned(points, &own, time_limit));
            (score, passes_a_subtask) = (score + earned.unwrap_or(0.0), passes_a_subtask || earned.is_some());
            results.extend(own);
        }
        let folder = match solver.role {
            SolverRole::Accepted => "accepted",
            SolverRole::Partial if passes_a_subtask => PARTIAL,
            // The legacy format calls a solver accepted if it passes any group.
            SolverRole::Rejected if passes_a_subtask && layout.is_legacy() => PARTIAL,
            _ => folder_of_rejected(&results, time_limit, layout),
        };
        if folder == PARTIAL {
            expectations += &format!("{PARTIAL}/{}:\n  score: {}\n", files.name, rounded(score));
        }
        // The legacy format has no folder for mixed failures. Its judges go by the first, and so must `verify`.
        let first_failure = results.iter().map(|result| result.grade).find(|grade| !grade.passes());
        let is_mixed =
            results.iter().any(|result| !result.grade.passes() && Some(result.grade) != first_failure);
        let any_failure = format!("{folder}:\n  permitted: [AC, WA, TLE, RTE]\n");
        if layout.is_legacy() && is_mixed && folder != PARTIAL && !expectations.contains(&any_failure) {
            expectations += &any_failure;
        }
        submissions.extend(files.placed_in(folder));
    }
    if !expectations.is_empty() {
        submissions.insert("submissions/submissions.yaml".to_owned(), expectations.into_bytes());
    }
    let group = |set: TestSet| TestGroup { subtask: set.subtask().zip(set.points()), tests: set.tests };
    Ok(PackageContents { groups: sets.into_iter().map(group).collect(), samples, submissions, time_limit })
}

fn spaces_of_groups(whole: &SearchSpace) -> Vec<SearchSpace> {
    let of_subtask = |number| {
        let mut space = whole.clone();
        space.base.spec.instance = Instance { subtask: Some(number), ..Instance::default() };
        space
    };
    match whole.base.problem.forms().map_or(0, |forms| forms.subtasks.len()) {
        0 => vec![whole.clone()],
        count => (1..=count).map(of_subtask).collect(),
    }
}

fn time_limit_for(slowest: f64, layout: PackageLayout) -> f64 {
    match layout.judge {
        Some(ContestJudge::Kattis) => (KATTIS_TIME_FACTOR * slowest).ceil().max(1.0),
        // Whole powers of two, so that the noise in a measured time seldom changes the package.
        _ => ((TIME_FACTOR * slowest).ceil() as u64).next_power_of_two() as f64,
    }
}

/// A subtask is worth its worst test. `None` if the solver fails one.
fn points_earned(points: usize, results: &[TestResult], time_limit: f64) -> Option<f64> {
    results.iter().try_fold(points as f64, |least, result| {
        (result.grade.passes() && result.seconds <= time_limit)
            .then(|| least.min(result.score.unwrap_or(least)))
    })
}

/// Gives each group the test on which this solver does worst. Fails unless the solver then loses what its role says.
fn add_tests_against(
    solver: &Submitted,
    name: &str,
    sets: &mut [TestSet],
    runs: &mut SolverRuns,
) -> Result<(), NotPacked> {
    let length = Length::Usual(1.0).for_each_of(sets.len());
    let (by_chance_before, mut passed_runs) = (runs.seen.runs_by_chance, 0);
    let (mut failures, mut loses_points) = (Vec::<NamedTest>::new(), false);
    for set in sets {
        // A test that the solver fails also goes into each wider subtask that allows the test.
        for test in &failures {
            set.add_if_it_belongs(test)?;
        }
        passed_runs += runs.add_worst_test(solver, name, set, length)?;
        let results = runs.results(solver, set.space, &set.tests)?;
        let failed = results.iter().zip(&set.tests).find(|(result, _)| !result.grade.passes());
        failures
            .extend(failed.map(|(_, test)| NamedTest { name: format!("rejects-{name}"), ..test.clone() }));
        loses_points |=
            set.points().is_some_and(|all| points_earned(all, &results, f64::INFINITY) != Some(all as f64));
    }
    if !failures.is_empty() || solver.role == SolverRole::Partial && loses_points {
        return Ok(());
    }
    let by_chance = runs.seen.runs_by_chance - by_chance_before;
    Err(NotPacked::Survives { solver: solver.path.clone(), role: solver.role, runs: passed_runs, by_chance })
}
