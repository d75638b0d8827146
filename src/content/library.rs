//! Every item of every file, parsed and sorted by kind and name.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

use serde::de::{DeserializeOwned, IgnoredAny};

use super::diagnostic::Report;
use super::pairs;
use super::parsed_file::ParsedFile;
use super::units::{LoaderUnits, Units};
use crate::base::Checks;
use crate::blackboard::Value;
use crate::rules::{Catalogue, Named};
use crate::syntax::{De, Ground, Mistake, Place, Source, Span, Syntax, Unlinked, read_all};

pub(super) const ITEMS: [(&str, Named); 10] = [
    ("Tree", Named::Tree),
    ("Npc", Named::Definition),
    ("SpawnTable", Named::Table),
    ("Factions", Named::Factions),
    ("Defaults", Named::Defaults),
    ("Units", Named::Units),
    ("World", Named::World),
    ("Zone", Named::Zone),
    ("Pack", Named::Pack),
    ("Scenario", Named::Scenario),
];

/// Each suggestion compares a name with every other, so their number is limited.
pub(super) const MOST_SUGGESTIONS: u32 = 200;

pub(super) struct Item {
    pub source: Arc<Source>,
    pub syntax: Arc<Syntax>,
    /// The library's.
    pub ground: Rc<Ground>,
}

impl Item {
    pub fn place(&self, span: Span) -> Place {
        self.source.place(span)
    }

    /// The length of its text.
    pub fn bytes(&self) -> u64 {
        (self.syntax.span.end - self.syntax.span.start).into()
    }

    /// The span of some bytes of a text, given that of its literal.
    pub fn within(&self, literal: Span, bytes: std::ops::Range<usize>) -> Span {
        literal.within(&self.source.text, bytes)
    }

    pub fn place_of(&self, path: &str) -> Place {
        self.place(self.syntax.locate(path))
    }

    pub fn report(&self, mistakes: impl IntoIterator<Item = Mistake>, report: &mut Report) {
        report_in(&self.source, mistakes, report);
    }

    /// Reads part of the item as a `T`, with what is left of its syntax, and reports every mistake.
    pub fn read<'s, T: DeserializeOwned>(
        &self,
        part: &'s Syntax,
        report: &mut Report,
    ) -> Option<(T, Cow<'s, Syntax>)> {
        let mut value = None;
        let rest = self.read_with(part, report, &mut |de| de.read().map(|read| value = Some(read)));
        value.zip(rest)
    }

    fn read_with<'s>(
        &self,
        part: &'s Syntax,
        report: &mut Report,
        read: &mut dyn FnMut(De) -> Result<(), Mistake>,
    ) -> Option<Cow<'s, Syntax>> {
        let mut mistakes = Vec::new();
        let is_whole = std::ptr::eq(part, &*self.syntax);
        let rest = read_all(part, &mut mistakes, &mut |syntax| {
            let de = De::new(syntax, &*self.ground);
            read(if is_whole { de.contents() } else { de })
        });
        self.report(mistakes, report);
        rest
    }

    /// Runs checks whose paths begin at `part`.
    pub fn check(&self, part: &Syntax, report: &mut Report, check: impl FnOnce(&mut Checks)) {
        let mut checks = Checks::default();
        check(&mut checks);
        self.tell(checks, part, report);
    }

    #[inline(never)]
    fn tell(&self, checks: Checks, part: &Syntax, report: &mut Report) {
        for finding in checks.findings {
            let span = part.locate(&finding.path);
            let span = finding.within.map_or(span, |bytes| self.within(span, bytes));
            report.error(Some(self.place(span)), finding.message, finding.cure);
        }
        for warning in checks.warnings {
            report.warn(self.place(part.locate(&warning.path)), warning.message, warning.cure);
        }
    }
}

fn report_in(source: &Arc<Source>, mistakes: impl IntoIterator<Item = Mistake>, report: &mut Report) {
    for Mistake(details) in mistakes {
        report.error(Some(source.place(details.span.unwrap_or_default())), details.message, details.cure);
    }
}

