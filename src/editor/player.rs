//! Plays scenarios on a thread of its own. A later run stops the one before it.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Sender, channel};

use serde_json::{Value, json};

use crate::replay::live::latest_run::{LatestRun, Turn};
use crate::testing::{Options, Sandbox};
use crate::{Content, Error};

/// As a main thread has.
pub(super) const STACK_BYTES: usize = 8 << 20;

pub(crate) struct Run {
    pub content: Content,
    pub scenario: String,
    pub options: Options,
    /// In the editor, the revision of the text that the content was loaded from.
    pub revision: Option<u64>,
}

pub(crate) struct Player {
    pub shown: LatestRun,
    runs: Sender<(Turn, Run)>,
}

impl Run {
    pub fn open(&self) -> Result<Sandbox, Error> {
        let options = Options { log: false, replay: true, ..self.options.clone() };
        Sandbox::with_options(&self.content, Some(&self.scenario), options)
    }
}

impl Player {
    /// `tell` hears a line about each run that ends.
    pub fn start(tell: fn(&str)) -> io::Result<Player> {
        let (runs, waiting) = channel::<(Turn, Run)>();
        let shown = LatestRun::default();
        let player = Player { shown: shown.clone(), runs };
        std::thread::Builder::new().name("aggro player".into()).stack_size(STACK_BYTES).spawn(move || {
            for (turn, run) in waiting.iter().filter(|&(turn, _)| shown.advance(turn, 0)) {
                // A game's own node may panic, and the next change may mend that.
                let result = match catch_unwind(AssertUnwindSafe(|| play(&run, turn, &shown))) {
                    Ok(Ok(None)) => continue,
                    Ok(Ok(Some(played))) => Ok(played),
                    Ok(Err(error)) => Err(format!("error: {error}")),
                    Err(_) => Err(format!("error: `{}` panicked: the terminal says where", run.scenario)),
                };
                tell(result.as_ref().err().unwrap_or(&format!("played `{}`", run.scenario)));
                shown.finish(turn, result);
            }
        })?;
        Ok(player)
    }

    pub fn play(&self, run: Run) {
        // The thread ends only when the player is dropped.
        _ = self.runs.send((self.shown.begin(), run));
    }
}

/// Returns the recording and the outcome, unless a later run is wanted first.
fn play(run: &Run, turn: Turn, shown: &LatestRun) -> Result<Option<(String, Value)>, Error> {
    let mut sandbox = run.open()?;
    if let (Some(recorder), Some(_)) = (sandbox.recorder(), run.revision) {
        recorder.count_runs();
    }
    let duration = sandbox.duration();
    while !sandbox.has_reached(duration) {
        if !shown.advance(turn, (100.0 * sandbox.time() / duration) as u8) {
            return Ok(None);
        }
        sandbox.tick();
    }
    let outcome = json!({"revision": run.revision, "verdicts": sandbox.verdicts()});
    Ok(sandbox.recorder().map(|recorder| (recorder.to_json(), outcome)))
}
