//! The names that one use of a tree can see: its keys, the abilities and the definitions.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use super::diagnostic::Report;
use super::language::listed;
use super::library::{Item, Library};
use crate::base::NpcState;
use crate::base::{Ability, nearest};
use crate::blackboard::{BUILT_IN_KEYS, Literal, RESERVED_KEYS, Value, ValueKind};
use crate::expr::{Expr, FindKey, Slip};
use crate::npc::{KeyDeclaration, Sharing};
use crate::rules::Named;
use crate::syntax::{De, Form, Mistake, Place, Syntax, Unlinked};

/// What all the trees of one load share.
pub(super) struct Names<'a> {
    pub library: &'a Library,
    definitions: Vec<&'a str>,
    abilities: RefCell<BTreeMap<String, u32>>,
    /// The abilities named since this was last emptied.
    pub used_abilities: RefCell<Vec<String>>,
    /// The names of the keys that something outside their tree gives a value to.
    pub given_keys: RefCell<BTreeSet<String>>,
    /// The names of the nodes that have been made.
    pub used_nodes: RefCell<BTreeSet<String>>,
}

impl<'a> Names<'a> {
    pub fn new(library: &'a Library) -> Self {
        let definitions = library.named(Named::Definition).keys().map(String::as_str).collect();
        Names {
            library,
            definitions,
            abilities: RefCell::default(),
            used_abilities: RefCell::default(),
            given_keys: RefCell::default(),
            used_nodes: RefCell::default(),
        }
    }

    pub fn ability_index(&self, tag: &str) -> u32 {
        let mut abilities = self.abilities.borrow_mut();
        if let Some(&index) = abilities.get(tag) {
            return index;
        }
        let next = abilities.len() as u32;
        abilities.insert(tag.into(), next);
        next
    }

    /// The number of an ability that a setting names. The program that is being compiled then uses it.
    pub fn ability(&self, tag: &str) -> Result<u64, Mistake> {
        if tag.is_empty() {
            return Err(Mistake::new("an ability's tag is empty", "name the ability"));
        }
        self.used_abilities.borrow_mut().push(tag.into());
        Ok(self.ability_index(tag).into())
    }

    /// The number of a definition that a setting names.
    pub fn definition(&self, name: &str) -> Result<u64, Mistake> {
        match self.library.lacks(Named::Definition, name) {
            Some(mistake) => Err(mistake),
            None => Ok(self.definitions.binary_search(&name).unwrap_or_default() as u64),
        }
    }

    pub fn into_abilities(self) -> Vec<Ability> {
        let abilities = self.abilities.into_inner();
        let mut all: Vec<_> =
            abilities.into_iter().map(|(tag, index)| Ability { tag: tag.into(), index }).collect();
        all.sort_by_key(|ability| ability.index);
        all
    }
}

/// The keys of one program.
pub(super) struct DeclaredKeys {
    /// The index of the first.
    first: usize,
    pub list: Vec<KeyDeclaration>,
    /// Where each was declared, unless it is hidden.
    pub places: Vec<Option<Place>>,
    /// The shared keys among them, by name. A program has one copy of each, whichever of its trees name it.
    shared: rustc_hash::FxHashMap<(String, bool), u32>,
}

impl DeclaredKeys {
    /// `before` is how many keys of its own the NPC has ahead of these.
    pub fn after(before: usize) -> DeclaredKeys {
        DeclaredKeys {
            first: BUILT_IN_KEYS.len() + before,
            list: Vec::new(),
            places: Vec::new(),
            shared: Default::default(),
        }
    }

    pub fn next_index(&self) -> u32 {
        (self.first + self.list.len()) as u32
    }

    pub fn add(&mut self, key: KeyDeclaration, place: Option<Place>) -> u32 {
        let index = self.next_index();
        self.list.push(key);
        self.places.push(place);
        index
    }