#[derive(Default)]
pub(super) struct Library {
    named: BTreeMap<Named, BTreeMap<String, Item>>,
    /// Items with no name or a taken one. They are checked, and not loaded.
    rejected: Vec<(Named, Item)>,
    /// All that stands between quotation marks in what could not be parsed. Each may be a name defined there.
    maybe_defined: BTreeSet<String>,
    /// Whether a file could not even be read, so that any name may be defined in it.
    has_unread_file: bool,
    suggestions: Cell<u32>,
    paths: OnceCell<BTreeSet<String>>,
    pub units: Units,
    pub world: super::world::WorldKeys,
    ground: Rc<Ground>,
}

impl Library {
    pub fn new(files: Vec<Option<Arc<ParsedFile>>>, units: LoaderUnits, report: &mut Report) -> Library {
        let mut library = Library::default();
        for file in files {
            let Some(file) = file else {
                library.has_unread_file = true;
                continue;
            };
            report_in(&file.source, file.mistakes.iter().cloned(), report);
            let Some(items) = &file.items else {
                library.maybe_defined.extend(file.source.text.split('"').map(String::from));
                continue;
            };
            for syntax in items {
                let ground = library.ground.clone();
                library.add(Item { source: file.source.clone(), syntax: syntax.clone(), ground }, report);
            }
        }
        library.read_units(units, report);
        library.world = super::world::WorldKeys::read(&library, report);
        library
    }

    fn read_units(&mut self, loader: LoaderUnits, report: &mut Report) {
        self.units = Units::read(self.all(Named::Units).map(|(_, item)| item), loader, report);
        self.ground.up.set(self.units.up);
        self.units.place_keys = pairs::place_keys(
            self.all(Named::Tree).chain(self.all(Named::World)).map(|(_, tree)| &*tree.syntax),
        );
        let named = self.named.values_mut().flat_map(BTreeMap::values_mut);
        for item in named.chain(self.rejected.iter_mut().map(|(_, item)| item)) {
            if let Some(widened) = pairs::widened(&item.syntax, &self.units.place_keys, &self.ground) {
                item.syntax = Arc::new(widened);
            }
        }
    }

    /// The units, once every item has been read.
    pub fn final_units(&self) -> Units {
        let mut units = self.units.clone();
        units.has_flat_places = self.ground.is_used.get();
        units
    }

    fn add(&mut self, item: Item, report: &mut Report) {
        let word = item.syntax.name();
        let head = item.syntax.head();
        let Some(&(_, kind)) = ITEMS.iter().find(|(each, _)| *each == word) else {
            let words = ITEMS.map(|(word, _)| word);
            let mistake = match word {
                "" => Mistake::new("expected an item", format!("start it with one of {}", words.join(", "))),
                _ => Mistake::unknown("item", word, words),
            };
            // Uses of its name are not mistakes of their own.
            self.maybe_defined.extend(item.syntax.field("name").and_then(Syntax::text).map(String::from));
            item.report([mistake.at(head)], report);
            return;
        };
        let written = item.syntax.field("name");
        let name = match (kind, written.map(Syntax::text)) {
            (Named::Defaults | Named::Units, _) => Some(String::new()),
            (_, Some(name)) => name.map(String::from),
            (Named::Factions | Named::World, None) => Some(format!("#{}", self.named(kind).len())),
            (_, None) => {
                report.error(Some(item.place(head)), "missing field `name`", "add `name: \"...\"`");
                None
            }
        };
        let Some(name) = name else {
            self.rejected.push((kind, item));
            return;
        };
        let items = self.named.entry(kind).or_default();
        if let Some(first) = items.get(&name) {
            let (message, action) = match name.as_str() {
                "" => (format!("duplicate {}", kind.noun()), "remove"),
                _ => (format!("duplicate {} `{name}`", kind.noun()), "rename or remove"),
            };
            let cure = format!("{action} one: the first is at {}", first.place_of("name").location());
            report.error(Some(item.place_of("name")), message, cure);
            self.rejected.push((kind, item));
        } else {
            items.insert(name, item);
        }
    }

