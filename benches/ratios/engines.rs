//! The fighter tree with cheap leaves: on each engine, and as a hand-written state machine.

use std::time::Instant;

use crate::Side;
use crate::tree::{
    Agent, Ask, Beat, Cause, Guard, Kind, NodeId, Outcome, Run, Scratch, Service, Shape, Status, Tree,
};

pub const NPCS: usize = 10_000;

const INTERVAL: i64 = 200_000_000;
/// Each NPC fights for a tenth of this many thinks, and is then leashed.
const CYCLE: u32 = 500;

#[derive(Clone, Copy, Default)]
struct Body {
    clock: u32,
    dice: u32,
    thinks_left: u32,
    has_threat: bool,
    leashing: bool,
    /// Stands for `FactionAttitude`.
    is_friendly: bool,
    sum: u64,
}

impl Body {
    fn all() -> impl Iterator<Item = Body> {
        let mut dice = crate::random::Random::new(1, 0);
        (0..NPCS as u32).map(move |id| Body {
            clock: (dice.roll() * f64::from(CYCLE)) as u32,
            dice: id,
            is_friendly: id % 100 == 0,
            ..Body::default()
        })
    }

    /// The order within a think does not count: an engine tries a branch before it aborts the one below.
    fn note(&mut self, what: u64) {
        self.sum = self.sum.wrapping_add((u64::from(self.clock) + 1) << (8 * what));
    }

    fn update_threat(&mut self) {
        self.clock = if self.clock + 1 == CYCLE { 0 } else { self.clock + 1 };
        self.has_threat = self.clock < CYCLE / 10;
    }

    fn check_leash(&mut self) {
        self.leashing |= self.clock == CYCLE / 10;
    }

    /// Begins a task that lasts up to `mask` thinks.
    fn begin(&mut self, task: u64, mask: u32) {
        self.note(task);
        self.dice = self.dice.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        self.thinks_left = 1 + (self.dice >> 16 & mask);
    }

    fn is_done(&mut self) -> bool {
        self.thinks_left -= 1;
        self.thinks_left == 0
    }
}

const HOME: u64 = 1;
const FIND: u64 = 2;
const CHASE: u64 = 3;
const STRIKE: u64 = 4;
const PATROL: u64 = 5;
const ABORT: u64 = 6;

trait Leaf {
    fn start(&self, body: &mut Body) -> Status;
    fn tick(&self, body: &mut Body) -> Status;
}

struct Timed<const TASK: u64, const MASK: u32>;

impl<const TASK: u64, const MASK: u32> Leaf for Timed<TASK, MASK> {
    fn start(&self, body: &mut Body) -> Status {
        body.begin(TASK, MASK);
        if TASK == FIND { Status::Success } else { Status::Running }
    }

    fn tick(&self, body: &mut Body) -> Status {
        let done = body.is_done();
        body.leashing &= !(done && TASK == HOME);
        if done { Status::Success } else { Status::Running }
    }
}

type Action = Box<dyn Fn(&mut Body)>;
type Condition = Box<dyn Fn(&Body) -> bool>;

/// Behind pointers, as a real tree's nodes are.
struct Leaves {
    tasks: Vec<Box<dyn Leaf>>,
    guards: Vec<Condition>,
    services: Vec<Action>,
}

impl Leaves {
    fn new() -> Leaves {
        std::hint::black_box(Leaves {
            tasks: vec![
                Box::new(Timed::<HOME, 15>),
                Box::new(Timed::<FIND, 0>),
                Box::new(Timed::<CHASE, 7>),
                Box::new(Timed::<STRIKE, 7>),
                Box::new(Timed::<PATROL, 31>),
            ],
            guards: vec![
                Box::new(|body| body.leashing),
                Box::new(|body| body.has_threat),
                Box::new(|body| !body.is_friendly),
            ],
            services: vec![Box::new(Body::update_threat), Box::new(Body::check_leash)],
        })
    }
}

struct Cheap<'a> {
    leaves: &'a Leaves,
    body: &'a mut Body,
}

impl Agent for Cheap<'_> {
    fn start(&mut self, task: u32) -> Status {
        self.leaves.tasks[task as usize].start(self.body)
    }
    fn tick(&mut self, task: u32) -> Status {
        self.leaves.tasks[task as usize].tick(self.body)
    }
    fn abort(&mut self, _: u32, _: Cause) {
        self.body.note(ABORT);
    }
    fn holds(&mut self, guard: u32, _: Ask) -> bool {
        self.leaves.guards[guard as usize](self.body)
    }
    fn serve(&mut self, service: u32) {
        self.leaves.services[service as usize](self.body);
    }
    fn release(&mut self, _: u32, _: Outcome) {}
    fn entered(&mut self, _: NodeId) {}
    fn left(&mut self, _: NodeId, _: Outcome) {}
    fn roll(&mut self) -> f64 {
        0.0
    }
    fn interrupted(&self) -> bool {
        false
    }
    fn clear_interrupt(&mut self) {}
}

