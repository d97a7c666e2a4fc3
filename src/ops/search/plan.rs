//! Which cases of a built-in problem a search tries, and in what order: every secret at tiny `n`,
//! then every shape on a ladder of growing sizes.

use crate::base::rng::Rng;
use crate::problem::{Builtin, Shape};

/// Up to here the ladder has every size.
const DENSE: usize = 16;
/// Cases up to here cost next to nothing, so a plan of no given length has `EXTRA` more of each size.
const CHEAP: usize = 128;
const EXTRA: usize = 10;

type SecretTest = fn(&[usize]) -> bool;

/// What a plan is to cover.
#[derive(Clone, Copy)]
pub(super) struct Scope {
    pub problem: &'static Builtin,
    /// The ladder ends at the largest valid size that is not above this.
    pub largest: usize,
    /// Whether the user chose `largest`, and so wants many of the runs there.
    pub focused: bool,
    pub runs: Option<usize>,
    pub seed: u64,
    /// The one shape to generate.
    pub shape: Option<&'static Shape>,
    /// Which tiny secrets belong; with `None`, none do.
    pub tiny: Option<SecretTest>,
    pub adaptive: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Source<'a> {
    Listed(&'a [usize]),
    Shape(&'static Shape),
    Adaptive,
}

#[derive(Clone, Copy)]
pub(super) struct Recipe<'a> {
    pub n: usize,
    pub source: Source<'a>,
}

struct Rung {
    /// The sizes above the rung below; the last is the rung's own.
    sizes: Vec<usize>,
    /// The index of its first case, and of the first after it.
    start: usize,
    end: usize,
}

pub(super) struct Plan {
    pub problem: &'static Builtin,
    seed: u64,
    tiny: Vec<Vec<usize>>,
    /// Each rung has one case of each of these, if there is room.
    sources: Vec<Source<'static>>,
    /// The rest of a rung has these: the shapes that differ from seed to seed.
    varied: Vec<Source<'static>>,
    rungs: Vec<Rung>,
}

/// The seed of a search's case: short enough to type, and to fit a solver's `int`.
pub(super) fn case_seed(seed: u64, index: usize) -> u64 {
    let stream = Rng::new(seed).below(usize::MAX) as u64;
    Rng::new(stream.wrapping_add(index as u64)).below(1_000_000_000) as u64
}

impl Plan {
    pub fn new(scope: Scope) -> Self {
        let Scope { problem, .. } = scope;
        let valid = |&n: &usize| (problem.check_size)(n).is_ok();
        let sizes: Vec<usize> =
            problem.rules.sizes().take_while(|&n| n <= scope.largest).filter(valid).collect();
        let (tiny, exhausted) = tiny_secrets(&scope, &sizes);

        let shapes = scope.shape.map_or(problem.shapes, std::slice::from_ref);
        let mut sources: Vec<Source> = shapes.iter().map(Source::Shape).collect();
        let mut varied: Vec<Source> =
            shapes.iter().filter(|it| varies(problem, it)).map(Source::Shape).collect();
        if scope.adaptive && problem.adversary.is_some() {
            sources.insert(1, Source::Adaptive);
        }
        if varied.is_empty() {
            varied.clone_from(&sources);
        }

        // The top rung stays even when its secrets have all been tried: the adaptive jury has not.
        let steps = ladder(&sizes[exhausted.min(sizes.len().saturating_sub(1))..]);
        let counts = match scope.runs {
            Some(runs) => share_out(runs - tiny.len(), steps.len(), sources.len(), scope.focused),
            None => {
                let extra = |step: &Vec<usize>| if step[0] <= CHEAP { EXTRA } else { 0 };
                steps.iter().map(|step| sources.len() + extra(step)).collect()
            }
        };
        let mut end = tiny.len();
        let place = |(sizes, count)| {
            end += count;
            Rung { sizes, start: end - count, end }
        };
        let rungs = steps.into_iter().zip(counts).map(place).collect();
        Self { problem, seed: scope.seed, tiny, sources, varied, rungs }
    }

    pub fn len(&self) -> usize {
        self.rungs.last().map_or(self.tiny.len(), |rung| rung.end)
    }

    /// The largest `n` up to which the plan has every secret.
    pub fn exhausted(&self) -> Option<usize> {
        self.tiny.last().map(|secret| (self.problem.size_of)(secret.len()))
    }

