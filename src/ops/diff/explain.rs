//! A change in the solver's terms: which queries it kept, dropped, added, moved or asked twice.

use std::collections::HashMap;

use crate::base::text::push_tokens;
use crate::turns::Exchanges;

/// Queries are counted as often as they were asked, whatever their replies.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Explanation {
    pub kept: usize,
    pub dropped: usize,
    pub added: usize,
    /// The same queries in another order.
    pub is_only_reordered: bool,
    /// How many queries repeat an earlier one, in the old run and in the new.
    pub repeats: [usize; 2],
    /// The number of the new run's first such query, and of the query that it repeats.
    pub first_repeat: Option<(usize, usize)>,
}

/// What the solver asked in one run: each query's tokens, in one spelling and in one buffer.
struct Questions {
    text: Vec<u8>,
    ends: Vec<usize>,
}

impl Questions {
    fn new(exchanges: &Exchanges) -> Self {
        let (mut text, mut ends, mut pass) = (Vec::new(), Vec::with_capacity(exchanges.len()), 0u32);
        for exchange in exchanges.iter() {
            if !exchange.is_query() {
                pass += u32::from(exchange.is_next_pass());
                continue;
            }
            // Earlier replies say nothing of a new test, and are lost with a new pass.
            text.extend_from_slice(&pass.to_le_bytes());
            text.extend_from_slice(&(exchange.test().max(1) as u32).to_le_bytes());
            exchange.solver_lines().for_each(|line| push_tokens(&mut text, line));
            ends.push(text.len());
        }
        Self { text, ends }
    }

    fn iter(&self) -> impl Iterator<Item = &[u8]> {
        let mut start = 0;
        self.ends.iter().map(move |&end| &self.text[std::mem::replace(&mut start, end)..end])
    }
}

impl Explanation {
    pub fn new(old: &Exchanges, new: &Exchanges) -> Self {
        let (old, new) = (Questions::new(old), Questions::new(new));
        let mut explanation = Self::default();
        let mut times: HashMap<&[u8], [u32; 2]> = HashMap::with_capacity(old.ends.len().max(new.ends.len()));
        for (side, questions) in [&old, &new].into_iter().enumerate() {
            for (number, question) in (1..).zip(questions.iter()) {
                let asked = &mut times.entry(question).or_default()[side];
                *asked += 1;
                explanation.repeats[side] += usize::from(*asked > 1);
                if side == 1 && *asked > 1 && explanation.first_repeat.is_none() {
                    explanation.first_repeat =
                        new.iter().position(|it| it == question).map(|at| (number, at + 1));
                }
            }
        }
        for &[before, after] in times.values() {
            explanation.kept += before.min(after) as usize;
            explanation.dropped += before.saturating_sub(after) as usize;
            explanation.added += after.saturating_sub(before) as usize;
        }
        explanation.is_only_reordered =
            explanation.dropped + explanation.added == 0 && !old.iter().eq(new.iter());
        explanation
    }
}
