//! One NPC, to and from a save.

use std::sync::Arc;

use super::envelope::corrupt;
use super::format::*;
use crate::base::{Actor, Error, Fingerprint, Time};
use crate::content::Content;
use crate::director::npcs::Mind;
use crate::director::population::Population;
use crate::director::{AnyHost, profiles};
use crate::host::{AbortCause, Engine, EventKind, TaskPhase};
use crate::npc::{Agenda, Column, NodeKind, Npc, Page, Profile, StatePlan, World, think};
use crate::rules::{Definition, Tier};
use crate::syntax::{Remap, to_ron};
use crate::tree::{Position, Run};

/// What could not be carried over for one NPC.
pub(super) struct Losses {
    pub npc: Actor,
    /// If it must begin its tree again, the tasks that it was running.
    pub aborted: Option<Vec<Arc<str>>>,
    /// Each node whose state could not be read, and why.
    states: Vec<(Arc<str>, String)>,
    /// It was equipped from a definition that has changed since.
    pub is_redefined: bool,
}

impl SavedDefinition {
    pub fn of(profile: &Profile) -> SavedDefinition {
        let definition = &profile.definition;
        SavedDefinition {
            name: definition.name().into(),
            tree: Some(profile.program.fingerprint),
            loadout: Some(loadout_hash(definition)),
        }
    }
}

fn loadout_hash(definition: &Definition) -> u64 {
    let mut hash = Fingerprint::EMPTY;
    for tag in definition.abilities() {
        hash.add_text(tag);
    }
    for (name, value) in definition.attributes() {
        hash.add_text(name);
        hash.add(&value.to_le_bytes());
    }
    for rules in [Tier::Normal, Tier::Hard, Tier::Mythic].map(|tier| definition.tier_rules(tier)) {
        for number in [
            rules.hp,
            rules.damage,
            rules.expected_players.into(),
            rules.per_player_hp,
            rules.per_player_damage,
        ] {
            hash.add(&number.to_le_bytes());
        }
    }
    hash.0
}

impl SavedNpc {
    /// `definition` is the place of the NPC's definition in the save.
    pub fn of(
        mind: &Mind,
        definition: u32,
        population: &Population,
        checks: &mut StateChecks,
    ) -> Result<SavedNpc, Error> {
        let npc = &mind.npc;
        let profile = &population.world.profiles[npc.profile as usize];
        let agenda = npc.agenda.as_deref().cloned().unwrap_or_default();
        Ok(SavedNpc {
            me: npc.me,
            definition,
            state: npc.state,
            at: npc.at.into(),
            anchor: npc.anchor.into(),
            level: npc.level,
            random: npc.random.clone(),
            run: SavedRun::of(mind, population.npcs.page(npc.me), profile, checks)?,
            signals: agenda.signals.into_iter().map(SavedSignal::of).collect(),
            alarms: agenda.alarms.to_vec(),
            timers: agenda.timers,
            is_wounded: npc.is_wounded,
            controls: agenda.controls,
            claims: agenda.claims.iter().map(SavedClaim::of).collect(),
            expires_at: agenda.expires_at,
            picks: agenda.picks,
            last_task_end: agenda.last_task_end,
            memory: agenda.memory,
            heading: (npc.heading != npc.facing).then_some(npc.heading),
            unanswered: npc.unanswered().collect(),
            home: (npc.home != npc.anchor).then_some(npc.home.into()),
            home_follows: npc.home_follows,
            facing: npc.facing,
            pace: npc.pace,
            woken: npc.woken,
            interrupt: npc.interrupt,
            patrol: npc.patrol,
            patrol_index: npc.patrol_index,
            state_key: (npc.state_key != npc.state).then_some(npc.state_key),
            has_threat_key: npc.has_threat_key,
            target: npc.target,
            target_key: npc.target_key,
            keys: profile
                .programs()
                .keys()
                .map(|key| key.name.clone())
                .zip(npc.keys.iter().cloned())
                .collect(),
            scaled_at: npc.scaled_at(),
            tickets: npc.tickets,
            order: npc.order.map(SavedMove::of),
            assignment: npc.assignment.as_deref().map(SavedAssignment::of),
            fight: npc.fight.as_deref().map(SavedFight::of),
        })
    }

