//! Reads format version 1, and converts it to the present format.
//!
//! Version 1 was the first release's own structs, written out by serde. A transfer has their type names too,
//! so the names here, of types as of fields, are part of the format.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroU32;
use std::sync::Arc;

use glam::Vec3;
use serde::Deserialize;

use super::envelope::{corrupt, write};
use super::format::*;
use crate::base::Random;
use crate::director::groups::Relation;
use crate::director::spawners::Running as LiveSpawner;
use crate::npc::{ActorKind, Interrupt, Life, Pace, Program};
use crate::rules::Retreat;
use crate::syntax::Remap;
use crate::tree::Position;
use crate::{
    Actor, Content, Difficulty, Error, Goal, NpcState, PatrolMode, Placement, Progress, Spawner, Standing,
    ThreatTable, Time, Value,
};

#[derive(Deserialize)]
struct State {
    clock: Clock,
    thought_at: Time,
    difficulty: Difficulty,
    births: u64,
    actors: Vec<(Record, Option<Arc<str>>)>,
    resting: Vec<(Time, u32)>,
    npcs: Vec<WholeNpc>,
    routes: BTreeMap<String, Vec<Point>>,
    spawners: Spawners,
}

#[derive(Deserialize)]
struct Clock {
    now: Time,
    carry: f64,
}

#[derive(Deserialize)]
struct Record {
    generation: NonZeroU32,
    life: Life,
    part: ActorKind,
    present: bool,
    at: Point,
    marks: Option<Marks>,
}

#[derive(Deserialize)]
struct Marks {
    multiplier: Option<f64>,
    standing: Standing,
    redirect: Option<(Actor, f64, Time)>,
    hurt_player: Option<(Actor, Time)>,
}

#[derive(Deserialize)]
struct Spawners {
    running: BTreeMap<u64, Running>,
    requests: BTreeMap<u64, Request>,
    zones: BTreeSet<String>,
    counter: u64,
}

#[derive(Deserialize)]
struct Running {
    spec: Spawner,
    dice: Random,
    members: Vec<Actor>,
    queue: Vec<(Time, Option<String>)>,
    next_round: Option<Time>,
    waves: u64,
}

#[derive(Deserialize)]
struct Request {
    placement: Placement,
    class: Option<String>,
    spawner: Option<u64>,
    summoner: Option<Actor>,
}

#[derive(Deserialize)]
struct Parcel {
    now: Time,
    faction: Option<Arc<str>>,
    actors: Vec<Actor>,
    luggage: String,
}

#[derive(Deserialize)]
struct Luggage(Option<(WholeNpc, Option<Marks>)>);

#[derive(Deserialize)]
#[serde(rename = "SavedNpc")]
struct WholeNpc {
    definition: String,
    npc: Npc,
    keys: BTreeMap<String, Value>,
    tree: u64,
    cells: Vec<i64>,
    states: BTreeMap<u64, String>,
    running: Vec<Arc<str>>,
}

#[derive(Deserialize)]
struct Npc {
    me: Actor,
    at: Vec3,
    state: NpcState,
    pace: Pace,
    woken: bool,
    roves: bool,
    interrupt: Option<Interrupt>,
    patrol: Option<PatrolMode>,
    state_key: NpcState,
    has_threat_key: bool,
    target: Option<Actor>,
    target_key: Option<Actor>,
    fight: Option<Fight>,
    order: Option<Order>,
    post: Option<Post>,
    anchor: Vec3,
    facing: f32,
    home: Vec3,
    patrol_index: i64,
    level: u32,
    scaled_at: Difficulty,
    tickets: u32,
    dice: Random,
}

#[derive(Deserialize)]
struct Post {
    patrol_points: Option<Arc<[Point]>>,
    roam_radius: Option<f32>,
    route: Option<Arc<[Vec3]>>,
    pack: Option<Arc<str>>,
    difficulty: Option<Difficulty>,
    summoner: Option<Actor>,
    own_faction: bool,
}

#[derive(Deserialize)]
struct Order {
    serial: u32,
    owner: u32,
    goal: Goal<Actor>,
    radius: f32,
    speed_factor: f32,
    progress: Progress,
    sent: bool,
    homing: bool,
}

