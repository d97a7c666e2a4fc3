//! Running a compiler, and showing what it said when it fails.

use std::ffi::OsString;
use std::io::{BufRead, BufReader, Read, Seek};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::base::error::{Error, Result, io_cause};
use crate::base::interrupt;
use crate::base::limits::MIB;
use crate::base::paths::shown;
use crate::process::{Exit, run_within};

/// The first errors are the ones that matter; templates can give thousands of lines more.
const SHOWN_LINES: usize = 40;
const SHOWN_WIDTH: usize = 400;

pub(crate) fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|it| it.is_file() && it.permissions().mode() & 0o111 != 0)
}

pub(crate) fn is_installed(name: &str) -> bool {
    which::which(name).is_ok()
}

/// Changes when the tool on the PATH is upgraded or replaced. Asking for its version would take longer.
pub(super) fn fingerprint(name: &str) -> String {
    match which::which(name).map(|path| path.metadata()) {
        Ok(Ok(file)) => format!("{} {}", file.len(), file.mtime()),
        _ => String::new(),
    }
}

pub(super) fn require(tool: &str, subject: &Path) -> Result<()> {
    if tool.contains('/') || is_installed(tool) {
        return Ok(());
    }
    Err(Error::new(format!("{} needs `{tool}`, which is not installed or not on the PATH", shown(subject))))
}

/// The command that runs `argv` in `folder`, to build `subject`.
pub(super) fn command(argv: &[OsString], folder: &Path, subject: &Path) -> Result<Command> {
    let tool = argv[0].to_string_lossy();
    require(&tool, subject)?;
    let program = if tool.contains('/') { folder.join(&argv[0]) } else { argv[0].clone().into() };
    let mut command = Command::new(program);
    command.args(&argv[1..]).current_dir(folder).stdin(Stdio::null());
    Ok(command)
}

/// What errors call the command: its program, or the script that a shell is given.
fn name(command: &Command) -> String {
    let folder = command.get_current_dir().unwrap_or(Path::new(""));
    let path = match command.get_args().next() {
        Some(script) if command.get_program() == "sh" && folder.join(script).is_file() => script,
        _ => command.get_program(),
    };
    Path::new(path).file_name().unwrap_or_default().display().to_string()
}

/// `reword` is applied to each line of its errors.
pub(super) fn run(
    mut command: Command,
    subject: &Path,
    time_limit: Duration,
    reword: impl Fn(&str) -> String,
) -> Result<()> {
    let name = name(&command);
    let cant = |cause: String| Error::new(format!("can't build {}: {cause}", shown(subject)));
    let failed = |error| cant(format!("`{name}` can't be run: {}", io_cause(&error)));

    // A file, unlike a pipe, can't be held open by a build server that the compiler leaves behind.
    let mut log = tempfile::tempfile().map_err(failed)?;
    command.stdout(log.try_clone().map_err(failed)?).stderr(log.try_clone().map_err(failed)?);
    let cause = match run_within(command, time_limit).map_err(failed)? {
        Some(Exit::Code(0)) => return Ok(()),
        Some(Exit::Code(code)) => format!("`{name}` failed (exit status: {code})"),
        Some(killed) => format!("`{name}` {killed}"),
        None if interrupt::requested() => "interrupted".to_owned(),
        None => format!(
            "`{name}` did not end within {} s; `build_time_limit` in toolkit.ron allows more",
            time_limit.as_secs_f64()
        ),
    };

    log.rewind().map_err(failed)?;
    let mut lines = BufReader::new(log.take(16 * MIB as u64)).split(b'\n').map_while(Result::ok);
    let mut detail = String::new();
    for line in lines.by_ref().take(SHOWN_LINES) {
        detail.extend(reword(&String::from_utf8_lossy(&line)).chars().take(SHOWN_WIDTH).chain(['\n']));
    }
    if let more @ 1.. = lines.count() {
        detail += &format!("… and {more} more");
    }
    Err(cant(cause).with_detail(detail.trim_end()))
}
