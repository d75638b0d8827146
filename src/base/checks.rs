//! Collects what is wrong with a piece of content, by the path of the setting at fault.

use std::ops::{Bound, RangeBounds};

use super::resolve::ValueKind;
use super::signal::Signal;
use super::suggest::cure_for_unknown;

/// Beyond this, `f32` distances overflow or lose all meaning.
pub(crate) const MAX_COORDINATE: f32 = 1e9;

/// The least and the greatest number that a setting takes.
pub(crate) type Allowed = (Bound<f64>, Bound<f64>);

/// Above zero, for [`Checks::range`].
pub(crate) const POSITIVE: Allowed = (Bound::Excluded(0.0), Bound::Unbounded);

/// What the host is told with each move that a task makes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Gait {
    pub style: Option<super::label::Label>,
    pub keeps_facing: bool,
}

/// What a node does to its NPC, where the loader or the director must know beforehand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// It can start a fight or leash the NPC, so the tree needs a way home.
    Leashes,
    /// It walks a leashing NPC home.
    ReturnsHome,
    /// It walks the NPC's route, and takes it back there after a fight.
    WalksRoute,
    /// It sets the NPC's target itself, and threat does not.
    ChoosesTarget,
    /// A task that never fails, so a `Selector` cannot get past it.
    NeverFails,
    /// A task that needs more than one think, so a reaction cannot hold it.
    TakesTime,
    /// It walks the NPC's patrol points, whatever the NPC's own mode.
    WalksPoints,
    /// It tests for leashing, so its branch may be meant for the way home.
    ServesLeash,
}

#[derive(Clone, Debug)]
pub(crate) struct Finding {
    pub path: String,
    /// The bytes at fault, if the setting is text.
    pub within: Option<std::ops::Range<usize>>,
    pub message: String,
    pub cure: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Note {
    /// A reset leaves the key alone.
    Kept,
    Written,
    /// Written, and meant to last, so no service should overwrite it.
    Picked,
    Candidate,
    Bounds(Bound<f64>, Bound<f64>),
    /// The setting's value goes to a key of this kind.
    Fits(ValueKind),
    /// The node rolls the setting itself.
    Rolled,
}

/// Where a node says what is wrong with its settings. The loader adds the file, line and column.
///
/// A setting is named by its path, such as `"wait_min"` or `"points.2"`.
#[derive(Debug, Default)]
pub struct Checks {
    pub(crate) findings: Vec<Finding>,
    pub(crate) roles: Vec<Role>,
    pub(crate) warnings: Vec<Finding>,
    /// What the node has said of its keys and its varying settings, by index.
    pub(crate) notes: Vec<(u32, Note)>,
    /// The signals that it waits for, and for how many seconds.
    pub(crate) signals: Vec<(Signal, f64)>,
    /// The paths that it walks, each with its setting.
    pub(crate) paths: Vec<(String, String)>,
    /// The definitions that it summons. `None` is one that a key names.
    pub(crate) summons: Vec<Option<u32>>,
    pub(crate) chases: Vec<Option<super::space::Distance>>,
    pub(crate) attacks: Vec<super::resolve::Ability>,
    pub(crate) gait: Gait,
    /// The node asks whom others have lately hurt, besides players.
    pub(crate) minds_victims: bool,
    prefix: String,
    /// The setting whose bounds a manifest wants to know.
    asked: Option<(String, Allowed)>,
}

impl Checks {
    pub(crate) fn asking_about(setting: &str) -> Checks {
        Checks { asked: Some((setting.into(), (Bound::Unbounded, Bound::Unbounded))), ..Checks::default() }
    }

    pub(crate) fn allowed(&self) -> Allowed {
        self.asked.as_ref().map_or((Bound::Unbounded, Bound::Unbounded), |(_, allowed)| *allowed)
    }

    #[inline(never)]
    fn finding(&self, setting: &str, message: String, cure: String) -> Finding {
        Finding { path: format!("{}{setting}", self.prefix), within: None, message, cure }
    }

    /// Reports a mistake, and what to do about it.
    pub fn error(&mut self, setting: &str, message: impl Into<String>, cure: impl Into<String>) {
        self.findings.push(self.finding(setting, message.into(), cure.into()));
    }

    /// Reports something that loads, but will not do what it seems to.
    pub fn warn(&mut self, setting: &str, message: impl Into<String>, cure: impl Into<String>) {
        self.warnings.push(self.finding(setting, message.into(), cure.into()));
    }

    /// Says that the node takes this signal with [`Context::take_signal`](crate::Context::take_signal), so the NPC
    /// must keep each one for up to `seconds`.
    pub fn waits_for(&mut self, signal: &Signal, seconds: f64) {
        self.signals.push((signal.clone(), seconds));
    }

    /// Says that a setting names a path, which some zone or scenario must then have.
    pub fn walks_path(&mut self, setting: &str, path: &str) {
        self.paths.push((setting.into(), path.into()));
    }

    /// Says that the node summons a definition, or with `None` whichever a key names, so that the loader can warn of a ring.
    pub fn summons(&mut self, npc: Option<&super::resolve::DefinitionName>) {
        self.summons.push(npc.map(|npc| npc.index));
    }

