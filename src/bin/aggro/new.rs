//! `aggro new`.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use crate::failure::Failure;

const FILES: [(&str, &str); 3] = [
    ("tree.ron", include_str!("starter/tree.ron")),
    ("npc.ron", include_str!("starter/npc.ron")),
    ("scenario.ron", include_str!("starter/scenario.ron")),
];

pub fn new(dir: &Path, out: &mut impl Write) -> Result<(), Failure> {
    let paths = FILES.map(|(name, _)| dir.join(name));
    if let Some(taken) = paths.iter().find(|path| path.symlink_metadata().is_ok()) {
        return Err(Failure::file("write", taken, "it exists already, so nothing was written"));
    }
    fs::create_dir_all(dir).map_err(|error| Failure::file("make", dir, error))?;
    for (path, (_, text)) in paths.iter().zip(FILES) {
        let written = File::create_new(path).and_then(|mut file| file.write_all(text.as_bytes()));
        written.map_err(|error| Failure::file("write", path, error))?;
        writeln!(out, "wrote {}", path.display())?;
    }
    Ok(writeln!(out, "play it with: aggro run {}", dir.display())?)
}
