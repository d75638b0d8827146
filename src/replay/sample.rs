//! One look at one actor.

use std::sync::Arc;

use super::filter::{Scene, search_terms};
use super::frame::{
    Frame, NodeOutline, NodeRun, NpcSample, Place, Point, Ranges, Sample, ThreatRow, Ties, TreeOutline,
};
use super::marks::control_text;
use super::sampler::{Followed, Sampler, ground};
use crate::base::{Rounded, finite};
use crate::rules::Verdict;
use crate::{ActorId, Bounds, Director, Goal, NodeResult, NpcView, Time};

/// By `NodeResult`. The page knows the same.
const LETTERS: [char; 4] = ['R', 'S', 'F', 'A'];
/// The letter of a node with no result.
pub(super) const UNREACHED: char = '-';

impl<Id: ActorId> Sampler<Id> {
    pub(super) fn sample_actor(&mut self, id: Id, scene: &Scene<Id>) {
        let Scene { director, host, .. } = *scene;
        let Some(followed) = self.followed.get_mut(&id) else { return };
        let actor = followed.serial;
        let npc = director.npc(id).filter(|_| followed.is_watched);
        followed.handle = npc.map(|npc| npc.npc.me);
        followed.count_runs(director, &mut self.frame);
        let npc = npc.map(|npc| (npc, followed.terms_of(npc.definition())));
        let npc = npc.map(|(npc, terms)| Box::new(self.sample_npc(npc, terms, scene)));
        self.frame.samples.push(Sample {
            actor,
            at: host.position(id).and_then(finite).map(|at| ground(director, at.into())),
            radius: host.radius(id),
            faction: director.faction_of(id).map(String::from),
            health: (host.health(id).clamp(0.0, 1.0) * 100.0).ceil() as u8,
            npc,
        });
    }

    fn sample_npc(&mut self, npc: NpcView<Id>, terms: Arc<[String]>, scene: &Scene<Id>) -> NpcSample {
        let director = scene.director;
        let leash = npc.leash();
        let destination = match npc.destination() {
            Some(Goal::Point(at)) => Some(Place::Point(ground(director, at))),
            Some(Goal::Actor(actor)) => self.serial_of(actor, scene).map(Place::Actor),
            None => None,
        };
        NpcSample {
            definition: npc.definition().display_name().into(),
            terms,
            ranges: ranges(npc, scene),
            state: npc.state(),
            target: npc.target().and_then(|target| self.serial_of(target, scene)),
            destination,
            home: ground(director, leash.home()),
            to_go: leash.triggered().map(|_| as_told(leash.distance().into())),
            ties: self.ties(npc, scene),
            threat: self.threat_rows(npc, scene),
            tree: self.outline(npc),
            results: results(npc),
            values: npc.keys().map(|(_, value)| value.map_actor(|id| Some((scene.name)(id)))).collect(),
            why: npc.why(scene.name),
        }
    }

    fn ties(&mut self, npc: NpcView<Id>, scene: &Scene<Id>) -> Ties {
        self.mark_controls(npc);
        Ties {
            controls: npc.controls().map(|(control, end)| control_text(control, end)).collect(),
            owner: npc.owner().and_then(|id| self.serial_of(id, scene)),
            leader: npc.leader().and_then(|id| self.serial_of(id, scene)),
            following: npc.following().and_then(|id| self.serial_of(id, scene)),
        }
    }

    fn threat_rows(&mut self, npc: NpcView<Id>, scene: &Scene<Id>) -> Vec<ThreatRow> {
        let mut rows = Vec::new();
        for challenge in challenges(npc, scene.director.now()) {
            let target = npc.target().filter(|_| challenge.is_held_by_margin);
            let bar = target.map(|target| as_told(npc.threat_of(target) * challenge.margin));
            if let Some(source) = self.serial_of(challenge.source, scene) {
                rows.push(ThreatRow(source, as_told(challenge.value), bar));
            }
        }
        rows
    }

    fn outline(&mut self, npc: NpcView<Id>) -> Arc<TreeOutline> {
        let name = npc.definition().tree().unwrap_or_default();
        let fingerprints = npc.profile.programs().iter().map(|program| program.fingerprint).collect();
        let outline = self.trees.entry((name.into(), fingerprints)).or_insert_with(|| {
            let nodes = npc.nodes().map(|node| NodeOutline {
                label: node.label().into(),
                name: node.name().map(String::from),
                kind: node.kind(),
                parent: node.parent(),
                place: node.location().to_string(),
            });
            let keys = npc.keys().map(|(key, _)| key.into()).collect();
            Arc::new(TreeOutline { name: name.into(), nodes: nodes.collect(), keys })
        });
        outline.clone()
    }
}

impl Followed {
    fn terms_of(&mut self, definition: &crate::Definition) -> Arc<[String]> {
        if !self.terms.iter().eq(search_terms(definition)) {
            self.terms = search_terms(definition).map(String::from).collect();
        }
        self.terms.clone()
    }

    /// Adds what its nodes have done since the last look, if that is being counted.
    pub fn count_runs<Id: ActorId>(&mut self, director: &Director<Id>, frame: &mut Frame) {
        let Some(handle) = self.handle.filter(|_| self.counts.is_some()) else { return };
        let now = director.node_history(handle).into_iter().map(|(_, counts)| counts).collect();
        self.add_runs(now, frame.time, frame);
    }

