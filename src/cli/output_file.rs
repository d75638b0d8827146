//! The files that a command writes. No mistake in a path, and no failure, may cost the user a file.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::failure::Failure;
use crate::Loader;
use crate::content::is_content;

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// A path that has been found fit to write, before the work that fills it begins.
pub struct OutputFile<'a> {
    /// As the user gave it.
    path: &'a Path,
    /// Where it leads, with every link followed.
    target: PathBuf,
}

impl<'a> OutputFile<'a> {
    /// Refuses a path that cannot be written, or that `loader` would read.
    pub fn new(flag: &str, path: &'a Path, loader: &Loader) -> Result<OutputFile<'a>, Failure> {
        let cannot_write = |error| Failure::file("write", path, error);
        let names = follow_links(path).map_err(cannot_write)?;
        let content = loader.footprint();
        for name in &names {
            let fault = if content.files.contains(name) {
                "is one of the content's files"
            } else if is_content(name) && name.parent().is_some_and(|folder| content.folders.contains(folder))
            {
                "would be read as content from then on"
            } else {
                continue;
            };
            return Err(Failure::Usage(format!("{flag} `{}` {fault}: name another file", path.display())));
        }
        let file = OutputFile { path, target: names.last().cloned().unwrap_or_default() };
        // This draft is removed at once, so that a run that is interrupted leaves nothing behind.
        file.draft().map_err(cannot_write)?;
        Ok(file)
    }

    /// Whether another path leads to this same file.
    pub fn is_at(&self, other: &Path) -> bool {
        follow_links(other).is_ok_and(|names| names.last() == Some(&self.target))
    }

    /// The file takes its name only once it is whole, so a failure leaves the old one as it was.
    pub fn write(&self, text: &str) -> Result<(), Failure> {
        let write = || -> io::Result<()> {
            let mut draft = self.draft()?;
            draft.write_all(text.as_bytes())?;
            draft.as_file().sync_all()?;
            draft.persist(&self.target)?;
            Ok(())
        };
        write().map_err(|error| Failure::file("write", self.path, error))
    }

    /// Makes an empty file beside the target, with the target's permissions.
    fn draft(&self) -> io::Result<NamedTempFile> {
        let old = fs::metadata(&self.target).ok();
        if let Some(old) = &old {
            if !old.is_file() {
                return Err(io::Error::other("it is not an ordinary file"));
            }
            if old.permissions().readonly() {
                return Err(io::Error::other("it is read-only"));
            }
            // A rename would replace even a file that this user may not write.
            OpenOptions::new().write(true).open(&self.target)?;
        }
        // Unlike the default, `create_new` gives a new file the user's usual permissions.
        let draft = tempfile::Builder::new().make_in(folder_of(&self.target), |path| File::create_new(path));
        // The full error would name the draft, which means nothing to the user.
        let draft = draft.map_err(|error| error.kind())?;
        if let Some(old) = old {
            draft.as_file().set_permissions(old.permissions())?;
        }
        Ok(draft)
    }
}

/// Returns the path and then each that it links to, with canonical folders. The last need not exist.
fn follow_links(path: &Path) -> io::Result<Vec<PathBuf>> {
    if path.exists() && !path.is_file() {
        return Err(io::Error::other("it is not an ordinary file"));
    }
    let mut names = Vec::new();
    let mut next = path.to_owned();
    while names.len() < MAX_LINKS {
        let folder = folder_of(&next).canonicalize()?;
        let name = folder.join(next.file_name().ok_or(io::ErrorKind::InvalidFilename)?);
        let Ok(link) = name.read_link() else {
            // Where letter case does not count, this gives the name as the disk has it.
            names.push(name.canonicalize().unwrap_or(name));
            return Ok(names);
        };
        names.push(name);
        next = folder.join(link);
    }
    Err(io::Error::other("its links go round in a loop"))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
