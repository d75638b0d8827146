//! One think: upkeep, then the tree, then the choice between `Idle` and `Patrol`.

use smallvec::SmallVec;

use super::agent::NpcAgent;
use super::{Context, Effect, Interrupt, NodeState, Npc, Output, Pace, Profile, Program, Skip};
use super::{state_machine, targeting};
use crate::base::space::finite;

use crate::host::settings::Engine;
use crate::tree::{Beat, Run, Scratch};

/// An NPC's place in its tree, and its nodes' states.
pub(crate) struct TreeState {
    pub run: Run,
    pub states: SmallVec<[Box<dyn NodeState>; 1]>,
}

impl TreeState {
    pub fn new(program: &Program, engine: Engine) -> TreeState {
        let run = match engine {
            _ if program.outline.is_empty() => Run::default(),
            Engine::Flat => Run::flat(&program.tree),
            Engine::Bonsai => Run::bonsai(&program.tree),
        };
        TreeState { run, states: program.states.iter().map(|plan| (plan.make)()).collect() }
    }

    /// The outline items of the nodes that have started and not ended, from the root down.
    pub fn active_items(&self, program: &Program) -> Vec<u32> {
        let nodes = if program.outline.is_empty() { Vec::new() } else { self.run.active(&program.tree) };
        nodes.into_iter().filter_map(|node| program.items[node as usize]).collect()
    }

    /// `at` is where the host says the NPC is, and `beat` its latest scheduled think.
    pub fn think(&mut self, cx: &mut Context, scratch: &mut Scratch, at: [f32; 3], beat: i64) {
        let beat = Beat { at: beat, woken: std::mem::take(&mut cx.npc.woken) };
        cx.locate(at);
        if !cx.npc.is_calm() {
            cx.dependencies.forbid_skip();
            targeting::upkeep(cx);
            if cx.is_stuck() && !cx.npc.order.is_some_and(|order| order.homing) {
                self.reset(cx, scratch);
            }
        }
        if cx.world.has_level_of_detail() {
            let pace = due_pace(cx);
            if pace != cx.npc.pace {
                cx.effect(Effect::Pace(pace));
            }
            if pace == Pace::Asleep {
                self.halt(cx, scratch, Interrupt::Sleep);
                return state_machine::finish_think(cx);
            }
        }
        let program = &*cx.profile.program;
        if program.outline.is_empty() {
            cx.npc.interrupt = None;
        } else {
            self.run.think(
                &program.tree,
                scratch,
                &mut NpcAgent { program, states: &mut self.states, cx },
                beat,
            );
        }
        state_machine::finish_think(cx);
    }

    /// After a think, how long the next ones may be skipped.
    #[inline]
    pub fn skip(&self, cx: &Context) -> Skip {
        let Profile { program, think_interval, .. } = cx.profile;
        let is_quiet = cx.dependencies.allows_skip()
            && cx.npc.is_calm()
            && cx.npc.interrupt.is_none()
            && (program.outline.is_empty()
                || self.run.steady_services(&program.tree, *think_interval)
                    == Some(cx.dependencies.services_run));
        if is_quiet { cx.dependencies.skip(cx.npc) } else { Skip::NONE }
    }

    /// Aborts all that runs, with any move or ability that no task owns.
    pub fn halt(&mut self, cx: &mut Context, scratch: &mut Scratch, why: Interrupt) {
        let program = &*cx.profile.program;
        cx.npc.interrupt = Some(why);
        if !program.outline.is_empty() {
            self.run.halt(&program.tree, scratch, &mut NpcAgent { program, states: &mut self.states, cx });
        }
        cx.npc.interrupt = None;
        cx.drop_requests();
    }

    /// Aborts all that runs, teleports the NPC home and resets it.
    pub fn reset(&mut self, cx: &mut Context, scratch: &mut Scratch) {
        self.halt(cx, scratch, Interrupt::Reset);
        cx.teleport_home();
        state_machine::reset(cx);
        NpcAgent { program: &cx.profile.program, states: &mut self.states, cx }.catch_up();
    }
}

#[inline]
fn due_pace(cx: &Context) -> Pace {
    let npc: &Npc = cx.npc;
    if npc.is_calm() { cx.world.pace_at(npc.at, || npc.route().is_none()) } else { Pace::Full }
}

impl Context<'_> {
    /// Notes where the host says the NPC is. A place that is not finite leaves it where it was.
    #[inline]
    pub(crate) fn locate(&mut self, at: [f32; 3]) {
        let Some(at) = finite(at).filter(|&at| at != self.npc.at) else { return };
        if !self.world.actors.share_a_cell(self.npc.at, at) {
            self.output(Output::ChangedCell(at));
        }
        self.npc.at = at;
    }

    /// Asks the host where the NPC is, outside a think.
    pub(crate) fn relocate(&mut self) {
        if let Some(at) = self.senses.position(self.me()) {
            self.locate(at);
        }
    }
}
