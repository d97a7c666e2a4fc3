//! Which submissions and cases the command line asks for.

use std::path::Path;

use globset::GlobBuilder;

use crate::base::error::{Error, Result};
use crate::base::parallel::Shard;
use crate::base::text::{clipped, quoted};
use crate::package::scoring::Scoring;
use crate::package::{Package, Submission};

#[derive(Default)]
pub(crate) struct Selection {
    pub submissions: Vec<String>,
    pub cases: Vec<String>,
    /// A submission is judged on all its cases together, so a shard is a share of the submissions.
    pub shard: Option<Shard>,
}

impl Selection {
    /// Whether the samples and the interactor are checked too. Of several shards, one does that.
    pub(super) fn includes_the_jury(&self) -> bool {
        self.submissions.is_empty()
            && self.cases.is_empty()
            && self.shard.is_none_or(|shard| shard.number == 1)
    }

    pub(super) fn submissions_of(&self, package: &Package, all: &[Submission]) -> Result<Vec<usize>> {
        let names: Vec<Vec<&str>> = all.iter().map(|submission| vec![&*submission.source.label]).collect();
        let chosen = chosen("submission", &self.submissions, &package.folder, &names)?;
        let Shard { number, count } = self.shard.unwrap_or(Shard { number: 1, count: 1 });
        if chosen.len() < number {
            return Err(Error::new(format!(
                "shard {number}/{count} is empty; there are fewer submissions than shards"
            )));
        }
        Ok(chosen.into_iter().skip(number - 1).step_by(count).collect())
    }

    /// A case goes by its own name, and by those of its groups.
    pub(super) fn cases_of(&self, package: &Package, scoring: &Scoring) -> Result<Vec<usize>> {
        let mut names: Vec<Vec<&str>> = package.cases.iter().map(|case| vec![&*case.name]).collect();
        for group in scoring.root.all() {
            for case in group.cases() {
                names[case].push(&group.name);
            }
        }
        chosen("case", &self.cases, &package.folder.join("data"), &names)
    }
}

fn chosen(kind: &str, patterns: &[String], folder: &Path, names: &[Vec<&str>]) -> Result<Vec<usize>> {
    let mut is_chosen = vec![patterns.is_empty(); names.len()];
    for pattern in patterns {
        let relative =
            Path::new(pattern).strip_prefix(folder).unwrap_or(Path::new(pattern)).to_string_lossy();
        let found = matching(relative.trim_end_matches('/').trim_end_matches(".in"), names);
        if found.is_empty() {
            let known: Vec<&str> = names.iter().map(|names| names[0]).collect();
            let message = format!(
                "no {kind} matches {}; there are {}",
                quoted(pattern),
                clipped(&known.join(", "), 400)
            );
            return Err(Error::new(message));
        }
        for index in found {
            is_chosen[index] = true;
        }
    }
    Ok((0..names.len()).filter(|&index| is_chosen[index]).collect())
}

/// Those of which the pattern matches whole parts of a name; if there are none, those that contain it.
fn matching(pattern: &str, names: &[Vec<&str>]) -> Vec<usize> {
    let find = |test: &dyn Fn(&str) -> bool| -> Vec<usize> {
        (0..names.len()).filter(|&index| names[index].iter().any(|name| test(name))).collect()
    };
    if let Ok(glob) = GlobBuilder::new(&format!("**/{pattern}")).literal_separator(true).build() {
        let glob = glob.compile_matcher();
        let whole = find(&|name| Path::new(name).ancestors().any(|part| glob.is_match(part)));
        if !whole.is_empty() {
            return whole;
        }
    }
    find(&|name| name.contains(pattern))
}
