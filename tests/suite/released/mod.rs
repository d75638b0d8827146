//! What the first release made still opens, and what it played still plays the same.
//!
//! The files under `tests/fixtures/v1` were made by that release, and are never made again. Where a
//! correction that `docs/compatibility.md` lists has moved a trace, a snapshot holds the difference.

mod field;

use std::collections::BTreeMap;
use std::io::Read;

use aggro::testing::Sandbox;
use aggro::{Content, Director, Save, Transfer};

use field::Field;

fn fixture(name: &str) -> String {
    std::fs::read_to_string(format!("tests/fixtures/v1/{name}")).unwrap()
}

fn content(path: &str) -> Content {
    Content::load(format!("tests/fixtures/v1/{path}")).unwrap()
}

/// The lines that differ, under the name of the file. Empty if there are none.
fn difference(name: &str, released: &str, today: &str) -> String {
    let diff = similar::TextDiff::from_lines(released, today);
    diff.unified_diff().context_radius(0).header(name, "today").to_string()
}

#[test]
fn the_shipped_scenarios_give_the_released_traces() {
    let content = content("shipped/content");
    assert_eq!(content.warnings().to_string(), "");
    let mut differences = String::new();
    for name in content.scenarios() {
        let mut released = String::new();
        if name == "moba" {
            let file = std::fs::File::open("tests/fixtures/v1/shipped/moba.txt.gz").unwrap();
            flate2::read::GzDecoder::new(file).read_to_string(&mut released).unwrap();
        } else {
            released = fixture(&format!("shipped/{name}.txt"));
        }
        let today = Sandbox::scenario(&content, name).unwrap().play().trace();
        differences += &difference(name, &released, &today);
    }
    // A `Timeout` now ends on its deadline, a tick sooner, and so its NPC's slot is reused in another order.
    insta::assert_snapshot!("corrected_traces", differences);
}

#[test]
fn a_sandbox_save_plays_on_as_it_did() {
    let mut differences = String::new();
    for (folder, rest) in [(".", "rest.txt"), ("running", "sandbox.txt")] {
        let content = content(&format!("{folder}/content.ron"));
        let save = fixture(&format!("{folder}/sandbox.save"));
        let today = Sandbox::resume(&content, save, Default::default()).unwrap().play().drain_trace();
        differences += &difference(rest, &fixture(&format!("{folder}/{rest}")), &today);
    }
    // A summons now shares what it sees with its summoner's pack, so a new member joins a tick sooner.
    insta::assert_snapshot!("corrected_saves", differences);
}

#[test]
fn a_director_save_plays_on_as_it_did_and_so_does_a_new_save_of_it() {
    for times_saved_again in 0..2 {
        let content = content("running/content.ron");
        let (mut save, mut field): (Save<u32>, Field) =
            serde_json::from_str(&fixture("running/director.json")).unwrap();
        let mut restore = |save: &Save<u32>| {
            Director::restore(&mut field, content.clone(), field::settings(), save, Some).unwrap()
        };
        for _ in 0..times_saved_again {
            save = restore(&save).save().unwrap();
        }
        let mut director = restore(&save);
        let today = field.play(&mut director, 400);
        assert_eq!(difference("director.txt", &fixture("running/director.txt"), &today), "");
    }
}

#[test]
fn transfers_play_on_as_they_did() {
    let (places, transfers): (_, BTreeMap<u32, Transfer<u32>>) =
        serde_json::from_str(&fixture("running/transfers.json")).unwrap();
    let (mut director, mut field) = field::take_over_all(content("running/content.ron"), places, &transfers);
    let today = field.play(&mut director, 400);
    assert_eq!(difference("transfers.txt", &fixture("running/transfers.txt"), &today), "");
}
