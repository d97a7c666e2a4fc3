//! Runs a child under a debugger, for `toolkit debug`. The debugger gets the terminal, and we keep the
//! child's pipes.
//!
//! The child starts as a shell that waits for one line. The debugger attaches to the shell, we send the line,
//! and the shell replaces itself with the solver. A Python solver runs under pdb instead, so nothing has to
//! attach.

use std::ffi::{OsStr, OsString};
use std::io::{self, Write};
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use rustix::io::{FdFlags, fcntl_setfd};
use rustix::process::{Signal, getpgrp, kill_process, setpgid};
use tempfile::NamedTempFile;

use super::child::Child;
use super::environment::prepend;
use super::limits::Limits;
use super::os;
use super::pin::{Pin, start_solver};
use super::program::Program;
use crate::base::error::{Error, Result, io_cause};
use crate::base::interrupt;

const GATE: [&str; 4] = ["sh", "-c", "read -r _; exec \"$@\"", "sh"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Debugger {
    Gdb,
    Lldb,
    Pdb,
}

impl Debugger {
    /// pdb for Python; else `wanted`, or whichever is installed.
    pub fn for_program(program: &Program, wanted: Option<Self>) -> Result<Self> {
        let name = Path::new(&program.argv[0]).file_name().and_then(OsStr::to_str).unwrap_or_default();
        let instead =
            "`toolkit export FILE --format jury` prints an input with which any IDE can repeat the run";
        if !cfg!(linux_path) {
            return Err(Error::new("`toolkit debug` needs Linux").with_detail(instead));
        }
        if ["java", "node", "nodejs"].contains(&name) {
            return Err(
                Error::new(format!("`toolkit debug` has no debugger for {name}")).with_detail(instead)
            );
        }
        if wanted.is_none() && (name.starts_with("python") || name.starts_with("pypy")) {
            return Ok(Self::Pdb);
        }
        let candidates = match &wanted {
            Some(wanted) => std::slice::from_ref(wanted),
            None => &[Self::Gdb, Self::Lldb],
        };
        let found = candidates.iter().copied().find(|debugger| which::which(debugger.name()).is_ok());
        found.ok_or_else(|| {
            let names: Vec<&str> = candidates.iter().map(|debugger| debugger.name()).collect();
            Error::new(format!("`toolkit debug` needs {} on the PATH", names.join(" or ")))
                .with_detail(instead)
        })
    }

    fn name(self) -> &'static str {
        match self {
            Self::Gdb => "gdb",
            Self::Lldb => "lldb",
            Self::Pdb => "pdb",
        }
    }
}

/// A child under its debugger. It does not start until it is sent a line.
pub(crate) struct Debuggee {
    pub child: Child,
    /// gdb or lldb, and the file of its first commands.
    attached: Option<(std::process::Child, NamedTempFile)>,
    _pin: Option<Pin>,
}

impl Debuggee {
    pub fn start(
        program: &Program,
        debugger: Debugger,
        limits: &Limits,
        seed: u64,
        pin: Option<u64>,
    ) -> Result<Self> {
        let failed =
            |error: io::Error| Error::new(format!("can't start {}: {}", debugger.name(), io_cause(&error)));
        let terminal = [io::stdin().as_fd().try_clone_to_owned(), io::stdout().as_fd().try_clone_to_owned()];
        let [input, output] = terminal.map(|fd| fd.map_err(failed));
        let terminal = [input?, output?];

        let argv = if debugger == Debugger::Pdb {
            under_pdb(&program.argv, &terminal)?
        } else {
            program.argv.clone()
        };
        let argv = GATE.into_iter().map(OsString::from).chain(argv).collect();
        let mut command = Program { argv, ..program.clone() }.as_solver(limits, seed);
        // A sanitizer's finding should stop the debugger, and its search for leaks can't run under one.
        prepend(&mut command, "ASAN_OPTIONS", "abort_on_error=1:detect_leaks=0");
        prepend(&mut command, "UBSAN_OPTIONS", "abort_on_error=1");
        if debugger == Debugger::Pdb {
            hand_over(&mut command, terminal);
        } else {
            os::allow_tracing(&mut command);
        }
        interrupt::leave_ctrl_c_to_children();
        let (child, pin) = start_solver(command, pin)?;
        let mut debuggee = Self { child, attached: None, _pin: pin };
        if debugger != Debugger::Pdb {
            debuggee.attached = Some(attach(debugger, &debuggee.child).map_err(failed)?);
            debuggee.await_attachment(debugger)?;
        }
        Ok(debuggee)
    }

