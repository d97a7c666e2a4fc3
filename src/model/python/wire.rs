//! Writes the jury's messages from a model's values. Whether they fit their form is the referee's to say.

use serde_json::Value as Json;

use crate::rules::{Element, Forms, Item, MessageForm, Reply, ReplyShape, Scalar, Type};
use crate::transcript::{Events, Kind, TestValues};

pub(super) fn write(form: &MessageForm, values: &[Json], events: &mut Events) {
    let mut text = JuryText::default();
    text.items(&form.items, values);
    events.push_lines(Kind::Jury, text.0.as_bytes());
}

/// The values of a reply with several shapes start with the index of theirs.
pub(super) fn write_reply<'r>(reply: &'r Reply, values: &[Json], events: &mut Events) -> &'r ReplyShape {
    let (shape, values) = match (reply.only_shape(), values) {
        (None, [index, values @ ..]) => {
            // A lone integer comes as a string.
            let index = index.as_u64().or_else(|| index.as_str()?.parse().ok());
            (&reply.shapes[index.unwrap_or(0) as usize], values)
        }
        _ => (&reply.shapes[0], values),
    };
    if !shape.form.items.is_empty() {
        write(&shape.form, values, events);
    }
    shape
}

/// The line of `tests`, whose other values stand in each test.
pub(super) fn write_header(forms: &Forms, tests: &[TestValues], events: &mut Events) {
    if let (Some(form), Some(first)) = (&forms.tests, tests.first()) {
        let mut values = values_of(form, first);
        values[0] = tests.len().into();
        write(form, &values, events);
    }
}

pub(super) fn write_opening(forms: &Forms, test: &TestValues, events: &mut Events) {
    if let Some(form) = &forms.opening {
        write(form, &values_of(form, test), events);
    }
}

fn values_of(form: &MessageForm, test: &TestValues) -> Vec<Json> {
    form.fields().map(|field| test.get(&field.name).cloned().unwrap_or_default()).collect()
}

#[derive(Default)]
struct JuryText(String);

impl JuryText {
    fn token(&mut self, token: &str) {
        if !self.0.is_empty() && !self.0.ends_with('\n') {
            self.0.push(' ');
        }
        self.0.push_str(token);
    }

    fn end_line(&mut self) {
        if !self.0.is_empty() && !self.0.ends_with('\n') {
            self.0.push('\n');
        }
    }

    fn items(&mut self, items: &[Item], values: &[Json]) {
        let mut values = values.iter();
        for item in items {
            match item {
                Item::Literal(word, _) => self.token(word),
                Item::Break => self.0.push_str(if self.0.ends_with('\n') { "" } else { "\n" }),
                Item::Field(field) => {
                    if let Some(value) = values.next() {
                        self.value(&field.of, value);
                    }
                }
            }
        }
        values.for_each(|spare| self.plain(spare));
    }

    fn value(&mut self, of: &Type, value: &Json) {
        match (of, value) {
            (Type::Scalar(Scalar::Real { digits, .. }), _) if let Some(number) = value.as_f64() => {
                let text = format!("{number:.digits$}");
                let is_zero = text.bytes().all(|byte| b"-0.".contains(&byte));
                self.token(if is_zero { text.trim_start_matches('-') } else { &text });
            }
            (Type::List(list), Json::Array(elements)) => {
                for element in elements {
                    self.element(&list.element, element);
                }
                // An empty list is still a line, to a solver that reads by lines.
                if elements.is_empty()
                    && self.0.ends_with('\n')
                    && matches!(list.element, Element::Value(Type::Scalar(_)))
                {
                    self.0.push('\n');
                }
            }
            _ => self.plain(value),
        }
    }

    fn element(&mut self, of: &Element, value: &Json) {
        if let Element::Value(scalar @ Type::Scalar(_)) = of {
            return self.value(scalar, value);
        }
        self.end_line();
        match (of, value) {
            (Element::Value(list), _) => self.value(list, value),
            (Element::Row(row), Json::Array(values)) if row.iter().filter_map(Item::field).count() > 1 => {
                self.items(row, values)
            }
            (Element::Row(row), _) => self.items(row, std::slice::from_ref(value)),
        }
        self.end_line();
    }

    fn plain(&mut self, value: &Json) {
        match value {
            Json::String(word) => self.token(word),
            Json::Bool(truth) => self.token(if *truth { "1" } else { "0" }),
            Json::Array(values) => values.iter().for_each(|value| self.plain(value)),
            Json::Null => self.token("None"),
            other => self.token(&other.to_string()),
        }
    }
}
