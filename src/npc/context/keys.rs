//! The blackboard. The built-in keys are fields of the NPC, so they cost it next to nothing.

use std::sync::Arc;

use super::Context;
use crate::base::{Actor, Distance, NpcState};
use crate::blackboard::{
    BUILT_IN_KEYS, BuiltIn, Change, Key, KeyType, Param, ParamType, Source, Value, ValueKind,
};
use crate::host::{EventFilter, EventKind};
use crate::npc::{Effect, Npc, ParamPlan, World, Write};

impl<'a> Context<'a> {
    /// What a key holds.
    #[inline(always)]
    pub fn get<T: KeyType>(&self, key: Key<T>) -> T {
        // The two that nearly every think reads need no search through the rest.
        let holds_actor = T::KIND == Some(ValueKind::Actor);
        if holds_actor
            && key.index == Key::TARGET.index
            && self.undone.is_empty()
            && self.npc.picks().is_empty()
        {
            T::from_value(Value::Actor(self.npc.target_key))
        } else if holds_actor && key.index == Key::ME.index {
            T::from_value(Value::Actor(Some(self.npc.me)))
        } else {
            T::from_value(self.value_at(key.index))
        }
    }

    /// The value of a setting that may vary.
    #[inline(always)]
    pub fn read<T: ParamType>(&self, param: &Param<T>) -> T {
        match &param.0 {
            Source::Fixed(value) => value.clone(),
            Source::Varying(key) => self.read_key(key.index),
        }
    }

    #[inline(never)]
    fn read_key<T: ParamType>(&self, index: u32) -> T {
        Param::convert(&self.value_at(index), &self.world.names)
    }

    /// The value of a distance setting that may vary, in the host's units.
    #[inline]
    pub fn read_length(&self, param: &Param<Distance>) -> f32 {
        self.length(self.read(param))
    }

    /// Reads a setting afresh, and rolls it if it is a range. `None` if the value is out of its bounds.
    pub fn roll<T: ParamType>(&mut self, param: &Param<T>) -> Option<T> {
        let Source::Varying(key) = &param.0 else { return param.fixed().cloned() };
        self.plan(key.index)?.evaluate(self, true).map(|value| Param::convert(&value, &self.world.names))
    }

    /// The ends of a number that may be a range, with no roll.
    pub(crate) fn ends<T: ParamType>(&mut self, param: &Param<T>) -> Option<[T; 2]> {
        let Source::Varying(key) = &param.0 else {
            return param.fixed().map(|value| [value.clone(), value.clone()]);
        };
        let ends = match self.plan(key.index)?.given(self)? {
            Value::Range(low, high) => [low, high],
            value => [value.as_number()?; 2],
        };
        Some(ends.map(|end| Param::convert(&Value::Float(end), &self.world.names)))
    }

