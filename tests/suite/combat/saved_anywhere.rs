//! Random fights among packs, summons and pets, with crowd control and doors. A save at any time changes nothing.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::cast_and;
use crate::language::play_with_saves;
use crate::stage::seeds;

const NPCS: [&str; 8] = ["chief", "second", "third", "pet", "loner", "orc#1", "orc#2", "post#1"];
const STEPS: [&str; 17] = [
    r#"Damage(from: WHO, to: NPC, amount: 40)"#,
    r#"Damage(from: WHO, to: NPC, amount: 5, every: 2)"#,
    r#"Damage(from: NPC, to: ANY, amount: 5)"#,
    r#"Heal(from: WHO, to: WHO, amount: 50)"#,
    r#"Signal(npc: NPC, signal: "add")"#,
    r#"Signal(npc: NPC, signal: "brief add")"#,
    r#"Signal(npc: NPC, signal: "help")"#,
    r#"Control(npc: NPC, kind: KIND, seconds: 3)"#,
    r#"SetOwner(npc: NPC, owner: WHO)"#,
    r#"SetOwner(npc: NPC)"#,
    r#"Kill(who: ANY, by: WHO)"#,
    r#"Revive(who: ANY)"#,
    r#"Move(who: WHO, to: PLACE)"#,
    r#"Teleport(who: ANY, to: PLACE)"#,
    r#"Leash(npc: NPC)"#,
    r#"Open(obstacle: "gate")"#,
    r#"Close(obstacle: "gate")"#,
];

fn step(random: &mut Pcg32) -> String {
    let mut step = STEPS.choose(random).unwrap().to_string();
    let everyone = [&NPCS[..], &["a", "b"]].concat();
    for (blank, names) in [("WHO", &["a", "b"][..]), ("WHO", &["a", "b"]), ("NPC", &NPCS), ("ANY", &everyone)]
    {
        step = step.replacen(blank, &format!("{:?}", names.choose(random).unwrap()), 1);
    }
    let place = format!("({}, {}, 0)", random.random_range(-3000..6000), random.random_range(-1500..1500));
    step.replace("PLACE", &place).replace("KIND", ["Stunned", "Feared", "Rooted"].choose(random).unwrap())
}

#[test]
fn a_save_changes_nothing_in_a_fight_of_bands() {
    let mut switches = 0;
    for seed in 0..seeds(12) {
        let random = &mut Pcg32::seed_from_u64(seed.into());
        let script =
            String::from_iter((0..40).map(|turn| format!("({}, {}),", f64::from(turn) * 0.55, step(random))));
        let items = format!(
            r#"Pack(name: "p", respawn_on_reset: true),
            Npc(name: "hasty", extends: "scout", aggro_radius: 600, threat: (forget_after: 4), leash: (radius: 2500), patrol: Waypoint),
            Scenario(name: "s", duration: {}, path_delay: {}, partial_paths: {},
                abilities: {{"club": (damage: 5, range: 150)}},
                obstacles: [(name: "gate", min: (1500, -700), max: (2200, 700))],
                actors: [(name: "a", at: (900, 0, 0)), (name: "b", at: (0, 1200, 0))],
                spawn_points: [(name: "post", npc: "hasty", at: (-400, 300, 0), pack: "p", respawn_time: 3)],
                npcs: [
                    (name: "chief", npc: "hasty", at: (0, 0, 0), pack: "p", patrol_points: [(0, -900, 0), (0, 0, 0)]),
                    (name: "second", npc: "deaf", at: (-200, 0, 0), pack: "p"), (name: "third", npc: "orc", at: (-2500, 0, 0), pack: "p"),
                    (name: "pet", npc: "deaf", at: (900, 200, 0), owner: "a"), (name: "loner", npc: "lookout", at: (3000, 0, 0)),
                ],
                script: [{script}])"#,
            random.random_range(24..36),
            [0.0, 0.2].choose(random).unwrap(),
            random.random_bool(0.5),
        );
        println!("seed {seed}: {items}");
        let played = play_with_saves(&cast_and(&items).load().unwrap(), "s");
        switches += played.all("target", "").len();
    }
    assert_ne!(switches, 0);
}