    /// Returns its index, and the type that it was first declared with.
    fn add_shared(&mut self, name: &str, initial: Value, sharing: Sharing) -> (u32, ValueKind) {
        let next = self.next_index();
        let index = *self.shared.entry((name.into(), sharing == Sharing::Band)).or_insert(next);
        if index == next {
            self.add(KeyDeclaration::new(name.into(), initial, sharing), None);
        }
        (index, self.list[index as usize - self.first].initial.kind())
    }

    /// Its place in `list`, if it is one of these.
    pub fn position(&self, index: u32) -> Option<usize> {
        (index as usize).checked_sub(self.first).filter(|&place| place < self.list.len())
    }

    /// Has a reset leave a key alone.
    pub fn keep(&mut self, index: u32) {
        if let Some(place) = self.position(index) {
            self.list[place].outlives_reset = true;
        }
    }
}

/// A key's index and kind. `None` if its declaration was a mistake, which its uses need not repeat.
type Binding = Option<(u32, ValueKind)>;

pub(super) struct Scope<'a> {
    pub tree: &'a Item,
    /// What its private keys' names begin with.
    pub path: String,
    pub names: &'a Names<'a>,
    keys: BTreeMap<&'a str, Binding>,
    /// The keys that its caller's `with` gives as expressions, each with its type.
    pub computed: Vec<(u32, ValueKind, &'a Syntax)>,
}

/// Reads a map such as `blackboard` or `with`. Returns the syntax of each key and of its value, by name.
pub(super) fn read_key_map<'a>(
    tree: &Item,
    map: Option<&'a Syntax>,
    report: &mut Report,
) -> BTreeMap<&'a str, (&'a Syntax, &'a Syntax)> {
    let mut found = BTreeMap::new();
    let mut fault =
        |at: &Syntax, message: String, cure: &str| report.error(Some(tree.place(at.head())), message, cure);
    match map.map(Syntax::unwrapped) {
        None => {}
        Some(Syntax { form: Form::Map(entries), .. }) => {
            for (key, value) in entries {
                match key.text() {
                    None => fault(key, "a key's name is text".into(), "put it in quotes"),
                    Some(name) if BUILT_IN_KEYS[..RESERVED_KEYS].iter().any(|&(_, each, _)| each == name) => {
                        fault(
                            key,
                            format!("key `{name}` is built in, and cannot be declared or bound"),
                            "declare a key of another name, and give it to the nodes, as in `target_key`",
                        );
                    }
                    Some(name) => {
                        if found.insert(name, (key, value)).is_some() {
                            fault(key, format!("duplicate key `{name}`"), "remove one of the two");
                        }
                    }
                }
            }
        }
        Some(other) => fault(other, "expected a map of keys".into(), "write it as {\"phase\": Int(1)}"),
    }
    found
}

