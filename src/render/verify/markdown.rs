//! The report as a pull request comment. Text from the package stands only in code.

use super::account::{headline, outcome, sections};
use super::section::{Replayer, SectionLine};
use super::sheet::{Cell, Sheet};
use crate::base::text::{counted, visible};
use crate::ops::verify::Verification;
use crate::render::Tone;
use crate::render::markdown::code;

/// GitHub takes 65,536 characters.
const MOST_BYTES: usize = 64_000;

pub(crate) fn markdown(verification: &Verification, replayer: &Replayer) -> String {
    let name = code(&visible(&verification.package.name));
    let mut out = format!("### {name}: {}\n\n{}\n\n", outcome(verification).0, headline(verification));
    let sheet = Sheet::new(verification);
    let rule: Vec<&str> =
        sheet.titles.iter().map(|title| if title.is_number { "---:" } else { "---" }).collect();
    out += &format!("{}| {} |\n", row(&sheet.titles), rule.join(" | "));

    let mut parts: Vec<String> = sheet.rows.iter().map(|cells| row(cells)).collect();
    for section in sections(verification, replayer) {
        let text = section.lines.iter().map(SectionLine::text).collect::<Vec<_>>().join("\n");
        let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
        let fence = "`".repeat(longest_run.max(2) + 1);
        parts.push(format!("\n**{}**\n\n{fence}text\n{text}\n{fence}\n", code(&section.title)));
    }
    for (index, part) in parts.iter().enumerate() {
        if out.len() + part.len() > MOST_BYTES {
            return format!(
                "{out}\nA comment has no room for {}.\n",
                counted(parts.len() - index, "more part")
            );
        }
        out += part;
    }
    out
}

fn row(cells: &[Cell]) -> String {
    let text = |cell: &Cell| match cell.tone {
        _ if cell.text.is_empty() => String::new(),
        _ if cell.is_quotation => code(&cell.text),
        Tone::Bad => format!("**{}**", cell.whole_text()),
        _ => cell.whole_text(),
    };
    format!("| {} |\n", cells.iter().map(text).collect::<Vec<_>>().join(" | "))
}
