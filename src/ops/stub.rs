//! What a solver's source is built with, where the solver is a function and has no `main`.

use std::path::{Path, PathBuf};

use crate::base::error::{Error, Result};
use crate::base::input::read_bytes;
use crate::catalogue::ProblemDef;
use crate::package::with_stub;
use crate::process::Program;
use crate::project::Project;
use crate::project::build::Language;
use crate::rules::{COMPLAINT, stub};

const NAME: &str = "stub.cpp";
const OWN_STUB: &str = "A stub passes numbers, bool, char, strings, pairs, tuples, vectors and arrays. For any other \
type, write a stub of your own, and name it with --stub FILE or as the problem's `stub` in toolkit.ron.";

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Stub {
    #[default]
    None,
    /// The user's own file.
    Own(PathBuf),
    /// Written for C++, from the rules in this file.
    Written(PathBuf),
}

impl Stub {
    /// The stub for a solver that starts with this source file.
    pub fn of(problem: &ProblemDef, source: &Path, project: &Project) -> Result<Self> {
        if let Some(own) = problem.entry.as_ref().and_then(|entry| entry.stub.as_deref()) {
            let is_its_language = Language::of(own) == Language::of(source);
            return Ok(if is_its_language { Self::Own(project.locate(own)) } else { Self::None });
        }
        let forms = problem.forms().filter(|forms| !forms.spec.headers.is_empty());
        let Some(forms) = forms.filter(|_| Language::of(source) == Some(Language::Cpp)) else {
            return Ok(Self::None);
        };
        // A transcript's forms must not choose which functions a program calls.
        if !problem.has_a_rules_file {
            return Err(Error::new(
                "this solver is a function, and its stub is never made from a transcript; give --rules FILE",
            ));
        }
        Ok(Self::Written(forms.source.path.clone()))
    }

    /// `words` start with a source file. Under a written stub, any others are sources too, such as a decoder's.
    pub fn build(
        &self,
        words: &[PathBuf],
        problem: &ProblemDef,
        project: &Project,
    ) -> Result<Option<Program>> {
        let argv = match (self, problem.forms()) {
            (Self::Own(stub), _) => return with_stub(&words[0], stub)?.build(project).map(Some),
            (Self::Written(rules), Some(forms)) => {
                let absolute =
                    |path: &Path| std::path::absolute(path).map_err(|error| Error::io("read", path, &error));
                let mut includes = Vec::new();
                for header in headers(problem) {
                    read_bytes(&header)?;
                    includes.push(absolute(&header)?.to_string_lossy().into_owned());
                }
                let text = &stub(forms, &includes).map_err(|error| forms.source.error(&error))?;
                let folder = &absolute(rules)?.with_file_name("");
                let others = [&words[1..], &[project.builder.keep(NAME, text)?.join(NAME)]].concat();
                let built =
                    project.builder.with_headers_in(folder).prepare_several(&words[0], &others, &words[0]);
                built.map_err(|error| complaint_in(&error).unwrap_or(error))?
            }
            _ => return Ok(None),
        };
        let names = words.iter().map(|word| word.file_name().unwrap_or_default().to_owned());
        Ok(Some(Program { argv, ..Program::from_argv(names.collect()) }))
    }
}

/// The headers that the problem gives to a solver. They lie beside its rules.
pub(super) fn headers(problem: &ProblemDef) -> Vec<PathBuf> {
    let Some(forms) = problem.forms() else { return Vec::new() };
    forms.spec.headers.iter().map(|name| forms.source.path.with_file_name(name)).collect()
}

/// The first of the stub's own checks that the compiler has found false.
fn complaint_in(error: &Error) -> Option<Error> {
    let text = error.to_string();
    let complaint = text.split_once(COMPLAINT)?.1.lines().next()?.trim_end_matches(['"', ')', ';']);
    Some(Error::new(format!("the rules don't match the header: {complaint}")).with_detail(OWN_STUB))
}
