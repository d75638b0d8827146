//! Runs a playtest while the editing goes on, and keeps what it found.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use serde_json::{Value, json};

use super::player::STACK_BYTES;
use crate::Content;
use crate::testing::{Findings, Options, Playtest};

#[derive(Default)]
pub(super) struct Playtester {
    /// The latest, and how many there have been.
    latest: Option<Arc<Job>>,
    count: u64,
}

#[derive(Default)]
struct Job {
    done: AtomicU64,
    runs: AtomicU64,
    result: OnceLock<Result<Findings, String>>,
}

impl Playtester {
    /// With no scenario, it plays all of the content.
    pub fn start(
        &mut self,
        content: &Content,
        scenario: Option<&str>,
        options: &Options,
    ) -> Result<(), String> {
        if self.latest.as_ref().is_some_and(|job| job.result.get().is_none()) {
            return Err("a playtest is under way".into());
        }
        let mut playtest = Playtest::new(content);
        if let Some(name) = scenario {
            playtest = playtest.scenario(name);
        }
        playtest.options = options.clone();
        // One core is left for the runs that changes ask for.
        playtest.threads = playtest.threads.saturating_sub(1).max(1);
        let job = Arc::new(Job::default());
        let shared = job.clone();
        let work = move || {
            let progress = |runs| {
                job.runs.store(runs, Ordering::Relaxed);
                job.done.fetch_add(1, Ordering::Relaxed);
            };
            _ = job.result.set(
                match catch_unwind(AssertUnwindSafe(|| playtest.run_with_progress(progress))) {
                    Ok(result) => result.map_err(|error| error.to_string()),
                    Err(_) => Err("the playtest panicked: the terminal says where".into()),
                },
            );
        };
        let thread = std::thread::Builder::new().name("aggro playtest".into()).stack_size(STACK_BYTES);
        thread.spawn(work).map_err(|error| format!("cannot start a thread: {error}"))?;
        self.latest = Some(shared);
        self.count += 1;
        Ok(())
    }

    /// Its `progress` differs whenever the rest does.
    pub fn state(&self) -> Value {
        let Some(job) = &self.latest else { return Value::Null };
        let share = job.done.load(Ordering::Relaxed) * 100 / job.runs.load(Ordering::Relaxed).max(1);
        let told =
            |finding: &crate::testing::Finding| json!({"name": finding.name(), "text": finding.to_string()});
        match job.result.get() {
            None => json!({"progress": [self.count, share.min(99)]}),
            Some(Err(error)) => json!({"progress": [self.count, 100], "error": error}),
            Some(Ok(found)) => {
                json!({"progress": [self.count, 100], "runs": found.runs(), "findings": Vec::from_iter(found.iter().map(told))})
            }
        }
    }

    /// The name and the RON of the scenario that shows a finding.
    pub fn scenario_of(&self, index: usize, content: &Content) -> Option<(String, String)> {
        let finding = self.latest.as_ref()?.result.get()?.as_ref().ok()?.iter().nth(index)?;
        let name = finding.titles().find(|title| content.scenarios().all(|taken| taken != title))?;
        Some((name.clone(), finding.scenario_called(&name)))
    }
}
