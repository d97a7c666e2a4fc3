//! The jury of a problem with forms but no model, played from a file test by test.

use std::collections::HashMap;
use std::ops::Range;

use crate::base::error::Result;
use crate::base::text::{first_mark, push_tokens, quoted};
use crate::base::verdict::Verdict;
use crate::session::{JuryPlayer, Reading, Rules, Ruling, Said, Turn};
use crate::transcript::{Events, Kind, Transcript};
use crate::turns::{Exchange, Exchanges, Message, Part, Role};

/// A message's tokens, each followed by one space.
type Tokens = Vec<u8>;
type ReplyLines<'a> = Vec<&'a [u8]>;

pub(crate) struct RecordingByForms<'a> {
    file: &'a Transcript,
    exchanges: Exchanges,
    /// Whether a reply may depend on more than its own query, as far as the file shows.
    has_state: bool,
    /// How many exchanges come before any fault. What the jury said to that may be a refusal, and no reply.
    sound_exchanges: usize,
    test: usize,
    /// This test's exchanges that the solver has yet to follow; `None` once it has left them.
    ahead: Option<Range<usize>>,
    /// This test's replies, once the solver has left the recording.
    replies: Option<HashMap<Tokens, ReplyLines<'a>>>,
    has_strayed: bool,
    /// The solver's message so far.
    pending: Tokens,
    /// The jury's word, once the solver has come to the point where it was given.
    ruling: Option<Ruling>,
}

impl<'a> RecordingByForms<'a> {
    pub fn new(file: &'a Transcript, rules: &Rules) -> Self {
        let Reading { exchanges, fault, .. } = rules.without_budget().read(&file.events);
        let sound_exchanges = match fault {
            Some(fault) => exchanges
                .iter()
                .take_while(|it| it.jury_events().end.max(it.solver_events().end) <= fault.event())
                .count(),
            None => exchanges.len() - usize::from(file.result.jury_left && exchanges.len() > 0),
        };
        let has_state = exchanges.shows_a_jury_with_state();
        let ahead = Some(exchanges.of_test(0));
        Self {
            file,
            exchanges,
            has_state,
            sound_exchanges,
            test: 0,
            ahead,
            replies: None,
            has_strayed: false,
            pending: Tokens::new(),
            ruling: None,
        }
    }

    fn enter(&mut self, test: usize) {
        if test != self.test {
            (self.test, self.ahead, self.replies) = (test, Some(self.exchanges.of_test(test)), None);
        }
    }

    /// Blank lines at its end are part of it, since a solver may read them.
    fn reply_of(&self, exchange: Exchange) -> ReplyLines<'a> {
        let events = &self.file.events;
        let mut lines = exchange.jury_events();
        if lines.is_empty() {
            lines = exchange.solver_events().end..exchange.solver_events().end;
        }
        let is_blank =
            |index| events.get(index).kind == Kind::Jury && first_mark(events.get(index).line).is_none();
        while lines.end < events.len() && is_blank(lines.end) {
            lines.end += 1;
        }
        events.range(lines).filter(|event| event.kind == Kind::Jury).map(|event| event.line).collect()
    }

    /// Plays the next exchange of the recording, if it is the one that is wanted.
    fn follow(&mut self, is_wanted: impl Fn(Exchange) -> bool, events: &mut Events) -> Option<Turn> {
        let index = self.ahead.clone()?.next()?;
        let exchange = self.exchanges.get(index).filter(|&exchange| is_wanted(exchange))?;
        self.reply_of(exchange).into_iter().for_each(|line| events.push(Kind::Jury, line));
        self.ahead.as_mut()?.start += 1;
        if index + 1 < self.exchanges.len() || self.has_strayed {
            return Some(Turn::Listening);
        }
        self.ruling = self.stored_ruling();
        Some(match &self.ruling {
            Some(ruling) if self.file.result.jury_left => Turn::Left(ruling.clone()),
            _ => Turn::Listening,
        })
    }

    /// The stored verdict, if it is a jury's word on the lines rather than something that befell the solver.
    fn stored_ruling(&self) -> Option<Ruling> {
        let result = &self.file.result;
        match result.verdict? {
            verdict @ (Verdict::Accepted | Verdict::WrongAnswer | Verdict::IllegalQuery)
                if verdict.passes() || result.jury_left || self.ends_on_an_answer() =>
            {
                let message = result.message.clone().unwrap_or_default();
                Some(Ruling { score: result.score, objected: true, ..Ruling::new(verdict, message) })
            }
            _ => None,
        }
    }

    fn ends_on_an_answer(&self) -> bool {
        self.exchanges.iter().next_back().is_some_and(|last| last.role() == Role::Answer)
    }

    fn index_replies(&self) -> HashMap<Tokens, ReplyLines<'a>> {
        let mut replies = HashMap::new();
        let of_test = self.exchanges.of_test(self.test);
        let sound = if self.has_state { 0..0 } else { of_test.start..of_test.end.min(self.sound_exchanges) };
        for exchange in sound.filter_map(|index| self.exchanges.get(index)) {
            if !exchange.jury_events().is_empty() {
                replies.insert(tokens_of(exchange.solver_lines()), self.reply_of(exchange));
            }
        }
        if self.test == 1 {
            for (query, reply) in &self.file.table.replies {
                replies.insert(tokens_of([query.as_bytes()]), reply.lines().map(str::as_bytes).collect());
            }
        }
        replies
    }

    fn look_up(&mut self, said: &[u8], message: &Message, events: &mut Events) -> Turn {
        if self.replies.is_none() {
            self.replies = Some(self.index_replies());
        }
        let Some(reply) = self.replies.as_ref().and_then(|replies| replies.get(said)) else {
            let place = if message.position.tests.is_some() {
                format!(" in test {}", self.test)
            } else {
                String::new()
            };
            let why = if self.has_state {
                " at this point, and the jury's replies depend on what came before"
            } else {
                ""
            };
            return unanswered(format!("the file has no reply to {}{place}{why}", quoted(said)));
        };
        reply.iter().for_each(|line| events.push(Kind::Jury, line));
        Turn::Listening
    }
}

