//! The solvers as a package holds them: their files as clean text, under names that judges take, in the folder of
//! the verdict that a judge will give them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::files::{PackedFiles, allowed};
use super::judge::{ContestJudge, PackageLayout};
use crate::base::error::{Error, Result};
use crate::base::input::read_text;
use crate::base::output::{is_same_file, real_path};
use crate::base::paths::shown;
use crate::ops::solver::SolverChoice;
use crate::package::grade::Grade;
use crate::project::Project;
use crate::project::build::{Language, local_files};

pub(super) const PARTIAL: &str = "partially_accepted";

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum SolverRole {
    Accepted,
    /// The solver earns some of the subtasks' points.
    Partial,
    Rejected,
}

pub(crate) struct Submitted {
    pub path: PathBuf,
    pub solver: SolverChoice,
    pub role: SolverRole,
}

/// What the package needs to know of one solver's run on one test.
#[derive(Clone, Copy)]
pub(super) struct TestResult {
    pub grade: Grade,
    pub seconds: f64,
    pub score: Option<f64>,
}

/// A solver's source, and the local files that it includes or imports.
pub(super) struct SolverFiles {
    /// The name of the solver's file in the package, or of its folder if it has several files.
    pub name: String,
    /// Their paths start with `name`.
    files: PackedFiles,
}

impl SolverFiles {
    /// `taken` holds the names of the other solvers. This solver's name is added.
    /// The problem's `headers` are left out, since the judge adds them itself.
    pub fn read(
        source: &Path,
        headers: &[PathBuf],
        project: &Project,
        layout: PackageLayout,
        taken: &mut BTreeSet<String>,
    ) -> Result<Self> {
        let language = Language::of(source);
        let mut paths = match language {
            Some(Language::Python) => python_modules(source)?,
            _ => local_files(source, &[]),
        };
        let is_known = |path: &PathBuf| paths.iter().chain(headers).any(|known| is_same_file(known, path));
        if let Some(header) =
            local_files(source, &project.builder.header_folders(source)).iter().find(|it| !is_known(it))
        {
            let cause = format!(
                "it finds {} only by the -I in toolkit.ron, which a judge doesn't have; write the header's path in the #include",
                shown(header)
            );
            return Err(Error::in_file(source, cause));
        }
        paths.retain(|path| !headers.iter().any(|header| is_same_file(header, path)));
        let stem = Some(allowed(&source.file_stem().unwrap_or_default().to_string_lossy()));
        let stem = stem.filter(|stem| !stem.is_empty()).unwrap_or("solver".to_owned());
        let numbered = (2..).map(|number| format!("{stem}-{number}"));
        let extension = source.extension().unwrap_or_default().to_string_lossy();
        let mut stems = std::iter::once(stem.clone()).chain(numbered);
        let stem = stems.find(|stem| taken.insert(format!("{stem}.{extension}"))).unwrap_or_default();
        // Java finds a class by its file's name.
        let needs_its_name = language == Some(Language::Java) && source.file_stem() != Some(stem.as_ref());
        if paths.len() <= 1 && !needs_its_name {
            let name = format!("{stem}.{extension}");
            return Ok(Self { files: [(name.clone(), clean_text(source)?)].into(), name });
        }

        let name = allowed(&format!("{stem}-{extension}"));
        // A link keeps its own name, since that is the one which is included.
        let place =
            |path: &Path| real_path(&path.with_file_name("")).join(path.file_name().unwrap_or_default());
        let (main, paths) = (place(source), Vec::from_iter(paths.iter().map(|path| place(path))));
        let holds_all = |folder: &&Path| paths.iter().all(|path| path.starts_with(folder));
        let top = main.ancestors().skip(1).find(holds_all).unwrap_or(Path::new("/"));
        let mut files = PackedFiles::new();
        for path in &paths {
            let inner = match language {
                Some(Language::Python) if *path == main && layout.is_legacy() => Path::new("main.py"),
                Some(Language::Python) if *path == main => Path::new("__main__.py"),
                _ => path.strip_prefix(top).unwrap_or(path),
            };
            if layout.is_for(ContestJudge::Domjudge) && inner.iter().count() > 1 {
                let cause =
                    format!("DOMjudge takes a solver's files only from one folder, not {}", shown(inner));
                return Err(Error::in_file(source, cause));
            }
            if files.insert(format!("{name}/{}", inner.display()), clean_text(path)?).is_some() {
                return Err(Error::in_file(
                    source,
                    format!("judges start {}; rename that module", shown(inner)),
                ));
            }
        }
        Ok(Self { name, files })
    }

    pub fn placed_in(&self, folder: &str) -> impl Iterator<Item = (String, Vec<u8>)> {
        self.files.iter().map(move |(name, bytes)| (format!("submissions/{folder}/{name}"), bytes.clone()))
    }
}

/// As the format wants it: UTF-8 with no byte-order mark, and every line ended by LF.
pub(super) fn clean_text(path: &Path) -> Result<Vec<u8>> {
    Ok(read_text(path)?.lines().flat_map(|line| [line, "\n"]).collect::<String>().into_bytes())
}

/// `source`, and the modules beside it that it imports, directly or not.
fn python_modules(source: &Path) -> Result<Vec<PathBuf>> {
    let (mut modules, mut done) = (vec![source.to_owned()], 0);
    while let Some(module) = modules.get(done) {
        let text = read_text(module)?;
        let imports = text.split(['\n', ';']).map(str::trim).filter_map(|statement| {
            match statement.split_once(' ')? {
                ("import", names) => Some(names),
                ("from", rest) => rest.split_whitespace().next(),
                _ => None,
            }
        });
        for name in
            imports.flat_map(|names| names.split(',')).filter_map(|name| name.split_whitespace().next())
        {
            let path = source.with_file_name(name.replace('.', "/")).with_extension("py");
            if !name.starts_with('.') && path.is_file() && !modules.contains(&path) {
                modules.push(path);
            }
        }
        done += 1;
    }
    Ok(modules)
}

/// The folder of a solver that fails. `results` are in the judge's order, and were made with more than the time limit.
pub(super) fn folder_of_rejected(
    results: &[TestResult],
    time_limit: f64,
    layout: PackageLayout,
) -> &'static str {
    let folder = |result: &TestResult| match result.grade {
        _ if result.seconds > time_limit => Some("time_limit_exceeded"),
        Grade::TimeLimit => Some("time_limit_exceeded"),
        Grade::RunTimeError | Grade::MemoryLimit => Some("run_time_error"),
        grade => (!grade.passes()).then_some("wrong_answer"),
    };
    let first = results.iter().find_map(folder).unwrap_or("wrong_answer");
    // In the legacy format the first failure decides. In the newer one, a folder but `rejected` says that all
    // failures are alike, and that no time is near the limit.
    let is_clear = |result: &TestResult| match first {
        "time_limit_exceeded" => results.iter().any(|result| result.grade == Grade::TimeLimit),
        _ => 2.0 * result.seconds <= time_limit,
    };
    let is_alike = |result: &TestResult| folder(result).is_none_or(|own| own == first) && is_clear(result);
    if layout.is_legacy() || results.iter().all(is_alike) { first } else { "rejected" }
}
