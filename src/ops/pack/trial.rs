//! Plays the runs that `pack` has made against the packed programs, and holds those to the model's own results.
//!
//! The solver's recorded lines are said again, so no solver runs. This is where a model shows that it needs a newer
//! Python than a judge has, or a file that the package lacks, and where a wrongly cut testing tool shows.

use std::fs::{self, File};
use std::process::Command;
use std::time::Duration;

use serde::Deserialize;
use serde_json::json;

use crate::base::error::{Error, Result};
use crate::base::input::read_text;
use crate::base::output::scratch_folder;
use crate::base::parallel;
use crate::base::text::{clipped, counted, quoted};
use crate::base::verdict::Verdict;
use crate::model::python::unpacked;
use crate::ops::run::Run;
use crate::process::{Exit, run_within};
use crate::transcript::Kind;

const LONGEST_TRIAL: Duration = Duration::from_secs(600);

/// How a run went, as far as a model and a packed program must agree.
#[derive(Debug, Deserialize)]
pub(super) struct TrialResult {
    pub verdict: String,
    message: String,
    queries: usize,
    score: Option<f64>,
    /// All that the jury said.
    replies: String,
}

/// A run against the model, with what a packed program needs to play it again.
pub(super) struct TrialRun {
    /// As in "sol.cpp on 03-small".
    pub name: String,
    input: String,
    /// What the solver said in each pass, a byte to a character.
    passes: Vec<String>,
    pub played: TrialResult,
}

impl TrialRun {
    /// `None` if its verdict is not the jury's to give, as a crash or a time limit is not.
    pub fn of(name: String, input: String, run: &Run) -> Option<Self> {
        let is_too_long = run.verdict() == Verdict::OverBudget && run.judgement.spot.is_none();
        if run.verdict().is_mishap() || is_too_long {
            return None;
        }
        let (mut passes, mut replies) = (vec![String::new()], String::new());
        for event in run.transcript.events.iter() {
            match event.kind {
                Kind::Solver => {
                    passes.last_mut()?.extend(event.line.iter().chain(b"\n").map(|&it| char::from(it)))
                }
                Kind::Jury => replies.extend([&*String::from_utf8_lossy(event.line), "\n"]),
                Kind::NextPass => passes.push(String::new()),
                Kind::Endless => return None,
            }
        }
        let (verdict, message) = (run.verdict().to_string(), run.message().to_owned());
        let score = run.score().filter(|_| run.verdict() == Verdict::Accepted);
        Some(Self {
            name,
            input,
            passes,
            played: TrialResult { verdict, message, queries: run.queries(), score, replies },
        })
    }
}

impl TrialResult {
    /// How a packed program's run differs from the model's, as words to follow the program's name.
    pub fn difference(&self, packed: &Self) -> Option<String> {
        // A line that breaks its form is never sent by a packed program.
        let is_jurys_fault = self.verdict == Verdict::JuryError.to_string();
        let mut lines = (1..).zip(self.replies.lines().zip(packed.replies.lines()));
        if let Some((number, (own, other))) = lines.find(|(_, (own, other))| own != other) {
            let advice = "if a reply depends on the order of a set, sort the set first";
            return Some(format!(
                "says {} in its line {number}, where the model says {}; {advice}",
                quoted(other),
                quoted(own)
            ));
        }
        let is_alike = (&self.verdict, self.queries, self.score)
            == (&packed.verdict, packed.queries, packed.score)
            && (is_jurys_fault || self.replies == packed.replies);
        if is_alike {
            None
        } else {
            Some(format!("gives {}, where the model gives {}", packed.summary(), self.summary()))
        }
    }

    fn summary(&self) -> String {
        let score = self.score.map(|score| format!(" with a score of {score}")).unwrap_or_default();
        let why = if self.message.is_empty() {
            String::new()
        } else {
            format!(" ({})", clipped(&self.message, 400))
        };
        format!("{}{score} after {}{why}", self.verdict, counted(self.queries, "query"))
    }
}

/// Gives the name and version of `python`, and how each run went against `program`.
pub(super) fn play(python: &str, program: &str, runs: &[TrialRun]) -> Result<(String, Vec<TrialResult>)> {
    let folder = scratch_folder()?;
    let [file, stdin, stdout, stderr] =
        ["program.py", "runs", "results", "errors"].map(|name| folder.path().join(name));
    let lines: String =
        runs.iter().map(|run| format!("{}\n", json!({"input": run.input, "passes": run.passes}))).collect();
    let mut command = Command::new(python);
    command.arg("-S").arg(unpacked("_pack/trial.py")?).arg(&file).current_dir(folder.path());
    command.env_remove("PYTHONHASHSEED").env_remove("PYTHONPATH");
    let start = || {
        fs::write(&file, program)?;
        fs::write(&stdin, lines)?;
        command.stdin(File::open(&stdin)?).stdout(File::create(&stdout)?).stderr(File::create(&stderr)?);
        run_within(command, LONGEST_TRIAL)
    };
    let exit = start().map_err(|error| Error::io("run", python.as_ref(), &error))?;
    let results = read_text(&stdout)?;
    let mut lines = results.lines();
    let version = lines.next().unwrap_or(python).to_owned();
    let played: Vec<TrialResult> = lines.map_while(|line| serde_json::from_str(line).ok()).collect();
    if exit == Some(Exit::Code(0)) && played.len() == runs.len() {
        return Ok((version, played));
    }
    let ending = exit.map_or("did not end".to_owned(), |exit| exit.to_string());
    let errors = read_text(&stderr).unwrap_or_default();
    let last_words =
        errors.lines().last().map(|line| format!(": {}", clipped(line, 400))).unwrap_or_default();
    Err(Error::new(format!("{version} {ending} while it ran a packed program{last_words}")))
}

/// Fails unless each named program plays every run as the model did. Gives the name and version of `python`.
pub(super) fn require_agreement(
    python: &str,
    programs: [(&str, &str); 2],
    runs: &[TrialRun],
) -> Result<String> {
    let [(_, first), (_, second)] = programs;
    let results = parallel::both(|| play(python, first, runs), || play(python, second, runs));
    let mut used = String::new();
    for ((name, _), result) in programs.into_iter().zip([results.0, results.1]) {
        let (version, played) = result?;
        for (run, packed) in runs.iter().zip(&played) {
            if let Some(difference) = run.played.difference(packed) {
                let cause =
                    format!("nothing was packed: under {version}, for {}, the {name} {difference}", run.name);
                return Err(Error::new(cause));
            }
        }
        used = version;
    }
    Ok(used)
}
