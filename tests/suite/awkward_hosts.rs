//! Bodies that come and go, clocks that run out, and calls at bad moments.

use aggro::bonsai_bt::Behavior;
use aggro::prelude::*;
use aggro::testing::Sandbox;
use aggro::{LevelOfDetail, SpawnVolume};

use crate::puppet::*;
use crate::stage::*;

const CASTER: &str = r#"
    Tree(name: "caster", root: Selector(children: [
        Sequence(when: [IsLeashing], children: [ReturnToSpawn]),
        Sequence(when: [HasThreat], children: [Repeat(times: 20, child: PlayAbility(ability: "club", wait_for_end: false)), Wait(seconds: 99)]),
        Wait(seconds: 99),
    ])),
    Npc(name: "caster", extends: "orc", tree: "caster")"#;

fn cancels(host: &mut Puppet) -> usize {
    host.take_calls().matches("cancel").count()
}

#[test]
fn every_live_cast_is_cancelled_at_a_death() {
    let (mut director, mut host) = set_up(content(CASTER), "caster");
    director.report_damage(HERO, NPC, 1.0);
    host.run(&mut director, 6.0);
    director.report_death(&mut host, NPC, None);
    assert_eq!((host.casts.len(), cancels(&mut host)), (20, 20));
}

#[test]
fn a_packmate_s_casts_are_cancelled_at_the_host_when_the_pack_leashes() {
    let (mut director, mut host) = set_up(content(CASTER), "orc");
    for id in [3, 4] {
        let mut placement = Placement::new("caster");
        placement.pack = Some("coven".into());
        host.places.insert(id, [0.0; 3]);
        director.add_npc(&mut host, id, placement).unwrap();
    }
    director.report_damage(HERO, 3, 1.0);
    host.run(&mut director, 6.0);
    director.begin_leash(&mut host, 3);
    assert_eq!(cancels(&mut host), 40);
}

#[test]
fn a_cancel_that_arises_with_no_host_lent_waits_for_one_even_through_a_save() {
    let (mut director, mut host) = set_up(content(CASTER), "caster");
    director.report_damage(HERO, NPC, 1.0);
    host.run(&mut director, 6.0);
    // A taunt picks the target at once, and finds that the only source has been hidden for too long.
    director.set_standing(HERO, Standing::Hidden);
    director.tick(&mut host, 0.05);
    director.advance(6.0);
    director.taunt(NPC, HERO, 1.0);
    assert_eq!((director.npc(NPC).unwrap().state(), cancels(&mut host)), (NpcState::Leashing, 0));

    let save = director.save().unwrap();
    director.think(&mut host);
    assert_eq!(cancels(&mut host), 20);
    Director::restore(&mut host, content(CASTER), Settings::default(), &save, Some).unwrap();
    assert_eq!(cancels(&mut host), 20);
}

#[test]
fn an_npc_that_seldom_thinks_is_seen_where_it_is() {
    let items = r#"Npc(name: "plodder", faction: "trolls", think_interval: 1000)"#;
    let (mut director, mut host) = set_up(content(items), "scout");
    host.places.extend([(HERO, [9e4, 0.0, 0.0]), (3, [-9000.0, 0.0, 0.0])]);
    director.add_npc(&mut host, 3, "plodder").unwrap();
    host.run(&mut director, 1.0);
    host.places.insert(3, [400.0, 0.0, 0.0]);
    host.run(&mut director, 0.5);
    assert_eq!(director.npc(NPC).unwrap().target(), Some(3));
}

#[test]
fn a_sleeper_whose_body_is_away_when_a_player_arrives_wakes_when_it_is_back() {
    let mut settings = Settings::default();
    settings.level_of_detail = Some(LevelOfDetail::default());
    let (mut director, mut host) = set_up_with(content(""), settings, "scout");
    host.places.insert(HERO, [9e4, 0.0, 0.0]);
    host.run(&mut director, 1.0);
    assert!(director.npc(NPC).unwrap().is_asleep());
    host.places = [(HERO, [500.0, 0.0, 0.0])].into();
    host.run(&mut director, 1.0);
    host.places.insert(NPC, [0.0; 3]);
    host.run(&mut director, 0.05);
    assert_eq!(director.npc(NPC).unwrap().target(), Some(HERO));
}

#[test]
fn an_npc_whose_position_is_nan_stays_where_it_was() {
    let (mut director, mut host) = set_up(content(""), "orc");
    for x in [100.0, 900.0] {
        host.places.insert(NPC, [x, 100.0, 0.0]);
        host.run(&mut director, 1.0);
    }
    host.places.insert(NPC, [f32::NAN; 3]);
    director.begin_leash(&mut host, NPC);
    assert_eq!(director.npc(NPC).unwrap().position(), [900.0, 100.0, 0.0]);
}

#[test]
fn a_volume_lets_go_of_members_that_have_no_position() {
    let table = r#"SpawnTable(name: "t", entries: [(npc: "scout"), (class: "Crate")])"#;
    let (mut director, mut host) = set_up(content(table), "orc");
    director.add_spawner(SpawnVolume::new("v", "t", [0.0; 3], [900.0, 900.0, 0.0])).unwrap();
    host.run(&mut director, 50.0);
    host.places.retain(|&id, _| id < 100);
    host.run(&mut director, 6.0);
    assert_eq!(director.active_count("v"), 10);
    host.places.insert(HERO, [9e4, 0.0, 0.0]);
    host.run(&mut director, 6.0);
    assert_eq!(director.active_count("v"), 0);
}

#[test]
fn a_bonsai_loop_with_no_action_in_it_takes_one_think() {
    for (seconds, dt) in [(0.0, 0.2), (0.1, 3e7)] {
        let mut loader = loader(r#"Tree(name: "t", root: Spin), Npc(name: "n", tree: "t")"#);
        let spin = Behavior::<()>::While(Box::new(Behavior::WaitForever), vec![Behavior::Wait(seconds)]);
        loader.registry().behavior("Spin", spin, (), |_, _, _| unreachable!());
        let (mut director, mut host) = set_up(loader.load().unwrap(), "n");
        for _ in 0..3 {
            director.tick(&mut host, dt);
        }
        assert_eq!(director.npc(NPC).unwrap().active_path().count(), 1);
    }
}

#[test]
fn advance_says_when_the_clock_is_spent() {
    let (mut director, _) = set_up(content(""), "orc");
    assert_eq!((0..300).filter(|_| director.advance(1e300)).count(), 220);
}

#[test]
fn content_at_another_scale_gets_a_warning() {
    let warnings = |content| Director::<u32>::new(content, Settings::metres_y_up()).unwrap().warnings();
    assert!(warnings(content(""))[0].contains("loaded at 100 units a metre, and the director runs at 1,"));
    assert!(warnings(loader("").units_per_metre(1.0).load().unwrap()).is_empty());
}

#[test]
fn why_tells_of_a_skipped_point() {
    let content = content(
        r#"Scenario(name: "s", duration: 1, obstacles: [(min: (800, -100), max: (1000, 100))],
            npcs: [(name: "n", npc: "n", at: (0, 0, 0))]),
        Npc(name: "n", extends: "orc", patrol: Waypoint, patrol_points: [(900, 0, 0), (0, 900, 0)])"#,
    );
    let mut sandbox = Sandbox::scenario(&content, "s").unwrap();
    let why = sandbox.play().npc("n").unwrap().why(|id| id.to_string()).to_string();
    assert!(why.contains("Patrol skipped point 0, at [900, 0, 0], as there is no path to it"), "{why}");
}
