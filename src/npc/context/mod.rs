//! What a node sees and can do. Each file here adds the methods for one subject. The work that follows
//! from them is in `state_machine`, `targeting`, `casts` and `reachability`.

mod casting;
mod keys;
mod leashing;
mod moving;
mod patrol;
mod perception;
mod search;
mod signals;
mod summoning;
mod targeting;

use std::any::{Any, TypeId};
use std::ops::Range;
use std::sync::Arc;

pub(crate) use search::Candidate;
pub use search::{Among, Conditions, Pick, Score, Search};
pub use summoning::Summoning;
pub(crate) use summoning::{MAX_BROOD, SummonTerms};

use super::trial::{self, OnTrial};
use super::{
    Answered, Dependencies, Effect, HostCommand, Interrupt, Npc, Outbox, Output, Page, Profile, Program,
    Recorded, Senses, Tracked, World,
};
use crate::base::{Actor, ActorId, Distance, NpcState, Time};
use crate::host::{AbortCause, EventFilter, EventKind};
use crate::rules::{Definition, Difficulty};

/// One NPC, as its nodes see it during a think.
///
/// It reads the NPC and the world, and changes only the NPC. Whatever it asks of the host or of other
/// NPCs is carried out after every NPC has thought.
pub struct Context<'a> {
    pub(crate) npc: Tracked<'a>,
    /// Where its nodes' states are.
    pub(super) page: &'a mut Page,
    pub(crate) profile: &'a Profile,
    /// The program of the node that is being called.
    pub(super) program: &'a Program,
    pub(crate) world: &'a World,
    pub(super) senses: &'a dyn Senses,
    pub(super) out: &'a mut Outbox,
    /// The task that is being called, which owns the moves and abilities asked for.
    pub(super) task: Option<u32>,
    /// The outline item of the node that is being called, while recording.
    pub(super) item: Option<u32>,
    pub(super) starting: bool,
    /// The node until whose end a write to `TargetActor` lasts. `None` for a service.
    pub(super) scope: Option<u32>,
    /// The nodes whose writes to `TargetActor` do not count for now.
    pub(super) hidden_picks: Range<u32>,
    /// The part of the journal that is undone for now.
    pub(super) undone: Range<usize>,
    /// The first write in the journal that the running branches have yet to hear of.
    pub(super) first_new_write: usize,
    pub(super) trial: Option<OnTrial>,
    /// Counts what must not be done again unasked, such as a line or a lost roll.
    pub(super) acts: u32,
    pub(super) resets: u32,
    /// The outline item of the last roll that was lost.
    pub(super) lost_roll: Option<u32>,
    /// How many times the signal that a reaction is answering has been passed on.
    pub(super) hops: u8,
    /// How many signals this think has passed on that had been passed on before.
    pub(super) relayed: u32,
    /// The host has yet to hear of a turn, or of a cancelled ability.
    pub(super) has_turned: bool,
    pub(super) has_cancelled: bool,
    /// The task that is ending was refused its settings, and never started.
    pub(super) never_started: bool,
    /// The corpse that a search is asking about.
    pub(super) corpse_in_question: Option<Actor>,
    /// The guards that are written after the one being asked, and that read a key which it would write.
    pub(super) later_guards: Conditions,
    /// In this think it has got a new target or a path to its old one, or has lost the actor that a task was busy with.
    pub(crate) foes_changed: bool,
    /// The score that was last found to be above zero, or not.
    pub(super) last_score: f64,
    /// Its definition, faction or pack will change when this think ends.
    pub(super) is_changing: bool,
    /// How many searches this think has made.
    pub(super) searches: u32,
    /// The node is in a reaction or a `Finally`.
    pub(super) in_routine: bool,
    /// The node is in a reaction to the NPC's death.
    pub(crate) is_dying: bool,
    pub(super) threat_changed: bool,
    pub(super) was_reset: bool,
    pub(super) patrolled: bool,
    pub(crate) dependencies: Dependencies,
    pub(super) answered: Answered,
    /// The host has been asked for full health, and has yet to give it.
    pub(super) healed: bool,
    /// The state that the last event told of.
    pub(super) announced: NpcState,
}

