//! The forms as data for the Python side, which draws openings from them and compares replies.
//!
//! Bounds and conditions go as expressions in Python.

use serde::Serialize;

use crate::rules::{
    Element, Field, Forms, Formula, Item, MessageForm, Move, Names, Reply, Scalar, Type, Value,
};

#[derive(Serialize)]
pub(super) struct Description<'a> {
    count_name: Option<&'a str>,
    count_type: Domain,
    header: Vec<(String, Domain)>,
    opening: Vec<(String, Domain)>,
    header_condition: Option<String>,
    opening_condition: Option<String>,
    /// Each sum's name, its term and its bound.
    sums: Vec<(&'a str, String, String)>,
    /// For each pass, in the order that `script::function_of` gives.
    moves: Vec<Vec<MoveDescription>>,
    passes: Vec<PassDescription>,
}

#[derive(Serialize)]
struct PassDescription {
    tests: Option<Vec<ItemDescription>>,
    opening: Option<Vec<ItemDescription>>,
    budget: Option<String>,
    total_budget: Option<String>,
    ignores_case: bool,
}

#[derive(Serialize)]
#[serde(tag = "item", rename_all = "snake_case")]
enum ItemDescription {
    Literal { word: String },
    Break,
    Field { name: String, of: Domain },
}

/// A move, a prompt, or the opening of a later pass. Each has one function on the Python side.
#[derive(Default, Serialize)]
struct MoveDescription {
    fields: Vec<(String, Domain)>,
    items: Vec<ItemDescription>,
    condition: Option<String>,
    cost: Option<String>,
    limit: Option<String>,
    times: Option<String>,
    shapes: Vec<ShapeDescription>,
}

#[derive(Serialize)]
struct ShapeDescription {
    /// The literals that it starts with.
    marks: Vec<String>,
    needs_no_move: bool,
    items: Vec<ItemDescription>,
    fields: Vec<(String, Domain)>,
    /// For each field; -1 if it has no real.
    digits: Vec<i64>,
    condition: Option<String>,
    until: Option<String>,
}

/// The values that a field can have.
#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Domain {
    Range { low: String, high: String },
    OneOf { values: Vec<Value>, words: Vec<String> },
    Real { low: String, high: String, digits: usize },
    Chars { alphabet: String, low: String, high: String },
    Int,
    Word,
    AnyReal { digits: usize },
    Permutation { count: String, first: i64 },
    List { count: String, ends_with_the_line: bool, element: Box<Domain> },
    Row { fields: Vec<(String, Domain)>, items: Vec<ItemDescription> },
}

pub(super) fn describe(forms: &Forms) -> Description<'_> {
    let mut header = forms.tests.iter().flat_map(MessageForm::fields);
    let count = header.next();
    let condition = |form: &Option<MessageForm>| Some(form.as_ref()?.condition.as_ref()?.python());
    Description {
        count_name: count.map(|field| field.name.as_str()),
        count_type: count.map_or(Domain::OneOf { values: vec![Value::Int(1)], words: Vec::new() }, |field| {
            domain(&field.of)
        }),
        header: of_fields(header),
        opening: of_fields(forms.opening.iter().flat_map(MessageForm::fields)),
        header_condition: condition(&forms.tests),
        opening_condition: condition(&forms.opening),
        sums: forms.sums.iter().map(|[term, most]| (term.at.text(), term.python(), most.python())).collect(),
        moves: forms.passes().enumerate().map(|(index, pass)| moves_of(pass, index > 0)).collect(),
        passes: forms.passes().map(of_pass).collect(),
    }
}

fn of_pass(forms: &Forms) -> PassDescription {
    PassDescription {
        tests: forms.tests.as_ref().map(|form| of_items(&form.items)),
        opening: forms.opening.as_ref().map(|form| of_items(&form.items)),
        budget: forms.budget.as_ref().map(Formula::python),
        total_budget: forms.total_budget.as_ref().map(Formula::python),
        ignores_case: forms.case != Default::default(),
    }
}