    /// As [`Followed::count_runs`], for the tree that it had until this moment.
    pub fn count_former_runs<Id: ActorId>(&mut self, director: &Director<Id>, frame: &mut Frame) {
        let Some(handle) = self.handle else { return };
        self.add_runs(director.former_node_counts(handle), frame.time - 1, frame);
        self.counts.iter_mut().for_each(Vec::clear);
    }

    fn add_runs(&mut self, now: Vec<[u32; 4]>, time: i64, frame: &mut Frame) {
        let Some(before) = &mut self.counts else { return };
        // A reload or a restore starts every count again.
        let has_fallen = |(old, new): (&u32, &u32)| new < old;
        if before.len() != now.len() || before.iter().flatten().zip(now.iter().flatten()).any(has_fallen) {
            *before = vec![[0; 4]; now.len()];
        }
        for (node, (old, new)) in before.iter().zip(&now).enumerate() {
            for result in (0..LETTERS.len()).filter(|&result| new[result] > old[result]) {
                let run = NodeRun(time, node, LETTERS[result], new[result] - old[result]);
                frame.node_runs.push((self.serial, run));
            }
        }
        *before = now;
    }

    /// What each node last did, of an NPC that has just left.
    pub fn last_results<Id: ActorId>(&self, director: &Director<Id>) -> Option<String> {
        let history = director.node_history(self.handle?);
        (!history.is_empty()).then(|| history.into_iter().map(|(result, _)| letter(result)).collect())
    }
}

/// One source's claim to be the target.
pub(super) struct Challenge<Id> {
    pub source: Id,
    pub value: f64,
    /// What the target's threat is multiplied by, for a source at this distance.
    pub margin: f64,
    /// False for the target, and where a taunt, a standing or sight decides.
    is_held_by_margin: bool,
}

/// The sources of an NPC's threat, highest first.
pub(super) fn challenges<Id: ActorId>(npc: NpcView<Id>, now: Time) -> Vec<Challenge<Id>> {
    let Some(table) = npc.npc.table() else { return Vec::new() };
    let target_has_fought =
        table.entries.iter().any(|each| Some(each.source) == table.target() && each.has_fought);
    // The view has the host's ids and the table has the distances. The view leaves out the dead.
    let mut entries = table.entries(now).into_iter();
    let mut found = Vec::new();
    for seen in npc.threat() {
        let entry = entries.find(|each| each.value == seen.value && each.last_threat == seen.last_threat);
        let stored = entry.and_then(|entry| table.entries.iter().find(|each| each.source == entry.source));
        let Some(stored) = stored else { continue };
        let is_held_by_margin = match table.verdict(stored.source, now) {
            _ if npc.profile.chooses_target => false,
            Some(Verdict::NeedsMoreThan(_)) => true,
            Some(Verdict::WaitsUntil(_)) => seen.has_fought == target_has_fought,
            _ => false,
        };
        let margin = table.rules().margin_at(stored.distance);
        found.push(Challenge { source: seen.source, value: seen.value, margin, is_held_by_margin });
    }
    found
}

/// The number that `why` would print.
pub(super) fn as_told(value: f64) -> f64 {
    Rounded(value).to_string().replace(',', "").parse().unwrap_or(value)
}

fn ranges<Id: ActorId>(npc: NpcView<Id>, scene: &Scene<Id>) -> Ranges {
    let leash = npc.leash();
    let rules = leash.rules();
    let waypoints = if npc.patrol_mode().walks_points() { npc.waypoints() } else { Vec::new() };
    let senses =
        npc.profile.senses.filter(|senses| senses.field_of_view < 360.0 && npc.state().is_peaceful());
    let facing = scene.host.facing(npc.id()).filter(|degrees| degrees.is_finite()).unwrap_or(npc.npc.heading);
    Ranges {
        aggro: npc.aggro_radius(),
        cone: senses.map(|senses| [facing.round(), senses.field_of_view as f32]),
        leash: rules.can_leash.then_some([rules.soft_radius, rules.radius]),
        waypoints: waypoints.into_iter().map(|at| ground(scene.director, at)).collect(),
        room: room(npc, scene),
    }
}

fn room<Id: ActorId>(npc: NpcView<Id>, scene: &Scene<Id>) -> Vec<Point> {
    let corners = match npc.bounds() {
        Some(&Bounds::Box { min, max }) => vec![min, [max[0], min[1]], max, [min[0], max[1]]],
        Some(Bounds::Polygon(corners)) => corners.clone(),
        None => Vec::new(),
    };
    let up = scene.director.settings().up;
    corners.into_iter().map(|corner| ground(scene.director, up.place(corner))).collect()
}

fn letter(result: Option<NodeResult>) -> char {
    result.map_or(UNREACHED, |result| LETTERS[result as usize])
}

fn results<Id: ActorId>(npc: NpcView<Id>) -> String {
    let last_results = npc.nodes().map(|node| node.last_result().map(|(result, _)| result));
    let mut letters: Vec<char> = last_results.map(letter).collect();
    for node in npc.active_path() {
        letters[node.index()] = letter(Some(NodeResult::Running));
    }
    letters.into_iter().collect()
}
