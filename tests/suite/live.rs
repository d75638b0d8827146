//! `Recorder`'s window and filter, and the live view's server. `tests/browser` drives the page itself.

#[path = "../../examples/live/meadow.rs"]
mod meadow;

use std::io::{Read, Write};
use std::net::TcpStream;

use aggro::{Director, Live, LiveOptions, RecordFilter, Recorder};
use serde_json::Value;

use crate::memory::heap;

/// Plays a meadow for a recorder. `after` hears the number of each tick.
fn play(recorder: &mut Recorder<usize>, wolves: usize, ticks: usize, mut after: impl FnMut(usize)) {
    let (mut game, mut director) = meadow::start(wolves).unwrap();
    for tick in 1..=ticks {
        game.tick(&mut director);
        for event in director.drain_events() {
            recorder.note(&event);
        }
        recorder.record(&director, &game, meadow::name);
        after(tick);
    }
}

fn data(recorder: &Recorder<usize>) -> Value {
    let page = recorder.to_html();
    let (_, rest) = page.split_once(r#"type="application/json">"#).unwrap();
    serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
}

/// The names of the NPCs whose thoughts are being recorded at the end.
fn watched(recording: &Value) -> Vec<&str> {
    let actors = recording["actors"].as_array().unwrap().iter();
    let npcs = actors.filter(|actor| actor["npc"].is_object() && actor["gone"].is_null());
    npcs.map(|actor| actor["name"].as_str().unwrap()).collect()
}

fn options() -> LiveOptions {
    let mut options = LiveOptions::default();
    options.address.set_port(0);
    options
}

/// `more` goes at the end of the address.
fn ask(live: &Live<usize>, more: &str) -> TcpStream {
    let (address, query) = live.url().trim_start_matches("http://").split_once('/').unwrap();
    let mut stream = TcpStream::connect(address).unwrap();
    write!(stream, "GET /recording{query}{more} HTTP/1.1\r\nHost: {address}\r\n\r\n").unwrap();
    stream
}

fn read_recording(live: &Live<usize>, more: &str) -> Value {
    let mut answer = String::new();
    ask(live, more).read_to_string(&mut answer).unwrap();
    let mut body: Value = serde_json::from_str(answer.split_once("\r\n\r\n").unwrap().1).unwrap();
    body["recording"].take()
}

#[test]
fn memory_is_flat_over_an_hour_with_a_window() {
    const TICKS_A_MINUTE: usize = 1200;
    let before = heap::usage().bytes;
    let mut recorder = Recorder::new("hour");
    recorder.set_window(60.0);
    // Wolves walk in and out of this area, so actors come and go as well.
    recorder.set_filter(RecordFilter::all().area([2000.0, -9000.0], [4000.0, 9000.0]));
    let mut held = Vec::with_capacity(60);
    play(&mut recorder, 3, 60 * TICKS_A_MINUTE, |tick| {
        if tick % TICKS_A_MINUTE == 0 {
            held.push(heap::usage().bytes - before);
        }
    });
    let early = held[..15].iter().max().unwrap();
    let late = held[45..].iter().max().unwrap();
    assert!(*late < early * 5 / 4, "{held:?}");
    let recording = data(&recorder);
    assert_eq!(recording["start"], 3_540_000);
    assert!(!recording["marks"].as_array().unwrap().is_empty());
}

#[test]
fn a_filter_picks_by_name_display_name_area_and_limit() {
    let first_two_of_second_row = RecordFilter::all().area([3000.0, 3000.0], [-1000.0, 1000.0]);
    for (filter, wanted) in [
        (RecordFilter::all().search(" WOLF 3 "), &["wolf 3", "wolf 30"][..]),
        (RecordFilter::all().search("grey").limit(2), &["wolf 1", "wolf 2"]),
        (first_two_of_second_row.clone(), &["wolf 20", "wolf 21"]),
        (first_two_of_second_row.search("21"), &["wolf 21"]),
        (RecordFilter::all().search("bear"), &[]),
    ] {
        let mut recorder = Recorder::new("filter");
        recorder.set_filter(filter);
        play(&mut recorder, 30, 10, |_| {});
        assert_eq!(watched(&data(&recorder)), wanted);
    }
}

#[test]
fn a_watched_npc_brings_in_its_target_and_a_note_is_marked() {
    let mut recorder = Recorder::new("target");
    recorder.set_filter(RecordFilter::all().search("wolf 3"));
    recorder.add_mark(Some(3), "look here");
    play(&mut recorder, 3, 20, |_| {});
    let recording = data(&recorder);
    assert_eq!(recording["actors"][1]["name"], "hero");
    let note = recording["marks"].as_array().unwrap().iter().find(|mark| mark[1] == "note").unwrap();
    assert_eq!(note[2], recording["actors"][0]["id"]);
    assert_eq!(recording["words"][note[3].as_u64().unwrap() as usize], "look here");
}

#[test]
fn a_clock_that_goes_back_starts_the_recording_again() {
    let mut recorder = Recorder::new("restored");
    play(&mut recorder, 3, 40, |_| {});
    play(&mut recorder, 2, 10, |_| {});
    let recording = data(&recorder);
    assert_eq!(watched(&recording), ["wolf 1", "wolf 2"]);
    assert_eq!(recording["gaps"], serde_json::json!([[50, 9]]));
}

#[test]
fn watching_changes_no_event_and_clients_that_do_not_read_hold_up_no_tick() {
    let (mut plain_game, mut plain) = meadow::start(60).unwrap();
    let (mut game, mut director) = meadow::start(60).unwrap();
    let mut live = Live::start_with("watched", &options()).unwrap();
    let mut stalled = Vec::new();
    let mut count = 0;
    for tick in 0..600 {
        plain_game.tick(&mut plain);
        game.tick(&mut director);
        let events: Vec<_> = director.drain_events().collect();
        assert_eq!(events, Vec::from_iter(plain.drain_events()));
        count += events.len();
        for event in &events {
            live.note(event);
        }
        live.record(&director, &game, meadow::name);
        if tick % 20 == 0 {
            stalled.push(ask(&live, ""));
        }
        if tick == 0 {
            read_recording(&live, "");
        }
    }
    assert!(count > 20, "{count} events");
    let recording = read_recording(&live, "");
    assert_eq!(watched(&recording).len(), 60);
    assert_eq!(recording["gaps"], serde_json::json!([[50, 598]]));
}

#[test]
fn with_no_page_open_a_tick_allocates_nothing_for_the_live_view() {
    let (mut game, mut director) = meadow::start(30).unwrap();
    let mut live = Live::start_with("idle", &options()).unwrap();
    for _ in 0..100 {
        game.tick(&mut director);
        let events: Vec<_> = director.drain_events().collect();
        let before = heap::usage().allocations;
        for event in &events {
            live.note(event);
        }
        live.record(&director, &game, meadow::name);
        assert_eq!(heap::usage().allocations, before);
    }
}

#[test]
fn a_start_that_fails_names_the_cause_and_a_drop_frees_the_port() {
    let error = |options: &LiveOptions| Live::<usize>::start_with("x", options).unwrap_err().to_string();
    let first = Live::<usize>::start_with("first", &options()).unwrap();
    let first_url = first.url().to_string();
    let mut same_port = options();
    same_port.address = first_url.split('/').nth(2).unwrap().parse().unwrap();
    assert!(same_port.address.ip().is_loopback());
    assert!(error(&same_port).starts_with(&format!("cannot listen on {}", same_port.address)));
    drop(first);
    assert_ne!(Live::<usize>::start_with("second", &same_port).unwrap().url(), first_url);

    let mut no_window = options();
    no_window.window = f64::NAN;
    assert!(error(&no_window).contains("window must be above 0"));

    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("notes.txt");
    std::fs::write(&file, "my notes").unwrap();
    let mut wrong_file = options();
    wrong_file.token_file = Some(file.clone());
    assert!(error(&wrong_file).contains("it holds no token"));
    assert_eq!(std::fs::read_to_string(file).unwrap(), "my notes");
}

#[test]
fn head_is_answered_as_get_is_and_a_refusal_lists_the_methods() {
    let live = Live::<usize>::start_with("methods", &options()).unwrap();
    let (address, query) = live.url().trim_start_matches("http://").split_once('/').unwrap();
    let answer = |method: &str| {
        let mut stream = TcpStream::connect(address).unwrap();
        write!(stream, "{method} /{query} HTTP/1.1\r\nHost: {address}\r\n\r\n").unwrap();
        let text = std::io::read_to_string(stream).unwrap();
        let (head, body) = text.split_once("\r\n\r\n").unwrap();
        (Vec::from_iter(head.lines().filter(|line| !line.starts_with("date")).map(String::from)), body.len())
    };
    let (headers, length) = answer("GET");
    assert!(headers[0].contains("200") && length > 0);
    assert_eq!(answer("HEAD"), (headers, 0));
    let (headers, _) = answer("POST");
    assert!(headers[0].contains("405") && headers.contains(&"allow: GET, HEAD".into()), "{headers:?}");
}

/// A meadow that is being watched.
struct Watched {
    game: meadow::Meadow,
    director: Director<usize>,
    live: Live<usize>,
}

impl Watched {
    /// Asks as a page does, plays a second, and returns what the page then gets.
    fn second(&mut self, query: &str) -> Value {
        read_recording(&self.live, query);
        for _ in 0..20 {
            self.game.tick(&mut self.director);
            self.director.drain_events().for_each(|event| self.live.note(&event));
            self.live.record(&self.director, &self.game, meadow::name);
        }
        read_recording(&self.live, query)
    }
}

/// The one actor of this name.
#[track_caller]
fn only<'a>(recording: &'a Value, name: &str) -> &'a Value {
    let named =
        Vec::from_iter(recording["actors"].as_array().unwrap().iter().filter(|actor| actor["name"] == name));
    assert_eq!(named.len(), 1, "{name}");
    named[0]
}

