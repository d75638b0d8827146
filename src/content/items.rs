//! Reads and checks each kind of item, and puts the content together.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;

use super::compile::{CompiledProgram, Trees};
use super::cross_checks::{CrossChecks, warn_of_unused_fakes};
use super::diagnostic::Report;
use super::language::listed;
use super::library::{Item, Library, ZoneNames};
use super::limits::{CopyBudget, dependency_order};
use super::scope::Names;
use super::{Compiled, Scenario};
use crate::blackboard::{Value, ValueKind};
use crate::nodes::Registry;
use crate::rules::{
    Attitude, Bounds, Catalogue, Definition, FactionTable, LeashOverrides, Named, NpcSpec, Pack, TableSpec,
    ThreatOverrides, Zone,
};
use crate::syntax::Syntax;

/// The project-wide rules that definitions override.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Defaults {
    pub threat: ThreatOverrides,
    pub leash: LeashOverrides,
}

/// Pairs regard each other alike; `one_way` lists the exceptions.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct FactionsSpec {
    name: String,
    hostile: Vec<(String, String)>,
    neutral: Vec<(String, String)>,
    friendly: Vec<(String, String)>,
    one_way: Vec<(String, String, Attitude)>,
}

pub(super) fn compile(library: &Library, registry: &Registry, report: &mut Report) -> Compiled {
    let names = Names::new(library);
    let mut trees = Trees::compile(&names, registry, report);
    let mut content = Compiled {
        defaults: defaults(library, report),
        factions: factions(library, report),
        packs: packs(library, report),
        world: library.world.clone(),
        ..Compiled::default()
    };
    let definitions = definitions(library, &content.defaults, report);
    for (name, item) in library.all(Named::Table) {
        let Some((spec, syntax)) = item.read::<TableSpec>(&item.syntax, report) else { continue };
        item.check(&syntax, report, |checks| spec.check(library, checks));
        let table = spec.resolve(|npc| definitions.get(npc).map(|spec| spec.level.unwrap_or(1)));
        if name.is_some() {
            content.tables.insert(spec.name, table);
        }
    }
    content.zones = zones(library, report);
    content.scenarios = scenarios(library, &content.zones, report);
    let reactions = reactions(&definitions, &names, &mut trees, registry, report);
    content.reactions = reactions.iter().map(|each| each.as_ref().map(|each| each.program.clone())).collect();
    content.programs =
        trees.by_name.iter().map(|(name, each)| (name.clone(), each.program.clone())).collect();
    let place = |name: &str| library.named(Named::Definition)[name].place_of("threat");
    content.definitions =
        definitions.into_iter().map(|(name, spec)| Arc::new(Definition(*spec, place(name)))).collect();
    number_keyed_abilities(&content, &names);
    content.units = library.final_units();
    check_units_of_scenarios(library, &content, report);
    if report.errors == 0 {
        CrossChecks { library, content: &content, report, given: names.given_keys.take() }
            .run(&trees, &reactions);
        warn_of_unused_fakes(&names, registry, report);
        content.impossible_events = super::slips::check(library, registry, &content, report);
    }
    content.abilities = names.into_abilities();
    content
}

fn check_units_of_scenarios(library: &Library, content: &Compiled, report: &mut Report) {
    for (name, scenario) in &content.scenarios {
        let item = &library.named(Named::Scenario)[name];
        // One that only inherits the setting has no mistake of its own.
        if let Err(wrong) = content.units.check(scenario.units_per_metre, scenario.up)
            && item.syntax.field(wrong.setting).is_some()
        {
            report.error(Some(item.place_of(wrong.setting)), wrong.message, wrong.cure);
        }
    }
}

/// Each definition's reactions, in order of name. Those that inherit the same ones over the same tree share them.
fn reactions(
    definitions: &BTreeMap<&str, Box<NpcSpec>>,
    names: &Names,
    trees: &mut Trees,
    registry: &Registry,
    report: &mut Report,
) -> Vec<Option<Rc<CompiledProgram>>> {
    let parents: FxHashSet<_> = definitions.values().filter_map(|spec| spec.extends.as_deref()).collect();
    let mut compiled = FxHashMap::default();
    let mut all = Vec::new();
    for spec in definitions.values() {
        // A parent with no tree may hold reactions that use the keys of its children's trees.
        let is_template = spec.tree.is_none() && parents.contains(spec.name.as_str());
        let owners = &spec.reactions_from;
        if owners.is_empty() {
            all.push(None);
            continue;
        }
        let tree = spec.tree.as_deref();
        let mut compile =
            |report: &mut Report| trees.compile_reactions(names, registry, owners, tree, report).map(Rc::new);
        let shared = compiled.entry((owners, tree, is_template)).or_insert_with(|| {
            if !is_template {
                return compile(report);
            }
            let mut trial = Report::default();
            compile(&mut trial).filter(|_| trial.errors == 0)
        });
        all.push(shared.clone());
    }
    all
}

