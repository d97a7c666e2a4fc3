//! Writes a small project that works as it stands.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::base::error::{Error, Result, io_cause};
use crate::base::paths::PROJECT_FILE;
use crate::model::python::MODULE;

const PROJECT: &str = r#"(
    problems: {"NAME": (rules: "rules.py", solver: "mine")},
    // A source file is built when it is needed, so this may be "solver.cpp".
    solvers: {"mine": "solver.py"},
)
"#;
const FIXTURE: &str = r#"// One map for each test. In place of `secret`, `seed: 1` draws a case.
(outside: "NAME", secret: [{"n": 1, "x": 1}, {"n": 100, "x": 37}])
"#;

/// Writes into the current folder, and gives the files. If one of them is there, none is written.
pub(crate) fn init(name: &str) -> Result<Vec<PathBuf>> {
    if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c)) {
        return Err(Error::new("a problem's name is made of letters, digits, - and _"));
    }
    let files = [
        (PathBuf::from("rules.py"), include_str!("rules.py").replace("NAME", name)),
        ("solver.py".into(), include_str!("solver.py").to_owned()),
        (PROJECT_FILE.into(), PROJECT.replace("NAME", name)),
        (format!("fixtures/{name}/sample.ron").into(), FIXTURE.replace("NAME", name)),
        ("toolkit.py".into(), MODULE.to_owned()),
    ];
    if let Some((taken, _)) = files.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
        return Err(Error::in_file(
            taken,
            "it is there already, so nothing was written; run this in a new folder",
        ));
    }
    let mut written = Vec::new();
    for (path, text) in files {
        if let Err(error) = create(&path, &text) {
            written.iter().for_each(|path| drop(fs::remove_file(path)));
            return Err(Error::in_file(&path, format!("can't write it: {}", io_cause(&error))));
        }
        written.push(path);
    }
    Ok(written)
}

fn create(path: &Path, text: &str) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    fs::File::create_new(path)?.write_all(text.as_bytes())
}
