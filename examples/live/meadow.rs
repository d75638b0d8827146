//! A small game: wolves roam a meadow, and a hero runs rings through it.

use aggro::prelude::*;
use glam::Vec3;

pub const STEP: f32 = 0.05;
const HERO: usize = 0;
const CONTENT: &str = r#"[
    Tree(name: "wolf", root: Selector(services: [UpdateThreat, CheckLeash], children: [
        Sequence(name: "go home", when: [IsLeashing], children: [ReturnToSpawn]),
        Sequence(name: "fight", when: [HasThreat], children: [Attack(ability: "bite"), Wait(seconds: 1)]),
        Patrol(wait_min: 0.5, wait_max: 1),
    ])),
    Npc(name: "wolf", display_name: "Grey Wolf", tree: "wolf", faction: "beasts", abilities: ["bite"],
        patrol: RandomRoam, roam_radius: 600),
]"#;

pub struct Meadow {
    places: Vec<Vec3>,
    walks: Vec<Option<Move<usize>>>,
}

/// The wolves stand in rows of twenty, 20 m apart.
pub fn start(wolves: usize) -> Result<(Meadow, Director<usize>), Box<dyn std::error::Error>> {
    let place = |id: usize| Vec3::new((id % 20) as f32, (id / 20) as f32, 0.0) * 2000.0;
    let mut game = Meadow { places: (0..=wolves).map(place).collect(), walks: vec![None; wolves + 1] };
    let mut settings = Settings::default();
    settings.record = true;
    let mut director = Director::new(Content::from_ron(CONTENT)?, settings)?;
    director.add_player(HERO, "players")?;
    for id in 1..=wolves {
        director.add_npc(&mut game, id, "wolf")?;
    }
    Ok((game, director))
}

pub fn name(id: usize) -> String {
    if id == HERO { "hero".into() } else { format!("wolf {id}") }
}

impl Meadow {
    pub fn tick(&mut self, director: &mut Director<usize>) {
        let angle = director.now().as_secs() as f32 / 8.0;
        self.places[HERO] = Vec3::new(1.5 + angle.sin(), 1.0 - angle.cos(), 0.0) * 4000.0;
        for npc in 0..self.walks.len() {
            let Some(order) = self.walks[npc] else { continue };
            let goal = match order.goal {
                Goal::Point(point) => point.into(),
                Goal::Actor(actor) => self.places[actor],
            };
            self.places[npc] = self.places[npc].move_towards(goal, 650.0 * order.speed_factor * STEP);
            if order.has_arrived(self.places[npc].into(), goal.into()) {
                self.walks[npc] = None;
                director.report_progress(order.ticket, Progress::Done);
            }
        }
        director.tick(self, STEP);
    }
}

impl Movement for Meadow {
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

impl Abilities for Meadow {
    /// The hero hits back at every bite.
    fn activate(&mut self, npc: usize, _: &Activation<usize>, reports: &mut Reports<usize>) -> Progress {
        reports.damage(HERO, npc, 15.0);
        Progress::Done
    }

    fn cancel(&mut self, _: usize, _: Ticket) {}
}

impl Host for Meadow {}
