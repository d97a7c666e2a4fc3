//! Replays a case several times, to find out whether the solver always does the same.

use std::thread;
use std::time::{Duration, SystemTime};

use super::case::Case;
use super::replay::replay;
use super::report::Report;
use super::runner::Runner;
use crate::base::error::Result;
use crate::base::interrupt;
use crate::base::verdict::Verdict;
use crate::turns::Divergence;

/// This many runs each start in a second of their own, so that `srand(time(0))` gets other seeds.
/// The rest follow at once, or a hundred repeats would take a hundred seconds.
const SPREAD_RUNS: usize = 5;
/// `time()` reads a clock that may be a tick behind.
const TICK: Duration = Duration::from_millis(20);

pub(crate) struct Repeats {
    /// How many were made, the first included. They stop at the first that differs.
    pub runs: usize,
    pub odd: Option<OddRun>,
}

/// The last run, which differs from the first.
pub(crate) struct OddRun {
    pub report: Report,
    /// `None` if only the verdict differs.
    pub parting: Option<Divergence>,
}

/// Holds further runs against `first`, up to `times` in all.
pub(crate) fn repeat(case: &Case, runner: &Runner, first: &Report, times: usize) -> Result<Repeats> {
    let mut runs = 1;
    while runs < times && first.is_live && !interrupt::requested() {
        if runs < SPREAD_RUNS && first.run.observed.is_some() {
            await_next_second();
        }
        let report = replay(case, runner)?;
        if interrupt::requested() {
            break;
        }
        runs += 1;
        let parting = parting(first, &report);
        if parting.is_some() || report.verdict() != first.verdict() {
            return Ok(Repeats { runs, odd: Some(OddRun { report, parting }) });
        }
    }
    Ok(Repeats { runs, odd: None })
}

pub(super) fn await_next_second() {
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    thread::sleep(Duration::from_secs(now.as_secs() + 1) - now + TICK);
}

fn parting(first: &Report, other: &Report) -> Option<Divergence> {
    let divergence = Divergence::find(first.run.exchanges(), other.run.exchanges())?;
    // Where a limit cuts a run off is the machine's doing, not the solver's.
    let was_cut_there = |report: &Report| {
        matches!(report.verdict(), Verdict::TimeLimit | Verdict::MemoryLimit)
            && divergence.exchange + 1 >= report.run.exchanges().len()
    };
    if was_cut_there(first) || was_cut_there(other) { None } else { Some(divergence) }
}
