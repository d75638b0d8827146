//! The parts of one NPC, to and from a save.

use super::format::*;
use crate::base::{Actor, Signal, Time};
use crate::npc::{
    ActiveCast, Actors, Fight, Message, MoveOrder, Profile, Reachability, ThreatModifiers, WaitingSignal,
};

impl SavedMove {
    pub fn of(
        MoveOrder { serial, owner, goal, radius, speed_factor, progress, sent, homing, stirred_at }: MoveOrder,
    ) -> SavedMove {
        SavedMove {
            serial,
            task: owner,
            goal,
            radius,
            speed: speed_factor,
            progress,
            unsent: !sent,
            homing,
            stirred_at: Some(stirred_at),
        }
    }

    pub fn restore(self, now: Time) -> MoveOrder {
        let SavedMove { serial, task, goal, radius, speed, progress, unsent, homing, stirred_at } = self;
        MoveOrder {
            serial,
            owner: task,
            goal,
            radius,
            speed_factor: speed,
            progress,
            sent: !unsent,
            homing,
            stirred_at: stirred_at.unwrap_or(now),
        }
    }
}

impl SavedFight {
    pub fn of(fight: &Fight) -> SavedFight {
        SavedFight {
            table: SavedTable::of(&fight.table),
            tended_at: fight.tended_at,
            highest: fight.highest,
            mends_at: fight.mends_at,
            retreat: fight.retreat.as_ref().map(SavedRetreat::of),
            only_hidden_since: fight.only_hidden_since,
            unreachable: Vec::new(),
            no_paths: fight.reachability.no_paths.iter().map(SavedNoPath::of).collect(),
            move_radius: fight.reachability.move_radius,
            cast_range: fight.reachability.cast_range,
            controlled_at: fight.controlled_at.map(Into::into),
            is_let_off: fight.is_let_off,
            health_going_home: fight.health_going_home,
            blocked_since: fight.reachability.blocked_since,
            thwarted: fight.reachability.thwarted,
            casts: fight.casts.list.iter().map(SavedCast::of).collect(),
            summons: fight.summons.clone(),
            in_sight: fight.in_sight.clone(),
            answered_call: fight.answered_call,
            engaged_at: fight.engaged_at,
            casts_accepted: fight.casts.accepted,
            last_damage: fight.last_damage,
            is_displaced: fight.is_displaced,
        }
    }

    pub fn restore(self, target: Option<Actor>, profile: &Profile, now: Time) -> Fight {
        let mut fight = Fight::new(profile.threat.clone());
        fight.table = self.table.restore(&profile.threat, now);
        fight.held =
            fight.table.sources().chain(target.filter(|&target| !fight.table.contains(target))).collect();
        fight.tended_at = self.tended_at;
        fight.highest = self.highest;
        fight.mends_at = self.mends_at;
        fight.retreat = self.retreat.map(SavedRetreat::restore);
        fight.only_hidden_since = self.only_hidden_since;
        let earlier = self
            .unreachable
            .into_iter()
            .map(|(actor, found_at)| SavedNoPath { is_blocked: true, ..SavedNoPath::bare(actor, found_at) });
        fight.reachability = Reachability {
            no_paths: earlier.chain(self.no_paths).map(SavedNoPath::restore).collect(),
            blocked_since: self.blocked_since,
            thwarted: self.thwarted,
            move_radius: self.move_radius,
            cast_range: self.cast_range,
        };
        fight.controlled_at = self.controlled_at.map(Into::into);
        fight.is_let_off = self.is_let_off;
        fight.health_going_home = self.health_going_home;
        fight.casts.list = self.casts.into_iter().map(|cast| cast.restore(now)).collect();
        fight.summons = self.summons;
        fight.in_sight = self.in_sight;
        fight.answered_call = self.answered_call;
        fight.engaged_at = self.engaged_at;
        fight.last_damage = self.last_damage;
        fight.is_displaced = self.is_displaced;
        fight.casts.accepted = self.casts_accepted;
        fight
    }
}

impl SavedCast {
    pub fn of(cast: &ActiveCast) -> SavedCast {
        SavedCast {
            serial: cast.serial,
            ability: cast.tag.clone(),
            progress: cast.progress,
            task: cast.owner,
            target: cast.target,
            at: cast.at,
            is_lasting: cast.is_lasting,
            started_at: Some(cast.started_at),
        }
    }

    pub fn restore(self, now: Time) -> ActiveCast {
        ActiveCast {
            serial: self.serial,
            owner: self.task,
            tag: self.ability,
            unsent: None,
            target: self.target,
            at: self.at,
            progress: self.progress,
            is_lasting: self.is_lasting,
            started_at: self.started_at.unwrap_or(now),
        }
    }
}

impl SavedModifiers {
    pub fn of(actors: &Actors, slot: u32) -> Option<SavedModifiers> {
        let modifiers = actors.records[slot as usize].modifiers.as_deref();
        let hurt_player = actors.hurt_players.get(&slot).copied();
        let ThreatModifiers { multiplier, standing, redirect, ties: _ } =
            modifiers.cloned().unwrap_or_default();
        let (hurt_other, object) =
            (actors.hurt_others.get(&slot).copied(), actors.objects.get(&slot).copied());
        let motion = actors.motions.get(&slot).map(|&(at, speed)| (at.into(), speed));
        Some(SavedModifiers { multiplier, standing, redirect, hurt_player, hurt_other, motion, object })
            .filter(|saved| *saved != SavedModifiers::bare())
    }

    pub fn restore(self, actors: &mut Actors, slot: u32) {
        let SavedModifiers { multiplier, standing, redirect, hurt_player, hurt_other, motion, object } = self;
        actors.hurt_others.extend(hurt_other.map(|hurt| (slot, hurt)));
        actors.motions.extend(motion.map(|(at, speed)| (slot, (at.into(), speed))));
        actors.objects.extend(object.map(|kind| (slot, kind)));
        actors.hurt_players.extend(hurt_player.map(|hurt| (slot, hurt)));
        actors.records[slot as usize].modifiers =
            Some(Box::new(ThreatModifiers { multiplier, standing, redirect, ties: Default::default() }));
    }
}

impl SavedSignal {
    pub fn of(
        WaitingSignal { signal, message, sent_at, ages_from, hops, is_new, kept_until }: WaitingSignal,
    ) -> SavedSignal {
        SavedSignal {
            name: signal.name().into(),
            is_built_in: !matches!(signal, Signal::Custom(_)),
            who: message.who,
            value: message.value,
            at: message.at,
            ages_from: (ages_from != sent_at).then_some(ages_from),
            hops,
            sent_at,
            is_new,
            kept_until,
        }
    }

    pub fn restore(self) -> WaitingSignal {
        let signal =
            Signal::built_in(&self.name).filter(|_| self.is_built_in).unwrap_or(Signal::Custom(self.name));
        WaitingSignal {
            signal,
            message: Message { who: self.who, value: self.value, at: self.at },
            sent_at: self.sent_at,
            ages_from: self.ages_from.unwrap_or(self.sent_at),
            hops: self.hops,
            is_new: self.is_new,
            kept_until: self.kept_until,
        }
    }
}
