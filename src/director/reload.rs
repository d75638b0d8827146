//! From content to the profiles that NPCs run by, at the start and on each reload.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{AnyHost, Director, Entry};
use crate::base::actor::ActorId;
use crate::base::checks::Role;
use crate::base::error::Error;
use crate::base::state::NpcState;
use crate::base::time::nanos;
use crate::content::Content;
use crate::host::Host;
use crate::host::settings::Settings;
use crate::npc::{Effect, Interrupt, Mind, Profile, Program};

const AGGRO_METRES: f32 = 15.0;
const ROAM_METRES: f32 = 10.0;
const THINK_INTERVAL: f64 = 0.2;

pub(super) fn profiles(content: &Content, settings: &Settings) -> Result<Vec<Profile>, Error> {
    let (units, defaults, no_tree) =
        (settings.units_per_metre, &content.0.defaults, Arc::new(Program::default()));
    let (threat, leash) =
        (defaults.threat.inherit(&settings.threat), defaults.leash.inherit(&settings.leash));
    let profile = |definition: &Arc<crate::Definition>| {
        let (spec, leash) = (&definition.0, definition.0.leash.inherit(&leash));
        Error::check(|checks| leash.check_radii(units, checks))
            .map_err(|error| Error::Invalid(format!("in definition `{}`, {error}", spec.name)))?;
        let program = definition.tree().and_then(|tree| content.0.programs.get(tree)).unwrap_or(&no_tree);
        Ok(Profile {
            definition: definition.clone(),
            program: program.clone(),
            threat: spec.threat.inherit(&threat).resolve(units).into(),
            leash: leash.resolve(units),
            aggro_radius: spec.aggro_radius.unwrap_or(AGGRO_METRES * units),
            roam_radius: spec.roam_radius.unwrap_or(ROAM_METRES * units),
            patrol: spec.patrol.unwrap_or_default(),
            think_interval: nanos(spec.think_interval.unwrap_or(THINK_INTERVAL)),
            chooses_target: program.roles.contains(&Role::ChoosesTarget),
        })
    };
    content.0.definitions.iter().map(profile).collect()
}

impl<Id: ActorId> Director<Id> {
    /// Replaces the content while the game runs.
    ///
    /// Running tasks are aborted once, and each NPC begins again at its root on the next tick. Threat,
    /// position and keys of the same name and type survive, and so does the state of each node
    /// whose own text is unchanged, such as a cooldown. Zones are brought up to date. It fails, and
    /// the old content runs on, if the new lacks a definition or table that is in use.
    pub fn reload(&mut self, host: &mut impl Host<Id = Id>, content: Content) -> Result<(), Error> {
        let profiles = profiles(&content, &self.settings)?;
        let new_index: Vec<_> =
            self.content.definitions().map(|old| content.definition_index(old.name())).collect();
        let in_use = self.npcs.iter().flatten().map(|entry| entry.npc.profile as usize);
        let lost = in_use.filter(|&old| new_index[old].is_none());
        let lost: BTreeSet<_> = lost.map(|old| self.world.profiles[old].definition.name()).collect();
        if !lost.is_empty() {
            let names = Vec::from_iter(lost).join("`, `");
            return Err(Error::InUse(format!("there are NPCs of `{names}`; remove them first")));
        }
        self.check_spawners_against(&content)?;

        for slot in 0..self.npcs.len() as u32 {
            self.handle(host, self.world.actors.actor(slot), |cx, mind, scratch| {
                mind.halt(cx, scratch, Interrupt::Reload)
            });
        }
        // A summons from a task's last moment would name a definition by its old number.
        self.effects.retain(|(_, effect)| !matches!(effect, Effect::Summon { .. }));
        self.settle(host);
        let old_profiles = self.world.set_profiles(profiles);
        let old_content = std::mem::replace(&mut self.content, content);
        self.world.factions.set_table(self.content.factions());
        self.history = Default::default();
        for slot in 0..self.npcs.len() {
            let Some(old) = self.npcs[slot].as_ref().map(|entry| entry.npc.profile as usize) else {
                continue;
            };
            self.refit(host, slot, &old_profiles[old], new_index[old].unwrap_or_default());
        }
        self.update_zones(&old_content);
        Ok(())
    }

    fn refit(&mut self, host: &mut AnyHost<Id>, slot: usize, old: &Profile, index: u32) {
        let Some(Entry { npc, mind }) = &mut self.npcs[slot] else { return };
        let new = &self.world.profiles[index as usize];
        let old_value =
            |name: &str| Some(npc.keys[old.program.keys.iter().position(|key| key.name == name)?].clone());
        npc.keys = new.program.keys_from(old_value);
        let old_mind = std::mem::replace(mind, Mind::new(&new.program, self.settings.engine));
        let old_plans = old.program.states.iter().map(|plan| (plan.identity, plan.type_id));
        let mut old_states: FxHashMap<_, _> = old_plans.zip(old_mind.states).collect();
        for (state, plan) in mind.states.iter_mut().zip(&new.program.states) {
            if let Some(old) = old_states.remove(&(plan.identity, plan.type_id)) {
                *state = old;
            }
        }
        npc.fight.iter_mut().for_each(|fight| fight.table.set_rules(&new.threat, self.world.now));
        (npc.profile, self.world.actors.records[slot].profile) = (index, index);
        if npc.post.as_ref().is_none_or(|post| !post.own_faction) {
            npc.faction = self.world.factions.number(new.definition.faction());
            self.world.actors.set_faction(slot as u32, npc.faction);
        }
        if npc.state != NpcState::Dead {
            let (actor, pace, is_redefined) = (npc.me, npc.pace, old.definition.0 != new.definition.0);
            self.set_pace(actor, pace);
            if is_redefined {
                self.equip(host, actor);
            }
            self.rouse(actor);
        }
    }
}
