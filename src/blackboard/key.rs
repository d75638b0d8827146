use std::marker::PhantomData;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Value, ValueKind};
use crate::base::actor::Actor;
use crate::base::checks::Checks;
use crate::base::resolve::NameKind;
use crate::base::state::NpcState;

/// The keys that every NPC has. A tree's own are numbered after them.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum BuiltIn {
    Target,
    Spawn,
    Home,
    State,
    PatrolIndex,
    HasThreat,
}

pub(crate) const BUILT_IN_KEYS: [(BuiltIn, &str, ValueKind); 6] = [
    (BuiltIn::Target, "TargetActor", ValueKind::Actor),
    (BuiltIn::Spawn, "SpawnLocation", ValueKind::Vector),
    (BuiltIn::Home, "HomeLocation", ValueKind::Vector),
    (BuiltIn::State, "NpcState", ValueKind::Text),
    (BuiltIn::PatrolIndex, "PatrolIndex", ValueKind::Int),
    (BuiltIn::HasThreat, "HasThreat", ValueKind::Bool),
];

const KINDS: [ValueKind; 6] =
    [ValueKind::Bool, ValueKind::Int, ValueKind::Float, ValueKind::Text, ValueKind::Vector, ValueKind::Actor];

/// A key's index and kind in the one number that the loader can pass through serde.
pub(crate) fn key_code(index: u32, kind: ValueKind) -> u64 {
    u64::from(index) << 8 | kind as u64
}

/// A blackboard key that holds a `T`. Use it as a field of a node's settings.
///
/// In a file it is the key's name. The loader checks the name and the type and keeps only an index,
/// for [`Context::get`](crate::Context::get) and [`Context::set`](crate::Context::set).
/// `Key<Value>` takes a key of any type.
#[derive(Debug)]
pub struct Key<T> {
    pub(crate) index: u32,
    kind: ValueKind,
    holds: PhantomData<fn() -> T>,
}

impl<T> Clone for Key<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Key<T> {}

impl<T> Key<T> {
    const fn built_in(key: BuiltIn) -> Self {
        Key { index: key as u32, kind: BUILT_IN_KEYS[key as usize].2, holds: PhantomData }
    }

    /// The type that the tree declared it with.
    pub fn kind(self) -> ValueKind {
        self.kind
    }
}

impl Key<Option<Actor>> {
    /// `TargetActor`: whom the tree is acting against.
    pub const TARGET: Self = Key::built_in(BuiltIn::Target);

    /// [`Key::TARGET`] as a function, for `#[serde(default = "Key::target")]`.
    pub fn target() -> Self {
        Key::TARGET
    }
}

impl Key<[f32; 3]> {
    /// `SpawnLocation`: the spawn anchor.
    pub const SPAWN: Self = Key::built_in(BuiltIn::Spawn);
    /// `HomeLocation`: where the leash is measured from.
    pub const HOME: Self = Key::built_in(BuiltIn::Home);
}

impl Key<Arc<str>> {
    /// `NpcState`: the name of the NPC's state. It holds no other text.
    pub const STATE: Self = Key::built_in(BuiltIn::State);
}

impl Key<i64> {
    /// `PatrolIndex`: the waypoint or route point that the NPC is heading for.
    pub const PATROL_INDEX: Self = Key::built_in(BuiltIn::PatrolIndex);
}

impl Key<bool> {
    /// `HasThreat`: whether there was anyone to fight when `UpdateThreat` last ran.
    pub const HAS_THREAT: Self = Key::built_in(BuiltIn::HasThreat);
}

impl Checks {
    /// Reports a value that the key could never hold.
    pub fn fits<T>(&mut self, setting: &str, value: &Value, key: Key<T>) {
        let wanted = key.kind();
        match value.clone().into_kind(wanted) {
            None => {
                let message = format!(
                    "this value is of the wrong type: the key holds {wanted:?}, not {:?}",
                    value.kind()
                );
                self.error(setting, message, format!("write a value of type {wanted:?}"));
            }
            Some(Value::Text(name)) if key.index == Key::STATE.index && NpcState::named(&name).is_none() => {
                let cure = format!("the states are {}", NpcState::NAMES.map(|(_, name)| name).join(", "));
                self.error(setting, format!("unknown state `{name}`"), cure);
            }
            Some(_) => {}
        }
    }

    /// Says that a reset must leave this key as it is.
    pub fn keep_through_reset<T>(&mut self, key: Key<T>) {
        self.kept_keys.push(key.index);
    }
}

impl<T> Serialize for Key<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(BUILT_IN_KEYS.get(self.index as usize).map_or("", |&(_, name, _)| name))
    }
}

impl<'de, T: KeyType> Deserialize<'de> for Key<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (_, code) = NameKind::Key(T::KIND).read(deserializer)?;
        Ok(Key {
            index: (code >> 8) as u32,
            kind: KINDS[code as u8 as usize % KINDS.len()],
            holds: PhantomData,
        })
    }
}

/// What a [`Key`] can hold: `bool`, `i64`, `f64`, `Arc<str>`, `[f32; 3]`, `Option<Actor>` or any [`Value`].
pub trait KeyType: sealed::Stored {}

mod sealed {
    use super::{Value, ValueKind};

    pub trait Stored: Sized {
        const KIND: Option<ValueKind>;
        fn from_value(value: Value) -> Self;
        fn into_value(self) -> Value;
    }
}

macro_rules! key_types {
    ($($type:ty: $variant:ident,)*) => {$(
        impl KeyType for $type {}

        impl sealed::Stored for $type {
            const KIND: Option<ValueKind> = Some(ValueKind::$variant);

            #[inline]
            fn from_value(value: Value) -> Self {
                if let Value::$variant(value) = value { value } else { Self::default() }
            }

            #[inline]
            fn into_value(self) -> Value {
                Value::$variant(self)
            }
        }
    )*};
}

key_types! { bool: Bool, i64: Int, f64: Float, Arc<str>: Text, [f32; 3]: Vector, Option<Actor>: Actor, }

impl KeyType for Value {}

impl sealed::Stored for Value {
    const KIND: Option<ValueKind> = None;

    fn from_value(value: Value) -> Self {
        value
    }

    fn into_value(self) -> Value {
        self
    }
}
