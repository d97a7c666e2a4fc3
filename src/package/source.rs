//! A package's program before it is built: a file, a folder of sources, or a folder with scripts.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::{self, Permissions};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::time::Duration;

use bstr::ByteSlice;

use super::constants::Constants;
use super::entry;
use super::yaml::read_settings;
use crate::base::error::{Error, Result};
use crate::base::input::read_bytes;
use crate::base::paths::files_under;
use crate::process::{Exit, Program, run_within};
use crate::project::Project;
use crate::project::build::{Language, tool};

const BUILD_SCRIPT: &str = "build";
const RUN_SCRIPT: &str = "run";
const PYPY: &str = "pypy3";
const PYTHON2: &str = "python2";
/// Names the folder in which a program that `pack` has written keeps its compiled modules.
const BYTECODE_VARIABLE: &str = "TOOLKIT_BYTECODE";

/// Found by running `python2`, since a version manager may leave one on the PATH that always fails.
static HAS_PYTHON2: LazyLock<bool> = LazyLock::new(|| {
    let mut command = Command::new(PYTHON2);
    command.args(["-c", ""]).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    matches!(run_within(command, Duration::from_secs(60)), Ok(Some(Exit::Code(0))))
});

/// Judges run Python with PyPy, and so do we for a package of our own, if that is installed.
pub(crate) fn python_of_judges() -> &'static str {
    if tool::is_installed(PYPY) { PYPY } else { Language::Python.tool() }
}

#[derive(Clone)]
pub(crate) struct ProgramSource {
    /// The program's path in the package.
    pub label: String,
    pub path: PathBuf,
    /// Each file's name in the program's folder, and where it really is.
    files: BTreeMap<PathBuf, PathBuf>,
    /// The names of the files that may be given to a compiler.
    code: Vec<PathBuf>,
    /// The file that starts the program, if the package names it.
    pub(super) entry: Option<PathBuf>,
    pub(super) constants: Constants,
    /// A macro that the format's judge defines for C and C++.
    pub(super) macro_name: Option<&'static str>,
    /// The C++ standard that the package's judge uses, as in `gnu++17`.
    pub(super) cpp_standard: Option<String>,
    /// The package's judge runs Python with PyPy, and so do we if PyPy is installed.
    pub(super) wants_pypy: bool,
    /// The package or a `#!` line says so. Python 3 would fail on it, or divide differently.
    pub(super) is_python2: bool,
}

impl ProgramSource {
    /// The file or folder at `path`, which lies in the folder `package`.
    pub(super) fn at(package: &Path, path: &Path) -> Result<Self> {
        let found = path.metadata().map_err(|error| Error::io("read", path, &error))?;
        let mut source = Self {
            label: path.strip_prefix(package).unwrap_or(path).to_string_lossy().into_owned(),
            path: path.to_owned(),
            files: BTreeMap::new(),
            code: Vec::new(),
            entry: None,
            constants: Constants::default(),
            macro_name: None,
            cpp_standard: None,
            wants_pypy: false,
            is_python2: false,
        };
        if found.is_dir() {
            for name in files_under(path, &|_| true)? {
                source.add_code(&name, &path.join(&name));
            }
        } else {
            source.rename(path.file_name().unwrap_or_default());
        }
        source.is_python2 = !source.has_scripts()
            && source.language() == Some(Language::Python)
            && source.files.values().any(|file| names_python2(file));
        Ok(source)
    }

    /// A file that can be run without being built.
    pub(super) fn executable(package: &Path, path: &Path) -> Result<Self> {
        let mut source = Self::at(package, path)?;
        source.rename(RUN_SCRIPT);
        Ok(source)
    }

    /// Gives a program of one file another name.
    pub(super) fn rename(&mut self, name: impl AsRef<Path>) {
        self.code = vec![name.as_ref().to_owned()];
        self.files = BTreeMap::from([(name.as_ref().to_owned(), self.path.clone())]);
    }

    /// Adds a file that is built with the others, in place of any of the same name.
    pub(super) fn add_code(&mut self, name: &Path, origin: &Path) {
        if self.files.insert(name.to_owned(), origin.to_owned()).is_none() {
            self.code.push(name.to_owned());
        }
    }

    /// Adds a file for the others to include or import.
    pub(super) fn add_resource(&mut self, name: &Path, origin: &Path) {
        self.files.entry(name.to_owned()).or_insert_with(|| origin.to_owned());
    }

    pub(super) fn code(&self) -> &[PathBuf] {
        &self.code
    }

    pub(super) fn language(&self) -> Option<Language> {
        entry::language_of(&self.code)
    }

    pub(super) fn is_bare(&self) -> bool {
        self.files.len() == 1 && self.macro_name.is_none() && !self.runs_under_pypy() && !self.is_python2
    }

    fn runs_under_pypy(&self) -> bool {
        self.wants_pypy && self.language() == Some(Language::Python) && tool::is_installed(PYPY)
    }

    /// Whether it runs under another Python than its judge's, and so takes another time.
    pub fn lacks_pypy(&self) -> bool {
        self.wants_pypy && self.language() == Some(Language::Python) && !tool::is_installed(PYPY)
    }

    /// The text of its own files, for the comments that say what is expected of it.
    pub(super) fn text(&self) -> String {
        let own =
            self.code.iter().map(|name| &self.files[name]).filter(|origin| origin.starts_with(&self.path));
        own.map(|origin| read_settings(origin).unwrap_or_default() + "\n").collect()
    }

