//! The commands that only tell about content: `check`, `why`, `graph` and `nodes`.

use super::args::{Sources, Why};
use super::failure::Failure;
use super::terminal::Output;
use super::{Cli, choose, run, vary};
use crate::Registry;
use crate::testing::Sandbox;

pub fn check(cli: &Cli, sources: &Sources, out: &mut Output) -> Result<(), Failure> {
    let content = cli.load(sources)?;
    out.line(&format!(
        "ok: trees {}, definitions {}, scenarios {}",
        content.trees().len(),
        content.definitions().len(),
        content.scenarios().len()
    ))?;
    Ok(())
}

pub fn why(cli: &Cli, arguments: &Why, out: &mut Output) -> Result<(), Failure> {
    let content = vary::load_one(cli, &arguments.sources, &arguments.vary)?;
    let mut options = cli.options(&arguments.play);
    options.log = false;
    let scenario = choose("scenario", arguments.play.scenario.as_deref(), content.scenarios())?;
    let mut sandbox = Sandbox::with_options(&content, Some(scenario), options)?;
    run::check_time("--at", arguments.at, &sandbox)?;
    let time = sandbox.run_until(arguments.at).time();
    let absent = |error| Failure::Usage(format!("no NPC `{}` at {time:.2} s: {error}", arguments.npc));
    let npc = sandbox.npc(&arguments.npc).map_err(absent)?;

    let why = npc.why(|id| sandbox.name(id).into()).printable();
    out.line(&format!("{} at {time:.2} s: {:?}", arguments.npc, npc.state()))?;
    out.lines(&why.to_string())?;
    Ok(())
}

pub fn graph(cli: &Cli, sources: &Sources, tree: Option<&str>, out: &mut Output) -> Result<(), Failure> {
    let content = cli.load(sources)?;
    let tree = choose("tree", tree, content.trees())?;
    out.lines(&content.to_dot(tree)?)?;
    Ok(())
}

pub fn nodes(registry: &Registry, out: &mut Output) -> Result<(), Failure> {
    out.line("A setting is shown as `name: default`, as `name` if required, or as `name?` if optional.")?;
    out.line("Distances are at 100 units a metre, and times in seconds.")?;
    for group in registry.manifests().chunk_by(|a, b| a.kind == b.kind) {
        out.lines(&format!("\n{:?}s", group[0].kind))?;
        for node in group {
            out.line(&format!("  {node}"))?;
            out.lines(&format!("      {}", node.about))?;
        }
    }
    Ok(())
}
