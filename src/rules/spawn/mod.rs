//! What to spawn, where and how often, as plain data. The director runs it.

mod factory;
mod interval;
mod path;
mod placement;
mod point;
mod pool;
mod table;
mod volume;
mod zone;

pub use factory::{Factory, WaveMember};
pub use interval::Interval;
pub use path::PathPoint;
pub(crate) use path::check_path;
pub use placement::Placement;
pub use point::SpawnPoint;
pub use pool::SpawnPool;
pub(crate) use table::TableSpec;
pub use table::{SpawnEntry, SpawnTable};
pub use volume::SpawnVolume;
pub use zone::Spawner;
pub(crate) use zone::{Catalogue, Named, Zone, check_route};

/// The most NPCs that one spawner may hold, which bounds the work of a single tick.
pub(crate) const MAX_POPULATION: f64 = 1_000_000.0;
