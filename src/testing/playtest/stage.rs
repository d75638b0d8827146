//! Where a playtest plays: the content's scenarios, and an arena for each definition that they leave out.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::Vec3;

use super::plan::Plan;
use super::run::Table;
use super::watch::Watch;
use crate::content::{PlacedSpec, Scenario, Step};
use crate::testing::Options;
use crate::{Bounds, Content, Error, Spawner};

pub(super) struct Stage {
    pub scenario: Arc<Scenario>,
    /// It is not in the content, so a finding cannot extend it.
    pub is_arena: bool,
    /// The places that are worth going to.
    pub spots: Vec<Spot>,
    /// Where bodies stand at the start. No obstacle is put there.
    pub taken: Vec<Vec3>,
}

#[derive(Clone)]
pub(super) struct Spot {
    pub at: Vec3,
    /// Who is there, unless it is a volume that is still empty.
    pub npc: Option<Arc<str>>,
    pub faction: Option<String>,
    pub leash: f32,
    pub room: Option<Bounds>,
}

pub(super) fn choose(table: &Table, scenario: Option<&str>, npc: Option<&str>) -> Result<Vec<Stage>, Error> {
    let content = table.content;
    if let Some(name) = npc.filter(|name| content.definition(name).is_none()) {
        return Err(Error::unknown("definition", name, content.definitions().map(|each| each.name())));
    }
    let scenarios = match scenario {
        Some(_) => vec![Options::default().scenario(content, scenario)?],
        // One that holds a finding is a copy of another, cut down.
        None => content.0.scenarios.values().filter(|each| !Watch::is_needed_by(each)).cloned().collect(),
    };
    let mut stages = Vec::new();
    let mut used = BTreeSet::new();
    for scenario in scenarios {
        let cast = cast_of(&scenario, content);
        if npc.map_or(!cast.is_empty(), |npc| cast.contains(npc)) {
            stages.push(survey(table, scenario, false, npc)?);
        }
        used.extend(cast);
    }
    for definition in content.definitions().filter(|_| scenario.is_none()) {
        let name = definition.name();
        // One with no tree does nothing, and is most often only there to be extended.
        if npc.map_or(definition.tree().is_some(), |npc| npc == name) && !used.contains(name) {
            stages.push(survey(table, arena(name, content), true, npc)?);
        }
    }
    if stages.is_empty() {
        return Err(Error::Invalid(match (scenario, npc) {
            (Some(scenario), Some(npc)) => {
                format!("scenario `{scenario}` has no NPC of `{npc}`: name another")
            }
            (Some(scenario), None) => format!("scenario `{scenario}` has no NPC: place one, or name another"),
            _ => "there is no NPC to play against: add an `Npc` with a `tree`".into(),
        }));
    }
    Ok(stages)
}

fn spawners(scenario: &Scenario, content: &Content) -> Vec<Spawner> {
    let shared = scenario.zone.iter().filter_map(|zone| content.0.zones.get(zone));
    let added = scenario.script.iter().filter_map(|(_, step)| match step {
        Step::AddSpawner(spawner) => Some((**spawner).clone()),
        _ => None,
    });
    scenario.own_zone().spawners().chain(shared.flat_map(|zone| zone.spawners())).chain(added).collect()
}

/// The definitions that a scenario places or spawns, and those that they summon.
fn cast_of(scenario: &Scenario, content: &Content) -> BTreeSet<String> {
    let mut waiting = Vec::from_iter(scenario.npcs.iter().map(|placed| placed.npc.clone()));
    for spawner in spawners(scenario, content) {
        match spawner {
            Spawner::Pool(_) => {}
            Spawner::Point(point) => waiting.push(point.npc),
            Spawner::Factory(factory) => {
                waiting.extend(factory.wave.into_iter().map(|member| member.npc).chain(factory.npc))
            }
            Spawner::Volume(volume) => {
                let entries =
                    content.spawn_table(&volume.table).into_iter().flat_map(|table| table.entries());
                waiting.extend(entries.filter_map(|entry| entry.npc.clone()));
            }
        }
    }
    let mut cast = BTreeSet::new();
    while let Some(name) = waiting.pop() {
        if let Some(definition) = content.definition(&name)
            && cast.insert(name)
        {
            let summons = content.0.programs_of(definition).iter().flat_map(|program| &program.summons);
            waiting
                .extend(summons.flatten().map(|&index| content.0.definitions[index as usize].name().into()));
        }
    }
    cast
}

/// Open ground with one NPC. Its abilities do what any scenario says that they do.
fn arena(definition: &str, content: &Content) -> Arc<Scenario> {
    let mut arena = Scenario::in_units_of(content);
    arena.npcs =
        vec![PlacedSpec { name: definition.into(), npc: definition.into(), ..PlacedSpec::default() }];
    // Content with no `Units` may give them in each scenario.
    if let Some(other) = content.0.scenarios.values().next() {
        (arena.units_per_metre, arena.up) = (other.units_per_metre, other.up);
    }
    for tag in content.definition(definition).into_iter().flat_map(|each| each.abilities()) {
        let spec = content.0.scenarios.values().find_map(|other| other.abilities.get(tag));
        arena.abilities.extend(spec.map(|spec| (tag.to_owned(), spec.clone())));
    }
    Arc::new(arena)
}

/// Plays the first moment, to see who is where. `wanted` is the definition to go after, if it is there by then.
fn survey(
    table: &Table,
    scenario: Arc<Scenario>,
    is_arena: bool,
    wanted: Option<&str>,
) -> Result<Stage, Error> {
    let mut stage = Stage { scenario, is_arena, spots: Vec::new(), taken: Vec::new() };
    let mut sandbox = table.open(&Plan::of(&stage))?;
    for _ in 0..2 {
        sandbox.tick();
    }
    let director = &sandbox.director;
    let has_wanted = director.npcs().any(|npc| Some(npc.definition().name()) == wanted);
    for npc in director.npcs() {
        let body = &sandbox.game.bodies[npc.id() as usize];
        stage.taken.extend(npc.waypoints().into_iter().map(Vec3::from).chain([body.at]));
        if !has_wanted || Some(npc.definition().name()) == wanted {
            stage.spots.push(Spot {
                at: body.at,
                npc: Some(body.name.clone()),
                faction: director.faction_of(npc.id()).map(String::from),
                leash: npc.leash().rules().radius,
                room: npc.bounds().cloned(),
            });
        }
    }
    let leash = crate::LeashRules::standard(stage.scenario.units_per_metre).radius;
    for spawner in spawners(&stage.scenario, table.content) {
        let (at, is_volume) = match spawner {
            Spawner::Pool(_) => continue,
            Spawner::Point(point) => (point.at.into(), false),
            Spawner::Factory(factory) => (factory.at.into(), false),
            Spawner::Volume(volume) => (Vec3::from(volume.min).midpoint(volume.max.into()), true),
        };
        let is_empty = stage.taken.iter().all(|taken| taken.distance(at) > leash / 4.0);
        if stage.spots.is_empty() || (!has_wanted && (is_volume || is_empty)) {
            stage.spots.push(Spot { at, npc: None, faction: None, leash, room: None });
        }
        stage.taken.push(at);
    }
    if stage.spots.is_empty() {
        stage.spots.push(Spot { at: Vec3::ZERO, npc: None, faction: None, leash, room: None });
    }
    Ok(stage)
}
