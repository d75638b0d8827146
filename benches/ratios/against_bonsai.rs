//! The whole director against a tree written by hand for bonsai-bt, on the same trivial leaves.

use std::cell::Cell;
use std::time::Instant;

use aggro::bonsai_bt::{self, BT, Behavior, RUNNING, UpdateArgs};
use aggro::prelude::*;
use aggro::{Data, EventFilter};
use serde::{Deserialize, Serialize};

use crate::{Side, assert_same_work, print, race};

const NPCS: u32 = 10_000;
const INTERVAL: f64 = 0.2;
/// Each NPC fights for a tenth of this many thinks.
const CYCLE: u32 = 500;

const CONTENT: &str = r#"[
    Tree(name: "fighter", root: Selector(children: [
        Sequence(when: [IsFighting], children: [Work(job: Chase), Work(job: Strike)]),
        Work(job: Patrol),
    ])),
    Npc(name: "fighter", tree: "fighter"),
]"#;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Job {
    Chase,
    Strike,
    Patrol,
}

/// The game's side of an NPC. The leaves of both trees do nothing but call it.
#[derive(Default)]
struct Body {
    clock: u32,
    dice: Cell<u32>,
    thinks_left: Cell<u32>,
    sum: Cell<u64>,
}

impl Body {
    fn new(id: u32) -> Body {
        Body { clock: id.wrapping_mul(2_654_435_761) % CYCLE, dice: id.into(), ..Body::default() }
    }

    fn step(&mut self) {
        self.clock = (self.clock + 1) % CYCLE;
    }

    fn is_fighting(&self) -> bool {
        self.clock < CYCLE / 10
    }

    fn begin(&self, job: Job) {
        self.sum.set(self.sum.get().rotate_left(3) ^ u64::from(self.clock << 2 | job as u32));
        self.dice.set(self.dice.get().wrapping_mul(1_664_525).wrapping_add(1_013_904_223));
        self.thinks_left.set(1 + (self.dice.get() >> 16 & if job == Job::Patrol { 31 } else { 7 }));
    }

    fn is_done(&self) -> bool {
        self.thinks_left.set(self.thinks_left.get() - 1);
        self.thinks_left.get() == 0
    }
}

fn checksum(bodies: &[Body]) -> u64 {
    bodies.iter().fold(0, |sum, body| sum.rotate_left(1) ^ body.sum.get())
}

#[derive(Clone, Copy)]
enum Act {
    UntilFighting(bool),
    Work(Job),
}

/// Each tree's blackboard is the job that it has begun.
struct ByHand(Vec<Body>, Vec<BT<Act, Option<Job>>>);

impl ByHand {
    fn new() -> ByHand {
        let until = |is_fighting, jobs: &[Job]| {
            let jobs = jobs.iter().map(|&job| Behavior::Action(Act::Work(job)));
            Behavior::While(Box::new(Behavior::Action(Act::UntilFighting(is_fighting))), jobs.collect())
        };
        let phases = vec![until(true, &[Job::Patrol]), until(false, &[Job::Chase, Job::Strike])];
        let tree = Behavior::While(Box::new(Behavior::WaitForever), phases);
        ByHand((0..NPCS).map(Body::new).collect(), (0..NPCS).map(|_| BT::new(tree.clone(), None)).collect())
    }
}

impl Side for ByHand {
    fn round(&mut self) -> f64 {
        self.0.iter_mut().for_each(Body::step);
        let (started, event) = (Instant::now(), bonsai_bt::Event::from(UpdateArgs { dt: INTERVAL as _ }));
        for (body, tree) in self.0.iter().zip(&mut self.1) {
            tree.tick(&event, &mut |args, begun| {
                let is_over = match *args.action {
                    Act::UntilFighting(wanted) => body.is_fighting() == wanted,
                    Act::Work(job) if begun.replace(job).is_none() => {
                        body.begin(job);
                        false
                    }
                    Act::Work(_) => body.is_done(),
                };
                begun.take_if(|_| is_over);
                if is_over { (Status::Success, args.dt) } else { RUNNING }
            });
        }
        started.elapsed().as_secs_f64()
    }

    fn checksum(&self) -> u64 {
        checksum(&self.0)
    }
}

#[derive(Serialize, Deserialize)]
struct IsFighting {}

impl Decorator for IsFighting {
    const NAME: &str = "IsFighting";
    type State = ();

    fn holds(&self, _: &(), cx: &mut Context) -> bool {
        cx.data::<Body>().is_some_and(Body::is_fighting)
    }
}

#[derive(Serialize, Deserialize)]
struct Work {
    job: Job,
}

impl Task for Work {
    const NAME: &str = "Work";
    type State = ();

    fn start(&self, _: &mut (), cx: &mut Context) -> Status {
        cx.data::<Body>().inspect(|body| body.begin(self.job));
        Status::Running
    }

    fn tick(&self, _: &mut (), cx: &mut Context) -> Status {
        if cx.data::<Body>().is_some_and(Body::is_done) { Status::Success } else { Status::Running }
    }
}

pub struct Game(Vec<Body>);

impl Game {
    pub fn new() -> Game {
        Game((0..NPCS).map(Body::new).collect())
    }
}

impl Movement for Game {
    type Id = u32;

    fn position(&self, actor: u32) -> Option<[f32; 3]> {
        Some([actor as f32 * 100.0, 0.0, 0.0])
    }

    fn start_move(&mut self, _: u32, _: &Move<u32>) -> Progress {
        Progress::Failed
    }

    fn stop(&mut self, _: u32) {}

    fn teleport(&mut self, _: u32, _: [f32; 3]) {}
}

impl Abilities for Game {
    fn activate(&mut self, _: u32, _: &Activation<u32>, _: &mut Reports<u32>) -> Progress {
        Progress::Failed
    }

    fn cancel(&mut self, _: u32, _: Ticket) {}
}

impl Host for Game {
    fn lend<'a>(&'a self, actor: u32, data: &mut Data<'a>) {
        data.offer(&self.0[actor as usize]);
    }
}

struct Directed(Game, Director<u32>);

impl Directed {
    fn new() -> Directed {
        let (mut loader, mut settings) = (Loader::new(), Settings::default());
        loader.registry().task::<Work>().decorator::<IsFighting>();
        settings.events = EventFilter::NONE;
        let content = loader.text("fighter.ron", CONTENT).load().expect("content");
        let mut director = Director::new(content, settings).expect("settings");
        let mut game = Game::new();
        for id in 0..NPCS {
            director.add_npc(&mut game, id, "fighter").expect("a new id");
        }
        Directed(game, director)
    }
}

impl Side for Directed {
    fn round(&mut self) -> f64 {
        self.0.0.iter_mut().for_each(Body::step);
        let started = Instant::now();
        self.1.tick(&mut self.0, INTERVAL);
        started.elapsed().as_secs_f64()
    }

    fn checksum(&self) -> u64 {
        checksum(&self.0.0)
    }
}

pub fn measure() {
    let (mut directed, mut by_hand) = (Directed::new(), ByHand::new());
    let [director, bonsai] = race([&mut directed, &mut by_hand], 20);
    assert_same_work(&directed, &by_hand);
    print("hand_bonsai_over_director", bonsai / director);
    print("trivial_think_ns", director * 1e9 / f64::from(NPCS));
    print("hand_bonsai_think_ns", bonsai * 1e9 / f64::from(NPCS));
}
