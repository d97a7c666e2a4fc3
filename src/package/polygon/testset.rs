//! A testset's tests: files, or the commands that make them.

use std::path::{Path, PathBuf};

use super::programs::jury_program;
use super::xml::XmlElement;
use crate::base::error::Result;
use crate::base::paths::shown;
use crate::base::text::quoted;
use crate::package::model::{SampleText, StatementSample, TestAnswer, TestCase, TestInput};
use crate::package::source::ProgramSource;

pub(super) fn read(problem: XmlElement, testset: XmlElement) -> Result<Vec<TestCase>> {
    let tests = testset.all("tests/test");
    if tests.is_empty() {
        return Err(testset.error("the testset has no <test>"));
    }
    let mut cases = Vec::new();
    for (index, test) in tests.into_iter().enumerate() {
        let path = file_of(testset.child("input-path-pattern")?, index + 1)?;
        let input = match test.get("method") {
            _ if path.is_file() => TestInput::File(path),
            Some("generated") => generated(problem, test)?,
            _ => {
                return Err(test.error(format!(
                    "test {} is not generated, and {} is missing",
                    index + 1,
                    shown(&path)
                )));
            }
        };
        let mut answer = TestAnswer::OfMainSolution;
        if let Some(pattern) = testset.first("answer-path-pattern") {
            let path = file_of(pattern, index + 1)?;
            if path.is_file() {
                answer = TestAnswer::File(path);
            }
        }
        let mut words = vec!["--testset", testset.get("name").unwrap_or_default()];
        words.extend(test.get("group").into_iter().flat_map(|group| ["--group", group]));
        let validator_arguments = vec![(None, words.into_iter().map(str::to_owned).collect())];
        cases.push(TestCase { validator_arguments, ..TestCase::new(name_of(index), input, answer) });
    }
    Ok(cases)
}

fn name_of(index: usize) -> String {
    format!("{:02}", index + 1)
}

/// Fills in a pattern such as `tests/%02d.a`.
fn file_of(pattern: XmlElement, number: usize) -> Result<PathBuf> {
    if let Some((before, rest)) = pattern.text().split_once('%')
        && let Some((width, after)) = rest.split_once('d')
        && let Ok(width @ 0..=20) = format!("0{width}").parse::<usize>()
    {
        return pattern.locate(&format!("{before}{number:0width$}{after}"));
    }
    Err(pattern.error("expected a path with a place for the number, such as tests/%02d"))
}

fn generated(problem: XmlElement, test: XmlElement) -> Result<TestInput> {
    let command = test.attribute("cmd")?;
    // A backslash is a plain character in Polygon's scripts.
    let words = shlex::split(&command.replace('\\', "\\\\")).unwrap_or_default();
    let Some((name, arguments)) = words.split_first() else {
        return Err(test.error("the command has a quote that is never closed"));
    };
    for executable in problem.all("files/executables/executable") {
        let path = Path::new(executable.child("source")?.attribute("path")?);
        if path.file_stem() == Some(name.as_ref()) || path.file_name() == Some(name.as_ref()) {
            return Ok(TestInput::Generated {
                generator: Box::new(jury_program(problem, executable)?),
                arguments: arguments.to_vec(),
                file: test.get("from-file").map(str::to_owned),
            });
        }
    }
    Err(test.error(format!("no <executable> is called {}", quoted(name))))
}

pub(super) fn generators(problem: XmlElement, testset: XmlElement) -> Vec<(ProgramSource, Vec<String>)> {
    let mut generators: Vec<(ProgramSource, Vec<String>)> = Vec::new();
    for test in testset.all("tests/test").into_iter().filter(|test| test.get("method") == Some("generated")) {
        if let Ok(TestInput::Generated { generator, arguments, file: None }) = generated(problem, test)
            && !generators.iter().any(|(known, _)| known.label == generator.label)
        {
            generators.push((*generator, arguments));
        }
    }
    generators
}

/// The examples of each language's statement. They count the tests that are samples.
pub(super) fn samples(problem: XmlElement, testset: XmlElement) -> Vec<StatementSample> {
    let tests = testset.all("tests/test");
    let cases: Vec<usize> = (0..tests.len()).filter(|&case| tests[case].is_set("sample")).collect();
    let mut folders = Vec::new();
    if let Ok(entries) = problem.package().join("statements").read_dir() {
        folders.extend(entries.flatten().map(|entry| entry.path()));
    }
    folders.sort();

    let mut samples = Vec::new();
    for folder in folders {
        for (index, &case) in cases.iter().enumerate() {
            let jury = folder.join(format!("example.{}", name_of(index)));
            let solver = jury.with_added_extension("a");
            if jury.is_file() && solver.is_file() {
                let name = shown(jury.strip_prefix(problem.package()).unwrap_or(&jury));
                samples.push(StatementSample {
                    name,
                    text: SampleText::Sides { jury, solver },
                    case: Some(case),
                });
            }
        }
    }
    samples
}
