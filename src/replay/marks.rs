//! The events that the timeline marks.

use super::filter::Scene;
use super::frame::{Cast, CastEnd, Mark, MarkKind, Place, Serial};
use super::sample::{as_told, challenges};
use super::sampler::{Sampler, ground};
use crate::base::{Rounded, place};
use crate::{
    AbilityPhase, ActorId, Control, Event, EventKind, LeashReason, NpcState, NpcView, SwitchReason, Time,
    Value,
};

impl<Id: ActorId> Sampler<Id> {
    pub(super) fn mark(&mut self, actor: Serial, event: &Event<Id>, scene: &Scene<Id>) {
        let name = scene.name;
        let mut cast = None;
        let mut bar = None;
        let (kind, text) = match &event.kind {
            EventKind::State { state: NpcState::Combat } => (MarkKind::Pull, "is pulled".into()),
            EventKind::Taunt { source } => (MarkKind::Taunt, format!("is taunted by {}", name(*source))),
            EventKind::Target { old: Some(old), target: Some(new), reason }
                if *reason != SwitchReason::Taunt =>
            {
                let mut text = format!("turns to {}", name(*new));
                if *reason == SwitchReason::Overtaken
                    && let Some((value, passed)) = overtaking(event.actor, *old, *new, scene)
                {
                    text += &format!(", whose {} passed the bar of {}", Rounded(value), Rounded(passed));
                    bar = Some(as_told(passed));
                }
                (MarkKind::Switch, text)
            }
            EventKind::Leash { reason, .. } => (MarkKind::Leash, format!("leashes: {}", in_words(*reason))),
            EventKind::Death { by: Some(by) } => (MarkKind::Death, format!("is killed by {}", name(*by))),
            EventKind::Death { by: None } => (MarkKind::Death, "dies".into()),
            EventKind::Revived { .. } => (MarkKind::Death, "rises".into()),
            EventKind::Became { definition } => (MarkKind::Signal, format!("becomes {definition}")),
            EventKind::Ability { ability, phase: AbilityPhase::Start, target, at } => {
                let (aim, words) = match (*target, *at) {
                    (_, Some(at)) => {
                        (Some(Place::Point(ground(scene.director, at))), format!(" at {}", place(at)))
                    }
                    (Some(id), _) => {
                        (self.serial_of(id, scene).map(Place::Actor), format!(" on {}", name(id)))
                    }
                    (None, None) => (None, String::new()),
                };
                cast = Some(Cast { ability: ability.clone(), aim, end: None, is_cancelled: false });
                (MarkKind::Cast, format!("casts {ability}{words}"))
            }
            EventKind::Ability { ability, phase, .. } => {
                let is_cancelled = *phase == AbilityPhase::Cancel;
                self.frame.cast_ends.push(CastEnd { actor, ability: ability.clone(), is_cancelled });
                return;
            }
            EventKind::Signal { signal, who, value } => {
                (MarkKind::Signal, format!("hears {}{}", signal.name(), details(*who, value, scene)))
            }
            EventKind::Emit { name: emitted, target, value } => {
                (MarkKind::Signal, format!("emits {emitted}{}", details(*target, value, scene)))
            }
            _ => return,
        };
        self.frame.marks.push(Mark { time: self.frame.time, kind, actor: Some(actor), text, cast, bar });
    }

    /// Crowd control has no event, so this marks what is new since the last look.
    pub(super) fn mark_controls(&mut self, npc: NpcView<Id>) {
        let Some(followed) = self.followed.get_mut(&npc.id()) else { return };
        let before = std::mem::replace(&mut followed.controls, npc.controls().collect());
        for (control, end) in npc.controls().filter(|each| !before.contains(each)) {
            self.frame.marks.push(Mark {
                time: self.frame.time,
                kind: MarkKind::Control,
                actor: Some(followed.serial),
                text: format!("is {}", control_text(control, end)),
                cast: None,
                bar: None,
            });
        }
    }
}

pub(super) fn control_text(control: Control, end: Time) -> String {
    let word = match control {
        Control::Stunned => "stunned",
        Control::Feared => "feared",
        Control::Rooted => "rooted",
    };
    format!("{word} until {:.2} s", end.as_secs())
}

/// The new target's threat and the bar that it passed, if that is how it won.
fn overtaking<Id: ActorId>(npc: Id, old: Id, new: Id, scene: &Scene<Id>) -> Option<(f64, f64)> {
    let npc = scene.director.npc(npc)?;
    let winner = challenges(npc, scene.director.now()).into_iter().find(|each| each.source == new)?;
    let loser = npc.threat().into_iter().find(|each| each.source == old && each.has_fought)?;
    let bar = loser.value * winner.margin;
    (winner.value > bar).then_some((winner.value, bar))
}

/// A signal's actor and value, in brackets.
fn details<Id: ActorId>(who: Option<Id>, value: &Option<Value<Id>>, scene: &Scene<Id>) -> String {
    let value = value.as_ref().map(|value| value.describe(|&id| (scene.name)(id)));
    let parts: Vec<String> = who.map(scene.name).into_iter().chain(value).collect();
    if parts.is_empty() { String::new() } else { format!(" ({})", parts.join(", ")) }
}

fn in_words(reason: LeashReason) -> &'static str {
    match reason {
        LeashReason::Distance => "too far from home",
        LeashReason::NoTargets => "no one left to fight",
        LeashReason::Unreachable => "no path to anyone",
        LeashReason::Pack => "a packmate leashed",
        LeashReason::Script => "told to",
        LeashReason::Timeout => "no damage for too long",
        LeashReason::Bounds => "out of its room",
    }
}
