//! The forms as data for the Python side, which draws openings from them and compares replies.

use serde_json::{Value as Json, json};

use crate::rules::{Element, Field, Forms, Formula, Item, MessageForm, Names, Scalar, Type};

pub(super) fn describe(forms: &Forms) -> Json {
    let mut header = forms.tests.iter().flat_map(MessageForm::fields);
    let count = header.next();
    let condition = |form: &Option<MessageForm>| Some(form.as_ref()?.condition.as_ref()?.python());
    let mut moves: Vec<Json> = Vec::new();
    for known in forms.moves.iter().chain(&forms.setup) {
        let until = known.reply.as_ref().and_then(|reply| reply.until.as_ref());
        moves.push(of_move(Some(&known.form), known.reply.as_ref().map(|reply| &reply.form), until));
    }
    if let Some(prompt) = &forms.prompt {
        moves.push(of_move(None, Some(prompt), None));
    }
    let sums: Vec<_> =
        forms.sums.iter().map(|[term, most]| json!([term.at.text(), term.python(), most.python()])).collect();
    json!({
        "count_name": count.map(|field| &field.name),
        "count_type": count.map_or(json!({"kind": "one_of", "values": [1]}), |field| of_type(&field.of)),
        "header": of_fields(header),
        "opening": of_fields(forms.opening.iter().flat_map(MessageForm::fields)),
        "header_condition": condition(&forms.tests),
        "opening_condition": condition(&forms.opening),
        "sums": sums,
        "moves": moves,
    })
}

fn of_move(form: Option<&MessageForm>, reply: Option<&MessageForm>, until: Option<&Formula>) -> Json {
    let names = |form: Option<&MessageForm>| -> Json {
        form.iter().flat_map(|form| form.fields()).map(|field| field.name.clone()).collect()
    };
    let digits: Json = reply
        .iter()
        .flat_map(|form| form.fields())
        .map(|field| digits_of(&field.of).map_or(-1, |it| it as i64))
        .collect();
    json!({"names": names(form), "reply_names": names(reply), "digits": digits, "until": until.map(Formula::python)})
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

fn of_fields<'a>(fields: impl Iterator<Item = &'a Field>) -> Json {
    fields.map(|field| json!([field.name, of_type(&field.of)])).collect()
}

fn of_type(of: &Type) -> Json {
    match of {
        Type::Scalar(Scalar::Range(bounds)) => {
            json!({"kind": "range", "low": bounds[0].python(), "high": bounds[1].python()})
        }
        Type::Scalar(Scalar::OneOf(words)) => {
            json!({"kind": "one_of", "values": words.iter().map(|(_, value)| serde_json::to_value(value).ok()).collect::<Vec<_>>()})
        }
        Type::Scalar(Scalar::Real { bounds: Some(bounds), digits }) => {
            json!({"kind": "real", "low": bounds[0].python(), "high": bounds[1].python(), "digits": digits})
        }
        Type::Scalar(Scalar::Chars { alphabet, length, .. }) => {
            let alphabet = String::from_utf8_lossy(alphabet);
            json!({"kind": "chars", "alphabet": alphabet, "low": length[0].python(), "high": length[1].python()})
        }
        Type::Scalar(_) => json!({"kind": "unbounded"}),
        Type::List(list) => match &list.element {
            Element::Value(Type::Scalar(Scalar::Range(bounds))) if list.is_permutation => {
                let first = bounds[0].integer(Names { shared: &[], own: &[] }).unwrap_or(1) as i64;
                json!({"kind": "permutation", "count": list.count.python(), "first": first})
            }
            Element::Value(inner) => {
                json!({"kind": "list", "count": list.count.python(), "element": of_type(inner)})
            }
            Element::Row(row) => {
                let row = json!({"kind": "row", "fields": of_fields(row.iter().filter_map(Item::field))});
                json!({"kind": "list", "count": list.count.python(), "element": row})
            }
        },
    }
}
