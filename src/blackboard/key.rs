use std::marker::PhantomData;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Value, ValueKind};
use crate::base::{Actor, Checks, NameKind, Note, Signal};

/// The keys that every NPC has. A tree's own are numbered after them.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum BuiltIn {
    Target,
    Spawn,
    Home,
    State,
    PatrolIndex,
    HasThreat,
    Me,
    Owner,
    Leader,
}

pub(crate) const BUILT_IN_KEYS: [(BuiltIn, &str, ValueKind); 9] = [
    (BuiltIn::Target, "TargetActor", ValueKind::Actor),
    (BuiltIn::Spawn, "SpawnLocation", ValueKind::Vector),
    (BuiltIn::Home, "HomeLocation", ValueKind::Vector),
    (BuiltIn::State, "NpcState", ValueKind::Text),
    (BuiltIn::PatrolIndex, "PatrolIndex", ValueKind::Int),
    (BuiltIn::HasThreat, "HasThreat", ValueKind::Bool),
    (BuiltIn::Me, "Me", ValueKind::Actor),
    (BuiltIn::Owner, "Owner", ValueKind::Actor),
    (BuiltIn::Leader, "Leader", ValueKind::Actor),
];

/// No tree may declare one of the first so many. The rest are read-only, and a tree's own key of the same name wins.
pub(crate) const RESERVED_KEYS: usize = 6;

const KINDS: [ValueKind; 9] = [
    ValueKind::Bool,
    ValueKind::Int,
    ValueKind::Float,
    ValueKind::Text,
    ValueKind::Vector,
    ValueKind::Actor,
    ValueKind::Ability,
    ValueKind::Npc,
    ValueKind::Range,
];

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

    pub(crate) fn from_code(code: u64) -> Self {
        Key { index: (code >> 8) as u32, kind: KINDS[code as u8 as usize % KINDS.len()], holds: PhantomData }
    }

    pub(crate) fn read<'de, D: Deserializer<'de>>(
        kind: Option<ValueKind>,
        deserializer: D,
    ) -> Result<Self, D::Error> {
        NameKind::Key(kind).read(deserializer).map(|(_, code)| Key::from_code(code))
    }

    /// The same key, to read or write as a [`Value`].
    pub fn untyped(self) -> Key<Value> {
        Key { index: self.index, kind: self.kind, holds: PhantomData }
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

    /// `Me`: the NPC itself. It is read-only.
    pub const ME: Self = Key::built_in(BuiltIn::Me);

    /// `Owner`: a pet's owner, or else the NPC's summoner. It is read-only.
    pub const OWNER: Self = Key::built_in(BuiltIn::Owner);

    /// `Leader`: the longest-standing living member of its pack, unless that is the NPC itself. It is read-only.
    pub const LEADER: Self = Key::built_in(BuiltIn::Leader);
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
    /// Says that a reset must leave this key as it is.
    pub fn keep_through_reset<T>(&mut self, key: Key<T>) {
        self.notes.push((key.index, Note::Kept));
    }

    /// Says that the node writes the key in `setting`, and reports one that is read-only.
    pub fn writes<T>(&mut self, setting: &str, key: Key<T>) {
        self.notes.push((key.index, Note::Written));
        if let Some((_, name, _)) =
            BUILT_IN_KEYS.get(key.index as usize).filter(|_| key.index as usize >= RESERVED_KEYS)
        {
            self.error(
                setting,
                format!("key `{name}` is read-only"),
                "declare a key in the tree's `blackboard`, and name that",
            );
        }
    }

    /// As [`Checks::writes`], for a value that later nodes need, so that a service which overwrites it gets a warning.
    pub fn picks_into<T>(&mut self, setting: &str, key: Key<T>) {
        self.asks_about(setting, key);
        self.notes.push((key.index, Note::Picked));
    }

    /// As [`Checks::writes`], for the key that holds each candidate while the node's `where` is asked.
    pub(crate) fn asks_about<T>(&mut self, setting: &str, key: Key<T>) {
        self.writes(setting, key);
        self.notes.push((key.index, Note::Candidate));
    }

    /// Checks a node's `signal`, and the keys in its `who` and `value` that it writes from that.
    pub fn receives(&mut self, signal: &Signal, who: Option<Key<Option<Actor>>>, value: Option<Key<Value>>) {
        if let Signal::Custom(name) = signal
            && Signal::built_in(name).is_some()
        {
            self.warn(
                "signal",
                format!("{name:?} in quotes is a signal of the game's own"),
                format!("for the built-in one, write it bare: {name}"),
            );
        }
        if let Some(key) = who {
            self.writes("who", key);
        }
        let Some(key) = value else { return };
        self.writes("value", key);
        match signal {
            Signal::Damaged => self.holds_one_of("value", key, &[ValueKind::Float]),
            Signal::Waypoint => self.holds_one_of("value", key, &[ValueKind::Int, ValueKind::Float]),
            Signal::Custom(_) => {}
            _ => self.error("value", format!("the signal {signal} has no value"), "remove `value`"),
        }
    }

    /// Checks the key `at`, to which a node writes its signal's place.
    pub(crate) fn receives_place(&mut self, signal: &Signal, at: Option<Key<[f32; 3]>>) {
        use Signal as S;
        let Some(key) = at else { return };
        self.writes("at", key);
        if !matches!(signal, S::Heard | S::LostSight | S::PackmateDied | S::DiedNearby | S::Custom(_)) {
            let cure = "take its actor with `who`, and then write `Set(key: .., value: Expr(\"place(..)\"))`";
            self.error("at", format!("the signal {signal} has no place"), cure);
        }
    }

    /// Reports a key that holds none of these types.
    pub fn holds_one_of<T>(&mut self, setting: &str, key: Key<T>, kinds: &[ValueKind]) {
        if !kinds.contains(&key.kind) {
            let names = Vec::from_iter(kinds.iter().map(|kind| format!("{kind:?}"))).join(" or ");
            self.error(
                setting,
                format!("this key is of the wrong type: it holds {:?}", key.kind),
                format!("name a key of type {names}"),
            );
        }
    }
}

impl<T> Serialize for Key<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(BUILT_IN_KEYS.get(self.index as usize).map_or("", |&(_, name, _)| name))
    }
}

impl<'de, T: KeyType> Deserialize<'de> for Key<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Key::read(T::KIND, deserializer)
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
