//! The director as a resource, its tick, and its events.

use std::ops::{Deref, DerefMut};

use aggro::{Director, EventKind};
use bevy_ecs::prelude::*;
use bevy_time::Time;

use crate::WorldHost;
use crate::space::Space;

/// The [`Director`], for all that has no component or message: threat tables, zones, routes,
/// blackboards, difficulty. It is there from the start, with empty content until the files load.
#[derive(Resource, Debug)]
pub struct Aggro(pub(crate) Director<Entity>);

impl Aggro {
    /// Makes the director's calls that need a host. Returns `None` if there is no such resource.
    ///
    /// ```
    /// # use bevy_aggro::Aggro;
    /// # use bevy_ecs::prelude::*;
    /// fn send_home(commands: &mut Commands, npc: Entity) {
    ///     commands.queue(move |world: &mut World| {
    ///         Aggro::with_host(world, |director, host| director.begin_leash(host, npc));
    ///     });
    /// }
    /// ```
    pub fn with_host<R>(
        world: &mut World,
        call: impl FnOnce(&mut Director<Entity>, &mut WorldHost) -> R,
    ) -> Option<R> {
        let (result, mut deferred) = world.try_resource_scope(|world, mut aggro: Mut<Aggro>| {
            let mut host = WorldHost::new(world);
            let result = call(&mut aggro.0, &mut host);
            let deferred = host.into_deferred();
            // A reload may have brought other units.
            if let Some(mut space) = world.get_resource_mut::<Space>() {
                space.set_if_neq(Space::new(aggro.settings()));
            }
            (result, deferred)
        })?;
        deferred.apply(world);
        Some(result)
    }
}

impl Deref for Aggro {
    type Target = Director<Entity>;

    fn deref(&self) -> &Director<Entity> {
        &self.0
    }
}

impl DerefMut for Aggro {
    fn deref_mut(&mut self) -> &mut Director<Entity> {
        &mut self.0
    }
}

/// Out: one of the director's events, such as a new target, a taunt, a leash, a death or a reward.
/// [`Settings::events`](aggro::Settings::events) says which are sent.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct AggroEvent {
    /// When, by the director's clock.
    pub time: aggro::Time,
    /// To whom. The entity may have been despawned.
    pub actor: Entity,
    /// What.
    pub kind: EventKind<Entity>,
}

pub(crate) fn advance(mut aggro: ResMut<Aggro>, time: Res<Time>) {
    aggro.advance(time.delta_secs_f64());
}

pub(crate) fn think(world: &mut World) {
    Aggro::with_host(world, |director, host| director.think(host));
}

#[cfg(feature = "parallel")]
pub(crate) fn think_parallel(world: &mut World) {
    Aggro::with_host(world, |director, host| director.think_parallel(host));
}

pub(crate) fn send_events(
    mut aggro: ResMut<Aggro>,
    mut events: MessageWriter<AggroEvent>,
    #[cfg(feature = "live")] mut view: Option<ResMut<crate::LiveView>>,
) {
    for event in aggro.drain_events() {
        #[cfg(feature = "live")]
        if let Some(view) = &mut view {
            view.0.note(&event);
        }
        events.write(AggroEvent { time: event.time, actor: event.actor, kind: event.kind });
    }
}
