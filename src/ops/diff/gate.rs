//! The rule by which CI stops a change for the worse, and lets every other change through.

use std::fmt;
use std::str::FromStr;

use super::{CaseDiff, Regression, Status};
use crate::transcript::Objective;

#[derive(Clone, Copy)]
pub(crate) struct Gate {
    pub margin: Margin,
    /// Which scores are better, if the command line says.
    pub objective: Option<Objective>,
}

/// How many more queries each case may take.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Margin {
    Queries(usize),
    Percent(f64),
}

impl Gate {
    /// Why the case fails the gate, if it does.
    pub fn objection(self, case: &CaseDiff) -> Option<Regression> {
        match case.regression(self.objective)? {
            Regression::MoreQueries(_)
                if !case.costs().any(|(old, new)| self.margin.is_exceeded(old, new)) =>
            {
                None
            }
            regression => Some(regression),
        }
    }

    pub fn stops(self, case: &CaseDiff) -> bool {
        self.objection(case).is_some()
    }
}

/// Whether no case is on both sides, as when a path is wrong or git ignores the folder. No gate passes that.
pub(crate) fn is_nothing_compared(cases: &[CaseDiff]) -> bool {
    cases.iter().all(|case| matches!(case.status, Status::Added | Status::Removed))
}

impl Margin {
    fn is_exceeded(self, old: usize, new: usize) -> bool {
        let more = new.saturating_sub(old);
        match self {
            Self::Queries(margin) => more > margin,
            // One division, so that 7 more of 1000 is exactly the 0.7 that was typed.
            Self::Percent(margin) => more > 0 && more as f64 * 100.0 / old as f64 > margin,
        }
    }
}

impl FromStr for Margin {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if let Ok(queries) = text.parse() {
            return Ok(Self::Queries(queries));
        }
        match text.strip_suffix('%').map(f64::from_str) {
            Some(Ok(percent)) if percent.is_finite() && percent.is_sign_positive() => {
                Ok(Self::Percent(percent))
            }
            _ => Err("expected a number of queries such as 3, or a percentage such as 2.5%"),
        }
    }
}

impl fmt::Display for Margin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Queries(margin) => write!(f, "{margin}"),
            Self::Percent(margin) => write!(f, "{margin}%"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Margin;

    #[test]
    fn the_margin_itself_is_allowed() {
        for (text, old, most) in
            [("0", 5, 5), ("3", 5, 8), ("0.7%", 1000, 1007), ("10%", 19, 20), ("50%", 0, 0)]
        {
            let margin: Margin = text.parse().unwrap();
            assert!(!margin.is_exceeded(old, most) && margin.is_exceeded(old, most + 1), "{text}");
        }
        for bad in ["", "-1", "1.5", "-1%", "nan%", "inf%", "%"] {
            assert!(bad.parse::<Margin>().is_err(), "{bad}");
        }
    }
}
