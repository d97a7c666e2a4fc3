//! Which cases of a rules file a search tries: every tiny one, then drawn ones of growing size.

use std::sync::Arc;

use serde::Deserialize;

use super::generate::{Constraints, check_name, generate, public_fields};
use super::program::RulesProgram;
use crate::base::error::{Error, Result};
use crate::model::{Plan, Scope, case_seed};
use crate::rules::{Forms, Names, Scalar, Type, Value};
use crate::transcript::{Instance, Recipe, Secret, Size, TestSecrets};

const MOST_TINY_CASES: usize = 1000;
/// Up to here every size is tried, and up to `CHEAP` each gets more cases.
const DENSE: usize = 16;
const CHEAP: usize = 128;
const MOST_TESTS: usize = 10_000;
/// Rules with no size get this many rounds of what a size would get.
const ROUNDS: usize = 20;

#[derive(Default, Deserialize)]
pub(super) struct Tiny {
    pub cases: Vec<TestSecrets>,
    /// Up to this size they are all there.
    size: Option<usize>,
}

/// At most `most` cases, smallest first; none if they can't be listed.
pub(super) fn tiny(program: &RulesProgram, recipe: &Recipe, most: usize) -> Result<Tiny> {
    let (largest, _) = largest_sizes(&program.forms, recipe.largest_n);
    Ok(program.ask(&("tiny", Constraints::of(recipe), largest, most))?.unwrap_or_default())
}

/// The largest that any integer of `tests` or the opening can be, but for the count; and that `n` can.
fn largest_sizes(forms: &Forms, largest_n: Option<usize>) -> (usize, Option<usize>) {
    let (mut shared, mut largest, mut of_n) = (Vec::new(), 0, None);
    for (form, counts) in [(&forms.tests, 1), (&forms.opening, 0)] {
        let Some(form) = form else { continue };
        let mut own = vec![Value::list(Vec::new()); form.slots];
        for (index, field) in form.fields().enumerate() {
            let high = match &field.of {
                Type::Scalar(Scalar::Range(bounds)) => {
                    bounds[1].integer(Names { shared: &shared, own: &own }).unwrap_or(0)
                }
                _ => continue,
            };
            let mut high = high.clamp(0, i64::MAX.into()) as usize;
            if field.name == "n" {
                high = high.min(largest_n.unwrap_or(high));
                of_n = Some(high);
            }
            own[field.slot] = Value::Int(high as i128);
            if index >= counts {
                largest = largest.max(high);
            }
        }
        shared.extend(form.values(&own));
    }
    (largest, of_n)
}

fn sizes_up_to(largest: usize) -> Vec<usize> {
    if largest == 0 {
        return vec![0; ROUNDS];
    }
    let grow = |&size: &usize| match size {
        _ if size >= largest => None,
        0..DENSE => Some(size + 1),
        DENSE..CHEAP => Some(largest.min(size + size / 2)),
        CHEAP..4096 => Some(largest.min(2 * size)),
        _ => Some(largest.min(size.saturating_mul(8))),
    };
    std::iter::successors(Some(1), grow).collect()
}

pub(super) struct Growth {
    listed: Vec<Arc<TestSecrets>>,
    exhausted: Option<usize>,
    drawn: Vec<Instance>,
    /// How many drawn cases are run: they are spread evenly over `drawn`.
    drawn_runs: usize,
    seed: u64,
    base: Recipe,
}

