use bevy_aggro::*;
use bevy_app::App;
use bevy_asset::Assets;
use bevy_ecs::prelude::*;

use crate::game::{Game, MELEE, WOLF, plugin};

#[test]
fn npcs_and_spawners_wait_for_content() {
    let mut game = Game::unloaded(AggroPlugin::default(), "[]");
    let (wolf, _) = (game.wolf(0.0), game.spawn(NpcSpawner::point("wolf"), 50.0));
    game.run(1.0);
    assert_eq!(game.aggro().npcs().count(), 0);

    let mut assets = game.world().resource_mut::<Assets<ContentFile>>();
    let files = [MELEE, WOLF].map(|text| assets.add(ContentFile::new("memory", text)));
    game.world().insert_resource(ContentFiles(files.into()));
    game.run(0.5);
    assert!(game.aggro().contains(wolf) && game.problems().is_empty());
    assert_eq!((game.aggro().npcs().count(), game.log::<ContentLoaded>().len()), (2, 1));
}

#[test]
fn saving_a_file_changes_a_fight_without_ending_it() {
    let mut game = Game::new();
    let (wolf, player) = game.fight(20.0);
    game.save("wolf.ron", &WOLF.replace("\"health\": 200", "\"health\": 400"));
    assert_eq!((game.health(wolf), game.threat(wolf, player)), (380.0, 10.0));
    game.save("melee.ron", &MELEE.replace("1.5", "10"));
    game.run(6.0);
    assert!((11.0..11.6).contains(&game.at(wolf).x), "{}", game.at(wolf));
    assert_eq!(game.log::<ContentLoaded>().len(), 3);
}

#[test]
fn a_broken_file_is_reported_and_the_old_content_runs_on() {
    let mut game = Game::new();
    game.save("melee.ron", &MELEE.replace("Patrol,", "Patroll,"));
    let [Problem::Content { diagnostics, .. }] = game.log() else { panic!("{:?}", game.problems()) };
    let first = diagnostics.iter().next().unwrap();
    assert!(first.location.as_ref().unwrap().to_string().starts_with("melee.ron:13:"));
    assert_eq!(first.cure, "did you mean `Patrol`?");

    game.fight(5.0);
    game.run_until(3.0, |game| !game.log::<UseAbility>().is_empty());
    game.save("melee.ron", MELEE);
    assert_eq!(game.log::<ContentLoaded>().len(), 2);
}

#[test]
fn content_that_drops_a_definition_in_use_is_refused() {
    let mut game = Game::new();
    let (wolf, player) = game.fight(20.0);
    game.save("wolf.ron", &WOLF.replace("\"wolf\"", "\"dog\""));
    assert!(matches!(game.log(), [Problem::Reload { .. }]));
    assert_eq!(game.target(wolf), Some(player));
}

#[test]
fn an_unknown_definition_is_reported_once_and_lives_when_it_is_written() {
    let mut game = Game::new();
    let bear = game.spawn(Npc::new("bear"), 0.0);
    game.run(1.0);
    assert!(matches!(game.log(), [Problem::Entity { entity, .. }] if *entity == bear));
    game.save("extra.ron", r#"Npc(name: "bear", extends: "wolf")"#);
    game.tick();
    assert!(game.aggro().contains(bear));
}

#[test]
fn missing_and_malformed_paths_are_reported() {
    for bad in ["absent.ron", "wolf.ron#"] {
        let mut game = Game::unloaded(AggroPlugin::new([bad]), "[]");
        game.wait_for_files();
        assert!(matches!(game.log(), [Problem::Unreadable { path, .. }] if path == bad));
    }
}

#[test]
fn settings_out_of_range_are_reported_and_replaced() {
    let mut game = Game::unloaded(plugin().with_settings(|settings| settings.units_per_metre = -1.0), "[]");
    game.tick();
    assert!(matches!(game.log(), [Problem::Settings { .. }]));
    assert_eq!(game.aggro().settings().units_per_metre, 1.0);
}

#[test]
fn a_missing_asset_plugin_is_reported() {
    let mut app = App::new();
    app.add_plugins(plugin()).update();
    let problems: Vec<_> = app.world_mut().resource_mut::<Messages<Problem>>().drain().collect();
    assert!(matches!(problems[..], [Problem::NoAssetPlugin]));
}

#[test]
fn a_level_and_its_content_can_be_swapped_in_one_frame() {
    let mut game = Game::new();
    let old_level = [game.wolf(0.0), game.spawn(NpcSpawner::point("wolf"), 50.0)];
    game.tick();
    let wolves: Vec<_> = game.aggro().npcs().map(|wolf| wolf.id()).collect();
    for entity in wolves.into_iter().chain(old_level) {
        game.world().despawn(entity);
    }
    let file = ContentFile::new("memory", r#"Npc(name: "bear")"#);
    let file = game.world().resource_mut::<Assets<ContentFile>>().add(file);
    game.world().insert_resource(ContentFiles(vec![file]));
    let bear = game.spawn(Npc::new("bear"), 0.0);
    game.wait_for_files();
    game.tick();
    assert_eq!(game.problems(), [""; 0]);
    assert!(game.aggro().contains(bear));
}

#[test]
fn a_plain_ron_file_gets_through_the_asset_processor() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("source")).unwrap();
    std::fs::write(folder.path().join("source/hen.ron"), r#"Npc(name: "hen")"#).unwrap();
    let game = Game::processed(folder.path(), AggroPlugin::new(["hen.ron"])).loaded();
    assert!(game.aggro().content().definition("hen").is_some());
}

#[test]
fn a_game_s_own_loader_keeps_the_ron_extension() {
    use bevy_asset::{AssetApp, AssetLoader, AssetServer, LoadContext, io::Reader};

    #[derive(bevy_reflect::TypePath)]
    struct Levels;

    impl AssetLoader for Levels {
        type Asset = ();
        type Settings = ();
        type Error = std::io::Error;

        async fn load(&self, _: &mut dyn Reader, _: &(), _: &mut LoadContext<'_>) -> std::io::Result<()> {
            Ok(())
        }

        fn extensions(&self) -> &[&str] {
            &["ron"]
        }
    }

    let mut app = App::new();
    app.add_plugins((bevy_app::TaskPoolPlugin::default(), bevy_asset::AssetPlugin::default()));
    app.register_asset_loader(Levels).add_plugins(plugin());
    let owner = std::pin::pin!(app.world().resource::<AssetServer>().get_asset_loader_with_extension("ron"));
    let owner = owner.poll(&mut std::task::Context::from_waker(std::task::Waker::noop()));
    assert!(matches!(owner, std::task::Poll::Ready(Ok(loader)) if loader.type_path().ends_with("Levels")));
}
