//! `aggro run`.

use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use aggro::testing::{Options, Sandbox};
use aggro::{Content, EventFilter};
use indicatif::{ProgressBar, ProgressStyle};
use tempfile::NamedTempFile;

use crate::args::{Engine, Format, Run};
use crate::failure::Failure;

/// A run that is over sooner shows no progress bar.
const PATIENCE: Duration = Duration::from_secs(1);

pub fn run(arguments: &Run, out: &mut impl Write) -> Result<(), Failure> {
    if arguments.play.engine == Engine::Bonsai && (arguments.save.is_some() || arguments.resume.is_some()) {
        return Err(aggro::Error::NeedsFlatEngine.into());
    }
    let mut sandbox = open(arguments, &crate::load(&arguments.sources)?)?;
    arguments.save_at.map_or(Ok(()), |time| check_time("--save-at", time, &sandbox))?;
    // Made now, so that a path that cannot be written fails before the run and not after it.
    let [save, page] =
        [&arguments.save, &arguments.html].map(|path| path.as_deref().map(Draft::new).transpose());
    let (save, page) = (save?, page?);
    if arguments.threads > 1 {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(arguments.threads.into()).build_global();
        pool.map_err(|error| Failure::Usage(format!("cannot start {} threads: {error}", arguments.threads)))?;
    }
    let end = arguments.save_at.unwrap_or(sandbox.duration());
    match play(&mut sandbox, end, arguments.format, out) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe && (save.is_some() || page.is_some()) => {
            play(&mut sandbox, end, arguments.format, &mut io::sink())?;
        }
        played => played?,
    }
    if let Some(save) = save {
        save.commit(&sandbox.save()?)?;
    }
    page.zip(sandbox.replay()).map_or(Ok(()), |(page, html)| page.commit(&html))
}

fn open(arguments: &Run, content: &Content) -> Result<Sandbox, Failure> {
    let (mut options, wanted) = (Options::default(), arguments.play.scenario.as_deref());
    (options.seed, options.engine, options.record) =
        (arguments.play.seed, arguments.play.engine.into(), false);
    (options.parallel, options.replay) = (arguments.threads > 1, arguments.html.is_some());
    match arguments.format {
        Format::Text => {}
        Format::Jsonl => options.events = EventFilter::ALL,
        Format::Summary => (options.events, options.log) = (EventFilter::default(), false),
    }
    let Some(path) = &arguments.resume else {
        let scenario = crate::choose("scenario", wanted, content.scenarios())?;
        return Ok(Sandbox::with_options(content, Some(scenario), options)?);
    };
    let bytes = std::fs::read(path).map_err(|error| Failure::file("read", path, error))?;
    let sandbox =
        Sandbox::resume(content, bytes, options).map_err(|error| Failure::file("resume", path, error))?;
    let (scenario, seed) = (sandbox.scenario_name(), sandbox.director().settings().seed);
    if wanted.is_some_and(|name| name != scenario) || arguments.play.seed.is_some_and(|given| given != seed) {
        return Err(Failure::Usage(format!(
            "this save is of scenario `{scenario}` with seed {seed}: give those, or neither"
        )));
    }
    Ok(sandbox)
}

pub fn check_time(flag: &str, time: f64, sandbox: &Sandbox) -> Result<(), Failure> {
    let (start, end) = (sandbox.time(), sandbox.duration());
    match (start - 1e-9..=end).contains(&time) {
        true => Ok(()),
        false => Err(Failure::Usage(format!(
            "{flag} {time} is outside the run, which is from {start:.2} to {end} s"
        ))),
    }
}

fn play(sandbox: &mut Sandbox, end: f64, format: Format, out: &mut impl Write) -> io::Result<()> {
    // A bar would tear a story that is being told on the same screen.
    let may_show_bar =
        io::stderr().is_terminal() && (format == Format::Summary || !io::stdout().is_terminal());
    let (started, mut bar) = (Instant::now(), None);
    while !sandbox.has_reached(end) {
        sandbox.tick();
        match format {
            Format::Text => out.write_all(sandbox.drain_trace().as_bytes())?,
            Format::Jsonl => sandbox.drain_entries().try_for_each(|entry| {
                serde_json::to_writer(&mut *out, &entry)?;
                out.write_all(b"\n")
            })?,
            Format::Summary if sandbox.has_reached(sandbox.duration()) => {
                out.write_all(sandbox.summary().as_bytes())?
            }
            Format::Summary => {}
        }
        if may_show_bar && started.elapsed() > PATIENCE {
            bar.get_or_insert_with(|| progress_bar(end)).set_position(sandbox.time() as u64);
        }
    }
    bar.inspect(ProgressBar::finish_and_clear);
    Ok(())
}

fn progress_bar(seconds: f64) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} s played, {eta} to go");
    ProgressBar::new(seconds as u64).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}

/// A file that takes its name only once it is whole, so that a failure leaves the old one as it was.
struct Draft<'a> {
    path: &'a Path,
    file: NamedTempFile,
}

impl<'a> Draft<'a> {
    fn new(path: &'a Path) -> Result<Draft<'a>, Failure> {
        if path.exists() && !path.is_file() {
            return Err(Failure::file("write", path, "it is not an ordinary file"));
        }
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        // Unlike the default, this gives the file the user's usual permissions.
        let file = tempfile::Builder::new().make_in(folder, |draft| std::fs::File::create_new(draft));
        file.map(|file| Draft { path, file }).map_err(|error| Failure::file("write", path, error.kind()))
    }

    fn commit(mut self, text: &str) -> Result<(), Failure> {
        let written = self.file.write_all(text.as_bytes()).and_then(|()| self.file.as_file().sync_all());
        let named = written.and_then(|()| self.file.persist(self.path).map_err(|refusal| refusal.error));
        named.map(drop).map_err(|error| Failure::file("write", self.path, error))
    }
}
