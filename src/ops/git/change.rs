//! The files that git hands to an external diff or a textconv. Any of them may be no transcript.

use std::path::{Path, PathBuf};

use super::{answer, git};
use crate::base::error::{Error, Result};
use crate::base::input::{decode_text, read_bytes};
use crate::base::paths::shown;
use crate::ops::case::CaseFlags;
use crate::ops::report::Report;
use crate::ops::stored::judge_source;
use crate::transcript::Source;

/// One version of a file.
pub(crate) struct Version {
    /// Its name in the repository; what git gives is often a temporary copy.
    pub name: PathBuf,
    pub bytes: Vec<u8>,
    /// Whether it was written by this program, so that its run is all there is to it.
    pub is_recorded: bool,
    pub run: Result<Report>,
}

impl Version {
    pub fn read(name: &Path, copy: &Path) -> Self {
        let renamed = |error: Error| Error::new(error.message().replacen(&shown(copy), &shown(name), 1));
        let bytes = read_bytes(copy).map_err(renamed);
        let source = bytes.clone().and_then(|bytes| decode_text(name, bytes));
        let source = source.map(|text| Source { path: name.to_owned(), text });
        Self {
            name: name.to_owned(),
            is_recorded: source.as_ref().is_ok_and(|source| source.is_as_written()),
            run: source.and_then(|source| judge_source(source, &CaseFlags::default())),
            bytes: bytes.unwrap_or_default(),
        }
    }

    /// Why it can't be read, unless it never claimed to be a conversation, as a fixture doesn't.
    pub fn damage(&self) -> Option<&Error> {
        let has = |word: &[u8]| memchr::memmem::find(&self.bytes, word).is_some();
        let looks_like_one = self.is_recorded || has(b"Jury(") || has(b"Solver(") || self.bytes.is_empty();
        self.run.as_ref().err().filter(|_| looks_like_one)
    }
}

/// A side is `None` if the file was added or deleted.
pub(crate) struct Change {
    pub old: Option<Version>,
    pub new: Option<Version>,
    /// The file's old and new mode, if it changed.
    pub modes: Option<[PathBuf; 2]>,
}

impl Change {
    /// `path old-file old-hex old-mode new-file new-hex new-mode`, and for a rename `new-path message`.
    pub fn from_arguments(arguments: &[PathBuf]) -> Option<Self> {
        let [path, old, _, old_mode, new, _, new_mode, rename @ ..] = arguments else { return None };
        let is_mode = |mode: &Path| mode.to_str().is_some_and(|it| it == "." || it.parse::<u32>().is_ok());
        if rename.len() > 2 || !is_mode(old_mode) || !is_mode(new_mode) {
            return None;
        }
        let read = |name, copy: &Path| (copy != Path::new("/dev/null")).then(|| Version::read(name, copy));
        let (old, new) = (read(path, old), read(rename.first().unwrap_or(path), new));
        let modes = (old.is_some() && new.is_some() && old_mode != new_mode)
            .then(|| [old_mode.clone(), new_mode.clone()]);
        Some(Self { old, new, modes })
    }
}

/// Whether git, which started this program, has colour switched on for a terminal.
pub(crate) fn allows_color() -> bool {
    let setting = answer(git(Path::new("."), ["config", "--get-colorbool", "color.diff", "true"]));
    !setting.is_ok_and(|it| it.starts_with(b"false"))
}
