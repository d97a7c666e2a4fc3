//! What a file says, with the way back to its text for an error.

use std::path::{Path, PathBuf};

use super::{CaseSpec, Source, Transcript};
use crate::base::error::{Error, Result};

#[derive(Default)]
pub(crate) struct CaseFile {
    pub stored: Transcript,
    /// `None` for a case that flags describe.
    pub source: Option<Source>,
}

impl CaseFile {
    pub fn load(path: &Path) -> Result<Self> {
        Self::parse(Source::read(path)?)
    }

    pub fn parse(source: Source) -> Result<Self> {
        Ok(Self { stored: source.parse()?, source: Some(source) })
    }

    pub fn describing(case: CaseSpec) -> Self {
        Self { stored: Transcript { case, ..Transcript::default() }, source: None }
    }

    pub fn path(&self) -> Option<PathBuf> {
        Some(self.source.as_ref()?.path.clone())
    }

    /// An error that points at `field`, if there is a file.
    pub fn error(&self, field: &str, message: impl Into<String>) -> Error {
        match &self.source {
            Some(source) => source.field_error(field, message),
            None => Error::new(message),
        }
    }

    /// Likewise, at the value with this index inside the field.
    pub fn item_error(&self, field: &str, index: usize, message: String) -> Error {
        match &self.source {
            Some(source) => source.item_error(field, index, message),
            None => Error::new(message),
        }
    }

    /// Whether its case is one to generate. Beside replies, `n` alone only says how large their secret is.
    pub fn asks_for_a_secret(&self) -> bool {
        let instance = &self.stored.case.instance;
        if instance.secret.is_some() || instance.adaptive {
            return false;
        }
        let names_a_case = instance.seed.is_some() || instance.shape.is_some();
        !self.stored.has_replies() || names_a_case && self.stored.result.verdict.is_none()
    }
}
