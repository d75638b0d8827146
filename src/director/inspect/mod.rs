//! Looking into NPCs without changing them.

mod history;
mod readings;
mod ties;
mod view;
mod why;

pub(super) use history::History;
pub use view::{NodeView, NpcView};
pub use why::{Explanation, Reason};
