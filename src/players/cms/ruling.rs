//! What a manager's end means: a score from 0 to 1 on its stdout, and a message on its stderr.

use crate::base::paths::portable;
use crate::base::text::{clipped, quoted};
use crate::base::verdict::Verdict;
use crate::process::{Exit, Stderr};
use crate::session::Ruling;

const MESSAGE_WIDTH: usize = 500;
const STOCK_MESSAGES: [(&str, &str); 3] = [
    ("translate:success", "Output is correct"),
    ("translate:partial", "Output is partially correct"),
    ("translate:wrong", "Output isn't correct"),
];

pub(super) fn ruling(exit: Exit, stdout: &[u8], stderr: &Stderr) -> Ruling {
    if exit != Exit::Code(0) {
        let last_words = stderr.tail().lines().last().map(|line| format!(": {line}")).unwrap_or_default();
        let rule =
            if matches!(exit, Exit::Code(_)) { ", but must exit with 0 even on a wrong answer" } else { "" };
        return Ruling { crashed: true, ..failure(&format!("{exit}{rule}{last_words}")) };
    }
    let first_line = String::from_utf8_lossy(stdout).lines().next().unwrap_or_default().trim().to_owned();
    let Ok(score @ 0.0..=f64::MAX) = first_line.parse() else {
        return failure(&format!("printed {}, and not a score from 0 to 1", quoted(&first_line)));
    };
    let verdict = if score > 0.0 { Verdict::Accepted } else { Verdict::WrongAnswer };
    Ruling { score: Some(score), ..Ruling::new(verdict, stored(&message(&stderr.head()))) }
}

pub(super) fn failure(what_it_did: &str) -> Ruling {
    Ruling::new(Verdict::JuryError, stored(&format!("the manager {what_it_did}")))
}

/// The first line, which a contestant sees, and those that are marked as for the jury.
fn message(stderr: &str) -> String {
    let mut lines = stderr.lines().map(str::trim);
    let first = lines.next().unwrap_or_default();
    let first = match STOCK_MESSAGES.iter().find(|(key, _)| *key == first) {
        Some((_, text)) => text,
        None => first,
    };
    let for_the_jury = lines.filter_map(|line| line.strip_prefix("ADMIN_MESSAGE:")).map(str::trim);
    [first].into_iter().chain(for_the_jury).collect::<Vec<_>>().join("; ")
}

fn stored(message: &str) -> String {
    clipped(&portable(message), MESSAGE_WIDTH)
}
