//! Plays content against players who misbehave, and reports what breaks.

mod bot;
mod findings;
mod party;
mod places;
mod plan;
mod run;
mod shrink;
mod stage;
pub(super) mod watch;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicU64, Ordering};

pub use findings::{Finding, Findings};

use super::report::Coverage;
use super::workers::{all_cores, in_order};
use super::{Hook, Options};
use crate::{Content, Error};

/// How many runs each scenario and each arena gets, unless more or fewer are asked for.
pub(crate) const USUAL_SEEDS: u32 = 100;

/// Looks for exploits and soft-locks: what `aggro playtest` does, for a `#[test]`.
///
/// ```
/// use aggro::{Content, testing::Playtest};
///
/// let content = Content::load("trees")?;
/// Playtest::new(&content).scenario("patrols").seeds(2).assert();
/// # Ok::<(), aggro::Diagnostics>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Playtest {
    content: Content,
    scenario: Option<String>,
    npc: Option<String>,
    seeds: u64,
    pub(crate) options: Options,
    pub(crate) threads: usize,
}

impl Playtest {
    /// Every scenario that has an NPC, and an arena for each definition that none of them uses.
    pub fn new(content: &Content) -> Playtest {
        Playtest {
            content: content.clone(),
            scenario: None,
            npc: None,
            seeds: USUAL_SEEDS.into(),
            options: Options::default(),
            threads: all_cores(),
        }
    }

    /// Plays only this scenario.
    pub fn scenario(mut self, name: &str) -> Playtest {
        self.scenario = Some(name.into());
        self
    }

    /// Goes after the NPCs of this definition, and reports on no others.
    pub fn npc(mut self, definition: &str) -> Playtest {
        self.npc = Some(definition.into());
        self
    }

    /// Plays so many runs in each scenario and arena, and not 100.
    pub fn seeds(mut self, count: u32) -> Playtest {
        self.seeds = count.into();
        self
    }

    /// Plays the game's own logic, with a new `H` for each run.
    pub fn hook<H: Hook + Default>(mut self) -> Playtest {
        self.options.hook::<H>();
        self
    }

    /// Plays on all cores.
    ///
    /// # Panics
    ///
    /// With the report, if it finds anything. Also if there is nothing to play.
    #[track_caller]
    pub fn assert(&self) {
        match self.run() {
            Ok(findings) => assert!(findings.is_empty(), "\n{findings}"),
            Err(error) => panic!("{error}"),
        }
    }

    /// Plays on all cores. It is an error if there is no NPC to play against.
    pub fn run(&self) -> Result<Findings, Error> {
        self.run_with_progress(|_| {})
    }

    /// Calls `progress` with the number of runs in all, each time that one ends. To shrink a finding counts as one.
    pub(crate) fn run_with_progress(&self, progress: impl Fn(u64) + Sync) -> Result<Findings, Error> {
        if self.seeds == 0 {
            return Err(Error::Invalid("no seed would be played: ask for 1 or more".into()));
        }
        let options = Options { seed: None, log: false, ..self.options.clone() };
        let table = run::Table { content: &self.content, options };
        let stages = stage::choose(&table, self.scenario.as_deref(), self.npc.as_deref())?;
        let mut coverage = Coverage::default();
        // For each cause, the first run that met it, and who has it. Runs are taken in order, so threads change nothing.
        let mut causes = BTreeMap::new();
        let mut runs = 0;
        let most_runs = stages.len() as u64 * self.seeds;
        for stage in &stages {
            let first_seed = self.options.seed.unwrap_or(stage.scenario.seed);
            // A flood makes every run slow, and hides all else until it is mended.
            let flooded_at = AtomicU64::new(u64::MAX);
            let is_wanted = |index| index <= flooded_at.load(Ordering::Relaxed);
            let play = |index: u64| {
                let played = is_wanted(index).then(|| table.improvise(stage, first_seed.wrapping_add(index)));
                let played = played.transpose()?;
                if played.as_ref().is_some_and(|(_, outcome)| outcome.is_flooded) {
                    flooded_at.fetch_min(index, Ordering::Relaxed);
                }
                progress(most_runs);
                Ok::<_, Error>(played)
            };
            in_order(self.seeds, self.threads, play, |index, played| {
                let Some((plan, outcome)) = played.filter(|_| is_wanted(index)) else { return };
                runs += 1;
                coverage.add(outcome.coverage);
                for found in outcome.found {
                    if self.npc.as_ref().is_none_or(|npc| *npc == found.definition) {
                        let first = || (plan.clone(), found.clone(), BTreeSet::new());
                        let (.., definitions) = causes.entry(found.cause.clone()).or_insert_with(first);
                        definitions.insert(found.definition);
                    }
                }
            })?;
        }
        let causes = Vec::from_iter(causes.into_values());
        let mut all = Vec::new();
        let shrink = |index: u64| {
            let (plan, found, definitions) = causes[index as usize].clone();
            let (plan, found) = shrink::shrink(&table, plan, found);
            progress(most_runs + causes.len() as u64);
            Ok::<_, Error>(Finding::new(plan, found, definitions))
        };
        in_order(causes.len() as u64, self.threads, shrink, |_, finding| all.push(finding))?;
        let is_whole = self.scenario.is_none() && self.npc.is_none();
        Ok(Findings::new(&self.content, all, runs, coverage.unreached(&self.content, is_whole)))
    }
}
