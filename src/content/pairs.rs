//! Finds the places of two numbers that serde cannot know for places, and gives each its third.
//!
//! As a key's value, `(3, 4)` is a range or a place according to the key. In a path it is one of two forms of a point.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::blackboard::{BUILT_IN_KEYS, Literal, ValueKind};
use crate::syntax::{Arg, De, Form, Ground, Link, Span, Syntax, Unlinked};

/// The nodes and steps that give a value to the key in their `key`, or compare one with it.
const KEYED: [&str; 5] = ["Set", "Check", "SetKey", "SetWorldKey", "Expect"];
const VALUES: [&str; 3] = ["value", "equals", "not_equals"];

/// The names of the keys that are places wherever these trees declare them.
pub(super) fn place_keys<'a>(trees: impl Iterator<Item = &'a Syntax>) -> BTreeSet<String> {
    let built_in = BUILT_IN_KEYS.iter().map(|&(_, name, kind)| (name, kind == ValueKind::Vector));
    let mut are_places: FxHashMap<_, _> = built_in.collect();
    for (name, is_place) in trees.flat_map(declared_keys) {
        *are_places.entry(name).or_insert(true) &= is_place;
    }
    are_places.into_iter().filter(|&(_, is_place)| is_place).map(|(name, _)| name.into()).collect()
}

/// Each key of a tree, and whether it holds a place.
fn declared_keys(tree: &Syntax) -> impl Iterator<Item = (&str, bool)> {
    ["blackboard", "shared", "keys"].into_iter().flat_map(|field| entries(tree, field)).filter_map(
        |(key, value)| {
            let Literal(value) = De::new(value, &Unlinked).read().ok()?;
            Some((key.text()?, value.kind() == ValueKind::Vector))
        },
    )
}

fn entries<'a>(group: &'a Syntax, field: &str) -> impl Iterator<Item = &'a (Syntax, Syntax)> + use<'a> {
    match group.field(field).map(|map| &map.unwrapped().form) {
        Some(Form::Map(entries)) => entries.iter(),
        _ => [].iter(),
    }
}

/// Returns a copy of an item or a step with three numbers in each such place, if it has any.
pub(super) fn widened(item: &Syntax, place_keys: &BTreeSet<String>, ground: &Ground) -> Option<Syntax> {
    let own_keys: FxHashMap<_, _> = declared_keys(item).collect();
    let mut found = FxHashMap::default();
    let mut note = |value: &Syntax| {
        let value = value.unwrapped();
        if value.len() == 2
            && matches!(value.name(), "" | "Vec2")
            && let Ok(pair) = De::new(value, &Unlinked).read()
        {
            found.insert(value.span, ground.place(pair));
        }
    };
    item.visit(&mut |group| {
        let name = group.name();
        if KEYED.contains(&name)
            && let Some(key) = group.field("key").and_then(Syntax::text)
            && own_keys.get(key).copied().unwrap_or_else(|| place_keys.contains(key))
        {
            VALUES.iter().filter_map(|field| group.field(field)).for_each(&mut note);
        }
        // In a tree, any other `with` is a setting of a game's own node.
        if item.name() != "Tree" || name == "Subtree" {
            let places = entries(group, "with")
                .filter(|(key, _)| key.text().is_some_and(|key| place_keys.contains(key)));
            places.for_each(|(_, value)| note(value));
        }
    });
    for (_, path) in entries(item, "paths") {
        (0..path.len()).filter_map(|index| path.element(index)).for_each(&mut note);
    }
    (!found.is_empty()).then(|| {
        let mut copy = item.clone();
        replace(&mut copy, &found);
        copy
    })
}

fn replace(value: &mut Syntax, places: &FxHashMap<Span, [f32; 3]>) {
    let span = value.span;
    if let Some(place) = places.get(&span) {
        let part = |part: f32| Arg::new("", Syntax { span, form: Form::Float(part.into()) });
        *value = Syntax::group("", place.map(part).into(), span);
        return;
    }
    match &mut value.form {
        Form::Group { args, .. } => args.iter_mut().for_each(|arg| replace(&mut arg.value, places)),
        Form::List(items) => items.iter_mut().for_each(|item| replace(item, places)),
        Form::Map(entries) => entries.iter_mut().for_each(|(_, value)| replace(value, places)),
        _ => {}
    }
}