#[derive(Deserialize)]
struct Cast {
    serial: u32,
    owner: Option<u32>,
    tag: Arc<str>,
    target: Option<Actor>,
    progress: Progress,
}

/// The serde forms of the table and the retreat are public, so they still read as they did.
#[derive(Deserialize)]
struct Fight {
    table: ThreatTable<Actor>,
    highest: Option<Actor>,
    retreat: Option<Retreat>,
    tended_at: Time,
    only_hidden_since: Option<Time>,
    unreachable: Vec<(Actor, Time)>,
    blocked_since: Option<Time>,
    casts: Vec<Cast>,
    summons: Vec<Actor>,
    in_sight: Vec<Actor>,
    answered_call: bool,
}

pub(super) fn read_director(text: &str, content: &Content) -> Result<SavedDirector, Error> {
    let state: State = Remap::none().read(text).map_err(corrupt)?;
    let mut definitions = Vec::new();
    let mut npcs = Vec::new();
    for whole in state.npcs {
        let (definition, npc) = whole.convert(definitions.len() as u32, content);
        definitions.push(definition);
        npcs.push(npc);
    }
    let actor = |(record, faction): (Record, _)| SavedActor {
        generation: record.generation,
        kind: record.part,
        life: record.life,
        at: record.at,
        absent: !record.present,
        faction,
        modifiers: record.marks.map(Marks::convert),
    };
    Ok(SavedDirector {
        now: state.clock.now,
        carry: state.clock.carry,
        last_tick: state.thought_at,
        difficulty: state.difficulty,
        seeds_given: state.births,
        definitions,
        actors: state.actors.into_iter().map(actor).collect(),
        npcs,
        spawners: state.spawners.convert(state.routes, content),
        resting_slots: state.resting,
        waiting: Vec::new(),
        absent_links: Vec::new(),
        packs: Vec::new(),
        warned: BTreeMap::new(),
        world_keys: BTreeMap::new(),
        next_sleeper: 0,
    })
}

pub(super) fn read_transfer(text: &str, content: &Content) -> Result<TransferHeader, Error> {
    let parcel: Parcel = Remap::none().read(text).map_err(corrupt)?;
    let Luggage(contents) = Remap::none().read(&parcel.luggage).map_err(corrupt)?;
    let (whole, marks) = contents.ok_or_else(|| corrupt("it holds no NPC"))?;
    let (definition, npc) = whole.convert(0, content);
    let summoner =
        npc.assignment.iter().filter_map(|own| own.summoner).map(|other| (Relation::Summoner, other));
    let summons = npc.fight.iter().flat_map(|fight| &fight.summons).map(|&other| (Relation::Summons, other));
    let mut links = Vec::new();
    for (relation, other) in summoner.chain(summons) {
        if let Some(place) = parcel.actors.iter().position(|&each| each == other) {
            links.push(SavedLink { npc: npc.me, relation, other: place as u32, waits_until: None });
        }
    }
    let body = TransferBody {
        definition,
        npc,
        faction: parcel.faction,
        modifiers: marks.map(Marks::convert),
        links,
    };
    Ok(TransferHeader { now: parcel.now, actors: parcel.actors, body: write(&body)? })
}

impl WholeNpc {
    /// The hashes of version 1 mean something only beside the content, so they are matched up here.
    fn convert(self, definition: u32, content: &Content) -> (SavedDefinition, SavedNpc) {
        let no_tree = Program::default();
        let tree = content.definition(&self.definition).and_then(|definition| definition.tree());
        let program = tree.and_then(|tree| content.0.programs.get(tree)).map_or(&no_tree, |program| program);
        let is_same_tree = self.tree == program.v1_fingerprint;
        let position = Position::from_v1_cells(&program.tree, &self.cells).filter(|_| is_same_tree);
        let mut run = SavedRun::at(position.unwrap_or_default());
        run.tasks = self.running;
        for plan in &program.states {
            run.states.extend(self.states.get(&plan.v1_identity).map(|text| (plan.identity, text.clone())));
        }
        let npc = self.npc;
        let saved = SavedNpc {
            home: Some(npc.home.into()),
            home_follows: npc.roves,
            facing: npc.facing,
            pace: npc.pace,
            woken: npc.woken,
            interrupt: npc.interrupt,
            patrol: npc.patrol,
            patrol_index: npc.patrol_index,
            state_key: Some(npc.state_key),
            has_threat_key: npc.has_threat_key,
            target: npc.target,
            target_key: npc.target_key,
            keys: self.keys,
            scaled_at: npc.scaled_at,
            tickets: npc.tickets,
            order: npc.order.map(Order::convert),
            assignment: npc.post.map(Post::convert),
            fight: npc.fight.map(Fight::convert),
            ..SavedNpc::bare(
                npc.me,
                definition,
                npc.state,
                npc.at.into(),
                npc.anchor.into(),
                npc.level,
                npc.dice,
                run,
            )
        };
        let tree = is_same_tree.then_some(program.fingerprint);
        (SavedDefinition { name: self.definition, tree, loadout: None }, saved)
    }
}

