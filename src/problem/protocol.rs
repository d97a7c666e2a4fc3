//! The conventions by which an interactor is called, by name.

use crate::base::text::{same_name, unknown_name};

#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Deserialize)]
#[serde(try_from = "String")]
pub(crate) enum Protocol {
    Testlib,
    Kattis,
    Cms,
    #[default]
    Plain,
}

impl Protocol {
    pub const ALL: [Self; 4] = [Self::Testlib, Self::Kattis, Self::Plain, Self::Cms];

    pub fn name(self) -> &'static str {
        match self {
            Self::Testlib => "testlib",
            Self::Kattis => "kattis",
            Self::Cms => "cms",
            Self::Plain => "plain",
        }
    }

    pub fn parse(name: &str) -> Result<Self, String> {
        let found = Self::ALL.into_iter().find(|protocol| same_name(protocol.name(), name));
        found.ok_or_else(|| unknown_name("protocol", name, Self::ALL.map(Self::name)))
    }
}

impl TryFrom<String> for Protocol {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        Self::parse(&name)
    }
}

/// How a solver reaches a CMS manager.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Deserialize)]
#[serde(try_from = "String")]
pub(crate) enum UserIo {
    /// On its stdin and stdout.
    #[default]
    Standard,
    /// Through two FIFOs, whose paths are its arguments.
    Fifos,
}

impl UserIo {
    pub const NAMES: [(&str, Self); 2] = [("std_io", Self::Standard), ("fifo_io", Self::Fifos)];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].0
    }

    pub fn parse(name: &str) -> Result<Self, String> {
        match Self::NAMES.into_iter().find(|(known, _)| same_name(known, name)) {
            Some((_, user_io)) => Ok(user_io),
            None => Err(unknown_name("user_io", name, Self::NAMES.map(|(name, _)| name))),
        }
    }
}

impl TryFrom<String> for UserIo {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        Self::parse(&name)
    }
}
