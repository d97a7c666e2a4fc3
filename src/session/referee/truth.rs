//! Whether well-formed replies and answers are true: of the secret, or with none, of each other.

use super::{Fault, Rules};
use crate::base::verdict::Verdict;
use crate::problem::{Builtin, Family, Fit, Problem};
use crate::session::reading::{Reading, wrong_answer};

/// A secret that fits every reply, if one is known, and the first untruth.
pub(super) fn examine(
    problem: &dyn Problem,
    rules: &Rules,
    reading: &Reading,
    secret: Option<&[usize]>,
) -> (Option<Vec<usize>>, Option<Fault>) {
    if let Some(secret) = secret {
        return match reply_fault(problem, rules.builtin, reading, secret) {
            Some(fault) => (None, Some(fault)),
            None => (Some(secret.to_vec()), answer_fault(problem, reading, Some(secret))),
        };
    }
    let family = rules.family();
    let fault = answer_fault(problem, reading, None).or_else(|| shape_fault(family?, reading));
    if fault.is_none() && reading.answer().is_some() {
        return (reading.answer().map(<[usize]>::to_vec), None);
    }
    let fit = rules.builtin.map(|builtin| family.map_or(builtin.fit, |family| family.fit));
    match fit.map_or(Fit::Unknown, |fit| fit(reading.history(problem))) {
        Fit::Found(secret) => (Some(secret), fault),
        Fit::Unknown => (None, fault),
        Fit::Impossible(index) => {
            let given = if index == 0 { "" } else { ", given the replies before it" };
            let flaw = format!("fits no {}{given}", family.map_or("secret", |family| family.shape));
            (None, Some(Fault::bad_reply(index, &flaw).at(reading.reply_event(index), 0)))
        }
    }
}

fn shape_fault(family: &Family, reading: &Reading) -> Option<Fault> {
    let (_, event) =
        reading.answer().zip(reading.answer_event()).filter(|(answer, _)| !(family.has)(answer))?;
    Some(wrong_answer(format!("the subtask takes only a {}, but this is not one", family.shape)).at(event, 0))
}

fn reply_fault(
    problem: &dyn Problem,
    builtin: Option<&Builtin>,
    reading: &Reading,
    secret: &[usize],
) -> Option<Fault> {
    let n = reading.n;
    if let Some(size) = builtin.map(|builtin| (builtin.size_of)(secret.len())).filter(|&size| size != n) {
        let message = format!("the jury opens with n = {n}, but the secret has n = {size}");
        return Some(Fault::new(Verdict::Inconsistent, message).at(0, 0));
    }
    let history = reading.history(problem);
    let index = history.first_misfit(problem, secret)?;
    let (at, difference) = misfit(problem, reading, secret, index);
    Some(
        Fault::bad_reply(index, &format!("contradicts the secret: {difference}"))
            .at(reading.reply_event(index), at),
    )
}

/// Where the reply at `index` differs from the one that `secret` gives, and how.
fn misfit(problem: &dyn Problem, reading: &Reading, secret: &[usize], index: usize) -> (usize, String) {
    let (query, given) = reading.history(problem).get(index);
    let (truth, form) = (problem.reply(secret, query), problem.reply_form(reading.n));
    let at = given.iter().zip(&truth).position(|(a, b)| a != b).unwrap_or(0);
    let name = if form.count() == 1 { "it".to_owned() } else { form.name_of(at) };
    let truth = truth.get(at).map_or_else(String::new, |&value| form.spell(value));
    (at, format!("{name} is \"{}\", but would be \"{truth}\"", form.spell(given[at])))
}

pub(super) fn answer_fault(
    problem: &dyn Problem,
    reading: &Reading,
    secret: Option<&[usize]>,
) -> Option<Fault> {
    let (answer, event) = reading.answer().zip(reading.answer_event())?;
    let checked = match secret {
        // A caller's secret of the wrong size has been reported as the jury's fault.
        Some(secret) if secret.len() != answer.len() => return None,
        Some(secret) => problem.check_answer(reading.n, secret, answer),
        None => Ok(()),
    };
    if let Err(flaw) = checked.and_then(|()| problem.check_secret(reading.n, answer)) {
        return Some(wrong_answer(flaw.message).at(event, flaw.at + 1));
    }
    if secret.is_some() {
        return None;
    }
    let index = reading.history(problem).first_misfit(problem, answer)?;
    let (_, difference) = misfit(problem, reading, answer, index);
    Some(
        wrong_answer(format!("the answer contradicts the reply to query {}: {difference}", index + 1))
            .at(event, 0),
    )
}
