//! Serves the last good run of a scenario, with what has gone wrong since, and how far the next one has come.

use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde_json::{Value, json};

use super::LiveOptions;
use super::server::{Editor, Server, Source};

/// A handle that the server, the player and whoever asks for runs all share.
#[derive(Clone, Default)]
pub(crate) struct LatestRun(Arc<Mutex<Shown>>);

/// Stands for one run. It lapses when a later run is asked for.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Turn(u64);

#[derive(Default)]
struct Shown {
    version: u64,
    turn: Turn,
    /// In percent, while a run is being played.
    progress: Option<u8>,
    recording: Option<String>,
    outcome: Value,
    mistakes: String,
    warnings: String,
}

impl LatestRun {
    /// Without an editor, the server only reads.
    pub fn serve(&self, options: &LiveOptions, editor: Option<Editor>) -> io::Result<Server> {
        Server::start(options, self.clone(), editor)
    }

    pub fn begin(&self) -> Turn {
        let mut shown = self.lock();
        shown.turn.0 += 1;
        shown.progress = Some(0);
        shown.turn
    }

    /// Returns whether the run is still wanted.
    pub fn advance(&self, turn: Turn, percent: u8) -> bool {
        let mut shown = self.lock();
        if shown.turn == turn {
            shown.progress = Some(percent);
        }
        shown.turn == turn
    }

    /// Shows a recording's JSON with what came of the run, or else why it could not be played.
    pub fn finish(&self, turn: Turn, result: Result<(String, Value), String>) {
        let mut shown = self.lock();
        if shown.turn != turn {
            return;
        }
        shown.version += 1;
        shown.progress = None;
        shown.mistakes.clear();
        match result {
            Ok((recording, outcome)) => (shown.recording, shown.outcome) = (Some(recording), outcome),
            Err(mistakes) => shown.mistakes = mistakes,
        }
    }

    /// Shows these over the last good run, and gives up any run that is being played.
    pub fn show_mistakes(&self, text: String) {
        self.finish(self.begin(), Err(text));
    }

    /// Shows what a load that succeeded has to say, in the place of all that earlier loads said.
    pub fn show_warnings(&self, text: String) {
        let mut shown = self.lock();
        shown.version += 1;
        shown.mistakes.clear();
        shown.warnings = text;
    }

    fn lock(&self) -> MutexGuard<'_, Shown> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Source for LatestRun {
    fn update(&mut self) -> u64 {
        self.lock().version
    }

    fn progress(&self) -> Option<u8> {
        self.lock().progress
    }

    fn answer(&self) -> String {
        let Shown { recording, outcome, mistakes, warnings, .. } = &*self.lock();
        let (mistakes, warnings) = (json!(mistakes), json!(warnings));
        let recording = recording.as_deref().unwrap_or("null");
        format!(
            r#"{{"mistakes":{mistakes},"warnings":{warnings},"outcome":{outcome},"recording":{recording}}}"#
        )
    }
}
