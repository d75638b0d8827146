use aggro::LeashReason;

use super::*;
use crate::game::Cast;
use crate::map::cell_of;

/// A server in which Ann has just shot the hound from the other room.
fn pulled() -> (Server, Entity, Entity) {
    let mut server = Server::new(Content::from_ron(CONTENT).unwrap()).unwrap();
    let ann = server.log_in("Ann", Vec3::new(3.0, 0.0, 2.0)).unwrap();
    wait(&mut server, 1.0);
    let hound = find(&server, "hound").unwrap();
    server.hurt(ann, hound, 10.0);
    (server, ann, hound)
}

/// Returns the events, and where the hound was after each tick. It checks that it never jumps or enters a wall.
fn wait(server: &mut Server, seconds: f64) -> (Vec<EventKind<Entity>>, Vec<Vec3>) {
    let (mut events, mut trail) = (Vec::new(), Vec::<Vec3>::new());
    for _ in 0..(seconds / TICK).round() as u32 {
        events.extend(server.tick().into_iter().map(|event| event.kind));
        if let Some(at) = find(server, "hound").ok().and_then(|hound| server.game.at(hound)) {
            assert!(server.game.map.is_open(cell_of(at)), "in a wall at {at}");
            assert!(trail.last().is_none_or(|last| last.distance(at) < 0.5), "jumped to {at}");
            trail.push(at);
        }
    }
    (events, trail)
}

fn health(server: &Server, actor: Entity) -> f64 {
    server.game.world.get::<&Body>(actor).unwrap().health
}

#[test]
fn the_story_goes_as_its_captions_say() {
    let mut story = String::new();
    play(&mut |line| story += &format!("{line}\n")).unwrap();
    let mut rest = story.as_str();
    for next in [
        "hound spawns",
        "hound targets Ann",
        "Bo heals",
        "hound targets Bo",
        "The server saves",
        "Bo slips",
        "hound targets Ann",
        "Ann is killed by hound",
        "Ann rises",
        "hound is killed by Ann",
        "They log out",
        "hound spawns",
    ] {
        (_, rest) = rest.split_once(next).unwrap_or_else(|| panic!("no `{next}` in its place in:\n{story}"));
    }
}

#[test]
fn the_hound_waits_for_its_path_and_goes_round_a_door_that_shuts() {
    let (mut server, ann, _) = pulled();
    let (_, trail) = wait(&mut server, 0.7);
    assert!(trail[3].x == 12.0 && trail[13].x < 11.0, "{trail:?}");
    server.game.map.shut_doors.insert('N');
    let (_, trail) = wait(&mut server, 8.0);
    assert!(trail.iter().any(|&at| cell_of(at) == (7, 8)));
    assert!(health(&server, ann) < 100.0);
}

#[test]
fn shut_in_it_gives_up_and_heals() {
    let (mut server, ann, hound) = pulled();
    wait(&mut server, 0.7);
    server.game.map.shut_doors.extend(['N', 'S']);
    let (events, trail) = wait(&mut server, 15.0);
    assert!(
        events.iter().any(|kind| matches!(kind, EventKind::Leash { reason: LeashReason::Unreachable, .. }))
    );
    assert!(trail.last().unwrap().distance(trail[0].with_x(12.0)) < 1.1);
    assert_eq!([health(&server, ann), health(&server, hound)], [100.0; 2]);
}

#[test]
fn a_death_breaks_off_a_cast_and_the_corpse_is_cleared() {
    let (mut server, ann, hound) = pulled();
    wait(&mut server, 2.8);
    assert!(server.game.world.satisfies::<&Cast>(hound));
    server.hurt(ann, hound, 90.0);
    wait(&mut server, 4.0);
    assert_eq!(health(&server, ann), 100.0);
    assert!(!server.game.world.contains(hound) && !server.director.contains(hound));
}

#[test]
fn a_logout_sends_the_hound_home_on_foot() {
    let (mut server, ann, hound) = pulled();
    wait(&mut server, 3.0);
    server.remove(ann);
    let (_, trail) = wait(&mut server, 15.0);
    assert!(trail[0].x < 5.0 && trail.last().unwrap().x > 10.9);
    assert_eq!(server.director.npc(hound).unwrap().state(), NpcState::Idle);
}

#[test]
fn a_chase_goes_on_after_a_restart() {
    let (mut server, ..) = pulled();
    server.game.map.shut_doors.insert('N');
    wait(&mut server, 1.0);
    let mut server = Server::load(server.director.content().clone(), &server.save().unwrap()).unwrap();
    let [ann, hound] = ["Ann", "hound"].map(|name| find(&server, name).unwrap());
    assert_eq!((server.director.npc(hound).unwrap().target(), health(&server, hound)), (Some(ann), 90.0));
    let (events, trail) = wait(&mut server, 8.0);
    assert!(trail.iter().any(|&at| cell_of(at) == (7, 8)) && health(&server, ann) < 100.0);
    assert!(!events.iter().any(|kind| matches!(kind, EventKind::Spawn { .. })));
}
