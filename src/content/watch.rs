//! Loads content again when its files are saved.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use notify::{RecommendedWatcher, RecursiveMode, Watcher as _};

use super::loader::Input;
use super::{Content, Diagnostics, Loader, files};

/// One save is several writes and renames, so a load waits until they have stopped.
const QUIET: Duration = Duration::from_millis(100);

/// Watches a [`Loader`]'s files and folders. Needs the `watch` feature.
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
    changes: Receiver<Instant>,
    changed_at: Option<Instant>,
    _watch: RecommendedWatcher,
}

impl Watcher {
    /// Starts watching. It fails if a path does not exist, or the system has no watches left.
    pub fn new(loader: &Loader) -> std::io::Result<Watcher> {
        let paths = loader
            .inputs
            .iter()
            .filter_map(|input| if let Input::Path(path) = input { Some(path) } else { None });
        let roots: Vec<PathBuf> = paths.map(|path| path.canonicalize()).collect::<Result<_, _>>()?;
        let ((sender, changes), watched) = (channel(), roots.clone());
        let mut watch = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            let matters = |event: &notify::Event| {
                event.need_rescan()
                    || (!event.kind.is_access() && event.paths.iter().any(|path| concerns(&watched, path)))
            };
            if event.as_ref().map_or(true, matters) {
                // It fails only once the watcher has been dropped.
                _ = sender.send(Instant::now());
            }
        })
        .map_err(std::io::Error::other)?;
        // An editor that saves by rename replaces the file, so it is the folder that must be watched.
        let folders =
            roots.iter().filter(|root| root.is_dir()).map(|root| (&**root, RecursiveMode::Recursive));
        let loose = roots
            .iter()
            .filter(|root| !root.is_dir() && folders.clone().all(|(folder, _)| !root.starts_with(folder)));
        for (path, mode) in loose
            .filter_map(|file| Some((file.parent()?, RecursiveMode::NonRecursive)))
            .chain(folders.clone())
        {
            watch.watch(path, mode).map_err(std::io::Error::other)?;
        }
        Ok(Watcher { loader: loader.clone(), changes, changed_at: None, _watch: watch })
    }

    /// Loads the content again if a file has changed since the last time. It does not wait.
    pub fn poll(&mut self) -> Option<Result<Content, Diagnostics>> {
        self.changed_at = self.changes.try_iter().last().or(self.changed_at);
        self.changed_at.take_if(|changed_at| changed_at.elapsed() >= QUIET).map(|_| self.loader.load())
    }
}

fn concerns(roots: &[PathBuf], path: &Path) -> bool {
    let may_be_folder = path.extension().is_none() && !path.is_file();
    roots
        .iter()
        .any(|root| path == root || (path.starts_with(root) && (files::is_content(path) || may_be_folder)))
}
