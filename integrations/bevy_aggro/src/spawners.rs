//! Spawners as components, and their names in the director.

use std::collections::BTreeMap;

use aggro::{Error, SpawnPoint, Spawner};
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;
use bevy_transform::components::Transform;
use serde::{Deserialize, Serialize};

use crate::roster::Held;
use crate::{Aggro, pose};

/// Runs a spawn point, a spawn volume, a factory or a pool, once content has loaded.
///
/// Its places are offsets along the world's axes from where the entity then stands, and a point faces as
/// the entity does. Inserting it again starts it afresh. What it has spawned outlives it.
///
/// `bounds` and paths are in world coordinates. A pool lists its points by the names in [`SpawnerNames`],
/// or by [`NpcSpawner::name_of`] for those that are spawned with it.
#[derive(Component, Clone, Debug, Reflect, Serialize, Deserialize)]
#[component(immutable)]
#[require(Transform)]
#[reflect(opaque, Component, Clone, Debug, Serialize, Deserialize, no_auto_register)]
pub struct NpcSpawner(Spawner);

impl NpcSpawner {
    /// Any spawner. Its name is replaced, so it can be on many entities: see [`SpawnerNames`].
    pub fn new(spawner: impl Into<Spawner>) -> NpcSpawner {
        NpcSpawner(spawner.into())
    }

    /// A spawn point at the entity, with the definition's own cap and respawn time.
    pub fn point(definition: impl Into<String>) -> NpcSpawner {
        NpcSpawner::new(SpawnPoint::new("", definition, [0.0; 3]))
    }

    /// What the director calls the spawner on an entity, in a game that has restored no save.
    /// [`SpawnerNames::name_of`] is right in any game.
    pub fn name_of(entity: Entity) -> String {
        format!("entity:{}", entity.to_bits())
    }
}

/// What the director calls each running [`NpcSpawner`], as in `active_count` and `spawn_now`.
///
/// A spawner keeps its name through an [`AggroSave`](crate::AggroSave), though its entity changes.
#[derive(Resource, Debug, Default)]
pub struct SpawnerNames {
    names: EntityHashMap<String>,
    entities: BTreeMap<String, Entity>,
}

impl SpawnerNames {
    /// The name of the spawner on an entity.
    pub fn name_of(&self, spawner: Entity) -> Option<&str> {
        self.names.get(&spawner).map(String::as_str)
    }

    /// The entity of a spawner. A zone's spawners have none.
    pub fn entity_of(&self, name: &str) -> Option<Entity> {
        self.entities.get(name).copied()
    }

    pub(crate) fn by_name(&self) -> &BTreeMap<String, Entity> {
        &self.entities
    }

    pub(crate) fn insert(&mut self, spawner: Entity, name: String) {
        self.names.insert(spawner, name.clone());
        self.entities.insert(name, spawner);
    }

    fn remove(&mut self, spawner: Entity) -> Option<String> {
        let name = self.names.remove(&spawner)?;
        self.entities.remove(&name);
        Some(name)
    }

    /// A restored spawner may hold the name that this entity would be given.
    fn free_name(&self, spawner: Entity) -> String {
        let mut name = NpcSpawner::name_of(spawner);
        while self.entities.contains_key(&name) {
            name.push('+');
        }
        name
    }
}

pub(crate) fn is_pool(world: &World, entity: Entity) -> bool {
    matches!(world.get(entity), Some(NpcSpawner(Spawner::Pool(_))))
}

pub(crate) fn join(world: &mut World, entity: Entity, has_content: bool) -> Result<(), Held> {
    let name = world.get_resource_or_init::<SpawnerNames>().free_name(entity);
    let Some(NpcSpawner(template)) = world.get(entity) else { return Ok(()) };
    if !has_content {
        return Err(Held::NoContent);
    }
    let Some(origin) = pose::position(world, entity) else {
        return Err(Held::Refused(Error::Invalid("the spawner has no finite `Transform`".into())));
    };
    let mut spawner = template.placed(&name, origin.into());
    if let Spawner::Point(point) = &mut spawner {
        point.facing = pose::facing(world, entity);
    }
    let Some(mut aggro) = world.get_resource_mut::<Aggro>() else { return Ok(()) };
    // A director that the game has restored by itself may have one of this name.
    aggro.remove_spawner(&name);
    aggro.add_spawner(spawner).map_err(Held::Refused)?;
    world.get_resource_or_init::<SpawnerNames>().insert(entity, name);
    Ok(())
}

pub(crate) fn leave(world: &mut World, entity: Entity) {
    if let Some(name) = world.get_resource_or_init::<SpawnerNames>().remove(entity)
        && let Some(mut aggro) = world.get_resource_mut::<Aggro>()
    {
        aggro.remove_spawner(&name);
    }
}