    /// Says that the node chases an enemy to within this distance, or with `None` to one that a key gives. If `ability` has
    /// a longer range, it stops there. An NPC is not pulled by someone whom it could not come that near.
    pub fn chases(
        &mut self,
        within: Option<super::space::Distance>,
        ability: Option<&super::resolve::Ability>,
    ) {
        self.chases.push(within);
        self.attacks.extend(ability.cloned());
    }

    /// Reports a number that lies outside `allowed`, or is not finite.
    pub fn range(&mut self, setting: &str, value: impl Into<f64>, allowed: impl RangeBounds<f64>) {
        self.require_within(
            setting,
            value.into(),
            (allowed.start_bound().cloned(), allowed.end_bound().cloned()),
        );
    }

    #[inline(never)]
    fn require_within(&mut self, setting: &str, value: f64, allowed: Allowed) {
        if let Some((_, known)) = self.asked.as_mut().filter(|(asked, _)| asked == setting) {
            *known = allowed;
        }
        if value.is_finite() && allowed.contains(&value) {
            return;
        }
        let wanted = describe_bounds(&allowed);
        self.error(setting, format!("`{setting}` is out of range"), format!("write {wanted}"));
    }

    /// Reports a name that is not one of `known`.
    pub(crate) fn one_of<'a>(
        &mut self,
        setting: &str,
        noun: &str,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) {
        let known = Vec::from_iter(known);
        if !known.contains(&name) {
            self.unknown(setting, noun, name, known);
        }
    }

    /// Reports a name that was looked for and not found, and offers one of `known` in its place.
    pub(crate) fn unknown<'a>(
        &mut self,
        setting: &str,
        noun: &str,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) {
        self.error(setting, format!("unknown {noun} `{name}`"), cure_for_unknown(noun, name, known));
    }

    /// Reports a box whose corners are the wrong way round.
    pub(crate) fn corners(&mut self, setting: &str, min: &[f32], max: &[f32]) {
        if min.iter().zip(max).any(|(min, max)| min > max) {
            self.error(setting, "`max` is below `min` on an axis", "give the lowest corner as `min`");
        }
    }

    /// Says what the node does to its NPC.
    pub fn declare(&mut self, role: Role) {
        self.roles.push(role);
    }

    pub(crate) fn error_within(
        &mut self,
        setting: &str,
        bytes: std::ops::Range<usize>,
        message: String,
        cure: String,
    ) {
        self.findings.push(Finding { within: Some(bytes), ..self.finding(setting, message, cure) });
    }

    pub(crate) fn range_if_set(
        &mut self,
        setting: &str,
        value: Option<impl Into<f64>>,
        allowed: impl RangeBounds<f64>,
    ) {
        if let Some(value) = value {
            self.range(setting, value, allowed);
        }
    }

    /// Reports a position that lies too far out for distances to mean anything.
    pub fn point(&mut self, setting: &str, point: &[f32]) {
        if !point.iter().all(|part| part.abs() <= MAX_COORDINATE) {
            let cure = format!("keep each coordinate within {MAX_COORDINATE:e} of zero");
            self.error(setting, "this position is out of range", cure);
        }
    }

    pub(crate) fn points(&mut self, setting: &str, points: &[[f32; 3]]) {
        self.each(setting, points, |point, checks| checks.point("", point));
    }

    /// Runs checks whose paths begin at `setting`.
    pub(crate) fn within(&mut self, setting: impl std::fmt::Display, check: impl FnOnce(&mut Checks)) {
        let outer = self.enter(&setting);
        check(self);
        self.prefix.truncate(outer);
    }

    #[inline(never)]
    fn enter(&mut self, setting: &dyn std::fmt::Display) -> usize {
        let outer = self.prefix.len();
        self.prefix += &format!("{setting}.");
        outer
    }

    pub(crate) fn each<T>(&mut self, setting: &str, list: &[T], mut check: impl FnMut(&T, &mut Checks)) {
        for (index, item) in list.iter().enumerate() {
            self.within(format_args!("{setting}.{index}"), |checks| check(item, checks));
        }
    }
}

/// As in "a number from 0 to 1".
pub(crate) fn describe_bounds(allowed: &Allowed) -> String {
    match (allowed.start_bound(), allowed.end_bound()) {
        (Bound::Included(low), Bound::Included(high)) => format!("a number from {low} to {high}"),
        (Bound::Included(low), Bound::Excluded(high)) => format!("at least {low} and less than {high}"),
        (Bound::Excluded(low), Bound::Included(high)) => format!("more than {low} and at most {high}"),
        (Bound::Excluded(low), Bound::Excluded(high)) => format!("a number between {low} and {high}"),
        (Bound::Included(low), Bound::Unbounded) => format!("{low} or more"),
        (Bound::Excluded(low), Bound::Unbounded) => format!("more than {low}"),
        (Bound::Unbounded, Bound::Included(high)) => format!("{high} or less"),
        (Bound::Unbounded, Bound::Excluded(high)) => format!("less than {high}"),
        (Bound::Unbounded, Bound::Unbounded) => "a finite number".into(),
    }
}
