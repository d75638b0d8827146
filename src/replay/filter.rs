//! Which actors are recorded, and the search for them.

use std::collections::BTreeSet;

use glam::Vec2;

use crate::{ActorId, Definition, Director, Host};

/// Picks the actors that a [`Recorder`](crate::Recorder) records. Each method narrows it.
///
/// ```
/// let wolves_by_the_gate =
///     aggro::RecordFilter::all().search("wolf").area([0.0, 0.0], [5000.0, 5000.0]).limit(20);
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RecordFilter {
    /// In lower case.
    search: String,
    area: Option<[Vec2; 2]>,
    limit: Option<usize>,
    /// The whole name, in place of a part of it.
    exactly: Option<String>,
}

impl RecordFilter {
    /// Everyone.
    pub fn all() -> RecordFilter {
        RecordFilter::default()
    }

    /// Only those with this text, in either case, in their name or in that of their definition, class, kind or tree.
    #[must_use]
    pub fn search(self, text: &str) -> RecordFilter {
        RecordFilter { search: text.trim().to_lowercase(), ..self }
    }

    /// Only those within a box, given by two opposite corners as the page's map shows them: `(x, y)`, or
    /// `(x, -z)` where Y is up.
    #[must_use]
    pub fn area(self, corner: [f32; 2], opposite: [f32; 2]) -> RecordFilter {
        let corner = Vec2::from(corner);
        let opposite = Vec2::from(opposite);
        RecordFilter { area: Some([corner.min(opposite), corner.max(opposite)]), ..self }
    }

    /// At most this many NPCs, and as many other actors. One that is picked stays for as long as it fits.
    #[must_use]
    pub fn limit(self, count: usize) -> RecordFilter {
        RecordFilter { limit: Some(count), ..self }
    }

    #[cfg(feature = "live")]
    pub(super) fn exactly(name: &str) -> RecordFilter {
        RecordFilter { exactly: Some(name.into()), limit: Some(1), ..RecordFilter::default() }
    }

    fn fits<Id: ActorId>(&self, id: Id, scene: &Scene<Id>) -> bool {
        if !scene.director.contains(id) {
            return false;
        }
        if let Some([low, high]) = self.area {
            let up = scene.director.settings().up;
            let at = scene.host.position(id).map(|at| up.flatten(at.into()));
            if !at.is_some_and(|at| at.cmpge(low).all() && at.cmple(high).all()) {
                return false;
            }
        }
        if let Some(name) = &self.exactly {
            return (scene.name)(id) == *name;
        }
        let matches = |text: &str| text.to_lowercase().contains(&self.search);
        self.search.is_empty()
            || matches(&(scene.name)(id))
            || scene.director.npc(id).is_some_and(|npc| search_terms(npc.definition()).any(matches))
    }
}

/// What a search finds an NPC by, beside its name. The page searches the same.
pub(super) fn search_terms(definition: &Definition) -> impl Iterator<Item = &str> {
    let optional = [definition.class(), definition.kind(), definition.tree()];
    [definition.name(), definition.display_name()].into_iter().chain(optional.into_iter().flatten())
}

/// What a host lends for one look.
pub(super) struct Scene<'a, Id> {
    pub director: &'a Director<Id>,
    pub host: &'a dyn Host<Id = Id>,
    pub name: &'a dyn Fn(Id) -> String,
}

/// How many actors a spread-out search tries in a tick: on its first pass, for which someone waits, and later.
const FIRST_PASS_STEP: usize = 5000;
const LATER_PASS_STEP: usize = 250;
/// Every so many ticks, it tries again those that it has picked.
const RETRY_TICKS: u64 = 8;

/// The actors that one filter has picked.
pub(super) struct Selection<Id> {
    pub filter: RecordFilter,
    npcs: BTreeSet<Id>,
    others: BTreeSet<Id>,
    /// Those that this pass has yet to try.
    untried: std::vec::IntoIter<Id>,
    passes: u64,
    updates: u64,
}

impl<Id: ActorId> Selection<Id> {
    pub fn new(filter: RecordFilter) -> Self {
        Selection {
            filter,
            npcs: BTreeSet::new(),
            others: BTreeSet::new(),
            untried: Vec::new().into_iter(),
            passes: 0,
            updates: 0,
        }
    }

    pub fn picked(&self) -> impl Iterator<Item = Id> {
        self.others.iter().chain(&self.npcs).copied()
    }

    /// The text that it searches for, once everyone has been tried.
    pub fn finished_search(&self) -> Option<&str> {
        let has_tried_all = self.passes > 1 || self.untried.len() == 0;
        (has_tried_all && !self.filter.search.is_empty()).then_some(&self.filter.search)
    }

    /// Drops those that no longer fit, and looks for more: among everyone, or among the next few.
    pub fn update(&mut self, scene: &Scene<Id>, spreads_out: bool) {
        self.updates += 1;
        let retries = !spreads_out || self.updates.is_multiple_of(RETRY_TICKS);
        let stays =
            |&id: &Id| if retries { self.filter.fits(id, scene) } else { scene.director.contains(id) };
        self.npcs.retain(stays);
        self.others.retain(stays);
        if self.untried.len() == 0 {
            let npcs = scene.director.npcs().map(|npc| npc.id());
            self.untried = Vec::from_iter(scene.director.actors().chain(npcs)).into_iter();
            self.passes += 1;
        }
        let step = match (spreads_out, self.passes) {
            (false, _) => usize::MAX,
            (true, 1) => FIRST_PASS_STEP,
            (true, _) => LATER_PASS_STEP,
        };
        for id in self.untried.by_ref().take(step) {
            let picked = if scene.director.npc(id).is_some() { &mut self.npcs } else { &mut self.others };
            let has_room = self.filter.limit.is_none_or(|limit| picked.len() < limit);
            if has_room && !picked.contains(&id) && self.filter.fits(id, scene) {
                picked.insert(id);
            }
        }
    }
}
