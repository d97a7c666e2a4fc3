//! Plays a case: a case, its jury and a solver go in, and a run comes out.

use super::case::{Case, Departure};
use super::jury::{GivenJury, JuryChoice};
use super::report::Report;
use super::run::{Concluded, Run};
use super::solver::SolverChoice;
use super::stored;
use crate::base::error::{Error, Result};
use crate::base::paths::portable;
use crate::base::text::quoted;
use crate::base::verdict::Verdict;
use crate::catalogue::Catalogue;
use crate::model::Oracle;
use crate::players::cms::{ManagerGame, Party};
use crate::players::interactor::{Interactor, InteractorInput, InteractorJury, Staging};
use crate::players::{
    ChildSolver, FunctionSolver, MarkedJury, Observed, PersonJury, PersonSolver, Recording, RecordingByForms,
    Script, StdioSolver,
};
use crate::problem::Protocol;
use crate::process::{Limits, Program};
use crate::session::{Judgement, JuryPlayer, Played, Ruling, SolverPlayer, converse};
use crate::transcript::{CaseSpec, Event, Events, Instance, Kind, Players};
use crate::turns::Spot;

/// Where `--verbose` sends the conversation and the solver's stderr.
#[derive(Clone, Copy)]
pub(crate) struct Live {
    pub event: fn(Event),
    pub stderr: fn(&[u8]),
}

/// All that a command line says about how to run cases. It is made once, and then only read.
#[derive(Clone, Default)]
pub(crate) struct Runner {
    pub catalogue: Catalogue,
    /// Left out, each case chooses its own. So with the jury.
    pub solver: Option<SolverChoice>,
    pub jury: Option<GivenJury>,
    pub limits: Limits,
    pub pin_random: bool,
    pub keep_stderr: bool,
    pub live: Option<Live>,
}

impl Runner {
    pub fn jury_for(&self, case: &Case) -> Result<JuryChoice> {
        JuryChoice::decide(case, self.jury.as_ref(), &self.catalogue.project)
    }

    /// With a note if the solver that the file names was passed over.
    pub fn solver_for(&self, case: &Case) -> Result<(SolverChoice, Option<String>)> {
        match &self.solver {
            Some(solver) => Ok((solver.clone(), None)),
            None => SolverChoice::for_case(case, &self.catalogue.project),
        }
    }

    pub fn play(&self, case: &Case, jury: &JuryChoice, solver: &SolverChoice) -> Result<Report> {
        if let Some(message) = solver.misfit(case) {
            return Err(case.file.error("problem", message));
        }
        let pin = self.pin(case, solver);
        let (mut played, observed) = match jury.interactor() {
            Some(manager @ &Interactor { staging: Staging::Manager { processes, user_io }, .. }) => {
                let game = ManagerGame {
                    manager,
                    processes,
                    user_io,
                    input: case.spec.input.as_deref().unwrap_or_default(),
                    seed: case.spec.instance.seed.unwrap_or(0),
                    limits: self.limits.widened_for_sanitizers(),
                    watcher: self.live.map(|live| live.event),
                };
                self.manage(case, game, solver, pin)?
            }
            _ => match self.seat(case, jury)? {
                Oracle::Honest(mut player) => self.converse(case, player.as_mut(), solver, pin)?,
                Oracle::Dishonest(judgement) => return Ok(stored::refuse_to_play(case, *judgement)),
            },
        };
        let ruling = played.ruling.take();
        let as_played =
            CaseSpec { instance: instance_as_played(case, jury, &played), pin, ..case.spec.clone() };
        let concluded = Concluded::new(&case.problem, as_played, played)?;
        let judgement = match jury {
            JuryChoice::SameInteractor(it)
                if it.protocol == Protocol::Cms && has_the_same_replies(case, &concluded.judgement) =>
            {
                concluded.judgement
            }
            JuryChoice::SameInteractor(_) => blame_changed_reply(case, concluded.judgement),
            _ => concluded.judgement,
        };
        let score = concluded.score.or_else(|| recorded_score(case, jury, &judgement));
        let concluded =
            Concluded { judgement, score, stderr: self.stderr_to_keep(observed.as_ref()), ..concluded };
        let transcript = concluded.transcript(players(case, jury, solver));
        let run = Run { problem: case.problem.clone(), transcript, judgement: concluded.judgement, observed };

        // A run against a given secret leaves the proof to `check`.
        let wants_proof = case.spec.instance.secret.is_none() && run.verdict() == Verdict::Accepted;
        let certainty = if wants_proof { run.prove() } else { None };
        Ok(Report { certainty, notes: notes(case, &run, ruling.as_ref()), ruling, ..Report::of_live(run) })
    }

    pub(super) fn seat<'a>(&self, case: &'a Case, jury: &'a JuryChoice) -> Result<Oracle<'a>> {
        let recorded = &case.file.stored.events;
        Ok(match self.plain_seat(case, jury)? {
            Oracle::Honest(player)
                if recorded.has_marks() && matches!(jury, JuryChoice::Model(_) | JuryChoice::Recording) =>
            {
                Oracle::Honest(Box::new(MarkedJury::new(player, recorded)))
            }
            other => other,
        })
    }

