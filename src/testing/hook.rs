//! A game's own logic, in the sandbox.

use super::body::Body;
use super::{Options, Sandbox};
use crate::{Ability, Command, Data, Error, Loadout, Reports};

/// The part of a game that its own nodes talk to: it lends them data and takes their commands, as its
/// [`Host`](crate::Host) does. Each run gets a new one, from [`Default`]. Bodies go by the sandbox's ids.
///
/// ```
/// use aggro::testing::{Hook, Options};
/// use aggro::{Command, Data, Reports};
///
/// struct Gate { is_open: bool }
/// struct PullLever;
///
/// #[derive(Default)]
/// struct Keep { gate: Option<Gate> }
///
/// impl Hook for Keep {
///     fn lend<'a>(&'a self, _: u32, data: &mut Data<'a>) {
///         data.offer_with(|| self.gate.as_ref());
///     }
///
///     fn command(&mut self, _: u32, command: &Command<u32>, _: &mut Reports<u32>) {
///         if command.get::<PullLever>().is_some() {
///             self.gate = Some(Gate { is_open: true });
///         }
///     }
/// }
///
/// let mut options = Options::default();
/// options.hook::<Keep>();
/// ```
#[allow(unused_variables)]
pub trait Hook: Send + Sync + 'static {
    /// Offers data about a body. What [`Sandbox::lend`] was given is offered first.
    fn lend<'a>(&'a self, actor: u32, data: &mut Data<'a>) {}

    /// Takes a command from one of the game's nodes.
    fn command(&mut self, npc: u32, command: &Command<u32>, reports: &mut Reports<u32>) {}

    /// An NPC has been placed, spawned or scaled again. Its attributes are in the loadout.
    fn equip(&mut self, npc: u32, loadout: &Loadout) {}

    /// The sandbox has accepted an ability. This is the place to pay its cost.
    fn cast(&mut self, npc: u32, ability: &Ability) {}

    /// Time has passed. It comes before the script's steps and the thinks of each tick but the first.
    fn tick(&mut self, tick: &mut Tick) {}

    /// Its state, for [`Sandbox::save`]. With `None`, a sandbox that has this hook cannot be saved.
    fn save(&self) -> Option<String> {
        None
    }

    /// Takes back what [`Hook::save`] gave.
    fn restore(&mut self, saved: &str) -> Result<(), Box<dyn std::error::Error>> {
        Ok(())
    }
}

/// One tick, as a [`Hook`] sees it.
pub struct Tick<'a> {
    seconds: f64,
    bodies: &'a [Body],
    steps: Vec<String>,
}

impl Tick<'_> {
    /// The seconds since the last tick.
    pub fn seconds(&self) -> f64 {
        self.seconds
    }

    /// The name of the body with this id.
    pub fn name(&self, id: u32) -> &str {
        self.bodies.get(id as usize).map_or("", |body| &body.name)
    }

    /// Does a step of a script once the hook returns, such as `Damage(from: "imp", to: "ann", amount: 5)`.
    /// One that cannot be done is skipped, and the trace says so.
    pub fn apply(&mut self, step: impl Into<String>) {
        self.steps.push(step.into());
    }
}

/// Makes a hook for one run.
pub(crate) type MakeHook = fn() -> Box<dyn Hook>;

impl Options {
    /// Has the sandbox play a game's own logic.
    pub fn hook<H: Hook + Default>(&mut self) -> &mut Self {
        self.make_hook = Some(|| Box::new(H::default()));
        self
    }
}

impl Sandbox {
    pub(super) fn tick_hook(&mut self) {
        let Some(hook) = &mut self.game.hook else { return };
        let mut tick = Tick { seconds: self.scenario.step, bodies: &self.game.bodies, steps: Vec::new() };
        hook.tick(&mut tick);
        for step in tick.steps {
            self.gather_events();
            if let Err(error) = self.apply(&step) {
                self.log.step(self.time(), &format!("skipped {step}: {error}"));
            }
        }
    }

    pub(crate) fn save_hook(&self) -> Result<Option<String>, Error> {
        let Some(hook) = &self.game.hook else { return Ok(None) };
        let refusal = "the game's hook cannot be saved: implement `Hook::save` and `Hook::restore`";
        hook.save().map(Some).ok_or_else(|| Error::Invalid(refusal.into()))
    }
}

/// The hook for a sandbox that goes on from a save.
pub(super) fn restore_hook(options: &Options, saved: Option<&str>) -> Result<Option<Box<dyn Hook>>, Error> {
    let mut hook = options.make_hook.map(|make| make());
    match (&mut hook, saved) {
        (Some(hook), Some(saved)) => hook
            .restore(saved)
            .map_err(|error| Error::CorruptSave(format!("the game's hook says: {error}")))?,
        (None, Some(_)) => {
            return Err(Error::Invalid(
                "this save was made with a game's hook: resume it with that hook".into(),
            ));
        }
        (_, None) => {}
    }
    Ok(hook)
}
