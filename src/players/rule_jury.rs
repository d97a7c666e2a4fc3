//! The jury of a problem whose rules are known.

use std::collections::HashMap;

use crate::base::error::Result;
use crate::base::text::quoted;
use crate::base::verdict::Verdict;
use crate::problem::{Adversary, Family, Form, History, Problem};
use crate::session::{JuryPlayer, Reading, Ruling, Said, Turn};
use crate::transcript::{Events, Kind};

/// Where its replies come from.
pub(crate) enum Knowledge<'a> {
    Secret(&'a [usize]),
    Adversary(Box<dyn Adversary>),
    /// A file's replies, and a secret that was found to fit them. Any other that fits is as good.
    Fitted {
        history: History<'a>,
        found: &'a [usize],
        family: Option<&'a Family>,
    },
    /// A file's replies, when no secret could be found for them.
    Replies(HashMap<&'a [usize], &'a [usize]>),
}

pub(crate) struct RuleJury<'a> {
    problem: &'a dyn Problem,
    n: usize,
    knowledge: Knowledge<'a>,
    reply_form: Form,
    line: Vec<u8>,
}

impl<'a> RuleJury<'a> {
    pub fn new(problem: &'a dyn Problem, n: usize, knowledge: Knowledge<'a>) -> Self {
        Self { problem, n, knowledge, reply_form: problem.reply_form(n), line: Vec::new() }
    }
}

impl JuryPlayer for RuleJury<'_> {
    fn open(&mut self, events: &mut Events) -> Result<Turn> {
        events.push(Kind::Jury, self.n.to_string().as_bytes());
        Ok(Turn::Listening)
    }

    fn hear(&mut self, said: Said, events: &mut Events) -> Turn {
        let Some(query) = said.query else { return Turn::Listening };
        let reply = match &mut self.knowledge {
            Knowledge::Secret(secret) | Knowledge::Fitted { found: secret, .. } => {
                self.problem.reply(secret, query)
            }
            Knowledge::Adversary(adversary) => adversary.reply(query),
            Knowledge::Replies(replies) => match replies.get(query) {
                Some(reply) => reply.to_vec(),
                None => {
                    let message = format!(
                        "the file has no reply to {}, and it is unknown whether any secret fits the file",
                        quoted(said.line)
                    );
                    return Turn::Left(Ruling::new(Verdict::Unanswered, message));
                }
            },
        };
        self.line.clear();
        self.reply_form.write(&reply, &mut self.line);
        events.push_lines(Kind::Jury, &self.line);
        Turn::Listening
    }

    fn settle(&mut self, reading: Option<&Reading>) -> Option<Vec<usize>> {
        let (problem, answer) = (self.problem, reading.and_then(Reading::answer));
        match &mut self.knowledge {
            Knowledge::Secret(secret) => Some(secret.to_vec()),
            Knowledge::Adversary(adversary) => Some(adversary.settle(answer)),
            Knowledge::Fitted { history: recorded, found, family } => {
                let fits = |answer: &&[usize]| {
                    let mut histories =
                        reading.map(|live| live.history(problem)).into_iter().chain([*recorded]);
                    problem.check_secret(self.n, answer).is_ok()
                        && family.is_none_or(|family| (family.has)(answer))
                        && histories.all(|history| history.first_misfit(problem, answer).is_none())
                };
                Some(answer.filter(fits).unwrap_or(found).to_vec())
            }
            Knowledge::Replies(_) => None,
        }
    }
}
