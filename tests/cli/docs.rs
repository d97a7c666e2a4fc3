//! Runs every ```console block of the README and the docs, as a newcomer would in a fresh clone.
//!
//! In a command's output, a line `...` stands for any lines, and `[..]` for any text within a line.

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::{fs, iter, thread};

use crate::support::{Output, Sandbox, has, repository};

fn pages() -> Vec<PathBuf> {
    let files = walkdir::WalkDir::new(repository("docs")).sort_by_file_name().into_iter();
    let docs =
        files.map(|file| file.unwrap().into_path()).filter(|path| path.extension() == Some("md".as_ref()));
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

/// Runs a page's commands in order, in a folder of their own. Describes each that printed something else.
fn mismatches(page: &Path) -> String {
    let sandbox = Sandbox::new();
    sandbox.copy("examples").copy("fixtures").copy("transcripts");
    let (mut folder, mut found) = (sandbox.path(""), String::new());
    for (command, expected) in examples(&fs::read_to_string(page).unwrap()) {
        if let Some(name) = command.strip_prefix("cd ").filter(|name| !name.contains(' ')) {
            folder.push(name);
            continue;
        }
        let output = Output::of(
            sandbox.command("sh").current_dir(&folder).args(["-c", &format!("exec 2>&1\n{command}")]),
        );
        if output.has_crashed() || !lines_match(&expected, &output.stdout.lines().collect::<Vec<_>>()) {
            found += &format!(
                "\n{}\n$ {command}\n{:.3000}-- but the page shows --\n{}\n",
                page.display(),
                output.stdout,
                expected.join("\n")
            );
        }
    }
    found
}

#[test]
fn every_example_prints_what_its_page_shows() {
    if !["python3", "git", "g++"].into_iter().all(has) {
        return;
    }
    let mut pages = pages();
    pages.retain(|page| !examples(&fs::read_to_string(page).unwrap()).is_empty());
    assert!(!pages.is_empty());
    // Each core takes the next page that is left.
    let left = Mutex::new(pages.iter());
    let work =
        || iter::from_fn(|| left.lock().unwrap().next()).map(|page| mismatches(page)).collect::<String>();
    let found: String = thread::scope(|scope| {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let workers: Vec<_> = (0..cores).map(|_| scope.spawn(work)).collect();
        workers.into_iter().map(|worker| worker.join().unwrap()).collect()
    });
    assert!(found.is_empty(), "{found}");
}

/// What a link to each of the page's headings ends with.
fn anchors(page: &str) -> Vec<String> {
    let headings =
        page.lines().filter(|line| line.starts_with('#')).map(|line| line.trim_start_matches(['#', ' ']));
    let anchor = |heading: &str| {
        heading
            .to_lowercase()
            .replace(' ', "-")
            .replace(|it: char| !it.is_alphanumeric() && !"-_".contains(it), "")
    };
    headings.map(anchor).collect()
}

#[test]
fn every_link_between_pages_leads_somewhere() {
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let links = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_the_heading =
                || anchors(&fs::read_to_string(&target).unwrap()).iter().any(|it| it == anchor);
            assert!(
                target.exists() && (anchor.is_empty() || has_the_heading()),
                "{} links to {link}",
                page.display()
            );
        }
    }
}
