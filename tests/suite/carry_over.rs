//! What a restore, a reload and a transfer keep, and what they bring up to date.

use aggro::prelude::*;
use aggro::{EventFilter, LevelOfDetail, Save, Transfer};
use serde::{Deserialize, Serialize};

use crate::puppet::*;
use crate::stage::*;

fn restore(director: &Director<u32>, host: &mut Puppet, content: Content) -> Director<u32> {
    Director::restore(host, content, Settings::default(), &director.save().unwrap(), Some).unwrap()
}

/// A director with the hero in it, and no NPC.
fn empty(content: Content) -> Director<u32> {
    let mut settings = Settings::default();
    settings.events = EventFilter::ALL;
    let mut director = Director::new(content, settings).unwrap();
    director.add_player(HERO, "players").unwrap();
    director
}

#[test]
fn a_sleeper_wakes_if_the_restore_s_settings_would_not_have_it_asleep() {
    let mut wider = LevelOfDetail::default();
    wider.sleep_beyond = Some(Distance::metres(5000.0));
    for detail in [None, Some(wider)] {
        let mut settings = Settings::default();
        settings.level_of_detail = Some(LevelOfDetail::default());
        let (mut director, mut host) = set_up_with(content(""), settings.clone(), "scout");
        host.places.insert(HERO, [9e4, 0.0, 0.0]);
        host.run(&mut director, 1.0);
        assert!(director.npc(NPC).unwrap().is_asleep());
        settings.level_of_detail = detail;
        let mut director =
            Director::restore(&mut host, content(""), settings, &director.save().unwrap(), Some).unwrap();
        host.run(&mut director, 0.05);
        assert!(!director.npc(NPC).unwrap().is_asleep());
    }
}

#[test]
fn a_restore_obeys_patched_zones_and_definitions() {
    let version = |point: &str, faction: &str, health: u32| {
        content(&format!(
            r#"Npc(name: "n", faction: "{faction}", attributes: {{"health": {health}}}),
            Zone(name: "z", spawn_points: [(name: "{point}", npc: "orc", at: (0, 0, 0))])"#
        ))
    };
    let (mut director, mut host) = set_up(version("east", "red", 10), "n");
    director.add_zone("z").unwrap();
    director.add_spawner(aggro::SpawnPoint::new("own", "orc", [0.0; 3])).unwrap();
    let director = restore(&director, &mut host, version("west", "blue", 20));
    assert_eq!(Vec::from_iter(director.spawners().map(|spawner| spawner.name())), ["own", "west"]);
    assert_eq!((director.faction_of(NPC), host.take_calls().as_str()), (Some("blue"), "equip:20"));
}

#[test]
fn a_changed_schedule_applies_at_once_after_a_reload_or_a_restore() {
    let version = |seconds: u32, on_start: bool| {
        content(&format!(
            r#"SpawnTable(name: "t", entries: [(npc: "orc")]), Zone(name: "z", routes: {{"r": [(9, 9, 0)]}},
            factories: [(name: "factory", npc: "orc", at: (0, 0, 0), route: "r", spawn_interval: {seconds})],
            spawn_volumes: [(name: "volume", table: "t", min: (0, 0, 0), max: (9, 9, 0), spawn_interval: {seconds})],
            spawn_points: [
                (name: "off", npc: "orc", at: (0, 0, 0), spawn_on_start: {on_start}),
                (name: "late", npc: "orc", at: (0, 0, 0), initial_delay: {seconds}),
                (name: "dead", npc: "orc", at: (0, 0, 0), respawn_time: {seconds}),
            ])"#
        ))
    };
    for by_restore in [false, true] {
        let (mut director, mut host) = set_up(version(600, false), "orc");
        director.add_zone("z").unwrap();
        host.run(&mut director, 1.0);
        let victim = director.spawned_by("dead").next().unwrap();
        director.report_death(&mut host, victim, None);
        if by_restore {
            director = restore(&director, &mut host, version(5, true));
        } else {
            director.reload(&mut host, version(5, true)).unwrap();
        }
        let counts = |director: &Director<u32>| {
            ["factory", "volume", "off", "late", "dead"].map(|name| director.active_count(name))
        };
        host.run(&mut director, 3.0);
        assert_eq!(counts(&director), [0, 1, 1, 0, 0]);
        host.run(&mut director, 3.0);
        assert_eq!(counts(&director), [1, 2, 1, 1, 1]);
    }
}

