//! Random packs, summons, crowd control, hiding, changes of side and level of detail.

use aggro::testing::Sandbox;
use aggro::{Control, NpcState};
use glam::Vec3;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::cast_and;
use crate::stage::*;

const OTHERS: u32 = 6;
/// It holds its post, and does not follow its leader.
const PICKET: &str = r#"Npc(name: "picket", extends: "scout", tree: "picket"),
    Tree(name: "picket", root: Selector(services: [UpdateThreat, CheckLeash], children: [
        Sequence(when: [IsLeashing], children: [ReturnToSpawn]),
        Sequence(when: [HasThreat], children: [MoveToTarget, PlayAbility(ability: "club")]),
        Patrol,
    ]))"#;

/// `n` stands beside player `a`. The rest are of any kind, near or far, and in its pack or not.
fn camp(random: &mut Pcg32) -> Sandbox {
    let mut npcs = String::from(r#"(name: "n", npc: "deaf", at: (0, 0, 0), pack: "p"),"#);
    for index in 0..OTHERS {
        let x = [-600, 900, 9000, 30000][random.random_range(0..4)];
        let kinds = if x > 5000 {
            ["picket", "picket", "post", "lookout"]
        } else {
            ["scout", "deaf", "orc", "lookout"]
        };
        let npc = kinds[random.random_range(0..4)];
        let pack = ["p", "q"][random.random_range(0..2)];
        npcs +=
            &format!(r#"(name: "m{index}", npc: "{npc}", at: ({x}, {}, 0), pack: "{pack}"),"#, index * 150);
    }
    let detail = if random.random_bool(0.5) { "(slow_beyond: 2000, sleep_beyond: 4000)" } else { "None" };
    let scenario = format!(
        r#"Scenario(name: "s", duration: 1, step: 0.1, level_of_detail: {detail}, npcs: [{npcs}], abilities: {{"club": (damage: 1)}},
        actors: [(name: "a", at: (90, 0, 0), health: 1e9), (name: "b", at: (0, -900, 0), health: 1e9)])"#
    );
    Sandbox::scenario(&cast_and(&format!("{PICKET}, {scenario}")).load().unwrap(), "s").unwrap()
}

fn awkward_step(random: &mut Pcg32) -> String {
    let other = format!("m{}", random.random_range(0..OTHERS));
    let anyone = if random.random_bool(0.3) { "n" } else { &other };
    let kind = [Control::Stunned, Control::Rooted, Control::Feared][random.random_range(0..3)];
    // A longer fear could carry a packmate so far that it is right to leash.
    let seconds = if kind == Control::Feared { 1 } else { random.random_range(1..25) };
    match random.random_range(0..8) {
        0 | 1 => format!(r#"Control(npc: "{anyone}", kind: {kind:?}, seconds: {seconds})"#),
        2 => format!(r#"Hide(who: "b", on: {})"#, random.random_bool(0.5)),
        3 => {
            format!(r#"SetFaction(who: "b", faction: "{}")"#, ["horde", "players"][random.random_range(0..2)])
        }
        4 => format!(r#"Signal(npc: "{anyone}", signal: "add")"#),
        5 => format!(r#"ClearThreat(npc: "{other}")"#),
        6 => r#"Forget(who: "b")"#.into(),
        _ => format!(r#"Damage(from: "b", to: "{anyone}", amount: 3)"#),
    }
}

/// A far NPC that is hit would run past its leash, which rightly takes its pack home.
fn is_fair(sandbox: &Sandbox, step: &str) -> bool {
    let is_far = |name: &String| sandbox.npc(name).unwrap().anchor().0[0] > 5000.0;
    let names_one_far =
        (0..OTHERS).map(|index| format!("m{index}")).any(|name| step.contains(&name) && is_far(&name));
    !(names_one_far && (step.starts_with("Damage") || step.starts_with("Signal")))
}

#[test]
fn a_fight_that_is_being_fought_never_resets_and_all_are_home_and_whole_after_it() {
    for seed in 0..seeds(12) {
        let random = &mut Pcg32::seed_from_u64(seed.into());
        let mut sandbox = camp(random);
        sandbox.apply(r#"Damage(from: "a", to: "n", amount: 1, every: 2)"#).unwrap();
        for _ in 0..40 {
            let step = awkward_step(random);
            if is_fair(&sandbox, &step) {
                sandbox.apply(&step).unwrap();
            }
            sandbox.run_for(random.random_range(0.1..3.0));
            assert_eq!(
                sandbox.npc("n").unwrap().state(),
                NpcState::Combat,
                "seed {seed}\n{}",
                sandbox.trace()
            );
        }
        assert_eq!(Played(events(&mut sandbox)).times("leash", "n"), [0.0; 0], "seed {seed}");
        sandbox
            .apply(r#"Remove(who: "a")"#)
            .unwrap()
            .apply(r#"Remove(who: "b")"#)
            .unwrap()
            .run_for(90.0)
            .apply("ProbeAll")
            .unwrap();
        for probe in Played(events(&mut sandbox)).all("probe", "") {
            assert!(
                probe["health"] == probe["max_health"]
                    && probe["state"] != "Combat"
                    && probe["state"] != "Leashing",
                "seed {seed}: {probe}"
            );
        }
        for npc in sandbox.director().npcs() {
            let from_home = Vec3::from(npc.position()).distance(npc.anchor().0.into());
            // A follower is on patrol wherever it is, and may fall asleep there.
            let follows = npc.leader().is_some() || npc.key("Owner") != Some(aggro::Value::Actor(None));
            assert!(
                from_home < 200.0 || npc.following().is_some() || (npc.is_asleep() && follows),
                "seed {seed}: {npc:?} is {from_home} from home"
            );
        }
    }
}
