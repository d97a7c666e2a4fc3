//! One submission on one case, boiled down to what a table and a score need.

use std::path::PathBuf;

use crate::base::text::clipped;
use crate::base::verdict::Verdict;
use crate::ops::report::Report;
use crate::package::grade::{CaseMark, Grade, Points};
use crate::package::{Judging, Package};
use crate::session::Ruling;
use crate::transcript::{Events, Kind};

/// How many lines an excerpt has from each end of a conversation, and how wide they are.
const EXCERPT_LINES: usize = 40;
const EXCERPT_WIDTH: usize = 160;

#[derive(Clone)]
pub(crate) struct Attempt {
    pub verdict: Verdict,
    pub message: String,
    pub queries: usize,
    pub budget: Option<usize>,
    /// The CPU time that the limit is on, in seconds.
    pub cpu: f64,
    pub mark: CaseMark,
    /// The first and last lines, each with its index; empty unless a page is to show them.
    pub excerpt: Vec<(usize, Kind, String)>,
    pub stderr: String,
    /// Why the real judge might not agree.
    pub caveat: Option<String>,
    pub transcript: Option<PathBuf>,
}

impl Attempt {
    pub(super) fn new(package: &Package, report: &Report) -> Self {
        let run = &report.run;
        let mut attempt = Self {
            verdict: run.verdict(),
            message: run.message().to_owned(),
            queries: run.queries(),
            budget: run.judgement.budget,
            cpu: 0.0,
            mark: CaseMark {
                grade: Grade::of(run.verdict()),
                points: None,
                message: run.message().to_owned(),
            },
            excerpt: Vec::new(),
            stderr: String::new(),
            caveat: None,
            transcript: None,
        };
        if let Some(observed) = &run.observed {
            attempt.cpu = observed.longest_pass.as_secs_f64();
            attempt.stderr = clipped(observed.stderr.trim().lines().last().unwrap_or_default(), 200);
        }
        if let Some(ruling) = &report.ruling {
            attempt.caveat = ruling.evidence.caveat.clone();
            attempt.heed(ruling, &package.judging);
        }
        attempt
    }

    fn heed(&mut self, ruling: &Ruling, judging: &Judging) {
        // A judge reports a jury that fails, even if it was a solver's early end that made it fail.
        if ruling.outcome.verdict == Verdict::JuryError && self.verdict == Verdict::NoAnswer {
            return self.blame_jury(self.message.clone());
        }
        if !ruling.evidence.judge_message.is_empty() {
            self.mark.message = ruling.evidence.judge_message.clone();
        }
        if Grade::of(ruling.outcome.verdict) != self.mark.grade {
            return;
        }
        if ruling.evidence.is_about_format && self.mark.grade == Grade::WrongAnswer {
            self.mark.grade = Grade::PresentationError;
        }
        let (has_score, has_multiplier) = (ruling.evidence.has_score, ruling.evidence.has_multiplier);
        let number = ruling.score.unwrap_or_default();
        self.mark.points = match judging {
            Judging::Validator { .. } | Judging::BatchValidator { .. } => match (has_score, has_multiplier) {
                _ if self.mark.grade == Grade::JuryError => None,
                (true, true) => {
                    return self
                        .blame_jury("the jury wrote both score.txt and score_multiplier.txt".to_owned());
                }
                (true, false) => Some(Points::Absolute(number)),
                (false, true) => Some(Points::Fraction(number)),
                (false, false) => None,
            },
            _ if !self.mark.grade.passes() => None,
            Judging::Testlib { .. } => ruling.score.map(Points::Absolute),
            Judging::Manager { .. } => ruling.score.map(Points::Fraction),
        };
    }

    pub(super) fn blame_jury(&mut self, message: String) {
        (self.verdict, self.mark.grade, self.message) = (Verdict::JuryError, Grade::JuryError, message);
    }

    pub(super) fn keep_excerpt(&mut self, events: &Events) {
        let head = events.len().min(EXCERPT_LINES);
        let tail = events.len().saturating_sub(EXCERPT_LINES).max(head);
        for index in (0..head).chain(tail..events.len()) {
            let event = events.get(index);
            self.excerpt.push((index, event.kind, clipped(event.line, EXCERPT_WIDTH)));
        }
    }
}
