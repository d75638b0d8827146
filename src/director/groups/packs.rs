//! Who is in each pack, and who leads it.

use crate::base::Actor;
use crate::director::population::Population;
use crate::rules::PatrolMode;

impl Population {
    pub fn is_pack_fighting(&self, pack: &str) -> bool {
        let mut members =
            self.world.packs.get(pack).into_iter().flatten().filter_map(|&member| self.npcs.npc(member));
        members.any(|npc| npc.state == crate::NpcState::Combat)
    }
}

fn rank(population: &Population, actor: Actor) -> (u64, Actor) {
    (population.npcs.npc(actor).and_then(|npc| npc.assignment.as_ref()).map_or(0, |own| own.seniority), actor)
}

/// The seniority of a new member, which is below that of all who are there.
pub(in crate::director) fn next_seniority(population: &Population, pack: &str) -> u64 {
    let members = population.world.packs.get(pack).map_or(&[][..], Vec::as_slice);
    let after = |&member: &Actor| rank(population, member).0.saturating_add(1);
    members.iter().map(after).max().unwrap_or(0)
}

pub(super) fn join(population: &mut Population, actor: Actor) {
    let Some(pack) = population.npcs.living(actor).and_then(|npc| npc.pack()) else { return };
    let members = population.world.packs.entry(pack.clone()).or_default();
    members.insert(members.partition_point(|&other| other < actor), actor);
    if population
        .world
        .leaders
        .get(pack)
        .is_none_or(|&leader| rank(population, actor) < rank(population, leader))
    {
        population.world.leaders.insert(pack.clone(), actor);
    }
}

pub(super) fn leave(population: &mut Population, actor: Actor) {
    let Some(pack) = population.npcs.npc(actor).and_then(|npc| npc.pack()) else { return };
    let successor = successor(population, actor);
    let Some(members) = population.world.packs.get_mut(pack) else { return };
    members.retain(|&other| other != actor);
    if members.is_empty() {
        population.world.packs.remove(pack);
        population.world.leaders.remove(pack);
    } else if let Some(successor) = successor {
        population.world.leaders.insert(pack.clone(), successor);
    }
}

/// Who would lead after this NPC, if it leads.
fn successor(population: &Population, actor: Actor) -> Option<Actor> {
    let pack = population
        .npcs
        .npc(actor)?
        .pack()
        .filter(|&pack| population.world.leaders.get(pack) == Some(&actor))?;
    population
        .world
        .packs
        .get(pack)?
        .iter()
        .copied()
        .filter(|&member| member != actor)
        .min_by_key(|&member| rank(population, member))
}

/// Before a leader dies or is removed: gives its patrol to the next, unless that has one.
pub(in crate::director) fn pass_on_patrol(population: &mut Population, actor: Actor) {
    let world = &population.world;
    let Some(next) = successor(population, actor) else { return };
    let Some(old) = population.npcs.npc(actor).filter(|npc| npc.has_patrol(world)) else { return };
    let profile = &world.profiles[old.profile as usize];
    let mode = old.patrol.unwrap_or(profile.patrol);
    let places: Vec<_> =
        old.patrol_points(profile).iter().map(|&offset| old.relative_to_spawn(offset, world.up)).collect();
    let assigned = old.assignment.as_deref().cloned().unwrap_or_default();
    let crate::npc::Npc { anchor, patrol_index, .. } = *old;
    let Some(new) = population.npcs.living_mut(next).filter(|npc| !npc.has_patrol(world)) else { return };
    if mode == PatrolMode::RandomRoam {
        let placed_at = std::mem::replace(&mut new.anchor, anchor);
        new.assignment_mut().placed_at.get_or_insert(placed_at);
    }
    let offsets = places
        .iter()
        .map(|&place| world.up.turn(glam::Vec3::from(place) - new.anchor, -new.facing).into())
        .collect();
    new.patrol = Some(mode);
    new.patrol_index = patrol_index;
    let own = new.assignment_mut();
    own.patrol_points = Some(offsets);
    own.path = assigned.path;
    own.roam_radius = assigned.roam_radius.or(Some(profile.roam_radius));
}
