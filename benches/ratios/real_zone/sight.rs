//! The hand-written loop's spatial index: one dense grid over the whole zone.

use glam::Vec3;

use super::game::{MARGIN, MOST_FACTIONS, NPCS, PLAYERS, SIDE};

const AGGRO: f32 = 1500.0;
const CELL: f32 = 1600.0;
const ACROSS: usize = ((SIDE + 2.0 * MARGIN) / CELL) as usize + 1;
const NO_ONE: u32 = u32::MAX;
/// Players come after the NPCs' factions.
const PLAYER_FACTION: u8 = MOST_FACTIONS as u8;
const COUNT_BITS: u8 = 64 / (PLAYER_FACTION + 1);

#[derive(Clone, Copy)]
struct Member {
    cell: u32,
    next: u32,
    faction: u8,
}

pub struct Sight {
    /// A few bits for each faction: how many of it are in the cell.
    counts: Vec<u64>,
    heads: Vec<u32>,
    members: Vec<Member>,
    /// An NPC's new cell shows only after the tick, as with the director.
    moves: Vec<(u32, u32)>,
}

fn line(coordinate: f32) -> usize {
    (coordinate * (1.0 / CELL)) as u32 as usize
}

fn cell_of(place: Vec3) -> u32 {
    (line(place.y) * ACROSS + line(place.x)) as u32
}

impl Sight {
    pub fn new(places: &[Vec3], factions: u32) -> Sight {
        let mut sight = Sight {
            counts: vec![0; ACROSS * ACROSS],
            heads: vec![NO_ONE; ACROSS * ACROSS],
            members: Vec::new(),
            moves: Vec::new(),
        };
        for (id, &place) in (0..).zip(places) {
            let faction =
                if id < NPCS { super::game::faction_at(place, factions) as u8 } else { PLAYER_FACTION };
            sight.members.push(Member { cell: 0, next: NO_ONE, faction });
            sight.link(id, cell_of(place));
        }
        sight
    }

    /// Brings in the players' places, and the NPCs' moves of the last tick.
    pub fn update(&mut self, places: &[Vec3]) {
        for player in NPCS..NPCS + PLAYERS {
            self.note_place(player, places[player as usize]);
        }
        while let Some((id, cell)) = self.moves.pop() {
            self.unlink(id);
            self.link(id, cell);
        }
    }

    #[inline]
    pub fn note_place(&mut self, id: u32, place: Vec3) {
        if cell_of(place) != self.members[id as usize].cell {
            self.moves.push((id, cell_of(place)));
        }
    }

    /// Adds each hostile within the aggro radius, with its distance.
    #[inline]
    pub fn look(&self, id: u32, at: Vec3, places: &[Vec3], seen: &mut Vec<(f32, u32)>) {
        let faction = self.members[id as usize].faction;
        let hostile = !(((1 << COUNT_BITS) - 1) << (COUNT_BITS * faction));
        let (left, right) = (line(at.x - AGGRO), line(at.x + AGGRO));
        let (bottom, top) = (line(at.y - AGGRO), line(at.y + AGGRO));
        // Always three cells each way, so that the usual answer takes no branch.
        let row = |y: usize| self.counts[y * ACROSS + left..][..3].iter().fold(0, |all, count| all | count);
        if (row(bottom) | row(bottom + 1) | row(top)) & hostile == 0 {
            return;
        }
        for y in bottom..top + 1 {
            for cell in y * ACROSS + left..y * ACROSS + right + 1 {
                let mut other = if self.counts[cell] & hostile == 0 { NO_ONE } else { self.heads[cell] };
                while let Some(member) = self.members.get(other as usize) {
                    if member.faction != faction && places[other as usize].distance(at) <= AGGRO {
                        seen.push((places[other as usize].distance(at), other));
                    }
                    other = member.next;
                }
            }
        }
    }

    fn link(&mut self, id: u32, cell: u32) {
        let member = &mut self.members[id as usize];
        member.cell = cell;
        member.next = std::mem::replace(&mut self.heads[cell as usize], id);
        self.counts[cell as usize] += 1 << (COUNT_BITS * member.faction);
    }

    fn unlink(&mut self, id: u32) {
        let Member { cell, next, faction } = self.members[id as usize];
        self.counts[cell as usize] -= 1 << (COUNT_BITS * faction);
        let mut before = self.heads[cell as usize];
        if before == id {
            self.heads[cell as usize] = next;
            return;
        }
        while self.members[before as usize].next != id {
            before = self.members[before as usize].next;
        }
        self.members[before as usize].next = next;
    }
}
