//! Who sees whom across floors, and among many factions.

use aggro::prelude::*;

use crate::puppet::*;
use crate::stage::*;

const RIVAL: u32 = 50;

/// Whether two NPCs of these factions, the second at this place, come to fight.
fn fights(director: &mut Director<u32>, host: &mut Puppet, factions: [&str; 2], at: [f32; 3]) -> bool {
    for (npc, faction, at) in [(NPC, factions[0], [0.0; 3]), (RIVAL, factions[1], at)] {
        director.remove(host, npc);
        host.places.insert(npc, at);
        director.add_npc(host, npc, "scout").unwrap();
        director.set_faction(npc, faction);
    }
    host.run(director, 0.5);
    director.npc(NPC).unwrap().target() == Some(RIVAL)
}

fn empty_zone() -> (Director<u32>, Puppet) {
    let (mut director, mut host) = set_up(content(""), "scout");
    director.remove(&mut host, HERO);
    (director, host)
}

#[test]
fn the_aggro_radius_is_a_sphere_whatever_storeys_it_spans() {
    let (mut director, mut host) = empty_zone();
    for (at, is_seen) in [
        ([0.0, 0.0, 1499.0], true),
        ([0.0, 0.0, -1499.0], true),
        ([0.0, 0.0, 1501.0], false),
        ([1000.0, 0.0, 1000.0], true),
        ([1100.0, 0.0, 1100.0], false),
    ] {
        assert_eq!(fights(&mut director, &mut host, ["red", "blue"], at), is_seen, "{at:?}");
    }
}

#[test]
fn friend_and_foe_are_told_apart_among_more_factions_than_the_index_has_layers() {
    let (mut director, mut host) = empty_zone();
    for guild in 0..300 {
        host.places.insert(1000 + guild, [1e6, 0.0, 0.0]);
        director.add_player(1000 + guild, format!("guild {guild}").as_str()).unwrap();
    }
    for (own, other) in [(0, 1), (1, 40), (40, 41), (40, 290), (290, 291), (5, 5), (40, 40), (290, 290)] {
        let factions = [own, other].map(|guild| format!("guild {guild}"));
        let fought = fights(&mut director, &mut host, [&factions[0], &factions[1]], [500.0, 0.0, 0.0]);
        assert_eq!(fought, own != other, "{factions:?}");
    }
}

#[test]
fn a_faction_name_that_no_one_has_takes_no_memory() {
    let (mut director, mut host) = empty_zone();
    let mut held_after = |duels: std::ops::Range<u32>| {
        for duel in duels {
            director.set_faction(NPC, format!("duel {duel}").as_str());
            director.tick(&mut host, 0.05);
            director.drain_events().for_each(drop);
            host.calls.clear();
            host.moves.clear();
        }
        crate::memory::heap::usage().bytes
    };
    let early = held_after(1000..2000);
    assert!(held_after(2000..9000) <= early);
}
