//! Signals, alarms and timers.

use std::sync::Arc;

use super::Context;
use crate::base::{Actor, NpcState, Signal, Time};
use crate::blackboard::{Key, KeyType, Value};
use crate::host::EventKind;
use crate::npc::{Effect, Message, MessageKeys, WaitingSignal};

/// A think stops passing on signals that were themselves passed on once it has sent this many. Otherwise a crowd that
/// answers each other would multiply them at every tick.
const MAX_RELAYED: u32 = 64;

impl Context<'_> {
    /// Sends an NPC a signal, which arrives on the next tick. It costs nothing unless that NPC's content names it.
    #[inline]
    pub fn send_signal(&mut self, to: Actor, signal: Signal, who: Option<Actor>, value: Option<Value>) {
        self.send_message(to, signal, Message { who, value, at: None });
    }

    #[inline]
    pub(crate) fn send_message(&mut self, to: Actor, signal: Signal, message: Message) {
        let listens = |record: &crate::npc::ActorRecord| {
            record.kind == crate::npc::ActorKind::Npc
                && self.world.profiles[record.profile as usize].listens_for(&signal)
        };
        if to == self.me() && !self.profile.listens {
            return;
        }
        if self.living(to).is_some_and(listens) {
            self.relayed = self.relayed.saturating_add((self.hops > 1).into());
            self.effect(Effect::Signal(to, signal, message, self.hops.saturating_add(1)));
        }
    }

    /// Ask it before sending a signal. It is false, and tells the host so, in a reaction that would feed a flood.
    pub(crate) fn may_send(&mut self, signal: &Signal) -> bool {
        let is_flood = self.hops > 1 && self.relayed >= MAX_RELAYED;
        if is_flood && self.relayed != u32::MAX {
            self.relayed = u32::MAX;
            self.explain("sent nothing, as too many signals were being passed on");
            self.event(EventKind::SignalDropped { signal: signal.clone() });
        }
        !is_flood
    }

    /// Whether such a signal is waiting, and is no more than `expires` seconds old. The node must have named it to
    /// [`Checks::waits_for`](crate::Checks::waits_for).
    pub fn has_signal(&self, signal: &Signal, expires: f64) -> bool {
        self.find_signal(signal, expires, 0).is_some()
    }

    /// Takes the oldest signal that [`Context::has_signal`] would find.
    pub fn take_signal(&mut self, signal: &Signal, expires: f64) -> Option<Message> {
        self.take_signal_at(self.find_signal(signal, expires, 0)?)
    }

    /// The place of the oldest such signal for which the later guards would hold, once it was written to these keys.
    pub(crate) fn find_suitable_signal(
        &mut self,
        signal: &Signal,
        expires: f64,
        keys: MessageKeys,
    ) -> Option<usize> {
        let mut index = self.find_signal(signal, expires, 0)?;
        while self.later_guards.0.is_some() {
            let Message { who, value, at } = self.npc.agenda.as_ref()?.signals[index].message.clone();
            let value = keys.value.and_then(|key| Some((key, value?.into_kind(key.kind())?)));
            let outer = std::mem::replace(&mut self.corpse_in_question, who);
            let is_suitable = self.supposing(keys.who.map(|key| (key, who)), |cx| {
                cx.supposing(value, |cx| cx.supposing(keys.at.zip(at), Self::later_guards_hold))
            });
            self.corpse_in_question = outer;
            if !is_suitable {
                index = self.find_signal(signal, expires, index + 1)?;
            }
        }
        Some(index)
    }

    fn supposing<T: KeyType>(
        &mut self,
        write: Option<(Key<T>, T)>,
        look: impl FnOnce(&mut Self) -> bool,
    ) -> bool {
        match write {
            Some((key, value)) => self.with_candidate(key, value, look),
            None => look(self),
        }
    }

    pub(crate) fn take_signal_at(&mut self, index: usize) -> Option<Message> {
        let waiting = &mut self.npc.agenda.as_mut()?.signals[index];
        // It stays in the list until the next think, in case the reactions have yet to have it.
        waiting.kept_until = None;
        Some(waiting.message.clone())
    }

    /// Undoes [`Context::take_signal`]. The signal is the next to be taken, and has its whole time to wait again.
    pub(crate) fn put_back_signal(&mut self, signal: &Signal, message: Message) {
        let waiting = WaitingSignal { is_new: false, ..WaitingSignal::new(self, signal.clone(), message, 0) };
        self.npc.agenda.get_or_insert_default().signals.push_front(waiting);
    }

    /// Writes what came with a signal to these keys. A missing value, or one that its key cannot hold, leaves that key as it is.
    pub(crate) fn write_message(&mut self, message: &Message, MessageKeys { who, value, at }: MessageKeys) {
        if let Some((key, place)) = at.zip(message.at) {
            self.write(key.index, Value::Vector(place), true);
        }
        if let Some(key) = who {
            self.write(key.index, Value::Actor(message.who), true);
        }
        let (Some(key), Some(value)) = (value, &message.value) else { return };
        match value.clone().into_kind(key.kind()) {
            Some(value) => self.write(key.index, value, true),
            None => self.explain(format_args!(
                "got a value of type {:?} for a key that holds {:?}",
                value.kind(),
                key.kind()
            )),
        }
    }

    /// Has the NPC think on the first tick at or after a time. A task's alarm goes when the task ends, and any other
    /// at a reset.
    pub fn wake_at(&mut self, time: Time) {
        let alarm = (time, self.task);
        if time > self.now() && self.npc.agenda.as_ref().is_none_or(|agenda| !agenda.alarms.contains(&alarm))
        {
            self.npc.agenda.get_or_insert_default().alarms.push(alarm);
        }
    }

    /// The time of the tick before this one.
    pub(crate) fn last_tick(&self) -> Time {
        self.outside().world.last_tick
    }

    /// When a task that had been running last ended by itself.
    pub(crate) fn last_task_end(&self) -> Option<Time> {
        self.npc.agenda.as_ref()?.last_task_end
    }

    /// When the NPC was pulled, if it is in combat.
    pub(crate) fn engaged_at(&self) -> Option<Time> {
        self.npc.fight.as_ref()?.engaged_at.filter(|_| self.state() == NpcState::Combat)
    }

    /// The time in one of the NPC's named timers, which all its nodes share and a reset clears.
    pub(crate) fn timer(&self, name: &Arc<str>) -> Option<Time> {
        self.npc.agenda.as_ref()?.timers.iter().find(|(each, _)| each == name).map(|&(_, time)| time)
    }

    /// Sets a named timer.
    pub(crate) fn set_timer(&mut self, name: &Arc<str>, time: Time) {
        let timers = &mut self.npc.agenda.get_or_insert_default().timers;
        timers.retain(|(each, _)| each != name);
        timers.push((name.clone(), time));
    }

    /// Whether a task may return `Running`. It may not in a reaction or a `Finally`, which gets one think.
    pub(crate) fn can_wait(&self) -> bool {
        !self.in_routine
    }

    fn find_signal(&self, signal: &Signal, expires: f64, from: usize) -> Option<usize> {
        let signals = &self.npc.agenda.as_ref()?.signals;
        let is_wanted = |waiting: &WaitingSignal| {
            waiting.kept_until.is_some()
                && waiting.signal == *signal
                && self.now() <= waiting.ages_from.after(expires)
        };
        let index = from + signals.range(from..).position(is_wanted)?;
        // It will expire.
        self.outside();
        Some(index)
    }
}
