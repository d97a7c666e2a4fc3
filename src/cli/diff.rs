//! `toolkit diff`

use std::path::{Path, PathBuf};

use super::console;
use super::exit::ExitKind;
use super::options::RulesOption;
use crate::base::error::{Error, Result};
use crate::base::interrupt;
use crate::base::output::{Destination, Overwrite};
use crate::base::paths::{is_ron, shown};
use crate::catalogue::Catalogue;
use crate::ops::case::CaseFlags;
use crate::ops::case_files::CaseFiles;
use crate::ops::diff::{CaseDiff, Diff, FolderDiff, Gate, Margin, Status, accept, is_nothing_compared};
use crate::ops::git::{Change, Revision, allows_color};
use crate::ops::record::{TRANSCRIPTS, require_here};
use crate::render::{self, Extent, Screen, json, kinds, markdown, unified};
use crate::transcript::{Objective, Source};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum DiffFormat {
    Terminal,
    Unified,
    Markdown,
    Html,
}

/// Compare two transcripts, two folders of them, or a git revision with the working tree
#[derive(clap::Args)]
#[command(
    override_usage = "toolkit diff [OPTIONS] OLD NEW\n       toolkit diff [OPTIONS] --rev REV [PATH]",
    after_help = "\
Examples:
  toolkit diff big.ron mine.ron
  toolkit diff big.ron mine.ron --all --format unified
  toolkit diff before/ after/ --format html -o diff.html
  toolkit diff --rev main                         transcripts/ at main, against now
  toolkit diff --rev main --gate --margin 2% --format markdown"
)]
pub(super) struct DiffArgs {
    /// OLD and NEW; with --rev, one file or folder [default: transcripts]
    #[arg(value_name = "PATH", required_unless_present = "rev")]
    paths: Vec<PathBuf>,
    /// Take the old side from this git revision
    #[arg(long, value_name = "REV")]
    rev: Option<String>,
    /// How to write the report
    #[arg(long, value_enum, default_value = "terminal")]
    format: DiffFormat,
    /// Show every case and every hunk; long lines are whole only in the unified format
    #[arg(long)]
    all: bool,
    /// Fail only if a case may have got worse: in verdict, in score, or in queries beyond the margin
    #[arg(long)]
    gate: bool,
    /// Let this removed or changed case pass the gate; may be repeated; implies --gate
    #[arg(long, value_name = "CASE")]
    accept: Vec<PathBuf>,
    /// The extra queries that the gate allows each case, as in 3 or 2.5%; implies --gate [default: 0]
    #[arg(long, value_name = "Q")]
    margin: Option<Margin>,
    /// Whether the higher score (max) or the lower (min) is better; implies --gate [default: the files', else max]
    #[arg(long, value_name = "max|min")]
    objective: Option<Objective>,
    /// Leave out the solver's lines that start with this [default: as the files were recorded]
    #[arg(long, value_name = "TEXT", conflicts_with = "rules")]
    comment_prefix: Option<String>,
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Replace the output even if it is not an earlier report in this format
    #[arg(long)]
    force: bool,
    /// Print one JSON object for each case
    #[arg(long, conflicts_with = "format")]
    json: bool,
    #[command(flatten)]
    rules: RulesOption,
}

impl DiffArgs {
    pub fn run(self) -> Result<ExitKind> {
        if let Some(change) = Change::from_arguments(&self.paths) {
            return Ok(self.for_git(change));
        }
        self.destination()?;
        match (&self.rev, &self.paths[..]) {
            (Some(revision), []) => {
                require_here(TRANSCRIPTS)?;
                self.since(revision, Path::new(TRANSCRIPTS))
            }
            (Some(revision), [path]) => self.since(revision, path),
            (Some(_), _) => Err(Error::new("with --rev, give one file or folder")),
            (None, [old, new]) if old.is_dir() || new.is_dir() => {
                if let Some(file) = [old, new].into_iter().find(|path| path.is_file()) {
                    let message = format!("{} is a file; compare two files or two folders", shown(file));
                    return Err(Error::new(message));
                }
                self.folders(CaseFiles::of_folder(old)?, CaseFiles::of_folder(new)?)
            }
            (None, [old, new]) => self.files(Source::read(old)?, Source::read(new)?),
            // Git names a file with a merge conflict alone.
            (None, [path]) if std::env::var_os("GIT_DIFF_PATH_COUNTER").is_some() => {
                console::print(format!("unmerged {}\n", shown(path)));
                Ok(ExitKind::Success)
            }
            (None, _) => Err(Error::new("give two transcripts or two folders, as in `toolkit diff OLD NEW`")),
        }
    }

