//! Lines up two lists of exchanges. The work is bounded by size, never by time, so it always agrees.

use std::collections::HashMap;

use similar::{Algorithm, DiffOp, capture_diff_slices};

use crate::turns::{Exchange, Exchanges};

/// Up to this many exchanges Myers is quick on any input.
const MYERS_LIMIT: usize = 10_000;

pub(super) fn align<'a>(old: &'a Exchanges, new: &'a Exchanges) -> Vec<DiffOp> {
    let has_tests = old.tests().is_some() && new.tests().is_some();
    let mut ids = HashMap::with_capacity(old.len());
    let [mut old_ids, mut new_ids] = [old, new].map(|side| {
        // An exchange matches only one of its own test.
        let id = |exchange: Exchange<'a>| {
            let fresh = ids.len() as u64;
            *ids.entry((exchange.test() * usize::from(has_tests), exchange)).or_insert(fresh)
        };
        side.iter().map(id).collect::<Vec<u64>>()
    });
    let head = old_ids.iter().zip(&new_ids).take_while(|(a, b)| a == b).count();
    let tail =
        old_ids[head..].iter().rev().zip(new_ids[head..].iter().rev()).take_while(|(a, b)| a == b).count();
    if old.len() + new.len() - 2 * (head + tail) <= MYERS_LIMIT {
        return capture_diff_slices(Algorithm::Myers, &old_ids, &new_ids);
    }
    // Hunt takes time for each pair that matches. Once repeats are numbered, each item has one at most.
    for side in [&mut old_ids, &mut new_ids] {
        let mut repeats = vec![0u64; ids.len()];
        let end = side.len() - tail;
        for id in &mut side[head..end] {
            repeats[*id as usize] += 1;
            *id |= repeats[*id as usize] << 32;
        }
    }
    capture_diff_slices(Algorithm::Hunt, &old_ids, &new_ids)
}