fn of_items(items: &[Item]) -> Vec<ItemDescription> {
    let described = items.iter().map(|item| match item {
        Item::Literal(word, _) => ItemDescription::Literal { word: word.clone() },
        Item::Break => ItemDescription::Break,
        Item::Field(field) => ItemDescription::Field { name: field.name.clone(), of: domain(&field.of) },
    });
    described.collect()
}

fn moves_of(forms: &Forms, is_later: bool) -> Vec<MoveDescription> {
    let of_move = |known: &Move| MoveDescription {
        fields: of_fields(known.form.fields()),
        condition: known.form.condition.as_ref().map(Formula::python),
        items: of_items(&known.form.items),
        cost: known.cost.as_ref().map(Formula::python),
        limit: known.limit.as_ref().map(Formula::python),
        times: known.times.as_ref().map(Formula::python),
        shapes: known.reply.as_ref().map(shapes_of).unwrap_or_default(),
    };
    let opening = forms.opening.iter().filter(|_| is_later).map(|form| Reply::of(form.clone()));
    let unasked = forms.prompt.iter().cloned().chain(opening);
    let unasked =
        unasked.map(|line| MoveDescription { shapes: shapes_of(&line), ..MoveDescription::default() });
    forms.moves.iter().chain(&forms.setup).map(of_move).chain(unasked).collect()
}

fn shapes_of(reply: &Reply) -> Vec<ShapeDescription> {
    let shapes = reply.shapes.iter().map(|shape| ShapeDescription {
        marks: shape.form.marks().map(str::to_owned).collect(),
        needs_no_move: shape.needs_no_move,
        items: of_items(&shape.form.items),
        fields: of_fields(shape.form.fields()),
        digits: shape.form.fields().map(|field| digits_of(&field.of).map_or(-1, |it| it as i64)).collect(),
        condition: shape.form.condition.as_ref().map(Formula::python),
        until: shape.until.as_ref().map(Formula::python),
    });
    shapes.collect()
}

/// The decimals of the first real in a type.
fn digits_of(of: &Type) -> Option<usize> {
    match of {
        Type::Scalar(Scalar::Real { digits, .. }) => Some(*digits),
        Type::Scalar(_) => None,
        Type::List(list) => match &list.element {
            Element::Value(inner) => digits_of(inner),
            Element::Row(row) => row.iter().filter_map(Item::field).find_map(|field| digits_of(&field.of)),
        },
    }
}

fn of_fields<'a>(fields: impl Iterator<Item = &'a Field>) -> Vec<(String, Domain)> {
    fields.map(|field| (field.name.clone(), domain(&field.of))).collect()
}

fn domain(of: &Type) -> Domain {
    match of {
        Type::Scalar(Scalar::Range(bounds)) => {
            Domain::Range { low: bounds[0].python(), high: bounds[1].python() }
        }
        Type::Scalar(Scalar::OneOf(words)) => {
            let (words, values) = words.iter().cloned().unzip();
            Domain::OneOf { values, words }
        }
        Type::Scalar(Scalar::Real { bounds: Some(bounds), digits }) => {
            Domain::Real { low: bounds[0].python(), high: bounds[1].python(), digits: *digits }
        }
        Type::Scalar(Scalar::Chars { alphabet, length, .. }) => {
            let alphabet = String::from_utf8_lossy(alphabet).into_owned();
            Domain::Chars { alphabet, low: length[0].python(), high: length[1].python() }
        }
        Type::Scalar(Scalar::Real { bounds: None, digits }) => Domain::AnyReal { digits: *digits },
        Type::Scalar(Scalar::Int) => Domain::Int,
        Type::Scalar(Scalar::Word) => Domain::Word,
        Type::List(list) => {
            let element = match &list.element {
                Element::Value(Type::Scalar(Scalar::Range(bounds))) if list.is_permutation => {
                    let first = bounds[0].integer(Names { shared: &[], own: &[] }).unwrap_or(1) as i64;
                    return Domain::Permutation { count: list.count.python(), first };
                }
                Element::Value(inner) => domain(inner),
                Element::Row(row) => Domain::Row {
                    fields: of_fields(row.iter().filter_map(Item::field)),
                    items: of_items(row),
                },
            };
            Domain::List {
                count: list.count.python(),
                ends_with_the_line: list.least.is_some(),
                element: Box::new(element),
            }
        }
    }
}
