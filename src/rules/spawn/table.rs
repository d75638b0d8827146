use std::ops::RangeInclusive;

use serde::Deserialize;

use super::{Catalogue, Interval, Named};
use crate::base::Checks;

const WEIGHTS: RangeInclusive<f64> = 0.01..=1e12;

/// One thing that a [`SpawnTable`] can give.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SpawnEntry {
    /// The definition to spawn, if it has a mind.
    pub npc: Option<String>,
    /// The host's prefab to spawn, if it has none.
    pub class: Option<String>,
    /// Its share of the rolls.
    pub weight: f64,
    /// The levels that it can have, after the table's own limits. If empty, it is never rolled.
    pub levels: RangeInclusive<u32>,
    /// How many appear together, as one pack.
    pub count: RangeInclusive<u32>,
}

impl SpawnEntry {
    /// An entry for a definition.
    pub fn npc(name: impl Into<String>, weight: f64, levels: RangeInclusive<u32>) -> SpawnEntry {
        SpawnEntry { npc: Some(name.into()), class: None, weight, levels, count: 1..=1 }
    }

    /// An entry for a bare prefab of the host's.
    pub fn class(name: impl Into<String>, weight: f64, levels: RangeInclusive<u32>) -> SpawnEntry {
        SpawnEntry { npc: None, class: Some(name.into()), weight, levels, count: 1..=1 }
    }

    fn can_be_rolled(&self) -> bool {
        !self.levels.is_empty() && self.weight > 0.0 && self.weight.is_finite()
    }
}

/// A weighted choice of what to spawn.
///
/// ```
/// use aggro::{SpawnEntry, SpawnTable};
///
/// let table = SpawnTable::new([SpawnEntry::npc("wolf", 3.0, 2..=9), SpawnEntry::npc("bear", 1.0, 3..=3)], 1..=4);
/// let (entry, level) = table.roll(|| 0.7).unwrap();
/// assert_eq!((entry.npc.as_deref(), level), (Some("wolf"), 4));
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SpawnTable {
    entries: Vec<SpawnEntry>,
}

impl SpawnTable {
    /// A table whose entries are cut to `levels`.
    pub fn new(entries: impl IntoIterator<Item = SpawnEntry>, levels: RangeInclusive<u32>) -> SpawnTable {
        let cut = |entry: SpawnEntry| SpawnEntry {
            levels: *entry.levels.start().max(levels.start())..=*entry.levels.end().min(levels.end()),
            ..entry
        };
        SpawnTable { entries: entries.into_iter().map(cut).collect() }
    }

    /// The entries, in the order given.
    pub fn entries(&self) -> &[SpawnEntry] {
        &self.entries
    }

    /// Draws an entry and a level, or nothing from an empty table. `random` gives numbers even over
    /// `0.0..1.0`.
    pub fn roll(&self, mut random: impl FnMut() -> f64) -> Option<(&SpawnEntry, u32)> {
        let mut live = self.entries.iter().filter(|entry| entry.can_be_rolled());
        let last = live.clone().next_back()?;
        let mut rest = random() * live.clone().map(|entry| entry.weight).sum::<f64>();
        let drawn = live.find(|entry| {
            rest -= entry.weight;
            rest < 0.0
        });
        let entry = drawn.unwrap_or(last);
        let low = *entry.levels.start();
        let high = *entry.levels.end();
        let above = (random() * (f64::from(high - low) + 1.0)) as u32;
        Some((entry, low.saturating_add(above).min(high)))
    }
}

/// A table as a file gives it.
#[derive(Debug, Deserialize)]
pub(crate) struct TableSpec {
    pub name: String,
    #[serde(default)]
    entries: Vec<EntrySpec>,
    min_level: Option<u32>,
    max_level: Option<u32>,
}

#[derive(Debug, Deserialize)]
struct EntrySpec {
    npc: Option<String>,
    class: Option<String>,
    weight: Option<f64>,
    count: Option<Interval>,
    min_level: Option<u32>,
    max_level: Option<u32>,
}

impl TableSpec {
    pub fn check(&self, known: &dyn Catalogue, checks: &mut Checks) {
        check_levels(self.min_level.or(Some(1)), self.max_level.or(Some(100)), checks);
        checks.each("entries", &self.entries, |entry, checks| {
            match (&entry.npc, &entry.class) {
                (Some(npc), None) => known.require(Named::Definition, npc, "npc", checks),
                (None, Some(_)) => {}
                _ => checks.error(
                    "class",
                    "an entry needs exactly one of `npc` and `class`",
                    "give one of them",
                ),
            }
            checks.range_if_set("weight", entry.weight, WEIGHTS);
            if let Some(count) = entry.count {
                count.check("count", 1.0..=1000.0, checks);
                if count.low.fract() != 0.0 || count.high.fract() != 0.0 {
                    checks.error(
                        "count",
                        "`count` is not a whole number",
                        "write a whole number, or a range such as (2, 4)",
                    );
                }
            }
            check_levels(entry.min_level, entry.max_level, checks);
        });
    }

    pub fn resolve(&self, level_of: impl Fn(&str) -> Option<u32>) -> SpawnTable {
        let entries = self.entries.iter().map(|entry| {
            let usual = entry.npc.as_deref().and_then(&level_of).unwrap_or(1);
            // A bound that is left out never crosses the one that is given.
            let low = entry.min_level.unwrap_or(usual.min(entry.max_level.unwrap_or(usual)));
            let levels = low..=entry.max_level.unwrap_or(usual.max(low));
            SpawnEntry {
                npc: entry.npc.clone(),
                class: entry.class.clone(),
                weight: entry.weight.unwrap_or(1.0),
                levels,
                count: entry.count.map_or(1..=1, |count| count.low as u32..=count.high as u32),
            }
        });
        SpawnTable::new(entries, self.min_level.unwrap_or(1)..=self.max_level.unwrap_or(100))
    }
}

fn check_levels(min: Option<u32>, max: Option<u32>, checks: &mut Checks) {
    if let (Some(min), Some(max)) = (min, max)
        && min > max
    {
        let message = format!("`min_level` ({min}) is above `max_level` ({max})");
        checks.error("min_level", message, "lower `min_level`, or raise `max_level`");
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Random;

    #[test]
    fn rolls_match_the_weights_and_skip_entries_with_no_level_left() {
        let entries = [(6.0, 1..=9), (3.0, 4..=4), (50.0, 7..=9), (1.0, 1..=2)];
        let table =
            SpawnTable::new(entries.map(|(weight, levels)| SpawnEntry::npc("any", weight, levels)), 2..=5);
        let mut rng = Random::new(7, 0);
        let mut counts = [0.0; 4];
        let mut levels = [false; 10];
        for _ in 0..100_000 {
            let (entry, level) = table.roll(|| rng.roll()).unwrap();
            counts[table.entries().iter().position(|each| each == entry).unwrap()] += 1.0f64;
            levels[level as usize] = true;
        }
        for (count, share) in counts.into_iter().zip([0.6, 0.3, 0.0, 0.1]) {
            assert!((count / 100_000.0 - share).abs() < 0.01, "{counts:?}");
        }
        assert!((0..10).filter(|&level| levels[level]).eq(2..=5));
        assert_eq!(SpawnTable::default().roll(|| 0.5), None);
    }
}
