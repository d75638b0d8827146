//! Stuns, fears and roots.

use aggro::{Control, NpcState, NpcView};
use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;

use crate::Aggro;
use crate::inbox::Inbound;

/// In: stuns, fears or roots a living NPC, or frees it. [`NpcView::controls`] lists what it is under.
#[derive(Message, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct CrowdControl {
    /// The NPC.
    pub to: Entity,
    /// Which kind. Each has its own end.
    pub kind: Control,
    /// For how long. `None` ends it now.
    pub seconds: Option<f64>,
}

impl CrowdControl {
    /// Control that lasts `seconds`. Of two ends for one kind, the later wins.
    pub fn new(to: Entity, kind: Control, seconds: f64) -> CrowdControl {
        CrowdControl { to, kind, seconds: Some(seconds) }
    }

    /// Ends one kind now.
    pub fn clear(to: Entity, kind: Control) -> CrowdControl {
        CrowdControl { to, kind, seconds: None }
    }
}

/// On an NPC whose body is the game's to move: it is feared, and neither stunned nor rooted.
///
/// The plugin keeps it, and gives such an NPC no [`MoveOrder`](crate::MoveOrder). To fear an NPC, send
/// [`CrowdControl`].
#[derive(Component, Clone, Copy, Debug, Reflect)]
#[reflect(Component, Clone, Debug, no_auto_register)]
#[non_exhaustive]
pub struct Feared;

impl Inbound for CrowdControl {
    fn apply(self, world: &mut World) {
        let Some(mut aggro) = world.get_resource_mut::<Aggro>() else { return };
        match self.seconds {
            Some(seconds) => aggro.set_control(self.to, self.kind, seconds),
            None => aggro.clear_control(self.to, self.kind),
        }
    }
}

/// Asks about every NPC, as control can also come from a restore or from a call on [`Aggro`].
pub(crate) fn mark_feared(aggro: Res<Aggro>, marked: Query<Entity, With<Feared>>, mut commands: Commands) {
    for npc in &marked {
        if !aggro.npc(npc).is_some_and(|npc| runs_in_fear(&npc)) {
            commands.entity(npc).try_remove::<Feared>();
        }
    }
    for npc in aggro.npcs().filter(runs_in_fear) {
        commands.entity(npc.id()).try_insert_if_new(Feared);
    }
}

fn runs_in_fear(npc: &NpcView<Entity>) -> bool {
    npc.controls().map(|(kind, _)| kind).eq([Control::Feared]) && npc.state() != NpcState::Dead
}
