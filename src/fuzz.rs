//! Entry points for the targets in `fuzz/`. They exist only in fuzzing builds.

use std::path::Path;

use crate::base::input::decode_text;
use crate::ops::case::CaseFlags;
use crate::ops::stored::judge_source;
use crate::render::{Extent, Screen, show};
use crate::rules::RulesSpec;
use crate::transcript::foreign::{self, Hints};
use crate::transcript::{CaseFile, Events, Kind, Source, Standing, Transcript};

/// Whatever is read can be written, read back, judged and shown.
pub fn transcript(bytes: &[u8]) {
    let path = Path::new("fuzz.ron");
    let Ok(text) = decode_text(path, bytes.to_vec()) else { return };
    let source = Source { path: path.to_owned(), text };
    if let Ok(read) = CaseFile::parse(source.clone()) {
        let again = CaseFile::parse(Source::of(&read.stored, path)).ok();
        assert_eq!(again.map(|file| (file.stored, file.standing)), Some((read.stored, Standing::Recorded)));
    }
    let shown = match judge_source(source, &CaseFlags::default()) {
        Ok(report) => show::conversation(Screen::PLAIN, &report, Extent::Clipped),
        Err(error) => error.to_string(),
    };
    assert!(!shown.contains('\x1b'));
}

/// Five lines are `tests`, `opening`, a query, an answer and a budget; the rest is a conversation under them.
pub fn rules(bytes: &[u8]) {
    let Ok(text) = str::from_utf8(bytes) else { return };
    let mut lines = text.lines();
    let mut field = || lines.next().filter(|line| !line.is_empty()).map(str::to_owned);
    let (tests, opening, queries, answers) =
        (field(), field(), Vec::from_iter(field()), Vec::from_iter(field()));
    let mut file = Transcript::default();
    file.case.rules =
        Some(RulesSpec { tests, opening, queries, answers, budget: field(), ..RulesSpec::default() });
    let mut events = Events::default();
    for line in lines {
        match line.strip_prefix('<') {
            Some(line) => events.push(Kind::Jury, line.as_bytes()),
            None => events.push(Kind::Solver, line.as_bytes()),
        }
    }
    file.events = events.into();
    transcript(file.to_text().as_bytes());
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
