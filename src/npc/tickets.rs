//! Moves and abilities that the host has yet to answer, or seems to have lost.

use super::{Context, Npc, casts};
use crate::base::Time;
use crate::host::{Goal, Progress};

/// A cast may be a long channel, so after this many seconds it gets only a warning.
pub(crate) const LONG_CAST_SECONDS: f64 = 60.0;

impl Npc {
    /// Notes that the host has left a ticket pending.
    pub fn await_answer(&mut self, serial: u32, now: Time) {
        let mut waiting: Vec<_> = self.unanswered().filter(|&(each, _)| each != serial).collect();
        waiting.push((serial, now));
        self.agenda.get_or_insert_default().unanswered = waiting;
    }

    /// The tickets that are still pending, each with when the host was asked.
    pub fn unanswered(&self) -> impl Iterator<Item = (u32, Time)> {
        let is_pending = |serial| {
            self.order.is_some_and(|order| order.serial == serial && order.progress == Progress::Pending)
                || self.casts().iter().any(|cast| cast.serial == serial && cast.progress == Progress::Pending)
        };
        self.agenda
            .iter()
            .flat_map(|agenda| &agenda.unanswered)
            .copied()
            .filter(move |&(serial, _)| is_pending(serial))
    }
}

/// When the move under way fails, unless the body stirs first.
#[inline]
pub(super) fn deadline(cx: &Context) -> Option<Time> {
    Some(cx.npc.order.filter(|order| order.progress.is_live())?.stirred_at.after(cx.world.ticket_timeout?))
}

#[inline]
pub(super) fn check(cx: &mut Context) {
    if let Some(seconds) = cx.world.ticket_timeout {
        if cx.npc.agenda.as_ref().is_some_and(|agenda| !agenda.unanswered.is_empty()) {
            time_out(cx, seconds);
        }
        if deadline(cx).is_some_and(|deadline| cx.now() >= deadline) {
            end_still_move(cx, seconds);
        }
    }
    let is_long = |cast: &&super::ActiveCast| {
        cast.progress.is_live() && cx.now() >= cast.started_at.after(LONG_CAST_SECONDS)
    };
    if let Some(tag) = cx.npc.casts().iter().find(is_long).map(|cast| cast.tag.clone()) {
        warn_of_long_cast(cx, &tag);
    }
}

#[cold]
fn warn_of_long_cast(cx: &mut Context, tag: &str) {
    cx.warn("long cast", format_args!("the host has not reported the end of {tag} in {LONG_CAST_SECONDS} s"));
}

#[cold]
fn end_still_move(cx: &mut Context, seconds: f64) {
    let Some(order) = cx.npc.order else { return };
    let goal = match order.goal {
        Goal::Point(place) => Some(place),
        Goal::Actor(actor) => cx.position_of(actor),
    };
    let has_arrived =
        goal.is_some_and(|goal| order.to_move(cx.me(), cx.world).has_arrived(cx.position(), goal));
    cx.npc.order = Some(super::MoveOrder {
        progress: if has_arrived { Progress::Done } else { Progress::Failed },
        ..order
    });
    cx.warn(
        "still move",
        format_args!("its body has not moved for {seconds} s, and the host has not ended its move"),
    );
}

/// Fails those that have been pending for this many seconds.
fn time_out(cx: &mut Context, seconds: f64) {
    let now = cx.now();
    loop {
        let Some((serial, asked_at)) = cx.npc.unanswered().next() else { return };
        if now < asked_at.after(seconds) {
            return cx.dependencies.end_by(Some(asked_at.after(seconds)));
        }
        cx.warn(
            "pending ticket",
            format_args!("the host has left a ticket pending for {seconds} s, so it has failed"),
        );
        match &mut cx.npc.order {
            Some(order) if order.serial == serial => order.progress = Progress::Failed,
            _ => casts::cancel(cx, |cast| cast.serial == serial),
        }
    }
}