    /// `remap` is for the nodes' states. The rest has been through it already.
    pub fn restore(
        self,
        definition: &SavedDefinition,
        content: &Content,
        world: &World,
        remap: &Remap,
    ) -> Result<(Mind, States, Losses), Error> {
        let index =
            profiles::index_of(content, &definition.name).map_err(|error| Error::InUse(error.to_string()))?;
        let profile = &world.profiles[index as usize];
        let mut npc = Npc::new(self.me, self.at.into(), self.facing, self.random);
        npc.profile = index;
        npc.state = self.state;
        npc.anchor = self.anchor.into();
        npc.home = self.home.unwrap_or(self.anchor).into();
        npc.home_follows = self.home_follows;
        npc.level = self.level;
        npc.heading = self.heading.unwrap_or(self.facing);
        npc.pace = self.pace;
        npc.woken = self.woken;
        npc.interrupt = self.interrupt;
        npc.patrol = self.patrol;
        npc.patrol_index = self.patrol_index;
        npc.state_key = self.state_key.unwrap_or(self.state);
        npc.has_threat_key = self.has_threat_key;
        npc.target = self.target;
        npc.target_key = self.target_key;

        npc.set_scaled_at(self.scaled_at);
        npc.tickets = self.tickets;
        npc.order = self.order.map(|order| order.restore(world.now));
        npc.assignment = self.assignment.map(|saved| Box::new(saved.restore()));
        npc.fight = self.fight.map(|saved| Box::new(saved.restore(self.target, profile, world.now)));
        npc.keys = profile.keys_for(&npc, |name| self.keys.get(name).cloned());
        npc.is_wounded = self.is_wounded;
        let agenda = Agenda {
            signals: self.signals.into_iter().map(SavedSignal::restore).collect(),
            next_alarm: None,
            alarms: self.alarms.into(),
            timers: self.timers,
            controls: self.controls,
            claims: self.claims.into_iter().map(SavedClaim::restore).collect(),
            expires_at: self.expires_at,
            unanswered: self.unanswered,
            picks: self.picks,
            last_task_end: self.last_task_end,
            memory: self.memory,
        };
        npc.agenda =
            (!agenda.is_empty()).then(|| Box::new(Agenda { next_alarm: agenda.earliest_alarm(), ..agenda }));
        npc.has_sources = npc.table().is_some_and(|table| !table.is_empty());
        if !(npc.at.is_finite() && npc.anchor.is_finite() && npc.home.is_finite()) {
            return Err(corrupt("an NPC is nowhere"));
        }
        let is_redefined = definition.loadout.is_some_and(|hash| hash != loadout_hash(&profile.definition));
        let mut losses = Losses { npc: npc.me, aborted: None, states: Vec::new(), is_redefined };
        let is_same_tree = definition.tree == Some(profile.program.fingerprint);
        let (run, states) = self.run.restore(profile, is_same_tree, remap, &mut losses);
        Ok((Mind { npc, run }, states, losses))
    }
}

type States = Vec<Box<dyn Column>>;

/// Makes sure that a state will read back. It is better to find out now than in a restore, when the game that could have
/// mended it has gone. Of the states of one type that differ only in their numbers, it reads just the first.
#[derive(Default)]
pub(super) struct StateChecks(rustc_hash::FxHashSet<(std::any::TypeId, u64)>);

