use std::io::{Read, Write};
use std::net::TcpStream;

use bevy_aggro::aggro::{Live, LiveOptions};
use bevy_aggro::*;
use bevy_ecs::prelude::*;

use crate::game::Game;

fn read_recording(url: &str) -> String {
    let (address, query) = url.trim_start_matches("http://").split_once('/').unwrap();
    let mut stream = TcpStream::connect(address).unwrap();
    write!(stream, "GET /recording{query} HTTP/1.1\r\nHost: {address}\r\n\r\n").unwrap();
    let mut answer = String::new();
    stream.read_to_string(&mut answer).unwrap();
    answer
}

#[test]
fn the_live_view_shows_actors_by_name_and_their_events() {
    let mut options = LiveOptions::default();
    options.address.set_port(0);
    let live = Live::start_with("Meadow", &options).unwrap();
    let url = live.url().to_owned();
    let mut game = Game::new();
    game.app.insert_resource(LiveView(live));
    // Recording begins when a page first asks.
    read_recording(&url);
    let wolf = game.wolf(0.0);
    game.spawn((Player::new("players"), Name::new("Ann")), 5.0);
    game.run(1.0);
    assert!(!read_recording(&url).contains("\"death\""));
    game.send(Kill::new(None, wolf));
    game.run(0.5);

    let recording = read_recording(&url);
    for text in [&format!("\"wolf {wolf}\""), "\"Ann\"", "\"death\""] {
        assert!(recording.contains(text), "no {text} in {recording}");
    }
}
