//! The kinds of fault that a playtest looks for, by the names that content gives them.

use serde::{Deserialize, Serialize};
use strum::VariantNames;

use crate::base::cure_for_unknown;

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantNames,
)]
#[serde(try_from = "String", into = "&'static str")]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum FindingKind {
    FreeKill,
    Stuck,
    NeverLands,
    ResetLoop,
    Runaway,
    NeverHome,
    Flicker,
    FriendFight,
    LostStep,
    Flood,
}

impl FindingKind {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

impl TryFrom<String> for FindingKind {
    type Error = String;

    fn try_from(name: String) -> Result<FindingKind, String> {
        name.parse().map_err(|_| {
            let cure = cure_for_unknown("finding", &name, FindingKind::VARIANTS.iter().copied());
            format!("unknown finding `{name}`: {cure}")
        })
    }
}

/// A definition's `playtest`.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub(crate) struct PlaytestRules {
    /// What the designer means to happen.
    pub allow: Vec<FindingKind>,
}
