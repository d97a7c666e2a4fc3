//! Which cases of a built-in problem a search tries, and in what order: every secret at tiny `n`,
//! then every shape on a ladder of growing sizes.

use crate::base::error::{Error, Result};
use crate::base::rng::Rng;
use crate::model::{Plan, Scope, case_seed};
use crate::problem::{Builtin, Family, Shape};
use crate::transcript::Instance;

/// Up to here the ladder has every size.
const DENSE: usize = 16;
/// Cases up to here cost next to nothing, so a plan of no given length has `EXTRA` more of each size.
const CHEAP: usize = 128;
const EXTRA: usize = 10;

#[derive(Clone, Copy)]
enum PlannedCase<'a> {
    Listed(&'a [usize]),
    Shape(&'static Shape),
    Adaptive,
}

struct Rung {
    /// The sizes above the rung below; the last is the rung's own.
    sizes: Vec<usize>,
    /// The index of its first case, and of the first after it.
    start: usize,
    end: usize,
}

pub(super) struct Ladder {
    problem: &'static Builtin,
    seed: u64,
    tiny: Vec<Vec<usize>>,
    /// Each rung has one case of each of these, if there is room.
    sources: Vec<PlannedCase<'static>>,
    /// The rest of a rung has these: the shapes that differ from seed to seed.
    varied: Vec<PlannedCase<'static>>,
    rungs: Vec<Rung>,
}

impl Ladder {
    /// `scope.base` has been checked.
    pub fn new(problem: &'static Builtin, scope: &Scope) -> Result<Self> {
        let largest = largest_size(problem, scope)?;
        let valid = |&n: &usize| (problem.check_size)(n).is_ok();
        let sizes: Vec<usize> = problem.rules.sizes().take_while(|&n| n <= largest).filter(valid).collect();
        let family = scope.base.subtask.and_then(|number| problem.subtask(number)?.only);
        let (tiny, exhausted) = tiny_secrets(problem, scope, family, &sizes);

        let only_shape = scope.base.shape.as_deref().or(family.map(|family| family.shape));
        let shapes = problem.shapes.iter().filter(|shape| only_shape.is_none_or(|name| name == shape.name));
        let mut sources: Vec<PlannedCase> = shapes.clone().map(PlannedCase::Shape).collect();
        let mut varied: Vec<PlannedCase> =
            shapes.filter(|it| varies(problem, it)).map(PlannedCase::Shape).collect();
        if scope.tries_adaptive && only_shape.is_none() && problem.adversary.is_some() {
            sources.insert(1, PlannedCase::Adaptive);
        }
        if varied.is_empty() {
            varied.clone_from(&sources);
        }

        // The top rung stays even when its secrets have all been tried: the adaptive jury has not.
        let steps = ladder(&sizes[exhausted.min(sizes.len().saturating_sub(1))..]);
        let counts = match scope.runs {
            Some(runs) => share_out(runs - tiny.len(), steps.len(), sources.len(), scope),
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
        Ok(Self { problem, seed: scope.seed, tiny, sources, varied, rungs })
    }

    /// `None` for the adaptive jury.
    pub fn secret(&self, index: usize) -> Option<Vec<usize>> {
        match self.recipe(index) {
            (_, PlannedCase::Listed(secret)) => Some(secret.to_vec()),
            (n, PlannedCase::Shape(shape)) => {
                Some((shape.generate)(n, &mut Rng::new(case_seed(self.seed, index))))
            }
            (_, PlannedCase::Adaptive) => None,
        }
    }

    fn recipe(&self, index: usize) -> (usize, PlannedCase<'_>) {
        if let Some(secret) = self.tiny.get(index) {
            return ((self.problem.size_of)(secret.len()), PlannedCase::Listed(secret));
        }
        let at = self.rungs.partition_point(|rung| rung.end <= index);
        let Rung { sizes, start, end } = &self.rungs[at];
        let (turn, own_size, is_top) = (index - start, sizes[sizes.len() - 1], at + 1 == self.rungs.len());
        match turn.checked_sub(self.sources.len()) {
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
        }
    }
}

impl Plan for Ladder {
    fn len(&self) -> usize {
        self.rungs.last().map_or(self.tiny.len(), |rung| rung.end)
    }

    fn instance(&self, index: usize) -> Instance {
        let (n, recipe) = self.recipe(index);
        let sized = Instance { n: Some(n), seed: Some(case_seed(self.seed, index)), ..Instance::default() };
        match recipe {
            PlannedCase::Shape(shape) => Instance { shape: Some(shape.name.to_owned()), ..sized },
            PlannedCase::Adaptive => Instance { adaptive: true, ..sized },
            PlannedCase::Listed(values) => {
                Instance { secret: Some(self.problem.secret(values.to_vec())), ..sized }
            }
        }
    }

    fn exhausted(&self) -> Option<usize> {
        Some((self.problem.size_of)(self.tiny.last()?.len()))
    }
}

/// The ladder ends at the largest valid size that is not above this.
fn largest_size(problem: &Builtin, scope: &Scope) -> Result<usize> {
    let smallest = *problem.rules.sizes().start();
    let (most, whose) = match scope.base.subtask {
        Some(number) => (problem.subtasks[number - 1].max_n, format!("subtask {number}")),
        None => (*problem.rules.sizes().end(), problem.name().to_owned()),
    };
    let largest = scope.largest.unwrap_or(most);
    if !(smallest..=most).contains(&largest) {
        return Err(Error::new(format!(
            "n = {largest} is outside {smallest}..={most}, the sizes of {whose}"
        )));
    }
    Ok(largest)
}

/// Every secret of the smallest sizes, and how many sizes that is. They leave a third of the runs,
/// so that a short search still reaches its largest size.
fn tiny_secrets(
    problem: &Builtin,
    scope: &Scope,
    family: Option<&Family>,
    sizes: &[usize],
) -> (Vec<Vec<usize>>, usize) {
    let (mut secrets, mut exhausted) = (Vec::new(), 0);
    if scope.base.shape.is_some() {
        return (secrets, exhausted);
    }
    for &n in sizes.iter().take_while(|&&n| n <= problem.tiny) {
        let mut more = (problem.all_secrets)(n);
        more.retain(|secret| family.is_none_or(|family| (family.has)(secret)));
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
fn share_out(runs: usize, rungs: usize, sources: usize, scope: &Scope) -> Vec<usize> {
    let Some(lower) = rungs.checked_sub(1) else { return Vec::new() };
    // A user who chose the largest size wants many of the runs there.
    let fair = if scope.largest.is_some() { runs / 3 } else { 0 }.max(runs / rungs);
    let top = if lower == 0 { runs } else { fair.max(sources.min(runs.div_ceil(2))) };
    let up_to = |rung: usize| ((runs - top) as u128 * rung as u128 / lower as u128) as usize;
    (0..lower).map(|rung| up_to(rung + 1) - up_to(rung)).chain([top]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::builtins;

    fn ladder_to(problem: &'static Builtin, largest: usize, runs: Option<usize>) -> Ladder {
        let scope = Scope { largest: Some(largest), runs, seed: 1, tries_adaptive: true, ..Scope::default() };
        Ladder::new(problem, &scope).unwrap()
    }

    #[test]
    fn a_plan_has_the_length_asked_for_and_ends_at_the_largest_size() {
        for &problem in builtins::ALL {
            for largest in [3, 7, 63, 1023] {
                for runs in [1, 2, 5, 40, 300, 5000] {
                    let plan = ladder_to(problem, largest, Some(runs));
                    assert_eq!(plan.len(), runs);
                    assert_eq!(plan.recipe(runs - 1).0, largest, "{} with {runs} runs", problem.name());
                    assert!((0..runs).all(|index| problem.validate_size(plan.recipe(index).0).is_ok()));
                }
            }
        }
    }

    #[test]
    fn the_default_plan_has_every_tiny_secret_and_every_source_at_the_top() {
        for &problem in builtins::ALL {
            let largest = *problem.rules.sizes().end();
            let plan = ladder_to(problem, largest, None);
            assert_eq!(plan.exhausted(), Some(problem.tiny));
            let at_top = (0..plan.len()).filter(|&index| plan.recipe(index).0 == largest).count();
            assert_eq!(at_top, problem.shapes.len() + usize::from(problem.adversary.is_some()));
        }
    }
}
