//! The report for a terminal.

use unicode_width::UnicodeWidthStr;

use super::account::{headline, outcome, sections};
use super::section::{Replayer, SectionLine};
use super::sheet::{Cell, Sheet};
use crate::base::text::visible;
use crate::ops::verify::Verification;
use crate::render::{Screen, Tone};

pub(crate) fn terminal(screen: Screen, verification: &Verification, replayer: &Replayer) -> String {
    let name = screen.paint(Tone::Strong, visible(&verification.package.name));
    let mut lines = vec![format!("{name}: {}", headline(verification)), String::new()];
    lines.extend(table(screen, &Sheet::new(verification)));
    for section in sections(verification, replayer) {
        lines.extend([String::new(), screen.paint(section.tone, &section.title)]);
        for line in &section.lines {
            lines.push(match line {
                SectionLine::Words(text) => format!("  {text}"),
                SectionLine::Command(text) => format!("    {text}"),
            });
        }
    }
    let (outcome, tone) = outcome(verification);
    lines.extend([String::new(), screen.paint(tone, outcome)]);
    lines.join("\n") + "\n"
}

fn table(screen: Screen, sheet: &Sheet) -> Vec<String> {
    let rows: Vec<&Vec<Cell>> = [&sheet.titles].into_iter().chain(&sheet.rows).collect();
    let width_of = |column: usize| rows.iter().map(|row| row[column].whole_text().width()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..sheet.titles.len()).map(width_of).collect();
    let line = |row: &&Vec<Cell>| {
        let mut line = String::new();
        for (cell, width) in row.iter().zip(&widths) {
            let text = cell.whole_text();
            let padding = " ".repeat(width - text.width());
            let text = if text.is_empty() { text } else { screen.paint(cell.tone, &text) };
            line += &if cell.is_number { format!("{padding}{text}  ") } else { format!("{text}{padding}  ") };
        }
        line.trim_end().to_owned()
    };
    rows.iter().map(line).collect()
}
