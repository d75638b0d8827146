//! One agent's place in a tree, and the shape of a think on either engine.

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
    /// Aborts the running tasks alone. Each starts again at the next think.
    fn suspend<A: Agent>(&mut self, pass: &mut Pass<A>);
}

/// As many as the usual tree needs.
const FEW_CELLS: usize = 4;

#[derive(Debug)]
pub(crate) struct Run(Storage);

#[derive(Debug)]
enum Storage {
    Few([i64; FEW_CELLS]),
    Many(Box<[i64]>),
    Bonsai(Box<[i64]>, Box<Bonsai>),
}

impl Default for Run {
    fn default() -> Run {
        Run(Storage::Few([0; FEW_CELLS]))
    }
}

impl Run {
    pub fn flat(tree: &Tree) -> Run {
        let mut run = Run::zeroed(tree.cells);
        run.parts().0[Tree::deadline_cell(0)..Tree::deadline_cell(tree.services.len())].fill(AT_ONCE);
        run
    }

    pub fn bonsai(tree: &Tree) -> Run {
        Run(Storage::Bonsai(Run::flat(tree).cells().into(), Box::new(Bonsai::new(tree))))
    }

    #[inline(always)]
    pub fn think<A: Agent>(&mut self, tree: &Tree, scratch: &mut Scratch, agent: &mut A, beat: Beat) {
        scratch.clear();
        let (cells, bonsai) = self.parts();
        let pass = Pass { tree, cells, scratch, agent, beat };
        match bonsai {
            None => think(&mut Flat, pass),
            Some(bonsai) => think_on_bonsai(bonsai, pass),
        }
        if !tree.clocks.is_empty() {
            self.keep_clocks(tree, agent);
        }
    }

    /// Gives a tree one think on the flat engine, and aborts whatever that leaves running.
    pub fn once<A: Agent>(tree: &Tree, agent: &mut A) {
        let mut run = Run::flat(tree);
        let mut pass =
            Pass { tree, cells: run.parts().0, scratch: &mut Scratch::empty(), agent, beat: NO_BEAT };
        Flat.start(&mut pass);
        Flat.halt(&mut pass);
        run.keep_clocks(tree, agent);
    }

    /// Aborts all that runs. The next think begins at the root, unless the agent is only held still in a branch that must finish.
    pub fn halt<A: Agent>(&mut self, tree: &Tree, scratch: &mut Scratch, agent: &mut A) {
        let (cells, bonsai) = self.parts();
        let mut pass = Pass { tree, cells, scratch, agent, beat: NO_BEAT };
        match bonsai {
            None => restart(&mut Flat, &mut pass),
            Some(bonsai) => restart(bonsai, &mut pass),
        };
    }

    /// The nodes that have started and not ended, in pre-order.
    pub fn active(&self, tree: &Tree) -> Vec<NodeId> {
        match &self.0 {
            Storage::Bonsai(_, bonsai) => bonsai.active(),
            _ => flat::active(tree, self.cells()),
        }
    }

    pub(super) fn is_active(&self, tree: &Tree, id: NodeId) -> bool {
        match &self.0 {
            Storage::Bonsai(_, bonsai) => bonsai.is_active(id),
            _ => flat::is_active(tree, self.cells(), id),
        }
    }

    /// How many services are active, if thinks `interval` apart can be skipped without their knowing:
    /// one leaf is all that runs, and each service runs at every think, however that comes about.
    pub fn steady_services(&self, tree: &Tree, interval: i64) -> Option<u32> {
        let leaf = flat::lone_leaf(tree, self.cells()).filter(|_| !matches!(self.0, Storage::Bonsai(..)))?;
        let plan = tree.serve_plans[tree.node(leaf).serve_plan.range()].iter();
        plan.flat_map(|services| &tree.services[services.range()]).try_fold(0, |count, service| {
            let is_regular = service.deviation == 0 && !service.varies;
            (service.on_wake && is_regular && service.interval <= interval).then_some(count + 1)
        })
    }

    /// The whole state of a run on the flat engine.
    pub fn position(&self, tree: &Tree) -> Position {
        Position::from_cells(tree, self.cells())
    }

    /// Goes on from a position, if that fits the tree.
    pub fn at(tree: &Tree, position: &Position) -> Option<Run> {
        let cells = position.to_cells(tree)?;
        let mut run = Run::zeroed(cells.len());
        run.parts().0[..cells.len()].copy_from_slice(&cells);
        Some(run)
    }

    /// The node that the flat engine has come to, leaving aside any `Parallel`'s strands.
    #[inline]
    pub fn tip(&self) -> NodeId {
        self.cells()[0] as NodeId
    }

    fn zeroed(cells: usize) -> Run {
        if cells <= FEW_CELLS { Run::default() } else { Run(Storage::Many(vec![0; cells].into())) }
    }

    #[inline]
    fn cells(&self) -> &[i64] {
        match &self.0 {
            Storage::Few(cells) => cells,
            Storage::Many(cells) | Storage::Bonsai(cells, _) => cells,
        }
    }

    #[inline]
    fn parts(&mut self) -> (&mut [i64], Option<&mut Bonsai>) {
        match &mut self.0 {
            Storage::Few(cells) => (cells, None),
            Storage::Many(cells) => (cells, None),
            Storage::Bonsai(cells, bonsai) => (cells, Some(bonsai)),
        }
    }
}

/// Out of line, so that it does not weigh on the flat engine.
#[inline(never)]
fn think_on_bonsai<A: Agent>(bonsai: &mut Bonsai, pass: Pass<A>) {
    think(bonsai, pass);
}

#[inline(always)]
fn think<A: Agent>(flow: &mut impl Flow, mut pass: Pass<A>) {
    if pass.agent.interrupted() {
        restart(flow, &mut pass);
    }
    let mut is_running = resume(flow, &mut pass);
    // What changed while an uninterruptible branch ran takes effect as soon as that ends.
    while std::mem::take(&mut pass.scratch.paused) && is_running {
        is_running = resume(flow, &mut pass);
    }
    if !is_running && pass.agent.is_changing() {
        pass.agent.think_again();
    } else if !is_running {
        flow.start(&mut pass);
    }
    if pass.agent.interrupted() && restart(flow, &mut pass) {
        flow.start(&mut pass);
        // A second interrupt waits for the next think, or a tree could interrupt itself for ever.
        if pass.agent.interrupted() {
            restart(flow, &mut pass);
        }
    }
}

#[inline(always)]
fn resume<A: Agent>(flow: &mut impl Flow, pass: &mut Pass<A>) -> bool {
    let is_running = flow.resume(pass);
    pass.scratch.tried.clear();
    is_running
}

/// Returns false if the run has only been suspended.
#[cold]
fn restart<A: Agent>(flow: &mut impl Flow, pass: &mut Pass<A>) -> bool {
    let keeps_place = pass.agent.is_held_still() && pass.must_finish();
    if keeps_place {
        flow.suspend(pass);
    } else {
        flow.halt(pass);
    }
    pass.scratch.forget_admissions();
    pass.agent.clear_interrupt();
    !keeps_place
}
