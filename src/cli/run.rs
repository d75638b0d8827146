//! `aggro run`.

use std::io::{self, IsTerminal};
use std::time::Instant;

use super::args::{Engine, Format, Run};
use super::failure::Failure;
use super::output_file::{Kind, OutputFile};
use super::terminal::Output;
use super::{Cli, choose, progress, vary};
use crate::base::printable;
use crate::testing::Sandbox;
use crate::{Content, Error, EventFilter, Loader};

pub fn run(cli: &Cli, arguments: &Run, out: &mut Output) -> Result<(), Failure> {
    if arguments.play.engine == Engine::Bonsai && (arguments.save.is_some() || arguments.resume.is_some()) {
        return Err(Error::NeedsFlatEngine.into());
    }
    let content = vary::load_one(cli, &arguments.sources, &arguments.vary)?;
    let mut sandbox = open(cli, arguments, &content)?;
    if let Some(time) = arguments.save_at {
        check_time("--save-at", time, &sandbox)?;
        sandbox.save_hook()?;
    }
    let files = Files::new(arguments, &cli.loader(&arguments.sources))?;

    let end = arguments.save_at.unwrap_or(sandbox.duration());
    let has_files = files.save.is_some() || files.page.is_some();
    on_threads(arguments.threads, || match play(&mut sandbox, end, arguments.format, out) {
        // The reader has had enough, but the files are still wanted.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe && has_files => {
            play(&mut sandbox, end, arguments.format, &mut Output::sink())
        }
        played => played,
    })?;

    if let Some(save) = files.save {
        save.write(&sandbox.save()?)?;
    }
    if let (Some(page), Some(html)) = (files.page, sandbox.replay()) {
        page.write(&html)?;
    }
    Ok(())
}

/// The files that a run writes.
struct Files<'a> {
    save: Option<OutputFile<'a>>,
    page: Option<OutputFile<'a>>,
}

impl<'a> Files<'a> {
    fn new(arguments: &'a Run, loader: &Loader) -> Result<Files<'a>, Failure> {
        let save =
            arguments.save.as_deref().map(|path| OutputFile::new(Kind::Save, path, loader)).transpose()?;
        let page =
            arguments.html.as_deref().map(|path| OutputFile::new(Kind::Page, path, loader)).transpose()?;
        // A later save may replace the one that it was resumed from, but a page may replace neither.
        for (flag, path) in [("--save", &arguments.save), ("--resume", &arguments.resume)] {
            if let (Some(page), Some(path)) = (&page, path)
                && page.is_at(path)
            {
                let path = path.display();
                return Err(Failure::Usage(format!(
                    "--html and {flag} both name `{path}`: name another file"
                )));
            }
        }
        Ok(Files { save, page })
    }
}

fn open(cli: &Cli, arguments: &Run, content: &Content) -> Result<Sandbox, Failure> {
    let mut options = cli.options(&arguments.play);
    options.record = false;
    options.detail = arguments.detail;
    options.parallel = arguments.threads > 1;
    options.replay = arguments.html.is_some();
    match arguments.format {
        Format::Text => {}
        Format::Jsonl => options.events = EventFilter::ALL - EventFilter::DETAIL,
        Format::Summary => {
            options.events = EventFilter::default();
            options.log = false;
        }
    }
    let wanted = arguments.play.scenario.as_deref();
    let Some(path) = &arguments.resume else {
        let scenario = choose("scenario", wanted, content.scenarios())?;
        return Ok(Sandbox::with_options(content, Some(scenario), options)?);
    };
    let bytes = std::fs::read(path).map_err(|error| Failure::file("read", path, error))?;
    let sandbox =
        Sandbox::resume(content, bytes, options).map_err(|error| Failure::file("resume", path, error))?;
    let scenario = sandbox.scenario_name();
    let seed = sandbox.director().settings().seed;
    if wanted.is_some_and(|name| name != scenario) || arguments.play.seed.is_some_and(|given| given != seed) {
        return Err(Failure::Usage(format!(
            "this save is of scenario `{scenario}` with seed {seed}: give those, or neither"
        )));
    }
    Ok(sandbox)
}

pub fn check_time(flag: &str, time: f64, sandbox: &Sandbox) -> Result<(), Failure> {
    let start = sandbox.time();
    let end = sandbox.duration();
    if (start - 1e-9..=end).contains(&time) {
        return Ok(());
    }
    Err(Failure::Usage(format!("{flag} {time} is outside the run, which is from {start:.2} to {end} s")))
}

/// It makes a pool of its own, as the global one belongs to the game that calls the commands.
fn on_threads(threads: u16, work: impl FnOnce() -> io::Result<()> + Send) -> Result<(), Failure> {
    if threads == 1 {
        return Ok(work()?);
    }
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build();
    let pool = pool.map_err(|error| Failure::Usage(format!("cannot start {threads} threads: {error}")))?;
    Ok(pool.install(work)?)
}

fn play(sandbox: &mut Sandbox, end: f64, format: Format, out: &mut Output) -> io::Result<()> {
    // A bar would tear a story that is being told on the same screen.
    let may_show_bar =
        io::stderr().is_terminal() && (format == Format::Summary || !io::stdout().is_terminal());
    let started = Instant::now();
    let mut bar = None;
    while !sandbox.has_reached(end) {
        sandbox.tick();
        print_tick(sandbox, format, out)?;
        if may_show_bar && started.elapsed() > progress::DELAY {
            let bar = bar.get_or_insert_with(|| progress::bar("s played"));
            bar.set_length(end as u64);
            bar.set_position(sandbox.time() as u64);
        }
    }
    Ok(())
}

fn print_tick(sandbox: &mut Sandbox, format: Format, out: &mut Output) -> io::Result<()> {
    match format {
        Format::Text => out.lines(&sandbox.drain_trace())?,
        Format::Jsonl => {
            for entry in sandbox.drain_entries() {
                out.json(&entry)?;
            }
        }
        Format::Summary if sandbox.has_reached(sandbox.duration()) => {
            // A line feed in the scenario's name must not start a line.
            let name = sandbox.scenario_name();
            out.lines(&sandbox.summary().replacen(name, &printable(name), 1))?;
            for line in sandbox.damage_and_deaths() {
                out.line(&line)?;
            }
        }
        Format::Summary => {}
    }
    Ok(())
}
