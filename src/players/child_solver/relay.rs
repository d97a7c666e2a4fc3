//! Carries bytes between a child solver and the session, and watches the child meanwhile.

use std::time::{Duration, Instant};

use super::silence::{Diagnosis, REACTION, diagnose};
use crate::base::verdict::{Outcome, Verdict};
use crate::process::{Child, Excess, Exit, Limits, Line, Meter, Stir, Stopwatch, TICK, spin, unseen};
use crate::session::{Activity, Session, Until};

/// How many looks in a row must find it blocked before that counts as a stall.
const STALLED_LOOKS: u32 = 8;
const JAM: &str = "the solver goes on writing and does not read the replies, so both pipes are full";
/// A solver that is not seen reading has finished with a line, or with its output, after this long.
const PAUSE: Duration = Duration::from_millis(500);

/// The solver is in the middle of a line, or has just closed its output. What it does next tells
/// whether more is coming, and waiting for that keeps timing out of the order of events.
struct Midway {
    since: Instant,
    stopwatch: Stopwatch,
}

pub(super) struct Relay<'a, 's> {
    session: &'a mut Session<'s>,
    child: &'a mut Child,
    meter: &'a mut Meter,
    limits: Limits,
    next_look: Instant,
    stalled_looks: u32,
    /// The time that it slept or waited, where the two can't be told apart.
    unseen_idleness: Duration,
    has_spoken: bool,
    midway: Option<Midway>,
    /// How much of its unfinished line the jury has had, to no effect.
    offered_bytes: usize,
    has_closed: bool,
}

impl<'a, 's> Relay<'a, 's> {
    pub fn new(
        session: &'a mut Session<'s>,
        child: &'a mut Child,
        meter: &'a mut Meter,
        limits: Limits,
    ) -> Self {
        if session.wake_fd().is_some() {
            child.keep_to_the_size_of_pipes();
        }
        Self {
            session,
            child,
            meter,
            limits,
            next_look: Instant::now() + TICK,
            stalled_looks: 0,
            unseen_idleness: Duration::ZERO,
            has_spoken: false,
            midway: None,
            offered_bytes: 0,
            has_closed: false,
        }
    }

    /// Plays one pass. Returns how the solver failed, if it did so in a way that its lines don't show.
    pub fn run(mut self) -> Option<Outcome> {
        loop {
            let has_news = self.deliver_replies();
            if self.session.is_over() {
                if has_news {
                    self.child.close_stdin();
                    self.child.await_exit(REACTION);
                }
                return None;
            }
            if self.session.jury_is_done() {
                self.child.close_stdin();
            } else if has_news && self.session.wake_fd().is_some() {
                self.child.flush();
                // Waiting for the jury to settle costs nothing while the solver thinks on another core.
                if !spin::is_resting(Instant::now()) && self.session.wait(Until::Ready) {
                    continue;
                }
            }

            let mut slept_until_the_look = false;
            if self.child.lines.has_next() && !self.child.is_jammed() {
                self.pass_on_a_line();
            } else if let Some(exit) = self.child.finished() {
                return crash(exit);
            } else if !self.hears_at_once(has_news) {
                slept_until_the_look = self.listen();
            }

            if Instant::now() < self.next_look {
                continue;
            }
            if let Some(excess) = self.meter.check(self.child) {
                return Some(past_limit(excess, &self.limits));
            }
            if slept_until_the_look && let Some(stall) = self.look_into_silence() {
                return Some(stall);
            }
            self.next_look = Instant::now() + TICK;
        }
    }

    fn deliver_replies(&mut self) -> bool {
        let mut has_news = false;
        while let Some((line, ending)) = self.session.next_reply_with_ending() {
            self.child.send(line);
            self.child.send(ending);
            has_news = true;
        }
        has_news
    }

    fn pass_on_a_line(&mut self) {
        // What the jury says first may be what fills the solver's pipe.
        if self.session.wait(Until::Ready) {
            return;
        }
        if let Some(line) = self.child.lines.next() {
            self.session.pass_on(line);
        }
        (self.stalled_looks, self.midway, self.offered_bytes) = (0, None, 0);
        // A short run may be over before the first look, and its memory with it.
        if !self.has_spoken {
            self.has_spoken = true;
            self.meter.check(self.child);
        }
    }

    /// Most turns take microseconds. So both sides are tried for a moment, first the one whose turn it is.
    fn hears_at_once(&mut self, is_solvers_turn: bool) -> bool {
        self.child.flush();
        // Only a full wait reads stderr, and sees to pipes that are full or closed.
        if self.child.stderr.echo.is_some() || !self.child.is_flowing() {
            return false;
        }
        let start = Instant::now();
        let mut tries_the_solver = is_solvers_turn;
        loop {
            let has_news =
                if tries_the_solver { self.child.read_stdout() > 0 } else { self.session.wait(Until::Now) };
            if has_news {
                self.stalled_looks = 0;
                return true;
            }
            tries_the_solver = !tries_the_solver;
            if tries_the_solver == is_solvers_turn && !spin::again(start) {
                return false;
            }
        }
    }

    /// Waits for either side, and says whether the time of the next look came with no sign of them.
    fn listen(&mut self) -> bool {
        let until_the_look = self.next_look.saturating_duration_since(Instant::now());
        if !self.is_midway() {
            self.midway = None;
        } else if self.midway.is_none() {
            self.midway = Some(Midway { since: Instant::now(), stopwatch: self.child.stopwatch() });
        }
        // Nothing signals that it has begun to read, so it is looked at often, then less and less so.
        let timeout = match &self.midway {
            Some(midway) => until_the_look.min(midway.since.elapsed()),
            None => until_the_look,
        };
        let stir = self.child.pump(timeout, self.session.wake_fd());
        if stir == Stir::Other {
            self.session.wait(Until::Now);
        }
        if stir != Stir::Nothing || self.finish_midway() {
            self.stalled_looks = 0;
            return false;
        }
        // A look that was overdue comes right after the jury's turn, and would be no fair sample.
        !until_the_look.is_zero()
    }

