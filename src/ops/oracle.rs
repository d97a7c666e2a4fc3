//! Makes a jury out of a file.

use super::case::Case;
use crate::base::error::Result;
use crate::base::text::first_mark;
use crate::base::verdict::Verdict;
use crate::players::{Knowledge, Recording, RuleJury};
use crate::problem::Builtin;
use crate::session::{Judgement, JuryPlayer, Rules};
use crate::transcript::{Events, Exchange, Kind};

pub(super) struct Oracle<'a> {
    case: &'a Case,
    /// The file's replies, read under a built-in problem's rules.
    judgement: Option<Judgement>,
}

impl<'a> Oracle<'a> {
    pub fn new(case: &'a Case) -> Result<Self> {
        let judgement = match case.builtin {
            Some(_) if case.file.has_table() => Some(judge_table(case)?),
            Some(_) if case.has_replies() => Some(judge_events(case)),
            _ => None,
        };
        // With a secret to go by, an honest file's replies are not needed again, and they are large.
        let judgement = judgement.filter(|it| case.file.secret.is_none() || it.verdict.blames_jury());
        Ok(Self { case, judgement })
    }

    /// The file's own judgement, if no honest jury could have said what it holds.
    pub fn dishonesty(&mut self) -> Option<Judgement> {
        // A reply that is merely missing can still be worked out.
        self.judgement.take_if(|it| {
            it.verdict == Verdict::Inconsistent || it.verdict.blames_jury() && it.reading.is_none()
        })
    }

    pub fn jury(&self) -> Result<Box<dyn JuryPlayer + '_>> {
        match self.case.builtin {
            Some(builtin) => {
                let (n, knowledge) = self.knowledge(builtin)?;
                Ok(Box::new(RuleJury::new(builtin.rules, n, knowledge)))
            }
            None if self.case.has_replies() => Ok(Box::new(Recording::new(&self.case.file))),
            None => Err(self.case.error(
                "outside",
                "nothing here can stand in for the jury: it needs `events`, `replies`, a built-in `problem`, \
                 or an `outside` problem that toolkit.ron has an interactor for",
            )),
        }
    }

    fn knowledge(&self, builtin: &Builtin) -> Result<(usize, Knowledge<'_>)> {
        let file = &self.case.file;
        let judged =
            self.judgement.as_ref().and_then(|judgement| Some((judgement, judgement.reading.as_ref()?)));
        Ok(match (file.n, file.secret_values(), judged, builtin.adversary) {
            (Some(n), Some(secret), _, _) => (n, Knowledge::Secret(secret)),
            (_, _, Some((judgement, reading)), _) => {
                let history = reading.history(builtin.rules);
                let family = self.case.rules().family();
                let fitted =
                    judgement.witness.as_deref().map(|found| Knowledge::Fitted { history, found, family });
                (reading.n, fitted.unwrap_or_else(|| Knowledge::Replies(history.iter().collect())))
            }
            (Some(n), _, _, Some(adversary)) => (n, Knowledge::Adversary(adversary(n))),
            _ => {
                return Err(self
                    .case
                    .error("problem", "nothing to run: give `n`, a `secret`, `events` or `replies`"));
            }
        })
    }
}

/// The referee stops at an illegal query, but the replies after it must not be contradicted either.
fn judge_events(case: &Case) -> Judgement {
    let (file, rules) = (&case.file, Rules { builtin: None, ..case.rules() });
    let judgement = case.rules().judge(&file.events, file.secret_values(), None);
    if judgement.verdict != Verdict::IllegalQuery || file.secret.is_some() {
        return judgement;
    }
    let exchanges = file.exchanges();
    let Some(opening) = exchanges.get(0) else { return judgement };
    let events_of = |parts: &[Exchange]| {
        let mut events = Events::default();
        parts.iter().flat_map(|part| part.lines()).for_each(|event| events.push(event.kind, event.line));
        events
    };
    let is_legal = |&exchange: &Exchange| {
        rules.judge(&events_of(&[opening, exchange]), None, None).verdict != Verdict::IllegalQuery
    };
    let kept: Vec<_> = [opening].into_iter().chain(exchanges.iter().skip(1).filter(is_legal)).collect();
    Judgement { spot: None, ..case.rules().judge(&events_of(&kept), None, None) }
}

/// Reads a table as if its rows had been asked in order, just after the opening.
fn judge_table(case: &Case) -> Result<Judgement> {
    let file = &case.file;
    let mut events = Events::default();
    let recorded_opening = file.events.iter().take_while(|event| event.kind == Kind::Jury).count();
    match file.n {
        _ if recorded_opening > 0 => {
            file.events.range(0..recorded_opening).for_each(|it| events.push(it.kind, it.line))
        }
        Some(n) if file.opening.is_empty() => events.push(Kind::Jury, n.to_string().as_bytes()),
        _ => file.opening.iter().for_each(|line| events.push_lines(Kind::Jury, line.as_bytes())),
    }
    let rows = file.replies.iter().filter(|(query, _)| first_mark(query.as_bytes()) != Some(b'!'));
    for (query, reply) in rows.clone() {
        events.push_lines(Kind::Solver, query.as_bytes());
        events.push_lines(Kind::Jury, reply.as_bytes());
    }
    file.events.range(recorded_opening..file.events.len()).for_each(|it| events.push(it.kind, it.line));

    let judgement =
        Rules { budget: Some(usize::MAX), ..case.rules() }.judge(&events, file.secret_values(), None);
    if judgement.verdict == Verdict::IllegalQuery && judgement.at_query <= Some(rows.count()) {
        return Err(case.error("replies", format!("the table has an {}", judgement.message)));
    }
    Ok(Judgement { budget: file.budget.or(judgement.own_budget), spot: None, ..judgement })
}
