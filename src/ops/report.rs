//! All that is known of one conversation, live or stored.

use std::path::{Path, PathBuf};

use super::case::Case;
use super::diff::Divergence;
use crate::base::place::Place;
use crate::base::verdict::Verdict;
use crate::players::Observed;
use crate::problem::{Builtin, Proof};
use crate::session::{Game, Judgement, Rules};
use crate::transcript::{Secret, Source, Transcript};

pub(crate) struct Report {
    pub transcript: Transcript,
    pub judgement: Judgement,
    pub builtin: Option<&'static Builtin>,
    /// The file that was read, and the one that was written.
    pub input: Option<PathBuf>,
    pub output: Option<PathBuf>,
    /// The fault's place in the file that was read.
    pub place: Option<Place>,
    /// Whether a solver ran just now.
    pub is_live: bool,
    pub observed: Option<Observed>,
    /// Whether the replies determine the answer; `None` if nobody asked.
    pub proof: Option<Proof>,
    /// What the file stores that its events don't bear out.
    pub disagreements: Vec<(String, Option<Place>)>,
    pub replay: Option<Replay>,
    /// The verdict that the fixture expects.
    pub expected: Option<Verdict>,
    pub notes: Vec<String>,
}

/// A run held against the recording that it was replayed from.
pub(crate) struct Replay {
    pub recorded: Transcript,
    pub divergence: Option<Divergence>,
}

impl Report {
    fn new(transcript: Transcript, judgement: Judgement, builtin: Option<&'static Builtin>) -> Self {
        Self {
            transcript,
            judgement,
            builtin,
            input: None,
            output: None,
            place: None,
            is_live: false,
            observed: None,
            proof: None,
            disagreements: Vec::new(),
            replay: None,
            expected: None,
            notes: Vec::new(),
        }
    }

    pub fn of_file(
        file: Transcript,
        source: Option<&Source>,
        judgement: Judgement,
        builtin: Option<&'static Builtin>,
    ) -> Self {
        let spot = judgement.spot.clone().zip(source);
        let place = spot.and_then(|(spot, source)| source.event_place(spot.event, spot.bytes));
        Self { input: source.map(|source| source.path.clone()), place, ..Self::new(file, judgement, builtin) }
    }

    /// Completes `header` into the transcript of a game.
    pub fn of_game(mut header: Transcript, rules: &Rules, game: Game) -> Self {
        if let Some((values, (problem, reading))) =
            game.secret.zip(rules.problem.zip(game.judgement.reading.as_ref()))
        {
            header.secret = Some(Secret { values, width: problem.answer_form(reading.n).row_width() });
        }
        let jury_left = game.jury_left && rules.problem.is_none();
        let transcript = Transcript { events: game.events, score: game.score, jury_left, ..header };
        Self { is_live: true, ..Self::new(transcript, game.judgement, rules.builtin) }.stamped()
    }

    /// No solver can be run against a file that contradicts itself, so the file's own verdict stands.
    pub fn of_dishonest_file(case: &Case, judgement: Judgement) -> Self {
        let Transcript { events, opening, replies, .. } = case.file.clone();
        let transcript = Transcript { events, opening, replies, ..case.file.case() };
        let mut report = Self::of_file(transcript, case.source.as_ref(), judgement, case.builtin).stamped();
        report
            .notes
            .push("no solver was run, since no honest jury could give this file's replies".to_owned());
        report
    }

    /// Writes the judgement into the transcript.
    pub fn stamped(mut self) -> Self {
        let (transcript, judgement) = (&mut self.transcript, &self.judgement);
        let opened_with = judgement.reading.as_ref().map(|reading| reading.n);
        // A jury may open with a false `n`, but the file's must be its secret's.
        let of_secret = transcript.n.filter(|_| transcript.secret.is_some());
        transcript.n = of_secret.or(opened_with).or(transcript.n);
        transcript.budget = judgement.budget;
        transcript.verdict = Some(judgement.verdict);
        transcript.unfinished = judgement.verdict == Verdict::Interrupted;
        transcript.queries = Some(judgement.queries);
        transcript.message = Some(judgement.message.clone()).filter(|message| !message.is_empty());
        self
    }

    pub fn verdict(&self) -> Verdict {
        self.judgement.verdict
    }

    pub fn n(&self) -> Option<usize> {
        self.judgement.reading.as_ref().map(|reading| reading.n).or(self.transcript.n)
    }

    /// The file that the report is about.
    pub fn file(&self) -> Option<&Path> {
        self.input.as_deref().or(self.output.as_deref())
    }

    /// The solver's name, or its command.
    pub fn solver(&self) -> Option<&str> {
        self.transcript.solver.as_deref().or(self.transcript.command.as_deref())
    }

    /// The fault's place in the file that was read, else in the one that was written.
    pub fn fault_place(&self) -> Option<Place> {
        self.place.clone().or_else(|| {
            let spot = self.judgement.spot.clone()?;
            Source::of(&self.transcript, self.output.as_deref()?).event_place(spot.event, spot.bytes)
        })
    }

    /// Works out whether the replies determine the answer. It may take a second, so runs don't ask.
    pub fn prove(&mut self) {
        let Judgement { reading: Some(reading), witness, verdict, .. } = &self.judgement else { return };
        let is_about_the_answer =
            matches!(verdict, Verdict::Accepted | Verdict::WrongAnswer | Verdict::NoAnswer);
        if let Some(builtin) = self.builtin.filter(|_| is_about_the_answer && self.proof.is_none()) {
            let family = self.transcript.subtask.and_then(|number| builtin.subtask(number)?.only);
            let prove = family.map_or(builtin.prove, |family| family.prove);
            let prove = |secret| prove(reading.history(builtin.rules), secret);
            self.proof = Some(witness.as_deref().map_or(Proof::Unknown, prove));
        }
    }

    pub fn determined(&self) -> Option<bool> {
        match self.proof.as_ref()? {
            Proof::Proved => Some(true),
            Proof::Refuted(_) => Some(false),
            Proof::Unknown => None,
        }
    }

    /// How a second secret that fits differs from the first.
    pub fn alternative(&self) -> Option<String> {
        let Some(Proof::Refuted(other)) = &self.proof else { return None };
        Some((self.builtin?.contrast)(self.judgement.witness.as_deref()?, other))
    }

    /// The numbers of the subtasks that admit this case, and whose budget the run keeps.
    pub fn subtasks_met(&self) -> Option<Vec<usize>> {
        let subtasks =
            self.builtin.map(|builtin| builtin.subtasks).filter(|subtasks| !subtasks.is_empty())?;
        let (n, secret) = (self.n()?, self.judgement.witness.as_deref());
        let answer = self.judgement.reading.as_ref()?.answer();
        // A run over its own budget may still meet a looser subtask.
        let rules = self.builtin?.rules;
        let is_right = matches!(self.verdict(), Verdict::Accepted | Verdict::OverBudget)
            && secret.zip(answer).is_some_and(|(secret, answer)| {
                rules.check_answer(n, secret, answer).and_then(|()| rules.check_secret(n, answer)).is_ok()
            });
        let met = (1..).zip(subtasks).filter(|(_, subtask)| {
            is_right && subtask.refusal(n, secret).is_none() && self.judgement.queries <= (subtask.budget)(n)
        });
        Some(met.map(|(number, _)| number).collect())
    }
}
