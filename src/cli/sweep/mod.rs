//! `aggro sweep`.

mod page;
mod plot;
mod spreadsheet;
mod table;

use std::collections::BTreeMap;

use serde::Serialize;

use super::args::{Sweep, SweepFormat};
use super::failure::Failure;
use super::output_file::{Kind, OutputFile};
use super::progress::Progress;
use super::terminal::Output;
use super::{Cli, choose, vary};
use crate::base::Rounded;
use crate::content::vary::{Change, Variants};
use crate::testing::report::{Replay, shell_word};
use crate::testing::sweep::{self, Figures};
use crate::testing::workers::all_cores;

/// One value for each varied field, and what came of them.
struct Combination<'a> {
    changes: &'a [Change<'a>],
    figures: Figures,
}

/// A line of `--format jsonl`.
#[derive(Serialize)]
struct JsonLine<'a> {
    scenario: &'a str,
    vary: BTreeMap<&'a str, serde_json::Value>,
    #[serde(flatten)]
    figures: &'a Figures,
}

pub fn sweep(cli: &Cli, arguments: &Sweep, program: &str, out: &mut Output) -> Result<(), Failure> {
    let content = cli.load(&arguments.sources)?;
    let loader = cli.loader(&arguments.sources);
    let page =
        arguments.html.as_deref().map(|path| OutputFile::new(Kind::Page, path, &loader)).transpose()?;
    let scenario = choose("scenario", arguments.play.scenario.as_deref(), content.scenarios())?;
    let variants = Variants::new(loader, content.clone());
    let all_changes = vary::combinations(&arguments.vary)?;
    // A wrong value in the last combination is told before the first is played.
    for changes in &all_changes {
        vary::load(&variants, changes)?;
    }

    let sweep = sweep::Sweep {
        scenario,
        seeds: arguments.seeds.into(),
        options: cli.options(&arguments.play),
        threads: arguments.threads.map_or_else(all_cores, usize::from),
    };
    let runs = sweep.seeds * all_changes.len() as u64;
    let progress = Progress::new();
    let mut combinations = Vec::new();
    for changes in &all_changes {
        let figures = sweep.run(&vary::load(&variants, changes)?, || progress.one_more_of(runs))?;
        combinations.push(Combination { changes, figures });
    }
    drop(progress);

    let replay = Replay::new(program, &content, sweep.options.engine);
    // The page comes first, as a reader of the output may stop reading.
    let written = page.map(|page| page.write(&page::render(scenario, &combinations, &replay)));
    let printed = match arguments.format {
        SweepFormat::Table => table::print(scenario, &combinations, &replay, out),
        SweepFormat::Csv => spreadsheet::print(&combinations, out),
        SweepFormat::Jsonl => print_json(scenario, &combinations, out),
    };
    written.transpose()?;
    Ok(printed?)
}

fn print_json(scenario: &str, combinations: &[Combination], out: &mut Output) -> std::io::Result<()> {
    for Combination { changes, figures } in combinations {
        // A value that is not JSON as it stands, such as `Boss`, is given as its RON.
        let json = |value: &str| serde_json::from_str(value).unwrap_or_else(|_| value.into());
        let vary = changes.iter().map(|change| (change.path, json(change.value))).collect();
        out.json(&JsonLine { scenario, vary, figures })?;
    }
    Ok(())
}

impl Combination<'_> {
    /// The command that plays one of its runs, with `SEED` for the reader to fill in.
    fn replay(&self, scenario: &str, replay: &Replay) -> String {
        let mut command = replay.command(scenario, "SEED");
        for change in self.changes {
            command += &format!(" --vary {}", shell_word(&change.to_string()));
        }
        command
    }
}

/// A share that is neither none nor all never shows as 0% or 100%.
fn percent(share: f64) -> String {
    if share == 0.0 || share == 1.0 {
        return format!("{}%", share * 100.0);
    }
    match share {
        ..0.001 => "<0.1%".into(),
        ..=0.999 => format!("{:.1}%", share * 100.0).replace(".0%", "%"),
        _ => ">99.9%".into(),
    }
}

/// As in `200 seeds from 0`.
fn seeds(figures: &Figures) -> String {
    match figures.runs {
        1 => format!("seed {}", figures.first_seed),
        runs => format!("{} seeds from {}", Rounded(runs as f64), figures.first_seed),
    }
}
