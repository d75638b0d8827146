//! The documents that are checked together: the files on disk, and over them the editor's buffers.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use gen_lsp_types::{TextDocumentPositionParams, Uri};
use walkdir::{DirEntry, WalkDir};

use super::document::Document;
use crate::content::schema::Schema;
use crate::content::{Content, Diagnostics, Loader, is_content, is_hidden, read_bytes};
use crate::edit::Index;

pub struct Workspace {
    pub schema: Schema,
    /// It has the nodes and the units, and no sources.
    loader: Loader,
    roots: Vec<PathBuf>,
    /// Whether the roots are the editor's folders, and not paths from the command line.
    follows_editor: bool,
    /// With no root from either, the folder of each file that is opened becomes one.
    adds_roots: bool,
    /// By canonical path, as an editor may spell a path in its own way.
    files: BTreeMap<PathBuf, (Stamp, Document)>,
    buffers: BTreeMap<PathBuf, Document>,
    /// The buffers that are under no root, until a folder that is added has them.
    outsiders: BTreeMap<PathBuf, Document>,
    needs_scan: bool,
}

/// A file's length and time of change.
type Stamp = (u64, Option<SystemTime>);

impl Workspace {
    pub fn new(mut loader: Loader, roots: Vec<PathBuf>) -> Workspace {
        Workspace {
            schema: Schema::new(loader.registry().clone()),
            loader,
            follows_editor: roots.is_empty(),
            adds_roots: roots.is_empty(),
            roots: roots.iter().filter_map(|root| std::path::absolute(root).ok()).collect(),
            files: BTreeMap::new(),
            buffers: BTreeMap::new(),
            outsiders: BTreeMap::new(),
            needs_scan: true,
        }
    }

    /// Follows the folders that the editor has open, unless the command line named the content.
    pub fn change_folders(&mut self, added: Vec<PathBuf>, removed: &[PathBuf]) {
        if !self.follows_editor {
            return;
        }
        self.roots.retain(|root| !removed.contains(root));
        self.roots.extend(added);
        self.adds_roots = self.roots.is_empty();
        self.needs_scan = true;
        for (key, buffer) in
            std::mem::take(&mut self.buffers).into_iter().chain(std::mem::take(&mut self.outsiders))
        {
            self.hold(key, buffer);
        }
    }

    pub fn missing_roots(&self) -> impl Iterator<Item = &PathBuf> {
        self.roots.iter().filter(|root| !self.adds_roots && !root.exists())
    }

    /// Takes the text of a buffer that was opened or changed.
    pub fn edit(&mut self, uri: Uri, text: &str) {
        let Ok(path) = uri.to_file_path() else { return };
        let key = canonical(&path);
        // The loader drops a byte-order mark, but the editor that sends one counts it as a column.
        let text = text.strip_prefix('\u{feff}').map_or(text.into(), |rest| format!(" {rest}"));
        let mut document = Document::new(uri, key.display().to_string(), text.as_bytes(), &self.schema);
        // A typing mistake in its only item does not make it someone else's file.
        document.is_content |= self.by_key(&key).is_some_and(|before| before.is_content);
        self.hold(key, document);
    }

    fn hold(&mut self, key: PathBuf, buffer: Document) {
        let is_inside = self.buffers.contains_key(&key)
            || buffer.uri.to_file_path().is_ok_and(|path| self.admit(&path, &key));
        self.outsiders.remove(&key);
        if is_inside { &mut self.buffers } else { &mut self.outsiders }.insert(key, buffer);
    }

    /// Whether a file that was opened is part of the content.
    fn admit(&mut self, path: &Path, key: &Path) -> bool {
        self.refresh();
        if self.files.contains_key(key) {
            return true;
        }
        // It may be new, and not saved yet.
        if !is_content(path) {
            return false;
        }
        let is_below = |root: &PathBuf| {
            let root = canonical(root);
            key.starts_with(&root) && !key.ancestors().take_while(|folder| *folder != root).any(is_skipped)
        };
        if self.roots.iter().any(is_below) {
            return true;
        }
        if self.adds_roots {
            self.roots.extend(path.parent().map(PathBuf::from));
        }
        self.adds_roots
    }

