//! The case: which problem, and which input or secret. It is decided here, once.

use std::path::Path;
use std::sync::Arc;

use crate::base::error::{Error, Result};
use crate::catalogue::{Catalogue, ProblemDef, needs_a_model};
use crate::project::InteractorEntry;
use crate::session::Rules;
use crate::transcript::{CaseFile, CaseSpec, Instance};
use crate::turns::Exchanges;

/// What a command line says of every case that it touches.
#[derive(Clone, Default)]
pub(crate) struct CaseFlags {
    pub budget: Option<usize>,
    pub query_prefix: Option<String>,
    /// The word after `--interactor`, which may name an entry of the project.
    pub interactor: Option<String>,
    /// The pin for a case that has none.
    pub fallback_pin: Option<u64>,
}

#[derive(Clone)]
pub(crate) struct Case {
    pub problem: ProblemDef<'static>,
    /// Names are in their own spelling, and a described secret has been generated.
    pub spec: CaseSpec,
    /// What it was made from, as that was written.
    pub file: Arc<CaseFile>,
}

impl Case {
    pub fn load(path: &Path, flags: &CaseFlags, catalogue: &Catalogue) -> Result<Self> {
        Self::resolve(CaseFile::load(path)?, flags, catalogue)
    }

    /// A case that comes from no file.
    pub fn described(spec: CaseSpec, flags: &CaseFlags, catalogue: &Catalogue) -> Result<Self> {
        Self::resolve(CaseFile::describing(spec), flags, catalogue)
    }

    /// A flag comes before the file, and the file before the project.
    pub fn resolve(file: CaseFile, flags: &CaseFlags, catalogue: &Catalogue) -> Result<Self> {
        let problem = catalogue.problem_of(&file)?;
        let stored = &file.stored.case;
        let mut budget = flags.budget.or(stored.budget);
        let mut query_prefix = flags.query_prefix.clone().or(stored.query_prefix.clone());
        if problem.grammar.is_none()
            && let Some(entry) = entry_in_force(&problem, &file, flags, catalogue)
        {
            budget = budget.or(entry.budget);
            query_prefix = query_prefix.or(entry.query_prefix.clone());
        }
        if problem.grammar.is_some() && query_prefix.is_some() {
            return Err(needless_prefix(&problem, &file, flags));
        }
        let spec = CaseSpec {
            problem: problem.name.clone(),
            instance: complete(&problem, &file)?,
            budget,
            query_prefix,
            pin: stored.pin.or(flags.fallback_pin),
            ..stored.clone()
        };
        Ok(Self { problem, spec, file: Arc::new(file) })
    }

    /// Another case of the same problem.
    pub fn vary(&self, spec: CaseSpec) -> Result<Self> {
        let file = CaseFile::describing(spec);
        let spec = CaseSpec { instance: complete(&self.problem, &file)?, ..file.stored.case.clone() };
        Ok(Self { problem: self.problem.clone(), spec, file: Arc::new(file) })
    }

    pub fn rules(&self) -> Rules<'static> {
        self.problem.rules(&self.spec)
    }

    /// The conversation in its file.
    pub fn recorded(&self) -> Exchanges {
        self.rules().read(&self.file.stored.events).exchanges
    }

    pub fn has_replies(&self) -> bool {
        self.file.stored.has_replies()
    }
}

/// The entry whose interactor is to run. A recording is held to what it stores, not to the project.
fn entry_in_force<'a>(
    problem: &'a ProblemDef,
    file: &CaseFile,
    flags: &CaseFlags,
    catalogue: &'a Catalogue,
) -> Option<&'a InteractorEntry> {
    match &flags.interactor {
        Some(word) => catalogue.entry_called(word),
        None if file.stored.has_replies() => None,
        None => problem.entry.as_ref(),
    }
}

fn needless_prefix(problem: &ProblemDef, file: &CaseFile, flags: &CaseFlags) -> Error {
    let name = problem.name.as_ref().map_or("this problem", |name| name.as_str());
    let reason = format!("is for outside problems; the rules of {name} say what a query is");
    match flags.query_prefix {
        Some(_) => file.error("problem", format!("--query-prefix {reason}")),
        None => file.error("query_prefix", format!("a query prefix {reason}")),
    }
}

fn complete(problem: &ProblemDef, file: &CaseFile) -> Result<Instance> {
    if let Some(cases) = &problem.cases {
        return cases.complete(file);
    }
    let instance = &file.stored.case.instance;
    let fields = [
        ("secret", instance.secret.is_some() && problem.name.is_none()),
        ("shape", instance.shape.is_some()),
        ("subtask", instance.subtask.is_some()),
        ("adaptive", instance.adaptive),
    ];
    match fields.into_iter().find(|&(_, is_given)| is_given) {
        Some((field, _)) => Err(file.error(field, needs_a_model(&format!("`{field}`")))),
        None => Ok(instance.clone()),
    }
}
