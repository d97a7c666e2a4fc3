//! One build: a command, its sources, and the folder of the cache that gets the result.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::cache::CacheKey;
use super::dependencies::{self, Reports};
use super::java::{Classes, UNNAMED};
use super::language::{NEWEST_STANDARD, newest_cpp_standard};
use super::mode::BuildMode;
use super::settings::BuildSettings;
use super::{includes, tool};
use crate::base::error::{Error, Result};
use crate::base::input::{read_bytes, to_utf8};

/// What `{output}` is called inside its folder of the cache.
const OUTPUT: &str = "program";
/// One collector thread keeps the CPU time honest.
const JAVA: [&str; 3] = ["java", "-XX:+UseSerialGC", "-XX:-UsePerfData"];

#[derive(Clone)]
pub(super) struct BuildJob<'a> {
    pub command: Vec<String>,
    /// Where the command runs. Sources are named from there, so no absolute path gets into the program.
    pub folder: PathBuf,
    /// Absolute paths, the main one first.
    pub sources: Vec<PathBuf>,
    /// What errors call the source.
    pub name: &'a Path,
    pub settings: &'a BuildSettings,
}

impl BuildJob<'_> {
    pub fn check_syntax(&self) -> Result<()> {
        self.cached("", |cache| self.run(cache, &self.sources[..1])).map(drop)
    }

    /// For a command that runs the source, as an interpreter does.
    pub fn interpret(&self) -> Result<Vec<OsString>> {
        tool::require(&self.command[0], self.name)?;
        let mut argv = fill(&self.command, &self.sources[..1], Path::new(""));
        if self.command[0].contains('/') {
            argv[0] = self.folder.join(&argv[0]).into();
        }
        Ok(argv)
    }

    pub fn build_executable(&self) -> Result<Vec<OsString>> {
        let cache = self.cached(OUTPUT, |cache| {
            let reports = self.run(cache, &self.sources)?;
            if !tool::is_executable(&cache.join(OUTPUT)) {
                return Err(Error::in_file(self.name, "the build command left no program at {output}"));
            }
            Ok(reports)
        })?;
        Ok(vec![cache.join(OUTPUT).into()])
    }

    /// `go build` passes over a file whose name marks it as a test or as hidden, so such a file is built as a copy.
    pub fn build_go(&self) -> Result<Vec<OsString>> {
        let name = self.sources[0].file_name().unwrap_or_default().to_string_lossy();
        if self.sources.len() > 1 || !name.ends_with("_test.go") && !name.starts_with(['_', '.']) {
            return self.build_executable();
        }
        let cache = self.cached(OUTPUT, |cache| {
            let copy = cache.join("main.go");
            fs::copy(&self.sources[0], &copy).map_err(|error| Error::io("write", &copy, &error))?;
            self.run(cache, &[copy])
        })?;
        Ok(vec![cache.join(OUTPUT).into()])
    }

    /// Judges offer both editions, and neither takes all that the other does.
    pub fn build_rust(&self) -> Result<Vec<OsString>> {
        let command = self.command.iter().map(|word| word.replace("--edition=2021", "--edition=2024"));
        let newer = BuildJob { command: command.collect(), ..self.clone() };
        let cache = self.cached(OUTPUT, |cache| match self.run(cache, &self.sources) {
            Err(error) => newer.run(cache, &self.sources).or(Err(error)),
            built => built,
        })?;
        Ok(vec![cache.join(OUTPUT).into()])
    }

    pub fn build_classes(&self) -> Result<Vec<OsString>> {
        let text = to_utf8(self.name, read_bytes(&self.sources[0])?)?;
        let file_stem = self.sources[0].file_stem().unwrap_or_default().to_string_lossy();
        let classes = Classes::of(&String::from_utf8_lossy(&text), &file_stem);
        let cache = self.cached(OUTPUT, |cache| {
            let copy = cache.join(format!("{}.java", classes.public.as_deref().unwrap_or(UNNAMED)));
            let prepared = fs::write(&copy, &text).and_then(|()| fs::create_dir(cache.join(OUTPUT)));
            prepared.map_err(|error| Error::io("write", &copy, &error))?;
            self.run(cache, &[&[copy], &self.sources[1..]].concat())
        })?;
        let main = classes.main.ok_or_else(|| Error::in_file(self.name, "no class has a `main` method"))?;
        self.java(["-cp".into(), cache.join(OUTPUT).into(), main.into()])
    }

    pub fn build_jar(&self) -> Result<Vec<OsString>> {
        let jar = format!("{OUTPUT}.jar");
        let cache = self.cached(&jar, |cache| self.run(cache, &self.sources))?;
        self.java(["-jar".into(), cache.join(jar).into()])
    }

    fn java<const N: usize>(&self, start: [OsString; N]) -> Result<Vec<OsString>> {
        tool::require(JAVA[0], self.name)?;
        let mut argv = Vec::from(JAVA.map(OsString::from));
        for define in &self.settings.defines {
            let value = if define.contains('=') { "" } else { "=true" };
            argv.push(format!("-D{define}{value}").into());
        }
        argv.extend(start);
        Ok(argv)
    }

    /// The folder with `product`, made by `build` unless the cache has one from the same files.
    fn cached(&self, product: &str, build: impl Fn(&Path) -> Result<Reports>) -> Result<PathBuf> {
        let mut key = self.key()?;
        loop {
            let mut is_fresh = false;
            let cache = key.folder(product, |cache| {
                is_fresh = true;
                build(cache)?.record(&key, &self.folder, cache)
            })?;
            // A build is never overwritten, since someone may be running it. A change leads to another.
            match dependencies::change(&key, &self.folder, &cache) {
                Some(state) if !is_fresh => key.add(state),
                _ => return Ok(cache),
            }
        }
    }

    /// All that can be known to matter before the compiler has run.
    fn key(&self) -> Result<CacheKey> {
        let mut key = CacheKey::new(self.settings.cache_bytes);
        for word in &self.command {
            key.add(word);
        }
        key.add(tool::fingerprint(&self.command[0]));
        dependencies::add_search_variables(&mut key);
        if self.settings.mode != BuildMode::default() {
            // Debug information says where the sources are.
            key.add(self.folder.as_os_str().as_bytes());
        }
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

    fn relative(&self, source: &Path) -> PathBuf {
        let path = source.strip_prefix(&self.folder).unwrap_or(source);
        let looks_like_an_option = path.as_os_str().as_bytes().starts_with(b"-");
        if looks_like_an_option { Path::new(".").join(path) } else { path.to_owned() }
    }

    /// Runs the command on `sources`, the first of which may be a stand-in for the main source.
    fn run(&self, cache: &Path, sources: &[PathBuf]) -> Result<Reports> {
        let sources: Vec<_> = sources.iter().map(|source| self.relative(source)).collect();
        let mut argv = fill(&self.command, &sources, &cache.join(OUTPUT));
        if let Some(word) = argv.iter_mut().find(|word| *word == NEWEST_STANDARD) {
            *word = newest_cpp_standard(&self.command[0], self.settings.time_limit).into();
        }
        let mut command = tool::command(&argv, &self.folder, self.name)?;
        let reports = Reports::ask(&mut command)?;
        let (given, real) = (sources[0].to_string_lossy(), self.relative(&self.sources[0]));
        let reword = |line: &str| line.replace(&*given, &real.to_string_lossy());
        tool::run(command, self.name, self.settings.time_limit, reword)?;
        Ok(reports)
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
