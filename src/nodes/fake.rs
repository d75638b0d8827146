//! A task with scripted results, in place of a real one.

use std::sync::Arc;

use super::{Built, Maker, Recipe, Registry};
use crate::base::Role;
use crate::npc::{AnyTask, Context, NodeKind, Stored};
use crate::tree::Status;

struct Fake(Arc<[Status]>);

impl AnyTask for Stored<Fake> {
    fn start(&self, cx: &mut Context) -> Status {
        self.tick(cx)
    }

    fn tick(&self, cx: &mut Context) -> Status {
        let script = &self.node.0;
        self.with(cx, |played: &mut usize, _| {
            let result = script.get(*played).or(script.last());
            *played = played.saturating_add(1);
            result.copied().unwrap_or(Status::Success)
        })
    }
}

impl Registry {
    /// Replaces a task, for a test, by one that gives these results in turn: one each time that it
    /// starts or is ticked, and then the last for ever.
    ///
    /// The real task's settings are still checked. A name that is not registered takes any settings.
    pub fn fake(&mut self, name: &str, results: impl IntoIterator<Item = Status>) -> &mut Self {
        let (script, real) = (Arc::from_iter(results), self.0.get(name).map(|recipe| recipe.make.clone()));
        let make: Maker = Arc::new(move |de, checks, plans| {
            real.as_ref().map(|make| make(de, checks, &mut Vec::new())).transpose()?;
            checks.roles.retain(|&role| !matches!(role, Role::NeverFails | Role::TakesTime));
            Ok(Built::Task(Box::new(Stored::new::<usize>(Fake(script.clone()), false, plans))))
        });
        self.insert(name, Recipe { is_fake: true, ..Recipe::new(NodeKind::Task, "A fake.", make, None) })
    }
}
