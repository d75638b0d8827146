//! The server answers anywhere in a file that is cut and mutated at random.

use std::cell::{Cell, RefCell};

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{RngSeed, TestRunner};
use serde_json::Value;

use super::client::Editor;
use crate::loading::shipped_files;

const SPLINTERS: &[&str] = &[
    "", "(", ")", "[", "]", "{", "}", ",", ":", "=", "\"", "'", "\\", "/*", "//", "#![", "r#é", "r#\"", "b'",
    "1..", "Some(", "None", "Key(", "🐺", "\n", "\r\n", "\0", "Tree(", "when: [",
];

/// Every range in an answer runs forward, and lies in the text.
fn check_ranges(answer: &Value, line_lengths: &[u64]) {
    match answer {
        Value::Object(range) if range.contains_key("start") => {
            let [start, end] = ["start", "end"]
                .map(|side| ["line", "character"].map(|part| range[side][part].as_u64().unwrap()));
            assert!(start <= end && end[1] <= line_lengths[end[0] as usize], "{answer}");
        }
        // A location may be in another file.
        Value::Object(location) if location.contains_key("uri") => {}
        Value::Object(fields) => fields.values().for_each(|inner| check_ranges(inner, line_lengths)),
        Value::Array(items) => items.iter().for_each(|inner| check_ranges(inner, line_lengths)),
        _ => {}
    }
}

#[test]
fn completion_and_hover_answer_anywhere_in_a_damaged_file() {
    let files = shipped_files();
    let files: Vec<_> = files.iter().map(|(name, bytes)| (&**name, str::from_utf8(bytes).unwrap())).collect();
    let editor = RefCell::new(Editor::start(&files));
    let cases = std::env::var("AGGRO_SEEDS").map_or(150, |cases| cases.parse().unwrap());
    let config = ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    };
    let edits = vec((any::<Index>(), 0..12usize, select(SPLINTERS)), 0..4);
    let strategy = (any::<Index>(), edits, any::<Option<Index>>(), vec(any::<Index>(), 4));
    let answers = Cell::new(0);

    let result = TestRunner::new(config).run(&strategy, |(file, edits, cut, cursors)| {
        let &(name, original) = file.get(&files);
        let mut text = original.to_owned();
        for (place, length, splinter) in edits {
            let start = text.floor_char_boundary(place.index(text.len()));
            text.replace_range(start..text.floor_char_boundary(start + length), splinter);
        }
        if let Some(cut) = cut {
            text.truncate(text.floor_char_boundary(cut.index(text.len())));
        }
        let mut editor = editor.borrow_mut();
        editor.edit(name, &text);
        let plain = text.replace("\r\n", "\n");
        let lengths: Vec<_> =
            plain.split(['\n', '\r']).map(|line| line.encode_utf16().count() as u64).collect();
        for cursor in cursors {
            // The column may be past the line's end, or in the middle of a character.
            let line = cursor.index(lengths.len());
            let column = cursor.index(1_000_003) as u64 % (lengths[line] + 3);
            for method in ["completion", "hover", "definition", "references"] {
                let answer = editor.ask(method, name, (line as u32, column as u32));
                check_ranges(&answer, &lengths);
                answers.set(answers.get() + u32::from(answer.get(0).or(answer.get("contents")).is_some()));
            }
        }
        check_ranges(&editor.ask("documentSymbol", name, (0, 0)), &lengths);
        editor.edit(name, original);
        Ok(())
    });
    result.unwrap();
    assert!(answers.get() > cases, "only {} answers said anything", answers.get());
}
