mod check_leash;
mod update_sight;
mod update_threat;

use super::Registry;

pub(super) fn register(registry: &mut Registry) {
    registry.service::<check_leash::CheckLeash>();
    registry.service::<update_sight::UpdateSight>();
    registry.service::<update_threat::UpdateThreat>();
}