/// An `Ability` key may come to hold any ability that its NPC is granted, so each of those needs an index.
fn number_keyed_abilities(content: &Compiled, names: &Names) {
    for definition in &content.definitions {
        let keys =
            content.programs_of(definition).keys().filter(|key| key.initial.kind() == ValueKind::Ability);
        if keys.clone().next().is_none() {
            continue;
        }
        for key in keys {
            if let Value::Ability(tag) = key.starting_value(None, &definition.0.with) {
                names.ability_index(&tag);
            }
        }
        for tag in definition.abilities() {
            names.ability_index(tag);
        }
    }
}

fn defaults(library: &Library, report: &mut Report) -> Defaults {
    let mut last = Defaults::default();
    for (_, item) in library.all(Named::Defaults) {
        let Some((defaults, syntax)) = item.read::<Defaults>(&item.syntax, report) else { continue };
        item.check(&syntax, report, |checks| {
            checks.within("threat", |checks| defaults.threat.check(checks));
            checks.within("leash", |checks| defaults.leash.check(checks));
            checks.within("leash", |checks| defaults.leash.check_radii(library.units_per_metre(), checks));
        });
        last = defaults;
    }
    last
}

fn packs(library: &Library, report: &mut Report) -> BTreeMap<String, Pack> {
    let mut packs = BTreeMap::new();
    for (name, item) in library.all(Named::Pack) {
        let Some((pack, syntax)) = item.read::<Pack>(&item.syntax, report) else { continue };
        item.check(&syntax, report, |checks| Bounds::check_if_set(&pack.bounds, checks));
        packs.extend(name.map(|name| (name.to_owned(), pack)));
    }
    packs
}

fn factions(library: &Library, report: &mut Report) -> FactionTable {
    let mut table = FactionTable::default();
    for (_, item) in library.all(Named::Factions) {
        let Some((spec, syntax)) = item.read::<FactionsSpec>(&item.syntax, report) else { continue };
        let mut set = |of: &str, toward: &str, attitude, checks: &mut crate::base::Checks| {
            if let Some(other) = table.set(of, toward, attitude)
                && other != attitude
            {
                checks.error(
                    "",
                    format!("`{of}` is already {other:?} toward `{toward}`"),
                    "keep one of the two",
                );
            }
        };
        item.check(&syntax, report, |checks| {
            for (field, pairs, attitude) in [
                ("hostile", &spec.hostile, Attitude::Hostile),
                ("neutral", &spec.neutral, Attitude::Neutral),
                ("friendly", &spec.friendly, Attitude::Friendly),
            ] {
                checks.each(field, pairs, |(a, b), checks| {
                    set(a, b, attitude, checks);
                    set(b, a, attitude, checks);
                });
            }
            checks.each("one_way", &spec.one_way, |(of, toward, attitude), checks| {
                set(of, toward, *attitude, checks)
            });
        });
    }
    table
}

/// Boxed, since a map that is filled in order leaves half of its room empty.
fn definitions<'a>(
    library: &'a Library,
    defaults: &Defaults,
    report: &mut Report,
) -> BTreeMap<&'a str, Box<NpcSpec>> {
    let mut specs = BTreeMap::new();
    for (name, item) in library.all(Named::Definition) {
        let Some((mut spec, syntax)) = item.read::<NpcSpec>(&item.syntax, report) else { continue };
        spec.reactions_from = Vec::from_iter(spec.on.map(|_| spec.name.as_str().into()));
        item.check(&syntax, report, |checks| spec.check(library, checks));
        if let Some(name) = name {
            specs.insert(name, Box::new(spec));
        }
    }
    let items = library.named(Named::Definition);
    let mut budget = CopyBudget::default();
    for name in parents_first(items, report) {
        let Some(mut spec) = specs.remove(name) else { continue };
        let sets_radii = spec.leash.radius.or(spec.leash.soft_radius).is_some();
        if let Some(parent) = spec.extends.as_deref().and_then(|parent| specs.get(parent))
            && !budget.is_spent()
            && budget.allows(parent.heritable_bytes(), &items[name], report)
        {
            spec.inherit(parent);
        }
        if sets_radii {
            let leash = spec.leash.inherit(&defaults.leash);
            items[name].check(&items[name].syntax, report, |checks| {
                checks.within("leash", |checks| leash.check_radii(library.units_per_metre(), checks));
            });
        }
        specs.insert(name, spec);
    }
    specs
}