    fn await_attachment(&mut self, debugger: Debugger) -> Result<()> {
        while !os::is_traced(self.child.pid) {
            if self.is_over() {
                let name = debugger.name();
                return Err(Error::new(format!(
                    "{name} could not attach to the solver; a container may need SYS_PTRACE"
                )));
            }
            std::thread::sleep(Duration::from_millis(5));
        }
        Ok(())
    }

    /// The system itself stops the child as its next write returns, which no watcher could be quick enough for.
    pub fn stop_at_next_write(&self) {
        os::interrupt_on_write(self.child.stdout_fd().as_raw_fd(), Some(self.child.pid));
    }

    pub fn let_it_write(&self) {
        os::interrupt_on_write(self.child.stdout_fd().as_raw_fd(), None);
    }

    pub fn stop_now(&self) {
        let _ = kill_process(self.child.pid, Signal::INT);
    }

    /// Whether the user has left the debugger.
    pub fn is_over(&mut self) -> bool {
        interrupt::requested()
            || match &mut self.attached {
                Some((debugger, _)) => !matches!(debugger.try_wait(), Ok(None)),
                None => self.child.has_exited(),
            }
    }
}

impl Drop for Debuggee {
    fn drop(&mut self) {
        if let Some((debugger, _)) = &mut self.attached {
            let _ = debugger.kill();
            let _ = debugger.wait();
        }
    }
}

fn attach(debugger: Debugger, child: &Child) -> io::Result<(std::process::Child, NamedTempFile)> {
    let mut script = tempfile::Builder::new().prefix("toolkit-").tempfile()?;
    let mut command = Command::new(debugger.name());
    if debugger == Debugger::Gdb {
        script.write_all(include_bytes!("start.gdb"))?;
        command.arg("-q");
        for setting in
            ["confirm off", "pagination off", "print symbol-loading off", "print inferior-events off"]
        {
            command.args(["-iex", &format!("set {setting}")]);
        }
        command.args(["-p", &child.pid.to_string(), "-x"]).arg(script.path());
    } else {
        writeln!(script, "settings set auto-confirm true")?;
        writeln!(script, "settings set target.process.stop-on-exec false")?;
        writeln!(script, "settings set interpreter.stop-command-source-on-error false")?;
        writeln!(script, "process attach --pid {}", child.pid)?;
        writeln!(script, "breakpoint set --name rust_panic --name runtime.fatalpanic --name exit")?;
        command.args(["--source-quietly", "--source"]).arg(script.path());
        command.args(["--one-line", "continue", "--one-line", "bt", "--one-line-on-crash", "bt"]);
    }
    Ok((command.spawn()?, script))
}

fn under_pdb(argv: &[OsString], terminal: &[OwnedFd; 2]) -> Result<Vec<OsString>> {
    let is_script =
        |word: &OsString| !word.as_bytes().starts_with(b"-") && Path::new(word).extension().is_some();
    let Some(script) = argv[1..].iter().position(is_script) else {
        return Err(Error::new("pdb needs the solver as a file, as in `--solver sol.py`"));
    };
    let mut argv = argv.to_vec();
    let [input, output] = terminal.each_ref().map(|fd| fd.as_raw_fd().to_string());
    let words = ["-c", include_str!("start_pdb.py"), &input, &output];
    argv.splice(1 + script..1 + script, words.map(OsString::from));
    Ok(argv)
}

/// Only the terminal's foreground group may read it, so the child joins ours.
fn hand_over(command: &mut Command, terminal: [OwnedFd; 2]) {
    let group = getpgrp();
    // SAFETY: the closure makes only system calls.
    unsafe {
        command.pre_exec(move || {
            setpgid(None, Some(group))?;
            Ok(terminal.iter().try_for_each(|fd| fcntl_setfd(fd, FdFlags::empty()))?)
        });
    }
}
