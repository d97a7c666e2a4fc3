//! Words an interactor's failure, with what only the conversation shows.

use crate::base::text::{first_mark, quoted};
use crate::base::verdict::{Outcome, Verdict};
use crate::problem::Protocol;
use crate::session::Ruling;

/// It failed before it had waited for the solver or heard it, so the solver can't be at fault.
pub(super) fn early_exit(ruling: Ruling, protocol: Protocol, argument_names: &[&str]) -> Ruling {
    let arguments = match argument_names {
        [] => "no arguments".to_owned(),
        names => format!("the arguments `{}`", names.join(" ")),
    };
    let message = format!(
        "{}; it ended before it had read anything, as on a usage error: the {} protocol gave it {arguments}, \
         so check --protocol and --input",
        ruling.outcome.message,
        protocol.name()
    );
    Ruling { outcome: Outcome::new(Verdict::JuryError, message), ..ruling }
}

/// It ended on reading `line`. A crash does not say so, and its traceback hides the likely cause.
pub(super) fn choking(ruling: Ruling, line: &[u8]) -> Ruling {
    if !ruling.crashed {
        return ruling;
    }
    let advice = match first_mark(line) {
        Some(b'?' | b'!') => "",
        _ => " (if that is debug output, it belongs on stderr)",
    };
    let message = format!("at the solver's line {}{advice}, {}", quoted(line), ruling.outcome.message);
    Ruling { outcome: Outcome::new(ruling.outcome.verdict, message), ..ruling }
}

/// We ended the program, so its exit says nothing.
pub(super) fn stopped(mut ruling: Ruling) -> Ruling {
    ruling.evidence.was_stopped = true;
    ruling
}

pub(super) fn jury_error(what_it_did: String) -> Ruling {
    Ruling::new(Verdict::JuryError, format!("the interactor {what_it_did}"))
}
