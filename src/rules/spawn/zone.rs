use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{Factory, PathPoint, SpawnPoint, SpawnPool, SpawnVolume, check_path};
use crate::base::Checks;
use crate::blackboard::Value;

/// A kind of thing that content refers to by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Named {
    Tree,
    Definition,
    Table,
    Route,
    Zone,
    Scenario,
    Factions,
    Defaults,
    Units,
    World,
    Pack,
    Path,
    Point,
}

impl Named {
    pub fn noun(self) -> &'static str {
        match self {
            Named::Tree => "tree",
            Named::Definition => "definition",
            Named::Table => "spawn table",
            Named::Route => "route",
            Named::Zone => "zone",
            Named::Pack => "pack",
            Named::Path => "path",
            Named::Point => "spawn point",
            Named::Scenario => "scenario",
            Named::Factions => "faction table",
            Named::Defaults => "set of defaults",
            Named::Units => "`Units`",
            Named::World => "`World`",
        }
    }
}

/// The names that a spawner may use.
pub(crate) trait Catalogue {
    fn units_per_metre(&self) -> f32;
    /// Reports `setting` unless `name` is known.
    fn require(&self, kind: Named, name: &str, setting: &str, checks: &mut Checks);

    /// Checks a spawner's `when`.
    fn check_condition(&self, when: Option<&str>, checks: &mut Checks);

    /// Checks a `with` for this definition. The loader cannot until its trees are compiled, and does it later.
    fn check_starting_values(&self, _definition: &str, _with: &BTreeMap<String, Value>, _: &mut Checks) {}
}

/// Any kind of spawner. Each converts to it with `into`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Spawner {
    /// A spawn point.
    Point(SpawnPoint),
    /// A spawn volume.
    Volume(SpawnVolume),
    /// A creep factory.
    Factory(Factory),
    /// A pool of spawn points.
    Pool(SpawnPool),
}

impl Spawner {
    /// Its name.
    pub fn name(&self) -> &str {
        match self {
            Spawner::Point(point) => &point.name,
            Spawner::Volume(volume) => &volume.name,
            Spawner::Factory(factory) => &factory.name,
            Spawner::Pool(pool) => &pool.name,
        }
    }

    pub(crate) fn when(&self) -> Option<&str> {
        match self {
            Spawner::Point(point) => point.when.as_deref(),
            Spawner::Volume(volume) => volume.when.as_deref(),
            Spawner::Factory(factory) => factory.when.as_deref(),
            Spawner::Pool(pool) => pool.when.as_deref(),
        }
    }

    /// A copy under another name, moved by an offset, so that one spawner can serve as a template.
    #[must_use]
    pub fn placed(&self, name: impl Into<String>, offset: [f32; 3]) -> Spawner {
        let name = name.into();
        let moved = |at: [f32; 3]| (Vec3::from(at) + Vec3::from(offset)).into();
        match self.clone() {
            Spawner::Point(point) => SpawnPoint { name, at: moved(point.at), ..point }.into(),
            Spawner::Volume(volume) => {
                SpawnVolume { name, min: moved(volume.min), max: moved(volume.max), ..volume }.into()
            }
            Spawner::Factory(factory) => Factory { name, at: moved(factory.at), ..factory }.into(),
            Spawner::Pool(pool) => SpawnPool { name, ..pool }.into(),
        }
    }

    pub(crate) fn check(&self, known: &dyn Catalogue, checks: &mut Checks) {
        known.check_condition(self.when(), checks);
        match self {
            Spawner::Point(point) => point.check(known, checks),
            Spawner::Volume(volume) => volume.check(known, checks),
            Spawner::Factory(factory) => factory.check(known, checks),
            Spawner::Pool(pool) => pool.check(known, checks),
        }
    }
}

impl From<SpawnPoint> for Spawner {
    fn from(point: SpawnPoint) -> Self {
        Spawner::Point(point)
    }
}

impl From<SpawnVolume> for Spawner {
    fn from(volume: SpawnVolume) -> Self {
        Spawner::Volume(volume)
    }
}

impl From<Factory> for Spawner {
    fn from(factory: Factory) -> Self {
        Spawner::Factory(factory)
    }
}

impl From<SpawnPool> for Spawner {
    fn from(pool: SpawnPool) -> Self {
        Spawner::Pool(pool)
    }
}

/// The spawners and routes of one place.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Zone {
    pub name: String,
    pub spawn_points: Vec<SpawnPoint>,
    pub spawn_volumes: Vec<SpawnVolume>,
    pub routes: BTreeMap<String, Vec<[f32; 3]>>,
    pub factories: Vec<Factory>,
    pub paths: BTreeMap<String, Vec<PathPoint>>,
    pub pools: Vec<SpawnPool>,
}

impl Zone {
    pub fn spawners(&self) -> impl Iterator<Item = Spawner> {
        let points = self.spawn_points.iter().cloned().map(Spawner::Point);
        let volumes = self.spawn_volumes.iter().cloned().map(Spawner::Volume);
        let factories = self.factories.iter().cloned().map(Spawner::Factory);
        points.chain(volumes).chain(factories).chain(self.pools.iter().cloned().map(Spawner::Pool))
    }

    /// Its routes, paths and spawn points.
    pub fn names(&self) -> impl Iterator<Item = (Named, &str)> {
        let routes = self.routes.keys().map(|name| (Named::Route, name.as_str()));
        let paths = self.paths.keys().map(|name| (Named::Path, name.as_str()));
        routes.chain(paths).chain(self.spawn_points.iter().map(|point| (Named::Point, point.name.as_str())))
    }

    /// `taken` holds the names of the spawners that will run beside these.
    pub fn check(&self, known: &dyn Catalogue, mut taken: BTreeSet<String>, checks: &mut Checks) {
        let mut check = |spawner: Spawner, checks: &mut Checks| {
            if !taken.insert(spawner.name().into()) {
                checks.error(
                    "name",
                    format!("duplicate spawner name `{}`", spawner.name()),
                    "rename one of them",
                );
            }
            spawner.check(known, checks);
        };
        checks.each("spawn_points", &self.spawn_points, |point, checks| check(point.clone().into(), checks));
        checks.each("spawn_volumes", &self.spawn_volumes, |volume, checks| {
            check(volume.clone().into(), checks)
        });
        checks.each("factories", &self.factories, |factory, checks| check(factory.clone().into(), checks));
        let mut pool_of = FxHashMap::default();
        checks.each("pools", &self.pools, |pool, checks| {
            check(pool.clone().into(), checks);
            for (index, point) in pool.points.iter().enumerate() {
                if let Some(other) = pool_of.insert(point.clone(), pool.name.clone())
                    && other != pool.name
                {
                    checks.error(
                        &format!("points.{index}"),
                        format!("spawn point `{point}` is already in pool `{other}`"),
                        "keep it in one pool",
                    );
                }
            }
        });
        for (name, points) in &self.paths {
            check_path(&format!("paths.{name}"), points, checks);
        }
        for (name, points) in &self.routes {
            check_route(&format!("routes.{name}"), points, checks);
        }
    }
}

pub(crate) fn check_route(setting: &str, points: &[[f32; 3]], checks: &mut Checks) {
    if points.is_empty() {
        checks.error(setting, "a route has no points", "give it at least one");
    }
    checks.points(setting, points);
}
