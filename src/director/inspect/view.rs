use super::history::Past;
use crate::base::{Actor, ActorId, NpcState, Time};
use crate::blackboard::Value;
use crate::director::npcs::Mind;
use crate::director::{Core, Director, Lookup};
use crate::host::Goal;
use crate::npc::{Item, NodeKind, NodeResult, Npc, Pace, Profile, think};
use crate::rules::{Definition, Leash, PatrolMode, Scaling, ThreatEntry, ThreatRules, ThreatStats};
use crate::syntax::{Location, Place};
use crate::tree::Run;

/// One NPC, to read from: for a debug overlay, a threat meter or a test.
///
/// Its position, and what follows from that, is as of its last think.
///
/// ```
/// # fn draw(director: &aggro::Director<u32>) {
/// for npc in director.npcs() {
///     let path: Vec<_> = npc.active_path().map(|node| node.label()).collect();
///     println!("{} is {:?}: {}", npc.id(), npc.state(), path.join(" > "));
/// }
/// # }
/// ```
#[derive(Clone, Copy)]
pub struct NpcView<'a, Id> {
    pub(super) core: &'a Core,
    pub(super) ids: &'a dyn Lookup<Id>,
    id: Id,
    pub(crate) npc: &'a Npc,
    run: &'a Run,
    pub(crate) profile: &'a Profile,
}

/// One node of an NPC's tree, with its subtrees expanded.
#[derive(Clone, Copy)]
pub struct NodeView<'a> {
    pub(super) index: u32,
    pub(super) item: &'a Item,
    /// The index that its program's items count from.
    first: u32,
    pub(super) last: Option<(NodeResult, Time)>,
}

impl<Id: ActorId> Director<Id> {
    /// An NPC, living or dead.
    pub fn npc(&self, id: Id) -> Option<NpcView<'_, Id>> {
        self.view(self.core.population.npcs.get(self.ids.actor_of(id)?)?)
    }

    /// Every NPC, in the order in which they think. With [`NpcView::threat`], this dumps every table.
    pub fn npcs(&self) -> impl Iterator<Item = NpcView<'_, Id>> {
        self.core.population.npcs.iter().filter_map(|agent| self.view(agent))
    }

    /// Every actor that is not an NPC.
    pub fn actors(&self) -> impl Iterator<Item = Id> {
        let slots = self.core.population.world.actors.non_npcs.iter();
        slots.filter_map(|&slot| Some(self.ids.by_slot[slot as usize]?.1))
    }

    /// Whether an actor was added as a player.
    pub fn is_player(&self, id: Id) -> bool {
        self.ids.actor_of(id).is_some_and(|actor| self.core.population.world.actors.is_player(actor))
    }

    /// Any actor's faction.
    pub fn faction_of(&self, id: Id) -> Option<&str> {
        let world = &self.core.population.world;
        let record = world.actors.get(self.ids.actor_of(id)?)?;
        world.factions.name(record.faction).map(|name| &**name)
    }

    /// The nodes that no NPC has reached, with the tree of each, among the trees that any has run.
    /// It needs [`Settings::record`](crate::Settings::record).
    pub fn unreached(&self) -> impl Iterator<Item = (&str, NodeView<'_>)> {
        self.core.population.history.reached.iter().flat_map(|(&(is_reactions, _), (profile, reached))| {
            let programs = self.core.population.world.profiles[*profile as usize].programs();
            let program = programs.reactions.filter(|_| is_reactions).unwrap_or(programs.tree);
            let missed =
                (program.first_item..).zip(&program.outline).filter(|(index, _)| !reached.contains(index));
            missed.map(|(index, item)| {
                (program.name.as_str(), NodeView { index, item, first: program.first_item, last: None })
            })
        })
    }

    /// What each node has done, of an NPC that is here or has just left.
    #[cfg(feature = "replay")]
    pub(crate) fn node_history(&self, npc: Actor) -> Vec<(Option<NodeResult>, [u32; 4])> {
        self.core.population.history.nodes_of(npc)
    }

    /// How often each node had had each result when the NPC became another.
    #[cfg(feature = "replay")]
    pub(crate) fn former_node_counts(&self, npc: Actor) -> Vec<[u32; 4]> {
        self.core.population.history.former_counts(npc)
    }

    #[cfg(feature = "replay")]
    pub(crate) fn object_kind(&self, id: Id) -> Option<crate::Label> {
        self.core.population.world.actors.objects.get(&self.ids.actor_of(id)?.0).copied()
    }

    /// Where each node that an NPC has reached is written.
    pub(crate) fn reached(&self) -> impl Iterator<Item = &Place> {
        self.core.population.history.reached.values().flat_map(|(profile, reached)| {
            let programs = self.core.population.world.profiles[*profile as usize].programs();
            reached.iter().map(move |&index| &programs.item(index).1.place)
        })
    }

    fn view<'a>(&'a self, Mind { npc, run }: &'a Mind) -> Option<NpcView<'a, Id>> {
        let profile = &self.core.population.world.profiles[npc.profile as usize];
        Some(NpcView { core: &self.core, ids: &self.ids, id: self.ids.id_of(npc.me)?, npc, run, profile })
    }
}

