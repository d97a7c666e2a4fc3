//! A CMS manager: it talks to several solver processes at once, over FIFOs that we sit between.
//!
//! So it can't be held in lock-step. The game is played to its end, and the referee reads it afterwards,
//! with each process's conversation as a pass.

mod fifo;
mod game;
mod link;
mod log;
mod openings;
mod ruling;
mod seat;
mod table;

pub(crate) use game::ManagerGame;
pub(crate) use seat::Party;
