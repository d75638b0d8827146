//! The geometry of a lane, seen from above.

use glam::{Vec2, Vec3};

use crate::base::Up;

/// A route, and the place from which its walkers set out. Leg `n` ends at point `n`.
#[derive(Clone, Copy)]
pub(crate) struct Lane<'a> {
    pub start: Vec3,
    pub points: &'a [Vec3],
    pub up: Up,
}

impl Lane<'_> {
    pub fn distance_to(&self, at: Vec3) -> f32 {
        let at = self.up.flatten(at);
        (0..self.points.len()).map(|leg| self.nearest_on(leg, at).distance(at)).fold(f32::INFINITY, f32::min)
    }

    /// The point to head for after a chase from `left_at` to `at`. It is never before `next`.
    pub fn rejoin(&self, next: usize, left_at: Vec3, at: Vec3) -> usize {
        let mut from = self.up.flatten(left_at);
        let at = self.up.flatten(at);
        // A leg counts only if it is at most twice the chase's length further along the lane. A nearby leg
        // beyond that is another stretch of a winding lane, and taking it would skip all that lies between.
        let reach = 2.0 * from.distance(at);
        let mut best = next;
        let mut best_distance = f32::INFINITY;
        let mut gained = 0.0;
        for leg in next..self.points.len() {
            let nearest = self.nearest_on(leg, at);
            let plausible = leg == next || gained + from.distance(nearest) <= reach;
            if plausible && nearest.distance(at) <= best_distance {
                best = leg;
                best_distance = nearest.distance(at);
            }
            let end = self.up.flatten(self.points[leg]);
            gained += from.distance(end);
            from = end;
        }
        best
    }

    fn nearest_on(&self, leg: usize, at: Vec2) -> Vec2 {
        let from = self.up.flatten(leg.checked_sub(1).map_or(self.start, |before| self.points[before]));
        let to = self.up.flatten(self.points[leg]);
        let along = (at - from).dot(to - from) / from.distance_squared(to);
        if along < 1.0 { from.lerp(to, along.max(0.0)) } else { to }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rejoin(points: &[(f32, f32)], left_at: (f32, f32), at: (f32, f32)) -> usize {
        let ground = |(x, y)| Vec3::new(x, y, 0.0);
        let points: Vec<Vec3> = points.iter().copied().map(ground).collect();
        Lane { start: Vec3::ZERO, points: &points, up: Up::Z }.rejoin(0, ground(left_at), ground(at))
    }

    #[test]
    fn a_chase_past_a_point_or_across_a_corner_skips_it() {
        assert_eq!(rejoin(&[(10.0, 0.0), (20.0, 0.0), (30.0, 0.0)], (5.0, 0.0), (24.0, 3.0)), 2);
        assert_eq!(rejoin(&[(10.0, 0.0), (10.0, 10.0)], (6.0, 0.0), (9.0, 5.0)), 1);
        assert_eq!(rejoin(&[(10.0, 0.0), (10.0, 10.0)], (6.0, 0.0), (13.0, -2.0)), 1);
    }

    #[test]
    fn a_chase_toward_the_far_side_of_a_hairpin_skips_nothing() {
        assert_eq!(rejoin(&[(100.0, 0.0), (100.0, 5.0), (0.0, 5.0)], (10.0, 0.0), (12.0, 4.0)), 0);
    }
}
