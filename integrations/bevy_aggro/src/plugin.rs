//! Puts it all in an app.

use std::collections::BTreeSet;
use std::sync::Arc;

use aggro::{Attitude, Content, Director, Settings};
use bevy_app::{App, FixedUpdate, Last, Plugin, PostUpdate, PreStartup};
use bevy_asset::{AssetApp, AssetEventSystems, AssetServer};
use bevy_ecs::prelude::*;
use bevy_reflect::{ReflectDeserialize, ReflectSerialize};

use crate::bodies::PendingSpawns;
use crate::pose::NoTurning;
use crate::senses::{AttitudeRule, OpenGround, SensesInUse};
use crate::space::Space;
use crate::{
    Aggro, AggroEvent, BodyRadius, CancelAbility, Combatant, ContentFile, ContentFiles, ContentLoaded,
    CrowdControl, Damage, Dead, Equipped, Facing, Feared, GameNodes, Heal, Health, HealthChanged, Kill, Npc,
    NpcSpawner, Owner, Player, Problem, ProgressReport, Refusal, SendSignal, Senses, SetStance, SpawnReport,
    SpawnRequest, Spawned, SpawnerNames, Speed, Taunt, UnreadyAbilities, UseAbility, content, control,
    director, disabled, inbox, movement, owners, roster,
};

/// Runs NPCs in `FixedUpdate`. Add it after `AssetPlugin`, in an app that has `TimePlugin`.
pub struct AggroPlugin {
    paths: Vec<String>,
    settings: Settings,
    senses: Arc<dyn Senses>,
    attitudes: Option<AttitudeRule>,
    think: fn(&mut World),
    moves_npcs: bool,
    makes_bodies: bool,
    turns_bodies: bool,
}

/// The plugin's two steps in `FixedUpdate`, in order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AggroSystems {
    /// Takes in changed components, then bodies, progress, stances, damage, heals, taunts, crowd control,
    /// signals and kills. Lets NPCs think, and sends their orders and events.
    ///
    /// A run condition on it pauses the director's clock, and those messages wait.
    Think,
    /// Follows each [`MoveOrder`](crate::MoveOrder). A game's own movement belongs here.
    Move,
}

impl AggroPlugin {
    /// Runs the content in these asset files, which may refer to each other.
    pub fn new(paths: impl IntoIterator<Item = impl Into<String>>) -> AggroPlugin {
        AggroPlugin { paths: paths.into_iter().map(Into::into).collect(), ..AggroPlugin::default() }
    }

    /// Changes the settings. Their units are metres with Y up, unless the content's `Units` item states others.
    #[must_use]
    pub fn with_settings(mut self, change: impl FnOnce(&mut Settings)) -> AggroPlugin {
        change(&mut self.settings);
        self
    }

    /// Answers NPCs' questions about paths, sight, tags and stats.
    #[must_use]
    pub fn with_senses(self, senses: impl Senses) -> AggroPlugin {
        AggroPlugin { senses: Arc::new(senses), ..self }
    }

    /// Lets the game say how one actor regards another, for reputation or a disguise. `None` leaves a
    /// pair to their factions.
    ///
    /// NPCs then ask about every actor near them, which costs more than factions alone. [`Aggro`] is not
    /// in the world while they ask.
    ///
    /// ```
    /// # use bevy_aggro::{AggroPlugin, aggro::Attitude};
    /// # use bevy_ecs::prelude::*;
    /// #[derive(Component)]
    /// struct Disguised;
    ///
    /// AggroPlugin::default().with_attitudes(|world, _of, toward| {
    ///     world.get::<Disguised>(toward).map(|_| Attitude::Friendly)
    /// });
    /// ```
    #[must_use]
    pub fn with_attitudes(
        self,
        rule: impl Fn(&World, Entity, Entity) -> Option<Attitude> + Send + Sync + 'static,
    ) -> AggroPlugin {
        AggroPlugin { attitudes: Some(AttitudeRule(Arc::new(rule))), ..self }
    }

    /// Lets NPCs think on rayon's threads, with the same results. Needs the `parallel` feature.
    ///
    /// [`Senses`] and attitudes are then asked on those threads, so they must not read non-send data.
    #[cfg(feature = "parallel")]
    #[must_use]
    pub fn with_parallel_thinking(self) -> AggroPlugin {
        AggroPlugin { think: director::think_parallel, ..self }
    }

    /// Leaves each new body to the game, which answers a [`SpawnRequest`] with a [`SpawnReport`] when it
    /// is ready: once a model has loaded, say, or with an entity from a pool.
    #[must_use]
    pub fn without_spawning(self) -> AggroPlugin {
        AggroPlugin { makes_bodies: false, ..self }
    }

    /// Leaves each [`MoveOrder`](crate::MoveOrder) to the game, in place of moving `Transform`s in a
    /// straight line. Turning on the spot and teleporting home still write the `Transform`.
    #[must_use]
    pub fn without_movement(self) -> AggroPlugin {
        AggroPlugin { moves_npcs: false, ..self }
    }

