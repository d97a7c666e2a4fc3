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
                let start = focus(runs[runs.len() - 1], &stretches).saturating_sub(ROWS_BEFORE);
                start..start + CLIPPED_ROWS
            }
        };
        let (stretches, parts) = cut(stretches, &rows, runs.len());
        let runs = runs.iter().zip(parts).map(|(run, part)| RunData::new(run, part, extent)).collect();
        Self { runs, stretches }
    }
}

/// The row of the first change, else of the fault, else the first.
fn focus(newest: &Run, stretches: &[Stretch]) -> usize {
    match stretches.iter().position(|stretch| !stretch.same && stretch.rows() > 0) {
        Some(change) => stretches[..change].iter().map(Stretch::rows).sum(),
        None => fault_index(newest).unwrap_or(0),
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
