//! From content and settings to the profiles that NPCs run by.

use std::sync::Arc;

use crate::base::{Error, NameTable, Role, nanos};
use crate::blackboard::BUILT_IN_KEYS;
use crate::content::Content;
use crate::host::Settings;
use crate::npc::{KeyDeclaration, Profile, Program, Programs, SharedKey, Sharing};
use crate::rules::SharedRules;

const AGGRO_METRES: f32 = 15.0;
const ROAM_METRES: f32 = 10.0;
const THINK_INTERVAL: f64 = 0.2;

/// One for each definition, in the same order.
pub(super) fn profiles(content: &Content, settings: &Settings) -> Result<Vec<Profile>, Error> {
    let units = settings.units_per_metre;
    let default_threat = content.0.defaults.threat.inherit(&settings.threat);
    let default_leash = content.0.defaults.leash.inherit(&settings.leash);

    let mut profiles = Vec::new();
    let mut layouts = rustc_hash::FxHashMap::default();
    for (definition, reactions) in content.0.definitions.iter().zip(&content.0.reactions) {
        let spec = &definition.0;
        let leash = spec.leash.inherit(&default_leash);
        Error::check(|checks| leash.check_radii(units, checks))
            .map_err(|error| Error::Invalid(format!("in definition `{}`, {error}", spec.name)))?;
        let program = content.0.tree_of(definition);
        let listens = |program: &Arc<Program>| !(program.reactions.is_empty() && program.awaited.is_empty());
        let think_interval = nanos(spec.think_interval.unwrap_or(THINK_INTERVAL));
        let programs = (Arc::as_ptr(program), reactions.as_ref().map(Arc::as_ptr));
        let layout = *layouts.entry(programs).or_insert(profiles.len() as u32);
        let both = Programs { tree: program, reactions: reactions.as_deref() };
        let keys =
            (BUILT_IN_KEYS.len() as u32..).zip(both.keys()).filter(|(_, key)| key.sharing != Sharing::Own);
        let shared = |(index, key): (u32, &KeyDeclaration)| SharedKey {
            index,
            name: key.name.as_str().into(),
            sharing: key.sharing,
            is_observed: key.is_observed,
        };
        let mut profile = Profile {
            layout,
            shared_keys: keys.map(shared).collect(),
            senses: spec.senses.resolve(),
            minds_sight: false,
            has_timed_reactions: both
                .iter()
                .flat_map(|each| &each.reactions)
                .any(|each| each.signal.is_none()),
            definition: definition.clone(),
            program: program.clone(),
            reactions: reactions.clone(),
            listens: listens(program) || reactions.as_ref().is_some_and(listens),
            threat: SharedRules::new(spec.threat.inherit(&default_threat).resolve(units), think_interval),
            leash: leash.resolve(units),
            aggro_radius: spec.aggro_radius.unwrap_or(AGGRO_METRES * units),
            roam_radius: spec.roam_radius.unwrap_or(ROAM_METRES * units),
            patrol: spec.patrol.unwrap_or_default(),
            think_interval,
            chooses_target: program.roles.contains(&Role::ChoosesTarget),
            resets: !program.roles.contains(&Role::ChoosesTarget)
                || program.roles.contains(&Role::ReturnsHome),
            minds_leash: program
                .roles
                .iter()
                .any(|role| matches!(role, Role::ReturnsHome | Role::ServesLeash)),
            stance: spec.stance.unwrap_or_default(),
        };
        profile.minds_sight = profile.listens_for(&crate::Signal::LostSight);
        profiles.push(profile);
    }
    Ok(profiles)
}

pub(super) fn index_of(content: &Content, definition: &str) -> Result<u32, Error> {
    let known = content.definitions().map(|each| each.name());
    content.definition_index(definition).ok_or_else(|| Error::unknown("definition", definition, known))
}

pub(super) fn name_table(content: &Content) -> NameTable {
    NameTable {
        abilities: content.abilities().iter().map(|ability| (ability.tag.clone(), ability.index)).collect(),
        definitions: content.definitions().map(|definition| definition.name().into()).zip(0..).collect(),
    }
}

/// The settings, with whatever they leave unset about units taken from the content.
pub(super) fn in_units_of(content: &Content, settings: Settings) -> Result<Settings, Error> {
    let units = &content.0.units;
    let (units_per_metre, up) =
        units.fill_in((settings.units_per_metre, settings.up), settings.default_units);
    units.check(units_per_metre, up)?;
    Ok(Settings { units_per_metre, up, ..settings })
}
