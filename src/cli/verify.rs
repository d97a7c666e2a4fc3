//! `toolkit verify`

use std::num::NonZeroUsize;
use std::path::PathBuf;

use super::console;
use super::exit::ExitKind;
use super::options::{CaseOptions, ChildOptions};
use super::package::{repeated_flags, runner_for};
use crate::base::error::{Error, Result};
use crate::base::interrupt::InterruptGuard;
use crate::base::output::{Destination, Overwrite, require_distinct, require_writable};
use crate::base::parallel::{self, Shard};
use crate::ops::package::PackageJudge;
use crate::ops::search::Progress;
use crate::ops::verify::{
    LimitOrigin, Selection, SubmissionResult, Verification, VerifyOptions, build_jury, verify,
};
use crate::package::{self, Package};
use crate::render::verify::{self as render, Replayer};
use crate::render::{Screen, html, kinds};

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum VerifyFormat {
    #[default]
    Terminal,
    Markdown,
    Html,
}

/// Run every submission of a Kattis, Polygon or CMS package, and check that it gets the expected verdict
#[derive(clap::Args, Default)]
#[command(after_help = "\
Examples:
  toolkit verify problems/guess
  toolkit verify problems/guess --submission wrong_answer --case secret/group2
  toolkit verify problems/guess --format html -o guess.html
  toolkit verify problems/guess --shard 1/4 --junit report.xml --strict")]
pub(super) struct VerifyArgs {
    /// The package's folder, which is never written to
    #[arg(value_name = "DIR")]
    package: PathBuf,
    /// Run only the submissions with this name, folder or pattern; may be repeated
    #[arg(long, value_name = "PATTERN")]
    submission: Vec<String>,
    /// Run only the cases with this name, group or pattern; may be repeated
    #[arg(long, value_name = "PATTERN")]
    case: Vec<String>,
    /// How many runs at once [default: one for each core]
    #[arg(short, long, value_name = "K")]
    jobs: Option<NonZeroUsize>,
    /// Run only the I-th of N parts of the submissions
    #[arg(long, value_name = "I/N", value_parser = super::options::shard)]
    shard: Option<Shard>,
    /// Fail on a warning too
    #[arg(long)]
    strict: bool,
    /// The start of the line that the package's testing tool prints on success
    #[arg(long, value_name = "TEXT", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    success: Option<String>,
    /// How to write the report
    #[arg(long, value_enum, default_value = "terminal")]
    format: VerifyFormat,
    /// Print a JSON object for each submission, and one for the package
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// Write the report to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Also write a JUnit XML report
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Where to keep the transcripts of unexpected results [default: NAME-surprises]
    #[arg(long, value_name = "DIR")]
    transcripts: Option<PathBuf>,
    /// Replace a file even if it is not an earlier output of the same kind
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    budget: CaseOptions,
    #[command(flatten)]
    child: ChildOptions,
    #[arg(skip)]
    is_just_packed: bool,
}

impl VerifyArgs {
    pub fn of_package(package: PathBuf, jobs: Option<NonZeroUsize>) -> Self {
        Self { package, jobs, is_just_packed: true, ..Self::default() }
    }

    pub fn run(self) -> Result<ExitKind> {
        self.run_after(|_| {})
    }

