//! A jury that is another program.
//!
//! It is given a line only once it waits for one, and all that it wrote before is recorded first.
//! That makes the order of events, and who ended first, the same on every run.

use std::ffi::OsString;
use std::fs;
use std::os::fd::RawFd;
use std::time::{Duration, Instant};

use tempfile::TempDir;

use super::command::Interactor;
use super::protocol;
use crate::base::error::{Error, Result};
use crate::base::interrupt::{self, InterruptGuard};
use crate::base::limits::{CONVERSATION_BYTES, MIB, WIRE_LINE_BYTES};
use crate::base::text::quoted;
use crate::base::verdict::Verdict;
use crate::problem::Protocol;
use crate::process::{Child, Exit, Limits, Line, Program, SEED_VARIABLE, spin};
use crate::session::{JuryPlayer, Ruling, Said, Turn, Until};
use crate::transcript::{Event, Events, Kind};

/// An interactor not yet seen reading after this long may read in a way that we can't see.
const FIRST_READ: Duration = Duration::from_secs(2);
/// Nothing signals that it has begun to read, so for this long it is looked at often.
const EAGER: Duration = Duration::from_micros(300);
/// How long it gets to react to an end of file when the verdict can't depend on it.
const REACTION: Duration = Duration::from_millis(200);
/// The most that it may say without hearing a line.
const MONOLOGUE_BYTES: usize = CONVERSATION_BYTES / 4;
/// Lines kept of a monologue that passes that.
const MONOLOGUE_SAMPLE: usize = 20;

#[derive(Clone, Copy, PartialEq)]
enum Pacing {
    Untried,
    Works,
    Blind,
}

/// What an interactor is told of a case.
#[derive(Clone, Copy)]
pub(crate) struct InteractorInput<'a> {
    pub input: Option<&'a [u8]>,
    pub answer: Option<&'a [u8]>,
    pub seed: u64,
    /// How many passes a recording of the case has; 1 if there is none.
    pub recorded_passes: usize,
}

pub(crate) struct InteractorJury<'a> {
    interactor: &'a Interactor,
    child: Option<Child>,
    folder: TempDir,
    has_input: bool,
    patience: Duration,
    seed: u64,
    passes: usize,
    max_passes: usize,
    pacing: Pacing,
    is_caught_up: bool,
    /// What it has said since it last heard a line: the first event, and the size.
    monologue_start: usize,
    monologue_bytes: usize,
    said_minus_one: bool,
    _guard: InterruptGuard,
}

impl<'a> InteractorJury<'a> {
    pub fn new(interactor: &'a Interactor, case: InteractorInput, limits: Limits) -> Result<Self> {
        let InteractorInput { input, answer, seed, recorded_passes } = case;
        if let Some(checker) = interactor.checker.as_ref().filter(|checker| !checker.exists()) {
            return Err(Error::new(format!("can't start the checker `{}`: no such program", checker.label)));
        }
        let guard = InterruptGuard::new();
        let prepare = || {
            let folder = tempfile::Builder::new().prefix("toolkit-").tempdir()?;
            for (name, bytes) in
                [(protocol::INPUT, input), (protocol::ANSWER, answer), (protocol::OUTPUT, None)]
            {
                fs::write(folder.path().join(name), bytes.unwrap_or_default())?;
            }
            fs::create_dir(folder.path().join(protocol::FEEDBACK)).map(|()| folder)
        };
        Ok(Self {
            interactor,
            child: None,
            folder: prepare().map_err(|error| Error::io("write in", &std::env::temp_dir(), &error))?,
            has_input: input.is_some(),
            patience: limits.patience(),
            seed,
            passes: 0,
            max_passes: interactor.max_passes.unwrap_or(recorded_passes.max(2)),
            pacing: Pacing::Untried,
            is_caught_up: false,
            monologue_start: 0,
            monologue_bytes: 0,
            said_minus_one: false,
            _guard: guard,
        })
    }

