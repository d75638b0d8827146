//! Finds a name's declaration and its uses across files, and renames it.

use std::collections::BTreeMap;

use super::Splice;
use super::names::{ItemId, Meaning, Mention, Namespace, Quotes, item_id, text_of, world};
use crate::base::ValueKind;
use crate::blackboard::BUILT_IN_KEYS;
use crate::content::schema::Schema;
use crate::rules::Named;
use crate::syntax::{Span, Syntax};

/// A file whose names can be looked up.
pub(crate) trait Indexed {
    fn items(&self) -> impl Iterator<Item = &Syntax>;
    /// Every name that it declares or uses, in order.
    fn mentions(&self, schema: &Schema) -> &[Mention];
}

pub(crate) struct Found<'a, F> {
    pub file: &'a F,
    pub mention: &'a Mention,
}

impl<F> Clone for Found<'_, F> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<F> Copy for Found<'_, F> {}

pub(crate) struct Index<'a, F> {
    mentions: Vec<Found<'a, F>>,
    /// Those that declare, by what they declare and where.
    declared: BTreeMap<(Namespace, Option<ItemId>), Vec<Found<'a, F>>>,
    items: BTreeMap<ItemId, &'a Syntax>,
}

impl<'a, F: Indexed> Index<'a, F> {
    pub fn new(schema: &Schema, files: impl IntoIterator<Item = &'a F>) -> Self {
        let mut index = Index { mentions: Vec::new(), declared: BTreeMap::new(), items: BTreeMap::new() };
        for file in files {
            index.items.extend(file.items().filter_map(|item| Some((item_id(item)?, item))));
            for mention in file.mentions(schema) {
                let Meaning { namespace, scope, declares, .. } = &mention.meaning;
                index.mentions.push(Found { file, mention });
                if *declares {
                    index
                        .declared
                        .entry((*namespace, scope.clone()))
                        .or_default()
                        .push(Found { file, mention });
                }
            }
        }
        index
    }