    fn since(&self, revision: &str, path: &Path) -> Result<ExitKind> {
        let is_file = path.is_file() || is_ron(path) && !path.is_dir();
        let (true, Some(folder), Some(name)) = (is_file, path.parent(), path.file_name().map(Path::new))
        else {
            let old = CaseFiles::of_revision(Revision::find(revision, path)?)?;
            return self.folders(old, CaseFiles::of_folder_if_any(path)?);
        };
        let revision = Revision::find(revision, folder)?;
        if revision.has(name)? == path.is_file() {
            return self.files(revision.read(name)?, Source::read(path)?);
        }
        let [old, new] = CaseFiles::of_lone_file(revision, name, folder)?;
        self.folders(old, new)
    }

    fn files(&self, old: Source, new: Source) -> Result<ExitKind> {
        let diff = Diff::of_sources(old, new, &self.flags()?)?;
        let mut cases = [CaseDiff::of_files(&diff)];
        accept(&mut cases, Path::new(""), &self.accept)?;
        let diff = Diff { is_accepted: cases[0].is_accepted, ..diff };
        self.deliver(&self.draw(self.screen(), &diff), &cases)
    }

    fn draw(&self, screen: Screen, diff: &Diff) -> String {
        match self.format {
            _ if self.json => json::line(&json::diff(&CaseDiff::of_files(diff), self.gate())),
            DiffFormat::Terminal => render::diff::terminal(screen, diff, self.gate(), self.extent()),
            DiffFormat::Unified => unified::unified(diff, self.gate()),
            DiffFormat::Markdown => markdown::single(diff, self.gate(), self.extent()),
            DiffFormat::Html => render::html::diff(diff),
        }
    }

    /// Git gives up at the first exit code that is not 0, so nothing here is a failure.
    fn for_git(&self, change: Change) -> ExitKind {
        let mut screen = console::screen();
        let is_set = |variable| std::env::var_os(variable).is_some_and(|it| !it.is_empty());
        screen.color = (screen.color || is_set("GIT_PAGER_IN_USE") && !is_set("NO_COLOR")) && allows_color();
        console::print(render::git::change(screen, change, |diff| self.draw(screen, diff)));
        ExitKind::Success
    }

    fn folders(&self, old: CaseFiles, new: CaseFiles) -> Result<ExitKind> {
        let mut folder = FolderDiff::new(old, new, self.gate(), self.flags()?)?;
        if interrupt::requested() {
            return Ok(ExitKind::Interrupted);
        }
        accept(&mut folder.cases, &folder.new.label, &self.accept)?;
        let text = match self.format {
            _ if self.json => {
                folder.cases.iter().map(|case| json::line(&json::diff(case, folder.gate))).collect()
            }
            DiffFormat::Terminal => render::folder::terminal(self.screen(), &folder, self.extent())?,
            DiffFormat::Unified => unified::folder(&folder)?,
            DiffFormat::Markdown => markdown::folder(&folder, self.extent())?,
            DiffFormat::Html => render::html::folder_diff(&folder)?,
        };
        self.deliver(&text, &folder.cases)
    }

    /// The exit code comes from the same cases as the text, whatever its format.
    fn deliver(&self, text: &str, cases: &[CaseDiff]) -> Result<ExitKind> {
        console::deliver(text, self.destination()?.as_ref())?;
        if let Some(gate) = self.gate()
            && (self.output.is_some() || self.format == DiffFormat::Html)
        {
            console::remark(&format!(
                "gate {}\n",
                render::comparison::gate(console::stderr_screen(), gate, cases)
            ));
        }
        if self.gate().is_some() && is_nothing_compared(cases) {
            return Err(Error::new("the gate has nothing to compare: every case was added or removed"));
        }
        let exit = |case: &CaseDiff| match (&case.error, self.gate()) {
            (Some(error), _) => console::fail(error),
            (None, Some(gate)) => ExitKind::failure_if(gate.stops(case)),
            (None, None) => ExitKind::failure_if(case.status != Status::Same),
        };
        Ok(cases.iter().map(exit).max().unwrap_or(ExitKind::Success))
    }

    fn destination(&self) -> Result<Option<Destination>> {
        let kind = match self.format {
            _ if self.json => kinds::JSON,
            DiffFormat::Terminal => kinds::TEXT,
            DiffFormat::Unified => kinds::UNIFIED,
            DiffFormat::Markdown => kinds::MARKDOWN,
            DiffFormat::Html => kinds::PAGE,
        };
        console::optional_file(self.output.as_deref(), kind, Overwrite::forced_if(self.force))
    }

    fn flags(&self) -> Result<CaseFlags> {
        Ok(CaseFlags {
            comment_prefix: self.comment_prefix.clone(),
            ..self.rules.flags(&Catalogue::default())?
        })
    }

    fn gate(&self) -> Option<Gate> {
        if !self.gate && self.margin.is_none() && self.objective.is_none() && self.accept.is_empty() {
            return None;
        }
        Some(Gate { margin: self.margin.unwrap_or(Margin::Queries(0)), objective: self.objective })
    }

    fn extent(&self) -> Extent {
        if self.all { Extent::Whole } else { Extent::Clipped }
    }

    fn screen(&self) -> Screen {
        if self.output.is_some() { Screen::PLAIN } else { console::screen() }
    }
}
