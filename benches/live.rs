//! What the live view costs a tick of 100,000 NPCs: with no page open, with one that watches 100, and with
//! clients that have stopped reading. `docs/live.md` gives the results.

#[allow(dead_code)]
#[path = "../src/base/random.rs"]
mod random;
#[allow(dead_code)]
#[path = "ratios/zone.rs"]
mod zone;

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Instant;

use aggro::prelude::*;
use aggro::{Event, Live, LiveOptions};
use zone::{Ground, Minds, News, Plan, STEP, Zone};

const NPCS: u32 = 100_000;
/// Long enough for the search to go through every NPC more than once.
const TICKS: usize = 1000;
const CONTENT: &str = r#"[
    Tree(name: "melee", root: Selector(services: [UpdateThreat, CheckLeash], children: [
        Sequence(when: [IsLeashing], children: [ReturnToSpawn]),
        Sequence(when: [HasThreat], children: [FindThreatTarget, MoveToTarget, PlayAbility(ability: "bite")]),
        Patrol(wait_min: 3, wait_max: 3),
    ])),
    Npc(name: "wolf", tree: "melee", faction: "beasts", abilities: ["bite"],
        patrol: Waypoint, patrol_points: [(900, 0, 0), (300, 700, 0), (0, 0, 0)]),
]"#;

/// What `zone.rs` asks of the bench that it is part of.
#[allow(dead_code)]
trait Side {
    fn round(&mut self) -> f64;
    fn checksum(&self) -> u64;
}

struct Watched {
    director: Director<u32>,
    live: Live<u32>,
    events: Vec<Event<u32>>,
    /// The seconds that the last tick spent in the live view.
    cost: f64,
}

impl Minds for Watched {
    type Ticket = Ticket;

    fn tick(&mut self, ground: &mut Ground<Ticket>, news: &[News<Ticket>]) {
        self.director.advance(STEP);
        for &(npc, ticket, avenger) in news {
            self.director.report_progress(ticket, Progress::Done);
            if let Some(player) = avenger {
                self.director.report_damage(player, npc, 10.0);
            }
        }
        self.director.think(ground);
        self.events.clear();
        self.events.extend(self.director.drain_events());

        let started = Instant::now();
        for event in &self.events {
            self.live.note(event);
        }
        // One NPC in a thousand is a "rare", so a search for that finds 100.
        let name = |id| format!("{} {id}", if id < NPCS && id % 1000 == 0 { "rare" } else { "wolf" });
        self.live.record(&self.director, ground, name);
        self.cost = started.elapsed().as_secs_f64();
    }
}

/// Asks for the recording, as a page does, and leaves the answer unread.
fn ask(url: &str) -> TcpStream {
    let (address, query) = url.trim_start_matches("http://").split_once('/').expect("a path");
    let mut stream = TcpStream::connect(address).expect("a connection");
    write!(stream, "GET /recording{query}&search=rare HTTP/1.1\r\nHost: {address}\r\n\r\n")
        .expect("a request");
    stream
}

/// `client` acts between ticks, four times in a second of game time.
fn measure(title: &str, zone: &mut Zone<Watched>, mut client: impl FnMut()) {
    let mut shares = Vec::new();
    let mut whole = 0.0;
    let mut watching = 0.0;
    for tick in 0..TICKS {
        if tick % 5 == 0 {
            client();
        }
        let seconds = zone.tick() - zone.minds.cost;
        shares.push(100.0 * zone.minds.cost / seconds);
        whole += seconds;
        watching += zone.minds.cost;
    }
    shares.sort_by(f64::total_cmp);
    println!(
        "{title}: {:.3}% in all ({:.1} µs on a tick of {:.2} ms), {:.3}% in the median tick",
        100.0 * watching / whole,
        watching * 1e6 / TICKS as f64,
        whole * 1e3 / TICKS as f64,
        shares[TICKS / 2],
    );
}

fn main() {
    let mut options = LiveOptions::default();
    options.address.set_port(0);
    let mut zone = Zone::new(Plan::awake(NPCS), |plan, ground| {
        let content = Content::from_ron(CONTENT).expect("content");
        let mut director = Director::new(content, Settings::default()).expect("settings");
        for id in 0..plan.npcs {
            director.add_npc(ground, id, "wolf").expect("a new id");
        }
        for id in plan.npcs..plan.npcs + plan.players {
            director.add_player(id, "players").expect("a new id");
        }
        let live = Live::start_with("bench", &options).expect("a free port");
        Watched { director, live, events: Vec::new(), cost: 0.0 }
    });
    let url = zone.minds.live.url().to_string();
    for _ in 0..100 {
        zone.tick();
    }

    measure("no page", &mut zone, || {});
    let mut answer = String::new();
    measure("watching 100", &mut zone, || {
        answer.clear();
        ask(&url).read_to_string(&mut answer).expect("an answer");
    });
    assert_eq!(answer.matches(r#""name":"rare "#).count(), 100);
    println!("the window is {} bytes of JSON", answer.len());
    let mut stalled = Vec::new();
    measure("clients that do not read", &mut zone, || stalled.push(ask(&url)));
}
