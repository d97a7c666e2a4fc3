//! What a jury hides: how it is held, read and spelt.

use std::fmt;
use std::sync::Arc;

use serde::Deserialize;
use serde::de::value::MapAccessDeserializer;
use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Value as Json;

use super::events::check_count;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Secret {
    /// A built-in problem's. `width` values are written together: 2 for a list of edges.
    Numbers { values: Vec<usize>, width: usize },
    /// That of rules with a model.
    Tests(Arc<TestSecrets>),
}

/// Numbers, strings, booleans and lists of these, by name.
pub(crate) type TestValues = serde_json::Map<String, Json>;

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub(crate) struct TestSecrets {
    pub tests: Vec<TestValues>,
    /// The draws that made the values of `tests`, then those of each test. Empty if they are not known.
    pub draws: Vec<Vec<u64>>,
}

impl TestSecrets {
    /// The largest value called `n` among its tests.
    pub fn largest_n(&self) -> Option<usize> {
        self.tests.iter().filter_map(|test| test.get("n")?.as_u64()).max().map(|n| n as usize)
    }
}

impl Secret {
    /// Empty unless it is a built-in problem's.
    pub fn values(&self) -> &[usize] {
        if let Self::Numbers { values, .. } = self { values } else { &[] }
    }

    /// Other draws may give the same secret.
    pub fn is_same_as(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Tests(one), Self::Tests(other)) => one.tests == other.tests,
            _ => self == other,
        }
    }

    pub fn to_json(&self) -> Json {
        match self {
            Self::Numbers { values, .. } => values.as_slice().into(),
            Self::Tests(secret) if secret.tests.len() == 1 => secret.tests[0].clone().into(),
            Self::Tests(secret) => secret.tests.clone().into(),
        }
    }
}

impl<'de> Deserialize<'de> for Secret {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(SecretSoFar::default())
    }
}

#[derive(Default)]
struct SecretSoFar {
    values: Vec<usize>,
    tests: Vec<TestValues>,
}

impl SecretSoFar {
    fn finish<E: de::Error>(self, width: usize) -> Result<Secret, E> {
        match (self.values.is_empty(), self.tests.is_empty()) {
            (_, true) => Ok(Secret::Numbers { values: self.values, width }),
            (true, false) => {
                Ok(Secret::Tests(Arc::new(TestSecrets { tests: self.tests, draws: Vec::new() })))
            }
            (false, false) => Err(E::custom("a secret is a list of numbers or a list of maps, not of both")),
        }
    }

    fn check_count<E: de::Error>(&self) -> Result<(), E> {
        check_count(self.values.len() + self.tests.len())
    }
}

impl<'de> Visitor<'de> for SecretSoFar {
    type Value = Secret;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list of numbers, or of pairs; or under rules, a map such as {\"x\": 4}")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, map: A) -> Result<Secret, A::Error> {
        SecretRow(&mut self).visit_map(map)?;
        self.finish(1)
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Secret, A::Error> {
        let mut first_width = None;
        while let Some(width) = list.next_element_seed(SecretRow(&mut self))? {
            let first = *first_width.get_or_insert(width);
            if width != first {
                return Err(de::Error::custom(format!(
                    "this entry of the secret has {width} values, but the first has {first}"
                )));
            }
            self.check_count()?;
        }
        self.finish(first_width.unwrap_or(1))
    }
}

/// Appends a number, a tuple of them or a test, and gives how many values that was.
struct SecretRow<'a>(&'a mut SecretSoFar);

impl<'de> DeserializeSeed<'de> for SecretRow<'_> {
    type Value = usize;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<usize, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for SecretRow<'_> {
    type Value = usize;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a whole number that is not negative, or a pair of them")
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<usize, E> {
        self.0.values.push(usize::try_from(value).unwrap_or(usize::MAX));
        Ok(1)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut tuple: A) -> Result<usize, A::Error> {
        let start = self.0.values.len();
        while let Some(value) = tuple.next_element()? {
            self.0.values.push(value);
            self.0.check_count()?;
        }
        match self.0.values.len() - start {
            0 => Err(de::Error::invalid_length(0, &self)),
            width => Ok(width),
        }
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<usize, A::Error> {
        let test = TestValues::deserialize(MapAccessDeserializer::new(map))?;
        if !test.values().all(is_plain) {
            return Err(de::Error::custom(
                "a secret holds only numbers, strings, booleans and lists of these",
            ));
        }
        self.0.tests.push(test);
        Ok(1)
    }
}

fn is_plain(value: &Json) -> bool {
    match value {
        Json::Array(items) => items.iter().all(is_plain),
        Json::Null | Json::Object(_) => false,
        _ => true,
    }
}
