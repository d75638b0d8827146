use serde::{Deserialize, Serialize};

use super::super::shared::{PLACE_KINDS, from_me, place_or_corpse_in};
use crate::prelude::*;
use crate::{Conditions, Score};

#[derive(Serialize, Deserialize)]
pub(crate) struct PickPlace {
    key: Key<[f32; 3]>,
    distance: Option<Param<Distance>>,
    #[serde(default = "from_me")]
    around_key: Key<Value>,
    angle: Option<Param<f64>>,
    among: Option<String>,
    #[serde(default)]
    in_sight: bool,
    hidden_from: Option<Key<Value>>,
    #[serde(default, rename = "where")]
    conditions: Conditions,
    #[serde(default)]
    by: Preference,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
enum Preference {
    #[default]
    Random,
    Nearest,
    Farthest,
    Score(Score),
}

const SAMPLES: usize = 64;
/// Steps of the R2 sequence, whose points cover a square evenly however many of them are taken.
const STEPS: [f64; 2] = [0.754_877_666_246_692_7, 0.569_840_290_998_053_2];

impl Task for PickPlace {
    const NAME: &str = "PickPlace";
    const ABOUT: &str = "Writes to `key` a reachable place, `distance` from the actor, corpse or place in `around_key`. \
        It tries 64, spread evenly, and fails if none will do. `angle` counts from that actor's facing, or failing that \
        from the line to the NPC, so `(150, 210)` is behind it. With `among`, it tries the points of that path instead, \
        but for the one that is in `key`. With `in_sight` the place needs a clear line to the centre, and with \
        `hidden_from` no clear line to what that key holds, with 1 m to spare if it can. `key` holds each place while `where` is asked. It takes one \
        `by` `Random`, `Nearest`, `Farthest` or `Score(Expr(..))`.";
    type State = ();

    fn tick(&self, _: &mut (), cx: &mut Context) -> Status {
        let Some(centre) = place_or_corpse_in(self.around_key, cx) else {
            cx.explain("failed, as `around_key` holds no one, or someone who is lost");
            return Status::Failure;
        };
        let Some(place) = self.pick(centre, cx) else {
            cx.explain("found no place that will do");
            return Status::Failure;
        };
        cx.set_pick(self.key, place);
        Status::Success
    }

    fn check(&self, checks: &mut Checks) {
        checks.asks_about("key", self.key);
        checks.holds_one_of("around_key", self.around_key, &PLACE_KINDS);
        if let Some(key) = self.hidden_from {
            checks.holds_one_of("hidden_from", key, &PLACE_KINDS);
        }
        self.distance.iter().for_each(|distance| checks.rolls(distance));
        self.angle.iter().for_each(|angle| checks.rolls(angle));
        match &self.among {
            Some(_) if self.distance.is_some() || self.angle.is_some() => checks.error(
                "among",
                "`among` gives the places, so `distance` and `angle` have no use",
                "remove them, and narrow the points with `where: [TargetWithin(..)]`",
            ),
            Some(path) => checks.walks_path("among", path),
            None if self.distance.is_none() => {
                checks.error("", "`PickPlace` needs `distance` or `among`", "add `distance: (100, 500)`")
            }
            None => {}
        }
    }
}

/// A `MoveTo` stops up to this far short.
const MARGIN: Distance = Distance::metres(1.0);

/// Whether cover also hides the ground on either side of a place.
fn is_well_hidden(place: [f32; 3], watcher: [f32; 3], cx: &Context) -> bool {
    let bearing = cx.up().bearing(watcher, place);
    [90.0, -90.0]
        .iter()
        .all(|turn| !cx.is_line_clear(watcher, cx.up().offset(place, bearing + turn, cx.length(MARGIN))))
}

impl PickPlace {
    fn pick(&self, centre: [f32; 3], cx: &mut Context) -> Option<[f32; 3]> {
        if self.among.is_some() {
            let (points, last) = (cx.path(self.among.as_deref())?, cx.get(self.key));
            let is_last = |&place: &[f32; 3]| place == last && points.len() > 1;
            return self.best(points.iter().map(|point| point.at), false, is_last, centre, cx);
        }
        let [near, far] = cx.ends(self.distance.as_ref()?)?.map(|distance| f64::from(cx.length(distance)));
        let [first, last] = self.angle.as_ref().map_or(Some([0.0, 360.0]), |angle| cx.ends(angle))?;
        let facing =
            if let Value::Actor(Some(actor)) = cx.get(self.around_key) { cx.facing_of(actor) } else { None };
        let (up, front) = (cx.up(), facing.unwrap_or_else(|| cx.up().bearing(centre, cx.position())));
        let start = [cx.random(), cx.random()];
        let samples = (0..if near == far && first == last { 1 } else { SAMPLES }).map(|index| {
            let [turn, reach] = [0, 1].map(|axis| (start[axis] + index as f64 * STEPS[axis]).fract());
            let angle = (first * (1.0 - turn) + last * turn) % 360.0;
            up.offset(
                centre,
                front + angle as f32,
                (near * near + (far * far - near * near) * reach).sqrt() as f32,
            )
        });
        self.best(samples, true, |_| false, centre, cx)
    }

    /// Places that `are_shuffled` need no roll to take one at random.
    fn best(
        &self,
        places: impl Iterator<Item = [f32; 3]>,
        are_shuffled: bool,
        is_barred: impl Fn(&[f32; 3]) -> bool,
        centre: [f32; 3],
        cx: &mut Context,
    ) -> Option<[f32; 3]> {
        let watcher = match self.hidden_from {
            Some(key) => Some(place_or_corpse_in(key, cx)?),
            None => None,
        };
        let mut best = None;
        for near in places {
            let is_fit = |&place: &[f32; 3]| {
                !is_barred(&place)
                    && (!self.in_sight || cx.is_line_clear(place, centre))
                    && watcher.is_none_or(|watcher| !cx.is_line_clear(watcher, place))
            };
            let Some(place) = cx.reachable(near).filter(is_fit) else { continue };
            let distance = f64::from(cx.distance_to_place(place));
            let score = cx.with_candidate(self.key, place, |cx| match self.by {
                _ if !cx.all_hold(self.conditions) => None,
                Preference::Random => Some(cx.random()),
                Preference::Nearest => Some(-distance),
                Preference::Farthest => Some(distance),
                Preference::Score(score) => cx.score(score),
            });
            let is_safe = !are_shuffled || watcher.is_none_or(|watcher| is_well_hidden(place, watcher, cx));
            let rank = score.map(|score| (is_safe, score));
            if rank > best.map(|(rank, _)| rank) {
                best = rank.map(|rank| (rank, place));
            }
            if rank.is_some() && is_safe && are_shuffled && matches!(self.by, Preference::Random) {
                break;
            }
        }
        best.map(|(_, place)| place)
    }
}
