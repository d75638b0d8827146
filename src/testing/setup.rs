//! From a scenario to a sandbox that is ready for its first tick.

use std::sync::Arc;

use super::Sandbox;
use super::body::Body;
use super::game::Game;
use super::log::Log;
use crate::content::{ActorSpec, Scenario};
use crate::{Content, Difficulty, Director, Engine, Error, EventFilter, Placement, Settings, Up};

const PLAYER_HEALTH: f64 = 1000.0;

/// How a [`Sandbox`] runs.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// Replaces the scenario's seed.
    pub seed: Option<u64>,
    /// Replaces the scenario's seconds a tick.
    pub step: Option<f64>,
    /// Replaces the scenario's units to the metre, and its up axis.
    pub space: Option<(f32, Up)>,
    /// What ticks the trees.
    pub engine: Engine,
    /// Which events are kept. By default, those that the trace tells of.
    pub events: EventFilter,
    /// False keeps only the [summary](Sandbox::summary).
    pub log: bool,
    /// As [`Settings::record`], which [`Sandbox::unreached`] needs. On by default.
    pub record: bool,
    /// Thinks on the current rayon pool, with the `parallel` feature.
    pub parallel: bool,
    /// Records a replay page, with the `replay` feature.
    pub replay: bool,
}

impl Default for Options {
    fn default() -> Self {
        Options {
            seed: None,
            step: None,
            space: None,
            engine: Engine::Flat,
            events: EventFilter::default() | EventFilter::TRACE,
            log: true,
            record: true,
            parallel: false,
            replay: false,
        }
    }
}

impl Options {
    /// The named scenario, or an empty one, with these options' changes.
    pub(super) fn scenario(&self, content: &Content, name: Option<&str>) -> Result<Arc<Scenario>, Error> {
        let find = |name| {
            content.0.scenarios.get(name).ok_or_else(|| Error::unknown("scenario", name, content.scenarios()))
        };
        let mut scenario = name.map(find).transpose()?.cloned().unwrap_or_default();
        if name.is_none() {
            Arc::make_mut(&mut scenario).units_per_metre = content.0.units_per_metre;
        }
        if self.seed.is_some() || self.step.is_some() || self.space.is_some() {
            let own = Arc::make_mut(&mut scenario);
            (own.seed, own.step) = (self.seed.unwrap_or(own.seed), self.step.unwrap_or(own.step));
            (own.units_per_metre, own.up) = self.space.unwrap_or((own.units_per_metre, own.up));
        }
        Error::check(|checks| checks.range("step", scenario.step, 1e-6..=86_400.0)).map(|()| scenario)
    }

    pub(super) fn settings(&self, scenario: &Scenario) -> Settings {
        let Scenario { seed, units_per_metre, up, level_of_detail, .. } = *scenario;
        let (engine, record) = (self.engine, self.record || self.replay);
        let events = if self.replay { self.events | EventFilter::TRACE } else { self.events };
        Settings { seed, units_per_metre, up, level_of_detail, engine, events, record, ..Settings::default() }
    }
}

impl Sandbox {
    /// Empty ground, for a test that steps in Rust.
    pub fn new(content: &Content) -> Result<Sandbox, Error> {
        Sandbox::with_options(content, None, Options::default())
    }

    /// One of the content's scenarios, before its first tick.
    pub fn scenario(content: &Content, name: &str) -> Result<Sandbox, Error> {
        Sandbox::with_options(content, Some(name), Options::default())
    }

    /// A scenario, or with `None` empty ground, run in another way.
    pub fn with_options(
        content: &Content,
        scenario: Option<&str>,
        options: Options,
    ) -> Result<Sandbox, Error> {
        let scenario = options.scenario(content, scenario)?;
        let director = Director::new(content.clone(), options.settings(&scenario))?;
        let mut sandbox = Sandbox::assemble(scenario.clone(), options, Game::new(&scenario), director);
        sandbox.director.set_difficulty(&mut sandbox.game, Difficulty::new(scenario.tier, scenario.players));
        scenario.zone.iter().try_for_each(|zone| sandbox.director.add_zone(zone))?;
        let own = scenario.own_zone();
        own.routes.iter().try_for_each(|(name, points)| sandbox.director.add_route(name, points))?;
        scenario.actors.iter().try_for_each(|actor| sandbox.place_actor(actor))?;
        for npc in &scenario.npcs {
            let (patrol_points, pack) = (npc.patrol_points.clone(), npc.pack.clone());
            let (facing, route, faction) = (npc.facing, npc.route.clone(), npc.faction.clone());
            let placement =
                Placement { facing, patrol_points, pack, route, faction, ..Placement::new(&npc.npc) };
            sandbox.place_npc(&npc.name, placement, npc.at, npc.radius)?;
        }
        own.spawners().try_for_each(|spawner| sandbox.director.add_spawner(spawner))?;
        let spawned = sandbox.director.spawners().map(|spawner| spawner.name().chars().count() + "#99".len());
        let named = sandbox.game.bodies.iter().map(|body| body.name.chars().count());
        sandbox.log = Log::new(sandbox.options.log, named.chain(spawned).max().unwrap_or(0));
        Ok(sandbox)
    }

    pub(super) fn assemble(
        scenario: Arc<Scenario>,
        options: Options,
        game: Game,
        director: Director<u32>,
    ) -> Sandbox {
        let mut agenda: Vec<_> =
            scenario.script.iter().map(|&(time, _)| scenario.tick_at(time)).zip(0..).collect();
        agenda.sort_unstable();
        Sandbox {
            #[cfg(feature = "replay")]
            recorder: options.replay.then(|| {
                let mut recorder = crate::Recorder::new(&scenario.name);
                game.paths.boxes().for_each(|(min, max)| recorder.add_obstacle(min.into(), max.into()));
                recorder
            }),
            log: Log::new(options.log, 0),
            tick: 0,
            scenario,
            options,
            game,
            director,
            agenda,
        }
    }

    pub(super) fn place_actor(&mut self, actor: &ActorSpec) -> Result<(), Error> {
        let body = self.new_body(&actor.name, actor.at)?;
        let (health, speed) = (actor.health.unwrap_or(PLAYER_HEALTH), actor.speed.unwrap_or(body.speed));
        let id = self.game.add(Body {
            health,
            max_health: health,
            speed,
            radius: actor.radius.unwrap_or(0.0),
            ..body
        });
        self.director.add_player(id, actor.faction.as_deref())
    }

    pub(super) fn place_npc(
        &mut self,
        name: &str,
        placement: Placement,
        at: [f32; 3],
        radius: Option<f32>,
    ) -> Result<(), Error> {
        let id = self.game.add(self.new_body(name, at)?);
        let added = self.director.add_npc(&mut self.game, id, placement);
        added.inspect_err(|_| self.game.take_back(id))?;
        let body = &mut self.game.bodies[id as usize];
        body.radius = radius.unwrap_or(body.radius);
        Ok(())
    }

    fn new_body(&self, name: &str, at: [f32; 3]) -> Result<Body, Error> {
        Error::check(|checks| checks.point("at", &at))?;
        match self.game.id(name) {
            Some(_) => Err(Error::Invalid(format!("duplicate name `{name}`: choose another"))),
            None => Ok(self.game.body(name, at.into())),
        }
    }
}

impl Scenario {
    pub(super) fn tick_at(&self, time: f64) -> u64 {
        (time / self.step).round() as u64
    }
}
