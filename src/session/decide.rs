//! Which side's end decides a pass. A fault that the referee finds in the lines comes before all of it.

use super::Ruling;
use crate::base::verdict::{Outcome, Verdict};

pub(super) struct Ending {
    /// How the solver failed; `None` if it exited cleanly or was sent away.
    pub solver: Option<Outcome>,
    pub ruling: Option<Ruling>,
    /// The jury ruled without having been given an end of file.
    pub jury_first: bool,
    /// The solver said nothing, or asked with `?` and never answered with `!`.
    pub owes_answer: bool,
}

impl Ending {
    fn rejection(&self) -> Option<&Ruling> {
        self.ruling.as_ref().filter(|ruling| !ruling.outcome.verdict.passes())
    }

    pub fn jury_rejected_first(&self) -> bool {
        self.rejection().is_some_and(|ruling| self.jury_first || ruling.objected)
    }

    pub fn leads_to_another_pass(&self) -> bool {
        self.solver.is_none() && self.ruling.as_ref().is_some_and(|ruling| ruling.another_pass)
    }

    pub fn score(&self) -> Option<f64> {
        self.ruling.as_ref()?.score.filter(|_| self.solver.is_none())
    }

    pub fn outcome(self) -> Option<Outcome> {
        let is_interrupted =
            self.solver.as_ref().is_some_and(|solver| solver.verdict == Verdict::Interrupted);
        if self.solver.is_some() && (is_interrupted || !self.jury_rejected_first()) {
            return self.solver;
        }
        let is_symptom = |ruling: &Ruling| ruling.outcome.verdict == Verdict::WrongAnswer || ruling.crashed;
        let walked_out =
            self.owes_answer && !self.jury_rejected_first() && self.rejection().is_some_and(is_symptom);
        let Outcome { verdict, message } = self.ruling?.outcome;
        Some(if walked_out {
            Outcome::new(Verdict::NoAnswer, format!("the solver exited with no answer; then: {message}"))
        } else {
            Outcome { verdict, message }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::Verdict::*;
    use super::*;

    #[test]
    fn the_first_fault_decides() {
        let rules = |verdict| Some(Ruling::new(verdict, ""));
        let objects = rules(WrongAnswer).map(|ruling| Ruling { objected: true, ..ruling });
        let dies = rules(JuryError).map(|ruling| Ruling { crashed: true, ..ruling });
        // The solver's failure, the ruling, whether the jury ended first, whether an answer is owed.
        let table = [
            (None, None, false, false, None),
            (Some(Crashed), None, false, true, Some(Crashed)),
            (None, rules(Accepted), true, false, Some(Accepted)),
            (Some(Crashed), rules(Accepted), true, false, Some(Crashed)),
            (Some(TimeLimit), rules(Accepted), true, false, Some(TimeLimit)),
            (Some(Crashed), rules(WrongAnswer), true, true, Some(WrongAnswer)),
            (Some(Crashed), rules(WrongAnswer), false, true, Some(Crashed)),
            (Some(Deadlock), objects.clone(), false, true, Some(WrongAnswer)),
            (None, objects, false, true, Some(WrongAnswer)),
            (None, rules(WrongAnswer), false, false, Some(WrongAnswer)),
            (None, rules(WrongAnswer), false, true, Some(NoAnswer)),
            (Some(Crashed), dies.clone(), true, true, Some(JuryError)),
            (Some(Crashed), dies.clone(), false, true, Some(Crashed)),
            (None, dies.clone(), false, true, Some(NoAnswer)),
            (None, dies, false, false, Some(JuryError)),
            (None, rules(JuryError), false, true, Some(JuryError)),
            (Some(Interrupted), rules(WrongAnswer), true, false, Some(Interrupted)),
        ];
        for (row, (solver, ruling, jury_first, owes_answer, expected)) in table.into_iter().enumerate() {
            let ending =
                Ending { solver: solver.map(|it| Outcome::new(it, "")), ruling, jury_first, owes_answer };
            assert_eq!(ending.outcome().map(|it| it.verdict), expected, "row {row}");
        }
    }
}
