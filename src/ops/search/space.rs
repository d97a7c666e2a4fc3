//! The numbered cases of a search, from a problem's model or from a generator.

use super::Generator;
use crate::base::error::{Error, Result};
use crate::model::{Plan, Scope, case_seed, solver_seed};
use crate::ops::case::Case;
use crate::transcript::{CaseSpec, Instance};

/// How many inputs of an outside problem are tried, unless the user says.
const GENERATED_RUNS: usize = 200;

/// Which cases the user asks for.
#[derive(Clone)]
pub(crate) struct SearchSpace {
    /// What all cases have in common: the problem, and any subtask, shape, budget or pin.
    pub base: Case,
    pub generator: Option<Generator>,
    pub largest: Option<usize>,
    pub runs: Option<usize>,
    pub seed: u64,
}

pub(crate) struct Cases<'a> {
    space: &'a SearchSpace,
    pub plan: Box<dyn Plan>,
}

impl<'a> Cases<'a> {
    pub fn new(space: &'a SearchSpace) -> Result<Self> {
        let SearchSpace { largest, runs, seed, .. } = *space;
        if let (Some(generator), Some(largest)) = (&space.generator, largest)
            && largest < generator.least_size()?
        {
            return Err(Error::new("--n is below the least size that the generator's command allows"));
        }
        let plan = match (&space.generator, &space.base.problem.cases) {
            (Some(generator), _) => {
                generator.check_size(largest)?;
                Box::new(Seeds { largest, runs: runs.unwrap_or(GENERATED_RUNS), seed })
            }
            (None, Some(cases)) => {
                let base = space.base.spec.instance.clone();
                cases.plan(&Scope { base, largest, runs, seed, tries_adaptive: true })?
            }
            (None, None) => {
                let message =
                    "an outside problem needs --generator COMMAND, which prints an input for a seed";
                return Err(Error::new(message));
            }
        };
        Ok(Self { space, plan })
    }

    pub fn case(&self, planned: &Instance) -> Result<Case> {
        let base = &self.space.base;
        let common = &base.spec.instance;
        base.vary(match &self.space.generator {
            Some(generator) => {
                let seed = planned.seed.unwrap_or(0);
                let input = generator.generate(seed, planned.n)?;
                let jury_answer = match &generator.answer {
                    Some(make) => Some(make(&input, seed)?).filter(|answer| !answer.is_empty()),
                    None => base.spec.jury_answer.clone(),
                };
                let instance = Instance { seed: planned.seed, ..common.clone() };
                CaseSpec {
                    input: Some(input),
                    jury_answer,
                    instance,
                    solver_seed: Some(solver_seed(seed)),
                    ..base.spec.clone()
                }
            }
            None => CaseSpec {
                instance: Instance { subtask: common.subtask, ..planned.clone() },
                // Rules in Python may draw from the same generator as a solver in Python.
                solver_seed: planned.seed.filter(|_| base.spec.rules.is_some()).map(solver_seed),
                ..base.spec.clone()
            },
        })
    }
}

/// What a generator is given.
struct Seeds {
    largest: Option<usize>,
    runs: usize,
    seed: u64,
}

impl Plan for Seeds {
    fn len(&self) -> usize {
        self.runs
    }

    /// The size grows with the square of the progress, to dwell on small cases.
    fn instance(&self, index: usize) -> Instance {
        let scaled = |n: usize| (n as u128 * (index as u128 + 1) / self.runs as u128) as usize;
        let n = self.largest.map(|n| scaled(scaled(n)).max(1));
        Instance { n, seed: Some(case_seed(self.seed, index)), ..Instance::default() }
    }
}
