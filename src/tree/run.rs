//! One agent's place in a tree, and the shape of a think on either engine.

use smallvec::{SmallVec, smallvec};

use super::bonsai::Bonsai;
use super::flat::{self, Flat};
use super::model::{NodeId, Tree};
use super::pass::{AT_ONCE, Beat, Pass, Scratch};
use super::{Agent, Position};

/// For a pass that is no think.
const NO_BEAT: Beat = Beat { at: 0, woken: false, scheduled: false };

/// The control flow of a tree.
pub(super) trait Flow {
    /// Gives a running root its services, guards and tasks. Returns whether it is left running.
    fn resume<A: Agent>(&mut self, pass: &mut Pass<A>) -> bool;
    fn start<A: Agent>(&mut self, pass: &mut Pass<A>);
    /// Aborts all that runs, innermost first.
    fn halt<A: Agent>(&mut self, pass: &mut Pass<A>);
}

#[derive(Debug, Default)]
pub(crate) struct Run {
    cells: SmallVec<[i64; 4]>,
    bonsai: Option<Box<Bonsai>>,
}

impl Run {
    pub fn flat(tree: &Tree) -> Run {
        let mut run = Run { cells: smallvec![0; tree.cells], bonsai: None };
        run.deadlines(tree).fill(AT_ONCE);
        run
    }

    pub fn bonsai(tree: &Tree) -> Run {
        Run { bonsai: Some(Box::new(Bonsai::new(tree))), ..Run::flat(tree) }
    }

    #[inline]
    pub fn think<A: Agent>(&mut self, tree: &Tree, scratch: &mut Scratch, agent: &mut A, beat: Beat) {
        scratch.clear();
        let pass = Pass { tree, cells: &mut self.cells, scratch, agent, beat };
        match &mut self.bonsai {
            None => think(&mut Flat, pass),
            Some(bonsai) => think(&mut **bonsai, pass),
        }
    }

    /// Gives a tree one think on the flat engine, and aborts whatever that leaves running.
    pub fn once<A: Agent>(tree: &Tree, agent: &mut A) {
        let mut run = Run::flat(tree);
        let mut pass =
            Pass { tree, cells: &mut run.cells, scratch: &mut Scratch::empty(), agent, beat: NO_BEAT };
        Flat.start(&mut pass);
        Flat.halt(&mut pass);
    }

    /// Aborts all that runs. The next think begins at the root.
    pub fn halt<A: Agent>(&mut self, tree: &Tree, scratch: &mut Scratch, agent: &mut A) {
        let mut pass = Pass { tree, cells: &mut self.cells, scratch, agent, beat: NO_BEAT };
        match &mut self.bonsai {
            None => restart(&mut Flat, &mut pass),
            Some(bonsai) => restart(&mut **bonsai, &mut pass),
        }
    }

    /// The nodes that have started and not ended, in pre-order.
    pub fn active(&self, tree: &Tree) -> Vec<NodeId> {
        match &self.bonsai {
            None => flat::active(tree, &self.cells),
            Some(bonsai) => bonsai.active(),
        }
    }

    /// How many services are active, if thinks `interval` apart can be skipped without their knowing:
    /// one leaf is all that runs, and each service runs at every think, however that comes about.
    pub fn steady_services(&self, tree: &Tree, interval: i64) -> Option<u32> {
        let leaf = flat::lone_leaf(tree, &self.cells).filter(|_| self.bonsai.is_none())?;
        let plan = tree.serve_plans[tree.node(leaf).serve_plan.range()].iter();
        plan.flat_map(|services| &tree.services[services.range()]).try_fold(0, |count, service| {
            let is_regular = service.deviation == 0 && !service.varies;
            (service.on_wake && is_regular && service.interval <= interval).then_some(count + 1)
        })
    }

    /// The whole state of a run on the flat engine.
    pub fn position(&self, tree: &Tree) -> Position {
        Position::from_cells(tree, &self.cells)
    }

    /// Goes on from a position, if that fits the tree.
    pub fn at(tree: &Tree, position: &Position) -> Option<Run> {
        Some(Run { cells: position.to_cells(tree)?.into(), bonsai: None })
    }

    fn deadlines(&mut self, tree: &Tree) -> &mut [i64] {
        &mut self.cells[Tree::deadline_cell(0)..Tree::deadline_cell(tree.services.len())]
    }
}

#[inline]
fn think<A: Agent>(flow: &mut impl Flow, mut pass: Pass<A>) {
    if pass.agent.interrupted() {
        restart(flow, &mut pass);
    }
    let mut is_running = flow.resume(&mut pass);
    // What changed while an uninterruptible branch ran takes effect as soon as that ends.
    while std::mem::take(&mut pass.scratch.paused) && is_running {
        is_running = flow.resume(&mut pass);
    }
    if !is_running {
        flow.start(&mut pass);
    }
    if pass.agent.interrupted() {
        restart(flow, &mut pass);
        flow.start(&mut pass);
        // A second interrupt waits for the next think, or a tree could interrupt itself for ever.
        if pass.agent.interrupted() {
            restart(flow, &mut pass);
        }
    }
}

#[cold]
fn restart<A: Agent>(flow: &mut impl Flow, pass: &mut Pass<A>) {
    flow.halt(pass);
    pass.scratch.forget_admissions();
    pass.agent.clear_interrupt();
}
