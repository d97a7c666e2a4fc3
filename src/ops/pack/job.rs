//! The whole job of `pack`. What can be refused without a run is refused first, and the folder is touched last.

use std::path::{Path, PathBuf};

use clap::ValueEnum;

use super::archive::{self, ARCHIVE};
use super::calls::files_for_calls;
use super::contents::{Given, PackageContents, choose};
use super::files::{PackageFiles, PackedFiles, input_file, json_input};
use super::folder::{FileChange, FolderUpdate};
use super::judge::{ContestJudge, PackageLayout, has_a_short_name};
use super::ledger::PackLedger;
use super::runs::{NotPacked, Observations, SolverRuns};
use super::settings::{EarlierSettings, OwnSettings, SETTINGS, TIME_LIMIT_FILE};
use super::statement::Statement;
use super::submissions::{SolverRole, Submitted};
use super::test_set::{NamedTest, read_test};
use super::{scoring, trial};
use crate::base::error::{Error, Result};
use crate::base::output::{Destination, Overwrite};
use crate::model::{PackOrder, PackedPrograms};
use crate::ops::case::Case;
use crate::ops::jury_choice::JuryChoice;
use crate::ops::runner::Runner;
use crate::ops::search::{Progress, SearchSpace};
use crate::package::python_of_judges;
use crate::rules::waits_for_the_end;

/// The validator is asked what it can't check in this many of the largest tests.
const LARGE_INPUTS: usize = 3;

pub(crate) struct PackJob<'a> {
    /// What all cases have in common.
    pub base: Case,
    pub runner: &'a Runner,
    /// The first solver is an accepted solver, and the samples show its conversations.
    pub solvers: Vec<Submitted>,
    /// The setter's own input files.
    pub tests: Vec<PathBuf>,
    pub samples: Vec<PathBuf>,
    pub folder: &'a Path,
    /// `None` means the judge that the folder was last packed for.
    pub judge: Option<ContestJudge>,
    pub seed: u64,
    /// Left out, it is the one that the setter wrote into the package, or follows from the accepted solvers.
    pub time_limit: Option<f64>,
    pub wants_testlib: bool,
    pub overwrite: Overwrite,
    pub jobs: usize,
    pub progress: &'a (dyn Fn(Progress) + Sync),
}

/// What the report says of a package that was written.
pub(crate) struct Packed {
    pub layout: PackageLayout,
    pub has_scores: bool,
    /// Whether the solver is a function.
    pub has_calls: bool,
    /// Whether the solver waits for the end of its input, which Kattis never gives it.
    pub waits_for_the_end: bool,
    pub has_a_short_name: bool,
    pub archive: Option<PathBuf>,
    pub tests: usize,
    pub time_limit: f64,
    pub changes: Vec<FileChange>,
    /// The name and version of the Python under which the programs were tried, and on how many runs.
    pub python: String,
    pub runs: usize,
    /// How many corrupted copies of the samples the model has survived.
    pub mutations: usize,
    /// In how many runs the jury of a game made a move at random.
    pub runs_by_chance: usize,
    /// The parts of the secret that the validator can't check in a large test.
    pub unchecked: Vec<String>,
    /// The statement, if its section on the interaction is the setter's own.
    pub hand_written_statement: Option<String>,
}

/// What the folder holds already, and what is to be written there.
struct Target {
    layout: PackageLayout,
    ledger: PackLedger,
    settings: EarlierSettings,
    statement: Statement,
    archive: Option<Destination>,
    files_for_calls: PackedFiles,
}

