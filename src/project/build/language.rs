//! The languages that need no setup, and the commands that build them.

use std::path::Path;

use super::tool::is_installed;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Language {
    C,
    Cpp,
    Rust,
    Java,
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
            "java" => Self::Java,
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
            Self::Java => &["javac"],
            Self::Python => &["python3", "pypy3"],
            Self::JavaScript => &["node", "nodejs"],
        };
        names.iter().find(|name| is_installed(name)).unwrap_or(&names[0])
    }

    /// The command that builds a source. For a script it only checks the syntax.
    pub fn build_command(self) -> Vec<String> {
        // `-idirafter` finds `<testlib.h>` beside the source, yet a program there named `queue` hides nothing.
        let arguments = match self {
            Self::C => "-O2 -std=gnu17 -idirafter . -o {output} -x c {source} -lm",
            Self::Cpp => "-O2 -std=gnu++20 -pthread -idirafter . -o {output} -x c++ {source}",
            Self::Rust => "-O --edition 2021 --crate-name main -o {output} {source}",
            Self::Java => "-encoding UTF-8 -proc:none -sourcepath . -cp {output} -d {output} {source}",
            Self::Python => "-X pycache_prefix={output} -m py_compile {source}",
            Self::JavaScript => "--check {source}",
        };
        [self.tool()].into_iter().chain(arguments.split(' ')).map(str::to_owned).collect()
    }

    pub fn is_script(self) -> bool {
        matches!(self, Self::Python | Self::JavaScript)
    }
}
