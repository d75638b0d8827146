//! What passes between a director and its host.

use aggro::prelude::*;
use aggro::{Error, EventFilter, LevelOfDetail, SpawnPoint};
use serde::{Deserialize, Serialize};

use crate::puppet::*;
use crate::stage::content;

#[test]
fn late_and_repeated_answers_are_ignored_and_a_move_stops_however_it_ends() {
    let (mut director, mut host) =
        set_up(content(r#"Npc(name: "n", extends: "orc", patrol: RandomRoam)"#), "n");
    host.answer = Some(Progress::Pending);
    host.run(&mut director, 1.0);
    director.report_damage(HERO, NPC, 1.0);
    host.run(&mut director, 0.05);
    director.report_progress(host.moves[0].ticket, Progress::Done);
    host.run(&mut director, 1.0);
    assert_eq!(host.take_calls(), "move stop move");

    director.report_progress(host.moves[1].ticket, Progress::Done);
    director.report_progress(host.moves[1].ticket, Progress::Failed);
    host.run(&mut director, 0.05);
    assert_eq!(host.take_calls(), "stop club", "arrival is the host's word, wakes the NPC, and stays said");

    director.report_death(&mut host, NPC, Some(HERO));
    director.report_progress(host.casts[0], Progress::Done);
    assert_eq!(host.take_calls(), "cancel");
    assert!(
        !director.drain_events().any(|event| matches!(event.kind, EventKind::Ability { .. })),
        "it was never accepted"
    );
}

#[test]
fn an_ability_that_is_refused_or_over_at_once_wakes_no_one() {
    for answer in [Progress::Failed, Progress::Done] {
        let (mut director, mut host) = set_up(
            content(r#"Tree(name: "t", root: PlayAbility(ability: "x")), Npc(name: "n", tree: "t")"#),
            "n",
        );
        host.answer = Some(answer);
        host.run(&mut director, 1.0);
        assert_eq!(host.casts.len(), 5);
    }
}

#[test]
fn two_npcs_that_kill_each_other_in_one_tick_still_end_each_task_after_it_starts() {
    let (mut director, mut host) = set_up(content(""), "orc");
    host.places.insert(3, [0.0; 3]);
    director.add_npc(&mut host, 3, "orc").unwrap();
    director.set_faction(3, Some("rivals"));
    director.report_damage(3, NPC, 1.0);
    director.report_damage(NPC, 3, 1.0);
    host.lethal = true;
    host.run(&mut director, 0.05);
    let mut running = [0; 4];
    for event in director.drain_events() {
        if let EventKind::Task { phase, .. } = event.kind {
            running[event.actor as usize] += if phase == aggro::TaskPhase::Start { 1 } else { -1 };
            assert!(running[event.actor as usize] >= 0);
        }
    }
    assert_eq!((running, director.npcs().all(|npc| npc.state() == NpcState::Dead)), ([0; 4], true));
}

#[test]
fn the_host_s_word_on_attitude_and_awareness_wins() {
    let target = |attitude, unsensed| {
        let (mut director, mut host) = set_up(content(""), "scout");
        host.places.insert(3, [100.0, 0.0, 0.0]);
        director.add_npc(&mut host, 3, "orc").unwrap();
        (host.attitude, host.unsensed) = (attitude, unsensed);
        host.run(&mut director, 0.3);
        director.npc(NPC).unwrap().target()
    };
    assert_eq!(
        [None, Some(Attitude::Friendly), Some(Attitude::Hostile)].map(|attitude| target(attitude, false)),
        [Some(HERO), None, Some(3)]
    );
    assert_eq!(target(None, true), None);
}

#[test]
fn nonsense_leaves_the_state_as_it_was() {
    let (mut director, mut host) = set_up(content(""), "orc");
    director.report_damage(HERO, NPC, 50.0);
    host.run(&mut director, 1.0);
    let before = director.save().unwrap();
    for bad in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY] {
        let nowhere = [bad as f32, 0.0, 0.0];
        director.tick(&mut host, bad);
        director.report_damage(HERO, NPC, bad);
        director.report_heal(HERO, HERO, bad);
        director.add_threat(NPC, HERO, bad, ThreatReason::Taunt);
        director.set_threat(NPC, HERO, bad);
        director.multiply_threat(NPC, HERO, bad);
        director.taunt(NPC, HERO, bad);
        director.set_threat_multiplier(HERO, bad);
        director.redirect_threat(HERO, NPC, bad, 1.0);
        director.set_anchor(NPC, nowhere, 0.0);
        assert_eq!(director.broadcast_threat(&host, HERO, nowhere, 900.0, 1.0), 0);
        assert!(director.set_key(NPC, "HomeLocation", Value::Vector(nowhere)).is_err());
        assert!(director.add_spawner(SpawnPoint::new("p", "orc", nowhere)).is_err());
    }
    [0.0, -1.0].into_iter().for_each(|dt| director.tick(&mut host, dt));
    assert_eq!(
        (director.report_damage(9, NPC, 1.0), director.taunt(HERO, NPC, 1.0), director.remove(&mut host, 9)),
        (0.0, 0.0, false)
    );
    assert_eq!(
        (director.add_npc(&mut host, NPC, "orc"), director.add_npc(&mut host, 9, "orc")),
        (Err(Error::DuplicateId), Err(Error::NoPosition))
    );
    assert!(director.set_key(NPC, "HasThreat", Value::Int(1)).is_err());
    assert_eq!(director.save().unwrap(), before);
}

#[test]
fn a_huge_step_is_one_think_and_the_clock_survives_any_number_of_them() {
    let (mut director, mut host) =
        set_up(content(r#"Tree(name: "t", root: Emit(name: "x")), Npc(name: "n", tree: "t")"#), "n");
    director.tick(&mut host, 1e300);
    host.run(&mut director, 1.0);
    assert_eq!(
        director.drain_events().filter(|event| matches!(event.kind, EventKind::Emit { .. })).count(),
        6
    );
    (0..400).for_each(|_| director.tick(&mut host, f64::MAX));
    assert!(director.now().as_secs() > 200.0 * 365.0 * 86_400.0);
}

#[test]
fn thinks_are_staggered_and_events_are_filtered() {
    let mut settings = Settings::default();
    settings.events = EventFilter::EMIT;
    let (mut director, mut host) = set_up_with(
        content(r#"Tree(name: "t", root: Emit(name: "x")), Npc(name: "n", tree: "t")"#),
        settings,
        "n",
    );
    for id in 3..=65 {
        host.places.insert(id, [0.0; 3]);
        director.add_npc(&mut host, id, "n").unwrap();
    }
    host.run(&mut director, 1.0);
    director.drain_events().for_each(drop);
    for _ in 0..4 {
        director.tick(&mut host, 0.05);
        assert_eq!(director.drain_events().count(), 16);
    }
}

#[test]
fn default_distances_scale_with_the_units() {
    for (z, noticed) in [(14.9, true), (15.1, false)] {
        let (mut director, mut host) = set_up_with(content(""), Settings::metres_y_up(), "scout");
        host.places.insert(HERO, [0.0, 0.0, z]);
        host.run(&mut director, 0.3);
        assert_eq!(host.moves.first().map(|order| order.radius), noticed.then_some(1.0));
        assert_eq!(director.npc(NPC).unwrap().leash().rules().radius, 40.0);
    }
}

#[test]
fn far_npcs_think_less_or_sleep_and_wake_when_neared_or_hit() {
    let mut settings = Settings::default();
    settings.level_of_detail = Some(LevelOfDetail::default());
    let items = r#"Tree(name: "t", root: Emit(name: "x")), Npc(name: "n", extends: "orc", tree: "t", threat: (forget_beyond: 0))"#;
    let (mut director, mut host) = set_up_with(content(items), settings, "n");
    let mut thinks = |director: &mut Director<u32>, x: f32, seconds| {
        host.places.insert(HERO, [x, 0.0, 0.0]);
        host.run(director, seconds);
        director.drain_events().filter(|event| matches!(event.kind, EventKind::Emit { .. })).count()
    };
    assert_eq!(thinks(&mut director, 5900.0, 4.0), 20);
    assert_eq!(thinks(&mut director, 14_000.0, 4.0), 5);
    assert_eq!((thinks(&mut director, 40_000.0, 4.0), director.npc(NPC).unwrap().is_asleep()), (0, true));
    assert_eq!(thinks(&mut director, 100.0, 0.05), 1);
    assert_eq!(thinks(&mut director, 40_000.0, 3.95), 0);
    director.report_damage(HERO, NPC, 1.0);
    assert_eq!(thinks(&mut director, 40_000.0, 4.0), 21);
}

#[derive(Serialize, Deserialize)]
struct Point;

impl Task for Point {
    const NAME: &str = "Point";
    type State = ();

    fn tick(&self, _: &mut (), cx: &mut Context) -> Status {
        let Some(target) = cx.target() else { return Status::Failure };
        cx.command((cx.data_of::<[f32; 3]>(target).unwrap()[0], target));
        if cx.data::<String>().is_none() { Status::Success } else { Status::Failure }
    }
}

#[test]
fn a_game_s_own_node_reads_its_data_and_sends_it_commands() {
    let mut loader = crate::stage::loader(r#"Tree(name: "t", root: Point), Npc(name: "n", tree: "t")"#);
    loader.registry().task::<Point>();
    let (mut director, mut host) = set_up(loader.load().unwrap(), "n");
    director.report_damage(HERO, NPC, 1.0);
    host.run(&mut director, 0.05);
    assert_eq!(host.take_calls(), "command:500:Some(1)");
}

#[test]
fn a_group_can_be_taken_out_of_a_filter() {
    use aggro::EventFilter as Filter;
    assert_eq!((Filter::TRACE | Filter::THREAT) - Filter::TRACE, Filter::THREAT);
}

#[test]
fn the_sandbox_runs_in_the_loader_s_units() {
    let mut loader = crate::stage::loader(
        r#"Scenario(name: "s", duration: 1), Scenario(name: "own", duration: 1, units_per_metre: 7)"#,
    );
    let content = loader.units_per_metre(1.0).load().unwrap();
    let units = |name| {
        let sandbox = aggro::testing::Sandbox::with_options(&content, name, Default::default()).unwrap();
        sandbox.director().settings().units_per_metre
    };
    assert_eq!([None, Some("s"), Some("own")].map(units), [1.0, 1.0, 7.0]);
}
