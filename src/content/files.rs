//! Finds content files, and decodes them however they were saved.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::WalkDir;

use super::diagnostic::Report;
use crate::syntax::source::{Source, Span};

const MAX_FILE_BYTES: usize = 16 << 20;

/// Whether a folder's entry could be content. Editors keep their swap and lock files hidden.
pub(super) fn is_content(path: &Path) -> bool {
    !is_hidden(path) && path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ron"))
}

fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// The file itself, or a folder's `.ron` files in order of path.
pub(super) fn find(path: &Path, report: &mut Report) -> Vec<PathBuf> {
    if !path.is_dir() {
        return vec![path.into()];
    }
    let (walk, errors) =
        (WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter(), report.errors);
    let mut found = Vec::new();
    for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry.path())) {
        match entry {
            Ok(entry) if entry.file_type().is_file() && is_content(entry.path()) => {
                found.push(entry.into_path())
            }
            Ok(_) => {}
            Err(error) if error.loop_ancestor().is_some() => {}
            Err(error) if error.path().is_some_and(|link| link.is_symlink() && !is_content(link)) => {}
            Err(error) => {
                report.error(None, format!("cannot read a folder: {error}"), "check its permissions")
            }
        }
    }
    if found.is_empty() && report.errors == errors {
        report.error(
            None,
            format!("no .ron file in `{}`", path.display()),
            "name the folder that holds the content",
        );
    }
    found
}

pub(super) fn read(path: &Path, report: &mut Report) -> Option<Arc<Source>> {
    let (name, mut bytes) = (path.display().to_string(), Vec::new());
    match File::open(path).and_then(|file| file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)) {
        Ok(_) => return decode(&name, &bytes, report),
        Err(error) => report.error(None, format!("cannot read `{name}`: {error}"), "check the path"),
    }
    None
}

pub(super) fn decode(name: &str, bytes: &[u8], report: &mut Report) -> Option<Arc<Source>> {
    if bytes.len() > MAX_FILE_BYTES {
        report.error(
            None,
            format!("`{name}` is too large: the limit is 16 MiB a file"),
            "split it into several files",
        );
        return None;
    }
    let decoded = match bytes {
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => Err(String::new()),
        [0xff, 0xfe, units @ ..] => utf16(units, u16::from_le_bytes),
        [0xfe, 0xff, units @ ..] => utf16(units, u16::from_be_bytes),
        [0, _, ..] | [_, 0, ..] => Err(String::new()),
        _ => str::from_utf8(bytes)
            .map(String::from)
            .map_err(|e| String::from_utf8_lossy(&bytes[..e.valid_up_to()]).into()),
    };
    let before_fault = match decoded {
        Ok(text) => return Some(Source::new(name.into(), &text)),
        Err(text) => Source::new(name.into(), &(text + "\u{fffd}")),
    };
    let end = before_fault.text.len() as u32;
    let place = before_fault.place(Span { start: end - '\u{fffd}'.len_utf8() as u32, end });
    report.error(
        Some(place),
        "this is not UTF-8, or UTF-16 with a byte-order mark",
        "save the file as UTF-8",
    );
    None
}

/// The text, or as much of it as comes before a fault.
fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, String> {
    let (pairs, odd) = bytes.as_chunks();
    let mut text = String::new();
    for decoded in char::decode_utf16(pairs.iter().copied().map(unit)) {
        match decoded {
            Ok(c) => text.push(c),
            Err(_) => return Err(text),
        }
    }
    if odd.is_empty() { Ok(text) } else { Err(text) }
}
