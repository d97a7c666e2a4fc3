//! What the commands do. Each job returns a report, and prints nothing.

pub(crate) mod case;
pub(crate) mod case_files;
pub(crate) mod check;
pub(crate) mod debug;
pub(crate) mod diff;
pub(crate) mod export;
pub(crate) mod git;
pub(crate) mod import;
pub(crate) mod init;
pub(crate) mod jury;
pub(crate) mod package;
pub(crate) mod play;
pub(crate) mod record;
pub(crate) mod repeat;
pub(crate) mod replay;
pub(crate) mod report;
pub(crate) mod run;
mod sample_order;
pub(crate) mod save;
pub(crate) mod search;
pub(crate) mod shrink;
pub(crate) mod solver;
pub(crate) mod stored;
pub(crate) mod stress;
pub(crate) mod suite;
pub(crate) mod verify;
