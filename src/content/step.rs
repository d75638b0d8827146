//! The steps of a scenario's script: what players do, and all that a host can tell a director.

use std::collections::BTreeSet;

use serde::Deserialize;

use super::{Content, Expect, ExpectEvents, pairs};
use crate::base::{Checks, Error, POSITIVE, Signal, Up, yes};
use crate::blackboard::Literal;
use crate::rules::{
    Catalogue, Control, FindingKind, PatrolMode, Spawner, Stance, TAUNT_SECONDS, ThreatReason, Tier,
};
use crate::syntax::{De, Ground, Mistake, parse};

#[derive(Clone, Debug, Deserialize)]
#[rustfmt::skip]
pub(crate) enum Step {
    Damage { from: String, to: String, amount: f64, every: Option<f64> },
    Heal { from: String, to: String, amount: f64, every: Option<f64> },
    Stop { who: String },
    Move { who: String, to: [f32; 3] },
    Teleport { who: String, to: [f32; 3] },
    Kill { who: String, by: Option<String> },
    Revive { who: String },
    Remove { who: String },
    Probe { who: String },
    ProbeAll,
    Expect(Box<Expect>),
    ExpectEvents(Box<ExpectEvents>),
    ExpectNoFinding { name: Option<FindingKind>, npc: Option<String> },
    Reload,
    SaveAndRestore,
    RefuseCasts { npc: String, seconds: f64 },
    Threat { from: String, to: String, amount: f64, #[serde(default)] reason: ThreatReason },
    Taunt { from: String, to: String, #[serde(default = "taunt_seconds")] seconds: f64 },
    Fixate { npc: String, who: String, #[serde(default = "taunt_seconds")] seconds: f64 },
    ClearTaunts { npc: String },
    SetThreat { npc: String, who: String, value: f64 },
    ModifyThreat { npc: String, who: String, factor: f64 },
    TransferThreat { npc: String, from: String, to: String, fraction: f64 },
    RemoveThreat { npc: String, who: String },
    ClearThreat { npc: String },
    Broadcast { from: String, at: [f32; 3], radius: f32, amount: f64 },
    Forget { who: String },
    ThreatMultiplier { who: String, factor: f64 },
    Redirect { from: String, to: String, share: f64, seconds: f64 },
    Suppress { who: String, #[serde(default = "yes")] on: bool },
    Hide { who: String, #[serde(default = "yes")] on: bool },
    Invulnerable { who: String, #[serde(default = "yes")] on: bool },
    SetFaction { who: String, faction: Option<String> },
    Leash { npc: String },
    Reset { npc: String },
    Wake { npc: String },
    Interrupt { npc: String },
    SetAnchor { npc: String, at: [f32; 3], #[serde(default)] facing: f32 },
    SetPatrol { npc: String, mode: PatrolMode },
    SetKey { npc: String, key: String, value: Option<Literal>, actor: Option<String> },
    SetWorldKey { key: String, value: Option<Literal>, actor: Option<String> },
    Noise { at: [f32; 3], radius: f32, who: Option<String> },
    SetDifficulty { tier: Option<Tier>, players: Option<u32>, npc: Option<String> },
    Signal { npc: String, signal: Signal, who: Option<String>, value: Option<Literal> },
    SetTag { who: String, tag: String, #[serde(default = "yes")] on: bool },
    SetStat { who: String, name: String, value: f64 },
    Control { npc: String, kind: Control, seconds: f64 },
    ClearControl { npc: String, kind: Control },
    SetStance { npc: String, stance: Stance },
    SetOwner { npc: String, owner: Option<String> },
    SpawnNow { spawner: String },
    StartTimer { spawner: String },
    CancelTimer { spawner: String },
    AddSpawner(Box<Spawner>),
    RemoveSpawner { spawner: String },
    Open { obstacle: String },
    Close { obstacle: String },
}

fn taunt_seconds() -> f64 {
    TAUNT_SECONDS
}

/// The names that a script may use.
pub(super) struct ScriptNames {
    pub bodies: BTreeSet<String>,
    pub spawners: BTreeSet<String>,
    pub doors: BTreeSet<String>,
    pub definitions: BTreeSet<String>,
    /// False if some were lost to a mistake, so that no name can be called unknown.
    pub complete: bool,
}

impl ScriptNames {
    pub fn require_body(&self, field: &str, name: &str, checks: &mut Checks) {
        if self.complete && !self.bodies.contains(name) && !self.may_be_spawned(name) {
            let mut mistake = Mistake::unknown("actor", name, self.bodies.iter().map(String::as_str));
            if self.spawners.contains(name) {
                mistake.cure = format!("that is a spawner: the first that it spawns is `{name}#1`");
            }
            checks.error(field, mistake.0.message, mistake.0.cure);
        }
    }

    /// Whether it has the form `wolves#2`, after a known spawner or definition.
    fn may_be_spawned(&self, name: &str) -> bool {
        let Some((prefix, number)) = name.rsplit_once('#') else { return false };
        number.parse::<u64>().is_ok_and(|number| number > 0)
            && (self.spawners.contains(prefix) || self.definitions.contains(prefix))
    }
}

impl Step {
    /// Reads and checks one step that comes from no file.
    pub fn from_ron(text: &str, content: &Content, up: Up) -> Result<Step, Error> {
        let mut mistakes = Vec::new();
        let step = match parse(text, &mut mistakes).as_deref() {
            Some([only]) => {
                let ground = Ground { up: up.into(), ..Ground::default() };
                let widened = pairs::widened(only, &content.0.units.place_keys, &ground);
                De::new(widened.as_ref().unwrap_or(only), &ground).read::<Step>()
            }
            _ => Err(Mistake::new("expected one step", "write it as in a scenario's `script`")),
        };
        let invalid = |mistake: &Mistake| Error::Invalid(mistake.to_string());
        if let Some(mistake) = mistakes.first() {
            return Err(invalid(mistake));
        }
        let step = step.map_err(|mistake| invalid(&mistake))?;
        Error::check(|checks| step.check_numbers(checks))?;
        if let Step::Expect(expect) = &step {
            Error::check(|checks| expect.check_is_whole(checks))?;
        }
        Ok(step)
    }

    pub fn is_expectation(&self) -> bool {
        matches!(self, Step::Expect(_) | Step::ExpectEvents(_) | Step::ExpectNoFinding { .. })
    }

    /// Each body that it acts on, with the field that names it.
    pub fn bodies(&self) -> Vec<(&'static str, &str)> {
        use Step as S;
        let named = match self {
            S::Damage { from, to, .. }
            | S::Heal { from, to, .. }
            | S::Threat { from, to, .. }
            | S::Taunt { from, to, .. }
            | S::Redirect { from, to, .. } => vec![("from", Some(from)), ("to", Some(to))],
            S::Stop { who }
            | S::Move { who, .. }
            | S::Teleport { who, .. }
            | S::Revive { who }
            | S::Remove { who }
            | S::Probe { who }
            | S::Forget { who }
            | S::ThreatMultiplier { who, .. }
            | S::Suppress { who, .. }
            | S::Hide { who, .. }
            | S::SetTag { who, .. }
            | S::SetStat { who, .. }
            | S::Invulnerable { who, .. }
            | S::SetFaction { who, .. } => vec![("who", Some(who))],
            S::Fixate { npc, who, .. }
            | S::SetThreat { npc, who, .. }
            | S::ModifyThreat { npc, who, .. }
            | S::RemoveThreat { npc, who } => vec![("npc", Some(npc)), ("who", Some(who))],
            S::ClearTaunts { npc }
            | S::ClearThreat { npc }
            | S::Leash { npc }
            | S::Reset { npc }
            | S::Wake { npc }
            | S::Control { npc, .. }
            | S::ClearControl { npc, .. }
            | S::SetStance { npc, .. }
            | S::Interrupt { npc }
            | S::RefuseCasts { npc, .. }
            | S::SetAnchor { npc, .. }
            | S::SetPatrol { npc, .. } => vec![("npc", Some(npc))],
            S::Signal { npc, who, .. } => vec![("npc", Some(npc)), ("who", who.as_ref())],
            S::SetOwner { npc, owner } => vec![("npc", Some(npc)), ("owner", owner.as_ref())],
            S::Kill { who, by } => vec![("who", Some(who)), ("by", by.as_ref())],
            S::TransferThreat { npc, from, to, .. } => {
                vec![("npc", Some(npc)), ("from", Some(from)), ("to", Some(to))]
            }
            S::Broadcast { from, .. } => vec![("from", Some(from))],
            S::SetKey { npc, actor, .. } => vec![("npc", Some(npc)), ("actor", actor.as_ref())],
            S::SetDifficulty { npc, .. } | S::ExpectNoFinding { npc, .. } => vec![("npc", npc.as_ref())],
            S::SetWorldKey { actor, .. } => vec![("actor", actor.as_ref())],
            S::Noise { who, .. } => vec![("who", who.as_ref())],
            S::Reload | S::SaveAndRestore => vec![],
            S::ProbeAll | S::AddSpawner(_) | S::Expect(_) | S::ExpectEvents(_) => vec![],
            S::Open { .. } | S::Close { .. } => vec![],
            S::SpawnNow { .. } | S::StartTimer { .. } | S::CancelTimer { .. } | S::RemoveSpawner { .. } => {
                vec![]
            }
        };
        named.into_iter().filter_map(|(field, name)| Some((field, name?.as_str()))).collect()
    }

    pub(super) fn added_spawner(&self) -> Option<&str> {
        if let Step::AddSpawner(spawner) = self { Some(spawner.name()) } else { None }
    }

    pub(super) fn check(&self, names: &ScriptNames, known: &dyn Catalogue, checks: &mut Checks) {
        for (field, name) in self.bodies() {
            names.require_body(field, name, checks);
        }
        use Step as S;
        match self {
            S::Expect(expect) => expect.check_names(names, checks),
            S::ExpectEvents(expect) => expect.check_names(names, checks),
            S::AddSpawner(spawner) => checks.within("0", |checks| spawner.check(known, checks)),
            S::SpawnNow { spawner }
            | S::StartTimer { spawner }
            | S::CancelTimer { spawner }
            | S::RemoveSpawner { spawner }
                if names.complete && !names.spawners.contains(spawner) =>
            {
                checks.unknown("spawner", "spawner", spawner, names.spawners.iter().map(String::as_str));
            }
            S::Open { obstacle } | S::Close { obstacle } if !names.doors.contains(obstacle) => {
                checks.unknown("obstacle", "obstacle", obstacle, names.doors.iter().map(String::as_str));
            }
            _ => {}
        }
        self.check_numbers(checks);
    }

    fn check_numbers(&self, checks: &mut Checks) {
        use Step as S;
        match self {
            S::Damage { amount, every, .. } | S::Heal { amount, every, .. } => {
                checks.range("amount", *amount, 0.0..);
                checks.range_if_set("every", *every, POSITIVE);
            }
            S::Move { to, .. } | S::Teleport { to, .. } => checks.point("to", to),
            S::Taunt { seconds, .. }
            | S::Fixate { seconds, .. }
            | S::Control { seconds, .. }
            | S::RefuseCasts { seconds, .. } => checks.range("seconds", *seconds, 0.0..),
            S::SetThreat { value, .. } => checks.range("value", *value, 0.0..),
            S::ModifyThreat { factor, .. } | S::ThreatMultiplier { factor, .. } => {
                checks.range("factor", *factor, 0.0..)
            }
            S::TransferThreat { fraction, .. } => checks.range("fraction", *fraction, 0.0..=1.0),
            S::Broadcast { at, radius, .. } | S::Noise { at, radius, .. } => {
                checks.point("at", at);
                checks.range("radius", *radius, 0.0..);
            }
            S::Redirect { share, seconds, .. } => {
                checks.range("share", *share, 0.0..=1.0);
                checks.range("seconds", *seconds, 0.0..);
            }
            S::Expect(expect) => expect.check_settings(checks),
            S::ExpectEvents(expect) => expect.check_settings(checks),
            S::SetAnchor { at, .. } => checks.point("at", at),
            S::SetKey { value, actor, .. } | S::SetWorldKey { value, actor, .. }
                if value.is_some() == actor.is_some() =>
            {
                checks.error(
                    "value",
                    "this step needs exactly one of `value` and `actor`",
                    "give one of them",
                );
            }
            _ => {}
        }
    }
}
