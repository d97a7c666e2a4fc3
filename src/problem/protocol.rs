//! The conventions by which an interactor is called, by name.

use crate::base::text::{same_name, unknown_name};

#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Deserialize)]
#[serde(try_from = "String")]
pub(crate) enum Protocol {
    Testlib,
    Kattis,
    #[default]
    Plain,
}

impl Protocol {
    pub const ALL: [Self; 3] = [Self::Testlib, Self::Kattis, Self::Plain];

    pub fn name(self) -> &'static str {
        match self {
            Self::Testlib => "testlib",
            Self::Kattis => "kattis",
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
