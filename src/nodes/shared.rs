//! Settings that several built-in nodes have in common.

use serde::{Deserialize, Serialize};

use crate::prelude::*;

/// How a branch ended, as `counts` lists it.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum Ending {
    Success,
    Failure,
    Abort,
}

impl Ending {
    pub fn usual() -> Vec<Ending> {
        vec![Ending::Success, Ending::Abort]
    }

    pub fn of(outcome: Outcome) -> Ending {
        match outcome {
            Outcome::Success => Ending::Success,
            Outcome::Failure => Ending::Failure,
            Outcome::Aborted => Ending::Abort,
        }
    }
}

/// Whether a branch was aborted through no doing of its tree's, so that its turn is still to come.
pub(super) fn is_put_off(outcome: Outcome, cx: &Context) -> bool {
    use crate::AbortCause::{Control, Reload, Reset};
    let has_lost_sight = cx.state() == NpcState::Combat && cx.target().is_none();
    outcome == Outcome::Aborted
        && cx.interruption().map_or(has_lost_sight, |cause| matches!(cause, Control | Reload | Reset))
}

pub(super) fn status(succeeded: bool) -> Status {
    if succeeded { Status::Success } else { Status::Failure }
}

pub(super) fn me() -> Key<Option<Actor>> {
    Key::ME
}

/// Whom a key holds, unless that is the NPC itself. An empty key gives an actor who is not there.
#[inline(always)]
pub(super) fn someone_else(key: Key<Option<Actor>>, cx: &Context) -> Option<Actor> {
    if key.index == Key::ME.index {
        return None;
    }
    Some(cx.get(key).unwrap_or(Actor::NOBODY)).filter(|&actor| actor != cx.me())
}

pub(super) fn yes() -> bool {
    true
}

pub(super) fn one() -> Param<u32> {
    1.into()
}

pub(super) fn metres<const LENGTH: u8>() -> Param<Distance> {
    Distance::metres(LENGTH.into()).into()
}

pub(super) fn full_speed() -> Param<f64> {
    1.0.into()
}

/// `speed` is a share of full speed. Above 1 is a sprint.
pub(super) fn check_gait(speed: &Param<f64>, style: Option<crate::Label>, checks: &mut Checks) {
    checks.gait.style = style;
    checks.bounds("speed", speed, (std::ops::Bound::Excluded(0.0), std::ops::Bound::Included(100.0)));
}

/// The place in a key that holds a place, an actor who is not lost, or a corpse.
pub(super) fn place_or_corpse_in(key: Key<Value>, cx: &Context) -> Option<[f32; 3]> {
    let Value::Actor(Some(actor)) = cx.get(key) else { return place_in(key, cx) };
    place_in(key, cx).or_else(|| cx.corpse(actor).map(Into::into))
}

pub(super) fn from_me() -> Key<Value> {
    Key::ME.untyped()
}

pub(super) fn target() -> Key<Value> {
    Key::TARGET.untyped()
}

/// The place in a key that holds a place, or an actor who is not lost.
pub(super) fn place_in(key: Key<Value>, cx: &Context) -> Option<[f32; 3]> {
    match cx.get(key) {
        Value::Vector(place) => Some(place),
        Value::Actor(Some(actor)) if actor == cx.me() => Some(cx.position()),
        Value::Actor(Some(actor)) if !cx.is_lost(actor) => cx.position_of(actor),
        _ => None,
    }
}

pub(super) const PLACE_KINDS: [ValueKind; 2] = [ValueKind::Vector, ValueKind::Actor];

/// Whether a number passes each bound that is given, or `None` if none is. The bounds are `above`, `below`,
/// `at_least` and `at_most`.
pub(super) fn compare(number: f64, bounds: [&Option<Param<f64>>; 4], cx: &Context) -> Option<bool> {
    let tests: [fn(&f64, &f64) -> bool; 4] = [f64::gt, f64::lt, f64::ge, f64::le];
    let results = bounds
        .into_iter()
        .zip(tests)
        .filter_map(|(bound, test)| Some(test(&number, &cx.read(bound.as_ref()?))));
    results.reduce(|all, next| all && next)
}

/// Declares a node with the settings of a search. Serde's `flatten` would hide them from the loader.
macro_rules! search_node {
    ($name:ident { $($field:ident: $type:ty,)* }) => {
        #[derive(serde::Serialize, serde::Deserialize)]
        pub(crate) struct $name {
            #[serde(default)]
            by: $crate::Pick,
            #[serde(default = "Key::target")]
            key: Key<Option<Actor>>,
            #[serde(default)]
            from: $crate::Among,
            within: Option<Param<Distance>>,
            around_key: Option<Key<Value>>,
            npc: Option<Param<$crate::DefinitionName>>,
            #[serde(default)]
            include_self: bool,
            #[serde(default, rename = "where")]
            conditions: $crate::Conditions,
            #[serde(default)]
            skip: Param<u32>,
            $($field: $type,)*
        }

        impl $name {
            fn check_search(&self, checks: &mut Checks) {
                checks.picks_into("key", self.key);
                if let Some(key) = self.around_key {
                    checks.holds_one_of("around_key", key, &$crate::nodes::shared::PLACE_KINDS);
                }
            }

            fn search(&self, cx: &Context) -> $crate::Search {
                let mut search = $crate::Search::among(self.from);
                search.by = self.by;
                search.within = self.within.as_ref().map(|within| cx.read_length(within));
                search.npc = self.npc.as_ref().map(|npc| cx.read(npc));
                search.include_self = self.include_self;
                // With no one there, it is nowhere, and finds no one.
                let centre = |key| $crate::nodes::shared::place_or_corpse_in(key, cx).unwrap_or([f32::NAN; 3]);
                search.around = self.around_key.map(centre);
                if let Some(Value::Actor(actor)) = self.around_key.map(|key| cx.get(key)) {
                    search.centre = actor;
                }
                search.filter = Some((self.conditions, self.key));
                search.skip = cx.read(&self.skip);
                search
            }
        }
    };
}

pub(super) use search_node;
