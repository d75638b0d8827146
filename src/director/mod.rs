//! The facade that a game calls, and the parts that it owns.
//!
//! `api/` holds the public methods, which turn the host's ids into handles and call a part. Each part owns
//! its data, and is lent what else it needs. Work that crosses parts goes through a [`Step`].

mod api;
mod dispatch;
mod groups;
mod ids;
mod inspect;
mod lookahead;
mod npcs;
mod population;
mod profiles;
mod reload;
mod save;
mod schedule;
mod spawners;
mod step;
mod think_batch;

pub use inspect::{Explanation, NodeView, NpcView, Reason};
pub use save::{Save, Transfer};

use crate::base::actor::ActorId;
use crate::base::error::Error;
use crate::base::time::{Clock, Time};
use crate::content::Content;
use crate::host::Host;
use crate::host::event::Event;
use crate::host::settings::Settings;
use groups::Groups;
use population::Population;
use spawners::Spawners;
use step::Step;
use think_batch::Thinkers;

type AnyHost<'a, Id> = dyn Host<Id = Id> + 'a;

/// Runs the NPCs of one space, such as a zone or an instance.
///
/// Add the actors, tell it what happens to them, and call [`Director::tick`]. Calls that can end a
/// task or make a body borrow the host; the others do not. An unknown or stale id, and a NaN or
/// infinite number, is ignored.
///
/// A `report_` call tells of something that happened, with its actors in the order of that sentence.
/// Any other call about one NPC takes that NPC first.
///
/// ```
/// # use aggro::prelude::*;
/// # fn play(game: &mut impl Host<Id = u32>, content: Content) -> Result<(), aggro::Error> {
/// let mut director = Director::new(content, Settings::default())?;
/// director.add_player(1, "players")?;
/// director.add_npc(game, 2, "wolf")?;
///
/// director.report_damage(1, 2, 50.0);
/// director.tick(game, 0.05);
/// assert_eq!(director.npc(2).and_then(|wolf| wolf.target()), Some(1));
/// for event in director.drain_events() {
///     println!("{event:?}");
/// }
/// # Ok(())
/// # }
/// ```
pub struct Director<Id> {
    content: Content,
    settings: Settings,
    clock: Clock,
    population: Population<Id>,
    groups: Groups<Id>,
    spawners: Spawners,
    thinkers: Thinkers,
}

impl<Id: ActorId> Director<Id> {
    /// An empty director at time zero. It fails if a setting is out of range, or names other units than
    /// the content's `Units` item does.
    pub fn new(content: Content, settings: Settings) -> Result<Self, Error> {
        Error::check(|checks| settings.check(checks))?;
        let settings = profiles::in_units_of(&content, settings)?;
        let director = Director {
            population: Population::new(&content, &settings)?,
            content,
            settings,
            clock: Clock::default(),
            groups: Groups::default(),
            spawners: Spawners::default(),
            thinkers: Thinkers::default(),
        };
        director.log_warnings();
        Ok(director)
    }

    /// The game time.
    pub fn now(&self) -> Time {
        self.population.world.now
    }

    /// The content that it runs.
    pub fn content(&self) -> &Content {
        &self.content
    }

    /// Its settings, with the units that it runs in.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Each mistake of the host's that it has met, such as a scale that is not the content's, or a zone with no
    /// way to spawn. Each also goes to the `log` crate, once.
    pub fn warnings(&self) -> Vec<String> {
        let met = self.population.host_warnings.iter().map(|text| text.to_string());
        self.scale_warning().into_iter().chain(met).collect()
    }

    fn scale_warning(&self) -> Option<String> {
        let loaded = self.content.0.units.per_metre;
        let running = self.settings.units_per_metre;
        (loaded != running && self.content.definitions().len() > 0).then(|| format!(
            "the content was loaded at {loaded} units a metre, and the director runs at {running}, so its \
             distances may be wrong: say which is right with a `Units(per_metre: ...)` item in the content"
))
    }

    /// Takes the events that have gathered, oldest first. Once 100,000 have been left from earlier ticks, or 16 for each
    /// actor if that is more, later ones are dropped with a warning.
    pub fn drain_events(&mut self) -> impl Iterator<Item = Event<Id>> {
        self.population.is_full = false;
        self.population.events.drain(..)
    }

    /// Lets thinks see the paths, and the settings of packs, as they now are.
    fn share_places(&mut self) {
        let world = &mut self.population.world;
        world.paths = self.spawners.paths.clone();
        world.pack_settings = self.content.0.packs.clone();
        world.pack_settings.extend(self.groups.host_packs.clone());
    }

    fn log_warnings(&self) {
        if let Some(warning) = self.scale_warning() {
            log::warn!("{warning}");
        }
    }

    /// Runs a call that was lent the host. What was waiting for a host goes out first, and all that the call
    /// sets off is finished before it returns.
    fn with_host<R>(
        &mut self,
        host: &mut AnyHost<Id>,
        call: impl FnOnce(&mut Step<Id>, &mut AnyHost<Id>) -> R,
    ) -> R {
        self.groups.forget_shares();
        let mut step = self.step();
        step.settle(host);
        let result = call(&mut step, host);
        step.settle(host);
        result
    }

    /// Runs a call that has no host. What it asks of the host waits for the next call that has one.
    #[inline]
    fn without_host<R>(&mut self, call: impl FnOnce(&mut Population<Id>) -> R) -> R {
        self.groups.forget_shares();
        let result = self.with_threat(call);
        self.groups.forget_shares();
        result
    }

    /// As [`Director::without_host`], for a call that only brings threat. A band that has been told of its source on this
    /// tick is not told again.
    #[inline]
    fn with_threat<R>(&mut self, call: impl FnOnce(&mut Population<Id>) -> R) -> R {
        let result = call(&mut self.population);
        self.step().settle_without_host();
        result
    }

    #[inline]
    fn step(&mut self) -> Step<'_, Id> {
        let Director { content, population, groups, spawners, .. } = self;
        Step { content, population, groups, spawners }
    }
}

impl<Id> std::fmt::Debug for Director<Id> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Population { world, npcs, .. } = &self.population;
        f.debug_struct("Director")
            .field("now", &world.now)
            .field("npcs", &npcs.iter().count())
            .finish_non_exhaustive()
    }
}
