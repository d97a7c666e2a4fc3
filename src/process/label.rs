//! What reports and transcripts call a command. It is the same on every machine, and holds no credential.

use std::ffi::OsString;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use crate::base::paths::portable;

const HIDDEN: &str = "HIDDEN";
/// The name of an option or a header whose value may be a credential.
const SENSITIVE: &str = r"[\w-]*(?i-u:token|secret|passw|key|auth|bearer|credential)[\w-]*";
/// A value within a shell's script.
const VALUE: &str = r#"(?:"[^"]*"|'[^']*'|[^\s;&|]+)"#;

/// In each pattern, all that follows the first group is hidden.
static WITHIN_A_WORD: LazyLock<[Regex; 5]> = LazyLock::new(|| {
    [
        format!(r"((?:^|[\s;&|(])[A-Z_][A-Z0-9_]*=){VALUE}"),
        format!(r"(\b(?i-u:bearer|basic) +){VALUE}"),
        format!(r"({SENSITIVE}(?:=|: +)){VALUE}"),
        format!(r"((?:^|\s)--?{SENSITIVE} +){VALUE}"),
        r"(://)[^/\s@]+@".to_owned(),
    ]
    .map(|pattern| compiled(&pattern))
});
/// A word that is all one setting, whatever spaces its value has.
static SETTING: LazyLock<Regex> = LazyLock::new(|| compiled(&format!("^([A-Z_][A-Z0-9_]*=|-*{SENSITIVE}=)")));
static TAKES_A_CREDENTIAL: LazyLock<Regex> = LazyLock::new(|| compiled(&format!("^--?{SENSITIVE}$")));

fn compiled(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the patterns are fixed")
}

pub(crate) fn label(argv: &[OsString]) -> String {
    let mut words = Vec::new();
    let mut previous = String::new();
    for word in argv {
        let word = word.to_string_lossy().into_owned();
        let shown = without_credentials(&without_paths(&word), &previous);
        words.push(shlex::try_quote(&shown).map_or(shown.clone(), String::from));
        previous = word;
    }
    words.join(" ")
}

fn without_paths(word: &str) -> String {
    let path = Path::new(word);
    match path.file_name() {
        Some(name) if path.is_absolute() && path.exists() => name.to_string_lossy().into_owned(),
        _ => portable(word),
    }
}

fn without_credentials(word: &str, previous: &str) -> String {
    // Most commands have no such word, and then no pattern need be compiled.
    if previous.starts_with('-') && TAKES_A_CREDENTIAL.is_match(previous) {
        return HIDDEN.to_owned();
    }
    if !word.contains(['=', ' ', '@']) {
        return word.to_owned();
    }
    if previous != "-c"
        && let Some(name) = SETTING.find(word)
    {
        return format!("{}{HIDDEN}", name.as_str());
    }
    let hide =
        |word: String, pattern: &Regex| pattern.replace_all(&word, format!("${{1}}{HIDDEN}")).into_owned();
    WITHIN_A_WORD.iter().fold(word.to_owned(), hide)
}
