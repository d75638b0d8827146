//! What only a game's own host can bring about: silence, crowds and transfers.

use aggro::prelude::*;
use aggro::{Control, Spawned};

use super::cast_and;
use crate::puppet::*;

fn cast(items: &str) -> Content {
    cast_and(items).load().unwrap()
}

fn why(director: &Director<u32>) -> String {
    director.npc(NPC).unwrap().why(|id| id.to_string()).to_string()
}

#[test]
fn a_ticket_with_no_answer_is_told_and_can_time_out() {
    for (timeout, moves) in [(None, 1), (Some(2.0), 2)] {
        let mut settings = Settings::default();
        settings.ticket_timeout = timeout;
        let (mut director, mut host) = set_up_with(cast(""), settings, "orc");
        host.answer = Some(Progress::Pending);
        director.report_damage(HERO, NPC, 1.0);
        host.run(&mut director, 1.55);
        assert!(
            why(&director).contains("has not answered the ticket for its move in 1.50 s"),
            "{}",
            why(&director)
        );
        host.run(&mut director, 1.5);
        assert_eq!(host.moves.iter().filter(|order| order.goal == Goal::Actor(HERO)).count(), moves);
    }
}

#[test]
fn a_spawn_with_no_answer_is_asked_for_again() {
    let mut settings = Settings::default();
    settings.ticket_timeout = Some(2.0);
    let (mut director, mut host) = set_up_with(cast(""), settings, "post");
    host.spawn_answer = Some(Spawned::Pending);
    director.add_spawner(aggro::SpawnPoint::new("p", "post", [0.0; 3])).unwrap();
    host.run(&mut director, 4.0);
    assert_eq!(host.spawns.len(), 2);
}

