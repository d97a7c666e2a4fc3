//! Aligned exchanges: old above new, or side by side where there is room.

use super::diff::Pair;
use super::{Screen, Tone, row};

/// The narrowest terminal that gets two columns.
const SIDE_BY_SIDE: usize = 120;

pub(super) fn lines(screen: Screen, pairs: &[Pair]) -> Vec<String> {
    let stacked = |pair: &Pair| {
        let [old, new] = sides(screen, pair);
        old.filter(|_| pair.is_changed).into_iter().chain(new)
    };
    let wide = (screen.width >= SIDE_BY_SIDE).then(|| side_by_side(screen, pairs)).flatten();
    wide.unwrap_or_else(|| pairs.iter().flat_map(stacked).collect())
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
