//! From RON text to checked, compiled content.

mod builder;
mod compile;
mod cross_checks;
mod diagnostic;
mod dot;
mod expect;
mod files;
#[cfg(any(feature = "cli", feature = "watch"))]
mod footprint;
mod items;
mod language;
mod library;
mod limits;
mod lints;
mod loader;
mod pairs;
mod parsed_file;
mod scale_hint;
mod scenario;
#[cfg(feature = "cli")]
pub(crate) mod schema;
mod scope;
mod slips;
mod step;
mod units;
#[cfg(feature = "cli")]
pub(crate) mod vary;
#[cfg(feature = "watch")]
mod watch;
mod world;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use builder::{NodeBuilder, TreeBuilder};
pub use diagnostic::{Diagnostic, Diagnostics, Severity};
pub(crate) use expect::{Expect, ExpectEvents};
#[cfg(feature = "cli")]
pub(crate) use files::{MAX_FILE_BYTES, is_content, is_hidden, read_bytes, walk};
pub(crate) use items::Defaults;
pub use loader::Loader;
#[cfg(feature = "cli")]
pub(crate) use parsed_file::{ParsedFile, items_in};
pub(crate) use scenario::{AbilitySpec, ActorSpec, MAX_OBSTACLES, Obstacle, PlacedSpec, Scenario};
pub(crate) use step::Step;
#[cfg(feature = "watch")]
pub use watch::Watcher;

use crate::base::{Ability, Checks};
use crate::blackboard::Value;
use crate::npc::{Program, Programs};
use crate::rules::{Definition, FactionTable, SpawnTable, Zone};

/// Trees, definitions and the rest, checked and compiled. It is cheap to clone and to share among
/// directors.
///
/// For several sources, or a game's own nodes, use a [`Loader`].
///
/// ```
/// let content = aggro::Content::from_ron(r#"[
///     Tree(name: "stroll", root: Patrol),
///     Npc(name: "hen", tree: "stroll", patrol: RandomRoam),
/// ]"#)?;
/// assert_eq!(content.definition("hen").unwrap().tree(), Some("stroll"));
/// # Ok::<(), aggro::Diagnostics>(())
/// ```
#[derive(Clone, Default)]
pub struct Content(pub(crate) Arc<Compiled>);

#[derive(Default)]
pub(crate) struct Compiled {
    pub programs: BTreeMap<String, Arc<Program>>,
    /// In order of name.
    pub definitions: Vec<Arc<Definition>>,
    /// Each definition's own reactions, in the same order.
    pub reactions: Vec<Option<Arc<Program>>>,
    /// What a definition with no tree runs.
    pub no_tree: Arc<Program>,
    pub abilities: Vec<Ability>,
    pub tables: BTreeMap<String, SpawnTable>,
    pub zones: BTreeMap<String, Zone>,
    pub scenarios: BTreeMap<String, Arc<Scenario>>,
    pub factions: FactionTable,
    pub packs: BTreeMap<String, crate::rules::Pack>,
    pub defaults: Defaults,
    pub world: world::WorldKeys,
    pub units: units::Units,
    pub warnings: Diagnostics,
    pub impossible_events: slips::ImpossibleEvents,
    /// The files and folders that the loader was given, for a command that a report suggests.
    pub paths: Vec<PathBuf>,
}

impl Compiled {
    pub fn definition_index(&self, name: &str) -> Option<usize> {
        self.definitions.binary_search_by(|each| each.name().cmp(name)).ok()
    }

    pub fn definition(&self, name: &str) -> Option<&Definition> {
        self.definition_index(name).map(|index| &*self.definitions[index])
    }

    pub fn tree_of(&self, definition: &Definition) -> &Arc<Program> {
        definition.tree().and_then(|tree| self.programs.get(tree)).unwrap_or(&self.no_tree)
    }

    /// Every tree, and then every definition's reactions.
    pub fn all_programs(&self) -> impl Iterator<Item = &Arc<Program>> {
        self.programs.values().chain(self.reactions.iter().flatten())
    }

    pub fn programs_of(&self, definition: &Definition) -> Programs<'_> {
        let reactions =
            self.definition_index(definition.name()).and_then(|index| self.reactions[index].as_deref());
        Programs { tree: self.tree_of(definition), reactions }
    }

    pub fn check_starting_values(
        &self,
        definition: &Definition,
        with: &BTreeMap<String, Value>,
        checks: &mut Checks,
    ) {
        if !with.is_empty() {
            self.programs_of(definition).check_starting_values(
                with,
                |name| self.definition(name).is_some(),
                checks,
            );
        }
    }
}

impl Content {
    /// Loads a file, or every `.ron` file in a folder and below it.
    pub fn load(path: impl AsRef<Path>) -> Result<Content, Diagnostics> {
        Loader::new().path(path).load()
    }

    /// Loads RON text.
    pub fn from_ron(text: &str) -> Result<Content, Diagnostics> {
        Loader::new().text("<text>", text).load()
    }

    /// What loaded, but looks like a mistake.
    pub fn warnings(&self) -> &Diagnostics {
        &self.0.warnings
    }

    /// A definition, by name.
    pub fn definition(&self, name: &str) -> Option<&Definition> {
        self.0.definition(name)
    }

    /// Every definition, in order of name.
    pub fn definitions(&self) -> impl ExactSizeIterator<Item = &Definition> + Clone {
        self.0.definitions.iter().map(Arc::as_ref)
    }

    /// The names of the trees, in order.
    pub fn trees(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.0.programs.keys().map(String::as_str)
    }

    /// The names of the zones, in order.
    pub fn zones(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.0.zones.keys().map(String::as_str)
    }

    /// The names of the scenarios, in order.
    pub fn scenarios(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.0.scenarios.keys().map(String::as_str)
    }

    /// Every ability that a tree names, or that one of its keys can hold, each at its [`Ability::index`].
    pub fn abilities(&self) -> &[Ability] {
        &self.0.abilities
    }

    /// A spawn table, by name.
    pub fn spawn_table(&self, name: &str) -> Option<&SpawnTable> {
        self.0.tables.get(name)
    }

    /// All its `Factions` items, as one table.
    pub fn factions(&self) -> &FactionTable {
        &self.0.factions
    }

    /// A tree, with its subtrees expanded, in Graphviz's DOT language.
    pub fn to_dot(&self, tree: &str) -> Result<String, crate::Error> {
        let program =
            self.0.programs.get(tree).ok_or_else(|| crate::Error::unknown("tree", tree, self.trees()))?;
        Ok(dot::render(program))
    }

    pub(crate) fn definition_index(&self, name: &str) -> Option<u32> {
        self.0.definition_index(name).map(|index| index as u32)
    }

    pub(crate) fn check_starting_values(
        &self,
        definition: &str,
        with: &BTreeMap<String, Value>,
        checks: &mut Checks,
    ) {
        if let Some(definition) = self.definition(definition) {
            self.0.check_starting_values(definition, with, checks);
        }
    }
}

impl std::fmt::Debug for Content {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let (trees, definitions) = (self.trees().len(), self.definitions().len());
        f.debug_struct("Content")
            .field("trees", &trees)
            .field("definitions", &definitions)
            .finish_non_exhaustive()
    }
}
