//! A game of its own as the host, in metres with Y up.

use aggro::prelude::*;
use glam::Vec3;

const PLAYER: usize = 0;
const BOAR: usize = 1;
const STEP: f32 = 1.0 / 30.0;
const CONTENT: &str = r#"[
    Units(per_metre: 1, up: Y),
    Tree(name: "boar", root: Selector(services: [UpdateThreat, CheckLeash], children: [
        Sequence(when: [IsLeashing], children: [ReturnToSpawn]),
        Sequence(when: [HasThreat], children: [MoveToTarget, PlayAbility(ability: "gore"), Wait(seconds: 2)]),
        Patrol,
    ])),
    Npc(name: "boar", tree: "boar", faction: "beasts", abilities: ["gore"], leash: (radius: 20)),
]"#;

struct Game {
    places: [Vec3; 2],
    walks: [Option<Move<usize>>; 2],
}

impl Movement for Game {
    type Id = usize;

    fn position(&self, actor: usize) -> Option<[f32; 3]> {
        self.places.get(actor).map(Vec3::to_array)
    }

    fn start_move(&mut self, npc: usize, order: &Move<usize>) -> Progress {
        self.walks[npc] = Some(*order);
        Progress::Underway
    }

    fn stop(&mut self, npc: usize) {
        self.walks[npc] = None;
    }

    fn teleport(&mut self, npc: usize, to: [f32; 3]) {
        self.places[npc] = to.into();
    }
}

impl Abilities for Game {
    fn activate(
        &mut self,
        npc: usize,
        activation: &Activation<usize>,
        reports: &mut Reports<usize>,
    ) -> Progress {
        let Some(target) = activation.target else { return Progress::Failed };
        reports.damage(npc, target, 15.0);
        Progress::Done
    }

    fn cancel(&mut self, _: usize, _: Ticket) {}
}

// Sight, health, spawning and the rest have defaults.
impl Host for Game {}

impl Game {
    fn walk(&mut self, npc: usize, director: &mut Director<usize>) {
        let Some(order) = self.walks[npc] else { return };
        let goal = match order.goal {
            Goal::Point(point) => point.into(),
            Goal::Actor(actor) => self.places[actor],
        };
        self.places[npc] = self.places[npc].move_towards(goal, 6.0 * order.speed_factor * STEP);
        if order.has_arrived(self.places[npc].into(), goal.into()) {
            director.report_progress(order.ticket, Progress::Done);
        }
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut game = Game { places: [Vec3::new(0.0, 0.0, 8.0), Vec3::ZERO], walks: [None; 2] };
    let mut director = Director::new(Content::from_ron(CONTENT)?, Settings::default())?;
    director.add_player(PLAYER, "players")?;
    director.add_npc(&mut game, BOAR, "boar")?;

    while director.now().as_secs() < 20.0 {
        if director.now().as_secs() > 4.0 {
            game.places[PLAYER].z += 5.0 * STEP;
        }
        game.walk(BOAR, &mut director);
        director.tick(&mut game, STEP);
        for event in director.drain_events() {
            println!("{:>5.2} s  {:?}", event.time.as_secs(), event.kind);
        }
    }
    Ok(())
}
