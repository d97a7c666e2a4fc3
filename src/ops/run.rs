//! One run: a solver, a jury and a case go in, and a report comes out.

use super::case::Case;
use super::oracle::Oracle;
use super::report::Report;
use super::solver::Solver;
use crate::base::error::{Error, Result};
use crate::base::paths::portable;
use crate::base::text::quoted;
use crate::base::verdict::Verdict;
use crate::players::interactor::{Interactor, InteractorInput, InteractorJury};
use crate::players::{ChildSolver, FunctionSolver, Observed, PersonJury, PersonSolver, Terminal};
use crate::problem::Protocol;
use crate::process::Limits;
use crate::project::{InteractorEntry, Project};
use crate::session::{JuryPlayer, SolverPlayer, converse};
use crate::transcript::{Event, Kind, Transcript};

/// Where `--verbose` sends the conversation and the solver's stderr.
#[derive(Clone, Copy)]
pub(crate) struct Live {
    pub event: fn(Event),
    pub stderr: fn(&[u8]),
}

/// All that a command line says about how to run cases.
#[derive(Clone, Default)]
pub(crate) struct Runner {
    pub project: Project,
    /// Left out, each case chooses its own.
    pub solver: Option<Solver>,
    /// Left out, the case itself is the jury.
    pub interactor: Option<Interactor>,
    pub interactor_name: Option<String>,
    pub person_jury: Option<Terminal>,
    pub limits: Limits,
    pub pin_random: bool,
    pub keep_stderr: bool,
    pub live: Option<Live>,
}

impl Runner {
    pub fn run(&self, case: &Case) -> Result<Report> {
        let (solver, note) = match &self.solver {
            Some(solver) => (solver.clone(), None),
            None => Solver::for_case(case, &self.project)?,
        };
        let mut report = self.run_with(case, &solver)?;
        report.notes.extend(note);
        Ok(report)
    }

    pub fn run_with(&self, case: &Case, solver: &Solver) -> Result<Report> {
        if let Some(message) = solver.misfit(case) {
            return Err(case.error("problem", message));
        }
        let seed = case.file.pin.or(case.file.seed).unwrap_or(0);
        let mut header = case.file.case();
        header.solver = solver.name().map(str::to_owned);
        header.command = solver.name().is_none().then(|| solver.label().to_owned());
        // Only a child can be pinned, so only its transcript keeps the pin.
        let pin = (header.pin.take().is_some() || self.pin_random).then_some(seed);

        let (mut report, observed) = match solver {
            Solver::Builtin(builtin, solver) => (
                self.play(case, header, &mut FunctionSolver { problem: builtin.rules, solve: solver.solve })?,
                None,
            ),
            Solver::Person(terminal) => (self.play(case, header, &mut PersonSolver(*terminal))?, None),
            Solver::Configured(_, program) | Solver::Command(program) => {
                let (limits, echo) = (self.limits, self.live.map(|live| live.stderr));
                let mut child =
                    ChildSolver { program, limits, seed, pin, echo, observed: Observed::default() };
                (self.play(case, Transcript { pin, ..header }, &mut child)?, Some(child.observed))
            }
        };
        let stderr = observed.as_ref().map(|observed| &observed.stderr).filter(|stderr| !stderr.is_empty());
        report.transcript.stderr = stderr.filter(|_| self.keep_stderr).map(|stderr| portable(stderr));
        report.observed = observed;
        if report.transcript.pin.is_some() && report.verdict() == Verdict::TimeLimit {
            report.notes.push(
                "under a pin, a loop that watches the clock can run longer than it means to".to_owned(),
            );
        }
        Ok(report)
    }

    /// Plays `solver` against the case's jury. `header` is the transcript so far.
    pub fn play(&self, case: &Case, mut header: Transcript, solver: &mut dyn SolverPlayer) -> Result<Report> {
        let configured = self.configured_interactor(case)?;
        let interactor = self.interactor.as_ref().or(configured.as_ref());
        let name = match &self.interactor {
            Some(_) => self.interactor_name.as_deref(),
            None => case.file.outside.as_deref(),
        };
        if interactor.is_some()
            && case.builtin.is_none()
            && let Some(entry) = name.and_then(|name| self.project.interactor(name))
        {
            header.budget = header.budget.or(entry.budget);
            header.query_prefix = header.query_prefix.or(entry.query_prefix.clone());
        }
        let mut rules = case.rules();
        (rules.budget, rules.query_rule) = (header.budget, header.query_rule());
        let mut oracle;
        let mut jury: Box<dyn JuryPlayer> = if let Some(terminal) = self.person_jury {
            Box::new(PersonJury::new(terminal, case.builtin.is_some()))
        } else if let Some(interactor) = interactor {
            header.interactor = Some(interactor.program.label.clone());
            header.protocol = Some(interactor.protocol.name().to_owned());
            header.interactor_args = interactor.spelt_arguments();
            let file = &case.file;
            let input = InteractorInput {
                input: file.input.as_deref(),
                answer: file.jury_answer.as_deref(),
                seed: file.seed.unwrap_or(0),
                recorded_passes: 1 + file.events.iter().filter(|event| event.kind == Kind::NextPass).count(),
            };
            Box::new(InteractorJury::new(interactor, input, self.limits)?)
        } else {
            oracle = Oracle::new(case)?;
            if let Some(judgement) = oracle.dishonesty() {
                return Ok(Report::of_dishonest_file(case, judgement));
            }
            oracle.jury()?
        };
        let game = converse(rules.clone(), jury.as_mut(), solver, self.live.map(|live| live.event))?;
        let mut report = Report::of_game(header, &rules, game);
        if let Some(stored) = &case.file.interactor_args
            && report.transcript.interactor_args.as_ref() != Some(stored)
        {
            let stored = quoted(stored);
            report.notes.push(format!(
                "the file's interactor had the arguments {stored}; give each with --interactor-arg"
            ));
        }
        // A replay that goes its own way faces a fixed secret, not the adversary that chose it.
        if case.file.adaptive && (case.has_replies() || case.file.secret.is_some()) {
            report.transcript.adaptive =
                report.transcript.exchanges().first_difference(&case.file.exchanges()).is_none();
        }
        if case.builtin.is_some()
            && case.file.secret.is_none()
            && report.judgement.verdict == Verdict::Accepted
        {
            report.prove();
        }
        if report.transcript.adaptive && report.verdict() == Verdict::WrongAnswer {
            report.notes.push(
                "the jury is adaptive: it accepts an answer only if no other fits its replies".to_owned(),
            );
        }
        Ok(report)
    }

    /// The project's interactor for a fixture of an outside problem that holds no replies of its own.
    pub fn configured_interactor(&self, case: &Case) -> Result<Option<Interactor>> {
        let name = case.file.outside.as_deref().filter(|_| self.interactor.is_none() && !case.has_replies());
        name.and_then(|name| self.project.interactor(name))
            .map(|entry| interactor_of(&self.project, entry))
            .transpose()
    }
}

/// Builds an interactor that `toolkit.ron` describes.
pub(crate) fn interactor_of(project: &Project, entry: &InteractorEntry) -> Result<Interactor> {
    let protocol = entry.protocol;
    if entry.checker.is_some() && protocol != Protocol::Testlib {
        return Err(Error::new("in toolkit.ron, an interactor with a `checker` needs protocol: \"testlib\""));
    }
    let checker = entry.checker.as_deref().map(|command| project.configured_program(command)).transpose()?;
    Ok(Interactor { checker, ..Interactor::new(project.configured_program(&entry.command)?, protocol) })
}
