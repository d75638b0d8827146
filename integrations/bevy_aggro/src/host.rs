//! `aggro`'s host traits, on a Bevy world.

use aggro::{
    Abilities, Ability, Activation, Attitude, Attitudes, Data, Host, Loadout, Move, Movement, Progress,
    Reports, Spawn, Ticket,
};
use bevy_ecs::prelude::*;
use bevy_ecs::world::CommandQueue;
use bevy_math::Vec3;

use crate::bodies::PendingSpawns;
use crate::disabled::is_disabled;
use crate::senses::{AttitudeRule, OpenGround, SensesInUse};
use crate::space::Space;
use crate::{
    BodyRadius, CancelAbility, Dead, Equipped, GameNodes, Health, MoveOrder, Senses, SpawnRequest,
    SpawnerNames, UnreadyAbilities, UseAbility, health, pose,
};

/// The world as the director's [`Host`], lent by [`Aggro::with_host`](crate::Aggro::with_host).
pub struct WorldHost<'w> {
    pub(crate) world: &'w mut World,
    /// Insertions and removals run the game's observers, which may ask for `Aggro`. So they wait until
    /// it is back in the world.
    deferred: CommandQueue,
}

impl<'w> WorldHost<'w> {
    pub(crate) fn new(world: &'w mut World) -> Self {
        WorldHost { world, deferred: CommandQueue::default() }
    }

    pub(crate) fn into_deferred(self) -> CommandQueue {
        self.deferred
    }

    pub(crate) fn later(&mut self, command: impl FnOnce(&mut World) + Send + 'static) {
        self.deferred.push(command);
    }

    pub(crate) fn insert_later(&mut self, entity: Entity, component: impl Component) {
        self.edit_later(entity, |mut body| {
            body.insert(component);
        });
    }

    pub(crate) fn remove_later<C: Component>(&mut self, entity: Entity) {
        self.edit_later(entity, |mut body| {
            body.remove::<C>();
        });
    }

    fn edit_later(&mut self, entity: Entity, edit: impl FnOnce(EntityWorldMut) + Send + 'static) {
        self.later(move |world| {
            if let Ok(body) = world.get_entity_mut(entity) {
                edit(body);
            }
        });
    }

    fn senses(&self) -> &dyn Senses {
        self.world.get_resource::<SensesInUse>().map_or(&OpenGround, |senses| &*senses.0)
    }
}

impl std::fmt::Debug for WorldHost<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("WorldHost").finish_non_exhaustive()
    }
}

impl Movement for WorldHost<'_> {
    type Id = Entity;

    fn position(&self, actor: Entity) -> Option<[f32; 3]> {
        pose::position(self.world, actor).map(Into::into)
    }

    fn start_move(&mut self, npc: Entity, order: &Move<Entity>) -> Progress {
        self.insert_later(npc, MoveOrder(*order, Space::of(self.world)));
        // Only whoever follows the order knows whether there is a path, or a wall within reach.
        Progress::Pending
    }

    fn stop(&mut self, npc: Entity) {
        self.remove_later::<MoveOrder>(npc);
    }

    fn teleport(&mut self, npc: Entity, to: [f32; 3]) {
        pose::set_position(self.world, npc, to.into());
    }

    fn face(&mut self, npc: Entity, degrees: f32) {
        pose::set_facing(self.world, npc, degrees);
    }

    fn facing(&self, actor: Entity) -> Option<f32> {
        pose::position(self.world, actor)?;
        Some(pose::facing(self.world, actor))
    }

    fn radius(&self, actor: Entity) -> f32 {
        match self.world.get(actor) {
            Some(&BodyRadius(radius)) if radius.is_finite() => radius.max(0.0),
            _ => 0.0,
        }
    }

    fn can_reach(&self, npc: Entity, to: [f32; 3]) -> Option<bool> {
        self.senses().can_reach(self.world, npc, pose::position(self.world, npc)?, to.into())
    }

    fn walkable(&self, near: [f32; 3]) -> Option<[f32; 3]> {
        self.senses().walkable(self.world, Vec3::from(near)).map(Into::into)
    }
}

