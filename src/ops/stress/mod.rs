//! Searches for a case that a solver fails, and shrinks the first one found.

mod comparison;
mod spread;

use std::ops::ControlFlow::{Break, Continue};

pub(crate) use comparison::{Comparison, Gap};
pub(crate) use spread::{Sample, Spread};

use super::case::Case;
use super::report::Report;
use super::search::{Cases, Origin, Progress, Request, Tester, ordered};
use super::shrink::{self, Shrunk};
use super::solver::Solver;
use crate::base::error::{Error, Result};
use crate::base::interrupt;
use crate::base::parallel::Shard;
use crate::base::verdict::Verdict;
use crate::problem::Subtask;

/// How many cases of each subtask a score rests on, unless the user says.
const SCORING_RUNS: usize = 60;

pub(crate) struct Options {
    pub request: Request,
    pub shard: Option<Shard>,
    pub rival: Option<Solver>,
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
    pub failure: Option<(Origin, Verdict)>,
}

pub(crate) struct Found {
    pub origin: Origin,
    pub shrunk: Shrunk,
}

/// One case, tried.
struct Tried {
    origin: Origin,
    report: Report,
    rival: Option<Report>,
}

pub(crate) fn stress(tester: &Tester, options: &Options) -> Result<Stress> {
    let comparison = options.rival.as_ref().map(|rival| Comparison::new(rival.label()));
    let mut stress = Stress { comparison, ..Stress::default() };
    let first = if options.score {
        stress.score_subtasks(tester, options)?
    } else {
        let cases = Cases::new(&options.request)?;
        stress.exhausted = cases.exhausted().filter(|_| options.shard.is_none());
        stress.search(tester, options, &cases, "searching")?.0
    };
    if let Some((origin, mut report)) = first {
        // Nothing smaller fails if the search came through every smaller secret.
        let is_smallest = origin.listed.is_some() && options.shard.is_none();
        let shrunk = match options.request.generator {
            _ if report.verdict().blames_jury() => Shrunk::untouched(report),
            _ if !options.shrink => {
                shrink::confirm(tester, &mut report)?;
                Shrunk::untouched(report)
            }
            Some(_) => {
                shrink::input(tester, report, &Request { largest: origin.n, ..options.request.clone() })?
            }
            None => shrink::secret(tester, report, is_smallest)?,
        };
        stress.found = Some(Found { origin, shrunk });
    }
    stress.is_interrupted = interrupt::requested();
    Ok(stress)
}

type Failure = Option<(Origin, Report)>;

impl Stress {
    /// The points won, and the points that there are.
    pub fn score(&self) -> Option<(usize, usize)> {
        let won = self.subtasks.iter().filter(|it| it.failure.is_none()).map(|it| it.subtask.points).sum();
        let all = self.subtasks.iter().map(|it| it.subtask.points).sum();
        (all > 0 && !self.is_interrupted).then_some((won, all))
    }

    /// Runs the cases up to the first failure. Also gives the most queries that one of them took.
    fn search(
        &mut self,
        tester: &Tester,
        options: &Options,
        cases: &Cases,
        stage: &str,
    ) -> Result<(Failure, usize)> {
        let Shard { number, count } = options.shard.unwrap_or(Shard { number: 1, count: 1 });
        let len = cases.len().saturating_sub(number - 1).div_ceil(count);
        if len == 0 {
            return Err(Error::new(format!("shard {number}/{count} of {} runs is empty", cases.len())));
        }
        (tester.progress)(Progress::Stage(stage, Some(len)));
        let work = |turn: usize| match try_case(tester, options, cases, number - 1 + turn * count) {
            Ok(tried) if tester.fault(&tried.report).is_none() => Continue(Ok(tried)),
            last => Break(last),
        };
        let mut max_queries = 0;
        let take = |tried: Result<Tried>| {
            let tried = match tried {
                Ok(tried) => tried,
                Err(error) => return Break(Err(error)),
            };
            (tester.progress)(Progress::Ran(tried.origin.n));
            max_queries = max_queries.max(tried.report.judgement.queries);
            self.count(tester, &tried);
            tester.fault(&tried.report).map_or(Continue(()), |_| Break(Ok((tried.origin, tried.report))))
        };
        let failure = ordered::search(len, tester.jobs, work, take).transpose()?;
        self.failures += usize::from(failure.is_some());
        Ok((failure, max_queries))
    }

    fn count(&mut self, tester: &Tester, Tried { origin, report, rival }: &Tried) {
        self.spread.add(origin, &report.judgement);
        if let Some((comparison, rival)) = self.comparison.as_mut().zip(rival.as_ref()) {
            comparison.add(origin, &report.judgement, &rival.judgement);
        }
        self.unproved +=
            usize::from(tester.strict && report.verdict().passes() && report.determined().is_none());
        self.is_pinned |= report.transcript.pin.is_some();
        if self.pin_failure.is_none() {
            self.pin_failure = report.observed.as_ref().and_then(|observed| observed.pin_failure.clone());
        }
    }

    /// Searches each subtask in turn, and gives the first failure of all.
    fn score_subtasks(&mut self, tester: &Tester, options: &Options) -> Result<Failure> {
        let base = Case::new(options.request.base.clone())?;
        let subtasks = base.builtin.map_or(&[][..], |builtin| builtin.subtasks);
        if subtasks.is_empty() {
            let name = base.file.problem_name().unwrap_or("this problem");
            return Err(Error::new(format!("{name} has no subtasks to score")));
        }
        Cases::new(&options.request)?;
        let mut first = None;
        for (number, subtask) in (1..).zip(subtasks).take_while(|_| !interrupt::requested()) {
            let mut request = options.request.clone();
            request.base.subtask = Some(number);
            request.largest = request.largest.filter(|&n| n < subtask.max_n);
            request.runs = request.runs.or(Some(SCORING_RUNS));
            let before = self.spread.runs;
            let stage = format!("subtask {number}");
            let (failure, max_queries) = self.search(tester, options, &Cases::new(&request)?, &stage)?;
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

fn try_case(tester: &Tester, options: &Options, cases: &Cases, index: usize) -> Result<Tried> {
    let origin = cases.origin(index);
    let mut case = cases.case(&origin)?;
    let report = tester.run(&case)?;
    let rival = options.rival.as_ref().filter(|_| tester.fault(&report).is_none());
    // A rival may run past the budget, so that its count is a true one.
    case.file.budget = report.judgement.budget.map(|budget| budget.saturating_mul(10).saturating_add(1000));
    let rival = rival.map(|rival| tester.runner.run_with(&case, rival)).transpose()?;
    Ok(Tried { origin, report, rival })
}
