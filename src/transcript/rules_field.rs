//! The fields of rules, as serde reads them: in a rules file, in a transcript, and from Python.

use std::fmt;

use serde::Deserialize;
use serde::de::{self, Deserializer, MapAccess, SeqAccess, Visitor};

use crate::base::text::{same_name, unknown_name};
use crate::rules::RulesSpec;

#[rustfmt::skip]
const FIELDS: &[&str] = &[
    "name", "tests", "opening", "setup", "prompt", "queries", "answer", "budget", "total_budget", "sums", "ignore_case",
];

impl<'de> Deserialize<'de> for RulesSpec {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_struct("Rules", FIELDS, RulesSpec::default())
    }
}

impl<'de> Visitor<'de> for RulesSpec {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("rules in parentheses, such as (queries: [\"? x:1..9 -> r:0|1\"], answer: \"! x:1..9\")")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        let mut seen = Vec::new();
        while let Some(RulesField(field)) = map.next_key()? {
            if seen.contains(&field) {
                return Err(de::Error::custom(format!("the field `{field}` is given twice")));
            }
            seen.push(field);
            match field {
                "name" => self.name = map.next_value()?,
                "tests" => self.tests = map.next_value()?,
                "opening" => self.opening = map.next_value()?,
                "setup" => self.setup = map.next_value()?,
                "prompt" => self.prompt = map.next_value()?,
                "queries" => self.queries = map.next_value::<Option<Moves>>()?.unwrap_or_default().0,
                "answer" => self.answers = map.next_value::<Option<Moves>>()?.unwrap_or_default().0,
                "budget" => self.budget = map.next_value::<Option<Amount>>()?.map(|amount| amount.0),
                "total_budget" => {
                    self.total_budget = map.next_value::<Option<Amount>>()?.map(|amount| amount.0)
                }
                "sums" => self.sums = map.next_value::<Option<Sums>>()?.unwrap_or_default().0,
                _ => self.ignore_case = map.next_value::<Option<bool>>()?.unwrap_or_default(),
            }
        }
        Ok(self)
    }
}

/// Declares how a newtype is read: by which method, and by a visitor with these functions.
macro_rules! read_as {
    ($type:ident, $method:ident, $expected:literal, $($visit:item),*) => {
        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                deserializer.$method(Self::default())
            }
        }

        impl<'de> Visitor<'de> for $type {
            type Value = Self;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str($expected)
            }

            $($visit)*
        }
    };
}

#[derive(Default)]
struct RulesField(&'static str);

read_as!(
    RulesField,
    deserialize_identifier,
    "a name",
    fn visit_str<E: de::Error>(self, name: &str) -> Result<Self, E> {
        match FIELDS.iter().find(|field| same_name(field, name)) {
            Some(field) => Ok(Self(field)),
            None => Err(E::custom(unknown_name("field of rules", name, FIELDS.iter().copied()))),
        }
    }
);

#[derive(Default)]
struct Moves(Vec<String>);

read_as!(
    Moves,
    deserialize_any,
    "a move in double quotes, or a list of them",
    fn visit_str<E: de::Error>(self, text: &str) -> Result<Self, E> {
        Ok(Self(vec![text.to_owned()]))
    },
    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Self, A::Error> {
        while let Some(text) = list.next_element()? {
            self.0.push(text);
        }
        Ok(self)
    }
);

/// An expression, of which a number is one.
#[derive(Default)]
struct Amount(String);

read_as!(
    Amount,
    deserialize_any,
    "a number that is not negative, or an expression in double quotes",
    fn visit_str<E: de::Error>(self, text: &str) -> Result<Self, E> {
        Ok(Self(text.to_owned()))
    },
    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Self, E> {
        Ok(Self(number.to_string()))
    },
    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Self, E> {
        if number.fract() != 0.0 || number < 0.0 {
            return Err(E::custom("expected a whole number that is not negative"));
        }
        Ok(Self(number.to_string()))
    }
);

#[derive(Default)]
struct Sums(Vec<(String, String)>);

read_as!(
    Sums,
    deserialize_map,
    "names with their bounds, such as {\"n\": 200000}",
    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some((name, Amount(most))) = map.next_entry()? {
            self.0.push((name, most));
        }
        Ok(self)
    }
);
