//! A small real game that hosts a director and plays scenarios. It drives the director through the
//! public API alone.

use std::any::Any;
use std::sync::Arc;

use super::{Entry, Options, expect, game, log};
use crate::content::{ActorSpec, Scenario, Step};
use crate::{Content, Director, Error, NpcView, Placement};

/// An open world with box obstacles, bodies that walk and fight, and a director. See the
/// [module's examples](crate::testing).
pub struct Sandbox {
    pub(super) scenario: Arc<Scenario>,
    pub(super) options: Options,
    pub(super) game: game::Game,
    pub(super) director: Director<u32>,
    /// The number of the next tick. Tick 0 is at time 0.
    pub(super) tick: u64,
    /// Each step's tick and its place in the script, in the order that they run.
    pub(super) agenda: Vec<(u64, usize)>,
    pub(super) log: log::Log,
    /// The script's expectations that have not held.
    pub(super) failures: Vec<expect::Failure>,
    #[cfg(feature = "replay")]
    pub(super) recorder: Option<crate::Recorder<u32>>,
}

impl Sandbox {
    /// Adds a player with 1,000 health, of the faction `"players"`.
    pub fn add_player(&mut self, name: &str, at: [f32; 3]) -> Result<&mut Self, Error> {
        self.place_actor(&ActorSpec::player(name, at))?;
        Ok(self)
    }

    /// Adds an NPC, by its definition's name or by a whole [`Placement`].
    pub fn add_npc(
        &mut self,
        name: &str,
        placement: impl Into<Placement>,
        at: [f32; 3],
    ) -> Result<&mut Self, Error> {
        self.place_npc(name, placement.into(), at, None)?;
        Ok(self)
    }

    /// Has one body hurt another, which adds threat.
    pub fn damage(&mut self, from: &str, to: &str, amount: f64) -> Result<&mut Self, Error> {
        self.apply(&format!("Damage(from: {from:?}, to: {to:?}, amount: {amount})"))
    }

    /// Sets a player walking.
    pub fn walk(&mut self, who: &str, [x, y, z]: [f32; 3]) -> Result<&mut Self, Error> {
        self.apply(&format!("Move(who: {who:?}, to: ({x}, {y}, {z}))"))
    }

    /// Does any step of a scenario's script now, such as `Taunt(from: "tank", to: "boss")`. An `Expect`
    /// that does not hold is an error, and `ExpectEvents` works only in a script.
    pub fn apply(&mut self, step: &str) -> Result<&mut Self, Error> {
        let parsed = Step::from_ron(step, self.director.content(), self.scenario.up)?;
        match &parsed {
            Step::Expect(expect) => {
                let Some(mismatch) = self.judge(expect) else { return Ok(self) };
                return Err(Error::Invalid(format!("{step}: {mismatch}")));
            }
            Step::ExpectEvents(_) => {
                return Err(Error::Invalid(
                    "events are counted only for a script: use `drain_entries` here".into(),
                ));
            }
            Step::ExpectNoFinding { .. } => {
                return Err(Error::Invalid(
                    "findings are looked for only in a script: use a `Playtest` here".into(),
                ));
            }
            _ => {}
        }
        for (_, name) in parsed.bodies() {
            self.game.require(name)?;
        }
        self.log.step(self.time(), step);
        self.perform(&parsed)?;
        self.gather_events();
        Ok(self)
    }

    /// Offers a value to the game's own nodes, for one body or with `None` for all. It replaces any
    /// earlier one of its type.
    pub fn lend<T: Any + Send + Sync>(&mut self, who: Option<&str>, value: T) -> Result<&mut Self, Error> {
        let owner = who.map(|name| self.game.require(name)).transpose()?;
        self.game.lent.retain(|(each, lent)| *each != owner || !lent.is::<T>());
        // One body's own value is offered before the one for all.
        let index = if owner.is_some() { 0 } else { self.game.lent.len() };
        self.game.lent.insert(index, (owner, Box::new(value)));
        Ok(self)
    }

    /// Replaces the content, as [`Director::reload`] does.
    pub fn reload(&mut self, content: &Content) -> Result<&mut Self, Error> {
        self.director.reload(&mut self.game, content.clone())?;
        self.gather_events();
        Ok(self)
    }

    /// The story so far, for a person to read: aligned, rounded, and with repeats folded.
    pub fn trace(&self) -> String {
        self.log.trace(self.options.detail)
    }

    /// Takes the part of the trace that is ready, for a run too long to hold. The parts of a whole
    /// scenario add up to its [`Sandbox::trace`].
    pub fn drain_trace(&mut self) -> String {
        self.log.drain_trace(self.is_over(), self.options.detail)
    }

    /// Takes what has happened, as data. What is taken is no longer in the trace.
    pub fn drain_entries(&mut self) -> impl Iterator<Item = Entry> {
        self.log.entries.drain(..)
    }

    /// How often each kind of event has happened.
    pub fn summary(&self) -> String {
        let living = self.director.npcs().filter(|npc| npc.state() != crate::NpcState::Dead).count();
        let mut rows = vec![
            ("scenario", self.scenario.name.clone()),
            ("seconds", format!("{:.2}", self.time())),
            ("ticks", self.tick.to_string()),
            ("npcs", living.to_string()),
        ];
        for (name, count) in self.log.totals() {
            rows.push((name, count.to_string()));
        }
        rows.iter().map(|(name, value)| format!("{:<11}{value}\n", format!("{name}:"))).collect()
    }

    /// The nodes that no NPC has reached, one a line with its place, among the trees that any has run.
    pub fn unreached(&self) -> String {
        let line = |(tree, node): (&str, crate::NodeView)| {
            format!("{tree}: {} at {}\n", node.label(), node.location())
        };
        self.director.unreached().map(line).collect()
    }

    /// An NPC, by name.
    pub fn npc(&self, name: &str) -> Result<NpcView<'_, u32>, Error> {
        self.director.npc(self.game.require(name)?).ok_or(Error::NoSuchNpc)
    }

    /// The name of the body with this id.
    pub fn name(&self, id: u32) -> &str {
        self.game.bodies.get(id as usize).map_or("", |body| &body.name)
    }

    /// Its director, to look into.
    pub fn director(&self) -> &Director<u32> {
        &self.director
    }

    /// The replay page, if [`Options::replay`] was set. Needs the `replay` feature.
    #[cfg(feature = "replay")]
    pub fn replay(&self) -> Option<String> {
        self.recorder.as_ref().map(|recorder| recorder.to_html())
    }
}

impl std::fmt::Debug for Sandbox {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Sandbox")
            .field("scenario", &self.scenario.name)
            .field("tick", &self.tick)
            .finish_non_exhaustive()
    }
}
