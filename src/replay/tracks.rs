//! Values over time, with whatever the page can work out for itself left out.

use std::collections::VecDeque;

use serde::Serialize;

use super::frame::Point;

/// A value that holds until it changes.
#[derive(Serialize)]
pub(super) struct Steps<T> {
    t: VecDeque<i64>,
    v: VecDeque<T>,
}

impl<T> Default for Steps<T> {
    fn default() -> Self {
        Steps { t: VecDeque::new(), v: VecDeque::new() }
    }
}

impl<T> Steps<T> {
    pub fn push(&mut self, time: i64, value: T)
    where
        T: PartialEq,
    {
        if self.v.back() != Some(&value) {
            self.t.push_back(time);
            self.v.push_back(value);
        }
    }

    pub fn last(&self) -> Option<&T> {
        self.v.back()
    }

    /// Drops the values that were over by `start`.
    pub fn trim(&mut self, start: i64) {
        while self.t.get(1).is_some_and(|&next| next <= start) {
            self.t.pop_front();
            self.v.pop_front();
        }
    }

    pub fn map<'a, U>(&'a self, convert: impl FnMut(&'a T) -> U) -> Steps<U> {
        Steps { t: self.t.clone(), v: self.v.iter().map(convert).collect() }
    }
}

/// A place that moves straight from each sample to the next. A straight run keeps only its ends.
#[derive(Default, Serialize)]
pub(super) struct Path {
    #[serde(flatten)]
    points: Steps<Point>,
    /// For each axis, the least and the greatest speed at which the last run passes near all its samples.
    #[serde(skip)]
    speeds: [(f64, f64); 2],
}

impl Path {
    pub fn push(&mut self, time: i64, at: Point, tolerance: f64) {
        if self.points.t.back() == Some(&time) {
            return;
        }
        let count = self.points.t.len();
        let continues = count >= 2 && {
            let speeds = self.speeds_from(count - 2, time, at, 0.0);
            (0..2).all(|axis| (self.speeds[axis].0..=self.speeds[axis].1).contains(&speeds[axis].0))
        };
        if continues {
            self.points.t.pop_back();
            self.points.v.pop_back();
            let near = self.speeds_from(count - 2, time, at, tolerance);
            for ((least, greatest), (low, high)) in self.speeds.iter_mut().zip(near) {
                *least = least.max(low);
                *greatest = greatest.min(high);
            }
        } else if count >= 1 {
            self.speeds = self.speeds_from(count - 1, time, at, tolerance);
        }
        self.points.t.push_back(time);
        self.points.v.push_back(at);
    }

    pub fn trim(&mut self, start: i64) {
        self.points.trim(start);
    }

    /// The speeds that lead from one of the points to within `tolerance` of `at`.
    fn speeds_from(&self, index: usize, time: i64, at: Point, tolerance: f64) -> [(f64, f64); 2] {
        let elapsed = (time - self.points.t[index]) as f64;
        [0, 1].map(|axis| {
            let moved = at[axis] - self.points.v[index][axis];
            ((moved - tolerance) / elapsed, (moved + tolerance) / elapsed)
        })
    }
}
