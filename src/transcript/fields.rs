//! A transcript's fields, as serde reads them. Names match in any letter case.

use std::fmt;
use std::sync::Arc;

use serde::Deserialize;
use serde::de::{
    self, DeserializeSeed, Deserializer, EnumAccess, MapAccess, SeqAccess, VariantAccess, Visitor,
};

use super::events::check_count;
use super::{Events, Kind, Mark, ProblemName, Secret, Transcript};
use crate::base::text::{same_name, unknown_name};
use crate::base::verdict::Verdict;

#[rustfmt::skip]
pub(super) const FIELDS: &[&str] = &[
    "version", "problem", "outside", "n", "shape", "seed", "adaptive", "subtask", "budget", "query_prefix", "objective", "rules",
    "interactor", "interactor_args", "protocol", "checker", "solver", "command", "pin", "expect", "verdict", "unfinished",
    "jury_left", "queries", "score", "message", "stderr", "input", "jury_answer", "secret", "draws", "opening", "replies", "events",
];
/// The kinds, then the marks.
const EVENT_NAMES: &[&str] =
    &["Jury", "Solver", "Endless", "NextPass", "NoNewline", "JuryCloses", "SolverCloses"];
const KINDS: [Kind; 4] = [Kind::Jury, Kind::Solver, Kind::Endless, Kind::NextPass];
const MARKS: [Mark; 3] = [Mark::NoNewline, Mark::JuryCloses, Mark::SolverCloses];

/// Declares a visitor's `Value` and what it says it expects.
macro_rules! expects {
    ($value:ty, $what:literal) => {
        type Value = $value;

        fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
            f.write_str($what)
        }
    };
}

/// Lets a visitor be passed as a seed, through one of the deserializer's methods.
macro_rules! seed {
    ($visitor:ty, $method:ident $(, $argument:expr)*) => {
        impl<'de> DeserializeSeed<'de> for $visitor {
            type Value = <Self as Visitor<'de>>::Value;

            fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
                deserializer.$method($($argument,)* self)
            }
        }
    };
}

/// Reads one of a list of names, and gives its index.
struct Name(&'static str, &'static [&'static str]);
seed!(Name, deserialize_identifier);

impl Visitor<'_> for Name {
    expects!(usize, "a name");

    fn visit_str<E: de::Error>(self, name: &str) -> Result<usize, E> {
        let Self(kind, known) = self;
        let found = known
            .iter()
            .position(|&it| it == name)
            .or_else(|| known.iter().position(|it| same_name(it, name)));
        found.ok_or_else(|| E::custom(unknown_name(kind, name, known.iter().copied())))
    }
}

impl<'de> Deserialize<'de> for Transcript {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_struct("Transcript", FIELDS, Fields)
    }
}

struct Fields;

impl<'de> Visitor<'de> for Fields {
    expects!(Transcript, "fields in parentheses, such as (problem: \"shuffle\", secret: [2, 1])");

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Transcript, A::Error> {
        let mut transcript = Transcript::default();
        let mut draws: Vec<Vec<u64>> = Vec::new();
        let mut seen = [false; FIELDS.len()];
        while let Some(index) = map.next_key_seed(Name("field", FIELDS))? {
            if seen[index] {
                return Err(de::Error::custom(format!("the field `{}` is given twice", FIELDS[index])));
            }
            seen[index] = true;
            match FIELDS[index] {
                "draws" => draws = or_default(&mut map)?,
                field => read_field(field, &mut map, &mut transcript)?,
            }
        }
        // A secret that was edited by hand leaves its draws behind, and they are only ever a hint.
        if let Some(Secret::Tests(secret)) = &mut transcript.case.instance.secret
            && draws.len() == secret.tests.len() + 1
        {
            Arc::make_mut(secret).draws = draws;
        }
        Ok(transcript)
    }
}

