//! The search itself: cases in order, up to the first that fails.

use std::ops::ControlFlow::{Break, Continue};

use super::{Comparison, Spread};
use crate::base::error::{Error, Result};
use crate::base::interrupt;
use crate::base::parallel;
use crate::base::parallel::Shard;
use crate::base::verdict::Verdict;
use crate::model::Smaller;
use crate::ops::report::Report;
use crate::ops::search::{Cases, Progress, SearchSpace, Tester};
use crate::ops::shrink::{Shrunk, confirm, shrink};
use crate::ops::solver::SolverChoice;
use crate::problem::Subtask;
use crate::transcript::{CaseSpec, Instance};

/// How many cases of each subtask a score rests on, unless the user says.
const SCORING_RUNS: usize = 60;

pub(crate) struct StressOptions {
    pub space: SearchSpace,
    pub shard: Option<Shard>,
    pub rival: Option<SolverChoice>,
    pub score: bool,
    pub shrink: bool,
}

#[derive(Default)]
pub(crate) struct Stress {
    pub spread: Spread,
    /// Every secret up to this `n` was tried.
    pub exhausted: Option<usize>,
    pub comparison: Option<Comparison>,
    /// Empty unless a score was asked for.
    pub subtasks: Vec<Scored>,
    /// The first case that failed.
    pub found: Option<Found>,
    pub failures: usize,
    /// Runs of a strict search for which it stayed unknown whether they were lucky.
    pub unproved: usize,
    pub is_pinned: bool,
    pub pin_failure: Option<String>,
    pub is_interrupted: bool,
}

pub(crate) struct Scored {
    pub subtask: &'static Subtask,
    pub runs: usize,
    pub max_queries: usize,
    /// A verdict that passes stands for a lucky guess.
    pub failure: Option<(Instance, Verdict)>,
}

pub(crate) struct Found {
    pub origin: Instance,
    pub shrunk: Shrunk,
}

/// One case, tried.
struct Tried {
    origin: Instance,
    report: Report,
    rival: Option<Report>,
}

pub(crate) fn stress(tester: &Tester, options: &StressOptions) -> Result<Stress> {
    let comparison = options.rival.as_ref().map(|rival| Comparison::new(rival.label()));
    let mut stress = Stress { comparison, ..Stress::default() };
    let first = if options.score {
        stress.score_subtasks(tester, options)?
    } else {
        let cases = Cases::new(&options.space)?;
        if options.shard.is_none() {
            stress.exhausted = cases.plan.exhausted();
        }
        stress.search(tester, options, &cases, "searching")?.0
    };
    if let Some((origin, report)) = first {
        // Nothing smaller fails if the search came through every smaller secret.
        let came_through_all = origin.secret.is_some() && options.shard.is_none();
        let shrunk = if report.verdict().blames_jury() {
            Shrunk::untouched(report)
        } else if options.shrink {
            let space = SearchSpace { largest: origin.n, ..options.space.clone() };
            shrink(
                tester,
                report,
                &space,
                if came_through_all { Smaller::AllPass } else { Smaller::Untried },
            )?
        } else {
            Shrunk::untouched(confirm(tester, &options.space.base, report)?)
        };
        stress.found = Some(Found { origin, shrunk });
    }
    stress.is_interrupted = interrupt::requested();
    Ok(stress)
}

type FirstFailure = Option<(Instance, Report)>;

impl Stress {
    /// The points won, and the points that there are.
    pub fn score(&self) -> Option<(usize, usize)> {
        let won = self.subtasks.iter().filter(|it| it.failure.is_none()).map(|it| it.subtask.points).sum();
        let all = self.subtasks.iter().map(|it| it.subtask.points).sum();
        if all == 0 || self.is_interrupted { None } else { Some((won, all)) }
    }