fn tokens_of<'l>(lines: impl IntoIterator<Item = &'l [u8]>) -> Tokens {
    let mut tokens = Tokens::new();
    lines.into_iter().for_each(|line| push_tokens(&mut tokens, line));
    tokens
}

fn unanswered(message: String) -> Turn {
    Turn::Left(Ruling::new(Verdict::Unanswered, message))
}

impl JuryPlayer for RecordingByForms<'_> {
    fn open(&mut self, events: &mut Events) -> Result<Turn> {
        if self.file.events.is_empty() {
            self.file.table.opening.iter().for_each(|line| events.push_lines(Kind::Jury, line.as_bytes()));
        }
        Ok(Turn::Listening)
    }

    fn hear(&mut self, said: Said, events: &mut Events) -> Turn {
        push_tokens(&mut self.pending, said.line);
        let Some(message) = said.message else { return Turn::Listening };
        self.enter(message.position.test);
        // Whatever the jury says unasked is out by now, even if the file's marks made another say it.
        while self.follow(|exchange| exchange.is_opening(), &mut Events::default()).is_some() {}
        let tokens = std::mem::take(&mut self.pending);
        let is_recorded = |exchange: Exchange| tokens_of(exchange.solver_lines()) == tokens;
        if let Some(turn) = self.follow(is_recorded, events) {
            return turn;
        }
        (self.ahead, self.has_strayed, self.ruling) = (None, true, None);
        // Every later reply of the test may depend on the setup.
        if message.part == Part::Setup {
            self.replies = Some(HashMap::new());
        }
        if said.awaits_reply { self.look_up(&tokens, message, events) } else { Turn::Listening }
    }

    fn speak(&mut self, part: Part, test: usize, events: &mut Events) -> Turn {
        self.enter(test);
        if part != Part::Reply
            && let Some(turn) = self.follow(|exchange| exchange.is_opening(), events)
        {
            return turn;
        }
        if let Some(ruling) = self.ruling.take() {
            return Turn::Left(ruling);
        }
        unanswered(match part {
            Part::Reply => "the file ends before the reply to this query".to_owned(),
            Part::Prompt => "the file has no prompt for this point of the conversation".to_owned(),
            _ => format!("the file has no opening for test {}", test.max(1)),
        })
    }

    fn hang_up(&mut self, _failure: Option<Verdict>, _events: &mut Events) -> Option<Ruling> {
        if self.has_strayed && !self.file.events.is_empty() {
            let message = "the solver left the recording, so only the interactor can judge it";
            return Some(Ruling::new(Verdict::Unjudged, message));
        }
        self.ruling.take()
    }
}
