//! Replacing the content while the game runs, or one NPC's definition.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::groups::SharedKeys;
use super::inspect::History;
use super::npcs::Mind;
use super::population::Population;
use super::profiles::{in_units_of, name_table, profiles};
use super::{AnyHost, Core, Director};
use crate::base::{Actor, ActorId, Error};
use crate::blackboard::Value;
use crate::content::Content;
use crate::host::{EventKind, Host, Settings};
use crate::npc::{Column, Effect, Interrupt, PAGE, Profile, think};

impl<Id: ActorId> Director<Id> {
    /// Replaces the content while the game runs.
    ///
    /// An NPC whose tree and definition have not changed goes on undisturbed. For the rest, running tasks are aborted
    /// once, and each begins again at its root on the next tick. Threat,
    /// position and keys of the same name and type survive, and so does the state of each node
    /// whose own text is unchanged, such as a cooldown. Zones are brought up to date. It fails, and
    /// the old content runs on, if the new lacks a definition or table that is in use, or is in other units.
    /// Only a director that has no NPCs, and is still in its default units, takes on those of the new content.
    pub fn reload(&mut self, host: &mut impl Host<Id = Id>, content: Content) -> Result<(), Error> {
        self.reload_as(host, content, false)
    }

    /// With `is_edited`, every tree counts as changed. A playtest has no edit to make, and wants the aborts of one.
    pub(crate) fn reload_as(
        &mut self,
        host: &mut impl Host<Id = Id>,
        content: Content,
        is_edited: bool,
    ) -> Result<(), Error> {
        self.core.reload(&mut super::Bridge::new(host, &mut self.ids), content, is_edited)
    }
}

impl Core {
    fn reload(&mut self, host: &mut AnyHost, content: Content, is_edited: bool) -> Result<(), Error> {
        let settings = self.settings_for(&content)?;
        let profiles = profiles(&content, &settings)?;
        self.check_definitions_in_use(&content)?;
        self.spawners.check_content(&content, settings.units_per_metre)?;
        let successor =
            |old: &Profile| Some(&profiles[content.definition_index(old.definition.name())? as usize]);
        let is_unchanged = Vec::from_iter(
            self.population
                .world
                .profiles
                .iter()
                .map(|old| successor(old).is_some_and(|new| !is_edited && runs_alike(old, new))),
        );
        self.settle(host);
        for actor in self.population.npcs.actors() {
            if self.population.npcs.npc(actor).is_some_and(|npc| !is_unchanged[npc.profile as usize]) {
                self.population.edit_tree(host, actor, &mut |cx, run, scratch| {
                    think::halt(cx, run, scratch, Interrupt::Reload);
                    true
                });
            }
        }
        // A summons from a task's last moment might be of a definition that is about to go.
        self.population
            .effects
            .retain(|(_, effect)| !matches!(effect, Effect::Summon { .. } | Effect::Become { .. }));
        self.settle(host);

        if !is_same_space(&settings, &self.settings) {
            self.population.set_units(&settings);
        }
        self.settings = settings;
        let old_content = std::mem::replace(&mut self.content, content);
        self.log_warnings();
        let old_profiles = self.population.world.set_profiles(profiles);
        self.population.world.factions.set_table(self.content.factions());
        self.population.world.names = name_table(&self.content);
        self.population.history = History::default();
        let changes = self.groups.keys.changes(&old_content);
        self.groups.keys = SharedKeys::new(&self.content, |name| changes.get(name).cloned());
        let mut old_pages = Vec::from_iter(self.population.npcs.pages.iter_mut().map(std::mem::take));
        for actor in self.population.npcs.actors() {
            let Some(npc) = self.population.npcs.npc(actor) else { continue };
            let (old, goes_on) = (&old_profiles[npc.profile as usize], is_unchanged[npc.profile as usize]);
            let states = old_pages[actor.slot() / PAGE].take(npc.seat, old);
            let index = self.content.definition_index(old.definition.name()).unwrap_or_default();
            self.population.change_profile(host, actor, (old, states), index, goes_on);
        }
        for actor in self.population.npcs.actors() {
            self.groups.keys.join(&mut self.population, actor);
        }
        self.spawners.follow_content(&self.content, &mut self.population.seeds, self.clock.now);
        self.share_places();
        self.note_all_pending_summons();
        Ok(())
    }

    /// Gives a living NPC another definition. Unless that `is_lasting`, its next reset gives it back the one it had.
    pub(super) fn transform(&mut self, host: &mut AnyHost, actor: Actor, index: u32, is_lasting: bool) {
        let population = &mut self.population;
        let Some(old) = population.npcs.living(actor).map(|npc| npc.profile) else { return };
        let new = population.world.profiles[index as usize].definition.clone();
        population.edit_tree(host, actor, &mut |cx, run, scratch| {
            let (name, level) = (cx.definition().name(), cx.definition().level());
            if is_lasting && cx.npc.memory().is_some() {
                cx.npc.memory_mut().first_form = None;
            } else if !is_lasting && old != index {
                cx.npc.memory_mut().first_form.get_or_insert(name.into());
            }
            if old != index {
                think::halt(cx, run, scratch, Interrupt::Become);
                cx.event(EventKind::Became { definition: new.name().into() });
                cx.npc.level = if cx.npc.level == level { new.level() } else { cx.npc.level };
            }
            true
        });
        let Some((mind, page)) = population.npcs.with_page(actor).filter(|_| old != index) else { return };
        let has_own_faction = mind.npc.has_own_faction();
        let old = population.world.profiles[old as usize].clone();
        let states = page.take(mind.npc.seat, &old);
        population.history.start_again(actor);
        population.change_profile(host, actor, (&old, states), index, false);
        if !has_own_faction && old.definition.faction() != new.faction() {
            population.bring_summons_along(actor);
            population.make_peace(population.feuds_of(actor));
        }
        self.groups.keys.leave(actor);
        self.groups.keys.join(population, actor);
    }