impl<'a, Id: ActorId> NpcView<'a, Id> {
    /// The same NPC with handles for ids, for code that is to be compiled once.
    pub(super) fn by_handles(&self) -> NpcView<'a, Actor> {
        let NpcView { core, npc, run, profile, .. } = *self;
        NpcView { core, ids: &core.population.world.actors, id: npc.me, npc, run, profile }
    }

    /// The host's id for it.
    pub fn id(&self) -> Id {
        self.id
    }

    /// Its definition.
    pub fn definition(&self) -> &'a Definition {
        &self.profile.definition
    }

    /// Its level.
    pub fn level(&self) -> u32 {
        self.npc.level
    }

    /// The multipliers that it was last equipped with.
    pub fn scaling(&self) -> Scaling {
        self.definition().scaling(self.npc.scaled_at())
    }

    /// Its state.
    pub fn state(&self) -> NpcState {
        self.npc.state
    }

    /// Whether level of detail has put it to sleep.
    pub fn is_asleep(&self) -> bool {
        self.npc.pace == Pace::Asleep
    }

    /// Whom it is fighting.
    pub fn target(&self) -> Option<Id> {
        self.living(self.npc.target?)
    }

    /// Where it is.
    pub fn position(&self) -> [f32; 3] {
        self.npc.at.into()
    }

    /// Where it is walking to.
    pub fn destination(&self) -> Option<Goal<Id>> {
        self.npc.order.filter(|order| order.progress.is_live())?.goal.try_map(|quarry| self.living(quarry))
    }

    /// Its spawn anchor's place and facing.
    pub fn anchor(&self) -> ([f32; 3], f32) {
        (self.npc.anchor.into(), self.npc.facing)
    }

    /// Its leash: its home, its zones, and whether it is triggered.
    pub fn leash(&self) -> Leash {
        self.npc.leash(&self.profile.leash)
    }

    /// Its patrol mode, unless a `Patrol` node names another.
    pub fn patrol_mode(&self) -> PatrolMode {
        self.npc.patrol.unwrap_or(self.profile.patrol)
    }

    /// Its path, or its spawner's or definition's waypoints, as places in the world.
    pub fn waypoints(&self) -> Vec<[f32; 3]> {
        if let Some(path) = self.npc.path(&self.core.population.world) {
            return path.iter().map(|point| point.at).collect();
        }

        let place = |&offset| self.npc.relative_to_spawn(offset, self.core.population.world.up);
        self.npc.patrol_points(self.profile).iter().map(place).collect()
    }

    /// How far it notices hostiles.
    pub fn aggro_radius(&self) -> f32 {
        self.profile.aggro_radius
    }

    /// The hostiles that `UpdateSight` has in view.
    pub fn in_sight(&self) -> Vec<Id> {
        self.npc.in_sight().iter().filter_map(|&other| self.living(other)).collect()
    }

    /// The rules of its threat table.
    pub fn threat_rules(&self) -> &'a ThreatRules {
        &self.profile.threat
    }

    /// Its threat table as of now, highest first.
    pub fn threat(&self) -> Vec<ThreatEntry<Id>> {
        let entries =
            self.npc.table().map(|table| table.entries(self.core.population.world.now)).unwrap_or_default();
        entries.into_iter().filter_map(|entry| self.with_id(entry)).collect()
    }

    /// One source's threat as of now, or zero.
    pub fn threat_of(&self, source: Id) -> f64 {
        let known = self.npc.table().zip(self.ids.actor_of(source));
        known.map_or(0.0, |(table, source)| table.value_of(source, self.core.population.world.now))
    }

    /// The threat that a source in melee range must exceed to become the target.
    pub fn switch_threshold(&self) -> Option<f64> {
        self.npc
            .table()?
            .switch_threshold(self.core.population.world.now)
            .filter(|_| !self.profile.chooses_target)
    }

    /// Whether a taunt on it is live.
    pub fn is_taunted(&self) -> bool {
        self.npc.table().is_some_and(|table| table.is_taunted(self.core.population.world.now))
    }

    /// A summary of its threat table.
    pub fn threat_stats(&self) -> ThreatStats<Id> {
        let stats = self.npc.table().map(|table| table.stats(self.core.population.world.now));
        let with_id = |entry: Option<_>| self.with_id(entry?);
        ThreatStats {
            entries: stats.map_or(0, |stats| stats.entries),
            top: with_id(stats.and_then(|stats| stats.top)),
            runner_up: with_id(stats.and_then(|stats| stats.runner_up)),
            switches: stats.map_or(0, |stats| stats.switches),
            switches_suppressed: stats.map_or(0, |stats| stats.switches_suppressed),
            forgotten: stats.map_or(0, |stats| stats.forgotten),
            evicted: stats.map_or(0, |stats| stats.evicted),
        }
    }

    /// One key of its blackboard. A subtree's private key is named by its path, as in `attack/count`.
    pub fn key(&self, name: &str) -> Option<Value<Id>> {
        self.profile.programs().key_index(name).map(|index| self.key_at(index))
    }

    fn key_at(&self, index: u32) -> Value<Id> {
        self.npc.key(index, &self.core.population.world).map_actor(|actor| self.living(actor))
    }

    /// Its whole blackboard, built-in keys first, but for the read-only `Me`, `Owner` and `Leader`.
    pub fn keys(&self) -> impl Iterator<Item = (&'a str, Value<Id>)> + use<'a, Id> {
        let view = *self;
        self.profile.programs().listed_keys().map(move |(index, name)| (name, view.key_at(index)))
    }

    /// Every node of its tree. A branch comes before its guards, its services and its children. Each
    /// reaction follows, as a root of its own.
    pub fn nodes(&self) -> impl Iterator<Item = NodeView<'a>> + use<'a, Id> {
        let view = *self;
        (0..self.profile.programs().item_count() as u32).map(move |index| view.node(index))
    }

    /// The nodes that have started and not ended, from the root down to the running tasks.
    pub fn active_path(&self) -> impl Iterator<Item = NodeView<'a>> + use<'a, Id> {
        let view = *self;
        think::active_items(self.run, &self.profile.program).into_iter().map(move |index| view.node(index))
    }

    /// Who summoned it, while they live.
    pub(crate) fn summoner(&self) -> Option<Id> {
        self.living(self.npc.summoner()?)
    }

    pub(crate) fn last_abort(&self) -> Option<&'a super::history::PastAbort> {
        self.past()?.abort.as_ref()
    }

    pub(crate) fn node(&self, index: u32) -> NodeView<'a> {
        let last = self.past().and_then(|past| *past.results.get(index as usize)?);
        let (program, item) = self.profile.programs().item(index);
        NodeView { index, item, first: program.first_item, last }
    }

    pub(super) fn past(&self) -> Option<&'a Past> {
        self.core.population.history.npcs.get(&self.npc.me)
    }

    pub(super) fn living(&self, actor: Actor) -> Option<Id> {
        self.ids.id_of(actor).filter(|_| self.core.population.is_alive(actor))
    }

    fn with_id(&self, entry: ThreatEntry<Actor>) -> Option<ThreatEntry<Id>> {
        let ThreatEntry { source, value, last_threat, has_fought, standing } = entry;
        Some(ThreatEntry { source: self.living(source)?, value, last_threat, has_fought, standing })
    }
}

