//! A hand-built bonsai `Behavior` as a task.

use std::sync::Arc;

use bonsai_bt::{ActionArgs, BT, Behavior, Event, Float, RUNNING, UpdateArgs};
use serde::{Deserialize, Serialize};

use super::{Built, Registry};
use crate::base::Time;
use crate::npc::{AnyTask, Context, NodeKind, Stored};
use crate::tree::Status;

/// bonsai's `While` never returns from a body that succeeds at once, so a think is cut short after this many steps.
const MAX_STEPS_A_THINK: u32 = 1000;

/// The user's action, or with `None` the start of a round of a loop.
type Step<A> = Option<A>;

struct Embedded<A, B, F> {
    behavior: Behavior<Step<A>>,
    blackboard: B,
    act: F,
}

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
struct Progress<A, B> {
    /// Saving it would ask serde of the user's types, so after a restore it starts again.
    #[serde(skip)]
    tree: Option<BT<Step<A>, B>>,
    ticked_at: Time,
}

impl<A, B> Default for Progress<A, B> {
    fn default() -> Self {
        Progress { tree: None, ticked_at: Time::ZERO }
    }
}

impl<A, B, F> AnyTask for Stored<Arc<Embedded<A, B, F>>>
where
    A: Clone + Send + Sync + 'static,
    B: Clone + Send + Sync + 'static,
    F: Fn(ActionArgs<Event, A>, &mut B, &mut Context) -> (Status, Float) + Send + Sync,
{
    fn start(&self, cx: &mut Context) -> Status {
        self.with(cx, |progress: &mut Progress<A, B>, cx| {
            *progress = Progress { tree: None, ticked_at: cx.now() }
        });
        self.tick(cx)
    }

    fn tick(&self, cx: &mut Context) -> Status {
        let Embedded { behavior, blackboard, act } = &*self.node;
        self.with(cx, |progress: &mut Progress<A, B>, cx| {
            let dt = cx.now().since(std::mem::replace(&mut progress.ticked_at, cx.now())) as Float;
            let tree = progress.tree.get_or_insert_with(|| BT::new(behavior.clone(), blackboard.clone()));
            let mut steps = 0;
            let result = tree.tick(&Event::from(UpdateArgs { dt }), &mut |args, blackboard| {
                steps += 1;
                match args.action {
                    _ if steps > MAX_STEPS_A_THINK => RUNNING,
                    Some(action) => {
                        act(ActionArgs { event: args.event, dt: args.dt, action }, blackboard, cx)
                    }
                    None => (Status::Success, args.dt),
                }
            });
            result.map_or(Status::Failure, |(status, _)| status)
        })
    }
}

/// Puts a step at the start of each loop's body, so that a loop with no action in it is counted too.
fn count_rounds<A>(behavior: Behavior<A>) -> Behavior<Step<A>> {
    use Behavior as B;
    let one = |child: Box<Behavior<A>>| Box::new(count_rounds(*child));
    let each = |list: Vec<Behavior<A>>| -> Vec<_> { list.into_iter().map(count_rounds).collect() };
    let body = |list| std::iter::once(B::Action(None)).chain(each(list)).collect();
    match behavior {
        B::Wait(seconds) => B::Wait(seconds),
        B::WaitForever => B::WaitForever,
        B::Action(action) => B::Action(Some(action)),
        B::Invert(child) => B::Invert(one(child)),
        B::AlwaysSucceed(child) => B::AlwaysSucceed(one(child)),
        B::Timeout(seconds, child) => B::Timeout(seconds, one(child)),
        B::If(condition, yes, no) => B::If(one(condition), one(yes), one(no)),
        B::While(condition, list) => B::While(one(condition), body(list)),
        B::WhileAll(condition, list) => B::WhileAll(one(condition), body(list)),
        B::Select(list) => B::Select(each(list)),
        B::Sequence(list) => B::Sequence(each(list)),
        B::MemorylessSequence(list) => B::MemorylessSequence(each(list)),
        B::MemorylessSelector(list) => B::MemorylessSelector(each(list)),
        B::WhenAll(list) => B::WhenAll(each(list)),
        B::WhenAny(list) => B::WhenAny(each(list)),
        B::After(list) => B::After(each(list)),
        B::Race(list) => B::Race(each(list)),
    }
}

/// Whether bonsai would panic on it, for want of a first child.
fn has_empty_list<A>(behavior: &Behavior<A>) -> bool {
    use Behavior as B;
    match behavior {
        B::Wait(_) | B::WaitForever | B::Action(_) => false,
        B::Invert(child) | B::AlwaysSucceed(child) | B::Timeout(_, child) => has_empty_list(child),
        B::If(condition, yes, no) => [condition, yes, no].into_iter().any(|part| has_empty_list(part)),
        B::Select(list) | B::Sequence(list) => list.is_empty() || list.iter().any(has_empty_list),
        B::While(condition, list) | B::WhileAll(condition, list) => {
            has_empty_list(condition) || list.is_empty() || list.iter().any(has_empty_list)
        }
        B::MemorylessSequence(list) | B::MemorylessSelector(list) | B::WhenAll(list) | B::WhenAny(list) => {
            list.iter().any(has_empty_list)
        }
        B::After(list) | B::Race(list) => list.iter().any(has_empty_list),
    }
}

#[derive(Serialize, Deserialize)]
struct NoSettings;

impl Registry {
    /// Adds a hand-built bonsai [`Behavior`] as a task with no settings.
    ///
    /// Each run gets a fresh `BT` with a copy of `blackboard`. `act` is bonsai's usual callback, with
    /// the NPC's [`Context`] as well. A run that was saved starts again from its beginning.
    pub fn behavior<A, B, F>(&mut self, name: &str, behavior: Behavior<A>, blackboard: B, act: F) -> &mut Self
    where
        A: Clone + Send + Sync + 'static,
        B: Clone + Send + Sync + 'static,
        F: Fn(ActionArgs<Event, A>, &mut B, &mut Context) -> (Status, Float) + Send + Sync + 'static,
    {
        let is_broken = has_empty_list(&behavior);
        let embedded = Arc::new(Embedded { behavior: count_rounds(behavior), blackboard, act });
        self.add(name, NodeKind::Task, "A bonsai behaviour.", move |NoSettings, checks, plans| {
            if is_broken {
                checks.error(
                    "",
                    "this behaviour has an empty `Sequence`, `Select` or `While`",
                    "give each a child",
                );
            }
            Built::Task(Box::new(Stored::new::<Progress<A, B>>(embedded.clone(), false, plans)))
        })
    }
}