#[derive(Serialize, Deserialize)]
struct Sulk;

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
struct Grudge {
    sulks_until: Option<Time>,
    initial: char,
    against: Vec<Option<Actor>>,
}

impl Task for Sulk {
    const NAME: &str = "Sulk";
    type State = Grudge;

    fn start(&self, grudge: &mut Grudge, cx: &mut Context) -> Status {
        *grudge = Grudge { sulks_until: Some(cx.now().after(3.0)), initial: '"', against: vec![cx.target()] };
        Status::Running
    }

    fn tick(&self, grudge: &mut Grudge, cx: &mut Context) -> Status {
        assert_eq!((grudge.initial, grudge.against[0]), ('"', cx.target()));
        if Some(cx.now()) < grudge.sulks_until { Status::Running } else { Status::Success }
    }
}

/// The same node in a later version of a game, with another type of state.
#[derive(Serialize, Deserialize)]
struct NewSulk;

impl Task for NewSulk {
    const NAME: &str = "Sulk";
    type State = bool;

    fn tick(&self, _: &mut bool, _: &mut Context) -> Status {
        Status::Running
    }
}

fn sulker<T: Task>() -> Content {
    let mut loader = loader(
        r#"Npc(name: "n", extends: "orc", tree: "t"), Tree(name: "t", root: Sequence(children: [Sulk, PlayAbility(ability: "club")]))"#,
    );
    loader.registry().task::<T>();
    loader.load().unwrap()
}

fn sulking() -> (Director<u32>, Puppet) {
    let (mut director, mut host) = set_up(sulker::<Sulk>(), "n");
    director.report_damage(HERO, NPC, 1.0);
    host.run(&mut director, 1.0);
    (director, host)
}

#[test]
fn a_transfer_moves_the_times_and_actors_in_any_state() {
    let (mut from, mut host) = sulking();
    let transfer = from.hand_over(&mut host, NPC).unwrap();
    let mut to = Director::new(sulker::<Sulk>(), Settings::default()).unwrap();
    for id in [7, 8, HERO] {
        to.add_player(id, "players").unwrap();
    }
    to.advance(500.0);
    to.take_over(&mut host, NPC, &transfer, Some).unwrap();
    host.run(&mut to, 1.9);
    assert!(host.casts.is_empty());
    host.run(&mut to, 0.4);
    assert_eq!(host.casts.len(), 1);
}

#[test]
fn a_state_that_cannot_be_carried_over_is_told_by_an_event() {
    let lost = |director: &mut Director<u32>| -> Vec<_> {
        let name = |event: aggro::Event<u32>| match event.kind {
            EventKind::StateLost { node, .. } => Some((event.actor, node.to_string())),
            _ => None,
        };
        director.drain_events().filter_map(name).collect()
    };
    let (mut from, mut host) = sulking();
    let mut restored = Director::restore(
        &mut host,
        sulker::<NewSulk>(),
        from.settings().clone(),
        &from.save().unwrap(),
        Some,
    )
    .unwrap();
    let mut to = empty(sulker::<NewSulk>());
    to.take_over(&mut host, NPC, &sulking().0.hand_over(&mut Puppet::default(), NPC).unwrap(), Some).unwrap();
    from.reload(&mut host, sulker::<NewSulk>()).unwrap();
    for director in [&mut restored, &mut to, &mut from] {
        assert_eq!(lost(director), [(NPC, "Sulk".into())]);
    }
}

