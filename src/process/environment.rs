//! Starts a program as a judge would, whatever the user's shell is like.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::limits::{Limits, Sanitizers};
use super::program::Program;
use crate::base::limits::MIB;

/// The variable in which every child finds its seed.
const SEED_VARIABLE: &str = "TOOLKIT_SEED";

/// Each makes some runtime flush by itself, and so hides a missing flush. `stdbuf` sets the second.
const UNBUFFERING: [&str; 4] =
    ["PYTHONUNBUFFERED", "_STDBUF_O", "GFORTRAN_UNBUFFERED_ALL", "GFORTRAN_UNBUFFERED_PRECONNECTED"];

/// Each makes some runtime colour its error output, which we read.
const COLOURING: [&str; 3] = ["FORCE_COLOR", "PYTHON_COLORS", "CLICOLOR_FORCE"];

/// The memory limit mostly comes first. Where it is higher, an endless recursion should not fill the machine.
const STACK_MIB: u64 = 1024;
/// Java and Node keep to a stack limit of their own, and judges commonly give them this.
const RUNTIME_STACK_MIB: u64 = 64;

impl Program {
    pub fn as_solver(&self, limits: &Limits, seed: u64) -> Command {
        self.judged(limits, seed)
    }

    /// An interactor, a checker or a generator, which the solver's memory limit does not bind.
    pub fn as_jury(&self, limits: &Limits, seed: u64) -> Command {
        let mut roomy = Limits::default();
        roomy.tuning.keeps_unbuffered = limits.tuning.keeps_unbuffered;
        roomy.tuning.sanitizers = limits.tuning.sanitizers;
        roomy.memory_mib = roomy.memory_mib.max(limits.memory_mib);
        self.judged(&roomy, seed)
    }

    fn judged(&self, limits: &Limits, seed: u64) -> Command {
        let mut program = self.clone();
        // They come first, so that the user's own options override them.
        program.argv.splice(1..1, runtime_options(&self.argv, limits));
        let mut command = program.command();
        command.env(SEED_VARIABLE, seed.to_string());
        for name in COLOURING {
            command.env_remove(name);
        }
        if !limits.tuning.keeps_unbuffered {
            for name in UNBUFFERING {
                command.env_remove(name);
            }
        }
        if limits.tuning.sanitizers != Sanitizers::Off {
            // No judge minds a leak. An abort is reported, since that gives a failed assertion its stack.
            prepend(&mut command, "ASAN_OPTIONS", "detect_leaks=0:handle_abort=1:handle_sigill=1");
            prepend(&mut command, "UBSAN_OPTIONS", "print_stacktrace=1");
        }
        if limits.tuning.sanitizers == Sanitizers::Halt {
            prepend(&mut command, "UBSAN_OPTIONS", "halt_on_error=1");
        }
        let stack = stack_limit(limits);
        if limits.tuning.stack_mib.is_none() {
            // The child inherits ours. Setting its own would need a `fork`, which slows a search by a quarter.
            let _ = setrlimit(Resource::Stack, stack);
            return command;
        }
        // SAFETY: the closure makes one system call.
        unsafe {
            command.pre_exec(move || {
                let _ = setrlimit(Resource::Stack, stack);
                Ok(())
            });
        }
        command
    }
}

/// Puts `item` at the front of a list that is separated by colons.
pub(super) fn prepend(command: &mut Command, name: &str, item: &str) {
    let old = match command.get_envs().find(|&(key, _)| key == name) {
        Some((_, value)) => value.map(OsString::from),
        None => std::env::var_os(name),
    };
    let mut list = OsString::from(item);
    if let Some(old) = old {
        list.push(":");
        list.push(old);
    }
    command.env(name, list);
}

fn stack_limit(limits: &Limits) -> Rlimit {
    let maximum = getrlimit(Resource::Stack).maximum;
    let wanted = limits.tuning.stack_mib.unwrap_or(STACK_MIB).saturating_mul(MIB as u64);
    Rlimit { current: Some(wanted.min(maximum.unwrap_or(u64::MAX))), maximum }
}

fn runtime_options(argv: &[OsString], limits: &Limits) -> Vec<OsString> {
    let stack_mib = limits.tuning.stack_mib.unwrap_or(RUNTIME_STACK_MIB).min(STACK_MIB);
    let mut options = Vec::new();
    match Path::new(&argv[0]).file_name().and_then(OsStr::to_str) {
        Some("java") => {
            options.push(format!("-Xss{stack_mib}m"));
            // A starting size above our largest would keep the JVM from starting.
            if !argv.iter().any(|word| word.as_bytes().starts_with(b"-Xms")) {
                options.push(format!("-Xmx{}m", limits.java_heap_mib()));
            }
        }
        Some("node" | "nodejs") => {
            // Node must notice an overflow before the system does.
            let room_kib = stack_limit(limits).current.unwrap_or(u64::MAX) / 1024 / 8 * 7;
            options.push(format!("--stack-size={}", room_kib.min(stack_mib * 1024)));
            // Its idle collections wait on a timer like any of the solver's, which would hide a deadlock.
            options.push("--no-memory-reducer".to_owned());
        }
        _ => {}
    }
    options.into_iter().map(Into::into).collect()
}
