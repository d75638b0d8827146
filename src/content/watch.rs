//! Loads content again when its files are saved.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant, SystemTime};

use notify::{Config, Event, RecommendedWatcher, RecursiveMode, Watcher as _};

use super::footprint::Footprint;
use super::loader::Input;
use super::{Content, Diagnostics, Loader, files};
use crate::base::Fingerprint;

/// One save is several writes and renames, so a load waits until they have stopped.
const QUIET: Duration = Duration::from_millis(100);
/// How often to look where the loader's paths lead. The system tells nothing of a folder that is made
/// again, or of a link that is changed.
const LOOK_EVERY: Duration = Duration::from_millis(250);

/// Watches a [`Loader`]'s files and folders. Needs the `watch` feature.
///
/// It follows links, and outlives a folder that is deleted and made again. A change to anything that
/// the loader does not read, such as `.git`, causes no load.
///
/// ```no_run
/// # fn frame(director: &mut aggro::Director<u32>, game: &mut impl aggro::Host<Id = u32>) -> Result<(), Box<dyn std::error::Error>> {
/// let mut watcher = aggro::Watcher::new(aggro::Loader::new().path("trees"))?;
/// // Once a frame:
/// match watcher.poll() {
///     Some(Ok(content)) => director.reload(game, content)?,
///     Some(Err(mistakes)) => eprintln!("{mistakes}"),
///     None => {}
/// }
/// # Ok(())
/// # }
/// ```
pub struct Watcher {
    loader: Loader,
    footprint: Footprint,
    /// Where each of the footprint's entrances led when the watch was set.
    destinations: Vec<Option<Destination>>,
    looked_at: Instant,
    /// The files as they were at the last load.
    stamps: Vec<Stamp>,
    sender: Sender<Instant>,
    changes: Receiver<Instant>,
    changed_at: Option<Instant>,
    /// `None` if it could not be set again. That is tried at each look.
    watch: Option<RecommendedWatcher>,
}

/// A canonical path, with its times of creation and change.
type Destination = (PathBuf, Option<SystemTime>, Option<SystemTime>);

/// A file, with its time of change and a hash of its bytes.
type Stamp = (PathBuf, Option<SystemTime>, Option<u64>);

impl Watcher {
    /// Starts watching. It fails if a path does not exist, or the system has no watches left.
    pub fn new(loader: &Loader) -> io::Result<Watcher> {
        for input in &loader.inputs {
            if let Input::Path(path) = input {
                path.metadata()?;
            }
        }
        let (sender, changes) = channel();
        let footprint = loader.footprint();
        Ok(Watcher {
            loader: loader.clone(),
            destinations: destinations(&footprint),
            looked_at: Instant::now(),
            watch: Some(watch(&footprint, sender.clone()).map_err(io::Error::other)?),
            stamps: stamps(&footprint),
            footprint,
            sender,
            changes,
            changed_at: None,
        })
    }

    /// Loads the content again if a file has changed since the last time. It does not wait.
    pub fn poll(&mut self) -> Option<Result<Content, Diagnostics>> {
        if let Some(latest) = self.changes.try_iter().last() {
            self.changed_at = Some(latest);
        }
        if self.changed_at.is_none() && self.looked_at.elapsed() >= LOOK_EVERY {
            self.looked_at = Instant::now();
            if self.watch.is_none() || destinations(&self.footprint) != self.destinations {
                self.changed_at = Some(self.looked_at);
            }
        }
        self.changed_at.take_if(|changed_at| changed_at.elapsed() >= QUIET)?;

        self.watch_again();
        let stamps = stamps(&self.footprint);
        if stamps == self.stamps {
            return None;
        }
        self.stamps = stamps;
        Some(self.loader.load())
    }

    /// A watch is on a folder and not on its name, so a folder that was replaced needs a new one.
    fn watch_again(&mut self) {
        let footprint = self.loader.footprint();
        self.destinations = destinations(&footprint);
        self.watch = watch(&footprint, self.sender.clone()).ok();
        // What was made between the walk and the watch sent no event.
        self.footprint = self.loader.footprint();
        if self.footprint.folders != footprint.folders || self.footprint.files != footprint.files {
            self.changed_at = Some(Instant::now());
        }
    }
}

fn watch(footprint: &Footprint, sender: Sender<Instant>) -> notify::Result<RecommendedWatcher> {
    let known_files = footprint.files.clone();
    let known_folders = footprint.folders.clone();
    let matters = move |path: &Path| {
        if known_files.contains(path) || known_folders.contains(path) {
            return true;
        }
        let is_in_a_folder = path.parent().is_some_and(|parent| known_folders.contains(parent));
        is_in_a_folder && !files::is_hidden(path) && (files::is_content(path) || path.is_dir())
    };
    let on_event = move |event: notify::Result<Event>| {
        let may_have_changed = match event {
            Ok(event) if event.kind.is_access() => false,
            Ok(event) => event.need_rescan() || event.paths.iter().any(|path| matters(path)),
            Err(_) => true,
        };
        if may_have_changed {
            // It fails only once the watcher has been dropped.
            _ = sender.send(Instant::now());
        }
    };
    // The footprint has followed the links already.
    let mut watch = RecommendedWatcher::new(on_event, Config::default().with_follow_symlinks(false))?;
    // Windows and macOS watch all below a folder at the cost of one watch. Elsewhere each folder takes one, so
    // the hidden ones must be left out.
    const IS_ONE_FOR_ALL: bool = cfg!(any(windows, target_os = "macos"));
    // An editor that saves by rename replaces the file, so it is the file's folder that must be watched.
    let parents = footprint.files.iter().filter_map(|file| file.parent());
    let folders: BTreeSet<&Path> = footprint.folders.iter().map(PathBuf::as_path).chain(parents).collect();
    // A folder sorts just before all that is below it.
    let mut top: Option<&Path> = None;
    for folder in folders {
        if top.is_some_and(|top| folder.starts_with(top)) {
            continue;
        }
        top = Some(folder).filter(|folder| IS_ONE_FOR_ALL && footprint.folders.contains(*folder));
        let mode = if top.is_some() { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive };
        match watch.watch(folder, mode) {
            // It went after the walk, and its parent's watch or the next look will tell of that.
            Err(_) if !folder.exists() => {}
            result => result?,
        }
    }
    Ok(watch)
}

fn destinations(footprint: &Footprint) -> Vec<Option<Destination>> {
    let destination = |path: &PathBuf| {
        let metadata = path.metadata().ok()?;
        Some((path.canonicalize().ok()?, metadata.created().ok(), metadata.modified().ok()))
    };
    footprint.entrances.iter().map(destination).collect()
}

fn stamps(footprint: &Footprint) -> Vec<Stamp> {
    let stamp = |file: &PathBuf| {
        let modified = file.metadata().and_then(|metadata| metadata.modified()).ok();
        (file.clone(), modified, files::read_bytes(file).ok().map(|bytes| Fingerprint::of(&bytes)))
    };
    footprint.files.iter().map(stamp).collect()
}
