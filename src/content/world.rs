//! The keys that a whole director shares, from the `World` items.

use std::collections::BTreeMap;

use super::diagnostic::Report;
use super::library::Library;
use super::scope::read_key_map;
use crate::base::{Checks, cure_for_unknown};
use crate::blackboard::{BUILT_IN_KEYS, Literal, Value};
use crate::expr::{Expr, Slip};
use crate::rules::Named;

#[derive(Default, serde::Deserialize)]
#[serde(default)]
pub(super) struct WorldSpec {
    keys: Option<serde::de::IgnoredAny>,
}

/// Each with its first value, in order of name.
#[derive(Clone, Default)]
pub(crate) struct WorldKeys(pub Vec<(String, Value)>);

impl WorldKeys {
    pub(super) fn read(library: &Library, report: &mut Report) -> WorldKeys {
        let mut keys = BTreeMap::new();
        for (_, item) in library.all(Named::World) {
            let Some((WorldSpec { keys: Some(_) }, _)) = item.read(&item.syntax, report) else { continue };
            for (name, (key, value)) in read_key_map(item, item.syntax.field("keys"), report) {
                let Some((Literal(first), _)) = item.read(value, report) else { continue };
                item.report(library.lacks_npc(&first, value), report);
                let is_built_in = BUILT_IN_KEYS.iter().any(|&(_, each, _)| each == name);
                if is_built_in || keys.insert(name.to_owned(), first).is_some() {
                    report.error(Some(item.place(key.span)), format!("duplicate key `{name}`"), "rename it");
                }
            }
        }
        WorldKeys(keys.into_iter().collect())
    }

    pub fn index_of(&self, name: &str) -> Option<usize> {
        self.0.binary_search_by(|(each, _)| each.as_str().cmp(name)).ok()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.0.iter().map(|(name, _)| name.as_str())
    }

    /// Returns a key's place, and the value as that key would hold it.
    pub fn check_value(&self, key: &str, value: Value, checks: &mut Checks) -> Option<(usize, Value)> {
        let Some(index) = self.index_of(key) else {
            let (message, cure) = self.unknown(key);
            checks.error("key", message, cure);
            return None;
        };
        let kind = self.0[index].1.kind();
        let value = value.into_kind(kind).filter(Value::is_valid);
        if value.is_none() {
            let message = format!("world key `{key}` holds {kind:?}, and cannot hold this value");
            checks.error("value", message, format!("write a value of type {kind:?}"));
        }
        Some((index, value?))
    }

    /// A message and a cure.
    fn unknown(&self, name: &str) -> (String, String) {
        let cure = match self.0[..] {
            [] => format!("declare it, as in `World(keys: {{{name:?}: Int(0)}})`"),
            _ => cure_for_unknown("world key", name, self.names()),
        };
        (format!("unknown world key `{name}`"), cure)
    }

    /// Compiles a spawner's `when`. Its keys' indices are places in this list.
    pub fn condition(&self, text: &str) -> Result<Expr, Slip> {
        let expr = Expr::condition(text, &|name| {
            let index = self.index_of(name).ok_or_else(|| self.unknown(name))?;
            Ok((index as u32, self.0[index].1.kind()))
        })?;
        let wrong = expr.calls().find(|(function, _)| function.needs_an_npc());
        wrong.map_or(Ok(expr), |(_, span)| {
            Err(Slip::new(
                span,
                "only an NPC can ask this, and a spawner is none",
                "have an NPC `Set` a world key",
            ))
        })
    }

    pub fn check_condition(&self, when: Option<&str>, checks: &mut Checks) {
        if let Some(Err(Slip { span, message, cure })) = when.map(|text| self.condition(text)) {
            checks.error_within("when", span, message, cure);
        }
    }
}