    pub(super) fn plan(&self, key: u32) -> Option<&'a ParamPlan> {
        let plans = &self.program.params;
        plans.get(plans.binary_search_by_key(&key, |plan| plan.key).ok()?)
    }

    /// As [`Context::set`], for an actor or a place that the node has picked. The detailed trace tells of it.
    pub(crate) fn set_pick<T: KeyType>(&mut self, key: Key<T>, value: T) {
        let value = value.into_value();
        if let Value::Actor(Some(actor)) = value {
            self.note_pick(actor);
        }
        self.write(key.index, value, true);
        if self.wants(EventFilter::DETAIL) {
            self.event(EventKind::Pick {
                key: self.profile.programs().key_name(key.index).into(),
                value: Some(self.value_at(key.index)),
            });
        }
    }

    #[inline(always)]
    pub(crate) fn value_at(&self, index: u32) -> Value {
        // Who leads a pack changes with no word to the rest.
        if index == BuiltIn::Leader as u32 {
            self.outside();
        }
        if let Some(Write::Key { old, .. }) = self.undone_write(index).map(|place| &self.out.journal[place]) {
            return old.clone();
        }
        if index == Key::TARGET.index {
            let pick = self.npc.picks().iter().rfind(|(scope, _)| !self.hidden_picks.contains(scope));
            return Value::Actor(pick.map_or(self.npc.target_key, |&(_, actor)| actor));
        }
        self.npc.key(index, self.world)
    }

    /// Writes a key. A value of another type, or with a NaN or infinite number, is ignored.
    ///
    /// If a service of the tree writes `TargetActor`, what any other node writes there lasts until its branch ends.
    #[inline(always)]
    pub fn set<T: KeyType>(&mut self, key: Key<T>, value: T) {
        self.write(key.index, value.into_value(), false);
    }

    /// Writes the NPC's target to a key. In `TargetActor` it then follows the target again, whatever a branch has picked.
    pub(crate) fn set_to_target(&mut self, key: Key<Option<Actor>>) {
        if key.index == Key::TARGET.index
            && let Some(agenda) = self.npc.agenda.as_deref_mut()
        {
            agenda.picks.retain(|(scope, _)| self.hidden_picks.contains(scope) || self.in_routine);
        }
        let scope = self.scope.take();
        self.write(key.index, Value::Actor(self.target()), true);
        self.scope = scope;
    }

    /// Returns false if the key cannot take the result.
    pub(crate) fn alter(&mut self, key: Key<Value>, change: Change) -> bool {
        let Some(value) = change.applied_to(&self.get(key)) else { return false };
        self.share(key.index, change);
        self.write_own(key.index, value, false);
        true
    }

    #[inline(always)]
    pub(crate) fn write(&mut self, index: u32, value: Value, is_pick: bool) {
        if index as usize >= BUILT_IN_KEYS.len() && !self.profile.shared_keys.is_empty() {
            self.share(index, Change::Set(value.clone()));
        }
        self.write_own(index, value, is_pick);
    }

    /// If the key is shared, has the director make the same change for the others.
    #[cold]
    fn share(&mut self, index: u32, change: Change) {
        if let Some(key) = self.profile.shared_keys.iter().find(|key| key.index == index) {
            self.effect(Effect::Write(key.clone(), change, self.npc.key(index, self.world)));
        }
    }

    #[inline(always)]
    fn write_own(&mut self, index: u32, value: Value, is_pick: bool) {
        let scope = self.scope.filter(|_| index == Key::TARGET.index && self.profile.program.serves_target);
        if scope.is_some() || !self.undone.is_empty() || !self.npc.surely_holds(index, &value) {
            self.change(index, value, is_pick, scope);
        }
    }

    #[inline(never)]
    fn change(&mut self, index: u32, value: Value, is_pick: bool, scope: Option<u32>) {
        self.npc.touch();
        let old = self.value_at(index);
        let is_new = old != value;
        if let Some(place) = self.undone_write(index).filter(|_| scope.is_none()) {
            // The branch that is taking over has written it since.
            self.out.journal[place] = Write::Key { index, old: value, is_pick };
            return;
        }
        match (scope, value) {
            (Some(scope), Value::Actor(actor)) => {
                let picks = &mut self.npc.agenda.get_or_insert_default().picks;
                picks.retain(|&(each, _)| each != scope);
                picks.push((scope, actor));
            }
            (_, value) => _ = self.npc.set_key(index, value),
        }
        if is_new {
            self.acts += u32::from(!is_pick && index != Key::TARGET.index);
            self.out.journal.push(Write::Key { index, old, is_pick });
        }
    }

    /// Runs `look` with an actor or a place in a key, and leaves no trace of that.
    pub(crate) fn with_candidate<T: KeyType, R>(
        &mut self,
        key: Key<T>,
        candidate: T,
        look: impl FnOnce(&mut Self) -> R,
    ) -> R {
        let hidden =
            (key.index == Key::TARGET.index).then(|| std::mem::replace(&mut self.hidden_picks, 0..u32::MAX));
        let undone = std::mem::take(&mut self.undone);
        let old = if hidden.is_some() {
            Value::Actor(self.npc.target_key)
        } else {
            self.npc.key(key.index, self.world)
        };
        self.npc.set_key(key.index, candidate.into_value());
        let result = look(self);
        self.npc.set_key(key.index, old);
        self.undone = undone;
        if let Some(hidden) = hidden {
            self.hidden_picks = hidden;
        }
        result
    }

    /// A node has ended, and with it what was picked into `TargetActor` for it.
    #[inline]
    pub(in crate::npc) fn end_picks(&mut self, node: u32) {
        if let Some(agenda) = self.npc.quietly().agenda.as_deref_mut() {
            agenda.picks.retain(|&(scope, _)| scope != node);
        }
    }

    /// Writes the name of the NPC's state to a key.
    #[inline]
    pub(crate) fn write_state(&mut self, key: Key<Arc<str>>) {
        if key.index != Key::STATE.index {
            self.set(key, self.world.state_names[self.npc.state as usize].clone());
        } else if self.npc.state_key != self.npc.state {
            self.npc.state_key = self.npc.state;
        }
    }
}

