//! Small pieces that several problems use.

/// The seed of the solvers and searches. A small one would replay the draws that made some case.
pub(super) const OWN_SEED: u64 = 0x9e37_79b9_7f4a_7c15;

/// Stretches to cut out of `len` items, never all of them: halves, then quarters, down to single items.
pub(super) fn cuts(len: usize) -> impl Iterator<Item = std::ops::Range<usize>> {
    let widths = std::iter::successors(Some(len / 2), |width| Some(width / 2));
    widths
        .take_while(|&width| width > 0)
        .flat_map(move |width| (0..len).step_by(width).map(move |start| start..len.min(start + width)))
}

/// Renames labels to 1, 2, ... and keeps their order.
pub(super) fn ranks(labels: &[usize]) -> Vec<usize> {
    let mut sorted = labels.to_vec();
    sorted.sort_unstable();
    sorted.dedup();
    labels.iter().map(|label| sorted.partition_point(|other| other <= label)).collect()
}

/// The places of a word's set bits, lowest first.
pub(super) fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        if word == 0 {
            return None;
        }
        let lowest = word.trailing_zeros() as usize;
        word &= word - 1;
        Some(lowest)
    })
}
