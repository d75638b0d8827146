//! Puts it all in an app.

use std::sync::Arc;

use aggro::{Content, Director, Settings, Up};
use bevy_app::{App, FixedUpdate, Plugin, PostUpdate, PreStartup};
use bevy_asset::{AssetApp, AssetEventSystems, AssetServer};
use bevy_ecs::prelude::*;

use crate::senses::{OpenGround, SensesInUse};
use crate::{
    Aggro, AggroEvent, CancelAbility, ContentFile, ContentFiles, ContentLoaded, Damage, GameNodes, Heal,
    HealthChanged, Kill, Problem, ProgressReport, Senses, Taunt, UseAbility, combat, content, director,
    movement, progress, roster,
};

/// Runs NPCs in `FixedUpdate`. Add it after `AssetPlugin`, in an app that has `TimePlugin`.
pub struct AggroPlugin {
    paths: Vec<String>,
    settings: Settings,
    senses: Arc<dyn Senses>,
    moves_npcs: bool,
}

/// The plugin's two steps in `FixedUpdate`, in order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AggroSystems {
    /// Takes in changed components, then progress, damage, heals, taunts and kills. Lets NPCs think, and
    /// sends their orders and events.
    Think,
    /// Follows each [`MoveOrder`](crate::MoveOrder). A game's own movement belongs here.
    Move,
}

impl AggroPlugin {
    /// Runs the content in these asset files, which may refer to each other.
    pub fn new(paths: impl IntoIterator<Item = impl Into<String>>) -> AggroPlugin {
        AggroPlugin { paths: paths.into_iter().map(Into::into).collect(), ..AggroPlugin::default() }
    }

    /// Changes the settings, which begin as [`Settings::metres_y_up`]. Y stays up.
    #[must_use]
    pub fn with_settings(mut self, change: impl FnOnce(&mut Settings)) -> AggroPlugin {
        change(&mut self.settings);
        self.settings.up = Up::Y;
        self
    }

    /// Answers NPCs' questions about paths and sight.
    #[must_use]
    pub fn with_senses(self, senses: impl Senses) -> AggroPlugin {
        AggroPlugin { senses: Arc::new(senses), ..self }
    }

    /// Leaves each [`MoveOrder`](crate::MoveOrder) to the game, in place of moving `Transform`s in a
    /// straight line. Turning on the spot and teleporting home still write the `Transform`.
    #[must_use]
    pub fn without_movement(self) -> AggroPlugin {
        AggroPlugin { moves_npcs: false, ..self }
    }

    fn add_director(&self, world: &mut World) {
        let director = Director::new(Content::default(), self.settings.clone()).or_else(|error| {
            Problem::Settings { error }.report(world);
            Director::new(Content::default(), Settings::metres_y_up())
        });
        if let Ok(director) = director {
            world.insert_resource(Aggro(director));
        }
    }

    fn add_content(&self, app: &mut App) {
        if !app.world().contains_resource::<AssetServer>() {
            return Problem::NoAssetPlugin.report(app.world_mut());
        }
        let paths = self.paths.clone();
        app.init_asset::<ContentFile>()
            .register_asset_loader(content::ContentFileLoader)
            .add_systems(PreStartup, move |world: &mut World| content::request(world, &paths))
            .add_systems(
                PostUpdate,
                (content::report_unreadable, content::reload.run_if(content::is_stale))
                    .chain()
                    .after(AssetEventSystems),
            );
    }
}

/// With no files. Put them in [`ContentFiles`].
impl Default for AggroPlugin {
    fn default() -> AggroPlugin {
        let settings = Settings::metres_y_up();
        AggroPlugin { paths: Vec::new(), settings, senses: Arc::new(OpenGround), moves_npcs: true }
    }
}

impl std::fmt::Debug for AggroPlugin {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("AggroPlugin").field("paths", &self.paths).finish_non_exhaustive()
    }
}

impl Plugin for AggroPlugin {
    fn build(&self, app: &mut App) {
        let think = (
            director::advance,
            roster::sync,
            progress::receive,
            combat::receive::<Damage>,
            combat::receive::<Heal>,
            combat::receive::<Taunt>,
            combat::receive::<Kill>,
            director::think,
            director::send_events,
        );
        app.add_message::<Damage>()
            .add_message::<Heal>()
            .add_message::<Taunt>()
            .add_message::<Kill>()
            .add_message::<ProgressReport>()
            .add_message::<UseAbility>()
            .add_message::<CancelAbility>()
            .add_message::<HealthChanged>()
            .add_message::<AggroEvent>()
            .add_message::<ContentLoaded>()
            .add_message::<Problem>()
            .init_resource::<ContentFiles>()
            .init_resource::<GameNodes>()
            .insert_resource(SensesInUse(self.senses.clone()))
            .add_observer(movement::fail_removed_order)
            .configure_sets(FixedUpdate, (AggroSystems::Think, AggroSystems::Move).chain())
            .add_systems(
                FixedUpdate,
                think.chain().run_if(resource_exists::<Aggro>).in_set(AggroSystems::Think),
            );
        if self.moves_npcs {
            app.add_systems(FixedUpdate, movement::walk_straight.in_set(AggroSystems::Move));
        }
        roster::watch(app.world_mut());
        self.add_director(app.world_mut());
        self.add_content(app);
    }
}
