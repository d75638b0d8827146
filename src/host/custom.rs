//! The two channels between a game and its own nodes: data in, commands out.

use std::any::{Any, TypeId};

use crate::base::Actor;

/// A node's request for one type of the game's data. See [`Host::lend`](crate::Host::lend).
pub struct Data<'a> {
    pub(crate) wanted: TypeId,
    pub(crate) found: Option<&'a dyn Any>,
    /// An `Option` of the wanted type, if the node takes it by value.
    pub(crate) room: Option<&'a mut dyn Any>,
}

impl<'a> Data<'a> {
    /// Lends the value, if it is of the type that the node asked for.
    pub fn offer<T: Any>(&mut self, value: &'a T) {
        self.offer_with(|| Some(value));
    }

    /// As [`Data::offer`], for a value that takes work to find.
    pub fn offer_with<T: Any>(&mut self, find: impl FnOnce() -> Option<&'a T>) {
        if self.found.is_none() && self.wanted == TypeId::of::<T>() {
            self.found = find().map(|value| value as &dyn Any);
        }
    }

    /// Lends a value that cannot be borrowed for long, as when an ECS gives out guards. `find` is called only if the node
    /// asked for a `T`, which it must do with [`Context::data_copy`](crate::Context::data_copy).
    pub fn give<T: Any>(&mut self, find: impl FnOnce() -> Option<T>) {
        static WARNING: std::sync::Once = std::sync::Once::new();
        match self.room.as_mut().and_then(|room| room.downcast_mut::<Option<T>>()) {
            Some(room @ None) => *room = find(),
            None if self.wanted == TypeId::of::<T>() => WARNING.call_once(|| {
                log::warn!(
                    "`{}` is given by value, so ask for it with `Context::data_copy`",
                    std::any::type_name::<T>()
                )
            }),
            _ => {}
        }
    }

    pub(crate) fn offer_any(&mut self, value: &'a dyn Any) {
        self.found = self.found.or((value.type_id() == self.wanted).then_some(value));
    }
}

/// A command from one of the game's own nodes. See [`Host::command`](crate::Host::command).
pub struct Command<'a, Id> {
    pub(crate) value: &'a dyn Any,
    pub(crate) type_name: &'static str,
    pub(crate) id_of: &'a dyn Fn(Actor) -> Option<Id>,
}

impl<Id> Command<'_, Id> {
    /// The command, if it is a `T`.
    pub fn get<T: Any>(&self) -> Option<&T> {
        self.value.downcast_ref()
    }

    /// The host's id for an actor that the command names, unless that actor has gone.
    pub fn id_of(&self, actor: Actor) -> Option<Id> {
        (self.id_of)(actor)
    }

    /// The name of the command's type, for logs.
    pub fn type_name(&self) -> &'static str {
        self.type_name
    }
}
