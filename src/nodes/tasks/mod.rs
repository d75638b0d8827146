mod call_for_help;
mod despawn;
mod emit;
mod face_target;
mod find_threat_target;
mod flee;
mod follow_route;
mod move_to;
mod move_to_target;
mod patrol;
mod play_ability;
mod reset_threat;
mod return_to_spawn;
mod select_target;
mod set;
mod summon;
mod wait;

pub(crate) use wait::Wait;

use super::Registry;

pub(super) fn register(registry: &mut Registry) {
    registry.task::<call_for_help::CallForHelp>();
    registry.task::<despawn::Despawn>();
    registry.task::<emit::Emit>();
    registry.task::<face_target::FaceTarget>();
    registry.task::<find_threat_target::FindThreatTarget>();
    registry.task::<flee::Flee>();
    registry.task::<follow_route::FollowRoute>();
    registry.task::<move_to::MoveTo>();
    registry.task::<move_to_target::MoveToTarget>();
    registry.task::<patrol::Patrol>();
    registry.task::<play_ability::PlayAbility>();
    registry.task::<reset_threat::ResetThreat>();
    registry.task::<return_to_spawn::ReturnToSpawn>();
    registry.task::<select_target::SelectTarget>();
    registry.task::<set::Set>();
    registry.task::<summon::Summon>();
    registry.task::<wait::Wait>();
}
