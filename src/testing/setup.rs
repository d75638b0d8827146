//! From a scenario to a sandbox that is ready for its first tick.

use std::sync::Arc;

use super::Sandbox;
use super::body::Body;
use super::game::Game;
use super::hook::MakeHook;
use super::log::Log;
use super::playtest::watch::Watch;
use crate::content::{ActorSpec, Scenario, Step};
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
    /// Replaces the scenario's units to the metre, and its up axis. It must agree with the content's `Units`.
    pub space: Option<(f32, Up)>,
    /// What ticks the trees.
    pub engine: Engine,
    /// Which events are kept. By default, those that the trace tells of.
    pub events: EventFilter,
    /// False keeps only the [summary](Sandbox::summary).
    pub log: bool,
    /// Makes the trace tell each cast's target, each pick, the damage done, and signals.
    pub detail: bool,
    /// As [`Settings::record`], which [`Sandbox::unreached`] needs. On by default.
    pub record: bool,
    /// Runs the thinks that a game would skip, and panics if one changes anything. That finds a node which
    /// calls [`Context::allow_skipping`](crate::Context::allow_skipping) when it should not.
    pub check_skips: bool,
    /// Thinks on the current rayon pool, with the `parallel` feature.
    pub parallel: bool,
    /// Records a replay page, with the `replay` feature.
    pub replay: bool,
    pub(crate) make_hook: Option<MakeHook>,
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
            detail: false,
            record: true,
            check_skips: false,
            parallel: false,
            replay: false,
            make_hook: None,
        }
    }
}

impl Options {
    /// The named scenario, or an empty one, with these options' changes.
    pub(super) fn scenario(&self, content: &Content, name: Option<&str>) -> Result<Arc<Scenario>, Error> {
        let mut scenario = match name {
            Some(name) => {
                let found = content.0.scenarios.get(name);
                found.ok_or_else(|| Error::unknown("scenario", name, content.scenarios()))?.clone()
            }
            None => Arc::new(Scenario::in_units_of(content)),
        };
        if let Some(seed) = self.seed {
            Arc::make_mut(&mut scenario).seed = seed;
        }
        if let Some(step) = self.step {
            Arc::make_mut(&mut scenario).step = step;
        }
        if let Some((units_per_metre, up)) = self.space {
            let own = Arc::make_mut(&mut scenario);
            own.units_per_metre = units_per_metre;
            own.up = up;
            content.0.units.check(units_per_metre, up)?;
        }
        Error::check(|checks| checks.range("step", scenario.step, 1e-6..=86_400.0))?;
        Ok(scenario)
    }

    pub(super) fn kept_events(&self) -> EventFilter {
        if self.detail {
            self.events | EventFilter::DETAIL | EventFilter::SIGNAL | EventFilter::WARNING
        } else {
            self.events
        }
    }

    /// The events that the log, the replay and the checks need.
    pub(super) fn wanted_events(&self) -> EventFilter {
        // The sandbox follows states, to know who is immune.
        let mut events = self.kept_events() | EventFilter::STATE;
        if self.replay {
            events = events | EventFilter::TRACE | EventFilter::SIGNAL;
        }
        if self.check_skips {
            events |= EventFilter::WARNING;
        }
        events
    }