/// If packing fails, the folder is left unchanged.
pub(crate) fn pack(job: &PackJob) -> Result<Packed, NotPacked> {
    let Some(model) = &job.base.problem.model else {
        return Err(Error::new("only a model can be packed, and these rules have no functions").into());
    };
    let target = Target::open(job)?;
    let mut order = PackOrder {
        title: job.title(),
        wants_testlib: job.wants_testlib,
        gave_a_score: false,
        used_its_seed: false,
        large_inputs: Vec::new(),
    };
    // What can't be packed at all is refused before any solver runs.
    if model.pack(&order)?.score.is_some() {
        target.layout.require_scores()?;
    }
    let read = |paths: &[PathBuf]| paths.iter().map(|path| read_test(path, &job.base)).collect::<Result<_>>();
    let given = Given {
        space: SearchSpace { base: job.base.clone(), generator: None, largest: None, seed: job.seed },
        solvers: &job.solvers,
        tests: read(&job.tests)?,
        samples: read(&job.samples)?,
        time_limit: job.time_limit.or(target.settings.time_limit),
    };
    let mut runs = SolverRuns {
        runner: job.runner.clone(),
        jury: JuryChoice::Model(model.clone()),
        layout: target.layout,
        jobs: job.jobs,
        progress: job.progress,
        seen: Observations::default(),
    };
    let chosen = choose(given, &mut runs)?;
    let seen = runs.seen;

    let tests = Vec::from_iter(chosen.groups.iter().flat_map(|group| &group.tests));
    let mut inputs = Vec::from_iter(tests.iter().map(|test| json_input(&test.instance, false)));
    inputs.sort_by_key(String::len);
    order.large_inputs = inputs.into_iter().rev().take(LARGE_INPUTS).collect();
    (order.gave_a_score, order.used_its_seed) = (seen.gave_a_score, seen.used_its_seed);
    let programs = model.pack(&order)?;
    (job.progress)(Progress::Stage("trying the packed programs", None));
    let judges = [("interactor", &*programs.interactor), ("testing tool", &*programs.testing_tool)];
    let python = trial::require_agreement(python_of_judges(), judges, &seen.trials)?;

    let changes = write(job, &target, &chosen, &programs, seen.used_its_seed)?;
    Ok(Packed {
        layout: target.layout,
        has_scores: programs.score.is_some(),
        has_calls: !target.files_for_calls.is_empty(),
        waits_for_the_end: job.solver_waits_for_the_end(),
        has_a_short_name: has_a_short_name(job.folder),
        archive: target.archive.map(|archive| archive.path().to_owned()),
        tests: tests.len(),
        time_limit: chosen.time_limit,
        changes,
        python,
        runs: seen.trials.len(),
        mutations: seen.mutations,
        runs_by_chance: seen.runs_by_chance,
        unchecked: programs.unchecked,
        hand_written_statement: target.statement.has_its_own_interaction().then_some(target.statement.name),
    })
}

impl PackJob<'_> {
    fn has_subtasks(&self) -> bool {
        self.base.problem.forms().is_some_and(|forms| !forms.subtasks.is_empty())
    }

    fn solver_waits_for_the_end(&self) -> bool {
        self.base.problem.forms().is_some_and(waits_for_the_end)
    }

    /// A model with no name of its own is called after its file, which is often just rules.py.
    fn title(&self) -> &str {
        let folder_name = self.folder.file_name().and_then(|name| name.to_str());
        self.base.spec.problem_name().filter(|&name| name != "rules").or(folder_name).unwrap_or("problem")
    }
}

impl Target {
    fn open(job: &PackJob) -> Result<Self> {
        let ledger = PackLedger::read(job.folder)?;
        let earlier_judge =
            ledger.settings.get("judge").and_then(|name| ContestJudge::from_str(name, true).ok());
        let passes = job.base.problem.forms().map_or(1, |forms| forms.passes().count());
        let layout = PackageLayout { judge: job.judge.or(earlier_judge), passes };
        layout.check(job.folder)?;
        if layout.is_for(ContestJudge::Kattis) && job.solver_waits_for_the_end() {
            return Err(Error::new(
                "Kattis never ends a solver's input while the interactor runs, so it can't judge a pass with \
                 `batch`, or a solver that is called more than once",
            ));
        }
        if job.wants_testlib && (passes > 1 || job.has_subtasks()) {
            let cause =
                "testlib's convention has no passes and no subtasks; pack this problem without --testlib";
            return Err(Error::new(cause));
        }
        if let Some(solver) = job.solvers.iter().find(|solver| solver.role == SolverRole::Partial)
            && !job.has_subtasks()
        {
            return Err(Error::in_file(
                &solver.path,
                "--partial needs a model with subtasks, and this one has none",
            ));
        }
        let files_for_calls = files_for_calls(&job.base.problem, &job.runner.catalogue.project)?;
        if !files_for_calls.is_empty()
            && let Some(judge @ (ContestJudge::Domjudge | ContestJudge::Bapctools)) = layout.judge
        {
            let cause = "does not add a package's files to a submission, so the solver can't be a function; Kattis can do that";
            return Err(Error::new(format!("{} {cause}", judge.name())));
        }
        let zip = archive::beside(job.folder);
        let needs_a_zip = layout.is_for(ContestJudge::Domjudge);
        if !needs_a_zip && (ARCHIVE.recognises)(&zip) {
            return Err(Error::in_file(
                &zip,
                "this zip for DOMjudge would keep the old package; remove it first",
            ));
        }
        Ok(Self {
            settings: EarlierSettings::read(job.folder, &ledger)?,
            statement: Statement::find(job.folder, layout, &ledger)?,
            archive: needs_a_zip.then(|| Destination::claim(&zip, ARCHIVE, job.overwrite)).transpose()?,
            files_for_calls,
            layout,
            ledger,
        })
    }
}

