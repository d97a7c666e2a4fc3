//! Makes a failing case small, while the solver fails in the same way.

mod input;
mod secret;

use std::ops::ControlFlow::{Break, Continue};
use std::time::{Duration, Instant};

pub(crate) use input::input;
pub(crate) use secret::secret;

use super::case::Case;
use super::diff::Divergence;
use super::repeat::await_next_second;
use super::report::Report;
use super::search::{Fault, Generator, Progress, Request, Tester, ordered};
use crate::base::error::{Error, Result};
use crate::base::interrupt;
use crate::base::verdict::Verdict;
use crate::transcript::Transcript;

pub(crate) struct Shrunk {
    /// The run on the smallest case found.
    pub report: Report,
    /// The size before: `n`, or for an outside problem the bytes of the input. `None` if nothing was tried.
    pub from: Option<usize>,
    pub runs: usize,
}

impl Shrunk {
    pub fn untouched(report: Report) -> Self {
        Self { report, from: None, runs: 0 }
    }
}

/// Shrinks a file's case. If the solver does not fail on it, the run is given back untouched.
pub(crate) fn shrink(
    tester: &Tester,
    case: &Case,
    generated: Option<(Generator, Option<usize>)>,
) -> Result<Shrunk> {
    if generated.is_none() && case.builtin.is_none() {
        let message = "only its generator knows which inputs of an outside problem are valid; \
                       give --interactor and --generator, or name both in toolkit.ron";
        return Err(case.error("outside", message));
    }
    let mut report = tester.run(case)?;
    let verdict = report.verdict();
    if let Some(stored) = case.file.verdict.filter(|&stored| stored != verdict) {
        report.notes.push(format!("the file's own verdict is {stored}"));
    }
    if tester.fault(&report).is_none() || verdict.blames_jury() || interrupt::requested() {
        return Ok(Shrunk::untouched(report));
    }
    let notes = std::mem::take(&mut report.notes);
    let mut shrunk = match generated {
        Some((generator, largest)) => {
            let (base, generator) = (common_fields(&report), Some(generator));
            input(
                tester,
                report,
                &Request { base, generator, largest, runs: None, seed: 0, adaptive: false },
            )?
        }
        None if report.transcript.secret.is_none() => {
            return Err(
                case.error("secret", "the file has no secret to shrink, and none was found to fit it")
            );
        }
        None => secret(tester, report, false)?,
    };
    shrunk.report.notes.splice(..0, notes);
    Ok(shrunk)
}

/// Runs a failing case once more, since one that fails only now and then is of little use unmarked.
pub(crate) fn confirm(tester: &Tester, report: &mut Report) -> Result<()> {
    if report.verdict() == Verdict::TimeLimit || interrupt::requested() {
        return Ok(());
    }
    let is_pinned = report.transcript.pin.is_some();
    if report.observed.is_some() && !is_pinned {
        await_next_second();
    }
    let again = tester.run(&Case::new(report.transcript.case())?)?;
    let repeats = tester.fault(&again) == tester.fault(report)
        && Divergence::find(&report.transcript, &again.transcript).is_none();
    if !repeats && !interrupt::requested() {
        let advice = if is_pinned { "" } else { "; try --pin-random" };
        report.notes.push(format!("a second run of this case went differently{advice}"));
    }
    Ok(())
}

/// What a smaller case keeps of a run. The solver keeps its seed; the problem's own budget follows `n`.
fn common_fields(report: &Report) -> Transcript {
    let (run, judgement) = (&report.transcript, &report.judgement);
    Transcript {
        problem: run.problem.clone(),
        outside: run.outside.clone(),
        subtask: run.subtask,
        budget: judgement.budget.filter(|_| judgement.budget != judgement.own_budget),
        query_prefix: run.query_prefix.clone(),
        seed: run.seed,
        pin: run.pin,
        ..Transcript::default()
    }
}

/// The smallest failing run so far.
struct Best<'a> {
    tester: &'a Tester<'a>,
    report: Report,
    fault: Option<Fault>,
    runs: usize,
    /// Only for a time-limit failure, where every step costs the whole limit and no count repeats anyway.
    deadline: Option<Instant>,
}

impl<'a> Best<'a> {
    fn new(tester: &'a Tester, report: Report) -> Self {
        (tester.progress)(Progress::Stage("shrinking", None));
        let is_slow = report.verdict() == Verdict::TimeLimit;
        let deadline =
            is_slow.then(|| Instant::now() + 3 * tester.runner.limits.time + Duration::from_secs(10));
        Self { tester, fault: tester.fault(&report), report, runs: 0, deadline }
    }

    fn is_out_of_time(&self) -> bool {
        interrupt::requested() || self.deadline.is_some_and(|deadline| Instant::now() > deadline)
    }

    fn fails_alike(&self, report: &Report) -> bool {
        self.fault
            .as_ref()
            .zip(self.tester.fault(report))
            .is_some_and(|(fault, other)| fault.is_kept_by(&other))
    }

    /// Moves to the first of the candidates that fails in the same way, and gives its index.
    fn try_all<T: Sync>(
        &mut self,
        candidates: &[T],
        case: impl Fn(&T) -> Result<Case> + Sync,
    ) -> Result<Option<usize>> {
        let work = |index: usize| {
            if self.is_out_of_time() {
                return Break(Ok(None));
            }
            match case(&candidates[index]).and_then(|case| self.tester.run(&case)) {
                Ok(report) if !self.fails_alike(&report) => Continue(Ok(None)),
                last => Break(last.map(Some)),
            }
        };
        let mut tried = 0;
        let take = |result: Result<Option<Report>, Error>| {
            tried += 1;
            (self.tester.progress)(Progress::Ran(self.report.n()));
            result.transpose().map_or(Continue(()), Break)
        };
        let found = ordered::search(candidates.len(), self.tester.jobs, work, take).transpose()?;
        self.runs += tried;
        Ok(found.map(|report| {
            self.report = report;
            tried - 1
        }))
    }

    fn finish(mut self, from: Option<usize>, was_cut_short: bool) -> Result<Shrunk> {
        if was_cut_short || self.is_out_of_time() {
            self.report
                .notes
                .push("shrinking stopped early; `toolkit shrink` on this file goes on".to_owned());
        }
        confirm(self.tester, &mut self.report)?;
        Ok(Shrunk { report: self.report, from, runs: self.runs })
    }
}
