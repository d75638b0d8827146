//! All that one definition's NPCs run: its tree, and its own reactions.

use std::collections::BTreeMap;

use super::{Item, KeyDeclaration, Program, Sharing, StatePlan};
use crate::base::{Checks, cure_for_unknown};
use crate::blackboard::{BUILT_IN_KEYS, RESERVED_KEYS, Value};

#[derive(Clone, Copy)]
pub(crate) struct Programs<'a> {
    pub tree: &'a Program,
    pub reactions: Option<&'a Program>,
}

impl<'a> Programs<'a> {
    pub fn iter(self) -> impl Iterator<Item = &'a Program> + Clone {
        std::iter::once(self.tree).chain(self.reactions)
    }

    /// In the order in which an NPC holds them.
    pub fn keys(self) -> impl Iterator<Item = &'a KeyDeclaration> + Clone {
        self.iter().flat_map(|program| &program.keys)
    }

    pub fn states(self) -> impl Iterator<Item = &'a StatePlan> {
        self.iter().flat_map(|program| &program.states)
    }

    pub fn item_count(self) -> usize {
        self.iter().map(|program| program.outline.len()).sum()
    }

    /// The program that an outline item belongs to, and the item.
    pub fn item(self, index: u32) -> (&'a Program, &'a Item) {
        let program = self.reactions.filter(|own| index >= own.first_item).unwrap_or(self.tree);
        (program, &program.outline[(index - program.first_item) as usize])
    }

    /// The index and name of each key that a blackboard lists: the reserved ones, and then the tree's own.
    pub fn listed_keys(self) -> impl Iterator<Item = (u32, &'a str)> + Clone {
        let reserved = (0..).zip(BUILT_IN_KEYS[..RESERVED_KEYS].iter().map(|&(_, name, _)| name));
        let own = (BUILT_IN_KEYS.len() as u32..).zip(self.keys()).filter(|(_, key)| !key.is_hidden);
        reserved.chain(own.map(|(index, key)| (index, key.name.as_str())))
    }

    pub fn key_index(self, name: &str) -> Option<u32> {
        let listed = self.listed_keys().find(|&(_, each)| each == name).map(|(index, _)| index);
        listed
            .or_else(|| BUILT_IN_KEYS.iter().position(|&(_, each, _)| each == name).map(|index| index as u32))
    }

    pub fn key_name(self, index: u32) -> &'a str {
        self.listed_keys().find(|&(each, _)| each == index).map_or("", |(_, name)| name)
    }

    /// Reports each entry of a `with` that names no key of the tree, or that its key cannot hold.
    pub fn check_starting_values(
        self,
        with: &BTreeMap<String, Value>,
        is_definition: impl Fn(&str) -> bool,
        checks: &mut Checks,
    ) {
        let own = self.keys().filter(|key| !key.is_hidden && !matches!(key.sharing, Sharing::World(_)));
        for (name, value) in with {
            let setting = format!("with.{name}");
            let Some(key) = own.clone().find(|key| key.name == *name) else {
                let cure = match own.clone().next() {
                    Some(_) => cure_for_unknown("key", name, own.clone().map(|key| key.name.as_str())),
                    None => "give the definition a `tree` that declares it in its `blackboard`".into(),
                };
                checks.error(&setting, format!("unknown key `{name}`"), cure);
                continue;
            };
            let kind = key.initial.kind();
            match value.clone().into_kind(kind).filter(Value::is_valid) {
                Some(Value::Npc(npc)) if !is_definition(&npc) => checks.error(
                    &setting,
                    format!("unknown definition `{npc}`"),
                    "define it, or mend the name",
                ),
                None | Some(Value::Actor(Some(_))) => {
                    let message = format!(
                        "this value is of the wrong type: key `{name}` holds {kind:?}, not {:?}",
                        value.kind()
                    );
                    checks.error(&setting, message, format!("write a value of type {kind:?}"));
                }
                Some(_) => {}
            }
        }
    }
}

impl KeyDeclaration {
    /// The value that it starts from and a reset returns to: the NPC's own, or its definition's, or the tree's.
    pub fn starting_value(
        &self,
        own: Option<&BTreeMap<String, Value>>,
        definition: &BTreeMap<String, Value>,
    ) -> Value {
        let mut given = own.into_iter().chain([definition]).filter_map(|with| with.get(&self.name));
        given
            .find_map(|value| value.clone().into_kind(self.initial.kind()))
            .unwrap_or_else(|| self.initial.clone())
    }
}
