//! What the searches for a secret share: a bound on their work, and the hunt for the first bad reply.

use crate::problem::{Fit, History, Problem, Proof};

/// Work is counted in steps, not in time, so that a result is the same on every machine.
pub(super) struct Steps(usize);

/// Why a line of search ended with no secret.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum DeadEnd {
    Contradiction,
    OutOfSteps,
}

impl Steps {
    pub fn new(limit: usize) -> Self {
        Self(limit)
    }

    pub fn spend(&mut self, steps: usize) -> Result<(), DeadEnd> {
        self.0 = self.0.saturating_sub(steps);
        if self.0 == 0 { Err(DeadEnd::OutOfSteps) } else { Ok(()) }
    }
}

/// Turns a search for any secret that fits into a [`Fit`].
///
/// A reply never lets a secret back in, so bisection finds the first one that nothing fits. If a
/// round runs out of steps, the reply named may be later than the first, and later rounds get fewer.
pub(super) fn fit_with(
    rules: &dyn Problem,
    history: History,
    limit: usize,
    search: impl Fn(History, Steps) -> Result<Vec<usize>, DeadEnd>,
) -> Fit {
    match search(history, Steps::new(limit)) {
        Ok(secret) => return Fit::Found(secret),
        Err(DeadEnd::OutOfSteps) => return Fit::Unknown,
        Err(DeadEnd::Contradiction) => {}
    }
    let (mut possible, mut impossible) = (0, history.len());
    let mut share = limit / 2;
    let mut suspect = None;
    while impossible - possible > 1 {
        let suspected = suspect.take();
        let count = suspected.unwrap_or(possible.midpoint(impossible));
        match search(history.prefix(count), Steps::new(share)) {
            Err(DeadEnd::Contradiction) => impossible = count,
            Err(DeadEnd::OutOfSteps) => (possible, share) = (count, share / 2),
            Ok(secret) => {
                possible = history.first_misfit(rules, &secret).unwrap_or(count);
                // The first reply that this secret misses is often the bad one. Every other round halves.
                if suspected.is_none() {
                    suspect = Some(possible + 1);
                }
            }
        }
    }
    Fit::Impossible(impossible - 1)
}

/// What a search for a second secret says about the first.
pub(super) fn proof_from(rival: Result<Vec<usize>, DeadEnd>) -> Proof {
    match rival {
        Ok(secret) => Proof::Refuted(secret),
        Err(DeadEnd::Contradiction) => Proof::Proved,
        Err(DeadEnd::OutOfSteps) => Proof::Unknown,
    }
}
