//! An app with files in memory, a clock that moves only when told, and a log of messages.

use std::path::Path;
use std::time::{Duration, Instant};

use bevy_aggro::aggro::{EventKind, NpcState};
use bevy_aggro::*;
use bevy_app::prelude::*;
use bevy_asset::io::memory::{Dir, MemoryAssetReader};
use bevy_asset::io::{AssetSourceBuilder, AssetSourceId};
use bevy_asset::processor::{AssetProcessor, FileTransactionLogFactory};
use bevy_asset::{AssetApp, AssetMode, AssetPlugin, AssetServer};
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_time::{Fixed, Time, TimePlugin, TimeUpdateStrategy};
use bevy_transform::components::Transform;

pub const MELEE: &str = include_str!("../../assets/melee.ron");
pub const WOLF: &str = include_str!("../../assets/wolf.ron");
pub const TICK: f64 = 0.05;

#[derive(Resource)]
struct Log<M: Message>(Vec<M>);

pub struct Game {
    pub app: App,
    files: Dir,
}

pub fn plugin() -> AggroPlugin {
    AggroPlugin::new(["melee.ron", "wolf.ron", "extra.ron"])
}

impl Game {
    pub fn new() -> Game {
        Game::with(plugin(), "[]")
    }

    pub fn with(plugin: AggroPlugin, extra: &str) -> Game {
        Game::unloaded(plugin, extra).loaded()
    }

    pub fn unloaded(plugin: AggroPlugin, extra: &str) -> Game {
        let files = Dir::default();
        for (path, text) in [("melee.ron", MELEE), ("wolf.ron", WOLF), ("extra.ron", extra)] {
            files.insert_asset_text(Path::new(path), text);
        }
        let root = files.clone();
        let source = AssetSourceBuilder::new(move || Box::new(MemoryAssetReader { root: root.clone() }));
        let mut app = App::new();
        app.register_asset_source(AssetSourceId::Default, source);
        let assets = AssetPlugin { watch_for_changes_override: Some(false), ..AssetPlugin::default() };
        Game::start(app, assets, plugin, files)
    }

    /// A game whose files are in a real folder, which Bevy's file watcher watches.
    pub fn watching(folder: &Path, plugin: AggroPlugin) -> Game {
        let assets = AssetPlugin {
            file_path: folder.to_str().unwrap().into(),
            watch_for_changes_override: Some(true),
            ..AssetPlugin::default()
        };
        Game::start(App::new(), assets, plugin, Dir::default())
    }

    /// A game whose files go from `folder`'s `source` through Bevy's asset processor.
    pub fn processed(folder: &Path, plugin: AggroPlugin) -> Game {
        let assets = AssetPlugin {
            file_path: folder.join("source").to_str().unwrap().into(),
            processed_file_path: folder.join("processed").to_str().unwrap().into(),
            mode: AssetMode::Processed,
            use_asset_processor_override: Some(true),
            watch_for_changes_override: Some(false),
            ..AssetPlugin::default()
        };
        let game = Game::start(App::new(), assets, plugin, Dir::default());
        // By default the log is written in the crate's own folder.
        let log = Box::new(FileTransactionLogFactory { file_path: folder.join("log") });
        game.app.world().resource::<AssetProcessor>().data().set_log_factory(log).unwrap();
        game
    }

    fn start(mut app: App, assets: AssetPlugin, plugin: AggroPlugin, files: Dir) -> Game {
        app.add_plugins((TaskPoolPlugin::default(), TimePlugin, assets, plugin))
            .insert_resource(Time::<Fixed>::from_seconds(TICK));
        let mut game = Game { app, files };
        game.record::<AggroEvent>();
        game.record::<CancelAbility>();
        game.record::<ContentLoaded>();
        game.record::<HealthChanged>();
        game.record::<Problem>();
        game.record::<SpawnRequest>();
        game.record::<UseAbility>();
        game
    }

    pub fn loaded(mut self) -> Game {
        self.wait_for_files();
        assert_eq!(self.problems(), [""; 0]);
        self
    }

    fn record<M: Message + Clone>(&mut self) {
        let keep = |mut new: MessageReader<M>, mut log: ResMut<Log<M>>| log.0.extend(new.read().cloned());
        self.app.insert_resource(Log::<M>(Vec::new())).add_systems(Last, keep);
    }