    pub fn named(&self, kind: Named) -> &BTreeMap<String, Item> {
        self.named.get(&kind).unwrap_or(const { &BTreeMap::new() })
    }

    /// The named items in order of name, and then those with no name or a taken one.
    pub fn all(&self, kind: Named) -> impl Iterator<Item = (Option<&str>, &Item)> {
        let rejected =
            self.rejected.iter().filter(move |(each, _)| *each == kind).map(|(_, item)| (None, item));
        self.named(kind).iter().map(|(name, item)| (Some(name.as_str()), item)).chain(rejected)
    }

    /// The mistake to report if this name is unknown. There is none if a broken file may define the name.
    pub fn lacks(&self, kind: Named, name: &str) -> Option<Mistake> {
        if self.named(kind).contains_key(name) || self.has_unread_file || self.maybe_defined.contains(name) {
            return None;
        }
        let asked = self.suggestions.replace(self.suggestions.get().saturating_add(1));
        if asked >= MOST_SUGGESTIONS {
            return Some(Mistake::new(
                format!("unknown {} `{name}`", kind.noun()),
                "define it, or mend the name",
            ));
        }
        Some(Mistake::unknown(kind.noun(), name, self.named(kind).keys().map(String::as_str)))
    }

    /// The mistake in a key's first value, if that names a definition that is not there.
    pub fn lacks_npc(&self, value: &Value, written: &Syntax) -> Option<Mistake> {
        let Value::Npc(npc) = value else { return None };
        self.lacks(Named::Definition, npc).map(|mistake| mistake.at(written.span))
    }

    /// The mistake to report if no zone or scenario has a path of this name.
    pub fn lacks_path(&self, name: &str) -> Option<Mistake> {
        let paths = self.paths.get_or_init(|| {
            let maps = self
                .all(Named::Zone)
                .chain(self.all(Named::Scenario))
                .filter_map(|(_, item)| item.syntax.field("paths"));
            maps.filter_map(|map| De::new(map, &Unlinked).read::<BTreeMap<String, IgnoredAny>>().ok())
                .flat_map(BTreeMap::into_keys)
                .collect()
        });
        let may_exist = paths.contains(name) || self.has_unread_file || self.maybe_defined.contains(name);
        (!may_exist).then(|| Mistake::unknown("path", name, paths.iter().map(String::as_str)))
    }
}

impl Catalogue for Library {
    fn units_per_metre(&self) -> f32 {
        self.units.per_metre
    }

    fn check_condition(&self, when: Option<&str>, checks: &mut Checks) {
        // A broken file may declare its keys.
        self.world
            .check_condition(when.filter(|_| self.maybe_defined.is_empty() && !self.has_unread_file), checks);
    }

    fn require(&self, kind: Named, name: &str, setting: &str, checks: &mut Checks) {
        if let Some(mistake) = self.lacks(kind, name) {
            checks.error(setting, mistake.0.message, mistake.0.cure);
        }
    }
}

/// The library, with the routes, paths, points and units of one zone or scenario.
pub(super) struct ZoneNames<'a> {
    pub library: &'a Library,
    /// `None` if some were dropped for a mistake, in which case none is reported as unknown.
    pub own: Option<BTreeSet<(Named, &'a str)>>,
    pub units_per_metre: f32,
}

impl Catalogue for ZoneNames<'_> {
    fn units_per_metre(&self) -> f32 {
        self.units_per_metre
    }

    fn check_condition(&self, when: Option<&str>, checks: &mut Checks) {
        self.library.check_condition(when, checks);
    }

    fn require(&self, kind: Named, name: &str, setting: &str, checks: &mut Checks) {
        if !matches!(kind, Named::Route | Named::Path | Named::Point) {
            self.library.require(kind, name, setting, checks);
        } else if let Some(own) = &self.own
            && !own.contains(&(kind, name))
        {
            let known = own.iter().filter(|(each, _)| *each == kind).map(|&(_, name)| name);
            checks.unknown(setting, kind.noun(), name, known);
        }
    }
}
