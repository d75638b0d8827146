//! The commands of `aggro`, as a library. Needs the `cli` feature.
//!
//! The `aggro` binary knows only the built-in nodes. A game with nodes of its own builds the same
//! commands into a binary of its own:
//!
//! ```no_run
//! # use aggro::prelude::*;
//! # #[derive(serde::Serialize, serde::Deserialize)]
//! # struct Meditate;
//! # impl Task for Meditate {
//! #     const NAME: &str = "Meditate";
//! #     type State = ();
//! #     fn tick(&self, _: &mut (), _: &mut Context) -> Status { Status::Success }
//! # }
//! fn main() -> std::process::ExitCode {
//!     let mut cli = aggro::cli::Cli::new();
//!     cli.registry().task::<Meditate>();
//!     cli.run()
//! }
//! ```

mod args;
mod failure;
mod inspect;
mod new;
mod output_file;
mod playtest;
mod progress;
mod run;
mod serve;
mod sweep;
mod terminal;
mod test;
mod vary;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use args::{Arguments, Command, Lsp, Play, Sources};
use clap::Parser;
use failure::Failure;
use terminal::Output;

use crate::testing::{Hook, Options};
use crate::{Content, Loader, Registry};

/// Every command of `aggro`, with the nodes that a game registers.
#[derive(Default)]
pub struct Cli {
    registry: Registry,
    /// What every sandbox starts from.
    options: Options,
}

/// The commands, knowing these nodes.
impl From<Registry> for Cli {
    fn from(registry: Registry) -> Cli {
        Cli { registry, options: Options::default() }
    }
}

impl Cli {
    /// The commands, knowing the built-in nodes.
    pub fn new() -> Cli {
        Cli::default()
    }

    /// The nodes that content may use.
    pub fn registry(&mut self) -> &mut Registry {
        &mut self.registry
    }

    /// Has every scenario play the game's own logic, with a new `H` for each run.
    pub fn hook<H: Hook + Default>(&mut self) -> &mut Self {
        self.options.hook::<H>();
        self
    }

    /// Runs the command that the process's arguments name. Return the result from `main`.
    #[must_use]
    pub fn run(&self) -> ExitCode {
        self.run_from(std::env::args_os())
    }

    /// Runs the command that these arguments name. The first is the program's name.
    #[must_use]
    pub fn run_from(&self, arguments: impl IntoIterator<Item = impl Into<OsString>>) -> ExitCode {
        let arguments: Vec<OsString> = arguments.into_iter().map(Into::into).collect();
        let command = match Arguments::try_parse_from(&arguments) {
            Ok(parsed) => parsed.command,
            Err(error) => return failure::report_usage(&error),
        };
        let program = arguments.first().and_then(|path| Path::new(path).file_stem()?.to_str());
        let program = program.unwrap_or("aggro");
        let mut out = Output::stdout();
        let result = match command {
            Command::New { dir } => new::new(&dir, program, &mut out),
            Command::Check(sources) => inspect::check(self, &sources, &mut out),
            Command::Run(arguments) => run::run(self, &arguments, &mut out),
            Command::Serve(arguments) => serve::serve(self, &arguments, &mut out),
            Command::Edit(arguments) => serve::edit(self, &arguments, &mut out),
            Command::Test(arguments) => test::test(self, &arguments, program, &mut out),
            Command::Playtest(arguments) => playtest::playtest(self, &arguments, program, &mut out),
            Command::Sweep(arguments) => sweep::sweep(self, &arguments, program, &mut out),
            Command::Why(arguments) => inspect::why(self, &arguments, &mut out),
            Command::Graph { sources, tree } => inspect::graph(self, &sources, tree.as_deref(), &mut out),
            Command::Nodes => inspect::nodes(&self.registry, &mut out),
            Command::Lsp(arguments) => self.serve_editor(arguments),
        };
        let flushed = out.flush().map_err(Failure::from);
        match result.and(flushed) {
            Ok(()) => ExitCode::SUCCESS,
            Err(failure) => failure.report(),
        }
    }

    fn serve_editor(&self, arguments: Lsp) -> Result<(), Failure> {
        crate::lsp::serve(self.empty_loader(arguments.units_per_metre), arguments.paths)
            .map_err(|error| Failure::Content(format!("the language server stopped: {error}")))
    }

    fn options(&self, play: &Play) -> Options {
        Options { seed: play.seed, engine: play.engine.into(), ..self.options.clone() }
    }

    fn empty_loader(&self, units_per_metre: Option<f32>) -> Loader {
        let mut loader = Loader::from(self.registry.clone());
        if let Some(units) = units_per_metre {
            loader.units_per_metre(units);
        }
        loader
    }

    fn loader(&self, sources: &Sources) -> Loader {
        let mut loader = self.empty_loader(sources.units_per_metre);
        for path in &sources.paths {
            loader.path(path);
        }
        loader
    }

    /// Loads the content, and prints its warnings or its mistakes.
    fn load(&self, sources: &Sources) -> Result<Content, Failure> {
        match self.loader(sources).load() {
            Ok(content) => {
                terminal::print_diagnostics(content.warnings());
                Ok(content)
            }
            Err(diagnostics) => {
                terminal::print_diagnostics(&diagnostics);
                if diagnostics.has_unknown_node && !self.has_own_nodes() {
                    terminal::print_error(
                        "note: this command knows only the built-in nodes. For a game's own, make a binary \
                         of five lines with `aggro::cli::Cli`: it has every command.",
                    );
                }
                Err(Failure::Content("nothing was loaded".into()))
            }
        }
    }

    fn has_own_nodes(&self) -> bool {
        self.registry.0.len() > Registry::default().0.len()
    }
}

/// Returns the name that was given, or else the only one that there is.
fn choose<'a>(
    noun: &str,
    given: Option<&'a str>,
    known: impl Iterator<Item = &'a str>,
) -> Result<&'a str, Failure> {
    if let Some(name) = given {
        return Ok(name);
    }
    let known: Vec<_> = known.collect();
    match known[..] {
        [only] => Ok(only),
        [] => {
            Err(Failure::Content(format!("the content has no {noun}: add one, or name the file that has it")))
        }
        _ => Err(Failure::Usage(format!("name a {noun} with --{noun}: {}", known.join(", ")))),
    }
}
