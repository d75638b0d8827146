//! Plays every scenario that has an expectation.

use super::expect::Failure;
use super::report::{Coverage, Played, Replay, Report};
use super::workers::{all_cores, in_order};
use super::{Hook, Options, Sandbox};
use crate::{Content, Error};

/// The content's scenarios as tests: what `aggro test` does, for a `#[test]`.
///
/// ```
/// use aggro::{Content, testing::Suite};
///
/// let content = Content::load("trees")?;
/// Suite::new(&content).scenario("camp").seeds(10).assert();
/// # Ok::<(), aggro::Diagnostics>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Suite {
    content: Content,
    scenario: Option<String>,
    seeds: u64,
    pub(crate) options: Options,
    pub(crate) threads: usize,
    /// The program that a failure says to replay it with.
    pub(crate) program: String,
}

impl Suite {
    /// Every scenario that has an expectation, each with its own seed.
    pub fn new(content: &Content) -> Suite {
        Suite {
            content: content.clone(),
            scenario: None,
            seeds: 1,
            options: Options::default(),
            threads: all_cores(),
            program: "aggro".into(),
        }
    }

    /// Plays only this scenario.
    pub fn scenario(mut self, name: &str) -> Suite {
        self.scenario = Some(name.into());
        self
    }

    /// Plays each scenario with so many seeds, counting up from its own.
    pub fn seeds(mut self, count: u32) -> Suite {
        self.seeds = count.into();
        self
    }

    /// Plays the game's own logic, with a new `H` for each run.
    pub fn hook<H: Hook + Default>(mut self) -> Suite {
        self.options.hook::<H>();
        self
    }

    /// Plays them on all cores.
    ///
    /// # Panics
    ///
    /// With the report, if an expectation fails. Also if there is none to play.
    #[track_caller]
    pub fn assert(&self) {
        match self.run() {
            Ok(report) => assert!(report.passed(), "\n{report}"),
            Err(error) => panic!("{error}"),
        }
    }

    /// Plays them on all cores. It is an error if there is no expectation to play.
    pub fn run(&self) -> Result<Report, Error> {
        self.run_with_progress(|_| {})
    }

    /// Calls `progress` with the number of runs in all, each time that one ends.
    pub(crate) fn run_with_progress(&self, progress: impl Fn(u64) + Sync) -> Result<Report, Error> {
        if self.seeds == 0 {
            return Err(Error::Invalid("no seed would be played: ask for 1 or more".into()));
        }
        let mut played = self.choose()?;
        let scenarios: Vec<_> = played.iter().map(|each| each.scenario.clone()).collect();
        let runs = scenarios.len() as u64 * self.seeds;
        let mut coverage = Coverage::default();
        let play = |run: u64| {
            let scenario = &scenarios[(run / self.seeds) as usize];
            let seed = self.options.seed.unwrap_or(scenario.seed).wrapping_add(run % self.seeds);
            let result = self.play(&scenario.name, seed);
            progress(runs);
            result.map(|(failures, reached)| (seed, failures, reached))
        };
        in_order(runs, self.threads, play, |run, (seed, failures, reached)| {
            played[(run / self.seeds) as usize].add(seed, failures);
            coverage.add(reached);
        })?;
        Ok(Report {
            played,
            seeds: self.seeds,
            unreached: coverage.unreached(&self.content, self.scenario.is_none()),
            replay: Replay::new(&self.program, &self.content, self.options.engine),
        })
    }

    fn choose(&self) -> Result<Vec<Played>, Error> {
        let scenarios = match &self.scenario {
            Some(name) => vec![Options::default().scenario(&self.content, Some(name))?],
            None => self.content.0.scenarios.values().cloned().collect(),
        };
        let mut chosen: Vec<_> = scenarios.into_iter().map(Played::new).collect();
        chosen.retain(|each| each.expectations > 0);
        if chosen.is_empty() {
            let fault = match &self.scenario {
                Some(name) => format!("scenario `{name}` has no expectation"),
                None => "no scenario has an expectation".into(),
            };
            return Err(Error::Invalid(format!(
                "{fault}: add an `Expect` or `ExpectEvents` step to a script"
            )));
        }
        Ok(chosen)
    }

    fn play(&self, scenario: &str, seed: u64) -> Result<(Vec<Failure>, Coverage), Error> {
        let options = Options { seed: Some(seed), log: false, record: true, ..self.options.clone() };
        let mut sandbox = Sandbox::with_options(&self.content, Some(scenario), options)?;
        sandbox.play();
        Ok((sandbox.failures, Coverage::of(&sandbox.director)))
    }
}
