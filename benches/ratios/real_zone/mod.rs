//! A zone as a game has it, under a director and under a loop written for that one game.

mod by_hand;
mod directed;
mod game;
mod sight;

use crate::{Side, assert_same_work, print, race};
pub use directed::Directed;
pub use game::MOST_FACTIONS;
use game::{Minds, NPCS, RealZone};

impl<M: Minds> Side for RealZone<M> {
    fn round(&mut self) -> f64 {
        self.play_round()
    }

    fn checksum(&self) -> u64 {
        self.checksums().0
    }
}

pub fn measure(name: &str, factions: u32) {
    let mut directed = Directed::zone(factions);
    let mut by_hand = RealZone::new(factions, by_hand::ByHand::new);
    let [director, hand] = race([&mut directed, &mut by_hand], 20);
    assert_same_work(&directed, &by_hand);
    print(&format!("{name}_over_hand"), director / hand);
    print(&format!("{name}_think_ns"), director * 1e9 / f64::from(NPCS));
    print(&format!("{name}_by_hand_ns"), hand * 1e9 / f64::from(NPCS));
    print(&format!("{name}_tick_ms"), director * 1e3 / 4.0);
    let fighting = directed.minds.0.npcs().filter(|npc| npc.target().is_some()).count();
    print(&format!("{name}_fighting_percent"), fighting as f64 * 100.0 / f64::from(NPCS));
}