    pub(super) fn settings(&self, scenario: &Scenario) -> Settings {
        let Scenario { seed, units_per_metre, up, level_of_detail, .. } = *scenario;
        let engine = self.engine;
        let is_watched = Watch::is_needed_by(scenario);
        let record = self.record || self.replay || is_watched;
        let check_skips = self.check_skips;
        let mut events = self.wanted_events();
        if is_watched {
            events |= Watch::events();
        }
        if scenario.script.iter().any(|(_, step)| matches!(step, Step::ExpectEvents(_))) {
            events = EventFilter::ALL;
        }
        Settings {
            seed,
            units_per_metre,
            up,
            level_of_detail,
            engine,
            events,
            record,
            check_skips,
            ..Settings::default()
        }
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

    /// As [`Sandbox::scenario`], with a trace that also tells each cast's target, each pick, the damage done, and signals.
    pub fn detailed(content: &Content, name: &str) -> Result<Sandbox, Error> {
        Sandbox::with_options(content, Some(name), Options { detail: true, ..Options::default() })
    }

    /// A scenario, or with `None` empty ground, run in another way.
    pub fn with_options(
        content: &Content,
        scenario: Option<&str>,
        options: Options,
    ) -> Result<Sandbox, Error> {
        Sandbox::open(content, options.scenario(content, scenario)?, options)
    }

    pub(super) fn open(
        content: &Content,
        scenario: Arc<Scenario>,
        options: Options,
    ) -> Result<Sandbox, Error> {
        let director = Director::new(content.clone(), options.settings(&scenario))?;
        let mut sandbox = Sandbox::assemble(scenario.clone(), options, Game::new(&scenario), director);
        sandbox.game.hook = sandbox.options.make_hook.map(|make| make());
        sandbox.director.set_difficulty(&mut sandbox.game, Difficulty::new(scenario.tier, scenario.players));
        if let Some(zone) = &scenario.zone {
            sandbox.director.add_zone(zone)?;
        }
        let own = scenario.own_zone();
        for (name, points) in &own.routes {
            sandbox.director.add_route(name, points)?;
        }
        for (name, points) in &own.paths {
            sandbox.director.add_path(name, points)?;
        }
        for actor in &scenario.actors {
            sandbox.place_actor(actor)?;
        }
        for object in &scenario.objects {
            sandbox.add_object(&object.name, &object.kind, object.at)?;
        }
        for npc in &scenario.npcs {
            let placement = Placement {
                facing: npc.facing,
                patrol_points: npc.patrol_points.clone(),
                pack: npc.pack.clone(),
                route: npc.route.clone(),
                faction: npc.faction.clone(),
                with: npc.with.clone(),
                path: npc.path.clone(),
                bounds: npc.bounds.clone(),
                ..Placement::new(&npc.npc)
            };
            sandbox.place_npc(&npc.name, placement, npc.at, npc.radius)?;
        }
        for npc in &scenario.npcs {
            if let Some(owner) = &npc.owner {
                sandbox
                    .director
                    .set_owner(sandbox.game.require(&npc.name)?, Some(sandbox.game.require(owner)?))?;
            }
        }
        for spawner in own.spawners() {
            sandbox.director.add_spawner(spawner)?;
        }
        let spawned = sandbox.director.spawners().map(|spawner| spawner.name().chars().count() + "#99".len());
        let named = sandbox.game.bodies.iter().map(|body| body.name.chars().count());
        sandbox.log = Log::new(sandbox.options.log, named.chain(spawned).max().unwrap_or(0));
        sandbox.log.prepare_for(&scenario);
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
                for (min, max) in game.paths.boxes() {
                    recorder.add_obstacle(min.into(), max.into());
                }
                recorder
            }),
            log: Log::new(options.log, 0),
            failures: Vec::new(),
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
        let health = actor.health.unwrap_or(PLAYER_HEALTH);
        let speed = actor.speed.unwrap_or(body.speed);
        let id = self.game.add(Body {
            health,
            max_health: health,
            speed,
            radius: actor.radius.unwrap_or(0.0),
            ..body
        });
        self.director.add_player(id, actor.faction.as_deref())
    }

    /// Adds a thing that a search among `Objects` can find. Any damage destroys it.
    pub fn add_object(&mut self, name: &str, kind: &str, at: [f32; 3]) -> Result<&mut Self, Error> {
        kind.parse::<crate::Label>()?;
        let body = self.new_body(name, at)?;
        let id = self.game.add(Body { health: f64::MIN_POSITIVE, max_health: f64::MIN_POSITIVE, ..body });
        self.director.add_object(id, kind).map(|()| self)
    }

    pub(super) fn place_npc(
        &mut self,
        name: &str,
        placement: Placement,
        at: [f32; 3],
        radius: Option<f32>,
    ) -> Result<(), Error> {
        let id = self.game.add(self.new_body(name, at)?);
        self.game.bodies[id as usize].heading = Some(placement.facing);
        if let Err(error) = self.director.add_npc(&mut self.game, id, placement) {
            self.game.undo_add(id);
            return Err(error);
        }
        if let Some(radius) = radius {
            self.game.bodies[id as usize].radius = radius;
        }
        Ok(())
    }

    fn new_body(&self, name: &str, at: [f32; 3]) -> Result<Body, Error> {
        Error::check(|checks| checks.point("at", &at))?;
        match self.game.id(name) {
            Some(_) => Err(Error::Invalid(format!("duplicate name `{name}`: choose another"))),
            None => Ok(self.game.default_body(name, at.into())),
        }
    }
}
