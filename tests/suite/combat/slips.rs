//! A host that forgets, refuses or moves things behind the director's back strands no one.

use aggro::prelude::*;
use aggro::{Data, LevelOfDetail, Spawned};

use super::cast_and;
use crate::puppet::*;

fn stage(items: &str, definition: &str) -> (Director<u32>, Puppet) {
    set_up(cast_and(items).load().unwrap(), definition)
}

fn why(director: &Director<u32>) -> String {
    director.npc(NPC).unwrap().why(|id| id.to_string()).to_string()
}

const CASTER: &str =
    r#"Tree(name: "t", root: PlayAbility(ability: "club")), Npc(name: "n", extends: "orc", tree: "t")"#;

#[test]
fn a_move_that_is_never_answered_or_never_stirs_fails_by_default() {
    for answer in [Progress::Pending, Progress::Underway] {
        let (mut director, mut host) = stage("", "orc");
        host.answer = Some(answer);
        director.report_damage(HERO, NPC, 1.0);
        host.run(&mut director, 9.9);
        assert_eq!(host.take_calls(), "move");
        host.run(&mut director, 0.6);
        assert!(host.take_calls().contains("stop"), "{answer:?}");
    }
}

#[test]
fn a_cast_that_never_ends_goes_on_with_a_warning() {
    let (mut director, mut host) = stage(CASTER, "n");
    host.run(&mut director, 61.0);
    assert_eq!(host.take_calls(), "club");
    let warnings = director.drain_events().filter(|event| matches!(event.kind, EventKind::Warning { .. }));
    assert_eq!(warnings.count(), 1);
    assert!(why(&director).contains("not reported the end of club in 60 s"), "{}", why(&director));
}

#[test]
fn events_that_are_never_drained_stop_with_one_warning() {
    let chatter =
        r#"Tree(name: "t", root: Repeat(child: Sequence(children: [EMITS]))), Npc(name: "n", tree: "t")"#;
    let (mut director, mut host) = stage(&chatter.replace("EMITS", &r#"Emit(name: "hi"),"#.repeat(100)), "n");
    (0..1000).for_each(|_| director.tick(&mut host, 0.2));
    assert_eq!(director.warnings().len(), 1);
    assert!((100_000..101_000).contains(&director.drain_events().count()));
    director.tick(&mut host, 0.2);
    assert_ne!(director.drain_events().count(), 0);
}

#[test]
fn a_zone_on_a_host_that_cannot_spawn_is_a_warning() {
    let (mut director, mut host) = stage("", "post");
    host.spawn_answer = Some(Spawned::Unsupported);
    director.add_spawner(aggro::SpawnPoint::new("p", "post", [0.0; 3])).unwrap();
    host.run(&mut director, 5.0);
    assert!(
        matches!(&director.warnings()[..], [only] if only.contains("spawn")),
        "{:?}",
        director.warnings()
    );
}

#[test]
fn one_who_may_not_be_attacked_is_not_noticed() {
    let (mut director, mut host) = stage("", "scout");
    host.is_truce = true;
    host.run(&mut director, 1.0);
    assert_eq!(director.npc(NPC).unwrap().target(), None);
    host.is_truce = false;
    host.run(&mut director, 1.0);
    assert_eq!(director.npc(NPC).unwrap().target(), Some(HERO));
}

#[test]
fn a_hit_on_the_way_home_is_undone_for_a_host_that_never_asks() {
    let (mut director, mut host) = stage("", "orc");
    director.report_damage(HERO, NPC, 1.0);
    host.places.insert(NPC, [5000.0, 0.0, 0.0]);
    host.run(&mut director, 0.5);
    assert!(director.npc(NPC).unwrap().is_immune());
    host.wounds += 0.6;
    director.report_damage(HERO, NPC, 600.0);
    host.run(&mut director, 0.05);
    assert!(host.wounds < 1e-9, "{}", host.wounds);
}

#[test]
fn refusals_are_counted_and_a_reason_is_shown() {
    let mut settings = Settings::default();
    settings.record = true;
    let (mut director, mut host) = set_up_with(cast_and(CASTER).load().unwrap(), settings, "n");
    host.answer = Some(Progress::Failed);
    host.run(&mut director, 2.0);
    assert!(why(&director).contains("refused club 10 times in 2 s"), "{}", why(&director));
    host.answer = Some(Progress::Pending);
    host.run(&mut director, 0.5);
    director.report_refusal(*host.casts.last().unwrap(), "out of mana");
    host.run(&mut director, 0.1);
    assert!(why(&director).contains("out of mana"), "{}", why(&director));
}

#[test]
fn a_special_that_the_host_keeps_refusing_leaves_time_for_a_long_fallback() {
    let items = r#"Tree(name: "t", root: Selector(children: [
        Sequence(when: [Not(HasThreat)], children: [PlayAbility(ability: "club")]),
        Sequence(children: [Wait(seconds: 3), Emit(name: "done")]),
    ])), Npc(name: "n", extends: "orc", tree: "t")"#;
    let (mut director, mut host) = stage(items, "n");
    host.answer = Some(Progress::Failed);
    host.run(&mut director, 30.0);
    let done = director.drain_events().filter(|event| matches!(event.kind, EventKind::Emit { .. })).count();
    assert!(done >= 5 && host.casts.len() >= 3, "{done} {}", host.casts.len());
}

#[test]
fn a_sleeper_that_the_game_moves_is_seen_where_it_now_is() {
    for (is_reported, seconds) in [(true, 0.5), (false, 6.0)] {
        let mut settings = Settings::default();
        settings.level_of_detail = Some(LevelOfDetail::default());
        let (mut director, mut host) = set_up_with(cast_and("").load().unwrap(), settings, "scout");
        host.places.insert(HERO, [90000.0, 0.0, 0.0]);
        host.answer = Some(Progress::Done);
        host.run(&mut director, 5.0);
        host.places.insert(NPC, [89500.0, 0.0, 0.0]);
        director.set_anchor(NPC, [89500.0, 0.0, 0.0], 0.0);
        if is_reported {
            director.report_teleport(&mut host, NPC);
        }
        host.run(&mut director, seconds);
        assert_eq!(director.npc(NPC).unwrap().target(), Some(HERO), "{is_reported}");
    }
}

#[test]
fn a_hook_can_give_data_by_value() {
    #[derive(Clone, Copy)]
    struct Mana(u32);

    #[derive(serde::Serialize, serde::Deserialize)]
    struct HasMana;
    impl Task for HasMana {
        const NAME: &str = "HasMana";
        type State = ();
        fn tick(&self, _: &mut (), cx: &mut Context) -> Status {
            if cx.data_copy::<Mana>(cx.me()).is_some_and(|mana| mana.0 == 7) {
                Status::Success
            } else {
                Status::Failure
            }
        }
    }

    #[derive(Default)]
    struct Well;
    impl aggro::testing::Hook for Well {
        fn lend<'a>(&'a self, _: u32, data: &mut Data<'a>) {
            data.give(|| Some(Mana(7)));
        }
    }

    let mut loader = cast_and(r#"Tree(name: "t", root: HasMana), Npc(name: "n", tree: "t")"#);
    loader.registry().task::<HasMana>();
    let options = crate::stage::options(|options| _ = options.hook::<Well>());
    let mut sandbox = aggro::testing::Sandbox::with_options(&loader.load().unwrap(), None, options).unwrap();
    sandbox.add_npc("n", "n", [0.0; 3]).unwrap().run_for(0.1);
    assert!(sandbox.trace().contains("HasMana succeeded"), "{}", sandbox.trace());
}
