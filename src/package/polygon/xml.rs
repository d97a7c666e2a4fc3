//! `problem.xml`, with errors that point into it.

use std::ops::RangeInclusive;
use std::path::{Component, Path, PathBuf};
use std::str::FromStr;

use roxmltree::{Document, Node};

use crate::base::error::{Error, Result};
use crate::base::place::Place;
use crate::base::text::quoted;

pub(super) fn parse<'a>(path: &Path, text: &'a str) -> Result<Document<'a>> {
    Document::parse(text).map_err(|error| {
        let message = match error {
            roxmltree::Error::DtdDetected => "a <!DOCTYPE> is not supported; remove it".to_owned(),
            _ => format!("this is not well-formed XML: {error}"),
        };
        let line: usize = text.split_inclusive('\n').take(error.pos().row as usize - 1).map(str::len).sum();
        match text[line..].char_indices().nth(error.pos().col as usize - 1) {
            Some((column, _)) if line + column > 0 => {
                Error::at(Place::new(path, text, line + column..text.len()), message)
            }
            _ => Error::in_file(path, message),
        }
    })
}

#[derive(Clone, Copy)]
pub(super) struct XmlElement<'a> {
    file: &'a Path,
    node: Node<'a, 'a>,
}

impl<'a> XmlElement<'a> {
    pub fn root(file: &'a Path, document: &'a Document) -> Self {
        Self { file, node: document.root_element() }
    }

    pub fn package(self) -> &'a Path {
        self.file.parent().unwrap_or(self.file)
    }

    /// The elements at a path such as `tests/test`.
    pub fn all(self, path: &str) -> Vec<Self> {
        let mut nodes = vec![self.node];
        for name in path.split('/') {
            nodes = nodes.iter().flat_map(Node::children).filter(|node| node.has_tag_name(name)).collect();
        }
        nodes.into_iter().map(|node| Self { node, ..self }).collect()
    }

    pub fn first(self, path: &str) -> Option<Self> {
        self.all(path).first().copied()
    }

    pub fn child(self, path: &str) -> Result<Self> {
        self.first(path)
            .ok_or_else(|| self.error(format!("<{}> has no <{path}>", self.node.tag_name().name())))
    }

    pub fn get(self, attribute: &str) -> Option<&'a str> {
        match self.node.attribute(attribute)?.trim() {
            "" => None,
            value => Some(value),
        }
    }

    pub fn is_set(self, attribute: &str) -> bool {
        self.get(attribute).is_some_and(|value| value.eq_ignore_ascii_case("true"))
    }

    pub fn attribute(self, name: &str) -> Result<&'a str> {
        self.get(name).ok_or_else(|| self.error(format!("<{}> has no `{name}`", self.node.tag_name().name())))
    }

    pub fn text(self) -> &'a str {
        // A comment may stand before it.
        let pieces = self.node.children().filter(Node::is_text).filter_map(|piece| piece.text());
        pieces.map(str::trim).find(|piece| !piece.is_empty()).unwrap_or_default()
    }

    pub fn number<T: FromStr + PartialOrd>(
        self,
        text: &str,
        range: RangeInclusive<T>,
        expected: &str,
    ) -> Result<T> {
        match text.parse() {
            Ok(number) if range.contains(&number) => Ok(number),
            _ => Err(self.error(format!("expected {expected}, found {}", quoted(text)))),
        }
    }

    /// A file that this element names, which must lie in the package.
    pub fn locate(self, name: &str) -> Result<PathBuf> {
        let relative = PathBuf::from(name.replace('\\', "/"));
        if !relative.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
            return Err(self.error(format!("{} is outside the package", quoted(name))));
        }
        Ok(self.package().join(relative))
    }

    pub fn error(self, message: impl Into<String>) -> Error {
        Error::at(Place::new(self.file, self.node.document().input_text(), self.node.range()), message)
    }
}
