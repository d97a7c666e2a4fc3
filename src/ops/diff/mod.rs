//! Compares two runs. Behaviour counts; the solver's name, the seed, comments and spacing don't.

mod align;
mod case;
mod explain;
mod folder;
mod gate;

use similar::DiffOp;

pub(crate) use self::case::{Brief, CaseDiff, Status};
pub(crate) use self::explain::Explanation;
pub(crate) use self::folder::FolderDiff;
pub(crate) use self::gate::Gate;
use super::case::Case;
use super::check::judge;
use super::report::Report;
use crate::base::error::Result;
use crate::base::parallel;
use crate::transcript::{Source, Transcript};

pub(crate) struct Diff {
    pub old: Report,
    pub new: Report,
    pub case: Sameness,
    pub divergence: Option<Divergence>,
    /// There is one if the runs diverge.
    pub explanation: Option<Explanation>,
    /// The alignment of the two lists of exchanges, from end to end.
    pub alignment: Vec<DiffOp>,
}

/// Whether two runs faced the same case.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Sameness {
    Same,
    /// Nothing says otherwise, but a secret or an input is missing.
    Unknown,
    Changed(String),
}

/// The first exchange that differs, or that only one side has.
#[derive(Clone, Debug)]
pub(crate) struct Divergence {
    /// An index into either side's exchanges.
    pub exchange: usize,
    /// As [`crate::transcript::Exchange::number`].
    pub query: usize,
    pub title: String,
}

impl Divergence {
    pub fn find(old: &Transcript, new: &Transcript) -> Option<Self> {
        if old.events == new.events {
            return None;
        }
        let (old, new) = (old.exchanges(), new.exchanges());
        let index = old.first_difference(&new)?;
        let both = [new.get(index), old.get(index)].into_iter().flatten();
        let exchange = both.min_by_key(|exchange| !exchange.is_query())?;
        Some(Self { exchange: index, query: exchange.number(), title: exchange.title() })
    }
}

impl Diff {
    pub fn new(old: Report, new: Report) -> Self {
        let diff = Self::unaligned(old, new);
        let old = diff.old.transcript.exchanges();
        let alignment = match diff.divergence {
            Some(_) => align::align(&old, &diff.new.transcript.exchanges()),
            None => vec![DiffOp::Equal { old_index: 0, new_index: 0, len: old.len() }],
        };
        Self { alignment, ..diff }
    }

    /// Reads the two files side by side, since that is most of the work on long lines.
    pub fn of_sources(old: Source, new: Source) -> Result<Self> {
        let read = |source| judge(Case::parse(source)?);
        let (old, new) = parallel::both(|| read(old), || read(new));
        Ok(Self::new(old?, new?))
    }

    fn unaligned(old: Report, new: Report) -> Self {
        let divergence = Divergence::find(&old.transcript, &new.transcript);
        let explain = |_| Explanation::new(&old.transcript.exchanges(), &new.transcript.exchanges());
        let explanation = divergence.as_ref().map(explain);
        Self { case: compare_cases(&old, &new), divergence, explanation, alignment: Vec::new(), old, new }
    }

    /// As a table's row, under the new file's name.
    pub fn brief(&self) -> CaseDiff {
        CaseDiff::of(self.new.file().map(Into::into).unwrap_or_default(), self)
    }

    pub fn budget_changed(&self) -> bool {
        self.old.judgement.budget != self.new.judgement.budget
    }

    /// Everything that this looks at is shown by every format, so the exit code agrees with the output.
    pub fn is_identical(&self) -> bool {
        self.divergence.is_none()
            && !matches!(self.case, Sameness::Changed(_))
            && !self.budget_changed()
            && self.old.verdict() == self.new.verdict()
            && self.old.judgement.queries == self.new.judgement.queries
            && self.old.transcript.score == self.new.transcript.score
    }
}

fn compare_cases(old: &Report, new: &Report) -> Sameness {
    let (a, b) = (&old.transcript, &new.transcript);
    let changed = |how: &str| Sameness::Changed(how.to_owned());
    if let Some((a, b)) = a.problem_name().zip(b.problem_name()).filter(|(a, b)| a != b) {
        return changed(&format!("the problem was {a}, and is {b}"));
    }
    if let Some((a, b)) = old.n().zip(new.n()).filter(|(a, b)| a != b) {
        return changed(&format!("n was {a}, and is {b}"));
    }
    if let Some((a, b)) = a.input.as_ref().zip(b.input.as_ref()) {
        let tokens = crate::base::text::tokens;
        return if tokens(a).eq(tokens(b)) { Sameness::Same } else { changed("the input differs") };
    }
    let is_same_secret = |(x, y): (&[usize], &[usize])| match old.builtin.zip(old.n()) {
        Some((builtin, n)) if x.len() == y.len() && new.builtin.is_some() => {
            builtin.rules.check_answer(n, x, y).is_ok()
        }
        _ => x == y,
    };
    match a.secret_values().zip(b.secret_values()).map(is_same_secret) {
        Some(true) => Sameness::Same,
        // The adversary is the case; the secret that it settles on depends on the solver.
        _ if a.adaptive && b.adaptive => Sameness::Same,
        Some(false) if a.adaptive != b.adaptive => changed("only one of the juries was adaptive"),
        Some(false) => changed("the secret differs"),
        None => Sameness::Unknown,
    }
}
