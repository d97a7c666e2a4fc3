//! Where two conversations part.

use super::Exchanges;

/// The first exchange that differs, or that only one side has.
#[derive(Clone, Debug)]
pub(crate) struct Divergence {
    /// An index into either side's exchanges.
    pub exchange: usize,
    /// As [`super::Exchange::number`].
    pub query: usize,
    pub title: String,
}

impl Divergence {
    pub fn find(old: &Exchanges, new: &Exchanges) -> Option<Self> {
        if old.events() == new.events() {
            return None;
        }
        let shared = old.iter().zip(new.iter()).take_while(|(a, b)| a == b).count();
        let both = [new.get(shared), old.get(shared)].into_iter().flatten();
        let exchange = both.min_by_key(|exchange| !exchange.is_query())?;
        Some(Self { exchange: shared, query: exchange.number(), title: exchange.title() })
    }
}
