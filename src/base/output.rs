//! The one way out for files: the old file stays whole until the new one is complete.

use std::fs::{self, OpenOptions, Permissions};
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;
use tempfile::NamedTempFile;

use super::error::{Error, Result};
use super::interrupt::InterruptGuard;
use super::paths::has_suffix;

/// Writes `path` and any folders above it, with gzip if the name ends in `.gz`.
pub(crate) fn write_file(path: &Path, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let fill = |file: &mut dyn Write| {
        if !has_suffix(path, ".gz") {
            return buffered(file, content);
        }
        let mut encoder = GzEncoder::new(file, Compression::new(3));
        buffered(&mut encoder, content)?;
        encoder.try_finish()
    };
    replace(path, fill).map_err(|error| Error::io("write", path, &error))
}

/// Fails now if `path` could not be written after a long run.
pub(crate) fn check_writable(path: &Path) -> Result<()> {
    if path.is_dir() {
        return Err(Error::in_file(path, "this is a folder; name a file to write"));
    }
    if path.as_os_str() == "-" {
        return Err(Error::new("`-` is no file to write; for standard output, name /dev/stdout"));
    }
    if is_stream(path) {
        return Ok(());
    }
    let target = resolved(path);
    let nearest = target.ancestors().skip(1).find(|folder| folder.exists());
    temporary_in(nearest.unwrap_or(Path::new(".")))
        .map(drop)
        .map_err(|error| Error::io("write", path, &error))
}

fn buffered(file: &mut dyn Write, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut writer = BufWriter::with_capacity(1 << 16, file);
    content(&mut writer)?;
    writer.flush()
}

/// Devices and pipes, such as `/dev/null` and `/dev/stdout`, must not be renamed over.
pub(crate) fn is_stream(path: &Path) -> bool {
    path.starts_with("/dev/fd")
        || path == Path::new("/dev/stdout")
        || fs::metadata(path).is_ok_and(|it| !it.is_file())
}

/// Writing through a symbolic link keeps the link.
fn resolved(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

fn temporary_in(folder: &Path) -> io::Result<NamedTempFile> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(".toolkit-").permissions(Permissions::from_mode(0o666));
    builder.tempfile_in(folder).map_err(|error| error.kind().into())
}

fn replace(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    if is_stream(path) {
        return fill(&mut OpenOptions::new().append(true).open(path)?);
    }
    let _guard = InterruptGuard::new();
    let target = resolved(path);
    let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut temporary = temporary_in(folder)?;
    fill(temporary.as_file_mut())?;
    if let Ok(old) = fs::metadata(&target) {
        temporary.as_file().set_permissions(old.permissions())?;
    }
    temporary.persist(&target).map(drop).map_err(|failure| failure.error)
}
