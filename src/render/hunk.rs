//! Aligned exchanges: old above new, or side by side where there is room.

use similar::{DiffOp, DiffTag, group_diff_ops};

use super::{Screen, Tone, row};
use crate::ops::diff::Diff;
use crate::turns::Exchange;

const CONTEXT: usize = 2;
/// The narrowest terminal that gets two columns.
const SIDE_BY_SIDE: usize = 120;

/// An old exchange and the new one that stands in its place. One may be missing.
pub(super) struct Pair<'a> {
    old: Option<Exchange<'a>>,
    new: Option<Exchange<'a>>,
    is_changed: bool,
}

pub(super) fn hunks(diff: &Diff) -> Vec<Vec<DiffOp>> {
    group_diff_ops(diff.alignment.clone(), CONTEXT)
}

pub(super) fn pairs<'a>(hunk: &[DiffOp], diff: &'a Diff) -> impl Iterator<Item = Pair<'a>> {
    hunk.iter().flat_map(move |op| {
        let (tag, old_range, new_range) = op.as_tag_tuple();
        (0..old_range.len().max(new_range.len())).map(move |at| Pair {
            old: old_range.clone().nth(at).and_then(|index| diff.old.run.exchanges().get(index)),
            new: new_range.clone().nth(at).and_then(|index| diff.new.run.exchanges().get(index)),
            is_changed: tag != DiffTag::Equal,
        })
    })
}

pub(super) fn lines(screen: Screen, pairs: &[Pair]) -> Vec<String> {
    let test = |pair: &Pair| pair.new.or(pair.old).and_then(Exchange::test_title);
    let mut lines = Vec::new();
    for pairs in pairs.chunk_by(|one, next| test(one) == test(next)) {
        lines.extend(test(&pairs[0]).map(|title| screen.paint(Tone::Faint, format!("  {title}"))));
        lines.extend(lines_of_a_test(screen, pairs));
    }
    lines
}

fn lines_of_a_test(screen: Screen, pairs: &[Pair]) -> Vec<String> {
    if screen.width >= SIDE_BY_SIDE
        && let Some(lines) = side_by_side(screen, pairs)
    {
        return lines;
    }
    let stacked = |pair: &Pair| match sides(screen, pair) {
        [_, new] if !pair.is_changed => [None, new],
        both => both,
    };
    pairs.iter().flat_map(stacked).flatten().collect()
}

/// A line for each side that there is, marked against the other.
fn sides(screen: Screen, pair: &Pair) -> [Option<String>; 2] {
    [(Tone::Old, pair.old, pair.new), (Tone::New, pair.new, pair.old)].map(|(tone, own, other)| {
        let (tone, other) = if pair.is_changed { (tone, other) } else { (Tone::Plain, None) };
        own.map(|own| row::line(screen, tone, own, other))
    })
}

/// `None` if some change can't be shown in half the width.
fn side_by_side(screen: Screen, pairs: &[Pair]) -> Option<Vec<String>> {
    let column = (screen.width - 3) / 2;
    // A line keeps its change whatever the width, so it may come out wider than was asked.
    let fitted = |pair| {
        let tries = [column + 16, column + 8, column, column * 3 / 4, column / 2].into_iter();
        let mut drawn =
            tries.map(|width| sides(Screen { width, ..screen }, pair).map(Option::unwrap_or_default));
        drawn.find(|row| row.iter().all(|side| Screen::width_of(side) <= column))
    };
    let rows: Vec<[String; 2]> = pairs.iter().map(fitted).collect::<Option<_>>()?;
    let left = rows.iter().map(|[old, _]| Screen::width_of(old)).max()?.max(column / 2);
    let bar = screen.paint(Tone::Faint, "│");
    let line = |[old, new]: &[String; 2]| format!("{} {bar} {new}", Screen::padded(old, left));
    Some(rows.iter().map(|row| line(row).trim_end().to_owned()).collect())
}
