//! Whether a statement's sample is a conversation that the interactor would really have.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::runs::Contest;
use super::shown_lines::{ShownLines, nth_line};
use crate::base::error::Result;
use crate::base::input::{read_bytes, read_text};
use crate::base::text::{quoted, tokens};
use crate::ops::case::{Case, CaseFlags};
use crate::ops::jury_choice::JuryChoice;
use crate::ops::package::PackageJudge;
use crate::ops::report::Report;
use crate::ops::solver::SolverChoice;
use crate::package::{Judging, SampleText, StatementSample};
use crate::players::interactor::Interactor;
use crate::transcript::foreign::{self, Format, Hints};
use crate::transcript::{CaseFile, Events, Kind};

/// A sample with no input is tried on this many of the package's.
const MOST_INPUTS: usize = 20;

pub(crate) struct SampleCheck {
    pub name: String,
    pub finding: SampleFinding,
}

pub(crate) enum SampleFinding {
    /// The interactor has it on this case.
    Real(String),
    Differs {
        how: String,
        transcript: Option<PathBuf>,
        /// What the interactor made of it.
        shown: ShownLines,
    },
    /// Why it can't be checked.
    Unknown(&'static str),
}

impl SampleCheck {
    pub fn differs(&self) -> bool {
        matches!(self.finding, SampleFinding::Differs { .. })
    }
}

pub(super) fn check(contest: &Contest, sample: &StatementSample) -> Result<SampleCheck> {
    let found = |finding| Ok(SampleCheck { name: sample.name.clone(), finding });
    let judge = contest.judge;
    if matches!(judge.package.judging, Judging::Testlib { second_run: Some(_), .. }) {
        return found(SampleFinding::Unknown("its two files don't show where the second run starts"));
    }
    let shown = match read(&sample.text) {
        Ok(events) => Arc::new(events),
        Err(error) => {
            return found(SampleFinding::Differs {
                how: format!("it can't be read: {}", error.located()),
                transcript: None,
                shown: ShownLines::default(),
            });
        }
    };
    let cases = match sample.case {
        Some(case) => case..case + 1,
        None => 0..judge.package.cases.len().min(MOST_INPUTS),
    };
    for case in cases {
        let test = &judge.package.cases[case];
        let report = recite(judge, case, judge.interactor_for(test), Arc::clone(&shown))?;
        match difference(&sample.text, &shown, &report) {
            None => return found(SampleFinding::Real(test.name.clone())),
            Some(_) if judge.package.has_included_driver => {
                return found(SampleFinding::Unknown(
                    "it shows what a submission sees, and an included file sits between the submission and the interactor",
                ));
            }
            Some((how, fault)) if sample.case.is_some() => {
                let transcript =
                    contest.keep_as(&Path::new("statement").join(&sample.name), &report.run.transcript)?;
                let shown = ShownLines::of(&report.run.transcript.events, fault);
                return found(SampleFinding::Differs { how, transcript: Some(transcript), shown });
            }
            Some(_) => {}
        }
    }
    found(SampleFinding::Unknown(
        "it has no .in file, and no other case that was tried gives this conversation",
    ))
}

/// Says the solver's lines of `events` to the interactor, with no budget and no rules in between.
pub(super) fn recite(
    judge: &PackageJudge,
    case: usize,
    interactor: Interactor,
    events: Arc<Events>,
) -> Result<Report> {
    let spec = judge.case(case)?.file.stored.case.clone();
    let case = Case::resolve(CaseFile::describing(spec), &CaseFlags::default(), &Default::default())?;
    judge.runner.play(&case, &JuryChoice::Interactor(interactor), &SolverChoice::Script(events))
}

fn read(text: &SampleText) -> Result<Events> {
    match text {
        SampleText::Interaction(path) => {
            Ok(foreign::read(path, read_bytes(path)?, Some(Format::Interaction), Hints::default())?.events)
        }
        SampleText::Sides { jury, solver } => {
            let mut events = Events::default();
            for (kind, path) in [(Kind::Solver, solver), (Kind::Jury, jury)] {
                for line in read_text(path)?.lines().filter(|line| !line.trim().is_empty()) {
                    events.push(kind, line.trim_end().as_bytes());
                }
            }
            Ok(events)
        }
    }
}

/// Each line of the jury's that is not blank, with how many of the solver's came before it.
fn replies(events: &Events) -> Vec<(&[u8], usize)> {
    let mut heard = 0;
    let mut replies = Vec::new();
    for event in events.iter().filter(|event| !event.line.trim_ascii().is_empty()) {
        match event.kind {
            Kind::Jury => replies.push((event.line, heard)),
            _ => heard += 1,
        }
    }
    replies
}

/// How the sample differs from the real conversation, and at which event of that.
fn difference(text: &SampleText, shown: &Events, report: &Report) -> Option<(String, Option<usize>)> {
    let real = &report.run.transcript.events;
    let (shown_replies, real_replies) = (replies(shown), replies(real));
    let at_reply = |index: usize, how: String| Some((how, nth_line(real, Kind::Jury, index)));
    for (index, (&(line, heard), &(real_line, really_heard))) in
        shown_replies.iter().zip(&real_replies).enumerate()
    {
        let name = format!("the jury's line {}", index + 1);
        if !tokens(line).eq(tokens(real_line)) {
            return at_reply(
                index,
                format!("{name} is {}, but the interactor says {}", quoted(line), quoted(real_line)),
            );
        }
        if heard < really_heard && matches!(text, SampleText::Interaction(_)) {
            return at_reply(
                index,
                format!("{name}, {}, comes before the line that it replies to", quoted(line)),
            );
        }
    }
    let at_the_end =
        |how: String| Some((how, (0..real.len()).rfind(|&index| real.get(index).kind == Kind::Solver)));
    if !report.verdict().passes() {
        return at_the_end(format!("its solver gets {}: {}", report.verdict(), report.run.message()));
    }
    if let Some((line, _)) = shown_replies.get(real_replies.len()) {
        return at_the_end(format!("the interactor never says {}", quoted(line)));
    }
    if let Some((line, _)) = real_replies.get(shown_replies.len()) {
        return at_reply(shown_replies.len(), format!("the interactor goes on to say {}", quoted(line)));
    }
    let solver_lines = |events: &Events| events.iter().filter(|event| event.kind == Kind::Solver).count();
    if solver_lines(real) < solver_lines(shown) {
        return at_the_end("it has more passes than the interactor asks for".to_owned());
    }
    None
}