    pub fn close(&mut self, uri: &Uri) {
        self.buffers.retain(|_, buffer| buffer.uri != *uri);
        self.outsiders.retain(|_, buffer| buffer.uri != *uri);
        self.needs_scan = true;
    }

    pub fn disk_may_have_changed(&mut self) {
        self.needs_scan = true;
    }

    /// Reads the files that are new or changed, if there may be any.
    pub fn refresh(&mut self) {
        if !std::mem::take(&mut self.needs_scan) {
            return;
        }
        let mut before = std::mem::take(&mut self.files);
        for entry in self.roots.iter().flat_map(|root| ron_files(root)) {
            let key = canonical(entry.path());
            let Ok(metadata) = entry.metadata() else { continue };
            let stamp = (metadata.len(), metadata.modified().ok());
            let document = match before.remove(&key) {
                Some((old_stamp, document)) if old_stamp == stamp => Some(document),
                _ if self.files.contains_key(&key) => None,
                _ => self.read(entry.path(), &key),
            };
            if let Some(document) = document {
                self.files.insert(key, (stamp, document));
            }
        }
    }

    fn read(&self, path: &Path, key: &Path) -> Option<Document> {
        let uri = Uri::from_file_path(path).ok()?;
        Some(Document::new(uri, key.display().to_string(), &read_bytes(path).ok()?, &self.schema))
    }

    fn by_key(&self, key: &Path) -> Option<&Document> {
        self.buffers.get(key).or_else(|| self.files.get(key).map(|(_, document)| document))
    }

    /// Returns a document, whether or not it is content.
    pub fn document(&self, uri: &Uri) -> Option<&Document> {
        self.by_key(&canonical(&uri.to_file_path().ok()?))
    }

    /// Returns a document, if it is content.
    pub fn content(&self, uri: &Uri) -> Option<&Document> {
        self.document(uri).filter(|document| document.is_content)
    }

    /// Returns the content document that a request is about, and the offset of its cursor.
    pub fn cursor(&self, at: &TextDocumentPositionParams) -> Option<(&Document, u32)> {
        let document = self.content(&at.text_document.uri)?;
        Some((document, document.offset(at.position)))
    }

    /// Every document that is content, in order of path.
    pub fn all_content(&self) -> Vec<&Document> {
        let mut all: BTreeMap<_, _> = self.files.iter().map(|(key, (_, document))| (key, document)).collect();
        all.extend(&self.buffers);
        all.into_values().filter(|document| document.is_content).collect()
    }

    pub fn index(&self) -> Index<'_, Document> {
        Index::new(&self.schema, self.all_content())
    }

    pub fn empty_loader(&self) -> Loader {
        self.loader.clone()
    }

    pub fn load(&self) -> Result<Content, Diagnostics> {
        let mut loader = self.empty_loader();
        for document in self.all_content() {
            document.add_to(&mut loader);
        }
        loader.load()
    }
}

/// A folder that cannot be read is passed over, as a workspace holds much that is not content.
fn ron_files(root: &Path) -> impl Iterator<Item = DirEntry> + use<> {
    let entries = WalkDir::new(root).follow_links(true).into_iter();
    entries
        .filter_entry(|entry| entry.depth() == 0 || !(entry.file_type().is_dir() && is_skipped(entry.path())))
        .flatten()
        .filter(|entry| entry.file_type().is_file() && (entry.depth() == 0 || is_content(entry.path())))
}

/// Cargo's `target` may hold copies of the content. It is marked as a cache.
fn is_skipped(folder: &Path) -> bool {
    is_hidden(folder) || folder.join("CACHEDIR.TAG").exists()
}

/// The file need not exist yet.
fn canonical(path: &Path) -> PathBuf {
    let in_canonical_folder = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(in_canonical_folder).unwrap_or_else(|| path.into())
}
