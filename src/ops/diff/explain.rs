//! A change in the solver's terms: which queries it kept, dropped, added, moved or asked twice.

use std::collections::HashMap;
use std::hash::{Hash, Hasher};

use crate::transcript::{Exchange, Exchanges};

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

/// What the solver asked. A new pass starts a new program, which can't know the earlier replies.
struct Question<'a> {
    pass: u32,
    exchange: Exchange<'a>,
}

impl PartialEq for Question<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.pass == other.pass && self.exchange.solver_tokens().eq(other.exchange.solver_tokens())
    }
}

impl Eq for Question<'_> {}

impl Hash for Question<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u32(self.pass);
        for token in self.exchange.solver_tokens() {
            state.write(token);
            state.write_u8(b' ');
        }
    }
}

fn questions<'a>(exchanges: &'a Exchanges) -> impl Iterator<Item = Question<'a>> {
    let mut pass = 0;
    exchanges.iter().filter_map(move |exchange| {
        pass += u32::from(!exchange.is_query() && exchange.is_next_pass());
        exchange.is_query().then_some(Question { pass, exchange })
    })
}

impl Explanation {
    pub fn new(old: &Exchanges, new: &Exchanges) -> Self {
        let mut explanation = Self::default();
        let mut times: HashMap<Question, [u32; 2]> = HashMap::with_capacity(old.len().max(new.len()));
        let mut first_repeat = None;
        for (side, exchanges) in [old, new].into_iter().enumerate() {
            for question in questions(exchanges) {
                let copy = Question { ..question };
                let asked = &mut times.entry(question).or_default()[side];
                *asked += 1;
                explanation.repeats[side] += usize::from(*asked > 1);
                if side == 1 && *asked > 1 {
                    first_repeat.get_or_insert(copy);
                }
            }
        }
        for &[before, after] in times.values() {
            explanation.kept += before.min(after) as usize;
            explanation.dropped += before.saturating_sub(after) as usize;
            explanation.added += after.saturating_sub(before) as usize;
        }
        explanation.is_only_reordered =
            explanation.dropped + explanation.added == 0 && !questions(old).eq(questions(new));
        explanation.first_repeat = first_repeat.and_then(|repeat| {
            let original = questions(new).find(|question| *question == repeat)?;
            Some((repeat.exchange.number(), original.exchange.number()))
        });
        explanation
    }
}
