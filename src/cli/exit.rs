//! The one table of exit codes.

use crate::base::verdict::Verdict;
use crate::ops::report::Report;

pub(super) const TABLE: &str = "\
Exit codes:
  0    accepted; a legal conversation; no difference
  1    the solver is at fault; a difference; a flaky solver; a failing case found
  2    wrong usage, a file that can't be read, or a command that can't be started
  3    the jury is at fault: inconsistent or jury-error
  4    nobody could judge the run
  130  interrupted";

/// In rising order of weight: over several files, the greatest is the program's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum ExitKind {
    Success,
    Unjudged,
    Failure,
    JuryFault,
    Unusable,
    Interrupted,
}

impl ExitKind {
    pub fn code(self) -> u8 {
        match self {
            Self::Success => 0,
            Self::Failure => 1,
            Self::Unusable => 2,
            Self::JuryFault => 3,
            Self::Unjudged => 4,
            Self::Interrupted => 130,
        }
    }

    pub fn failure_if(has_failed: bool) -> Self {
        if has_failed { Self::Failure } else { Self::Success }
    }

    pub fn of_verdict(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Interrupted => Self::Interrupted,
            _ if verdict.blames_jury() => Self::JuryFault,
            _ => Self::failure_if(!verdict.passes()),
        }
    }

    pub fn of_report(report: &Report) -> Self {
        match report.expected {
            Some(expected) if expected == report.verdict() => Self::Success,
            Some(_) => Self::of_verdict(report.verdict()).max(Self::Failure),
            None if report.needs_a_judge => Self::Unjudged,
            None => {
                Self::of_verdict(report.verdict()).max(Self::failure_if(!report.disagreements.is_empty()))
            }
        }
    }
}