    /// `preface` gets the results before they are reported.
    pub fn run_after(self, preface: impl FnOnce(&Verification)) -> Result<ExitKind> {
        let mut package = package::read(&self.package)?;
        if self.is_just_packed {
            package.validate_under_pypy();
        }
        let overwrite = Overwrite::forced_if(self.force);
        let kind = match self.format {
            _ if self.json => kinds::VERIFY_JSON,
            VerifyFormat::Terminal | VerifyFormat::Markdown => kinds::VERIFY_TEXT,
            VerifyFormat::Html => kinds::PAGE,
        };
        let output = console::optional_file(self.output.as_deref(), kind, overwrite)?;
        let junit = console::optional_file(self.junit.as_deref(), kinds::JUNIT, overwrite)?;
        let folder = self.transcript_folder(&package)?;
        require_writable(&folder.join("a.ron"))?;
        let paths =
            Vec::from_iter([self.output.as_ref(), self.junit.as_ref(), Some(&folder)].into_iter().flatten());
        require_distinct(&paths)?;
        let runner = runner_for(&package, &self.child)?;
        let jobs = self.jobs.map(usize::from).unwrap_or_else(parallel::cores);

        // After Ctrl-C the runs end by themselves, and what they found is still reported.
        let _guard = InterruptGuard::new();
        let bar = console::progress(0).with_finish(indicatif::ProgressFinish::AndClear);
        let progress = |progress: Progress| match progress {
            Progress::Stage(name, steps) => {
                bar.set_length(steps.unwrap_or(0) as u64);
                bar.set_position(0);
                bar.set_message(name.to_owned());
            }
            Progress::Ran(_) | Progress::Searched(_) => bar.inc(1),
        };
        progress(Progress::Stage("building the jury", Some(1)));
        build_jury(&package, &runner.catalogue.project, jobs)?;
        let flags = self.budget.flags(&runner.catalogue)?;
        let judge = PackageJudge::new(package, runner, flags)?;
        let options = VerifyOptions {
            selection: Selection {
                submissions: self.submission.clone(),
                cases: self.case.clone(),
                shard: self.shard,
            },
            time_limit: self.child.time_limit,
            success: self.success.as_deref(),
            jobs,
            folder: &folder,
            overwrite,
            keeps_excerpts: self.format == VerifyFormat::Html,
            skips_mutations: self.is_just_packed,
            progress: &progress,
        };
        let verification = verify(&judge, &options)?;
        bar.finish_and_clear();
        preface(&verification);
        self.report(&verification, output.as_ref(), junit.as_ref())?;
        Ok(self.exit(&verification))
    }

    fn transcript_folder(&self, package: &Package) -> Result<PathBuf> {
        match &self.transcripts {
            Some(folder) if folder.is_file() => {
                Err(Error::in_file(folder, "this is a file; give --transcripts a folder"))
            }
            Some(folder) => Ok(folder.clone()),
            None => Ok(super::package::default_folder(package, "surprises")),
        }
    }

    fn report(
        &self,
        verification: &Verification,
        output: Option<&Destination>,
        junit: Option<&Destination>,
    ) -> Result<()> {
        let mut flags = repeated_flags(&self.child);
        if verification.time_limit.origin == LimitOrigin::Rule {
            flags.extend(["--time-limit".to_owned(), verification.time_limit.seconds.to_string()]);
        }
        let replayer = Replayer { package: &self.package, flags };
        let screen = if self.output.is_some() { Screen::PLAIN } else { console::screen() };
        let text = match self.format {
            _ if self.json => render::json_lines(verification, &replayer),
            VerifyFormat::Terminal => render::terminal(screen, verification, &replayer),
            VerifyFormat::Markdown => render::markdown(verification, &replayer),
            VerifyFormat::Html => html::verification(verification, &replayer),
        };
        console::deliver(&text, output)?;
        match junit {
            Some(file) => console::deliver(&render::junit(verification, &replayer)?, Some(file)),
            None => Ok(()),
        }
    }

    fn exit(&self, verification: &Verification) -> ExitKind {
        let results = &verification.results;
        if results.iter().any(SubmissionResult::blames_jury) || verification.has_weak_jury() {
            return ExitKind::JuryFault;
        }
        let has_surprise = results.iter().any(|result| result.is_as_expected() == Some(false));
        let least = if verification.has_run_nothing() { ExitKind::Unjudged } else { ExitKind::Success };
        least.max(ExitKind::failure_if(has_surprise || self.strict && !verification.warnings.is_empty()))
    }
}