    fn start(&self, program: &Program, role: &str, more: &[OsString]) -> Result<Child> {
        let mut command = program.command();
        command.args(self.interactor.protocol.arguments(self.folder.path(), self.has_input)).args(more);
        command.env(SEED_VARIABLE, self.seed.to_string());
        Child::spawn(command, role)
    }

    /// Records its whole lines, and says whether there were any.
    fn collect(&mut self, child: &mut Child, events: &mut Events) -> Result<bool, Ruling> {
        let before = events.len();
        if self.monologue_bytes == 0 {
            self.monologue_start = before;
        }
        while let Some(line) = child.lines.next() {
            let Line::Whole(line) = line else {
                return Err(jury_error(format!(
                    "wrote a line longer than the limit of {} MiB",
                    WIRE_LINE_BYTES / MIB
                )));
            };
            self.monologue_bytes += Event { kind: Kind::Jury, line }.stored_size();
            if self.monologue_bytes > MONOLOGUE_BYTES {
                events.truncate(self.monologue_start + MONOLOGUE_SAMPLE);
                return Err(jury_error(format!(
                    "wrote more than {} MiB without reading",
                    MONOLOGUE_BYTES / MIB
                )));
            }
            self.said_minus_one = line.trim_ascii() == b"-1";
            events.push(Kind::Jury, line);
        }
        Ok(events.len() > before)
    }

    fn wait(&mut self, child: &mut Child, mut until: Until, events: &mut Events) -> Result<(), Ruling> {
        let start = Instant::now();
        if until == Until::Now {
            child.read_stdout();
        }
        loop {
            let has_spoken = self.collect(child, events)?;
            if let Some(exit) = child.finished() {
                return Err(self.rule(child, exit));
            }
            if until == Until::Now && child.lines.is_closed() {
                until = Until::Reading;
            }
            let waited = start.elapsed();
            let is_done = match until {
                Until::Now => true,
                Until::Exit => false,
                Until::Reading => self.has_caught_up(child, waited),
                Until::Speech => {
                    has_spoken
                        || waited > REACTION / 4
                            && child.wants_input() == Some(true)
                            && child.is_stalled() != Some(false)
                }
            };
            if is_done || interrupt::requested() {
                return self.collect(child, events).map(drop);
            }
            if waited > self.patience {
                // One that waits for input on a timer is not the side that hangs.
                let is_waiting = child.wants_input() == Some(true);
                return if is_waiting { Ok(()) } else { Err(self.hung()) };
            }
            if waited > EAGER {
                child.pump(Duration::from_millis(1), None);
                continue;
            }
            if !spin::again(start) {
                std::thread::sleep(Duration::from_micros(10));
            }
            child.flush();
            child.read_stdout();
        }
    }

    fn has_caught_up(&mut self, child: &mut Child, waited: Duration) -> bool {
        match child.wants_input() {
            Some(true) => (self.pacing, self.is_caught_up) = (Pacing::Works, true),
            Some(false) if self.pacing == Pacing::Works || child.has_exited() => return false,
            Some(false) if self.pacing == Pacing::Untried && waited < FIRST_READ => return false,
            _ => self.pacing = Pacing::Blind,
        }
        true
    }

    fn hung(&self) -> Ruling {
        jury_error(format!("hangs: it neither read nor exited for {} s", self.patience.as_secs_f64()))
    }

    fn rule(&self, child: &mut Child, exit: Exit) -> Ruling {
        child.end();
        let ruling =
            self.interactor.protocol.ruling("the interactor", exit, &child.stderr, self.folder.path());
        match &self.interactor.checker {
            _ if ruling.another_pass && self.passes >= self.max_passes => {
                jury_error(format!("asked for more than {} passes", self.max_passes))
            }
            Some(checker) if ruling.outcome.verdict.passes() => {
                let checked = self.run_checker(checker);
                Ruling { score: checked.score.or(ruling.score), ..checked }
            }
            _ => ruling,
        }
    }

