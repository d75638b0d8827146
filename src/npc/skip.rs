//! Skipping the thinks that would change nothing.
//!
//! Most NPCs, most of the time, walk or wait with no one near. A think leaves a [`Skip`] when nothing changed,
//! and each of its services and tasks allowed one and read nothing that can change unannounced. While the skip
//! holds, the NPC's turn is one look for hostiles, and a poll of each guard that could not promise as much.
//!
//! Two gates keep the account. Each change goes through [`Tracked`], and each such read through `Context::outside`.

use std::cell::Cell;

use glam::Vec3;

use super::{Npc, Pace, Polls, Senses, Sight, World};
use crate::base::{Time, finite};
use crate::tree::Ask;

/// The NPC that is thinking. To borrow it mutably counts as a change, after which the next think must run.
pub(crate) struct Tracked<'a> {
    npc: &'a mut Npc,
    is_changed: bool,
}

impl<'a> Tracked<'a> {
    #[inline]
    pub fn new(npc: &'a mut Npc) -> Self {
        Tracked { npc, is_changed: false }
    }

    #[inline]
    pub fn is_changed(&self) -> bool {
        self.is_changed
    }

    /// For a change that is kept elsewhere: in the NPC's place in its tree, in a node's state or in the outbox.
    #[inline]
    pub fn touch(&mut self) {
        self.is_changed = true;
    }

    /// For a write that the next think would only make again, or that no node can see.
    #[inline]
    pub fn quietly(&mut self) -> &mut Npc {
        self.npc
    }
}

impl std::ops::Deref for Tracked<'_> {
    type Target = Npc;

    #[inline]
    fn deref(&self) -> &Npc {
        self.npc
    }
}

impl std::ops::DerefMut for Tracked<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Npc {
        self.touch();
        self.npc
    }
}

/// What one think depended on.
pub(crate) struct Dependencies {
    calls: u32,
    /// How many calls, counted from the first, have all allowed a skip.
    allowed: u32,
    /// A cell, because the context's reads take `&self`.
    has_read: Cell<bool>,
    pub services_run: u32,
    until: Time,
    sight: Sight,
    pub polls: Polls,
    /// A bit for each guard that has been asked, or all of them once a poll could not repeat the asking.
    asked: u64,
}

impl Dependencies {
    #[inline]
    pub fn new() -> Dependencies {
        Dependencies {
            calls: 0,
            allowed: 0,
            has_read: Cell::new(false),
            services_run: 0,
            until: Time(i64::MAX),
            sight: Sight::NONE,
            polls: Polls::default(),
            asked: 0,
        }
    }

    /// A node is about to be called. Unless it allows a skip, there will be none.
    #[inline]
    pub fn begin_call(&mut self) {
        self.calls += 1;
    }

    #[inline]
    pub fn allow_skip(&mut self, until: Option<Time>) {
        if self.allowed + 1 == self.calls {
            self.allowed = self.calls;
        }
        self.end_by(until);
    }

    #[inline]
    pub fn end_by(&mut self, until: Option<Time>) {
        if let Some(until) = until {
            self.until = self.until.min(until);
        }
    }

    /// Something has been read that can change unannounced, so the node must be called again.
    #[inline]
    pub fn note_read(&self) {
        self.has_read.set(true);
    }

    #[inline]
    pub fn look(&mut self, sight: Sight) {
        if sight.radius > self.sight.radius {
            self.sight.radius = sight.radius;
        }
        self.sight.ignores_height |= sight.ignores_height;
    }

    #[inline]
    pub fn allows_skip(&self) -> bool {
        !self.has_read.get() && self.allowed == self.calls
    }

    /// Follows the asking of a guard, before which a skip was still allowed. If the guard forbids one only
    /// because its answer may change, it is to be polled.
    #[inline]
    pub fn note_guard(&mut self, guard: u32, ask: Ask, holds: bool) {
        let bit = 1u32.checked_shl(guard).unwrap_or(0);
        let is_in_order = ask != Ask::Entry && u64::from(bit) > self.asked;
        self.asked = if is_in_order { self.asked | u64::from(bit) } else { u64::MAX };
        self.polls.held |= if holds { bit } else { 0 };
        self.polls.running |= if ask == Ask::Running { bit } else { 0 };
        if is_in_order && !self.allows_skip() {
            self.polls.guards |= bit;
            self.has_read.set(false);
            self.allowed = self.calls;
        }
    }

    pub fn begin_skip(&self, skip: &mut Skip, npc: &Npc, faction: u32) {
        *skip = Skip {
            until: self.until,
            radius: self.sight.radius,
            ignores_height: self.sight.ignores_height,
            at: npc.at,
            faction,
            pace: npc.pace,
            has_polls: self.polls.guards != 0,
            kind: skip.kind,
        }
    }
}

/// All that is needed to tell that an NPC's think would change nothing. Anything done to the NPC ends it.
#[derive(Clone, Copy)]
pub(crate) struct Skip {
    until: Time,
    /// The farthest that its nodes look for hostiles.
    radius: f32,
    ignores_height: bool,
    pub at: Vec3,
    faction: u32,
    pace: Pace,
    /// It holds only if the NPC's [`Polls`] get the same answers.
    pub has_polls: bool,
    kind: u8,
}

impl Skip {
    pub const NONE: Skip = Skip {
        until: Time(i64::MIN),
        radius: 0.0,
        ignores_height: false,
        at: Vec3::ZERO,
        faction: 0,
        pace: Pace::Full,
        has_polls: false,
        kind: 0,
    };
    pub const KINDS: usize = 64;

    /// A guess at what the NPC's next think will be like. It changes nothing but the speed.
    #[inline]
    pub fn kind(&self) -> usize {
        usize::from(self.kind) % Skip::KINDS
    }

    #[inline]
    pub fn set_kind(&mut self, running_node: u32, npc: &Npc) {
        let sources = if npc.has_sources { npc.table().map_or(0, |table| table.sources().len()) } else { 0 };
        self.kind = (running_node as u8 % 16) << 2 | u8::from(sources > 1) << 1;
    }

    /// Something has been done to the NPC.
    #[inline]
    pub fn end(&mut self) {
        self.until = Skip::NONE.until;
    }

    #[inline]
    pub fn note_wake(&mut self) {
        self.kind |= 1;
    }

    /// Whether the NPC in this slot, which is now at `at`, would find everything round it as it was.
    #[inline(always)]
    pub fn holds(&self, world: &World, senses: &dyn Senses, slot: u32, at: [f32; 3]) -> bool {
        if world.now >= self.until {
            return false;
        }
        let Some(at) = finite(at) else { return false };
        if world.has_level_of_detail() && world.pace_at(at, || true) != self.pace {
            return false;
        }
        let mut is_clear = true;
        if self.radius > 0.0 {
            let sight = Sight { radius: self.radius, ignores_height: self.ignores_height };
            world.foes_in_sight(senses, self.faction, at, sight, |other, _| is_clear &= other == slot);
        }
        is_clear
    }
}
