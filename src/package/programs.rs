//! A package's validator and submissions: a file, a folder of sources, or a folder with scripts.

use std::ffi::OsString;
use std::fs::{self, Permissions};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use super::entry::sources;
use super::kattis::Package;
use crate::base::error::{Error, Result};
use crate::base::input::read_bytes;
use crate::base::paths::{files_under, shown};
use crate::process::Program;
use crate::project::Project;
use crate::project::build::tool;

impl Package {
    pub fn validator(&self, project: &Project) -> Result<Program> {
        let folders = ["output_validator", "output_validators"].map(|name| self.folder.join(name));
        let Some(folder) = folders.iter().find(|folder| folder.exists()) else {
            let cause = "the package has no output_validator or output_validators folder";
            return Err(Error::in_file(&self.folder, cause));
        };
        self.program(project, &innermost(project, folder)?)
    }

    /// The package's own solver with this path, from here or from `submissions/` as in `accepted/a.cpp`.
    pub fn submission(&self, project: &Project, name: &str) -> Option<Result<Program>> {
        let folder = self.folder.join("submissions");
        let path = match Path::new(name).canonicalize() {
            Ok(real) => folder.join(real.strip_prefix(folder.canonicalize().ok()?).ok()?),
            Err(_) => folder.join(name),
        };
        if !name.contains('/') || !path.exists() {
            return None;
        }
        Some(self.program(project, &path))
    }

    /// The first of `submissions/accepted` that builds. Old packages have Python 2 among them.
    pub fn accepted_submission(&self, project: &Project) -> Option<Result<Program>> {
        let folder = self.folder.join("submissions/accepted");
        let sources = files_under(&folder, &|path| project.is_source(path)).ok()?;
        let mut names: Vec<_> = sources.iter().filter_map(|source| source.components().next()).collect();
        names.dedup();
        let mut first_error = None;
        for name in names {
            match self.program(project, &folder.join(name)) {
                Ok(program) => return Some(Ok(program)),
                Err(error) => first_error.get_or_insert(error),
            };
        }
        first_error.map(Err)
    }

    fn program(&self, project: &Project, path: &Path) -> Result<Program> {
        let (folder, files) = match path.file_name() {
            Some(name) if path.is_file() => (path.with_file_name(""), vec![name.into()]),
            _ => (path.to_owned(), files_under(path, &|_| true)?),
        };
        let label = path.strip_prefix(&self.folder).unwrap_or(path).to_string_lossy().into_owned();
        let has_scripts = files.iter().any(|file| is_script(file));
        let folder = self.working_copy(project, &folder, &files)?.unwrap_or(folder);
        if has_scripts {
            return Ok(Program { argv: script(&folder.join("run")), folder: Some(folder), ..named(label) });
        }
        let (main, others) =
            sources(project, &folder, &files).map_err(|cause| Error::in_file(path, cause))?;
        Ok(Program { argv: project.builder.prepare_several(&main, &others, path)?, ..named(label) })
    }

    /// A copy in the cache, if constants must be put in or scripts run. The package is never written to.
    fn working_copy(&self, project: &Project, folder: &Path, files: &[PathBuf]) -> Result<Option<PathBuf>> {
        let has_scripts = files.iter().any(|file| is_script(file));
        let mut key = project.builder.key();
        let mut needs_copy = has_scripts;
        let mut contents = Vec::new();
        for file in files {
            let path = folder.join(file);
            let mut bytes = fs::read(&path).map_err(|error| Error::io("read", &path, &error))?;
            if let Ok(text) = str::from_utf8(&bytes) {
                let filled = self.constants.fill(text);
                needs_copy |= filled != text;
                bytes = filled.into_bytes();
            }
            // A script that was saved on Windows would not start.
            if is_script(file) && !bytes.contains(&0) {
                bytes.retain(|&byte| byte != b'\r');
            }
            key.add(file.as_os_str().as_bytes());
            key.add(&bytes);
            contents.push(bytes);
        }
        let fill = |copy: &Path| {
            for (file, bytes) in files.iter().zip(&contents) {
                let path = copy.join(file);
                // Archives lose the permission to run, so every file gets it.
                fs::create_dir_all(path.with_file_name(""))
                    .and_then(|()| fs::write(&path, bytes))
                    .and_then(|()| fs::set_permissions(&path, Permissions::from_mode(0o755)))
                    .map_err(|error| Error::io("write", &path, &error))?;
            }
            if copy.join("build").is_file() {
                project.builder.run_script(&script(&copy.join("build")), copy, folder)?;
            }
            if has_scripts && !copy.join("run").is_file() {
                return Err(Error::in_file(folder, "the `build` script left no file named `run`"));
            }
            Ok(())
        };
        if !needs_copy {
            return Ok(None);
        }
        Ok(Some(key.folder(if has_scripts { "run" } else { "" }, fill)?))
    }
}

fn named(label: String) -> Program {
    Program { label, ..Program::from_argv(Vec::new()) }
}

fn is_script(file: &Path) -> bool {
    file == Path::new("build") || file == Path::new("run")
}

/// A script needs no `#!` line, since the format says that it is for the shell.
fn script(path: &Path) -> Vec<OsString> {
    let is_bare = read_bytes(path).is_ok_and(|bytes| !bytes.starts_with(b"#!") && !bytes.contains(&0));
    if is_bare || !tool::is_executable(path) { vec!["sh".into(), path.into()] } else { vec![path.into()] }
}

/// Goes down through folders that hold nothing but one program's folder.
fn innermost(project: &Project, folder: &Path) -> Result<PathBuf> {
    let is_code =
        |path: &Path| project.is_source(path) || path.file_name().is_some_and(|it| is_script(it.as_ref()));
    let code = files_under(folder, &is_code)?;
    let Some(top) = code.iter().filter_map(|file| file.parent()).min_by_key(|it| it.components().count())
    else {
        return Err(Error::in_file(
            folder,
            "no validator is here: no `run` or `build` script, and no known source file",
        ));
    };
    match code.iter().find(|file| !file.starts_with(top)) {
        Some(other) => {
            let (one, other) = (shown(top), shown(other.parent().unwrap_or(other)));
            Err(Error::in_file(
                folder,
                format!("an interactive problem has one validator, but here are {one} and {other}"),
            ))
        }
        None => Ok(folder.components().chain(top.components()).collect()),
    }
}
