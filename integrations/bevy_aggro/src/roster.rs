//! Keeps the director's actors and spawners in step with the components.

use aggro::Error;
use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::prelude::*;

use crate::disabled::is_disabled;
use crate::{Combatant, Npc, NpcSpawner, Player, Problem, actors, spawners};

/// The entities that the director has yet to hear of, in the order in which they changed.
#[derive(Resource, Default)]
pub(crate) struct Roster {
    pub actors: Backlog,
    pub spawners: Backlog,
    pub has_content: bool,
}

#[derive(Default)]
pub(crate) struct Backlog {
    changed: Vec<Entity>,
    /// Those that came before any content, or that the present content has no place for.
    waiting: Vec<Entity>,
    /// Those that join once they are enabled.
    disabled: Vec<Entity>,
}

/// Why an entity is not with the director.
pub(crate) enum Held {
    NoContent,
    Refused(Error),
}

impl Backlog {
    /// Has the entity start afresh at the next fixed tick.
    pub fn push(&mut self, entity: Entity) {
        self.changed.push(entity);
    }

    /// Passes over the last insertion, on a body that the director asked for and so already knows.
    pub fn skip_last(&mut self, entity: Entity) {
        if let Some(index) = self.changed.iter().rposition(|&other| other == entity) {
            self.changed.remove(index);
        }
    }

    /// Passes over all that has happened to some entities.
    pub fn forget(&mut self, is_known: impl Fn(Entity) -> bool) {
        for list in [&mut self.changed, &mut self.waiting, &mut self.disabled] {
            list.retain(|&entity| !is_known(entity));
        }
    }

    fn take_changed(&mut self) -> Vec<Entity> {
        let mut changed = std::mem::take(&mut self.changed);
        let mut seen = EntityHashSet::default();
        changed.retain(|&entity| seen.insert(entity));
        self.forget(|entity| seen.contains(&entity));
        changed
    }
}

impl Roster {
    pub fn admit_waiting(&mut self) {
        self.has_content = true;
        for backlog in [&mut self.actors, &mut self.spawners] {
            backlog.changed.splice(..0, backlog.waiting.drain(..));
        }
    }
}

/// How one kind of entity joins and leaves the director.
struct Kind {
    backlog: fn(&mut Roster) -> &mut Backlog,
    join: fn(&mut World, Entity, bool) -> Result<(), Held>,
    leave: fn(&mut World, Entity),
}

const ACTORS: Kind = Kind { backlog: |roster| &mut roster.actors, join: actors::join, leave: actors::leave };
const SPAWNERS: Kind =
    Kind { backlog: |roster| &mut roster.spawners, join: spawners::join, leave: spawners::leave };

impl Kind {
    fn backlog<'w>(&self, world: &'w mut World) -> &'w mut Backlog {
        (self.backlog)(world.get_resource_or_init::<Roster>().into_inner())
    }

    fn watch<C: Component>(&self, world: &mut World) {
        // A query would miss the disabled.
        let earlier: Vec<_> =
            world.iter_entities().filter(|body| body.contains::<C>()).map(|body| body.id()).collect();
        self.backlog(world).changed.extend(earlier);
        let backlog = self.backlog;
        world.add_observer(move |on: On<Insert<C>>, mut roster: If<ResMut<Roster>>| {
            backlog(&mut roster).push(on.entity);
        });
        world.add_observer(move |on: On<Remove<C>>, mut roster: If<ResMut<Roster>>| {
            backlog(&mut roster).push(on.entity);
        });
    }

    fn admit_enabled(&self, world: &mut World) {
        let mut disabled = std::mem::take(&mut self.backlog(world).disabled);
        let enabled: Vec<_> = disabled.extract_if(.., |&mut entity| !is_disabled(world, entity)).collect();
        let backlog = self.backlog(world);
        backlog.disabled = disabled;
        backlog.changed.extend(enabled);
    }

    fn sync(&self, world: &mut World) {
        self.admit_enabled(world);
        let has_content = world.get_resource_or_init::<Roster>().has_content;
        let mut changed = self.backlog(world).take_changed();
        // A pool is refused unless its points are running.
        changed.sort_by_key(|&entity| spawners::is_pool(world, entity));
        for entity in changed {
            (self.leave)(world, entity);
            if is_disabled(world, entity) {
                self.backlog(world).disabled.push(entity);
            } else if let Err(held) = (self.join)(world, entity, has_content) {
                self.backlog(world).waiting.push(entity);
                if let Held::Refused(error) = held {
                    Problem::Entity { entity, error }.report(world);
                }
            }
        }
    }
}

pub(crate) fn watch(world: &mut World) {
    ACTORS.watch::<Npc>(world);
    ACTORS.watch::<Player>(world);
    ACTORS.watch::<Combatant>(world);
    SPAWNERS.watch::<NpcSpawner>(world);
}

pub(crate) fn sync(world: &mut World) {
    SPAWNERS.sync(world);
    ACTORS.sync(world);
}

/// Lets go of whatever has changed since the last fixed tick, so that an entity that is already gone
/// cannot block a reload. Those that remain join again at the next.
pub(crate) fn release_changed(world: &mut World) {
    for kind in [SPAWNERS, ACTORS] {
        for entity in kind.backlog(world).changed.clone() {
            (kind.leave)(world, entity);
        }
    }
}
