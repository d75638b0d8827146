//! Becoming a pet, and being set free. Either is a whole change of side.

use super::packs;
use crate::base::Actor;
use crate::director::population::Population;
use crate::npc::{FormerLife, state_machine};

/// Makes a living NPC a pet, or with `None` no longer one. Returns false, having done nothing, if that would make a ring.
pub(in crate::director) fn set_owner(population: &mut Population, pet: Actor, owner: Option<Actor>) -> bool {
    if owner.is_some_and(|owner| population.world.actors.owners_from(owner).any(|each| each == pet)) {
        return false;
    }
    let Some(old) = population.npcs.living(pet).map(|npc| npc.owner()).filter(|&old| old != owner) else {
        return true;
    };
    population.discharge_pet(pet);
    let former = if old.is_none() { Some(leave_former_life(population, pet)) } else { None };
    let Some(npc) = population.npcs.living_mut(pet) else { return true };
    let own = npc.assignment_mut();
    (own.owner, own.cut_off_since) = (owner, None);
    own.former = former.or(own.former.take());
    population.enlist_pet(pet);
    match owner.and_then(|owner| population.world.actors.get(owner)) {
        Some(record) => {
            let faction = population.world.factions.name(record.faction).cloned();
            population.change_faction(pet, faction.as_deref());
        }
        None => return_to_former_life(population, pet),
    }
    // An owner who has only been away, as in a transfer, finds her pet as it was.
    if owner.is_none() || old.is_none_or(|old| population.is_alive(old)) {
        population.edit_npc(pet, |cx| state_machine::change_side(cx, owner.is_none()));
    }
    population.npcs.schedule_think(pet);
    true
}

fn leave_former_life(population: &mut Population, pet: Actor) -> FormerLife {
    packs::pass_on_patrol(population, pet);
    packs::leave(population, pet);
    let faction = population.world.factions.name(population.world.actors.faction_of(pet)).cloned();
    let own = population.npcs.living_mut(pet).map(|npc| npc.assignment_mut());
    own.map_or(FormerLife { faction: None, pack: None }, |own| FormerLife {
        faction: own.own_faction.then_some(faction),
        pack: own.pack.take(),
    })
}

fn return_to_former_life(population: &mut Population, pet: Actor) {
    let former = population.npcs.living_mut(pet).and_then(|npc| npc.assignment_mut().former.take());
    // A save from before this was kept says nothing of its former life.
    let FormerLife { faction, pack } = former.unwrap_or(FormerLife { faction: None, pack: None });
    let seniority = pack.as_ref().map_or(0, |pack| packs::next_seniority(population, pack));
    let Some(npc) = population.npcs.living_mut(pet) else { return };
    npc.home = npc.anchor;
    npc.home_follows = false;
    let definition = population.world.profiles[npc.profile as usize].definition.clone();
    if pack.is_some() {
        let own = npc.assignment_mut();
        (own.pack, own.seniority) = (pack, seniority);
        packs::join(population, pet);
    }
    population.publish_ties(pet);
    population.change_faction(pet, faction.as_ref().map_or(definition.faction(), Option::as_deref));
    if let Some(npc) = population.npcs.living_mut(pet) {
        npc.assignment_mut().own_faction = faction.is_some();
    }
}
