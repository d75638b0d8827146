//! Records a director as it runs, and writes one HTML page that plays it back.

mod film;
mod tracks;

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;

use crate::figure::Figure;
use crate::{
    ActorId, Director, Event, EventKind, Goal, Host, NodeResult, NpcState, NpcView, SwitchReason, Time, Value,
};
use film::{Film, Life, Mark, Mind, Place, TreeSheet};

const SCRIPTS: [&str; 7] = [
    include_str!("page/film.js"),
    include_str!("page/dom.js"),
    include_str!("page/map.js"),
    include_str!("page/timeline.js"),
    include_str!("page/chart.js"),
    include_str!("page/panel.js"),
    include_str!("page/main.js"),
];

/// Seconds between looks at every actor. One that has an event is also looked at then.
const INTERVAL: f64 = 0.2;

/// Records any host's director for a replay page. Needs the `replay` feature.
///
/// For the tree and the "why" text in full, turn on [`Settings::record`](crate::Settings::record) and
/// [`EventFilter::TRACE`](crate::EventFilter::TRACE). It holds everything in memory.
///
/// ```
/// # fn play(director: &mut aggro::Director<u32>, game: &mut impl aggro::Host<Id = u32>) {
/// let mut recorder = aggro::Recorder::new("Gate fight");
/// for _ in 0..600 {
///     director.tick(game, 0.05);
///     director.drain_events().for_each(|event| recorder.note(&event));
///     recorder.record(director, game, |id| format!("actor {id}"));
/// }
/// let page = recorder.to_html();
/// # }
/// ```
pub struct Recorder<Id> {
    film: Film,
    obstacles: Vec<(Vec3, Vec3)>,
    /// The place in the film of each actor that is in the director.
    lives: BTreeMap<Id, usize>,
    /// The place in the film of each tree, by name and fingerprint.
    trees: BTreeMap<(String, u64), usize>,
    events: Vec<Event<Id>>,
    next_look: Time,
}

impl<Id: ActorId> Recorder<Id> {
    /// A recorder for a page with this title.
    pub fn new(title: &str) -> Self {
        let film = Film::new(title);
        let (lives, trees) = (BTreeMap::new(), BTreeMap::new());
        Recorder { film, obstacles: Vec::new(), lives, trees, events: Vec::new(), next_look: Time::LONG_AGO }
    }

    /// Draws a box on the map, by two opposite corners.
    pub fn add_obstacle(&mut self, corner: [f32; 3], opposite: [f32; 3]) {
        self.obstacles.push((corner.into(), opposite.into()));
    }

    /// Takes in one of the director's events. Call it for each, before [`Recorder::record`].
    pub fn note(&mut self, event: &Event<Id>) {
        if !matches!(event.kind, EventKind::Threat { .. }) {
            self.events.push(event.clone());
        }
    }

    /// Looks at the director after a tick. `name` says what to call each actor.
    pub fn record(
        &mut self,
        director: &Director<Id>,
        host: &impl Host<Id = Id>,
        name: impl Fn(Id) -> String,
    ) {
        let (now, events) = (director.now(), std::mem::take(&mut self.events));
        self.film.reach(now);
        let mut wanted: BTreeSet<Id> = events.iter().map(|event| event.actor).collect();
        if now >= self.next_look {
            self.next_look = now.after(INTERVAL);
            self.film.survey(director, self.obstacles.drain(..));
            wanted.extend(director.actors().map(|(id, _)| id).chain(director.npcs().map(|npc| npc.id())));
            wanted.extend(self.lives.keys());
        }
        let known: Vec<Id> = wanted.iter().copied().filter(|&id| director.contains(id)).collect();
        for &id in &known {
            self.life(id, director, &name);
        }
        events.iter().for_each(|event| self.mark(event, &name));
        known.into_iter().for_each(|id| self.look_at(id, director, host, &name));
        for id in wanted.into_iter().filter(|&id| !director.contains(id)) {
            self.lives
                .remove(&id)
                .into_iter()
                .for_each(|life| self.film.actors[life].gone = Some(self.film.end));
        }
    }

    /// The page: one file that opens offline.
    pub fn to_html(&self) -> String {
        // With no `<` in it, no text of the user's can end the script element.
        let data = serde_json::to_string(&self.film).unwrap_or_default().replace('<', "\\u003c");
        let is_code = |line: &&str| !line.starts_with("import ");
        let lines = SCRIPTS.iter().flat_map(|script| script.lines()).filter(is_code);
        let script: String =
            lines.flat_map(|line| [line.strip_prefix("export ").unwrap_or(line), "\n"]).collect();
        include_str!("page/index.html")
            .replacen("/* style */", include_str!("page/style.css"), 1)
            .replacen("/* script */", &script, 1)
            .replacen("\"film goes here\"", &data, 1)
    }

    /// The actor's place in the film, where it is entered if it is new.
    fn life(&mut self, id: Id, director: &Director<Id>, name: &dyn Fn(Id) -> String) -> usize {
        *self.lives.entry(id).or_insert_with(|| {
            let player =
                director.npc(id).is_none() && director.actors().any(|(each, player)| each == id && player);
            self.film.actors.push(Life { name: name(id), player, born: self.film.end, ..Life::default() });
            self.film.actors.len() - 1
        })
    }

