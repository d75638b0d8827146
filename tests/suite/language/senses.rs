//! Cones of sight, awareness, noise, and signals with a place.

use super::*;

/// `n` faces `a`, has `b` at its left and `c` behind it.
fn watcher(service: &str, senses: &str) -> Scene {
    scene(&format!("root: Sequence(services: [{service}], children: [Wait(seconds: 999)])"))
        .definition(&format!("aggro_radius: 1500, senses: ({senses})"))
}

fn away(who: &str) -> String {
    format!(r#"(0, Teleport(who: "{who}", to: (50000, 0, 0))),"#)
}

#[test]
fn at_peace_it_sees_only_its_cone_and_in_a_fight_all_round() {
    for service in ["UpdateThreat", "UpdateSight"] {
        let script =
            format!(r#"{} (2, Teleport(who: "a", to: (400, 600, 0))), (3, Kill(who: "a"))"#, away("a"));
        let played = watcher(service, "field_of_view: 120").play(4.0, &script);
        assert_eq!(
            (played.list("target", "n", "target"), played.times("target", "n")[0]),
            ("a b".into(), 2.05),
            "{service}"
        );
    }
}

#[test]
fn awareness_builds_faster_when_near_and_fades_out_of_sight() {
    let noticed_at = |script: &str| {
        let played =
            watcher("UpdateThreat", "notice_after: 2").play(12.0, &[&away("b"), &away("c"), script].concat());
        played.times("target", "n")[0]
    };
    let at = |time: f64, x: u32| format!(r#"({time}, Teleport(who: "a", to: ({x}, 0, 0))),"#);
    assert_near(noticed_at(&at(0.0, 1500)), 2.15, 0.11);
    assert_near(noticed_at(&at(0.0, 1)), 1.15, 0.11);
    assert_near(noticed_at(&[at(0.0, 1500), at(1.5, 5000), at(2.5, 1500)].concat()), 3.85, 0.21);
    assert_near(noticed_at(&[at(0.0, 1500), at(1.5, 5000), at(6.0, 1500)].concat()), 8.15, 0.11);
}

#[test]
fn a_tree_reads_awareness_and_why_tells_of_it() {
    let scene = scene(
        r#"blackboard: {"x": Actor(None)}, root: Selector(services: [UpdateThreat], children: [
            Sequence(when: [Found(key: "x", from: Hostiles, where: [If("awareness(x) > 0.4")])], children: [
                Emit(name: "hm", target_key: "x"), Wait(seconds: 99)]),
            Wait(seconds: 99)])"#,
    )
    .definition("aggro_radius: 500, senses: (notice_after: 6)");
    let played = scene.play(3.0, "");
    assert_eq!((played.said(), played.all("target", "n").len()), ("hm:a".into(), 0));
    assert!(scene.why(3.0, "").contains("% aware of a."), "{}", scene.why(3.0, ""));
}

fn listener(signal: &str) -> Scene {
    scene(&format!(
        r#"blackboard: {{"x": Actor(None), "spot": Vector(0, 0, 0)}}, root: Sequence(services: [UpdateThreat], children: [Wait(seconds: 999)]),
        on: [(signal: {signal}, who: "x", at: "spot", then: [Emit(name: "got", target_key: "x", value: Key("spot"))]),
            (signal: "go", then: [Noise(radius: 300)])]"#
    ))
}

#[test]
fn a_noise_is_heard_within_its_radius_by_all_but_its_maker() {
    let scene = listener("Heard")
        .npcs(r#"(name: "m", npc: "n", at: (0, 250, 0)), (name: "o", npc: "n", at: (0, 900, 0))"#);
    let played = scene.play(
        3.0,
        r#"(1, Noise(at: (0, 1000, 0), radius: 200, who: "a")), (2, Signal(npc: "m", signal: "go"))"#,
    );
    assert_eq!(played.said(), "got:a:[0.0,1000.0,0.0] got:m:[0.0,250.0,0.0]");
    assert_eq!(played.list("emit", "", "npc"), "o n");
}

#[test]
fn lost_sight_has_the_place_where_the_target_was_last_seen() {
    let scene = listener("LostSight").fields("obstacles: [(min: (500, -100), max: (600, 100))]");
    for (step, wanted) in [
        (r#"Teleport(who: "a", to: (900, 0, 0))"#, "got:a:[400.0,0.0,0.0]"),
        (r#"Hide(who: "a")"#, "got:a:[400.0,0.0,0.0]"),
        (r#"Kill(who: "a")"#, ""),
        (r#"Taunt(from: "b", to: "n")"#, ""),
    ] {
        assert_eq!(scene.play(3.0, &format!("{PULL} (1, {step})")).said(), wanted, "{step}");
    }
}

#[test]
fn deaths_have_places() {
    let mate = r#"(name: "m", npc: "dummy", at: (0, 5000, 0), pack: "p")"#;
    let script = r#"(1, Kill(who: "a")), (1.5, Kill(who: "m")), (2, Kill(who: "c"))"#;
    let witness = listener("DiedNearby").definition("aggro_radius: 500, stance: Defensive");
    assert_eq!(witness.npcs(mate).play(3.0, script).said(), "got:a:[400.0,0.0,0.0]");
    assert_eq!(listener("PackmateDied").npcs(mate).play(3.0, script).said(), "got:m:[0.0,5000.0,0.0]");
    assert!(listener("Damaged").mistakes().contains("has no place"));
}
