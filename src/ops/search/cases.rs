//! The numbered cases of a search. A case depends only on the seed and on its number.

use super::Generator;
use super::plan::{Plan, Scope, Source, case_seed};
use crate::base::error::{Error, Result};
use crate::ops::case::Case;
use crate::problem::Builtin;
use crate::transcript::{Secret, Transcript};

/// How many inputs of an outside problem are tried, unless the user says.
const GENERATED_RUNS: usize = 200;

/// Which cases the user asks for.
#[derive(Clone)]
pub(crate) struct Request {
    /// What all cases have in common: the problem, and any subtask, shape, budget or pin.
    pub base: Transcript,
    pub generator: Option<Generator>,
    pub largest: Option<usize>,
    pub runs: Option<usize>,
    pub seed: u64,
    pub adaptive: bool,
}

/// Enough of a case to name it, and to make it again.
#[derive(Clone, Debug)]
pub(crate) struct Origin {
    pub n: Option<usize>,
    pub seed: u64,
    pub shape: Option<&'static str>,
    pub adaptive: bool,
    /// One of the tiny secrets, which no seed generates.
    pub listed: Option<Secret>,
}

pub(crate) struct Cases<'a> {
    request: &'a Request,
    plan: Option<Plan>,
}

impl<'a> Cases<'a> {
    pub fn new(request: &'a Request) -> Result<Self> {
        let base = Case::new(request.base.clone())?;
        let refusal = match (&request.generator, base.builtin, request.largest) {
            (None, Some(problem), _) => {
                return Ok(Self { request, plan: Some(Plan::new(scope(request, &base.file, problem)?)) });
            }
            (None, None, _) => {
                "an outside problem needs --generator COMMAND, which prints an input for a seed"
            }
            (Some(generator), _, None) if generator.mentions("{n}") => "the generator's {n} needs --n",
            (Some(generator), _, Some(_)) if !generator.mentions("{n}") => {
                "--n needs {n} in the generator's command, as in --generator 'gen.py {n} {seed}'"
            }
            (Some(_), ..) => return Ok(Self { request, plan: None }),
        };
        Err(Error::new(refusal))
    }

    pub fn len(&self) -> usize {
        self.plan.as_ref().map_or(self.request.runs.unwrap_or(GENERATED_RUNS), Plan::len)
    }

    /// The largest `n` up to which every secret is among the cases.
    pub fn exhausted(&self) -> Option<usize> {
        self.plan.as_ref()?.exhausted()
    }

    pub fn origin(&self, index: usize) -> Origin {
        let seed = case_seed(self.request.seed, index);
        let mut origin = Origin { n: None, seed, shape: None, adaptive: false, listed: None };
        let Some(plan) = &self.plan else {
            // A generator's size grows with the square of the progress, to dwell on small cases.
            let scaled = |n: usize| (n as u128 * (index as u128 + 1) / self.len() as u128) as usize;
            return Origin { n: self.request.largest.map(|n| scaled(scaled(n)).max(1)), ..origin };
        };
        let recipe = plan.recipe(index);
        origin.n = Some(recipe.n);
        match recipe.source {
            Source::Shape(shape) => origin.shape = Some(shape.name),
            Source::Adaptive => origin.adaptive = true,
            Source::Listed(values) => {
                let width = plan.problem.rules.answer_form(recipe.n).row_width();
                origin.listed = Some(Secret { values: values.to_vec(), width });
            }
        }
        origin
    }

    pub fn case(&self, origin: &Origin) -> Result<Case> {
        let base = Transcript { seed: Some(origin.seed), ..self.request.base.clone() };
        Case::new(match &self.request.generator {
            Some(generator) => Transcript { input: Some(generator.generate(origin.seed, origin.n)?), ..base },
            None => Transcript {
                n: origin.n,
                shape: origin.shape.map(str::to_owned),
                adaptive: origin.adaptive,
                secret: origin.listed.clone(),
                ..base
            },
        })
    }
}

/// `base` has been validated.
fn scope(request: &Request, base: &Transcript, problem: &'static Builtin) -> Result<Scope> {
    let subtask = base.subtask.and_then(|number| problem.subtask(number));
    let (smallest, most) = problem.rules.sizes().into_inner();
    let most = subtask.map_or(most, |subtask| subtask.max_n);
    let largest = request.largest.unwrap_or(most);
    if !(smallest..=most).contains(&largest) {
        let whose =
            base.subtask.map_or_else(|| problem.name().to_owned(), |number| format!("subtask {number}"));
        return Err(Error::new(format!(
            "n = {largest} is outside {smallest}..={most}, the sizes of {whose}"
        )));
    }
    let only = subtask.and_then(|subtask| subtask.only);
    let shape = base.shape.as_deref().or(only.map(|family| family.shape));
    let every: fn(&[usize]) -> bool = |_| true;
    Ok(Scope {
        problem,
        largest,
        focused: request.largest.is_some(),
        runs: request.runs,
        seed: request.seed,
        shape: problem.shapes.iter().find(|known| Some(known.name) == shape),
        tiny: base.shape.is_none().then_some(only.map_or(every, |family| family.has)),
        adaptive: request.adaptive && shape.is_none(),
    })
}
