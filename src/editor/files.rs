//! The content's files, as the disk has them and as the editor has them.
//!
//! The two differ only while the content does not load, or cannot be written. The editor's text is then kept beside
//! its file, as a draft that is named after the bytes that it was made from. So a draft outlives the process, and is
//! never laid over a file that has changed.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;
use std::{fs, io};

use crate::base::Fingerprint;
use crate::content::schema::Schema;
use crate::content::{Loader, MAX_FILE_BYTES, ParsedFile, is_content, read_bytes, walk};
use crate::edit::names::{self, Mention};
use crate::edit::{Indexed, Step, Text, inner_values, stage};
use crate::syntax::{Form, Syntax};

/// A file's bytes, or `None` where there is no such file.
pub(super) type Bytes = Option<Arc<[u8]>>;

/// The end of the name of a draft for a file that is not there yet.
const NEW_DRAFT: &str = ".new.draft";

pub(super) struct File {
    /// As diagnostics give it.
    pub name: String,
    /// With every link followed.
    path: PathBuf,
    /// Its length and time of change when it was read.
    stamp: Option<(u64, Option<SystemTime>)>,
    pub saved: Bytes,
    pub bytes: Bytes,
    /// Or why it cannot be edited.
    pub text: Result<Text, String>,
    parsed: Option<Arc<ParsedFile>>,
    mentions: OnceCell<Vec<Mention>>,
    fingerprint: u64,
}

pub(super) struct Files {
    roots: Vec<PathBuf>,
    all: BTreeMap<String, File>,
    /// Where a new file can go.
    pub folders: Vec<PathBuf>,
    /// What could not be read, and why.
    pub unread: Vec<String>,
    /// Drafts of files that have since changed, which the disk has had no room for.
    stranded: Vec<(PathBuf, Arc<[u8]>)>,
}

impl File {
    fn absent(name: &str, path: PathBuf) -> File {
        let (name, text, mentions) = (name.into(), Err("it is not there".into()), OnceCell::new());
        File {
            name,
            path,
            stamp: None,
            saved: None,
            bytes: None,
            text,
            parsed: None,
            mentions,
            fingerprint: 0,
        }
    }

    pub fn set(&mut self, bytes: Bytes) {
        self.text = match &bytes {
            Some(bytes) if bytes.len() > MAX_FILE_BYTES => Err("it is too large".into()),
            Some(bytes) => Text::decode(&self.name, bytes),
            None => Err("it is not there".into()),
        };
        self.parsed = self.text.as_ref().ok().map(|text| ParsedFile::new(text.source.clone()));
        self.mentions = OnceCell::new();
        self.fingerprint = bytes.as_deref().map_or(0, Fingerprint::of);
        self.bytes = bytes;
    }

    pub fn is_unsaved(&self) -> bool {
        self.bytes != self.saved
    }

    /// Each item, with the path to it that starts with the file's name.
    pub fn placed_items(&self) -> Vec<(Vec<Step>, &Syntax)> {
        let mut items = Vec::new();
        for (outer, top) in self.text.iter().flat_map(|text| inner_values(&text.root)) {
            let path = vec![Step::field(&self.name), outer];
            if let Form::List(_) = top.child.form {
                let inner = inner_values(top.child).into_iter();
                items.extend(inner.map(|(step, item)| ([&path[..], &[step]].concat(), item.child)));
            } else {
                items.push((path, top.child));
            }
        }
        items
    }

    fn draft_path(&self) -> PathBuf {
        let end = |saved: &[u8]| format!(".{:08x}.draft", Fingerprint::of(saved) as u32);
        let mut path = self.path.clone().into_os_string();
        path.push(self.saved.as_deref().map_or(NEW_DRAFT.into(), end));
        path.into()
    }

    fn cannot(&self, verb: &str, error: impl std::fmt::Display) -> String {
        format!("cannot {verb} `{}`: {error}", self.name)
    }
}

impl Indexed for File {
    fn items(&self) -> impl Iterator<Item = &Syntax> {
        self.placed_items().into_iter().map(|(_, item)| item)
    }

    fn mentions(&self, schema: &Schema) -> &[Mention] {
        let source = self.text.as_ref().map_or("", Text::as_str);
        self.mentions
            .get_or_init(|| self.items().flat_map(|item| names::mentions(schema, item, source)).collect())
    }
}