    fn is_midway(&mut self) -> bool {
        let lines = &mut self.child.lines;
        let has_more = lines.unread().len() > self.offered_bytes || lines.is_closed() && !self.has_closed;
        has_more && !lines.has_next() && !self.child.has_exited()
    }

    /// Once the solver waits, passes on its line with no newline or its end of file. Says whether it did.
    fn finish_midway(&mut self) -> bool {
        let Some(midway) = &mut self.midway else { return false };
        let is_waiting = self.child.wants_input() == Some(true) || midway.stopwatch.read() > PAUSE;
        if !is_waiting || !self.is_midway() {
            return false;
        }
        // The solver may go on with its line once it has heard what the jury still had to say.
        if self.session.wait(Until::Reading) {
            return true;
        }
        let unread = self.child.lines.unread();
        let is_new = unread.len() > self.offered_bytes;
        self.offered_bytes = unread.len();
        if is_new && self.session.offer_start_of_line(unread) {
            self.child.lines.take_unread();
            self.offered_bytes = 0;
        }
        if self.child.lines.is_closed() {
            self.has_closed = true;
            self.offered_bytes = 0;
            let rest = self.child.lines.take_unread();
            if !rest.is_empty() {
                self.session.pass_on(Line::Last(rest));
            }
            self.session.pass_on_end_of_file();
        }
        self.midway = None;
        true
    }

    /// Works out whose time this is, and whether anything can still happen.
    fn look_into_silence(&mut self) -> Option<Outcome> {
        let is_jammed = self.child.is_jammed();
        let is_stalled = if is_jammed { self.child.is_stuck_writing() } else { self.child.is_stalled() };
        let Some(is_stalled) = is_stalled else { return self.look_into_unseen_silence() };
        if !is_stalled {
            self.stalled_looks = 0;
            if !self.child.is_awake() && !self.waits_for_a_busy_jury() {
                self.meter.charge_idle_tick();
            }
            return None;
        }
        self.stalled_looks += 1;
        if self.session.wait(Until::Reading) || self.stalled_looks < STALLED_LOOKS {
            return None;
        }
        self.stalled_looks = 0;
        if is_jammed {
            return Some(Outcome::new(Verdict::Deadlock, JAM));
        }
        if self.session.wait(Until::Speech) || self.session.is_over() {
            return None;
        }
        // An interactor's timer may yet go off, so this is no deadlock. But nobody can wait for ever.
        let is_for_ever = self.session.jury_activity() != Activity::OnATimer;
        let verdict = if is_for_ever { Verdict::Deadlock } else { Verdict::TimeLimit };
        let (expected, cause) = (self.session.expecting(), diagnose(self.child).cause);
        Some(Outcome::new(
            verdict,
            format!("the solver waits for input, and the jury waits for {expected}; {cause}"),
        ))
    }

    /// If so, this waits until the jury has done.
    fn waits_for_a_busy_jury(&mut self) -> bool {
        if self.session.wait(Until::Reading) {
            return true;
        }
        if self.child.wants_input() != Some(true) || self.session.jury_activity() != Activity::Thinking {
            return false;
        }
        self.session.wait(Until::Speech);
        true
    }

    /// With no view of what the solver waits for, a stall lasts until the idle limit.
    fn look_into_unseen_silence(&mut self) -> Option<Outcome> {
        // Midway through a line, it is we who make it wait.
        if self.midway.is_some() || self.child.is_awake() {
            return None;
        }
        self.stalled_looks += 1;
        if self.stalled_looks.is_multiple_of(STALLED_LOOKS) && self.session.wait(Until::Lull) {
            self.stalled_looks = 0;
            return None;
        }
        let is_past_limit = match self.session.jury_activity() {
            Activity::Unseen(patience) => TICK * self.stalled_looks > patience.max(self.limits.idle()),
            _ => {
                self.unseen_idleness += TICK;
                self.unseen_idleness > self.limits.idle()
            }
        };
        if !is_past_limit {
            return None;
        }
        unseen::has_mattered();
        let mut outcome = past_limit(Excess::Idleness, &self.limits);
        // After many short sleeps, anything would seem a reaction.
        if TICK * self.stalled_looks < self.limits.idle() / 2 {
            return Some(outcome);
        }
        if self.child.is_held_up() {
            outcome.message += &format!("; {JAM}");
        } else if self.session.jury_explains_the_silence() {
            return None;
        } else if let Diagnosis { has_reacted: true, cause } = diagnose(self.child) {
            outcome.message += &format!(", and the jury waits for {}; {cause}", self.session.expecting());
        }
        Some(outcome)
    }
}

fn crash(exit: Exit) -> Option<Outcome> {
    if exit == Exit::Code(0) {
        None
    } else {
        Some(Outcome::new(Verdict::Crashed, format!("the solver {exit}")))
    }
}

pub(in crate::players) fn past_limit(excess: Excess, limits: &Limits) -> Outcome {
    let (verdict, message) = match excess {
        Excess::Time => {
            (Verdict::TimeLimit, format!("passed the time limit of {} s", limits.time.as_secs_f64()))
        }
        Excess::Idleness => (
            Verdict::TimeLimit,
            format!("slept or waited for more than {} s in its own turns", limits.idle().as_secs_f64()),
        ),
        Excess::Memory => {
            (Verdict::MemoryLimit, format!("passed the memory limit of {} MiB", limits.memory_mib))
        }
    };
    Outcome::new(verdict, format!("the solver {message}"))
}
