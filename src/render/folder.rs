//! A comparison of two folders for the terminal: one table, the totals, then the worst cases.

use super::{Screen, Tone, cases, diff};
use crate::base::error::Result;
use crate::base::paths::shown;
use crate::base::text::counted;
use crate::ops::diff::{FolderDiff, Status};

/// More unchanged cases than this are only counted.
pub(super) const MOST_SAME_ROWS: usize = 20;
const MOST_DETAILS: usize = 3;

/// `is_full` lists every case, and shows every change in full.
pub(crate) fn terminal(screen: Screen, folder: &FolderDiff, is_full: bool) -> Result<String> {
    let heading = format!("{} → {}", shown(&folder.old.label), shown(&folder.new.label));
    let mut lines = vec![screen.paint(Tone::Strong, heading)];
    lines.extend(table(screen, folder, is_full).into_iter().map(|row| format!("  {row}")));
    lines.push(String::new());
    lines.extend(summary(screen, folder).into_iter().map(|(name, value)| format!("  {name:9} {value}")));
    let mut out = lines.join("\n") + "\n";

    let most = if is_full { usize::MAX } else { MOST_DETAILS };
    for case in folder.worst_first().into_iter().filter(|case| case.status == Status::Changed).take(most) {
        out.extend(["\n", &diff::terminal(screen, &folder.detail(case)?, None, is_full)]);
    }
    if let Some(left) = folder.count(Status::Changed).checked_sub(most).filter(|&left| left > 0) {
        out.extend(["\n", &diff::not_shown(screen, counted(left, "more changed case")), "\n"]);
    }
    Ok(out)
}

pub(super) fn summary(screen: Screen, folder: &FolderDiff) -> Vec<(&'static str, String)> {
    let worst = folder.worst_regression().map_or_else(
        || "no regression".to_owned(),
        |case| format!("{}: {}", cases::name(case), cases::regression(screen, case)),
    );
    let mut rows =
        vec![("result", cases::tally(folder)), ("total", cases::totals(screen, folder)), ("worst", worst)];
    rows.extend(folder.gate.map(|gate| ("gate", cases::gate(screen, gate, &folder.cases))));
    rows
}

pub(super) fn table(screen: Screen, folder: &FolderDiff, is_full: bool) -> Vec<String> {
    let lists_same = is_full || folder.count_quiet() <= MOST_SAME_ROWS;
    let listed = folder.worst_first().into_iter().filter(|case| lists_same || !case.is_quiet());
    let mut rows =
        vec![["case", "verdict", "queries", "change"].map(|title| screen.paint(Tone::Faint, title))];
    rows.extend(listed.map(|case| {
        let tone = match case.status {
            _ if case.is_quiet() => Tone::Faint,
            _ if folder.gate.is_some_and(|gate| gate.stops(case)) => Tone::Bad,
            Status::Changed if case.counts().is_some() => Tone::Plain,
            _ => Tone::Warning,
        };
        let note = screen.paint(tone, cases::note(case, folder.gate));
        [cases::name(case), cases::verdicts(screen, case), cases::queries(screen, case), note]
    }));
    let widths = [0, 1, 2].map(|at| rows.iter().map(|row| Screen::width_of(&row[at])).max().unwrap_or(0));
    let line = |row: &[String; 4]| {
        let padded = row.iter().zip(widths).map(|(cell, width)| Screen::padded(cell, width + 2));
        let (start, note) = (padded.collect::<String>(), &row[3]);
        // Better a line of its own than a note that the terminal cuts in two.
        match screen.has_edge && 2 + Screen::width_of(&start) + Screen::width_of(note) > screen.width {
            true => vec![start.trim_end().to_owned(), format!("    {note}")],
            false => vec![start + note],
        }
    };
    let mut lines: Vec<String> = rows.iter().flat_map(line).collect();
    if !lists_same {
        lines.push(diff::not_shown(screen, counted(folder.count_quiet(), "unchanged case")));
    }
    lines
}
