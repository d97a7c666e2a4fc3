//! An exchange on one line, clipped round what changed.

use similar::{Algorithm, DiffOp, capture_diff_slices};

use super::{Screen, Tone};
use crate::base::text::{clipped, tokens};
use crate::turns::Exchange;

/// Longer lists are arrays, whose tokens are compared by position.
const ALIGNED_TOKENS: usize = 64;
/// Tokens shown before the first change, when the start must be cut.
const LEAD: usize = 3;

/// A run of printable text, and whether it differs from the other side.
pub(crate) struct Piece {
    pub text: String,
    pub is_changed: bool,
}

/// The exchange as "query → reply" in about `width` characters, marked against `other`.
pub(crate) fn pieces(exchange: Exchange, other: Option<Exchange>, width: usize) -> Vec<Piece> {
    let plain = |text: &str| Piece { text: text.to_owned(), is_changed: false };
    if exchange.is_next_pass() {
        return vec![plain("--- next pass ---")];
    }
    let (query, reply): (Vec<_>, Vec<_>) =
        (exchange.solver_tokens().collect(), exchange.jury_tokens().collect());
    let length = |tokens: &[&[u8]]| tokens.iter().take(width).map(|token| token.len() + 1).sum::<usize>();
    let query_width = width.saturating_sub(length(&reply) + 2).max(width / 2);
    let reply_width = width.saturating_sub(length(&query) + 2).max(width / 2);
    let mut row = clip(&query, other.map(|other| other.solver_tokens().collect()), query_width);
    if !reply.is_empty() {
        row.push(plain("→"));
        row.extend(clip(&reply, other.map(|other| other.jury_tokens().collect()), reply_width));
    }
    row
}

/// All of the exchange, as the words of "query → reply".
pub(super) fn words(exchange: Exchange<'_>) -> Vec<&[u8]> {
    if exchange.is_next_pass() {
        return tokens(b"(next pass)").collect();
    }
    let arrow = (!exchange.jury_events().is_empty()).then_some("→".as_bytes());
    exchange.solver_tokens().chain(arrow).chain(exchange.jury_tokens()).collect()
}

fn changed_tokens(own: &[&[u8]], other: &[&[u8]]) -> Vec<bool> {
    if own.len() == other.len() || own.len().max(other.len()) > ALIGNED_TOKENS {
        return own.iter().enumerate().map(|(at, token)| other.get(at) != Some(token)).collect();
    }
    let mut changed = vec![true; own.len()];
    for op in capture_diff_slices(Algorithm::Myers, own, other) {
        if let DiffOp::Equal { old_index, len, .. } = op {
            changed[old_index..old_index + len].fill(false);
        }
    }
    changed
}

fn clip(tokens: &[&[u8]], other: Option<Vec<&[u8]>>, width: usize) -> Vec<Piece> {
    let changed = other.as_ref().map_or_else(Vec::new, |other| changed_tokens(tokens, other));
    // Where the other side is merely longer, the change is at the end of this one.
    let is_prefix = other.as_ref().is_some_and(|other| other.len() > tokens.len());
    let focus = changed.iter().position(|&it| it).unwrap_or(if is_prefix {
        tokens.len().saturating_sub(1)
    } else {
        0
    });
    let fits = |from: usize, to: usize| {
        tokens[from..to].iter().map(|token| token.len() + 1).sum::<usize>() <= width * 3 / 4
    };
    let upto_focus = tokens.len().min(focus + 1);
    let start = (0..=focus)
        .filter(|&start| start == 0 || start + LEAD >= focus)
        .find(|&start| fits(start, upto_focus))
        .unwrap_or(focus);

    let mut row: Vec<Piece> = Vec::new();
    let mut push = |text: String, is_changed: bool| match row.last_mut() {
        Some(last) if last.is_changed == is_changed => last.text.extend([" ", &text]),
        _ => row.push(Piece { text, is_changed }),
    };
    let mut used = 0;
    if start > 0 {
        let skipped = format!("…({start} before)");
        used = skipped.len();
        push(skipped, false);
    }
    for (at, token) in tokens.iter().enumerate().skip(start) {
        let counterpart = other.as_ref().and_then(|other| other.get(at)).filter(|_| at == focus);
        let text = clip_token(token, counterpart.copied(), width.max(16));
        used += text.chars().count() + 1;
        if used > width && at > focus && at + 1 < tokens.len() || used > 2 * width && at > focus {
            push(format!("…({} more)", tokens.len() - at), changed.iter().skip(at).any(|&it| it));
            break;
        }
        push(text, changed.get(at) == Some(&true));
    }
    row
}

/// A token may itself be a long string, which is then cut round its first changed byte.
fn clip_token(token: &[u8], other: Option<&[u8]>, width: usize) -> String {
    let shared = other.map_or(0, |other| token.iter().zip(other).take_while(|(a, b)| a == b).count());
    if token.len() <= width || shared < width / 2 || Some(token) == other {
        return clipped(token, width);
    }
    let start = (0..=shared - width / 4).rfind(|&at| token[at] & 0xc0 != 0x80).unwrap_or(0);
    format!("…{}", clipped(&token[start..], width - 1))
}

pub(crate) fn painted(screen: Screen, tone: Tone, pieces: &[Piece]) -> String {
    let paint = |piece: &Piece| {
        if piece.is_changed { screen.mark(tone, &piece.text) } else { screen.paint(tone, &piece.text) }
    };
    pieces.iter().map(paint).collect::<Vec<_>>().join(" ")
}

/// A query's number, and nothing for other exchanges.
pub(crate) fn label(exchange: Exchange) -> String {
    if exchange.is_query() { exchange.number().to_string() } else { String::new() }
}

/// A whole line: a sign for `Old` and `New`, the query's number, and the exchange.
pub(crate) fn line(screen: Screen, tone: Tone, exchange: Exchange, other: Option<Exchange>) -> String {
    let sign = match tone {
        Tone::Old => '-',
        Tone::New => '+',
        _ => ' ',
    };
    let gutter = format!("{sign} {:>5}", label(exchange));
    let gutter = screen.paint(if tone == Tone::Plain { Tone::Faint } else { tone }, gutter);
    format!(
        "{gutter}  {}",
        painted(screen, tone, &pieces(exchange, other, screen.width.saturating_sub(24).max(24)))
    )
}
