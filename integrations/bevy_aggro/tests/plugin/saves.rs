use bevy_aggro::aggro::{Difficulty, Error, NpcState, Progress, Tier};
use bevy_aggro::*;
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;

use crate::game::{Game, plugin};
use crate::scene::Scene;

/// Saves by way of text, as to a file.
fn save(game: &mut Game) -> AggroSave {
    let text = ron::to_string(&AggroSave::capture(game.world()).unwrap()).unwrap();
    ron::from_str(&text).unwrap()
}

/// A new app that has loaded the old one's entities and minds.
fn restart(old: &mut Game) -> (Game, EntityHashMap<Entity>) {
    let save = save(old);
    let mut game = Game::new();
    let map = Scene::of(old.world()).write_to(game.world());
    save.restore(game.world(), |saved| map.get(&saved).copied()).unwrap();
    (game, map)
}

fn spawned_by(game: &Game, spawner: Entity) -> Vec<Entity> {
    let name = game.app.world().resource::<SpawnerNames>().name_of(spawner).unwrap();
    game.aggro().spawned_by(name).collect()
}

#[test]
fn a_chase_goes_on_after_a_restart() {
    let mut old = Game::new();
    let (wolf, player) = old.fight(20.0);
    old.run(1.0);
    let (mut game, map) = restart(&mut old);
    let (new_wolf, new_player) = (map[&wolf], map[&player]);
    assert_ne!(new_wolf, wolf);
    old.run(1.0);
    game.run(1.0);
    assert_eq!((game.at(new_wolf), game.health(new_wolf)), (old.at(wolf), 190.0));
    assert_eq!(
        (game.threat(new_wolf, new_player), game.aggro().now()),
        (old.threat(wolf, player), old.aggro().now())
    );
    assert_eq!(game.aggro().npc(new_wolf).unwrap().anchor().0, [0.0; 3]);
    game.run_until(5.0, |game| !game.log::<UseAbility>().is_empty());
}

#[test]
fn a_bare_npc_is_equipped_as_it_was_and_its_broken_cast_is_tried_again() {
    let mut old = Game::new();
    let mut hard = Difficulty::default();
    hard.tier = Tier::Hard;
    Aggro::with_host(old.world(), |director, host| director.set_difficulty(host, hard));
    let (wolf, player) = old.fight(1.0);
    old.run(1.0);
    assert_eq!(old.log::<UseAbility>().len(), 1);

    let mut game = Game::new();
    let (new_player, new_wolf) = (game.player(1.0), game.wolf(0.0));
    let map = EntityHashMap::from([(wolf, new_wolf), (player, new_player)]);
    save(&mut old).restore(game.world(), |saved| map.get(&saved).copied()).unwrap();
    let attack_power = game.get::<Equipped>(new_wolf).unwrap().attribute("attack_power");
    assert_eq!((game.health(new_wolf), attack_power), (400.0, Some(18.0)));
    assert_eq!(game.threat(new_wolf, new_player), old.threat(wolf, player));
    game.run(1.0);
    assert_eq!(game.log::<UseAbility>().len(), 1);
}

#[test]
fn spawners_keep_their_npcs_and_their_timers_through_two_restarts() {
    let mut old = Game::new();
    let dens = [0.0, 50.0].map(|x| old.spawn(NpcSpawner::point("wolf"), x));
    old.tick();
    let [living, dead] = dens.map(|den| spawned_by(&old, den)[0]);
    old.send(Kill::new(None, dead));
    old.run(2.0);

    let (mut between, first) = restart(&mut old);
    between.tick();
    let (mut game, second) = restart(&mut between);
    let now = |entity| second[&first[&entity]];
    game.run(0.5);
    assert_eq!(dens.map(|den| spawned_by(&game, now(den))), [vec![now(living)], vec![]]);
    assert_eq!((game.state(now(dead)), game.health(now(dead))), (NpcState::Dead, 0.0));
    game.run(1.0);
    let [cub] = spawned_by(&game, now(dens[1])).try_into().unwrap();
    assert_eq!((game.get::<Spawned>(cub).unwrap().spawner, game.at(cub).x), (Some(now(dens[1])), 50.0));

    game.run(10.0);
    assert_eq!((game.aggro().spawners().count(), game.npcs().len()), (2, 3));
    game.world().despawn(now(dens[0]));
    game.tick();
    assert_eq!(game.aggro().spawners().count(), 1);
}

#[test]
fn a_new_spawner_with_a_saved_ones_old_id_is_another_spawner() {
    let mut old = Game::new();
    let den = old.spawn(NpcSpawner::point("wolf"), 0.0);
    let save = save(&mut old);

    let mut game = Game::new();
    let [newcomer, new_den] = [50.0, 0.0].map(|x| game.spawn(NpcSpawner::point("wolf"), x));
    assert_eq!(newcomer, den);
    save.restore(game.world(), |_| Some(new_den)).unwrap();
    game.run(1.0);
    assert_eq!([newcomer, new_den].map(|den| game.at(spawned_by(&game, den)[0]).x), [50.0, 0.0]);
}

