//! Writing a file whole or not at all.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::Path;

use tempfile::NamedTempFile;

/// Writes a hidden file beside the target, with the target's permissions. It is ready to take the target's name.
pub(crate) fn stage(target: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let old = fs::metadata(target).ok();
    if let Some(old) = &old {
        if !old.is_file() {
            return Err(io::Error::other("it is not an ordinary file"));
        }
        if old.permissions().readonly() {
            return Err(io::Error::other("it is read-only"));
        }
        // A rename would replace even a file that this user may not write.
        OpenOptions::new().write(true).open(target)?;
    }
    // Unlike the default, `create_new` gives a new file the user's usual permissions.
    let staged = tempfile::Builder::new().make_in(folder_of(target), |path| File::create_new(path));
    // The full error would name the hidden file, which means nothing to the user.
    let staged = staged.map_err(|error| error.kind())?;
    let mut file = staged.as_file();
    if let Some(old) = old {
        file.set_permissions(old.permissions())?;
    }
    file.write_all(bytes)?;
    file.sync_all()?;
    Ok(staged)
}

pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
