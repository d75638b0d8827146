//! The blackboard. The built-in keys are fields of the NPC, so they cost it next to nothing.

use std::sync::Arc;

use super::Context;
use crate::base::space::Distance;
use crate::base::state::NpcState;
use crate::blackboard::{BUILT_IN_KEYS, BuiltIn, Key, KeyType, Param, ParamType, Source, Value, ValueKind};
use crate::host::event::{EventFilter, EventKind};
use crate::npc::{Npc, World};

impl Context<'_> {
    /// What a key holds.
    #[inline(always)]
    pub fn get<T: KeyType>(&self, key: Key<T>) -> T {
        // The two that nearly every think reads need no search through the rest.
        let holds_actor = T::KIND == Some(ValueKind::Actor);
        if holds_actor && key.index == Key::TARGET.index {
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
        let plans = &self.program.params;
        let plan = &plans[plans.binary_search_by_key(&key.index, |plan| plan.key).ok()?];
        plan.evaluate(self, true).map(|value| Param::convert(&value, &self.world.names))
    }

    /// As [`Context::set`], for an actor or a place that the node has picked. The detailed trace tells of it.
    pub fn set_pick<T: KeyType>(&mut self, key: Key<T>, value: T) {
        self.set(key, value);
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
            self.dependencies.note_read();
        }
        self.npc.key(index, self.world)
    }

    /// Writes a key. A value of another type, or with a NaN or infinite number, is ignored.
    #[inline(always)]
    pub fn set<T: KeyType>(&mut self, key: Key<T>, value: T) {
        let value = value.into_value();
        if !self.npc.surely_holds(key.index, &value) {
            self.dependencies.forbid_skip();
            self.npc.set_key(key.index, value);
        }
    }

    /// Writes the name of the NPC's state to a key.
    #[inline]
    pub fn write_state(&mut self, key: Key<Arc<str>>) {
        if key.index != Key::STATE.index {
            self.set(key, self.world.state_names[self.npc.state as usize].clone());
        } else if self.npc.state_key != self.npc.state {
            self.npc.state_key = self.npc.state;
            self.dependencies.forbid_skip();
        }
    }
}

impl Npc {
    #[inline(always)]
    pub fn key(&self, index: u32, world: &World) -> Value {
        match BUILT_IN_KEYS.get(index as usize).map(|&(key, ..)| key) {
            Some(BuiltIn::Target) => Value::Actor(self.target_key),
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
