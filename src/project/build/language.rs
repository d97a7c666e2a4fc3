//! The languages that need no setup, and the commands that build them.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use super::settings::BuildSettings;
use super::tool::is_installed;
use crate::process::{Exit, run_within};

/// Stands in a command until it is run, so that a cached build costs no question to the compiler.
pub(super) const NEWEST_STANDARD: &str = "-std=newest";

/// Python's own `py_compile` must write a file, and to keep that away from the source makes it ten times slower.
const PYTHON_CHECK: &str =
    "import sys; sys.tracebacklimit = 0; compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')";

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Language {
    C,
    Cpp,
    Rust,
    Go,
    Java,
    Kotlin,
    Python,
    JavaScript,
}

impl Language {
    pub fn of(path: &Path) -> Option<Self> {
        Self::of_extension(path.extension()?.to_str()?)
    }

    pub fn of_extension(extension: &str) -> Option<Self> {
        Some(match extension.to_ascii_lowercase().as_str() {
            "c" if extension == "c" => Self::C,
            "c" | "cc" | "cpp" | "cxx" | "c++" => Self::Cpp,
            "rs" => Self::Rust,
            "go" => Self::Go,
            "java" => Self::Java,
            "kt" => Self::Kotlin,
            "py" | "py3" => Self::Python,
            "js" | "mjs" | "cjs" => Self::JavaScript,
            _ => return None,
        })
    }

    /// The compiler or interpreter: the first of its usual names that is installed.
    pub fn tool(self) -> &'static str {
        let names: &[&str] = match self {
            Self::C => &["gcc", "clang", "cc"],
            Self::Cpp => &["g++", "clang++", "c++"],
            Self::Rust => &["rustc"],
            Self::Go => &["go"],
            Self::Java => &["javac"],
            Self::Kotlin => &["kotlinc"],
            Self::Python => &["python3", "pypy3"],
            Self::JavaScript => &["node", "nodejs"],
        };
        names.iter().find(|name| is_installed(name)).unwrap_or(&names[0])
    }

    /// The command that builds a source. For a script it only checks the syntax.
    pub(super) fn build_command(self, settings: &BuildSettings) -> Vec<String> {
        // `-idirafter` finds `<testlib.h>` beside the source, yet a program there named `queue` hides nothing.
        let arguments = match self {
            Self::C => "-O2 -std=gnu17 -idirafter . -o {output} -x c {source} -lm",
            Self::Cpp => "-O2 -pthread -idirafter . -o {output} -x c++ {source}",
            Self::Rust => "-O --edition=2021 --crate-name main -o {output} {source}",
            Self::Java => "-encoding UTF-8 -proc:none -sourcepath . -cp {output} -d {output} {source}",
            Self::Go => "build -o {output} {source}",
            Self::Kotlin => "-nowarn -include-runtime -d {output}.jar {source}",
            Self::Python => {
                return [self.tool(), "-I", "-S", "-c", PYTHON_CHECK, "{source}"].map(str::to_owned).into();
            }
            Self::JavaScript => "--check {source}",
        };
        let mut command = vec![self.tool().to_owned()];
        if self == Self::Cpp {
            command.push(match &settings.cpp_standard {
                Some(standard) => format!("-std={standard}"),
                None => NEWEST_STANDARD.to_owned(),
            });
        }
        for define in &settings.defines {
            match (self, define.split_once('=')) {
                (Self::C | Self::Cpp, _) => command.push(format!("-D{define}")),
                (Self::Rust, Some((name, value))) => command.push(format!("--cfg={name}={value:?}")),
                (Self::Rust, None) => command.push(format!("--cfg={define}")),
                _ => {}
            }
        }
        command.extend(arguments.split(' ').map(str::to_owned));
        command
    }

    pub fn is_script(self) -> bool {
        matches!(self, Self::Python | Self::JavaScript)
    }
}

/// The option for the newest standard that `compiler` accepts.
pub(super) fn newest_cpp_standard(compiler: &str, time_limit: Duration) -> String {
    // Compilers keep a draft's name after the standard is out.
    let options = ["2c", "2b", "2a", "17"].map(|year| format!("-std=gnu++{year}"));
    let is_accepted = |option: &String| {
        let mut command = Command::new(compiler);
        command.args([option, "-fsyntax-only", "-x", "c++", "/dev/null"]);
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        matches!(run_within(command, time_limit), Ok(Some(Exit::Code(0))))
    };
    options.into_iter().find(is_accepted).unwrap_or_else(|| "-std=gnu++14".to_owned())
}
