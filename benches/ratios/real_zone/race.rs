//! The program that `benches/against_release` builds. `first` and `today` are the real zone over two versions of the crate.

#[path = "../timing.rs"]
mod timing;

use timing::{Side, print, race};

macro_rules! side {
    ($version:ident) => {
        impl Side for $version::game::RealZone<$version::directed::Directed> {
            fn round(&mut self) -> f64 {
                self.play_round()
            }

            fn checksum(&self) -> u64 {
                self.checksums().1
            }
        }
    };
}
side!(first);
side!(today);

fn main() {
    let mut first = first::directed::Directed::zone(false);
    let mut today = today::directed::Directed::zone(false);
    let [before, now] = race([&mut first, &mut today], 20);
    print("real_zone_speed_over_release", before / now);
    print("release_think_ns", before * 1e9 / f64::from(today::game::NPCS));
    print("today_think_ns", now * 1e9 / f64::from(today::game::NPCS));
    timing::assert_same_work(&first, &today);
}
