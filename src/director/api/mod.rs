//! The director's public methods, one file for each subject.

mod actors;
mod orders;
mod spawning;
mod threat;
mod tick;
mod world;