fn read_field<'de, A: MapAccess<'de>>(
    field: &str,
    map: &mut A,
    into: &mut Transcript,
) -> Result<(), A::Error> {
    let Transcript { case, players, expect, result, table, events } = into;
    match field {
        "version" => drop(map.next_value::<Option<u64>>()?),
        "problem" | "outside" => match map.next_value()? {
            None => {}
            Some(_) if case.problem.is_some() => {
                let message = "`outside` is for a problem that is not built in; drop it or `problem`";
                return Err(de::Error::custom(message));
            }
            Some(name) if field == "problem" => case.problem = Some(ProblemName::BuiltIn(name)),
            Some(name) => case.problem = Some(ProblemName::Outside(name)),
        },
        "n" => case.instance.n = map.next_value()?,
        "shape" => case.instance.shape = map.next_value()?,
        "seed" => case.instance.seed = map.next_value()?,
        "adaptive" => case.instance.adaptive = or_default(map)?,
        "subtask" => case.instance.subtask = map.next_value()?,
        "secret" => case.instance.secret = map.next_value()?,
        "budget" => case.budget = map.next_value()?,
        "query_prefix" => case.query_prefix = map.next_value()?,
        "rules" => case.rules = map.next_value()?,
        "objective" => case.objective = map.next_value()?,
        "pin" => case.pin = map.next_value()?,
        "input" => case.input = bytes(map)?,
        "jury_answer" => case.jury_answer = bytes(map)?,
        "interactor" => players.interactor = map.next_value()?,
        "interactor_args" => players.interactor_args = map.next_value()?,
        "protocol" => players.protocol = map.next_value()?,
        "checker" => players.checker = map.next_value()?,
        "solver" => players.solver = map.next_value()?,
        "command" => players.command = map.next_value()?,
        "expect" => *expect = verdict(map)?,
        "verdict" => result.verdict = verdict(map)?,
        "unfinished" => result.unfinished = or_default(map)?,
        "jury_left" => result.jury_left = or_default(map)?,
        "queries" => result.queries = map.next_value()?,
        "score" => result.score = map.next_value::<Option<f64>>()?.filter(|score| score.is_finite()),
        "message" => result.message = map.next_value()?,
        "stderr" => result.stderr = map.next_value()?,
        "opening" => table.opening = or_default(map)?,
        "replies" => table.replies = or_default::<_, Rows>(map)?.0,
        _ => *events = Arc::new(or_default(map)?),
    }
    Ok(())
}

/// Any field may be written `None`.
fn or_default<'de, A: MapAccess<'de>, T: Deserialize<'de> + Default>(map: &mut A) -> Result<T, A::Error> {
    Ok(map.next_value::<Option<T>>()?.unwrap_or_default())
}

fn bytes<'de, A: MapAccess<'de>>(map: &mut A) -> Result<Option<Vec<u8>>, A::Error> {
    Ok(map.next_value::<Option<Text>>()?.map(|text| text.0))
}

fn verdict<'de, A: MapAccess<'de>>(map: &mut A) -> Result<Option<Verdict>, A::Error> {
    match map.next_value::<Option<String>>()? {
        Some(name) => Ok(Some(Verdict::parse(&name).map_err(de::Error::custom)?)),
        None => Ok(None),
    }
}

/// A string or a byte string.
struct Text(Vec<u8>);

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Text(Vec::new()))
    }
}

impl Visitor<'_> for Text {
    expects!(Text, "text in double quotes");

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Text, E> {
        Ok(Text(text.into()))
    }

    fn visit_bytes<E: de::Error>(self, bytes: &[u8]) -> Result<Text, E> {
        Ok(Text(bytes.into()))
    }
}

/// Keeps the order and any repeats, which a map would lose.
#[derive(Default)]
struct Rows(Vec<(String, String)>);

impl<'de> Deserialize<'de> for Rows {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Rows(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Rows {
    expects!(Rows, "a table such as {\"? 1 2\": \"<\"}");

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Rows, A::Error> {
        while let Some(row) = map.next_entry()? {
            self.0.push(row);
            check_count(2 * self.0.len())?;
        }
        Ok(self)
    }
}

impl<'de> Deserialize<'de> for Events {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Events::default())
    }
}

impl<'de> Visitor<'de> for Events {
    expects!(Events, "a list such as [Jury(\"2\"), Solver(\"? 1 2\")]");

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Events, A::Error> {
        while list.next_element_seed(NextEvent(&mut self))?.is_some() {
            check_count(self.len())?;
        }
        Ok(self)
    }
}

struct NextEvent<'a>(&'a mut Events);
seed!(NextEvent<'_>, deserialize_enum, "Event", EVENT_NAMES);

impl<'de> Visitor<'de> for NextEvent<'_> {
    expects!((), "Jury(\"...\") or Solver(\"...\")");

    fn visit_enum<A: EnumAccess<'de>>(self, event: A) -> Result<(), A::Error> {
        let (index, content) = event.variant_seed(Name("event", EVENT_NAMES))?;
        if index >= KINDS.len() {
            content.unit_variant()?;
            return add_mark(self.0, MARKS[index - KINDS.len()]);
        }
        let line = match KINDS[index] {
            Kind::NextPass => content.unit_variant().map(|()| Vec::new())?,
            _ => content.newtype_variant::<Text>()?.0,
        };
        if line.contains(&b'\n') {
            return Err(de::Error::custom("an event is one line; give each line an event of its own"));
        }
        self.0.push(KINDS[index], &line);
        Ok(())
    }
}

fn add_mark<E: de::Error>(events: &mut Events, mark: Mark) -> Result<(), E> {
    if events.has_mark(events.len(), mark) {
        return Err(E::custom(format!("{mark:?} is given twice")));
    }
    let follows_a_line = events.marks_after(events.len()).next().is_none()
        && events.iter().next_back().is_some_and(|last| matches!(last.kind, Kind::Jury | Kind::Solver));
    if mark == Mark::NoNewline && !follows_a_line {
        return Err(E::custom("NoNewline belongs right after a line of the jury or of the solver"));
    }
    events.mark(mark);
    Ok(())
}
