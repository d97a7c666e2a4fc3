//! The jury of a problem whose rules are in Rust.

use std::collections::HashMap;

use super::Native;
use crate::base::error::Result;
use crate::base::text::quoted;
use crate::base::verdict::Verdict;
use crate::problem::{Adversary, Family, Form};
use crate::session::{JuryPlayer, Numbers, Ruling, Said, Turn};
use crate::transcript::{Events, Kind, Secret};

/// Where its replies come from.
pub(super) enum Knowledge<'a> {
    Secret(&'a [usize]),
    Adversary(Box<dyn Adversary>),
    /// A file's replies, and a secret that was found to fit them. Any other that fits is as good.
    Fitted {
        recorded: Box<Numbers>,
        found: Vec<usize>,
        family: Option<&'static Family>,
    },
    /// A file's replies, when no secret could be found for them.
    Replies(HashMap<Vec<usize>, Vec<usize>>),
}

pub(super) struct NativeJury<'a> {
    native: Native<'a>,
    n: usize,
    knowledge: Knowledge<'a>,
    reply_form: Form,
    line: Vec<u8>,
    /// The secret that it chose when the answer came.
    settled: Option<Secret>,
}

impl<'a> NativeJury<'a> {
    pub fn new(native: Native<'a>, n: usize, knowledge: Knowledge<'a>) -> Self {
        let reply_form = native.problem.reply_form(n);
        Self { native, n, knowledge, reply_form, line: Vec::new(), settled: None }
    }

    fn reply(&mut self, query: &[usize]) -> Option<Vec<usize>> {
        match &mut self.knowledge {
            Knowledge::Secret(secret) => Some(self.native.problem.reply(secret, query)),
            Knowledge::Fitted { found, .. } => Some(self.native.problem.reply(found, query)),
            Knowledge::Adversary(adversary) => Some(adversary.reply(query)),
            Knowledge::Replies(replies) => replies.get(query).cloned(),
        }
    }

    /// `answered` is the conversation, if it has come to an answer.
    fn choose_secret(&mut self, answered: Option<&Numbers>) -> Option<Secret> {
        let (problem, answer) = (self.native.problem, answered.and_then(Numbers::answer));
        let values = match &mut self.knowledge {
            Knowledge::Secret(secret) => secret.to_vec(),
            Knowledge::Adversary(adversary) => adversary.settle(answer),
            Knowledge::Fitted { recorded, found, family } => {
                let is_possible = |answer| {
                    let fits = |said: &Numbers| said.history(problem).first_misfit(problem, answer).is_none();
                    problem.check_secret(self.n, answer).is_ok()
                        && family.is_none_or(|family| (family.has)(answer))
                        && fits(recorded)
                        && answered.is_some_and(fits)
                };
                match answer {
                    Some(answer) if is_possible(answer) => answer.to_vec(),
                    _ => found.clone(),
                }
            }
            Knowledge::Replies(_) => return None,
        };
        Some(self.native.secret(self.n, values))
    }
}

impl JuryPlayer for NativeJury<'_> {
    fn open(&mut self, events: &mut Events) -> Result<Turn> {
        events.push(Kind::Jury, self.n.to_string().as_bytes());
        Ok(Turn::Listening)
    }

    fn hear(&mut self, said: Said, events: &mut Events) -> Turn {
        let (Some(message), Some(numbers)) = (said.message, said.numbers) else { return Turn::Listening };
        match message.position.query() {
            Some(_) => {
                let Some(reply) = self.reply(numbers.last_query()) else {
                    let message = format!(
                        "the file has no reply to {}, and it is unknown whether any secret fits the file",
                        quoted(said.line)
                    );
                    return Turn::Left(Ruling::new(Verdict::Unanswered, message));
                };
                self.line.clear();
                self.reply_form.write(&reply, &mut self.line);
                events.push_lines(Kind::Jury, &self.line);
            }
            None => {
                self.settled = self.choose_secret(Some(numbers));
                if let Some(secret) = &self.settled
                    && let Some(fault) = self.native.answer_fault(numbers, Some(secret.values()))
                {
                    return Turn::Left(Ruling::new(fault.verdict, fault.message));
                }
            }
        }
        Turn::Listening
    }

    fn settle(&mut self) -> Option<Secret> {
        self.settled.take().or_else(|| self.choose_secret(None))
    }
}
