//! One of the solver's processes, with its two links to the manager.

use std::collections::VecDeque;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::link::{End, Link};
use super::log::LineLog;
use crate::base::error::{Error, Result};
use crate::base::verdict::Outcome;
use crate::players::ChildSolver;
use crate::players::child_solver::Pass;
use crate::problem::UserIo;
use crate::process::pin::{Pin, start_solver};
use crate::process::{Child, Exit, Meter, redirect};
use crate::transcript::{Event, Events, Kind};

/// Who plays the solver's side.
pub(crate) enum Party<'a> {
    Child(Box<ChildSolver<'a>>),
    /// A recording's lines, with a pass for each process, and how its solver failed.
    Script(&'a Events, Option<Outcome>),
}

pub(super) struct Process {
    pub child: Child,
    pub meter: Meter,
    pub pin: Option<Pin>,
    pub pass: Pass,
}

pub(super) struct Seat {
    /// The link from the solver and the link to the solver, as they are normally used.
    pub links: [Link; 2],
    pub log: LineLog,
    pub process: Option<Process>,
    /// Each line that a recorded process has still to say, with how many of the manager's came before it.
    recital: Option<VecDeque<(usize, Vec<u8>)>>,
    pub exit: Option<Exit>,
    /// For each [`End`], the link that it opened first.
    first_opened: [Option<usize>; 2],
}

impl Seat {
    pub fn create(folder: &Path, index: usize, watcher: Option<fn(Event)>) -> io::Result<Self> {
        let links = [
            Link::create(folder, &format!("from_solver_{index}"))?,
            Link::create(folder, &format!("to_solver_{index}"))?,
        ];
        let mut log = LineLog::default();
        log.watcher = watcher;
        Ok(Self { links, log, process: None, recital: None, exit: None, first_opened: [None; 2] })
    }

    /// `index` is given only to one of several processes.
    pub fn start(&mut self, solver: &mut ChildSolver, user_io: UserIo, index: Option<usize>) -> Result<()> {
        let [output, input] = self.links.each_ref().map(|link| link.path(End::Solver));
        let pass = solver.next_pass()?;
        let mut command = pass.command(&solver.limits);
        match user_io {
            UserIo::Fifos => drop(command.args([input, output])),
            UserIo::Standard => {
                let stdin = File::open(input).map_err(|error| Error::io("open", input, &error))?;
                let stdout = File::options()
                    .write(true)
                    .open(output)
                    .map_err(|error| Error::io("open", output, &error))?;
                redirect(&mut command, stdin, stdout);
            }
        }
        if let Some(index) = index {
            command.arg(index.to_string());
        }
        let (mut child, pin) = start_solver(command, pass.pin)?;
        child.close_stdin();
        child.stderr.echo = solver.echo;
        self.process = Some(Process { meter: Meter::new(&child, solver.limits), child, pin, pass });
        Ok(())
    }

    /// Takes the solver's lines of one pass.
    pub fn recite(&mut self, events: &Events, pass: usize) {
        let (mut passes, mut heard, mut lines) = (0, 0, VecDeque::new());
        for (index, event) in events.iter().enumerate() {
            match event.kind {
                Kind::NextPass => passes += 1,
                _ if passes != pass => {}
                Kind::Jury => heard += 1,
                _ => lines.push_back((heard, [event.line, events.ending(index)].concat())),
            }
        }
        self.recital = Some(lines);
        self.links.iter_mut().for_each(Link::play_a_recording);
    }

    /// The manager waits, so it will not say what the recording has before the next lines.
    pub fn stop_waiting_for_replies(&mut self) {
        let Some(recital) = &mut self.recital else { return };
        recital.iter_mut().for_each(|(heard, _)| *heard = 0);
    }

    /// Moves bytes both ways, and says whether there were any.
    pub fn carry(&mut self, buffer: &mut [u8]) -> bool {
        self.say_what_is_due();
        let mut has_moved = false;
        for link in &mut self.links {
            if let Some((end, bytes)) = link.carry(buffer) {
                self.log.add(end, bytes);
                has_moved = true;
            }
        }
        has_moved
    }

    fn say_what_is_due(&mut self) {
        let Some(lines) = &mut self.recital else { return };
        let link = usize::from(self.links[0].source() == Some(End::Manager));
        while let Some((heard, line)) = lines.front_mut() {
            if *heard > self.log.manager_lines {
                return;
            }
            let count = self.links[link].say(line);
            if count == 0 {
                return;
            }
            line.drain(..count);
            if line.is_empty() {
                lines.pop_front();
            }
        }
        self.leave(Exit::Code(0));
    }

    /// Looks whether the process has exited.
    pub fn look(&mut self) {
        let Some(Process { child, .. }) = &mut self.process else { return };
        child.pump(Duration::ZERO, None);
        // A solver that talks over FIFOs has its standard output discarded.
        child.lines.take_unread();
        if let (None, Some(exit)) = (self.exit, child.await_exit(Duration::ZERO)) {
            self.leave(exit);
        }
    }

    pub fn leave(&mut self, exit: Exit) {
        (self.exit, self.recital) = (Some(exit), None);
        self.links.iter_mut().for_each(|link| link.lose(End::Solver));
    }

    pub fn see_openings(&mut self, opened: &[PathBuf], closed: &[PathBuf]) {
        for end in End::BOTH {
            let link_at = |path: &PathBuf| self.links.iter().position(|link| link.path(end) == path);
            self.first_opened[end as usize] =
                self.first_opened[end as usize].or(opened.iter().find_map(link_at));
            for link in self.links.iter_mut().filter(|link| closed.iter().any(|path| path == link.path(end)))
            {
                link.flows_from(end);
            }
        }
    }

    /// Whether the two sides open the FIFOs in opposite orders, which on real FIFOs would block both.
    pub fn opens_crosswise(&self) -> bool {
        self.process.is_some()
            && matches!(self.first_opened, [Some(manager), Some(solver)] if manager != solver)
    }
}