impl Abilities for WorldHost<'_> {
    fn activate(
        &mut self,
        npc: Entity,
        activation: &Activation<Entity>,
        _: &mut Reports<Entity>,
    ) -> Progress {
        let Activation { ticket, ref ability, target, at, .. } = *activation;
        if !self.is_ready(npc, ability) {
            return Progress::Failed;
        }
        let at = at.map(Vec3::from);
        self.world.write_message(UseAbility { npc, ability: ability.clone(), target, at, ticket });
        Progress::Pending
    }

    fn cancel(&mut self, npc: Entity, ticket: Ticket) {
        self.world.write_message(CancelAbility { npc, ticket });
    }

    fn range(&self, npc: Entity, ability: &Ability) -> Option<f32> {
        self.senses().range(self.world, npc, ability)
    }

    fn is_ready(&self, npc: Entity, ability: &Ability) -> bool {
        let tag = ability.tag();
        let is_granted = self.world.get::<Equipped>(npc).is_some_and(|equipped| equipped.has_ability(tag));
        is_granted && self.world.get::<UnreadyAbilities>(npc).is_none_or(|unready| !unready.0.contains(tag))
    }
}

impl Attitudes<Entity> for WorldHost<'_> {
    fn attitude(&self, of: Entity, toward: Entity) -> Option<Attitude> {
        let AttitudeRule(rule) = self.world.get_resource()?;
        rule(self.world, of, toward)
    }
}

impl Host for WorldHost<'_> {
    fn can_sense(&self, npc: Entity, other: Entity) -> bool {
        self.senses().can_sense(self.world, npc, other)
    }

    fn has_line_of_sight(&self, npc: Entity, other: Entity) -> bool {
        self.senses().has_line_of_sight(self.world, npc, other)
    }

    fn is_line_clear(&self, from: [f32; 3], to: [f32; 3]) -> bool {
        self.senses().is_line_clear(self.world, from.into(), to.into())
    }

    fn can_attack(&self, npc: Entity, other: Entity) -> bool {
        self.senses().can_attack(self.world, npc, other)
    }

    fn attitudes(&self) -> Option<&dyn Attitudes<Entity>> {
        if self.world.contains_resource::<AttitudeRule>() { Some(self) } else { None }
    }

    fn health(&self, actor: Entity) -> f64 {
        self.world.get::<Health>(actor).map_or(1.0, Health::share)
    }

    fn has_tag(&self, actor: Entity, tag: &str) -> bool {
        self.senses().has_tag(self.world, actor, tag)
    }

    fn stat(&self, actor: Entity, name: &str) -> Option<f64> {
        self.senses().stat(self.world, actor, name).or_else(|| match self.world.get::<Health>(actor) {
            // The attribute of this name is the full health.
            Some(health) if name == "health" => Some(health.current()),
            _ => self.world.get::<Equipped>(actor)?.attribute(name),
        })
    }

    fn restore_health(&mut self, npc: Entity, share: f64) {
        if let Some(max) = self.world.get::<Health>(npc).map(Health::max) {
            health::change(self.world, npc, None, share * max);
        }
    }

    fn revive(&mut self, actor: Entity, share: f64) -> bool {
        self.restore_health(actor, share);
        self.remove_later::<Dead>(actor);
        self.world.get_entity(actor).is_ok()
    }

    fn equip(&mut self, npc: Entity, loadout: &Loadout) {
        let equipped = Equipped::new(loadout.definition, loadout.scaling);
        self.edit_later(npc, |body| equipped.put_on(body));
    }

    fn spawn(&mut self, spawn: &Spawn<Entity>) -> aggro::Spawned<Entity> {
        let spawner =
            spawn.spawner.and_then(|name| self.world.get_resource::<SpawnerNames>()?.entity_of(name));
        if spawner.is_some_and(|spawner| is_disabled(self.world, spawner)) {
            return aggro::Spawned::Refused;
        }
        let request = SpawnRequest::new(self.world, spawn, spawner);
        if let Some(mut pending) = self.world.get_resource_mut::<PendingSpawns>() {
            pending.0.insert(request.ticket, request.clone());
            self.world.write_message(request);
            return aggro::Spawned::Pending;
        }
        let entity = self.world.spawn_empty().id();
        self.later(move |world| request.build(world, entity));
        aggro::Spawned::Created(entity)
    }

    fn despawn(&mut self, actor: Entity) {
        self.edit_later(actor, |body| body.despawn());
    }

    fn lend<'a>(&'a self, actor: Entity, data: &mut Data<'a>) {
        if let Some(nodes) = self.world.get_resource::<GameNodes>() {
            nodes.lend(self.world, actor, data);
        }
    }

    fn command(&mut self, npc: Entity, command: &aggro::Command<Entity>, _: &mut Reports<Entity>) {
        if let Some(nodes) = self.world.get_resource::<GameNodes>() {
            nodes.translate(npc, command, &mut self.deferred);
        }
    }
}
