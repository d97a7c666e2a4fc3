//! Hands the preloaded library to a child.
//!
//! The library and the child's notes are files in memory, reached through `/proc`: nothing is left
//! on disk, and a temporary folder mounted `noexec` does no harm.

use std::ffi::CStr;
use std::fs::{self, File};
use std::io::{self, Write};
use std::os::fd::AsRawFd;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::process::{self, Command};
use std::sync::OnceLock;

use rustix::fs::{MemfdFlags, memfd_create};

use super::{addresses, reach};
use crate::base::error::{Error, Result, io_cause};
use crate::base::limits::MIB;
use crate::process::child::Child;
use crate::process::environment::prepend;

/// Empty if `build.rs` could not compile it.
const LIBRARY: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/pin.so"));

/// The pin on one run of one child. Keep it until the child has ended.
pub(crate) struct Pin {
    notes: File,
    program: PathBuf,
    has_fixed_addresses: bool,
}

impl Pin {
    pub fn is_available() -> bool {
        library().is_ok()
    }

    /// Gives the pinned command to `start`, which must not change it: the size of its environment matters.
    pub(super) fn start(
        mut command: Command,
        seed: u64,
        start: impl FnOnce(Command) -> Result<Child>,
    ) -> Result<(Child, Self)> {
        let library = library()?;
        let notes = memory_file(c"toolkit-pin-notes").map_err(|error| unavailable(&error))?;
        prepend(&mut command, "LD_PRELOAD", &address(library));
        // Without this, a program built with AddressSanitizer refuses to start under a preload.
        prepend(&mut command, "ASAN_OPTIONS", "verify_asan_link_order=0");
        command.env("TOOLKIT_PIN_SEED", seed.to_string()).env("TOOLKIT_PIN_NOTES", address(&notes));
        for name in ["PYTHONHASHSEED", "PERL_HASH_SEED"] {
            command.env(name, (seed % u64::from(u32::MAX) + 1).to_string());
        }
        let program = Path::new(command.get_program());
        let program = match command.get_current_dir() {
            Some(folder) if program.components().count() > 1 => folder.join(program),
            _ => program.to_owned(),
        };
        addresses::pad_environment(&mut command, seed);
        let (child, has_fixed_addresses) = addresses::without_randomising(|| start(command));
        Ok((child?, Self { notes, program, has_fixed_addresses }))
    }

    /// Why the pin did not take hold, or only in part. Ask once the child has ended.
    pub fn failure(&self) -> Option<String> {
        let size = self.notes.metadata().map_or(0, |file| file.len());
        let mut notes = vec![0; MIB.min(size as usize)];
        let read = self.notes.read_at(&mut notes, 0).unwrap_or(0);
        match reach::shortfall(&self.program, &notes[..read]) {
            None if !self.has_fixed_addresses => Some(addresses::NOT_ALLOWED.to_owned()),
            shortfall => shortfall,
        }
    }
}

fn library() -> Result<&'static File> {
    static FILE: OnceLock<io::Result<File>> = OnceLock::new();
    if LIBRARY.is_empty() {
        return Err(Error::new(
            "this toolkit was built without the library for --pin-random; the build's warnings say why",
        ));
    }
    let store = || {
        let mut file = memory_file(c"toolkit-pin")?;
        file.write_all(LIBRARY)?;
        fs::metadata(address(&file))?;
        Ok(file)
    };
    FILE.get_or_init(store).as_ref().map_err(unavailable)
}

fn unavailable(error: &io::Error) -> Error {
    Error::new(format!("can't offer the library for --pin-random through /proc: {}", io_cause(error)))
}

fn memory_file(name: &CStr) -> io::Result<File> {
    Ok(memfd_create(name, MemfdFlags::CLOEXEC)?.into())
}

/// A path that works in every descendant, even one that has closed the descriptors it inherited.
fn address(file: &File) -> String {
    format!("/proc/{}/fd/{}", process::id(), file.as_raw_fd())
}
