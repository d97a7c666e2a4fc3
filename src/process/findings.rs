//! Picks out of a child's stderr what sanitizers and assertions found, and where in the user's code.

use std::path::{Path, PathBuf};

/// Past the first few, findings mostly follow from them.
const MOST_FINDINGS: usize = 5;
const LONGEST_LINE: usize = 4096;
/// Paths that start so are a library's, and no place to look for the user's bug.
const LIBRARY_PATHS: [&str; 7] =
    ["/usr/include/", "/usr/lib", "/usr/local/go/", "/usr/share/", "/rustc/", "library/", "../"];

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SourceFinding {
    pub what: String,
    pub at: Option<SourceLine>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SourceLine {
    pub file: PathBuf,
    pub number: usize,
}

impl SourceLine {
    /// Reads `file:line` or `file:line:column`, unless it is in a library.
    fn parse(text: &str) -> Option<Self> {
        let (before, last) = text.trim().trim_end_matches(':').rsplit_once(':')?;
        let (file, number) = match before.rsplit_once(':') {
            Some((file, number)) if number.parse::<usize>().is_ok() => (file, number),
            _ => (before, last),
        };
        if LIBRARY_PATHS.iter().any(|start| file.starts_with(start)) {
            return None;
        }
        Some(Self { file: file.into(), number: number.parse().ok()? })
    }

    /// The path from the current folder, if the file is under it.
    pub fn short_path(&self) -> &Path {
        let here = std::env::current_dir().unwrap_or_default();
        self.file.strip_prefix(here).unwrap_or(&self.file)
    }

    /// The line as the file has it now.
    pub fn text(&self) -> Option<String> {
        if !self.file.is_file() {
            return None;
        }
        let bytes = crate::base::input::read_bytes(&self.file).ok()?;
        let line = bytes.split(|&byte| byte == b'\n').nth(self.number.checked_sub(1)?)?;
        Some(String::from_utf8_lossy(line.trim_ascii()).into_owned())
    }
}

/// What the next lines may add to the last finding.
#[derive(Default, PartialEq)]
enum Expecting {
    #[default]
    Nothing,
    Stack,
    /// The sanitizer's report of the abort, which has the stack.
    Abort,
    PanicMessage,
}

#[derive(Default)]
pub(super) struct FindingReader {
    pub found: Vec<SourceFinding>,
    /// A sanitizer has begun the long report with which it ends the program.
    pub has_fatal_report: bool,
    expecting: Expecting,
    line: Vec<u8>,
}

impl FindingReader {
    pub fn push(&mut self, bytes: &[u8]) {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            self.line.extend_from_slice(&piece[..piece.len().min(LONGEST_LINE - self.line.len())]);
            if !piece.ends_with(b"\n") {
                continue;
            }
            // Every line of interest has a colon, and most debug output doesn't.
            if self.expecting != Expecting::Nothing || self.line.contains(&b':') {
                let line = String::from_utf8_lossy(&self.line).into_owned();
                self.see(line.trim());
            }
            self.line.clear();
        }
    }

    fn see(&mut self, line: &str) {
        if let Some((place, what)) = line.split_once(": runtime error: ")
            && place.contains(':')
            && !place.contains(": ")
        {
            self.add(format!("undefined behaviour: {what}"), SourceLine::parse(place), Expecting::Stack);
        } else if let Some(what) = sanitizer_heading(line) {
            self.has_fatal_report = true;
            if self.expecting == Expecting::Abort {
                self.expecting = Expecting::Stack;
            } else {
                self.add(what, None, Expecting::Stack);
            }
        } else if let Some((before, condition)) = line.split_once(": Assertion ")
            && let Some(condition) = condition.strip_suffix(" failed.")
        {
            let place = before.split(": ").find_map(SourceLine::parse);
            self.add(format!("the assertion {condition} failed"), place, Expecting::Abort);
        } else if line.starts_with("thread '")
            && let Some((_, place)) = line.split_once(" panicked at ")
        {
            self.add("panic".to_owned(), SourceLine::parse(place), Expecting::PanicMessage);
        } else if let Some(last) = self.found.last_mut() {
            if self.expecting == Expecting::PanicMessage {
                last.what = format!("panic: {line}");
                self.expecting = Expecting::Nothing;
            } else if self.expecting == Expecting::Stack
                && let Some(place) = frame_place(line)
            {
                last.at = Some(place);
                self.expecting = Expecting::Nothing;
            } else if line.is_empty() && self.expecting == Expecting::Stack {
                self.expecting = Expecting::Nothing;
            }
        }
    }

    fn add(&mut self, what: String, at: Option<SourceLine>, expecting: Expecting) {
        // The newest may be the one that ended the program, so it always gets a place.
        self.found.truncate(MOST_FINDINGS - 1);
        self.found.push(SourceFinding { what, at });
        self.expecting = expecting;
    }
}

/// "AddressSanitizer: heap-buffer-overflow", without the addresses that differ from run to run.
fn sanitizer_heading(line: &str) -> Option<String> {
    let (_, heading) = line.split_once("==ERROR: ").or(line.split_once("WARNING: "))?;
    let (name, what) = heading.split_once("Sanitizer: ")?;
    let end = [" on ", " (", ": ", " 0x"].iter().filter_map(|mark| what.find(mark)).min();
    Some(format!("{name}Sanitizer: {}", &what[..end.unwrap_or(what.len())]))
}

/// Reads a line such as `#1 0x55d0 in f(int, int) /home/me/a b/sol.cpp:12`.
fn frame_place(line: &str) -> Option<SourceLine> {
    let frame = line.strip_prefix('#')?;
    let start = frame.find(" /").or(frame.rfind(' '))?;
    let place = SourceLine::parse(&frame[start..])?;
    // The C library's frames name files that are not on this machine.
    if place.file.is_file() { Some(place) } else { None }
}
