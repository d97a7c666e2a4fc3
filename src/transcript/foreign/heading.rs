//! The words that statements put over the two sides of a sample.

use crate::transcript::Kind;

const JURY: [&str; 7] = ["input", "stdin", "read", "jury", "judge", "interactor", "grader"];
const SOLVER: [&str; 8] =
    ["output", "stdout", "write", "solver", "solution", "program", "contestant", "participant"];
/// Words that may stand beside those. "Copy" is the label of a button that gets copied along.
const FILLERS: [&str; 8] = ["sample", "example", "standard", "test", "your", "the", "s", "copy"];

/// The side that this line or cell is the heading of, as in "Sample Input 1:" or "## Output".
pub(super) fn side(text: &str) -> Option<Kind> {
    let words = words(text)?;
    let names = |side: &[&str], word: &String| side.contains(&word.as_str());
    let side_of = |word| match word {
        word if names(&JURY, word) => Some(Kind::Jury),
        word if names(&SOLVER, word) => Some(Kind::Solver),
        _ => None,
    };
    match &words[..] {
        [word] => side_of(word),
        // In "Jury's output" and "Solution output" the speaker decides.
        [speaker, what] if what == "output" && speaker != "input" => side_of(speaker),
        _ => None,
    }
}

/// Whether this heading is about a stream, and so is unlikely to be a line such as `read 3` or `judge`.
pub(super) fn names_a_stream(text: &str) -> bool {
    words(text).is_some_and(|words| words.iter().any(|it| it.ends_with("put") || it.starts_with("std")))
}

/// Whether this line starts the prose that follows a sample.
pub(super) fn starts_notes(text: &str) -> bool {
    matches!(words(text).as_deref(), Some([word]) if ["note", "notes", "explanation"].contains(&word.as_str()))
}

/// Whether this line only underlines or frames others.
pub(super) fn is_rule(text: &str) -> bool {
    let is_stroke = |c: char| matches!(c, '-' | '=' | '─' | '═');
    let is_frame =
        |c: char| is_stroke(c) || matches!(c, '+' | '|' | ':' | ' ' | '\t' | '\u{2500}'..='\u{257f}');
    text.chars().all(is_frame) && text.split(|c| !is_stroke(c)).any(|run| run.chars().nth(2).is_some())
}

/// The words that matter, in lower case; `None` if this can be no heading.
fn words(text: &str) -> Option<Vec<String>> {
    let text = text.trim();
    if text.len() > 60 || text.starts_with(['?', '!', '<', '>']) || !text.contains(char::is_alphabetic) {
        return None;
    }
    let words = text.split(|c: char| !c.is_alphabetic()).map(str::to_lowercase);
    let words = words.map(|word| word.strip_suffix("copy").map_or_else(|| word.clone(), str::to_owned));
    Some(words.filter(|word| !word.is_empty() && !FILLERS.contains(&word.as_str())).collect())
}
