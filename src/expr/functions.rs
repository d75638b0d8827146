//! The functions that an expression may call.

use super::check::Type::{self, Actor, Number, Somewhere, Text};
use crate::blackboard::ValueKind::{self, Bool, Float, Int, Vector};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Function {
    Min,
    Max,
    Abs,
    Clamp,
    Floor,
    Ceil,
    Round,
    Pow,
    Health,
    Threat,
    Level,
    Speed,
    Awareness,
    Stat,
    HasTag,
    Victim,
    Place,
    Distance,
    Summons,
    Players,
    Time,
    CombatTime,
}

pub(crate) struct Signature {
    pub function: Function,
    /// A call with its arguments named, as in `clamp(x, low, high)`.
    pub usage: &'static str,
    pub(super) takes: &'static [Type],
    /// `None` is a whole number if every argument is one.
    pub(super) gives: Option<ValueKind>,
}

impl Signature {
    pub fn name(&self) -> &'static str {
        self.usage.split('(').next().unwrap_or_default()
    }
}

const fn entry(
    function: Function,
    usage: &'static str,
    takes: &'static [Type],
    gives: Option<ValueKind>,
) -> Signature {
    Signature { function, usage, takes, gives }
}

pub(crate) const FUNCTIONS: [Signature; 22] = [
    entry(Function::Min, "min(a, b)", &[Number, Number], None),
    entry(Function::Max, "max(a, b)", &[Number, Number], None),
    entry(Function::Abs, "abs(x)", &[Number], None),
    entry(Function::Clamp, "clamp(x, low, high)", &[Number, Number, Number], None),
    entry(Function::Floor, "floor(x)", &[Number], Some(Int)),
    entry(Function::Ceil, "ceil(x)", &[Number], Some(Int)),
    entry(Function::Round, "round(x)", &[Number], Some(Int)),
    entry(Function::Pow, "pow(x, power)", &[Number, Number], Some(Float)),
    entry(Function::Health, "health(who)", &[Actor], Some(Float)),
    entry(Function::Threat, "threat(who)", &[Actor], Some(Float)),
    entry(Function::Level, "level(who)", &[Actor], Some(Int)),
    entry(Function::Speed, "speed(who)", &[Actor], Some(Float)),
    entry(Function::Awareness, "awareness(who)", &[Actor], Some(Float)),
    entry(Function::Stat, "stat(who, 'name')", &[Actor, Text], Some(Float)),
    entry(Function::HasTag, "has_tag(who, 'tag')", &[Actor, Text], Some(Bool)),
    entry(Function::Victim, "victim(who)", &[Actor], Some(ValueKind::Actor)),
    entry(Function::Place, "place(who)", &[Somewhere], Some(Vector)),
    entry(Function::Distance, "distance(a, b)", &[Somewhere, Somewhere], Some(Float)),
    entry(Function::Summons, "summons()", &[], Some(Int)),
    entry(Function::Players, "players()", &[], Some(Int)),
    entry(Function::Time, "time()", &[], Some(Float)),
    entry(Function::CombatTime, "combat_time()", &[], Some(Float)),
];

impl Function {
    /// Whether only an NPC can answer it, and a spawner cannot.
    pub fn needs_an_npc(self) -> bool {
        use Function as F;
        !matches!(
            self,
            F::Min
                | F::Max
                | F::Abs
                | F::Clamp
                | F::Floor
                | F::Ceil
                | F::Round
                | F::Pow
                | F::Players
                | F::Time
        )
    }
}
