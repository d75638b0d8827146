//! Who is hostile to whom.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// How one actor regards another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Attitude {
    /// Attacked on sight.
    Hostile,
    /// Left alone.
    Neutral,
    /// Helped when it calls.
    Friendly,
}

impl Attitude {
    #[inline]
    pub(crate) fn usual<Faction: Eq>(of: Option<Faction>, toward: Option<Faction>) -> Attitude {
        match (of, toward) {
            (Some(of), Some(toward)) if of == toward => Attitude::Friendly,
            (Some(_), Some(_)) => Attitude::Hostile,
            _ => Attitude::Neutral,
        }
    }
}

/// The exceptions to the rule that one's own faction is friendly and any other hostile.
///
/// ```
/// use aggro::{Attitude, FactionTable};
///
/// let mut table = FactionTable::default();
/// table.set("guards", "players", Attitude::Friendly);
/// assert_eq!(table.attitude(Some("guards"), Some("players")), Attitude::Friendly);
/// assert_eq!(table.attitude(Some("guards"), Some("wolves")), Attitude::Hostile);
/// assert_eq!(table.attitude(Some("guards"), None), Attitude::Neutral);
/// ```
#[derive(Clone, Debug, Default)]
pub struct FactionTable(BTreeMap<String, BTreeMap<String, Attitude>>);

impl FactionTable {
    /// Sets how one faction regards another, and returns what was set before. It is one-way.
    pub fn set(&mut self, of: &str, toward: &str, attitude: Attitude) -> Option<Attitude> {
        self.0.entry(of.into()).or_default().insert(toward.into(), attitude)
    }

    /// How one faction regards another. Having no faction is neutral both ways.
    pub fn attitude(&self, of: Option<&str>, toward: Option<&str>) -> Attitude {
        let listed = of.zip(toward).and_then(|(of, toward)| self.0.get(of)?.get(toward));
        listed.copied().unwrap_or(Attitude::usual(of, toward))
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&str, &str, Attitude)> {
        self.0
            .iter()
            .flat_map(|(of, row)| row.iter().map(move |(toward, &attitude)| (&**of, &**toward, attitude)))
    }
}
