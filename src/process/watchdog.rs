//! Ends our children if we are killed outright, and so get no chance to.
//!
//! A shell reads the numbers of their process groups from a pipe. The pipe closes when we die, however
//! that happens, and the shell then kills the groups that are still on its list.

use std::io::Write;
use std::os::unix::process::CommandExt;
use std::process::{ChildStdin, Command, Stdio};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use rustix::process::Pid;

const SCRIPT: &str = r#"groups=' '
while read -r sign group; do
  if [ "$sign" = + ]; then groups="$groups$group "; else groups="${groups%% $group *} ${groups#* $group }"; fi
done
for group in $groups; do kill -s KILL -- "-$group"; done"#;

/// A program that uses the library has its own children, and gets no more from us than it asks for.
static IS_WANTED: AtomicBool = AtomicBool::new(false);
static PIPE: OnceLock<Option<ChildStdin>> = OnceLock::new();

pub(super) fn enable() {
    IS_WANTED.store(true, Ordering::Relaxed);
}

/// A process group on the list. Drop it before its leader is reaped, since the number is free after that.
pub(super) struct Watched(Pid);

impl Watched {
    pub fn new(leader: Pid) -> Self {
        tell('+', leader);
        Self(leader)
    }
}

impl Drop for Watched {
    fn drop(&mut self) {
        tell('-', self.0);
    }
}

/// Call it before a child is started, so that the child is unwatched only for a moment.
pub(super) fn prepare() {
    if IS_WANTED.load(Ordering::Relaxed) {
        PIPE.get_or_init(start);
    }
}

fn tell(sign: char, group: Pid) {
    if let Some(mut pipe) = PIPE.get().and_then(Option::as_ref) {
        // One short write is never mixed with another thread's. With no watchdog, a run is still sound.
        let _ = pipe.write_all(format!("{sign} {}\n", group.as_raw_nonzero()).as_bytes());
    }
}

fn start() -> Option<ChildStdin> {
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", SCRIPT]).current_dir("/").process_group(0);
    shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok()?.stdin
}
