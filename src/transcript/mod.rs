//! The one file format of fixtures, oracles and transcripts: its model, reading and writing.

mod events;
mod exchange;
mod fields;
pub(crate) mod foreign;
mod plain_events;
#[cfg(test)]
mod properties;
mod read;
pub(crate) mod syntax;
mod write;

pub(crate) use events::{Event, Events, Kind};
pub(crate) use exchange::{Exchange, Exchanges, QueryRule};
pub(crate) use read::Source;
pub(crate) use write::is_recorded;

use crate::base::verdict::Verdict;

/// The newest format version that this release reads, and the one that it writes.
pub(crate) const VERSION: u64 = 1;

/// What a file holds. A person writes only the fields that they know; `docs/format.md` has each.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Transcript {
    pub problem: Option<String>,
    /// The name of a problem that is not built in.
    pub outside: Option<String>,
    pub n: Option<usize>,
    pub shape: Option<String>,
    pub seed: Option<u64>,
    pub adaptive: bool,
    pub subtask: Option<usize>,
    pub budget: Option<usize>,
    pub query_prefix: Option<String>,
    /// A built-in or configured solver's name.
    pub solver: Option<String>,
    /// Shown, never run.
    pub command: Option<String>,
    /// Shown, never run.
    pub interactor: Option<String>,
    /// Shown, never passed on.
    pub interactor_args: Option<String>,
    pub protocol: Option<String>,
    /// The seed that the solver's sources of randomness were pinned to.
    pub pin: Option<u64>,
    pub expect: Option<Verdict>,
    pub verdict: Option<Verdict>,
    pub unfinished: bool,
    /// The jury rejected the run while the solver was still there.
    pub jury_left: bool,
    pub queries: Option<usize>,
    pub score: Option<f64>,
    pub message: Option<String>,
    pub stderr: Option<String>,
    /// The interactor's input file.
    pub input: Option<Vec<u8>>,
    /// The interactor's answer file.
    pub jury_answer: Option<Vec<u8>>,
    pub secret: Option<Secret>,
    pub opening: Vec<String>,
    pub replies: Vec<(String, String)>,
    pub events: Events,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Secret {
    pub values: Vec<usize>,
    /// How many values are written together: 2 for a list of edges.
    pub width: usize,
}

impl Transcript {
    /// The problem's name, built in or not.
    pub fn problem_name(&self) -> Option<&str> {
        self.problem.as_deref().or(self.outside.as_deref())
    }

    pub fn secret_values(&self) -> Option<&[usize]> {
        self.secret.as_ref().map(|secret| &secret.values[..])
    }

    pub fn has_table(&self) -> bool {
        !self.opening.is_empty() || !self.replies.is_empty()
    }

    pub fn query_rule(&self) -> QueryRule {
        QueryRule::new(self.query_prefix.as_deref())
    }

    pub fn exchanges(&self) -> Exchanges<'_> {
        Exchanges::split(&self.events, &self.query_rule())
    }

    /// The fields that say which case this is, without anything about a run of it.
    pub fn case(&self) -> Self {
        Self {
            problem: self.problem.clone(),
            outside: self.outside.clone(),
            n: self.n,
            shape: self.shape.clone(),
            seed: self.seed,
            adaptive: self.adaptive,
            subtask: self.subtask,
            budget: self.budget,
            query_prefix: self.query_prefix.clone(),
            interactor: self.interactor.clone(),
            interactor_args: self.interactor_args.clone(),
            protocol: self.protocol.clone(),
            pin: self.pin,
            input: self.input.clone(),
            jury_answer: self.jury_answer.clone(),
            secret: self.secret.clone(),
            ..Self::default()
        }
    }
}
