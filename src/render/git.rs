//! Files as git shows them. Whatever is no recorded transcript is shown as text, so no edit is hidden.

use similar::{Algorithm, ChangeTag, TextDiff};

use super::report::headline;
use super::{Screen, Tone, row};
use crate::base::paths::shown;
use crate::base::text::{clipped, counted, non_empty, visible, visible_with_tabs};
use crate::ops::diff::Diff;
use crate::ops::git::{Change, SetupChange, Step, Version};
use crate::ops::report::Report;

/// Exchanges shown of an added file.
const MOST_ADDED_ROWS: usize = 16;
/// Beyond this many changed lines, a diff of the text could take minutes.
const MOST_TEXT_LINES: usize = 20_000;
const TOKENS_PER_LINE: usize = 20;

/// What `git diff` prints for one file. `compare` draws two runs in the format that was asked for.
pub(crate) fn change(screen: Screen, change: Change, compare: impl Fn(&Diff) -> String) -> String {
    let Change { old, new, modes } = change;
    let title = match (old.as_ref().map(|it| shown(&it.name)), new.as_ref().map(|it| shown(&it.name))) {
        (Some(old), Some(new)) if old != new => format!("renamed {old} → {new}"),
        (Some(_), Some(name)) => format!("changed {name}"),
        (Some(name), None) => format!("deleted {name}"),
        (None, name) => format!("added {}", name.unwrap_or_default()),
    };
    let is_plain_change =
        modes.is_none() && old.as_ref().map(|it| &it.name) == new.as_ref().map(|it| &it.name);
    let mut out = screen.paint(Tone::Strong, title) + "\n";
    if let Some([old, new]) = modes {
        out += &format!("  mode {} → {}\n", shown(&old), shown(&new));
    }
    for (side, version) in [("old", &old), ("new", &new)] {
        if let Some(error) = version.as_ref().and_then(Version::damage) {
            let warning = screen.paint(Tone::Warning, format!("the {side} file can't be read:"));
            out += &format!("{warning} {error}\n");
        }
    }

    let mut needs_text = [&old, &new].into_iter().flatten().any(|it| !it.is_recorded || it.run.is_err());
    let [(old_bytes, old), (new_bytes, new)] = [old, new].map(|version| match version {
        Some(version) => (version.bytes, version.run.ok()),
        None => (Vec::new(), None),
    });
    match (old, new) {
        (Some(old), Some(new)) => {
            let diff = Diff::new(old, new);
            needs_text |= diff.is_identical();
            // The comparison's own heading names the file.
            if !needs_text && is_plain_change {
                out.clear();
            }
            out += &compare(&diff);
        }
        (None, Some(run)) if !needs_text => out += &added(screen, &run),
        (None, Some(run)) | (Some(run), None) => out += &(headline(screen, &run) + "\n"),
        (None, None) => {}
    }
    if needs_text {
        out += &text_diff(screen, &plain_text(&old_bytes), &plain_text(&new_bytes));
    }
    out + "\n"
}

fn added(screen: Screen, report: &Report) -> String {
    let exchanges = report.run.exchanges();
    let mut lines = vec![headline(screen, report)];
    lines.extend(exchanges.iter().take(MOST_ADDED_ROWS).map(|it| row::line(screen, Tone::New, it, None)));
    if let left @ 1.. = exchanges.len().saturating_sub(MOST_ADDED_ROWS) {
        lines.push(screen.paint(Tone::Faint, format!("… {}", counted(left, "more exchange"))));
    }
    lines.join("\n") + "\n"
}

fn plain_text(bytes: &[u8]) -> String {
    let line = |line: &[u8]| {
        visible_with_tabs(line.strip_suffix(b"\r\n").or(line.strip_suffix(b"\n")).unwrap_or(line)) + "\n"
    };
    bytes.split_inclusive(|&byte| byte == b'\n').map(line).collect()
}

