//! Reads the lines that Bevy would hand to its renderer.

use std::any::TypeId;

use bevy_aggro::aggro::{Bounds, Placement};
use bevy_aggro::*;
use bevy_app::Update;
use bevy_asset::Assets;
use bevy_camera::Camera;
use bevy_color::Color;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_gizmos::prelude::*;
use bevy_gizmos::{GizmoHandles, GizmoPlugin};
use bevy_math::{Isometry3d, Quat, Vec2, Vec3};
use bevy_transform::components::{GlobalTransform, Transform};

use crate::game::{Game, plugin};

const EXTRA: &str = r#"[
    Npc(name: "sentry", extends: "wolf", patrol: Waypoint),
    Tree(name: "watch", root: Sequence(services: [UpdateSight], children: [Wait(seconds: 60)])),
    Npc(name: "tower", tree: "watch", faction: "beasts", aggro_radius: 8),
]"#;

/// A game that draws only what `choose` turns on.
fn showing(choose: impl FnOnce(&mut AggroGizmos)) -> Game {
    showing_in(Game::unloaded(plugin(), EXTRA), choose)
}

fn showing_in(mut game: Game, choose: impl FnOnce(&mut AggroGizmos)) -> Game {
    game.app.add_plugins((GizmoPlugin, AggroGizmosPlugin));
    let mut store = game.world().resource_mut::<GizmoConfigStore>();
    let (_, shown) = store.config_mut::<AggroGizmos>();
    shown.threat = false;
    shown.targets = false;
    shown.destinations = false;
    shown.leash = false;
    shown.sight = false;
    shown.paths = false;
    choose(shown);
    game.loaded()
}

/// The ends of the single lines, and the corners of the rings and letters.
fn drawn<Group: GizmoConfigGroup>(game: &Game) -> (Vec<Vec3>, Vec<Vec3>) {
    let world = game.app.world();
    let Some(handle) = &world.resource::<GizmoHandles>().handles()[&TypeId::of::<Group>()] else {
        return (Vec::new(), Vec::new());
    };
    let buffer = world.resource::<Assets<GizmoAsset>>().get(handle).unwrap().buffer();
    let corners = buffer.strip_positions.iter().copied().filter(|corner| corner.is_finite());
    (buffer.list_positions.clone(), corners.collect())
}

fn lines(game: &Game) -> Vec<Vec3> {
    drawn::<AggroGizmos>(game).0
}

/// The radii of the level rings round a place, in whole centimetres.
fn rings_round(game: &Game, centre: Vec3) -> Vec<f32> {
    let corners = drawn::<AggroGizmos>(game).1;
    assert!(corners.iter().all(|corner| (corner.y - centre.y).abs() < 1e-3));
    let mut radii: Vec<_> = corners.iter().map(|corner| (corner.distance(centre) * 100.0).round()).collect();
    radii.dedup();
    radii
}

#[test]
fn a_threat_table_is_written_over_the_head_and_faces_the_camera() {
    let mut game = showing(|shown| shown.threat = true);
    let view = Quat::from_rotation_y(1.0);
    game.world().spawn((Camera::default(), GlobalTransform::from_rotation(view)));
    let wolf = game.wolf(0.0);
    let ann = game.spawn((Player::new("players"), Name::new("Ann")), 20.0);
    let mut hostile_tower = Placement::new("tower");
    hostile_tower.faction = Some("players".into());
    let tower = game.spawn(Npc::from(hostile_tower), -20.0);
    game.world().write_message(Damage::new(tower, wolf, 12.0));
    game.send(Damage::new(ann, wolf, 30.0));

    game.app.add_systems(Update, move |mut gizmos: Gizmos, bodies: Query<&Transform>| {
        let place = Isometry3d::new(bodies.get(wolf).unwrap().translation + Vec3::Y * 2.0, view);
        gizmos.text(place, "Ann 30\ntower 12", 0.3, Vec2::new(0.0, -0.5), Color::WHITE);
    });
    game.tick();
    let letters = drawn::<AggroGizmos>(&game).1;
    assert_eq!(letters, drawn::<DefaultGizmoConfigGroup>(&game).1);
    assert!(letters.len() > 20 && letters.iter().all(|corner| corner.y >= 2.0));
}

#[test]
fn an_arrow_runs_from_the_body_to_the_target() {
    let mut game = showing(|shown| shown.targets = true);
    let (wolf, player) = game.fight(20.0);
    game.run(0.5);
    assert_eq!(lines(&game)[..2], [game.at(wolf), game.at(player)]);
}

