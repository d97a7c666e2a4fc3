//! An exhaustive search for trees that fit: where elimination stops, guess an edge and go on.

use super::clues::Clues;
use crate::builtins::search::DeadEnd;

/// With more candidate pairs than this the search has no hope, and its trail would fill memory.
const MOST_PAIRS: usize = 250_000;

/// A tree that fits the clues, other than `except`, which is in sorted order.
pub(super) fn find(clues: &mut Clues, except: Option<&[usize]>) -> Result<Vec<usize>, DeadEnd> {
    clues.deduce()?;
    if clues.candidates.total() > MOST_PAIRS {
        return Err(DeadEnd::OutOfSteps);
    }
    let mut guesses = Vec::new();
    loop {
        clues.steps.spend(clues.n)?;
        let open = (1..=clues.n).filter(|&vertex| clues.candidates.count(vertex) > 0);
        let mut state = match (clues.forest.tree(), open.min_by_key(|&v| clues.candidates.count(v))) {
            (Some(tree), _) if except != Some(&tree) => return Ok(tree),
            (None, Some(u)) => {
                let v = clues.candidates.of(u)[0];
                guesses.push((clues.mark(), u, v));
                clues.join(u, v).and_then(|()| clues.deduce())
            }
            _ => Err(DeadEnd::Contradiction),
        };
        // The last guess was wrong, so that pair is no edge. With no guess to blame, nothing fits.
        while state == Err(DeadEnd::Contradiction) {
            let (mark, u, v) = guesses.pop().ok_or(DeadEnd::Contradiction)?;
            clues.undo_to(mark);
            clues.strike(u, v);
            state = clues.deduce();
        }
        state?;
    }
}