    /// Runs the cases up to the first failure. Also gives the most queries that one of them took.
    fn search(
        &mut self,
        tester: &Tester,
        options: &StressOptions,
        cases: &Cases,
        stage: &str,
    ) -> Result<(FirstFailure, usize)> {
        let Shard { number, count } = options.shard.unwrap_or(Shard { number: 1, count: 1 });
        let len = cases.plan.len().saturating_sub(number - 1).div_ceil(count);
        if len == 0 {
            return Err(Error::new(format!("shard {number}/{count} of {} runs is empty", cases.plan.len())));
        }
        (tester.progress)(Progress::Stage(stage, Some(len)));
        let work = |turn: usize| match try_case(tester, options, cases, number - 1 + turn * count) {
            Ok(tried) if tester.failure(&tried.report).is_none() => Continue(Ok(tried)),
            last => Break(last),
        };
        let mut max_queries = 0;
        let take = |tried: Result<Tried>| {
            let tried = match tried {
                Ok(tried) => tried,
                Err(error) => return Break(Err(error)),
            };
            (tester.progress)(Progress::Ran(tried.origin.n));
            max_queries = max_queries.max(tried.report.run.judgement.queries);
            self.count(tester, &tried);
            match tester.failure(&tried.report) {
                Some(_) => Break(Ok((tried.origin, tried.report))),
                None => Continue(()),
            }
        };
        let failure = parallel::in_order(len, tester.jobs, work, take).transpose()?;
        if failure.is_some() {
            self.failures += 1;
        }
        Ok((failure, max_queries))
    }

    fn count(&mut self, tester: &Tester, Tried { origin, report, rival }: &Tried) {
        self.spread.add(origin, &report.run.judgement);
        if let (Some(comparison), Some(rival)) = (&mut self.comparison, rival) {
            comparison.add(origin, &report.run.judgement, &rival.run.judgement);
        }
        if tester.strict && report.verdict().passes() && report.determined().is_none() {
            self.unproved += 1;
        }
        self.is_pinned |= report.run.case().pin.is_some();
        if self.pin_failure.is_none() {
            self.pin_failure = report.run.observed.as_ref().and_then(|observed| observed.pin_failure.clone());
        }
    }

    /// Searches each subtask in turn, and gives the first failure of all.
    fn score_subtasks(&mut self, tester: &Tester, options: &StressOptions) -> Result<FirstFailure> {
        let base = &options.space.base;
        let subtasks = base.problem.cases.as_ref().map(|cases| cases.subtasks()).unwrap_or_default();
        if subtasks.is_empty() {
            let name = base.spec.problem_name().unwrap_or("this problem");
            return Err(Error::new(format!("{name} has no subtasks to score")));
        }
        Cases::new(&options.space)?;
        let mut first = None;
        for (number, subtask) in (1..).zip(subtasks).take_while(|_| !interrupt::requested()) {
            let instance = Instance { subtask: Some(number), ..base.spec.instance.clone() };
            let space = SearchSpace {
                base: base.vary(CaseSpec { instance, ..base.spec.clone() })?,
                largest: match options.space.largest {
                    Some(n) if n < subtask.max_n => Some(n),
                    _ => None,
                },
                runs: options.space.runs.or(Some(SCORING_RUNS)),
                ..options.space.clone()
            };
            let before = self.spread.runs;
            let stage = format!("subtask {number}");
            let (failure, max_queries) = self.search(tester, options, &Cases::new(&space)?, &stage)?;
            let summary = failure.as_ref().map(|(origin, report)| (origin.clone(), report.verdict()));
            self.subtasks.push(Scored {
                subtask,
                runs: self.spread.runs - before,
                max_queries,
                failure: summary,
            });
            first = first.or(failure);
        }
        Ok(first)
    }
}

fn try_case(tester: &Tester, options: &StressOptions, cases: &Cases, index: usize) -> Result<Tried> {
    let origin = cases.plan.instance(index);
    let case = cases.case(&origin)?;
    let report = tester.run(&case)?;
    let rival = match &options.rival {
        Some(rival) if tester.failure(&report).is_none() => {
            // A rival may run past the budget, so that its count is a true one.
            let budget = report.run.judgement.budget.map(|it| it.saturating_mul(10).saturating_add(1000));
            let case = case.vary(CaseSpec { budget, ..case.spec.clone() })?;
            Some(tester.runner.play(&case, tester.jury, rival)?)
        }
        _ => None,
    };
    Ok(Tried { origin, report, rival })
}