    fn plain_seat<'a>(&self, case: &'a Case, jury: &'a JuryChoice) -> Result<Oracle<'a>> {
        let stored = &case.file.stored;
        Ok(Oracle::Honest(match jury {
            JuryChoice::Model(model) => return model.oracle(&case.spec, &case.file),
            JuryChoice::Recording if let Some(fault) = stored::jurys_fault(case)? => {
                return Ok(Oracle::Dishonest(Box::new(fault)));
            }
            JuryChoice::Recording if case.spec.rules.is_some() => {
                Box::new(RecordingByForms::new(stored, &case.rules()))
            }
            JuryChoice::Recording => Box::new(Recording::new(stored, &case.rules())),
            JuryChoice::Person(terminal) => Box::new(PersonJury::new(*terminal)),
            JuryChoice::Interactor(interactor) | JuryChoice::SameInteractor(interactor) => {
                let input = InteractorInput {
                    input: case.spec.input.as_deref(),
                    answer: case.spec.jury_answer.as_deref(),
                    seed: case.spec.instance.seed.unwrap_or(0),
                    recorded_passes: 1 + stored.events.iter().filter(|it| it.kind == Kind::NextPass).count(),
                };
                Box::new(InteractorJury::new(interactor, input, self.limits.widened_for_sanitizers())?)
            }
        }))
    }

    /// Only a child can be pinned, so only its transcript keeps the pin.
    pub(super) fn pin(&self, case: &Case, solver: &SolverChoice) -> Option<u64> {
        match solver {
            SolverChoice::Configured(..) | SolverChoice::Command(_) if self.pin_random => {
                Some(solvers_seed(case))
            }
            SolverChoice::Configured(..) | SolverChoice::Command(_) | SolverChoice::Recorded => case.spec.pin,
            _ => None,
        }
    }

    fn converse(
        &self,
        case: &Case,
        jury: &mut dyn JuryPlayer,
        solver: &SolverChoice,
        pin: Option<u64>,
    ) -> Result<(Played, Option<Observed>)> {
        let watcher = self.live.map(|live| live.event);
        let mut against_jury = |solver: &mut dyn SolverPlayer| converse(case.rules(), jury, solver, watcher);
        let played = match solver {
            SolverChoice::Builtin(builtin, solver) => {
                against_jury(&mut FunctionSolver { problem: builtin.rules, solve: solver.solve })?
            }
            SolverChoice::Person(terminal) => against_jury(&mut PersonSolver(*terminal))?,
            SolverChoice::Stdio => against_jury(&mut StdioSolver)?,
            SolverChoice::Recorded => {
                against_jury(&mut Script::new(&case.file.stored.events, stored::mishap(case)))?
            }
            SolverChoice::Configured(_, program) | SolverChoice::Command(program) => {
                let mut child = self.child(case, program, pin);
                return Ok((against_jury(&mut child)?, Some(child.observed)));
            }
        };
        Ok((played, None))
    }

    pub(super) fn child<'a>(&self, case: &Case, program: &'a Program, pin: Option<u64>) -> ChildSolver<'a> {
        let limits = self.limits.widened_for_sanitizers();
        let (seed, echo) = (solvers_seed(case), self.live.map(|live| live.stderr));
        ChildSolver { program, limits, seed, pin, echo, observed: Observed::default() }
    }

    fn manage(
        &self,
        case: &Case,
        game: ManagerGame,
        solver: &SolverChoice,
        pin: Option<u64>,
    ) -> Result<(Played, Option<Observed>)> {
        let mut party = match solver {
            SolverChoice::Configured(_, program) | SolverChoice::Command(program) => {
                Party::Child(Box::new(self.child(case, program, pin)))
            }
            SolverChoice::Recorded => Party::Script(&case.file.stored.events, stored::mishap(case)),
            _ => return Err(Error::new("a CMS manager needs a solver that is a program of its own")),
        };
        let played = game.play(case.rules(), &mut party)?;
        Ok((played, if let Party::Child(child) = party { Some(child.observed) } else { None }))
    }

    fn stderr_to_keep(&self, observed: Option<&Observed>) -> Option<String> {
        match observed {
            Some(observed) if self.keep_stderr && !observed.stderr.is_empty() => {
                Some(portable(&observed.stderr))
            }
            _ => None,
        }
    }
}

fn solvers_seed(case: &Case) -> u64 {
    case.spec.pin.or(case.spec.instance.seed).unwrap_or(0)
}

