//! The one conversation between a solver and a jury, and the referee who listens to it.

mod conversation;
mod decide;
mod fault;
mod judgement;
mod jury;
mod numbers;
mod referee;

pub(crate) use conversation::{Played, Session, SolverPlayer, converse};
pub(crate) use fault::{Fault, Spot};
pub(crate) use judgement::{Judgement, Truth};
pub(crate) use jury::{Activity, Evidence, JuryPlayer, Ruling, Said, Turn, Until};
pub(crate) use numbers::{Completed, Numbers};
pub(crate) use referee::{Grammar, Reading, Rules, SizedRules};
