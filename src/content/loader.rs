//! Gathers sources, and runs a load.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::diagnostic::Report;
use super::library::Library;
use super::parsed_file::ParsedFile;
use super::units::LoaderUnits;
use super::{Content, Diagnostics, TreeBuilder, files, items, scale_hint};
use crate::base::Up;
use crate::nodes::Registry;

#[derive(Clone)]
pub(super) enum Input {
    Path(PathBuf),
    Bytes {
        name: String,
        bytes: Arc<[u8]>,
    },
    #[cfg(feature = "cli")]
    Parsed(Arc<ParsedFile>),
}

/// Says where content comes from, and which nodes it may use.
///
/// Items refer to each other by name, across sources and in any order. Files are read afresh at each
/// [`Loader::load`], so one loader serves for every reload.
///
/// ```
/// let mut loader = aggro::Loader::new();
/// loader.text("trees.ron", r#"Tree(name: "stroll", root: Patroll)"#);
/// let mistakes = loader.load().unwrap_err();
/// let first = mistakes.iter().next().unwrap();
/// assert_eq!(first.location.as_ref().unwrap().to_string(), "trees.ron:1:28");
/// assert_eq!(first.cure, "did you mean `Patrol`?");
/// ```
#[derive(Clone)]
pub struct Loader {
    pub(super) inputs: Vec<Input>,
    registry: Registry,
    pub(super) units: LoaderUnits,
}

impl Default for Loader {
    fn default() -> Self {
        Registry::default().into()
    }
}

/// A loader with no sources, which knows these nodes.
impl From<Registry> for Loader {
    fn from(registry: Registry) -> Loader {
        Loader { inputs: Vec::new(), registry, units: LoaderUnits::default() }
    }
}

impl Loader {
    /// A loader with no sources, which knows the built-in nodes.
    pub fn new() -> Loader {
        Loader::default()
    }

    /// The nodes that content may use.
    pub fn registry(&mut self) -> &mut Registry {
        &mut self.registry
    }

    /// Says what scale the content is at, if it has no `Units` item. An item that says otherwise is a mistake.
    pub fn units_per_metre(&mut self, units: f32) -> &mut Self {
        self.units.named = Some(units);
        self
    }

    /// For an engine's plugin: the units of content that does not state its own. Give the same to
    /// [`Settings::with_default_units`](crate::Settings::with_default_units).
    pub fn default_units(&mut self, per_metre: f32, up: Up) -> &mut Self {
        self.units.default = Some((per_metre, up));
        self
    }

    /// Adds a file, or every `.ron` file in a folder and below it.
    pub fn path(&mut self, path: impl AsRef<Path>) -> &mut Self {
        self.inputs.push(Input::Path(path.as_ref().into()));
        self
    }

    /// Adds RON from memory, as a string or as a file's bytes. Diagnostics call it `name`.
    pub fn text(&mut self, name: &str, text: impl AsRef<[u8]>) -> &mut Self {
        self.inputs.push(Input::Bytes { name: name.into(), bytes: text.as_ref().into() });
        self
    }

    /// Adds a tree built in Rust.
    pub fn tree(&mut self, tree: &TreeBuilder) -> &mut Self {
        self.text(&format!("<tree {}>", tree.name), tree.to_string())
    }

    #[cfg(feature = "cli")]
    pub(crate) fn parsed(&mut self, file: Arc<ParsedFile>) {
        self.inputs.push(Input::Parsed(file));
    }

    /// Reads, checks and compiles it all. Either everything loads, or every mistake is returned.
    pub fn load(&self) -> Result<Content, Diagnostics> {
        let mut report = Report::default();
        let sources = self.read_sources(&mut report);
        self.compile(sources, report)
    }

    pub(super) fn compile(
        &self,
        sources: Vec<Option<Arc<ParsedFile>>>,
        mut report: Report,
    ) -> Result<Content, Diagnostics> {
        let library = Library::new(sources, self.units, &mut report);
        let mut compiled = items::compile(&library, &self.registry, &mut report);
        if report.errors > 0 {
            return Err(report.finish());
        }
        if !compiled.units.states_scale && self.units.named.is_none() && self.units.default.is_none() {
            scale_hint::warn_of_another_scale(&library, &mut report);
        }
        compiled.warnings = report.finish();
        for input in &self.inputs {
            if let Input::Path(path) = input {
                compiled.paths.push(path.clone());
            }
        }
        Ok(Content(Arc::new(compiled)))
    }

    /// Returns each source once, or `None` in the place of one that cannot be read.
    pub(super) fn read_sources(&self, report: &mut Report) -> Vec<Option<Arc<ParsedFile>>> {
        let mut sources = Vec::new();
        let mut seen = FxHashSet::default();
        for input in &self.inputs {
            match input {
                Input::Bytes { name, bytes } => {
                    sources.push(files::decode(name, bytes, report).map(ParsedFile::new))
                }
                #[cfg(feature = "cli")]
                Input::Parsed(file) => sources.push(Some(file.clone())),
                Input::Path(path) => {
                    for file in files::find(path, report) {
                        if seen.insert(file.canonicalize().unwrap_or_else(|_| file.clone())) {
                            sources.push(files::read(&file, report).map(ParsedFile::new));
                        }
                    }
                }
            }
        }
        sources
    }
}
