//! What each release saved still opens, whole, and plays on.
//!
//! The files under `tests/fixtures/v1` and `v2` were made by those releases, and are never made again.

mod field;

use std::collections::BTreeMap;

use aggro::testing::Sandbox;
use aggro::{Content, Director, Save, Transfer};
use field::Field;

const FOLDERS: [&str; 2] = ["v1/running", "v2"];

fn fixture(folder: &str, name: &str) -> String {
    std::fs::read_to_string(format!("tests/fixtures/{folder}/{name}")).unwrap()
}

fn content(folder: &str) -> Content {
    Content::load(format!("tests/fixtures/{folder}/content.ron")).unwrap()
}

fn restore(folder: &str, times_saved_again: u32) -> (Director<u32>, Field) {
    let (mut save, mut field): (Save<u32>, Field) =
        serde_json::from_str(&fixture(folder, "director.json")).unwrap();
    let mut restore = |save: &Save<u32>| {
        Director::restore(&mut field, content(folder), field::settings(), save, Some).unwrap()
    };
    for _ in 0..times_saved_again {
        save = restore(&save).save().unwrap();
    }
    (restore(&save), field)
}

fn take_over(folder: &str) -> (Director<u32>, Field) {
    let (places, transfers): (_, BTreeMap<u32, Transfer<u32>>) =
        serde_json::from_str(&fixture(folder, "transfers.json")).unwrap();
    field::take_over_all(content(folder), places, &transfers)
}

/// A tree that could not go on would be aborted as by a reload.
fn assert_plays_on(name: &str, folder: &str, story: &str) {
    assert!(
        !story.contains("reloaded") && !story.contains("state_lost") && !story.contains("lost its state")
    );
    insta::assert_snapshot!(format!("{}-{name}", folder.replace('/', "-")), story);
}

#[test]
fn a_sandbox_save_plays_on() {
    for folder in ["v1", "v1/running", "v2"] {
        let mut sandbox =
            Sandbox::resume(&content(folder), fixture(folder, "sandbox.save"), Default::default()).unwrap();
        assert_plays_on("sandbox", folder, &sandbox.play().drain_trace());
    }
}

#[test]
fn a_director_save_plays_on_and_so_does_a_new_save_of_it() {
    for folder in FOLDERS {
        let [story, again] = [0, 1]
            .map(|times| restore(folder, times))
            .map(|(mut director, mut field)| field.play(&mut director, 400));
        assert_eq!(story, again);
        assert_plays_on("director", folder, &story);
    }
}

#[test]
fn transfers_play_on() {
    for folder in FOLDERS {
        let (mut director, mut field) = take_over(folder);
        assert_plays_on("transfers", folder, &field.play(&mut director, 400));
    }
}

#[test]
fn each_npc_opens_as_the_release_that_saved_it_showed_it() {
    assert_eq!(field::minds(&restore("v2", 0).0), fixture("v2", "director-opened.txt"));
    assert_eq!(field::minds(&take_over("v2").0), fixture("v2", "transfers-opened.txt"));
}
