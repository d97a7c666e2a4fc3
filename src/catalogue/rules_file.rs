//! A rules file, as a problem.

use std::path::Path;
use std::sync::Arc;

use super::ProblemDef;
use crate::base::error::Result;
use crate::base::input::read_text;
use crate::rules::{Forms, RulesSpec, RulesText};
use crate::session::Grammar;
use crate::transcript::syntax::{field_value, parse_ron};
use crate::transcript::{CaseFile, ProblemName};

pub(super) fn load(path: &Path) -> Result<ProblemDef<'static>> {
    let text = read_text(path)?;
    let spec: RulesSpec = parse_ron(path, &text)?;
    let name = name_of(path, &spec);
    Ok(of_forms(name, Forms::read(spec, RulesText { path: path.to_owned(), text })?))
}

/// The rules that a transcript or a fixture holds.
pub(crate) fn stored_in(file: &CaseFile) -> Result<Option<ProblemDef<'static>>> {
    let Some(spec) = &file.stored.case.rules else { return Ok(None) };
    if let Some(ProblemName::BuiltIn(_)) = file.stored.case.problem {
        return Err(file.error("rules", "a built-in `problem` has its own rules; name this one in `outside`"));
    }
    let mut source = RulesText::default();
    if let Some(whole) = &file.source {
        // The events that follow may be very many.
        let end = field_value(&whole.text, "rules").last().map_or(0, |token| token.span.end);
        let end = whole.text[end..].find('\n').map_or(whole.text.len(), |at| end + at);
        source = RulesText { path: whole.path.clone(), text: whole.text[..end].to_owned() };
    }
    Ok(Some(of_forms(spec.name.clone().map(ProblemName::Outside), Forms::read(spec.clone(), source)?)))
}

fn of_forms(name: Option<ProblemName>, forms: Forms) -> ProblemDef<'static> {
    ProblemDef { grammar: Some(Grammar::Forms(Arc::new(forms))), ..ProblemDef::named(name) }
}

fn name_of(path: &Path, spec: &RulesSpec) -> Option<ProblemName> {
    let of_file = || Some(path.file_stem()?.to_string_lossy().into_owned());
    spec.name.clone().or_else(of_file).map(ProblemName::Outside)
}
