//! The words that every other part uses: ids, time, units, chance, checks and errors.

pub mod actor;
pub mod bits;
pub mod checks;
pub mod error;
pub mod format;
pub mod hash;
pub mod overrides;
pub mod prefetch;
pub mod random;
pub mod resolve;
pub mod signal;
pub mod space;
pub mod state;
pub mod suggest;
pub mod text;
pub mod time;
