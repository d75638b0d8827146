//! From a definition's attributes and abilities to components.

use std::collections::{BTreeMap, BTreeSet};

use aggro::Loadout;
use bevy_ecs::prelude::*;

use crate::{BodyRadius, Health, Speed};

/// What an NPC's definition grants it, scaled for the difficulty. It is inserted when the NPC comes to
/// life, and again when its scaling or the content changes.
///
/// The attributes `health`, `speed` and `radius` also set [`Health`], [`Speed`] and [`BodyRadius`].
#[derive(Component, Clone, Debug)]
#[component(immutable)]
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

    pub(crate) fn new(loadout: &Loadout) -> Equipped {
        Equipped {
            attributes: loadout.attributes().map(|(name, value)| (name.to_owned(), value)).collect(),
            abilities: loadout.definition.abilities().map(String::from).collect(),
        }
    }

    pub(crate) fn put_on(self, mut body: EntityWorldMut) {
        let old_health = body.get::<Health>().copied();
        let health = self.attribute("health").map(Health::new);
        let health =
            health.filter(|new| old_health.is_none_or(|old| old.max() != new.max())).map(|mut new| {
                new.set(new.max() * old_health.map_or(1.0, |old| old.share()));
                new
            });
        let speed = self.attribute("speed").map(|speed| Speed(speed as f32));
        let radius = self.attribute("radius").map(|radius| BodyRadius(radius as f32));
        // `Equipped` goes last, so that its observers see the rest.
        insert_some(&mut body, health);
        insert_some(&mut body, speed);
        insert_some(&mut body, radius);
        insert_some(&mut body, Some(self));
    }
}

/// An observer of one insertion may despawn the body before the next.
fn insert_some(body: &mut EntityWorldMut, component: Option<impl Component>) {
    if let Some(component) = component.filter(|_| !body.is_despawned()) {
        body.insert(component);
    }
}
