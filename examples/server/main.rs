//! A small game server on `hecs`, with paths from `pathfinding`. `docs/hosting.md` walks through it.
//!
//! Two scripted players stand in for the network, and it runs faster than real time.

mod game;
mod map;
mod save;
mod server;
#[cfg(test)]
mod tests;
mod walking;

use std::error::Error;

use aggro::prelude::*;
use glam::Vec3;
use hecs::Entity;

use game::Body;
use server::{Server, TICK};

const CONTENT: &str = include_str!("content.ron");

fn main() -> Result<(), Box<dyn Error>> {
    play(&mut |line| println!("{line}"))
}

fn play(say: &mut dyn FnMut(&str)) -> Result<(), Box<dyn Error>> {
    let content = Content::from_ron(CONTENT)?;
    let mut server = Server::new(content.clone())?;
    let ann = server.log_in("Ann", Vec3::new(3.0, 0.0, 2.0))?;
    let bo = server.log_in("Bo", Vec3::new(2.0, 0.0, 6.0))?;
    run(&mut server, say, 1.0, "Ann and Bo log in.");

    server.hurt(ann, find(&server, "hound")?, 10.0);
    run(&mut server, say, 0.5, "Ann shoots the hound through the north door.");
    server.game.map.shut_doors.insert('N');
    run(&mut server, say, 9.0, "She shuts the door, and it has to go round.");
    server.heal(bo, ann, 40.0);
    run(&mut server, say, 2.5, "Bo heals her, and that draws the hound.");

    let mut server = Server::load(content, &server.save()?)?;
    let [ann, bo, hound] = [find(&server, "Ann")?, find(&server, "Bo")?, find(&server, "hound")?];
    run(&mut server, say, 1.0, "The server saves and starts again, in mid-fight.");
    server.set_stealth(bo, true);
    run(&mut server, say, 16.0, "Bo slips into stealth, and leaves Ann to her fate.");

    server.resurrect(ann);
    server.set_stealth(bo, false);
    server.hurt(ann, hound, 100.0);
    run(&mut server, say, 1.0, "Ann rises, and has her revenge.");
    server.remove(ann);
    server.remove(bo);
    run(&mut server, say, 8.0, "They log out.");
    Ok(())
}

fn find(server: &Server, name: &str) -> Result<Entity, String> {
    let mut bodies = server.game.world.query::<(Entity, &Body)>();
    let found = bodies.iter().find(|(_, body)| body.name == name);
    found.map(|(entity, _)| entity).ok_or(format!("{name} is not in the world"))
}

fn run(server: &mut Server, say: &mut dyn FnMut(&str), seconds: f64, caption: &str) {
    say(caption);
    for _ in 0..(seconds / TICK).round() as u32 {
        for event in server.tick() {
            let body = |actor| server.game.world.get::<&Body>(actor).ok();
            let name = |actor: Option<Entity>| {
                actor.and_then(body).map_or("no one".into(), |body| body.name.clone())
            };
            let what = match event.kind {
                EventKind::Spawn { .. } => "spawns".into(),
                EventKind::Target { target, .. } => format!("targets {}", name(target)),
                EventKind::Death { by, .. } => format!("is killed by {}", name(by)),
                EventKind::State { state, .. } => format!("is in state {state:?}"),
                _ => continue,
            };
            say(&format!("{:8.2} s  {} {what}", event.time.as_secs(), name(Some(event.actor))));
        }
    }
}
