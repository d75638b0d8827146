//! Plays one scenario with many seeds, and keeps only running totals.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::tally::Tally;
use super::workers::in_order;
use super::{Options, Sandbox};
use crate::{Content, Error, NpcState};

/// Times are counted in whole microseconds, which is the shortest tick.
const MICROS: f64 = 1e6;

/// What happened over all the seeds.
#[derive(Default, Serialize)]
pub(crate) struct Figures {
    pub runs: u64,
    pub first_seed: u64,
    pub wipes: Share,
    pub leashes: Share,
    /// The runs that ended with a fight still going, and so were neither won nor lost.
    pub unfinished: Share,
    /// The runs in which an expectation failed.
    pub failures: Share,
    /// All that one spawner or summons makes count as one, called `name#*`.
    pub npcs: BTreeMap<String, Deaths>,
    pub players: BTreeMap<String, Deaths>,
    pub damage: BTreeMap<String, Damage>,
    #[serde(skip)]
    pub chief: Option<Chief>,
}

/// The NPC that a sweep is about, whether or not it dies. The fields are in order of weight.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Chief {
    has_fought: bool,
    category: u8,
    health: u64,
    pub name: String,
}

/// The runs in which something happened.
#[derive(Default, Serialize)]
pub(crate) struct Share {
    pub runs: u64,
    /// From 0 to 1.
    pub share: f64,
    pub first_seed: Option<u64>,
}

#[derive(Default, Serialize)]
pub(crate) struct Deaths {
    /// The runs in which it died at least once.
    pub died: Share,
    pub deaths: u64,
    /// From an NPC's last pull to its death.
    pub time_to_die: Option<Times>,
    /// From the start of the scenario.
    pub died_at: Option<Times>,
}

/// How some times, in seconds, are spread.
#[derive(Default, Serialize)]
pub(crate) struct Times {
    pub p5: f64,
    pub median: f64,
    pub p95: f64,
    #[serde(flatten)]
    pub extremes: Extremes,
    /// How often each time came up. There is at most one for each tick, however many the seeds.
    #[serde(skip)]
    counts: BTreeMap<u64, u64>,
}

/// The health that an ability took in one run.
#[derive(Serialize)]
pub(crate) struct Damage {
    pub mean: f64,
    #[serde(flatten)]
    pub extremes: Extremes,
    #[serde(skip)]
    total: f64,
}

/// The lowest and highest values, each with the first seed that gave it.
#[derive(Clone, Copy, Default, Serialize)]
pub(crate) struct Extremes {
    pub min: f64,
    pub min_seed: u64,
    pub max: f64,
    pub max_seed: u64,
}

/// All that is kept of one run, until it is added.
struct Run {
    tally: Tally,
    has_failed: bool,
    is_unfinished: bool,
    chief: Option<Chief>,
    npcs: BTreeSet<String>,
    players: BTreeSet<String>,
}

pub(crate) struct Sweep<'a> {
    pub scenario: &'a str,
    pub seeds: u64,
    pub options: Options,
    pub threads: usize,
}

impl Sweep<'_> {
    /// Runs are added in order of seed, so the figures do not depend on the threads.
    pub fn run(&self, content: &Content, progress: impl Fn() + Sync) -> Result<Figures, Error> {
        let first_seed = self.options.scenario(content, Some(self.scenario))?.seed;
        let mut figures = Figures { first_seed, ..Figures::default() };
        let play = |index| {
            let run = self.play(content, first_seed.wrapping_add(index));
            progress();
            run
        };
        in_order(self.seeds, self.threads, play, |index, run| {
            figures.add(first_seed.wrapping_add(index), run)
        })?;
        figures.finish();
        Ok(figures)
    }

    fn play(&self, content: &Content, seed: u64) -> Result<Run, Error> {
        let events = crate::EventFilter::default();
        let options = Options { seed: Some(seed), log: false, record: false, events, ..self.options.clone() };
        let mut sandbox = Sandbox::with_options(content, Some(self.scenario), options)?;
        // It is looked for as the run goes, for a body that has been cleared away has no definition.
        let mut chief = None;
        let mut seen = BTreeSet::new();
        while !sandbox.has_reached(sandbox.duration()) {
            sandbox.tick();
            for npc in sandbox.director.npcs() {
                let has_fought = matches!(npc.state(), NpcState::Combat | NpcState::Dead);
                if seen.insert((npc.id(), has_fought)) {
                    let body = &sandbox.game.bodies[npc.id() as usize];
                    let (category, health) = (npc.definition().category() as u8, body.max_health as u64);
                    chief = chief.max(Some(Chief { has_fought, category, health, name: family(&body.name) }));
                }
            }
        }
        let tally = &sandbox.log.tally;
        let is_unfinished =
            !tally.has_wiped && sandbox.director.npcs().any(|npc| npc.state() == NpcState::Combat);
        let players: BTreeSet<_> = sandbox.scenario.actors.iter().map(|actor| actor.name.clone()).collect();
        let npcs = sandbox.game.bodies.iter().filter(|body| !players.contains(&*body.name));
        let npcs = npcs.map(|body| family(&body.name)).collect();
        let has_failed = !sandbox.failures.is_empty();
        Ok(Run { tally: sandbox.log.tally, has_failed, is_unfinished, chief, npcs, players })
    }
}

