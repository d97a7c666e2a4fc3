//! Plays a case: a case, its jury and a solver go in, and a run comes out.

use super::case::Case;
use super::jury::{GivenJury, JuryChoice};
use super::report::Report;
use super::run::{Concluded, Run};
use super::solver::SolverChoice;
use super::stored::{self, is_mishap};
use crate::base::error::Result;
use crate::base::paths::portable;
use crate::base::text::quoted;
use crate::base::verdict::Verdict;
use crate::catalogue::Catalogue;
use crate::model::Oracle;
use crate::players::interactor::{InteractorInput, InteractorJury};
use crate::players::{
    ChildSolver, FunctionSolver, MarkedJury, Observed, PersonJury, PersonSolver, Recording, Script,
    StdioSolver,
};
use crate::process::Limits;
use crate::session::{Judgement, JuryPlayer, Played, SolverPlayer, Spot, converse};
use crate::transcript::{CaseSpec, Event, Instance, Kind, Players};
use crate::turns::Divergence;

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
        let mut jury_player = match self.seat(case, jury)? {
            Oracle::Honest(player) => player,
            Oracle::Dishonest(judgement) => return Ok(stored::refuse_to_play(case, *judgement)),
        };
        let recorded = &case.file.stored.events;
        if recorded.has_marks() && matches!(jury, JuryChoice::Model(_) | JuryChoice::Recording) {
            jury_player = Box::new(MarkedJury::new(jury_player, recorded));
        }
        let pin = self.pin(case, solver);
        let (played, observed) = self.converse(case, jury_player.as_mut(), solver, pin)?;
        let as_played =
            CaseSpec { instance: instance_as_played(case, jury, &played), pin, ..case.spec.clone() };
        let concluded = Concluded::new(&case.problem, as_played, played)?;
        let judgement = match jury {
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
        Ok(Report { certainty, notes: notes(case, &run), ..Report::of_live(run) })
    }

    fn seat<'a>(&self, case: &'a Case, jury: &'a JuryChoice) -> Result<Oracle<'a>> {
        let stored = &case.file.stored;
        Ok(Oracle::Honest(match jury {
            JuryChoice::Model(model) => return model.oracle(&case.spec, &case.file),
            JuryChoice::Recording => Box::new(Recording::new(stored, &case.rules())),
            JuryChoice::Person(terminal) => Box::new(PersonJury::new(*terminal, &case.rules())),
            JuryChoice::Interactor(interactor) | JuryChoice::SameInteractor(interactor) => {
                let input = InteractorInput {
                    input: case.spec.input.as_deref(),
                    answer: case.spec.jury_answer.as_deref(),
                    seed: case.spec.instance.seed.unwrap_or(0),
                    recorded_passes: 1 + stored.events.iter().filter(|it| it.kind == Kind::NextPass).count(),
                };
                Box::new(InteractorJury::new(interactor, input, self.limits)?)
            }
        }))
    }

    /// Only a child can be pinned, so only its transcript keeps the pin.
    fn pin(&self, case: &Case, solver: &SolverChoice) -> Option<u64> {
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
                let mishap = stored::word(case).filter(|word| is_mishap(word.verdict));
                against_jury(&mut Script::new(&case.file.stored.events, mishap))?
            }
            SolverChoice::Configured(_, program) | SolverChoice::Command(program) => {
                let (limits, seed, echo) =
                    (self.limits, solvers_seed(case), self.live.map(|live| live.stderr));
                let mut child =
                    ChildSolver { program, limits, seed, pin, echo, observed: Observed::default() };
                return Ok((against_jury(&mut child)?, Some(child.observed)));
            }
        };
        Ok((played, None))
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
            let keeps_to_the_file =
                || Divergence::find(&case.recorded(), &played.reading.exchanges).is_none();
            Instance { adaptive: instance.adaptive && (is_afresh || keeps_to_the_file()), ..instance }
        }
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
        },
        None => Players { solver, command, ..Players::default() },
    }
}

/// A stand-in for the interactor gives no score of its own, but the same conversation has the same score.
fn recorded_score(case: &Case, jury: &JuryChoice, judgement: &Judgement) -> Option<f64> {
    let stored = &case.file.stored.result;
    let score = stored.score?;
    let is_same_run = stored.verdict == Some(judgement.verdict)
        && Divergence::find(&case.recorded(), &judgement.exchanges).is_none();
    if is_same_run && jury.interactor().is_none() { Some(score) } else { None }
}

/// An interactor that replies otherwise than it did is no judge of the recorded run.
fn blame_changed_reply(case: &Case, judgement: Judgement) -> Judgement {
    let recorded = case.recorded();
    let Some(Divergence { exchange, .. }) = Divergence::find(&recorded, &judgement.exchanges) else {
        return judgement;
    };
    let (Some(old), Some(new)) = (recorded.get(exchange), judgement.exchanges.get(exchange)) else {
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

fn notes(case: &Case, run: &Run) -> Vec<String> {
    let mut notes = Vec::new();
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
    if run.case().instance.adaptive && run.verdict() == Verdict::WrongAnswer {
        notes.push("the jury is adaptive: it accepts an answer only if no other fits its replies".to_owned());
    }
    if run.case().pin.is_some() && run.verdict() == Verdict::TimeLimit {
        notes.push("under a pin, a loop that watches the clock can run longer than it means to".to_owned());
    }
    notes
}
