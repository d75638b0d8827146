//! The ways in which players behave. A bot goes by its habit's name.

/// How many of the habits, from the first, play fair. All but the first can fight alone.
pub(in crate::testing::playtest) const PLAIN_HABITS: usize = 3;

#[derive(Clone, Copy, PartialEq, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub(in crate::testing::playtest) enum Habit {
    Healer,
    Tank,
    Dealer,
    /// Runs round the edge of the leash, and shoots when it has a lead.
    Kiter,
    /// Shoots from beyond the leash.
    Sniper,
    /// Shoots from where there is no path.
    Islander,
    /// Stands there, and does nothing.
    Loiterer,
    /// Stands close by, and does nothing.
    Idler,
    /// Shoots, and steps behind a wall.
    Hider,
    /// Goes in and out of the room, or of the leash.
    Leaver,
    /// Leads one of a pack away from the rest.
    Splitter,
    /// Leads an add away.
    Dragger,
    /// Takes a whole phase off in one blow.
    Burster,
    /// Stuns, fears, roots or interrupts at the moment that a branch begins.
    Stunner,
    /// Makes an NPC its pet, and sets it free.
    Charmer,
    /// Hides, or drops all its threat.
    Vanisher,
    /// Dies and rises.
    Riser,
    /// Logs out in mid-fight.
    Quitter,
    /// Has the whole party die, and pull again.
    Wiper,
    /// Hits a friend by mistake, or gets one NPC to hit another.
    Fumbler,
}
