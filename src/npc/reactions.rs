//! Runs an NPC's reactions to the signals that it has had.

use super::{Context, Message, agenda, agent};
use crate::base::{Actor, Signal};

/// At the start of a think: drops what has run out, and runs the reactions to the signals that are new.
pub(super) fn begin_think(cx: &mut Context) {
    let now = cx.now();
    let Some(agenda) = cx.npc.quietly().agenda.as_deref_mut() else { return };
    agenda.alarms.retain(|(time, _)| *time > now);
    if !agenda.signals.is_empty() {
        answer_signals(cx);
    }
    super::memory::begin_think(cx);
    if cx
        .npc
        .quietly()
        .agenda
        .as_mut()
        .and_then(|agenda| agenda.expires_at.take_if(|end| *end <= now))
        .is_some()
    {
        cx.despawn();
    }
}

#[inline(never)]
fn answer_signals(cx: &mut Context) {
    let now = cx.now();
    let Some(agenda) = cx.npc.agenda.as_deref_mut() else { return };
    // Taken out first, so that a signal which a reaction raises waits for the next think.
    let mut new = std::mem::take(&mut cx.out.signals);
    for waiting in agenda.signals.iter_mut().filter(|waiting| waiting.is_new) {
        waiting.is_new = false;
        new.push((waiting.signal.clone(), waiting.message.clone(), waiting.hops));
    }
    agenda.signals.retain(|waiting| waiting.kept_until >= Some(now));
    for (signal, message, hops) in new.drain(..) {
        cx.hops = hops;
        react(cx, Some(&signal), &message);
    }
    cx.hops = 0;
    cx.out.signals = new;
}

/// The NPC's last acts. It never thinks again, so whatever else was waiting is dropped.
pub(crate) fn react_to_death(cx: &mut Context, killer: Option<Actor>) {
    if let Some(agenda) = cx.npc.agenda.as_deref_mut() {
        agenda.controls.clear();
        agenda.expires_at = None;
    }
    if cx.profile.listens {
        agenda::receive(cx, Signal::Died, killer, None);
        cx.is_dying = true;
        react(cx, Some(&Signal::Died), &Message { who: killer, ..Message::default() });
    }
    let stays_dead = !cx.has_used(cx.me());
    if let Some(agenda) = cx.npc.agenda.as_deref_mut() {
        agenda.signals.clear();
        agenda.memory.iter_mut().filter(|_| stays_dead).for_each(|memory| memory.respawns.clear());
        agenda.alarms.clear();
    }
}

/// Asks each reaction that has `every` whether its time has come.
pub(super) fn run_timed(cx: &mut Context) {
    react(cx, None, &Message::default());
}

fn react(cx: &mut Context, signal: Option<&Signal>, message: &Message) {
    for program in cx.profile.programs().iter() {
        cx.program = program;
        for reaction in program.reactions.iter().filter(|reaction| reaction.signal.as_ref() == signal) {
            cx.scope = Some(agent::ROUTINE_TASK);
            cx.write_message(message, reaction.keys);
            cx.scope = None;
            cx.corpse_in_question = message.who.filter(|_| signal.is_some_and(Signal::names_the_dead));
            agent::run_routine(cx, &reaction.routine);
            cx.corpse_in_question = None;
        }
    }
    cx.program = &cx.profile.program;
}
