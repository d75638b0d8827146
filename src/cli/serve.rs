//! `aggro serve`: plays a scenario again whenever a file is saved, and serves the page of the run.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use super::args::{Play, Sources};
use super::failure::Failure;
use super::terminal::{self, Output};
use super::{Cli, choose};
use crate::replay::live::latest_run::RunServer;
use crate::testing::Sandbox;
use crate::{Content, Diagnostics, EventFilter, LiveOptions, Watcher};

const POLL_EVERY: Duration = Duration::from_millis(50);

#[derive(Args)]
pub struct Serve {
    #[command(flatten)]
    sources: Sources,
    #[command(flatten)]
    play: Play,
    /// The address and port to listen on; port 0 picks a free one
    #[arg(long, value_name = "ADDRESS", default_value_t = LiveOptions::default().address)]
    listen: SocketAddr,
    /// Keep the token in this file, so that an open page goes on after a restart
    #[arg(long, value_name = "FILE")]
    token_file: Option<PathBuf>,
}

pub fn serve(cli: &Cli, arguments: &Serve, out: &mut Output) -> Result<(), Failure> {
    let loader = cli.loader(&arguments.sources);
    // The watch comes before the load, so that no save falls between them.
    let watcher = Watcher::new(&loader);
    let mut loaded = Some(loader.load());
    let mut watcher = match (watcher, &loaded) {
        (Ok(watcher), _) => watcher,
        (Err(error), first) => {
            // The load names a path that is missing.
            if let Some(Err(mistakes)) = first {
                terminal::print_diagnostics(mistakes);
            }
            return Err(Failure::Content(format!("cannot watch the files: {error}")));
        }
    };
    if let Some(Ok(content)) = &loaded {
        // A wrong `--scenario` is not something that a save will mend.
        open(cli, arguments, content)?;
    }
    let options = LiveOptions {
        address: arguments.listen,
        token_file: arguments.token_file.clone(),
        ..LiveOptions::default()
    };
    let server = RunServer::start(&options).map_err(|error| Failure::Content(error.to_string()))?;
    out.line(&format!("watch at {}", server.url()))?;
    out.flush()?;
    loop {
        match loaded {
            Some(content) => show(cli, arguments, content, &server),
            None => std::thread::sleep(POLL_EVERY),
        }
        loaded = watcher.poll();
    }
}

fn show(cli: &Cli, arguments: &Serve, loaded: Result<Content, Diagnostics>, server: &RunServer) {
    let content = match loaded {
        Ok(content) => content,
        Err(mistakes) => {
            terminal::print_diagnostics(&mistakes);
            return server.show_mistakes(mistakes.to_string());
        }
    };
    terminal::print_diagnostics(content.warnings());
    match open(cli, arguments, &content) {
        Ok(mut sandbox) => {
            server.show_run(&sandbox.play().replay().unwrap_or_default());
            terminal::print_error(&format!("played `{}`", sandbox.scenario_name()));
        }
        Err(Failure::Content(message) | Failure::Usage(message)) => {
            terminal::print_error(&format!("error: {message}"));
            server.show_mistakes(format!("error: {message}"));
        }
        Err(Failure::ClosedPipe) => {}
    }
}

fn open(cli: &Cli, arguments: &Serve, content: &Content) -> Result<Sandbox, Failure> {
    let mut options = cli.options(&arguments.play);
    options.log = false;
    options.replay = true;
    options.events = options.events | EventFilter::SIGNAL;
    let scenario = choose("scenario", arguments.play.scenario.as_deref(), content.scenarios())?;
    Ok(Sandbox::with_options(content, Some(scenario), options)?)
}
