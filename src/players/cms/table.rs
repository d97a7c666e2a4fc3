//! A game under way: it carries the bytes, and holds everyone to CMS's limits.

use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::link::{End, Link};
use super::openings::Openings;
use super::seat::Seat;
use crate::base::interrupt;
use crate::base::limits::{CONVERSATION_BYTES, CONVERSATION_LINES};
use crate::base::verdict::{Outcome, Verdict};
use crate::players::child_solver::{Observed, full_heap, past_limit};
use crate::process::{Child, Excess, Exit, Limits, Meter, TICK};
use crate::transcript::{Events, Kind};

/// A manager waits for the solver only if it is quiet for this many ticks in a row. One tick proves nothing: the
/// manager may have written just after the last bytes were carried.
const QUIET_TICKS: u32 = 5;

pub(super) struct Table {
    pub manager: Child,
    meter: Meter,
    pub seats: Vec<Seat>,
    openings: Openings,
    limits: Limits,
    patience: Duration,
    /// How long nobody has run: in all, and from the last solver's end anew.
    asleep: Duration,
    /// Why we ended the solver.
    solver_failure: Option<Outcome>,
}

impl Table {
    /// `patience` is the manager's time, and `limits` are the solver's.
    pub fn new(
        manager: Child,
        patience: Duration,
        seats: Vec<Seat>,
        openings: Openings,
        limits: Limits,
    ) -> Self {
        let meter = Meter::new(&manager, Limits { time: patience, memory_mib: u64::MAX, ..limits });
        Self {
            manager,
            meter,
            seats,
            openings,
            limits,
            patience,
            asleep: Duration::ZERO,
            solver_failure: None,
        }
    }

    /// Plays the game. If we had to stop the manager, returns what it did wrong.
    pub fn run(&mut self) -> Option<String> {
        let mut buffer = vec![0; 1 << 16];
        let mut last_tick = Instant::now();
        let (mut was_busy, mut quiet_ticks) = (false, 0);
        while !interrupt::requested() {
            let mut has_moved = false;
            for seat in &mut self.seats {
                has_moved |= seat.carry(&mut buffer);
            }
            was_busy |= has_moved;
            self.check_the_size();
            let is_drained = !has_moved || self.seats[0].log.is_full;
            if is_drained && self.manager.has_exited() && self.solvers_have_gone() {
                break;
            }
            let is_tick = last_tick.elapsed() >= TICK;
            if !has_moved && self.wait() || is_tick {
                self.look();
            }
            if is_tick {
                last_tick = Instant::now();
                let is_quiet = !std::mem::take(&mut was_busy) && !self.is_anyone_awake();
                quiet_ticks = if is_quiet { quiet_ticks + 1 } else { 0 };
                if is_quiet {
                    self.asleep += TICK;
                }
                if quiet_ticks >= QUIET_TICKS {
                    self.seats.iter_mut().for_each(Seat::stop_waiting_for_replies);
                }
                if let Some(what_it_did) = self.check_the_limits() {
                    return Some(what_it_did);
                }
            }
        }
        None
    }

    fn solvers_have_gone(&self) -> bool {
        self.seats.iter().all(|seat| seat.exit.is_some())
    }

    fn children(&self) -> impl Iterator<Item = &Child> {
        let solvers =
            self.seats.iter().filter_map(|seat| seat.process.as_ref()).map(|process| &process.child);
        solvers.chain([&self.manager])
    }

    fn is_anyone_awake(&self) -> bool {
        self.children().any(|child| !child.has_exited() && child.is_awake())
    }