impl Files {
    pub fn new(roots: &[PathBuf]) -> Files {
        Files {
            roots: roots.into(),
            all: BTreeMap::new(),
            folders: Vec::new(),
            unread: Vec::new(),
            stranded: Vec::new(),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &File> + Clone {
        self.all.values()
    }

    pub fn get(&self, name: &str) -> Option<&File> {
        self.all.get(name)
    }

    /// The file that a path starts with, its text, and the rest of the path.
    pub fn split<'p>(&self, path: &'p [Step]) -> Result<(&File, &Text, &'p [Step]), String> {
        let Some((Step::Field(name), rest)) = path.split_first() else {
            return Err("no file is named".into());
        };
        let file = self.get(name).ok_or(format!("`{name}` is not one of the content's files"))?;
        Ok((file, file.text.as_ref().map_err(|reason| file.cannot("edit", reason))?, rest))
    }

    /// Changes what the editor has, and not yet the disk.
    pub fn set(&mut self, name: &str, bytes: Bytes) -> Result<(), String> {
        let file = self.all.get_mut(name).ok_or(format!("`{name}` is not one of the content's files"))?;
        if !is_inside(&self.roots, &file.path) {
            return Err(file.cannot("edit", "it is a link that leads out of the paths that were given"));
        }
        file.set(bytes);
        Ok(())
    }

    /// Makes way for a file in one of the folders, and returns its name. It may be one that is there.
    pub fn reserve(&mut self, folder: &str, name: &str) -> Result<String, String> {
        let known = self.folders.iter().find(|each| each.display().to_string() == folder);
        let folder = known.ok_or(format!("`{folder}` is not one of the content's folders"))?;
        if !is_content(Path::new(name))
            || name.contains(|c: char| c.is_control() || r#"/\:*?"<>|"#.contains(c))
        {
            return Err(format!("`{name}` is no name for a content file: give one such as `boss.ron`"));
        }
        let whole = folder.join(name).display().to_string();
        let path =
            folder.canonicalize().map_err(|error| format!("cannot write `{whole}`: {error}"))?.join(name);
        self.all.entry(whole.clone()).or_insert_with(|| File::absent(&whole, path));
        Ok(whole)
    }

    /// Differs when any text does. A page can hold it as a number.
    pub fn revision(&self) -> u64 {
        let mut print = Fingerprint::EMPTY;
        for file in self.iter().filter(|file| file.bytes.is_some()) {
            print.add_text(&file.name);
            print.add(&file.fingerprint.to_le_bytes());
        }
        print.0 >> 11
    }

    pub fn add_to(&self, loader: &mut Loader) {
        for file in self.iter() {
            match (&file.parsed, &file.bytes) {
                (Some(parsed), _) => loader.parsed(parsed.clone()),
                (None, Some(bytes)) => _ = loader.text(&file.name, bytes),
                (None, None) => {}
            }
        }
    }

    /// Follows the disk. Returns a sentence about each file that has changed there.
    pub fn refresh(&mut self) -> Vec<String> {
        self.stranded.retain(|(path, bytes)| replace(path, Some(bytes)).is_err());
        let found = self.find();
        let mut news = Vec::new();
        for (name, path) in &found {
            let is_new = !self.all.contains_key(name);
            let file = self.all.entry(name.clone()).or_insert_with(|| File::absent(name, path.clone()));
            file.path.clone_from(path);
            if is_new && !path.exists() {
                file.set(read_bytes(&file.draft_path()).ok().map(Arc::from));
            }
        }
        for file in self.all.values_mut() {
            let metadata = fs::metadata(&file.path).ok().filter(|_| found.contains_key(&file.name));
            let stamp = metadata.map(|metadata| (metadata.len(), metadata.modified().ok()));
            if stamp.is_some() && stamp == file.stamp {
                continue;
            }
            let saved = match stamp.map(|_| read_bytes(&file.path)).transpose() {
                Ok(saved) => saved.map(Arc::from),
                Err(error) => {
                    self.unread.push(file.cannot("read", error));
                    continue;
                }
            };
            file.stamp = stamp;
            if saved == file.saved {
                continue;
            }
            let mut told = format!("`{}` has changed on disk.", file.name);
            if let Some(bytes) = file.bytes.clone().filter(|_| file.is_unsaved()) {
                told += &format!(" Your unsaved text of it is kept in `{}`.", file.draft_path().display());
                if replace(&file.draft_path(), Some(&bytes)).is_err() {
                    self.stranded.push((file.draft_path(), bytes));
                }
            }
            news.push(told);
            file.saved = saved;
            let draft = file.saved.as_ref().and_then(|_| read_bytes(&file.draft_path()).ok());
            file.set(draft.map(Arc::from).or(file.saved.clone()));
        }
        news
    }

    /// The name and the place of each file that a load would read, and of each new one that has a draft.
    fn find(&mut self) -> BTreeMap<String, PathBuf> {
        let (mut found, mut seen) = (BTreeMap::new(), BTreeSet::new());
        self.folders.clear();
        self.unread.clear();
        for entry in self.roots.iter().flat_map(|root| walk(root)).flatten() {
            let Ok(path) = entry.path().canonicalize() else { continue };
            let name = entry.path().display().to_string();
            let drafted =
                name.strip_suffix(NEW_DRAFT).zip(path.to_str().and_then(|path| path.strip_suffix(NEW_DRAFT)));
            let (name, path) = match drafted {
                _ if entry.file_type().is_dir() => {
                    self.folders.extend(is_inside(&self.roots, &path).then(|| entry.path().into()));
                    continue;
                }
                Some((name, path)) if is_content(Path::new(name)) => (name.into(), path.into()),
                _ if entry.file_type().is_file() && (entry.depth() == 0 || is_content(entry.path())) => {
                    (name, path)
                }
                _ => continue,
            };
            if seen.insert(PathBuf::clone(&path)) {
                found.insert(name, path);
            }
        }
        found
    }

    /// Writes every unsaved file, or none.
    pub fn save(&mut self) -> Result<(), String> {
        let unsaved = Vec::from_iter(self.all.values_mut().filter(|file| file.is_unsaved()));
        let mut staged = Vec::new();
        for file in &unsaved {
            let whole = file.bytes.as_ref().map(|bytes| stage(&file.path, bytes)).transpose();
            staged.push(whole.map_err(|error| file.cannot("write", error))?);
        }
        // The disk is looked at last, and by its bytes, so that another program's save has the least time to slip in.
        if let Some(changed) =
            unsaved.iter().position(|file| read_bytes(&file.path).ok().map(Arc::from) != file.saved)
        {
            let mut unsaved = unsaved;
            unsaved[changed].stamp = None;
            return Err(unsaved[changed].cannot("write", "it has just changed on disk"));
        }
        for (index, (file, staged)) in unsaved.iter().zip(staged).enumerate() {
            let written = match staged {
                Some(staged) if file.saved.is_none() => {
                    staged.persist_noclobber(&file.path).map(drop).map_err(Into::into)
                }
                Some(staged) => staged.persist(&file.path).map(drop).map_err(Into::into),
                None => fs::remove_file(&file.path),
            };
            if let Err(error) = written {
                for earlier in &unsaved[..index] {
                    _ = replace(&earlier.path, earlier.saved.as_deref());
                }
                return Err(file.cannot("write", error));
            }
        }
        for file in unsaved {
            // If it stays, it does no harm: its name is of bytes that the file no longer has.
            _ = replace(&file.draft_path(), None);
            file.saved.clone_from(&file.bytes);
            file.stamp = None;
        }
        Ok(())
    }

    /// Gives each of these files a draft if it is unsaved, and none if it is not.
    pub fn keep_drafts<'a>(&self, names: impl Iterator<Item = &'a str>) -> Result<(), String> {
        for file in names.filter_map(|name| self.get(name)) {
            let draft = file.bytes.as_deref().filter(|_| file.is_unsaved());
            replace(&file.draft_path(), draft).map_err(|error| file.cannot("keep a draft of", error))?;
        }
        Ok(())
    }
}

fn is_inside(roots: &[PathBuf], path: &Path) -> bool {
    roots.iter().any(|root| root.canonicalize().is_ok_and(|root| path.starts_with(root)))
}

/// With no bytes, it removes the file if there is one.
fn replace(path: &Path, bytes: Option<&[u8]>) -> io::Result<()> {
    match bytes {
        Some(bytes) => Ok(stage(path, bytes)?.persist(path).map(drop)?),
        None if path.exists() => fs::remove_file(path),
        None => Ok(()),
    }
}
