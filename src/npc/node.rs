//! The three kinds of node. The built-in nodes implement these same traits.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Context;
use crate::base::Checks;
use crate::tree::{Ask, Outcome, Status};

/// A leaf that does something, for one think or for many.
///
/// The type's fields are its settings in RON, shared by every NPC that runs the tree. What differs
/// from NPC to NPC goes in [`Task::State`]. Register it with [`Registry::task`](crate::Registry::task).
///
/// ```
/// use aggro::prelude::*;
///
/// #[derive(serde::Serialize, serde::Deserialize)]
/// struct Count {
///     to: u32,
/// }
///
/// impl Task for Count {
///     const NAME: &str = "Count";
///     type State = u32;
///
///     fn tick(&self, count: &mut u32, _: &mut Context) -> Status {
///         *count += 1;
///         if *count < self.to { Status::Running } else { Status::Success }
///     }
/// }
///
/// let mut loader = Loader::new();
/// loader.registry().task::<Count>();
/// loader.text("slow.ron", r#"Tree(name: "slow", root: Count(to: 3))"#).load()?;
/// # Ok::<(), aggro::Diagnostics>(())
/// ```
#[allow(unused_variables)]
pub trait Task: Serialize + DeserializeOwned + Send + Sync + 'static {
    /// Its name in RON.
    const NAME: &'static str;
    /// What it does, for its [`Manifest`](crate::Manifest).
    const ABOUT: &'static str = "";
    /// Whether its state lasts from one run to the next, and through resets.
    const REMEMBERS: bool = false;
    /// What each NPC keeps for it. Unless it remembers, each run begins with the default.
    type State: Default + Serialize + DeserializeOwned + Send + Sync + 'static;

    /// Begins a run. By default, its first tick.
    fn start(&self, state: &mut Self::State, cx: &mut Context) -> Status {
        self.tick(state, cx)
    }

    /// Goes on, once a think, until it returns something other than `Running`.
    fn tick(&self, state: &mut Self::State, cx: &mut Context) -> Status;

    /// Asked before an abort. A task whose work is done, as when its ability has just ended, says so and succeeds instead.
    fn has_succeeded(&self, state: &Self::State, cx: &Context) -> bool {
        false
    }

    /// Called exactly once for each start. The task's move is stopped afterwards, and its ability
    /// cancelled unless it succeeded, so most tasks need nothing here.
    fn end(&self, state: &mut Self::State, cx: &mut Context, outcome: Outcome) {}

    /// Checks its settings, at load.
    fn check(&self, checks: &mut Checks) {}
}

/// Work done at an interval while a composite is active.
///
/// In RON it also takes `interval` and `deviation`, which the type does not see. Register it with
/// [`Registry::service`](crate::Registry::service).
#[allow(unused_variables)]
pub trait Service: Serialize + DeserializeOwned + Send + Sync + 'static {
    /// Its name in RON.
    const NAME: &'static str;
    /// What it does, for its [`Manifest`](crate::Manifest).
    const ABOUT: &'static str = "";
    /// Whether it also runs when the NPC is woken out of turn, as by its first threat.
    const RUNS_ON_WAKE: bool = false;
    /// What each NPC keeps for it. A reset puts back the default.
    type State: Default + Serialize + DeserializeOwned + Send + Sync + 'static;

    /// Does its work, at most once a think.
    fn run(&self, state: &mut Self::State, cx: &mut Context);

    /// Checks its settings, at load.
    fn check(&self, checks: &mut Checks) {}
}

/// When a decorator may be asked again after entry, if its branch's `abort` mode allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Observed {
    /// At every think.
    Always,
    /// Only while its branch is not running, so that the branch may use up what it tests.
    UntilEntered,
    /// Never, as for a roll of the dice.
    Never,
    /// As [`UntilEntered`](Self::UntilEntered), for something that waits to be dealt with.
    /// While it holds, its branch is tried again at each scheduled think.
    UntilHandled,
}

impl Observed {
    pub(crate) fn is_asked(self, ask: Ask) -> bool {
        match self {
            Self::Always => true,
            Self::UntilEntered | Self::UntilHandled => ask != Ask::Running,
            Self::Never => ask == Ask::Entry,
        }
    }
}

/// A condition: a guard in a branch's `when`, or a leaf that succeeds or fails at once.
///
/// Register it with [`Registry::decorator`](crate::Registry::decorator).
#[allow(unused_variables)]
pub trait Decorator: Serialize + DeserializeOwned + Send + Sync + 'static {
    /// Its name in RON.
    const NAME: &'static str;
    /// What it tests, for its [`Manifest`](crate::Manifest).
    const ABOUT: &'static str = "";
    /// When it may be asked again after entry.
    const OBSERVED: Observed = Observed::Always;
    /// Whether it paces its branch, as `Cooldown` does. Then the branch takes over only if it takes time, and a lost
    /// `Chance` counts as a run that succeeded.
    const IS_TIMER: bool = false;
    /// What each NPC keeps for it. A reset puts back the default.
    type State: Default + Serialize + DeserializeOwned + Send + Sync + 'static;

    /// Called just before each [`Decorator::holds`]. A timer starts here at its first asking, which the default
    /// state tells from a later one.
    fn prepare(&self, state: &mut Self::State, cx: &mut Context) {}

    /// Whether the condition holds.
    fn holds(&self, state: &Self::State, cx: &mut Context) -> bool;

    /// Called when a branch that it let in starts, before any of the branch's nodes.
    fn branch_started(&self, state: &mut Self::State, cx: &mut Context) {}

    /// Called when a branch that it let in has ended.
    fn branch_ended(&self, state: &mut Self::State, cx: &mut Context, outcome: Outcome) {}

    /// Checks its settings, at load.
    fn check(&self, checks: &mut Checks) {}
}