impl<'a> Scope<'a> {
    /// With only the keys that every NPC has.
    pub fn built_in(tree: &'a Item, path: String, names: &'a Names<'a>) -> Scope<'a> {
        let keys =
            (0..).zip(BUILT_IN_KEYS).map(|(index, (_, name, kind))| (name, Some((index, kind)))).collect();
        Scope { tree, path, names, keys, computed: Vec::new() }
    }

    /// Declares a tree's keys. `caller` is the scope that uses it as a subtree, with its `with` field.
    pub fn open(
        tree: &'a Item,
        path: String,
        caller: Option<(&Scope<'a>, Option<&'a Syntax>)>,
        names: &'a Names<'a>,
        declared: &mut DeclaredKeys,
        report: &mut Report,
    ) -> Scope<'a> {
        let mut scope = Scope::built_in(tree, path, names);
        let own = read_key_map(tree, tree.syntax.field("blackboard"), report);
        let mut bound =
            caller.map(|(caller, with)| read_key_map(caller.tree, with, report)).unwrap_or_default();
        names.given_keys.borrow_mut().extend(bound.keys().map(|&name| name.to_owned()));
        for (&name, &(key, value)) in &own {
            let given = bound.remove(name).zip(caller);
            let Some((Literal(mut initial), _)) = tree.read(value, report) else {
                scope.keys.insert(name, None);
                continue;
            };
            if let Some(((_, given), _)) = given.filter(|((_, given), _)| given.name() == "Expr") {
                scope.computed.push((declared.next_index(), initial.kind(), given));
            } else if let Some(((_, given), (caller, _))) = given {
                match caller.bind(given, initial.kind(), report) {
                    Some(Bound::Key(index)) => {
                        scope.keys.insert(name, Some((index, initial.kind())));
                        continue;
                    }
                    Some(Bound::Value(value)) => initial = value,
                    None => {}
                }
            }
            let (item, written) =
                given.map_or((tree, value), |((_, given), (caller, _))| (caller.tree, given));
            item.report(names.library.lacks_npc(&initial, written), report);
            let kind = initial.kind();
            let declaration = KeyDeclaration::new(format!("{}{name}", scope.path), initial, Sharing::Own);
            scope.keys.insert(name, Some((declared.add(declaration, Some(tree.place(key.span))), kind)));
        }
        scope.add_band_keys(declared, report);
        scope.add_world_keys(declared);
        for name in listed(&tree.syntax, "keep") {
            match De::new(name, &Unlinked).string().and_then(|name| scope.key(name, None)) {
                Ok((index, _)) => declared.keep(index),
                Err(mistake) => tree.report([mistake.at(name.head())], report),
            }
        }
        // What is left in `with` names keys that this tree does not declare.
        if let Some((caller, _)) = caller {
            for (name, (key, _)) in bound {
                caller.tree.report([Mistake::unknown("key", name, own.keys().copied()).at(key.span)], report);
            }
        }
        scope
    }

    fn add_band_keys(&mut self, declared: &mut DeclaredKeys, report: &mut Report) {
        let tree = self.tree;
        for (name, (key, value)) in read_key_map(tree, tree.syntax.field("shared"), report) {
            let mut fault = |message, cure: &str| report.error(Some(tree.place(key.span)), message, cure);
            if self
                .keys
                .get(name)
                .is_some_and(|own| own.is_none_or(|(index, _)| index as usize >= BUILT_IN_KEYS.len()))
            {
                fault(format!("key `{name}` is in both `blackboard` and `shared`"), "keep it in one");
                continue;
            }
            let binding = tree.read(value, report).and_then(|(Literal(initial), _)| {
                tree.report(self.names.library.lacks_npc(&initial, value), report);
                let wanted = initial.kind();
                let (index, kind) = declared.add_shared(name, initial, Sharing::Band);
                if kind != wanted {
                    let message =
                        format!("shared key `{name}` holds {kind:?} in a tree that this one runs with");
                    report.error(Some(tree.place(value.span)), message, "give both the same type");
                }
                (kind == wanted).then_some((index, kind))
            });
            self.keys.insert(name, binding);
        }
    }

    /// Adds the world's keys that its item's text names, so that no NPC holds a copy of any other. Its own keys win.
    pub fn add_world_keys(&mut self, declared: &mut DeclaredKeys) {
        let (world, tree) = (&self.names.library.world, self.tree);
        if world.0.is_empty() {
            return;
        }
        tree.syntax.visit(&mut |part| {
            let names = part.text().into_iter().flat_map(|text| crate::expr::words(text).chain([text]));
            for place in names.filter_map(|name| world.index_of(name)) {
                let (name, initial) = &world.0[place];
                let add = || Some(declared.add_shared(name, initial.clone(), Sharing::World(place as u32)));
                self.keys.entry(name).or_insert_with(add);
            }
        });
    }

