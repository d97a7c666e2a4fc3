//! Whether the package's tests pass its own input validators.

use crate::base::error::Result;
use crate::base::parallel;
use crate::ops::package::{PackageJudge, run_tool};
use crate::ops::search::Progress;
use crate::package::{InputValidator, TestCase};
use crate::process::Exit;

pub(crate) struct InputCheck {
    /// The validator's path in the package.
    pub validator: String,
    pub finding: InputFinding,
}

pub(crate) enum InputFinding {
    AllValid,
    /// Each case that it does not accept, with how it ended.
    Invalid(Vec<(String, String)>),
    /// Why it could not be run.
    Unknown(String),
}

impl InputCheck {
    pub fn fails(&self) -> bool {
        matches!(self.finding, InputFinding::Invalid(_))
    }
}

pub(super) fn check(
    judge: &PackageJudge,
    validator: &InputValidator,
    jobs: usize,
    progress: &(dyn Fn(Progress) + Sync),
) -> Result<InputCheck> {
    let found = |finding| Ok(InputCheck { validator: validator.source.label.clone(), finding });
    let Some(good_exit) = validator.good_exit else {
        return found(InputFinding::Unknown("the format does not say how it is called".to_owned()));
    };
    if !validator.source.can_be_built(judge.project()) {
        return found(InputFinding::Unknown(
            "no `build` command in toolkit.ron is for its language".to_owned(),
        ));
    }
    let program = match validator.source.build(judge.project()) {
        Ok(program) => program,
        Err(error) => return found(InputFinding::Invalid(vec![("every case".to_owned(), error.located())])),
    };
    let cases = Vec::from_iter(judge.package.cases.iter().enumerate());
    progress(Progress::Stage("validating the inputs", Some(cases.len())));
    let complaints = parallel::map(&cases, jobs, |&(index, test)| {
        let input = judge.case(index)?.spec.input.unwrap_or_default();
        let complaint = match run_tool(&program, &arguments(validator, test), &input) {
            Ok(run) if run.exit == Exit::Code(good_exit) => None,
            Ok(run) => Some(format!("it {}{}", run.exit, run.last_words)),
            Err(cause) => Some(format!("it {cause}")),
        };
        progress(Progress::Ran(None));
        Ok(complaint.map(|complaint| (test.name.clone(), complaint)))
    });
    let is_whole = complaints.len() == cases.len();
    let invalid: Vec<_> = complaints.into_iter().filter_map(Result::transpose).collect::<Result<_>>()?;
    found(match invalid.is_empty() {
        _ if !is_whole => InputFinding::Unknown("the run was interrupted".to_owned()),
        true => InputFinding::AllValid,
        false => InputFinding::Invalid(invalid),
    })
}

fn arguments(validator: &InputValidator, test: &TestCase) -> Vec<String> {
    let path = &validator.source.path;
    let is_its = |name: &String| [path.file_name(), path.file_stem()].contains(&Some(name.as_ref()));
    let given = test.validator_arguments.iter().find(|(name, _)| name.as_ref().is_none_or(is_its));
    given.map(|(_, words)| words.clone()).unwrap_or_default()
}
