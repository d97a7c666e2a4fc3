//! The one conversation between a solver and a jury, with the referee listening.
//!
//! It is lock-step: the jury hears one line, and has its say before it hears the next. So the
//! order of events is the jury's view of them, and does not depend on timing.

mod decide;
mod player;
#[cfg(test)]
mod properties;
mod reading;
mod referee;

use std::os::fd::RawFd;

pub(crate) use player::{JuryPlayer, Ruling, Said, SolverPlayer, Turn, Until};
pub(crate) use reading::Reading;
pub(crate) use referee::{Judgement, Rules, Spot};

use self::decide::{Ending, Progress};
use self::referee::{Move, Referee};
use crate::base::error::Result;
use crate::base::interrupt::{self, InterruptGuard};
use crate::base::limits::TRAILING_LINES;
use crate::base::text::first_mark;
use crate::base::verdict::{Outcome, Verdict};
use crate::process::Line;
use crate::transcript::{Event, Events, Kind};

/// A finished conversation.
pub(crate) struct Game {
    pub events: Events,
    pub judgement: Judgement,
    pub secret: Option<Vec<usize>>,
    pub score: Option<f64>,
    /// The jury rejected the run while the solver was still there.
    pub jury_left: bool,
}

/// Plays every pass. `watcher` sees each line as it is said.
pub(crate) fn converse(
    rules: Rules,
    jury: &mut dyn JuryPlayer,
    solver: &mut dyn SolverPlayer,
    watcher: Option<fn(Event)>,
) -> Result<Game> {
    let _guard = InterruptGuard::new();
    let mut session = Session {
        referee: Referee::new(rules),
        jury,
        watcher,
        events: Events::default(),
        judged: 0,
        delivered: 0,
        turn: Turn::Listening,
        trailing_lines: 0,
        secret: None,
        is_lost: false,
    };
    loop {
        session.turn = session.jury.open(&mut session.events)?;
        session.judge_new_events();
        let failure = solver.play(&mut session)?;
        let ending = session.part(failure);
        if ending.leads_to_another_pass() {
            session.events.push(Kind::NextPass, b"");
            session.trailing_lines = 0;
            continue;
        }
        let Session { referee, jury, events, secret, .. } = session;
        let secret = secret.unwrap_or_else(|| jury.settle(referee.reading()));
        let (score, jury_left) = (ending.score(), ending.jury_rejected_first());
        let judgement = referee.close(&events, secret.as_deref(), ending.outcome());
        return Ok(Game { events, judgement, secret, score, jury_left });
    }
}

/// The solver's view of a conversation under way.
pub(crate) struct Session<'a> {
    referee: Referee<'a>,
    jury: &'a mut dyn JuryPlayer,
    watcher: Option<fn(Event)>,
    events: Events,
    /// How many events the referee has seen, and how many the solver has.
    judged: usize,
    delivered: usize,
    turn: Turn,
    trailing_lines: usize,
    /// What the jury settled on when the answer came.
    secret: Option<Option<Vec<usize>>>,
    is_lost: bool,
}

