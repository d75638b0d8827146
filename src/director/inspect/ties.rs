//! What holds an NPC, and whom it belongs with: to read, and in words for `why`.

use super::NpcView;
use crate::base::{Actor, ActorId, NpcState, Time};
use crate::director::{Director, Lookup};
use crate::host::Progress;
use crate::rules::{Bounds, Control, Stance};

impl<Id: ActorId> Director<Id> {
    /// The NPCs that are under crowd control.
    pub(crate) fn controlled(&self) -> Vec<Id> {
        let is_controlled = |npc: &&crate::npc::Npc| npc.controls(self.now()).next().is_some();
        let with_alarms = self
            .core
            .population
            .npcs
            .with_alarms()
            .filter_map(|actor| self.core.population.npcs.living(actor));
        with_alarms.filter(is_controlled).filter_map(|npc| self.ids.id_of(npc.me)).collect()
    }
}

impl<'a, Id: ActorId> NpcView<'a, Id> {
    /// The crowd control that it is under, each with its end.
    pub fn controls(&self) -> impl Iterator<Item = (Control, Time)> + use<'a, Id> {
        self.npc.controls(self.core.population.world.now)
    }

    /// Whether it must take no damage now, because it is leashing and its `leash` says `immune`.
    pub fn is_immune(&self) -> bool {
        self.npc.is_immune(self.profile)
    }

    /// How readily it fights.
    pub fn stance(&self) -> Stance {
        self.npc.stance(self.profile)
    }

    /// Its room, or its pack's.
    pub fn bounds(&self) -> Option<&'a Bounds> {
        self.npc.bounds(&self.core.population.world)
    }

    /// Whose pet it is.
    pub fn owner(&self) -> Option<Id> {
        let owner = self.npc.owner()?;
        self.ids.id_of(owner).filter(|&id| self.ids.actor_of(id) == Some(owner))
    }

    /// The longest-standing living member of its pack, unless that is itself.
    pub fn leader(&self) -> Option<Id> {
        let leader = *self.core.population.world.leaders.get(self.npc.pack()?)?;
        self.living(leader).filter(|_| leader != self.npc.me)
    }

    /// Whom it keeps its place beside, while it is at peace.
    pub fn following(&self) -> Option<Id> {
        self.living(self.npc.assignment.as_ref()?.formation?.followed)
            .filter(|_| self.state() == NpcState::Patrol)
    }

    /// The names of the claims in which it holds a slot.
    pub fn claims(&self) -> impl Iterator<Item = &'a str> + use<'a, Id> {
        let claims = self.npc.agenda.iter().flat_map(|agenda| &agenda.claims);
        claims.filter(|claim| claim.progress == Progress::Underway).map(|claim| &*claim.key.name)
    }
}

impl NpcView<'_, Actor> {
    /// What bears on its fight, besides its table.
    pub(super) fn why_fight(&self, name: &dyn Fn(Actor) -> String) -> Vec<String> {
        let mut lines = Vec::new();
        for (kind, end) in self.controls() {
            lines.push(format!(
                "It is {} until {:.2} s, and neither leashes nor forgets.",
                format!("{kind:?}").to_lowercase(),
                end.as_secs()
            ));
        }
        match self.stance() {
            Stance::Defensive => lines.push("It is defensive, so it notices no one by sight.".into()),
            Stance::Passive => lines.push("It is passive, so it takes no threat.".into()),
            Stance::Aggressive => {}
        }
        if let Some(owner) = self.owner() {
            lines.push(format!("It is the pet of {}, from whom its leash is measured.", name(owner)));
        }
        if let Some(summoner) = self
            .npc
            .master()
            .filter(|_| self.npc.owner().is_none())
            .and_then(|summoner| self.living(summoner))
        {
            lines.push(format!("Its leash is measured from its summoner, {}.", name(summoner)));
        }
        let is_recent = |time| self.core.population.world.now.since(time) <= super::why::REMARK_SECONDS;
        for (text, &(time, who)) in
            self.past().into_iter().flat_map(|past| &past.notices).filter(|(_, (time, _))| is_recent(*time))
        {
            let who = who.and_then(|who| self.ids.id_of(who)).map_or("someone".into(), name);
            lines.push(format!("At {:.2} s, it {}.", time.as_secs(), text.replace("{}", &who)));
        }
        if self.is_immune() {
            lines.push("It is immune until it is home.".into());
        }
        let Some(fight) = &self.npc.fight else { return lines };
        if fight.is_displaced && self.controls().next().is_none() {
            lines
                .push("Crowd control left it outside its leash, and it is running back to the fight.".into());
        }
        if fight.is_let_off && !fight.is_displaced {
            lines.push("It is outside its leash or room, and fights on because its target is inside its own or its pack's.".into());
        }
        if let Some(reach) =
            fight.reachability.reach().filter(|_| self.controls().any(|(kind, _)| kind == Control::Rooted))
        {
            lines.push(format!(
                "It prefers those within its reach of {}.",
                crate::base::Rounded(reach.into())
            ));
        }
        if fight.relies_on_band {
            lines.push("It has no path, and stays because another in its fight has one.".into());
        }
        if fight.table.evicted > 0 {
            lines.push(format!(
                "Its table holds {} at most, and has evicted {}.",
                self.profile.threat.max_entries, fight.table.evicted
            ));
        }
        lines
    }

    /// What its tasks are waiting on.
    pub(super) fn why_held(&self, name: &dyn Fn(Actor) -> String) -> Vec<String> {
        let mut lines = Vec::new();
        for (serial, asked_at) in self.npc.unanswered() {
            let cast = self.npc.casts().iter().find(|cast| cast.serial == serial);
            let what = cast.map_or("its move".into(), |cast| format!("its ability {}", cast.tag));
            lines.push(format!(
                "The host has not answered the ticket for {what} in {:.2} s.",
                self.core.population.world.now.since(asked_at)
            ));
        }
        let is_recent = |time| self.core.population.world.now.since(time) <= super::why::REMARK_SECONDS;
        for (ability, run) in
            self.past().into_iter().flat_map(|past| &past.refusals).filter(|(_, run)| is_recent(run.last))
        {
            let times = match run.count {
                1 => format!("at {:.2} s", run.last.as_secs()),
                count => format!("{count} times in {:.0} s", run.last.since(run.first).ceil()),
            };
            let reason = run.reason.as_ref().map_or(String::new(), |reason| format!(": {reason}"));
            lines.push(format!("The host refused {ability} {times}{reason}."));
        }
        for claim in self.npc.agenda.iter().flat_map(|agenda| &agenda.claims) {
            let claimed = &claim.key.name;
            match claim.progress {
                Progress::Pending => lines.push(format!("It has asked for a slot of {claimed}.")),
                Progress::Underway => {
                    lines.push(format!("It holds a slot of {claimed}, which has {}.", claim.slots))
                }
                Progress::Failed => lines.push(format!(
                    "At {:.2} s, no slot of {claimed} was free for it.",
                    claim.asked_at.as_secs()
                )),
                Progress::Done => {}
            }
        }
        if let Some(followed) = self.following() {
            lines.push(format!("It keeps its place beside {}.", name(followed)));
        }
        if let Some(end) = self.npc.agenda.as_ref().and_then(|agenda| agenda.expires_at) {
            lines.push(format!("Its lifetime ends at {:.2} s.", end.as_secs()));
        }
        lines
    }
}
