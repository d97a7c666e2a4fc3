//! The ways in which a good solver's lines are corrupted, to see how an interactor or a model reacts.

use super::run::Run;
use crate::base::text::{quoted, tokens};
use crate::transcript::{Events, Kind};

/// Replacements for a token: numbers outside most ranges, huge numbers, and text that is not a number.
const STAND_INS: [&str; 6] = ["0", "-1", "2147483647", "99999999999999999999", "x", "1.5"];
const FLOOD: usize = 2000;
const FLOOD_BYTES: usize = 4 << 20;
const LONG_TOKEN: usize = 100_000;

/// The lines from `start` up to `end` become `lines`.
pub(super) struct Mutation {
    pub description: String,
    start: usize,
    end: usize,
    lines: Vec<Vec<u8>>,
}

impl Mutation {
    /// How many non-blank lines the solver writes before the mutation.
    pub fn lines_before(&self, good: &Events) -> usize {
        good.range(0..self.start)
            .filter(|it| it.kind == Kind::Solver && !it.line.trim_ascii().is_empty())
            .count()
    }

    /// Whether the solver says nothing at all. One silent pass or process of several may well be right.
    pub fn is_silence(&self, good: &Events) -> bool {
        !self.apply(good).iter().any(|it| it.kind == Kind::Solver && !it.line.trim_ascii().is_empty())
    }

    /// A corrupted copy of `good`. The jury's lines are kept only to show when the solver speaks.
    pub fn apply(&self, good: &Events) -> Events {
        let mut events = Events::default();
        for (index, event) in good.iter().enumerate() {
            if index == self.start {
                self.lines.iter().for_each(|line| events.push(Kind::Solver, line));
            }
            if !(self.start..self.end).contains(&index) || event.kind == Kind::NextPass {
                events.push(event.kind, event.line);
            }
        }
        events
    }
}

pub(super) fn mutations(run: &Run) -> Vec<Mutation> {
    let good = &*run.transcript.events;
    let is_said = |&index: &usize| {
        good.get(index).kind == Kind::Solver && !good.get(index).line.trim_ascii().is_empty()
    };
    let said: Vec<usize> = (0..good.len()).filter(is_said).collect();
    let (Some(&first), Some(&last)) = (said.first(), said.last()) else { return Vec::new() };
    // The first and last line, and the first with each other first token, such as a second kind of query.
    let mut targets = vec![first, last];
    for &index in &said {
        let word = |index: usize| tokens(good.get(index).line).next().filter(|word| number(word).is_none());
        if targets.len() < 5 && targets.iter().all(|&target| word(target) != word(index)) {
            targets.push(index);
        }
    }
    targets.sort_unstable();
    targets.dedup();

    let mut stand_ins: Vec<String> = STAND_INS.map(str::to_owned).into();
    stand_ins.extend(just_too_large(good).iter().map(i64::to_string));
    let mut all = Vec::new();
    for &index in &targets {
        let name = format!("the solver's line {}", 1 + said.partition_point(|&other| other < index));
        let line = good.get(index).line;
        for (change, new) in corrupted_lines(line, &stand_ins) {
            all.push(Mutation {
                description: format!("{name} {change}"),
                start: index,
                end: index + 1,
                lines: vec![new],
            });
        }
        let pass_end =
            (index..good.len()).find(|&it| good.get(it).kind == Kind::NextPass).unwrap_or(good.len());
        all.push(Mutation {
            description: format!("an end before {name}"),
            start: index,
            end: pass_end,
            lines: Vec::new(),
        });
    }
    if good.range(first..last).any(|event| event.kind == Kind::NextPass) {
        let description = "no line from any pass or process".to_owned();
        all.push(Mutation { description, start: first, end: good.len(), lines: Vec::new() });
    }
    let line = good.get(first).line.to_vec();
    let most = (FLOOD_BYTES / (line.len() + 1)).max(2);
    let mut repeat = |times: usize, what: &str| {
        let description = format!("{what}: the solver's line 1, {times} times");
        all.push(Mutation { description, start: first, end: first + 1, lines: vec![line.clone(); times] });
    };
    repeat(FLOOD.min(most), "a flood");
    if let Some(spare) = run.judgement.budget.map(|budget| budget.saturating_sub(run.queries()))
        && spare < most
        && first != last
    {
        repeat(spare + 2, "one query too many");
    }
    let line = good.get(last).line.to_vec();
    let description = "the solver's last line said twice".to_owned();
    all.push(Mutation { description, start: last, end: last + 1, lines: vec![line; 2] });
    all
}

fn number(token: &[u8]) -> Option<i64> {
    str::from_utf8(token).ok()?.parse().ok()
}

/// One more than each of the jury's first numbers, which usually give the sizes.
fn just_too_large(good: &Events) -> Vec<i64> {
    let opening = good.iter().take_while(|event| event.kind == Kind::Jury);
    let mut numbers: Vec<i64> =
        opening.flat_map(|event| tokens(event.line)).filter_map(number).take(2).collect();
    numbers.dedup();
    numbers.into_iter().map(|number| number.saturating_add(1)).collect()
}

/// Each changed line, after the words for what changed.
fn corrupted_lines(line: &[u8], stand_ins: &[String]) -> Vec<(String, Vec<u8>)> {
    let words: Vec<&[u8]> = tokens(line).collect();
    let with = |place: usize, new: &[&[u8]]| [&words[..place], new, &words[place + 1..]].concat().join(&b' ');
    let last = words.len() - 1;
    let first_number = words.iter().position(|word| number(word).is_some()).unwrap_or(last);
    let mut places = vec![first_number, last];
    places.dedup();

    let mut corrupted = vec![
        ("without its last token".to_owned(), with(last, &[])),
        (format!("with a last token of {LONG_TOKEN} digits"), with(last, &[&[b'9'; LONG_TOKEN]])),
    ];
    if first_number > 0 {
        corrupted.push((format!("with \"x\" for {}", quoted(words[0])), with(0, &[b"x"])));
    }
    if first_number < last && words[last] != words[last - 1] {
        corrupted.push(("with its last two tokens the same".to_owned(), with(last, &[words[last - 1]])));
    }
    for place in places {
        for stand_in in stand_ins.iter().filter(|it| it.as_bytes() != words[place]) {
            corrupted.push((
                format!("with {} as token {}", quoted(stand_in), place + 1),
                with(place, &[stand_in.as_bytes()]),
            ));
        }
    }
    corrupted
}
