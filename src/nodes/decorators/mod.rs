mod ability_ready;
mod chance;
mod check;
mod cooldown;
mod faction_attitude;
mod has_target;
mod has_threat;
mod health_below;
mod is_leashing;
mod once;
mod target_within;

use super::Registry;

pub(super) fn register(registry: &mut Registry) {
    registry.decorator::<ability_ready::AbilityReady>();
    registry.decorator::<chance::Chance>();
    registry.decorator::<check::Check>();
    registry.decorator::<cooldown::Cooldown>();
    registry.decorator::<faction_attitude::FactionAttitude>();
    registry.decorator::<has_target::HasTarget>();
    registry.decorator::<has_threat::HasThreat>();
    registry.decorator::<health_below::HealthBelow>();
    registry.decorator::<is_leashing::IsLeashing>();
    registry.decorator::<once::Once>();
    registry.decorator::<target_within::TargetWithin>();
}
