//! Saves that outlive the program, and so its entity ids.

use std::collections::BTreeMap;

use aggro::{Abilities, Activation, Director, Error, Host, Move, Movement, Progress, Reports, Save, Ticket};
use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::prelude::*;
use bevy_ecs::system::RunSystemOnce;
use serde::{Deserialize, Serialize};

use crate::bodies::PendingSpawns;
use crate::roster::{self, Roster};
use crate::{
    Aggro, CancelAbility, Combatant, Dead, Equipped, Health, MoveOrder, Npc, NpcSpawner, Player, Spawned,
    SpawnerNames, actors, inbox, owners,
};

/// Every mind and spawner at one moment: threat, cooldowns, running tasks, zones and respawn timers.
///
/// Store it with any serde format, beside the game's own save of its entities. See
/// [Scenes and saves](crate#scenes-and-saves).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AggroSave {
    director: Save<Entity>,
    /// The entities of the [`NpcSpawner`]s, by name.
    spawners: BTreeMap<String, Entity>,
}

impl AggroSave {
    /// Takes in the components and messages that are waiting for the next fixed tick, and saves.
    ///
    /// A waiting [`Damage`](crate::Damage) changes [`Health`], so save the entities after this.
    pub fn capture(world: &mut World) -> Result<AggroSave, Error> {
        roster::sync(world);
        world.run_system_once(owners::sync).map_err(|_| no_director())?;
        inbox::apply(world);
        let director = world.get_resource::<Aggro>().ok_or_else(no_director)?.save()?;
        let spawners = world.get_resource_or_init::<SpawnerNames>().by_name().clone();
        Ok(AggroSave { director, spawners })
    }

    /// Replaces the director with the saved one. Call it once content has loaded, and the saved
    /// entities are back with their [`Npc`], [`Player`], [`Combatant`] or [`NpcSpawner`].
    ///
    /// `remap` gives each saved entity's present one, or `None` if it is gone; `Some` keeps every id.
    /// Moves go on, and abilities that were under way count as interrupted. An actor or a spawner that
    /// is not in the save starts afresh, but a [`Spawned`] actor is despawned, as its spawner has
    /// forgotten it.
    ///
    /// Tickets from before the restore may be given out again, so report on none of them after it.
    ///
    /// It fails, and changes nothing, if the save is corrupt or needs what the content lacks.
    pub fn restore(
        &self,
        world: &mut World,
        mut remap: impl FnMut(Entity) -> Option<Entity>,
    ) -> Result<(), Error> {
        if !world.get_resource_or_init::<Roster>().has_content {
            return Err(Error::Invalid("no content has loaded yet: restore after `ContentLoaded`".into()));
        }
        let names = self.spawner_names(world, &mut remap);
        let actors: EntityHashSet = world.iter_entities().filter(is_actor).map(|body| body.id()).collect();
        let remap_actor = |saved| remap(saved).filter(|entity| actors.contains(entity));
        let mut old = Aggro::with_host(world, |director, host| {
            let content = director.content().clone();
            let settings = director.settings().clone();
            let mut restored = Director::restore(host, content, settings, &self.director, remap_actor)?;
            for name in self.spawners.keys() {
                if names.entity_of(name).is_none() {
                    restored.remove_spawner(name);
                }
            }
            Ok::<_, Error>(std::mem::replace(director, restored))
        })
        .ok_or_else(no_director)??;

        replace_spawners(world, names);
        for actor in shut_down(world, &mut old) {
            leave_behind(world, actor);
        }
        adopt(world);
        // Tickets from before the restore could be taken for the restored director's own.
        inbox::discard(world);
        if let Some(mut pending) = world.get_resource_mut::<PendingSpawns>() {
            pending.0.clear();
        }
        Aggro::with_host(world, |director, host| director.resend_requests(host));
        Ok(())
    }

    fn spawner_names(&self, world: &World, remap: &mut impl FnMut(Entity) -> Option<Entity>) -> SpawnerNames {
        let mut names = SpawnerNames::default();
        for (name, &saved) in &self.spawners {
            if let Some(entity) = remap(saved)
                && world.get::<NpcSpawner>(entity).is_some()
                && names.name_of(entity).is_none()
            {
                names.insert(entity, name.clone());
            }
        }
        names
    }
}

fn no_director() -> Error {
    Error::Invalid("the world has no `Aggro` resource: add `AggroPlugin`".into())
}

fn is_actor(body: &EntityRef) -> bool {
    body.contains::<Npc>() || body.contains::<Player>() || body.contains::<Combatant>()
}

fn actors_of(director: &Director<Entity>) -> Vec<Entity> {
    director.npcs().map(|npc| npc.id()).chain(director.actors()).collect()
}