impl StateChecks {
    fn write(&mut self, state: &dyn erased_serde::Serialize, plan: &StatePlan) -> Result<String, String> {
        let text = to_ron(state)?;
        let mut shape = Fingerprint::EMPTY;
        text.as_bytes().split(|byte| byte.is_ascii_digit() || *byte == b'-').for_each(|part| shape.add(part));
        if self.0.insert((plan.type_id, shape.0)) {
            let remap = Remap::none();
            let read = plan.one_row().load(0, &text, &remap);
            if let Some(why) =
                read.err().or((!remap.has_met_all_of(state)).then(|| "it hides an actor or a time".into()))
            {
                return Err(format!(
                    "does not read back ({why}); do without serde's `tag`, `untagged` and `flatten`"
                ));
            }
        }
        Ok(text)
    }
}

impl SavedRun {
    fn of(
        Mind { npc, run }: &Mind,
        page: &Page,
        profile: &Profile,
        checks: &mut StateChecks,
    ) -> Result<SavedRun, Error> {
        let program = &profile.program;
        let mut saved = SavedRun::at(run.position(&program.tree));
        for (column, plan) in page.columns(npc.seat).zip(profile.programs().states()) {
            let refusal = |why| {
                Error::Invalid(format!("a node's state cannot be saved: `{}` {why}", column.type_name()))
            };
            saved
                .states
                .insert(plan.identity, checks.write(column.get(npc.seat.row()), plan).map_err(refusal)?);
        }
        let active =
            think::active_items(run, program).into_iter().map(|item| &program.outline[item as usize]);
        saved.tasks =
            active.filter(|item| item.kind == NodeKind::Task).map(|item| item.node.clone()).collect();
        Ok(saved)
    }

    pub fn at(Position { tips, services, rounds, flagged, excused }: Position) -> SavedRun {
        let services = services.into_iter().map(|deadline| deadline.map(Time)).collect();
        SavedRun { tips, services, rounds, flagged, excused, states: Default::default(), tasks: Vec::new() }
    }

    fn restore(
        self,
        profile: &Profile,
        is_same_tree: bool,
        remap: &Remap,
        losses: &mut Losses,
    ) -> (Run, States) {
        let program = &profile.program;
        let mut states = Vec::from_iter(profile.programs().states().map(StatePlan::one_row));
        for (state, plan) in states.iter_mut().zip(profile.programs().states()) {
            if let Some(text) = self.states.get(&plan.identity)
                && let Err(why) = state.load(0, text, remap)
            {
                losses.states.push((plan.node.clone(), why));
            }
        }
        if is_same_tree && program.outline.is_empty() {
            return (Run::default(), states);
        }
        let services = self.services.into_iter().map(|deadline| deadline.map(|time| time.0)).collect();
        let position = Position {
            tips: self.tips,
            services,
            rounds: self.rounds,
            flagged: self.flagged,
            excused: self.excused,
        };
        let can_go_on = is_same_tree && losses.states.is_empty();
        let run = can_go_on.then(|| Run::at(&program.tree, &position)).flatten();
        losses.aborted = run.is_none().then_some(self.tasks);
        (run.unwrap_or_else(|| profile.new_run(Engine::Flat)), states)
    }
}

impl Losses {
    /// Tells the host of them, and ends what the NPC was doing in a tree that it cannot go on with.
    pub fn report(self, population: &mut Population, host: &mut AnyHost) {
        for (node, why) in self.states {
            log::warn!("the state of a `{node}` node could not be carried over: {why}");
            population.emit(self.npc, EventKind::StateLost { node, why: why.into() });
        }
        if self.is_redefined && population.is_alive(self.npc) {
            population.equip(host, self.npc);
        }
        let Some(tasks) = self.aborted else { return };
        for node in tasks {
            population.emit(
                self.npc,
                EventKind::Task { node, phase: TaskPhase::Abort, cause: Some(AbortCause::Reload) },
            );
        }
        population.edit_tree(host, self.npc, &mut |cx, _, _| {
            think::abandon_run(cx);
            true
        });
        population.npcs.schedule_think(self.npc);
    }
}
