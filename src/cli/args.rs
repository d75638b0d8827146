//! The command line's grammar.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};

use crate::content::vary::Vary;

/// Checks, plays and explains NPC behaviour written in RON.
#[derive(Parser)]
#[command(
    version,
    after_help = "Exits with 0 on success, 1 on bad content, a bad file, a failed test or a finding, and 2 on bad usage."
)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Write a starter tree, definition and scenario
    New {
        /// The folder to write them in
        dir: PathBuf,
    },
    /// Report every mistake in the content
    Check(Sources),
    /// Play a scenario
    Run(Run),
    /// Serve a scenario's replay page, and play it again whenever a file is saved
    Serve(super::serve::Serve),
    /// Edit trees, definitions and scenarios in a browser, with the fight played again at every change
    Edit(super::serve::Serve),
    /// Play every scenario that has an expectation, and report those that fail
    Test(Test),
    /// Play against bots that misbehave, and report exploits and soft-locks
    Playtest(super::playtest::Playtest),
    /// Play a scenario with many seeds and settings, to see whether a fight is tuned
    Sweep(Sweep),
    /// Explain an NPC's target and branch at one time
    Why(Why),
    /// Print a tree in Graphviz's DOT language
    Graph {
        #[command(flatten)]
        sources: Sources,
        /// The tree, if there are several
        #[arg(long, value_name = "NAME")]
        tree: Option<String>,
    },
    /// List every node with its settings and defaults
    Nodes,
    /// Serve an editor, by the Language Server Protocol on standard input and output
    Lsp(Lsp),
}

#[derive(Args)]
pub struct Sources {
    /// RON files, and folders of them
    #[arg(required = true, value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// The scale of content that has no `Units` item
    #[arg(long, value_name = "N", value_parser = positive)]
    pub units_per_metre: Option<f32>,
}

#[derive(Args)]
pub struct Lsp {
    /// The content's files and folders, if it is not the editor's whole workspace
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// The scale of content that has no `Units` item
    #[arg(long, value_name = "N", value_parser = positive)]
    pub units_per_metre: Option<f32>,
    /// Changes nothing. Some editors always pass it.
    #[arg(long, hide = true)]
    pub stdio: bool,
}

#[derive(Args)]
pub struct Play {
    /// The scenario, if there are several
    #[arg(long, value_name = "NAME")]
    pub scenario: Option<String>,
    /// Replace the scenario's seed
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// What ticks the trees
    #[arg(long, value_enum, default_value_t = Engine::Flat)]
    pub engine: Engine,
}

#[derive(Args)]
pub struct Run {
    #[command(flatten)]
    pub sources: Sources,
    #[command(flatten)]
    pub play: Play,
    /// Change a field of a definition, as in `wolf.attributes.health=200`
    #[arg(long, value_name = "FIELD=VALUE")]
    pub vary: Vec<Vary>,
    /// How to tell what happens
    #[arg(long, value_enum, default_value_t = Format::Text)]
    pub format: Format,
    /// Also tell each cast's target, each pick, the damage done, and signals
    #[arg(long)]
    pub detail: bool,
    /// Think on this many threads; the output is the same
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: u16,
    /// Save at this time, in seconds, and stop
    #[arg(long, value_name = "T", requires = "save")]
    pub save_at: Option<f64>,
    /// The file to save to
    #[arg(long, value_name = "FILE", requires = "save_at")]
    pub save: Option<PathBuf>,
    /// Go on from a save, with its scenario and seed
    #[arg(long, value_name = "FILE")]
    pub resume: Option<PathBuf>,
    /// Also write a replay page
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
}

#[derive(Args)]
#[command(mut_arg("scenario", |scenario| scenario.help("Play only this scenario")))]
pub struct Test {
    #[command(flatten)]
    pub sources: Sources,
    #[command(flatten)]
    pub play: Play,
    /// Play each scenario with this many seeds, counting up from its own
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    pub seeds: u32,
    /// Play on this many threads, and not on all cores
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
}

#[derive(Args)]
pub struct Sweep {
    #[command(flatten)]
    pub sources: Sources,
    #[command(flatten)]
    pub play: Play,
    /// Play each combination with this many seeds, counting up from the scenario's own
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..))]
    pub seeds: u32,
    /// Try each of these values in a field of a definition, as in `wolf.attributes.health=200,300`
    #[arg(long, value_name = "FIELD=VALUES")]
    pub vary: Vec<Vary>,
    /// How to print the figures
    #[arg(long, value_enum, default_value_t = SweepFormat::Table)]
    pub format: SweepFormat,
    /// Also write a page that plots them
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// Play on this many threads, and not on all cores; the output is the same
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum SweepFormat {
    /// Aligned text
    Table,
    /// One row for each figure, for a spreadsheet
    Csv,
    /// One JSON object for each combination
    Jsonl,
}

#[derive(Args)]
pub struct Why {
    #[command(flatten)]
    pub sources: Sources,
    #[command(flatten)]
    pub play: Play,
    /// Change a field of a definition, as in `wolf.attributes.health=200`
    #[arg(long, value_name = "FIELD=VALUE")]
    pub vary: Vec<Vary>,
    /// The NPC's name in the scenario
    #[arg(long, value_name = "NAME")]
    pub npc: String,
    /// The time, in seconds
    #[arg(long, value_name = "T")]
    pub at: f64,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    /// A story for a person to read
    Text,
    /// One JSON object for each event
    Jsonl,
    /// Totals, damage and deaths
    Summary,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Engine {
    Flat,
    Bonsai,
}

impl From<Engine> for crate::Engine {
    fn from(engine: Engine) -> crate::Engine {
        match engine {
            Engine::Flat => crate::Engine::Flat,
            Engine::Bonsai => crate::Engine::Bonsai,
        }
    }
}

fn positive(text: &str) -> Result<f32, &'static str> {
    text.parse()
        .ok()
        .filter(|number: &f32| *number > 0.0 && number.is_finite())
        .ok_or("expected a number above 0")
}
