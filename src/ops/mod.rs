//! What the commands do. Each job takes parsed options and returns a report. It prints nothing.
//!
//! Every live run goes through the same steps, and each decision is made in one place:
//!
//! 1. `case` decides the problem, the budget, and the input or secret.
//! 2. `jury_choice` and `solver` decide who plays, and `seat` gets the jury ready. `runner` holds the
//!    options.
//! 3. `play` runs the conversation and gives a `Run` (`run`), which never changes afterwards.
//! 4. `report` and `notes` add what the command has to say, and `save` writes the transcript.
//!
//! A transcript that is only read goes through `stored`, which decides how much of it to trust. Most other
//! modules are named after their command; `suite` is `toolkit test`.

pub(crate) mod case;
pub(crate) mod case_files;
mod changed_reply;
pub(crate) mod check;
pub(crate) mod debug;
pub(crate) mod diff;
pub(crate) mod export;
pub(crate) mod git;
pub(crate) mod import;
pub(crate) mod init;
pub(crate) mod inputs;
pub(crate) mod jury_choice;
mod mutations;
pub(crate) mod notes;
pub(crate) mod pack;
pub(crate) mod package;
mod play;
pub(crate) mod record;
pub(crate) mod repeat;
pub(crate) mod replay;
pub(crate) mod report;
pub(crate) mod run;
pub(crate) mod runner;
mod sample_order;
pub(crate) mod save;
pub(crate) mod search;
mod seat;
pub(crate) mod shrink;
pub(crate) mod solver;
pub(crate) mod statement_samples;
pub(crate) mod stored;
pub(crate) mod stress;
pub(crate) mod stub;
pub(crate) mod suite;
pub(crate) mod tester_output;
pub(crate) mod verify;
