//! It was killed, over 10 s or more, by players whom it never hit.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Alarm, Detector, FindingKind, Subject};
use crate::base::place;
use crate::{AbilityPhase, EventKind, NodeResult, NpcState, Stance};

const SECONDS: f64 = 10.0;

/// Why it is not hitting back.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Plight {
    GoingHome,
    Unaware,
    NoPath,
    Refused,
    Outrun,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct FreeKill {
    has_struck: bool,
    /// For how long it has been hurt in each plight since it was whole, and from where.
    helpless: BTreeMap<Plight, (f64, [f32; 3])>,
}

impl Detector for FreeKill {
    fn look(&mut self, it: &Subject) -> Option<Alarm> {
        if it.is_whole() {
            self.helpless.clear();
            self.has_struck &= !it.npc.state().is_peaceful();
        }
        self.has_struck |= it.is_recent(it.note().struck, it.seconds);
        let (hit_at, attacker) = it.note().was_hit?;
        let is_hunted = it.is_recent(Some(hit_at), 3.0) && it.director.is_player(attacker);
        if is_hunted && !self.has_struck && !it.is_whole() && !it.is_friend(attacker) && !it.is_lost(attacker)
        {
            let (seconds, from) = self.helpless.entry(plight(it)?).or_default();
            (*seconds, *from) = (*seconds + it.seconds, it.body_of(attacker).at.into());
        }
        None
    }

    fn event(&mut self, it: &Subject, event: &EventKind<u32>) -> Option<Alarm> {
        match *event {
            EventKind::Ability { phase: AbilityPhase::End, target, at, .. } => {
                self.has_struck |= at.is_some() || target.is_some_and(|target| !it.is_friend(target));
                None
            }
            EventKind::Death { by: Some(killer) } if it.director.is_player(killer) && !self.has_struck => {
                let total: f64 = self.helpless.values().map(|(seconds, _)| seconds).sum();
                let longest = self.helpless.iter().max_by(|a, b| a.1.0.total_cmp(&b.1.0));
                longest.filter(|_| total >= SECONDS).map(|(&plight, &(_, from))| alarm(it, plight, from))
            }
            _ => None,
        }
    }
}

/// `None` if it has a fair chance to hit, or its content asks it not to.
fn plight(it: &Subject) -> Option<Plight> {
    let attack = it.npc.node(it.traits.attack?);
    let keeps_to_a_lane = it.npc.npc.route().is_some();
    if it.is_hindered() || it.is_rooted_for_good() || keeps_to_a_lane || it.npc.stance() == Stance::Passive {
        return None;
    }
    if it.npc.state() == NpcState::Leashing {
        return Some(Plight::GoingHome);
    }
    let Some(foe) = it.foe() else { return Some(Plight::Unaware) };
    let was_refused = attack
        .last_result()
        .is_some_and(|(result, at)| result == NodeResult::Failure && it.is_recent(Some(at.as_secs()), 2.0));
    if !it.can_reach(foe) {
        // One of its band can get at the player, who is therefore not safe.
        (!it.npc.npc.fight.as_ref()?.relies_on_band).then_some(Plight::NoPath)
    } else if it.is_casting() || it.is_recharging() {
        None
    } else if was_refused {
        Some(Plight::Refused)
    } else {
        // Someone as fast can outrun it anywhere, and a slow NPC is meant to be outrun. The fault is in being held back.
        let runner = it.body_of(foe);
        let shoots_on_the_run =
            runner.walk.is_some() && it.game.repeats.iter().any(|repeat| repeat.from == foe);
        let is_held_back = it.npc.leash().pursuit_factor() < 1.0 && it.body().speed >= runner.speed;
        (is_held_back && it.has_moved() && !shoots_on_the_run).then_some(Plight::Outrun)
    }
}

fn alarm(it: &Subject, plight: Plight, from: [f32; 3]) -> Alarm {
    let from = place(from);
    let attack = it.traits.attack;
    let branch = attack.and_then(|attack| it.npc.node(attack).parent()).map(|branch| branch as u32);
    let (how, node, advice) = match plight {
        Plight::GoingHome => (
            format!("hits it from {from} as it goes home"),
            None,
            "it takes damage while it leashes: give it `leash: (immune: true)`",
        ),
        Plight::Unaware => (
            format!("hits it from {from}, where it takes no notice"),
            Some(0),
            "hits give it no target: use `UpdateThreat`, or answer the signal `Damaged`",
        ),
        Plight::NoPath => (
            format!("stands at {from}, where it has no path"),
            branch,
            "the fight has no branch for a target that it cannot reach: add one with `Not(CanReach)`",
        ),
        Plight::Refused => (
            format!("stands at {from}, where its attack is refused"),
            attack,
            "this fails at every try: close to within the ability's range first, and check that it is granted",
        ),
        Plight::Outrun => (
            format!("kites it along its leash, round {from}"),
            None,
            "it is slowed there, and never catches up: raise its leash's `pursuit_speed`",
        ),
    };
    Alarm {
        kind: FindingKind::FreeKill,
        what: format!("dies without landing a hit, if a player {how}"),
        node,
        advice,
    }
}
