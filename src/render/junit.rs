//! The results of `test` as JUnit XML, which CI services read.

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::{Screen, suite};
use crate::base::error::{Error, Result};
use crate::base::paths::shown;
use crate::ops::suite::Tested;

pub(crate) fn junit(results: &[Tested]) -> Result<String> {
    let mut fixtures = TestSuite::new("fixtures");
    fixtures.add_test_cases(results.iter().map(test_case));
    let mut report = Report::new("toolkit test");
    report.add_test_suite(fixtures);
    report.to_string().map_err(|error| Error::new(format!("can't write the JUnit report: {error}")))
}

fn test_case(tested: &Tested) -> TestCase {
    let mut status = match tested.error() {
        Some(_) => TestCaseStatus::non_success(NonSuccessKind::Error),
        None if tested.is_skipped() => TestCaseStatus::skipped(),
        None if tested.passes() => TestCaseStatus::success(),
        None => TestCaseStatus::non_success(NonSuccessKind::Failure),
    };
    status.set_type(if tested.unmet().is_some() || tested.is_settled() {
        "unexpected-verdict"
    } else {
        suite::status(tested)
    });
    let account = suite::account(Screen::PLAIN, tested);
    status.set_description(match tested.error() {
        Some(error) => error.to_string(),
        None => account.clone(),
    });
    status.set_message(account);
    let mut case = TestCase::new(shown(&tested.name), status);
    case.set_classname("fixtures").set_time(tested.time);
    case
}
