//! Entry points for the targets in `fuzz/`. They exist only in fuzzing builds.

use std::path::Path;

use crate::base::input::decode_text;
use crate::ops::case::CaseFlags;
use crate::ops::stored::judge_source;
use crate::render::{Extent, Screen, show};
use crate::transcript::Source;
use crate::transcript::foreign::{self, Hints};

/// Whatever is read can be written, read back, judged and shown.
pub fn transcript(bytes: &[u8]) {
    let path = Path::new("fuzz.ron");
    let Ok(text) = decode_text(path, bytes.to_vec()) else { return };
    let source = Source { path: path.to_owned(), text };
    if let Ok(read) = source.parse() {
        assert_eq!(Source::of(&read, path).parse().ok(), Some(read));
    }
    let shown = match judge_source(source, &CaseFlags::default()) {
        Ok(report) => show::conversation(Screen::PLAIN, &report, Extent::Clipped),
        Err(error) => error.to_string(),
    };
    assert!(!shown.contains('\x1b'));
}

/// Whatever is imported can be exported.
pub fn foreign(bytes: &[u8]) {
    match foreign::read(Path::new("fuzz.txt"), bytes.to_vec(), None, Hints::default()) {
        Ok(imported) => {
            assert!(!foreign::write_interaction(&imported.events).is_empty());
            foreign::write_sample(&imported.events);
            foreign::write_columns(&imported.events);
        }
        Err(error) => assert!(!error.to_string().contains('\x1b')),
    }
}