    /// Never turns an NPC's `Transform`, and gives it a [`Facing`] instead. That suits sprites that stay upright.
    #[must_use]
    pub fn without_turning(self) -> AggroPlugin {
        AggroPlugin { turns_bodies: false, ..self }
    }

    fn add_director(&self, world: &mut World) {
        let director = Director::new(Content::default(), self.settings.clone()).or_else(|error| {
            Problem::Settings { error }.report(world);
            Director::new(Content::default(), default_settings())
        });
        if let Ok(director) = director {
            world.insert_resource(Space::new(director.settings()));
            world.insert_resource(Aggro(director));
        }
    }

    fn add_content(&self, app: &mut App) {
        if !app.world().contains_resource::<AssetServer>() {
            return Problem::NoAssetPlugin.report(app.world_mut());
        }
        let paths = self.paths.clone();
        let loader = content::ContentFileLoader::new(app.world().resource());
        app.init_asset::<ContentFile>()
            .register_asset_loader(loader)
            .add_systems(PreStartup, move |world: &mut World| content::request(world, &paths))
            .add_systems(
                PostUpdate,
                (content::report_unreadable, content::reload.run_if(content::is_stale))
                    .chain()
                    .after(AssetEventSystems),
            );
    }
}

fn default_settings() -> Settings {
    Settings::with_default_units(Space::DEFAULT.per_metre, Space::DEFAULT.up)
}

/// With no files. Put them in [`ContentFiles`].
impl Default for AggroPlugin {
    fn default() -> AggroPlugin {
        AggroPlugin {
            paths: Vec::new(),
            settings: default_settings(),
            senses: Arc::new(OpenGround),
            attitudes: None,
            think: director::think,
            moves_npcs: true,
            makes_bodies: true,
            turns_bodies: true,
        }
    }
}

impl std::fmt::Debug for AggroPlugin {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("AggroPlugin").field("paths", &self.paths).finish_non_exhaustive()
    }
}

impl Plugin for AggroPlugin {
    fn build(&self, app: &mut App) {
        add_messages(app);
        register_components(app);
        let think = (
            director::advance,
            roster::sync,
            owners::sync,
            inbox::apply,
            self.think,
            control::mark_feared,
            director::send_events,
        );
        #[cfg(feature = "live")]
        let think = (think.chain(), crate::live::record);
        app.init_resource::<ContentFiles>()
            .init_resource::<GameNodes>()
            .init_resource::<SpawnerNames>()
            .insert_resource(SensesInUse(self.senses.clone()))
            .add_observer(movement::fail_removed_order)
            .add_observer(disabled::wake_when_enabled)
            .add_observer(owners::free_when_removed)
            .configure_sets(FixedUpdate, (AggroSystems::Think, AggroSystems::Move).chain())
            .add_systems(
                FixedUpdate,
                think.chain().run_if(resource_exists::<Aggro>).in_set(AggroSystems::Think),
            )
            .add_systems(Last, inbox::keep.run_if(resource_exists::<Aggro>));
        if let Some(rule) = &self.attitudes {
            app.insert_resource(rule.clone());
        }
        if self.moves_npcs {
            app.add_systems(FixedUpdate, movement::walk_straight.in_set(AggroSystems::Move));
        }
        if !self.makes_bodies {
            app.init_resource::<PendingSpawns>();
        }
        if !self.turns_bodies {
            app.init_resource::<NoTurning>().add_observer(|added: On<Add<Npc>>, mut commands: Commands| {
                commands.entity(added.entity).try_insert_if_new(Facing::default());
            });
        }
        roster::watch(app.world_mut());
        self.add_director(app.world_mut());
        self.add_content(app);
    }
}

fn add_messages(app: &mut App) {
    inbox::add::<SpawnReport>(app);
    inbox::add::<Refusal>(app);
    inbox::add::<ProgressReport>(app);
    inbox::add::<SetStance>(app);
    inbox::add::<Damage>(app);
    inbox::add::<Heal>(app);
    inbox::add::<Taunt>(app);
    inbox::add::<CrowdControl>(app);
    inbox::add::<SendSignal>(app);
    inbox::add::<Kill>(app);
    app.add_message::<AggroEvent>()
        .add_message::<CancelAbility>()
        .add_message::<ContentLoaded>()
        .add_message::<HealthChanged>()
        .add_message::<Problem>()
        .add_message::<SpawnRequest>()
        .add_message::<UseAbility>();
}

/// The types are marked `no_auto_register`, as this works with any of Bevy's features.
fn register_components(app: &mut App) {
    app.register_type::<BodyRadius>()
        .register_type::<Combatant>()
        .register_type::<Dead>()
        .register_type::<Equipped>()
        .register_type::<Facing>()
        .register_type::<Feared>()
        .register_type::<Health>()
        .register_type::<Npc>()
        .register_type::<NpcSpawner>()
        .register_type::<Owner>()
        .register_type::<Player>()
        .register_type::<Spawned>()
        .register_type::<Speed>()
        .register_type::<UnreadyAbilities>();
    // Bevy reflects this set as one value, which a scene cannot write without these.
    app.register_type_data::<BTreeSet<String>, ReflectSerialize>()
        .register_type_data::<BTreeSet<String>, ReflectDeserialize>();
}
