//! A project file names commands to run, so it counts only if nobody else could have written it.

use std::os::unix::fs::MetadataExt;
use std::path::Path;

use rustix::process::geteuid;

use crate::base::paths::PROJECT_FILE;

/// Folders, separated as in `PATH`, whose project files count whoever can write to them.
pub(super) const TRUST_VARIABLE: &str = "TOOLKIT_TRUST";
const WRITABLE_BY_ALL: u32 = 0o002;

/// Why the project file in `folder` may be somebody else's.
pub(super) fn doubt(folder: &Path) -> Option<String> {
    let trusted = std::env::var_os(TRUST_VARIABLE).unwrap_or_default();
    if std::env::split_paths(&trusted).any(|path| path.canonicalize().is_ok_and(|path| path == folder)) {
        return None;
    }
    for (what, path) in [("it", folder.join(PROJECT_FILE)), ("its folder", folder.to_owned())] {
        let metadata = path.metadata().ok()?;
        if metadata.mode() & WRITABLE_BY_ALL != 0 {
            return Some(format!("anyone can write to {what}"));
        }
        if ![0, geteuid().as_raw()].contains(&metadata.uid()) {
            return Some(format!("{what} belongs to another user"));
        }
    }
    None
}
