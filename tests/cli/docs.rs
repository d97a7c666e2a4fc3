//! Runs every ```console block of the README and the docs, as a newcomer would in a fresh clone.
//!
//! In a command's output, a line `...` stands for any lines, and `[..]` for any text within a line.

use std::fs;
use std::path::PathBuf;

use crate::support::{Output, Sandbox, has, repository};

fn pages() -> Vec<PathBuf> {
    let in_folder =
        |folder| fs::read_dir(repository(folder)).into_iter().flatten().map(|entry| entry.unwrap().path());
    let docs = in_folder("docs")
        .chain(in_folder("docs/guides"))
        .filter(|path| path.extension().is_some_and(|it| it == "md"));
    docs.chain([repository("README.md")]).collect()
}

/// Each command with the lines that it should print.
fn examples(page: &str) -> Vec<(String, Vec<&str>)> {
    let mut examples: Vec<(String, Vec<&str>)> = Vec::new();
    for block in page.split("```console\n").skip(1) {
        for line in block.split("\n```").next().unwrap().lines() {
            match (line.strip_prefix("$ "), examples.last_mut()) {
                (Some(command), _) => examples.push((command.to_owned(), Vec::new())),
                (None, Some((command, _))) if command.ends_with('\\') => command.extend(["\n", line]),
                (None, last) => last.expect("a console block starts with a command").1.push(line),
            }
        }
    }
    examples
}

fn line_matches(pattern: &str, line: &str) -> bool {
    let Some((start, rest)) = pattern.split_once("[..]") else {
        return pattern.trim_end() == line.trim_end();
    };
    line.strip_prefix(start).is_some_and(|line| {
        (0..=line.len()).filter_map(|at| line.get(at..)).any(|end| line_matches(rest, end))
    })
}

fn lines_match(patterns: &[&str], lines: &[&str]) -> bool {
    match patterns.split_first() {
        None => lines.iter().all(|line| line.is_empty()),
        Some((first, rest)) if first.trim() == "..." => {
            (0..=lines.len()).any(|at| lines_match(rest, &lines[at..]))
        }
        Some((first, rest)) => {
            line_matches(first, lines.first().unwrap_or(&""))
                && lines_match(rest, lines.get(1..).unwrap_or(&[]))
        }
    }
}

#[test]
fn patterns_match_only_what_they_should() {
    assert!(lines_match(&["a [..] c", "...", "z"], &["a b c", "x", "y", "z"]));
    assert!(!lines_match(&["a [..] c"], &["a b d"]));
    assert!(!lines_match(&["a"], &["a", "b"]));
    assert!(!lines_match(&["a", "b"], &["a"]));
}

#[test]
fn every_example_prints_what_its_page_shows() {
    if !["python3", "git", "g++"].into_iter().all(has) {
        return;
    }
    let (mut commands, mut failures) = (0, String::new());
    for page in pages() {
        let sandbox = Sandbox::new();
        sandbox.copy("examples").copy("fixtures").copy("transcripts");
        let mut folder = sandbox.path("");
        for (command, expected) in examples(&fs::read_to_string(&page).unwrap()) {
            commands += 1;
            if let Some(name) = command.strip_prefix("cd ").filter(|name| !name.contains(' ')) {
                folder.push(name);
                continue;
            }
            let output = Output::of(
                sandbox.command("sh").current_dir(&folder).args(["-c", &format!("exec 2>&1\n{command}")]),
            );
            if !lines_match(&expected, &output.stdout.lines().collect::<Vec<_>>()) {
                failures += &format!(
                    "\n{}\n$ {command}\n{:.3000}-- but the page shows --\n{}\n",
                    page.display(),
                    output.stdout,
                    expected.join("\n")
                );
            }
        }
    }
    assert!(commands > 0 && failures.is_empty(), "{failures}");
}

#[test]
fn every_link_between_pages_leads_somewhere() {
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        for target in text.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next()) {
            let is_local = !target.is_empty() && !target.contains("://");
            assert!(
                !is_local || page.with_file_name(target).exists(),
                "{} links to {target}",
                page.display()
            );
        }
    }
}
