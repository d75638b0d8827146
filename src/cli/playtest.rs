//! `aggro playtest`.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use clap::Args;

use super::Cli;
use super::args::{Play, Sources};
use super::failure::Failure;
use super::progress::Progress;
use super::terminal::Output;
use crate::Content;
use crate::testing::Finding;
use crate::testing::playtest::USUAL_SEEDS;
use crate::testing::report::{Replay, shell_word};

#[derive(Args)]
#[command(mut_arg("scenario", |scenario| scenario.help("Play only this scenario")))]
#[command(mut_arg("seed", |seed| seed.help("Count seeds up from this one, and not from each scenario's own")))]
pub struct Playtest {
    #[command(flatten)]
    sources: Sources,
    #[command(flatten)]
    play: Play,
    /// Go after the NPCs of this definition only
    #[arg(long, value_name = "DEFINITION")]
    npc: Option<String>,
    /// Play this many runs in each scenario and arena
    #[arg(long, value_name = "N", default_value_t = USUAL_SEEDS, value_parser = clap::value_parser!(u32).range(1..))]
    seeds: u32,
    /// Write each finding's scenario in this folder; no file is replaced
    #[arg(long, value_name = "DIR", default_value = "findings")]
    out: PathBuf,
    /// Play on this many threads, and not on all cores; the findings are the same
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

pub fn playtest(cli: &Cli, arguments: &Playtest, program: &str, out: &mut Output) -> Result<(), Failure> {
    let content = cli.load(&arguments.sources)?;
    if arguments.out.exists() && !arguments.out.is_dir() {
        return Err(Failure::Usage(format!(
            "--out `{}` is not a folder: name another",
            arguments.out.display()
        )));
    }
    let mut playtest = crate::testing::Playtest::new(&content).seeds(arguments.seeds);
    if let Some(name) = &arguments.play.scenario {
        playtest = playtest.scenario(name);
    }
    if let Some(name) = &arguments.npc {
        playtest = playtest.npc(name);
    }
    playtest.options = cli.options(&arguments.play);
    if let Some(threads) = arguments.threads {
        playtest.threads = threads.into();
    }
    let progress = Progress::new();
    let findings = playtest.run_with_progress(|runs| progress.one_more_of(runs))?;
    drop(progress);

    let replay = Replay::new(program, &content, playtest.options.engine);
    let mut used = BTreeSet::new();
    let mut failure = None;
    let notes = findings.iter().map(|finding| match write(finding, &arguments.out, &content, &mut used) {
        Ok((path, title)) => {
            // A path that begins with a hyphen would be read as a flag.
            let path = if path.to_string_lossy().starts_with('-') { Path::new(".").join(path) } else { path };
            format!("{replay} {} --scenario {title} --html finding.html", shell_word(&path.to_string_lossy()))
        }
        // The run was long, so what it found is printed in place of the file.
        Err(error) => {
            failure = Some(error);
            finding.scenario()
        }
    });
    let printed = out.lines(&findings.report(notes));
    // A reader that has had enough, such as `head`, must not turn a failure into a success.
    if !findings.is_empty() {
        return Err(failure.unwrap_or(Failure::Content("the playtest found a fault".into())));
    }
    Ok(printed?)
}

/// Writes the scenario under the first name that is free, or finds it there from an earlier playtest.
fn write(
    finding: &Finding,
    folder: &Path,
    content: &Content,
    used: &mut BTreeSet<String>,
) -> Result<(PathBuf, String), Failure> {
    fs::create_dir_all(folder).map_err(|error| Failure::file("make", folder, error))?;
    let mut titles = finding.titles().filter(|title| !used.contains(title));
    let (path, title) = loop {
        let title = titles.next().unwrap_or_default();
        let (path, text) = (folder.join(format!("{title}.ron")), finding.scenario_called(&title));
        let is_as_long = path.metadata().is_ok_and(|file| file.is_file() && file.len() == text.len() as u64);
        if is_as_long && fs::read(&path).is_ok_and(|old| old == text.as_bytes()) {
            break (path, title);
        }
        if content.0.scenarios.contains_key(&title) {
            continue;
        }
        match File::create_new(&path).and_then(|mut file| file.write_all(text.as_bytes())) {
            Ok(()) => break (path, title),
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            Err(error) => return Err(Failure::file("write", &path, error)),
        }
    };
    used.insert(title.clone());
    Ok((path, title))
}
