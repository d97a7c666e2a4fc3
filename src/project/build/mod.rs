//! Source files made into commands: built once, and kept by their content.

pub(crate) mod cache;
mod includes;
mod java;
mod language;
pub(crate) mod tool;

use std::ffi::{OsStr, OsString};
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

pub(crate) use language::Language;
pub(super) use tool::is_installed;

use self::cache::Key;
use self::java::Classes;
use super::file::Named;
use crate::base::error::{Error, Result};
use crate::base::input::{read_bytes, to_utf8};

/// What `{output}` is called inside its folder of the cache.
const OUTPUT: &str = "program";
/// A contest's deep recursion needs the stack, and one collector thread keeps the CPU time honest.
const JAVA: [&str; 5] = ["java", "-Xss64m", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-cp"];

#[derive(Clone, Debug, Default)]
pub(crate) struct Builder {
    /// Where the project's own commands run.
    folder: PathBuf,
    /// The project's own commands, by extension.
    commands: Named<Vec<String>>,
}

impl Builder {
    pub(super) fn new(folder: &Path, commands: Named<Vec<String>>) -> Self {
        Self { folder: folder.to_owned(), commands }
    }

    pub fn knows(&self, path: &Path) -> bool {
        Language::of(path).is_some() || self.own_command(path).is_some()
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
        let job = match (self.own_command(&main), language) {
            (Some(command), _) => {
                Job { command: command.clone(), folder: self.folder.clone(), sources, name }
            }
            (None, Some(language)) => {
                let job =
                    Job { command: language.build_command(), folder: main.with_file_name(""), sources, name };
                if language.is_script() {
                    tool::require(language.tool(), name)?;
                    job.key()?.folder("", |folder| job.run(folder, &job.sources[..1]))?;
                    return Ok(vec![language.tool().into(), main.into()]);
                }
                job
            }
            (None, None) => return Err(Error::in_file(name, "no build command is known for this extension")),
        };
        if !job.command.iter().any(|word| word.contains("{output}")) {
            tool::require(&job.command[0], name)?;
            let mut argv = fill(&job.command, &[main], Path::new(""));
            if job.command[0].contains('/') {
                argv[0] = job.folder.join(&argv[0]).into();
            }
            return Ok(argv);
        }
        if language == Some(Language::Java) { job.build_classes() } else { job.build_executable() }
    }
}

struct Job<'a> {
    command: Vec<String>,
    /// Where the command runs. Sources are named from there, so no absolute path gets into the program.
    folder: PathBuf,
    /// Absolute paths, the main one first.
    sources: Vec<PathBuf>,
    name: &'a Path,
}

impl Job<'_> {
    fn relative(&self, source: &Path) -> PathBuf {
        match source.strip_prefix(&self.folder).unwrap_or(source) {
            like_an_option if like_an_option.as_os_str().as_bytes().starts_with(b"-") => {
                Path::new(".").join(like_an_option)
            }
            path => path.to_owned(),
        }
    }

    fn key(&self) -> Result<Key> {
        let mut key = Key::new();
        self.command.iter().for_each(|word| key.add(word));
        key.add(tool::fingerprint(&self.command[0]));
        // The command may name files of its own, such as a script or a grader to link with.
        let named = self.command.iter().map(|word| self.folder.join(word));
        let named = named.filter(|path| path.starts_with(&self.folder));
        let search = includes::search_folders(&self.command, &self.folder);
        for start in self.sources.iter().cloned().chain(named) {
            for file in includes::closure(&start, &search) {
                key.add(self.relative(&file).as_os_str().as_bytes());
                key.add_file(&file)?;
            }
        }
        Ok(key)
    }

    /// Runs the command on `sources`, the first of which may be a stand-in for the main source.
    fn run(&self, cache: &Path, sources: &[PathBuf]) -> Result<()> {
        let sources: Vec<_> = sources.iter().map(|source| self.relative(source)).collect();
        let (given, real) = (sources[0].to_string_lossy(), self.relative(&self.sources[0]));
        let argv = fill(&self.command, &sources, &cache.join(OUTPUT));
        tool::run(&argv, &self.folder, self.name, |line| line.replace(&*given, &real.to_string_lossy()))
    }

    fn build_executable(&self) -> Result<Vec<OsString>> {
        let cache = self.key()?.folder(OUTPUT, |cache| {
            self.run(cache, &self.sources)?;
            if tool::is_executable(&cache.join(OUTPUT)) {
                return Ok(());
            }
            Err(Error::in_file(self.name, "the build command left no program at {output}"))
        })?;
        Ok(vec![cache.join(OUTPUT).into()])
    }

    fn build_classes(&self) -> Result<Vec<OsString>> {
        let text = to_utf8(self.name, read_bytes(&self.sources[0])?)?;
        let classes = Classes::of(&String::from_utf8_lossy(&text));
        let cache = self.key()?.folder(OUTPUT, |cache| {
            let copy = cache.join(format!("{}.java", classes.public.as_deref().unwrap_or("Main")));
            let prepared = fs::write(&copy, &text).and_then(|()| fs::create_dir(cache.join(OUTPUT)));
            prepared.map_err(|error| Error::io("write", &copy, &error))?;
            self.run(cache, &[&[copy], &self.sources[1..]].concat())
        })?;
        let main = classes.main.ok_or_else(|| Error::in_file(self.name, "no class has a `main` method"))?;
        tool::require(JAVA[0], self.name)?;
        Ok(JAVA.into_iter().map(Into::into).chain([cache.join(OUTPUT).into(), main.into()]).collect())
    }
}

/// Puts in the paths. A word with `{source}` is repeated for each source.
fn fill(command: &[String], sources: &[PathBuf], output: &Path) -> Vec<OsString> {
    let fill_word = |word: &str, source: &Path| {
        let with_output =
            |part: &str| part.split("{output}").map(OsStr::new).collect::<Vec<_>>().join(output.as_os_str());
        word.split("{source}").map(with_output).collect::<Vec<_>>().join(source.as_os_str())
    };
    let mut argv = Vec::new();
    for word in command {
        let count = if word.contains("{source}") { sources.len() } else { 1 };
        argv.extend(sources[..count].iter().map(|source| fill_word(word, source)));
    }
    argv
}
