//! Running a compiler, and showing what it said when it fails.

use std::ffi::OsString;
use std::io::{BufRead, BufReader, Read, Seek};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::Path;
use std::process::{Command, Stdio};

use crate::base::error::{Error, Result, io_cause};
use crate::base::limits::MIB;
use crate::base::paths::shown;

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

/// Runs `argv` in `folder`, to build `subject`. `reword` is applied to each line of its errors.
pub(crate) fn run(
    argv: &[OsString],
    folder: &Path,
    subject: &Path,
    reword: impl Fn(&str) -> String,
) -> Result<()> {
    let tool = argv[0].to_string_lossy();
    require(&tool, subject)?;
    let program = if tool.contains('/') { folder.join(&argv[0]) } else { argv[0].clone().into() };
    let script = argv.get(1).filter(|word| tool == "sh" && folder.join(word).is_file());
    let name = Path::new(script.unwrap_or(&argv[0])).file_name().unwrap_or_default().display();
    let cant = |cause: String| Error::new(format!("can't build {}: {cause}", shown(subject)));
    let failed = |error| cant(format!("`{name}` can't be run: {}", io_cause(&error)));

    // A file, unlike a pipe, can't be held open by a build server that the compiler leaves behind.
    let mut log = tempfile::tempfile().map_err(failed)?;
    let mut command = Command::new(&program);
    command.args(&argv[1..]).current_dir(folder).stdin(Stdio::null());
    command.stdout(log.try_clone().map_err(failed)?).stderr(log.try_clone().map_err(failed)?);
    let status = command.status().map_err(failed)?;
    if status.success() {
        return Ok(());
    }

    log.rewind().map_err(failed)?;
    let mut lines = BufReader::new(log.take(16 * MIB as u64)).split(b'\n').map_while(Result::ok);
    let mut detail = String::new();
    for line in lines.by_ref().take(SHOWN_LINES) {
        detail.extend(reword(&String::from_utf8_lossy(&line)).chars().take(SHOWN_WIDTH).chain(['\n']));
    }
    if let more @ 1.. = lines.count() {
        detail += &format!("… and {more} more");
    }
    Err(cant(format!("`{name}` failed ({status})")).with_detail(detail.trim_end()))
}
