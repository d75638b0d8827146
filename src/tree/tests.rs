//! Random trees, with random results, guard flips and interrupts, on both engines.

use std::collections::BTreeSet;

use super::*;
use crate::base::Random;

#[derive(Clone, Debug, PartialEq)]
enum Call {
    Start(u32, Status),
    Tick(u32, Status),
    Abort(u32, Cause),
    Finish(u32),
    Holds(u32, Ask, bool),
    Release(u32, Outcome),
    Serve(u32),
    Admitted(u32),
    NextItem(u32, bool),
    Entered(NodeId),
    Left(NodeId, Outcome),
    Trial(Trial),
    Clock(u32, bool),
    Restart,
}

/// Answers from one stream of chance, so the engines stay equal only by making the very same calls.
struct Fickle {
    dice: Random,
    guards: Vec<bool>,
    interrupted: bool,
    is_held_still: bool,
    has_written: bool,
    is_leashing: bool,
    acts: u32,
    calls: Vec<Call>,
}

impl Fickle {
    fn status(&mut self) -> Status {
        self.interrupted |= self.dice.roll() < 0.01;
        self.has_written |= self.dice.roll() < 0.1;
        self.is_leashing ^= self.dice.roll() < 0.1;
        self.acts += u32::from(self.dice.roll() < 0.3);
        match self.dice.roll() {
            ..0.5 => Status::Running,
            ..0.78 => Status::Success,
            _ => Status::Failure,
        }
    }

    fn log(&mut self, call: Call) {
        assert!(self.calls.len() < 200_000, "a think hangs");
        self.calls.push(call);
    }
}

impl Agent for Fickle {
    fn start(&mut self, task: u32) -> Status {
        let status = self.status();
        self.log(Call::Start(task, status));
        status
    }
    fn tick(&mut self, task: u32) -> Status {
        let status = self.status();
        self.log(Call::Tick(task, status));
        status
    }
    fn abort(&mut self, task: u32, cause: Cause) {
        self.log(Call::Abort(task, cause));
    }
    fn has_succeeded(&mut self, _: u32) -> bool {
        self.dice.roll() < 0.3
    }
    fn finish(&mut self, task: u32) {
        self.log(Call::Finish(task));
    }
    fn holds(&mut self, guard: u32, ask: Ask) -> bool {
        let holds = &mut self.guards[guard as usize];
        *holds ^= self.dice.roll() < if *holds { 0.12 } else { 0.35 };
        let holds = *holds;
        self.log(Call::Holds(guard, ask, holds));
        holds
    }
    fn score(&mut self, _: u32, _: bool) -> f64 {
        (self.dice.roll() * 4.0).floor()
    }
    fn release(&mut self, guard: u32, outcome: Outcome) {
        self.log(Call::Release(guard, outcome));
    }
    fn admitted(&mut self, guard: u32) {
        self.log(Call::Admitted(guard));
    }
    fn next_item(&mut self, guard: u32) -> bool {
        let has_next = self.dice.roll() < 0.5;
        self.log(Call::NextItem(guard, has_next));
        has_next
    }
    fn number(&self, index: u32) -> f64 {
        index.into()
    }
    fn service_timing(&mut self, service: u32) -> (i64, i64) {
        (service.into(), 2)
    }
    fn serve(&mut self, service: u32) {
        self.interrupted |= self.dice.roll() < 0.01;
        self.log(Call::Serve(service));
    }
    fn entered(&mut self, node: NodeId) {
        self.log(Call::Entered(node));
    }
    fn left(&mut self, node: NodeId, outcome: Outcome) {
        self.log(Call::Left(node, outcome));
    }
    fn roll(&mut self) -> f64 {
        self.dice.roll()
    }
    fn interrupted(&self) -> bool {
        self.interrupted
    }
    fn clear_interrupt(&mut self) {
        self.log(Call::Restart);
        self.interrupted = false;
        self.is_held_still = self.dice.roll() < 0.5;
    }