impl Npc {
    #[inline(always)]
    fn picks(&self) -> &[(u32, Option<Actor>)] {
        self.agenda.as_ref().map_or(&[], |agenda| &agenda.picks)
    }

    #[inline(always)]
    pub fn key(&self, index: u32, world: &World) -> Value {
        match BUILT_IN_KEYS.get(index as usize).map(|&(key, ..)| key) {
            Some(BuiltIn::Target) => {
                Value::Actor(self.picks().last().map_or(self.target_key, |&(_, actor)| actor))
            }
            Some(BuiltIn::Spawn) => Value::Vector(self.anchor.into()),
            Some(BuiltIn::Home) => Value::Vector(self.home.into()),
            Some(BuiltIn::State) => Value::Text(world.state_names[self.state_key as usize].clone()),
            Some(BuiltIn::PatrolIndex) => Value::Int(self.patrol_index),
            Some(BuiltIn::HasThreat) => Value::Bool(self.has_threat_key),
            Some(BuiltIn::Me) => Value::Actor(Some(self.me)),
            Some(BuiltIn::Owner) => Value::Actor(self.owner().or(self.summoner())),
            Some(BuiltIn::Leader) => Value::Actor(
                self.pack()
                    .and_then(|pack| world.leaders.get(pack).copied())
                    .filter(|&leader| leader != self.me),
            ),
            None => {
                self.keys.get(index as usize - BUILT_IN_KEYS.len()).cloned().unwrap_or(Value::Actor(None))
            }
        }
    }

    /// Whether writing the value would plainly change nothing.
    #[inline(always)]
    fn surely_holds(&self, index: u32, value: &Value) -> bool {
        match (BUILT_IN_KEYS.get(index as usize).map(|&(key, ..)| key), value) {
            (Some(BuiltIn::Target), &Value::Actor(actor)) => self.target_key == actor,
            (Some(BuiltIn::HasThreat), &Value::Bool(has_threat)) => self.has_threat_key == has_threat,
            (Some(_), _) => false,
            (None, _) => self.keys.get(index as usize - BUILT_IN_KEYS.len()) == Some(value),
        }
    }

    /// Returns whether the key could hold the value.
    pub fn set_key(&mut self, index: u32, value: Value) -> bool {
        match (BUILT_IN_KEYS.get(index as usize).map(|&(key, ..)| key), value) {
            (_, value) if !value.is_valid() => return false,
            (Some(BuiltIn::Target), Value::Actor(actor)) => self.target_key = actor,
            (Some(BuiltIn::HasThreat), Value::Bool(has_threat)) => self.has_threat_key = has_threat,
            (Some(BuiltIn::PatrolIndex), Value::Int(index)) => self.patrol_index = index,
            (Some(BuiltIn::Spawn), Value::Vector(at)) => self.set_anchor(at.into()),
            (Some(BuiltIn::Home), Value::Vector(at)) => self.home = at.into(),
            (Some(BuiltIn::State), Value::Text(name)) => match NpcState::named(&name) {
                Some(state) => self.state_key = state,
                None => return false,
            },
            (Some(_), _) => return false,
            (None, value) => match self.keys.get_mut(index as usize - BUILT_IN_KEYS.len()) {
                Some(key) if key.kind() == value.kind() => *key = value,
                _ => return false,
            },
        }
        true
    }
}