fn write(
    job: &PackJob,
    target: &Target,
    chosen: &PackageContents,
    programs: &PackedPrograms,
    has_seeds: bool,
) -> Result<Vec<FileChange>, NotPacked> {
    let layout = target.layout;
    let input = |test: &NamedTest| input_file(job.base.problem.forms(), &test.instance, has_seeds);
    let mut files = PackageFiles { own: chosen.submissions.clone(), ..PackageFiles::default() };
    files.own.extend(target.files_for_calls.clone());
    files.add_programs(programs, layout);
    files.add_samples(&chosen.samples, layout, input);
    files.add_tests(&chosen.groups, input);
    for (name, text) in
        programs.score.iter().flat_map(|&score| scoring::group_settings(layout, score, &chosen.groups))
    {
        files.add(name, text);
    }

    let statement = target.statement.text(&programs.statement, job.overwrite)?;
    let owners = if target.statement.setters_text.is_some() { &mut files.merged } else { &mut files.own };
    owners.insert(target.statement.name.clone(), statement.clone().into_bytes());
    let settings = OwnSettings {
        layout,
        title: job.title(),
        has_scores: programs.score.is_some(),
        has_groups: job.has_subtasks(),
        time_limit: chosen.time_limit,
        identity: &programs.interactor,
    };
    files
        .merged
        .insert(SETTINGS.to_owned(), target.settings.merged(&settings, &mut files.remembered)?.into_bytes());
    let time_limit = (TIME_LIMIT_FILE.to_owned(), format!("{}\n", chosen.time_limit).into_bytes());
    if layout.is_legacy()
        || layout.is_for(ContestJudge::Domjudge)
        || job.folder.join(TIME_LIMIT_FILE).exists()
    {
        files.merged.extend([time_limit.clone()]);
    }
    if job.time_limit.is_some() || target.settings.time_limit.is_none() {
        files.remembered.insert("time-limit".to_owned(), chosen.time_limit.to_string());
    }
    files.remembered.extend(layout.judge.map(|judge| ("judge".to_owned(), judge.name().to_owned())));

    let solvers = job.solvers.iter().map(|solver| &solver.path);
    let sources = Vec::from_iter(solvers.chain(&job.tests).chain(&job.samples).map(PathBuf::as_path));
    let update = FolderUpdate::plan(job.folder, &target.ledger, files, &sources, job.overwrite)?;
    let preview = update.preview(&job.runner.catalogue.project)?;
    let mut zip = Vec::new();
    if target.archive.is_some() {
        let mut text = target.statement.as_plain_text(&statement, &programs.statement).into_bytes();
        for (number, sample) in (1..).zip(&chosen.samples) {
            text.extend(
                format!(
                    "\nSample interaction {number} (you read the lines with <, and write those with >)\n\n"
                )
                .bytes(),
            );
            text.extend(&sample.interaction);
        }
        zip = archive::zipped(preview.path(), [time_limit, ("problem.txt".to_owned(), text)].into())?;
    }
    match update.apply(target.archive.as_ref().map(|archive| (archive, &zip[..])))? {
        true => Ok(update.changes),
        false => Err(NotPacked::Interrupted),
    }
}
