//! Owns the NPCs and spawners: the clock, who thinks when, commands out, events out, saves.

mod actors;
mod apply;
mod death;
mod effects;
mod inspect;
mod orders;
mod packs;
mod reload;
mod round;
mod save;
mod schedule;
mod slots;
mod spawners;
mod threat;
mod tick;

use std::collections::{BTreeMap, VecDeque};
use std::marker::PhantomData;
use std::sync::Arc;

use glam::Vec3;

pub use inspect::{Explanation, NodeView, NpcView, Reason};
pub use save::{Save, Transfer};

use crate::base::actor::{Actor, ActorId};
use crate::base::error::Error;
use crate::base::state::NpcState;
use crate::base::time::{Clock, Time};
use crate::content::Content;
use crate::host::event::{Event, EventKind};
use crate::host::settings::Settings;
use crate::host::{Absent, Host, Reports};
use crate::npc::{Actors, Context, Effect, Factions, HostSenses, LodRegion, Mind, Npc, Outbox, Skip, World};
use crate::rules::scaling::Difficulty;
use crate::rules::spawn::Placement;
use crate::tree::Scratch;

type AnyHost<'a, Id> = dyn Host<Id = Id> + 'a;

/// One NPC, whole.
struct Entry {
    npc: Npc,
    mind: Mind,
}

/// What one thread needs in order to think. Aligned so that two never share a cache line.
#[derive(Default)]
#[repr(align(128))]
struct Worker {
    out: Outbox,
    scratch: Scratch,
    /// Room for the slots whose thinks cannot be skipped, each with its place.
    thinkers: Vec<(u32, [f32; 3])>,
}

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
    world: World,
    slots: slots::Slots<Id>,
    /// By slot. An actor that is not an NPC leaves a gap.
    npcs: Vec<Option<Entry>>,
    /// By slot, and apart from `npcs`, so that a skipped think reads little memory.
    lulls: Vec<Skip>,
    /// The slots of the actors that are not NPCs, in order.
    non_npcs: Vec<u32>,
    /// How many NPCs and spawners there have been, which seeds the next one's generator.
    births: u64,
    schedule: schedule::Schedule,
    packs: packs::Packs,
    spawners: spawners::Spawners,
    routes: BTreeMap<String, Arc<[Vec3]>>,
    history: inspect::History,
    workers: Vec<Worker>,
    /// For what is done to an NPC outside its think.
    aside: Worker,
    effects: VecDeque<(Actor, Effect)>,
    reports: Reports<Id>,
    events: Vec<Event<Id>>,
    /// Room for a list of slots.
    found: Vec<u32>,
}

impl<Id: ActorId> Director<Id> {
    /// An empty director at time zero. It fails if a setting is out of range.
    pub fn new(content: Content, settings: Settings) -> Result<Self, Error> {
        Error::check(|checks| settings.check(checks))?;
        let (units_per_metre, detail) = (settings.units_per_metre, settings.level_of_detail);
        let interest = |distance: Option<crate::Distance>| {
            distance.map(|far| LodRegion::new(far.resolve(units_per_metre)))
        };
        let mut world = World {
            now: Time::ZERO,
            units_per_metre,
            up: settings.up,
            height_tolerance: settings.height_tolerance.resolve(units_per_metre),
            events: settings.events,
            record: settings.record,
            host_has_attitudes: false,
            difficulty: Difficulty::default(),
            profiles: Vec::new(),
            usual_sight: 0.0,
            actors: Actors::new(units_per_metre, settings.up),
            factions: Factions::new(),
            full_pace: interest(detail.and_then(|detail| detail.slow_beyond)),
            awake: interest(detail.and_then(|detail| detail.sleep_beyond)),
            state_names: NpcState::NAMES.map(|(_, name)| name.into()),
        };
        world.set_profiles(reload::profiles(&content, &settings)?);
        world.factions.set_table(content.factions());
        Ok(Director {
            content,
            settings,
            clock: Clock::default(),
            world,
            slots: Default::default(),
            npcs: Vec::new(),
            lulls: Vec::new(),
            non_npcs: Vec::new(),
            births: 0,
            schedule: Default::default(),
            packs: Default::default(),
            spawners: Default::default(),
            routes: BTreeMap::new(),
            history: Default::default(),
            workers: vec![Worker::default()],
            aside: Worker::default(),
            effects: VecDeque::new(),
            reports: Reports(VecDeque::new()),
            events: Vec::new(),
            found: Vec::new(),
        })
    }

