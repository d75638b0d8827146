//! A `Scenario` item: a small world for the sandbox, and a script.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::step::ScriptNames;
use super::{Content, Step};
use crate::base::{Checks, POSITIVE, STANDARD_UNITS_PER_METRE, Up};
use crate::blackboard::{Value, starting_values};
use crate::host::LevelOfDetail;
use crate::rules::{
    Bounds, Catalogue, Factory, Named, PathPoint, SpawnPoint, SpawnPool, SpawnVolume, Tier, Zone,
};
use crate::syntax::Place;

/// Limited because path planning looks at every pair of corners.
pub(crate) const MAX_OBSTACLES: usize = 1000;
const MAX_TICKS: f64 = 1e9;

#[derive(Clone, Debug, Deserialize)]
#[serde(default)]
pub(crate) struct Scenario {
    pub name: String,
    pub extends: Option<String>,
    pub duration: Option<f64>,
    pub seed: u64,
    pub step: f64,
    pub tier: Tier,
    pub players: u32,
    pub units_per_metre: f32,
    pub up: Up,
    pub level_of_detail: Option<LevelOfDetail>,
    /// How long a move stays pending, with the body still.
    pub path_delay: f64,
    /// Whether a body sets off for a place that it cannot reach, and gets as near as it can.
    pub partial_paths: bool,
    pub obstacles: Vec<Obstacle>,
    pub abilities: BTreeMap<String, AbilitySpec>,
    pub actors: Vec<ActorSpec>,
    pub npcs: Vec<PlacedSpec>,
    pub objects: Vec<ObjectSpec>,
    pub zone: Option<String>,
    spawn_points: Vec<SpawnPoint>,
    spawn_volumes: Vec<SpawnVolume>,
    routes: BTreeMap<String, Vec<[f32; 3]>>,
    factories: Vec<Factory>,
    paths: BTreeMap<String, Vec<PathPoint>>,
    pools: Vec<SpawnPool>,
    pub probe_every: Option<f64>,
    pub script: Vec<(f64, Step)>,
    /// Each step as it was written.
    #[serde(skip)]
    pub script_text: Vec<String>,
    /// Where each step was written.
    #[serde(skip)]
    pub script_places: Vec<Place>,
}