    pub fn all(&self, namespace: Namespace) -> impl Iterator<Item = Found<'a, F>> {
        self.mentions.iter().copied().filter(move |found| found.mention.meaning.namespace == namespace)
    }

    /// Returns the names that may stand at a place. Those that need no declaration are known by their uses.
    pub fn choices(&self, meaning: &Meaning) -> Vec<Found<'a, F>> {
        if meaning.namespace.is_open() {
            self.all(meaning.namespace).collect()
        } else if meaning.declares {
            Vec::new()
        } else {
            self.visible(meaning)
        }
    }

    /// Returns the nearest declaration. An ability may have several: each grant, and each scenario's.
    pub fn declarations(&self, name: &str, meaning: &Meaning) -> Vec<Found<'a, F>> {
        let mut found = self.visible(meaning);
        found.retain(|each| each.mention.name == name);
        if meaning.scope.is_some() {
            found.truncate(1);
        }
        found
    }

    /// Every mention of the same thing. Two are of one thing if the same item declares them, or none does.
    /// A mention with no scope is of every thing of its name, and so ties them together.
    pub fn references(&self, wanted: &Mention) -> Vec<Found<'a, F>> {
        let home = self.home(&wanted.name, &wanted.meaning);
        let mut found = Vec::from_iter(
            self.all(wanted.meaning.namespace).filter(|found| found.mention.name == wanted.name),
        );
        if found.iter().all(|each| each.mention.meaning.scope.is_some()) {
            found.retain(|each| self.home(&wanted.name, &each.mention.meaning) == home);
        }
        found
    }

    /// Says why a name cannot be changed, if it cannot.
    pub fn check_is_own(&self, Mention { name, meaning, .. }: &Mention) -> Result<(), String> {
        if meaning.namespace.is_open() || !self.declarations(name, meaning).is_empty() {
            return Ok(());
        }
        Err(format!("`{name}` is not declared in this content, so it cannot be renamed"))
    }

    /// The changes that give a thing another name everywhere.
    pub fn rename(&self, wanted: &Mention, new: &str) -> Result<Vec<(&'a F, Splice)>, String> {
        self.check_is_own(wanted)?;
        let (old, namespace) = (&wanted.name, wanted.meaning.namespace);
        let references = self.references(wanted);
        let is_taken =
            references.iter().any(|found| !self.declarations(new, &found.mention.meaning).is_empty())
                || (namespace.is_open() && self.all(namespace).any(|found| found.mention.name == new))
                || (namespace == Namespace::Key && BUILT_IN_KEYS.iter().any(|&(_, name, _)| name == new));
        if new.is_empty() {
            return Err("a name cannot be empty".into());
        } else if is_taken && new != old {
            return Err(format!("the name `{new}` is taken: choose another"));
        }
        let mut changes = Vec::new();
        let mut change = |file, span: Span, quotes: Quotes, name: &str| {
            let written =
                quotes.round(name).map_err(|rule| format!("an expression uses `{old}`, so its name {rule}"));
            written.map(|written| changes.push((file, Splice::new(span.range(), written))))
        };
        for Found { file, mention } in references {
            change(file, mention.span, mention.quotes, new)?;
        }
        // What a spawner or a summons makes is named after it, as in `den#1`.
        for Found { file, mention } in self.all(Namespace::Body) {
            let Some((_, number)) = mention.name.rsplit_once('#').filter(|(maker, _)| maker == old) else {
                continue;
            };
            let spawner =
                self.home(old, &Meaning { namespace: Namespace::Spawner, ..mention.meaning.clone() });
            let is_its = match namespace {
                Namespace::Spawner => spawner == self.home(old, &wanted.meaning),
                _ => namespace == Namespace::Item(Named::Definition) && spawner.is_none(),
            };
            if is_its && self.declarations(&mention.name, &mention.meaning).is_empty() {
                change(file, mention.span, mention.quotes, &format!("{new}#{number}"))?;
            }
        }
        // Text that is given to a key is a name if the key's type says so.
        for Found { file, mention } in self.all(Namespace::Key) {
            let declarations = || self.declarations(&mention.name, &mention.meaning);
            for given in mention.given.iter().filter(|given| given.text == *old) {
                let is_its = |key: &Found<F>| match key.mention.meaning.key_kinds[..] {
                    [ValueKind::Ability] => namespace == Namespace::Ability,
                    [ValueKind::Npc] => namespace == Namespace::Item(Named::Definition),
                    [ValueKind::Actor] => {
                        let body = Meaning { scope: given.item.clone(), ..wanted.meaning.clone() };
                        namespace == Namespace::Body
                            && self.home(old, &body) == self.home(old, &wanted.meaning)
                    }
                    _ => false,
                };
                if declarations().iter().any(is_its) {
                    change(file, given.span, given.quotes, new)?;
                }
            }
        }
        Ok(changes)
    }

    /// The item that declares a name, as seen from a place.
    fn home(&self, name: &str, meaning: &Meaning) -> Option<&'a ItemId> {
        meaning.scope.as_ref()?;
        self.declarations(name, meaning).first()?.mention.meaning.scope.as_ref()
    }

    /// Returns the declarations that can be seen from a place, the nearest first.
    fn visible(&self, meaning: &Meaning) -> Vec<Found<'a, F>> {
        let declared_in =
            |scope| self.declared.get(&(meaning.namespace, scope)).into_iter().flatten().copied();
        if meaning.scope.is_none() {
            let everywhere = self
                .declared
                .range((meaning.namespace, None)..)
                .take_while(|(key, _)| key.0 == meaning.namespace);
            return everywhere.flat_map(|(_, found)| found).copied().collect();
        }
        self.scopes(meaning).into_iter().map(Some).flat_map(declared_in).collect()
    }

    /// Returns a name's scope, and then the items that it draws on: a zone, its parents, their tree, and the world.
    fn scopes(&self, meaning: &Meaning) -> Vec<ItemId> {
        let mut scopes = Vec::new();
        let mut next = meaning.scope.clone();
        while let Some(id) = next.take().filter(|id| !scopes.contains(id)) {
            scopes.push(id.clone());
            let Some(item) = self.items.get(&id) else { break };
            let named = |kind, field| Some((kind, text_of(item, field)?.to_owned()));
            scopes.extend(named(Named::Zone, "zone"));
            next = named(Named::Tree, "tree").or_else(|| named(id.0, "extends"));
        }
        if meaning.namespace == Namespace::Key && !scopes.contains(&world()) {
            scopes.push(world());
        }
        scopes
    }
}
