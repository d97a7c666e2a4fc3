//! A run's result in the terms that packages use.

use std::fmt;

use crate::base::verdict::Verdict;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Grade {
    Accepted,
    /// Accepted, for less than the case is worth.
    Partial,
    WrongAnswer,
    PresentationError,
    TimeLimit,
    MemoryLimit,
    RunTimeError,
    JuryError,
}

impl Grade {
    pub const PASSES: [Self; 2] = [Self::Accepted, Self::Partial];
    pub const WRONG: [Self; 2] = [Self::WrongAnswer, Self::PresentationError];
    /// Every way in which a solver can fail.
    pub const FAILURES: [Self; 5] =
        [Self::WrongAnswer, Self::PresentationError, Self::TimeLimit, Self::MemoryLimit, Self::RunTimeError];

    /// A judge has no `deadlock`: it waits, and then says that time ran out.
    pub fn of(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Accepted | Verdict::Unjudged => Self::Accepted,
            Verdict::WrongAnswer | Verdict::IllegalQuery | Verdict::OverBudget | Verdict::NoAnswer => {
                Self::WrongAnswer
            }
            Verdict::TimeLimit | Verdict::Deadlock => Self::TimeLimit,
            Verdict::MemoryLimit => Self::MemoryLimit,
            Verdict::Crashed => Self::RunTimeError,
            Verdict::Unanswered | Verdict::Inconsistent | Verdict::JuryError | Verdict::Interrupted => {
                Self::JuryError
            }
        }
    }

    /// The plainest verdict with this grade.
    pub fn verdict(self) -> Verdict {
        match self {
            Self::Accepted | Self::Partial => Verdict::Accepted,
            Self::WrongAnswer | Self::PresentationError => Verdict::WrongAnswer,
            Self::TimeLimit => Verdict::TimeLimit,
            Self::MemoryLimit => Verdict::MemoryLimit,
            Self::RunTimeError => Verdict::Crashed,
            Self::JuryError => Verdict::JuryError,
        }
    }

    pub fn passes(self) -> bool {
        Self::PASSES.contains(&self)
    }

    pub fn code(self) -> &'static str {
        match self {
            Self::Accepted => "AC",
            Self::Partial => "PS",
            Self::WrongAnswer => "WA",
            Self::PresentationError => "PE",
            Self::TimeLimit => "TLE",
            Self::MemoryLimit => "MLE",
            Self::RunTimeError => "RTE",
            Self::JuryError => "JE",
        }
    }

    /// Kattis knows four results, and counts too much memory as a crash.
    pub fn kattis_code(self) -> &'static str {
        match self {
            Self::Partial => "AC",
            Self::PresentationError => "WA",
            Self::MemoryLimit => "RTE",
            other => other.code(),
        }
    }

    /// The grades that a Kattis code stands for, the plainest first.
    pub fn of_kattis_code(code: &str) -> Option<&'static [Self]> {
        match code {
            "AC" => Some(&Self::PASSES),
            "WA" => Some(&Self::WRONG),
            "TLE" => Some(&[Self::TimeLimit]),
            "RTE" => Some(&[Self::RunTimeError, Self::MemoryLimit]),
            _ => None,
        }
    }
}

impl fmt::Display for Grade {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.code())
    }
}

/// The number that a jury gave with its ruling.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Points {
    Absolute(f64),
    /// A share of what the case is worth.
    Fraction(f64),
}

/// What a submission got on one case.
#[derive(Clone, Debug)]
pub(crate) struct CaseMark {
    pub grade: Grade,
    pub points: Option<Points>,
    /// All that the jury had to say.
    pub message: String,
}

/// A score with no more digits than matter.
pub(crate) fn rounded(score: f64) -> f64 {
    // Adding zero turns -0 into 0.
    if score.abs() < 1e9 { (score * 1e6).round() / 1e6 + 0.0 } else { score }
}
