//! A solver that is a Rust function in this process.

use crate::base::error::Result;
use crate::base::verdict::{Outcome, Verdict};
use crate::problem::{self, Jury, Problem, Stop, Wire};
use crate::session::{Session, SolverPlayer, Until};
use crate::transcript::Kind;

pub(crate) struct FunctionSolver<'a, F> {
    pub problem: &'a dyn Problem,
    pub solve: F,
}

impl<F: FnMut(&mut Jury) -> Result<Vec<usize>, Stop>> SolverPlayer for FunctionSolver<'_, F> {
    fn play(&mut self, session: &mut Session) -> Result<Option<Outcome>> {
        match problem::play(self.problem, session, &mut self.solve) {
            // A stop that we caused is no crash: the lines show what went wrong.
            Err(stop) if !session.is_over() && stop != no_reply() => {
                Ok(Some(Outcome::new(Verdict::Crashed, format!("the solver gave up: {stop}"))))
            }
            _ => Ok(None),
        }
    }
}

impl Wire for Session<'_> {
    fn send(&mut self, message: &[u8]) -> Result<(), Stop> {
        message.split(|&byte| byte == b'\n').for_each(|line| self.say(Kind::Solver, line));
        if self.is_over() { Err(Stop::new("the jury has stopped")) } else { Ok(()) }
    }

    fn receive(&mut self) -> Result<&[u8], Stop> {
        if !self.has_reply() {
            self.wait(Until::Speech);
        }
        self.next_reply().ok_or_else(no_reply)
    }
}

fn no_reply() -> Stop {
    Stop::new("the jury sent no reply")
}