#[test]
fn a_line_runs_to_the_destination() {
    let mut game = showing(|shown| shown.destinations = true);
    let (wolf, player) = game.fight(20.0);
    game.run(2.0);
    assert_eq!(lines(&game), [game.at(wolf), game.at(player)]);
    game.world().despawn(player);
    game.run(0.5);
    assert_eq!(lines(&game), [game.at(wolf), Vec3::ZERO]);
}

#[test]
fn leash_rings_stand_round_home_during_a_fight() {
    let mut game = showing(|shown| shown.leash = true);
    let (wolf, player) = (game.wolf(3.0), game.player(20.0));
    game.tick();
    assert_eq!(rings_round(&game, Vec3::X * 3.0), [0.0_f32; 0]);
    game.send(Damage::new(player, wolf, 1.0));
    game.run(1.0);
    assert_eq!(rings_round(&game, Vec3::X * 3.0), [3000.0, 2250.0]);
}

#[test]
fn a_room_is_outlined_during_a_fight() {
    let corners = [[-1.0, -2.0], [30.0, -2.0], [30.0, 4.0], [-1.0, 4.0]];
    for bounds in [Bounds::Box { min: corners[0], max: corners[2] }, Bounds::Polygon(corners.into())] {
        let mut game = showing(|shown| shown.leash = true);
        let mut placement = Placement::new("wolf");
        placement.bounds = Some(bounds);
        let (wolf, player) = (game.spawn(Npc::from(placement), 0.0), game.player(20.0));
        game.tick();
        assert_eq!(lines(&game), []);
        game.send(Damage::new(player, wolf, 1.0));
        let [a, b, c, d] = corners.map(|[x, z]| Vec3::new(x, 0.0, z));
        assert_eq!(lines(&game), [a, b, b, c, c, d, d, a]);
    }
}

#[test]
fn sight_is_a_ring_at_peace_and_a_line_to_each_one_seen() {
    let mut game = showing(|shown| shown.sight = true);
    let tower = game.spawn(Npc::new("tower"), 3.0);
    game.tick();
    assert_eq!(rings_round(&game, game.at(tower)), [800.0]);
    let player = game.player(7.0);
    game.run(0.5);
    assert_eq!(lines(&game), [game.at(tower), game.at(player)]);
}

#[test]
fn a_route_is_open_and_a_round_of_waypoints_is_closed() {
    let mut game = showing(|shown| shown.paths = true);
    game.world().resource_mut::<Aggro>().add_route("lane", &[[0.0; 3], [9.0, 0.0, 0.0]]).unwrap();
    let mut placement = Placement::new("sentry");
    placement.patrol_points = Some(vec![[0.0; 3], [5.0, 0.0, 0.0], [5.0, 0.0, 5.0]]);
    let sentry = game.spawn(Npc::from(placement), 50.0);
    game.tick();
    let [a, b, c] = game.aggro().npc(sentry).unwrap().waypoints().try_into().unwrap();
    assert_eq!(lines(&game), [[0.0; 3], [9.0, 0.0, 0.0], a, b, b, c, c, a].map(Vec3::from));
}

#[test]
fn nothing_is_drawn_for_the_dead_or_the_disabled() {
    let mut game = showing(|shown| *shown = AggroGizmos::default());
    let (dead, pooled) = (game.wolf(0.0), game.wolf(50.0));
    game.tick();
    assert_ne!(drawn::<AggroGizmos>(&game), (vec![], vec![]));
    game.world().entity_mut(pooled).insert(Disabled);
    game.send(Kill::new(None, dead));
    assert_eq!(drawn::<AggroGizmos>(&game), (vec![], vec![]));
}

#[test]
fn in_2d_rings_lie_in_the_screen_and_marks_are_in_scale() {
    let unloaded = Game::unloaded(AggroPlugin::new(["extra.ron"]), crate::pixels::PIXELS);
    let mut game = showing_in(unloaded, |shown| (shown.sight, shown.paths) = (true, true));
    let slime = game.spawn(Npc::new("slime"), 0.0);
    game.tick();
    let corners = drawn::<AggroGizmos>(&game).1;
    assert!(corners.iter().all(|corner| corner.z == 0.0));
    let ring = |centre: Vec3, radius: f32| {
        corners.iter().filter(|corner| (corner.distance(centre) - radius).abs() < 0.01).count()
    };
    assert!(ring(game.at(slime), 80.0) >= 64);
    assert!(ring(Vec3::new(0.0, 32.0, 0.0), 3.2) >= 12);
}
