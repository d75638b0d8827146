//! Deaths, and the rewards that follow.

use super::{AnyHost, Director};
use crate::base::actor::{Actor, ActorId};
use crate::base::space::finite;
use crate::base::state::NpcState;
use crate::host::Host;
use crate::host::event::EventKind;
use crate::npc::{ActorKind, HostSenses, Interrupt, Life};
use crate::rules::faction::Attitude;
use crate::rules::lane::Killer;

impl<Id: ActorId> Director<Id> {
    /// Tells of any actor's death. Every table forgets it. An NPC's tasks are aborted, its rewards
    /// are told, and its spawner's timer starts; it stays `Dead` until [`Director::remove`].
    pub fn report_death(&mut self, host: &mut impl Host<Id = Id>, who: Id, by: Option<Id>) {
        self.die(host, who, by);
        self.settle(host);
    }

    /// Brings a player, or another actor that is not an NPC, back to life. Returns false for an NPC,
    /// which must be removed and added afresh, and for an unknown id.
    pub fn revive(&mut self, id: Id) -> bool {
        let record = self.slots.of(id).map(|slot| &mut self.world.actors.records[slot as usize]);
        record
            .filter(|record| record.part != ActorKind::Npc)
            .map(|record| record.life = Life::Alive)
            .is_some()
    }

    pub(super) fn die(&mut self, host: &mut AnyHost<Id>, who: Id, by: Option<Id>) {
        let Some(actor) = self.actor_of(who).filter(|&actor| self.world.actors.living(actor).is_some())
        else {
            return;
        };
        let by = by.and_then(|by| self.actor_of(by));
        self.event(actor, EventKind::Death { by });
        self.handle(host, actor, |cx, mind, scratch| {
            cx.relocate();
            mind.halt(cx, scratch, Interrupt::Death);
            cx.disengage();
            cx.set_in_sight(&mut []);
            cx.set_state(NpcState::Dead);
        });
        self.reward(host, actor, by);
        self.withdraw(actor, Life::Dead);
    }

    fn reward(&mut self, host: &AnyHost<Id>, victim: Actor, by: Option<Actor>) {
        let Some(npc) = self.entry(victim).map(|entry| &entry.npc) else { return };
        let (world, senses) = (&self.world, HostSenses { host, ids: &self.slots.ids });
        let definition = &world.profiles[npc.profile as usize].definition;
        let Some(rules) = definition.0.rewards else { return };
        let is_hero = |actor| world.actors.get(actor).is_some_and(|record| record.part == ActorKind::Player);
        let is_ally = |hero| world.attitude(&senses, victim, hero) == Some(Attitude::Friendly);
        let killer = match by.filter(|&by| is_hero(by)) {
            Some(hero) if is_ally(hero) => Killer::AlliedHero(hero),
            Some(hero) => Killer::EnemyHero(hero),
            None => Killer::Other,
        };
        let is_near = |hero| {
            let at = self.id_of(hero).and_then(|id| host.position(id)).and_then(finite);
            at.is_some_and(|at| world.up.ground_distance(at, npc.at) <= rules.radius(world.units_per_metre))
        };
        let heroes = self.non_npcs.iter().map(|&slot| world.actors.actor(slot));
        let living = heroes.filter(|&hero| is_hero(hero) && world.actors.living(hero).is_some());
        let in_range: Vec<Actor> = living.filter(|&hero| is_near(hero) && !is_ally(hero)).collect();
        for paid in rules.pay(definition.scaling(npc.scaled_at).xp, killer, &in_range) {
            self.event(paid.hero, EventKind::Reward { money: paid.money, xp: paid.xp, denies: paid.denies });
        }
    }
}
