//! A solver that is another program, on real pipes and under limits.

use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use super::failure::full_heap;
use super::failure::past_limit;
use super::relay::Relay;
use crate::base::error::Result;
use crate::base::rng::Rng;
use crate::base::verdict::{Outcome, Verdict};
use crate::process::pin::start_solver;
use crate::process::{Child, Limits, Meter, PassFolder, PassFolders, Program, SourceFinding, Usage};
use crate::session::{Session, SolverPlayer};

/// What was seen of a child besides its lines. It differs from run to run, so it is not stored.
#[derive(Clone, Debug, Default)]
pub(crate) struct Observed {
    pub usage: Usage,
    /// The CPU time that the limit is on.
    pub longest_pass: Duration,
    pub stderr: String,
    pub crash_kind: Option<String>,
    pub findings: Vec<SourceFinding>,
    /// Why the solver's randomness could not be pinned.
    pub pin_failure: Option<String>,
    /// Something in the solver's folder that was too large to copy for a pass.
    pub left_out: Option<PathBuf>,
}

pub(crate) struct ChildSolver<'a> {
    pub program: &'a Program,
    pub limits: Limits,
    /// These two are for the first pass.
    pub seed: u64,
    pub pin: Option<u64>,
    /// Later passes get the same two, and not seeds of their own.
    pub passes_share_a_seed: bool,
    pub echo: Option<fn(&[u8])>,
    /// If there may be several passes, each runs in a folder from here.
    pub folders: Option<PassFolders>,
    pub passes_played: usize,
    pub observed: Observed,
}

/// One start of the solver. As on a judge, it shares no file and no randomness with the others.
pub(crate) struct Pass {
    pub program: Program,
    pub seed: u64,
    pub pin: Option<u64>,
    folder: Option<PassFolder>,
}

impl ChildSolver<'_> {
    /// Keep the pass until its process has ended.
    pub fn next_pass(&mut self) -> Result<Pass> {
        let later = if self.passes_share_a_seed { 0 } else { self.passes_played };
        self.passes_played += 1;
        let folder = self.folders.as_ref().map(|folders| folders.open(self.program)).transpose()?;
        self.observed.left_out = folder.as_ref().and_then(|folder| folder.left_out.clone());
        let program = folder.as_ref().map_or(self.program, |folder| &folder.program).clone();
        let (seed, pin) = (seed_of_pass(self.seed, later), self.pin.map(|pin| seed_of_pass(pin, later)));
        Ok(Pass { program, seed, pin, folder })
    }
}

/// `pass` counts from 0. Stored runs rest on these very numbers.
fn seed_of_pass(first: u64, pass: usize) -> u64 {
    let mut rng = Rng::new(first);
    (0..pass).fold(first, |_, _| rng.below(1_000_000_000) as u64)
}

impl Pass {
    pub fn command(&self, limits: &Limits) -> Command {
        let mut command = self.program.as_solver(limits, self.seed);
        if let Some(folder) = &self.folder {
            command.env("TMPDIR", folder.temporary()).env_remove("PWD");
        }
        command
    }

    /// The end of what `child` wrote to stderr in this pass.
    pub fn stderr_of(&self, child: &Child) -> String {
        match &self.folder {
            Some(folder) => folder.with_original_paths(&child.stderr.tail()),
            None => child.stderr.tail(),
        }
    }
}

impl SolverPlayer for ChildSolver<'_> {
    fn play(&mut self, session: &mut Session) -> Result<Option<Outcome>> {
        let (limits, pass) = (self.limits, self.next_pass()?);
        let mut command = pass.command(&limits);
        command.args(session.solver_arguments());
        let (mut child, pin) = start_solver(command, pass.pin)?;
        child.stderr.echo = self.echo;
        let mut meter = Meter::new(&child, limits);

        let failure = Relay::new(session, &mut child, &mut meter, limits).run();
        let usage = meter.close(&mut child);
        self.observed.usage.cpu += usage.cpu;
        self.observed.usage.peak_bytes = self.observed.usage.peak_bytes.max(usage.peak_bytes);
        self.observed.longest_pass = self.observed.longest_pass.max(usage.cpu);
        self.observed.stderr = pass.stderr_of(&child);
        self.observed.crash_kind = child.stderr.crash_kind();
        self.observed.findings.extend_from_slice(child.stderr.findings());
        self.observed.pin_failure = pin.and_then(|pin| pin.failure());
        if let Some(excess) = meter.excess(usage) {
            return Ok(Some(past_limit(excess, &limits)));
        }
        Ok(match failure {
            Some(failure) if failure.verdict == Verdict::Crashed => {
                full_heap(&child, &limits).or(Some(failure))
            }
            other => other,
        })
    }
}
