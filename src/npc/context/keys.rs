//! The blackboard. The built-in keys are fields of the NPC, so they cost it next to nothing.

use std::sync::Arc;

use super::Context;
use crate::base::state::NpcState;
use crate::blackboard::{BUILT_IN_KEYS, BuiltIn, Key, KeyType, Value};
use crate::npc::{Npc, World};

impl Context<'_> {
    /// What a key holds.
    #[inline]
    pub fn get<T: KeyType>(&self, key: Key<T>) -> T {
        T::from_value(self.npc.key(key.index, self.world))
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
            (_, value) if !value.is_finite() => return false,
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
