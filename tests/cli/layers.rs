//! Imports point down and form no circle, a name has one type, and only the top layer prints or exits.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use crate::imports::{Crate, Module, Target};
use crate::support::repository;

const LAYERS: &[&[&str]] = &[
    &["base"],
    &["rules"],
    &["process"],
    &["transcript"],
    &["turns", "problem"],
    &["builtins", "project"],
    &["package"],
    &["session"],
    &["players"],
    &["model"],
    &["catalogue"],
    &["ops"],
    &["render"],
    &["cli", "api", "fuzz"],
];

fn level(module: &Module) -> usize {
    let Some(top) = module.path.first() else { return LAYERS.len() };
    let level = LAYERS.iter().position(|layer| layer.contains(&top.as_str()));
    level.unwrap_or_else(|| panic!("src/{top} has no layer"))
}

fn upward_imports(source: &Crate) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    for module in &source.modules {
        for path in module.used.iter().chain(&module.re_exported) {
            if let Some(Target::Module(target) | Target::ItemIn(target)) = source.resolve(module, path)
                && level(target) > level(module)
            {
                found.insert(format!("{} → {}", module.file.display(), target.file.display()));
            }
        }
    }
    found
}

/// The shortest circle through each file that lies on one, each circle once.
fn circles(source: &Crate) -> BTreeSet<String> {
    let mut edges: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    for module in source.modules.iter().filter(|module| !module.is_extra) {
        let targets = edges.entry(module.file.to_str().unwrap()).or_default();
        for path in &module.used {
            if let Some(Target::ItemIn(target)) = source.resolve(module, path)
                && target.file != module.file
            {
                targets.insert(target.file.to_str().unwrap());
            }
        }
    }
    let mut found = BTreeSet::new();
    for &start in edges.keys() {
        let mut seen = BTreeSet::new();
        let mut ways = std::collections::VecDeque::from([vec![start]]);
        while let Some(mut way) = ways.pop_front() {
            let Some(targets) = edges.get(way[way.len() - 1]) else { continue };
            if targets.contains(start) {
                let first = (0..way.len()).min_by_key(|&at| way[at]).unwrap();
                way.rotate_left(first);
                found.insert(way.join(" → "));
                break;
            }
            for &next in targets.iter().filter(|&&next| seen.insert(next)) {
                ways.push_back([&way[..], &[next]].concat());
            }
        }
    }
    found
}

fn names_taken_twice(source: &Crate) -> BTreeSet<String> {
    let mut files: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for module in source.modules.iter().filter(|module| !module.is_extra) {
        for name in &module.types {
            files.entry(name).or_default().push(module.file.to_str().unwrap());
        }
    }
    files.retain(|_, files| files.len() > 1);
    files.iter().map(|(name, files)| format!("{name}: {}", files.join(", "))).collect()
}

fn read_source(file: &Path) -> Option<String> {
    fs::read_to_string(repository("src").join(file)).ok()
}

static SOURCE: LazyLock<Crate> = LazyLock::new(|| Crate::load(&read_source));

fn assert_none(found: BTreeSet<String>) {
    assert!(found.is_empty(), "\n{}", Vec::from_iter(found).join("\n"));
}

#[test]
fn no_layer_reaches_up() {
    assert_none(upward_imports(&SOURCE));
}

#[test]
fn files_form_no_circle() {
    assert_none(circles(&SOURCE));
}

#[test]
fn a_name_has_one_type() {
    assert_none(names_taken_twice(&SOURCE));
}

#[test]
fn only_the_top_layer_prints_or_exits() {
    for module in SOURCE.modules.iter().filter(|module| level(module) + 1 < LAYERS.len()) {
        let text = read_source(&module.file).unwrap();
        let found = ["println!", "print!", "process::exit("].into_iter().find(|word| text.contains(word));
        assert_eq!(found, None, "{}", module.file.display());
    }
}

/// A crate whose `base` has two files with this code, and whose `ops` has a function `run`.
fn sample(base: &str, one: &str, two: &str) -> Crate {
    let base = format!("pub mod one; pub mod two; {base}");
    let files = [
        ("lib.rs", "mod base; mod ops; pub use ops::run;"),
        ("ops.rs", "pub fn run() {}"),
        ("base/mod.rs", &base),
        ("base/one.rs", one),
        ("base/two.rs", two),
    ];
    Crate::load(&|path| Some(files.iter().find(|(name, _)| path == Path::new(name))?.1.to_owned()))
}

#[test]
fn every_form_of_import_is_seen() {
    for code in [
        "use crate::ops;",
        "use crate::ops::*;",
        "use crate::{base::two, ops::{self as jobs}};",
        "use super::super::ops::run;",
        "use self::super::super::ops;",
        "use crate::run;",
        "pub use crate::ops::run;",
        "use crate::*; fn f() { ops::run() }",
        "fn f() { use crate::ops; }",
        "fn f() { crate::ops::run() }",
        "fn f() { format!(\"{:?}\", (1, crate::ops::run())); }",
        "struct S { #[arg(value_parser = crate::ops::run)] field: u8 }",
        "#[cfg(test)] mod tests { use crate::ops; }",
    ] {
        assert!(upward_imports(&sample("", code, "")).contains("base/one.rs → ops.rs"), "{code}");
    }
    for code in ["use std::ops;", "/// [`crate::ops`]\nfn f() { let ops = \"crate::ops::run\"; }"] {
        assert_none(upward_imports(&sample("", code, "")));
    }
}

#[test]
fn a_circle_is_followed_through_re_exports() {
    let one = "pub struct One(super::Two);";
    let found = |base, two| Vec::from_iter(circles(&sample(base, one, two)));
    let re_exports = "pub use one::One; pub use self::two::Two;";
    assert_eq!(found(re_exports, "pub struct Two;"), [""; 0]);
    assert_eq!(
        found(re_exports, "pub struct Two; #[cfg(test)] mod tests { use crate::base::One; }"),
        [""; 0]
    );
    assert_eq!(found(re_exports, "use super::One; pub struct Two;"), ["base/one.rs → base/two.rs"]);
    assert_eq!(found(re_exports, "use super::*; pub type Two = One;"), ["base/one.rs → base/two.rs"]);
    assert_eq!(found("pub use one::One; pub struct Two;", ""), [""; 0]);
    assert_eq!(found("pub use one::One; pub struct Two(One);", ""), ["base/mod.rs → base/one.rs"]);
    assert_eq!(
        found("pub struct Two(two::Three);", "use super::one; pub struct Three(one::One);"),
        ["base/mod.rs → base/two.rs → base/one.rs"]
    );
}

#[test]
fn a_name_is_taken_twice_only_by_types_that_are_built_together() {
    let found = |two| Vec::from_iter(names_taken_twice(&sample("", "struct Case;", two)));
    assert_eq!(found("fn f() { enum Case {} }"), ["Case: base/one.rs, base/two.rs"]);
    assert_eq!(found("impl Trait for u8 { type Case = u8; }"), [""; 0]);
    assert_eq!(found("#[cfg(not(unix))] mod elsewhere { struct Case; }"), [""; 0]);
}