    fn is_held_still(&self) -> bool {
        self.is_held_still
    }

    fn trial(&mut self, step: Trial) {
        self.log(Call::Trial(step));
    }

    fn tries_again(&mut self, _: u32) -> bool {
        self.dice.roll() < 0.8
    }

    fn acts(&self) -> u32 {
        self.acts
    }

    fn has_written(&self) -> bool {
        self.has_written
    }

    fn is_broken_by_writes(&mut self, _: u32) -> bool {
        self.dice.roll() < 0.3
    }

    fn forget_writes(&mut self) {
        self.has_written = false;
    }

    fn has_clock(&mut self, _: u32) -> bool {
        true
    }

    fn lets_clock_run(&mut self, guard: u32) -> bool {
        self.guards[guard as usize]
    }

    fn run_clock(&mut self, guard: u32, runs: bool) {
        self.log(Call::Clock(guard, runs));
    }

    fn is_leashing(&self) -> bool {
        self.is_leashing
    }
}

struct Grower {
    dice: Random,
    nodes: u32,
    attachments: u32,
    /// Leaves out `Parallel` and inner services, so that bonsai thinks in one tick.
    plain: bool,
}

impl Grower {
    fn below(&mut self, limit: usize) -> usize {
        (self.dice.roll() * limit as f64) as usize
    }

    fn coin(&mut self) -> bool {
        self.below(2) == 0
    }

    fn attachment(&mut self) -> u32 {
        self.attachments += 1;
        self.attachments - 1
    }

    /// A leaf's task is its node's number.
    fn grow(&mut self, levels: u32) -> Shape {
        let id = self.nodes;
        self.nodes += 1;
        let kind = match self.below(if self.plain { 10 } else { 13 }) {
            choice if choice == 0 || levels == 0 => return Shape::new(Kind::Leaf { task: id }, vec![]),
            1 | 2 => Kind::Sequence,
            3..=5 => Kind::Selector,
            6 => [Kind::RandomSelector, Kind::Utility, Kind::Utility][self.below(3)],
            7 => {
                Kind::Loop { again_on: self.coin(), times: [None, Some(0), Some(1), Some(3)][self.below(4)] }
            }
            8 => Kind::Map { success: self.coin(), failure: self.coin() },
            9 => Kind::ForEach { guard: id },
            _ => {
                let all = [
                    Until::AllSucceed,
                    Until::AnySucceeds,
                    Until::FirstEnds,
                    Until::AllEnd,
                    Until::Succeed(2),
                ];
                Kind::Parallel(all[self.below(5)])
            }
        };
        let mut shape = Shape::new(kind, vec![]);
        let count = if shape.wrapper || matches!(kind, Kind::ForEach { .. }) { 1 } else { 1 + self.below(3) };
        shape.children = (0..count).map(|_| self.grow(levels - 1)).collect();
        shape.wrapper |= kind == Kind::Parallel(Until::FirstEnds) && self.coin();
        shape.weight = self.below(4) as f64;
        shape.weight_from = self.coin().then(|| self.below(3) as u32);
        shape.count_from = self.coin().then(|| self.below(3) as u32);
        for child in shape.children.iter_mut().filter(|_| kind == Kind::Utility) {
            child.weight_from = Some(0);
        }
        shape.uninterruptible = self.below(6) == 0;
        shape.spares_own_acts = self.coin();
        for child in
            shape.children.iter_mut().skip(1).filter(|_| id == 0 && matches!(kind, Kind::Parallel(_)))
        {
            child.awaits_reset = self.coin();
        }
        shape.abort =
            [Abort::Never, Abort::Own, Abort::LowerPriority, Abort::Both, Abort::Both][self.below(5)];
        for _ in 0..self.below(3) {
            shape.guards.push(Guard {
                id: self.attachment(),
                steady: self.coin(),
                retries: self.below(4) == 0,
                is_timer: self.below(4) == 0,
            });
        }
        for _ in 0..if self.plain && id > 0 { 0 } else { self.below(5).saturating_sub(2) } {
            let (interval, deviation) = (self.below(30) as i64, self.below(2) as i64 * 5);
            shape.services.push(Service {
                id: self.attachment(),
                interval,
                deviation,
                on_wake: self.coin(),
                varies: self.below(4) == 0,
            });
        }
        shape
    }
}

