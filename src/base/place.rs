//! A spot in a file, shown with its line.

use std::fmt;
use std::ops::Range;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use super::text::{clipped, shown, visible};

/// Characters kept on each side of the marked text; a line may hold 30,000 numbers.
const MARGIN: usize = 36;

#[derive(Clone, Debug)]
pub(crate) struct Place {
    pub file: String,
    pub line: usize,
    column: usize,
    excerpt: String,
    marked: Range<usize>,
}

impl Place {
    /// Marks the bytes `span` of `text`, up to the end of their first line.
    pub fn new(path: &Path, text: &str, span: Range<usize>) -> Self {
        let start = text.floor_char_boundary(span.start);
        let before = text[..start].rsplit('\n').next().unwrap_or_default();
        let line_end = start + text[start..].find(['\r', '\n']).unwrap_or(text.len() - start);
        let end = text.ceil_char_boundary(span.end.clamp(start, line_end));

        let mut excerpt = match before.char_indices().rev().nth(MARGIN) {
            Some((cut, _)) => format!("…{}", visible(&before[cut..].replace('\t', " "))),
            None => visible(&before.replace('\t', " ")).into_owned(),
        };
        let mark_start = excerpt.len();
        excerpt += &clipped(&text[start..end], MARGIN);
        let marked = mark_start..excerpt.len();
        excerpt += &clipped(&text[end..line_end], MARGIN);

        let line = 1 + memchr::memchr_iter(b'\n', &text.as_bytes()[..start]).count();
        Self { file: shown(path), line, column: before.chars().count() + 1, excerpt, marked }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mark = AnnotationKind::Primary.span(self.marked.clone());
        let snippet = Snippet::source(&self.excerpt).line_start(self.line).annotation(mark);
        let drawn =
            Renderer::plain().term_width(400).render(&[Group::with_level(Level::ERROR).element(snippet)]);
        // The library would give the column within the excerpt, not within the line.
        let gutter = self.line.to_string().len();
        write!(f, "{:gutter$}--> {}:{}:{}\n{}", "", self.file, self.line, self.column, drawn.trim_end())
    }
}