impl Spawners {
    /// Version 1 does not say what came from a zone, so the content's zones are taken to be as they were.
    fn convert(self, routes: BTreeMap<String, Vec<Point>>, content: &Content) -> SavedSpawners {
        let mut saved = SavedSpawners { counter: self.counter, ..SavedSpawners::bare() };
        let zones = || self.zones.iter().filter_map(|name| content.0.zones.get(name));
        for (name, points) in routes {
            let from_zone = zones().any(|zone| zone.routes.get(&name) == Some(&points));
            saved.routes.insert(name, SavedRoute { points, from_zone });
        }
        for name in &self.zones {
            let spawners = content.0.zones.get(name).into_iter().flat_map(|zone| zone.spawners());
            saved.zones.insert(name.clone(), spawners.map(|spawner| spawner.name().into()).collect());
        }
        for (number, Running { spec, dice, members, queue, next_round, waves }) in self.running {
            let timers =
                queue.into_iter().map(|(due, npc)| SavedTimer { npc, ..SavedTimer::bare(due) }).collect();
            let cap = LiveSpawner::cap_of(&spec, content);
            saved.running.insert(
                number,
                SavedSpawner { members, timers, next_round, waves, ..SavedSpawner::bare(spec, cap, dice) },
            );
        }
        for (ticket, Request { placement, class, spawner, summoner }) in self.requests {
            saved
                .requests
                .insert(ticket, SavedRequest { class, spawner, summoner, ..SavedRequest::bare(placement) });
        }
        saved
    }
}

impl Marks {
    fn convert(self) -> SavedModifiers {
        let Marks { multiplier, standing, redirect, hurt_player } = self;
        SavedModifiers { multiplier, standing, redirect, hurt_player, ..SavedModifiers::bare() }
    }
}

impl Order {
    fn convert(self) -> SavedMove {
        let Order { serial, owner, goal, radius, speed_factor, progress, sent, homing } = self;
        SavedMove {
            serial,
            task: owner,
            goal,
            radius,
            speed: speed_factor,
            progress,
            unsent: !sent,
            homing,
            stirred_at: None,
        }
    }
}

impl Post {
    fn convert(self) -> SavedAssignment {
        let Post { patrol_points, roam_radius, route, pack, difficulty, summoner, own_faction } = self;
        SavedAssignment {
            patrol_points,
            roam_radius,
            route,
            pack,
            difficulty,
            summoner,
            own_faction,
            ..SavedAssignment::bare()
        }
    }
}

impl Fight {
    fn convert(self) -> SavedFight {
        let cast = |Cast { serial, owner, tag, target, progress }| SavedCast {
            task: owner,
            target,
            ..SavedCast::bare(serial, tag, progress)
        };
        SavedFight {
            highest: self.highest,
            retreat: self.retreat.as_ref().map(SavedRetreat::of),
            only_hidden_since: self.only_hidden_since,
            unreachable: self.unreachable,
            blocked_since: self.blocked_since,
            casts: self.casts.into_iter().map(cast).collect(),
            summons: self.summons,
            in_sight: self.in_sight,
            answered_call: self.answered_call,
            // It did not keep the time of the pull, and this is the nearest that it has.
            engaged_at: Some(self.tended_at),
            ..SavedFight::bare(SavedTable::of(&self.table), self.tended_at)
        }
    }
}
