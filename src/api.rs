//! The library's functions. Everything here is promised to keep working, so it is kept small.

use std::fmt;
use std::path::Path;

use crate::base::error::Error;
use crate::base::verdict::Verdict;
use crate::builtins;
use crate::ops::case::Case;
use crate::ops::report::Report;
use crate::ops::{self, save};
use crate::players::{FunctionSolver, Knowledge, RuleJury};
use crate::problem::{Jury, Problem, Stop, validate_secret};
use crate::session::{Rules, converse};
use crate::transcript::{Secret, Transcript};

/// A judged conversation.
pub struct Run(Report);

impl Run {
    /// Its first fault, or that it has none.
    pub fn verdict(&self) -> Verdict {
        self.0.judgement.verdict
    }

    /// The reason for the verdict; empty if there is nothing to add.
    pub fn message(&self) -> &str {
        &self.0.judgement.message
    }

    /// How many queries the solver asked, counting one at fault.
    pub fn queries(&self) -> usize {
        self.0.judgement.queries
    }

    /// Writes the transcript, with gzip if the name ends in `.gz`. It never replaces a hand-written file.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        save::check_target(path.as_ref(), false)?;
        self.0.transcript.save(path.as_ref())
    }
}

impl fmt::Debug for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut run = f.debug_struct("Run");
        run.field("verdict", &self.verdict())
            .field("queries", &self.queries())
            .field("message", &self.message())
            .finish()
    }
}

/// The rules of `shuffle`, `binary-tree` or `guess-tree`.
///
/// A secret is a flat list: for `guess-tree`, the two ends of each edge in turn.
pub fn builtin(name: &str) -> Result<&'static dyn Problem, Error> {
    builtins::find(name).map(|builtin| builtin.rules).map_err(Error::new)
}

/// Plays `solver` against a jury that hides `secret`, and judges the conversation.
///
/// The solver returns its answer. It is an error if the secret breaks the problem's rules.
pub fn run(
    problem: &dyn Problem,
    n: usize,
    secret: &[usize],
    solver: impl FnMut(&mut Jury) -> Result<Vec<usize>, Stop>,
) -> Result<Run, Error> {
    validate_secret(problem, n, secret)
        .map_err(|flaw| Error::new(format!("impossible secret: {}", flaw.message)))?;
    let is_builtin = builtins::ALL.iter().any(|builtin| builtin.name() == problem.name());
    let name = Some(problem.name().to_owned());
    let case = Transcript {
        problem: name.clone().filter(|_| is_builtin),
        outside: name.filter(|_| !is_builtin),
        secret: Some(Secret { values: secret.to_vec(), width: problem.answer_form(n).row_width() }),
        ..Transcript::default()
    };
    let rules = Rules { problem: Some(problem), ..Rules::default() };
    let mut jury = RuleJury::new(problem, n, Knowledge::Secret(secret));
    let game = converse(rules.clone(), &mut jury, &mut FunctionSolver { problem, solve: solver }, None)?;
    Ok(Run(Report::of_game(case, &rules, game)))
}

/// Judges the conversation in a file from its events, whatever verdict the file stores.
pub fn check(path: impl AsRef<Path>) -> Result<Run, Error> {
    ops::check::judge(Case::load(path.as_ref())?).map(Run)
}