fn parents_first<'a>(items: &'a BTreeMap<String, Item>, report: &mut Report) -> Vec<&'a str> {
    let parent_of = |name: &str| {
        let item = &items[name];
        let parent = item.syntax.field("extends");
        Vec::from_iter(parent.and_then(|parent| Some((parent.text()?, item.place(parent.span)))))
    };
    dependency_order(items, parent_of, "`extends`", report)
}

fn zones(library: &Library, report: &mut Report) -> BTreeMap<String, Zone> {
    let mut zones = BTreeMap::new();
    for (name, item) in library.all(Named::Zone) {
        let Some((zone, syntax)) = item.read::<Zone>(&item.syntax, report) else { continue };
        let own = lost_nothing(&syntax, item).then(|| zone.names().collect());
        let known = ZoneNames { library, own, units_per_metre: library.units_per_metre() };
        item.check(&syntax, report, |checks| zone.check(&known, BTreeSet::new(), checks));
        if let Some(name) = name {
            zones.insert(name.to_owned(), zone);
        }
    }
    zones
}

/// Whether every named actor, spawner and route was read. If one was dropped for a mistake, uses of its
/// name must not be reported as unknown too.
fn lost_nothing(salvaged: &Syntax, item: &Item) -> bool {
    let count = |syntax: &Syntax, field| syntax.field(field).map(Syntax::len);
    let lists = ["actors", "npcs", "spawn_points", "spawn_volumes", "factories", "routes", "paths", "pools"];
    lists.iter().all(|field| count(salvaged, field) == count(&item.syntax, field))
}

fn scenarios(
    library: &Library,
    zones: &BTreeMap<String, Zone>,
    report: &mut Report,
) -> BTreeMap<String, Arc<Scenario>> {
    let items = library.named(Named::Scenario);
    let mut scenarios = BTreeMap::<String, Arc<Scenario>>::new();
    // The length of each scenario's text, with that of its ancestors.
    let mut bytes = FxHashMap::default();
    let mut budget = CopyBudget::default();
    let ordered = parents_first(items, report).into_iter().map(|name| (Some(name), &items[name]));
    for (name, item) in ordered.chain(library.all(Named::Scenario).filter(|(name, _)| name.is_none())) {
        let errors_before = report.errors;
        let Some((mut scenario, syntax)) = item.read::<Scenario>(&item.syntax, report) else { continue };
        let steps = listed(&syntax, "script").iter().filter_map(|timed| timed.element(1));
        scenario.script_places = steps.clone().map(|step| item.place(step.head())).collect();
        scenario.script_text = steps.map(Syntax::to_string).collect();
        if syntax.field("units_per_metre").is_none() {
            scenario.units_per_metre = library.units_per_metre();
        }
        if syntax.field("up").is_none() {
            scenario.up = library.units.up;
        }
        let inherited =
            scenario.extends.as_deref().and_then(|parent| bytes.get(parent)).copied().unwrap_or(0);
        if !budget.allows(inherited, item, report) {
            break;
        }
        if let Some(name) = name {
            bytes.insert(name, inherited + item.bytes());
        }
        if let Some(parent) = &scenario.extends {
            item.check(&syntax, report, |checks| library.require(Named::Scenario, parent, "extends", checks));
            // A parent that had mistakes is left out, so that they are not told twice.
            let Some(parent) = scenarios.get(parent) else { continue };
            // For these three, `None` takes away what the parent gives.
            scenario.inherit(parent, |field| match field {
                "zone" | "probe_every" | "level_of_detail" => syntax.written_field(field).is_some(),
                _ => syntax.field(field).is_some(),
            });
        }
        let own = scenario.own_zone();
        let zone = scenario.zone.as_ref().and_then(|zone| zones.get(zone));
        let is_complete = lost_nothing(&syntax, item) && zone.is_some() == scenario.zone.is_some();
        let added = scenario
            .script
            .iter()
            .filter_map(|(_, step)| step.added_spawner())
            .map(|name| (Named::Point, name));
        let names = own.names().chain(zone.into_iter().flat_map(Zone::names)).chain(added);
        let known = ZoneNames {
            library,
            own: is_complete.then(|| names.collect()),
            units_per_metre: scenario.units_per_metre,
        };
        let definitions = library.named(Named::Definition).keys().map(String::as_str);
        // A field that was dropped for a mistake may have been `duration`, so do not call that missing too.
        let lost_a_field = item.syntax.args().len() > syntax.args().len();
        if lost_a_field && scenario.duration.is_none() {
            scenario.duration = Some(0.0);
        }
        item.check(&syntax, report, |checks| {
            scenario.check(&known, zone, is_complete.then_some(definitions), checks)
        });
        if let Some(name) = name
            && report.errors == errors_before
        {
            scenarios.insert(name.to_owned(), Arc::new(scenario));
        }
    }
    scenarios
}
