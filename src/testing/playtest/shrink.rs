//! Cuts a run down to the fewest players, steps and seconds that still meet the same cause.

use super::plan::Plan;
use super::run::Table;
use super::watch::Found;
use crate::content::Step;

/// How much play one finding may cost, in ticks, events and looks. It bounds the time for a large world.
const MOST_WORK: u64 = 3_000_000;

struct Shrinker<'a> {
    table: &'a Table<'a>,
    plan: Plan,
    found: Found,
    work: u64,
}

pub(super) fn shrink(table: &Table, plan: Plan, found: Found) -> (Plan, Found) {
    let mut shrinker = Shrinker { table, plan, found, work: 0 };
    shrinker.attempt(|_| {});
    let plain = crate::content::Scenario::default();
    loop {
        let before = shrinker.size();
        shrinker.thin(|plan| &mut plan.world.actors);
        shrinker.thin(|plan| &mut plan.world.npcs);
        shrinker.thin(|plan| &mut plan.lines);
        shrinker.thin(|plan| &mut plan.world.obstacles);
        macro_rules! try_plain {
            ($($field:ident),*) => { $(if shrinker.plan.world.$field != plain.$field {
                shrinker.attempt(|plan| plan.world.$field = plain.$field.clone());
            })* };
        }
        try_plain!(zone, tier, players, path_delay, partial_paths);
        shrinker.skip_walks();
        shrinker.close_gaps();
        if shrinker.size() == before {
            return (shrinker.plan, shrinker.found);
        }
    }
}

impl Shrinker<'_> {
    fn size(&self) -> [usize; 5] {
        let Plan { world, lines, .. } = &self.plan;
        let ticks = lines.iter().map(|line| line.tick as usize).sum();
        [world.actors.len(), world.npcs.len(), world.obstacles.len(), lines.len(), ticks]
    }

    /// Keeps the change if the cause is still met, and not much later.
    fn attempt(&mut self, change: impl FnOnce(&mut Plan)) -> bool {
        if self.work > MOST_WORK {
            return false;
        }
        let mut plan = self.plan.clone();
        change(&mut plan);
        let has_door =
            |name: &String| plan.world.obstacles.iter().any(|each| each.name.as_ref() == Some(name));
        plan.lines.retain(|line| match &line.step {
            Step::Open { obstacle } | Step::Close { obstacle } => has_door(obstacle),
            _ => true,
        });
        self.work +=
            100 + (plan.lines.len() + plan.world.npcs.len() + plan.world.obstacles.len().pow(2)) as u64;
        // With fewer players, a kill takes longer.
        let until = (self.found.time * 1.5 + 5.0).min(self.found.time.max(200.0));
        let Some(found) = self.table.replay(&mut plan, &self.found, until, &mut self.work) else {
            return false;
        };
        (self.plan, self.found) = (plan, found);
        true
    }

    /// Tries to drop all of a list, and then each half, each quarter and so on.
    fn thin<T>(&mut self, list: impl Fn(&mut Plan) -> &mut Vec<T>) {
        let mut chunk = list(&mut self.plan).len();
        while chunk > 0 {
            let mut end = list(&mut self.plan).len();
            while end > 0 {
                let start = end.saturating_sub(chunk);
                self.attempt(|plan| drop(list(plan).drain(start..end)));
                end = start.min(list(&mut self.plan).len());
            }
            chunk = if chunk == 1 { 0 } else { chunk.div_ceil(2).min(list(&mut self.plan).len()) };
        }
    }

    /// Has each player start where it first walks to.
    fn skip_walks(&mut self) {
        for index in 0..self.plan.world.actors.len() {
            let name = &self.plan.world.actors[index].name;
            let walk = self.plan.lines.iter().enumerate().find_map(|(line, each)| match &each.step {
                Step::Move { who, to } if who == name => Some((line, *to)),
                _ => None,
            });
            if let Some((line, to)) = walk {
                self.attempt(|plan| {
                    plan.world.actors[index].at = to;
                    plan.lines.remove(line);
                });
            }
        }
    }

    /// Shortens the pause before each step: to nothing, or else by half if it is long.
    fn close_gaps(&mut self) {
        let second = self.plan.world.tick_at(1.0);
        let mut index = 0;
        while let Some(line) = self.plan.lines.get(index) {
            let gap = line.tick - index.checked_sub(1).map_or(0, |before| self.plan.lines[before].tick);
            let cuts = [gap, if gap > second { gap / 2 } else { 0 }];
            for cut in cuts.into_iter().filter(|&cut| cut > 0) {
                if self.attempt(|plan| plan.lines[index..].iter_mut().for_each(|line| line.tick -= cut)) {
                    break;
                }
            }
            index += 1;
        }
    }
}
