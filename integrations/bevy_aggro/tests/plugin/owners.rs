use bevy_aggro::*;
use bevy_ecs::prelude::*;

use crate::game::{Game, plugin};
use crate::scene::Scene;

fn owner_of(game: &Game, pet: Entity) -> Option<Entity> {
    game.aggro().npc(pet).unwrap().owner()
}

#[test]
fn a_pet_that_is_spawned_with_its_owner_joins_its_fight() {
    let mut game = Game::new();
    let (pet, hunter, prey) = (game.wolf(1.0), game.player(0.0), game.wolf(20.0));
    game.world().entity_mut(pet).insert(Owner(hunter));
    game.send(Damage::new(hunter, prey, 10.0));
    game.run(0.5);
    assert_eq!((game.aggro().faction_of(pet), game.target(pet)), (Some("players"), Some(prey)));

    game.world().entity_mut(pet).remove::<Owner>();
    game.tick();
    assert_eq!(owner_of(&game, pet), None);
}

#[test]
fn a_pet_waits_for_content_and_for_its_owner_and_outlasts_fresh_starts() {
    let mut game = Game::unloaded(plugin(), "[]");
    let hunter = game.spawn((), 0.0);
    let pet = game.spawn((Npc::new("wolf"), Owner(hunter)), 1.0);
    let mut game = game.loaded();
    game.tick();
    assert_eq!(owner_of(&game, pet), None);
    for _ in 0..2 {
        game.world().entity_mut(hunter).insert(Player::new("players"));
        game.tick();
        assert_eq!(owner_of(&game, pet), Some(hunter));
        game.world().entity_mut(pet).insert(Npc::new("wolf"));
        game.tick();
        assert_eq!(owner_of(&game, pet), Some(hunter));
    }
    game.world().despawn(hunter);
    game.tick();
    assert_eq!((owner_of(&game, pet), game.problems().len()), (None, 0));
}

#[test]
fn a_ring_of_owners_is_refused_once() {
    let mut game = Game::new();
    let first = game.wolf(0.0);
    let second = game.spawn((Npc::new("wolf"), Owner(first)), 1.0);
    game.tick();
    game.world().entity_mut(first).insert(Owner(second));
    game.run(0.5);
    let [problem] = game.problems().try_into().unwrap();
    assert!(problem.contains("ring of owners"), "{problem}");
    assert_eq!((game.get::<Owner>(first), owner_of(&game, second)), (None, Some(first)));
}

#[test]
fn a_pet_keeps_its_owner_through_a_scene_and_through_a_save() {
    let mut old = Game::new();
    let hunter = old.player(0.0);
    let pet = old.spawn((Npc::new("wolf"), Owner(hunter)), 1.0);
    let save = AggroSave::capture(old.world()).unwrap();
    for is_restored in [false, true] {
        let mut game = Game::new();
        let map = Scene::of(old.world()).write_to(game.world());
        if is_restored {
            save.restore(game.world(), |saved| map.get(&saved).copied()).unwrap();
        } else {
            game.tick();
        }
        assert_eq!(owner_of(&game, map[&pet]), Some(map[&hunter]));
    }
}

#[test]
fn a_pet_ignores_its_owner_s_stray_blow_and_is_brought_to_her_from_afar() {
    let mut game = Game::new();
    let hunter = game.player(2.0);
    let pet = game.spawn((Npc::new("wolf"), Owner(hunter)), 0.0);
    game.run(0.5);
    game.send(Damage::new(hunter, pet, 5.0));
    game.run(1.0);
    assert_eq!((game.target(pet), game.health(pet)), (None, 195.0));
    game.put(hunter, bevy_math::Vec3::X * 500.0);
    game.run(1.0);
    assert!(game.at(pet).distance(game.at(hunter)) < 5.0, "{}", game.at(pet));
}