impl Default for Scenario {
    fn default() -> Self {
        Scenario {
            name: String::new(),
            extends: None,
            duration: None,
            seed: 0,
            step: 0.05,
            tier: Tier::Normal,
            players: 1,
            units_per_metre: STANDARD_UNITS_PER_METRE,
            up: Up::Z,
            level_of_detail: None,
            path_delay: 0.0,
            partial_paths: false,
            obstacles: Vec::new(),
            abilities: BTreeMap::new(),
            actors: Vec::new(),
            npcs: Vec::new(),
            objects: Vec::new(),
            zone: None,
            spawn_points: Vec::new(),
            spawn_volumes: Vec::new(),
            routes: BTreeMap::new(),
            factories: Vec::new(),
            paths: BTreeMap::new(),
            pools: Vec::new(),
            probe_every: None,
            script: Vec::new(),
            script_text: Vec::new(),
            script_places: Vec::new(),
        }
    }
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct ObjectSpec {
    pub name: String,
    pub kind: crate::base::Label,
    pub at: [f32; 3],
}

/// A box, by its two ground coordinates.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Obstacle {
    /// With one it is a door, which the script can open and close.
    pub name: Option<String>,
    pub min: [f32; 2],
    pub max: [f32; 2],
    #[serde(default = "crate::base::yes")]
    pub blocks_sight: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct AbilitySpec {
    pub duration: f64,
    pub cooldown: f64,
    pub damage: f64,
    /// Further damage for each point of the user's `attack_power`.
    pub power: f64,
    pub heal: f64,
    /// It is refused beyond this.
    pub range: Option<f32>,
    /// It lands on everyone this near its target or place.
    pub radius: Option<f32>,
    /// Given to those it lands on, for `tag_seconds` or for good.
    pub tag: Option<Arc<str>>,
    pub tag_seconds: Option<f64>,
}

impl Default for AbilitySpec {
    fn default() -> Self {
        AbilitySpec {
            duration: 1.0,
            cooldown: 0.0,
            damage: 0.0,
            power: 0.0,
            heal: 0.0,
            range: None,
            radius: None,
            tag: None,
            tag_seconds: None,
        }
    }
}

impl AbilitySpec {
    fn check(&self, checks: &mut Checks) {
        let AbilitySpec { duration, cooldown, damage, power, heal, .. } = *self;
        for (setting, value) in [
            ("duration", duration),
            ("cooldown", cooldown),
            ("damage", damage),
            ("power", power),
            ("heal", heal),
        ] {
            checks.range(setting, value, 0.0..);
        }
        checks.range_if_set("range", self.range, 0.0..);
        checks.range_if_set("radius", self.radius, 0.0..);
        checks.range_if_set("tag_seconds", self.tag_seconds, 0.0..);
        if self.tag.is_none() && self.tag_seconds.is_some() {
            checks.error("tag_seconds", "there is `tag_seconds` and no `tag`", "add `tag: \"...\"`");
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct ActorSpec {
    pub name: String,
    pub at: [f32; 3],
    #[serde(default = "players")]
    pub faction: Option<String>,
    pub health: Option<f64>,
    pub speed: Option<f32>,
    pub radius: Option<f32>,
}

fn players() -> Option<String> {
    Some("players".into())
}

impl ActorSpec {
    pub fn player(name: &str, at: [f32; 3]) -> ActorSpec {
        ActorSpec { name: name.into(), at, faction: players(), health: None, speed: None, radius: None }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct PlacedSpec {
    pub name: String,
    pub npc: String,
    pub at: [f32; 3],
    #[serde(default)]
    pub facing: f32,
    pub patrol_points: Option<Vec<[f32; 3]>>,
    pub pack: Option<String>,
    pub faction: Option<String>,
    pub route: Option<String>,
    pub path: Option<String>,
    pub bounds: Option<Bounds>,
    pub owner: Option<String>,
    #[serde(default, with = "starting_values")]
    pub with: BTreeMap<String, Value>,
    pub radius: Option<f32>,
}

impl Scenario {
    /// An empty one, with the content's scale and its axis for up.
    pub fn in_units_of(content: &Content) -> Scenario {
        Scenario { units_per_metre: content.0.units.per_metre, up: content.0.units.up, ..Scenario::default() }
    }

    /// Takes from `parent` each field that is not written.
    pub(super) fn inherit(&mut self, parent: &Scenario, is_written: impl Fn(&str) -> bool) {
        macro_rules! inherit {
            ($($field:ident),*) => { $(if !is_written(stringify!($field)) { self.$field = parent.$field.clone(); })* };
        }
        inherit!(
            duration,
            seed,
            step,
            tier,
            players,
            units_per_metre,
            up,
            level_of_detail,
            path_delay,
            partial_paths,
            obstacles,
            abilities
        );
        inherit!(
            actors,
            npcs,
            objects,
            zone,
            spawn_points,
            spawn_volumes,
            routes,
            factories,
            paths,
            pools,
            probe_every,
            script
        );
        if !is_written("script") {
            self.script_text = parent.script_text.clone();
            self.script_places = parent.script_places.clone();
        }
    }

    pub fn tick_at(&self, time: f64) -> u64 {
        (time / self.step).round() as u64
    }

    /// Whether a step at this time runs before the scenario ends.
    pub fn reaches(&self, time: f64) -> bool {
        self.duration.is_some_and(|duration| self.tick_at(time) <= self.tick_at(duration))
    }

    pub fn own_zone(&self) -> Zone {
        Zone {
            name: String::new(),
            spawn_points: self.spawn_points.clone(),
            spawn_volumes: self.spawn_volumes.clone(),
            routes: self.routes.clone(),
            factories: self.factories.clone(),
            paths: self.paths.clone(),
            pools: self.pools.clone(),
        }
    }

    /// The script's names are checked only if `definitions` is given.
    pub(super) fn check<'a>(
        &self,
        known: &dyn Catalogue,
        zone: Option<&Zone>,
        definitions: Option<impl Iterator<Item = &'a str>>,
        checks: &mut Checks,
    ) {
        self.check_settings(checks);
        if let Some(name) = &self.zone {
            known.require(Named::Zone, name, "zone", checks);
        }
        let names_in =
            |zone: &Zone| BTreeSet::from_iter(zone.spawners().map(|spawner| spawner.name().to_owned()));
        let own = self.own_zone();
        let mut spawners = zone.map(names_in).unwrap_or_default();
        own.check(known, spawners.clone(), checks);
        spawners.extend(names_in(&own));
        spawners.extend(self.script.iter().filter_map(|(_, step)| step.added_spawner()).map(String::from));
        let names = ScriptNames {
            bodies: self.check_bodies(known, checks),
            spawners,
            doors: self.obstacles.iter().filter_map(|obstacle| obstacle.name.clone()).collect(),
            complete: definitions.is_some(),
            definitions: definitions.map(|names| names.map(String::from).collect()).unwrap_or_default(),
        };
        checks.each("script", &self.script, |(time, step), checks| {
            if *time < 0.0 {
                checks.error("0", "this time is out of range", "write 0 or more");
            }
            checks.within("1", |checks| step.check(&names, known, checks));
        });
    }

    fn check_settings(&self, checks: &mut Checks) {
        checks.range("step", self.step, 1e-6..=86_400.0);
        match self.duration {
            Some(duration) if self.step >= 1e-6 => {
                checks.range("duration", duration, 0.0..=(MAX_TICKS * self.step).min(1e9))
            }
            Some(_) => {}
            None => checks.error("duration", "missing field `duration`", "add `duration: ...`, in seconds"),
        }
        checks.range("units_per_metre", self.units_per_metre, 1e-6..=1e6);
        checks.range("path_delay", self.path_delay, 0.0..=86_400.0);
        checks.range_if_set("probe_every", self.probe_every, POSITIVE);
        if let Some(detail) = &self.level_of_detail {
            checks.within("level_of_detail", |checks| detail.check(checks));
        }
        if self.obstacles.len() > MAX_OBSTACLES {
            checks.error(
                "obstacles",
                format!("the limit is {MAX_OBSTACLES} obstacles"),
                "use fewer, larger boxes",
            );
        }
        checks.each("obstacles", &self.obstacles, |Obstacle { min, max, .. }, checks| {
            checks.point("min", min);
            checks.point("max", max);
            checks.corners("max", min, max);
        });
        for (tag, spec) in &self.abilities {
            checks.within(format_args!("abilities.{tag}"), |checks| spec.check(checks));
        }
    }

    /// Checks the placed players and NPCs, and returns their names.
    fn check_bodies(&self, known: &dyn Catalogue, checks: &mut Checks) -> BTreeSet<String> {
        let mut names = BTreeSet::new();
        let mut check_body = |name: &str, at: &[f32; 3], radius: Option<f32>, checks: &mut Checks| {
            if !names.insert(name.to_owned()) {
                checks.error("name", format!("duplicate name `{name}`"), "rename one of the two");
            }
            checks.point("at", at);
            checks.range_if_set("radius", radius, 0.0..);
        };
        checks.each("actors", &self.actors, |actor, checks| {
            check_body(&actor.name, &actor.at, actor.radius, checks);
            checks.range_if_set("health", actor.health, POSITIVE);
            checks.range_if_set("speed", actor.speed, 0.0..);
        });
        checks.each("objects", &self.objects, |object, checks| {
            check_body(&object.name, &object.at, None, checks)
        });
        checks.each("npcs", &self.npcs, |npc, checks| {
            check_body(&npc.name, &npc.at, npc.radius, checks);
            known.require(Named::Definition, &npc.npc, "npc", checks);
            checks.points("patrol_points", npc.patrol_points.as_deref().unwrap_or_default());
            if let Some(route) = &npc.route {
                known.require(Named::Route, route, "route", checks);
            }
            if let Some(path) = &npc.path {
                known.require(Named::Path, path, "path", checks);
            }
            Bounds::check_if_set(&npc.bounds, checks);
        });
        self.check_owners(&names, checks);
        names
    }

    fn check_owners(&self, names: &BTreeSet<String>, checks: &mut Checks) {
        let owners: FxHashMap<_, _> =
            self.npcs.iter().filter_map(|npc| Some((&npc.name, npc.owner.as_ref()?))).collect();
        checks.each("npcs", &self.npcs, |npc, checks| {
            let Some(owner) = &npc.owner else { return };
            let mut chain =
                std::iter::successors(Some(owner), |&pet| owners.get(pet).copied()).take(owners.len());
            if !names.contains(owner) {
                checks.unknown("owner", "actor", owner, names.iter().map(String::as_str));
            } else if chain.any(|each| *each == npc.name) {
                checks.error(
                    "owner",
                    format!("`{}` is in a ring of owners", npc.name),
                    "take `owner` off one of them",
                );
            }
        });
    }
}
