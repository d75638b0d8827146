//! Summons join their summoner's fight and go when it resets. If it dies, they finish the fight first.

use glam::Vec3;

use super::requests::Request;
use crate::base::actor::{Actor, ActorId};
use crate::base::state::NpcState;
use crate::director::{AnyHost, Director, Placement};
use crate::npc::Effect;

impl<Id: ActorId> Director<Id> {
    pub(in crate::director) fn summon(
        &mut self,
        host: &mut AnyHost<Id>,
        summoner: Actor,
        index: u32,
        at: Vec3,
        max_alive: u32,
    ) {
        let (Some(entry), Some(profile)) = (self.entry(summoner), self.world.profiles.get(index as usize))
        else {
            return;
        };
        let name = profile.definition.name();
        let living = entry.npc.summons().iter().filter_map(|&summons| self.world.actors.living(summons));
        let coming = self
            .spawners
            .requests
            .values()
            .filter(|each| each.summoner == Some(summoner) && each.placement.npc == name);
        if living.filter(|record| record.profile == index).count() + coming.count() < max_alive as usize {
            let faction = self.world.factions.name(entry.npc.faction).map(|name| name.to_string());
            let placement = Placement {
                anchor: Some(at.into()),
                facing: entry.npc.facing,
                faction,
                ..Placement::new(name)
            };
            self.request(host, Request { summoner: Some(summoner), ..Request::new(placement) });
        }
    }

    pub(super) fn enlist(&mut self, summoner: Actor, summons: Actor) {
        let enemies = self.nudge(summoner, |cx| {
            cx.npc.fight(&cx.profile.threat).summons.push(summons);
            // Ties go to the older entry, so the summoner's target comes first.
            let others = cx.threat().map(|entry| entry.source).filter(|&source| Some(source) != cx.target());
            cx.target().into_iter().chain(others).collect::<Vec<_>>()
        });
        self.nudge(summons, |cx| {
            cx.npc.post().summoner = Some(summoner);
            enemies.into_iter().flatten().for_each(|enemy| cx.hear_of(enemy, true));
        });
    }

    /// After a reset: the NPC's summons go, and so does the NPC if its own summoner has.
    pub(in crate::director) fn dismiss_summons(&mut self, host: &mut AnyHost<Id>, actor: Actor) {
        self.release_summons(actor, |_| true);
        let summoner = self.entry(actor).and_then(|entry| entry.npc.post.as_ref()?.summoner);
        if summoner.is_some_and(|summoner| self.world.actors.living(summoner).is_none()) {
            self.dismiss(host, actor);
        }
    }

    /// After a death or a removal: leaves the NPC's summoner, and sends away its idle summons.
    pub(in crate::director) fn part_with_summons(&mut self, actor: Actor) {
        let summoner = self.entry(actor).and_then(|entry| entry.npc.post.as_ref()?.summoner);
        if let Some(fight) = summoner.and_then(|summoner| self.npc_mut(summoner)?.fight.as_mut()) {
            fight.summons.retain(|&summons| summons != actor);
        }
        self.release_summons(actor, NpcState::is_peaceful);
    }

    fn release_summons(&mut self, summoner: Actor, goes: impl Fn(NpcState) -> bool) {
        self.spawners.requests.retain(|_, request| request.summoner != Some(summoner));
        let summons = self.entry(summoner).map_or(&[][..], |entry| entry.npc.summons());
        let going =
            summons.iter().filter(|&&each| self.entry(each).is_some_and(|entry| goes(entry.npc.state)));
        let orders: Vec<_> = going.map(|&each| (each, Effect::Despawn)).collect();
        self.effects.extend(orders);
    }
}
