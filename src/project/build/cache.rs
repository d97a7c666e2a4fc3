//! Where built programs are kept, each in a folder named after all that went into it.

use std::env;
use std::fs::{self, DirBuilder, File};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use crate::base::error::{Error, Result};

/// Written last, so that a build that was cut short is never taken for a finished one.
const FINISHED: &str = ".finished";

pub(crate) struct Key(Sha256);

impl Key {
    pub fn new() -> Self {
        let mut key = Self(Sha256::new());
        // Machines of different kinds may share a home folder.
        key.add(env::consts::OS);
        key.add(env::consts::ARCH);
        key
    }

    pub fn add(&mut self, part: impl AsRef<[u8]>) {
        self.0.update((part.as_ref().len() as u64).to_le_bytes());
        self.0.update(part);
    }

    pub fn add_file(&mut self, path: &Path) -> Result<()> {
        self.add(fs::read(path).map_err(|error| Error::io("read", path, &error))?);
        Ok(())
    }

    /// This key's folder. Unless it already holds `product`, it is emptied and given to `fill`.
    pub fn folder(self, product: &str, fill: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
        let name: String = self.0.finalize()[..16].iter().map(|byte| format!("{byte:02x}")).collect();
        let folder = root()?.join(name);
        let is_finished = || folder.join(FINISHED).exists() && folder.join(product).exists();
        if is_finished() {
            return Ok(folder);
        }
        let failed = |error| Error::io("write", &folder, &error);
        // Whoever comes second waits here, and then finds the work done.
        let lock = File::create(folder.with_extension("lock")).map_err(failed)?;
        lock.lock().map_err(failed)?;
        if !is_finished() {
            let _ = fs::remove_dir_all(&folder);
            fs::create_dir(&folder).map_err(failed)?;
            fill(&folder).inspect_err(|_| drop(fs::remove_dir_all(&folder)))?;
            fs::write(folder.join(FINISHED), "").map_err(failed)?;
        }
        Ok(folder)
    }
}

fn root() -> Result<PathBuf> {
    let variable = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    if let Some(chosen) = variable("TOOLKIT_CACHE") {
        let made = fs::create_dir_all(&chosen).and_then(|()| chosen.canonicalize());
        return made.map_err(|error| Error::io("use TOOLKIT_CACHE", &chosen, &error));
    }
    let usual = [variable("XDG_CACHE_HOME"), variable("HOME").map(|home| home.join(".cache"))];
    let mut usual = usual.into_iter().flatten().filter(|it| it.is_absolute()).map(|it| it.join("toolkit"));
    let is_writable = |it: &PathBuf| fs::create_dir_all(it).and_then(|()| tempfile::tempfile_in(it)).is_ok();
    match usual.find(is_writable) {
        Some(folder) => Ok(folder),
        None => private_temporary_folder(),
    }
}

/// Programs in it get run, so nobody else may have been able to put one there.
fn private_temporary_folder() -> Result<PathBuf> {
    let temporary = env::temp_dir();
    let failed = |error| Error::io("write", &temporary, &error);
    let user = rustix::process::geteuid().as_raw();
    let folder = temporary.canonicalize().map_err(failed)?.join(format!("toolkit-cache-{user}"));
    let _ = DirBuilder::new().mode(0o700).create(&folder);
    match fs::symlink_metadata(&folder) {
        Ok(found) if found.is_dir() && found.uid() == user && found.mode() & 0o077 == 0 => Ok(folder),
        _ => Err(Error::in_file(&folder, "this is not a private folder; set TOOLKIT_CACHE to one")),
    }
}
