//! The game's own nodes, and their two channels: data in, commands out.

use std::any::{Any, TypeId};

use aggro::{Actor, Data, Registry};
use bevy_ecs::prelude::*;
use bevy_ecs::world::CommandQueue;

type Lender = for<'a> fn(&'a World, Entity, &mut Data<'a>);
/// Returns whether the command was of its type.
type Translator = Box<dyn Fn(&CommandOrigin, &mut CommandQueue) -> bool + Send + Sync>;

/// The game's own tasks, services and decorators, what they may read, and what their commands do.
///
/// Any plugin can add to it through `get_resource_or_init`. Changing it reloads the content.
#[derive(Resource, Default)]
pub struct GameNodes {
    pub(crate) registry: Registry,
    lenders: Vec<Lender>,
    translators: Vec<(TypeId, Translator)>,
}

impl GameNodes {
    /// The nodes that content may use.
    pub fn registry(&mut self) -> &mut Registry {
        &mut self.registry
    }

    /// Lets nodes read an actor's `C`, with `Context::data` and `Context::data_of`.
    pub fn lend_component<C: Component>(&mut self) -> &mut Self {
        self.lenders.push(|world, actor, data| data.offer_with(|| world.get::<C>(actor)));
        self
    }

    /// Lets nodes read the resource `R`, with `Context::data`.
    pub fn lend_resource<R: Resource>(&mut self) -> &mut Self {
        self.lenders.push(|world, _, data| data.offer_with(|| world.get_resource::<R>()));
        self
    }

    /// Turns each `C` that a node gives to `Context::command` into a Bevy command, such as a closure
    /// on `&mut World`. Those run in order, after every NPC has thought. It replaces any earlier
    /// handler for `C`.
    pub fn on_command<C: Any, Out: Command<Out = ()>>(
        &mut self,
        translate: impl Fn(&C, &CommandOrigin) -> Out + Send + Sync + 'static,
    ) -> &mut Self {
        let translator: Translator = Box::new(move |origin, queue| {
            let Some(command) = origin.command.get::<C>() else { return false };
            queue.push(translate(command, origin));
            true
        });
        self.translators.retain(|&(handles, _)| handles != TypeId::of::<C>());
        self.translators.push((TypeId::of::<C>(), translator));
        self
    }

    pub(crate) fn lend<'a>(&self, world: &'a World, actor: Entity, data: &mut Data<'a>) {
        for lend in &self.lenders {
            lend(world, actor, data);
        }
    }

    pub(crate) fn translate(&self, npc: Entity, command: &aggro::Command<Entity>, queue: &mut CommandQueue) {
        let origin = CommandOrigin { npc, command };
        if !self.translators.iter().any(|(_, translate)| translate(&origin, queue)) {
            tracing::warn!("a node sent a `{}`, which has no `GameNodes::on_command`", command.type_name());
        }
    }
}

impl std::fmt::Debug for GameNodes {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("GameNodes").finish_non_exhaustive()
    }
}

/// Who sent a node's command, and whom it names. See [`GameNodes::on_command`].
pub struct CommandOrigin<'a> {
    npc: Entity,
    command: &'a aggro::Command<'a, Entity>,
}

impl CommandOrigin<'_> {
    /// The NPC whose node sent it.
    pub fn npc(&self) -> Entity {
        self.npc
    }

    /// The entity of an actor that the command names, unless that actor has gone.
    pub fn entity_of(&self, actor: Actor) -> Option<Entity> {
        self.command.id_of(actor)
    }
}

impl std::fmt::Debug for CommandOrigin<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("CommandOrigin").field("npc", &self.npc).finish_non_exhaustive()
    }
}
