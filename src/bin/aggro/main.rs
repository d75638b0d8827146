//! The `aggro` command: arguments and printing.

mod args;
mod failure;
mod new;
mod run;

use std::io::{BufWriter, IsTerminal, Write};
use std::process::ExitCode;

use aggro::testing::{Options, Sandbox};
use aggro::{Content, Diagnostics, Loader, Registry};
use clap::Parser;

use args::{Cli, Command, Sources, Why};
use failure::Failure;

fn main() -> ExitCode {
    let mut out = BufWriter::new(std::io::stdout().lock());
    let result = match Cli::parse().command {
        Command::Check(sources) => check(&sources, &mut out),
        Command::Run(arguments) => run::run(&arguments, &mut out),
        Command::Why(arguments) => why(&arguments, &mut out),
        Command::Graph { sources, tree } => graph(&sources, tree.as_deref(), &mut out),
        Command::Nodes => nodes(&mut out),
        Command::New { dir } => new::new(&dir, &mut out),
    };
    let flushed = out.flush().map_err(Failure::from);
    result.and(flushed).map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}

fn load(sources: &Sources) -> Result<Content, Failure> {
    let mut loader = Loader::new();
    sources.paths.iter().fold(loader.units_per_metre(sources.units_per_metre), Loader::path);
    let content = loader.load()?;
    print_diagnostics(content.warnings());
    Ok(content)
}

fn print_diagnostics(diagnostics: &Diagnostics) {
    let colour =
        std::io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    if !diagnostics.is_empty() {
        // With standard error closed there is no one left to tell.
        _ = writeln!(
            std::io::stderr(),
            "{}\n",
            if colour { diagnostics.to_ansi() } else { diagnostics.to_string() }
        );
    }
}

/// The name that was given, or else the only one that there is.
fn choose<'a>(
    noun: &str,
    given: Option<&'a str>,
    known: impl Iterator<Item = &'a str>,
) -> Result<&'a str, Failure> {
    match (given, &known.collect::<Vec<_>>()[..]) {
        (Some(name), _) | (None, &[name]) => Ok(name),
        (None, []) => {
            Err(Failure::Content(format!("the content has no {noun}: add one, or name the file that has it")))
        }
        (None, names) => Err(Failure::Usage(format!("name a {noun} with --{noun}: {}", names.join(", ")))),
    }
}

fn check(sources: &Sources, out: &mut impl Write) -> Result<(), Failure> {
    let content = load(sources)?;
    let (trees, definitions, scenarios) =
        (content.trees().len(), content.definitions().len(), content.scenarios().len());
    Ok(writeln!(out, "ok: trees {trees}, definitions {definitions}, scenarios {scenarios}")?)
}

fn why(arguments: &Why, out: &mut impl Write) -> Result<(), Failure> {
    let content = load(&arguments.sources)?;
    let mut options = Options::default();
    (options.seed, options.engine, options.log) = (arguments.play.seed, arguments.play.engine.into(), false);
    let scenario = choose("scenario", arguments.play.scenario.as_deref(), content.scenarios())?;
    let mut sandbox = Sandbox::with_options(&content, Some(scenario), options)?;
    run::check_time("--at", arguments.at, &sandbox)?;
    let time = sandbox.run_until(arguments.at).time();
    let absent = |error| Failure::Usage(format!("no NPC `{}` at {time:.2} s: {error}", arguments.npc));
    let npc = sandbox.npc(&arguments.npc).map_err(absent)?;
    writeln!(out, "{} at {time:.2} s: {:?}", arguments.npc, npc.state())?;
    Ok(write!(out, "{}", npc.why(|id| sandbox.name(id).into()))?)
}

fn graph(sources: &Sources, tree: Option<&str>, out: &mut impl Write) -> Result<(), Failure> {
    let content = load(sources)?;
    Ok(write!(out, "{}", content.to_dot(choose("tree", tree, content.trees())?)?)?)
}

fn nodes(out: &mut impl Write) -> Result<(), Failure> {
    writeln!(
        out,
        "A setting is shown as `name: default`, as `name` if required, or as `name?` if optional."
    )?;
    writeln!(out, "Distances are at 100 units a metre, and times in seconds.")?;
    for group in Registry::default().describe().chunk_by(|a, b| a.kind == b.kind) {
        writeln!(out, "\n{:?}s", group[0].kind)?;
        for node in group {
            let settings: Vec<_> = node.settings.iter().map(ToString::to_string).collect();
            let brackets =
                if settings.is_empty() { String::new() } else { format!("({})", settings.join(", ")) };
            writeln!(out, "  {}{brackets}\n      {}", node.name, node.about)?;
        }
    }
    Ok(())
}
