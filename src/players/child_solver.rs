//! A solver that is another program, on real pipes and under limits.

use std::time::{Duration, Instant};

use crate::base::error::Result;
use crate::base::text::quoted;
use crate::base::verdict::{Outcome, Verdict};
use crate::process::pin::Pin;
use crate::process::{Child, Excess, Exit, Limits, Meter, Program, SEED_VARIABLE, Usage, spin};
use crate::session::{Session, SolverPlayer, Until};

/// How often the child's limits and state are looked at.
const TICK: Duration = Duration::from_millis(20);
/// How long it must be seen blocked before that counts as a stall.
const QUIET: Duration = Duration::from_millis(160);
/// How long it gets to react to an end of file, or to the jury's last word.
const REACTION: Duration = Duration::from_millis(300);
/// A solver with this much output waiting is not listening to the jury.
const BACKLOG: usize = 4096;

/// What was seen of a child besides its lines. It differs from run to run, so it is not stored.
#[derive(Clone, Debug, Default)]
pub(crate) struct Observed {
    pub usage: Usage,
    pub stderr: String,
    pub crash_kind: Option<String>,
    /// Why its randomness could not be pinned.
    pub pin_failure: Option<String>,
}

pub(crate) struct ChildSolver<'a> {
    pub program: &'a Program,
    pub limits: Limits,
    pub seed: u64,
    pub pin: Option<u64>,
    pub echo: Option<fn(&[u8])>,
    pub observed: Observed,
}

impl SolverPlayer for ChildSolver<'_> {
    fn play(&mut self, session: &mut Session) -> Result<Option<Outcome>> {
        let mut command = self.program.command();
        command.env(SEED_VARIABLE, self.seed.to_string());
        let pin = self.pin.map(|seed| Pin::apply(&mut command, seed)).transpose()?;
        let mut child = Child::spawn(command, "the solver")?;
        child.stderr.echo = self.echo;
        let mut meter = Meter::new(&child, self.limits);

        let failure = self.relay(session, &mut child, &mut meter);
        let usage = meter.close(&mut child);
        self.observed.usage.cpu += usage.cpu;
        self.observed.usage.peak_bytes = self.observed.usage.peak_bytes.max(usage.peak_bytes);
        self.observed.stderr = child.stderr.tail();
        self.observed.crash_kind = child.stderr.crash_kind();
        self.observed.pin_failure = pin.and_then(|pin| pin.failure());
        Ok(meter.excess(usage).map(|excess| self.past_limit(excess)).or(failure))
    }
}

impl ChildSolver<'_> {
    fn relay(&self, session: &mut Session, child: &mut Child, meter: &mut Meter) -> Option<Outcome> {
        let mut last_look = Instant::now();
        let mut last_line = last_look;
        let mut stalled_since = None;
        let mut backlog_time = Duration::ZERO;
        let mut is_measured = false;
        loop {
            let mut has_news = false;
            while let Some(line) = session.next_reply() {
                child.send(line);
                has_news = true;
            }
            if session.is_over() {
                if has_news {
                    child.close_stdin();
                    child.await_exit(REACTION);
                }
                return None;
            }
            if session.jury_is_done() {
                child.close_stdin();
            } else if has_news && session.wake_fd().is_some() && !spin::is_resting(Instant::now()) {
                // Waiting for the jury to settle costs nothing while the solver thinks on another core.
                child.flush();
                if session.wait(Until::Reading) {
                    continue;
                }
            }

            let start = Instant::now();
            let is_behind = child.lines.unread().len() > BACKLOG;
            if let Some(line) = child.lines.next() {
                // A short run may be over before the first tick, and its memory with it.
                let must_measure = !std::mem::replace(&mut is_measured, true);
                session.pass_on(line);
                if must_measure {
                    meter.check(child);
                }
                (last_line, stalled_since) = (start, None);
                // A flood costs the solver no time of its own, but must still come to an end.
                if is_behind {
                    backlog_time += start.elapsed();
                }
            } else if let Some(exit) = child.finished() {
                return (exit != Exit::Code(0))
                    .then(|| Outcome::new(Verdict::Crashed, format!("the solver {exit}")));
            } else {
                let is_woken = child.pump(TICK, session.wake_fd());
                let was_jurys_time =
                    stalled_since.is_some() || is_woken && start - last_line < self.limits.patience();
                if !was_jurys_time {
                    meter.charge(start.elapsed());
                }
                if is_woken && session.wait(Until::Now) {
                    stalled_since = None;
                }
            }

            if start - last_look < TICK {
                continue;
            }
            last_look = start;
            let flooded = (backlog_time > self.limits.patience()).then_some(Excess::Time);
            if let Some(excess) = meter.check(child).or(flooded) {
                return Some(self.past_limit(excess));
            }
            let is_stalled = start - last_line >= TICK && child.is_stalled() == Some(true);
            stalled_since = is_stalled.then(|| stalled_since.unwrap_or(start));
            if stalled_since.take_if(|since| start - *since >= QUIET).is_some()
                && !session.wait(Until::Speech)
            {
                return Some(Outcome::new(Verdict::Deadlock, diagnose_stall(session, child)));
            }
        }
    }

    fn past_limit(&self, excess: Excess) -> Outcome {
        match excess {
            Excess::Time => {
                let message =
                    format!("the solver passed the time limit of {} s", self.limits.time.as_secs_f64());
                Outcome::new(Verdict::TimeLimit, message)
            }
            Excess::Memory => {
                let message = format!("the solver passed the memory limit of {} MiB", self.limits.memory_mib);
                Outcome::new(Verdict::MemoryLimit, message)
            }
        }
    }
}

/// Finds the likely cause by giving the solver an end of file, and seeing what comes out.
fn diagnose_stall(session: &Session, child: &mut Child) -> String {
    let waiting = format!("the solver waits for input, and the jury waits for {}", session.expecting());
    if !child.lines.unread().trim_ascii().is_empty() {
        return format!(
            "{waiting}; the solver wrote {} with no newline after it",
            quoted(child.lines.unread())
        );
    }
    match child.line_after_end_of_file(REACTION).map(|line| quoted(&line)) {
        Some(line) => format!(
            "{waiting}; {line} came only once its input was closed, so either it did not flush its output, \
             or it reads too much (such as scanf(\"%d\\n\") or sys.stdin.read())"
        ),
        None => format!(
            "{waiting}; its message is too short, it did not flush, or it reads more than the jury sent"
        ),
    }
}