    /// Waits a tick at most, and says whether a child may have ended.
    fn wait(&self) -> bool {
        let exits = self.children().filter_map(Child::exit_fd);
        let mut fds: Vec<PollFd> = exits.map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN)).collect();
        let exits = fds.len();
        let awaited = self.seats.iter().flat_map(|seat| &seat.links).flat_map(Link::awaited);
        fds.extend(awaited.map(|(fd, flags)| PollFd::from_borrowed_fd(fd, flags)));
        let _ = poll(&mut fds, Timespec::try_from(TICK).ok().as_ref());
        fds[..exits].iter().any(|fd| !fd.revents().is_empty())
    }

    fn look(&mut self) {
        let (had_gone, had_exited) = (self.solvers_have_gone(), self.manager.has_exited());
        self.manager.pump(Duration::ZERO, None);
        self.seats.iter_mut().for_each(Seat::look);
        let (opened, closed) = self.openings.news();
        for seat in &mut self.seats {
            seat.see_openings(&opened, &closed);
            for link in &mut seat.links {
                if self.manager.has_exited() && !had_exited {
                    link.lose(End::Manager);
                }
                link.release_a_late_reader();
            }
        }
        if self.solvers_have_gone() && !had_gone {
            self.asleep = Duration::ZERO;
        }
    }

    /// A transcript must stay small enough to be read back.
    fn check_the_size(&mut self) {
        let lines: usize = self.seats.iter().map(|seat| seat.log.events.len()).sum();
        let bytes: usize = self.seats.iter().map(|seat| seat.log.bytes).sum();
        if (lines > CONVERSATION_LINES * 3 / 4 || bytes > CONVERSATION_BYTES * 3 / 4)
            && !self.seats[0].log.is_full
        {
            self.seats.iter_mut().for_each(|seat| seat.log.is_full = true);
            self.end_the_solver(Outcome::new(
                Verdict::WrongAnswer,
                "the conversation grew too long to record",
            ));
        }
    }

    fn check_the_limits(&mut self) -> Option<String> {
        let seconds = self.patience.as_secs_f64();
        let has_overslept = self.solvers_have_gone() && self.asleep > self.patience;
        if !self.manager.has_exited() && (self.meter.check(&self.manager).is_some() || has_overslept) {
            return Some(format!("hangs: it did not end within {seconds} s"));
        }
        if self.solvers_have_gone() {
            return None;
        }
        let mut excess = None;
        let mut cpu = Duration::ZERO;
        for process in self.seats.iter_mut().filter_map(|seat| seat.process.as_mut()) {
            excess = excess.or(process.meter.check(&process.child));
            cpu += process.meter.seen().cpu;
        }
        match excess {
            Some(excess) => self.end_the_solver(past_limit(excess, &self.limits)),
            None if cpu > self.limits.time => self.end_the_solver(past_limit(Excess::Time, &self.limits)),
            None if self.asleep > self.limits.idle() => {
                let seconds = self.limits.idle().as_secs_f64();
                let message = format!(
                    "the solver and the manager both waited for {seconds} s; one of them may not flush its output"
                );
                self.end_the_solver(Outcome::new(Verdict::TimeLimit, message));
            }
            None => {}
        }
        None
    }

    fn end_the_solver(&mut self, failure: Outcome) {
        self.solver_failure = Some(failure);
        self.asleep = Duration::ZERO;
        for seat in self.seats.iter_mut().filter(|seat| seat.exit.is_none()) {
            if let Some(process) = &mut seat.process {
                process.meter.close(&mut process.child);
            }
            seat.leave(Exit::Code(0));
        }
    }

    /// How the solver failed, if it did. The time limit is on all its processes together.
    pub fn solver_s_end(&mut self, observed: &mut Observed) -> Option<Outcome> {
        let several = self.seats.len() > 1;
        let (mut excess, mut crash) = (None, None);
        for (index, seat) in self.seats.iter_mut().enumerate() {
            let Some(process) = &mut seat.process else { continue };
            let usage = process.meter.close(&mut process.child);
            excess = excess.or(process.meter.excess(usage));
            observed.usage.cpu += usage.cpu;
            observed.usage.peak_bytes = observed.usage.peak_bytes.max(usage.peak_bytes);
            observed.pin_failure = process.pin.take().and_then(|pin| pin.failure());
            observed.findings.extend_from_slice(process.child.stderr.findings());
            if crash.is_some() {
                continue;
            }
            (observed.stderr, observed.crash_kind) =
                (process.pass.stderr_of(&process.child), process.child.stderr.crash_kind());
            if let Some(exit) = seat.exit
                && exit != Exit::Code(0)
            {
                let who =
                    if several { format!("the solver's process {index}") } else { "the solver".to_owned() };
                crash = full_heap(&process.child, &self.limits)
                    .or(Some(Outcome::new(Verdict::Crashed, format!("{who} {exit}"))));
            }
        }
        observed.longest_pass = observed.usage.cpu;
        if observed.usage.cpu > self.limits.time {
            excess = excess.or(Some(Excess::Time));
        }
        match excess {
            Some(excess) => Some(past_limit(excess, &self.limits)),
            None => crash.or(self.solver_failure.take()),
        }
    }

    pub fn events(&mut self) -> Events {
        let mut events = Events::default();
        for (index, seat) in self.seats.iter_mut().enumerate() {
            End::BOTH.into_iter().for_each(|end| seat.log.finish_line(end));
            if index > 0 {
                events.push(Kind::NextPass, b"");
            }
            for (index, event) in seat.log.events.iter().enumerate() {
                events.push(event.kind, event.line);
                seat.log.events.marks_after(index + 1).for_each(|mark| events.mark(mark));
            }
        }
        events
    }
}
