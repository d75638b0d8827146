//! Random scripts against every kind of node and rule.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::stage::*;

pub const ITEMS: &str = r#"
    Tree(name: "wild", blackboard: {"pick": Actor}, root: Selector(services: [UpdateThreat, CheckLeash(deviation: 0.1)], children: [
        Sequence(when: [IsLeashing], children: [ReturnToSpawn]),
        RandomSelector(when: [HasThreat], children: [
            Parallel(until: AnySucceeds, children: [Timeout(seconds: 1, child: MoveToTarget), Attack(ability: "club"), PlayAbility(ability: "club"), Flee]),
            Sequence(when: [Cooldown(seconds: 3), Chance(probability: 0.5)], children: [Summon(npc: "deaf", max_alive: 2), CallForHelp]),
            Retry(times: 2, child: Sequence(children: [SelectTarget(key: "pick"), MoveTo(key: "pick"), FaceTarget, ResetThreat])),
            UtilitySelector(children: [
                Sequence(score: Expr("1 - health(Me)"), children: [Strafe(degrees: 60), Noise(radius: 900)]),
                Sequence(score: 0.3, when: [If("distance(Me, TargetActor) < 400")], children: [Ignore(seconds: 1), Teleport(key: "SpawnLocation")]),
                Sequence(score: 0.1, children: [SelectTarget(key: "pick", by: Farthest), SetTarget(key: "pick", seconds: 1)]),
            ]),
            Sequence(when: [Any([Once, HealthBelow(fraction: 0.5)])], children: [PlayAbility(ability: "club", wait_for_end: false)]),
        ]),
        Patrol,
    ])),
    Npc(name: "wild", extends: "scout", tree: "wild", patrol: RandomRoam, threat: (preset: Classic), leash: (reengage: true, radius: 2000)),
    Tree(name: "witch", keep: ["deaths"],
        blackboard: {"pick": Actor, "spot": Vector(0, 0, 0), "spell": Ability("club"), "add": Npc("deaf"), "pause": Range(0, 2), "turn": 0, "deaths": 1, "hurt": 0.0},
        on: [
            (signal: Damaged, who: "pick", value: "hurt", when: [Cooldown(seconds: 2, name: "shout")], then: [Send(to: Pack, signal: "help", who: "pick")]),
            (signal: PackmateDied, then: [Multiply(key: "deaths", by: 2), Emit(name: "woe", value: Key("deaths"))]),
            (signal: Summoned, then: [Send(to: Summons, signal: "help", who: "TargetActor")]),
            (signal: Disengaged, then: [SetFaction(faction: "horde"), Face(degrees: (0, 360))]),
        ],
        root: Selector(services: [UpdateThreat(interval: (0.1, 0.3)), CheckLeash], children: [
            Sequence(when: [IsLeashing], children: [ReturnToSpawn(speed: 2)]),
            Sequence(when: [On(signal: "help", who: "pick", expires: 2), HasThreat], children: [AddThreat(amount: (1, 9), target_key: "pick")]),
            Selector(when: [HasThreat], children: [
                Sequence(when: [Every(seconds: (2, 4), first: 1)], interruptible: false, children: [
                    ForEach(key: "pick", by: HighestThreat, count: 2, child: PlayAbility(ability: Key("spell"), target_key: "pick")),
                    Add(key: "turn", by: 1, modulo: 3),
                ]),
                Sequence(when: [Found(key: "pick", from: Friends, where: [HealthBelow(fraction: 0.9, target_key: "pick"), CanSee(target_key: "pick")]),
                    Once(times: 2, counts: [Success])], children: [MoveTo(key: "pick", speed: 0.5), Send(to: Friends(900), signal: "help", value: 1)]),
                Sequence(when: [All([InCombatFor(seconds: 3), SummonsBelow(count: 1), Check(key: "turn", equals: 1)])], children: [Summon(npc: Key("add"), count: (1, 2))]),
                Sequence(when: [Any([HasTag(tag: "wet"), Stat(name: "mana", below: 300), TierAtLeast(tier: Hard), PlayersAtLeast(count: 300)]), Cooldown(seconds: (1, 2))],
                    children: [ScaleThreat(factor: 0.5), SelectTarget(key: "pick", from: Hostiles, by: LowestHealth, skip: 1)]),
                Finally(then: [PlayAbility(ability: "burst", at: Key("spot"))], child: Parallel(until: Succeed(2), children: [
                    Sequence(children: [PickPlace(key: "spot", distance: (100, 300), around_key: "TargetActor", angle: (150, 210), in_sight: true),
                        CanReach(target_key: "spot"), Timeout(seconds: Key("pause"), child: MoveTo(at: Key("spot")))]),
                    Parallel(until: AllEnd, children: [Wait(seconds: Key("pause"), exact: true), Fail, TargetInCone(degrees: 90)]),
                    Succeed,
                ])),
            ]),
            Sequence(when: [On(signal: Spawned)], children: [SetHome]),
            Patrol(speed: 0.5),
        ])),
    Npc(name: "witch", extends: "scout", tree: "witch", abilities: ["club", "burst"], with: {"pause": (0.5, 1.5)}, patrol: RandomRoam,
        on: [(signal: Died, who: "pick", then: [PlayAbility(ability: "burst", target_key: "pick"), Send(to: Pack, signal: "help", who: "pick")])]),
    Npc(name: "boss", extends: "scout", patrol: PingPong, threat: (preset: Raid), leash: (can_leash: false))"#;

