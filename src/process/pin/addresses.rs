//! Makes a child's addresses the same in every run with the same seed.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::LazyLock;
use std::{env, thread};

const PADDING: [&str; 2] = ["TOOLKIT_PIN_PADDING", "TOOLKIT_PIN_PADDING_2"];
/// Arguments and environment are padded to a multiple of this.
const BLOCK: usize = 16 << 10;

pub(super) fn fix(command: &mut Command, seed: u64) {
    pad_environment(command, seed);
    // SAFETY: the closure makes only system calls.
    unsafe {
        command.pre_exec(|| {
            stop_randomising();
            Ok(())
        });
    }
}

/// Many containers forbid turning address randomisation off.
pub(super) fn shortfall() -> Option<String> {
    // The setting belongs to a thread, so trying it in a new one changes nothing else.
    static ALLOWED: LazyLock<bool> =
        LazyLock::new(|| thread::spawn(stop_randomising).join().unwrap_or(false));
    let message = "addresses are not pinned, as this system forbids turning address randomisation off; \
                   clocks and entropy are";
    if *ALLOWED { None } else { Some(message.to_owned()) }
}

fn stop_randomising() -> bool {
    const ASK: libc::c_ulong = 0xffff_ffff;
    // SAFETY: the call takes and returns plain numbers.
    unsafe {
        let current = libc::personality(ASK);
        current != -1 && libc::personality((current | libc::ADDR_NO_RANDOMIZE) as libc::c_ulong) != -1
    }
}

/// The stack starts below the arguments and the environment, so that one more variable in the
/// user's shell would move it. Padded, their size depends on the seed alone.
fn pad_environment(command: &mut Command, seed: u64) {
    command.env(PADDING[0], "").env_remove(PADDING[1]);
    // The kernel aligns the strings and the pointers to them separately: keep the pointers even.
    if strings(command).len() % 2 == 1 {
        command.env(PADDING[1], "");
    }
    let size: usize = strings(command).iter().map(|length| length + 1 + size_of::<usize>()).sum();
    let padding = size.next_multiple_of(BLOCK) - size + 16 * (seed % 251) as usize;
    command.env(PADDING[0], ".".repeat(padding));
}

/// The length of each string that the child finds on its stack.
fn strings(command: &Command) -> Vec<usize> {
    let mut variables: BTreeMap<OsString, Option<usize>> =
        env::vars_os().map(|(name, value)| (name, Some(value.len()))).collect();
    variables.extend(command.get_envs().map(|(name, value)| (name.into(), value.map(|value| value.len()))));
    let variables = variables.iter().filter_map(|(name, &value)| Some(name.len() + 1 + value?));
    // The program's name is there twice: as the first argument, and as the file that was run.
    let words = [command.get_program(); 2].into_iter().chain(command.get_args());
    words.map(|word| word.len()).chain(variables).collect()
}
