//! Running the sandbox, tick by tick.

use super::Sandbox;
use super::log::Probe;
use crate::{AbilityPhase, EventKind, NpcState};

/// Seconds that a spawned body lies dead, unless the script names it.
const CORPSE_SECONDS: f64 = 5.0;

impl Sandbox {
    /// Plays the scenario to its end.
    pub fn play(&mut self) -> &mut Self {
        self.run_until(self.duration())
    }

    /// Plays on for this many seconds, past the scenario's end if need be.
    pub fn run_for(&mut self, seconds: f64) -> &mut Self {
        self.run_until(self.time() + seconds)
    }

    /// Plays through the tick nearest this time. One that is not finite is ignored.
    pub fn run_until(&mut self, time: f64) -> &mut Self {
        while time.is_finite() && self.tick <= self.scenario.tick_at(time) {
            self.tick();
        }
        self
    }

    /// Plays one tick: bodies move and abilities land, the script's steps run, and then NPCs think.
    pub fn tick(&mut self) {
        self.tick_with(|_| {});
    }

    /// `more_steps` comes after the script's, so that what it does could be written there.
    pub(super) fn tick_with(&mut self, more_steps: impl FnOnce(&mut Sandbox)) {
        let tick = self.tick;
        let scenario = self.scenario.clone();
        self.tick += 1;
        if tick > 0 {
            self.director.advance(scenario.step);
            self.game.now = self.director.now();
            self.game.step(scenario.step as f32, &mut self.director);
            self.tick_hook();
        }
        let first = self.agenda.partition_point(|&(due, _)| due < tick);
        let end = self.agenda.partition_point(|&(due, _)| due <= tick);
        for index in first..end {
            self.gather_events();
            self.run_step(&scenario, self.agenda[index].1);
        }
        more_steps(self);
        self.think();
        self.gather_events();
        if let Some(watch) = &mut self.log.watch {
            watch.end_tick(&self.game, &self.director);
        }
        let is_probe_tick = |every: f64| {
            let before = (tick as f64 * scenario.step / every).floor();
            every <= scenario.step
                || [before, before + 1.0].iter().any(|round| scenario.tick_at(round * every) == tick)
        };
        if scenario.probe_every.is_some_and(is_probe_tick) {
            self.probe_all();
        }
        #[cfg(feature = "replay")]
        if let Some(recorder) = &mut self.recorder {
            recorder.record(&self.director, &self.game, |id| self.game.bodies[id as usize].name.to_string());
        }
    }

    /// The time of the last tick, in seconds.
    pub fn time(&self) -> f64 {
        self.tick.saturating_sub(1) as f64 * self.scenario.step
    }

    /// The scenario's length in seconds. Empty ground has none.
    pub fn duration(&self) -> f64 {
        self.scenario.duration.unwrap_or(0.0)
    }

    /// Whether it has played through the tick nearest this time.
    pub fn has_reached(&self, time: f64) -> bool {
        self.tick > self.scenario.tick_at(time)
    }

    pub(super) fn is_over(&self) -> bool {
        self.scenario.duration.is_some_and(|duration| self.has_reached(duration))
    }

    fn think(&mut self) {
        #[cfg(feature = "parallel")]
        if self.options.parallel {
            return self.director.think_parallel(&mut self.game);
        }
        self.director.think(&mut self.game);
    }

    pub(super) fn gather_events(&mut self) {
        self.game.finish_instant_casts(&mut self.director);
        let time = self.time();
        let deaths_before = self.log.tally.deaths.len();
        self.log.tally.note_damage(&self.game);
        let mut changed = Vec::new();
        if let Some(watch) = &mut self.log.watch {
            watch.note_acts(&self.game, &self.director);
        }
        for event in self.director.drain_events() {
            if let Some(watch) = &mut self.log.watch {
                watch.note_event(&event);
            }
            if let EventKind::State { state } = event.kind
                && (state == NpcState::Leashing || self.game.bodies[event.actor as usize].is_immune)
            {
                changed.push(event.actor);
            }
            let name = &self.game.bodies[event.actor as usize].name;
            if let EventKind::WrongSkip { node } = &event.kind {
                panic!(
                    "at {time:.2} s, a game would have skipped a think of `{name}` that changed something, in `{node}`"
                );
            }
            self.log.counters.note_event(time, name, &event.kind, &self.game.bodies);
            self.log.tally.note_event(time, &event, &self.game);
            let is_scripted = || {
                self.scenario
                    .script
                    .iter()
                    .flat_map(|(_, step)| step.bodies())
                    .any(|(_, each)| *each == **name)
            };
            if matches!(event.kind, EventKind::Death { .. }) && name.contains('#') && !is_scripted() {
                self.game.corpses.push_back((self.game.now.after(CORPSE_SECONDS), event.actor));
            }
            #[cfg(feature = "replay")]
            if let Some(recorder) = &mut self.recorder
                && self.options.wanted_events().contains(event.kind.group())
            {
                recorder.note(&event);
            }
            let mut hits = Vec::new();
            if let EventKind::Ability { ability, phase: AbilityPhase::End, .. } = &event.kind
                && let Some(index) =
                    self.game.landings.iter().position(|each| each.by == event.actor && each.tag == *ability)
                && let Some(landing) = self.game.landings.remove(index)
            {
                hits = landing.hits;
            }
            if self.options.kept_events().contains(event.kind.group()) {
                self.log.event(time, event, &hits, &self.game.bodies);
            }
        }
        for id in changed {
            self.game.note_immunity(id, &self.director);
        }
        if self.log.tally.deaths.len() > deaths_before {
            self.log.tally.note_wipe(&self.game, &self.director);
        }
        self.game.landings.clear();
        for (npc, command) in self.game.commands.drain(..) {
            self.log.command(time, &self.game.bodies[npc as usize].name, command);
        }
    }

    pub(super) fn probe_all(&mut self) {
        if !self.options.log && !self.log.counters.watches("probe") {
            return;
        }
        let living: Vec<u32> =
            self.director.npcs().filter(|npc| npc.state() != NpcState::Dead).map(|npc| npc.id()).collect();
        for id in living {
            self.probe(id);
        }
    }

    pub(super) fn probe(&mut self, id: u32) {
        let body = &self.game.bodies[id as usize];
        if !body.gone {
            self.log.probe(self.time(), body, Probe::new(body, self.director.npc(id), &self.game.bodies));
        }
    }
}
