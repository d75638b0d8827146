//! The crate from outside, one file for each subject.

mod awkward_hosts;
mod careless;
mod carry_over;
mod chaos;
#[cfg(feature = "cli")]
mod cli;
mod combat;
mod cookbook;
#[cfg(feature = "cli")]
mod editor;
mod expectations;
mod first_spelling;
mod hooks;
mod hosting;
mod lanes;
mod language;
mod layout;
mod leash;
#[cfg(feature = "live")]
mod live;
mod loading;
mod manual;
mod memory;
mod mistakes;
mod nodes;
mod orders;
mod patrol;
mod playtest;
mod polling;
mod puppet;
mod released;
mod reload;
mod ron_grammar;
mod saves;
mod scripted;
mod shipped;
mod sight;
mod skipping;
mod slips;
mod spawning;
mod stage;
#[cfg(feature = "cli")]
mod sweeps;
mod threat;
mod trees;
mod units;
#[cfg(feature = "watch")]
mod watching;
