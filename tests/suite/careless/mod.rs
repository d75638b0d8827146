//! Two directors under careless hosts: calls in any order, bodies that come and go, late tickets, and reloads,
//! restores and transfers at any moment, with level of detail on.

mod host;

use aggro::prelude::*;
use aggro::{Control, Difficulty, EventFilter, LevelOfDetail, Tier};
use glam::Vec3;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::chaos::ITEMS;
use crate::stage::*;
use host::{Careless, Presence};

const PLAYERS: [u32; 2] = [1, 2];
const FAR_AWAY: Vec3 = Vec3::splat(1e6);
/// Each spawn point with its cap.
const POINTS: [(&str, usize); 3] = [("den", 3), ("throne", 1), ("hut", 2)];
const VOLUME_CAP: usize = 3;

/// The two versions differ in two trees and in a schedule.
fn version(second: bool) -> Content {
    let zone = format!(
        r#"SpawnTable(name: "t", entries: [(npc: "scout"), (class: "Crate")]), Zone(name: "z",
        spawn_points: [
            (name: "den", npc: "wild", at: (0, 0, 0), max_instances: 3, pack: "p", respawn_time: {}),
            (name: "hut", npc: "witch", at: (0, 500, 0), max_instances: 2, pack: "p", respawn_time: 4, with: {{"turn": 1}}),
            (name: "throne", npc: "boss", at: (2000, 0, 0), respawn_time: 3, patrol_points: [(0, 0, 0), (900, 0, 0)]),
        ],
        spawn_volumes: [(name: "field", table: "t", min: (0, 0, 0), max: (3000, 3000, 0), max_npcs: {VOLUME_CAP}, spawn_interval: 1)])"#,
        if second { 2 } else { 6 }
    );
    let items = if second {
        ITEMS.replace("seconds: 1,", "seconds: 2,").replace("modulo: 3", "modulo: 2")
    } else {
        ITEMS.into()
    };
    content(&format!("{items}, {zone}"))
}

struct Server {
    director: Director<u32>,
    host: Careless,
}

impl Server {
    fn new(content: &Content, seed: u64, first_id: u32) -> Server {
        let mut settings = Settings::default();
        settings.seed = seed;
        settings.level_of_detail = Some(LevelOfDetail::default());
        settings.events = EventFilter::WARNING;
        settings.check_skips = seed.is_multiple_of(2);
        let mut director = Director::new(content.clone(), settings).unwrap();
        let mut host = Careless::new(Pcg32::seed_from_u64(seed ^ u64::from(first_id)), first_id);
        director.add_zone("z").unwrap();
        for player in PLAYERS {
            host.bodies.insert(player, (Vec3::X * 900.0, Presence::Here));
            director.add_player(player, "players").unwrap();
        }
        Server { director, host }
    }

    fn tick(&mut self, dt: f32) {
        self.host.step(&mut self.director, dt);
        self.director.tick(&mut self.host, dt);
        assert!(self.director.drain_events().all(|event| matches!(event.kind, EventKind::Warning { .. })));
        for (name, cap) in POINTS.into_iter().chain([("field", VOLUME_CAP)]) {
            assert!(self.director.active_count(name) <= cap, "{name} is over its cap");
        }
    }

    fn run(&mut self, seconds: u32) {
        for _ in 0..seconds * 2 {
            self.tick(0.5);
        }
    }

    fn any_body(&self, random: &mut Pcg32) -> u32 {
        *self.host.bodies.keys().nth(random.random_range(0..self.host.bodies.len())).unwrap()
    }