#[test]
fn an_npc_is_one_actor_through_searches_a_reload_and_its_death_and_a_restore_starts_afresh() {
    let (game, director) = meadow::start(30).unwrap();
    let mut few = options();
    few.limit = 3;
    let mut watched = Watched { game, director, live: Live::start_with("busy", &few).unwrap() };
    watched.second("&search=wolf+25");
    let save = watched.director.save().unwrap();
    assert_eq!(watched.second("&search=wofl")["searched"], serde_json::json!(["wofl"]));
    let content = watched.director.content().clone();
    watched.director.reload(&mut watched.game, content.clone()).unwrap();
    let recording = watched.second("&search=wolf+25");
    assert_eq!(only(&recording, "wolf 25")["seen"]["v"], serde_json::json!(["mind", "nothing", "mind"]));
    assert_eq!(
        only(&recording, "wolf 1")["seen"]["v"],
        serde_json::json!(["mind"]),
        "a search costs no one else's past"
    );
    let results = only(&recording, "wolf 1")["npc"]["results"]["v"].as_array().unwrap().iter();
    let unreached = results.map(|word| {
        recording["words"][word.as_u64().unwrap() as usize].as_str().unwrap().matches('-').count()
    });
    assert!(unreached.rev().is_sorted(), "a reload makes no node unreached again");

    watched.director.report_death(&mut watched.game, 25, None);
    let recording = watched.second("&search=wolf+25");
    assert_eq!(only(&recording, "wolf 25")["npc"]["state"]["v"].as_array().unwrap().last().unwrap(), "Dead");
    watched.director.remove(&mut watched.game, 25);
    assert_eq!(only(&watched.second("&search=wolf+25"), "wolf 25")["left"], true);
    watched.director.add_npc(&mut watched.game, 25, "wolf").unwrap();
    let recording = watched.second("&search=wolf+25");
    let lives = recording["actors"].as_array().unwrap().iter().filter(|actor| actor["name"] == "wolf 25");
    assert_eq!(
        Vec::from_iter(lives.map(|actor| actor["left"].clone())),
        [true, false],
        "a spawn is someone new"
    );

    let settings = watched.director.settings().clone();
    watched.director = Director::restore(&mut watched.game, content, settings, &save, Some).unwrap();
    let recording = watched.second("&search=wolf+25");
    assert_eq!((&recording["start"], &only(&recording, "wolf 25")["gone"]), (&1050.into(), &Value::Null));
}
