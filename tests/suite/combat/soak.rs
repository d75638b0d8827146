//! A day of pools, herds, pets, turns and wipes.

use aggro::prelude::*;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::cast_and;
use crate::puppet::*;

const ZONE: &str = r#"Tree(name: "turns", root: Selector(services: [UpdateThreat], children: [
        Sequence(when: [IsLeashing], children: [ReturnToSpawn]),
        Sequence(when: [Once], children: [Summon(npc: "post", pet: true, lifetime: 40)]),
        Sequence(when: [HasThreat], children: [Claim(name: "attack", slots: 2, child: Wait(seconds: 3))]),
    ])),
    Npc(name: "n", extends: "orc", tree: "turns", respawn_time: (20, 60)),
    SpawnTable(name: "herd", entries: [(npc: "n", count: (2, 4))]),
    Pack(name: "guards", respawn_on_reset: true),
    Zone(name: "z",
        spawn_points: [
            (name: "east", npc: "n", at: (0, 0, 0)), (name: "west", npc: "n", at: (0, 0, 0)), (name: "north", npc: "n", at: (0, 0, 0)),
            (name: "gate", npc: "n", at: (0, 0, 0), max_instances: 3, pack: "guards"),
        ],
        pools: [(name: "rares", points: ["east", "west", "north"], max_alive: 2)],
        spawn_volumes: [(name: "field", table: "herd", min: (0, 0, 0), max: (900, 900, 0), max_npcs: 7, fill_on_start: true, respawn_time: (10, 30))],
    )"#;
const CAPS: [(&str, usize); 3] = [("rares", 2), ("gate", 3), ("field", 7)];

fn slots_held(director: &Director<u32>) -> usize {
    director.npcs().map(|npc| npc.claims().count()).sum()
}

#[test]
fn no_cap_is_passed_no_slot_is_lost_and_no_claim_leaks() {
    let (mut director, mut host) = set_up(cast_and(ZONE).load().unwrap(), "post");
    let mut random = Pcg32::seed_from_u64(0);
    director.add_zone("z").unwrap();
    for hour in 0..24 {
        let mut most_held = 0;
        for tick in 0..1800 {
            let living = Vec::from_iter(director.npcs().map(|npc| npc.id()));
            let one = living[random.random_range(0..living.len())];
            // Each hour ends quietly, so that every slot can fill.
            match random.random_range(0..40) {
                _ if tick > 1700 => _ = director.forget(HERO),
                0..8 if one != NPC => {
                    director.report_death(&mut host, one, Some(HERO));
                    director.remove(&mut host, one);
                    host.places.remove(&one);
                }
                8 => {
                    director.report_death(&mut host, HERO, None);
                    director.revive(HERO);
                }
                _ => _ = director.report_damage(HERO, one, 1.0),
            }
            host.spawn_answer = (tick % 11 == 0).then_some(aggro::Spawned::Refused);
            director.tick(&mut host, 2.0);
            director.drain_events().for_each(drop);
            (host.calls, host.moves, host.casts, host.spawns) = Default::default();
            assert!(CAPS.iter().all(|&(name, cap)| director.active_count(name) <= cap), "hour {hour}");
            most_held = most_held.max(slots_held(&director));
        }
        assert_eq!(CAPS.map(|(name, _)| (name, director.active_count(name))), CAPS, "hour {hour}");
        assert_eq!((most_held, slots_held(&director)), (2, 0), "hour {hour}");
    }
}