    fn mark(&mut self, event: &Event<Id>, name: &dyn Fn(Id) -> String) {
        let Some(&actor) = self.lives.get(&event.actor) else { return };
        let (kind, text) = match &event.kind {
            EventKind::State { state: NpcState::Combat } => ("pull", "is pulled".into()),
            EventKind::Taunt { source } => ("taunt", format!("is taunted by {}", name(*source))),
            EventKind::Target { old: Some(_), target: Some(new), reason }
                if *reason != SwitchReason::Taunt =>
            {
                ("switch", format!("turns to {}", name(*new)))
            }
            EventKind::Leash { reason, .. } => ("leash", format!("leashes ({reason:?})")),
            EventKind::Death { by } => {
                ("death", by.map_or("dies".into(), |by| format!("is killed by {}", name(by))))
            }
            _ => return,
        };
        self.film.marks.push(Mark(self.film.end, kind, actor, self.film.words.index(text)));
    }

    fn look_at(
        &mut self,
        id: Id,
        director: &Director<Id>,
        host: &impl Host<Id = Id>,
        name: &dyn Fn(Id) -> String,
    ) {
        let (index, now, tolerance) =
            (self.life(id, director, name), self.film.end, f64::from(self.film.metre) * 0.02);
        let faction = director.faction_of(id).map(|faction| self.film.words.index(faction.into()));
        let at = host.position(id).and_then(crate::space::finite).map(|at| self.film.ground(at.into()));
        let life = &mut self.film.actors[index];
        at.into_iter().for_each(|at| life.path.push(now, at, tolerance));
        life.faction.push(now, faction);
        life.health.push(now, (host.health(id).clamp(0.0, 1.0) * 100.0).ceil() as u8);
        life.radius = host.radius(id);
        if let Some(npc) = director.npc(id) {
            let mut mind = life.mind.take().unwrap_or_default();
            self.read_body(&mut mind, npc, director, name);
            self.read_tree(&mut mind, npc, name);
            self.film.actors[index].mind = Some(mind);
        }
    }

    fn read_body(
        &mut self,
        mind: &mut Mind,
        npc: NpcView<Id>,
        director: &Director<Id>,
        name: &dyn Fn(Id) -> String,
    ) {
        let (now, leash) = (self.film.end, npc.leash());
        let destination = npc.destination().map(|goal| match goal {
            Goal::Point(at) => Place::Point(self.film.ground(at)),
            Goal::Actor(quarry) => Place::Actor(self.life(quarry, director, name)),
        });
        mind.definition = npc.definition().display_name().into();
        mind.aggro = npc.aggro_radius();
        mind.leash = leash.rules().can_leash.then_some([leash.rules().soft_radius, leash.rules().radius]);
        if npc.patrol_mode().walks_points() {
            mind.waypoints = npc.waypoints().into_iter().map(|at| self.film.ground(at)).collect();
        }
        mind.state.push(now, npc.state());
        mind.target.push(now, npc.target().map(|target| self.life(target, director, name)));
        mind.destination.push(now, destination);
        mind.home.push(now, self.film.ground(leash.home()));
        let threat = npc
            .threat()
            .into_iter()
            .map(|entry| (Some(self.life(entry.source, director, name)), entry.value));
        mind.threat.push(now, threat.chain(npc.switch_threshold().map(|bar| (None, bar))).collect());
    }

    fn read_tree(&mut self, mind: &mut Mind, npc: NpcView<Id>, name: &dyn Fn(Id) -> String) {
        let (film, program) = (&mut self.film, &npc.profile.program);
        let tree = *self.trees.entry((program.name.clone(), program.fingerprint)).or_insert_with(|| {
            film.trees.push(TreeSheet::of(npc));
            film.trees.len() - 1
        });
        let mut results: Vec<u8> =
            npc.nodes().map(|node| letter(node.last_result().map(|(result, _)| result))).collect();
        npc.active_path().for_each(|node| results[node.index()] = b'R');
        mind.tree.push(film.end, tree);
        mind.results.push(film.end, film.words.index(String::from_utf8_lossy(&results).into()));
        let keys = npc.keys().map(|(key, value)| film.words.pair(key.into(), shown(value, name))).collect();
        mind.keys.push(film.end, film.words.list(keys));
        let why = npc.why(name);
        for (track, reasons) in mind.why.iter_mut().zip([&*why.target, &why.branch, why.abort.as_slice()]) {
            let place =
                |reason: &crate::Reason| reason.location.as_ref().map_or(String::new(), ToString::to_string);
            let lines =
                reasons.iter().map(|reason| film.words.pair(reason.text.clone(), place(reason))).collect();
            track.push(film.end, film.words.list(lines));
        }
    }
}

fn letter(result: Option<NodeResult>) -> u8 {
    match result {
        None => b'-',
        Some(NodeResult::Running) => b'R',
        Some(NodeResult::Success) => b'S',
        Some(NodeResult::Failure) => b'F',
        Some(NodeResult::Aborted) => b'A',
    }
}

fn shown<Id>(value: Value<Id>, name: &dyn Fn(Id) -> String) -> String {
    match value {
        Value::Bool(truth) => truth.to_string(),
        Value::Int(whole) => whole.to_string(),
        Value::Float(number) => Figure(number).to_string(),
        Value::Text(text) => text.to_string(),
        Value::Vector(at) => crate::figure::place(at),
        Value::Actor(actor) => actor.map_or("no one".into(), name),
    }
}