    fn do_anything(&mut self, random: &mut Pcg32, versions: &[Content; 2]) {
        let who = self.any_body(random);
        let other = self.any_body(random);
        let player = PLAYERS[random.random_range(0..2)];
        let content = versions[random.random_range(0..2)].clone();
        let Server { director, host } = self;
        match random.random_range(0..40) {
            0..=2 => _ = director.report_damage(player, who, 20.0),
            3 => _ = director.report_damage(other, who, 20.0),
            4 => _ = director.report_heal(other, who, 20.0),
            5 => _ = director.taunt(who, player, 2.0),
            6 => {
                director.set_standing(player, [Standing::Hidden, Standing::Normal][random.random_range(0..2)])
            }
            7 => _ = director.forget(who),
            8 => _ = director.begin_leash(host, who),
            9 => _ = director.reset(host, who),
            10 => director.report_death(host, who, Some(other)),
            11 => _ = director.revive(player),
            12 if !PLAYERS.contains(&who) => {
                director.remove(host, who);
                host.bodies.remove(&who);
            }
            13 | 14 => {
                let presence = [Presence::Here, Presence::Here, Presence::Away, Presence::Nonsense]
                    [random.random_range(0..4)];
                host.bodies.get_mut(&who).unwrap().1 = presence;
            }
            15 => host.teleport(player, [[900.0, 3000.0, 9000.0, 9e4][random.random_range(0..4)], 0.0, 0.0]),
            16 => host.answer_at_random(director),
            17 => director.set_difficulty(host, Difficulty::new(Tier::Hard, random.random_range(1..4))),
            18 => director.reload(host, content).unwrap(),
            19 => {
                let save = director.save().unwrap();
                *director =
                    Director::restore(host, content, director.settings().clone(), &save, Some).unwrap();
                if random.random_bool(0.5) {
                    // This says that the host has forgotten its casts.
                    host.casts.clear();
                    director.resend_requests(host);
                }
            }
            20 => _ = director.spawn_now(host, "den"),
            21 => _ = director.advance(random.random_range(0.0..8.0)),
            22 => director.signal(who, "help", Some(other), None),
            23 => _ = director.set_key(who, "pause", aggro::Value::Float(random.random_range(-1.0..3.0))),
            24 => director.set_control(
                who,
                [Control::Stunned, Control::Feared, Control::Rooted][random.random_range(0..3)],
                2.0,
            ),
            25 => director.clear_control(who, Control::Stunned),
            _ => self.tick(0.15),
        }
    }

    fn send_one_to(&mut self, other: &mut Server, random: &mut Pcg32) {
        let who = self.any_body(random);
        let Ok(transfer) = self.director.hand_over(&mut self.host, who) else { return };
        other.host.bodies.insert(who, self.host.bodies.remove(&who).unwrap());
        other.director.take_over(&mut other.host, who, &transfer, Some).unwrap();
    }

    /// With an honest host and no players, everything must come right.
    fn check_that_it_recovers(&mut self) {
        self.host.is_reformed = true;
        for (id, body) in &mut self.host.bodies {
            *body = (if PLAYERS.contains(id) { FAR_AWAY } else { body.0 }, Presence::Here);
        }
        for player in PLAYERS {
            self.director.report_death(&mut self.host, player, None);
        }
        // Its abilities hurt no one now, so a fight between two NPCs would never end.
        for &id in self.host.bodies.keys() {
            self.director.forget(id);
        }
        self.run(60);
        for (name, cap) in POINTS {
            assert_eq!(self.director.active_count(name), cap, "{name} has lost a slot");
        }
        assert_eq!(self.director.active_count("field"), 0);

        let living = self.director.npcs().filter(|npc| npc.state() != NpcState::Dead);
        for id in Vec::from_iter(living.map(|npc| npc.id())) {
            let Some(npc) = self.director.npc(id) else { continue };
            assert!(npc.state().is_peaceful(), "{npc:?} is stuck");
            self.host.teleport(PLAYERS[0], npc.position());
            self.run(1);
            assert!(self.director.npc(id).is_none_or(|npc| !npc.is_asleep()), "{id} never wakes");
        }
        for id in Vec::from_iter(self.host.bodies.keys().copied()) {
            self.director.remove(&mut self.host, id);
        }
        assert_eq!(self.director.npcs().count(), 0);
        assert!(self.host.moves.is_empty(), "a move never ends");
        assert!(self.host.casts.is_empty(), "a cast never ends");
    }
}

#[test]
fn every_move_and_cast_ends_once_and_no_npc_is_stuck_and_no_slot_is_lost() {
    let versions = [false, true].map(version);
    for seed in 0..seeds(30).into() {
        println!("seed {seed}");
        let mut random = Pcg32::seed_from_u64(seed);
        let mut servers = [1000, 500_000].map(|first_id| Server::new(&versions[0], seed, first_id));
        for _ in 0..random.random_range(50..900) {
            if random.random_bool(0.5) {
                servers.reverse();
            }
            let [one, other] = &mut servers;
            if random.random_bool(0.03) {
                one.send_one_to(other, &mut random);
            } else {
                one.do_anything(&mut random, &versions);
            }
        }
        for server in &mut servers {
            // Nothing that is live now may be left so, whatever the host goes on to answer.
            if seed % 3 == 0 {
                for id in Vec::from_iter(server.director.npcs().map(|npc| npc.id())) {
                    server.director.remove(&mut server.host, id);
                }
                assert!(server.host.moves.is_empty(), "a move outlives its NPC");
                assert!(server.host.casts.is_empty(), "a cast outlives its NPC");
            }
            server.check_that_it_recovers();
        }
    }
}
