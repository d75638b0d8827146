//! Values over time, with whatever the page can work out for itself left out.

use std::collections::{BTreeMap, HashMap};

use serde::{Serialize, Serializer};

/// A value that holds until it changes.
#[derive(Serialize)]
pub(super) struct Steps<T> {
    t: Vec<i64>,
    v: Vec<T>,
}

impl<T> Default for Steps<T> {
    fn default() -> Self {
        Steps { t: Vec::new(), v: Vec::new() }
    }
}

impl<T: PartialEq> Steps<T> {
    pub fn push(&mut self, time: i64, value: T) {
        if self.v.last() != Some(&value) {
            self.t.push(time);
            self.v.push(value);
        }
    }
}

/// A value that runs straight from each sample to the next. A straight run keeps only its ends.
#[derive(Default, Serialize)]
pub(super) struct Curve<const N: usize> {
    t: Vec<i64>,
    /// `N` numbers for each time.
    v: Vec<f64>,
    /// The change each millisecond at the start of the last run.
    #[serde(skip)]
    slope: Vec<f64>,
}

impl<const N: usize> Curve<N> {
    pub fn push(&mut self, time: i64, value: [f64; N], tolerance: f64) {
        let count = self.t.len();
        if self.t.last() == Some(&time) {
            return;
        }
        let continues = count >= 2 && {
            let start = &self.v[(count - 2) * N..];
            let elapsed = (time - self.t[count - 2]) as f64;
            (0..N).all(|axis| (start[axis] + self.slope[axis] * elapsed - value[axis]).abs() <= tolerance)
        };
        if continues {
            self.t.pop();
            self.v.truncate((count - 1) * N);
        } else if let Some(&last) = self.t.last() {
            let before = &self.v[(count - 1) * N..];
            self.slope = (0..N).map(|axis| (value[axis] - before[axis]) / (time - last) as f64).collect();
        }
        self.t.push(time);
        self.v.extend(value);
    }
}

#[derive(Serialize)]
struct ThreatSpan {
    /// `None` is the switch threshold.
    source: Option<usize>,
    #[serde(flatten)]
    curve: Curve<1>,
    /// When the source was first found missing.
    until: Option<i64>,
}

/// Threat: a curve for each span of time that a source is on the table.
#[derive(Default)]
pub(super) struct ThreatCurves {
    spans: Vec<ThreatSpan>,
    open: BTreeMap<Option<usize>, usize>,
}

impl ThreatCurves {
    pub fn push(&mut self, time: i64, values: Vec<(Option<usize>, f64)>) {
        for (_, index) in self.open.extract_if(.., |source, _| values.iter().all(|(each, _)| each != source))
        {
            self.spans[index].until = Some(time);
        }
        for (source, value) in values {
            let index = *self.open.entry(source).or_insert_with(|| {
                self.spans.push(ThreatSpan { source, curve: Curve::default(), until: None });
                self.spans.len() - 1
            });
            self.spans[index].curve.push(time, [(value * 10.0).round() / 10.0], value * 0.002);
        }
    }
}

impl Serialize for ThreatCurves {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.spans.serialize(serializer)
    }
}

/// Text, and lists of pairs of texts, each held once.
#[derive(Default, Serialize)]
pub(super) struct TextPool {
    words: Pool<String>,
    lists: Pool<Vec<[usize; 2]>>,
}

impl TextPool {
    pub fn index(&mut self, text: String) -> usize {
        self.words.index(text)
    }

    pub fn pair(&mut self, first: String, second: String) -> [usize; 2] {
        [self.index(first), self.index(second)]
    }

    pub fn list(&mut self, pairs: Vec<[usize; 2]>) -> usize {
        self.lists.index(pairs)
    }
}

#[derive(Default, Serialize)]
#[serde(transparent)]
struct Pool<T> {
    items: Vec<T>,
    #[serde(skip)]
    places: HashMap<T, usize>,
}

impl<T: Clone + Eq + std::hash::Hash> Pool<T> {
    fn index(&mut self, item: T) -> usize {
        *self.places.entry(item).or_insert_with_key(|item| {
            self.items.push(item.clone());
            self.items.len() - 1
        })
    }
}
