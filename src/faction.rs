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
        let (Some(of), Some(toward)) = (of, toward) else { return Attitude::Neutral };
        let usual = if of == toward { Attitude::Friendly } else { Attitude::Hostile };
        self.0.get(of).and_then(|row| row.get(toward)).copied().unwrap_or(usual)
    }
}
