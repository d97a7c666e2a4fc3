//! The report as JUnit XML: a test for each submission, and for each check of the jury that did not pass.

use std::time::Duration;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::account::{sections, surprises};
use super::checks::checks;
use super::section::{Replayer, SectionLine};
use crate::base::error::{Error, Result};
use crate::base::text::visible;
use crate::ops::verify::{Participation, SubmissionResult, Verification};
use crate::render::Tone;

pub(crate) fn junit(verification: &Verification, replayer: &Replayer) -> Result<String> {
    let name = visible(&verification.package.name);
    let mut suite = TestSuite::new(&*name);
    for result in &verification.results {
        let mut case = TestCase::new(&*visible(result.label()), status(verification, result, replayer));
        let seconds = result.attempts.iter().flatten().map(|attempt| attempt.cpu).sum();
        case.set_classname(&*name).set_time(Duration::from_secs_f64(seconds));
        suite.add_test_case(case);
    }
    for check in
        checks(verification, replayer).iter().filter(|it| it.tone != Tone::Strong && !it.lines.is_empty())
    {
        let has_failed = check.tone == Tone::Bad;
        let mut status = if has_failed {
            TestCaseStatus::non_success(NonSuccessKind::Error)
        } else {
            TestCaseStatus::skipped()
        };
        status.set_message(joined(&check.lines[..1])).set_description(joined(&check.lines));
        let mut case = TestCase::new(format!("the {}", check.title), status);
        case.set_classname(&*name);
        suite.add_test_case(case);
    }
    let mut remarks = String::new();
    for section in sections(verification, replayer).iter().filter(|section| section.tone != Tone::Bad) {
        remarks += &format!("{}\n{}\n\n", section.title, joined(&section.lines));
    }
    suite.set_system_out(remarks);
    let mut report = Report::new("toolkit verify");
    report.add_test_suite(suite);
    report.to_string().map_err(|error| Error::new(format!("can't write the JUnit report: {error}")))
}

fn joined(lines: &[SectionLine]) -> String {
    lines.iter().map(SectionLine::text).collect::<Vec<_>>().join("\n")
}

fn status(verification: &Verification, result: &SubmissionResult, replayer: &Replayer) -> TestCaseStatus {
    let (kind, name) = match (result.is_as_expected(), &result.participation) {
        (Some(true), _) => return TestCaseStatus::success(),
        (None, participation) => {
            let mut status = TestCaseStatus::skipped();
            status.set_message(match participation {
                Participation::Skipped(reason) => visible(reason).into_owned(),
                _ => "what is expected of it depends on cases that were not run".to_owned(),
            });
            return status;
        }
        (_, Participation::NotBuilt(_)) => (NonSuccessKind::Failure, "not-built"),
        _ if result.blames_jury() => (NonSuccessKind::Error, "jury-error"),
        _ => (NonSuccessKind::Failure, "surprise"),
    };
    let lines = surprises(verification, result, replayer);
    let mut status = TestCaseStatus::non_success(kind);
    status.set_type(name).set_message(joined(&lines[..lines.len().min(1)])).set_description(joined(&lines));
    status
}
