//! It attacked a friend.

use super::{Alarm, Detector, FindingKind, Subject};
use crate::{AbilityPhase, EventKind};

pub(super) struct FriendFight;

impl Detector for FriendFight {
    fn event(&mut self, it: &Subject, event: &EventKind<u32>) -> Option<Alarm> {
        let EventKind::Ability { ability, phase: AbilityPhase::Start, target: Some(target), .. } = event
        else {
            return None;
        };
        let is_meant = it.npc.is_taunted() || it.npc.threat_rules().friendly_fire;
        if *target == it.npc.id() || !it.is_friend(*target) || is_meant {
            return None;
        }
        // An ability with a radius spares friends, and the sandbox may not know what another does.
        let spec = it.game.scenario.abilities.get(&**ability).cloned().unwrap_or_default();
        let is_harmful = spec.damage + spec.power > 0.0 && spec.radius.is_none();
        let is_target = it.npc.target() == Some(*target) || it.npc.threat_of(*target) > 0.0;
        (spec.heal == 0.0 && (is_harmful || is_target)).then(|| Alarm {
            kind: FindingKind::FriendFight,
            what: format!("uses {ability} on {}, who is its friend", it.body_of(*target).name),
            // If it is the target, each of its attacks shows the same fault.
            node: if is_target { it.npc.nodes().next().map(|_| 0) } else { it.last_task() },
            advice: if is_target {
                "a friend has become its target: guard the fight with `FactionAttitude`"
            } else {
                "this is aimed at a friend: search `from: Hostiles` or `from: Threat`"
            },
        })
    }
}
