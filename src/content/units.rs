//! The `Units` item: the content's scale and up axis, and who must agree with them.

use std::collections::BTreeSet;

use serde::Deserialize;

use super::diagnostic::Report;
use super::library::Item;
use crate::base::{STANDARD_UNITS_PER_METRE, Up};

#[derive(Deserialize)]
pub(super) struct UnitsSpec {
    per_metre: f32,
    up: Option<Up>,
}

/// What a loader has been told about units.
#[derive(Clone, Copy, Default)]
pub(super) struct LoaderUnits {
    /// A `Units` item must agree with this.
    pub named: Option<f32>,
    /// A `Units` item overrides this.
    pub default: Option<(f32, Up)>,
}

/// The units that content was read in.
#[derive(Clone)]
pub(crate) struct Units {
    pub per_metre: f32,
    pub up: Up,
    /// Whether there is a `Units` item.
    pub states_scale: bool,
    states_up: bool,
    /// A place of two numbers is right only for the up axis that it was read with.
    pub(super) has_flat_places: bool,
    /// The names of the keys that hold a place in every tree that has them.
    pub(super) place_keys: BTreeSet<String>,
}

impl Default for Units {
    fn default() -> Units {
        Units {
            per_metre: STANDARD_UNITS_PER_METRE,
            up: Up::Z,
            states_scale: false,
            states_up: false,
            has_flat_places: false,
            place_keys: BTreeSet::new(),
        }
    }
}

/// How a scale or an axis disagrees with the content's.
pub(crate) struct Disagreement {
    pub setting: &'static str,
    pub message: String,
    pub cure: String,
}

impl From<Disagreement> for crate::Error {
    fn from(Disagreement { message, cure, .. }: Disagreement) -> Self {
        crate::Error::Invalid(format!("{message}: {cure}"))
    }
}

impl Units {
    /// There should be at most one item, but each is checked.
    pub(super) fn read<'a>(
        items: impl Iterator<Item = &'a Item>,
        loader: LoaderUnits,
        report: &mut Report,
    ) -> Units {
        let (per_metre, up) = loader.default.unwrap_or((STANDARD_UNITS_PER_METRE, Up::Z));
        let mut units = Units { per_metre: loader.named.unwrap_or(per_metre), up, ..Units::default() };
        for item in items {
            let Some((spec, syntax)) = item.read::<UnitsSpec>(&item.syntax, report) else { continue };
            let errors_before = report.errors;
            item.check(&syntax, report, |checks| {
                checks.range("per_metre", spec.per_metre, 1e-6..=1e6);
                if let Some(named) = loader.named.filter(|&named| named != spec.per_metre) {
                    let message = format!("the loader was told of another scale, {named} units a metre");
                    checks.error(
                        "per_metre",
                        message,
                        "drop `--units-per-metre` or `Loader::units_per_metre`",
                    );
                }
            });
            if report.errors == errors_before && !units.states_scale {
                units.per_metre = spec.per_metre;
                units.up = spec.up.unwrap_or(up);
                units.states_scale = true;
                units.states_up = spec.up.is_some();
            }
        }
        units
    }

    /// Replaces each of `given` that is still at its default with what the content states.
    pub fn fill_in(&self, given: (f32, Up), default: (f32, Up)) -> (f32, Up) {
        (
            if self.states_scale && given.0 == default.0 { self.per_metre } else { given.0 },
            if self.states_up && given.1 == default.1 { self.up } else { given.1 },
        )
    }

    /// Whether the content can run at this scale, with this axis up.
    pub fn check(&self, per_metre: f32, up: Up) -> Result<(), Disagreement> {
        let (setting, stated, given) = if self.states_scale && per_metre != self.per_metre {
            ("units_per_metre", format!("per_metre: {}", self.per_metre), per_metre.to_string())
        } else if self.states_up && up != self.up {
            ("up", format!("up: {:?}", self.up), format!("{up:?}"))
        } else if self.has_flat_places && up != self.up {
            return Err(Disagreement {
                setting: "up",
                message: format!(
                    "`up` is {up:?}, and the content's places of two numbers were read with {:?} up",
                    self.up
                ),
                cure: format!("give the content `Units(per_metre: {per_metre}, up: {up:?})`"),
            });
        } else {
            return Ok(());
        };
        Err(Disagreement {
            setting,
            message: format!("`{setting}` is {given}, and the content's `Units` says `{stated}`"),
            cure: format!("leave `{setting}` unset, and it follows the content"),
        })
    }
}
