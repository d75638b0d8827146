//! Random trees of every built-in node, under random scripts.

use std::collections::BTreeMap;

use aggro::Registry;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::*;

const KEYS: &str = r#""x": Actor(None), "spot": Vector(0, 0, 0), "n": 1, "f": 0.5, "span": Range(0, 1),
    "spell": Ability("bolt"), "kind": Npc("dummy"), "line": "hi""#;

/// In the tables below, each of these names stands for one of its choices.
const BLANKS: [(&str, &[&str]); 7] = [
    (
        "SEARCH",
        &[
            r#"key: "x", by: HighestThreat, skip: COUNT"#,
            r#"key: "x", from: Pack, include_self: true"#,
            r#"key: "x", from: Corpses, within: 2000, by: Score(Expr("-distance(Me, x)"))"#,
            r#"key: "x", from: Objects("loot"), within: 900, around_key: "spot""#,
            r#"key: "x", from: Summons, npc: Key("kind")"#,
            r#"key: "x", from: Hostiles, within: 900, by: LowestHealth"#,
            r#"key: "x", from: Friends, within: 2000, by: HighestHealth"#,
            r#"key: "x", from: Players, by: NotCurrent, within: 2000"#,
            r#"key: "x", from: Anyone, within: 2000, where: [CanSee(target_key: "x"), Chance(probability: 0.7)]"#,
        ],
    ),
    (
        "SECONDS",
        &["0", "0.3", "1", "(0.1, 0.9)", r#"Key("f")"#, r#"Key("span")"#, r#"Expr("health(Me) / n")"#],
    ),
    ("COUNT", &["0", "1", "2", r#"Key("n")"#]),
    ("WHO", &[r#""x""#, r#""TargetActor""#, r#""Me""#, r#""Leader""#, r#""Owner""#]),
    ("ENDINGS", &["[Success]", "[Success, Abort]", "[Failure, Abort]"]),
    (
        "SIGNAL",
        &[
            r#""go""#,
            r#""go""#,
            "Spawned",
            "Engaged",
            "Disengaged",
            "Damaged",
            "Killed",
            "Died",
            "Reset",
            "Waypoint",
            "Summoned",
            "SummonDied",
            "PackmateDied",
            "Heard",
            "LostSight",
            "DiedNearby",
        ],
    ),
    ("TO", &["Pack", "Summons", "Friends(2000)", r#"Key("x")"#]),
];

const GUARDS: &[&str] = &[
    r#"AbilityReady(ability: Key("spell"))"#,
    "CanReach(target_key: WHO)",
    "CanSee(target_key: WHO)",
    r#"Chance(probability: Key("f"))"#,
    r#"Check(key: "n", at_least: COUNT)"#,
    "Cooldown(seconds: SECONDS, counts: ENDINGS)",
    r#"Cooldown(seconds: SECONDS, name: "all")"#,
    "Every(seconds: SECONDS)",
    "Every(seconds: SECONDS, first: SECONDS)",
    "FactionAttitude(target_key: WHO)",
    "Found(SEARCH)",
    r#"If("victim(Me) == x || health(victim(TargetActor)) < 1")"#,
    r#"All([Found(key: "x", from: Anyone), HealthBelow(target_key: "x", fraction: 0.9)])"#,
    r#"All([On(signal: Damaged, who: "x"), TargetWithin(target_key: "x", distance: 500)])"#,
    r#"HasTag(tag: "wet", target_key: WHO)"#,
    "HasTarget(target_key: WHO)",
    "HasThreat",
    "HealthBelow(fraction: 0.9, target_key: WHO)",
    r#"If("band + hour > n || threat(x) > 9 && combat_time() % 2 < 1")"#,
    r#"If("speed(TargetActor) > 0 || awareness(x) > 0.2")"#,
    "InCombatFor(seconds: COUNT)",
    "IsControlled",
    "IsLeashing",
    r#"On(signal: SIGNAL, who: "x", expires: COUNT)"#,
    r#"On(signal: "go", value: "n")"#,
    "Once(times: COUNT, counts: ENDINGS)",
    "PlayersAtLeast(count: COUNT)",
    r#"Stat(name: "mana", below: COUNT)"#,
    "SummonsBelow(count: COUNT)",
    "TargetInCone(degrees: 120, target_key: WHO)",
    r#"TargetWithin(distance: 500, target_key: "spot")"#,
    "TierAtLeast(tier: Hard)",
];

const QUICK_TASKS: &[&str] = &[
    r#"Add(key: "n", by: (-1, 1), modulo: 3)"#,
    "AddThreat(amount: (-5, 20), target_key: WHO)",
    "CallForHelp",
    r#"Add(key: "band", by: 1, modulo: 3)"#,
    r#"Set(key: "hour", value: COUNT)"#,
    r#"Become(npc: "other")"#,
    "Ignore(target_key: WHO, seconds: SECONDS)",
    "LeavePack",
    "Consume(target_key: WHO)",
    "Noise(radius: 900)",
    "Revive(target_key: WHO)",
    "SetTarget(key: WHO)",
    "SetTarget(key: WHO, seconds: 1)",
    r#"Teleport(key: "spot")"#,
    r#"Summon(npc: "dummy", max_alive: 2, respawn: SECONDS, survives_reset: true)"#,
    r#"Emit(name: Key("line"), target_key: WHO, value: Key("n"))"#,
    "Face(degrees: (0, 360))",
    "FaceTarget",
    "Fail",
    "FindThreatTarget",
    r#"Multiply(key: "f", by: (0.5, 1.5))"#,
    r#"PickPlace(key: "spot", distance: (100, 600), around_key: WHO, in_sight: true)"#,
    r#"PlayAbility(ability: Key("spell"), target_key: WHO)"#,
    r#"PlayAbility(ability: "mend", at: Key("spot"), wait_for_end: false)"#,
    "ResetThreat",
    "ScaleThreat(factor: SECONDS, target_key: WHO)",
    "SelectTarget(SEARCH)",
    r#"Send(to: TO, signal: "go", who: WHO, value: COUNT)"#,
    r#"Set(key: "f", value: SECONDS)"#,
    r#"SetFaction(faction: "rebels")"#,
    "SetHome",
    "SetStance(stance: Defensive)",
    "SetStance(stance: Passive)",
    r#"Summon(npc: "dummy", max_alive: 2, key: "x", pet: true, lifetime: SECONDS, inherit_threat: 0.5)"#,
    "Succeed",
    r#"Summon(npc: Key("kind"), count: COUNT, max_alive: 2)"#,
];

const SLOW_TASKS: &[&str] = &[
    "Flee(speed: 0.5, target_key: WHO)",
    "Follow(target_key: WHO)",
    "FollowRoute(speed: 2)",
    r#"Claim(name: "turn", slots: 1, child: Wait(seconds: SECONDS))"#,
    r#"MoveTo(at: Key("spot"), speed: (0.5, 1))"#,
    "MoveToTarget(target_key: WHO)",
    r#"Attack(ability: "club", target_key: WHO)"#,
    r#"Attack(ability: "bolt", range: 500)"#,
    "Patrol(mode: Waypoint)",
    "ReturnToSpawn",
    "Strafe(degrees: (20, 200), target_key: WHO)",
    "Sequence(when: [Chance(probability: 0.02)], children: [Despawn])",
    "Wait(seconds: SECONDS)",
    "Wait(seconds: SECONDS, exact: true)",
];

const SERVICES: &[&str] = &[
    "UpdateThreat",
    "UpdateThreat(interval: SECONDS)",
    "CheckLeash(deviation: SECONDS)",
    "UpdateSight",
    "UpdateSight(sticky: true, where: [HealthBelow(fraction: 1)])",
];

const STEPS: &[&str] = &[
    r#"Damage(from: "a", to: "n", amount: 60)"#,
    r#"Damage(from: "b", to: "m", amount: 60)"#,
    r#"Signal(npc: "n", signal: "go", who: "b", value: 2)"#,
    r#"Signal(npc: "m", signal: "go", value: "text")"#,
    r#"SetKey(npc: "n", key: "f", value: -1)"#,
    r#"SetKey(npc: "n", key: "n", value: 2)"#,
    r#"SetTag(who: "n", tag: "wet")"#,
    r#"SetStat(who: "n", name: "mana", value: 1)"#,
    r#"SetDifficulty(tier: Hard, players: 2)"#,
    r#"Teleport(who: "a", to: (9000, 0, 0))"#,
    r#"Hide(who: "b")"#,
    r#"SetWorldKey(key: "hour", value: 2)"#,
    r#"Noise(at: (0, 0, 0), radius: 500, who: "a")"#,
    r#"Kill(who: "dummy#1")"#,
    r#"Interrupt(npc: "n")"#,
    r#"Leash(npc: "n")"#,
    r#"Reset(npc: "n")"#,
    r#"Kill(who: "a", by: "n")"#,
    r#"Kill(who: "m", by: "b")"#,
];

struct Grower(Pcg32);

impl Grower {
    fn one_of(&mut self, choices: &[&str]) -> String {
        let mut text = choices.choose(&mut self.0).unwrap().to_string();
        for (blank, choices) in BLANKS {
            while text.contains(blank) {
                text = text.replacen(blank, choices.choose(&mut self.0).unwrap(), 1);
            }
        }
        text
    }

    fn list(&mut self, least: u32, most: u32, mut each: impl FnMut(&mut Grower) -> String) -> String {
        let count = self.0.random_range(least..=most);
        Vec::from_iter((0..count).map(|_| each(self))).join(", ")
    }

    fn guard(&mut self) -> String {
        match self.0.random_range(0..10) {
            0 | 1 => format!("Not({})", self.guard()),
            2 => format!("Any([{}])", self.list(1, 3, Grower::guard)),
            3 => format!("All([{}])", self.list(1, 2, Grower::guard)),
            _ => self.one_of(GUARDS),
        }
    }

    /// With `is_quick`, a node that a reaction may hold.
    fn node(&mut self, levels: u32, is_quick: bool) -> String {
        match self.0.random_range(0..if levels == 0 { 6 } else { 16 }) {
            0 => self.guard(),
            1 | 2 if !is_quick => self.one_of(SLOW_TASKS),
            1..=5 => self.one_of(QUICK_TASKS),
            6 => format!(
                "Finally(child: {}, then: [{}])",
                self.node(levels - 1, is_quick),
                self.node(levels - 1, true)
            ),
            7 | 8 => {
                let wrappers = [
                    "ForEach(SEARCH, count: 2,",
                    "Invert(",
                    "ForceSuccess(",
                    "ForceFailure(",
                    "Timeout(seconds: SECONDS,",
                    "Repeat(times: COUNT,",
                    "Retry(times: (1, 3),",
                ];
                let head = self.one_of(&wrappers[..if is_quick { 4 } else { 7 }]);
                format!("{head} child: {})", self.node(levels - 1, is_quick))
            }
            _ => self.composite(levels, is_quick),
        }
    }

    fn composite(&mut self, levels: u32, is_quick: bool) -> String {
        self.branch("", levels, is_quick)
    }

    /// `score` is a field with its comma, or nothing.
    fn branch(&mut self, score: &str, levels: u32, is_quick: bool) -> String {
        let head = self.one_of(&[
            "UtilitySelector(",
            "Sequence(",
            "Sequence(interruptible: false,",
            "Selector(",
            "Selector(",
            "Selector(abort: LowerPriority,",
            "RandomSelector(",
            "Parallel(until: AllEnd,",
            "Parallel(until: Succeed(2),",
            "Parallel(until: FirstEnds,",
        ]);
        let guards = self.list(0, 1, Grower::guard);
        let services = self.list(0, u32::from(levels > 2), |grower| grower.one_of(SERVICES));
        let children = self.list(2, 3, |grower| {
            if !head.starts_with("Utility") {
                return grower.node(levels.saturating_sub(1), is_quick);
            }
            let score = grower.one_of(&[
                "0.5",
                r#"Key("f")"#,
                r#"Expr("time() % 2")"#,
                r#"Expr("band - health(x)")"#,
            ]);
            if levels == 0 {
                return format!("Sequence(score: {score}, children: [{}])", grower.node(0, is_quick));
            }
            grower.branch(&format!("score: {score},"), levels - 1, is_quick)
        });
        format!("{head} {score} when: [{guards}], services: [{services}], children: [{children}])")
    }

    fn reactions(&mut self) -> String {
        self.list(0, 3, |grower| {
            let signal = r#"signal: SIGNAL, who: "x""#;
            let trigger = grower.one_of(&[signal, signal, signal, "every: SECONDS, chance: 0.7"]);
            let guards = grower.list(0, 1, Grower::guard);
            format!(r#"({trigger}, when: [{guards}], then: [{}])"#, grower.node(1, true))
        })
    }

    fn scene(&mut self) -> Scene {
        let branches = self.list(2, 3, |grower| grower.composite(3, false));
        let keys = format!(r#"blackboard: {{{KEYS}}}, shared: {{"band": 0}}"#);
        let other = format!(
            r#"World(keys: {{"hour": 1}}), Tree(name: "other", {keys}, root: {}),
            Npc(name: "other", extends: "armed", tree: "other", aggro_radius: 900, senses: (field_of_view: 200, notice_after: 1))"#,
            self.composite(2, false)
        );
        scene(&format!(r#"{keys}, keep: ["n"], on: [{}], root: Selector(children: [{branches}])"#, self.reactions()))
            .definition(&format!(r#"on: [{}], with: {{"span": (0.2, 2)}}, patrol_points: [(300, 0, 0), (0, -300, 0)]"#, self.reactions()))
            .npcs(r#"(name: "m", npc: "n", at: (0, -500, 0), pack: "p", with: {"spell": "club"})"#)
            .items(&other)
.fields(r#"objects: [(name: "coin", kind: "loot", at: (0, 50, 0))], obstacles: [(min: (150, 100), max: (250, 300))], abilities: {"bolt": (duration: 0.4, damage: 5), "club": (duration: 0, cooldown: 0.5)}"#)
    }

    fn script(&mut self) -> String {
        self.list(2, 12, |grower| {
            format!("({}, {})", grower.0.random_range(0..70) as f64 / 10.0, grower.one_of(STEPS))
        })
    }
}

/// Valid content that means nothing, with a scenario called `test`.
pub fn nonsense(seed: u64) -> String {
    let mut grower = Grower(Pcg32::seed_from_u64(seed));
    grower.scene().text(8.0, &grower.script())
}

/// Every task has ended once by the time that both NPCs are gone.
fn assert_tasks_pair(played: &Played) {
    let mut running = BTreeMap::<String, i32>::new();
    for event in played.all("task", "") {
        let count = running.entry(joined(event, &["npc", "node"])).or_default();
        *count += if event["phase"] == "start" { 1 } else { -1 };
        assert!(*count >= 0, "{event}");
    }
    assert!(running.values().all(|&count| count == 0), "{running:?}");
}

#[test]
fn the_tables_hold_every_built_in_task_guard_and_service() {
    let tables = [GUARDS, QUICK_TASKS, SLOW_TASKS, SERVICES].concat().join(" ");
    let words = Vec::from_iter(tables.split(|c: char| !c.is_alphanumeric()));
    for node in Registry::default().manifests() {
        let is_grown = matches!(node.kind, aggro::NodeKind::Composite | aggro::NodeKind::Wrapper)
            || ["Not", "Any", "All"].contains(&&*node.name);
        assert!(is_grown || words.contains(&&*node.name), "add {} to a table", node.name);
    }
}

#[test]
fn they_run_alike_on_both_engines_and_through_saves_and_survive_reloads_and_can_be_explained() {
    for seed in 0..seeds(60).into() {
        let mut grower = Grower(Pcg32::seed_from_u64(seed));
        let scene = grower.scene();
        let script = grower.script() + r#", (8, Remove(who: "n")), (8, Remove(who: "m"))"#;
        let text = scene.text(8.0, &script);
        println!("seed {seed}: {text}");
        let versions = [content(&text), content(&grower.scene().text(8.0, &script))];
        assert_tasks_pair(&play_with_saves(&versions[0], "test"));

        let mut sandbox = Sandbox::scenario(&versions[0], "test").unwrap();
        for second in 1..8 {
            sandbox.run_until(second.into());
            if let Ok(npc) = sandbox.npc("n") {
                assert!(!npc.why(|id| id.to_string()).target.is_empty());
            }
            sandbox.reload(versions.choose(&mut grower.0).unwrap()).unwrap();
        }
        assert_tasks_pair(&Played(events(sandbox.play())));
    }
}
