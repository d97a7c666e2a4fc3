//! Makes a child's addresses the same in every run with the same seed.

use std::collections::BTreeMap;
use std::env;
use std::ffi::OsString;
use std::process::Command;

const PADDING: [&str; 2] = ["TOOLKIT_PIN_PADDING", "TOOLKIT_PIN_PADDING_2"];
/// Arguments and environment are padded to a multiple of this.
const BLOCK: usize = 16 << 10;

/// Many containers forbid turning address randomisation off.
pub(super) const NOT_ALLOWED: &str = "addresses are not pinned, as this system forbids turning address \
                                      randomisation off; clocks and entropy are";

/// Turns address randomisation off for the programs that `work` starts, and says whether the system allowed that.
/// The setting belongs to a thread, so other threads' children keep theirs.
/// A child inherits it. Setting its own would need a `fork`, which slows a search by a quarter.
pub(super) fn without_randomising<T>(work: impl FnOnce() -> T) -> (T, bool) {
    // The value -1 only asks for the current setting, and the result -1 is a refusal.
    // SAFETY: the call takes and returns plain numbers.
    let personality = |setting: libc::c_int| unsafe { libc::personality(setting.cast_unsigned().into()) };
    let before = personality(-1);
    let is_allowed = before != -1 && personality(before | libc::ADDR_NO_RANDOMIZE) != -1;
    let result = work();
    if is_allowed {
        personality(before);
    }
    (result, is_allowed)
}

/// The stack starts below the arguments and the environment, so that one more variable in the
/// user's shell would move it. Padded, their size depends on the seed alone.
pub(super) fn pad_environment(command: &mut Command, seed: u64) {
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