impl Session<'_> {
    /// The verdict is fixed, and nothing that the solver does can change it.
    pub fn is_over(&self) -> bool {
        self.is_lost
            || self.referee.has_fault()
            || matches!(&self.turn, Turn::Left(ruling) if !ruling.outcome.verdict.passes())
            || interrupt::requested()
    }

    /// The jury will say no more, so the solver should get an end of file.
    pub fn jury_is_done(&self) -> bool {
        !matches!(self.turn, Turn::Listening) || self.secret.is_some()
    }

    /// Says a line that came down a pipe.
    pub fn pass_on(&mut self, line: Line) {
        match line {
            Line::Whole(line) => self.say(Kind::Solver, line),
            Line::Endless(sample) => self.say(Kind::Endless, sample),
        }
    }

    pub fn say(&mut self, kind: Kind, line: &[u8]) {
        self.wait(Until::Reading);
        if self.is_over() {
            return;
        }
        self.events.push(kind, line);
        let step = self.judge_new_events();
        match (step, &self.turn) {
            (Move::Fault, _) => {
                if let Some(refusal) = self.referee.refusal() {
                    self.events.push(Kind::Jury, refusal.as_bytes());
                }
            }
            (_, Turn::Left(_)) => self.count_trailing_line(),
            _ => {
                let query = self.referee.reading().filter(|_| step == Move::Query).map(Reading::last_query);
                self.turn = self.jury.hear(Said { line, query }, &mut self.events);
            }
        }
        self.judge_new_events();
        if step == Move::Answer {
            let secret = self.jury.settle(self.referee.reading());
            self.is_lost = secret.as_ref().is_some_and(|secret| self.referee.answer_differs_from(secret));
            self.secret = Some(secret);
        }
    }

    fn count_trailing_line(&mut self) {
        self.trailing_lines += 1;
        if self.trailing_lines > TRAILING_LINES {
            let message =
                format!("the solver wrote more than {TRAILING_LINES} lines after the jury had left");
            self.turn = Turn::Left(Ruling::new(Verdict::WrongAnswer, message));
        }
    }

    pub fn has_reply(&mut self) -> bool {
        while self.delivered < self.events.len() && self.events.get(self.delivered).kind != Kind::Jury {
            self.delivered += 1;
        }
        self.delivered < self.events.len()
    }

    /// The jury's next line that the solver has not been given.
    pub fn next_reply(&mut self) -> Option<&[u8]> {
        self.has_reply().then(|| {
            self.delivered += 1;
            self.events.get(self.delivered - 1).line
        })
    }

    /// Readable when a jury that runs by itself has something to say.
    pub fn wake_fd(&self) -> Option<RawFd> {
        self.jury.wake_fd().filter(|_| matches!(self.turn, Turn::Listening))
    }

    /// Lets the jury speak, and says whether anything came of it.
    pub fn wait(&mut self, until: Until) -> bool {
        if !matches!(self.turn, Turn::Listening) || self.is_over() {
            return false;
        }
        let before = self.events.len();
        self.turn = self.jury.catch_up(until, &mut self.events);
        self.judge_new_events();
        self.events.len() > before || !matches!(self.turn, Turn::Listening)
    }

    /// What the jury waits for: "query 3 or the answer".
    pub fn expecting(&self) -> String {
        self.referee.expecting()
    }

    fn judge_new_events(&mut self) -> Move {
        let mut step = Move::More;
        while self.judged < self.events.len() {
            let event = self.events.get(self.judged);
            self.watcher.inspect(|watcher| watcher(event));
            step = self.referee.see(event);
            self.judged += 1;
        }
        step
    }

    /// The solver has gone. Hears the jury out, and gathers who ended first and how.
    fn part(&mut self, failure: Option<Outcome>) -> Ending {
        self.wait(Until::Reading);
        let jury_first = matches!(self.turn, Turn::Left(_));
        let is_decided = self.is_over();
        let ruling = match std::mem::replace(&mut self.turn, Turn::Closed) {
            Turn::Left(ruling) => Some(ruling),
            _ if is_decided => None,
            _ => self.jury.hang_up(failure.as_ref().map(|failure| failure.verdict), &mut self.events),
        };
        self.judge_new_events();
        self.delivered = self.events.len();
        let pass = self.events.iter().rev().take_while(|event| event.kind != Kind::NextPass);
        let marks =
            pass.filter(|event| event.kind == Kind::Solver).filter_map(|event| first_mark(event.line));
        let progress = match marks.clone().find(|mark| b"?!".contains(mark)) {
            Some(b'!') => Progress::Answered,
            None if marks.clone().next().is_some() => Progress::Unclear,
            _ => Progress::OwesAnswer,
        };
        let solver = if interrupt::requested() { Some(Outcome::interrupted()) } else { failure };
        Ending { solver, ruling: ruling.filter(|_| !self.referee.has_fault()), jury_first, progress }
    }
}
