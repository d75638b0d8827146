//! Expressions as an NPC works them out, the guard `If`, and scores.

use glam::Vec3;

use super::{ActorKind, AnyGuard, Context, Observed};
use crate::base::Actor;
use crate::blackboard::{Key, Param, Value};
use crate::expr::{Expr, Facts, Function};
use crate::tree::Ask;

impl Facts for Context<'_> {
    #[inline]
    fn key(&self, index: u32) -> Value {
        if index == Key::ME.index { Value::Actor(Some(self.me())) } else { self.value_at(index) }
    }

    fn is_alive(&self, actor: Actor) -> bool {
        Context::is_alive(self, actor)
    }

    fn place(&self, actor: Actor) -> Option<Vec3> {
        self.place_of(actor).map(Into::into)
    }

    fn victim(&self, of: Actor) -> Option<Actor> {
        self.living(of)?;
        let actors = &self.outside().world.actors;
        let hits = [&actors.hurt_players, &actors.hurt_others].into_iter().filter_map(|hurt| hurt.get(&of.0));
        hits.max_by_key(|&&(_, when)| when).map(|&(victim, _)| victim)
    }

    #[inline]
    fn number(&self, function: Function, who: Actor, name: &str) -> Option<f64> {
        if function == Function::Health {
            Some(self.health_of(who))
        } else {
            self.other_number(function, who, name)
        }
    }
}

impl Context<'_> {
    fn other_number(&self, function: Function, who: Actor, name: &str) -> Option<f64> {
        let now = || self.outside().now();
        Some(match function {
            Function::Threat => self.npc.table().map_or(0.0, |table| table.value_of(who, now())),
            Function::Level => match self.outside().world.actors.get(who)? {
                record if record.kind == ActorKind::Npc => record.level.into(),
                _ => self.stat(who, "level")?.floor(),
            },
            Function::Speed => {
                self.outside().world.actors.motions.get(&who.0).map_or(0.0, |&(_, speed)| speed.into())
            }
            Function::Awareness => self.awareness_of(who),
            Function::Stat => self.stat(who, name)?,
            Function::HasTag => self.has_tag(who, name).into(),
            Function::Summons => self.summons(None) as f64,
            Function::Players => self.difficulty().players.into(),
            Function::Time => now().as_secs(),
            Function::CombatTime => self.engaged_at().map_or(0.0, |pull| now().since(pull)),
            _ => return None,
        })
    }
}

pub(crate) struct If(pub Expr);

impl AnyGuard for If {
    fn holds(&self, cx: &mut Context, _: Ask) -> Option<bool> {
        cx.dependencies.begin_call();
        cx.allow_skipping(None);
        if cx.world.record {
            cx.show(self.0.describe_truth(cx));
        }
        Some(self.0.holds(cx).unwrap_or(false))
    }

    fn observed(&self) -> Observed {
        Observed::Always
    }
}

/// The score of a `UtilitySelector`'s child, or its margin.
pub(crate) struct Scored {
    pub score: Param<f64>,
    pub item: u32,
    /// The branch's guards that write keys on entry, if the score reads one of those.
    pub pickers: Vec<u32>,
}

impl Scored {
    pub fn value(&self, cx: &mut Context, is_running: bool) -> f64 {
        if is_running || self.pickers.is_empty() {
            return cx.roll(&self.score).unwrap_or(0.0);
        }
        // They ask `AboveZero`, about what they would write.
        cx.last_score = 0.0;
        let guards = &cx.program.guards;
        let holds =
            self.pickers.iter().all(|&id| guards[id as usize].node.holds(cx, Ask::Waiting) != Some(false));
        if holds { cx.last_score } else { cx.last_score.min(0.0) }
    }
}

/// The hidden guard of a scored branch, by its place among the program's scores.
pub(crate) struct AboveZero(pub u32);

impl AnyGuard for AboveZero {
    fn holds(&self, cx: &mut Context, _: Ask) -> Option<bool> {
        cx.dependencies.begin_call();
        cx.allow_skipping(None);
        cx.last_score = cx.program.scores[self.0 as usize].value(cx, true);
        Some(cx.last_score > 0.0)
    }

    fn observed(&self) -> Observed {
        Observed::Always
    }
}
