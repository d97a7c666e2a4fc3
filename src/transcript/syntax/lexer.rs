//! Splits RON text into tokens. It accepts anything, so it can be run over a broken file.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

static ATTRIBUTE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"^#\s*!\s*\[("(\\.|[^"\\])*"|[^\]"])*\]"#).expect("the pattern is valid"));

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Class {
    Name,
    Number,
    /// A string of any kind.
    Text,
    /// A string or a block comment that the file ends in.
    Unclosed,
    Open,
    Close,
    /// Or an attribute, such as `#![enable(implicit_some)]`.
    Comment,
    /// A space outside ASCII, as web pages and word processors leave them, or the `r#` before a name.
    Ignored,
    /// Any other single character.
    Mark,
}

#[derive(Clone, Debug)]
pub(crate) struct Token {
    pub class: Class,
    pub span: Range<usize>,
    /// How many brackets are open around it. A bracket does not count itself.
    pub depth: usize,
}

/// The tokens that carry meaning.
pub(super) fn tokens(text: &str) -> impl Iterator<Item = Token> + '_ {
    lex(text).filter(|token| !matches!(token.class, Class::Comment | Class::Ignored))
}

pub(super) fn lex(text: &str) -> impl Iterator<Item = Token> + '_ {
    let (mut at, mut open) = (0, 0usize);
    std::iter::from_fn(move || {
        at += text.as_bytes()[at..].iter().position(|byte| !byte.is_ascii_whitespace())?;
        let (class, len) = classify(&text[at..]);
        if class == Class::Close {
            open = open.saturating_sub(1);
        }
        let token = Token { class, span: at..at + len, depth: open };
        if class == Class::Open {
            open += 1;
        }
        at += len;
        Some(token)
    })
}

fn classify(rest: &str) -> (Class, usize) {
    let bytes = rest.as_bytes();
    let word = || {
        let is_part = |byte: &&u8| byte.is_ascii_alphanumeric() || b"_.+-".contains(byte);
        bytes.iter().take_while(is_part).count()
    };
    let closed = |class, len: Option<usize>| match len {
        Some(len) => (class, len),
        None => (Class::Unclosed, rest.len()),
    };
    match bytes {
        [b'0'..=b'9' | b'-' | b'+' | b'.', ..] => (Class::Number, word()),
        [b',' | b':', ..] => (Class::Mark, 1),
        [b'(' | b'[' | b'{', ..] => (Class::Open, 1),
        [b')' | b']' | b'}', ..] => (Class::Close, 1),
        [b'"', ..] => closed(Class::Text, string_end(bytes, 1)),
        [b'b', b'"', ..] => closed(Class::Text, string_end(bytes, 2)),
        [b'r', b'#', b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => (Class::Ignored, 2),
        [b'#', ..] if let Some(attribute) = ATTRIBUTE.find(rest) => (Class::Comment, attribute.end()),
        [b'r', b'"' | b'#', ..] => closed(Class::Text, raw_string_end(rest, 1)),
        [b'b', b'r', b'"' | b'#', ..] => closed(Class::Text, raw_string_end(rest, 2)),
        [b'/', b'/', ..] => (Class::Comment, rest.find('\n').unwrap_or(rest.len())),
        [b'/', b'*', ..] => closed(Class::Comment, block_comment_end(bytes)),
        [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => (Class::Name, word()),
        _ => {
            let c = rest.chars().next().unwrap_or(' ');
            let is_space = c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}');
            (if is_space { Class::Ignored } else { Class::Mark }, c.len_utf8())
        }
    }
}

fn string_end(bytes: &[u8], mut at: usize) -> Option<usize> {
    loop {
        at += memchr::memchr2(b'"', b'\\', bytes.get(at..)?)?;
        if bytes[at] == b'"' {
            return Some(at + 1);
        }
        at += 2;
    }
}

fn raw_string_end(rest: &str, prefix: usize) -> Option<usize> {
    let hashes = rest[prefix..].bytes().take_while(|&byte| byte == b'#').count();
    let body = prefix + hashes + 1;
    let ending = format!("\"{}", &rest[prefix..prefix + hashes]);
    Some(body + rest.get(body..)?.find(&ending)? + ending.len())
}

fn block_comment_end(bytes: &[u8]) -> Option<usize> {
    let (mut at, mut depth) = (2, 1usize);
    while depth > 0 {
        match bytes.get(at..at + 2)? {
            b"/*" => (at, depth) = (at + 2, depth + 1),
            b"*/" => (at, depth) = (at + 2, depth - 1),
            _ => at += 1,
        }
    }
    Some(at)
}
