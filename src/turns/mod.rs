//! The one reader that cuts events into turns, for the referee, replay, diff and the page alike.

mod counting;
mod divergence;
mod exchange;

pub(crate) use counting::{Counter, Headway, QueryRule};
pub(crate) use divergence::Divergence;
pub(crate) use exchange::{Exchange, Exchanges, Role};
