//! The library's public surface, which later releases must keep.

use std::ops::RangeInclusive;

use toolkit::{Form, Jury, Problem, Stop, Verdict};

use crate::support::Sandbox;

fn ask_once(jury: &mut Jury) -> Result<Vec<usize>, Stop> {
    Ok(if jury.ask(&[1, 2])? == [0] { vec![1, 2] } else { vec![2, 1] })
}

#[test]
fn a_run_can_be_saved_and_checked() {
    let here = Sandbox::new();
    let run = toolkit::run(toolkit::builtin("shuffle").unwrap(), 2, &[2, 1], ask_once).unwrap();
    run.save(here.path("run.ron")).unwrap();
    let checked = toolkit::check(here.path("run.ron")).unwrap();
    assert_eq!((checked.verdict(), checked.queries(), checked.message()), (Verdict::Accepted, 1, ""));
    assert!(checked.verdict().passes() && checked.verdict().name() == "accepted");
    here.run("replay run.ron").exits(0);
}

#[test]
fn a_solvers_slips_are_verdicts_and_a_callers_are_errors() {
    let shuffle = toolkit::builtin("shuffle").unwrap();
    let verdict = |solver: fn(&mut Jury) -> Result<Vec<usize>, Stop>| {
        toolkit::run(shuffle, 2, &[2, 1], solver).unwrap().verdict()
    };
    assert_eq!(verdict(|jury| jury.ask(&[0, 1]).map(<[usize]>::to_vec)), Verdict::IllegalQuery);
    assert_eq!(verdict(|jury| jury.ask(&[1]).map(<[usize]>::to_vec)), Verdict::IllegalQuery);
    assert_eq!(verdict(|_| Ok(vec![2])), Verdict::WrongAnswer);
    assert_eq!(verdict(|_| Err(Stop::new("no idea"))), Verdict::Crashed);
    assert!(
        toolkit::run(shuffle, 2, &[2, 2], ask_once).unwrap_err().to_string().contains("a_2 = 2 repeats a_1")
    );
    assert!(toolkit::builtin("nothing").is_err());
}

/// Has nothing in common with the built-in problem but its name.
struct Namesake;

impl Problem for Namesake {
    fn name(&self) -> &str {
        "shuffle"
    }

    fn sizes(&self) -> RangeInclusive<usize> {
        1..=9
    }

    fn budget(&self, _n: usize) -> usize {
        1
    }

    fn query_form(&self, _n: usize) -> Form {
        Form::named(&[], 0..=0)
    }

    fn reply_form(&self, n: usize) -> Form {
        self.answer_form(n)
    }

    fn answer_form(&self, n: usize) -> Form {
        Form::named(&["x"], 1..=n)
    }

    fn reply(&self, secret: &[usize], _query: &[usize]) -> Vec<usize> {
        secret.to_vec()
    }
}

#[test]
fn a_problem_that_shares_a_built_in_ones_name_is_saved_as_its_own() {
    let here = Sandbox::new();
    let run = toolkit::run(&Namesake, 9, &[7], |jury| Ok(jury.ask(&[])?.to_vec())).unwrap();
    run.save(here.path("run.ron")).unwrap();
    assert!(here.read("run.ron").contains("outside: \"shuffle\""));
    assert_eq!(toolkit::check(here.path("run.ron")).unwrap().verdict(), Verdict::Accepted);
}
