//! The stages of `verify`: build, find the time limit, run, add up, and check the jury.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::attempt::Attempt;
use super::results::{Participation, SubmissionResult, Verification};
use super::runs::{Contest, Entrant, LimitIs, NotRun, twins};
use super::selection::Selection;
use super::testing_tool::{ToolCheck, ToolFinding, ToolTrial};
use super::time_limit::{self, LimitOrigin, TimeLimit};
use super::warnings::add_warnings;
use super::{inputs, robustness, samples};
use crate::base::error::{Error, Result};
use crate::base::output::Overwrite;
use crate::base::verdict::Verdict;
use crate::base::{interrupt, parallel};
use crate::ops::package::{Contender, PackageJudge, grade_with};
use crate::ops::search::Progress;
use crate::package::expectation::Findings;
use crate::package::grade::Points;
use crate::package::scoring::{ScoringFault, Tally};
use crate::package::timing::TimeRule;
use crate::package::{Package, PackageFormat, Submission};
use crate::process::{Limits, Program};
use crate::project::Project;

/// What the runs get from which the time limit is derived.
const PROVISIONAL_TIME: Duration = Duration::from_secs(20);

pub(crate) struct VerifyOptions<'a> {
    pub selection: Selection,
    /// From the command line, in seconds.
    pub time_limit: Option<f64>,
    /// How the testing tool's line of success begins.
    pub success: Option<&'a str>,
    pub jobs: usize,
    /// Where transcripts go.
    pub folder: &'a Path,
    pub overwrite: Overwrite,
    pub keeps_excerpts: bool,
    /// `pack` has tried them on the model already, which is far quicker.
    pub skips_mutations: bool,
    pub progress: &'a (dyn Fn(Progress) + Sync),
}

/// Builds the jury's programs side by side, so that a [`PackageJudge`] finds them in the cache.
pub(crate) fn build_jury(package: &Package, project: &Project, jobs: usize) -> Result<()> {
    let built = parallel::map(&package.judging.programs(), jobs, |source| source.build(project));
    built.into_iter().try_for_each(|program| program.map(drop))
}

pub(crate) fn verify<'a>(judge: &'a PackageJudge, options: &VerifyOptions) -> Result<Verification<'a>> {
    let package = &judge.package;
    let scoring = package.scoring.as_ref().map_err(Error::clone)?;
    let submissions = package.submissions.as_ref().map_err(Error::clone)?;
    let rule = package.time_rule.clone()?;
    if submissions.is_empty() {
        return Err(Error::in_file(&package.folder, "the package has no submission to verify"));
    }
    let chosen = options.selection.submissions_of(package, submissions)?;
    let cases = options.selection.cases_of(package, scoring)?;
    let contest = Contest {
        judge,
        scoring,
        folder: options.folder,
        overwrite: options.overwrite,
        keeps_excerpts: options.keeps_excerpts,
    };
    let verifier = Verifier { contest, options, rule };
    let grader = match &scoring.grader {
        Some(source) => Some(source.build(judge.project())?),
        None => None,
    };

    let built = verifier.build(submissions, &chosen);
    let all: Vec<&Entrant> = built.iter().flatten().flatten().collect();
    let entrants: Vec<&Entrant> =
        chosen.iter().filter_map(|&index| built.get(index)?.as_ref()?.as_ref().ok()).collect();
    let mut time_limit = verifier.time_limit(&all)?;
    let limits = time_limit.limits(judge.runner.limits);
    verifier.run_all(&entrants, &cases, limits)?;

    let mut warnings =
        [package.warnings.clone(), judge.warnings(), judge.case_of(None, Vec::new())?.notes()].concat();
    if let Some(rule) = &rule {
        if chosen.len() == submissions.len() && cases.len() == package.cases.len() {
            time_limit.by_rule = time_limit.by_rule.or(time_limit::by_rule(rule, &entrants));
        }
        warnings.extend(time_limit.concerns(rule));
        let thin = verifier.stage("timing the slow ones", &entrants, |it| {
            time_limit::thin_margin(judge, it, rule, &time_limit)
        })?;
        warnings.extend(thin.into_iter().flatten());
    }
    let (mut inputs, mut samples, mut robustness) = (Vec::new(), Vec::new(), None);
    let includes_the_jury = options.selection.includes_the_jury();
    if includes_the_jury && !interrupt::requested() {
        for validator in &package.input_validators {
            inputs.push(inputs::check(judge, validator, options.jobs, options.progress)?);
        }
        samples = verifier
            .stage("checking the samples", &package.samples, |it| samples::check(&verifier.contest, it))?;
        if !options.skips_mutations {
            robustness = robustness::test(&verifier.contest, &all, limits, options.jobs, options.progress)?;
        }
    }
    let trial = ToolTrial { contest: &verifier.contest, limits, success: options.success };
    let mut testing_tools = Vec::new();
    for tool in package.testing_tools()? {
        testing_tools.push(if includes_the_jury && !interrupt::requested() {
            (options.progress)(Progress::Stage("trying the testing tool", None));
            trial.check(&tool, &all)?
        } else {
            ToolCheck::new(&tool, ToolFinding::Unknown, "was not run")
        });
    }

    let result_of =
        |&index: &usize| verifier.result(&submissions[index], built.get(index), &cases, grader.as_ref());
    // Not on several cores, where Ctrl-C would cut it short.
    let mut results = chosen.iter().map(result_of).collect::<Result<Vec<_>>>()?;
    require_one_kind_of_score_file(package, &mut results);
    let is_interrupted = interrupt::requested();
    let mut verification = Verification {
        package,
        scoring,
        results,
        cases: cases.len(),
        time_limit,
        includes_the_jury,
        inputs,
        samples,
        robustness,
        skips_mutations: options.skips_mutations,
        testing_tools,
        warnings,
        is_interrupted,
    };
    add_warnings(&mut verification, submissions);
    Ok(verification)
}