    /// Compiles the text of an `Expr` or an `If`, with `compile`.
    pub fn expression(
        &self,
        text: &Syntax,
        compile: fn(&str, FindKey) -> Result<Expr, Slip>,
    ) -> Result<Option<Expr>, Mistake> {
        let names_broken_key = std::cell::Cell::new(false);
        let find_key = |name: &str| {
            names_broken_key.set(names_broken_key.get() || self.keys.get(name) == Some(&None));
            self.key(name, None).map_err(|mistake| (mistake.0.message, mistake.0.cure))
        };
        let written = De::new(text, &Unlinked).string()?;
        match compile(written, &find_key).and_then(|expr| check_states(written, expr)) {
            // Its declaration has been reported, and it has no true type.
            _ if names_broken_key.get() => Ok(None),
            Ok(expr) => Ok(Some(expr)),
            Err(slip) => {
                Err(Mistake::new(slip.message, slip.cure).at(self.tree.within(text.span, slip.span)))
            }
        }
    }

    pub fn name_of(&self, key: u32) -> Option<&'a str> {
        self.keys
            .iter()
            .find(|(_, binding)| binding.is_some_and(|(index, _)| index == key))
            .map(|(&name, _)| name)
    }

    /// Whether a node names a key whose declaration was a mistake.
    pub fn names_broken_key(&self, node: &Syntax) -> bool {
        node.args().iter().any(|arg| arg.value.text().is_some_and(|name| self.keys.get(name) == Some(&None)))
    }

    /// Reads one value of a `with`. Plain text names a key too, unless text is what is wanted.
    fn bind(&self, given: &Syntax, kind: ValueKind, report: &mut Report) -> Option<Bound> {
        let key = match given.only_value() {
            Some(only) if given.name() == "Key" => only.text(),
            _ => given
                .text()
                .filter(|_| !matches!(kind, ValueKind::Text | ValueKind::Ability | ValueKind::Npc)),
        };
        let bound = match key {
            Some(key) => self.key(key, Some(kind)).map(|(index, _)| Bound::Key(index)),
            None => {
                let (Literal(value), _) = self.tree.read(given, report)?;
                let message = format!(
                    "this value is of the wrong type: the key holds {kind:?}, not {:?}",
                    value.kind()
                );
                value
                    .into_kind(kind)
                    .map(Bound::Value)
                    .ok_or(Mistake::new(message, format!("write a value of type {kind:?}")))
            }
        };
        bound.map_err(|mistake| self.tree.report([mistake.at(given.head())], report)).ok()
    }

    pub fn key(&self, name: &str, wanted: Option<ValueKind>) -> Result<(u32, ValueKind), Mistake> {
        match (self.keys.get(name), wanted) {
            (None, _) => {
                let world = self.names.library.world.names().filter(|name| !self.keys.contains_key(name));
                let known = self.keys.keys().copied().chain(world);
                let mut mistake = Mistake::unknown("key", name, known.clone());
                if nearest(name, known).is_none() {
                    mistake.cure = format!("declare it in the tree's `blackboard`, or {}", mistake.cure);
                }
                Err(mistake)
            }
            (Some(&Some((_, kind))), Some(wanted)) if kind != wanted => Err(Mistake::new(
                format!("key `{name}` is of the wrong type: it holds {kind:?}, not {wanted:?}"),
                format!("name a key of type {wanted:?}"),
            )),
            (Some(binding), _) => Ok(binding.unwrap_or((u32::MAX, wanted.unwrap_or(ValueKind::Float)))),
        }
    }
}

/// What a `with` gives for a subtree's key: one of the caller's keys, or a first value.
enum Bound {
    Key(u32),
    Value(Value),
}

/// A subtree's key is named by its path from outside, and by its own name inside.
pub(super) fn last_part(key: &str) -> &str {
    key.rsplit('/').next().unwrap_or_default()
}

/// `NpcState` is text, but can hold only the name of a state.
fn check_states(written: &str, expr: Expr) -> Result<Expr, Slip> {
    let compared = expr.key_names().into_iter().filter(|(key, _)| written[key.clone()] == *"NpcState");
    let unknown = compared.flat_map(|(_, texts)| texts).find(|(name, _)| NpcState::named(name).is_none());
    let Some((name, span)) = unknown else { return Ok(expr) };
    let cure = crate::base::cure_for_unknown("state", name, NpcState::NAMES.map(|(_, name)| name));
    Err(Slip::new(span, format!("unknown state `{name}`"), cure))
}
