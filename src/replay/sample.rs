//! One sample of one actor, added to its tracks.

use super::Recorder;
use super::film::{NpcTracks, Place, TreeOutline};
use crate::base::format::Rounded;
use crate::{ActorId, Director, Goal, Host, NodeResult, NpcView, Value};

impl<Id: ActorId> Recorder<Id> {
    pub(super) fn sample_actor(
        &mut self,
        id: Id,
        director: &Director<Id>,
        host: &impl Host<Id = Id>,
        name: &dyn Fn(Id) -> String,
    ) {
        let index = self.actor_index(id, director, name);
        let now = self.recording.end;
        let tolerance = f64::from(self.recording.metre) * 0.02;
        let faction = director.faction_of(id).map(|faction| self.recording.words.index(faction.into()));
        let at =
            host.position(id).and_then(crate::base::space::finite).map(|at| self.recording.ground(at.into()));
        let actor = &mut self.recording.actors[index];
        if let Some(at) = at {
            actor.path.push(now, at, tolerance);
        }
        actor.faction.push(now, faction);
        actor.health.push(now, (host.health(id).clamp(0.0, 1.0) * 100.0).ceil() as u8);
        actor.radius = host.radius(id);
        if let Some(npc) = director.npc(id) {
            let mut tracks = actor.npc.take().unwrap_or_default();
            self.sample_npc(&mut tracks, npc, director, name);
            self.sample_tree(&mut tracks, npc, name);
            self.recording.actors[index].npc = Some(tracks);
        }
    }

    fn sample_npc(
        &mut self,
        tracks: &mut NpcTracks,
        npc: NpcView<Id>,
        director: &Director<Id>,
        name: &dyn Fn(Id) -> String,
    ) {
        let now = self.recording.end;
        let leash = npc.leash();
        let destination = npc.destination().map(|goal| match goal {
            Goal::Point(at) => Place::Point(self.recording.ground(at)),
            Goal::Actor(target) => Place::Actor(self.actor_index(target, director, name)),
        });
        tracks.definition = npc.definition().display_name().into();
        tracks.aggro = npc.aggro_radius();
        tracks.leash = leash.rules().can_leash.then_some([leash.rules().soft_radius, leash.rules().radius]);
        if npc.patrol_mode().walks_points() {
            tracks.waypoints = npc.waypoints().into_iter().map(|at| self.recording.ground(at)).collect();
        }
        tracks.state.push(now, npc.state());
        tracks.target.push(now, npc.target().map(|target| self.actor_index(target, director, name)));
        tracks.destination.push(now, destination);
        tracks.home.push(now, self.recording.ground(leash.home()));
        let threat = npc
            .threat()
            .into_iter()
            .map(|entry| (Some(self.actor_index(entry.source, director, name)), entry.value));
        tracks.threat.push(now, threat.chain(npc.switch_threshold().map(|bar| (None, bar))).collect());
    }

    fn sample_tree(&mut self, tracks: &mut NpcTracks, npc: NpcView<Id>, name: &dyn Fn(Id) -> String) {
        let recording = &mut self.recording;
        let program = &npc.profile.program;
        let tree = *self.trees.entry((program.name.clone(), program.fingerprint)).or_insert_with(|| {
            recording.trees.push(TreeOutline::of(npc));
            recording.trees.len() - 1
        });
        let mut results: Vec<u8> =
            npc.nodes().map(|node| letter(node.last_result().map(|(result, _)| result))).collect();
        for node in npc.active_path() {
            results[node.index()] = b'R';
        }
        tracks.tree.push(recording.end, tree);
        tracks.results.push(recording.end, recording.words.index(String::from_utf8_lossy(&results).into()));
        let keys = npc
            .keys()
            .map(|(key, value)| recording.words.pair(key.into(), value_text(value, name)))
            .collect();
        tracks.keys.push(recording.end, recording.words.list(keys));
        let why = npc.why(name);
        for (track, reasons) in tracks.why.iter_mut().zip([&*why.target, &why.branch, why.abort.as_slice()]) {
            let place =
                |reason: &crate::Reason| reason.location.as_ref().map_or(String::new(), ToString::to_string);
            let lines = reasons
                .iter()
                .map(|reason| recording.words.pair(reason.text.clone(), place(reason)))
                .collect();
            track.push(recording.end, recording.words.list(lines));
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

fn value_text<Id>(value: Value<Id>, name: &dyn Fn(Id) -> String) -> String {
    match value {
        Value::Bool(truth) => truth.to_string(),
        Value::Int(whole) => whole.to_string(),
        Value::Float(number) => Rounded(number).to_string(),
        Value::Text(text) => text.to_string(),
        Value::Vector(at) => crate::base::format::place(at),
        Value::Actor(actor) => actor.map_or("no one".into(), name),
        other => other.describe(|_| String::new()),
    }
}
