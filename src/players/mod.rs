//! Everyone who can take a side in a conversation.

mod child_solver;
pub(crate) mod cms;
mod function_solver;
pub(crate) mod interactor;
mod marked;
mod person;
mod recording;
mod recording_by_forms;
mod script;
mod stdio;

pub(crate) use child_solver::{Breakpoint, ChildSolver, DebuggedSolver, Observed};
pub(crate) use function_solver::FunctionSolver;
pub(crate) use marked::MarkedJury;
pub(crate) use person::{PersonJury, PersonSolver, Terminal};
pub(crate) use recording::Recording;
pub(crate) use recording_by_forms::RecordingByForms;
pub(crate) use script::Script;
pub(crate) use stdio::{StdioSolver, StdioWire};
