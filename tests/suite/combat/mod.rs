//! Fights, crowd control and groups. Most rules have a scenario in `tests/fixtures/combat`, which says what must hold.

mod awkward_players;
mod hosts;
mod saved_anywhere;
mod slips;
mod soak;

use aggro::testing::{Sandbox, Suite};
use aggro::{Content, Loader};

use crate::language::play_with_saves;
use crate::stage::*;

fn scenarios() -> Content {
    Content::load("tests/fixtures/combat").unwrap()
}

/// The scenarios' cast, and these items.
fn cast_and(items: &str) -> Loader {
    let mut loader = Loader::new();
    loader.path("tests/fixtures/combat/cast.ron").text("test.ron", format!("[{items}]"));
    loader
}

#[test]
fn every_rule_holds() {
    Suite::new(&scenarios()).assert();
}

#[test]
fn both_engines_agree_and_a_save_changes_nothing() {
    let content = scenarios();
    for name in content.scenarios() {
        println!("{name}");
        play_with_saves(&content, name);
    }
}

#[test]
fn a_reload_keeps_owners_leaders_and_pool_timers() {
    let content = scenarios();
    for (name, time) in [
        ("pet", 0.5),
        ("succession", 3.0),
        ("pool", 2.0),
        ("claim-freed", 2.5),
        ("charm", 3.0),
        ("on-a-rock", 30.0),
        ("never-again", 9.0),
        ("halt-goes-on", 5.0),
        ("closing-up", 5.0),
    ] {
        let mut sandbox = Sandbox::scenario(&content, name).unwrap();
        let trace = sandbox.run_until(time).reload(&content).unwrap().play().trace();
        assert!(name == "claim-freed" || !trace.contains("FAILED"), "{trace}");
        let holders = sandbox.director().npcs().filter(|npc| npc.claims().eq(["stage"])).count();
        assert_eq!(holders, usize::from(name == "claim-freed"));
    }
}

#[test]
fn why_tells_of_each_rule() {
    let content = scenarios();
    for (name, time, npc, wanted) in [
        ("stun", 3.0, "n", "It is stunned until 6.00 s"),
        ("fear", 10.5, "n", "it is running back to the fight"),
        ("friend-last", 3.0, "n", "but is a friend"),
        ("fixate-lookout", 1.5, "n", "a taunt or a fixation overrules sight"),
        ("immune", 5.0, "n", "It is immune"),
        ("stray-blow", 2.0, "n", "it took no threat from m, who is a friend"),
        ("pet-left-behind", 2.0, "pet", "was left behind by a"),
        ("on-a-rock", 30.0, "n", "it ignored a, whom it cannot reach"),
        ("rooted-reach", 3.0, "n", "rooted"),
        ("pet", 2.0, "pet", "It is the pet of a"),
        ("passive", 2.0, "pet", "It is passive"),
        ("succession", 3.0, "k", "It keeps its place beside n"),
        ("claim-freed", 1.5, "n", "It holds a slot of stage"),
        ("brief-add", 3.0, "orc#1", "Its lifetime ends at"),
    ] {
        let mut sandbox = Sandbox::scenario(&content, name).unwrap();
        sandbox.run_until(time);
        let why = sandbox.npc(npc).unwrap().why(|id| sandbox.name(id).into()).to_string();
        assert!(why.contains(wanted), "{name}: {why}");
    }
}

#[test]
fn attackers_of_one_target_stand_apart() {
    let mut sandbox = Sandbox::scenario(&scenarios(), "surround").unwrap();
    let places = Vec::from_iter(sandbox.play().director().npcs().map(|npc| glam::Vec3::from(npc.position())));
    for (index, place) in places.iter().enumerate() {
        assert!(places[..index].iter().all(|other| other.distance(*place) > 50.0), "{places:?}");
    }
}

