//! The plots of a sweep's page. Each is one row of SVG, placed by percentages so that it fits any width.

use crate::base::Rounded;
use crate::testing::sweep::{Damage, Times};

/// How many bars a histogram has across its whole axis.
const BINS: usize = 60;
/// The height of the tallest bar, and so the baseline, in pixels.
const BAR_HEIGHT: f64 = 22.0;

/// The height of one lane of a timeline, in pixels.
const LANE_HEIGHT: usize = 18;
/// About how much of a timeline's width one letter takes, in percent.
const LETTER_WIDTH: f64 = 0.85;

/// One body's deaths, on a timeline.
pub(super) struct Marker<'a> {
    /// As HTML.
    pub label: String,
    pub class: &'static str,
    pub times: &'a Times,
}

/// A scale that starts and ends on round numbers.
pub(super) struct Axis {
    start: f64,
    step: f64,
    steps: u32,
}

impl Axis {
    /// Covers these values, and spans at least 1.
    pub fn over(low: f64, high: f64) -> Axis {
        let rough = (high - low).max(1.0) / 5.0;
        let power = libm::pow(10.0, libm::log10(rough).floor());
        let step = [1.0, 2.0, 5.0].into_iter().find(|factor| factor * power >= rough).unwrap_or(10.0) * power;
        let margin = (1.0 - (high - low)).max(0.0) / 2.0;
        let start = ((low - margin).max(0.0) / step).floor() * step;
        let steps = ((high + margin - start) / step).ceil().clamp(1.0, 10.0) as u32;
        Axis { start, step, steps }
    }

    /// From 0 to 100.
    fn at(&self, value: f64) -> f64 {
        ((value - self.start) / self.step / f64::from(self.steps) * 100.0).clamp(0.0, 100.0)
    }

    fn ticks(&self) -> impl Iterator<Item = f64> {
        (0..=self.steps).map(|index| self.start + f64::from(index) * self.step)
    }

    pub fn labels(&self, unit: &str) -> String {
        let mut svg = String::from(r#"<svg class="axis" aria-hidden="true">"#);
        for tick in self.ticks() {
            // `Rounded` drops the fraction of a large number.
            let label = if self.step < 1.0 { format!("{tick:.1}") } else { Rounded(tick).to_string() };
            svg += &format!(r#"<text x="{:.2}%" y="13">{label}{unit}</text>"#, self.at(tick));
        }
        svg + "</svg>"
    }

    /// A row with the axis's grid behind these marks.
    pub fn row(&self, marks: &str) -> String {
        self.with_grid(r#"class="plot" aria-hidden="true""#, marks)
    }

    fn with_grid(&self, attributes: &str, marks: &str) -> String {
        let mut svg = format!("<svg {attributes}>");
        for tick in self.ticks() {
            svg += &format!(r#"<line class="grid" x1="{0:.2}%" x2="{0:.2}%" y2="100%"/>"#, self.at(tick));
        }
        svg + marks + "</svg>"
    }

    fn span(&self, class: &str, from: f64, to: f64, y: f64) -> String {
        format!(
            r#"<line class="{class}" x1="{:.2}%" x2="{:.2}%" y1="{y}" y2="{y}"/>"#,
            self.at(from),
            self.at(to)
        )
    }

    /// A histogram, over a line from the 5th to the 95th percentile with a dot at the median.
    pub fn times(&self, times: &Times) -> String {
        let width = 100.0 / BINS as f64;
        let mut bins = [0; BINS + 1];
        for (seconds, count) in times.counts() {
            bins[(self.at(seconds) / width).round() as usize] += count;
        }
        let tallest = bins.into_iter().max().unwrap_or(1) as f64;
        let mut marks = String::new();
        for (index, count) in bins.into_iter().enumerate().filter(|&(_, count)| count > 0) {
            let height = (count as f64 / tallest * BAR_HEIGHT).max(1.5);
            marks += &format!(
                r#"<rect x="{:.2}%" width="{:.2}%" y="{:.1}" height="{height:.1}"><title>{count} of the deaths</title></rect>"#,
                (index as f64 - 0.42) * width,
                0.84 * width,
                BAR_HEIGHT + 3.0 - height,
            );
        }
        let y = BAR_HEIGHT + 8.0;
        marks += &self.span("spread", times.p5, times.p95, y);
        marks += &format!(r#"<circle cx="{:.2}%" cy="{y}" r="3.5"/>"#, self.at(times.median));
        self.row(&marks)
    }

    /// A band and a dot for each, with its name beside it. Those that would touch go in lanes of their own.
    pub fn timeline(&self, mut markers: Vec<Marker>) -> String {
        markers.sort_by(|a, b| a.times.p5.total_cmp(&b.times.p5));
        let mut lane_ends: Vec<f64> = Vec::new();
        let mut marks = String::new();
        for Marker { label, class, times } in &markers {
            let (from, to) = (self.at(times.p5) - LETTER_WIDTH, self.at(times.p95) + LETTER_WIDTH);
            let width = (label.chars().count() + 1) as f64 * LETTER_WIDTH;
            let (start, end, name_at, anchor) = if to + width <= 100.0 {
                (from, to + width, to, "start")
            } else {
                (from - width, to, from, "end")
            };
            let lane = lane_ends.iter().position(|&taken| taken <= start).unwrap_or(lane_ends.len());
            lane_ends.resize(lane_ends.len().max(lane + 1), 0.0);
            lane_ends[lane] = end;
            let y = (lane + 1) * LANE_HEIGHT;
            marks += &format!(
                r#"<g class="{class}"><title>{label}: {:.2} s</title>{}<circle cx="{:.2}%" cy="{y}" r="4.5"/><text x="{name_at:.2}%" y="{}" text-anchor="{anchor}">{label}</text></g>"#,
                times.median,
                self.span("band", times.p5, times.p95, y as f64),
                self.at(times.median),
                y + 4,
            );
        }
        let height = (lane_ends.len().max(1) + 1) * LANE_HEIGHT;
        self.with_grid(&format!(r#"class="timeline" height="{height}""#), &marks)
    }

    /// A bar to the mean, with a line from the least to the most.
    pub fn damage(&self, damage: &Damage) -> String {
        let bar = format!(r#"<rect y="10" height="16" rx="2" width="{:.2}%"/>"#, self.at(damage.mean));
        self.row(&(bar + &self.span("spread", damage.extremes.min, damage.extremes.max, 18.0)))
    }
}
