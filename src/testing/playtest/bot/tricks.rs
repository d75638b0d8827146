//! What a bot does besides walking and hitting.

use super::{Bot, Habit, RANGE, Scene, amount};
use crate::NpcState;
use crate::testing::playtest::watch::is_friend;

impl Bot {
    /// What it does now and then.
    pub(super) fn trick(&mut self, scene: &Scene) {
        let me = self.name.clone();
        let undo_at = scene.now + *self.random.pick(&[0.5, 2.0, 6.0, 12.0, 20.0]);
        if self.role.habit == Habit::Fumbler {
            return self.fumble(scene);
        }
        let Some(id) = self.foe else { return };
        let foe = scene.name(id);
        let is_in_range = scene.can_hit(id, RANGE);
        let step = match self.role.habit {
            Habit::Hider | Habit::Leaver => return self.is_away = !self.is_away,
            Habit::Tank | Habit::Splitter | Habit::Dragger | Habit::Kiter if is_in_range => {
                format!("Taunt(from: {me:?}, to: {foe:?})")
            }
            Habit::Burster if is_in_range => {
                let amount = amount(scene.body_of(id).max_health * self.random.between(0.25, 0.75));
                format!("Damage(from: {me:?}, to: {foe:?}, amount: {amount})")
            }
            Habit::Charmer if is_in_range => {
                self.later.push((undo_at, format!("SetOwner(npc: {foe:?})")));
                self.stop();
                self.foe = None;
                format!("SetOwner(npc: {foe:?}, owner: {me:?})")
            }
            Habit::Vanisher if self.random.chance(0.3) => format!("Forget(who: {me:?})"),
            Habit::Vanisher if self.later.is_empty() => {
                self.later.push((undo_at, format!("Hide(who: {me:?}, on: false)")));
                format!("Hide(who: {me:?})")
            }
            Habit::Riser => format!("Kill(who: {me:?}, by: {foe:?})"),
            Habit::Quitter => return self.role.leaves_at = self.role.leaves_at.min(undo_at),
            Habit::Wiper => {
                self.trick_at += 15.0;
                for player in
                    scene.sandbox.director.actors().filter(|&id| scene.sandbox.director.is_player(id))
                {
                    self.steps.push(format!("Kill(who: {:?}, by: {foe:?})", scene.name(player)));
                }
                return;
            }
            _ => return,
        };
        self.steps.push(step);
    }

    /// One stray point of damage between friends, as from a spell that lands on an area.
    fn fumble(&mut self, scene: &Scene) {
        let director = &scene.sandbox.director;
        let is_near = |id: &u32| scene.sandbox.game.is_alive(*id) && scene.can_hit(*id, RANGE);
        let near =
            Vec::from_iter(director.npcs().map(|npc| npc.id()).chain([scene.me]).filter(is_near).take(50));
        let pairs = near.iter().flat_map(|&from| near.iter().map(move |&to| (from, to)));
        let pairs = Vec::from_iter(
            pairs.filter(|&(from, to)| from != to && to != scene.me && is_friend(director, to, from)),
        );
        if !pairs.is_empty() {
            let &(from, to) = self.random.pick(&pairs);
            self.steps.push(format!(
                "Damage(from: {:?}, to: {:?}, amount: 1)",
                scene.name(from),
                scene.name(to)
            ));
        }
    }

    /// It watches at every tick for its foe to begin something that it has not yet broken into.
    pub(super) fn break_in(&mut self, scene: &Scene) {
        let foe = self.foe.and_then(|foe| scene.sandbox.director.npc(foe));
        let Some(foe) = foe.filter(|foe| foe.state() != NpcState::Dead && foe.controls().next().is_none())
        else {
            return;
        };
        let Some(task) = foe.active_path().last().filter(|_| !foe.state().is_peaceful()) else { return };
        if !scene.can_hit(foe.id(), RANGE) || !self.punished.insert((foe.id(), task.index())) {
            return;
        }
        let name = scene.name(foe.id());
        let seconds = *self.random.pick(&[0.5, 0.5, 1.0, 3.0, 6.0, 12.0]);
        self.steps.push(match *self.random.pick(&["Stunned", "Stunned", "Feared", "Rooted", ""]) {
            "" => format!("Interrupt(npc: {name:?})"),
            kind => format!("Control(npc: {name:?}, kind: {kind}, seconds: {seconds})"),
        });
    }
}
