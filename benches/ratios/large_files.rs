//! Files of the largest size that loads, each made of one kind of thing.

use aggro::Loader;

use super::{heap, print};

const BYTES: usize = (16 << 20) - 1000;
const WOLF: &str = r#"Tree(name: "t", root: Patrol), Npc(name: "wolf", tree: "t"),"#;

fn filled(head: &str, item: impl Fn(usize) -> String, tail: &str) -> String {
    let mut text = format!("[{WOLF}{head}");
    for index in 0.. {
        if text.len() > BYTES {
            break;
        }
        text += &item(index);
    }
    text + tail + "]"
}

fn place(index: usize) -> String {
    let [x, y, z] = [7919.37, 104.729, 13.13].map(|step| (index as f64 * step) % 90_000.0);
    format!("({x:.2}, {y:.2}, {z:.2})")
}

fn measure_one(name: &str, text: &str) {
    let peak = heap::peak_of(|| drop(Loader::new().text("large.ron", text).load().expect("valid content")));
    print(&format!("load_over_file_{name}"), peak as f64 / text.len() as f64);
}

pub fn measure() {
    let spawn =
        |index| format!("(name: \"s{index}\", npc: \"wolf\", at: {}, respawn_time: 300),\n", place(index));
    measure_one("spawn_points", &filled(r#"Zone(name: "z", spawn_points: ["#, spawn, "])"));

    let route = |index: usize| {
        let points = String::from_iter((0..20).map(|point| place(index * 20 + point) + ", "));
        format!("\"r{index}\": [{points}],\n")
    };
    measure_one("routes", &filled(r#"Zone(name: "z", routes: {"#, route, "})"));

    let definition = |index| {
        format!(
            r#"Npc(name: "n{index}", extends: "wolf", faction: "beasts", abilities: ["bite"], attributes: {{"health": 100}}),"#
        )
    };
    measure_one("definitions", &filled("", definition, ""));

    let tree = |index| {
        format!(
            r#"Tree(name: "t{index}", root: Selector(services: [UpdateThreat, CheckLeash], children: [
    Sequence(when: [IsLeashing], children: [ReturnToSpawn]),
    Sequence(when: [HasThreat], children: [MoveToTarget, Wait(seconds: 1)]),
    Patrol,
])),"#
        )
    };
    measure_one("trees", &filled("", tree, ""));
}
