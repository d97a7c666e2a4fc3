//! The scripts that draw each built-in problem, and any with rules. A problem with no row here gets no picture.

const TREES: &str = include_str!("pictures/trees.js");

const PICTURES: &[(&str, &[&str])] = &[
    ("rules", &[include_str!("pictures/rules.js")]),
    ("shuffle", &[include_str!("pictures/shuffle.js")]),
    ("binary-tree", &[TREES, include_str!("pictures/binary-tree.js")]),
    ("guess-tree", &[TREES, include_str!("pictures/tree-layout.js"), include_str!("pictures/guess-tree.js")]),
];

/// What it takes to draw these problems, each script once.
pub(super) fn scripts_for(problems: &[&str]) -> Vec<&'static str> {
    let mut scripts = Vec::new();
    for script in PICTURES.iter().filter(|(name, _)| problems.contains(name)).flat_map(|row| row.1) {
        if !scripts.contains(script) {
            scripts.push(*script);
        }
    }
    scripts
}
