//! A package's runs as a table, with a summary under it.

use unicode_width::UnicodeWidthStr;

use super::{Screen, Tone, report};
use crate::base::limits::MIB;
use crate::base::paths::shown;
use crate::base::text::{clipped, counted, visible};
use crate::base::verdict::Verdict;
use crate::ops::package::{PackageRecording, PackageRun};
use crate::ops::report::Report;

const TITLES: [&str; 6] = ["case", "verdict", "queries", "score", "CPU", "memory"];
const VERDICT: usize = 1;
/// The message gets what is left of the terminal's width, but no less than this.
const NARROWEST_MESSAGE: usize = 40;

pub(crate) fn table(screen: Screen, recording: &PackageRecording, runs: &[PackageRun]) -> String {
    let rows: Vec<_> = runs.iter().map(cells).collect();
    // A column with nothing in it is left out.
    let widths: [usize; 6] = std::array::from_fn(|column| {
        let widest = rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
        if widest == 0 { 0 } else { widest.max(TITLES[column].len()) }
    });
    let used: usize = widths.iter().filter(|&&width| width > 0).map(|width| width + 2).sum();
    let line = |row: [&str; 6], verdict: Option<Verdict>, message: &str| {
        let mut line = String::new();
        for (column, text) in row.into_iter().enumerate().filter(|&(column, _)| widths[column] > 0) {
            let padding = " ".repeat(widths[column] - text.width());
            line += &match verdict {
                Some(verdict) if column == VERDICT => format!("{}{padding}  ", screen.verdict(verdict)),
                _ if column <= VERDICT => format!("{text}{padding}  "),
                _ => format!("{padding}{text}  "),
            };
        }
        line += &clipped(message, screen.width.saturating_sub(used).max(NARROWEST_MESSAGE));
        line.trim_end().to_owned()
    };

    let mut lines = vec![screen.paint(Tone::Faint, line(TITLES, None, ""))];
    for (run, row) in runs.iter().zip(&rows) {
        let (verdict, message) = match &run.report {
            Ok(report) => (Some(report.verdict()), report.run.judgement.message.as_str()),
            Err(error) => (None, error.message()),
        };
        lines.push(line(row.each_ref().map(String::as_str), verdict, message));
    }
    lines.push(String::new());
    lines.extend(summary(screen, recording, runs));
    // The table clips its message, and has no room for stderr.
    let mut reports = runs.iter().filter_map(|run| run.report.as_ref().ok());
    let failure = reports.find(|report| !report.verdict().passes()).map(|report| {
        let name = report.output.as_deref().map(shown).unwrap_or_default();
        format!("\nfirst failure: {name}\n{}", report::explanation(screen, report).join("\n"))
    });
    lines.extend(failure);
    lines.join("\n") + "\n"
}

fn cells(run: &PackageRun) -> [String; 6] {
    let name = visible(&run.case.name).into_owned();
    let Ok(report) = &run.report else { return [&name, "error", "", "", "", ""].map(str::to_owned) };
    let usage = report.run.observed.as_ref().map(|observed| observed.usage);
    let peak = usage.map(|usage| usage.peak_bytes).filter(|&bytes| bytes > 0);
    [
        Some(name),
        Some(report.verdict().to_string()),
        Some(report.run.judgement.queries.to_string()),
        report.run.score().map(|score| clipped(&score.to_string(), 12)),
        usage.map(|usage| format!("{:.2} s", usage.cpu.as_secs_f64())),
        peak.map(|bytes| format!("{:.1} MiB", bytes as f64 / MIB as f64)),
    ]
    .map(Option::unwrap_or_default)
}

fn summary(screen: Screen, recording: &PackageRecording, runs: &[PackageRun]) -> Vec<String> {
    let package = &recording.judge.package;
    let reports: Vec<&Report> = runs.iter().filter_map(|run| run.report.as_ref().ok()).collect();
    let mut tally: Vec<(Verdict, usize)> = Vec::new();
    for report in &reports {
        match tally.iter_mut().find(|(verdict, _)| *verdict == report.verdict()) {
            Some((_, count)) => *count += 1,
            None => tally.push((report.verdict(), 1)),
        }
    }
    let mut parts: Vec<_> =
        tally.iter().map(|&(verdict, count)| format!("{count} {}", screen.verdict(verdict))).collect();
    let not_run = package.cases.len() - reports.len();
    parts.extend((not_run > 0).then(|| screen.paint(Tone::Bad, format!("{not_run} not run"))));

    let most = reports.iter().map(|report| report.run.judgement.queries).max();
    let facts = [
        most.map(|most| format!("at most {}", counted(most, "query"))),
        reports
            .first()
            .and_then(|report| report.run.solver())
            .map(|solver| format!("solver: {}", clipped(solver, 80))),
        (!package.without_input.is_empty()).then(|| {
            format!("skipped, with no .in file: {}", clipped(&package.without_input.join(", "), 200))
        }),
        (!reports.is_empty()).then(|| {
            format!("wrote {} under {}", counted(reports.len(), "transcript"), shown(recording.folder))
        }),
    ];
    let headline =
        format!("{}: {}: {}", visible(&package.name), counted(package.cases.len(), "case"), parts.join(", "));
    [headline].into_iter().chain(facts.into_iter().flatten().map(|fact| format!("  {fact}"))).collect()
}
