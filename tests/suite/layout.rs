//! A part of `src/` imports only from the rows below it.

use std::collections::BTreeMap;
use std::path::Path;

/// From the top down, as in `docs/architecture.md`.
const ROWS: &[&[&str]] = &[
    &["bin"],
    &["cli"],
    &["lsp", "editor"],
    &["edit"],
    &["testing"],
    &["replay"],
    &["director"],
    &["content"],
    &["nodes"],
    &["npc"],
    &["tree"],
    &["host"],
    &["rules", "expr"],
    &["blackboard", "syntax", "spatial"],
    &["base"],
];

fn row_of(part: &str) -> usize {
    ROWS.iter().position(|row| row.contains(&part)).unwrap_or_else(|| panic!("`{part}` is in no row"))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !(c.is_alphanumeric() || c == '_')).filter(|word| !word.is_empty())
}

/// The part behind each name that can follow `crate::`.
fn parts_by_name() -> BTreeMap<String, String> {
    let mut parts: BTreeMap<_, _> = ROWS.concat().iter().map(|&part| (part.into(), part.into())).collect();
    let root = std::fs::read_to_string("src/lib.rs").unwrap();
    for export in root.split("\npub use ").skip(1) {
        let (path, names) = export.split(';').next().unwrap().rsplit_once("::").unwrap_or_default();
        for name in words(names) {
            parts.insert(name.into(), words(path).next().unwrap().into());
        }
    }
    parts
}

/// The first word of each path from `crate::`, leaving out comments.
fn imports(source: &str) -> Vec<String> {
    let code: String = source
        .lines()
        .filter(|line| !["//", "#[doc"].iter().any(|comment| line.trim_start().starts_with(comment)))
        .collect();
    let mut names = Vec::new();
    for rest in code.split("crate::").skip(1) {
        let paths = match rest.strip_prefix('{') {
            Some(list) => list.split("};").next().unwrap().split(',').collect(),
            None => vec![rest],
        };
        names.extend(paths.into_iter().filter_map(|path| words(path).next()).map(String::from));
    }
    names
}

fn faults(part: &str, source: &str) -> Vec<String> {
    let parts = parts_by_name();
    let goes_up = |name: &String| match parts.get(name) {
        Some(used) => used != part && row_of(used) <= row_of(part),
        // The built-in nodes are written as a game's are, with the prelude.
        None => name == "prelude" && row_of(part) > row_of("director") && part != "nodes",
    };
    imports(source).into_iter().filter(goes_up).collect()
}

#[test]
fn no_part_imports_from_its_own_row_or_a_higher_one() {
    let mut found = Vec::new();
    for entry in walkdir::WalkDir::new("src") {
        let path = entry.unwrap().into_path();
        if path.extension().is_none_or(|extension| extension != "rs") || path == Path::new("src/lib.rs") {
            continue;
        }
        let part = path.iter().nth(1).unwrap().to_str().unwrap();
        // This also refuses a loose file in `src/`.
        row_of(part);
        let source = std::fs::read_to_string(&path).unwrap();
        found.extend(faults(part, &source).iter().map(|name| format!("{} uses {name}", path.display())));
    }
    assert_eq!(found, [""; 0]);
}

#[test]
fn an_import_against_the_order_is_found_however_it_is_written() {
    let source =
        "use crate::tree::Status;\nuse crate::{\n    Time, Director,\n};\nlet key = crate::Key::TARGET;";
    assert_eq!(faults("syntax", source), ["tree", "Director", "Key"]);
}
