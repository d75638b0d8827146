//! The words that every other part uses: ids, time, units, chance, checks and errors.

mod actor;
mod bits;
mod checks;
mod defaults;
mod error;
mod format;
mod hash;
mod label;
mod overrides;
mod prefetch;
mod random;
mod resolve;
mod signal;
mod space;
mod state;
mod suggest;
mod text;
mod time;

pub use actor::*;
pub(crate) use bits::*;
pub use checks::*;
pub(crate) use defaults::*;
pub use error::*;
pub(crate) use format::*;
pub(crate) use hash::*;
pub use label::*;
pub(crate) use overrides::*;
pub(crate) use prefetch::*;
pub(crate) use random::*;
pub use resolve::*;
pub use signal::*;
pub use space::*;
pub use state::*;
pub(crate) use suggest::*;
pub(crate) use text::*;
pub use time::*;