/// A 2025-09 validator must keep to score.txt or to score_multiplier.txt, over all submissions and tests.
fn require_one_kind_of_score_file(package: &Package, results: &mut [SubmissionResult]) {
    let first_run_with = |is_wanted: fn(Points) -> bool| {
        results.iter().enumerate().find_map(|(index, result)| {
            let has_it = |attempt: &Option<Attempt>| {
                attempt.as_ref().and_then(|it| it.mark.points).is_some_and(is_wanted)
            };
            let case = result.attempts.iter().position(has_it)?;
            Some((index, format!("{} on {}", result.label(), package.cases[case].name)))
        })
    };
    if package.format == PackageFormat::Kattis2025
        && let Some((_, one)) = first_run_with(|points| matches!(points, Points::Absolute(_)))
        && let Some((index, other)) = first_run_with(|points| matches!(points, Points::Fraction(_)))
    {
        let cause = format!(
            "it wrote score.txt for {one} and score_multiplier.txt for {other}, but must keep to one of the two"
        );
        results[index].tally.faults.push(ScoringFault { case: None, cause });
    }
}

/// `None` if the submission was not needed. The error says why it can't run.
type Built<'a> = Option<Result<Entrant<'a>, NotRun>>;

struct Verifier<'a, 'o> {
    contest: Contest<'o>,
    options: &'o VerifyOptions<'a>,
    rule: Option<TimeRule>,
}

impl Verifier<'_, '_> {
    /// Does `work` on all cores under the progress bar. After an error no more is started.
    fn stage<T: Sync, R: Send>(
        &self,
        name: &str,
        items: &[T],
        work: impl Fn(&T) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        (self.options.progress)(Progress::Stage(name, Some(items.len())));
        let has_failed = AtomicBool::new(false);
        let results = parallel::map(items, self.options.jobs, |item| {
            if has_failed.load(Ordering::Relaxed) {
                return None;
            }
            let result = work(item);
            has_failed.fetch_or(result.is_err(), Ordering::Relaxed);
            (self.options.progress)(Progress::Ran(None));
            Some(result)
        });
        results.into_iter().flatten().collect()
    }

    fn derives_the_limit(&self) -> bool {
        self.rule.is_some() && self.options.time_limit.or(self.contest.judge.package.time_limit).is_none()
    }