#[test]
fn a_take_over_into_an_edited_tree_says_nothing_of_old_tickets() {
    let version = |pause: u32| {
        content(&format!(
            r#"Npc(name: "n", extends: "orc", tree: "t"), Tree(name: "t", root: Parallel(children: [
            PlayAbility(ability: "club"), MoveTo(key: "SpawnLocation"), Wait(seconds: {pause})]))"#
        ))
    };
    let (mut from, mut host) = set_up(version(1), "n");
    host.places.insert(NPC, [900.0, 0.0, 0.0]);
    host.run(&mut from, 0.5);
    let transfer = from.hand_over(&mut host, NPC).unwrap();
    assert_eq!(host.take_calls(), "club move stop cancel");
    empty(version(2)).take_over(&mut host, NPC, &transfer, Some).unwrap();
    assert_eq!(host.take_calls(), "equip:1000");
}

const KEEPER: &str = r#"Npc(name: "keeper", extends: "orc", tree: "t"),
    Tree(name: "t", root: Sequence(children: [ForceSuccess(child: Summon(npc: "orc", max_alive: 1)), Wait(seconds: 1)]))"#;
const SUMMONS: u32 = 101;

#[test]
fn a_summoner_and_its_summons_stay_linked_whichever_crosses_first() {
    for leaving in [[NPC, SUMMONS], [SUMMONS, NPC]] {
        for arriving in [[NPC, SUMMONS], [SUMMONS, NPC]] {
            let (mut from, mut host) = set_up(content(KEEPER), "keeper");
            host.run(&mut from, 0.5);
            let transfers = std::collections::BTreeMap::from(
                leaving.map(|id| (id, from.hand_over(&mut host, id).unwrap())),
            );
            let mut to = empty(content(KEEPER));
            for id in arriving {
                // As a host does that learns each new id only when the body is made.
                let known: Vec<_> = to.npcs().map(|npc| npc.id()).collect();
                to.take_over(&mut host, id, &transfers[&id], |sent| known.contains(&sent).then_some(sent))
                    .unwrap();
            }
            host.run(&mut to, 15.0);
            assert_eq!(Vec::from_iter(to.npcs().map(|npc| npc.id())), arriving);
            to.reset(&mut host, NPC);
            assert!(!to.contains(SUMMONS), "{leaving:?} {arriving:?}");
        }
    }
}

#[test]
fn an_idle_summons_goes_if_it_is_not_handed_over_after_its_summoner() {
    let (mut director, mut host) = set_up(content(KEEPER), "keeper");
    host.run(&mut director, 0.5);
    director.hand_over(&mut host, NPC).unwrap();
    host.run(&mut director, 9.0);
    let mut director = restore(&director, &mut host, content(KEEPER));
    assert!(director.contains(SUMMONS));
    host.run(&mut director, 2.0);
    assert!(!director.contains(SUMMONS));
}

#[test]
fn a_transfer_whose_foe_has_died_goes_through_toml() {
    let (mut from, mut host) = sulking();
    from.report_death(&mut host, HERO, None);
    let transfer = from.hand_over(&mut host, NPC).unwrap();
    assert_eq!(toml::from_str::<Transfer<u32>>(&toml::to_string(&transfer).unwrap()).unwrap(), transfer);
}

#[test]
fn a_save_whose_ids_are_cut_or_shuffled_is_refused() {
    let (director, mut host) = sulking();
    let mut restores = |change: fn(&mut Vec<serde_json::Value>)| {
        let mut json = serde_json::to_value(director.save().unwrap()).unwrap();
        change(json["ids"].as_array_mut().unwrap());
        let save: Save<u32> = serde_json::from_value(json).unwrap();
        Director::restore(&mut host, sulker::<Sulk>(), Settings::default(), &save, Some).is_ok()
    };
    assert!(restores(|_| {}));
    assert!(!restores(|ids| ids.swap(0, 1)));
    assert!(!restores(|ids| ids.truncate(1)));
}
