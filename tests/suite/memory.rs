//! What a director allocates, by a counting allocator.

#[path = "../../benches/ratios/heap.rs"]
pub(crate) mod heap;
#[allow(dead_code)]
#[path = "../../benches/ratios/loading.rs"]
mod loading;

use aggro::prelude::*;
use aggro::{Factory, SpawnPoint, SpawnVolume, WaveMember};

use crate::puppet::*;
use crate::stage::content;

/// Every move and ability is done at the next tick. It never allocates.
struct Treadmill {
    places: Vec<[f32; 3]>,
    tickets: Vec<Ticket>,
}

impl Movement for Treadmill {
    type Id = usize;

    fn position(&self, actor: usize) -> Option<[f32; 3]> {
        Some(self.places[actor])
    }

    fn start_move(&mut self, npc: usize, order: &Move<usize>) -> Progress {
        self.places[npc] = match order.goal {
            Goal::Point(point) => point,
            Goal::Actor(actor) => self.places[actor],
        };
        self.tickets.push(order.ticket);
        Progress::Underway
    }

    fn stop(&mut self, _: usize) {}

    fn teleport(&mut self, _: usize, _: [f32; 3]) {}
}

impl Abilities for Treadmill {
    fn activate(
        &mut self,
        npc: usize,
        activation: &Activation<usize>,
        reports: &mut Reports<usize>,
    ) -> Progress {
        reports.damage(activation.target.unwrap(), npc, 5.0);
        self.tickets.push(activation.ticket);
        Progress::Underway
    }

    fn cancel(&mut self, _: usize, _: Ticket) {}
}

impl Host for Treadmill {}

#[test]
fn a_steady_tick_of_a_thousand_patrolling_and_fighting_npcs_allocates_nothing() {
    let content = content(r#"Npc(name: "n", extends: "scout", patrol: RandomRoam, roam_radius: 500)"#);
    let mut director = Director::new(content, Settings::default()).unwrap();
    let places = (0..1020).map(|id| [(id % 50) as f32 * 10_000.0, 0.0, 0.0]).collect();
    let mut host = Treadmill { places, tickets: Vec::with_capacity(2000) };
    for id in 0..1000 {
        let mut placement = Placement::new("n");
        placement.pack = (id % 2 == 0).then(|| format!("pack {}", id % 200));
        director.add_npc(&mut host, id, placement).unwrap();
    }
    (1000..1020).for_each(|id| director.add_player(id, "players").unwrap());
    let mut run = |ticks: u32| {
        let mut events = 0;
        for tick in 0..ticks {
            host.places[1000..].iter_mut().for_each(|place| place[1] = (tick % 20) as f32 * 40.0 - 400.0);
            host.tickets.drain(..).for_each(|ticket| director.report_progress(ticket, Progress::Done));
            director.tick(&mut host, 0.05);
            director.report_heal(1000, 1000, 5.0);
            events += director.drain_events().count();
        }
        events
    };
    run(200);
    let before = heap::usage().allocations;
    let events = run(200);
    assert_eq!(heap::usage().allocations - before, 0);
    assert!(events > 10_000);
    assert_eq!(
        [NpcState::Combat, NpcState::Patrol]
            .map(|state| director.npcs().filter(|npc| npc.state() == state).count()),
        [400, 600]
    );
}

#[test]
fn a_day_of_kills_and_respawns_keeps_every_cap_and_slot_and_grows_no_larger() {
    let items = r#"SpawnTable(name: "t", entries: [(npc: "orc"), (class: "Crate")]), Npc(name: "n", extends: "orc", respawn_time: 20, max_active: 4)"#;
    let (mut director, mut host) = set_up(content(items), "orc");
    let mut point = SpawnPoint::new("point", "n", [0.0; 3]);
    point.pack = Some("den".into());
    director.add_route("lane", &[[900.0, 0.0, 0.0]]).unwrap();
    director.add_spawner(point).unwrap();
    director.add_spawner(SpawnVolume::new("volume", "t", [0.0; 3], [900.0; 3])).unwrap();
    director.add_spawner(Factory::new("factory", "lane", [0.0; 3], vec![WaveMember::new("orc", 3)])).unwrap();
    let (caps, mut in_use, mut kills) =
        ([("point", 4), ("volume", 10), ("factory", 10)], Vec::with_capacity(24), 0);
    for _hour in 0..24 {
        for second in 0..3600 {
            // Each hour ends quietly, so that every slot can fill.
            let living: Vec<u32> =
                host.places.keys().copied().filter(|&id| id > NPC && second < 3400).collect();
            if let Some(&victim) = living.get(second * 7 % living.len().max(1)).filter(|_| second % 2 == 0) {
                director.report_damage(HERO, victim, 1.0);
                director.report_death(&mut host, victim, Some(HERO));
                director.remove(&mut host, victim);
                host.places.remove(&victim);
                kills += 1;
            }
            host.spawn_answer = (second % 11 == 0).then_some(aggro::Spawned::Refused);
            director.tick(&mut host, 1.0);
            director.drain_events().for_each(drop);
            (host.calls, host.moves, host.casts, host.spawns, host.facings) = Default::default();
            assert!(caps.iter().all(|&(name, cap)| director.active_count(name) <= cap));
        }
        assert!(caps.iter().all(|&(name, cap)| director.active_count(name) == cap));
        in_use.push(held_when_empty(&mut director, &mut host));
    }
    assert!(kills > 40_000);
    assert!(in_use[23] <= in_use[0], "{in_use:?}");
}

/// Kills everything first, since who happens to be alive differs from hour to hour.
fn held_when_empty(director: &mut Director<u32>, host: &mut Puppet) -> isize {
    for id in host.places.split_off(&(NPC + 1)).into_keys() {
        director.remove(host, id);
    }
    director.drain_events().for_each(drop);
    host.calls = Vec::new();
    host.places = host.places.iter().map(|(&id, &place)| (id, place)).collect();
    heap::usage().bytes
}

#[test]
fn ten_times_the_definitions_take_at_most_eleven_times_the_memory_and_allocations() {
    let [few, many] = [300, 3000].map(loading::load);
    assert!(many.held_bytes <= 11 * few.held_bytes, "{} against {}", many.held_bytes, few.held_bytes);
    assert!(many.allocations <= 11 * few.allocations, "{} against {}", many.allocations, few.allocations);
}

#[test]
fn loading_a_zone_holds_under_twenty_times_its_text() {
    let point = |index| format!(r#"(name: "point {index}", npc: "wolf", at: ({index}.5, 1204.25, 31.75)),"#);
    let points = String::from_iter((0..5000).map(point));
    let text = format!(
        r#"[Tree(name: "t", root: Patrol), Npc(name: "wolf", tree: "t"), Zone(name: "z", spawn_points: [{points}])]"#
    );
    let peak = heap::peak_of(|| drop(Content::from_ron(&text).unwrap()));
    assert!(peak < 20 * text.len() as isize, "{peak} bytes for {}", text.len());
}