impl Growth {
    pub fn new(program: &RulesProgram, scope: &Scope) -> Result<Self> {
        let forms = &program.forms;
        let base =
            Recipe { set: scope.base.recipe.set.clone(), largest_n: scope.largest, ..Recipe::default() };
        if scope.largest.is_some() {
            check_name(forms, "n")?;
        }
        let mut drawn = drawn_cases(forms, &base);
        let mut tiny_cases = Tiny::default();
        if scope.base.adaptive {
            drawn = adaptive_cases(program, drawn)?;
        } else {
            let room = scope.runs.map_or(MOST_TINY_CASES, |runs| runs - runs.div_ceil(3));
            tiny_cases = tiny(program, &base, room.min(MOST_TINY_CASES))?;
        }
        let Tiny { cases, size } = tiny_cases;
        let largest_n = cases.iter().filter_map(TestSecrets::largest_n).max();
        let has_n = public_fields(forms).any(|field| field.name == "n");
        let exhausted = if has_n && base.set.is_empty() { size.min(largest_n) } else { None };
        let drawn_runs = scope.runs.map_or(drawn.len(), |runs| runs - cases.len());
        Ok(Self {
            listed: cases.into_iter().map(Arc::new).collect(),
            exhausted,
            drawn,
            drawn_runs,
            seed: scope.seed,
            base,
        })
    }
}

pub(super) fn drawn_cases(forms: &Forms, base: &Recipe) -> Vec<Instance> {
    let (largest, largest_n) = largest_sizes(forms, base.largest_n);
    let fixed_n = base.set.iter().find(|(name, _)| name == "n").and_then(|(_, n)| Some(n.as_u64()? as usize));
    let case = |tests, size| {
        let (Size::At(most) | Size::UpTo(most)) = size;
        let recipe = Recipe { tests: Some(tests), size: Some(size), ..base.clone() };
        Instance { n: fixed_n.or(largest_n.map(|n| n.min(most))), recipe, ..Instance::default() }
    };
    let mut cases = Vec::new();
    for size in sizes_up_to(largest) {
        let (at, up_to) = (Size::At(size), Size::UpTo(size));
        if size <= CHEAP {
            cases.extend([
                case(1, at),
                case(2, up_to),
                case(1, at),
                case(2, at),
                case(3, up_to),
                case(1, at),
                case(5, up_to),
            ]);
        }
        cases.extend([case(3, up_to), case(1, at), case(1, at)]);
    }
    if forms.tests.is_some() {
        let small = Size::UpTo(largest.min(DENSE));
        cases.splice(cases.len() - 1..cases.len() - 1, [case(50, small), case(MOST_TESTS, small)]);
    }
    cases
}

/// The jury can be adaptive only while a test's cases can be walked, so the search stops growing there.
fn adaptive_cases(program: &RulesProgram, drawn: Vec<Instance>) -> Result<Vec<Instance>> {
    let (mut kept, mut refusal) = (Vec::new(), String::new());
    for case in drawn
        .into_iter()
        .filter(|case| case.recipe.tests == Some(1) && matches!(case.recipe.size, Some(Size::At(_))))
    {
        let is_known = kept.last().is_some_and(|last: &Instance| last.recipe == case.recipe);
        if !is_known && let Err(why) = program.ask::<()>(&("can_walk", generate(program, &case)?.tests))? {
            refusal = why;
            break;
        }
        kept.push(Instance { adaptive: true, ..case });
    }
    if kept.is_empty() {
        return Err(Error::in_file(
            &program.forms.source.path,
            format!("the jury can't be adaptive: {refusal}"),
        ));
    }
    Ok(kept)
}

impl Plan for Growth {
    fn len(&self) -> usize {
        self.listed.len() + self.drawn_runs
    }

    fn instance(&self, index: usize) -> Instance {
        let seed = Some(case_seed(self.seed, index));
        if let Some(secret) = self.listed.get(index) {
            let n = secret.largest_n();
            let secret = Some(Secret::Tests(Arc::clone(secret)));
            return Instance { n, seed, secret, recipe: self.base.clone(), ..Instance::default() };
        }
        // The last run is of the last case, so that a short search still reaches the largest size.
        let turn = (index - self.listed.len() + 1) as u128;
        let at = (turn * self.drawn.len() as u128).div_ceil(self.drawn_runs as u128) as usize - 1;
        Instance { seed, ..self.drawn[at].clone() }
    }

    fn exhausted(&self) -> Option<usize> {
        self.exhausted
    }
}
