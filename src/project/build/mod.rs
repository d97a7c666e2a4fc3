//! Turns a source file into a command that can be run, so that users can pass `sol.cpp` as it is.
//!
//! `language` has the default build commands, `settings` a project's own, and `mode` the options for
//! sanitizers and debuggers. `job` is one build, and `tool` runs the compiler.
//!
//! A build is cached by its contents (`cache`). `includes` and `dependencies` find the other files that a
//! source uses, so that editing a header also causes a new build.

mod all_headers;
pub(crate) mod cache;
mod dependencies;
mod includes;
mod java;
mod job;
mod language;
mod mode;
mod settings;
pub(crate) mod tool;

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

pub(crate) use includes::closure as local_files;
pub(crate) use language::Language;
pub(crate) use mode::BuildMode;
pub(super) use settings::BuildSettings;
pub(super) use tool::is_installed;

use self::cache::CacheKey;
use self::job::BuildJob;
use super::file::Named;
use crate::base::error::{Error, Result};

#[derive(Clone, Debug, Default)]
pub(crate) struct Builder {
    /// Where the project's own commands run.
    folder: PathBuf,
    /// The project's own commands, by extension.
    commands: Named<Vec<String>>,
    settings: BuildSettings,
    /// Where C++ sources find a problem's headers, if not beside themselves.
    header_folder: Option<PathBuf>,
}

impl Builder {
    pub(super) fn new(folder: &Path, commands: Named<Vec<String>>, settings: BuildSettings) -> Self {
        Self { folder: folder.to_owned(), commands, settings, header_folder: None }
    }

    pub fn set_mode(&mut self, mode: BuildMode) {
        self.settings.mode = mode;
    }

    /// The start of a key to a folder of the cache.
    pub fn key(&self) -> CacheKey {
        CacheKey::new(self.settings.cache_bytes)
    }

    /// Runs a build script in `folder`. Errors say that it was to build `subject`.
    pub fn run_script(&self, argv: &[OsString], folder: &Path, subject: &Path) -> Result<()> {
        tool::run(tool::command(argv, folder, subject)?, subject, self.settings.time_limit, str::to_owned)
    }

    /// For a judge that makes itself known by another macro than `ONLINE_JUDGE`, or names a C++ standard.
    pub fn for_judge(&self, macro_name: Option<&str>, cpp_standard: Option<&str>) -> Self {
        let mut builder = self.clone();
        if let Some(name) = macro_name {
            builder.settings.defines.retain(|define| define != "ONLINE_JUDGE");
            builder.settings.defines.push(name.to_owned());
        }
        if let Some(standard) = cpp_standard {
            builder.settings.cpp_standard = Some(standard.to_owned());
        }
        builder
    }

    pub fn with_headers_in(&self, folder: &Path) -> Self {
        Self { header_folder: Some(folder.to_owned()), ..self.clone() }
    }

    /// Gives a folder of the cache that has this text in a file of this name.
    pub fn keep(&self, name: &str, text: &str) -> Result<PathBuf> {
        let mut key = self.key();
        key.add(text);
        key.folder(name, |folder| {
            let path = folder.join(name);
            let written = fs::create_dir_all(path.with_file_name("")).and_then(|()| fs::write(&path, text));
            written.map_err(|error| Error::io("write", &path, &error))
        })
    }

    pub fn knows(&self, path: &Path) -> bool {
        Language::of(path).is_some() || self.own_command(path).is_some()
    }

    /// The folders of the project in which its own command for `source` looks for headers.
    pub fn header_folders(&self, source: &Path) -> Vec<PathBuf> {
        let command = self.own_command(source).map_or(&[][..], Vec::as_slice);
        let folders = includes::search_folders(command, &self.folder);
        folders.into_iter().filter(|folder| folder.starts_with(&self.folder)).collect()
    }

    /// The command for this very extension, else for another of the same language.
    fn own_command(&self, path: &Path) -> Option<&Vec<String>> {
        let (extension, language) = (path.extension()?.to_str()?, Language::of(path));
        let commands = || self.commands.iter().map(|(name, command)| (name.trim_start_matches('.'), command));
        let found = commands().find(|(name, _)| name.eq_ignore_ascii_case(extension)).or_else(|| {
            commands().find(|(name, _)| language.is_some() && Language::of_extension(name) == language)
        });
        found.map(|(_, command)| command)
    }

    /// The words that start `source`, which errors call `name`.
    pub fn prepare(&self, source: &Path, name: &Path) -> Result<Vec<OsString>> {
        self.prepare_several(source, &[], name)
    }

    /// Like [`Self::prepare`], for a program that is linked with `others`.
    pub fn prepare_several(&self, main: &Path, others: &[PathBuf], name: &Path) -> Result<Vec<OsString>> {
        let unreadable = |error| Error::io("read", name, &error);
        if !main.metadata().map_err(unreadable)?.is_file() {
            return Err(Error::in_file(name, "this is not a source file"));
        }
        let sources = [main].into_iter().chain(others.iter().map(PathBuf::as_path)).map(std::path::absolute);
        let sources = sources.collect::<Result<Vec<_>, _>>().map_err(unreadable)?;
        let (main, language) = (sources[0].clone(), Language::of(main));
        let own_command = self.own_command(&main);
        let (mut command, folder) = match (own_command, language) {
            (Some(command), _) => (command.clone(), self.folder.clone()),
            (None, Some(language)) => (language.build_command(&self.settings), main.with_file_name("")),
            (None, None) => return Err(Error::in_file(name, "no build command is known for this extension")),
        };
        if own_command.is_none() && language == Some(Language::Cpp) {
            let mut folders = Vec::from_iter(self.header_folder.clone());
            if all_headers::is_wanted_by(&sources) {
                folders.push(self.keep(all_headers::NAME, &all_headers::text())?);
            }
            for folder in folders {
                command.extend(["-idirafter".to_owned(), folder.to_string_lossy().into_owned()]);
            }
        }
        let has_output = command.iter().any(|word| word.contains("{output}"));
        if self.settings.mode != BuildMode::default() && has_output {
            match self.settings.mode.applied_to(&command) {
                Some(changed) => command = changed,
                None if matches!(language, Some(Language::C | Language::Cpp | Language::Rust)) => {
                    let cause = format!(
                        "its build command starts with `{}`, which can't be given options for sanitizers or \
                         a debugger; start it with the compiler, or build it yourself",
                        command[0]
                    );
                    return Err(Error::in_file(name, cause));
                }
                None => {}
            }
        }
        let job = BuildJob { command, folder, sources, name, settings: &self.settings };
        match language {
            Some(language) if language.is_script() && own_command.is_none() => {
                job.check_syntax()?;
                Ok(vec![language.tool().into(), main.into()])
            }
            _ if !has_output => job.interpret(),
            Some(Language::Go) if own_command.is_none() => job.build_go(),
            Some(Language::Rust) if own_command.is_none() => job.build_rust(),
            Some(Language::Java) => job.build_classes(),
            Some(Language::Kotlin) if own_command.is_none() => job.build_jar(),
            _ => job.build_executable(),
        }
    }
}