    /// Runs frames with the clock held, until content loads or fails to.
    pub fn wait_for_files(&mut self) {
        let outcomes = |game: &Game| game.log::<ContentLoaded>().len() + game.log::<Problem>().len();
        let before = outcomes(self);
        self.wait_until(|game| outcomes(game) > before);
    }

    /// Runs frames with the clock held, while other threads read files.
    #[track_caller]
    pub fn wait_until(&mut self, done: impl Fn(&Game) -> bool) {
        let began = Instant::now();
        self.app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
        while !done(self) {
            assert!(began.elapsed() < Duration::from_secs(60), "still waiting: {:?}", self.problems());
            self.app.update();
        }
    }

    /// Changes a file, and asks for it again as a file watcher would.
    pub fn save(&mut self, path: &'static str, text: &str) {
        self.files.insert_asset_text(Path::new(path), text);
        self.app.world().resource::<AssetServer>().reload(path);
        self.wait_for_files();
    }

    pub fn tick(&mut self) {
        self.app.insert_resource(TimeUpdateStrategy::FixedTimesteps(1)).update();
    }

    pub fn run(&mut self, seconds: f64) {
        for _ in 0..(seconds / TICK).round() as u32 {
            self.tick();
        }
    }

    #[track_caller]
    pub fn run_until(&mut self, seconds: f64, mut done: impl FnMut(&Game) -> bool) {
        for _ in 0..(seconds / TICK) as u32 {
            self.tick();
            if done(self) {
                return;
            }
        }
        panic!("not within {seconds} s: {:#?}", self.log::<AggroEvent>());
    }

    pub fn world(&mut self) -> &mut World {
        self.app.world_mut()
    }

    pub fn spawn(&mut self, bundle: impl Bundle, x: f32) -> Entity {
        self.world().spawn((bundle, Transform::from_xyz(x, 0.0, 0.0))).id()
    }

    pub fn wolf(&mut self, x: f32) -> Entity {
        self.spawn(Npc::new("wolf"), x)
    }

    pub fn player(&mut self, x: f32) -> Entity {
        self.spawn((Player::new("players"), Health::new(100.0)), x)
    }

    /// A wolf at the origin, and a player who has hit it for 10.
    pub fn fight(&mut self, x: f32) -> (Entity, Entity) {
        let (wolf, player) = (self.wolf(0.0), self.player(x));
        self.send(Damage::new(player, wolf, 10.0));
        assert_eq!(self.target(wolf), Some(player));
        (wolf, player)
    }

    pub fn send(&mut self, message: impl Message) {
        self.world().write_message(message);
        self.tick();
    }

    pub fn put(&mut self, entity: Entity, at: Vec3) {
        self.world().get_mut::<Transform>(entity).unwrap().translation = at;
    }

    pub fn get<C: Component>(&self, entity: Entity) -> Option<&C> {
        self.app.world().get(entity)
    }

    pub fn at(&self, entity: Entity) -> Vec3 {
        self.get::<Transform>(entity).unwrap().translation
    }

    pub fn health(&self, entity: Entity) -> f64 {
        self.get::<Health>(entity).unwrap().current()
    }

    pub fn aggro(&self) -> &Aggro {
        self.app.world().resource()
    }

    /// The entities of all NPCs, living or dead.
    pub fn npcs(&self) -> Vec<Entity> {
        self.aggro().npcs().map(|npc| npc.id()).collect()
    }

    pub fn state(&self, npc: Entity) -> NpcState {
        self.aggro().npc(npc).unwrap().state()
    }

    pub fn target(&self, npc: Entity) -> Option<Entity> {
        self.aggro().npc(npc).unwrap().target()
    }

    pub fn threat(&self, npc: Entity, source: Entity) -> f64 {
        self.aggro().npc(npc).unwrap().threat_of(source)
    }

    pub fn log<M: Message>(&self) -> &[M] {
        &self.app.world().resource::<Log<M>>().0
    }

    pub fn problems(&self) -> Vec<String> {
        self.log::<Problem>().iter().map(Problem::to_string).collect()
    }

    pub fn saw(&self, actor: Entity, kind: impl Fn(&EventKind<Entity>) -> bool) -> bool {
        self.log::<AggroEvent>().iter().any(|event| event.actor == actor && kind(&event.kind))
    }
}
