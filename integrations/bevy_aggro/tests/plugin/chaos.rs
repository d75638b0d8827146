//! A game that does things in any order must end with the director and the world in agreement.

use bevy_aggro::aggro::Progress;
use bevy_aggro::*;
use bevy_app::FixedUpdate;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::game::Game;
use crate::scene::Scene;

#[derive(Resource)]
struct Paused;

#[derive(Clone, Copy, Debug)]
enum Act {
    AddWolf,
    AddPlayer,
    AddSpawner,
    Despawn,
    Disable,
    Enable,
    Hurt,
    Kill,
    Pause,
    Resume,
    QuickSave,
    QuickLoad,
    Restart,
    Tick,
    Wait,
}

fn acts() -> impl Strategy<Value = Vec<(Act, usize)>> {
    use Act::*;
    let all = vec![
        AddWolf, AddPlayer, AddSpawner, Despawn, Disable, Enable, Hurt, Kill, Pause, Resume, QuickSave,
        QuickLoad, Restart, Tick, Wait,
    ];
    prop::collection::vec((prop::sample::select(all), 0..20_usize), 10..40)
}

fn config() -> Config {
    let cases = std::env::var("AGGRO_SEEDS").map_or(16, |cases| cases.parse().expect("a number of cases"));
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

fn new_game() -> Game {
    let answer = |mut uses: MessageReader<UseAbility>, mut reports: MessageWriter<ProgressReport>| {
        reports.write_batch(uses.read().map(|used| ProgressReport::new(used.ticket, Progress::Done)));
    };
    let mut game = Game::new();
    game.app
        .configure_sets(FixedUpdate, AggroSystems::Think.run_if(not(resource_exists::<Paused>)))
        .add_systems(FixedUpdate, answer.after(AggroSystems::Think));
    game
}

fn all_with<C: Component>(game: &Game) -> Vec<Entity> {
    let bodies = game.app.world().iter_entities().filter(|body| body.contains::<C>());
    sorted(bodies.map(|body| body.id()))
}

fn sorted(entities: impl IntoIterator<Item = Entity>) -> Vec<Entity> {
    let mut entities = Vec::from_iter(entities);
    entities.sort();
    entities
}

fn act(game: &mut Game, quick_save: &mut Option<AggroSave>, act: Act, number: usize) {
    let bodies = all_with::<Transform>(game);
    let body = bodies.get(number % bodies.len().max(1)).copied();
    match (act, body) {
        (Act::AddWolf, _) => {
            game.wolf(number as f32);
        }
        (Act::AddPlayer, _) => {
            game.player(number as f32);
        }
        (Act::AddSpawner, _) => {
            game.spawn(NpcSpawner::point("wolf"), number as f32);
        }
        (Act::Despawn, Some(body)) => game.world().entity_mut(body).despawn(),
        (Act::Disable, Some(body)) => {
            game.world().entity_mut(body).insert(Disabled);
        }
        (Act::Enable, Some(body)) => {
            game.world().entity_mut(body).remove::<Disabled>();
        }
        (Act::Hurt, Some(body)) => {
            game.world().write_message(Damage::new(bodies[0], body, 30.0));
        }
        (Act::Kill, Some(body)) => {
            game.world().write_message(Kill::new(None, body));
        }
        (Act::Pause, _) => game.world().insert_resource(Paused),
        (Act::Resume, _) => {
            game.world().remove_resource::<Paused>();
        }
        (Act::QuickSave, _) => *quick_save = Some(AggroSave::capture(game.world()).unwrap()),
        (Act::QuickLoad, _) => {
            if let Some(save) = quick_save {
                save.restore(game.world(), Some).unwrap();
            }
        }
        (Act::Restart, _) => {
            let save = AggroSave::capture(game.world()).unwrap();
            let scene = Scene::of(game.world());
            *game = new_game();
            *quick_save = None;
            let map = scene.write_to(game.world());
            save.restore(game.world(), |saved| map.get(&saved).copied()).unwrap();
        }
        (Act::Tick, _) => game.tick(),
        (Act::Wait, _) => game.run(1.0),
        (_, None) => {}
    }
}

fn check_agreement(game: &Game) {
    let aggro = game.aggro();
    let living =
        |bodies: Vec<Entity>| sorted(bodies.into_iter().filter(|&body| game.get::<Dead>(body).is_none()));
    let known = game.npcs().into_iter().chain(aggro.actors());
    let bodies = [all_with::<Npc>(game), all_with::<Player>(game)].concat();
    assert_eq!(sorted(known.filter(|&actor| aggro.is_alive(actor))), living(bodies));
    for npc in aggro.npcs() {
        assert!(game.get::<Equipped>(npc.id()).is_some());
        assert!(npc.destination().is_none() || game.get::<MoveOrder>(npc.id()).is_some());
    }

    let spawners = all_with::<NpcSpawner>(game);
    assert_eq!(aggro.spawners().count(), spawners.len());
    for spawner in spawners {
        let name = game.app.world().resource::<SpawnerNames>().name_of(spawner).unwrap();
        let mut made = living(all_with::<Spawned>(game));
        made.retain(|&body| game.get::<Spawned>(body).unwrap().spawner == Some(spawner));
        assert_eq!((made.len(), made), (1, Vec::from_iter(aggro.spawned_by(name))));
    }
    assert_eq!(game.problems(), [""; 0]);
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn no_actor_or_spawner_is_lost_or_doubled(acts in acts()) {
        let mut game = new_game();
        let mut quick_save = None;
        for (what, number) in acts {
            act(&mut game, &mut quick_save, what, number);
        }
        game.world().remove_resource::<Paused>();
        for body in all_with::<Disabled>(&game) {
            game.world().entity_mut(body).remove::<Disabled>();
        }
        game.run(4.5);
        check_agreement(&game);
    }
}
