//! A person at the terminal, playing one side.

use super::stdio::take_turns;
use crate::base::error::Result;
use crate::base::verdict::Outcome;
use crate::process::OwnPipes;
use crate::session::{JuryPlayer, Said, Session, SolverPlayer, Turn, Until};
use crate::transcript::{Event, Events, Kind};
use crate::turns::{Part, Position};

/// How the person is shown the other side's lines, and asked for their own.
#[derive(Clone, Copy)]
pub(crate) struct Terminal {
    pub show: fn(Event),
    pub prompt: fn(Kind),
    /// Ends the line of a prompt that got Ctrl-D or Ctrl-C.
    pub drop_prompt: fn(),
}

pub(crate) struct PersonSolver(pub Terminal);

impl SolverPlayer for PersonSolver {
    fn play(&mut self, session: &mut Session) -> Result<Option<Outcome>> {
        let Terminal { show, prompt, drop_prompt } = self.0;
        if take_turns(session, |_, line| show(Event { kind: Kind::Jury, line }), || prompt(Kind::Solver)) {
            drop_prompt();
        }
        Ok(None)
    }
}

/// Is asked for a line whenever the solver waits for one.
pub(crate) struct PersonJury {
    terminal: Terminal,
    input: OwnPipes,
}

impl PersonJury {
    pub fn new(terminal: Terminal) -> Self {
        Self { terminal, input: OwnPipes::default() }
    }

    fn ask(&mut self, events: &mut Events) -> Turn {
        (self.terminal.prompt)(Kind::Jury);
        let Some(line) = self.input.read() else {
            (self.terminal.drop_prompt)();
            return Turn::Closed;
        };
        events.push(Kind::Jury, line.bytes());
        Turn::Listening
    }
}

impl JuryPlayer for PersonJury {
    fn open(&mut self, _events: &mut Events) -> Result<Turn> {
        Ok(Turn::Listening)
    }

    fn hear(&mut self, said: Said, _events: &mut Events) -> Turn {
        (self.terminal.show)(Event { kind: Kind::Solver, line: said.line });
        Turn::Listening
    }

    fn replies_at_once(&self) -> bool {
        false
    }

    fn speak(&mut self, _part: Part, _position: Position, events: &mut Events) -> Turn {
        self.ask(events)
    }

    fn catch_up(&mut self, until: Until, events: &mut Events) -> Turn {
        if matches!(until, Until::Lull | Until::Speech) { self.ask(events) } else { Turn::Listening }
    }
}
