//! What the sandbox's abilities do, and what it tells.

use super::*;

const FRIEND: &str = r#"(name: "m", npc: "dummy", at: (0, 700, 0))"#;

fn cast(settings: &str, ability: &str) -> Played {
    let probes = ["a", "b", "c"].map(|who| format!(r#"(2, Probe(who: "{who}")),"#)).concat();
    once("", &format!(r#"PlayAbility(ability: "bolt", {settings})"#))
        .npcs(FRIEND)
        .fields(&format!(r#"abilities: {{"bolt": ({ability})}}"#))
        .play(2.0, &format!(r#"{PULL} (0, Damage(from: "a", to: "m", amount: 50)), {probes}"#))
}

fn health(played: &Played) -> [f64; 5] {
    ["n", "m", "a", "b", "c"].map(|who| number(&played.probe(who, 2.0)["health"]))
}

#[test]
fn an_ability_can_heal_and_hit_an_area_whether_or_not_it_takes_time() {
    for duration in [0, 1] {
        let after = |settings, ability| health(&cast(settings, &format!("duration: {duration}, {ability}")));
        assert_eq!(after(r#"target_key: "Me""#, "heal: 25"), [965.0, 50.0, 1000.0, 1000.0, 1000.0]);
        assert_eq!(after("", "damage: 10, radius: 1000"), [940.0, 50.0, 990.0, 990.0, 1000.0]);
        assert_eq!(after("at: (0, 750, 0)", "damage: 10, radius: 100"), [940.0, 50.0, 1000.0, 990.0, 1000.0]);
        assert_eq!(after("at: (0, 750, 0)", "heal: 10, radius: 100"), [940.0, 60.0, 1000.0, 1000.0, 1000.0]);
    }
}

#[test]
fn an_ability_is_refused_beyond_its_range() {
    assert_eq!(cast("", "range: 399").said(), "failed");
    assert_eq!(cast("", "range: 400").said(), "");
}

#[test]
fn an_ability_s_tag_lasts_its_seconds() {
    let wet = r#"HasTag(tag: "wet", target_key: "TargetActor")"#;
    let nodes = format!(
        r#"Not({wet}), PlayAbility(ability: "bolt"), {wet}, Retry(child: Not({wet})), Emit(name: "dry")"#
    );
    let played =
        once("", &nodes).fields(r#"abilities: {"bolt": (tag: "wet", tag_seconds: 2)}"#).play(4.0, PULL);
    assert_eq!(played.said_at("dry"), [3.05]);
}

#[test]
fn a_signal_is_an_event_and_only_the_detailed_trace_tells_targets_picks_and_damage() {
    let scene = once(
        r#""x": Actor(None)"#,
        r#"SelectTarget(key: "x", by: Farthest), PlayAbility(ability: "bolt", target_key: "x")"#,
    )
    .definition(r#"on: [(signal: "go", then: [Succeed])]"#)
    .fields(r#"abilities: {"bolt": (damage: 40)}"#);
    let content = content(
        &scene.text(2.0, &format!(r#"{PULL} (1.5, Signal(npc: "n", signal: "go", who: "b", value: 3))"#)),
    );
    let start = |detail| {
        Sandbox::with_options(&content, Some("test"), options(|options| options.detail = detail)).unwrap()
    };
    let plain = start(false).play().trace();
    let detailed = start(true).play().trace();
    for line in ["pick     x is c", "bolt started on c", "bolt ended: 40 to c", "signal   \"go\", b, 3"] {
        assert!(detailed.contains(line) && !plain.contains(line), "{line} in {detailed}");
    }
    let played = Played(events(start(true).play()));
    assert_eq!(joined(played.all("signal", "n")[0], &["npc", "name", "who", "value"]), "n:go:b:3");
}
