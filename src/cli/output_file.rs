//! The files that a command writes. No mistake in a path, and no failure, may cost the user a file.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::failure::Failure;
use crate::Loader;
use crate::content::is_content;
use crate::edit::{folder_of, stage};

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// How much of a file is read to tell its kind. A sweep's title comes after its scenario's name.
const HEAD_BYTES: u64 = 1 << 20;

/// What an output holds. It may replace only a file of the same kind.
#[derive(Clone, Copy)]
pub enum Kind {
    Page,
    Save,
}

impl Kind {
    fn flag_and_noun(self) -> (&'static str, &'static str) {
        match self {
            Kind::Page => ("--html", "a page that aggro wrote"),
            Kind::Save => ("--save", "a save"),
        }
    }

    /// Whether a file that begins so is of this kind, as any release has written it.
    fn fits(self, head: &str) -> bool {
        match self {
            Kind::Page => {
                let is_sweep =
                    head.contains(": sweep</title>") && head.contains(r#"<p class="kind">Sweep</p>"#);
                head.starts_with("<!doctype html>")
                    && (is_sweep || head.contains("<title>aggro replay</title>"))
            }
            Kind::Save => head.starts_with("aggro-save version "),
        }
    }
}

/// A path that has been found fit to write, before the work that fills it begins.
pub struct OutputFile<'a> {
    /// As the user gave it.
    path: &'a Path,
    /// Where it leads, with every link followed.
    target: PathBuf,
    kind: Kind,
}

impl<'a> OutputFile<'a> {
    /// Refuses a path that cannot be written, that `loader` would read, or that holds another kind of file.
    pub fn new(kind: Kind, path: &'a Path, loader: &Loader) -> Result<OutputFile<'a>, Failure> {
        let (flag, _) = kind.flag_and_noun();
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
        let file = OutputFile { path, target: names.last().cloned().unwrap_or_default(), kind };
        // This trial is removed at once, so that a run that is interrupted leaves nothing behind.
        stage(&file.target, b"").map_err(cannot_write)?;
        file.check_kind()?;
        Ok(file)
    }

    /// A shell's `*` can put content after the flag, where it is no input, so the file itself is looked at.
    fn check_kind(&self) -> Result<(), Failure> {
        if !self.target.is_file() {
            return Ok(());
        }
        let mut head = Vec::new();
        let read = File::open(&self.target).and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head));
        read.map_err(|error| Failure::file("read", self.path, error))?;
        // An empty file, as `mktemp` makes, has nothing to lose, unless it is content that is yet to be written.
        let is_blank = head.is_empty() && !is_content(&self.target) && !is_content(self.path);
        if is_blank || self.kind.fits(&String::from_utf8_lossy(&head)) {
            return Ok(());
        }
        let ((flag, noun), path) = (self.kind.flag_and_noun(), self.path.display());
        Err(Failure::Usage(format!(
            "{flag} `{path}` would replace a file that is not {noun}: name another file, or remove that one"
        )))
    }

    /// Whether another path leads to this same file.
    pub fn is_at(&self, other: &Path) -> bool {
        follow_links(other).is_ok_and(|names| names.last() == Some(&self.target))
    }

    /// The file takes its name only once it is whole, so a failure leaves the old one as it was.
    pub fn write(&self, text: &str) -> Result<(), Failure> {
        // It may have been made during a long run.
        self.check_kind()?;
        let written =
            stage(&self.target, text.as_bytes()).and_then(|staged| Ok(staged.persist(&self.target)?));
        written.map(drop).map_err(|error| Failure::file("write", self.path, error))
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
