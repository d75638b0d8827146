//! From a definition's attributes and abilities to components.

use std::collections::{BTreeMap, BTreeSet};

use aggro::{Definition, Scaling};
use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;

use crate::space::Space;
use crate::{BodyRadius, Health, Speed};

/// What an NPC's definition grants it, scaled for the difficulty. It is inserted when the NPC comes to
/// life, and again when its scaling or the content changes.
///
/// The attributes `health`, `speed` and `radius` also set [`Health`], [`Speed`] and [`BodyRadius`].
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[component(immutable)]
#[reflect(Component, Clone, Debug, PartialEq, no_auto_register)]
pub struct Equipped {
    attributes: BTreeMap<String, f64>,
    abilities: BTreeSet<String>,
}

impl Equipped {
    /// An attribute, such as `attack_power`.
    pub fn attribute(&self, name: &str) -> Option<f64> {
        self.attributes.get(name).copied()
    }

    /// Whether it has been granted the ability with this tag.
    pub fn has_ability(&self, tag: &str) -> bool {
        self.abilities.contains(tag)
    }

    /// A restore has no `Loadout` to read, so this scales as `Loadout::attribute` does.
    pub(crate) fn new(definition: &Definition, scaling: Scaling) -> Equipped {
        let mut attributes = BTreeMap::new();
        for (name, base) in definition.attributes() {
            let value = match name {
                "health" => scaling.effective_health(base),
                "attack_power" => scaling.effective_damage(base),
                _ => base,
            };
            attributes.insert(name.to_owned(), value);
        }
        Equipped { attributes, abilities: definition.abilities().map(String::from).collect() }
    }

    pub(crate) fn put_on(self, mut body: EntityWorldMut) {
        if let Some(max) = self.attribute("health") {
            let old = body.get::<Health>().copied();
            let mut health = Health::new(max);
            if old.is_none_or(|old| old.max() != health.max()) {
                health.set(health.max() * old.map_or(1.0, |old| old.share()));
                insert(&mut body, health);
            }
        }
        if let Some(speed) = self.attribute("speed") {
            insert(&mut body, Speed(speed as f32));
        } else if !body.is_despawned() && body.get() == Some(&Speed::default()) {
            // The default is in metres, and the units were not known when it was inserted.
            let speed = Speed(Speed::default().0 * Space::of(body.world()).per_metre);
            if speed != Speed::default() {
                insert(&mut body, speed);
            }
        }
        if let Some(radius) = self.attribute("radius") {
            insert(&mut body, BodyRadius(radius as f32));
        }
        // `Equipped` goes last, so that its observers see the rest.
        insert(&mut body, self);
    }
}

/// An observer of one insertion may despawn the body before the next.
fn insert(body: &mut EntityWorldMut, component: impl Component) {
    if !body.is_despawned() {
        body.insert(component);
    }
}