impl<'a> Context<'a> {
    #[inline]
    pub(crate) fn new(
        npc: &'a mut Npc,
        page: &'a mut Page,
        world: &'a World,
        senses: &'a dyn Senses,
        out: &'a mut Outbox,
    ) -> Self {
        out.journal.clear();
        let profile = &world.profiles[npc.profile as usize];
        Context {
            scope: None,
            hidden_picks: 0..0,
            undone: 0..0,
            first_new_write: 0,
            trial: None,
            acts: 0,
            resets: 0,
            lost_roll: None,
            hops: 0,
            relayed: 0,
            has_turned: false,
            has_cancelled: false,
            profile,
            program: &profile.program,
            page,
            never_started: false,
            searches: 0,
            last_score: 0.0,
            is_changing: false,
            later_guards: Conditions::default(),
            foes_changed: false,
            corpse_in_question: None,
            in_routine: false,
            is_dying: false,
            announced: npc.state,
            npc: Tracked::new(npc),
            world,
            senses,
            out,
            task: None,
            item: None,
            starting: false,
            threat_changed: false,
            was_reset: false,
            patrolled: false,
            dependencies: Dependencies::new(),
            answered: Answered::default(),
            healed: false,
        }
    }

    /// The NPC itself.
    #[inline]
    pub fn me(&self) -> Actor {
        self.npc.me
    }

    /// The game time.
    #[inline]
    pub fn now(&self) -> Time {
        self.world.now
    }

