//! Thinks that would change nothing are skipped, and no one can tell.

use std::sync::atomic::{AtomicU32, Ordering};

use aggro::prelude::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde::{Deserialize, Serialize};

use crate::puppet::*;
use crate::stage::*;

static TICKS: AtomicU32 = AtomicU32::new(0);

#[derive(Serialize, Deserialize)]
struct Doze {
    until: Option<f64>,
    counts: Option<Key<i64>>,
}

impl Task for Doze {
    const NAME: &str = "Doze";
    type State = ();

    fn tick(&self, _: &mut (), cx: &mut Context) -> Status {
        TICKS.fetch_add(1, Ordering::Relaxed);
        self.counts.into_iter().for_each(|key| cx.set(key, cx.get(key) + 1));
        cx.allow_skipping(self.until.map(Time::from_secs));
        Status::Running
    }
}

#[test]
fn thinks_are_skipped_only_while_every_node_allows_it_and_nothing_happens() {
    let start = |root: &str| {
        let mut loader =
            loader(&format!(r#"Tree(name: "t", root: {root}), Npc(name: "n", extends: "scout", tree: "t")"#));
        loader.registry().task::<Doze>();
        let (mut director, mut host) = set_up(loader.load().unwrap(), "n");
        host.places.insert(HERO, [1501.0, 0.0, 0.0]);
        host.run(&mut director, 1.0);
        (director, host)
    };
    let ticks = |(director, host): &mut (Director<u32>, Puppet)| {
        TICKS.store(0, Ordering::Relaxed);
        host.run(director, 2.0);
        TICKS.load(Ordering::Relaxed)
    };
    assert_eq!(ticks(&mut start("Doze(until: 2)")), 5);
    assert_eq!(ticks(&mut start(r#"Doze(counts: "PatrolIndex")"#)), 10);
    assert_eq!(ticks(&mut start("Sequence(when: [Not(HealthBelow(fraction: 0.5))], children: [Doze])")), 0);
    assert_eq!(ticks(&mut start("Sequence(services: [CheckLeash(interval: 1)], children: [Doze])")), 10);

    let mut game = start("Sequence(services: [UpdateThreat, CheckLeash], children: [Doze])");
    assert_eq!(ticks(&mut game), 0);
    game.1.places.insert(NPC, [0.0, 90.0, 0.0]);
    assert_eq!((ticks(&mut game), game.0.npc(NPC).unwrap().position()), (0, [0.0, 90.0, 0.0]));
    game.0.set_key(NPC, "PatrolIndex", Value::Int(1)).unwrap();
    assert_eq!(ticks(&mut game), 1);
    game.1.places.insert(HERO, [1400.0, 0.0, 0.0]);
    game.1.unsensed = true;
    assert_eq!(ticks(&mut game), 10);
}

const ITEMS: &str = r#"
    Tree(name: "chores", blackboard: {"alarm": Int(0)}, root: Selector(services: [UpdateThreat, CheckLeash], children: [
        Sequence(when: [IsLeashing], children: [ReturnToSpawn]),
        Sequence(when: [HasTarget], children: [MoveToTarget, PlayAbility(ability: "club")]),
        Sequence(when: [Check(key: "alarm", above: 300)], children: [Wait(seconds: 2), Set(key: "alarm", value: 0)]),
        Sequence(when: [Check(key: "PatrolIndex", equals: 1), Cooldown(seconds: 7)], children: [Emit(name: "bell"), Wait(seconds: 1)]),
        Sequence(when: [Once], services: [UpdateThreat(interval: 0.7, proximity_threat: 3)], children: [Wait(seconds: 4)]),
        Patrol,
    ])),
    Npc(name: "keeper", extends: "scout", tree: "chores", patrol: Once, patrol_points: [(1900, 0, 0), (0, 1700, 0)]),
    Npc(name: "rover", extends: "scout", patrol: RandomRoam, roam_radius: 2500, aggro_radius: 700, think_interval: 0.3)"#;

const STEPS: [&str; 12] = [
    "Move(who: \"a\", to: (X0, -X, 0))",
    "Move(who: \"a\", to: (-X0, X0, 0))",
    "Teleport(who: \"a\", to: (X00, 0, 0))",
    "Teleport(who: N, to: (X0, X, 0))",
    "SetKey(npc: \"n\", key: \"alarm\", value: X)",
    "SetPatrol(npc: N, mode: PingPong)",
    "SetAnchor(npc: N, at: (X, 0, 0), facing: X)",
    "SetFaction(who: N, faction: \"rebels\")",
    "SetFaction(who: \"a\", faction: \"horde\")",
    "Damage(from: \"a\", to: N, amount: X)",
    "Reset(npc: N)",
    "Wake(npc: N)",
];

proptest! {
    #![proptest_config(ProptestConfig { cases: seeds(60), rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    /// `play` compares the flat engine with bonsai, which skips nothing.
    #[test]
    fn skipping_changes_no_event(
        steps in prop::collection::vec((0..400u32, prop::sample::select(&STEPS[..]), any::<bool>(), 1..600u32), 0..10),
        detail in prop::sample::select(&["", "level_of_detail: (slow_beyond: 2000, sleep_beyond: 9000),"][..]),
    ) {
        let step = |&(time, step, first, number): &(u32, &str, bool, u32)| {
            let step = step.replace(": N", if first { ": \"n\"" } else { ": \"m\"" });
            format!("({}, {}),", f64::from(time) / 10.0, step.replace('X', &number.to_string()))
        };
        // The player comes back at the end, to wake an NPC that was left before its first think.
        let played = play(ITEMS, &format!(r#"duration: 48, probe_every: 5, {detail}
            actors: [(name: "a", at: (-4000, 0, 0))],
            npcs: [(name: "n", npc: "keeper", at: (0, 0, 0)), (name: "m", npc: "rover", at: (0, -2500, 0))],
            script: [{} (45, Teleport(who: "a", to: (0, 0, 0)))]"#, steps.iter().map(step).collect::<String>()));
        prop_assert!(!played.all("task", "n").is_empty());
    }
}

#[derive(Serialize, Deserialize)]
struct Wounded;

impl Decorator for Wounded {
    const NAME: &str = "Wounded";
    type State = ();

    fn holds(&self, _: &(), cx: &mut Context) -> bool {
        cx.allow_skipping(None);
        cx.health_of(cx.me()) < 0.5
    }
}

#[test]
fn a_node_that_reads_the_world_is_not_skipped_even_if_it_allows_that() {
    let mut loader = loader(
        r#"Tree(name: "t", root: Selector(children: [
        Sequence(when: [Wounded], children: [Emit(name: "ow"), Wait(seconds: 99)]), Wait(seconds: 99)])),
    Npc(name: "n", tree: "t"),
    Scenario(name: "s", duration: 3, actors: [(name: "a", at: (0, 0, 0))], npcs: [(name: "n", npc: "n", at: (0, 0, 0))],
        script: [(1, Kill(who: "a")), (2, Damage(from: "a", to: "n", amount: 60))])"#,
    );
    loader.registry().decorator::<Wounded>();
    assert_eq!(play_content(&loader.load().unwrap(), "s").emits(), "ow");
}

#[test]
fn a_guard_on_an_actor_sees_it_revived() {
    let played = tree(
        r#"blackboard: {"friend": Actor}, root: Selector(children: [
        Sequence(when: [Check(key: "friend")], children: [Emit(name: "there"), Wait(seconds: 99)]), Wait(seconds: 99)])"#,
        5.0,
        r#"(1, SetKey(npc: "n", key: "friend", actor: "b")), (2, Kill(who: "b")), (4, Revive(who: "b"))"#,
    );
    assert_eq!(played.times("emit", "n"), [1.05, 4.05]);
}

#[derive(Serialize, Deserialize)]
struct CountsItsTicks;

impl Task for CountsItsTicks {
    const NAME: &str = "CountsItsTicks";
    type State = u32;

    fn tick(&self, count: &mut u32, cx: &mut Context) -> Status {
        *count += 1;
        cx.allow_skipping(None);
        Status::Running
    }
}

#[test]
#[should_panic(expected = "a think of `n` that changed something, in `CountsItsTicks`")]
fn the_sandbox_can_catch_a_node_that_wrongly_allows_skipping() {
    let mut loader = loader(r#"Tree(name: "t", root: CountsItsTicks), Npc(name: "n", tree: "t")"#);
    loader.registry().task::<CountsItsTicks>();
    let mut options = aggro::testing::Options::default();
    options.check_skips = true;
    let mut sandbox = aggro::testing::Sandbox::with_options(&loader.load().unwrap(), None, options).unwrap();
    sandbox.add_npc("n", "n", [0.0; 3]).unwrap().run_for(1.0);
}