pub struct Treed {
    tree: Tree,
    leaves: Leaves,
    npcs: Vec<(Body, Run)>,
    scratch: Scratch,
    beat: i64,
}

impl Treed {
    pub fn new(run: fn(&Tree) -> Run) -> Treed {
        let leaf = |task| Shape::new(Kind::Leaf { task }, vec![]);
        let branch = |guards: &[u32], children| Shape {
            guards: guards
                .iter()
                .map(|&id| Guard { is_timer: false, id, steady: true, retries: false })
                .collect(),
            ..Shape::new(Kind::Sequence, children)
        };
        let mut root = Shape::new(
            Kind::Selector,
            vec![branch(&[0], vec![leaf(0)]), branch(&[1, 2], vec![leaf(1), leaf(2), leaf(3)]), leaf(4)],
        );
        root.services = (0..2)
            .map(|id| Service { id, interval: INTERVAL, deviation: 0, on_wake: true, varies: false })
            .collect();
        let tree = Tree::new(&root);
        let npcs = Body::all().map(|body| (body, run(&tree))).collect();
        Treed { tree, leaves: Leaves::new(), npcs, scratch: Scratch::default(), beat: 0 }
    }
}

impl Side for Treed {
    fn round(&mut self) -> f64 {
        self.beat += INTERVAL;
        let (started, beat) =
            (Instant::now(), Beat { at: self.beat, woken: std::hint::black_box(false), scheduled: true });
        for (body, run) in &mut self.npcs {
            run.think(&self.tree, &mut self.scratch, &mut Cheap { leaves: &self.leaves, body }, beat);
        }
        started.elapsed().as_secs_f64()
    }

    fn checksum(&self) -> u64 {
        self.npcs.iter().fold(0, |sum, (body, _)| sum.rotate_left(1) ^ body.sum)
    }
}

/// Numbered as its task is among the leaves.
#[derive(Clone, Copy, PartialEq)]
enum State {
    Home = 0,
    Chase = 2,
    Strike = 3,
    Patrol = 4,
    New = 5,
}

/// With `leaves`, it makes the calls that the tree makes, through the same pointers. That is the least
/// that any engine with such leaves could cost.
pub struct Machine {
    npcs: Vec<(Body, State)>,
    leaves: Option<Leaves>,
}

impl Machine {
    pub fn inlined() -> Machine {
        Machine { npcs: Body::all().map(|body| (body, State::New)).collect(), leaves: None }
    }

    pub fn through_pointers() -> Machine {
        Machine { leaves: Some(Leaves::new()), ..Machine::inlined() }
    }
}

fn think(body: &mut Body, state: State) -> State {
    body.update_threat();
    body.check_leash();
    let fights = body.has_threat && !body.is_friendly;
    let outranked = match state {
        State::New | State::Home => false,
        State::Chase | State::Strike => body.leashing || !fights,
        State::Patrol => body.leashing || fights,
    };
    if outranked {
        body.note(ABORT);
    } else if state != State::New && !body.is_done() {
        return state;
    } else if state == State::Chase {
        body.begin(STRIKE, 7);
        return State::Strike;
    }
    body.leashing &= state != State::Home;
    if body.leashing {
        body.begin(HOME, 15);
        State::Home
    } else if fights {
        body.begin(FIND, 0);
        body.begin(CHASE, 7);
        State::Chase
    } else {
        body.begin(PATROL, 31);
        State::Patrol
    }
}

fn think_through(leaves: &Leaves, body: &mut Body, state: State) -> State {
    let ([update_threat, check_leash], [leashing, has_threat, hostile]) =
        (&leaves.services[..], &leaves.guards[..])
    else {
        unreachable!("the fighter has two services and three guards")
    };
    let fights = |body: &Body| has_threat(body) && hostile(body);
    let start = |state: State, body: &mut Body| (leaves.tasks[state as usize].start(body), state).1;
    update_threat(body);
    check_leash(body);
    let outranked = match state {
        State::New | State::Home => false,
        State::Chase | State::Strike => leashing(body) || !fights(body),
        State::Patrol => leashing(body) || fights(body),
    };
    if outranked {
        body.note(ABORT);
    } else if state != State::New && leaves.tasks[state as usize].tick(body) == Status::Running {
        return state;
    } else if state == State::Chase {
        return start(State::Strike, body);
    }
    if leashing(body) {
        start(State::Home, body)
    } else if fights(body) {
        leaves.tasks[1].start(body);
        start(State::Chase, body)
    } else {
        start(State::Patrol, body)
    }
}

impl Side for Machine {
    fn round(&mut self) -> f64 {
        let (started, npcs) = (Instant::now(), self.npcs.iter_mut());
        match &self.leaves {
            None => npcs.for_each(|(body, state)| *state = think(body, *state)),
            Some(leaves) => npcs.for_each(|(body, state)| *state = think_through(leaves, body, *state)),
        }
        started.elapsed().as_secs_f64()
    }

    fn checksum(&self) -> u64 {
        self.npcs.iter().fold(0, |sum, (body, _)| sum.rotate_left(1) ^ body.sum)
    }
}
