//! Speed, as ratios within one run. `docs/performance.md` gives the method.
//!
//! An argument runs only the measurements whose names contain it.

mod against_bonsai;
mod by_hand;
mod conditions;
mod engines;
#[allow(dead_code)]
mod heap;
mod large_files;
mod loading;
mod real_zone;
mod timing;
mod zone;

// The engines are private to the crate, and know nothing of the rest of it.
#[allow(dead_code)]
#[path = "../../src/base/random.rs"]
mod random;
#[allow(dead_code, unused_imports)]
#[path = "../../src/tree/mod.rs"]
mod tree;

use timing::{Side, assert_same_work, median, print, race};
use zone::{Directed, Plan, Zone};

fn engines() {
    let (mut flat, mut bonsai) =
        (engines::Treed::new(tree::Run::flat), engines::Treed::new(tree::Run::bonsai));
    let (mut machine, mut floor) = (engines::Machine::inlined(), engines::Machine::through_pointers());
    let times = race([&mut flat, &mut bonsai, &mut machine, &mut floor], 20);
    assert_same_work(&flat, &bonsai);
    assert_same_work(&flat, &machine);
    assert_same_work(&flat, &floor);
    print("bonsai_over_flat", times[1] / times[0]);
    print("flat_over_state_machine", times[0] / times[2]);
    print("leaf_calls_over_state_machine", times[3] / times[2]);
    for (name, time) in ["flat", "bonsai", "state_machine"].into_iter().zip(times) {
        print(&format!("{name}_think_ns"), time * 1e9 / engines::NPCS as f64);
    }
}

fn director() {
    let plan = Plan::awake(10_000);
    let (mut directed, mut by_hand) = (Directed::zone(plan), Zone::new(plan, by_hand::ByHand::new));
    let [director, hand] = race([&mut directed, &mut by_hand], 20);
    assert_same_work(&directed, &by_hand);
    print("director_over_state_machine", director / hand);
    print("director_think_ns", director * 1e9 / 1e4);
    print("hand_written_think_ns", hand * 1e9 / 1e4);
    print("fighting_percent", directed.minds.count(|npc| npc.target().is_some()) as f64 / 100.0);
}

fn growth() {
    let (mut small, mut large) = (Directed::zone(Plan::awake(10_000)), Directed::zone(Plan::awake(100_000)));
    let [few, many] = race([&mut small, &mut large], 10);
    print("growth_10x", many / few);
    let ticks: Vec<f64> = (0..1200).map(|_| large.tick() * 1e3).collect();
    print("tick_100k_median_ms", median(ticks.clone()));
    print("tick_100k_worst_ms", ticks.into_iter().fold(0.0, f64::max));
}

fn sleepers() {
    let alone = Plan { level_of_detail: true, ..Plan::awake(10_000) };
    let (mut few, mut many) = (Directed::zone(alone), Directed::zone(Plan { far_npcs: 990_000, ..alone }));
    let [awake, with_sleepers] = race([&mut few, &mut many], 20);
    assert_same_work(&few, &many);
    assert_eq!(many.minds.count(|npc| !npc.is_asleep()), 10_000);
    print("sleepers", with_sleepers / awake);
}

/// Two zones that share nothing, each on its own thread: the most that the machine gives two threads.
struct Apart([Zone<Directed>; 2]);

impl Side for Apart {
    fn round(&mut self) -> f64 {
        let [a, b] = &mut self.0;
        let (a, b) = rayon::join(|| a.round(), || b.round());
        a.max(b)
    }

    fn checksum(&self) -> u64 {
        self.0[1].checksum()
    }
}

fn threads() {
    let plan = Plan::awake(100_000);
    let (mut one, mut two) = (Directed::zone(plan), Directed::zone(Plan { parallel: true, ..plan }));
    let mut apart = Apart([Directed::zone(plan), Directed::zone(plan)]);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().expect("two threads");
    let [serial, parallel, both] = pool.install(|| race([&mut one, &mut two, &mut apart], 10));
    assert_same_work(&one, &two);
    assert_same_work(&one, &apart);
    print("two_threads", serial / parallel);
    print("two_separate_zones", 2.0 * serial / both);
}

/// The pool's thread does all that can go parallel, while the caller's sleeps. So the caller's processor time is the rest.
fn serial() {
    let plan = Plan::awake(100_000);
    let (mut one, mut shared) = (Directed::zone(plan), Directed::zone(Plan { parallel: true, ..plan }));
    race([&mut one, &mut shared], 10);
    assert_same_work(&one, &shared);
    let (whole, serial) = (one.minds.processor_time, shared.minds.processor_time);
    print("serial_percent", 100.0 * serial.thinking / whole.thinking);
    print(
        "serial_with_reports_percent",
        100.0 * (serial.thinking + serial.reports) / (whole.thinking + whole.reports),
    );
}

fn save() {
    let mut zone = real_zone::Directed::zone(real_zone::MOST_FACTIONS);
    (0..300).for_each(|_| _ = zone.round());
    let save = serde_json::to_string(&zone.minds.0.save().expect("a save")).expect("JSON");
    print("save_bytes_per_npc", save.len() as f64 / zone.minds.0.npcs().count() as f64);
}

fn bytes() {
    let mut zone = Directed::zone(Plan { players: 0, ..Plan::awake(100_000) });
    (0..50).for_each(|_| _ = zone.round());
    assert_eq!(zone.minds.count(|npc| npc.state() == aggro::NpcState::Patrol), 100_000);
    let held = heap::usage().bytes;
    drop(zone.minds);
    print("bytes_per_npc", (held - heap::usage().bytes) as f64 / 1e5);
}

fn definitions() {
    let runs = Vec::from_iter((0..5).map(|_| [3_000, 30_000].map(loading::load)));
    let [few, many] = &runs[0];
    print("definitions_10x_text", many.text_bytes as f64 / few.text_bytes as f64);
    print(
        "definitions_10x_time",
        median(runs.iter().map(|[few, many]| many.seconds / few.seconds).collect()),
    );
    print("definitions_10x_bytes", many.held_bytes as f64 / few.held_bytes as f64);
    print("definitions_10x_allocations", many.allocations as f64 / few.allocations as f64);
    print("definitions_30k_ms", median(runs.iter().map(|[_, many]| many.seconds * 1e3).collect()));
    print("definitions_30k_mb", many.held_bytes as f64 / 1e6);
    print("definitions_30k_text_mb", many.text_bytes as f64 / 1e6);
}

fn main() {
    let wanted = std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    let all: [(&str, fn()); 14] = [
        ("real_zone_over_hand", || real_zone::measure("real_zone", real_zone::MOST_FACTIONS)),
        ("real_zone_4_factions_over_hand", || real_zone::measure("real_zone_4_factions", 4)),
        ("hand_bonsai_over_director", against_bonsai::measure),
        ("bonsai_over_flat flat_over_state_machine", engines),
        ("director_over_state_machine", director),
        ("if_over_health_below", conditions::measure),
        ("growth_10x", growth),
        ("sleepers", sleepers),
        ("two_threads", threads),
        ("serial_percent", serial),
        ("bytes_per_npc", bytes),
        ("save_bytes_per_npc", save),
        ("load_over_file", large_files::measure),
        ("definitions_10x", definitions),
    ];
    all.into_iter().filter(|(names, _)| names.contains(&wanted)).for_each(|(_, measure)| measure());
}

/// Where the tests of the engines look for chance.
#[cfg(test)]
#[allow(unused_imports)]
mod base {
    pub(crate) use crate::random::Random;
}