    /// The game time.
    pub fn now(&self) -> Time {
        self.world.now
    }

    /// The content that it runs.
    pub fn content(&self) -> &Content {
        &self.content
    }

    /// Its settings.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Takes the events that have gathered, oldest first. They gather until taken, so drain them or
    /// narrow [`Settings::events`].
    pub fn drain_events(&mut self) -> impl Iterator<Item = Event<Id>> {
        self.events.drain(..)
    }

    fn event(&mut self, actor: Actor, kind: EventKind<Actor>) {
        if self.world.events.contains(kind.group())
            && let Some((actor, kind)) = self.id_of(actor).zip(kind.map_ids(|other| self.id_of(other)))
 // The target of an NPC from another director may never have been known here.
 && !matches!(kind, EventKind::Target { target: None, old: None, .. })
        {
            self.events.push(Event { time: self.world.now, actor, kind });
        }
    }

    fn actor_of(&self, id: Id) -> Option<Actor> {
        self.slots.of(id).map(|slot| self.world.actors.actor(slot))
    }

    fn id_of(&self, actor: Actor) -> Option<Id> {
        self.world.actors.get(actor).and_then(|_| self.slots.ids[actor.slot()])
    }

    fn entry(&self, actor: Actor) -> Option<&Entry> {
        self.npcs.get(actor.slot())?.as_ref().filter(|entry| entry.npc.me == actor)
    }

    /// A living NPC's state. The caller may change it, so its lull ends.
    fn npc_mut(&mut self, actor: Actor) -> Option<&mut Npc> {
        let entry = self.npcs.get_mut(actor.slot())?.as_mut()?;
        self.lulls[actor.slot()] = Skip::NONE;
        Some(&mut entry.npc).filter(|npc| npc.me == actor && npc.state != NpcState::Dead)
    }

    /// Does something to a living NPC outside its think, and carries out what that asks of the host.
    /// Its effects on other NPCs wait for [`Director::settle`].
    fn handle<R>(
        &mut self,
        host: &mut AnyHost<Id>,
        actor: Actor,
        act: impl FnOnce(&mut Context, &mut Mind, &mut Scratch) -> R,
    ) -> Option<R> {
        self.npc_mut(actor)?;
        let Entry { npc, mind } = self.npcs[actor.slot()].as_mut()?;
        let senses = HostSenses { host: &*host, ids: &self.slots.ids };
        let mut cx = Context::new(npc, &self.world, &senses, &mut self.aside.out);
        let was_wary = cx.npc.wary;
        let result = act(&mut cx, mind, &mut self.aside.scratch);
        cx.sync_table();
        cx.announce();
        let lost_target = npc.target.is_some_and(|target| {
            let by_threat = !self.world.profiles[npc.profile as usize].chooses_target;
            self.world.actors.living(target).is_none()
                || (by_threat && npc.table().is_none_or(|t| !t.contains(target)))
        });
        if lost_target || (npc.wary && !was_wary) || npc.interrupt.is_some() {
            self.rouse(actor);
        }
        if !(self.aside.out.outputs.is_empty() && self.aside.out.effects.is_empty()) {
            let mut out = std::mem::take(&mut self.aside.out);
            self.apply(host, &mut out);
            self.aside.out = out;
        }
        Some(result)
    }

    /// Changes a living NPC's threat or state, which needs no host.
    fn nudge<R>(&mut self, actor: Actor, act: impl FnOnce(&mut Context) -> R) -> Option<R> {
        self.handle(&mut Absent(PhantomData), actor, |cx, _, _| act(cx))
    }

    /// Finishes a call that took no host.
    fn settle_alone(&mut self) {
        self.settle(&mut Absent(PhantomData));
    }

    /// Has a living NPC think on the next tick.
    fn rouse(&mut self, actor: Actor) {
        if let Some(npc) = self.npc_mut(actor) {
            npc.woken = true;
            self.schedule.mark(actor.0);
        }
    }
}

impl<Id> std::fmt::Debug for Director<Id> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let npcs = self.npcs.iter().flatten().count();
        f.debug_struct("Director").field("now", &self.world.now).field("npcs", &npcs).finish_non_exhaustive()
    }
}
