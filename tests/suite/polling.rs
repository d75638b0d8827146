//! A guard that never allows skipping is asked at each think, and the rest of the think is still skipped.

use std::cell::Cell;

use aggro::prelude::*;
use aggro::{Engine, EventFilter, EventKind};
use serde::{Deserialize, Serialize};

use crate::puppet::*;
use crate::stage::*;

thread_local! {
    static ASKED: Cell<u32> = const { Cell::new(0) };
    static TICKED: Cell<u32> = const { Cell::new(0) };
}

/// Holds while the place that the host lends is east of `x`. With `shouts`, it also emits then.
#[derive(Serialize, Deserialize)]
struct EastOf {
    x: f32,
    #[serde(default)]
    shouts: bool,
}

impl Decorator for EastOf {
    const NAME: &str = "EastOf";
    type State = ();

    fn holds(&self, _: &(), cx: &mut Context) -> bool {
        ASKED.set(ASKED.get() + 1);
        let is_east = cx.data::<[f32; 3]>().is_some_and(|at| at[0] > self.x);
        if is_east && self.shouts {
            cx.emit(&"shout".into());
        }
        is_east && !self.shouts
    }
}

#[derive(Serialize, Deserialize)]
struct Rest;

impl Task for Rest {
    const NAME: &str = "Rest";
    type State = ();

    fn tick(&self, _: &mut (), cx: &mut Context) -> Status {
        TICKED.set(TICKED.get() + 1);
        cx.allow_skipping(None);
        Status::Running
    }
}

fn start(branches: &str, engine: Engine) -> (Director<u32>, Puppet) {
    let mut loader = loader(&format!(
        r#"Tree(name: "t", root: Selector(children: [{branches}, Rest])), Npc(name: "n", tree: "t")"#
    ));
    loader.registry().decorator::<EastOf>().task::<Rest>();
    let mut settings = Settings::default();
    settings.engine = engine;
    settings.events = EventFilter::ALL;
    set_up_with(loader.load().unwrap(), settings, "n")
}

#[test]
fn a_guard_that_never_allows_skipping_costs_only_its_own_call() {
    let (mut director, mut host) = start("Sequence(when: [EastOf(x: 100)], children: [Rest])", Engine::Flat);
    for x in [0.0, 200.0, 0.0] {
        host.places.insert(NPC, [x, 0.0, 0.0]);
        host.run(&mut director, 1.0);
        ASKED.set(0);
        TICKED.set(0);
        host.run(&mut director, 2.0);
        assert_eq!((ASKED.get(), TICKED.get()), (10, 0), "at {x}");
    }
}

/// Many NPCs cross the guards' lines, each in its own rhythm. Returns every event, and how often guards were asked.
fn crowd(branches: &str, engine: Engine) -> (Vec<aggro::Event<u32>>, u32) {
    let (mut director, mut host) = start(branches, engine);
    for npc in 10..400 {
        host.places.insert(npc, [0.0; 3]);
        director.add_npc(&mut host, npc, "n").unwrap();
    }
    ASKED.set(0);
    for tick in 0..200 {
        for npc in 10..400 {
            host.places.insert(npc, [((tick + npc) / (9 + npc % 23) % 4 * 100) as f32, 0.0, 0.0]);
        }
        director.tick(&mut host, 0.05);
    }
    (director.drain_events().collect(), ASKED.get())
}

/// The bonsai engine skips nothing.
#[test]
fn polled_guards_are_asked_as_often_as_in_whole_thinks_and_give_the_same_events_in_npc_order() {
    for branches in [
        r#"Sequence(when: [EastOf(x: 250)], children: [Emit(name: "far"), Rest]),
            Sequence(when: [EastOf(x: 50), Not(EastOf(x: 150))], children: [Emit(name: "near"), Rest])"#,
        r#"Sequence(when: [EastOf(x: 150, shouts: true)], children: [Rest]),
            Sequence(when: [EastOf(x: 50)], children: [Emit(name: "near"), Rest])"#,
        r#"Sequence(when: [EastOf(x: 50), Cooldown(seconds: 1)], children: [Emit(name: "bell")])"#,
        r#"Sequence(when: [EastOf(x: 50), Every(seconds: 0.5)], children: [Emit(name: "try"), Fail])"#,
    ] {
        let (events, asked) = crowd(branches, Engine::Flat);
        let emits =
            Vec::from_iter(events.iter().filter(|event| matches!(event.kind, EventKind::Emit { .. })));
        assert!(emits.len() > 500, "{branches}");
        assert!(emits.is_sorted_by_key(|event| (event.time, event.actor)), "{branches}");
        let (unskipped, asked_unskipped) = crowd(branches, Engine::Bonsai);
        assert!(events == unskipped, "{branches}");
        assert_eq!(asked, asked_unskipped, "{branches}");
    }
}
