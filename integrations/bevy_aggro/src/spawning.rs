//! Spawners as components, and the bodies that the director asks for.

use aggro::{Error, Spawn, SpawnPoint, Spawner};
use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;

use crate::roster::{Held, Roster};
use crate::{Aggro, Combatant, Npc, pose};

const NAME_PREFIX: &str = "entity:";

/// Runs a spawn point, a spawn volume or a factory, once content has loaded.
///
/// Its places are offsets along the world's axes from where the entity then stands, and a point faces as
/// the entity does. Inserting it again starts it afresh. What it has spawned outlives it.
#[derive(Component, Clone, Debug)]
#[component(immutable)]
#[require(Transform)]
pub struct NpcSpawner(Spawner);

impl NpcSpawner {
    /// Any spawner. Its name is replaced with [`NpcSpawner::name_of`], so it can be on many entities.
    pub fn new(spawner: impl Into<Spawner>) -> NpcSpawner {
        NpcSpawner(spawner.into())
    }

    /// A spawn point at the entity, with the definition's own cap and respawn time.
    pub fn point(definition: impl Into<String>) -> NpcSpawner {
        NpcSpawner::new(SpawnPoint::new("", definition, [0.0; 3]))
    }

    /// What the director calls the spawner on an entity, as in `active_count` and `spawn_now`.
    pub fn name_of(entity: Entity) -> String {
        format!("{NAME_PREFIX}{}", entity.to_bits())
    }
}

/// On an entity that a spawner or a summons made. Observe its addition to give the body a mesh.
///
/// It comes with a `Transform` and an [`Npc`], or a [`Combatant`] for a spawn table's bare class.
#[derive(Component, Clone, Debug)]
#[non_exhaustive]
pub struct Spawned {
    /// The game's prefab for it.
    pub class: Option<String>,
    /// Its level.
    pub level: u32,
    /// The [`NpcSpawner`] that made it. A zone's spawners have no entity.
    pub spawner: Option<Entity>,
    /// The NPC that summoned it.
    pub summoner: Option<Entity>,
}

pub(crate) fn restart(world: &mut World, entity: Entity, has_content: bool) -> Result<(), Held> {
    let placed = world.get::<NpcSpawner>(entity).map(|spawner| place(world, entity, spawner.0.clone()));
    let Some(mut aggro) = world.get_resource_mut::<Aggro>() else { return Ok(()) };
    aggro.remove_spawner(&NpcSpawner::name_of(entity));
    match placed {
        None => Ok(()),
        Some(_) if !has_content => Err(Held::NoContent),
        Some(placed) => placed.and_then(|spawner| aggro.add_spawner(spawner)).map_err(Held::Refused),
    }
}

fn place(world: &World, entity: Entity, spawner: Spawner) -> Result<Spawner, Error> {
    let origin = pose::position(world, entity)
        .ok_or_else(|| Error::Invalid("the spawner has no finite `Transform`".into()))?;
    let mut spawner = spawner.placed(NpcSpawner::name_of(entity), origin.into());
    if let Spawner::Point(point) = &mut spawner {
        point.facing = pose::facing(world, entity);
    }
    Ok(spawner)
}

/// A [`Spawn`], kept until components can be inserted.
pub(crate) struct NewBody {
    transform: Transform,
    spawned: Spawned,
    npc: Option<Npc>,
}

impl NewBody {
    pub fn new(request: &Spawn<Entity>) -> NewBody {
        let entity_named = |name: &str| Entity::try_from_bits(name.strip_prefix(NAME_PREFIX)?.parse().ok()?);
        let npc = request.definition.map(|_| Npc(request.placement.clone()));
        NewBody {
            transform: Transform::from_translation(request.at.into())
                .with_rotation(pose::rotation(request.facing)),
            spawned: Spawned {
                class: request.class.map(String::from),
                level: request.level,
                spawner: request.spawner.and_then(entity_named),
                summoner: request.summoner,
            },
            npc,
        }
    }

    pub fn build(self, world: &mut World, entity: Entity) {
        let Ok(mut body) = world.get_entity_mut(entity) else { return };
        match self.npc {
            Some(npc) => body.insert((self.transform, self.spawned, npc)),
            None => body.insert((self.transform, self.spawned, Combatant::default())),
        };
        world.get_resource_or_init::<Roster>().excuse(entity);
        // It missed its first think, for want of a position.
        if let Some(mut aggro) = world.get_resource_mut::<Aggro>() {
            aggro.wake(entity);
        }
    }
}
