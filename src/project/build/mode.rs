//! Builds that help to find a bug, and the options that make them.

use std::path::Path;

/// What a build adds to the judge's.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct BuildMode {
    pub sanitize: bool,
    /// With no optimisation, so that a debugger sees every line and variable.
    pub debug: bool,
}

#[derive(Clone, Copy)]
enum Compiler {
    C,
    Rust,
    Go,
}

impl Compiler {
    /// Names such as `x86_64-linux-gnu-g++-14` count.
    fn of(program: &str) -> Option<Self> {
        Path::new(program).file_name()?.to_str()?.split('-').find_map(|part| match part {
            "gcc" | "g++" | "clang" | "clang++" | "cc" | "c++" => Some(Self::C),
            "rustc" => Some(Self::Rust),
            "go" => Some(Self::Go),
            _ => None,
        })
    }
}

const C_SANITIZERS: &str = "-g -O1 -fno-omit-frame-pointer -fsanitize=address,undefined -D_GLIBCXX_ASSERTIONS \
    -D_GLIBCXX_SANITIZE_VECTOR -D_LIBCPP_HARDENING_MODE=_LIBCPP_HARDENING_MODE_EXTENSIVE";

impl BuildMode {
    /// Adds this mode's options to a command. `None` if its compiler is not one whose options are known.
    pub(super) fn applied_to(self, command: &[String]) -> Option<Vec<String>> {
        let compiler = Compiler::of(&command[0])?;
        let (sanitize, debug) = match compiler {
            Compiler::C => (C_SANITIZERS, "-g -O0"),
            Compiler::Rust => ("-Coverflow-checks -Cdebug-assertions", "-g -Copt-level=0"),
            // Go always checks, and takes no option after its sources.
            Compiler::Go => ("", ""),
        };
        let mut command = command.to_vec();
        if self.debug {
            command.retain(|word| word != "-O" && word != "-s");
        }
        for (is_wanted, options) in [(self.sanitize, sanitize), (self.debug, debug)] {
            if is_wanted {
                command.extend(options.split_whitespace().map(str::to_owned));
            }
        }
        if self.debug && matches!(compiler, Compiler::Go) {
            command.insert(2, "-gcflags=-N -l".to_owned());
        }
        if self.debug && !self.sanitize && matches!(compiler, Compiler::Rust) {
            // Without optimisation these are on by default, and the run would differ from the judge's.
            command.push("-Cdebug-assertions=no".to_owned());
        }
        Some(command)
    }
}
