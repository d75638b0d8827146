//! `On`, which takes over for a signal, and `Send`.

use super::*;

fn greeter(settings: &str, above: &str) -> Scene {
    branches(
        r#""guest": Actor(None), "gift": 0, "busy": false"#,
        &format!(
            r#"Sequence(when: [Check(key: "busy")], children: [Wait(seconds: 99)]),
            Sequence(when: [On(signal: "hello", who: "guest", value: "gift", {settings})], children: [
                {above} Wait(seconds: 0.4, exact: true), Emit(name: "hi", target_key: "guest", value: Key("gift"))])"#
        ),
    )
}

fn hello(time: f64, who: &str, gift: u32) -> String {
    format!(r#"({time}, Signal(npc: "n", signal: "hello", who: "{who}", value: {gift})),"#)
}

#[test]
fn two_greetings_in_one_tick_get_two_answers_each_to_the_right_player() {
    let played = greeter("", "").play(3.0, &(hello(1.0, "b", 1) + &hello(1.0, "a", 2)));
    assert_eq!(played.said(), "hi:b:1 hi:a:2");
    assert_eq!(played.said_at("hi"), [1.4, 1.8]);
}

#[test]
fn a_signal_waits_for_its_branch_until_it_expires_or_a_reset() {
    let said = |settings, free: f64, more: &str| {
        let script = set(0.1, "busy", "true") + &hello(1.0, "a", 1) + more + &set(free, "busy", "false");
        greeter(settings, "").play(9.0, &script).said()
    };
    assert_eq!(said("", 5.5, ""), "hi:a:1");
    assert_eq!(said("", 6.5, ""), "");
    assert_eq!(said("expires: 1", 2.5, ""), "");
    assert_eq!(said("expires: 8", 8.0, ""), "hi:a:1");
    assert_eq!(said("", 3.0, r#"(2, Reset(npc: "n")),"#), "");
}

#[test]
fn a_waiting_signal_tries_again_at_each_scheduled_think() {
    let gated = r#"Sequence(when: [On(signal: "hello"), Chance(probability: Key("p"))], children: [Emit(name: "x")])"#;
    let played = branches(r#""p": 0"#, gated).play(3.0, &(hello(1.0, "a", 1) + &set(1.5, "p", "1")));
    assert_eq!(played.said_at("x"), [1.65]);
}

#[test]
fn a_reaction_and_a_guard_each_have_the_same_signal_once() {
    let played = greeter("", "")
        .definition(r#"on: [(signal: "hello", then: [Emit(name: "nod")])]"#)
        .play(3.0, &hello(1.0, "a", 1));
    assert_eq!(played.said(), "nod hi:a:1");
}

#[test]
fn on_hears_a_reset() {
    let scene = branches("", r#"Sequence(when: [On(signal: Reset)], children: [Emit(name: "x")])"#);
    assert_eq!(scene.play(2.0, r#"(1, Reset(npc: "n"))"#).said(), "x");
}

const LISTENER: &str = r#"Npc(name: "ear", faction: "horde", tree: "ear"), Tree(name: "ear", blackboard: {"from": Actor(None), "x": 0},
    root: Wait(seconds: 99), on: [(signal: "psst", who: "from", value: "x", then: [Emit(name: "heard", target_key: "from", value: Key("x"))])])"#;

fn sender(settings: &str) -> Played {
    once(
        r#""far": Actor(None)"#,
        &format!(
            r#"Summon(npc: "ear", radius: 0), Wait(seconds: 1), SelectTarget(key: "far", from: Friends, within: 9000, by: Farthest),
            Send(signal: "psst", {settings})"#
        ),
    )
    .items(LISTENER)
    .npcs(
        r#"(name: "mate", npc: "ear", at: (3000, 0, 0), pack: "p"), (name: "near", npc: "ear", at: (300, 0, 0)),
        (name: "far", npc: "ear", at: (5000, 0, 0)), (name: "foe", npc: "ear", at: (200, 0, 0), faction: "rebels")"#,
    )
    .play(2.0, "")
}

#[test]
fn send_reaches_those_that_it_names_on_the_next_tick() {
    for (to, heard) in
        [(r#"Key("far")"#, "far"), ("Pack", "mate"), ("Summons", "ear#1"), ("Friends(500)", "near ear#1")]
    {
        let played = sender(&format!("to: {to}"));
        assert_eq!(played.list("emit", "", "npc"), heard, "{to}");
        assert_eq!(played.said_at("heard")[0], 1.1, "{to}");
    }
}

#[test]
fn send_names_its_sender_unless_it_is_given_someone_else() {
    assert_eq!(sender("to: Pack").said(), "heard:n:0");
    assert_eq!(sender(r#"to: Pack, who: "far", value: 4"#).said(), "heard:far:4");
}

#[test]
fn an_endless_exchange_takes_a_tick_for_each_signal() {
    let echo = r#"root: Wait(seconds: 99), on: [(signal: "ping", then: [Emit(name: "x"), Send(to: Key("Me"), signal: "ping")])]"#;
    let played = scene(echo).play(1.2, r#"(1, Signal(npc: "n", signal: "ping"))"#);
    assert_eq!(played.said_at("x"), [1.0, 1.05, 1.1, 1.15, 1.2]);
}

#[test]
fn emit_names_even_the_dead() {
    let played = once(r#""foe": Actor(None)"#, r#"FindThreatTarget(target_key: "foe"), Wait(seconds: 1), Emit(name: "rip", target_key: "foe", value: "sad")"#)
        .play(2.0, &format!(r#"{PULL} (0.5, Kill(who: "a"))"#));
    assert_eq!(played.said(), "rip:a:sad");
}
