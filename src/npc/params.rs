//! Reads and rolls a node's varying settings, into the hidden keys that the node then reads them from.

use std::ops::{Bound, Range, RangeBounds};

use super::{AnyGuard, AnyService, AnyTask, Context};
use crate::base::{MAX_COORDINATE, ParamKind, describe_bounds};
use crate::blackboard::{BUILT_IN_KEYS, Value, ValueKind};
use crate::expr::Expr;
use crate::tree::{Ask, Outcome, Status};

/// Where a varying setting comes from.
pub(crate) enum Origin {
    Expr(Box<Expr>),
    Key(u32),
    Range(f64, f64),
}

pub(crate) struct ParamPlan {
    pub setting: Box<str>,
    /// The hidden key.
    pub key: u32,
    pub origin: Origin,
    pub kind: ParamKind,
    pub bounds: (Bound<f64>, Bound<f64>),
    /// The kind of the key that its value goes to, if any.
    pub fits: Option<ValueKind>,
    /// An expression's result is rounded down, as it is a count or goes into an Int key.
    pub rounds_down: bool,
    /// The node rolls it when it sees fit.
    pub is_rolled_by_node: bool,
}

impl ParamPlan {
    /// Returns `None`, with a remark for `why`, if the value is one that the node cannot take.
    pub fn evaluate(&self, cx: &mut Context, may_roll: bool) -> Option<Value> {
        let value = match self.given(cx)? {
            Value::Range(low, high) if self.fits != Some(ValueKind::Range) => {
                self.roll(low, high, cx, may_roll)
            }
            value => value,
        };
        let setting = &self.setting;
        let names = &cx.world.names;
        match &value {
            Value::Ability(tag) if self.kind == ParamKind::Ability && !names.abilities.contains_key(tag) => {
                cx.explain(format_args!("failed, as `{setting}` is {tag:?}, which the content names nowhere"))
            }
            Value::Npc(name)
                if self.kind == ParamKind::Definition && !names.definitions.contains_key(name) =>
            {
                cx.explain(format_args!("failed, as `{setting}` is {name:?}, which is no definition"))
            }
            Value::Vector(place) if place.iter().any(|part| part.abs() > MAX_COORDINATE) => {
                cx.explain(format_args!("failed, as `{setting}` is over {MAX_COORDINATE:e} from zero"))
            }
            _ => match value.as_number() {
                Some(number) if !self.bounds.contains(&number) => cx.explain(format_args!(
                    "failed, as `{setting}` is {number}, and must be {}",
                    describe_bounds(&self.bounds)
                )),
                _ => return Some(value),
            },
        }
        None
    }

    /// Its value before any roll.
    pub fn given(&self, cx: &mut Context) -> Option<Value> {
        let expr = match &self.origin {
            Origin::Key(index) => return Some(cx.value_at(*index)),
            Origin::Range(low, high) => return Some(Value::Range(*low, *high)),
            Origin::Expr(expr) => expr,
        };
        Some(match (expr.value(cx), self.kind) {
            (Ok(Value::Float(number)), _) if self.rounds_down => Value::Int(number.floor() as i64),
            (Ok(Value::Text(tag)), ParamKind::Ability) => Value::Ability(tag),
            (Ok(Value::Text(name)), ParamKind::Definition) => Value::Npc(name),
            (Ok(value), _) => self.fits.and_then(|kind| value.clone().into_kind(kind)).unwrap_or(value),
            (Err(fault), _) => {
                if cx.world.record {
                    cx.explain(format!("has no `{}`, as {}", self.setting, expr.describe_fault(fault, cx)));
                }
                return None;
            }
        })
    }

    pub fn is_whole(&self) -> bool {
        self.kind == ParamKind::Count || self.fits == Some(ValueKind::Int)
    }

    fn roll(&self, low: f64, high: f64, cx: &mut Context, may_roll: bool) -> Value {
        let share = if may_roll && low < high { cx.random() } else { 0.0 };
        if self.is_whole() {
            let low = low.ceil();
            let high = high.floor().max(low);
            Value::Int((low + (share * (high - low + 1.0)).floor()).min(high) as i64)
        } else {
            // In this form the widest range cannot overflow.
            Value::Float((low * (1.0 - share) + high * share).clamp(low, high))
        }
    }
}

/// A node with varying settings. One with none is not wrapped, and pays nothing.
pub(crate) struct WithParams<T: ?Sized> {
    pub node: Box<T>,
    /// Its part of the program's `params`.
    pub params: Range<usize>,
}

impl<T: ?Sized> WithParams<T> {
    /// Returns false if a value is one that the node cannot take.
    fn prepare(&self, cx: &mut Context) -> bool {
        let program = cx.program;
        // A score is worked out later, for each candidate.
        for plan in program.params[self.params.clone()].iter().filter(|plan| plan.kind != ParamKind::Score) {
            let Some(value) = plan.evaluate(cx, !plan.is_rolled_by_node) else { return false };
            cx.npc.quietly().keys[plan.key as usize - BUILT_IN_KEYS.len()] = value;
        }
        true
    }
}

impl AnyTask for WithParams<dyn AnyTask> {
    fn start(&self, cx: &mut Context) -> Status {
        if self.prepare(cx) {
            return self.node.start(cx);
        }
        cx.never_started = true;
        Status::Failure
    }

    fn tick(&self, cx: &mut Context) -> Status {
        self.node.tick(cx)
    }

    fn has_succeeded(&self, cx: &mut Context) -> bool {
        self.node.has_succeeded(cx)
    }

    fn end(&self, cx: &mut Context, outcome: Outcome) {
        if !std::mem::take(&mut cx.never_started) {
            self.node.end(cx, outcome);
        }
    }
}

impl AnyService for WithParams<dyn AnyService> {
    fn run(&self, cx: &mut Context) {
        if self.prepare(cx) {
            self.node.run(cx);
        }
    }
}

impl AnyGuard for WithParams<dyn AnyGuard> {
    fn holds(&self, cx: &mut Context, ask: Ask) -> Option<bool> {
        if !self.observed().is_asked(ask) {
            return None;
        }
        if self.prepare(cx) { self.node.holds(cx, ask) } else { Some(false) }
    }

    fn admitted(&self, cx: &mut Context) {
        self.node.admitted(cx);
    }

    fn next_item(&self, cx: &mut Context) -> bool {
        self.node.next_item(cx)
    }

    fn release(&self, cx: &mut Context, outcome: Outcome) {
        self.node.release(cx, outcome);
    }

    fn observed(&self) -> super::Observed {
        self.node.observed()
    }

    fn tries_again(&self, cx: &mut Context) -> bool {
        self.node.tries_again(cx)
    }

    fn is_timer(&self) -> bool {
        self.node.is_timer()
    }

    fn has_clock(&self, cx: &mut Context) -> bool {
        self.node.has_clock(cx)
    }

    fn run_clock(&self, cx: &mut Context, runs: bool) {
        self.node.run_clock(cx, runs);
    }
}
