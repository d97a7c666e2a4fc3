//! RON as people write it: `ron` parses, and a small lexer of our own finds places and explains mistakes.

mod lexer;
mod mistakes;

use std::borrow::Cow;
use std::path::Path;

use ron::error::{Position, SpannedError};
use ron::extensions::Extensions;
use serde::de::DeserializeOwned;

pub(crate) use lexer::{Class, Token};

use crate::base::error::{Error, Result};
use crate::base::limits::NESTING;
use crate::base::place::Place;
use crate::base::text::{clipped, same_name, unknown_name};

/// Parses a struct, under any name or none, whose optional fields need no `Some(...)`.
pub(crate) fn parse_ron<T: DeserializeOwned>(path: &Path, text: &str) -> Result<T> {
    let at = |(span, message)| Error::at(Place::new(path, text, span), message);
    if lexer::tokens(text).next().is_none() {
        return Err(Error::in_file(path, "the file is empty"));
    }
    // A string that spans lines is valid RON, so a lost quote or a conflict could pass unseen.
    if let Some(mistake) = mistakes::first(text) {
        return Err(at(mistake));
    }
    let options = ron::Options::default()
        .with_default_extension(Extensions::IMPLICIT_SOME)
        .with_recursion_limit(4 * NESTING);
    let tidied = tidy(text);
    options.from_str(&tidied).map_err(|error| at(explain(&tidied, &error)))
}

/// Blanks what `ron` would refuse though its meaning is plain: the struct's name and odd spaces.
/// Every byte keeps its offset.
fn tidy(text: &str) -> Cow<'_, str> {
    let mut tidied = Cow::Borrowed(text);
    let mut blank =
        |span: std::ops::Range<usize>| tidied.to_mut().replace_range(span.clone(), &" ".repeat(span.len()));
    let mut top = lexer::tokens(text).filter(|token| token.depth == 0);
    if let Some(name) = top.find(|token| token.class == Class::Name || &text[token.span.clone()] == "(")
        && name.class == Class::Name
    {
        blank(name.span);
    }
    if !text.is_ascii() {
        lexer::lex(text).filter(|token| token.class == Class::OddSpace).for_each(|token| blank(token.span));
    }
    if text.rsplit('\n').next().is_some_and(|last_line| last_line.contains("//")) {
        tidied.to_mut().push('\n');
    }
    tidied
}

fn explain(text: &str, error: &SpannedError) -> mistakes::Mistake {
    let offset = |position: Position| {
        let line_start: usize = text.split_inclusive('\n').take(position.line - 1).map(str::len).sum();
        text[line_start..].char_indices().nth(position.col - 1).map_or(text.len(), |(at, _)| line_start + at)
    };
    let (start, end) = (offset(error.span.start), offset(error.span.end));
    let message = match &error.code {
        ron::Error::NoSuchStructField { expected, found, .. } => {
            unknown_name("field", found, expected.iter().copied())
        }
        ron::Error::ExpectedNamedStructLike(_) | ron::Error::ExpectedStructLike => {
            "expected fields in parentheses, as in (name: \"text\", other: [2, 1])".to_owned()
        }
        ron::Error::SuggestRawIdentifier(name) if name.starts_with(|c: char| c.is_ascii_digit()) => {
            "expected a field's name; a decimal number has a point, not a comma".to_owned()
        }
        ron::Error::ExpectedArray => "expected a list in square brackets".to_owned(),
        ron::Error::TrailingCharacters => {
            "this follows the file's closing parenthesis; a file holds one case".to_owned()
        }
        ron::Error::ExpectedString => "expected text in double quotes".to_owned(),
        ron::Error::ExpectedInteger | ron::Error::IntegerOutOfBounds => {
            "expected a whole number that is not negative and fits in 64 bits".to_owned()
        }
        ron::Error::Message(message) => message.clone(),
        other => {
            let mut message = clipped(&other.to_string(), 200);
            if let Some(initial) = message.get_mut(..1) {
                initial.make_ascii_lowercase();
            }
            message
        }
    };
    // `ron` stops just after a value that it refuses, and just before one that it can't read.
    let was_read = matches!(
        error.code,
        ron::Error::Message(_)
            | ron::Error::InvalidValueForType { .. }
            | ron::Error::NoSuchStructField { .. }
    );
    let token = if was_read {
        lexer::tokens(text)
            .take_while(|token| token.span.start < end)
            .filter(|token| token.class != Class::Mark)
            .last()
    } else {
        lexer::tokens(text).find(|token| token.span.end > end)
    };
    match token {
        Some(token) => (token.span, message),
        None => (start..end, message),
    }
}

/// The tokens of the value of a top-level field.
pub(crate) fn field_value<'a>(text: &'a str, field: &'a str) -> impl Iterator<Item = Token> + 'a {
    let is_name = move |token: &Token| {
        token.depth == 1 && token.class == Class::Name && same_name(&text[token.span.clone()], field)
    };
    let value = lexer::tokens(text).skip_while(move |token| !is_name(token)).skip(2);
    value.take_while(|token| token.depth > 1 || token.depth == 1 && &text[token.span.clone()] != ",")
}

/// Where the names of the top-level fields stand.
pub(crate) fn field_names(text: &str) -> impl Iterator<Item = std::ops::Range<usize>> {
    let is_field = |token: &Token| {
        token.depth == 1 && token.class == Class::Name && text[token.span.end..].trim_start().starts_with(':')
    };
    lexer::tokens(text).filter(is_field).map(|token| token.span)
}

/// The text with its fields' names in lower case, for a struct that serde matches exactly.
pub(crate) fn with_lowercase_fields(text: &str) -> String {
    let mut lowered = text.to_owned();
    for (name, next) in lexer::tokens(text).zip(lexer::tokens(text).skip(1)) {
        if name.class == Class::Name && &text[next.span] == ":" {
            lowered[name.span].make_ascii_lowercase();
        }
    }
    lowered
}

pub(crate) fn has_comment(text: &str) -> bool {
    (text.contains("//") || text.contains("/*"))
        && lexer::lex(text).any(|token| token.class == Class::Comment)
}
