//! A game's own nodes: a decorator that reads its data, and a task that sends it a command.

use aggro::prelude::*;
use aggro::testing::Sandbox;
use serde::{Deserialize, Serialize};

/// The game's own data. A real host offers it in `Host::lend`.
struct Moon {
    full: bool,
}

/// The game's own command. A real host takes it in `Host::command`.
struct PlaySound;

#[derive(Serialize, Deserialize)]
struct FullMoon;

impl Decorator for FullMoon {
    const NAME: &str = "FullMoon";
    type State = ();

    fn holds(&self, _: &(), cx: &mut Context) -> bool {
        cx.data::<Moon>().is_some_and(|moon| moon.full)
    }
}

/// The fields are the node's settings in RON.
#[derive(Serialize, Deserialize)]
struct Howl {
    seconds: f64,
    count_key: Key<i64>,
}

impl Task for Howl {
    const NAME: &str = "Howl";
    /// When this NPC's howl ends.
    type State = Time;

    fn start(&self, until: &mut Time, cx: &mut Context) -> Status {
        *until = cx.now().after(self.seconds);
        cx.set(self.count_key, cx.get(self.count_key) + 1);
        cx.command(PlaySound);
        Status::Running
    }

    fn tick(&self, until: &mut Time, cx: &mut Context) -> Status {
        if cx.now() < *until { Status::Running } else { Status::Success }
    }

    fn check(&self, checks: &mut Checks) {
        checks.range("seconds", self.seconds, 0.0..=10.0);
    }
}

const CONTENT: &str = r#"[
    Tree(name: "werewolf", blackboard: {"howls": Int(0)}, root: Selector(children: [
        Sequence(when: [FullMoon, Check(key: "howls", below: 2)], children: [
            Howl(seconds: 1.5, count_key: "howls"),
        ]),
        Wait(seconds: 60),
    ])),
    Npc(name: "werewolf", tree: "werewolf"),
]"#;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut loader = Loader::new();
    loader.registry().decorator::<FullMoon>().task::<Howl>();
    let mut sandbox = Sandbox::new(&loader.text("werewolf.ron", CONTENT).load()?)?;

    sandbox.add_npc("remus", "werewolf", [0.0; 3])?.run_for(2.0);
    sandbox.lend(None, Moon { full: true })?.run_for(5.0);
    print!("{}", sandbox.trace());
    Ok(())
}
