//! A `Watcher` follows what a loader reads, wherever that goes, and nothing else.

use std::fs::{create_dir_all, remove_dir_all, rename, write};
use std::path::Path;
use std::time::Duration;

use aggro::{Loader, Watcher};

fn save_tree(file: &Path, name: &str) {
    create_dir_all(file.parent().unwrap()).unwrap();
    write(file, format!(r#"Tree(name: "{name}", root: Patrol)"#)).unwrap();
}

/// Polls so many times, and returns the trees of the first load, or its mistakes.
fn next_load(watcher: &mut Watcher, polls: u32) -> Option<String> {
    let load = (0..polls).find_map(|_| {
        std::thread::sleep(Duration::from_millis(10));
        watcher.poll()
    })?;
    Some(load.map_or_else(
        |mistakes| mistakes.to_string(),
        |content| content.trees().collect::<Vec<_>>().join(" "),
    ))
}

#[track_caller]
fn expect_trees(watcher: &mut Watcher, wanted: &str) {
    // The limit is only so that a failure ends.
    while next_load(watcher, 3000).expect("no load came") != wanted {}
}

#[test]
fn a_root_that_is_made_again_or_swapped_is_still_watched() {
    let folder = tempfile::tempdir().unwrap();
    let at = |path: &str| folder.path().join(path);
    save_tree(&at("game/ai/a.ron"), "first");
    let mut watcher = Watcher::new(Loader::new().path(at("game/ai"))).unwrap();

    remove_dir_all(at("game")).unwrap();
    assert!(next_load(&mut watcher, 3000).unwrap().contains("cannot read"));
    save_tree(&at("game/ai/a.ron"), "remade");
    expect_trees(&mut watcher, "remade");
    save_tree(&at("game/ai/a.ron"), "edited");
    expect_trees(&mut watcher, "edited");

    for (swapped, file, name) in [("game/ai", "next/a.ron", "root"), ("game", "next/ai/a.ron", "parent")] {
        save_tree(&at(file), name);
        rename(at(swapped), at(name)).unwrap();
        rename(at("next"), at(swapped)).unwrap();
        expect_trees(&mut watcher, name);
        save_tree(&at("game/ai/a.ron"), "edited");
        expect_trees(&mut watcher, "edited");
    }
}

#[test]
fn a_folder_with_a_dot_in_its_name_is_seen_to_come_and_go() {
    let folder = tempfile::tempdir().unwrap();
    let at = |path: &str| folder.path().join(path);
    save_tree(&at("ai/deep/a.ron"), "a");
    save_tree(&at("zone.v2/b.ron"), "b");
    let mut watcher = Watcher::new(Loader::new().path(at("ai"))).unwrap();
    rename(at("zone.v2"), at("ai/deep/zone.v2")).unwrap();
    expect_trees(&mut watcher, "a b");
    rename(at("ai/deep/zone.v2"), at("zone.v2")).unwrap();
    expect_trees(&mut watcher, "a");
}

#[cfg(unix)]
#[test]
fn links_are_followed_and_may_be_changed() {
    use std::os::unix::fs::symlink;

    let folder = tempfile::tempdir().unwrap();
    let at = |path: &str| folder.path().join(path);
    save_tree(&at("shared/real.txt"), "a");
    save_tree(&at("v2/a.ron"), "second");
    create_dir_all(at("v1")).unwrap();
    symlink(at("shared/real.txt"), at("v1/a.ron")).unwrap();
    symlink(at("v1"), at("current")).unwrap();
    let mut watcher = Watcher::new(Loader::new().path(at("current"))).unwrap();
    save_tree(&at("shared/real.txt"), "saved");
    expect_trees(&mut watcher, "saved");
    symlink(at("v2"), at("next")).unwrap();
    rename(at("next"), at("current")).unwrap();
    expect_trees(&mut watcher, "second");
}

#[test]
fn what_the_loader_does_not_read_causes_no_load() {
    let folder = tempfile::tempdir().unwrap();
    let at = |path: &str| folder.path().join(path);
    save_tree(&at("a.ron"), "a");
    let mut watcher = Watcher::new(Loader::new().path(folder.path())).unwrap();
    for path in [".git/objects/ab/cdef", ".git/index", ".git/old.ron", "notes/todo", ".a.ron.swp"] {
        save_tree(&at(path), "other");
    }
    rename(at(".git/index"), at(".git/HEAD")).unwrap();
    assert_eq!(next_load(&mut watcher, 80), None);
    save_tree(&at("notes/b.ron"), "b");
    expect_trees(&mut watcher, "a b");
}

#[cfg(target_os = "linux")]
#[test]
fn a_hidden_folder_takes_no_watch() {
    use std::os::unix::fs::MetadataExt;

    let folder = tempfile::tempdir().unwrap();
    let at = |path: &str| folder.path().join(path);
    save_tree(&at("deep/a.ron"), "a");
    create_dir_all(at(".git/objects")).unwrap();
    let _watcher = Watcher::new(Loader::new().path(folder.path())).unwrap();
    let open_files = std::fs::read_dir("/proc/self/fdinfo").unwrap();
    let watches: String =
        open_files.filter_map(|file| std::fs::read_to_string(file.ok()?.path()).ok()).collect();
    let is_watched = |path| watches.contains(&format!(" ino:{:x} ", at(path).metadata().unwrap().ino()));
    assert_eq!(["", "deep", ".git", ".git/objects"].map(is_watched), [true, true, false, false]);
}
