//! One look at one actor, added to its tracks.

use super::Recorder;
use super::film::{Mind, Place, TreeSheet};
use crate::base::format::Rounded;
use crate::{ActorId, Director, Goal, Host, NodeResult, NpcView, Value};

impl<Id: ActorId> Recorder<Id> {
    pub(super) fn look_at(
        &mut self,
        id: Id,
        director: &Director<Id>,
        host: &impl Host<Id = Id>,
        name: &dyn Fn(Id) -> String,
    ) {
        let (index, now, tolerance) =
            (self.life(id, director, name), self.film.end, f64::from(self.film.metre) * 0.02);
        let faction = director.faction_of(id).map(|faction| self.film.words.index(faction.into()));
        let at = host.position(id).and_then(crate::base::space::finite).map(|at| self.film.ground(at.into()));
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
        Value::Float(number) => Rounded(number).to_string(),
        Value::Text(text) => text.to_string(),
        Value::Vector(at) => crate::base::format::place(at),
        Value::Actor(actor) => actor.map_or("no one".into(), name),
    }
}
