//! What the commands may ask of a model.

use crate::base::error::Result;
use crate::base::rng::Rng;
use crate::problem::Subtask;
use crate::session::{Judgement, JuryPlayer, Reading, StoredRun, Truth};
use crate::transcript::{CaseFile, CaseSpec, Instance, Secret};

pub(crate) trait Model: Send + Sync {
    /// The jury of a case, true to any replies that its file holds. `run` is that file's conversation.
    fn oracle<'a>(
        &'a self,
        case: &'a CaseSpec,
        file: &'a CaseFile,
        run: Option<&StoredRun>,
    ) -> Result<Oracle<'a>>;

    /// Judges a file's table of replies, if it can.
    fn judge_table(&self, _case: &CaseSpec, _file: &CaseFile) -> Result<Option<Judgement>> {
        Ok(None)
    }

    /// Holds the replies and the answer to the secret, or with none, to each other.
    fn examine(&self, instance: &Instance, reading: &Reading) -> Result<Truth>;

    /// Whether its own jury finds every fault that [`Self::examine`] would, so that a live run needs no second look.
    fn rules_as_it_plays(&self) -> bool {
        false
    }

    /// Whether the replies determine the answer; `None` if the question does not arise.
    fn prove(&self, _instance: &Instance, _judgement: &Judgement) -> Option<Certainty> {
        None
    }

    /// The numbers of the subtasks that admit a run's case, and whose budget it keeps.
    fn subtasks_met(&self, _judgement: &Judgement) -> Option<Vec<usize>> {
        None
    }

    fn is_same_secret(&self, one: &Secret, other: &Secret) -> bool {
        one.is_same_as(other)
    }
}

pub(crate) enum Oracle<'a> {
    Honest(Box<dyn JuryPlayer + 'a>),
    /// No honest jury could have said what the file holds.
    Dishonest(Box<Judgement>),
}

#[derive(Clone, Debug)]
pub(crate) enum Certainty {
    /// With what the proof rests on, if that is not the problem itself.
    Proved(Option<&'static str>),
    /// How a second secret that fits differs from the first.
    Lucky(String),
    /// Why it could not be told.
    Unknown(String),
}

/// A way to make and shrink cases.
pub(crate) trait CaseMaker: Send + Sync {
    /// The file's instance, checked, with names in their own spelling and a described secret generated.
    fn complete(&self, file: &CaseFile) -> Result<Instance>;

    /// The `n` of a case whose transcript can be read on a screen or two.
    fn small_size(&self) -> Option<usize>;

    fn plan(&self, scope: &Scope) -> Result<Box<dyn Plan>>;

    fn shrink(&self, trials: &mut dyn Trials, smaller: Smaller) -> Result<Effort>;

    fn subtasks(&self) -> &'static [Subtask] {
        &[]
    }
}

/// Which cases a search is to try.
#[derive(Clone, Default)]
pub(crate) struct Scope {
    /// What all have in common: any subtask or shape.
    pub base: Instance,
    pub largest: Option<usize>,
    pub runs: Option<usize>,
    pub seed: u64,
    pub tries_adaptive: bool,
}

/// The numbered cases of a search. A case depends only on the seed and on its number.
pub(crate) trait Plan: Sync {
    fn len(&self) -> usize;

    /// Enough of a case to name it, and to make it again. It has a secret only if no seed generates that.
    fn instance(&self, index: usize) -> Instance;

    /// The largest `n` up to which every secret is among the cases.
    fn exhausted(&self) -> Option<usize> {
        None
    }
}

/// The seed of a search's case: short enough to type, and to fit a solver's `int`.
pub(crate) fn case_seed(seed: u64, index: usize) -> u64 {
    let stream = Rng::new(seed).below(usize::MAX) as u64;
    Rng::new(stream.wrapping_add(index as u64)).below(1_000_000_000) as u64
}

/// The seed for a solver on a generated case. With the case's own, it could draw the secret again.
pub(crate) fn solver_seed(case: u64) -> u64 {
    case_seed(!case, 0)
}

/// Runs a solver on the cases that shrinking comes up with.
pub(crate) trait Trials {
    /// The smallest failing case so far.
    fn best(&self) -> &Instance;

    /// Moves to the first candidate that fails in the same way, and gives its index.
    fn first_failing(&mut self, candidates: &[Instance]) -> Result<Option<usize>>;

    /// Whether each failing run costs the whole time limit.
    fn is_slow(&self) -> bool;

    fn is_out_of_time(&self) -> bool;
}

/// What is known of the cases below a failing one.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Smaller {
    AllPass,
    Untried,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Effort {
    Enough,
    /// The bound on the work was reached.
    UsedUp,
}
