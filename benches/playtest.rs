//! How many runs a second the playtester plays on `trees/`, on all cores. `docs/playtest.md` gives the results.

use std::time::Instant;

use aggro::Content;
use aggro::testing::Playtest;

fn main() {
    let content = Content::load("trees").expect("the shipped content");
    let all = Playtest::new(&content);
    let parts = ["camp", "dungeon", "moba"].map(|name| (name, all.clone().scenario(name)));
    for (title, playtest) in parts.into_iter().chain([("all of trees/", all.clone())]) {
        let started = Instant::now();
        let findings = playtest.run().expect("NPCs to play against");
        let (runs, seconds) = (findings.runs(), started.elapsed().as_secs_f64());
        let found = findings.iter().count();
        println!(
            "{title}: {runs} runs in {seconds:.2} s, {:.0} a second, {found} found",
            runs as f64 / seconds
        );
    }
}
