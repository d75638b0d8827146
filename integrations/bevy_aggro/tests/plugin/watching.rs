//! Hot reload with real files and Bevy's own file watcher.

use std::fs;

use bevy_aggro::*;
use tempfile::TempDir;

use crate::game::{Game, MELEE, WOLF};

fn watched() -> (TempDir, Game) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("melee.ron"), MELEE).unwrap();
    fs::write(folder.path().join("wolf.ron"), WOLF).unwrap();
    let game = Game::watching(folder.path(), AggroPlugin::new(["melee.ron", "wolf.ron"])).loaded();
    (folder, game)
}

fn wolf_with_health(health: u32) -> String {
    WOLF.replace("\"health\": 200", &format!("\"health\": {health}"))
}

#[test]
fn a_file_that_is_written_in_place_changes_a_fight() {
    let (folder, mut game) = watched();
    let (wolf, player) = game.fight(20.0);
    fs::write(folder.path().join("wolf.ron"), wolf_with_health(400)).unwrap();
    game.wait_until(|game| game.health(wolf) == 380.0);
    assert_eq!(game.threat(wolf, player), 10.0);
}

#[test]
fn a_file_that_an_editor_replaces_is_reloaded_each_time() {
    let (folder, mut game) = watched();
    let wolf = game.wolf(0.0);
    game.tick();
    for health in [300, 500] {
        let draft = folder.path().join(".wolf.ron.tmp");
        fs::write(&draft, wolf_with_health(health)).unwrap();
        fs::rename(&draft, folder.path().join("wolf.ron")).unwrap();
        game.wait_until(|game| game.health(wolf) == f64::from(health));
    }
}

#[test]
fn a_broken_save_is_reported_and_a_mended_one_loads() {
    let (folder, mut game) = watched();
    let (wolf, _) = game.fight(20.0);
    let path = folder.path().join("melee.ron");
    fs::write(&path, MELEE.replace("Patrol,", "Patroll,")).unwrap();
    game.wait_until(|game| game.problems().iter().any(|problem| problem.contains("did you mean `Patrol`?")));
    game.run(1.0);
    assert!(game.at(wolf).x > 3.0);

    let loads = game.log::<ContentLoaded>().len();
    fs::write(&path, MELEE.replace("1.5", "10")).unwrap();
    game.wait_until(|game| game.log::<ContentLoaded>().len() > loads);
    game.run(6.0);
    assert!((11.0..11.6).contains(&game.at(wolf).x), "{}", game.at(wolf));
}
