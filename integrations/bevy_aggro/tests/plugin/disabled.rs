use bevy_aggro::aggro::{LevelOfDetail, NpcState, Progress};
use bevy_aggro::*;
use bevy_app::prelude::*;
use bevy_asset::AssetPlugin;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_time::{TimePlugin, TimeUpdateStrategy};

use crate::game::{Game, plugin};

#[test]
fn a_disabled_npc_does_nothing_and_goes_on_when_enabled() {
    let mut game = Game::new();
    let wolf = game.wolf(0.0);
    game.tick();
    game.world().entity_mut(wolf).insert(Disabled);
    let player = game.player(1.0);
    game.run(2.0);
    assert_eq!((game.target(wolf), game.log::<UseAbility>().len()), (None, 0));

    game.world().entity_mut(wolf).remove::<Disabled>();
    game.run(1.0);
    assert_eq!((game.target(wolf), game.log::<UseAbility>().len()), (Some(player), 1));
}

#[test]
fn a_disabled_player_is_dropped_and_is_not_noticed() {
    let mut game = Game::new();
    let (wolf, player) = game.fight(5.0);
    game.run(0.5);
    game.world().entity_mut(player).insert(Disabled);
    game.run(3.0);
    assert_eq!((game.target(wolf), game.state(wolf)), (None, NpcState::Idle));
    assert!(game.log::<UseAbility>().is_empty());

    game.world().entity_mut(player).remove::<Disabled>();
    game.run_until(1.0, |game| game.target(wolf) == Some(player));
}

#[test]
fn a_disabled_npc_is_dropped_by_those_who_fight_it() {
    let mut game = Game::with(plugin(), r#"Npc(name: "sheep", faction: "flock")"#);
    let (wolf, sheep) = (game.wolf(0.0), game.spawn(Npc::new("sheep"), 5.0));
    game.run_until(1.0, |game| game.target(wolf) == Some(sheep));
    game.world().entity_mut(sheep).insert(Disabled);
    game.run(3.0);
    assert_eq!((game.target(wolf), game.state(wolf)), (None, NpcState::Idle));
}

#[test]
fn a_games_own_disabling_component_counts() {
    #[derive(Component)]
    struct Pooled;

    let mut game = Game::new();
    game.world().register_disabling_component::<Pooled>();
    let (wolf, player) = game.fight(5.0);
    game.world().entity_mut(player).insert(Pooled);
    game.run_until(1.0, |game| game.target(wolf).is_none());
}

#[test]
fn an_npc_from_a_pool_has_its_home_where_it_is_enabled() {
    let mut game = Game::new();
    let wolf = game.spawn((Npc::new("wolf"), Disabled), 0.0);
    game.run(1.0);
    assert!(!game.aggro().contains(wolf));
    game.put(wolf, Vec3::X * 70.0);
    game.world().entity_mut(wolf).remove::<Disabled>();
    game.tick();
    assert_eq!(game.aggro().npc(wolf).unwrap().anchor().0, [70.0, 0.0, 0.0]);
    assert_eq!(game.problems(), [""; 0]);
}

#[test]
fn an_entity_that_was_disabled_before_the_plugin_came_is_found() {
    let mut app = App::new();
    let player = app.world_mut().spawn((Player::default(), Disabled)).id();
    app.add_plugins((TaskPoolPlugin::default(), TimePlugin, AssetPlugin::default(), AggroPlugin::default()));
    app.insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
    app.world_mut().entity_mut(player).remove::<Disabled>();
    app.update();
    app.update();
    assert!(app.world().resource::<Aggro>().is_player(player));
}

#[test]
fn a_disabled_spawner_makes_no_one_and_keeps_its_count() {
    let mut game = Game::new();
    let den = game.spawn(NpcSpawner::point("wolf"), 0.0);
    game.tick();
    let wolf = game.aggro().npcs().next().unwrap().id();
    game.world().entity_mut(den).insert(Disabled);
    game.world().despawn(wolf);
    game.run(10.0);
    assert_eq!(game.aggro().npcs().count(), 0);

    game.world().entity_mut(den).remove::<Disabled>();
    game.run(10.0);
    assert_eq!(game.aggro().npcs().count(), 1);
}

#[test]
fn an_order_removed_from_a_disabled_npc_is_failed() {
    let mut game = Game::new();
    let (wolf, _) = game.fight(20.0);
    game.run(0.5);
    let ticket = game.get::<MoveOrder>(wolf).unwrap().ticket();
    game.world().entity_mut(wolf).insert(Disabled).remove::<MoveOrder>();
    let mut reports = game.world().resource_mut::<Messages<ProgressReport>>();
    assert!(reports.drain().any(|report| (report.ticket, report.progress) == (ticket, Progress::Failed)));
}

#[test]
fn a_sleeper_that_is_moved_while_disabled_wakes_in_its_new_place() {
    let plugin = plugin().with_settings(|settings| settings.level_of_detail = Some(LevelOfDetail::default()));
    let mut game = Game::with(plugin, "[]");
    let (wolf, player) = (game.wolf(5000.0), game.player(0.0));
    game.run(2.0);
    assert!(game.aggro().npc(wolf).unwrap().is_asleep());
    game.world().entity_mut(wolf).insert(Disabled);
    game.put(wolf, Vec3::X * 5.0);
    game.run(1.0);
    game.world().entity_mut(wolf).remove::<Disabled>();
    game.tick();
    let npc = game.aggro().npc(wolf).unwrap();
    assert!(!npc.is_asleep() && Vec3::from(npc.position()).distance(game.at(player)) < 6.0);
}

#[test]
fn a_disabled_players_poison_hurts_but_makes_no_target() {
    let mut game = Game::new();
    let (wolf, player) = (game.wolf(0.0), game.player(20.0));
    game.tick();
    game.world().entity_mut(player).insert(Disabled);
    game.send(Damage::new(player, wolf, 10.0));
    // A source that is out of the world is forgotten at once, and the reset that follows heals the wolf.
    let changes: Vec<_> = game.log::<HealthChanged>().iter().map(|change| change.amount).collect();
    assert_eq!((changes, game.target(wolf)), (vec![-10.0, 10.0], None));
    assert!(game.saw(wolf, |kind| matches!(kind, aggro::EventKind::ResetBegin)));
}

#[test]
fn a_kill_counts_when_the_body_goes_to_a_pool_in_the_same_frame() {
    let mut game = Game::new();
    let (wolf, player) = game.fight(5.0);
    game.world().entity_mut(wolf).insert(Disabled);
    game.send(Kill::new(player, wolf));
    assert_eq!(game.state(wolf), NpcState::Dead);
}
