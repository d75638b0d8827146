//! A running game that serves the live view: `cargo run --example live --features live`.
//!
//! Two arguments may follow: the address to listen on, and a file to keep the token in.

mod meadow;

use std::time::Duration;

use aggro::{Live, LiveOptions};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1);
    let mut options = LiveOptions::default();
    if let Some(address) = arguments.next() {
        options.address = address.parse()?;
    }
    options.token_file = arguments.next().map(Into::into);

    let (mut game, mut director) = meadow::start(400)?;
    let mut live = Live::start_with("Meadow", &options)?;
    loop {
        game.tick(&mut director);
        for event in director.drain_events() {
            live.note(&event);
        }
        live.record(&director, &game, meadow::name);
        std::thread::sleep(Duration::from_secs_f32(meadow::STEP));
    }
}