    fn run_checker(&self, checker: &Program) -> Ruling {
        let mut child = match self.start(checker, "the checker", &[]) {
            Ok(child) => child,
            Err(error) => return Ruling::new(Verdict::JuryError, error.message()),
        };
        child.close_stdin();
        let exit = child.await_exit(self.patience);
        child.end();
        match exit {
            Some(exit) => Protocol::Testlib.ruling("the checker", exit, &child.stderr, self.folder.path()),
            None => Ruling::new(Verdict::JuryError, "the checker hangs"),
        }
    }

    /// In a stall, whether it is the interactor that holds its output back.
    fn held_back(child: &mut Child, owes_a_line: bool) -> Option<Ruling> {
        let cause = if child.lines.unread().trim_ascii().is_empty() {
            let late_line = owes_a_line.then(|| child.line_after_end_of_file(REACTION)).flatten();
            let line = quoted(&late_line.filter(|line| line.trim_ascii() != b"-1")?);
            format!(
                "its {line} came only once its input was closed, so either it did not flush, or it reads too much"
            )
        } else {
            format!("it wrote {} with no newline after it", quoted(child.lines.unread()))
        };
        let message = format!("the solver waits for the interactor, which waits for input; {cause}");
        Some(Ruling { objected: true, ..Ruling::new(Verdict::Deadlock, message) })
    }
}

fn jury_error(what_it_did: String) -> Ruling {
    Ruling::new(Verdict::JuryError, format!("the interactor {what_it_did}"))
}

impl JuryPlayer for InteractorJury<'_> {
    fn open(&mut self, _events: &mut Events) -> Result<Turn> {
        if self.passes > 0 {
            let next_input = self.folder.path().join(protocol::NEXT_INPUT);
            fs::rename(&next_input, self.folder.path().join(protocol::INPUT))
                .map_err(|error| Error::io("move", &next_input, &error))?;
        }
        self.passes += 1;
        (self.is_caught_up, self.monologue_bytes) = (false, 0);
        self.child =
            Some(self.start(&self.interactor.program, "the interactor", &self.interactor.arguments)?);
        Ok(Turn::Listening)
    }

    fn hear(&mut self, said: Said, _events: &mut Events) -> Turn {
        if let Some(child) = &mut self.child {
            child.send(said.line);
            child.flush();
        }
        (self.is_caught_up, self.monologue_bytes) = (false, 0);
        Turn::Listening
    }

    fn catch_up(&mut self, until: Until, events: &mut Events) -> Turn {
        if until == Until::Reading && self.is_caught_up {
            return Turn::Listening;
        }
        let Some(mut child) = self.child.take() else { return Turn::Listening };
        match self.wait(&mut child, until, events) {
            Ok(()) => self.child = Some(child),
            Err(ruling) => return Turn::Left(ruling),
        }
        Turn::Listening
    }

    fn wake_fd(&self) -> Option<RawFd> {
        self.child.as_ref()?.stdout_fd()
    }

    fn hang_up(&mut self, failure: Option<Verdict>, events: &mut Events) -> Option<Ruling> {
        let mut child = self.child.take()?;
        // A plain jury that finds a fault often sends -1 and waits. Elsewhere -1 may be just a reply.
        let may_have_objected =
            self.said_minus_one && (failure.is_none() || self.interactor.protocol == Protocol::Plain);
        if failure.is_some() && !may_have_objected {
            return failure
                .filter(|&it| it == Verdict::Deadlock)
                .and_then(|_| Self::held_back(&mut child, self.monologue_bytes == 0));
        }
        // What it says now is a reply if one is due. Otherwise it is a reaction to the end of file.
        let mut reaction = Events::default();
        let is_reply_due = events.iter().next_back().is_some_and(|event| event.kind == Kind::Solver);
        child.close_stdin();
        let ruling =
            match self.wait(&mut child, Until::Exit, if is_reply_due { events } else { &mut reaction }) {
                Ok(()) => return None,
                Err(ruling) => ruling,
            };
        Some(Ruling {
            objected: may_have_objected && ruling.outcome.verdict == Verdict::WrongAnswer,
            ..ruling
        })
    }
}
