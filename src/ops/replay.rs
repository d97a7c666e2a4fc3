//! Runs a solver against an oracle, and holds the run against the recording.

use super::case::Case;
use super::diff::Divergence;
use super::report::{Replay, Report};
use super::run::Runner;
use crate::base::error::Result;
use crate::base::text::quoted;
use crate::base::verdict::Verdict;
use crate::session::Spot;
use crate::transcript::Transcript;

pub(crate) fn replay(case: Case, runner: &Runner) -> Result<Report> {
    let mut report = runner.run(&case)?;
    report.input = case.source.map(|source| source.path);
    if report.is_live && !case.file.events.is_empty() {
        let divergence = Divergence::find(&case.file, &report.transcript);
        if let Some(divergence) = divergence.as_ref().filter(|_| runner.interactor.is_some()) {
            report = blame_changed_reply(report, &case.file, divergence);
        }
        report.replay = Some(Replay { recorded: case.file, divergence });
    }
    Ok(report)
}

/// An interactor that replies otherwise than it did is no judge of the recorded run.
pub(super) fn blame_changed_reply(
    mut report: Report,
    recorded: &Transcript,
    divergence: &Divergence,
) -> Report {
    let (old, new) = (recorded.exchanges(), report.transcript.exchanges());
    let Some((old, new)) = old.get(divergence.exchange).zip(new.get(divergence.exchange)) else {
        return report;
    };
    if !old.solver_tokens().eq(new.solver_tokens())
        || old.jury_events().is_empty()
        || new.jury_events().is_empty()
    {
        return report;
    }
    let [was, is] =
        [old, new].map(|exchange| quoted(&exchange.jury_tokens().collect::<Vec<_>>().join(&b' ')));
    let judgement = &mut report.judgement;
    judgement.verdict = Verdict::Inconsistent;
    judgement.message = format!("at {} the interactor says {is}, but the recording has {was}", new.title());
    judgement.at_query = new.is_query().then(|| new.number());
    judgement.spot = Some(Spot { event: new.jury_events().start, bytes: None });
    report.stamped()
}