    pub fn recipe(&self, index: usize) -> Recipe<'_> {
        if let Some(secret) = self.tiny.get(index) {
            return Recipe { n: (self.problem.size_of)(secret.len()), source: Source::Listed(secret) };
        }
        let at = self.rungs.partition_point(|rung| rung.end <= index);
        let Rung { sizes, start, end } = &self.rungs[at];
        let (turn, own_size, is_top) = (index - start, sizes[sizes.len() - 1], at + 1 == self.rungs.len());
        let (n, source) = match turn.checked_sub(self.sources.len()) {
            // Rungs with no room for every source take turns.
            None if end - start < self.sources.len() && !is_top => {
                (own_size, self.sources[(index - self.tiny.len()) % self.sources.len()])
            }
            None => (own_size, self.sources[turn]),
            Some(extra) => {
                let n =
                    if is_top { own_size } else { sizes[case_seed(self.seed, index) as usize % sizes.len()] };
                (n, self.varied[extra % self.varied.len()])
            }
        };
        Recipe { n, source }
    }
}

/// Every secret of the smallest sizes, and how many sizes that is. They leave a third of the runs,
/// so that a short search still reaches its largest size.
fn tiny_secrets(scope: &Scope, sizes: &[usize]) -> (Vec<Vec<usize>>, usize) {
    let (mut secrets, mut exhausted) = (Vec::new(), 0);
    let Some(belongs) = scope.tiny else { return (secrets, exhausted) };
    for &n in sizes.iter().take_while(|&&n| n <= scope.problem.tiny) {
        let mut more = (scope.problem.all_secrets)(n);
        more.retain(|secret| belongs(secret));
        let room = |runs: usize| if sizes.last() == Some(&n) { runs } else { runs - runs.div_ceil(3) };
        if scope.runs.is_some_and(|runs| secrets.len() + more.len() > room(runs)) {
            break;
        }
        secrets.append(&mut more);
        exhausted += 1;
    }
    (secrets, exhausted)
}

fn varies(problem: &Builtin, shape: &Shape) -> bool {
    let sizes = problem.rules.sizes().take_while(|&n| n <= CHEAP);
    let n = sizes.filter(|&n| (problem.check_size)(n).is_ok()).last();
    n.is_none_or(|n| (shape.generate)(n, &mut Rng::new(1)) != (shape.generate)(n, &mut Rng::new(2)))
}

/// Cuts the sizes into steps: one size each at first, then growing by half, then doubling.
fn ladder(mut sizes: &[usize]) -> Vec<Vec<usize>> {
    let mut steps = Vec::new();
    while let Some(&first) = sizes.first() {
        let reach = match first {
            _ if first <= DENSE => first,
            _ if first <= CHEAP => first + first / 2,
            _ => 2 * first,
        };
        let (step, rest) = sizes.split_at(sizes.partition_point(|&n| n <= reach));
        steps.push(step.to_vec());
        sizes = rest;
    }
    steps
}

/// How many of the runs each rung gets. The top one is served first.
fn share_out(runs: usize, rungs: usize, sources: usize, focused: bool) -> Vec<usize> {
    let Some(lower) = rungs.checked_sub(1) else { return Vec::new() };
    let fair = if focused { runs / 3 } else { 0 }.max(runs / rungs);
    let top = if lower == 0 { runs } else { fair.max(sources.min(runs.div_ceil(2))) };
    let up_to = |rung: usize| ((runs - top) as u128 * rung as u128 / lower as u128) as usize;
    (0..lower).map(|rung| up_to(rung + 1) - up_to(rung)).chain([top]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::builtins;

    fn scope(problem: &'static Builtin, largest: usize, runs: Option<usize>) -> Scope {
        Scope {
            problem,
            largest,
            focused: true,
            runs,
            seed: 1,
            shape: None,
            tiny: Some(|_| true),
            adaptive: true,
        }
    }

    #[test]
    fn a_plan_has_the_length_asked_for_and_ends_at_the_largest_size() {
        for &problem in builtins::ALL {
            for largest in [3, 7, 63, 1023] {
                for runs in [1, 2, 5, 40, 300, 5000] {
                    let plan = Plan::new(scope(problem, largest, Some(runs)));
                    assert_eq!(plan.len(), runs);
                    assert_eq!(plan.recipe(runs - 1).n, largest, "{} with {runs} runs", problem.name());
                    assert!((0..runs).all(|index| problem.validate_size(plan.recipe(index).n).is_ok()));
                }
            }
        }
    }

    #[test]
    fn the_default_plan_has_every_tiny_secret_and_every_source_at_the_top() {
        for &problem in builtins::ALL {
            let largest = *problem.rules.sizes().end();
            let plan = Plan::new(scope(problem, largest, None));
            assert_eq!(plan.exhausted(), Some(problem.tiny));
            let at_top = (0..plan.len()).filter(|&index| plan.recipe(index).n == largest).count();
            assert_eq!(at_top, problem.shapes.len() + usize::from(problem.adversary.is_some()));
        }
    }
}