#[test]
fn a_table_with_no_limit_holds_a_thousand_and_a_full_one_tells_of_evictions() {
    for (limit, entries, evicted) in [(0, 1000, 0), (32, 32, 968)] {
        let content = cast(&format!(r#"Npc(name: "n", extends: "orc", threat: (max_entries: {limit}))"#));
        let (mut director, mut host) = set_up(content, "n");
        for raider in 1000..2000 {
            host.places.insert(raider, [300.0, 0.0, 0.0]);
            director.add_player(raider, "players").unwrap();
            director.report_damage(raider, NPC, raider.into());
        }
        host.run(&mut director, 1.0);
        let stats = director.npc(NPC).unwrap().threat_stats();
        assert_eq!((stats.entries, stats.evicted, stats.top.unwrap().source), (entries, evicted, 1999));
        assert_eq!(why(&director).contains("has evicted 968"), evicted > 0);
    }
}

#[test]
fn a_source_that_cannot_be_sensed_counts_as_hidden() {
    let (mut director, mut host) = set_up(cast(""), "orc");
    host.unsensed = true;
    director.report_damage(HERO, NPC, 1.0);
    host.run(&mut director, 1.0);
    assert_eq!(director.npc(NPC).unwrap().threat()[0].standing, Standing::Hidden);
    assert_eq!(director.npc(NPC).unwrap().target(), None);
}

#[test]
fn a_ring_of_owners_is_refused() {
    let (mut director, mut host) = set_up(cast(""), "orc");
    host.places.insert(3, [0.0; 3]);
    director.add_npc(&mut host, 3, "orc").unwrap();
    director.set_owner(3, Some(NPC)).unwrap();
    assert!(director.set_owner(NPC, Some(3)).unwrap_err().to_string().contains("ring of owners"));
    assert!(director.set_owner(NPC, Some(NPC)).is_err());
    director.set_owner(NPC, Some(HERO)).unwrap();
    assert_eq!(director.faction_of(3), Some("players"));
}

#[test]
fn owners_leaders_claims_and_control_cross_in_any_order() {
    const ELDER: u32 = 3;
    const YOUNGER: u32 = 4;
    let content = cast(
        r#"Tree(name: "t", root: Claim(name: "stage", among: Pack, child: Wait(seconds: 99))), Npc(name: "n", tree: "t")"#,
    );
    for turn in 0..24 {
        let (mut from, mut host) = set_up(content.clone(), "orc");
        for member in [ELDER, YOUNGER] {
            let mut placement = Placement::new("n");
            placement.pack = Some("p".into());
            host.places.insert(member, [0.0; 3]);
            from.add_npc(&mut host, member, placement).unwrap();
            host.run(&mut from, 0.5);
        }
        from.set_owner(NPC, Some(HERO)).unwrap();
        from.set_control(NPC, Control::Rooted, 5.0);
        let mut to = Director::new(content.clone(), Settings::default()).unwrap();
        to.tick(&mut host, 100.0);
        let mut waiting = vec![HERO, NPC, ELDER, YOUNGER];
        let mut rest = turn;
        while !waiting.is_empty() {
            let count = waiting.len();
            let id = waiting.remove(rest % count);
            rest /= count;
            if id == HERO {
                from.remove(&mut host, id);
                to.add_player(id, "players").unwrap();
            } else {
                let transfer = from.hand_over(&mut host, id).unwrap();
                to.take_over(&mut host, id, &transfer, Some).unwrap();
            }
        }
        host.run(&mut to, 1.0);
        let npc = |id| to.npc(id).unwrap();
        assert_eq!(npc(NPC).owner(), Some(HERO), "order {turn}");
        assert_eq!(Vec::from_iter(npc(NPC).controls()), [(Control::Rooted, Time::from_secs(105.0))]);
        assert_eq!((npc(ELDER).leader(), npc(YOUNGER).leader()), (None, Some(ELDER)));
        assert_eq!((npc(ELDER).claims().count(), npc(YOUNGER).claims().count()), (1, 0));
    }
}

#[test]
fn a_stun_that_the_host_reports_from_within_an_ability_holds_for_its_time() {
    let (mut director, mut host) = set_up(cast(""), "orc");
    host.answer = Some(Progress::Done);
    host.recoil = Some(2.0);
    director.report_damage(HERO, NPC, 1.0);
    host.run(&mut director, 1.9);
    assert_eq!(host.casts.len(), 1);
    host.run(&mut director, 1.0);
    assert_eq!(host.casts.len(), 2);
}

#[test]
fn a_room_that_the_host_gives_a_pack_leashes_its_members() {
    let (mut director, mut host) = set_up(cast(""), "orc");
    let mut member = aggro::Placement::new("orc");
    member.pack = Some("den".into());
    host.places.insert(50, [0.0; 3]);
    director.add_npc(&mut host, 50, member).unwrap();
    let mut den = aggro::Pack::new("den");
    den.bounds = Some(aggro::Bounds::Polygon(vec![[0.0, 0.0]]));
    assert!(director.set_pack(den.clone()).is_err());
    den.bounds = Some(aggro::Bounds::Box { min: [-600.0; 2], max: [600.0; 2] });
    director.set_pack(den).unwrap();

    let states = [NPC, 50].map(|npc| {
        director.report_damage(HERO, npc, 1.0);
        host.run(&mut director, 0.5);
        host.places.extend([(npc, [700.0, 0.0, 0.0]), (HERO, [900.0, 0.0, 0.0])]);
        host.run(&mut director, 0.5);
        director.npc(npc).unwrap().state()
    });
    assert_eq!(states, [NpcState::Combat, NpcState::Leashing]);
}

#[test]
fn a_walker_turns_as_a_point_of_its_path_says() {
    let sentry = r#"Tree(name: "rounds", root: Patrol(mode: Once)), Npc(name: "sentry", tree: "rounds")"#;
    let (mut director, mut host) = set_up(cast(sentry), "sentry");
    let mut points = [300.0, 600.0].map(|x| aggro::PathPoint::from([x, 0.0, 0.0]));
    points[1].facing = Some(135.0);
    director.add_path("wall", &points).unwrap();
    let mut walker = aggro::Placement::new("sentry");
    walker.path = Some("wall".into());
    host.places.insert(50, [0.0; 3]);
    director.add_npc(&mut host, 50, walker).unwrap();
    host.answer = Some(Progress::Done);
    host.run(&mut director, 3.0);
    assert_eq!(host.facings, [135.0]);
}

#[test]
fn a_former_life_and_a_lost_path_cross_in_a_transfer() {
    const CHARMED: u32 = 3;
    let content = cast("");
    let (mut from, mut host) = set_up(content.clone(), "scout");
    let mut placement = Placement::new("orc");
    (placement.pack, placement.faction) = (Some("p".into()), Some("horde".into()));
    host.places.insert(CHARMED, [9000.0, 0.0, 0.0]);
    from.add_npc(&mut host, CHARMED, placement).unwrap();
    host.answer = Some(Progress::Failed);
    host.run(&mut from, 20.0);
    host.places.insert(4, [9000.0, 0.0, 0.0]);
    from.add_player(4, "players").unwrap();
    from.set_owner(CHARMED, Some(4)).unwrap();

    let mut to = Director::new(content, Settings::default()).unwrap();
    for player in [HERO, 4] {
        to.add_player(player, "players").unwrap();
    }
    for id in [NPC, CHARMED] {
        let transfer = from.hand_over(&mut host, id).unwrap();
        to.take_over(&mut host, id, &transfer, Some).unwrap();
    }
    host.run(&mut to, 2.0);
    assert_eq!((to.npc(NPC).unwrap().target(), to.faction_of(CHARMED)), (None, Some("players")));
    to.set_owner(CHARMED, None).unwrap();
    let mut recruit = Placement::new("orc");
    recruit.pack = Some("p".into());
    host.places.insert(5, [9000.0, 0.0, 0.0]);
    to.add_npc(&mut host, 5, recruit).unwrap();
    assert_eq!((to.faction_of(CHARMED), to.npc(5).unwrap().leader()), (Some("horde"), Some(CHARMED)));
    host.places.insert(HERO, [800.0, 0.0, 0.0]);
    host.run(&mut to, 0.5);
    assert_eq!(to.npc(NPC).unwrap().target(), Some(HERO));
}
