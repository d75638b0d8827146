//! Who is who: the host's ids outside, small handles inside.

use std::hash::{Hash, Hasher};
use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};

/// What the host's own id type must be. Every type that qualifies implements it.
pub trait ActorId: Copy + Eq + Ord + Hash + Send + Sync + 'static {}

impl<T: Copy + Eq + Ord + Hash + Send + Sync + 'static> ActorId for T {}

/// An actor as a node sees it.
///
/// Nodes never meet the host's id type, so one node serves every host, the sandbox included. A
/// handle to an actor that has gone never comes to mean another, and a handle in a node's state
/// follows the NPC through saves and transfers.
#[derive(Clone, Copy, Debug, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename = "AggroActor")]
pub struct Actor(pub(crate) u32, pub(crate) NonZeroU32);

impl Actor {
    pub(crate) const NOBODY: Actor = Actor(u32::MAX, NonZeroU32::MIN);

    #[inline]
    pub(crate) fn slot(self) -> usize {
        self.0 as usize
    }

    /// No other actor has the same.
    #[inline(always)]
    pub(crate) fn number(self) -> u64 {
        u64::from(self.0) << 32 | u64::from(self.1.get())
    }
}

/// One comparison, where deriving it would make two.
impl PartialEq for Actor {
    #[inline(always)]
    fn eq(&self, other: &Actor) -> bool {
        self.number() == other.number()
    }
}

impl Hash for Actor {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.number().hash(state);
    }
}

/// Replaces the element of a slot, or adds the next. The list grows by a sixteenth, because doubling would
/// be the largest cost of an NPC.
pub(crate) fn put<T>(list: &mut Vec<T>, slot: u32, value: T) {
    if let Some(place) = list.get_mut(slot as usize) {
        *place = value;
        return;
    }
    if list.len() == list.capacity() {
        list.reserve_exact(list.len() / 64 + 16);
    }
    list.push(value);
}