/// A transcript stores only what its jury went by.
fn instance_as_played(case: &Case, jury: &JuryChoice, played: &Played) -> Instance {
    let instance = case.spec.instance.clone();
    match jury {
        JuryChoice::Model(_) | JuryChoice::Recording => {
            // A replay that goes its own way faces a fixed secret, not the adversary that chose it.
            let is_afresh = !case.has_replies() && instance.secret.is_none();
            let keeps_to_the_file = || case.departure_of(&played.reading.exchanges).is_none();
            Instance { adaptive: instance.adaptive && (is_afresh || keeps_to_the_file()), ..instance }
        }
        _ if instance.test_secrets().is_some() => Instance { seed: instance.seed, ..Instance::default() },
        _ => Instance { secret: None, shape: None, adaptive: false, ..instance },
    }
}

fn players(case: &Case, jury: &JuryChoice, solver: &SolverChoice) -> Players {
    let recorded = &case.file.stored.players;
    let (solver, command) = match (solver, solver.name()) {
        (SolverChoice::Recorded, _) => (recorded.solver.clone(), recorded.command.clone()),
        (SolverChoice::Stdio, _) => (None, None),
        (_, Some(name)) => (Some(name.to_owned()), None),
        (_, None) => (None, Some(solver.label().to_owned())),
    };
    match jury.interactor() {
        Some(interactor) => Players {
            solver,
            command,
            interactor: Some(interactor.program.label.clone()),
            interactor_args: interactor.spelt_arguments(),
            protocol: Some(interactor.protocol.name().to_owned()),
            checker: interactor.checker.as_ref().map(|checker| checker.label.clone()),
        },
        None => Players { solver, command, ..Players::default() },
    }
}

/// A stand-in for the interactor gives no score of its own, but the same conversation has the same score.
fn recorded_score(case: &Case, jury: &JuryChoice, judgement: &Judgement) -> Option<f64> {
    let stored = &case.file.stored.result;
    let score = stored.score?;
    let stands_in_for_the_same_run = jury.interactor().is_none()
        && stored.verdict == Some(judgement.verdict)
        && case.departure_of(&judgement.exchanges).is_none();
    if stands_in_for_the_same_run { Some(score) } else { None }
}

/// With a manager, timing can change the order of the two sides' lines, and where they are cut.
fn has_the_same_replies(case: &Case, judgement: &Judgement) -> bool {
    let replies = |events: &Events| -> Vec<u8> {
        events.iter().filter(|event| event.kind == Kind::Jury).flat_map(|event| event.line).copied().collect()
    };
    replies(&case.file.stored.events) == replies(judgement.exchanges.events())
}

/// An interactor that replies otherwise than it did is no judge of the recorded run.
fn blame_changed_reply(case: &Case, judgement: Judgement) -> Judgement {
    let Some(Departure { at, recorded }) = case.departure_of(&judgement.exchanges) else { return judgement };
    let (Some(old), Some(new)) = (recorded.get(at.exchange), judgement.exchanges.get(at.exchange)) else {
        return judgement;
    };
    let both_replied = !old.jury_events().is_empty() && !new.jury_events().is_empty();
    if !both_replied || !old.solver_tokens().eq(new.solver_tokens()) {
        return judgement;
    }
    let [was, is] = [old, new].map(|it| quoted(&it.jury_tokens().collect::<Vec<_>>().join(&b' ')));
    Judgement {
        verdict: Verdict::Inconsistent,
        message: format!("at {} the interactor says {is}, but the recording has {was}", new.title()),
        at_query: if new.is_query() { Some(new.number()) } else { None },
        spot: Some(Spot { event: new.jury_events().start, bytes: None }),
        ..judgement
    }
}

fn notes(case: &Case, run: &Run, ruling: Option<&Ruling>) -> Vec<String> {
    let mut notes = case.notes();
    let players = &run.transcript.players;
    if let Some(stored) = &case.file.stored.players.interactor_args
        && players.interactor.is_some()
        && players.interactor_args.as_ref() != Some(stored)
    {
        let stored = quoted(stored);
        notes.push(format!(
            "the file's interactor had the arguments {stored}; give each with --interactor-arg"
        ));
    }
    if let Some(caveat) = ruling.and_then(|ruling| ruling.evidence.caveat.clone()) {
        notes.push(caveat);
    }
    if ruling.is_some_and(|ruling| ruling.outcome.verdict.passes())
        && run.verdict() == Verdict::Crashed
        && players.interactor.is_some()
        && let Some(last) = run.exchanges().iter().last()
        && last.is_query()
        && last.jury_events().is_empty()
    {
        notes.push(format!("the interactor had already ended, with no reply to {}", last.title()));
    }
    let was_managed = case.file.stored.players.protocol.as_deref() == Some(Protocol::Cms.name());
    if was_managed && players.interactor.is_none() && !run.verdict().passes() {
        let note = "without its CMS manager, a solver gets no FIFOs and no process number; give --package or --interactor";
        notes.push(note.to_owned());
    }
    if run.case().instance.adaptive && run.verdict() == Verdict::WrongAnswer {
        notes.push("the jury is adaptive: it accepts an answer only if no other fits its replies".to_owned());
    }
    if run.case().pin.is_some() && run.verdict() == Verdict::TimeLimit {
        notes.push("under a pin, a loop that watches the clock can run longer than it means to".to_owned());
    }
    notes
}
