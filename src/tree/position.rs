//! A run's place in its tree as plain lists, which do not depend on how the flat engine lays out its cells.

use super::flat;
use super::model::{Kind, NodeId, ROOT, Tree};
use super::pass::AT_ONCE;

/// Each list is in pre-order.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Position {
    /// For each strand: 0 before a node, 1 in it, 2 after its guard broke it, or 3 done; and that node.
    pub tips: Vec<(u8, NodeId)>,
    /// When each service next runs, in nanoseconds. `None` is at once.
    pub services: Vec<Option<i64>>,
    /// How many rounds each loop has made, and the tally of each parallel that counts.
    pub rounds: Vec<i64>,
    /// The branches whose guards last held, and those that a selector has drawn. A scored branch has both flags,
    /// so its first is listed after all the nodes' numbers.
    pub flagged: Vec<NodeId>,
    /// The guards that their branch's own acts have turned false, counted through the tree. The number after the
    /// last guard's says that the children of a root `Parallel` await a reset.
    pub excused: Vec<u32>,
}

impl Position {
    pub(super) fn from_cells(tree: &Tree, cells: &[i64]) -> Position {
        let mut position = Position::default();
        for (id, node) in (ROOT..).zip(&tree.nodes) {
            if tree.starts_strand(id) {
                position.tips.push(split_tip(cells[node.tip_cell as usize]));
            }
            if node.kind.counts() {
                position.rounds.push(cells[node.rounds_cell as usize]);
            }
            let flags = [id, id + tree.nodes.len() as NodeId].into_iter();
            position
                .flagged
                .extend(flags.filter(|&flag| flag_bit(tree, flag).is_some_and(|bit| is_set(cells, bit))));
        }
        position.excused = late_bits(tree)
            .filter(|&bit| is_set(cells, bit))
            .map(|bit| bit - tree.excuse_bits.start)
            .collect();
        position.services =
            (0..tree.services.len()).map(|service| deadline(cells[Tree::deadline_cell(service)])).collect();
        position
    }

    /// Returns `None` if it does not fit the tree.
    pub(super) fn to_cells(&self, tree: &Tree) -> Option<Vec<i64>> {
        let mut cells = vec![0; tree.cells];
        let mut tips = self.tips.iter();
        let mut rounds = self.rounds.iter();
        for (id, node) in (ROOT..).zip(&tree.nodes) {
            if tree.starts_strand(id) {
                let &(kind, at) = tips.next()?;
                cells[node.tip_cell as usize] = i64::from(kind) << 32 | i64::from(at);
            }
            if node.kind.counts() {
                cells[node.rounds_cell as usize] = *rounds.next()?;
            }
        }
        for service in 0..tree.services.len() {
            cells[Tree::deadline_cell(service)] = self.services.get(service)?.unwrap_or(AT_ONCE);
        }
        for &id in &self.flagged {
            let bit = flag_bit(tree, id)?;
            cells[bit as usize / 64] |= 1 << (bit % 64);
        }
        for &place in &self.excused {
            let bit = late_bits(tree).nth(place as usize)?;
            cells[bit as usize / 64] |= 1 << (bit % 64);
        }
        if !flat::is_sound(tree, &cells) {
            return None;
        }
        for bit in flat::active(tree, &cells).into_iter().filter_map(|id| tree.node(id).shield_bit) {
            cells[bit as usize / 64] |= 1 << (bit % 64);
        }
        Some(cells)
    }

    /// Reads the cells of a version 1 save: the root's tip, a deadline for each service, each node's rounds
    /// and tip, and then a bit for each child that can be flagged, parent by parent.
    pub fn from_v1_cells(tree: &Tree, cells: &[i64]) -> Option<Position> {
        let mut position = Position::default();
        let mut rest = cells.iter();
        position.tips.push(split_tip(*rest.next()?));
        for _ in &tree.services {
            position.services.push(deadline(*rest.next()?));
        }
        for (id, node) in (ROOT..).zip(&tree.nodes) {
            if let Kind::Loop { .. } = node.kind {
                position.rounds.push(*rest.next()?);
            }
            if id != ROOT && tree.starts_strand(id) {
                position.tips.push(split_tip(*rest.next()?));
            }
        }
        let children = (ROOT..tree.nodes.len() as NodeId).flat_map(|parent| tree.children(parent));
        for (bit, child) in (0..).zip(children.filter(|&child| flag_bit(tree, child).is_some())) {
            if is_set(rest.as_slice(), bit) {
                position.flagged.push(child);
            }
        }
        Some(position)
    }
}

fn late_bits(tree: &Tree) -> std::ops::Range<u32> {
    tree.excuse_bits.start..tree.excuse_bits.end + u32::from(tree.homing.is_some())
}

fn flag_bit(tree: &Tree, flag: u32) -> Option<u32> {
    let second = flag.checked_sub(tree.nodes.len() as u32);
    let id = second.unwrap_or(flag);
    let node = tree.nodes.get(id as usize)?;
    let open_bit = tree.rival_at(id).map(|rival| rival.open_bit);
    match (id != ROOT && tree.node(node.parent).kind.draws(), second) {
        (true, None) => Some(node.tried_bit),
        (true, Some(_)) | (false, None) => open_bit,
        (false, Some(_)) => None,
    }
}

fn is_set(cells: &[i64], bit: u32) -> bool {
    cells.get(bit as usize / 64).is_some_and(|cell| cell & (1 << (bit % 64)) != 0)
}

fn split_tip(cell: i64) -> (u8, NodeId) {
    ((cell >> 32) as u8, cell as NodeId)
}

fn deadline(cell: i64) -> Option<i64> {
    (cell != AT_ONCE).then_some(cell)
}
