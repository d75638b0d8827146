//! What the editor and `aggro serve` read of a run: its recording, and how each expectation fared.

use serde::Serialize;

use super::Sandbox;
use crate::Recorder;

#[derive(Serialize)]
pub(crate) struct Verdict {
    /// In seconds.
    time: f64,
    /// The step, as it is written.
    text: String,
    place: String,
    /// What was expected and what was found, if it failed.
    failure: Option<String>,
}

impl Sandbox {
    pub(crate) fn recorder(&mut self) -> Option<&mut Recorder<u32>> {
        self.recorder.as_mut()
    }

    /// One for each expectation that the scenario reaches, in order of time.
    pub(crate) fn verdicts(&self) -> Vec<Verdict> {
        let scenario = &self.scenario;
        let mut verdicts = Vec::new();
        for (index, (time, step)) in scenario.script.iter().enumerate() {
            if step.is_expectation() && scenario.reaches(*time) {
                let mismatch =
                    self.failures.iter().find(|each| each.step == index).map(|each| &each.mismatch);
                verdicts.push(Verdict {
                    time: *time,
                    text: scenario.script_text[index].clone(),
                    place: scenario.script_places[index].location().to_string(),
                    failure: mismatch.map(ToString::to_string),
                });
            }
        }
        verdicts.sort_by(|a, b| a.time.total_cmp(&b.time));
        verdicts
    }
}
