//! The one way in for files: decompressed, bounded, and decoded as people save them.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};
use flate2::bufread::MultiGzDecoder;

use super::error::{Error, Result, io_cause};
use super::limits::{FILE_BYTES, FILE_LINE_BYTES, MIB};

/// The file's exact bytes, after gzip if it has that.
pub(crate) fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let file = File::open(path).map_err(|error| Error::io("read", path, &error))?;
    let size = file.metadata().map_err(|error| Error::io("read", path, &error))?.len();
    if size > FILE_BYTES as u64 {
        return Err(too_large(path));
    }
    read_stream(path, BufReader::new(file), size as usize)
}

/// Like [`read_bytes`], from a stream that errors will call `path`.
pub(crate) fn read_stream(path: &Path, mut stream: impl BufRead, size_hint: usize) -> Result<Vec<u8>> {
    let unreadable = |error: io::Error| Error::io("read", path, &error);
    if !stream.fill_buf().map_err(unreadable)?.starts_with(&[0x1f, 0x8b]) {
        return read_bounded(path, stream, size_hint, unreadable);
    }
    read_bounded(path, MultiGzDecoder::new(stream), 0, |error| {
        Error::in_file(path, format!("the gzip data is damaged or cut off: {}", io_cause(&error)))
    })
}

fn too_large(path: &Path) -> Error {
    Error::in_file(path, format!("the file is larger than the limit of {} MiB", FILE_BYTES / MIB))
}

fn read_bounded(
    path: &Path,
    mut stream: impl Read,
    size_hint: usize,
    failed: impl Fn(io::Error) -> Error,
) -> Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(size_hint + 1);
    let mut line_start = 0;
    loop {
        let start = bytes.len();
        if stream.by_ref().take(MIB as u64).read_to_end(&mut bytes).map_err(&failed)? == 0 {
            return Ok(bytes);
        }
        let line_end = start + memchr::memchr(b'\n', &bytes[start..]).unwrap_or(bytes.len() - start);
        if line_end - line_start > FILE_LINE_BYTES {
            let (line, limit) = (line_of(&bytes, line_start), FILE_LINE_BYTES / MIB);
            return Err(Error::in_file(path, format!("line {line} is longer than the limit of {limit} MiB")));
        }
        if bytes.len() > FILE_BYTES {
            return Err(too_large(path));
        }
        if let Some(last_newline) = memchr::memrchr(b'\n', &bytes[start..]) {
            line_start = start + last_newline + 1;
        }
    }
}

fn line_of(bytes: &[u8], offset: usize) -> usize {
    1 + memchr::memchr_iter(b'\n', &bytes[..offset]).count()
}

/// An interactor's input or answer: any bytes, but with no byte-order mark for it to trip over.
pub(crate) fn read_jury_file(path: &Path) -> Result<Vec<u8>> {
    to_utf8(path, read_bytes(path)?)
}

pub(crate) fn read_text(path: &Path) -> Result<String> {
    decode_text(path, read_bytes(path)?)
}

pub(crate) fn decode_text(path: &Path, bytes: Vec<u8>) -> Result<String> {
    // Lines that end in CR alone would make one comment swallow the rest.
    let with_newlines =
        |text: String| if has_cr_for_newline(text.as_bytes()) { text.replace('\r', "\n") } else { text };
    let bytes = to_utf8(path, bytes)?;
    refuse_nul(path, &bytes)?;
    String::from_utf8(bytes).map(with_newlines).map_err(|error| {
        let (bytes, at) = (error.as_bytes(), error.utf8_error().valid_up_to());
        let cause = match error.utf8_error().error_len() {
            Some(_) => format!("has the byte {:#04x}, which is not UTF-8; save the file as UTF-8", bytes[at]),
            None => "is cut off in the middle of a character".to_owned(),
        };
        Error::in_file(path, format!("line {} {cause}", line_of(bytes, at)))
    })
}

/// No text has one, but UTF-16 with no byte-order mark and UTF-32 do.
pub(crate) fn refuse_nul(path: &Path, bytes: &[u8]) -> Result<()> {
    let Some(at) = memchr::memchr(0, bytes) else { return Ok(()) };
    Err(Error::in_file(path, format!("line {} has a NUL byte; save the file as UTF-8", line_of(bytes, at))))
}

/// Whether CR alone ends its lines, as on the old Mac. An editor may have added a newline at the very end.
fn has_cr_for_newline(bytes: &[u8]) -> bool {
    let lines = bytes.trim_ascii_end();
    !bytes.contains(&b'\n') || !lines.contains(&b'\n') && lines.contains(&b'\r')
}

/// Drops a byte-order mark and turns the UTF-16 that one announces into UTF-8. Other bytes pass as they are.
pub(crate) fn to_utf8(path: &Path, mut bytes: Vec<u8>) -> Result<Vec<u8>> {
    let (encoding, mark_length) = Encoding::for_bom(&bytes).unwrap_or((UTF_8, 0));
    bytes.drain(..mark_length);
    if encoding == UTF_8 {
        return Ok(bytes);
    }
    match encoding.decode_without_bom_handling_and_without_replacement(&bytes) {
        Some(text) => Ok(text.into_owned().into_bytes()),
        None => Err(Error::in_file(path, "the UTF-16 text is damaged or cut off")),
    }
}
