//! Finds content files, and reads them.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::{DirEntry, WalkDir};

use super::diagnostic::Report;
use crate::syntax::{Source, Span};

pub(crate) const MAX_FILE_BYTES: usize = 16 << 20;

/// Whether a folder's entry could be content. Editors keep their swap and lock files hidden.
pub(crate) fn is_content(path: &Path) -> bool {
    !is_hidden(path) && path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ron"))
}

pub(crate) fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// Returns `root` and all that is below it and not hidden, in order of path. It follows links.
pub(crate) fn walk(root: &Path) -> impl Iterator<Item = walkdir::Result<DirEntry>> + use<> {
    let entries = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
    entries.filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry.path()))
}

/// Returns the file itself, or a folder's `.ron` files in order of path.
pub(super) fn find(path: &Path, report: &mut Report) -> Vec<PathBuf> {
    if !path.is_dir() {
        return vec![path.into()];
    }
    let errors_before = report.errors;
    let mut found = Vec::new();
    for entry in walk(path) {
        match entry {
            Ok(entry) if entry.file_type().is_file() && is_content(entry.path()) => {
                found.push(entry.into_path())
            }
            Ok(_) => {}
            // A link that loops, or a broken link that is not to content, hides nothing.
            Err(error) if error.loop_ancestor().is_some() => {}
            Err(error) if error.path().is_some_and(|link| link.is_symlink() && !is_content(link)) => {}
            Err(error) => {
                report.error(None, format!("cannot read a folder: {error}"), "check its permissions")
            }
        }
    }
    if found.is_empty() && report.errors == errors_before {
        let message = format!("no .ron file in `{}`", path.display());
        report.error(None, message, "name the folder that holds the content");
    }
    found
}

/// Reads a file, up to one byte past the limit.
pub(crate) fn read_bytes(path: &Path) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub(super) fn read(path: &Path, report: &mut Report) -> Option<Arc<Source>> {
    let name = path.display().to_string();
    match read_bytes(path) {
        Ok(bytes) => decode(&name, &bytes, report),
        Err(error) => {
            report.error(None, format!("cannot read `{name}`: {error}"), "check the path");
            None
        }
    }
}

pub(super) fn decode(name: &str, bytes: &[u8], report: &mut Report) -> Option<Arc<Source>> {
    if bytes.len() > MAX_FILE_BYTES {
        let message = format!("`{name}` is too large: the limit is 16 MiB a file");
        report.error(None, message, "split it into several files");
        return None;
    }
    // A byte-order mark overrides the encoding that is named here.
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    let source = Source::new(name.into(), &text);
    if !is_malformed {
        return Some(source);
    }
    let start = source.text.find(char::REPLACEMENT_CHARACTER).unwrap_or_default() as u32;
    let place = source.place(Span { start, end: start + char::REPLACEMENT_CHARACTER.len_utf8() as u32 });
    report.error(
        Some(place),
        "this is not UTF-8, or UTF-16 with a byte-order mark",
        "save the file as UTF-8",
    );
    None
}
