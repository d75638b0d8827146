//! New content in a live director.

use aggro::prelude::*;
use aggro::{AbortCause, Error};

use crate::puppet::*;
use crate::stage::content;

fn version(keys: &str, inner: &str) -> Content {
    content(&format!(
        r#"Npc(name: "n", extends: "orc", tree: "outer"), Tree(name: "inner", root: {inner}),
        Tree(name: "outer", blackboard: {{{keys}}}, root: Subtree(tree: "inner"))"#
    ))
}

#[test]
fn running_tasks_abort_once_and_threat_and_keys_of_the_same_type_survive() {
    let (mut director, mut host) =
        set_up(version(r#""kept": 0, "retyped": 0"#, r#"PlayAbility(ability: "old")"#), "n");
    ["kept", "retyped"].into_iter().for_each(|key| director.set_key(NPC, key, Value::Int(7)).unwrap());
    director.report_damage(HERO, NPC, 50.0);
    host.run(&mut director, 1.0);
    director
        .reload(
            &mut host,
            version(r#""added": 1, "retyped": false, "kept": 0"#, r#"PlayAbility(ability: "new")"#),
        )
        .unwrap();
    host.run(&mut director, 1.0);

    assert_eq!(host.take_calls(), "old cancel new");
    assert_eq!(
        director
            .drain_events()
            .filter(|e| matches!(e.kind, EventKind::Task { cause: Some(AbortCause::Reload), .. }))
            .count(),
        1
    );
    let npc = director.npc(NPC).unwrap();
    assert_eq!(
        ["kept", "retyped", "added"].map(|key| npc.key(key).unwrap()),
        [Value::Int(7), Value::Bool(false), Value::Int(1)]
    );
    assert_eq!((npc.threat_of(HERO), npc.target()), (50.0, Some(HERO)));
}

#[test]
fn an_unchanged_tree_keeps_its_cooldowns_and_content_that_lacks_a_live_npc_is_refused() {
    let once = || version("", r#"Sequence(when: [Once], children: [PlayAbility(ability: "roar")])"#);
    let (mut director, mut host) = set_up(once(), "n");
    host.run(&mut director, 1.0);
    assert!(
        matches!(director.reload(&mut host, content("")), Err(Error::InUse(what)) if what.contains("`n`"))
    );
    assert_eq!(host.take_calls(), "roar");
    director.reload(&mut host, once()).unwrap();
    host.run(&mut director, 1.0);
    assert_eq!(host.take_calls(), "");

    // A changed tree aborts the cast, and that does not spend the `Once`.
    let changed = version("", r#"Sequence(when: [Once], children: [PlayAbility(ability: "roar"), Succeed])"#);
    director.reload(&mut host, changed).unwrap();
    host.run(&mut director, 1.0);
    assert_eq!(host.take_calls(), "cancel roar");
}

#[test]
fn a_zone_follows_its_content() {
    let zone = |points: [(&str, u32); 2]| {
        let points = points.map(|(name, cap)| {
            format!(r#"(name: "{name}", npc: "orc", at: (0, 0, 0), max_instances: {cap}),"#)
        });
        content(&format!(r#"Zone(name: "z", spawn_points: [{}])"#, points.concat()))
    };
    let (mut director, mut host) = set_up(zone([("grown", 1), ("cut", 1)]), "orc");
    director.add_zone("z").unwrap();
    host.run(&mut director, 0.1);
    director.reload(&mut host, zone([("grown", 3), ("new", 2)])).unwrap();
    host.run(&mut director, 0.1);
    assert_eq!(
        (["grown", "cut", "new"].map(|name| director.active_count(name)), host.spawns.len()),
        ([3, 0, 2], 6)
    );
    assert!(director.spawned_by("new").all(|id| director.is_alive(id)) && director.remove_zone("z"));
    assert_eq!((director.spawners().count(), director.npcs().count()), (0, 7));
}

#[cfg(feature = "watch")]
#[test]
fn a_watcher_sees_saves_in_place_and_by_rename_and_reports_a_broken_one() {
    let folder = tempfile::tempdir().unwrap();
    let (file, draft) = (folder.path().join("a.ron"), folder.path().join("a.ron~"));
    for watched in [folder.path(), &file] {
        std::fs::write(&file, "[]").unwrap();
        let mut watcher = aggro::Watcher::new(Loader::new().path(watched)).unwrap();
        let mut sees = |wanted: &str| {
            // The limit is only so that a failure ends.
            (0..3000).any(|_| {
                std::thread::sleep(std::time::Duration::from_millis(10));
                let seen = watcher
                    .poll()
                    .map(|load| load.map_or_else(|e| e.to_string(), |content| content.trees().collect()));
                seen.is_some_and(|seen| seen.contains(wanted))
            })
        };
        for name in ["first", "second"] {
            std::fs::write(&draft, format!(r#"Tree(name: "{name}", root: Patrol)"#)).unwrap();
            std::fs::rename(&draft, &file).unwrap();
            assert!(sees(name));
        }
        std::fs::write(&file, "Tree(").unwrap();
        assert!(sees("never closed"));
    }
}

#[test]
fn an_edit_elsewhere_rearms_no_guard_in_a_reload_or_a_restore_and_only_a_new_definition_equips() {
    let boss = |first: &str, health: u32| {
        content(&format!(
            r#"Npc(name: "n", extends: "orc", tree: "t", attributes: {{"health": {health}}}),
            Tree(name: "t", root: Selector(children: [{first}
                Sequence(when: [Once], children: [PlayAbility(ability: "roar", wait_for_end: false)]),
                Sequence(when: [Cooldown(seconds: 60)], children: [PlayAbility(ability: "nuke", wait_for_end: false)]),
                Wait(seconds: 1)]))"#
        ))
    };
    let added = r#"Sequence(when: [Cooldown(seconds: 9)], children: [PlayAbility(ability: "new", wait_for_end: false)]),"#;
    let (mut director, mut host) = set_up(boss("", 5), "n");
    host.run(&mut director, 2.0);
    assert_eq!(host.take_calls(), "roar nuke");

    let save = director.save().unwrap();
    let mut restored =
        Director::restore(&mut host, boss(added, 5), Settings::default(), &save, Some).unwrap();
    host.run(&mut restored, 2.0);
    assert_eq!(host.take_calls(), "cancel cancel new");
    director.reload(&mut host, boss(added, 7)).unwrap();
    host.run(&mut director, 2.0);
    assert_eq!(host.take_calls(), "cancel cancel equip:7 new");
}