    /// Builds the chosen submissions, and any that the time limit or the check of the jury needs.
    fn build<'s>(&self, submissions: &'s [Submission], chosen: &[usize]) -> Vec<Built<'s>> {
        let judge = self.contest.judge;
        let cases = judge.package.cases.len();
        let first_accepted = submissions.iter().position(|it| it.expectation.is_accepted(cases));
        let build = |&index: &usize| {
            let submission = &submissions[index];
            let is_needed = chosen.contains(&index)
                || self.derives_the_limit() && !submission.expectation.must_be_fast.is_empty()
                || self.options.selection.includes_the_jury() && first_accepted == Some(index);
            if !is_needed {
                return Ok(None);
            }
            let obstacle =
                submission.skipped.clone().or_else(|| submission.source.why_not_runnable(judge.project()));
            if let Some(reason) = obstacle {
                return Ok(Some(Err(NotRun::Skipped(reason))));
            }
            Ok(Some(match submission.source.build(judge.project()) {
                Ok(program) => Ok(Entrant::new(submission, Contender::Submission(program), cases)),
                Err(error) => Err(NotRun::Broken(error)),
            }))
        };
        self.stage("building", &Vec::from_iter(0..submissions.len()), build).unwrap_or_default()
    }

    /// If no limit is given, makes all the runs from which the format derives it, even runs that were not selected.
    fn time_limit(&self, entrants: &[&Entrant]) -> Result<TimeLimit> {
        let judge = self.contest.judge;
        let limit = |seconds, origin| TimeLimit { seconds, origin, by_rule: None };
        let given = judge.runner.limits.time.as_secs_f64();
        let rule = match (self.options.time_limit, judge.package.time_limit, &self.rule) {
            (Some(_), ..) => return Ok(limit(given, LimitOrigin::CommandLine)),
            (None, Some(seconds), _) => return Ok(limit(seconds, LimitOrigin::Package)),
            (None, None, None) => return Ok(limit(given, LimitOrigin::Default)),
            (None, None, Some(rule)) => rule,
        };
        let mut jobs = Vec::new();
        for (index, entrant) in entrants.iter().enumerate() {
            let mut cases = entrant.submission.expectation.must_be_fast.clone();
            cases.sort_unstable();
            cases.dedup();
            jobs.extend(twins(&judge.package, &cases).into_iter().map(|twins| (index, twins)));
        }
        let limits = Limits { time: PROVISIONAL_TIME, ..judge.runner.limits };
        let is_endless: Vec<AtomicBool> = entrants.iter().map(|_| AtomicBool::new(false)).collect();
        self.stage("finding the time limit", &jobs, |(index, twins)| {
            if !is_endless[*index].load(Ordering::Relaxed) {
                let verdict = self.contest.run(entrants[*index], twins, limits, LimitIs::Provisional)?;
                is_endless[*index].fetch_or(verdict == Verdict::TimeLimit, Ordering::Relaxed);
            }
            Ok(())
        })?;
        Ok(match time_limit::by_rule(rule, entrants) {
            Some(seconds) => TimeLimit { by_rule: Some(seconds), ..limit(seconds, LimitOrigin::Rule) },
            None => limit(given, LimitOrigin::Default),
        })
    }

    fn run_all(&self, entrants: &[&Entrant], cases: &[usize], limits: Limits) -> Result<()> {
        let all = twins(&self.contest.judge.package, cases);
        let mut jobs = Vec::new();
        for &entrant in entrants {
            let attempts = entrant.attempts();
            jobs.extend(
                all.iter()
                    .filter(|twins| twins.iter().any(|&case| attempts[case].is_none()))
                    .map(|it| (entrant, it)),
            );
        }
        // Slow submissions go first, so that the other cores don't wait for one of them at the end.
        jobs.sort_by_key(|(entrant, _)| entrant.submission.expectation.must_be_slow.is_empty());
        self.stage("running", &jobs, |(entrant, twins)| {
            self.contest.run(entrant, twins, limits, LimitIs::Final)
        })?;
        Ok(())
    }

    fn result<'s>(
        &self,
        submission: &'s Submission,
        built: Option<&Built>,
        cases: &[usize],
        grader: Option<&Program>,
    ) -> Result<SubmissionResult<'s>> {
        let Contest { judge, scoring, .. } = self.contest;
        let mut attempts = vec![None; judge.package.cases.len()];
        let not_run = |participation, attempts| {
            Ok(SubmissionResult {
                submission,
                participation,
                attempts,
                tally: Tally::default(),
                findings: Findings::default(),
            })
        };
        let entrant = match built {
            Some(Some(Ok(entrant))) => entrant,
            Some(Some(Err(NotRun::Skipped(reason)))) => {
                return not_run(Participation::Skipped(reason.clone()), attempts);
            }
            Some(Some(Err(NotRun::Broken(error)))) if !interrupt::requested() => {
                return not_run(Participation::NotBuilt(error.clone()), attempts);
            }
            _ => return not_run(Participation::Skipped("the run was interrupted".to_owned()), attempts),
        };
        for &case in cases {
            attempts[case] = entrant.attempts()[case].take();
        }
        let marks: Vec<_> = attempts.iter().map(|attempt| Some(attempt.as_ref()?.mark.clone())).collect();
        if grader.is_some() && interrupt::requested() {
            return not_run(Participation::Skipped("the run was interrupted".to_owned()), attempts);
        }
        let tally = Tally::new(scoring, &marks, &|arguments, results| match grader {
            Some(grader) => grade_with(grader, arguments, results),
            None => Err("is missing".to_owned()),
        });
        let mut findings = submission.expectation.compare(scoring, &marks, &tally);
        findings.is_undecided |= cases.iter().any(|&case| marks[case].is_none());
        let mut result =
            SubmissionResult { submission, participation: Participation::Ran, attempts, tally, findings };

        if result.is_as_expected() == Some(false)
            && result.kept().is_empty()
            && let Some(example) = entrant.example().take()
            && let Some(attempt) = &mut result.attempts[example.case]
        {
            attempt.transcript = Some(self.contest.keep(submission, example.case, &example.transcript)?);
        }
        Ok(result)
    }
}
