//! A package's validator and submissions: a file, a folder of sources, or a folder with scripts.

use std::ffi::{OsStr, OsString};
use std::fs::{self, Permissions};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use super::Package;
use crate::base::error::{Error, Result};
use crate::base::input::read_bytes;
use crate::base::paths::{files_under, shown};
use crate::process::Program;
use crate::project::Project;
use crate::project::build::cache::Key;
use crate::project::build::{Language, tool};

/// In a folder with several languages, the first of these is the program and the rest are helpers.
const LANGUAGES: [Language; 6] =
    [Language::Cpp, Language::C, Language::Rust, Language::Java, Language::Python, Language::JavaScript];
/// How the name of a program's main file starts, likeliest first.
const MAIN_NAMES: [&str; 6] = ["__main__.", "main.", "interact", "output_validat", "validator", "validate"];

impl Package {
    pub fn validator(&self, project: &Project) -> Result<Program> {
        let folders = ["output_validator", "output_validators"].map(|name| self.folder.join(name));
        let folder = folders.iter().find(|folder| folder.exists()).ok_or_else(|| {
            Error::in_file(&self.folder, "the package has no output_validator or output_validators folder")
        })?;
        self.program(project, &innermost(project, folder)?)
    }

    /// The package's own solver with this path, from here or from `submissions/` as in `accepted/a.cpp`.
    pub fn submission(&self, project: &Project, name: &str) -> Option<Result<Program>> {
        let folder = self.folder.join("submissions");
        let path = match Path::new(name).canonicalize() {
            Ok(real) => folder.join(real.strip_prefix(folder.canonicalize().ok()?).ok()?),
            Err(_) => folder.join(name),
        };
        (name.contains('/') && path.exists()).then(|| self.program(project, &path))
    }

    /// The first of `submissions/accepted` that builds. Old packages have Python 2 among them.
    pub fn accepted_submission(&self, project: &Project) -> Option<Result<Program>> {
        let folder = self.folder.join("submissions/accepted");
        let sources = files_under(&folder, &|path| project.is_source(path)).ok()?;
        let mut names: Vec<_> = sources.iter().filter_map(|source| source.components().next()).collect();
        names.dedup();
        let mut programs = names.into_iter().map(|name| self.program(project, &folder.join(name)));
        let first = programs.next()?;
        Some(first.or_else(|error| programs.find_map(Result::ok).ok_or(error)))
    }

    fn program(&self, project: &Project, path: &Path) -> Result<Program> {
        let (folder, files) = match path.file_name() {
            Some(name) if path.is_file() => (path.with_file_name(""), vec![name.into()]),
            _ => (path.to_owned(), files_under(path, &|_| true)?),
        };
        let label = path.strip_prefix(&self.folder).unwrap_or(path).to_string_lossy().into_owned();
        let has_scripts = files.iter().any(|file| is_script(file));
        let folder = self.working_copy(&folder, &files, has_scripts)?.unwrap_or(folder);
        if has_scripts {
            return Ok(Program { argv: script(&folder.join("run")), folder: Some(folder), ..named(label) });
        }
        let (main, others) =
            sources(project, &folder, &files).map_err(|cause| Error::in_file(path, cause))?;
        Ok(Program { argv: project.builder.prepare_several(&main, &others, path)?, ..named(label) })
    }

    /// A copy in the cache, if constants must be put in or scripts run. The package is never written to.
    fn working_copy(&self, folder: &Path, files: &[PathBuf], has_scripts: bool) -> Result<Option<PathBuf>> {
        let mut key = Key::new();
        let mut needs_copy = has_scripts;
        let mut contents = Vec::new();
        for file in files {
            let path = folder.join(file);
            let bytes = fs::read(&path).map_err(|error| Error::io("read", &path, &error))?;
            let filled = str::from_utf8(&bytes).ok().and_then(|text| self.constants.fill(text));
            needs_copy |= filled.is_some();
            let mut bytes = filled.map_or(bytes, String::into_bytes);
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
                tool::run(&script(&copy.join("build")), copy, folder, str::to_owned)?;
            }
            if has_scripts && !copy.join("run").is_file() {
                return Err(Error::in_file(folder, "the `build` script left no file named `run`"));
            }
            Ok(())
        };
        needs_copy.then(|| key.folder(if has_scripts { "run" } else { "" }, fill)).transpose()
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
    let needs_shell = is_bare || !tool::is_executable(path);
    needs_shell.then(|| "sh".into()).into_iter().chain([path.into()]).collect()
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

/// A program's main file, and the others that its compiler must be given.
fn sources(project: &Project, folder: &Path, files: &[PathBuf]) -> Result<(PathBuf, Vec<PathBuf>), String> {
    let language = LANGUAGES.into_iter().find(|&it| files.iter().any(|file| Language::of(file) == Some(it)));
    let is_linked = matches!(language, Some(Language::Cpp | Language::C));
    let belongs = |file: &&PathBuf| match Language::of(file) {
        Some(Language::C) => is_linked,
        found => found == language && project.is_source(file),
    };
    let mut all: Vec<PathBuf> = files.iter().filter(belongs).map(|file| folder.join(file)).collect();
    let index = match all.len() {
        0 => return Err("no source file of a known language is here".to_owned()),
        1 => Some(0),
        _ if is_linked => all.iter().position(|file| Language::of(file) == language),
        _ => {
            let is_named = |file: &Path, start| {
                file.file_name().is_some_and(|name| name.to_string_lossy().to_lowercase().starts_with(start))
            };
            let has_main =
                |file: &Path| ["__main__", "void main", "fn main"].iter().any(|it| text(file).contains(it));
            let by_name = |names: &[&'static str]| {
                names.iter().find_map(|&it| all.iter().position(|file| is_named(file, it)))
            };
            // A helper may have a `main` too, to test itself.
            by_name(&MAIN_NAMES[..2])
                .or_else(|| only_one_unused(&all))
                .or_else(|| by_name(&MAIN_NAMES))
                .or_else(|| all.iter().position(|file| has_main(file)))
        }
    };
    let main = all.remove(index.ok_or("can't tell which source file starts the program; name it `main`")?);
    if !is_linked && language != Some(Language::Java) {
        all.clear();
    }
    Ok((main, all))
}

fn text(file: &Path) -> String {
    String::from_utf8_lossy(&fs::read(file).unwrap_or_default()).into_owned()
}

/// The one file that no other imports or names, if there is exactly one.
fn only_one_unused(files: &[PathBuf]) -> Option<usize> {
    let texts: Vec<String> = files.iter().map(|file| text(file)).collect();
    let is_named_by = |stem: &OsStr, text: &str| {
        text.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| stem == word)
    };
    let is_unused = |&index: &usize| {
        let stem = files[index].file_stem().unwrap_or_default();
        !texts.iter().enumerate().any(|(other, text)| other != index && is_named_by(stem, text))
    };
    let mut unused = (0..files.len()).filter(is_unused);
    unused.next().filter(|_| unused.next().is_none())
}
