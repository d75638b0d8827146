//! What is the same for every NPC of one director.

use crate::base::{Checks, Distance, POSITIVE, STANDARD_UNITS_PER_METRE, Up};
use crate::host::EventFilter;
use crate::rules::{LeashOverrides, ThreatOverrides};

/// What ticks the trees. Both give the same events for the same input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// One flat array for each tree, shared by its NPCs.
    #[default]
    Flat,
    /// A `bonsai_bt::BT` for each NPC. It is slower, allocates as it runs, and cannot be saved.
    Bonsai,
}

/// A director's settings.
///
/// ```
/// let mut settings = aggro::Settings::metres_y_up();
/// settings.seed = 7;
/// settings.threat.preset = Some(aggro::ThreatPreset::Raid);
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// How many of the host's units make a metre. Every default distance scales with it; numbers in
    /// files and calls are in the host's units. Left at its default, it follows the content's `Units` item.
    /// Any other value must agree with that item.
    pub units_per_metre: f32,
    /// The up axis. It follows the content in the same way.
    pub up: Up,
    /// The values of those two that count as not set.
    pub(crate) default_units: (f32, Up),
    /// How far above or below a point an NPC may be, and still have arrived. Five metres.
    pub height_tolerance: Distance,
    /// Seeds all chance.
    pub seed: u64,
    /// What ticks the trees.
    pub engine: Engine,
    /// Which events are kept.
    pub events: EventFilter,
    /// Keeps each node's last result, for [`NpcView::why`](crate::NpcView::why), replays and coverage.
    pub record: bool,
    /// Runs the thinks that would be skipped, and tells of any that changes something, with an
    /// [`EventKind::WrongSkip`](crate::EventKind::WrongSkip). It is slow, and meant for tests.
    pub check_skips: bool,
    /// Lets NPCs far from every player think less. Off by default.
    pub level_of_detail: Option<LevelOfDetail>,
    /// Project-wide threat rules. Content's `Defaults` override them, and a definition overrides both.
    pub threat: ThreatOverrides,
    /// Project-wide leash rules, overridden in the same way.
    pub leash: LeashOverrides,
    /// Seconds after which a move or an ability that the host has left pending fails, and so does a move whose body has not
    /// stirred. A spawn is then asked for again. It is 10, and `None` waits for ever.
    pub ticket_timeout: Option<f64>,
}

impl Settings {
    /// One unit to the metre and Y up, as in Bevy, Godot and Unity.
    pub fn metres_y_up() -> Settings {
        Settings { units_per_metre: 1.0, up: Up::Y, ..Settings::default() }
    }

    /// For an engine's plugin: these units apply unless the content's `Units` item states others.
    pub fn with_default_units(per_metre: f32, up: Up) -> Settings {
        Settings { units_per_metre: per_metre, up, default_units: (per_metre, up), ..Settings::default() }
    }

    pub(crate) fn check(&self, checks: &mut Checks) {
        checks.range("units_per_metre", self.units_per_metre, 1e-6..=1e6);
        checks.range("height_tolerance", self.height_tolerance.resolve(1.0), 0.0..);
        checks.range_if_set("ticket_timeout", self.ticket_timeout, POSITIVE);
        if let Some(detail) = &self.level_of_detail {
            checks.within("level_of_detail", |checks| detail.check(checks));
        }
        checks.within("threat", |checks| self.threat.check(checks));
        checks.within("leash", |checks| self.leash.check(checks));
    }
}

/// In the units that the content states. If it states none, 100 to the metre and Z up, as in Unreal.
impl Default for Settings {
    fn default() -> Self {
        Settings {
            units_per_metre: STANDARD_UNITS_PER_METRE,
            up: Up::Z,
            default_units: (STANDARD_UNITS_PER_METRE, Up::Z),
            height_tolerance: Distance::metres(5.0),
            seed: 0,
            engine: Engine::Flat,
            events: EventFilter::default(),
            record: false,
            check_skips: false,
            level_of_detail: None,
            ticket_timeout: Some(10.0),
            threat: ThreatOverrides::default(),
            leash: LeashOverrides::default(),
        }
    }
}

/// How peaceful NPCs far from every player save time. They are back at full pace on the tick after a
/// player comes near or they take threat.
///
/// Distances are measured by grid cell, seen from above: an NPC within one is always on the near side
/// of it, and may be so up to 2.2 times as far.
#[derive(Clone, Copy, Debug, serde::Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct LevelOfDetail {
    /// Beyond this an NPC thinks every `slow_interval`. 60 metres. `None` is never.
    pub slow_beyond: Option<Distance>,
    /// Seconds between slow thinks. One.
    pub slow_interval: f64,
    /// Beyond this its tasks are aborted and it costs nothing, unless it has a route or someone is within
    /// its aggro radius. 150 metres.
    /// `None` is never.
    pub sleep_beyond: Option<Distance>,
}

impl LevelOfDetail {
    pub(crate) fn check(&self, checks: &mut Checks) {
        checks.range_if_set("slow_beyond", self.slow_beyond.map(|far| far.resolve(1.0)), POSITIVE);
        checks.range("slow_interval", self.slow_interval, 0.0..=86_400.0);
        checks.range_if_set("sleep_beyond", self.sleep_beyond.map(|far| far.resolve(1.0)), POSITIVE);
    }
}

impl Default for LevelOfDetail {
    fn default() -> Self {
        let (slow_beyond, sleep_beyond) = (Some(Distance::metres(60.0)), Some(Distance::metres(150.0)));
        LevelOfDetail { slow_beyond, slow_interval: 1.0, sleep_beyond }
    }
}
