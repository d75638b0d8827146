//! Zones, spawners and routes.

use crate::base::{ActorId, Error};
use crate::director::{Director, Lookup};
use crate::host::{Host, SpawnTicket};
use crate::rules::{Bounds, Pack, PathPoint, Spawner, check_path, check_route};

impl<Id: ActorId> Director<Id> {
    /// Starts the routes, paths and spawners of one of the content's zones. A reload keeps them up to date.
    pub fn add_zone(&mut self, name: &str) -> Result<(), Error> {
        let content = &self.core.content;
        let zone = content.0.zones.get(name).ok_or_else(|| Error::unknown("zone", name, content.zones()))?;
        for spawner in zone.spawners() {
            self.core.spawners.check_new(
                &spawner,
                Some(zone),
                content,
                self.core.settings.units_per_metre,
            )?;
        }
        self.core.spawners.add_zone(zone, content, &mut self.core.population.seeds, self.core.clock.now);
        self.core.share_places();
        Ok(())
    }

    /// Stops a zone's spawners, and returns whether it had been added. What they spawned lives on,
    /// and its routes and paths stay.
    pub fn remove_zone(&mut self, name: &str) -> bool {
        self.core.spawners.remove_zone(name)
    }

    /// Starts a spawn point, a spawn volume, a factory or a pool. It fails if the name is taken, a number is
    /// out of range, or a definition, table, route, path or point is unknown.
    pub fn add_spawner(&mut self, spawner: impl Into<Spawner>) -> Result<(), Error> {
        let spawner = spawner.into();
        self.core.spawners.check_new(
            &spawner,
            None,
            &self.core.content,
            self.core.settings.units_per_metre,
        )?;
        self.core.spawners.start(
            spawner,
            &self.core.content,
            self.core.population.seeds.next(),
            self.core.clock.now,
        );
        Ok(())
    }

    /// Stops a spawner, and returns whether there was one. What it spawned lives on.
    pub fn remove_spawner(&mut self, name: &str) -> bool {
        self.core.spawners.remove(name)
    }

    /// Adds a route, or replaces one for those who set out from now on.
    pub fn add_route(&mut self, name: &str, points: &[[f32; 3]]) -> Result<(), Error> {
        Error::check(|checks| check_route("points", points, checks))?;
        self.core.spawners.routes.insert(name, points, false);
        Ok(())
    }

    /// Adds a path, or replaces one, also for those who are on it.
    pub fn add_path(&mut self, name: &str, points: &[PathPoint]) -> Result<(), Error> {
        Error::check(|checks| check_path("points", points, checks))?;
        // With the map in one hand only, it is changed and not copied.
        self.core.population.world.paths = Default::default();
        self.core.spawners.insert_path(name, points, false);
        self.core.population.world.paths = self.core.spawners.paths.clone();
        Ok(())
    }

    /// The paths, in order of name.
    pub fn paths(&self) -> impl Iterator<Item = (&str, &[PathPoint])> {
        self.core.spawners.paths.iter().map(|(name, path)| (name.as_str(), &*path.points))
    }

    /// Gives a pack its settings, in place of any that the content gives it.
    pub fn set_pack(&mut self, pack: Pack) -> Result<(), Error> {
        Error::check(|checks| Bounds::check_if_set(&pack.bounds, checks))?;
        self.core.population.world.pack_settings.insert(pack.name.clone(), pack.clone());
        self.core.groups.host_packs.insert(pack.name.clone(), pack);
        Ok(())
    }

    /// The spawners, in the order in which they were added.
    pub fn spawners(&self) -> impl Iterator<Item = &Spawner> {
        self.core.spawners.iter().map(|(_, running)| &*running.spec)
    }

    /// The routes, in order of name.
    pub fn routes(&self) -> impl Iterator<Item = (&str, Vec<[f32; 3]>)> {
        let routes = self.core.spawners.routes.0.iter();
        routes.map(|(name, route)| (name.as_str(), route.points.iter().map(|&point| point.into()).collect()))
    }

    /// How many living actors a spawner has.
    pub fn active_count(&self, spawner: &str) -> usize {
        self.core.spawners.members_of(spawner).count()
    }

    /// A spawner's living actors.
    pub fn spawned_by(&self, spawner: &str) -> impl Iterator<Item = Id> {
        self.core.spawners.members_of(spawner).filter_map(|member| self.ids.id_of(member))
    }

    /// Has a spawner act out of turn: one NPC from a point or a volume, or a wave from a factory.
    /// Returns false, having done nothing, if it is at its cap.
    pub fn spawn_now(&mut self, host: &mut impl Host<Id = Id>, spawner: &str) -> bool {
        self.lend(host, |core, host| core.spawn_now(host, spawner))
    }

    /// Answers a spawn that the host left pending, with the body or with `None` for a refusal. If the
    /// body is no longer wanted, the host is told to despawn it.
    pub fn report_spawn(&mut self, host: &mut impl Host<Id = Id>, ticket: SpawnTicket, body: Option<Id>) {
        self.lend(host, |core, host| {
            core.answer_spawn(host, ticket, body.map(|id| std::sync::Arc::new(id) as _))
        });
    }

    /// Starts a respawn timer at a spawn point. Returns false if every slot is filled or has one,
    /// or the point is in a pool.
    pub fn start_respawn_timer(&mut self, point: &str) -> bool {
        self.core.spawners.pool_name(point).is_none()
            && self
                .core
                .spawners
                .edit_named(point, |running| running.start_timer(&self.core.content, self.core.clock.now))
                == Some(true)
    }

    /// Cancels a spawn point's timers, and returns how many there were. Their slots stay empty until
    /// [`Director::spawn_now`] or [`Director::start_respawn_timer`].
    pub fn cancel_respawn_timers(&mut self, point: &str) -> usize {
        self.core.spawners.edit_named(point, |running| running.cancel_timers()).unwrap_or(0)
    }
}
