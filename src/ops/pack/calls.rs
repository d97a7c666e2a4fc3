//! What a package needs where the solver is a C++ function: the model's headers, and the stub that has the `main`.
//!
//! A judge builds each C++ submission with the files of `include/cpp/`. Contestants get the same files as attachments.

use std::path::Path;

use super::files::PackedFiles;
use super::submissions::clean_text;
use crate::base::error::Result;
use crate::catalogue::ProblemDef;
use crate::ops::stub::{Stub, headers};
use crate::project::Project;
use crate::rules::stub;

/// Empty if the solver is not a function.
pub(super) fn files_for_calls(problem: &ProblemDef, project: &Project) -> Result<PackedFiles> {
    let paths = headers(problem);
    let mut names =
        Vec::from_iter(paths.iter().map(|path| path.file_name().unwrap_or_default().display().to_string()));
    let mut texts = paths.iter().map(|path| clean_text(path)).collect::<Result<Vec<_>>>()?;
    texts.push(match (Stub::of(problem, Path::new("solver.cpp"), project)?, problem.forms()) {
        (Stub::Own(path), _) => clean_text(&path)?,
        // This one includes the headers from beside itself.
        (Stub::Written(_), Some(forms)) => {
            stub(forms, &names).map_err(|error| forms.source.error(&error))?.into_bytes()
        }
        _ => return Ok(PackedFiles::new()),
    });
    names.push("stub.cpp".to_owned());
    let copies = |(name, text): (String, Vec<u8>)| {
        ["include/cpp", "attachments"].map(|folder| (format!("{folder}/{name}"), text.clone()))
    };
    Ok(names.into_iter().zip(texts).flat_map(copies).collect())
}
