//! Asks only those guards of a skipped think whose answers can change unannounced.

use super::Context;
use crate::tree::Ask;

/// Each field has a bit for each of a tree's first 32 guards.
#[derive(Clone, Copy, Default)]
pub(crate) struct Polls {
    /// Those to ask, lowest first.
    pub guards: u32,
    /// Those that held in the last think, polled or not.
    pub held: u32,
    /// Those whose branch is running.
    pub running: u32,
}

/// The calls of a think that a poll has already made or passed over, so that no node is called twice or out of turn.
#[derive(Clone, Copy, Default)]
pub(crate) struct Answered {
    guards: u32,
    held: u32,
    services: bool,
}

impl Answered {
    /// After a poll that found no change.
    pub fn polls_alone(polls: Polls) -> Answered {
        Answered { guards: polls.guards, held: polls.held, services: false }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.guards == 0
    }

    /// Services run before any guard is asked.
    #[inline]
    pub fn covers_services(&self) -> bool {
        self.services && !self.is_empty()
    }

    /// A guard's answer, if it is known. It is good for one asking.
    #[inline]
    pub fn take(&mut self, guard: u32) -> Option<bool> {
        let bit = 1u32.checked_shl(guard).filter(|bit| self.guards & bit != 0)?;
        self.guards &= !(bit | (bit - 1));
        Some(self.held & bit != 0)
    }
}

/// Returns whether each guard answers as before and does nothing. If not, a think must follow, which is given the answers
/// so far.
#[inline]
pub(crate) fn poll(cx: &mut Context) -> bool {
    let Polls { mut guards, held, running } = cx.npc.polls;
    let program = cx.program;
    while guards != 0 {
        let guard = guards.trailing_zeros();
        let bit = 1 << guard;
        let ask = if running & bit != 0 { Ask::Running } else { Ask::Waiting };
        let holds = program.guards[guard as usize].node.holds(cx, ask) != Some(false);
        if holds != (held & bit != 0) || cx.npc.is_changed() {
            let held = if holds { held | bit } else { held & !bit };
            cx.answered = Answered { guards: bit | (bit - 1), held, services: true };
            cx.npc.touch();
            return false;
        }
        guards &= guards - 1;
    }
    true
}
