//! The adaptive jury: of the two replies, it gives the one that leaves more arrays.
//!
//! Call a position's *anchor* the lowest position known to hold at least its value. A position
//! can't hold more than its anchor + 2, and if any array fits the replies, then one that is sorted
//! by anchor does. So the positions whose anchors lie in a window can be rearranged by themselves,
//! with the rest kept above and below them, and every arrangement counted there is a real array.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::deduce::{hand_out, rival};
use crate::builtins::shared::ones;
use crate::problem::Adversary;

/// Between anchors farther apart than this, the higher one wins with no count.
const NEAR: usize = 6;
/// How far the window reaches past the two anchors.
const MARGIN: usize = 4;
/// The most positions in a window: one for each anchor, and two carried in from above.
const WIDEST: usize = NEAR + 1 + 2 * MARGIN + 2;

pub(super) fn new(n: usize) -> Box<dyn Adversary> {
    Box::new(Majority {
        smaller: vec![BTreeSet::new(); n + 1],
        anchor: (0..=n).collect(),
        anchored_at: (0..=n).map(|position| vec![position]).collect(),
        anchored_up_to: (0..=n).collect(),
        ways: vec![0; 1 << WIDEST.min(n)],
    })
}

struct Majority {
    /// For each position, those that were said to hold less.
    smaller: Vec<BTreeSet<usize>>,
    anchor: Vec<usize>,
    anchored_at: Vec<Vec<usize>>,
    /// How many positions have this anchor or a lower one.
    anchored_up_to: Vec<usize>,
    /// Scratch space for [`Window::arrangements`], all zeros between calls.
    ways: Vec<u32>,
}

impl Adversary for Majority {
    fn reply(&mut self, query: &[usize]) -> Vec<usize> {
        let (i, j) = (query[0], query[1]);
        let (high, low) = if (self.anchor[i], i) > (self.anchor[j], j) { (i, j) } else { (j, i) };
        let (high, low) = if self.upset_leaves_more(high, low) { (low, high) } else { (high, low) };
        self.smaller[high].insert(low);
        self.lower_anchor(low, self.anchor[high]);
        vec![usize::from(high == i)]
    }

    fn settle(&mut self, answer: Option<&[usize]>) -> Vec<usize> {
        let array = hand_out(self.n(), self.comparisons()).expect("every reply left an array");
        if answer == Some(&array) { rival(&array, self.comparisons()).unwrap_or(array) } else { array }
    }
}

impl Majority {
    fn n(&self) -> usize {
        self.anchor.len() - 1
    }

    fn comparisons(&self) -> impl Iterator<Item = (usize, usize)> {
        self.smaller.iter().enumerate().flat_map(|(high, lows)| lows.iter().map(move |&low| (high, low)))
    }

    /// Whether more arrays have the greater value at `outsider`, whose anchor is no higher.
    fn upset_leaves_more(&mut self, favourite: usize, outsider: usize) -> bool {
        let (bottom, top) = (self.anchor[outsider], self.anchor[favourite]);
        if top - bottom > NEAR {
            return false;
        }
        let window = self.window(bottom.saturating_sub(MARGIN).max(1)..=self.n().min(top + MARGIN));
        window.arrangements(outsider, favourite, &mut self.ways)
            > window.arrangements(favourite, outsider, &mut self.ways)
    }

    fn window(&self, anchors: RangeInclusive<usize>) -> Window {
        let (bottom, top) = (*anchors.start(), *anchors.end());
        let positions = self.anchored_at[anchors].concat();
        let mut greater = vec![0; positions.len()];
        for (index, &high) in positions.iter().enumerate() {
            for low in self.smaller[high].range(bottom..) {
                if let Some(at) = positions.iter().position(|position| position == low) {
                    greater[at] |= 1 << index;
                }
            }
        }
        // The positions are sorted by anchor, so those that may hold a value are the last ones.
        let values = (self.anchored_up_to[bottom - 1] + 1..=self.anchored_up_to[top]).rev();
        let too_low = |value| positions.partition_point(|&position| self.anchor[position] + 2 < value);
        let may_hold = values.map(|value| (1 << positions.len()) - (1 << too_low(value))).collect();
        Window { positions, greater, may_hold }
    }

    /// Passes a new anchor down to all that hold less. At most two positions can take it.
    fn lower_anchor(&mut self, position: usize, anchor: usize) {
        let old = self.anchor[position];
        if old <= anchor {
            return;
        }
        self.anchor[position] = anchor;
        self.anchored_at[old].retain(|&other| other != position);
        self.anchored_at[anchor].push(position);
        self.anchored_up_to[anchor..old].iter_mut().for_each(|count| *count += 1);
        for low in self.smaller[position].range(anchor..).copied().collect::<Vec<_>>() {
            self.lower_anchor(low, anchor);
        }
    }
}

/// A few positions that share a run of values. Sets of them are bit masks.
struct Window {
    positions: Vec<usize>,
    /// For each position, those that were said to hold more.
    greater: Vec<usize>,
    /// For each value from the top, the positions that may hold it.
    may_hold: Vec<usize>,
}

impl Window {
    /// Counts the ways to hand out the values from the top so that `high` is served before `low`.
    fn arrangements(&self, high: usize, low: usize, ways: &mut [u32]) -> u32 {
        let index = |position| self.positions.iter().take_while(|&&other| other != position).count();
        let mut greater = self.greater.clone();
        greater[index(low)] |= 1 << index(high);
        ways[0] = 1;
        let (mut layer, mut next_layer) = (vec![0], Vec::new());
        for may_hold in &self.may_hold {
            for served in layer.drain(..) {
                let count = std::mem::take(&mut ways[served]);
                for choice in ones((may_hold & !served) as u64) {
                    if greater[choice] & !served == 0 {
                        let next = served | 1 << choice;
                        if ways[next] == 0 {
                            next_layer.push(next);
                        }
                        ways[next] += count;
                    }
                }
            }
            std::mem::swap(&mut layer, &mut next_layer);
        }
        let Some(&all) = layer.first() else { return 0 };
        std::mem::take(&mut ways[all])
    }
}
