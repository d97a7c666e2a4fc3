//! Builds the test programs that the tests of `stress`, `shrink` and `--pin-random` run.

use std::process::Command;
use std::sync::LazyLock;

use crate::support::{repository, shared_scratch};

/// Compiles a file of `tests/programs` to a program called `name`, and gives its path.
pub fn compile(compiler: &str, source: &str, name: &str) -> String {
    let program = shared_scratch(name);
    // Under another name at first, since another test process may be running the old one.
    let fresh = program.with_extension(std::process::id().to_string());
    let mut words = compiler.split(' ');
    let mut command = Command::new(words.next().unwrap());
    command.args(words).arg(repository("tests/programs").join(source)).arg("-o").arg(&fresh);
    assert!(command.status().unwrap().success(), "{command:?}");
    std::fs::rename(fresh, &program).unwrap();
    shlex::try_quote(program.to_str().unwrap()).unwrap().into_owned()
}

/// The end of a command line that runs the solver of `problem` with this bug.
pub fn planted(problem: &str, bug: &str) -> String {
    static PROGRAM: LazyLock<String> =
        LazyLock::new(|| compile("rustc --edition=2024", "planted.rs", "planted"));
    format!("-- {} {problem} {bug}", *PROGRAM)
}
