//! Spawners that come from content, and keeping spawners true to content that changes.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::discriminant;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Running, Spawners};
use crate::base::{Checks, Error, Time};
use crate::blackboard::Value;
use crate::content::Content;
use crate::director::population::Seeds;
use crate::rules::{Catalogue, Named, Spawner, Zone};

/// The names that a spawner may use in a running director.
struct KnownNames<'a> {
    content: &'a Content,
    spawners: &'a Spawners,
    /// A zone whose routes, paths and points are about to be added.
    zone: Option<&'a Zone>,
    /// A pool that is already running may have lost a point since.
    is_new: bool,
    units_per_metre: f32,
}

impl Catalogue for KnownNames<'_> {
    fn units_per_metre(&self) -> f32 {
        self.units_per_metre
    }

    fn check_condition(&self, when: Option<&str>, checks: &mut Checks) {
        self.content.0.world.check_condition(when, checks);
    }

    fn check_starting_values(&self, definition: &str, with: &BTreeMap<String, Value>, checks: &mut Checks) {
        self.content.check_starting_values(definition, with, checks);
    }

    fn require(&self, kind: Named, name: &str, setting: &str, checks: &mut Checks) {
        let Spawners { routes, paths, .. } = self.spawners;
        let is_point = |running: &&Running| matches!(*running.spec, Spawner::Point(_));
        let mut known: Vec<&str> = match kind {
            Named::Definition if self.content.definition(name).is_none() => {
                self.content.definitions().map(|each| each.name()).collect()
            }
            Named::Table if self.content.spawn_table(name).is_none() => {
                self.content.0.tables.keys().map(String::as_str).collect()
            }
            // A zone's own were checked when it was loaded.
            Named::Route | Named::Path | Named::Point if self.zone.is_some() => return,
            Named::Route if !routes.0.contains_key(name) => routes.0.keys().map(String::as_str).collect(),
            Named::Path if !paths.contains_key(name) => paths.keys().map(String::as_str).collect(),
            Named::Point if self.is_new && self.spawners.get(name).filter(is_point).is_none() => {
                self.spawners.running.values().filter(is_point).map(|running| running.spec.name()).collect()
            }
            _ => return,
        };
        known.sort_unstable();
        checks.unknown(setting, kind.noun(), name, known);
    }
}

impl Spawners {
    /// Checks a spawner that is about to start, alone or as one of a zone.
    pub fn check_new(
        &self,
        spawner: &Spawner,
        zone: Option<&Zone>,
        content: &Content,
        units_per_metre: f32,
    ) -> Result<(), Error> {
        self.check(spawner, zone, content, units_per_metre)?;
        if let Spawner::Pool(pool) = spawner
            && self.get(&pool.name).is_none()
            && let Some((point, other)) =
                pool.points.iter().find_map(|point| Some((point, self.pool_name(point)?)))
        {
            return Err(Error::Invalid(format!(
                "spawn point `{point}` is already in pool `{other}`: keep it in one pool"
            )));
        }
        match self.get(spawner.name()) {
            Some(_) => Err(Error::Invalid(format!(
                "duplicate spawner name `{}`: remove the other first",
                spawner.name()
            ))),
            None => Ok(()),
        }
    }

    /// Checks that every spawner which will run on could do so with this content.
    pub fn check_content(&self, content: &Content, units_per_metre: f32) -> Result<(), Error> {
        let zoned: FxHashSet<&str> = self.zones.values().flatten().map(String::as_str).collect();
        for running in self.running.values().filter(|running| !zoned.contains(running.spec.name())) {
            self.check(&running.spec, None, content, units_per_metre)
                .map_err(|error| Error::InUse(error.to_string()))?;
        }
        for zone in self.zones.keys().filter_map(|name| content.0.zones.get(name)) {
            for spawner in zone.spawners() {
                self.check(&spawner, Some(zone), content, units_per_metre)?;
            }
        }
        Ok(())
    }

    /// Starts a zone that has passed [`Spawners::check_new`].
    pub fn add_zone(&mut self, zone: &Zone, content: &Content, seeds: &mut Seeds, now: Time) {
        for (name, points) in &zone.routes {
            self.routes.insert(name, points, true);
        }
        for (name, points) in &zone.paths {
            self.insert_path(name, points, true);
        }
        self.zones.insert(zone.name.clone(), zone.spawners().map(|each| each.name().into()).collect());
        for spawner in zone.spawners() {
            self.start(spawner, content, seeds.next(), now);
        }
    }

    /// Returns whether the zone had been added.
    pub fn remove_zone(&mut self, name: &str) -> bool {
        let Some(spawners) = self.zones.remove(name) else { return false };
        for name in spawners {
            self.remove(&name);
        }
        true
    }

    /// Starts, stops and changes spawners to match content that has passed [`Spawners::check_content`].
    pub fn follow_content(&mut self, content: &Content, seeds: &mut Seeds, now: Time) {
        let zones = std::mem::take(&mut self.zones);
        let was_pooled = Vec::from_iter(self.pool_of.keys().cloned());
        let mut listed_before: BTreeSet<String> = zones.values().flatten().cloned().collect();
        for name in zones.into_keys() {
            let mut listed = BTreeSet::new();
            if let Some(zone) = content.0.zones.get(&name) {
                self.follow_routes(zone);
                for spawner in zone.spawners() {
                    let name = spawner.name().to_owned();
                    if self.follow_spawner(spawner, listed_before.remove(&name), content, seeds, now) {
                        listed.insert(name);
                    }
                }
            }
            self.zones.insert(name, listed);
        }
        for name in listed_before {
            self.remove(&name);
        }
        // A point's cap and respawn time can come from its definition, so the host's own spawners change too.
        for number in Vec::from_iter(self.running.keys().copied()) {
            self.edit(number, |running| running.update(running.spec.clone(), content, now));
        }
        self.rebuild_pools(was_pooled, now);
    }

    /// Returns false if the host has a spawner of its own by that name.
    fn follow_spawner(
        &mut self,
        spawner: Spawner,
        was_listed: bool,
        content: &Content,
        seeds: &mut Seeds,
        now: Time,
    ) -> bool {
        let name = spawner.name().to_owned();
        let is_same_kind =
            self.get(&name).map(|running| discriminant(&*running.spec) == discriminant(&spawner));
        match (was_listed, is_same_kind) {
            (true, Some(true)) => {
                self.edit_named(&name, |running| running.update(Arc::new(spawner), content, now));
            }
            (true, Some(false)) | (false, None) => {
                self.remove(&name);
                self.start(spawner, content, seeds.next(), now);
            }
            // The host has removed it.
            (true, None) => {}
            (false, Some(_)) => return false,
        }
        true
    }

    fn follow_routes(&mut self, zone: &Zone) {
        for (name, points) in &zone.paths {
            if self.paths.get(name).is_none_or(|path| path.from_zone) {
                self.insert_path(name, points, true);
            }
        }

        for (name, points) in &zone.routes {
            if self.routes.0.get(name).is_none_or(|route| route.from_zone) {
                self.routes.insert(name, points, true);
            }
        }
    }

    fn check(
        &self,
        spawner: &Spawner,
        zone: Option<&Zone>,
        content: &Content,
        units_per_metre: f32,
    ) -> Result<(), Error> {
        let known = KnownNames {
            content,
            spawners: self,
            zone,
            is_new: self.get(spawner.name()).is_none(),
            units_per_metre,
        };
        Error::check(|checks| spawner.check(&known, checks))
            .map_err(|error| Error::Invalid(format!("in spawner `{}`, {error}", spawner.name())))
    }
}
