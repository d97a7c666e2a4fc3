//! The cases that a search may try, from a problem's model or from a generator.

use super::Generator;
use crate::base::error::{Error, Result};
use crate::model::{CaseOrder, CaseSource, Drawn, Scope, Survey, solver_seed};
use crate::ops::case::Case;
use crate::transcript::{CaseFile, CaseSpec, Instance};

#[derive(Clone)]
pub(crate) struct SearchSpace {
    /// What all cases have in common: the problem, and any subtask, shape, budget or pin.
    pub base: Case,
    pub generator: Option<Generator>,
    pub largest: Option<usize>,
    pub seed: u64,
}

impl SearchSpace {
    pub fn source(&self) -> Result<Box<dyn CaseSource + '_>> {
        match (&self.generator, &self.base.problem.cases) {
            (Some(generator), _) => {
                if self.largest.is_some() && self.largest < Some(generator.least_size()?) {
                    return Err(Error::new(
                        "--n is below the least size that the generator's command allows",
                    ));
                }
                generator.check_size(self.largest)?;
                Ok(Box::new(GeneratorSizes(self.largest)))
            }
            (None, Some(cases)) => {
                cases.source(&Scope { base: self.base.spec.instance.clone(), largest: self.largest })
            }
            (None, None) => Err(Error::new(
                "an outside problem needs --generator COMMAND, which prints an input for a seed",
            )),
        }
    }

    /// Whether a case from elsewhere is known to keep the limits of this space's subtask.
    pub fn includes(&self, described: &Instance) -> Result<bool> {
        let Some(cases) = &self.base.problem.cases else { return Ok(false) };
        let instance = Instance { subtask: self.base.spec.instance.subtask, ..described.clone() };
        cases.is_in_its_subtask(&CaseFile::describing(CaseSpec { instance, ..self.base.spec.clone() }))
    }

    /// The case that its source has described, with its seed.
    pub fn case(&self, described: &Instance) -> Result<Case> {
        let (base, seed) = (&self.base.spec, described.seed.unwrap_or(0));
        self.base.vary(match &self.generator {
            Some(generator) => {
                let input = generator.generate(seed, described.n)?;
                let jury_answer = match &generator.answer {
                    Some(make) => Some(make(&input, seed)?).filter(|answer| !answer.is_empty()),
                    None => base.jury_answer.clone(),
                };
                let instance = Instance { seed: described.seed, ..base.instance.clone() };
                let solver_seed = Some(solver_seed(seed));
                CaseSpec { input: Some(input), jury_answer, instance, solver_seed, ..base.clone() }
            }
            None => CaseSpec {
                instance: Instance { subtask: base.instance.subtask, ..described.clone() },
                solver_seed: match base.rules {
                    // An adaptive jury climbs against one seed.
                    _ if base.instance.adaptive && base.solver_seed.is_some() => base.solver_seed,
                    // Rules in Python may draw from the same generator as a solver in Python.
                    Some(_) => Some(solver_seed(seed)),
                    None => None,
                },
                ..base.clone()
            },
        })
    }
}

/// A generator can be told only a seed, and perhaps a size up to this one.
struct GeneratorSizes(Option<usize>);

impl CaseSource for GeneratorSizes {
    fn survey(&self, _most_tiny: usize) -> Result<Survey> {
        Ok(Survey { largest: self.0, most_tests: 1, ..Survey::default() })
    }

    fn draw(&self, order: CaseOrder, _seed: u64) -> Result<Option<Drawn>> {
        let n = self.0.map(|largest| order.size.min(largest));
        Ok(Some(Drawn { instance: Instance { n, ..Instance::default() }, ..Drawn::default() }))
    }
}
