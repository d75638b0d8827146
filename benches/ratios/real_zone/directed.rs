//! The real zone under a director.

use aggro::prelude::*;
use aggro::{AbilityPhase, Data, EventKind};

use super::game::{self, Daze, Game, Minds, NPCS, News, PLAYERS, RealZone, SEED, STEP};

const TREE: &str = r#"[
    Tree(name: "beast", on: [(signal: Engaged, then: [Emit(name: "alert")])], root: Selector(services: [UpdateThreat, CheckLeash], children: [
        Sequence(when: [IsLeashing], children: [ReturnToSpawn]),
        Sequence(when: [IsDazed], children: [Wait(seconds: 1)]),
        Sequence(when: [HealthBelow(fraction: 0.3)], children: [PlayAbility(ability: "mend")]),
        Sequence(when: [HasThreat, Every(seconds: 6)], children: [PlayAbility(ability: "howl")]),
        Sequence(when: [HasThreat], children: [MoveToTarget, PlayAbility(ability: "bite")]),
        Patrol(wait_min: 2, wait_max: 5),
    ])),
    Npc(name: "roamer", tree: "beast", abilities: ["bite", "howl", "mend"], patrol: RandomRoam, roam_radius: 800),
    Npc(name: "walker", extends: "roamer", patrol: Waypoint, patrol_points: [(900, 0, 0), (300, 700, 0), (0, 0, 0)]),
    FACTIONS
]"#;

/// The game's own guard. It reads lent data, and never allows skipping.
#[derive(serde::Serialize, serde::Deserialize)]
struct IsDazed {}

impl Decorator for IsDazed {
    const NAME: &str = "IsDazed";
    type State = ();

    fn holds(&self, _: &(), cx: &mut Context) -> bool {
        cx.data::<Daze>().is_some_and(|daze| daze.0)
    }
}

fn content() -> Content {
    let definitions = (0..game::MOST_FACTIONS).flat_map(|faction| {
        ["roamer", "walker"]
            .map(|kind| format!(r#"Npc(name: "{kind}{faction}", extends: "{kind}", faction: "f{faction}"),"#))
    });
    let text = TREE.replace("FACTIONS", &String::from_iter(definitions));
    let mut loader = Loader::new();
    loader.registry().decorator::<IsDazed>();
    loader.text("zone.ron", &text).load().expect("content")
}

pub struct Directed(pub Director<u32>);

impl Directed {
    pub fn zone(factions: u32) -> RealZone<Directed> {
        RealZone::new(factions, |game| {
            let mut settings = Settings::default();
            settings.seed = SEED;
            let mut director = Director::new(content(), settings).expect("settings");
            for npc in 0..NPCS {
                let kind = if game::is_roamer(npc) { "roamer" } else { "walker" };
                let name = format!("{kind}{}", game::faction_at(game.places[npc as usize], factions));
                director.add_npc(game, npc, name.as_str()).expect("a new id");
            }
            for player in NPCS..NPCS + PLAYERS {
                director.add_player(player, "players").expect("a new id");
            }
            Directed(director)
        })
    }
}

impl Minds for Directed {
    type Ticket = Ticket;

    fn tick(&mut self, game: &mut Game<Ticket>, news: &[News<Ticket>]) {
        let director = &mut self.0;
        director.advance(if game.tick == 0 { 0.0 } else { STEP });
        for news in news {
            match *news {
                News::Done { ticket, .. } => director.report_progress(ticket, Progress::Done),
                News::Hit { from, to } => _ = director.report_damage(from, to, 10.0),
            }
        }
        director.think(game);
        for event in director.drain_events() {
            let (kind, detail) = summary(&event.kind);
            game.note(event.actor, kind, detail);
        }
    }
}

fn summary(event: &EventKind<u32>) -> (u8, u32) {
    match *event {
        EventKind::State { state, .. } => (b'S', state as u32),
        EventKind::Target { target, .. } => (b'T', target.unwrap_or(NPCS + PLAYERS)),
        EventKind::Ability { phase: AbilityPhase::Start, .. } => (b'A', 0),
        EventKind::Ability { phase: AbilityPhase::End, .. } => (b'A', 1),
        EventKind::Ability { .. } => (b'A', 2),
        EventKind::Emit { .. } => (b'E', 0),
        EventKind::Leash { distance, .. } => (b'L', distance as u32),
        EventKind::ResetBegin => (b'R', 0),
        EventKind::ResetComplete => (b'R', 1),
        _ => (b'?', 0),
    }
}

impl Movement for Game<Ticket> {
    type Id = u32;

    fn position(&self, actor: u32) -> Option<[f32; 3]> {
        Some(self.places[actor as usize].into())
    }

    fn start_move(&mut self, npc: u32, order: &Move<u32>) -> Progress {
        self.walk(npc, order.ticket, order.goal, order.radius, order.speed_factor);
        Progress::Underway
    }

    fn stop(&mut self, npc: u32) {
        self.halt(npc);
    }

    fn teleport(&mut self, npc: u32, to: [f32; 3]) {
        self.places[npc as usize] = to.into();
    }
}

impl Abilities for Game<Ticket> {
    fn activate(&mut self, npc: u32, activation: &Activation<u32>, _: &mut Reports<u32>) -> Progress {
        let ability = match activation.ability.tag() {
            "bite" => game::Ability::Bite,
            "howl" => game::Ability::Howl,
            _ => game::Ability::Mend,
        };
        self.cast(npc, activation.ticket, ability, activation.target.unwrap_or(npc));
        Progress::Underway
    }

    fn cancel(&mut self, npc: u32, _: Ticket) {
        self.halt(npc);
    }
}

impl Host for Game<Ticket> {
    fn health(&self, actor: u32) -> f64 {
        self.health[actor as usize]
    }

    fn restore_health(&mut self, npc: u32, share: f64) {
        self.heal(npc, share);
    }

    fn lend<'a>(&'a self, actor: u32, data: &mut Data<'a>) {
        data.offer(&self.dazes[actor as usize]);
    }
}
