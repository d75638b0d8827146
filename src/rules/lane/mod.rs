//! Creep lanes: the way along a route, and who is paid for a kill. Lanes ignore height.

mod rewards;
mod route;

pub(crate) use rewards::{Killer, RewardRules};
pub(crate) use route::Lane;
