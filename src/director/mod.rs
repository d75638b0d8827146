//! The director: a core that works on handles, and a thin adapter over it for the host's own ids.
//!
//! `api/` holds the public methods, `ids.rs` turns ids into handles, and `bridge.rs` calls the host. Nothing else has a
//! type parameter, so a game compiles only those.

mod api;
mod bodies;
mod bridge;
mod core;
mod dispatch;
mod groups;
mod ids;
mod inspect;
mod lifecycle;
mod lookahead;
mod npcs;
mod orders;
mod population;
mod profiles;
mod reload;
mod rewards;
mod save;
mod schedule;
mod spawners;
mod think_batch;
mod tick;

use bridge::{AnyHost, Bridge};
use ids::{AnyId, AnyIds, Ids, Lookup};
pub use inspect::{Explanation, NodeView, NpcView, Reason};
use orders::Answer;
pub use save::{Save, Transfer};

use self::core::Core;
use crate::{ActorId, Content, Error, Event, Host, Order, Settings, Time};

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
    core: Core,
    ids: Ids<Id>,
}

impl<Id: ActorId> Director<Id> {
    /// An empty director at time zero. It fails if a setting is out of range, or names other units than
    /// the content's `Units` item does.
    pub fn new(content: Content, settings: Settings) -> Result<Self, Error> {
        Ok(Director { core: Core::new(content, settings)?, ids: Ids::default() })
    }

    /// The game time.
    pub fn now(&self) -> Time {
        self.core.population.world.now
    }

    /// The content that it runs.
    pub fn content(&self) -> &Content {
        &self.core.content
    }

    /// Its settings, with the units that it runs in.
    pub fn settings(&self) -> &Settings {
        &self.core.settings
    }

    /// Each mistake of the host's that it has met, such as a scale that is not the content's, or a zone with no
    /// way to spawn. Each also goes to the `log` crate, once.
    pub fn warnings(&self) -> Vec<String> {
        self.core.warnings()
    }

    /// Takes the events that have gathered, oldest first. Once 100,000 have been left from earlier ticks, or 16 for each
    /// actor if that is more, later ones are dropped with a warning.
    pub fn drain_events(&mut self) -> impl Iterator<Item = Event<Id>> {
        self.core.population.is_full = false;
        let Ids { by_slot, events, .. } = &mut self.ids;
        let latest = self.core.population.events.drain(..);
        events.drain(..).chain(latest.filter_map(|event| Ids::event_with_ids(by_slot, event)))
    }

    /// Runs a call that was lent the host. What was waiting for a host goes out first, and all that the call
    /// sets off is finished before it returns.
    fn lend<R>(
        &mut self,
        host: &mut impl Host<Id = Id>,
        call: impl FnOnce(&mut Core, &mut AnyHost) -> R,
    ) -> R {
        let host = &mut Bridge::new(host, &mut self.ids);
        self.core.settle(host);
        let result = call(&mut self.core, host);
        self.core.settle(host);
        result
    }

    fn with_host(&mut self, host: &mut impl Host<Id = Id>, order: Order<Id>) -> Answer {
        let order = order.with_handles(&|id| self.ids.actor_of(id));
        self.lend(host, |core, host| core.carry_out(Some(host), order))
    }

    /// For an order that needs no host. What it asks of the host waits for the next call that has one.
    #[inline(always)]
    fn try_to_tell(&mut self, order: Order<Id>) -> Answer {
        self.core.order(order.with_handles(&|id| self.ids.actor_of(id)))
    }

    #[inline(always)]
    fn tell(&mut self, order: Order<Id>) -> f64 {
        self.try_to_tell(order).unwrap_or_default()
    }
}

impl<Id> std::fmt::Debug for Director<Id> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let population::Population { world, npcs, .. } = &self.core.population;
        f.debug_struct("Director")
            .field("now", &world.now)
            .field("npcs", &npcs.iter().count())
            .finish_non_exhaustive()
    }
}