/// `wolves#*` for `wolves#2`. Any other name is its own.
fn family(name: &str) -> String {
    match name.rsplit_once('#') {
        Some((prefix, number)) if number.parse::<u64>().is_ok() => format!("{prefix}#*"),
        _ => name.into(),
    }
}

impl Figures {
    fn add(&mut self, seed: u64, run: Run) {
        self.wipes.add_if(run.tally.has_wiped, seed);
        self.leashes.add_if(run.tally.has_leashed, seed);
        self.failures.add_if(run.has_failed, seed);
        self.unfinished.add_if(run.is_unfinished, seed);
        self.chief = self.chief.take().max(run.chief.clone());
        self.add_deaths(seed, &run);
        for ability in run.tally.damage.keys() {
            // An ability that is new to a later run did no damage in the first.
            let extremes = match self.runs {
                0 => Extremes::of(run.tally.damage[ability], seed),
                _ => Extremes::of(0.0, self.first_seed),
            };
            self.damage.entry(ability.to_string()).or_insert(Damage { mean: 0.0, extremes, total: 0.0 });
        }
        for (ability, damage) in &mut self.damage {
            let dealt = run.tally.damage.get(ability.as_str()).copied().unwrap_or(0.0);
            damage.total = (damage.total + dealt).min(f64::MAX);
            damage.extremes.add(dealt, seed);
        }
        self.runs += 1;
    }

    fn add_deaths(&mut self, seed: u64, run: &Run) {
        for (names, all) in [(&run.npcs, &mut self.npcs), (&run.players, &mut self.players)] {
            for name in names {
                all.entry(name.clone()).or_default();
            }
        }
        let mut counted = BTreeSet::new();
        for death in &run.tally.deaths {
            let is_player = run.players.contains(&*death.who);
            let name = if is_player { death.who.to_string() } else { family(&death.who) };
            let all = if is_player { &mut self.players } else { &mut self.npcs };
            let deaths = all.entry(name.clone()).or_default();
            deaths.deaths += 1;
            deaths.died.add_if(counted.insert(name), seed);
            deaths.died_at.get_or_insert_default().add(death.time, seed);
            if !is_player {
                let fight = death.pulled_at.map_or(0.0, |pull| death.time - pull);
                deaths.time_to_die.get_or_insert_default().add(fight, seed);
            }
        }
    }

    fn finish(&mut self) {
        let runs = self.runs as f64;
        let mut shares = vec![&mut self.wipes, &mut self.leashes, &mut self.unfinished, &mut self.failures];
        for Deaths { died, time_to_die, died_at, .. } in
            self.npcs.values_mut().chain(self.players.values_mut())
        {
            shares.push(died);
            for times in time_to_die.iter_mut().chain(died_at) {
                times.p5 = times.percentile(5);
                times.median = times.percentile(50);
                times.p95 = times.percentile(95);
            }
        }
        for share in shares {
            share.share = share.runs as f64 / runs;
        }
        for damage in self.damage.values_mut() {
            damage.mean = damage.total / runs;
        }
    }
}

impl Share {
    fn add_if(&mut self, has_happened: bool, seed: u64) {
        if has_happened {
            self.runs += 1;
            self.first_seed.get_or_insert(seed);
        }
    }
}

impl Times {
    fn add(&mut self, seconds: f64, seed: u64) {
        let micros = (seconds * MICROS).round() as u64;
        let seconds = micros as f64 / MICROS;
        if self.counts.is_empty() {
            self.extremes = Extremes::of(seconds, seed);
        }
        self.extremes.add(seconds, seed);
        *self.counts.entry(micros).or_default() += 1;
    }

    /// Each time that came up, lowest first, with how often.
    pub fn counts(&self) -> impl Iterator<Item = (f64, u64)> {
        self.counts.iter().map(|(&micros, &count)| (micros as f64 / MICROS, count))
    }

    /// By nearest rank, so it is always a time that some run gave.
    fn percentile(&self, percent: u64) -> f64 {
        let rank = (self.counts.values().sum::<u64>() * percent).div_ceil(100);
        let mut seen = 0;
        for (seconds, count) in self.counts() {
            seen += count;
            if seen >= rank {
                return seconds;
            }
        }
        self.extremes.max
    }
}

impl Extremes {
    fn of(value: f64, seed: u64) -> Extremes {
        Extremes { min: value, min_seed: seed, max: value, max_seed: seed }
    }

    fn add(&mut self, value: f64, seed: u64) {
        if value < self.min {
            self.min = value;
            self.min_seed = seed;
        }
        if value > self.max {
            self.max = value;
            self.max_seed = seed;
        }
    }
}