impl<'a> NodeView<'a> {
    /// Its place in [`NpcView::nodes`].
    pub fn index(&self) -> usize {
        self.index as usize
    }

    /// The index of its branch.
    pub fn parent(&self) -> Option<usize> {
        self.item.parent.map(|parent| (self.first + parent) as usize)
    }

    /// What part it plays. A decorator used as a leaf counts as a task.
    pub fn kind(&self) -> NodeKind {
        self.item.kind
    }

    /// The node as it was written, less its guards, services and children.
    pub fn label(&self) -> &'a str {
        &self.item.label
    }

    /// A branch's `name`.
    pub fn name(&self) -> Option<&'a str> {
        self.item.name.as_deref()
    }

    /// Where it was written.
    pub fn location(&self) -> Location {
        self.item.place.location()
    }

    /// What it last did and when, if it has been reached. It needs [`Settings::record`](crate::Settings::record).
    pub fn last_result(&self) -> Option<(NodeResult, Time)> {
        self.last
    }
}

impl std::fmt::Debug for NodeView<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{} at {}", self.label(), self.location())
    }
}

impl<Id: ActorId + std::fmt::Debug> std::fmt::Debug for NpcView<'_, Id> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let mut fields = f.debug_struct("NpcView");
        fields.field("id", &self.id).field("state", &self.state()).field("target", &self.target());
        fields.field("threat", &self.threat()).finish_non_exhaustive()
    }
}
