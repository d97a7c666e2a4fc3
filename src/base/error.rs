//! The one error type: bad usage, a bad file, or a command that can't be started.

use std::fmt;
use std::io;
use std::path::Path;

use super::place::Place;
use super::text::{shown, visible};

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a job could not be done. Its text names the file, the place and the cause.
#[derive(Clone, Debug)]
pub struct Error {
    message: String,
    place: Option<Box<Place>>,
    detail: Option<String>,
}

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), place: None, detail: None }
    }

    pub(crate) fn in_file(path: &Path, cause: impl fmt::Display) -> Self {
        Self::new(format!("{}: {cause}", shown(path)))
    }

    pub(crate) fn at(place: Place, message: impl Into<String>) -> Self {
        Self { place: Some(Box::new(place)), ..Self::new(message) }
    }

    /// "can't `action` `path`: cause".
    pub(crate) fn io(action: &str, path: &Path, error: &io::Error) -> Self {
        Self::new(format!("can't {action} {}: {}", shown(path), io_cause(error)))
    }

    /// Adds lines to show under the message, such as a compiler's errors.
    pub(crate) fn with_detail(self, detail: impl Into<String>) -> Self {
        Self { detail: Some(detail.into()), ..self }
    }

    /// The cause and its place, on one line.
    pub(crate) fn located(&self) -> String {
        match &self.place {
            Some(place) => format!("{}:{}: {}", place.file, place.line, self.message),
            None => self.message.clone(),
        }
    }

    /// The cause alone, on one line.
    pub(crate) fn message(&self) -> &str {
        &self.message
    }
}

/// The system's words, without "(os error 2)".
pub(crate) fn io_cause(error: &io::Error) -> String {
    let text = error.to_string();
    text.split(" (os error").next().unwrap_or(&text).to_owned()
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&visible(&self.message))?;
        if let Some(place) = &self.place {
            write!(f, "\n{place}")?;
        }
        for line in self.detail.as_deref().unwrap_or_default().lines() {
            write!(f, "\n{}", visible(&line.replace('\t', "    ")))?;
        }
        Ok(())
    }
}

impl std::error::Error for Error {}
