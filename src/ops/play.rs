//! Plays a case: a case, its jury and a solver go in, and a run comes out.

use super::case::Case;
use super::changed_reply::changed_reply;
use super::jury_choice::JuryChoice;
use super::notes::notes;
use super::report::Report;
use super::run::{Concluded, Run};
use super::runner::Runner;
use super::seat::{precedent, seat};
use super::solver::SolverChoice;
use super::stored;
use crate::base::error::{Error, Result};
use crate::base::paths::portable;
use crate::base::verdict::{Outcome, Verdict};
use crate::model::Oracle;
use crate::players::cms::{ManagerGame, Party};
use crate::players::interactor::{Interactor, Staging};
use crate::players::{FunctionSolver, Observed, PersonSolver, Script, StdioSolver};
use crate::problem::Protocol;
use crate::session::{JuryPlayer, Played, SolverPlayer, converse};
use crate::transcript::{CaseSpec, Instance, Players};

impl Runner {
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
                self.manage(case, jury, game, solver, pin)?
            }
            _ => match seat(case, jury, self.limits)? {
                Oracle::Honest(mut player) => self.converse(case, jury, player.as_mut(), solver, pin)?,
                Oracle::Dishonest(judgement) => return Ok(stored::refuse_to_play(case, *judgement)),
            },
        };
        if let JuryChoice::SameInteractor(interactor) = jury
            && let Some(fault) = changed_reply(case, interactor.protocol, &played.reading.exchanges)?
        {
            played.reading.add_fault(fault);
        }
        // Any program exits with 0, but Kattis's 42 is meant.
        if let (Some(interactor), Some(outcome)) = (jury.interactor(), &mut played.outcome)
            && interactor.protocol != Protocol::Kattis
            && outcome.verdict == Verdict::Accepted
            && played.reading.exchanges.events().is_empty()
        {
            *outcome =
                Outcome::new(Verdict::JuryError, "the jury accepted, though neither side said anything");
        }
        let (ruling, choices) = (played.ruling.take(), std::mem::take(&mut played.choices));
        let as_played = CaseSpec {
            instance: instance_as_played(case, jury, &played)?,
            pin,
            passes_share_a_seed: self.passes_share_a_seed(case),
            ..case.spec.clone()
        };
        let stderr = self.stderr_to_keep(observed.as_ref());
        let concluded = Concluded { stderr, ..Concluded::new(&case.problem, as_played, played)? };
        let mut transcript = concluded.transcript(players(case, jury, solver));
        transcript.result.jury_by_chance = choices.left_to_chance.is_some()
            || repeats_moves_by_chance(case, jury, &transcript.case.instance);
        let run = Run { problem: case.problem.clone(), transcript, judgement: concluded.judgement, observed };

        // A run against a given secret leaves the proof to `check`.
        let wants_proof = case.spec.instance.secret.is_none() && run.verdict() == Verdict::Accepted;
        let certainty = if wants_proof { run.prove() } else { None };
        let needs_a_judge = run.verdict() == Verdict::Unjudged
            && case.file.stored.expect != Some(Verdict::Unjudged)
            && !stored::repeats_a_faultless_run(case, run.exchanges())?;
        let report = Report { certainty, needs_a_judge, ruling, choices, ..Report::of_live(run) };
        Ok(Report { notes: notes(case, &report), ..report })
    }

    fn converse(
        &self,
        case: &Case,
        choice: &JuryChoice,
        jury: &mut dyn JuryPlayer,
        solver: &SolverChoice,
        pin: Option<u64>,
    ) -> Result<(Played, Option<Observed>)> {
        let (precedent, watcher) = (precedent(case, choice)?, self.live.map(|live| live.event));
        let mut against_jury =
            |solver: &mut dyn SolverPlayer| converse(case.rules(), jury, precedent, solver, watcher);
        let played = match solver {
            SolverChoice::Builtin(builtin, solver) => {
                against_jury(&mut FunctionSolver { problem: builtin.rules, solve: solver.solve })?
            }
            SolverChoice::Person(terminal) => against_jury(&mut PersonSolver::new(*terminal, case.rules()))?,
            SolverChoice::Stdio => against_jury(&mut StdioSolver)?,
            SolverChoice::Recorded => {
                against_jury(&mut Script::new(&case.file.stored.events, mishap(case)?))?
            }
            SolverChoice::Script(events) => against_jury(&mut Script::new(events, None))?,
            SolverChoice::Configured(_, program) | SolverChoice::Command(program) => {
                let mut child = self.child(case, choice, program, pin);
                return Ok((against_jury(&mut child)?, Some(child.observed)));
            }
        };
        Ok((played, None))
    }

    fn manage(
        &self,
        case: &Case,
        jury: &JuryChoice,
        game: ManagerGame,
        solver: &SolverChoice,
        pin: Option<u64>,
    ) -> Result<(Played, Option<Observed>)> {
        let mut party = match solver {
            SolverChoice::Configured(_, program) | SolverChoice::Command(program) => {
                Party::Child(Box::new(self.child(case, jury, program, pin)))
            }
            SolverChoice::Recorded => Party::Script(&case.file.stored.events, mishap(case)?),
            SolverChoice::Script(events) => Party::Script(events, None),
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

/// A transcript stores only the parts of the case that its jury used.
fn instance_as_played(case: &Case, jury: &JuryChoice, played: &Played) -> Result<Instance> {
    let instance = case.spec.instance.clone();
    Ok(match jury {
        JuryChoice::Model(_) | JuryChoice::Recording => {
            // A replay that goes its own way faces a fixed secret, not the adversary that chose it.
            let is_afresh = !case.has_replies() && instance.secret.is_none();
            let adaptive = instance.adaptive
                && (is_afresh || stored::departure(case, &played.reading.exchanges)?.is_none());
            Instance { adaptive, ..instance }
        }
        _ if instance.test_secrets().is_some() => Instance { seed: instance.seed, ..Instance::default() },
        _ => Instance { secret: None, shape: None, adaptive: false, ..instance },
    })
}

/// Whether the jury began with the free moves of a recorded jury that played by chance.
fn repeats_moves_by_chance(case: &Case, jury: &JuryChoice, played: &Instance) -> bool {
    let first_pick = |instance: &Instance| instance.test_secrets()?.picks.iter().flatten().next().copied();
    let stored = &case.file.stored;
    stored.result.jury_by_chance
        && jury.interactor().is_none()
        && first_pick(played) == first_pick(&stored.case.instance)
}

fn mishap(case: &Case) -> Result<Option<Outcome>> {
    Ok(stored::run_of(case)?.and_then(|run| run.mishap.clone()))
}

fn players(case: &Case, jury: &JuryChoice, solver: &SolverChoice) -> Players {
    let recorded = &case.file.stored.players;
    let (solver, command) = match (solver, solver.name()) {
        (SolverChoice::Recorded, _) => (recorded.solver.clone(), recorded.command.clone()),
        (SolverChoice::Stdio | SolverChoice::Script(_), _) => (None, None),
        (_, Some(name)) => (Some(name.to_owned()), None),
        (_, None) => (None, Some(solver.label().to_owned())),
    };
    match jury.interactor() {
        Some(interactor) => Players {
            solver,
            command,
            interactor: Some(interactor.program.label.clone()),
            interactor_args: interactor.arguments_text(),
            protocol: Some(interactor.protocol.name().to_owned()),
            checker: interactor.checker.as_ref().map(|checker| checker.label.clone()),
        },
        None => Players { solver, command, ..Players::default() },
    }
}
