//! Outside interactors: how one is called, and the jury that runs it.

mod jury;
mod protocol;

use std::ffi::OsString;

pub(crate) use jury::InteractorJury;
pub(crate) use protocol::Protocol;

use crate::process::Program;

/// How to run an outside problem's jury.
#[derive(Clone, Debug)]
pub(crate) struct Interactor {
    pub program: Program,
    pub protocol: Protocol,
    /// Arguments that follow the protocol's own.
    pub arguments: Vec<OsString>,
    /// A testlib checker, run after the interactor accepts.
    pub checker: Option<Program>,
    pub max_passes: usize,
}

impl Interactor {
    pub fn new(program: Program, protocol: Protocol) -> Self {
        Self { program, protocol, arguments: Vec::new(), checker: None, max_passes: 2 }
    }
}