#[test]
fn the_shipped_scenarios_hold_with_slow_and_partial_paths() {
    let variants = shipped()
        .scenarios()
        .map(|name| {
            format!(
                r#"Scenario(name: "slow {name}", extends: "{name}", path_delay: 0.2, partial_paths: true),"#
            )
        })
        .collect::<String>();
    let content = Loader::new().path("trees").text("slow.ron", format!("[{variants}]")).load().unwrap();
    for name in content.scenarios().filter(|name| name.starts_with("slow ") && !name.contains("moba")) {
        let trace = Sandbox::scenario(&content, name).unwrap().play().trace();
        assert!(
            !trace.contains("FAILED"),
            "{name}: {:?}",
            trace.lines().find(|line| line.contains("FAILED"))
        );
    }
}

#[test]
fn bad_content_is_an_error_at_its_place() {
    let point = r#"spawn_points: [(name: "p", npc: "orc", at: (0, 0, 0))]"#;
    let zone = |fields: &str| format!(r#"Zone(name: "z", {fields})"#);
    let placed = |npcs: &str| format!(r#"Scenario(name: "s", duration: 1, npcs: [{npcs}])"#);
    for (items, wanted, place) in [
        (
            zone(
                r#"spawn_points: [(name: "p", npc: "walker", at: (0, 0, 0), path: "rod")], paths: {"road": [(0, 0, 0)]}"#,
            ),
            "did you mean `road`",
            r#""rod""#,
        ),
        (r#"Tree(name: "t", root: Patrol(path: "road"))"#.into(), "unknown path `road`", r#""road""#),
        (zone(r#"paths: {"road": []}"#), "a path has no points", "[]"),
        (zone(r#"paths: {"road": [(at: (0, 0, 0), wiat: 1)]}"#), "did you mean `wait`", "1)"),
        (
            zone(&format!(r#"{point}, pools: [(name: "r", points: ["q"])]"#)),
            "unknown spawn point `q`",
            r#""q""#,
        ),
        (zone(r#"pools: [(name: "r", points: [])]"#), "a pool has no points", "[]"),
        (
            zone(r#"spawn_points: [(name: "p", npc: "orc", at: (0, 0, 0), respawn_time: (9, 2))]"#),
            "this range is backwards",
            "(9, 2)",
        ),
        (
            placed(
                r#"(name: "n", npc: "orc", at: (0, 0, 0), owner: "m"), (name: "m", npc: "orc", at: (0, 0, 0), owner: "n")"#,
            ),
            "ring of owners",
            r#""m""#,
        ),
        (
            r#"Pack(name: "p", bounds: Polygon([(0, 0), (1, 1)]))"#.into(),
            "a polygon needs three points",
            "Polygon",
        ),
        (
            r#"Tree(name: "t", root: Claim(name: "c", slots: 0, child: Patrol))"#.into(),
            "`slots` is out of range",
            "0",
        ),
    ] {
        let told = cast_and(&items).load().unwrap_err().to_string();
        // The items follow a bracket, and columns count from 1.
        let column = items.find(place).unwrap() + 2;
        assert!(told.contains(wanted) && told.contains(&format!("test.ron:1:{column}")), "{told}");
    }
}

#[test]
fn a_ring_of_summons_is_a_warning_and_stops_at_a_thousand() {
    let items = r#"Tree(name: "split", blackboard: {"into": Npc("left")}, root: Sequence(children: [Summon(npc: Key("into"), count: 3), Wait(seconds: 99)])),
        Npc(name: "left", tree: "split", with: {"into": "right"}), Npc(name: "right", tree: "split"),
        Scenario(name: "s", duration: 3, npcs: [(name: "n", npc: "left", at: (0, 0, 0))])"#;
    let content = cast_and(items).load().unwrap();
    assert!(content.warnings().to_string().contains("definition `left` can summon itself, through `right`"));
    let mut sandbox =
        Sandbox::with_options(&content, Some("s"), options(|options| options.log = false)).unwrap();
    assert_eq!(sandbox.play().director().npcs().count(), 1001);
}
