//! An expression against the node that asks the same.

use std::time::Instant;

use aggro::EventFilter;
use aggro::prelude::*;

use crate::against_bonsai::Game;
use crate::{Side, heap, print, race};

const NPCS: u32 = 1_000;
/// So many that the conditions are nearly all of a think.
const CONDITIONS: usize = 100;

struct Asking(Game, Director<u32>);

impl Asking {
    fn new(condition: &str) -> Asking {
        let branches =
            format!("Sequence(when: [{condition}], children: [Wait(seconds: 9)]),").repeat(CONDITIONS);
        let text = format!(
            r#"[Tree(name: "t", root: Selector(children: [{branches}])), Npc(name: "n", tree: "t")]"#
        );
        let mut settings = Settings::default();
        settings.events = EventFilter::NONE;
        let content = Loader::new().text("asking.ron", &text).load().expect("content");
        let (mut game, mut director) = (Game::new(), Director::new(content, settings).expect("settings"));
        for id in 0..NPCS {
            director.add_npc(&mut game, id, "n").expect("a new id");
        }
        Asking(game, director)
    }
}

impl Side for Asking {
    fn round(&mut self) -> f64 {
        let started = Instant::now();
        self.1.tick(&mut self.0, 0.2);
        started.elapsed().as_secs_f64()
    }

    fn checksum(&self) -> u64 {
        self.1.npcs().count() as u64
    }
}

pub fn measure() {
    let (mut expression, mut node) =
        (Asking::new(r#"If("health(Me) < 0.5")"#), Asking::new("HealthBelow(fraction: 0.5)"));
    let [with_if, with_node] = race([&mut expression, &mut node], 10);
    print("if_over_health_below", with_if / with_node);
    print("health_below_ns", with_node * 1e9 / f64::from(NPCS) / CONDITIONS as f64);
    let before = heap::usage().allocations;
    (0..100).for_each(|_| _ = expression.round());
    print("if_allocations", (heap::usage().allocations - before) as f64);
}
