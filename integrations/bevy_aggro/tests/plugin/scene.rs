//! Saves entities as a Bevy scene does: by reflection, through RON, and with entities mapped.

use bevy_ecs::entity::{EntityHashMap, SceneEntityMapper};
use bevy_ecs::prelude::*;
use bevy_ecs::relationship::RelationshipHookMode;
use bevy_reflect::serde::{ReflectDeserializer, ReflectSerializer};
use bevy_transform::components::Transform;
use serde::de::DeserializeSeed;

/// Each entity that has a `Transform`, with the text of each of the plugin's components on it.
pub struct Scene(Vec<(Entity, Transform, Vec<String>)>);

impl Scene {
    pub fn of(world: &World) -> Scene {
        let registry = world.resource::<AppTypeRegistry>().read();
        let mut entities = Vec::new();
        for body in world.iter_entities() {
            let Some(&transform) = body.get::<Transform>() else { continue };
            let mut texts = Vec::new();
            for (registration, component) in registry.iter_with_data::<ReflectComponent>() {
                if registration.type_info().type_path().starts_with("bevy_aggro")
                    && let Some(value) = component.reflect(body)
                {
                    texts.push(ron::to_string(&ReflectSerializer::new(value, &registry)).unwrap());
                }
            }
            entities.push((body.id(), transform, texts));
        }
        Scene(entities)
    }

    /// Returns each saved entity's new one.
    pub fn write_to(&self, world: &mut World) -> EntityHashMap<Entity> {
        let mut map = EntityHashMap::default();
        for &(saved, transform, _) in self.0.iter().rev() {
            // A test of mapping needs the id to differ from the saved one.
            let mut entity = world.spawn_empty().id();
            if entity == saved {
                entity = world.spawn_empty().id();
            }
            world.entity_mut(entity).insert(transform);
            map.insert(saved, entity);
        }
        let registry = world.resource::<AppTypeRegistry>().clone();
        let registry = registry.read();
        for (saved, _, texts) in &self.0 {
            for text in texts {
                let mut reader = ron::Deserializer::from_str(text).unwrap();
                let value = ReflectDeserializer::new(&registry).deserialize(&mut reader).unwrap();
                let type_id = value.get_represented_type_info().unwrap().type_id();
                let component = registry.get_type_data::<ReflectComponent>(type_id).unwrap();
                let entity = map[saved];
                SceneEntityMapper::world_scope(&mut map, world, |world, mapper| {
                    let body = &mut world.entity_mut(entity);
                    component.apply_or_insert_mapped(
                        body,
                        &*value,
                        &registry,
                        mapper,
                        RelationshipHookMode::Run,
                    );
                });
            }
        }
        map
    }
}