/// The calls of each think, and last those of a halt.
fn play(tree: &Tree, mut run: Run, guards: u32, seed: u64) -> Vec<(Vec<Call>, Vec<NodeId>)> {
    let guards = vec![true; guards as usize];
    let mut agent = Fickle {
        dice: Random::new(seed, 1),
        guards,
        interrupted: false,
        is_held_still: false,
        has_written: false,
        is_leashing: false,
        acts: 0,
        calls: vec![],
    };
    let mut scratch = Scratch::default();
    let mut thinks = Vec::new();
    for think in 0..=40 {
        if think < 40 {
            let beat = Beat { at: think / 2 * 10, woken: think % 2 == 1, scheduled: think % 2 == 0 };
            run.think(tree, &mut scratch, &mut agent, beat);
            let position = run.position(tree);
            assert_eq!(Run::at(tree, &position).unwrap().position(tree), position);
        } else {
            agent.is_held_still = false;
            run.halt(tree, &mut scratch, &mut agent);
        }
        thinks.push((std::mem::take(&mut agent.calls), run.active(tree)));
    }
    thinks
}

fn has_released(cause: Option<Cause>, calls: &[Call]) -> bool {
    matches!(cause, Some(Cause::GuardFailed { guard }) if calls.contains(&Call::Release(guard, Outcome::Aborted)))
}

/// Holds only if each start has one end, and an abort comes before whatever replaces it.
fn check_pairing(tree: &Tree, thinks: &[(Vec<Call>, Vec<NodeId>)]) {
    let mut active = BTreeSet::new();
    for (calls, reported) in thinks {
        let mut last_cause = None;
        let mut served = BTreeSet::new();
        let mut ticked = BTreeSet::new();
        let mut on_trial_against = None;
        let is_restarting = |place: usize| {
            let is_abort = |call: &&Call| {
                matches!(
                    call,
                    Call::Abort(_, Cause::Interrupt) | Call::Finish(_) | Call::Release(..) | Call::Left(..)
                )
            };
            calls[place..].iter().find(|call| !is_abort(call)) == Some(&Call::Restart)
        };
        for (place, call) in calls.iter().enumerate() {
            match *call {
                Call::Trial(Trial::Begin { below, .. }) => on_trial_against = Some(below),
                Call::Trial(Trial::TookOver) => assert!(!active.contains(&on_trial_against.take().unwrap())),
                Call::Trial(Trial::Passed { .. }) => {
                    assert!(active.contains(&on_trial_against.take().unwrap()))
                }
                _ => {}
            }
            if let Call::Start(id, _) | Call::Entered(id) = *call {
                let parent = tree.node(id).parent;
                assert!(id == 0 || active.contains(&parent), "{id} starts outside its parent");
                let alone = tree.starts_strand(id)
                    || tree.children(parent).all(|c| !active.contains(&c) || on_trial_against == Some(c));
                assert!(alone, "{id} starts before its sibling has ended");
                assert!(active.insert(id), "{id} starts twice");
            }
            match *call {
                Call::Tick(id, _) => assert!(ticked.insert(id), "{id} is ticked twice in a think"),
                Call::Left(id, Outcome::Aborted)
                    if tree.node(id).shield_bit.is_some() && !is_restarting(place) =>
                {
                    assert!(
                        !matches!(last_cause, Some(Cause::GuardFailed { .. } | Cause::Preempted { .. })),
                        "a guard aborts {id}: {calls:?}"
                    );
                }
                _ => {}
            }
            last_cause = match *call {
                Call::Abort(_, cause) => Some(cause),
                // Once the guard's own branch has gone, what a `Parallel` then ends is not the guard's doing.
                Call::Left(id, Outcome::Aborted)
                    if tree.starts_strand(id) && has_released(last_cause, &calls[..place]) =>
                {
                    None
                }
                Call::Release(..) | Call::Left(_, Outcome::Aborted) => last_cause,
                _ => None,
            };
            match *call {
                Call::Start(id, Status::Running) | Call::Tick(id, Status::Running) => {
                    assert!(active.contains(&id))
                }
                Call::Start(id, _)
                | Call::Tick(id, _)
                | Call::Abort(id, _)
                | Call::Finish(id)
                | Call::Left(id, _) => {
                    assert!(active.remove(&id), "{id} ends without a start");
                    assert!(
                        active.range(id..tree.node(id).end).next().is_none(),
                        "{id} leaves a child running"
                    );
                }
                Call::Serve(service) => assert!(served.insert(service), "a service runs twice in a think"),
                _ => {}
            }
        }
        assert!(active.iter().eq(reported));
    }
    assert!(active.is_empty());
}

