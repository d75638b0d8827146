//! What guards learn from the world.

use bevy_aggro::aggro::EventKind;
use bevy_aggro::*;
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_transform::components::Transform;

use crate::game::{Game, plugin};

#[derive(Component)]
struct Cursed;

#[derive(Component)]
struct Haste(f64);

#[derive(Resource)]
struct Fog;

struct Rules;

impl Senses for Rules {
    fn has_tag(&self, world: &World, actor: Entity, tag: &str) -> bool {
        tag == "cursed" && world.get::<Cursed>(actor).is_some()
    }

    fn stat(&self, world: &World, actor: Entity, name: &str) -> Option<f64> {
        world.get::<Haste>(actor).filter(|_| name == "speed").map(|haste| haste.0)
    }

    fn is_line_clear(&self, world: &World, from: Vec3, to: Vec3) -> bool {
        !world.contains_resource::<Fog>() || from.distance(to) < 5.0
    }
}

/// Checks that a guard is false for a wolf at the origin, and true after a change.
#[track_caller]
fn holds_only_after(guard: &str, change: impl FnOnce(&mut Game, Entity)) {
    let content = format!(
        r#"[
            Tree(name: "ask", blackboard: {{"spot": Vector(9, 0, 0)}}, root: Selector(children: [
                Sequence(when: [{guard}], children: [Emit(name: "yes"), Wait(seconds: 60)]),
                Wait(seconds: 0.1),
            ])),
            Npc(name: "asker", extends: "wolf", tree: "ask"),
        ]"#
    );
    let mut game = Game::with(plugin().with_senses(Rules), &content);
    let npc = game.spawn(Npc::new("asker"), 0.0);
    let has_held = |game: &Game| game.saw(npc, |kind| matches!(kind, EventKind::Emit { .. }));
    game.run(1.0);
    assert!(!has_held(&game));
    change(&mut game, npc);
    game.run_until(1.0, has_held);
}

#[test]
fn tags_are_the_games() {
    holds_only_after(r#"HasTag(tag: "cursed")"#, |game, npc| {
        game.world().entity_mut(npc).insert(Cursed);
    });
}

#[test]
fn a_stat_is_the_equipped_attribute_until_the_game_has_its_own() {
    holds_only_after(r#"Not(Stat(name: "speed", equals: 4))"#, |game, npc| {
        game.world().entity_mut(npc).insert(Haste(6.0));
    });
}

#[test]
fn the_health_stat_is_what_is_left() {
    holds_only_after(r#"Stat(name: "health", equals: 150)"#, |game, npc| {
        game.world().get_mut::<Health>(npc).unwrap().set(150.0);
    });
}

#[test]
fn the_game_says_whether_a_place_can_be_seen() {
    holds_only_after(r#"Not(CanSee(target_key: "spot"))"#, |game, _| game.world().insert_resource(Fog));
}

#[test]
fn a_cone_turns_with_the_transform() {
    holds_only_after(r#"TargetInCone(degrees: 30, target_key: "spot")"#, |game, npc| {
        game.world().get_mut::<Transform>(npc).unwrap().look_to(Vec3::X, Vec3::Y);
    });
}
