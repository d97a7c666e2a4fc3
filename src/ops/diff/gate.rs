//! The rule by which CI stops a change for the worse, and lets every other change through.

use std::fmt;
use std::str::FromStr;

use super::CaseDiff;

/// How many more queries each case may take.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Gate {
    Queries(usize),
    Percent(f64),
}

impl Gate {
    pub fn stops(self, case: &CaseDiff) -> bool {
        case.has_worse_verdict() || case.counts().is_some_and(|(old, new)| self.is_exceeded(old, new))
    }

    fn is_exceeded(self, old: usize, new: usize) -> bool {
        let more = new.saturating_sub(old);
        match self {
            Self::Queries(margin) => more > margin,
            // One division, so that 7 more of 1000 is exactly the 0.7 that was typed.
            Self::Percent(margin) => more > 0 && more as f64 * 100.0 / old as f64 > margin,
        }
    }
}

impl FromStr for Gate {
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

impl fmt::Display for Gate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Queries(margin) => write!(f, "{margin}"),
            Self::Percent(margin) => write!(f, "{margin}%"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Gate;

    #[test]
    fn the_margin_itself_is_allowed() {
        for (margin, old, most) in
            [("0", 5, 5), ("3", 5, 8), ("0.7%", 1000, 1007), ("10%", 19, 20), ("50%", 0, 0)]
        {
            let gate: Gate = margin.parse().unwrap();
            assert!(!gate.is_exceeded(old, most) && gate.is_exceeded(old, most + 1), "{margin}");
        }
        for bad in ["", "-1", "1.5", "-1%", "nan%", "inf%", "%"] {
            assert!(bad.parse::<Gate>().is_err(), "{bad}");
        }
    }
}
