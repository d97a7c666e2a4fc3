//! The verdict: one pure function of what the referee read, what a model knows, and how the run ended.

use super::{Fault, Numbers, Reading, Spot};
use crate::base::verdict::{Outcome, Verdict};
use crate::transcript::Secret;
use crate::turns::Exchanges;

/// What a model makes of the replies and the answer.
#[derive(Default)]
pub(crate) struct Truth {
    /// A secret that fits every reply: the given one, else the answer, else one that was found.
    pub witness: Option<Secret>,
    pub fault: Option<Fault>,
}

pub(crate) struct Judgement {
    pub verdict: Verdict,
    /// Empty when there is nothing to add to the verdict.
    pub message: String,
    pub queries: usize,
    pub budget: Option<usize>,
    /// The problem's own budget, which `budget` may have replaced.
    pub own_budget: Option<usize>,
    pub at_query: Option<usize>,
    pub spot: Option<Spot>,
    pub exchanges: Exchanges,
    pub numbers: Option<Numbers>,
    pub witness: Option<Secret>,
}

impl Judgement {
    /// The first fault in the lines; else how the run was cut short; else what is missing.
    /// `word` is how it ended, where the lines can't show that.
    pub fn new(reading: Reading, truth: Option<Truth>, word: Option<Outcome>) -> Self {
        let has_model = truth.is_some();
        let Truth { witness, fault: untruth } = truth.unwrap_or_default();
        let in_the_lines = [untruth, reading.fault].into_iter().flatten().min_by_key(Fault::event);
        let finding = match (in_the_lines, word, reading.shortfall) {
            (Some(fault), ..) => fault,
            (_, Some(word), _) if word.verdict == Verdict::Unanswered => {
                Fault::new(word.verdict, word.message).in_query(reading.awaited_query)
            }
            (_, Some(word), _) if !word.verdict.passes() => Fault::new(word.verdict, word.message),
            (_, _, Some(shortfall)) => shortfall,
            _ if has_model => Fault::new(Verdict::Accepted, ""),
            (_, Some(word), _)
                if word.verdict == Verdict::Accepted && reading.exchanges.events().is_empty() =>
            {
                Fault::new(Verdict::JuryError, "the jury accepted, though neither side said anything")
            }
            (_, Some(word), _) => Fault::new(word.verdict, word.message),
            (_, None, _) => Fault::new(Verdict::Unjudged, ""),
        };
        Self {
            verdict: finding.verdict,
            queries: reading.queries,
            budget: reading.budget,
            own_budget: reading.own_budget,
            at_query: finding.query,
            spot: finding.spot(reading.exchanges.events()),
            message: finding.message,
            exchanges: reading.exchanges,
            numbers: reading.numbers,
            witness,
        }
    }

    /// The size that the jury opened with.
    pub fn n(&self) -> Option<usize> {
        Some(self.numbers.as_ref()?.n)
    }
}
