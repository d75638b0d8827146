//! What a loader reads from the disk.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::loader::Input;
use super::{Loader, files};

/// The files and folders behind a loader's paths, as they are now.
#[derive(Default)]
pub(crate) struct Footprint {
    /// The files that a load would read, by their canonical paths.
    pub files: BTreeSet<PathBuf>,
    /// The folders in which a load would find a new file, by their canonical paths.
    pub folders: BTreeSet<PathBuf>,
    /// The loader's own paths, and the links below them. Each may come to lead somewhere else.
    pub entrances: Vec<PathBuf>,
}

impl Loader {
    pub(crate) fn footprint(&self) -> Footprint {
        let mut footprint = Footprint::default();
        for input in &self.inputs {
            if let Input::Path(root) = input {
                footprint.add(root);
            }
        }
        footprint
    }
}

impl Footprint {
    fn add(&mut self, root: &Path) {
        self.entrances.push(root.into());
        for entry in files::walk(root) {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    // It may be a link to something that is not there yet.
                    self.entrances.extend(error.path().map(PathBuf::from));
                    continue;
                }
            };
            let found = if entry.file_type().is_dir() {
                &mut self.folders
            } else if entry.depth() == 0 || (entry.file_type().is_file() && files::is_content(entry.path())) {
                &mut self.files
            } else {
                continue;
            };
            found.extend(entry.path().canonicalize());
            if entry.path_is_symlink() {
                self.entrances.push(entry.into_path());
            }
        }
    }
}
