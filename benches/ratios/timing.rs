//! Timing several ways of doing the same work.

/// One way of doing some work.
pub trait Side {
    /// Lets every NPC have one scheduled think. Returns the seconds that took.
    fn round(&mut self) -> f64;
    /// Sums up all that has been done.
    fn checksum(&self) -> u64;
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Each side's median round. The sides take turns in blocks, so that they meet the same noise and
/// each runs with its own data in the cache.
pub fn race<const N: usize>(mut sides: [&mut dyn Side; N], blocks: usize) -> [f64; N] {
    const WARM_UP: usize = 100;
    const ROUNDS_A_BLOCK: usize = 25;
    let mut times = [const { Vec::new() }; N];
    sides.iter_mut().for_each(|side| (0..WARM_UP).for_each(|_| _ = side.round()));
    for _ in 0..blocks {
        for (side, times) in sides.iter_mut().zip(&mut times) {
            times.extend((0..ROUNDS_A_BLOCK).map(|_| side.round()));
        }
    }
    times.map(median)
}

pub fn assert_same_work(a: &dyn Side, b: &dyn Side) {
    assert_ne!(a.checksum(), 0, "a side did no work");
    assert_eq!(a.checksum(), b.checksum(), "the two sides did different work");
}

pub fn print(name: &str, value: f64) {
    println!("{name}: {value:.2}");
}
