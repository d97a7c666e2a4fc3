//! Names the mistakes in hand-written and damaged files, at the place where they were made.
//! `ron` itself blames a missing comma or quote on a later line.

use std::ops::Range;

use super::lexer::{self, Class, Token};
use crate::base::limits::NESTING;

pub(super) type Mistake = (Range<usize>, String);

pub(super) fn first(text: &str) -> Option<Mistake> {
    let mut open: Vec<Token> = Vec::new();
    let mut previous: Option<Token> = None;
    for token in lexer::tokens(text) {
        let mistake = |message: &str| Some((token.span.clone(), message.to_owned()));
        let (word, rest) = (&text[token.span.clone()], &text[token.span.start..]);
        match token.class {
            Class::Mark if word != "," && word != ":" => {
                if let Some(message) = stray_mark(rest, token.depth) {
                    return mistake(message);
                }
            }
            Class::Text | Class::Unclosed if is_closed_by_curly_quote(text, &token) => {
                return mistake("this text ends in a curly quote; use straight double quotes (\")");
            }
            Class::Unclosed if word.starts_with("/*") => return mistake("this comment is never closed"),
            Class::Unclosed if !word.trim_end().contains('\n') && !word.trim_end().ends_with(')') => {
                return mistake("the file is cut off inside this text, or its closing quote is missing");
            }
            Class::Unclosed => return mistake("a closing quote is missing"),
            Class::Text if has_lost_its_end(text, &token) => return mistake("a closing quote is missing"),
            Class::Open if open.len() == NESTING => {
                return mistake(&format!("brackets are nested deeper than the limit of {NESTING}"));
            }
            _ => {}
        }
        if let Some(previous) = &previous
            && let Some(mistake) = missing_between(text, previous, &token)
        {
            return Some(mistake);
        }
        match token.class {
            Class::Open => open.push(token.clone()),
            Class::Close => match open.pop().map(|opener| closer(&text[opener.span])) {
                Some(expected) if expected == word => {}
                Some(expected) => return mistake(&format!("expected `{expected}` before this `{word}`")),
                None => return mistake(&format!("this `{word}` closes nothing")),
            },
            _ => {}
        }
        previous = Some(token);
    }
    let expected = closer(&text[open.pop()?.span]);
    Some((previous?.span, format!("the file is cut off: it ends here, before a closing `{expected}`")))
}

fn closer(opener: &str) -> &'static str {
    match opener {
        "(" => ")",
        "[" => "]",
        _ => "}",
    }
}

fn stray_mark(rest: &str, depth: usize) -> Option<&'static str> {
    Some(match rest.chars().next()? {
        _ if ["<<<<<<<", "=======", ">>>>>>>", "|||||||"].iter().any(|marker| rest.starts_with(marker)) => {
            "a merge conflict marker; resolve the conflict, or record the file again"
        }
        '“' | '”' | '„' | '‘' | '’' => "a curly quote; use straight double quotes (\")",
        '\'' => "text needs double quotes (\"), not single ones",
        '=' => "a field is written `name: value`, with a colon",
        ';' => "items are separated by a comma, not a semicolon",
        '#' if !rest.starts_with("#!") => "a comment starts with //, not #",
        '?' | '!' | '<' | '>' if depth > 0 => "an opening quote is missing",
        '\0' => "a NUL byte; this is not a text file",
        _ => return None,
    })
}

fn is_closed_by_curly_quote(text: &str, token: &Token) -> bool {
    (token.class == Class::Unclosed || has_lost_its_end(text, token))
        && text[token.span.clone()].lines().next().is_some_and(|line| line.contains(['“', '”']))
}

/// A string that ran on to the next string's opening quote is followed by that string's text.
fn has_lost_its_end(text: &str, token: &Token) -> bool {
    let body = &text[token.span.clone()];
    let before_quote = body.trim_end_matches('"').trim_end_matches([' ', 'b']);
    if !before_quote.ends_with(['(', ':', ',', '[', '{']) {
        return false;
    }
    let after = &text[token.span.end..];
    let next = lexer::tokens(after).next().map(|next| after.as_bytes()[next.span.start]);
    !matches!(next, None | Some(b',' | b':' | b')' | b']' | b'}'))
}

fn missing_between(text: &str, previous: &Token, token: &Token) -> Option<Mistake> {
    let ends_value = matches!(previous.class, Class::Name | Class::Number | Class::Text | Class::Close);
    let starts_value = matches!(token.class, Class::Name | Class::Number | Class::Text | Class::Open);
    let is_call = previous.class == Class::Name && &text[token.span.clone()] == "(";
    if !ends_value || !starts_value || is_call || token.depth == 0 {
        return None;
    }
    let word = &text[previous.span.clone()];
    let message = match previous.class {
        Class::Name | Class::Number
            if token.class == Class::Text && previous.span.end == token.span.start =>
        {
            "an opening quote is missing"
        }
        Class::Name if previous.depth == 1 && !["true", "false", "None"].contains(&word) => {
            "a colon is missing after this name, or quotes around it"
        }
        _ if is_in_bare_text(&text[..previous.span.start]) => "an opening quote is missing",
        _ => "a comma is missing after this",
    };
    Some((previous.span.clone(), message.to_owned()))
}

/// Whether what follows `before` is the text of an event, which needs quotes.
fn is_in_bare_text(before: &str) -> bool {
    before.trim_end().strip_suffix('(').is_some_and(|call| call.ends_with(char::is_alphabetic))
}
