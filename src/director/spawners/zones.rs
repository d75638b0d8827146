//! Spawners that come from content, and keeping spawners true to content that changes.

use std::sync::Arc;

use super::running::cap;
use crate::base::actor::ActorId;
use crate::base::checks::Checks;
use crate::base::error::Error;
use crate::content::Content;
use crate::director::Director;
use crate::rules::spawn::{Catalogue, Named, Spawner, Zone};

struct Known<'a> {
    content: &'a Content,
    routes: Vec<&'a str>,
    units_per_metre: f32,
}

impl Catalogue for Known<'_> {
    fn units_per_metre(&self) -> f32 {
        self.units_per_metre
    }

    fn require(&self, kind: Named, name: &str, setting: &str, checks: &mut Checks) {
        let names: Vec<&str> = match kind {
            Named::Definition if self.content.definition(name).is_some() => return,
            Named::Definition => self.content.definitions().map(|definition| definition.name()).collect(),
            Named::Table => self.content.0.tables.keys().map(String::as_str).collect(),
            _ => self.routes.clone(),
        };
        if !names.contains(&name) {
            let mistake = crate::syntax::Mistake::unknown(kind.noun(), name, names);
            checks.error(setting, mistake.message, mistake.cure);
        }
    }
}

impl<Id: ActorId> Director<Id> {
    /// Starts the routes and spawners of one of the content's zones. A reload keeps them up to date.
    pub fn add_zone(&mut self, name: &str) -> Result<(), Error> {
        let content = self.content.clone();
        let zone = content.0.zones.get(name).ok_or_else(|| Error::unknown("zone", name, content.zones()))?;
        for spawner in zone.spawners() {
            self.check_spawner(&spawner, &content, &Vec::from_iter(zone.route_names()))?;
            self.check_name_is_free(spawner.name())?;
        }
        self.spawners.zones.insert(name.into());
        self.add_routes_of(zone);
        zone.spawners().for_each(|spawner| self.start_spawner(spawner));
        Ok(())
    }

    /// Stops a zone's spawners, and returns whether it had been added. What they spawned lives on,
    /// and its routes stay.
    pub fn remove_zone(&mut self, name: &str) -> bool {
        let (added, content) = (self.spawners.zones.remove(name), self.content.clone());
        for spawner in content.0.zones.get(name).filter(|_| added).into_iter().flat_map(Zone::spawners) {
            self.remove_spawner(spawner.name());
        }
        added
    }

    pub(super) fn check_spawner(
        &self,
        spawner: &Spawner,
        content: &Content,
        more_routes: &[&str],
    ) -> Result<(), Error> {
        let routes = self.routes.keys().map(String::as_str).chain(more_routes.iter().copied()).collect();
        let known = Known { content, routes, units_per_metre: self.world.units_per_metre };
        Error::check(|checks| spawner.check(&known, checks))
            .map_err(|error| Error::Invalid(format!("in spawner `{}`, {error}", spawner.name())))
    }

    /// Whether every spawner that will run on could do so with this content.
    pub(in crate::director) fn check_spawners_against(&self, content: &Content) -> Result<(), Error> {
        let zoned: std::collections::BTreeSet<_> =
            self.zoned(&self.content).map(|each| each.name().to_owned()).collect();
        let in_use = |error: Error| Error::InUse(error.to_string());
        for spawner in self.spawners.specs().filter(|spawner| !zoned.contains(spawner.name())) {
            self.check_spawner(spawner, content, &[]).map_err(in_use)?;
        }
        for zone in self.spawners.zones.iter().filter_map(|name| content.0.zones.get(name)) {
            zone.spawners().try_for_each(|each| {
                self.check_spawner(&each, content, &Vec::from_iter(zone.route_names()))
            })?;
        }
        Ok(())
    }

    /// Starts, stops and changes what differs between the old content's zones and the present one's.
    pub(in crate::director) fn update_zones(&mut self, old: &Content) {
        let content = self.content.clone();
        let by_name = |spawner: Spawner| (spawner.name().to_owned(), spawner);
        let mut before: std::collections::BTreeMap<_, _> = self.zoned(old).map(by_name).collect();
        let old_caps: Vec<_> =
            self.spawners.running.iter().map(|(&number, each)| (number, cap(&each.spec, old))).collect();
        for zone in self.spawners.zones.clone().iter().filter_map(|name| content.0.zones.get(name)) {
            self.add_routes_of(zone);
            for spawner in zone.spawners() {
                let running =
                    self.running(spawner.name()).map(|(number, running)| (number, running.spec.clone()));
                match (before.remove(spawner.name()), running) {
                    (Some(_), Some((number, spec)))
                        if std::mem::discriminant(&*spec) == std::mem::discriminant(&spawner) =>
                    {
                        self.spawners.edit(number, |running| running.spec = Arc::new(spawner));
                    }
                    (Some(_), Some(_)) | (None, None) => {
                        self.remove_spawner(spawner.name());
                        self.start_spawner(spawner);
                    }
                    // The host has removed it, or has a spawner of its own by that name.
                    _ => {}
                }
            }
        }
        before.keys().for_each(|name| _ = self.remove_spawner(name));
        let now = self.world.now;
        for (number, old_cap) in old_caps {
            self.spawners.edit(number, |running| {
                if matches!(&*running.spec, Spawner::Point(point) if point.spawn_on_start) {
                    (old_cap..cap(&running.spec, &content)).for_each(|_| running.enqueue(now, None));
                }
            });
        }
    }

    fn zoned<'a>(&'a self, content: &'a Content) -> impl Iterator<Item = Spawner> {
        self.spawners.zones.iter().filter_map(|name| content.0.zones.get(name)).flat_map(Zone::spawners)
    }

    fn add_routes_of(&mut self, zone: &Zone) {
        for (name, points) in &zone.routes {
            self.routes.insert(name.clone(), points.iter().map(|&point| point.into()).collect());
        }
    }

    /// Checks the spawners of a save, which come from no loader.
    pub(in crate::director) fn check_restored_spawners(&self) -> Result<(), Error> {
        let check = |spawner| self.check_spawner(spawner, &self.content, &[]);
        self.spawners.specs().try_for_each(check).map_err(|error| Error::InUse(error.to_string()))
    }
}
