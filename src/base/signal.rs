//! The names of the things that can happen to an NPC, which its content can answer.

use std::fmt;
use std::sync::Arc;

use serde::de::{self, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Something that has happened to an NPC. In RON a built-in signal is a bare name, and a game's own is a string.
///
/// ```
/// assert_eq!(aggro::Signal::from("gate opened").name(), "gate opened");
/// assert_eq!(aggro::Signal::Died.name(), "Died");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Signal {
    /// It has entered the world.
    Spawned,
    /// A fight has begun. The actor is its first target.
    Engaged,
    /// It has left a fight, alive.
    Disengaged,
    /// It was hurt. The actor is the attacker, and the value is the amount.
    Damaged,
    /// It has killed the actor.
    Killed,
    /// It has died. The actor is its killer.
    Died,
    /// It has been reset.
    Reset,
    /// It has reached a point of its patrol or route. The value is the index, from 0.
    Waypoint,
    /// The actor, which it summoned, has appeared.
    Summoned,
    /// The actor, which it summoned, has died.
    SummonDied,
    /// The actor, a member of its pack, has died.
    PackmateDied,
    /// It has heard a noise. The actor is who made it, if anyone, and the place is where.
    Heard,
    /// It can no longer see its target. The actor is the target, and the place is where that was last seen.
    LostSight,
    /// Someone has died within its aggro radius. The actor is who, and the place is where.
    DiedNearby,
    /// One of the game's own.
    Custom(Arc<str>),
}

pub(crate) const BUILT_IN_SIGNALS: [(Signal, &str); 14] = [
    (Signal::Spawned, "Spawned"),
    (Signal::Engaged, "Engaged"),
    (Signal::Disengaged, "Disengaged"),
    (Signal::Damaged, "Damaged"),
    (Signal::Killed, "Killed"),
    (Signal::Died, "Died"),
    (Signal::Reset, "Reset"),
    (Signal::Waypoint, "Waypoint"),
    (Signal::Summoned, "Summoned"),
    (Signal::SummonDied, "SummonDied"),
    (Signal::PackmateDied, "PackmateDied"),
    (Signal::Heard, "Heard"),
    (Signal::LostSight, "LostSight"),
    (Signal::DiedNearby, "DiedNearby"),
];

impl Signal {
    /// Whether its actor is a corpse, which the NPC may then act on.
    pub(crate) fn names_the_dead(&self) -> bool {
        matches!(self, Signal::Killed | Signal::SummonDied | Signal::PackmateDied | Signal::DiedNearby)
    }

    /// Its name, as the `signal` event gives it.
    pub fn name(&self) -> &str {
        if let Signal::Custom(name) = self {
            return name;
        }
        BUILT_IN_SIGNALS.iter().find(|(each, _)| each == self).map_or("", |&(_, name)| name)
    }

    pub(crate) fn built_in(name: &str) -> Option<Signal> {
        BUILT_IN_SIGNALS.into_iter().find(|(_, each)| *each == name).map(|(signal, _)| signal)
    }
}

impl From<&str> for Signal {
    fn from(name: &str) -> Signal {
        Signal::Custom(name.into())
    }
}

impl From<Arc<str>> for Signal {
    fn from(name: Arc<str>) -> Signal {
        Signal::Custom(name)
    }
}

/// As it is written in RON.
impl fmt::Display for Signal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Signal::Custom(name) => write!(f, "{name:?}"),
            _ => f.write_str(self.name()),
        }
    }
}

impl Serialize for Signal {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match BUILT_IN_SIGNALS.iter().position(|(each, _)| each == self) {
            Some(index) => {
                serializer.serialize_unit_variant("Signal", index as u32, BUILT_IN_SIGNALS[index].1)
            }
            None => serializer.serialize_str(self.name()),
        }
    }
}

/// For a node's settings. Only aggro's loader tells a bare name from a string, so keep no signal in a node's state.
impl<'de> Deserialize<'de> for Signal {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_newtype_struct(SIGNAL_MARKER, SignalVisitor)
    }
}

pub(crate) const SIGNAL_MARKER: &str = "$aggro::Signal";

struct SignalVisitor;

impl<'de> Visitor<'de> for SignalVisitor {
    type Value = Signal;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a built-in signal such as Died, or a game's own in quotes")
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, inner: D) -> Result<Signal, D::Error> {
        inner.deserialize_any(self)
    }

    /// It stands for any signal, while a node's manifest is made.
    fn visit_string<E>(self, name: String) -> Result<Signal, E> {
        Ok(name.as_str().into())
    }

    /// The loader lends quoted text, and hands over a bare name for the moment only.
    fn visit_borrowed_str<E>(self, name: &str) -> Result<Signal, E> {
        Ok(name.into())
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<Signal, E> {
        Signal::built_in(name).ok_or_else(|| {
            let cure =
                super::suggest::cure_for_unknown("signal", name, BUILT_IN_SIGNALS.map(|(_, name)| name));
            E::custom(format!("unknown signal `{name}`: put a game's own signal in quotes, or {cure}"))
        })
    }
}
