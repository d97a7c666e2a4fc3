//! Imports point down only, and only the top layer prints or exits.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::repository;

const LAYERS: &[&[&str]] = &[
    &["base"],
    &["process"],
    &["transcript", "problem"],
    &["builtins", "project"],
    &["package"],
    &["session"],
    &["players"],
    &["ops"],
    &["render"],
    &["cli"],
];

fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths
        .flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] })
        .filter(|path| path.extension().is_some_and(|it| it == "rs"))
        .collect()
}

#[test]
fn no_layer_reaches_up_or_prints() {
    let folders =
        fs::read_dir(repository("src")).unwrap().filter(|entry| entry.as_ref().unwrap().path().is_dir());
    assert_eq!(folders.count(), LAYERS.concat().len(), "every folder of src has a layer");
    for (level, layer) in LAYERS.iter().enumerate() {
        let upward = LAYERS[level + 1..].concat().into_iter().map(|name| format!("crate::{name}::"));
        let loud = ["println!", "print!", "process::exit"].into_iter().filter(|_| level + 1 < LAYERS.len());
        let forbidden: Vec<String> = upward.chain(loud.map(str::to_owned)).collect();
        for path in layer.iter().flat_map(|name| sources(&repository("src").join(name))) {
            let text = fs::read_to_string(&path).unwrap();
            let found = forbidden.iter().find(|word| text.contains(*word));
            assert_eq!(found, None, "{}", path.display());
        }
    }
}
