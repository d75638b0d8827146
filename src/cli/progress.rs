//! Shows how many runs are done, on standard error.

use std::io::{self, IsTerminal};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::terminal::print_error;

/// Work that is over sooner shows no progress.
pub const DELAY: Duration = Duration::from_secs(1);

/// A bar on a terminal. Elsewhere, as in a log, a line for each tenth of the work.
pub struct Progress {
    bar: ProgressBar,
    done: AtomicU64,
    is_terminal: bool,
}

impl Progress {
    pub fn new() -> Progress {
        Progress { bar: bar("runs"), done: AtomicU64::new(0), is_terminal: io::stderr().is_terminal() }
    }

    pub fn one_more_of(&self, runs: u64) {
        let done = self.done.fetch_add(1, Ordering::Relaxed) + 1;
        if self.bar.elapsed() < DELAY {
            return;
        }
        if self.is_terminal {
            self.bar.set_length(runs);
            self.bar.set_position(done);
        } else if done.is_multiple_of(runs.div_ceil(10)) {
            print_error(&format!("played {done} of {runs} runs"));
        }
    }
}

/// A bar that counts `units`, and is cleared when it is dropped.
pub fn bar(units: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(&format!("{{wide_bar}} {{pos}}/{{len}} {units}, {{eta}} to go"));
    let style = style.unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear)
}
