//! From content and settings to the profiles that NPCs run by.

use std::sync::Arc;

use crate::base::checks::Role;
use crate::base::error::Error;
use crate::base::resolve::NameTable;
use crate::base::time::nanos;
use crate::content::Content;
use crate::host::settings::Settings;
use crate::npc::{Profile, Program};
use crate::rules::threat::SharedRules;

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
        profiles.push(Profile {
            layout,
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
            stance: spec.stance.unwrap_or_default(),
        });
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
