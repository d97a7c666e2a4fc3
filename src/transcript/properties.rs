//! Seeded property tests of reading and writing.

use std::path::Path;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{CaseFile, Events, Kind, Secret, Source, Standing, Transcript};

fn bytes() -> impl Strategy<Value = Vec<u8>> {
    prop_oneof![
        "[0-9?! ]{0,8}".prop_map(String::into_bytes),
        "[\"\\\\(),:/*#\n\r <=é“\u{202e}\u{a0}b]{0,8}".prop_map(String::into_bytes),
        prop::collection::vec(any::<u8>(), 0..8),
    ]
}

fn transcript() -> impl Strategy<Value = Transcript> {
    let kind = prop::sample::select(vec![
        Kind::Jury,
        Kind::Solver,
        Kind::Jury,
        Kind::Solver,
        Kind::Endless,
        Kind::NextPass,
    ]);
    let events = prop::collection::vec((kind, bytes()), 0..5);
    let text = || prop::option::of(bytes().prop_map(|bytes| String::from_utf8_lossy(&bytes).into_owned()));
    let secret = prop::option::of((prop::collection::vec(any::<usize>(), 1..20), 1..3usize));
    (
        events,
        text(),
        text(),
        prop::option::of(bytes()),
        secret,
        prop::option::of(-1e30..1e30),
        any::<Option<u64>>(),
    )
        .prop_map(|(lines, message, command, input, secret, score, seed)| {
            let mut events = Events::default();
            for (kind, mut line) in lines {
                line.retain(|&byte| byte != b'\n' && kind != Kind::NextPass);
                events.push(kind, &line);
            }
            let secret =
                secret.map(|(values, width)| Secret::Numbers { values: values.repeat(width), width });
            let mut transcript = Transcript { events: events.into(), ..Transcript::default() };
            (transcript.result.message, transcript.result.score) = (message, score);
            (transcript.case.instance.secret, transcript.case.instance.seed) = (secret, seed);
            (transcript.players.command, transcript.case.input) = (command, input);
            transcript
        })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn what_is_written_is_read_back(transcript in transcript()) {
        let source = Source::of(&transcript, Path::new("a.ron"));
        let restyled = format!("// A note.\r\nRun{}", source.text.replace('\n', "\r\n").replace("\n    ", "\n\t"));
        for source in [Source { text: restyled, ..source.clone() }, source] {
            let file = CaseFile::parse(source).unwrap();
            prop_assert_eq!((&file.stored, file.standing), (&transcript, Standing::Recorded));
        }
    }

    #[test]
    fn runs_that_differ_have_different_digests(one in transcript(), other in transcript()) {
        let with_other_lines = Transcript { events: other.events.clone(), ..one.clone() };
        for other in [other, with_other_lines] {
            prop_assert_eq!(one == other, one.digest() == other.digest());
        }
    }

    #[test]
    fn each_event_is_found_on_its_own_line(transcript in transcript()) {
        let source = Source::of(&transcript, Path::new("a.ron"));
        let first = source.text.lines().count() - 1 - transcript.events.len();
        for index in 0..transcript.events.len() {
            prop_assert_eq!(source.event_place(index, Some(0..1)).map(|place| place.line), Some(first + index));
        }
    }

    #[test]
    fn the_fast_path_agrees_with_ron_on_damaged_files(transcript in transcript(), at in any::<prop::sample::Index>(), cut in 0..4usize, junk in bytes()) {
        let mut bytes = transcript.to_text().into_bytes();
        let at = at.index(bytes.len());
        bytes.splice(at..bytes.len().min(at + cut), junk);
        let source = Source { path: "a.ron".into(), text: String::from_utf8_lossy(&bytes).into_owned() };
        match source.parse() {
            Ok(read) => prop_assert_eq!(Some(read), source.parse_text(&source.text).ok()),
            Err(error) => prop_assert!(error.to_string().contains("a.ron")),
        }
    }
}