fn text_diff(screen: Screen, old: &str, new: &str) -> String {
    let is_shared = |(a, b): &(&str, &str)| a == b;
    let head = old.lines().zip(new.lines()).take_while(is_shared).count();
    let tail = old.lines().rev().zip(new.lines().rev()).take_while(is_shared).count();
    if [old, new].iter().any(|text| text.lines().count() > head + tail + MOST_TEXT_LINES) {
        return "The text differs in too many lines to show; `git diff --no-ext-diff` shows them.\n"
            .to_owned();
    }
    let diff = TextDiff::configure().algorithm(Algorithm::Myers).diff_lines(old, new);
    let mut lines = Vec::new();
    for hunk in diff.unified_diff().iter_hunks() {
        lines.push(screen.paint(Tone::Faint, hunk.header()));
        lines.extend(hunk.iter_changes().map(|change| {
            let tone = match change.tag() {
                ChangeTag::Delete => Tone::Old,
                ChangeTag::Insert => Tone::New,
                ChangeTag::Equal => Tone::Plain,
            };
            screen.paint(tone, format_args!("{}{}", change.tag(), change.value().trim_end_matches('\n')))
        }));
    }
    lines.iter().flat_map(|line| [line, "\n"]).collect()
}

/// The text that `git show` and `git log -p` compare: the outcome first, then an exchange to a line.
/// Queries have no numbers here, or one more query would change every line after it.
pub(crate) fn textconv(version: &Version) -> String {
    let run = match &version.run {
        Ok(run) => run,
        Err(error) if version.bytes.is_empty() => return format!("{error}\n"),
        Err(_) => return plain_text(&version.bytes),
    };
    let (file, judgement) = (&run.run.transcript, &run.run.judgement);
    let facts = [
        ("verdict", Some(judgement.verdict.to_string())),
        ("message", non_empty(&judgement.message).map(str::to_owned)),
        ("score", file.result.score.map(|score| score.to_string())),
        ("queries", Some(judgement.queries.to_string())),
        ("budget", judgement.budget.map(|budget| budget.to_string())),
    ];
    let warnings = run.disagreements.iter().map(|(message, _)| ("warning", Some(message.clone())));
    let fact = |(name, value): (&str, Option<String>)| Some(format!("{name}: {}\n", clipped(&value?, 600)));
    let mut out: String = facts.into_iter().chain(warnings).filter_map(fact).collect();
    if !version.is_recorded {
        return out + &plain_text(&version.bytes);
    }
    out += &other_fields(version);
    out += "exchanges:\n";
    for exchange in run.run.exchanges().iter() {
        // A long line is wrapped, so that git shows the part that changed, and where it is.
        out += "  ";
        for (index, word) in row::words(exchange).enumerate() {
            if index % TOKENS_PER_LINE != 0 {
                out.push(' ');
            } else if index > 0 {
                out += &format!("\n    …({index} before) ");
            }
            out += &visible(word);
        }
        out.push('\n');
    }
    out
}

/// The rest of a recorded file's header, as it stands there: the case, the solver and so on.
fn other_fields(version: &Version) -> String {
    const TOLD: [&str; 6] = ["version:", "verdict:", "message:", "score:", "queries:", "budget:"];
    let end = memchr::memmem::find(&version.bytes, b"\n    events: [").unwrap_or(version.bytes.len());
    let header = plain_text(&version.bytes[..end]);
    let fields = header.lines().filter_map(|line| line.strip_prefix("    "));
    let fields = fields.filter(|field| !TOLD.iter().any(|told| field.starts_with(told)));
    fields.flat_map(|field| [field.strip_suffix(',').unwrap_or(field), "\n"]).collect()
}

pub(crate) fn setup(steps: &[Step], change: SetupChange) -> String {
    let (verb, ending) = match (change, steps.iter().any(|step| step.is_changed)) {
        (SetupChange::Add, true) => {
            ("added", "git diff, git show and git log -p now show transcripts through toolkit.")
        }
        (SetupChange::Add, false) => ("", "This repository is already set up; nothing changed."),
        (SetupChange::Remove, true) => ("removed", "git shows transcripts as plain text again."),
        (SetupChange::Remove, false) => ("", "This repository was not set up; nothing changed."),
    };
    let line = |step: &Step| format!("{}: {verb} {}\n", shown(&step.file), visible(&step.setting));
    steps.iter().filter(|step| step.is_changed).map(line).collect::<String>() + ending + "\n"
}
