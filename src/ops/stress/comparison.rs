//! Two solvers' query counts on the same cases.

use crate::base::verdict::Verdict;
use crate::session::Judgement;
use crate::transcript::Instance;

/// The cases in which one of the two needed more queries than the other.
#[derive(Default)]
pub(crate) struct Gap {
    pub cases: usize,
    /// Where it first did, and where by most, with the solver's count and then the rival's.
    pub first: Option<(Instance, [usize; 2])>,
    pub widest: Option<(Instance, [usize; 2])>,
}

#[derive(Default)]
pub(crate) struct Comparison {
    pub rival: String,
    pub solver_needs_more: Gap,
    pub rival_needs_more: Gap,
    pub ties: usize,
    /// The solver's queries and the rival's, over the cases that both solved.
    totals: [usize; 2],
    pub rival_over_budget: usize,
    pub rival_failures: usize,
    pub first_rival_failure: Option<(Instance, Verdict)>,
}

impl Gap {
    fn add(&mut self, origin: &Instance, counts: [usize; 2]) {
        let width = |[own, rival]: [usize; 2]| own.abs_diff(rival);
        self.cases += 1;
        self.first.get_or_insert_with(|| (origin.clone(), counts));
        if self.widest.as_ref().is_none_or(|&(_, widest)| width(counts) > width(widest)) {
            self.widest = Some((origin.clone(), counts));
        }
    }
}

impl Comparison {
    pub(super) fn new(rival: &str) -> Self {
        Self { rival: rival.to_owned(), ..Self::default() }
    }

    pub(super) fn add(&mut self, origin: &Instance, own: &Judgement, rival: &Judgement) {
        if !rival.verdict.passes() {
            self.rival_failures += 1;
            self.first_rival_failure.get_or_insert_with(|| (origin.clone(), rival.verdict));
            return;
        }
        let counts = [own.queries, rival.queries];
        self.totals = [self.totals[0] + own.queries, self.totals[1] + rival.queries];
        if own.budget.is_some_and(|budget| rival.queries > budget) {
            self.rival_over_budget += 1;
        }
        match own.queries.cmp(&rival.queries) {
            std::cmp::Ordering::Greater => self.solver_needs_more.add(origin, counts),
            std::cmp::Ordering::Less => self.rival_needs_more.add(origin, counts),
            std::cmp::Ordering::Equal => self.ties += 1,
        }
    }

    /// The solver's mean count and the rival's.
    pub fn means(&self) -> Option<[f64; 2]> {
        let cases = self.ties + self.solver_needs_more.cases + self.rival_needs_more.cases;
        if cases == 0 { None } else { Some(self.totals.map(|total| total as f64 / cases as f64)) }
    }
}