    fn settings_for(&self, content: &Content) -> Result<Settings, Error> {
        let has_npcs = self.population.npcs.iter().next().is_some();
        match in_units_of(content, self.settings.clone()) {
            Ok(settings) if !has_npcs || is_same_space(&settings, &self.settings) => Ok(settings),
            _ => {
                let Settings { units_per_metre, up, .. } = self.settings;
                Err(Error::Invalid(format!(
                    "the director runs in `Units(per_metre: {units_per_metre}, up: {up:?})`, and the content is in \
                     other units: make the two agree, or start again with settings that name none"
                )))
            }
        }
    }

    fn check_definitions_in_use(&self, content: &Content) -> Result<(), Error> {
        let Population { world, npcs, .. } = &self.population;
        let in_use: BTreeSet<u32> = npcs.iter().map(|mind| mind.npc.profile).collect();
        let names = in_use.into_iter().map(|index| world.profiles[index as usize].definition.name());
        let lost: Vec<_> = names.filter(|name| content.definition(name).is_none()).collect();
        if lost.is_empty() {
            return Ok(());
        }
        Err(Error::InUse(format!("there are NPCs of `{}`; remove them first", lost.join("`, `"))))
    }
}

/// Whether an NPC can go on from where it is in its tree.
fn runs_alike(old: &Profile, new: &Profile) -> bool {
    let [old_states, new_states] =
        [old, new].map(|profile| profile.program.states.iter().map(|plan| plan.type_id));
    old.definition.0 == new.definition.0
        && old.program.fingerprint == new.program.fingerprint
        && old_states.eq(new_states)
        // Hidden keys are known by their numbers, which a world key can shift.
        && old.programs().keys().map(|key| &key.name).eq(new.programs().keys().map(|key| &key.name))
}

fn is_same_space(a: &Settings, b: &Settings) -> bool {
    (a.units_per_metre, a.up) == (b.units_per_metre, b.up)
}

impl Population {
    /// Moves an NPC to the profile at `index`, with all that can be kept. Unless it `goes_on`, its tasks have been aborted.
    fn change_profile(
        &mut self,
        host: &mut AnyHost,
        actor: Actor,
        (old, mut states): (&Profile, Vec<Box<dyn Column>>),
        index: u32,
        goes_on: bool,
    ) {
        let Some((Mind { npc, run }, page)) = self.npcs.with_page(actor) else { return };
        let new = &self.world.profiles[index as usize];
        npc.keys = new.keys_for(npc, |name| {
            let (key, value) = old.programs().keys().zip(&npc.keys).find(|(key, _)| key.name == name)?;
            // A setting that the NPC has left alone follows the content, so that tuning shows at once.
            let is_setting = [old, new].iter().any(|profile| profile.definition.0.with.contains_key(name))
                || matches!(value, Value::Ability(_) | Value::Npc(_) | Value::Range(..));
            let is_untouched = *value == key.starting_value(npc.starting_values(), &old.definition.0.with);
            (!(is_setting && is_untouched)).then(|| value.clone())
        });
        if let Some(fight) = &mut npc.fight {
            fight.table.set_rules(&new.threat, self.world.now);
        }
        npc.profile = index;
        let record = &mut self.world.actors.records[actor.slot()];
        (record.profile, record.level) = (index, npc.level);

        if !goes_on {
            *run = new.new_run(self.engine);
        }
        npc.seat = page.add(new);
        let mut old_states = FxHashMap::default();
        for (plan, column) in old.programs().states().zip(&mut states) {
            old_states.insert(plan.identity, (plan.type_id, column));
        }
        let mut lost = Vec::new();
        for (plan, column) in new.programs().states().zip(page.columns_mut(npc.seat)) {
            match old_states.remove(&plan.identity) {
                Some((type_id, old)) if type_id == plan.type_id => column.swap(npc.seat.row(), &mut **old, 0),
                Some(_) => lost.push(plan.node.clone()),
                None => {}
            }
        }

        let pace = npc.pace;
        let is_redefined = old.definition.0 != new.definition.0;
        for node in lost {
            self.emit(actor, EventKind::StateLost { node, why: "its type has changed".into() });
        }
        self.follow_definition_faction(actor);
        self.set_pace(actor, pace);
        if is_redefined && self.is_alive(actor) {
            self.equip(host, actor);
        }
        if !goes_on {
            self.npcs.schedule_think(actor);
        }
    }

    /// Gives an NPC its definition's faction, unless it has been given one of its own.
    pub(super) fn follow_definition_faction(&mut self, actor: Actor) {
        let Some(npc) = self.npcs.npc(actor).filter(|npc| !npc.has_own_faction()) else { return };
        let definition = self.world.profiles[npc.profile as usize].definition.clone();
        if definition.faction()
            != self.world.factions.name(self.world.actors.faction_of(actor)).map(|name| &**name)
        {
            self.set_faction(actor, definition.faction());
        }
    }
}
