//! Plays many runs on several threads, and takes their results in order.

use std::num::NonZero;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;

/// How many results each thread makes before they are taken. It bounds the memory.
const BATCH: u64 = 32;

pub(crate) fn all_cores() -> usize {
    thread::available_parallelism().map_or(1, NonZero::get)
}

/// Calls `work` for each number below `count`, and `take` with each result in that order. It stops at
/// the first error. Plain threads do it, so that a test suite needs no feature.
pub(super) fn in_order<T: Send, E: Send>(
    count: u64,
    threads: usize,
    work: impl Fn(u64) -> Result<T, E> + Sync,
    mut take: impl FnMut(u64, T),
) -> Result<(), E> {
    let mut start = 0;
    while start < count {
        let end = count.min(start.saturating_add(BATCH * threads as u64));
        let next = AtomicU64::new(start);
        let worker = || {
            let mut done = Vec::new();
            loop {
                let index = next.fetch_add(1, Ordering::Relaxed);
                if index >= end {
                    return done;
                }
                done.push((index, work(index)));
            }
        };
        let mut results = thread::scope(|scope| {
            let others: Vec<_> =
                (1..(end - start).min(threads as u64)).map(|_| scope.spawn(worker)).collect();
            let mut results = worker();
            for other in others {
                results.extend(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            }
            results
        });
        results.sort_by_key(|&(index, _)| index);
        for (index, result) in results {
            take(index, result?);
        }
        start = end;
    }
    Ok(())
}