#[test]
fn a_spawner_whose_entity_is_gone_is_not_restored() {
    let mut old = Game::new();
    old.spawn(NpcSpawner::point("wolf"), 0.0);
    old.tick();
    let mut game = Game::new();
    save(&mut old).restore(game.world(), |_| None).unwrap();
    game.run(5.0);
    assert_eq!((game.aggro().spawners().count(), game.npcs().len()), (0, 0));
}

#[test]
fn a_level_that_ran_before_the_restore_is_not_doubled() {
    let mut old = Game::new();
    let den = old.spawn(NpcSpawner::point("wolf"), 0.0);
    old.tick();
    let wolf = old.npcs()[0];

    let mut game = Game::new();
    let (latecomer, new_den) = (game.wolf(100.0), game.spawn(NpcSpawner::point("wolf"), 0.0));
    game.run(1.0);
    let early_wolf = spawned_by(&game, new_den)[0];
    let new_wolf = game.wolf(0.0);
    let map = EntityHashMap::from([(den, new_den), (wolf, new_wolf)]);
    save(&mut old).restore(game.world(), |saved| map.get(&saved).copied()).unwrap();
    game.run(5.0);
    assert_eq!((game.npcs(), spawned_by(&game, new_den)), (vec![new_wolf, latecomer], vec![new_wolf]));
    assert!(game.world().get_entity(early_wolf).is_err());
}

#[test]
fn a_quick_load_cancels_casts_raises_the_dead_and_drops_waiting_messages() {
    let mut game = Game::new();
    let (wolf, player) = game.fight(5.0);
    let other = game.wolf(100.0);
    let threat = game.threat(wolf, player);
    let save = save(&mut game);
    game.send(Kill::new(None, other));
    game.run_until(3.0, |game| !game.log::<UseAbility>().is_empty());
    let ticket = game.log::<UseAbility>()[0].ticket;
    game.world().write_message(Damage::new(player, wolf, 50.0));
    game.world().write_message(ProgressReport::new(ticket, Progress::Done));

    save.restore(game.world(), Some).unwrap();
    assert_eq!(game.threat(wolf, player), threat);
    game.tick();
    assert_eq!(Vec::from_iter(game.log::<CancelAbility>().iter().map(|cancel| cancel.ticket)), [ticket]);
    assert_eq!((game.health(wolf), game.target(wolf)), (190.0, Some(player)));
    assert_eq!((game.state(other), game.health(other)), (NpcState::Idle, 200.0));
    assert!(game.get::<Dead>(other).is_none());
}

#[test]
fn a_blow_that_was_waiting_is_in_the_save() {
    let mut old = Game::new();
    let (wolf, player) = old.fight(20.0);
    old.world().write_message(Damage::new(player, wolf, 30.0));
    let (game, map) = restart(&mut old);
    assert_eq!((game.health(map[&wolf]), game.threat(map[&wolf], map[&player])), (160.0, 40.0));
    old.tick();
    assert_eq!(old.health(wolf), 160.0);
}

#[test]
fn an_entity_that_is_now_something_else_starts_afresh() {
    let mut old = Game::new();
    let (wolf, _) = old.fight(20.0);
    let mut game = Game::with(plugin(), r#"Npc(name: "sheep")"#);
    let sheep = game.spawn(Npc::new("sheep"), 0.0);
    save(&mut old).restore(game.world(), |saved| (saved == wolf).then_some(sheep)).unwrap();
    game.tick();
    assert_eq!(game.aggro().npc(sheep).unwrap().definition().name(), "sheep");
}

#[test]
fn a_pending_spawn_is_asked_for_again() {
    let mut game = Game::with(plugin().without_spawning(), "[]");
    game.spawn(NpcSpawner::point("wolf"), 0.0);
    game.tick();
    save(&mut game).restore(game.world(), Some).unwrap();
    game.run(1.5);
    assert_eq!(game.log::<SpawnRequest>().len(), 2);
}

#[test]
fn a_save_that_cannot_be_restored_says_why_and_changes_nothing() {
    let mut old = Game::with(plugin(), r#"Npc(name: "sheep")"#);
    old.spawn(Npc::new("sheep"), 0.0);
    let save = save(&mut old);
    let early = save.restore(Game::unloaded(plugin(), "[]").world(), Some).unwrap_err();
    assert!(early.to_string().contains("ContentLoaded"), "{early}");

    let mut game = Game::new();
    let (wolf, player) = game.fight(20.0);
    assert!(matches!(save.restore(game.world(), Some), Err(Error::InUse(why)) if why.contains("sheep")));
    let corrupt: AggroSave = ron::from_str(&ron::to_string(&save).unwrap().replace("sheep", "wolf")).unwrap();
    assert!(matches!(corrupt.restore(game.world(), Some), Err(Error::CorruptSave(_))));
    game.run(1.0);
    assert!(game.target(wolf) == Some(player) && game.at(wolf).x > 3.0);
}