fn replace_spawners(world: &mut World, names: SpawnerNames) {
    let old = std::mem::take(&mut *world.get_resource_or_init::<SpawnerNames>());
    let backlog = &mut world.get_resource_or_init::<Roster>().into_inner().spawners;
    for &spawner in old.by_name().values() {
        backlog.push(spawner);
    }
    backlog.forget(|spawner| names.name_of(spawner).is_some());
    world.insert_resource(names);
}

/// Cancels the abilities of a director that has been replaced, and returns its actors.
fn shut_down(world: &mut World, director: &mut Director<Entity>) -> Vec<Entity> {
    let actors = actors_of(director);
    let mut host = Shutdown::default();
    for &actor in &actors {
        director.remove(&mut host, actor);
    }
    world.write_message_batch(host.cancelled);
    actors
}

/// Deals with an actor of the replaced director, if the restored one does not know it.
fn leave_behind(world: &mut World, entity: Entity) {
    if world.get_resource::<Aggro>().is_some_and(|aggro| aggro.contains(entity)) {
        return;
    }
    let Ok(mut body) = world.get_entity_mut(entity) else { return };
    if body.contains::<Spawned>() {
        body.despawn();
        return;
    }
    // Starting afresh would bring a corpse to life.
    let is_alive = !body.contains::<Dead>();
    body.remove::<(MoveOrder, Equipped)>();
    if is_alive {
        world.get_resource_or_init::<Roster>().actors.push(entity);
    }
}

/// Makes the components of the restored actors agree with the director.
fn adopt(world: &mut World) {
    let Some(aggro) = world.get_resource::<Aggro>() else { return };
    let actors = actors_of(aggro);
    world.try_resource_scope(|world, mut roster: Mut<Roster>| {
        let Some(aggro) = world.get_resource::<Aggro>() else { return };
        roster.actors.forget(|entity| aggro.contains(entity));
        for &actor in &actors {
            if !is_as_saved(world, aggro, actor) {
                roster.actors.push(actor);
            }
        }
    });
    for actor in actors {
        let Some(aggro) = world.get_resource::<Aggro>() else { return };
        let is_alive = aggro.is_alive(actor);
        let equipped = aggro.npc(actor).map(|npc| Equipped::new(npc.definition(), npc.scaling()));
        if let Ok(mut body) = world.get_entity_mut(actor) {
            body.remove::<MoveOrder>();
        }
        if let Some(equipped) = equipped
            && let Ok(body) = world.get_entity_mut(actor)
            && body.get::<Equipped>() != Some(&equipped)
        {
            equipped.put_on(body);
        }
        set_life(world, actor, is_alive);
    }
}

/// False if the entity is now another kind of actor, or an NPC of another definition.
fn is_as_saved(world: &World, aggro: &Aggro, actor: Entity) -> bool {
    match (world.get::<Npc>(actor), aggro.npc(actor)) {
        (Some(npc), Some(saved)) => npc.definition() == saved.definition().name(),
        (None, None) => world.get::<Player>(actor).is_some() == aggro.is_player(actor),
        _ => false,
    }
}

fn set_life(world: &mut World, actor: Entity, is_alive: bool) {
    let Ok(mut body) = world.get_entity_mut(actor) else { return };
    if !is_alive {
        if let Some(mut health) = body.get_mut::<Health>() {
            health.set(0.0);
        }
        body.insert_if_new(Dead);
    } else if body.get::<Health>().is_some_and(|health| health.current() > 0.0) {
        // The game has put back the health that it saved.
        body.remove::<Dead>();
    } else {
        actors::revive(world, actor);
    }
}

/// The host of a director that is being replaced. The bodies belong to the next director, so this one
/// leaves them alone, and only notes the abilities to cancel.
#[derive(Default)]
struct Shutdown {
    cancelled: Vec<CancelAbility>,
}

impl Movement for Shutdown {
    type Id = Entity;

    fn position(&self, _: Entity) -> Option<[f32; 3]> {
        None
    }

    fn start_move(&mut self, _: Entity, _: &Move<Entity>) -> Progress {
        Progress::Failed
    }

    fn stop(&mut self, _: Entity) {}

    fn teleport(&mut self, _: Entity, _: [f32; 3]) {}
}

impl Abilities for Shutdown {
    fn activate(&mut self, _: Entity, _: &Activation<Entity>, _: &mut Reports<Entity>) -> Progress {
        Progress::Failed
    }

    fn cancel(&mut self, npc: Entity, ticket: Ticket) {
        self.cancelled.push(CancelAbility { npc, ticket });
    }
}

impl Host for Shutdown {}
