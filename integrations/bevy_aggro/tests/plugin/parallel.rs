use std::collections::HashSet;
use std::sync::{Arc, Mutex};
use std::thread::{self, ThreadId};

use bevy_aggro::*;
use bevy_ecs::prelude::*;

use crate::game::{Game, plugin};

#[derive(Clone, Default)]
struct ThreadLog(Arc<Mutex<HashSet<ThreadId>>>);

impl Senses for ThreadLog {
    fn can_sense(&self, _: &World, _: Entity, _: Entity) -> bool {
        self.0.lock().unwrap().insert(thread::current().id());
        true
    }
}

/// Returns all that happened, and whether any of the thinking was on another thread.
fn brawl(plugin: AggroPlugin) -> (Vec<String>, bool) {
    let threads = ThreadLog::default();
    let mut game = Game::with(plugin.with_senses(threads.clone()), "[]");
    for place in 0..100 {
        game.wolf(place as f32);
    }
    for place in 0..10 {
        game.player(place as f32 * 10.5);
    }
    game.run(3.0);
    assert_eq!(game.log::<UseAbility>().len(), 100);
    let events = game.log::<AggroEvent>().iter().map(|event| format!("{event:?}"));
    let uses = game.log::<UseAbility>().iter().map(|used| format!("{used:?}"));
    let used_other_threads = threads.0.lock().unwrap().iter().any(|&id| id != thread::current().id());
    (events.chain(uses).collect(), used_other_threads)
}

#[test]
fn thinking_on_other_threads_gives_the_same_fight() {
    let (serial, serial_used_threads) = brawl(plugin());
    let (parallel, parallel_used_threads) = brawl(plugin().with_parallel_thinking());
    assert_eq!(serial, parallel);
    assert_eq!((serial_used_threads, parallel_used_threads), (false, true));
}