const STEPS: [&str; 20] = [
    "Damage(from: P, to: N, amount: X)",
    "Damage(from: P, to: N, amount: X)",
    "Damage(from: N, to: P, amount: X)",
    "Heal(from: P, to: \"a\", amount: X)",
    "Taunt(from: P, to: N, seconds: X)",
    "Fixate(npc: N, who: P, seconds: X)",
    "Move(who: P, to: (X0, X, 0))",
    "Teleport(who: P, to: (700, X, 0))",
    "Teleport(who: N, to: (X0, 0, X))",
    "Hide(who: P)",
    "Suppress(who: P)",
    "Leash(npc: N)",
    "Reset(npc: N)",
    "Interrupt(npc: N)",
    "Kill(who: P)",
    "Broadcast(from: P, at: (0, 0, 0), radius: 2000, amount: X)",
    "SetDifficulty(players: X)",
    "Signal(npc: N, signal: \"help\", who: P, value: X)",
    "SetTag(who: N, tag: \"wet\")",
    "SetStat(who: N, name: \"mana\", value: X)",
];

proptest! {
    #![proptest_config(ProptestConfig { cases: seeds(60), rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    /// `play` also checks that both engines give the same events.
    #[test]
    fn once_all_players_are_gone_every_npc_is_at_peace_and_whole_and_every_task_has_ended_once(
        steps in prop::collection::vec((0..200u32, prop::sample::select(&STEPS[..]), 0..2usize, 0..4usize, 1..600u32), 1..40),
    ) {
        let step = |&(time, step, player, npc, number): &(u32, &str, usize, usize, u32)| {
            let step = step.replace(": P", [": \"a\"", ": \"b\""][player]).replace(": N", [": \"n\"", ": \"m\"", ": \"o\"", ": \"w\""][npc]);
            format!("({}, {}),", f64::from(time) / 10.0, step.replace('X', &number.to_string()))
        };
        let played = play(ITEMS, &format!(r#"duration: 70, {TWO_PLAYERS}, obstacles: [(min: (600, -300), max: (900, 300))],
            npcs: [(name: "n", npc: "wild", at: (0, 0, 0), pack: "p"), (name: "m", npc: "scout", at: (-900, 0, 0), pack: "p"),
                (name: "w", npc: "witch", at: (0, -400, 0), pack: "p"),
                (name: "o", npc: "boss", at: (0, -1900, 0), patrol_points: [(0, 0, 0), (900, 0, 0)])],
            script: [{} (21, Kill(who: "a")), (21, Remove(who: "b")), (69, ProbeAll),
                (70, Remove(who: "n")), (70, Remove(who: "m")), (70, Remove(who: "o")), (70, Remove(who: "w"))]"#, steps.iter().map(step).collect::<String>()));
        for probe in played.all("probe", "") {
            // A hit from the dead, or one that a reset overtakes, starts no fight and so earns no healing.
            let last = |event, field: &str| played.0.iter().rposition(|each| each["event"] == event && (field.is_empty() || each["state"] == field) && each["npc"] == probe["who"]);
            let hit = played.0.iter().rposition(|each| each["text"].as_str().is_some_and(|text| text.starts_with("Damage") && text.contains(&format!("to: {}", probe["who"]))));
            let unanswered = hit > last("reset_complete", "") && last("state", "Combat") <= last("reset_complete", "");
            prop_assert!(probe["state"] == "Idle" || probe["state"] == "Patrol", "{probe}");
            prop_assert!(probe["health"] == probe["max_health"] || unanswered, "{probe}");
            prop_assert!(!probe["who"].as_str().unwrap().contains('#'), "a summons is left: {probe}");
        }
        let mut running = BTreeMap::<String, i32>::new();
        for event in played.all("task", "").into_iter().chain(played.all("ability", "")) {
            let count = running.entry(format!("{} {} {}", event["npc"], event["node"], event["ability"])).or_default();
            *count += if event["phase"] == "start" { 1 } else { -1 };
            prop_assert!(*count >= 0, "{event}");
        }
        prop_assert!(running.values().all(|&count| count == 0), "{running:?}");
    }
}
