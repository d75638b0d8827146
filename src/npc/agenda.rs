//! What one NPC has ahead of it: signals, alarms, timers, and the ends of its controls and claims.
//! One that has none keeps nothing.

use std::collections::VecDeque;
use std::sync::Arc;

use smallvec::SmallVec;

use super::{Claim, Context, Output};
use crate::base::{Actor, Signal, Time};
use crate::blackboard::{Key, Value};
use crate::host::EventKind;
use crate::rules::Control;

/// How many of one of a game's own signals may wait.
const MAX_OWN_SIGNALS: usize = 256;
/// How many may wait in all, before a built-in signal pushes out the oldest of its name.
const MAX_SIGNALS: usize = 10_000;

/// What came with a signal.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Message {
    /// Its actor.
    pub who: Option<Actor>,
    /// Its value.
    pub value: Option<Value>,
    /// Its place.
    pub at: Option<[f32; 3]>,
}

/// The keys that a message's parts are written to.
#[derive(Clone, Copy)]
pub(crate) struct MessageKeys {
    pub who: Option<Key<Option<Actor>>>,
    pub value: Option<Key<Value>>,
    pub at: Option<Key<[f32; 3]>>,
}

#[derive(Clone)]
pub(crate) struct WaitingSignal {
    pub signal: Signal,
    pub message: Message,
    pub sent_at: Time,
    /// When it was sent, moved on by the time that the NPC has been unable to answer.
    pub ages_from: Time,
    /// How many NPCs have sent it on, each in answer to the last.
    pub hops: u8,
    /// No think has begun since it came, so the reactions have yet to have it.
    pub is_new: bool,
    /// Until when a guard may take it, if one may.
    pub kept_until: Option<Time>,
}

impl WaitingSignal {
    pub(super) fn new(cx: &Context, signal: Signal, message: Message, hops: u8) -> WaitingSignal {
        let ages_from = cx.npc.free_at(cx.now());
        let awaited = cx.profile.programs().iter().flat_map(|program| &program.awaited);
        let kept_until =
            awaited.filter(|(each, _)| *each == signal).map(|&(_, seconds)| ages_from.after(seconds)).max();
        WaitingSignal { signal, message, sent_at: cx.now(), ages_from, hops, is_new: true, kept_until }
    }
}

#[derive(Clone, Default)]
pub(crate) struct Agenda {
    /// Oldest first.
    pub signals: VecDeque<WaitingSignal>,
    /// When the NPC must think, each with the task that asked, if one did.
    pub alarms: SmallVec<[(Time, Option<u32>); 2]>,
    /// The alarm that the director has.
    pub next_alarm: Option<Time>,
    pub timers: Vec<(Arc<str>, Time)>,
    /// Each with its end. One stays here until the think after that.
    pub controls: Vec<(Control, Time)>,
    pub claims: Vec<Claim>,
    /// When a summons goes.
    pub expires_at: Option<Time>,
    /// The tickets that the host left pending, each with when.
    pub unanswered: Vec<(u32, Time)>,
    /// What branches have written to `TargetActor`, latest last, each with the node until whose end it lasts.
    pub picks: Vec<(u32, Option<Actor>)>,
    /// Kept only once a timer has had to wait for one.
    pub last_task_end: Option<Time>,
    pub memory: Option<Box<super::Memory>>,
}

impl Agenda {
    pub fn earliest_alarm(&self) -> Option<Time> {
        let alarms = self.alarms.iter().map(|&(time, _)| time);
        let remembered = self.memory.as_ref().and_then(|memory| memory.next_alarm());
        alarms.chain(self.controls.iter().map(|&(_, end)| end)).chain(self.expires_at).chain(remembered).min()
    }

    pub fn is_empty(&self) -> bool {
        self.signals.is_empty()
            && self.earliest_alarm().is_none()
            && self.timers.is_empty()
            && self.claims.is_empty()
            && self.unanswered.is_empty()
            && self.picks.is_empty()
            && self.last_task_end.is_none()
            && self.memory.is_none()
    }
}

/// Gives the NPC a signal, if its content names it.
#[inline]
pub(crate) fn receive(cx: &mut Context, signal: Signal, who: Option<Actor>, value: Option<Value>) {
    if cx.profile.listens_for(&signal) {
        enqueue(cx, signal, Message { who, value, at: None }, 0);
    }
}

/// As [`receive`], for a signal that the content is known to name.
pub(crate) fn enqueue(cx: &mut Context, signal: Signal, message: Message, hops: u8) {
    cx.event(EventKind::Signal { signal: signal.clone(), who: message.who, value: message.value.clone() });
    let waiting = WaitingSignal::new(cx, signal.clone(), message, hops);
    let signals = &mut cx.npc.agenda.get_or_insert_default().signals;
    signals.push_back(waiting);
    let is_same = |waiting: &WaitingSignal| waiting.signal == signal;
    let is_full = match signal {
        _ if signals.len() <= MAX_OWN_SIGNALS => false,
        Signal::Custom(_) => signals.iter().filter(|waiting| is_same(waiting)).count() > MAX_OWN_SIGNALS,
        _ => {
            signals.len() > MAX_SIGNALS
                && signals.iter().filter(|waiting| is_same(waiting)).nth(MAX_OWN_SIGNALS).is_some()
        }
    };
    if is_full && let Some(oldest) = signals.iter().position(is_same) {
        signals.remove(oldest);
        cx.event(EventKind::SignalDropped { signal });
    }
}

/// A reset drops it all, but for the news of how the fight ended, which the reactions have yet to hear.
pub(super) fn reset(cx: &mut Context) {
    if let Some(agenda) = cx.npc.agenda.as_deref_mut() {
        agenda.signals.retain_mut(|waiting| {
            waiting.kept_until = None;
            waiting.is_new && matches!(waiting.signal, Signal::Killed | Signal::Disengaged)
        });
        agenda.alarms.retain(|(_, task)| task.is_some());
        agenda.timers.clear();
        if let Some(memory) = &mut agenda.memory {
            memory.reset();
        }
    }
    receive(cx, Signal::Reset, None, None);
}

#[inline]
pub(super) fn end_task(cx: &mut Context, task: u32) {
    if let Some(agenda) = cx.npc.agenda.as_deref_mut() {
        agenda.alarms.retain(|(_, owner)| *owner != Some(task));
    }
}

/// After a think or an edit: asks the director for the thinks that the agenda now calls for.
#[inline(always)]
pub(crate) fn sync(cx: &mut Context) {
    if cx.npc.agenda.is_some() {
        ask_for_thinks(cx);
    }
}

fn ask_for_thinks(cx: &mut Context) {
    let Some(agenda) = cx.npc.quietly().agenda.as_deref_mut() else { return };
    let has_news = agenda.signals.iter().any(|waiting| waiting.is_new);
    let old = agenda.next_alarm;
    let new = agenda.earliest_alarm();
    agenda.next_alarm = new;
    if old != new {
        cx.output(Output::Alarm { old, new });
    }
    if has_news && !cx.npc.woken {
        cx.output(Output::ThinkAgain);
    }
}
