//! A problem: one value that says what it has. A command asks for the part that it needs.

use std::sync::Arc;

use crate::base::error::Result;
use crate::base::verdict::Outcome;
use crate::builtins;
use crate::model::native::{Native, NativeCases, NativeModel};
use crate::model::{CaseMaker, Model};
use crate::problem::{Builtin, Problem};
use crate::project::InteractorEntry;
use crate::rules::Forms;
use crate::session::{Judgement, Reading, Rules, Truth};
use crate::transcript::{CaseSpec, Instance, ProblemName};

#[derive(Clone, Default)]
pub(crate) struct ProblemDef<'a> {
    pub name: Option<ProblemName>,
    /// The rules that apply to every case of the problem.
    pub base_rules: Rules<'a>,
    pub model: Option<Arc<dyn Model + 'a>>,
    pub cases: Option<Arc<dyn CaseMaker>>,
    /// The problem's entry in `toolkit.ron`, with its interactor and related settings.
    pub entry: Option<InteractorEntry>,
    /// The solver to run when none is named.
    pub solver: Option<String>,
    /// False if the rules come from a transcript, or are built in.
    pub has_a_rules_file: bool,
    /// The name of the script that draws the problem on the HTML page.
    pub picture: Option<&'static str>,
}

impl<'a> ProblemDef<'a> {
    /// A problem of which nothing is known but its name.
    pub fn named(name: Option<ProblemName>) -> Self {
        Self { name, ..Self::default() }
    }

    pub(super) fn of_builtin(builtin: &'static Builtin) -> Self {
        let name = ProblemName::BuiltIn(builtin.name().to_owned());
        Self {
            cases: Some(Arc::new(NativeCases(builtin))),
            solver: Some(builtin.solvers[0].name.to_owned()),
            picture: Some(builtin.name()),
            ..Self::of_native(name, Native { problem: builtin.rules, builtin: Some(builtin) }, 0)
        }
    }

    pub(super) fn of_entry(name: &str, entry: &InteractorEntry) -> Self {
        let name = ProblemName::Outside(name.to_owned());
        Self { entry: Some(entry.clone()), solver: entry.solver.clone(), ..Self::named(Some(name)) }
    }

    /// A library user's problem, for a run of size `n`. It is a built-in one only if it is that very value, whatever its name.
    pub fn of_library(problem: &'a dyn Problem, n: usize) -> Self {
        // Values of no size may lie at any address, so each built-in problem holds its name.
        let is_it = |builtin: &Builtin| std::ptr::addr_eq(builtin.rules, problem) && size_of_val(problem) > 0;
        match builtins::ALL.iter().find(|builtin| is_it(builtin)) {
            Some(builtin) => Self::of_builtin(builtin),
            None => {
                let name = ProblemName::Outside(problem.name().to_owned());
                Self::of_native(name, Native { problem, builtin: None }, n)
            }
        }
    }

    fn of_native(name: ProblemName, native: Native<'a>, n: usize) -> Self {
        let model = Arc::new(NativeModel(native));
        Self { base_rules: native.rules(n), model: Some(model), ..Self::named(Some(name)) }
    }

    /// This problem, with the forms and the model of a rules file in place of its own.
    pub fn under(self, rules: Self) -> Self {
        match self.name {
            Some(ProblemName::Outside(_)) => {
                Self { name: self.name, entry: self.entry, solver: self.solver, ..rules }
            }
            _ => rules,
        }
    }

    /// The problem's entry in `toolkit.ron`, if the entry names an interactor.
    pub fn interactor(&self) -> Option<&InteractorEntry> {
        self.entry.as_ref().filter(|entry| entry.command.is_some())
    }

    pub fn has_forms(&self) -> bool {
        self.base_rules.forms.is_some()
    }

    /// The problem's forms, if they were written in the notation of rules.
    pub fn forms(&self) -> Option<&Forms> {
        self.base_rules.forms.as_deref().filter(|forms| forms.is_written())
    }

    pub fn rules(&self, case: &CaseSpec) -> Rules<'a> {
        self.base_rules.clone().for_case(case)
    }

    /// What the problem's model, if there is one, says about a conversation.
    pub fn examine(&self, instance: &Instance, reading: &Reading) -> Result<Option<Truth>> {
        if let Some(error) = &reading.error {
            return Err(error.clone());
        }
        self.model.as_ref().map(|model| model.examine(instance, reading)).transpose()
    }

    /// `outcome` is how the conversation ended, if its lines can't show that.
    pub fn judge(
        &self,
        instance: &Instance,
        reading: Reading,
        outcome: Option<Outcome>,
    ) -> Result<Judgement> {
        let truth = self.examine(instance, &reading)?;
        Ok(Judgement::new(reading, truth, outcome))
    }
}

/// What to say when `subject` needs a model and the problem has none.
pub(crate) fn needs_a_model(subject: &str) -> String {
    format!("{subject} needs a built-in `problem`, or a model after --rules")
}
