//! Writes and reads what a save holds. It is RON, and the reader of content reads it.
//!
//! A [`Remap`] changes each [`Actor`] and [`Time`] as it is read, whatever type holds it. That is how a transfer
//! reaches into the state of a node that it knows nothing about.

use std::cell::Cell;

use erased_serde::Serialize;
use serde::de::DeserializeOwned;

use super::parse::parse_taking;
use super::{De, Link, Mistake};
use crate::base::{Actor, NameKind, Time};

/// The names that the two types give to serde.
pub(super) const ACTOR: &str = "AggroActor";
pub(super) const TIME: &str = "AggroTime";

/// The only place where a type meets RON's serializer, so that each is compiled for it once.
pub(crate) fn to_ron(value: &dyn Serialize) -> Result<String, String> {
    ron::to_string(value).map_err(|error| error.to_string())
}

pub(crate) struct Remap<'a> {
    /// Nanoseconds to add to each time.
    shift: i64,
    actor: &'a dyn Fn(Actor) -> Actor,
    /// How many actors and times it has read.
    count: Cell<usize>,
}

impl<'a> Remap<'a> {
    pub fn new(shift: i64, actor: &'a dyn Fn(Actor) -> Actor) -> Self {
        Remap { shift, actor, count: Cell::new(0) }
    }

    /// Changes nothing.
    pub fn none() -> Self {
        Remap::new(0, &|actor| actor)
    }

    pub fn read<T: DeserializeOwned>(&self, ron: &str) -> Result<T, String> {
        self.read_taking(ron, "", &mut |_| Ok(()))
    }

    /// Hands each element of the list in one field to `take` as it is parsed, and reads the rest with that list
    /// empty. So the syntax of a whole zone is never held at once.
    pub fn read_taking<T: DeserializeOwned>(
        &self,
        ron: &str,
        field: &str,
        take: &mut dyn FnMut(De) -> Result<(), Mistake>,
    ) -> Result<T, String> {
        let mut mistakes = Vec::new();
        let mut refusal = None;
        let values = parse_taking(ron, &mut mistakes, field, &mut |element| {
            refusal = refusal.take().or_else(|| take(De::new(element, self)).err());
        });
        let read = match (mistakes.into_iter().next().or(refusal), values.as_deref()) {
            (Some(mistake), _) => Err(mistake),
            (None, Some([only])) => De::new(only, self).read(),
            (None, _) => return Err("it is not one value".into()),
        };
        read.map_err(|mistake| mistake.0.message)
    }

    /// Whether this has met every actor and time in a value that it has read. Serde buffers a value that is
    /// `untagged` or flattened, which hides its types.
    pub fn has_met_all_of(&self, value: &dyn Serialize) -> bool {
        let style = ron::ser::PrettyConfig::new().struct_names(true).depth_limit(0);
        let named = ron::ser::to_string_pretty(value, style).unwrap_or_default();
        let mut count = 0;
        for value in super::parse(&named, &mut Vec::new()).unwrap_or_default() {
            value.visit(&mut |part| count += usize::from(matches!(part.name(), ACTOR | TIME)));
        }
        count <= self.count.get()
    }

    pub(super) fn time(&self, time: Time) -> Time {
        self.count.set(self.count.get() + 1);
        Time(time.0.saturating_add(self.shift))
    }

    pub(super) fn actor(&self, actor: Actor) -> Actor {
        self.count.set(self.count.get() + 1);
        (self.actor)(actor)
    }
}

impl Link for Remap<'_> {
    fn link(&self, _: NameKind, _: De) -> Result<Option<u64>, Mistake> {
        Ok(None)
    }

    fn remap(&self) -> Option<&Remap<'_>> {
        Some(self)
    }
}
