//! The messages that the plugin acts on, kept until NPCs next think.
//!
//! Bevy drops a message after two fixed ticks, and a game may pause `AggroSystems::Think` for longer.

use bevy_app::App;
use bevy_ecs::message::MessageCursor;
use bevy_ecs::prelude::*;

/// A message from the game to the director.
pub(crate) trait Inbound: Message + Clone {
    fn apply(self, world: &mut World);

    /// Shortens the messages that are waiting, where that changes nothing.
    fn compact(_waiting: &mut Vec<Self>) {}
}

#[derive(Resource)]
struct Inbox<M: Inbound> {
    cursor: MessageCursor<M>,
    waiting: Vec<M>,
}

/// One for each kind of message, in the order in which the kinds are applied.
#[derive(Resource, Default, Clone)]
struct Handlers(Vec<fn(&mut World, Action)>);

#[derive(Clone, Copy)]
enum Action {
    Keep,
    Apply,
    Discard,
}

/// Adds a kind of message, to be applied after the kinds that were added before it.
pub(crate) fn add<M: Inbound>(app: &mut App) {
    app.add_message::<M>();
    app.insert_resource(Inbox::<M> { cursor: MessageCursor::default(), waiting: Vec::new() });
    app.world_mut().get_resource_or_init::<Handlers>().0.push(handle::<M>);
}

pub(crate) fn keep(world: &mut World) {
    handle_all(world, Action::Keep);
}

pub(crate) fn apply(world: &mut World) {
    handle_all(world, Action::Apply);
}

pub(crate) fn discard(world: &mut World) {
    handle_all(world, Action::Discard);
}

fn handle_all(world: &mut World, action: Action) {
    let Some(handlers) = world.get_resource::<Handlers>().cloned() else { return };
    for handler in handlers.0 {
        handler(world, action);
    }
}

fn handle<M: Inbound>(world: &mut World, action: Action) {
    let to_apply = world.try_resource_scope(|world, mut inbox: Mut<Inbox<M>>| {
        let Inbox { cursor, waiting } = &mut *inbox;
        let has_missed_a_think = !waiting.is_empty();
        if let Some(messages) = world.get_resource::<Messages<M>>() {
            waiting.extend(cursor.read(messages).cloned());
        }
        match action {
            Action::Apply => return std::mem::take(waiting),
            Action::Keep if has_missed_a_think => M::compact(waiting),
            Action::Keep => {}
            Action::Discard => waiting.clear(),
        }
        Vec::new()
    });
    for message in to_apply.unwrap_or_default() {
        message.apply(world);
    }
}

#[cfg(test)]
mod tests {
    use aggro::{Progress, Ticket};

    use super::*;
    use crate::ProgressReport;

    #[test]
    fn a_report_that_is_repeated_through_a_pause_is_kept_once() {
        let ticket: Ticket = ron::from_str("(npc: (0, 1), serial: 1)").unwrap();
        let mut app = App::new();
        add::<ProgressReport>(&mut app);
        for progress in [Progress::Underway, Progress::Done] {
            for _ in 0..50 {
                app.world_mut().write_message(ProgressReport::new(ticket, progress));
                keep(app.world_mut());
            }
        }
        let waiting = &app.world().resource::<Inbox<ProgressReport>>().waiting;
        let kept: Vec<_> = waiting.iter().map(|report| report.progress).collect();
        assert_eq!(kept, [Progress::Underway, Progress::Done]);
    }
}
