//! The check of a model against its statement's samples, with which `stress` and `pack` begin.

use super::console;
use crate::base::error::{Error, Result};
use crate::base::paths::shown;
use crate::base::verdict::Verdict;
use crate::catalogue::Catalogue;
use crate::ops::case::Case;
use crate::ops::report::Report;
use crate::ops::statement_samples::judge_samples;
use crate::render::{Screen, report};

pub(super) fn require_the_samples_to_fit(base: &Case, catalogue: &Catalogue) -> Result<()> {
    let Some(forms) = base.problem.forms() else { return Ok(()) };
    for (sample, judged) in judge_samples(&forms.source.path, catalogue) {
        let (model, sample) = (shown(&forms.source.path), shown(&sample));
        let why = match judged {
            Ok(report) if report.verdict() == Verdict::Accepted => {
                console::remark(&format!("{model} fits {sample}\n"));
                continue;
            }
            Ok(report) if report.verdict() == Verdict::Unjudged => {
                let why = &report.run.judgement.message;
                console::remark(&format!("{sample}: {why}\n"));
                continue;
            }
            Ok(report) => report::full(Screen::PLAIN, &Report { is_live: true, ..report }),
            Err(error) => format!("{error}\n"),
        };
        return Err(Error::new(format!("{model} does not fit {sample}, so the solver was not run")).with_detail(
            why + "Fix the model. If the sample itself breaks the statement, take it out of `samples` in toolkit.ron.",
        ));
    }
    Ok(())
}