    fn has_scripts(&self) -> bool {
        self.code.iter().any(|name| is_script(name))
    }

    /// Why it can't be run on this machine, which says nothing against the program.
    pub fn why_not_runnable(&self, project: &Project) -> Option<String> {
        if self.is_python2 && !*HAS_PYTHON2 {
            return Some(format!("it is in Python 2, and {PYTHON2} is not installed"));
        }
        if !self.has_scripts() && !self.code.iter().any(|name| project.is_source(name)) {
            return Some("no `build` command in toolkit.ron is for its language".to_owned());
        }
        None
    }

    /// The compiler or interpreter of its language, if that is not installed.
    pub fn missing_tool(&self) -> Option<&'static str> {
        Some(self.language()?.tool()).filter(|name| !tool::is_installed(name))
    }

    /// The program. Its folder is a copy of its files, so that it never runs in the package.
    pub fn build(&self, project: &Project) -> Result<Program> {
        let home = if self.path.is_dir() { self.path.clone() } else { self.path.with_file_name("") };
        let mut is_as_found = true;
        let mut contents = Vec::new();
        for (name, origin) in &self.files {
            let found = fs::read(origin).map_err(|error| Error::io("read", origin, &error))?;
            let content = self.adapted(name, &found);
            is_as_found &= content == found && *origin == home.join(name);
            contents.push((name.as_path(), content));
        }
        let copy = self.working_copy(project, &contents)?;
        let argv = if self.has_scripts() {
            script(&copy.join(RUN_SCRIPT))
        } else {
            // In its own place, a source can include files from around it.
            self.compile(project, if is_as_found { &home } else { &copy })?
        };
        let mut variables = Vec::new();
        if self.language() == Some(Language::Python) {
            let mut key = project.builder.key();
            key.add(BYTECODE_VARIABLE);
            variables.push((BYTECODE_VARIABLE, key.folder("", |_| Ok(()))?));
        }
        Ok(Program { label: self.label.clone(), folder: Some(copy), variables, ..Program::from_argv(argv) })
    }

    fn adapted(&self, name: &Path, content: &[u8]) -> Vec<u8> {
        let is_binary = content.contains(&0);
        if is_binary {
            return content.to_vec();
        }
        let mut text = self.constants.fill(content);
        // A script that was saved on Windows would not start.
        if is_script(name) {
            text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&text).replace("\r", "");
        }
        text
    }

    fn compile(&self, project: &Project, folder: &Path) -> Result<Vec<OsString>> {
        let (main, others) = entry::sources(project, folder, &self.code, self.entry.as_deref())
            .map_err(|cause| Error::in_file(&self.path, cause))?;
        if self.is_python2 {
            return match self.why_not_runnable(project) {
                Some(cause) => Err(Error::in_file(&self.path, cause)),
                None => {
                    let main =
                        std::path::absolute(&main).map_err(|error| Error::io("read", &main, &error))?;
                    Ok(vec![PYTHON2.into(), "-B".into(), main.into()])
                }
            };
        }
        let builder = project.builder.for_judge(self.macro_name, self.cpp_standard.as_deref());
        let mut argv = builder.prepare_several(&main, &others, &self.path)?;
        // Python would leave a __pycache__ beside each module that it imports.
        if argv[0] == Language::Python.tool() {
            argv.insert(1, "-B".into());
            if self.runs_under_pypy() {
                argv[0] = PYPY.into();
            }
        }
        Ok(argv)
    }

    fn working_copy(&self, project: &Project, contents: &[(&Path, Vec<u8>)]) -> Result<PathBuf> {
        let mut key = project.builder.key();
        for (name, content) in contents {
            key.add(name.as_os_str().as_bytes());
            key.add(content);
        }
        key.folder(if self.has_scripts() { RUN_SCRIPT } else { "" }, |copy| {
            for (name, content) in contents {
                let path = copy.join(name);
                write_executable(&path, content).map_err(|error| Error::io("write", &path, &error))?;
            }
            if copy.join(BUILD_SCRIPT).is_file() {
                project.builder.run_script(&script(&copy.join(BUILD_SCRIPT)), copy, &self.path)?;
            }
            if self.has_scripts() && !copy.join(RUN_SCRIPT).is_file() {
                return Err(Error::in_file(&self.path, "the `build` script left no file named `run`"));
            }
            Ok(())
        })
    }
}

fn names_python2(file: &Path) -> bool {
    Language::of(file) == Some(Language::Python)
        && read_settings(file)
            .unwrap_or_default()
            .lines()
            .next()
            .is_some_and(|line| line.starts_with("#!") && (line.contains(PYTHON2) || line.contains("pypy2")))
}

/// Archives lose the permission to run, so every file gets it.
fn write_executable(path: &Path, content: &[u8]) -> std::io::Result<()> {
    fs::create_dir_all(path.with_file_name(""))?;
    fs::write(path, content)?;
    fs::set_permissions(path, Permissions::from_mode(0o755))
}

pub(super) fn is_script(name: &Path) -> bool {
    name == Path::new(BUILD_SCRIPT) || name == Path::new(RUN_SCRIPT)
}

/// A script needs no `#!` line, since the format says that it is for the shell.
fn script(path: &Path) -> Vec<OsString> {
    let is_bare = read_bytes(path).is_ok_and(|bytes| !bytes.starts_with(b"#!") && !bytes.contains(&0));
    if is_bare || !tool::is_executable(path) { vec!["sh".into(), path.into()] } else { vec![path.into()] }
}
