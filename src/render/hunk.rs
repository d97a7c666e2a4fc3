//! Aligned exchanges: old above new, or side by side where there is room.

use super::diff::Pair;
use super::{Look, Tone, row};
use crate::transcript::Exchange;

/// The narrowest terminal that gets two columns.
const SIDE_BY_SIDE: usize = 120;

pub(super) fn lines(look: Look, pairs: &[Pair]) -> Vec<String> {
    let wide = (look.width >= SIDE_BY_SIDE).then(|| side_by_side(look, pairs)).flatten();
    wide.unwrap_or_else(|| pairs.iter().flat_map(|pair| sides(pair, stacked(look, pair))).flatten().collect())
}

type Drawn = Option<String>;

/// Draws each side that there is, given its tone and what to mark it against.
fn sides(pair: &Pair, draw: impl Fn(Tone, Exchange, Option<Exchange>) -> Drawn) -> [Drawn; 2] {
    [(Tone::Old, pair.old, pair.new), (Tone::New, pair.new, pair.old)]
        .map(|(tone, own, other)| own.and_then(|own| draw(tone, own, other)))
}

fn stacked(look: Look, pair: &Pair) -> impl Fn(Tone, Exchange, Option<Exchange>) -> Drawn {
    let is_changed = pair.is_changed;
    move |tone, own, other| match tone {
        _ if is_changed => Some(row::line(look, tone, own, other)),
        Tone::New => Some(row::line(look, Tone::Plain, own, None)),
        _ => None,
    }
}

/// `None` if some change can't be shown in half the width.
fn side_by_side(look: Look, pairs: &[Pair]) -> Option<Vec<String>> {
    let column = (look.width - 3) / 2;
    let mut rows = Vec::new();
    for pair in pairs {
        let [old, new] = sides(pair, |tone, own, other| {
            let (tone, other) = if pair.is_changed { (tone, other) } else { (Tone::Plain, None) };
            let drawn = [column + 8, column * 3 / 4, column / 2].into_iter();
            let mut drawn = drawn.map(|width| row::line(Look { width, ..look }, tone, own, other));
            drawn.find(|line| Look::width_of(line) <= column)
        });
        if old.is_some() != pair.old.is_some() || new.is_some() != pair.new.is_some() {
            return None;
        }
        rows.push([old.unwrap_or_default(), new.unwrap_or_default()]);
    }
    let left = rows.iter().map(|[old, _]| Look::width_of(old)).max()?.max(column / 2);
    let bar = look.paint(Tone::Faint, "│");
    let line =
        |[old, new]: &[String; 2]| format!("{} {bar} {new}", Look::padded(old, left)).trim_end().to_owned();
    Some(rows.iter().map(line).collect())
}
