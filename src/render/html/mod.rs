//! Reports as one web page that needs no network.
//!
//! Rust writes the frame and the data. The files in `scripts/`, `pictures/` and `styles/` go into
//! the page as they are.

mod conversation;
mod data;
mod embedded;
mod folder;
mod ledger;
mod page;
mod pictures;
mod plot;
mod summary;
mod verify;
mod viewer;

pub(crate) use folder::folder_diff;
pub(crate) use verify::verification;
pub(crate) use viewer::{diff, show};
