//! `aggro new`.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use super::failure::Failure;
use super::terminal::Output;
use crate::testing::report::shell_word;

const FILES: [(&str, &str); 3] = [
    ("tree.ron", include_str!("starter/tree.ron")),
    ("npc.ron", include_str!("starter/npc.ron")),
    ("scenario.ron", include_str!("starter/scenario.ron")),
];

pub fn new(dir: &Path, program: &str, out: &mut Output) -> Result<(), Failure> {
    let paths = FILES.map(|(name, _)| dir.join(name));
    if let Some(taken) = paths.iter().find(|path| path.symlink_metadata().is_ok()) {
        return Err(Failure::file("write", taken, "it exists already, so nothing was written"));
    }
    fs::create_dir_all(dir).map_err(|error| Failure::file("make", dir, error))?;
    for (path, (_, text)) in paths.iter().zip(FILES) {
        let written = File::create_new(path).and_then(|mut file| file.write_all(text.as_bytes()));
        written.map_err(|error| Failure::file("write", path, error))?;
        out.line(&format!("wrote {}", path.display()))?;
    }
    let dir = shell_word(&dir.to_string_lossy());
    out.line(&format!("play it with: {program} run {dir}"))?;
    out.line(&format!("test it with: {program} test {dir}"))?;
    Ok(())
}
