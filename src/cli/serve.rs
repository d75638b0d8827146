//! `aggro serve` and `aggro edit`: each plays a scenario again at every change, and serves the page of the run.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use super::args::{Play, Sources};
use super::failure::Failure;
use super::terminal::{self, Output};
use super::{Cli, choose};
use crate::editor::{Player, Run, Session};
use crate::replay::live::latest_run::LatestRun;
use crate::replay::live::server::{Editor, Server};
use crate::{Content, Diagnostics, LiveOptions, Watcher};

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
        run_of(cli, arguments, content.clone())?.open()?;
    }
    let player = start_player(terminal::print_error)?;
    let server = listen(arguments, &player.shown, None)?;
    out.line(&format!("watch at {}", server.url()))?;
    out.flush()?;
    loop {
        match loaded {
            Some(content) => show(cli, arguments, content, &player),
            None => std::thread::sleep(POLL_EVERY),
        }
        loaded = watcher.poll();
    }
}

pub fn edit(cli: &Cli, arguments: &Serve, out: &mut Output) -> Result<(), Failure> {
    let Serve { sources, play, .. } = arguments;
    for path in &sources.paths {
        path.metadata().map_err(|error| Failure::file("read", path, error))?;
    }
    let player = start_player(|_| {})?;
    let shown = player.shown.clone();
    let loader = cli.empty_loader(sources.units_per_metre);
    let session = Session::new(loader, &sources.paths, play.scenario.clone(), cli.options(play), player)?;
    let server = listen(arguments, &shown, Some(session.into_editor()))?;
    out.line(&format!("edit at {}", server.url()))?;
    out.flush()?;
    loop {
        std::thread::park();
    }
}

fn start_player(tell: fn(&str)) -> Result<Player, Failure> {
    Player::start(tell).map_err(|error| Failure::Content(format!("cannot start a thread: {error}")))
}

fn listen(arguments: &Serve, shown: &LatestRun, editor: Option<Editor>) -> Result<Server, Failure> {
    let options = LiveOptions {
        address: arguments.listen,
        token_file: arguments.token_file.clone(),
        ..LiveOptions::default()
    };
    shown.serve(&options, editor).map_err(|error| Failure::Content(error.to_string()))
}

fn show(cli: &Cli, arguments: &Serve, loaded: Result<Content, Diagnostics>, player: &Player) {
    let content = match loaded {
        Ok(content) => content,
        Err(mistakes) => {
            terminal::print_diagnostics(&mistakes);
            return player.shown.show_mistakes(mistakes.to_string());
        }
    };
    terminal::print_diagnostics(content.warnings());
    player.shown.show_warnings(content.warnings().to_string());
    match run_of(cli, arguments, content) {
        Ok(run) => player.play(run),
        Err(Failure::Content(message) | Failure::Usage(message)) => {
            terminal::print_error(&format!("error: {message}"));
            player.shown.show_mistakes(format!("error: {message}"));
        }
        Err(Failure::ClosedPipe) => {}
    }
}

fn run_of(cli: &Cli, arguments: &Serve, content: Content) -> Result<Run, Failure> {
    let scenario = choose("scenario", arguments.play.scenario.as_deref(), content.scenarios())?.into();
    Ok(Run { content, scenario, options: cli.options(&arguments.play), revision: None })
}