    /// The NPC's definition.
    pub fn definition(&self) -> &'a Definition {
        &self.profile.definition
    }

    /// The NPC's state.
    #[inline]
    pub fn state(&self) -> NpcState {
        self.npc.state
    }

    /// A distance setting, in the host's units.
    #[inline]
    pub fn length(&self, distance: Distance) -> f32 {
        distance.resolve(self.world.units_per_metre)
    }

    /// A number even over `0.0..1.0`, from the NPC's own seeded generator.
    pub fn random(&mut self) -> f64 {
        self.npc.random.roll()
    }

    /// Says that calling this node again would change nothing and give the same answer, before
    /// `until` if there is one. When every node of a think says so, the director skips the thinks that
    /// follow, which is most of its speed with idle NPCs. A node need never call it.
    ///
    /// The skipping ends when the NPC is woken or changed in any way, when the host reports on its
    /// move, and when a hostile comes within a radius that a node looked in. A call that reads anything
    /// else, such as a position, someone's life or health, or the game's data, is never skipped. So the
    /// node answers only for its own state and for [`Context::now`].
    ///
    /// A guard that is not skipped costs only its own call. A task or a service makes the whole think run.
    #[inline]
    pub fn allow_skipping(&mut self, until: Option<Time>) {
        self.dependencies.allow_skip(until);
    }

    /// Tells the host of something by name, with an [`EventKind::Emit`]. To say more, use [`Context::command`].
    pub fn emit(&mut self, name: &Arc<str>) {
        self.announce(EventKind::Emit { name: name.clone(), target: None, value: None });
    }

    /// An event that is an act of the tree's, and so must not be repeated unasked.
    pub(crate) fn announce(&mut self, kind: EventKind<Actor>) {
        self.acts += 1;
        self.event(kind);
    }

    /// The tier and party size that the NPC is scaled for.
    pub fn difficulty(&self) -> Difficulty {
        self.npc.scaled_at()
    }

    /// The handle for one of the host's ids, as from the game's own data. `Id` must be the host's id type.
    pub fn actor_of<Id: ActorId>(&self, id: Id) -> Option<Actor> {
        self.host().actor_of(&id)
    }

    /// Moves the NPC to another faction, or to none, once every NPC has thought.
    pub(crate) fn set_faction(&mut self, faction: Option<Arc<str>>) {
        self.effect(Effect::SetFaction(faction));
    }

    /// Leaves a remark for [`NpcView::why`](crate::NpcView::why), such as why the node failed. It
    /// follows the node's name, as in "skipped point 2", and is
    /// formatted only while [`Settings::record`](crate::Settings::record) is on.
    pub fn explain(&mut self, remark: impl std::fmt::Display) {
        if let Some(item) = self.item {
            self.record(Recorded::Remark { item, text: remark.to_string().into() });
        }
    }

    /// Tells `why` the values that a node has just worked out. Call it only while recording.
    pub(super) fn show(&mut self, reading: String) {
        if let Some(item) = self.item {
            self.record(Recorded::Reading { item, text: reading.into() });
        }
    }

    /// Tells `why` of a decision that no node made.
    #[inline]
    pub(crate) fn notice(&mut self, who: Option<Actor>, text: &'static str) {
        if self.world.record {
            self.record(Recorded::Notice { who, text });
        }
    }

    /// Tells the host, and `why`, of something that the game's author should put right.
    pub(crate) fn warn(&mut self, name: &'static str, text: std::fmt::Arguments) {
        self.event(EventKind::Warning { name, text: text.to_string().into() });
    }

    /// Why all that runs is being aborted, while that is happening: by a leash, crowd control, a reload and so on.
    pub fn interruption(&self) -> Option<AbortCause> {
        self.npc.interrupt.map(Into::into).or(trial::has_reset(self).then_some(AbortCause::Reset))
    }

    /// The game's own data, if [`Host::lend`](crate::Host::lend) offers a `T` for this NPC.
    #[inline(always)]
    pub fn data<T: Any>(&self) -> Option<&'a T> {
        self.data_of(self.me())
    }

    /// The game's own data, if [`Host::lend`](crate::Host::lend) offers a `T` for that actor.
    #[inline(always)]
    pub fn data_of<T: Any>(&self, actor: Actor) -> Option<&'a T> {
        self.living(actor)?;
        self.host().data(actor, TypeId::of::<T>(), None)?.downcast_ref()
    }

    /// As [`Context::data_of`], by value. It also finds what the host lends with [`Data::give`](crate::Data::give).
    pub fn data_copy<T: Any + Clone>(&self, actor: Actor) -> Option<T> {
        self.living(actor)?;
        let mut given = None::<T>;
        let lent = self.host().data(actor, TypeId::of::<T>(), Some(&mut given));
        let lent = lent.and_then(|data| data.downcast_ref::<T>()).cloned();
        lent.or(given)
    }

    /// Sends one of the game's own commands to [`Host::command`](crate::Host::command).
    pub fn command<T: Any + Send + Sync>(&mut self, command: T) {
        self.npc.touch();
        self.acts += 1;
        self.out.command(self.npc.me, command);
    }

    /// Removes the NPC, and has the host remove its body. No further task starts. What it has summoned in this think
    /// belongs to no one, and stays.
    pub fn despawn(&mut self) {
        self.npc.interrupt = Some(Interrupt::Despawn);
    }

    #[inline]
    pub(crate) fn wants(&self, group: EventFilter) -> bool {
        self.world.events.contains(group)
    }

    #[inline(always)]
    pub(crate) fn event(&mut self, kind: EventKind<Actor>) {
        self.npc.touch();
        // Warnings also go to the log, and to `why`.
        if self.wants(kind.group()) || kind.group() == EventFilter::WARNING {
            self.output(Output::Event(kind));
        }
    }

    #[inline]
    pub(crate) fn output(&mut self, output: Output) {
        self.npc.touch();
        self.out.outputs.push((self.npc.me, output));
    }

    #[inline]
    pub(crate) fn send(&mut self, command: HostCommand) {
        self.output(Output::Host(command));
    }

    /// Unlike any other output, this changes nothing, so it does not forbid a skip.
    pub(super) fn record(&mut self, recorded: Recorded) {
        self.out.outputs.push((self.npc.me, Output::Recorded(recorded)));
    }

    /// The gate for every read of what can change unannounced, such as where anyone is. The node must then be called again.
    #[inline]
    pub(crate) fn outside(&self) -> &Self {
        self.dependencies.note_read();
        self
    }

    #[inline]
    pub(super) fn host(&self) -> &'a dyn Senses {
        self.outside().senses
    }

    pub(crate) fn effect(&mut self, effect: Effect) {
        self.npc.touch();
        self.acts += 1;
        self.is_changing |=
            matches!(effect, Effect::Become { .. } | Effect::SetFaction(_) | Effect::LeavePack);
        self.out.effects.push((self.npc.me, effect));
    }

    pub(super) fn interrupt(&mut self, why: Interrupt) {
        if self.npc.interrupt != Some(Interrupt::Despawn) {
            self.npc.interrupt = Some(why);
        }
    }
}