/// Holds only if a challenger aborts the branch below exactly when it needs to. Returns how many did not.
fn check_trials(tree: &Tree, calls: &[Call]) -> usize {
    let mut passed = 0;
    for (start, call) in calls.iter().enumerate() {
        let &Call::Trial(Trial::Begin { below, end }) = call else { continue };
        let length = calls[start + 1..].iter().position(|call| matches!(call, Call::Trial(_))).unwrap();
        let during = &calls[start + 1..=start + length];
        assert!(!during.iter().any(
            |call| matches!(*call, Call::Abort(id, _) | Call::Left(id, _) if (below..end).contains(&id))
        ));
        let Some(&Call::Entered(challenger)) = during.first() else { continue };
        let is_timer = tree.rival_at(challenger).unwrap().is_timer;
        let expected = match during.last() {
            Some(&Call::Left(id, Outcome::Failure)) if id == challenger => Trial::Passed { succeeded: false },
            Some(&Call::Left(id, Outcome::Success)) if id == challenger && is_timer => {
                Trial::Passed { succeeded: true }
            }
            _ => Trial::Won,
        };
        assert_eq!(calls[start + length + 1], Call::Trial(expected));
        passed += usize::from(expected != Trial::Won);
    }
    passed
}

#[test]
fn random_trees_run_alike_on_both_engines_and_pair_every_start_with_one_end() {
    let mut causes = [0; 4];
    let mut passed = 0;
    let seeds = std::env::var("AGGRO_SEEDS").map_or(0, |count| count.parse().unwrap());
    for seed in 0..seeds.max(3000) {
        let mut grower =
            Grower { dice: Random::new(seed, 0), nodes: 0, attachments: 0, plain: seed % 3 == 0 };
        let shape = grower.grow(2 + seed as u32 % 4);
        let tree = Tree::new(&shape);
        let flat = play(&tree, Run::flat(&tree), grower.attachments, seed);
        let bonsai = play(&tree, Run::bonsai(&tree), grower.attachments, seed);
        for (think, (flat, bonsai)) in flat.iter().zip(&bonsai).enumerate() {
            assert_eq!(flat, bonsai, "seed {seed}, think {think}");
        }
        check_pairing(&tree, &flat);
        passed += flat.iter().map(|(calls, _)| check_trials(&tree, calls)).sum::<usize>();
        for call in flat.iter().flat_map(|(calls, _)| calls) {
            match call {
                Call::Abort(_, Cause::GuardFailed { .. }) => causes[0] += 1,
                Call::Abort(_, Cause::Preempted { .. }) => causes[1] += 1,
                Call::Abort(_, Cause::ParallelEnded { .. }) => causes[2] += 1,
                Call::Abort(_, Cause::Interrupt) => causes[3] += 1,
                _ => {}
            }
        }
    }
    assert!(passed > 200, "too few branches ended at once: {passed}");
    assert!(causes.iter().all(|&count| count > 200), "too few aborts of some kind: {causes:?}");
}
