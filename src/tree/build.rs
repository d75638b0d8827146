//! Flattens a [`Shape`], and works out beforehand what each think will have to serve and watch.

use super::model::{Abort, Clock, Kind, Node, NodeId, ROOT, Rival, Shape, Span, Tree, Watch};

impl Tree {
    pub(crate) fn new(root: &Shape) -> Tree {
        let mut tree = Tree::default();
        tree.flatten(root, ROOT, 0);
        tree.cells = Tree::deadline_cell(tree.services.len());
        tree.assign_cells();
        let mut next_bit = tree.cells as u32 * 64;
        tree.assign_shield_bits(&mut next_bit);
        for id in 0..tree.nodes.len() as NodeId {
            tree.assign_bits(id, &mut next_bit);
            tree.plan(id);
        }
        tree.excuse_bits = Span { start: next_bit, end: next_bit + tree.guards.len() as u32 };
        next_bit = tree.excuse_bits.end;
        tree.homing = tree.nodes.iter().find(|node| node.awaits_reset).map(|node| (node.parent, next_bit));
        next_bit += u32::from(tree.homing.is_some());
        tree.cells = next_bit.div_ceil(64) as usize;
        tree
    }

    fn flatten(&mut self, shape: &Shape, parent: NodeId, depth: u32) {
        let id = self.nodes.len();
        let guarded = !shape.guards.is_empty();
        let first = self.guards.len();
        let timers = shape.guards.iter().enumerate().filter(|(_, guard)| guard.is_timer);
        for (before, guard) in
            timers.map(|(before, guard)| (before, guard.id)).chain(shape.clock.map(|guard| (0, guard)))
        {
            self.clocks.push(Clock { guard, node: id as NodeId, earlier: Span::new(first, first + before) });
        }
        self.nodes.push(Node {
            kind: shape.kind,
            parent,
            end: 0,
            depth,
            guards: append(&mut self.guards, &shape.guards),
            services: append(&mut self.services, &shape.services),
            aborts_itself: guarded && matches!(shape.abort, Abort::Own | Abort::Both),
            preempts: guarded && matches!(shape.abort, Abort::LowerPriority | Abort::Both),
            spares_own_acts: guarded && shape.spares_own_acts,
            awaits_reset: shape.awaits_reset,
            wrapper: shape.wrapper,
            weight: shape.weight,
            weight_from: shape.weight_from,
            count_from: shape.count_from,
            // Numbered once the cells are known.
            shield_bit: shape.uninterruptible.then_some(0),
            shield_bits: Span::default(),
            rival: None,
            rivals_above: Span::default(),
            rounds_cell: 0,
            tip_cell: 0,
            tried_bit: 0,
            serve_plan: Span::default(),
            watch_plan: Span::default(),
        });
        for child in &shape.children {
            self.flatten(child, id as NodeId, depth + 1);
        }
        self.nodes[id].end = self.nodes.len() as NodeId;
    }

    fn assign_cells(&mut self) {
        for id in 0..self.nodes.len() {
            if self.nodes[id].kind.counts() {
                self.nodes[id].rounds_cell = self.cells as u32;
                self.cells += 1;
            }
            if id > 0 && self.starts_strand(id as NodeId) {
                self.nodes[id].tip_cell = self.cells as u32;
                self.cells += 1;
            }
        }
    }

    /// In pre-order, so that the bits of each subtree lie together.
    fn assign_shield_bits(&mut self, next_bit: &mut u32) {
        let mut first_bits = Vec::new();
        for node in &mut self.nodes {
            first_bits.push(*next_bit);
            if let Some(bit) = &mut node.shield_bit {
                *bit = *next_bit;
                *next_bit += 1;
                self.has_shields = true;
            }
        }
        first_bits.push(*next_bit);
        for (node, &start) in self.nodes.iter_mut().zip(&first_bits) {
            node.shield_bits = Span { start, end: first_bits[node.end as usize] };
        }
    }

    /// A strand is a path with one running node at most: from the root, or from a child of a `Parallel`.
    pub(super) fn starts_strand(&self, id: NodeId) -> bool {
        id == ROOT || matches!(self.node(self.node(id).parent).kind, Kind::Parallel(_))
    }

    pub(super) fn strand_of(&self, id: NodeId) -> NodeId {
        self.path_up(id).find(|&id| self.starts_strand(id)).unwrap_or(ROOT)
    }

    fn assign_bits(&mut self, parent: NodeId, next_bit: &mut u32) {
        let children: Vec<NodeId> = self.children(parent).collect();
        let first_rival = self.rivals.len();
        for child in children {
            match self.node(parent).kind {
                kind if kind.draws() => {
                    self.nodes[child as usize].tried_bit = *next_bit;
                    *next_bit += 1;
                    if kind == Kind::Utility {
                        self.add_rival(child, next_bit);
                    }
                }
                Kind::Selector => {
                    self.nodes[child as usize].rivals_above = Span::new(first_rival, self.rivals.len());
                    if self.node(child).end < self.node(parent).end {
                        self.add_rival(child, next_bit);
                    }
                }
                _ => {}
            }
        }
    }

    fn add_rival(&mut self, branch: NodeId, next_bit: &mut u32) {
        let mut innermost = branch;
        while self.node(innermost).wrapper {
            innermost += 1;
        }
        let chain = branch as usize..=innermost as usize;
        let observed = self.nodes[chain.clone()].iter().filter(|node| node.preempts);
        let guards = observed.flat_map(|node| &self.guards[node.guards.range()]);
        let retries = guards.clone().any(|guard| guard.retries);
        let is_timer = guards.clone().any(|guard| guard.is_timer);
        let watched: Vec<u32> = guards.map(|guard| guard.id).collect();
        let Some((&first_watched, others)) = watched.split_first() else { return };
        for node in &mut self.nodes[chain] {
            node.rival = Some(self.rivals.len() as u32);
        }
        let watched = append(&mut self.watched, others);
        self.rivals.push(Rival {
            branch,
            innermost,
            first_watched,
            watched,
            open_bit: *next_bit,
            retries,
            is_timer,
        });
        *next_bit += 1;
    }

    fn plan(&mut self, id: NodeId) {
        let node = self.node(id);
        let parent = self.node(node.parent);
        let (mut serve, mut watch) =
            if self.starts_strand(id) { Default::default() } else { (parent.serve_plan, parent.watch_plan) };
        let own = if node.aborts_itself { node.guards } else { Span::default() };
        let is_scored = id != ROOT && parent.kind == Kind::Utility;
        let (services, rivals) = (node.services, node.rivals_above);
        if !services.is_empty() {
            serve = extend(&mut self.serve_plans, serve, services);
        }
        if is_scored || !(own.is_empty() && rivals.is_empty()) {
            watch = extend(&mut self.watch_plans, watch, Watch { node: id, rivals, is_scored, own });
        }
        let node = &mut self.nodes[id as usize];
        (node.serve_plan, node.watch_plan) = (serve, watch);
    }
}

fn append<T: Copy>(all: &mut Vec<T>, more: &[T]) -> Span {
    all.extend_from_slice(more);
    Span::new(all.len() - more.len(), all.len())
}

/// A plan with one more step, sharing the old plan's storage if that lies at the end.
fn extend<T: Copy>(all: &mut Vec<T>, plan: Span, step: T) -> Span {
    if plan.end as usize != all.len() {
        all.extend_from_within(plan.range());
    }
    all.push(step);
    Span::new(all.len() - plan.range().len() - 1, all.len())
}
