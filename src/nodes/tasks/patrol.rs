use serde::{Deserialize, Serialize};

use crate::prelude::*;

#[derive(Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Patrol {
    #[serde(deserialize_with = "PatrolMode::given")]
    mode: Option<PatrolMode>,
    #[serde(serialize_with = "or_usual::<WAIT_MIN, _>")]
    wait_min: Option<f64>,
    #[serde(serialize_with = "or_usual::<WAIT_MAX, _>")]
    wait_max: Option<f64>,
    roam_radius: Option<Distance>,
    acceptance_radius: Distance,
    points: Option<Vec<[f32; 3]>>,
    index_key: Key<i64>,
    during_combat: bool,
}

impl Default for Patrol {
    fn default() -> Self {
        Patrol {
            mode: None,
            wait_min: None,
            wait_max: None,
            roam_radius: None,
            acceptance_radius: Distance::metres(1.0),
            points: None,
            index_key: Key::PATROL_INDEX,
            during_combat: false,
        }
    }
}

const WAIT_MIN: u8 = 2;
const WAIT_MAX: u8 = 5;

/// Lets the node reference show a wait's default.
fn or_usual<const USUAL: u8, S: serde::Serializer>(
    given: &Option<f64>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.serialize_f64(given.unwrap_or(USUAL.into()))
}

/// It outlasts a fight, so that the NPC then heads for the place it was heading for.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Round {
    mode: PatrolMode,
    backwards: bool,
    skipped: u32,
    roams_to: Option<[f32; 3]>,
    waits_until: Option<Time>,
}

impl Task for Patrol {
    const NAME: &str = "Patrol";
    const ABOUT: &str = "Walks one leg, waits from `wait_min` to `wait_max` seconds, and succeeds. \
        `mode` is `None`, `Waypoint`, `PingPong`, `Once` or `RandomRoam`; it, `roam_radius` and `points` \
        come from the NPC unless given. An unreachable point is skipped. Fails at once while leashing, \
        and in combat unless `during_combat`.";
    const REMEMBERS: bool = true;
    type State = Round;

    fn start(&self, round: &mut Round, cx: &mut Context) -> Status {
        (round.waits_until, round.skipped) = (None, 0);
        self.tick(round, cx)
    }

    fn tick(&self, round: &mut Round, cx: &mut Context) -> Status {
        if !(cx.state().is_peaceful() || (self.during_combat && cx.state() == NpcState::Combat)) {
            return Status::Failure;
        }
        let mode = self.mode.unwrap_or(cx.patrol_mode());
        if mode != round.mode {
            *round = Round { mode, ..Round::default() };
            cx.stop();
        }
        let count = if mode.walks_points() { self.points(cx).len() } else { 0 };
        cx.set_roving(count > 0);
        if mode == PatrolMode::RandomRoam || self.index(mode, count, cx).is_some() {
            cx.mark_patrolling();
        }
        if round.waits_until.is_none() {
            let walking = if mode == PatrolMode::RandomRoam {
                self.roam(round, cx)
            } else {
                self.walk(round, count, cx)
            };
            if walking {
                cx.allow_skipping(None);
                return Status::Running;
            }
            cx.stop();
            let (least, most) = self.waits();
            round.waits_until = Some(cx.now().after(least + (most - least) * cx.random()));
        }
        cx.allow_skipping(round.waits_until);
        if round.waits_until > Some(cx.now()) { Status::Running } else { Status::Success }
    }

    fn check(&self, checks: &mut Checks) {
        let (least, most) = self.waits();
        checks.range_if_set("wait_min", self.wait_min, 0.0..);
        checks.range_if_set("wait_max", self.wait_max, 0.0..);
        if least > most {
            let message = format!("`wait_min` ({least}) is above `wait_max` ({most})");
            checks.error("wait_min", message, "lower `wait_min`, or raise `wait_max`");
        }
        checks.points("points", self.points.as_deref().unwrap_or_default());
        checks.keep_through_reset(self.index_key);
    }
}

impl Patrol {
    /// A bound that is left out never crosses the one that is given.
    fn waits(&self) -> (f64, f64) {
        let least = self.wait_min.unwrap_or(self.wait_max.unwrap_or(f64::MAX).min(WAIT_MIN.into()));
        (least, self.wait_max.unwrap_or(least.max(WAIT_MAX.into())))
    }

    #[inline]
    fn points<'a>(&'a self, cx: &'a Context) -> &'a [[f32; 3]] {
        self.points.as_deref().unwrap_or_else(|| cx.patrol_points())
    }

    /// The waypoint that it is heading for, if any is left.
    #[inline]
    fn index(&self, mode: PatrolMode, count: usize, cx: &Context) -> Option<usize> {
        let index = cx.get(self.index_key);
        let finished = count == 0 || (mode == PatrolMode::Once && index >= count as i64);
        (!finished)
            .then(|| if (index as usize) < count { index } else { index.rem_euclid(count as i64) } as usize)
    }

    /// Returns whether it is still on its way.
    fn walk(&self, round: &mut Round, count: usize, cx: &mut Context) -> bool {
        while let Some(index) =
            self.index(round.mode, count, cx).filter(|_| (round.skipped as usize) < 2 * count)
        {
            let point = cx.relative_to_spawn(self.points(cx)[index]);
            let progress = cx.go(Goal::Point(point), cx.length(self.acceptance_radius), 1.0);
            if progress.is_live() {
                return true;
            }
            cx.set(self.index_key, round.after(index, count) as i64);
            if progress == Progress::Done {
                break;
            }
            round.skipped += 1;
        }
        false
    }

    /// Returns whether it is still on its way.
    fn roam(&self, round: &mut Round, cx: &mut Context) -> bool {
        round.roams_to = round.roams_to.or_else(|| {
            let radius = self.roam_radius.map_or(cx.roam_radius(), |radius| cx.length(radius));
            cx.random_place(cx.get(Key::SPAWN), radius)
        });
        let radius = cx.length(self.acceptance_radius);
        round.roams_to.take_if(|place| !cx.go(Goal::Point(*place), radius, 1.0).is_live());
        round.roams_to.is_some()
    }
}

impl Round {
    fn after(&mut self, index: usize, count: usize) -> usize {
        match self.mode {
            PatrolMode::Once => index + 1,
            PatrolMode::PingPong if count > 1 => {
                self.backwards = index + 1 == count || (self.backwards && index > 0);
                if self.backwards { index - 1 } else { index + 1 }
            }
            _ => (index + 1) % count,
        }
    }
}
