//! One run or two as rows: all of them, or those around the place that matters.

use std::ops::Range;

use serde::Serialize;
use similar::DiffTag;

use super::data::{RunData, fault_index};
use crate::ops::diff::Diff;
use crate::ops::run::Run;
use crate::render::Extent;

/// The rows of a clipped conversation, and how many of them come before its first change or its fault.
const CLIPPED_ROWS: usize = 40;
const ROWS_BEFORE: usize = 8;

/// A stretch of rows: how many exchanges each run has in it, and whether they agree.
#[derive(Serialize)]
struct Stretch {
    same: bool,
    lengths: Vec<usize>,
}

impl Stretch {
    fn rows(&self) -> usize {
        self.lengths.iter().copied().max().unwrap_or(0)
    }
}

/// What `scripts/viewer.js` opens.
#[derive(Serialize)]
pub(super) struct ViewerData<'a> {
    pub runs: Vec<RunData<'a>>,
    stretches: Vec<Stretch>,
}

impl<'a> ViewerData<'a> {
    pub fn of_run(run: &'a Run, extent: Extent) -> Self {
        Self::new(&[run], vec![Stretch { same: true, lengths: vec![run.exchanges().len()] }], extent)
    }

    pub fn of_diff(diff: &'a Diff, extent: Extent) -> Self {
        // The same lines may be cut into more exchanges on one side, if only one has rules.
        if diff.divergence.is_none() {
            let lengths = vec![diff.old.run.exchanges().len(), diff.new.run.exchanges().len()];
            return Self::new(&[&diff.old.run, &diff.new.run], vec![Stretch { same: true, lengths }], extent);
        }
        let stretches = diff.alignment.iter().map(|step| Stretch {
            same: step.tag() == DiffTag::Equal,
            lengths: vec![step.old_range().len(), step.new_range().len()],
        });
        Self::new(&[&diff.old.run, &diff.new.run], stretches.collect(), extent)
    }

    fn new(runs: &[&'a Run], mut stretches: Vec<Stretch>, extent: Extent) -> Self {
        // A fault that is in no line gets a row of its own.
        let ends = runs.iter().map(|run| usize::from(fault_index(run) == Some(run.exchanges().len())));
        let same = runs.iter().all(|run| run.verdict() == runs[0].verdict());
        stretches.push(Stretch { same, lengths: ends.collect() });
        let rows = match extent {
            Extent::Whole => 0..usize::MAX,
            Extent::Clipped => {
                let start = first_row(runs[runs.len() - 1], &stretches);
                start..start + CLIPPED_ROWS
            }
        };
        let (stretches, parts) = cut(stretches, &rows, runs.len());
        let runs = runs.iter().zip(parts).map(|(run, part)| RunData::new(run, part, extent)).collect();
        Self { runs, stretches }
    }
}

/// A little before the first change, unless the rows would then stop short of the newest run's fault.
fn first_row(newest: &Run, stretches: &[Stretch]) -> usize {
    let (mut row, mut exchange, mut change, mut fault) = (0, 0, None, None);
    let at_fault = fault_index(newest);
    for stretch in stretches {
        let length = stretch.lengths.last().copied().unwrap_or(0);
        if !stretch.same && stretch.rows() > 0 {
            change = change.or(Some(row));
        }
        if let Some(index) = at_fault.filter(|index| (exchange..exchange + length).contains(index)) {
            fault = Some(row + index - exchange);
        }
        (row, exchange) = (row + stretch.rows(), exchange + length);
    }
    let start = change.or(fault).unwrap_or(0).saturating_sub(ROWS_BEFORE);
    match fault {
        Some(fault) if !(start..start + CLIPPED_ROWS).contains(&fault) => fault.saturating_sub(ROWS_BEFORE),
        _ => start,
    }
}

/// What lies within `rows`: the stretches, and for each run its exchanges.
fn cut(mut stretches: Vec<Stretch>, rows: &Range<usize>, runs: usize) -> (Vec<Stretch>, Vec<Range<usize>>) {
    let mut parts = vec![0..0; runs];
    let mut first_row = 0;
    for stretch in &mut stretches {
        let next_row = first_row + stretch.rows();
        for (length, part) in stretch.lengths.iter_mut().zip(&mut parts) {
            let [before, through] =
                [rows.start, rows.end].map(|row| row.saturating_sub(first_row).min(*length));
            *part = part.start + before..part.end + through;
            *length = through - before;
        }
        first_row = next_row;
    }
    stretches.retain(|stretch| stretch.rows() > 0);
    (stretches, parts)
}
