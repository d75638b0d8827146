//! Content says its units once, and everything follows them.

use aggro::testing::Sandbox;
use aggro::{Content, Director, Loader, Settings, Up};

use crate::puppet::{HERO, NPC, Puppet};
use crate::stage::{self, content, loader, options, play, play_content};

const METRES: &str = "Units(per_metre: 1, up: Y)";

fn units_of(content: Content, settings: Settings) -> Result<(f32, Up), String> {
    let director = Director::<u32>::new(content, settings).map_err(|error| error.to_string())?;
    assert_eq!(director.warnings(), [""; 0]);
    Ok((director.settings().units_per_metre, director.settings().up))
}

fn mistakes(items: &str) -> String {
    loader(items).load().unwrap_err().to_string()
}

#[test]
fn a_director_follows_the_content_and_refuses_other_units() {
    assert_eq!(units_of(content(METRES), Settings::default()), Ok((1.0, Up::Y)));
    assert_eq!(units_of(content(METRES), Settings::metres_y_up()), Ok((1.0, Up::Y)));
    assert_eq!(units_of(content("Units(per_metre: 1)"), Settings::metres_y_up()), Ok((1.0, Up::Y)));
    assert_eq!(units_of(content("Units(per_metre: 32)"), Settings::default()), Ok((32.0, Up::Z)));
    let refusal = |item| units_of(content(item), Settings::metres_y_up()).unwrap_err();
    assert!(
        refusal("Units(per_metre: 32)").contains("`units_per_metre` is 1, and the content's `Units` says")
    );
    assert!(refusal("Units(per_metre: 1, up: Z)").contains("`up` is Y"));
}

#[test]
fn a_plugin_s_default_units_give_way_to_the_content_s() {
    let units = |items| {
        let content = loader(items).default_units(1.0, Up::Y).load().unwrap();
        units_of(content, Settings::with_default_units(1.0, Up::Y))
    };
    assert_eq!(units(r#"Npc(name: "n", patrol: Once, patrol_points: [(1, 2)])"#), Ok((1.0, Up::Y)));
    assert_eq!(units("Units(per_metre: 100, up: Z)"), Ok((100.0, Up::Z)));
}

#[test]
fn whatever_names_other_units_is_a_mistake() {
    let scenario = |field| format!(r#"{METRES}, Scenario(name: "s", duration: 1, {field})"#);
    assert!(mistakes(&scenario("units_per_metre: 100")).contains("says `per_metre: 1`"));
    assert!(mistakes(&scenario("up: Z")).contains("says `up: Y`"));
    assert!(mistakes(&format!("{METRES}, {METRES}")).contains("duplicate `Units`"));
    assert!(mistakes("Units(per_metre: 0)").contains("out of range"));
    assert!(mistakes("Units(up: Y)").contains("missing field `per_metre`"));
    assert!(loader(METRES).units_per_metre(100.0).load().unwrap_err().to_string().contains("another scale"));
    loader(&scenario("units_per_metre: 1, up: Y")).units_per_metre(1.0).load().unwrap();
    let elsewhere = options(|options| options.space = Some((100.0, Up::Z)));
    assert!(Sandbox::with_options(&content(METRES), None, elsewhere).is_err());
}

#[test]
fn the_sandbox_follows_the_content() {
    let played = play(
        METRES,
        r#"duration: 8, actors: [(name: "a", at: (0, 0, 90))], npcs: [(name: "n", npc: "scout", at: (0, 0, 0))],
        script: [(2, Teleport(who: "a", to: (0, 0, 10))), (8, Probe(who: "n"))]"#,
    );
    assert!(played.times("ability", "n")[0] > 3.0);
    stage::assert_near(stage::number(&played.probe("n", 8.0)["at"][2]), 9.2, 0.3);
}

#[test]
fn a_reload_changes_units_only_before_there_are_npcs() {
    let mut host = Puppet { places: [(HERO, [0.0, 0.0, 90.0]), (NPC, [0.0; 3])].into(), ..Puppet::default() };
    let mut settings = Settings::default();
    settings.level_of_detail = Some(Default::default());
    let mut director = Director::new(Content::default(), settings).unwrap();
    director.add_player(HERO, "players").unwrap();
    host.run(&mut director, 0.1);
    director.reload(&mut host, content(METRES)).unwrap();
    director.add_npc(&mut host, NPC, "scout").unwrap();
    host.run(&mut director, 2.0);
    assert_eq!(director.npc(NPC).unwrap().target(), None);
    host.places.insert(HERO, [0.0, 0.0, 10.0]);
    host.run(&mut director, 2.0);
    assert_eq!(director.npc(NPC).unwrap().target(), Some(HERO));
    director.reload(&mut host, content(METRES)).unwrap();
    assert!(director.reload(&mut host, content("Units(per_metre: 2, up: Y)")).is_err());

    let (mut director, mut host) = crate::puppet::set_up(content(""), "orc");
    assert!(director.reload(&mut host, content(METRES)).unwrap_err().to_string().contains("other units"));
    assert_eq!(director.settings().units_per_metre, 100.0);
}

/// Each `<a, b>` is a place.
const PLACES: &str = r#"
    Tree(name: "post", blackboard: {"spot": Vector<9, 1>}, root: Sequence(children: [MoveTo(key: "spot"), Emit(name: "post")])),
    Tree(name: "tour", blackboard: {"mark": Vector<1, 2>, "given": Vector<0, 0>, "pause": (0.1, 0.2)}, root: Sequence(children: [
        MoveTo(key: "mark"), MoveTo(key: "given"), MoveTo(at: <-2, 3>),
        Set(key: "pause", value: (0.2, 0.3)), Wait(seconds: Key("pause")),
        Set(key: "mark", value: <6, -4>), MoveTo(key: "mark"),
        Subtree(tree: "post", with: {"spot": <5, 3>}),
        PlayAbility(ability: "club", at: <7, 2>), Summon(npc: "orc", at: <8, 1>),
        Patrol(mode: Once, points: [<3, 1>]), Wait(seconds: 99),
    ])),
    Npc(name: "tourist", extends: "orc", tree: "tour", with: {"given": <4, 1>, "pause": (0.1, 0.3)}),
    Npc(name: "guard", extends: "orc", patrol: Waypoint, patrol_points: [<3, 2>, <-1, 4>]),
    SpawnTable(name: "orcs", entries: [(npc: "orc")]),
    Zone(name: "z", routes: {"r": [<5, 6>]}, paths: {"p": [<9, 2>, (at: <2, 7>, wait: 1)]},
        spawn_points: [(name: "den", npc: "guard", at: <4, 5>, path: "p")],
        spawn_volumes: [(name: "field", table: "orcs", min: <1, 2>, max: <8, 9>, max_npcs: 1, fill_on_start: true)]),
    Scenario(name: "s", duration: 20, zone: "z", probe_every: 0.5, actors: [(name: "a", at: <20, 21>)],
        npcs: [(name: "t", npc: "tourist", at: <1, -1>), (name: "u", npc: "tourist", at: <2, 1>, with: {"given": <7, 3>}),
            (name: "g", npc: "guard", at: <0, 3>)],
        script: [(0.1, Move(who: "a", to: <22, 20>)), (0.1, SetKey(npc: "t", key: "given", value: <3, -3>)),
            (0.2, Expect(npc: "t", key: "given", equals: <3, -3>)), (3, Expect(npc: "a", near: (<22, 20>, 0.5))),
            (4, SetAnchor(npc: "g", at: <2, -2>))])"#;

#[test]
fn a_place_of_two_numbers_is_on_the_ground_wherever_it_is_written() {
    for (up, widen) in [("Y", "(A, 0, B)"), ("Z", "(A, B, 0)")] {
        let play = |form: &str| {
            let mut parts = PLACES.split('<');
            let mut text = format!("Units(per_metre: 1, up: {up}), {}", parts.next().unwrap());
            for (pair, rest) in parts.map(|part| part.split_once('>').unwrap()) {
                let (a, b) = pair.split_once(", ").unwrap();
                text += &(form.replace('A', a).replace('B', b) + rest);
            }
            let mut played = play_content(&content(&text), "s");
            played.0.retain(|event| event["event"] != "step");
            played
        };
        let flat = play("(A, B)");
        assert_eq!(flat.0, play(widen).0);
        assert_eq!((flat.emits().as_str(), flat.all("spawn", "").len()), ("post post", 4));
        assert!(flat.all("expect_failed", "").is_empty());
    }
}

#[test]
fn a_step_from_rust_takes_two_numbers_too() {
    let mut sandbox = Sandbox::new(&content(METRES)).unwrap();
    sandbox.add_npc("n", "orc", [0.0; 3]).unwrap();
    sandbox.apply(r#"Teleport(who: "n", to: (4, 3))"#).unwrap();
    sandbox.apply(r#"Expect(npc: "n", near: ((4, 0, 3), 0.01))"#).unwrap();
    sandbox.apply(r#"SetKey(npc: "n", key: "HomeLocation", value: (5, 1))"#).unwrap();
    sandbox.apply(r#"Expect(npc: "n", key: "HomeLocation", equals: (5, 0, 1))"#).unwrap();
}

#[test]
fn places_of_two_numbers_never_run_with_another_axis_up() {
    let guard = r#"Npc(name: "n", patrol: Once, patrol_points: [(300, 400)])"#;
    assert_eq!(units_of(content(guard), Settings::default()), Ok((100.0, Up::Z)));
    assert!(
        units_of(content(guard), Settings::metres_y_up()).unwrap_err().contains("Units(per_metre: 1, up: Y)")
    );
    assert!(
        mistakes(&format!(r#"{guard}, Scenario(name: "s", duration: 1, up: Y)"#)).contains("two numbers")
    );
}

#[test]
fn numbers_that_are_plainly_at_another_scale_get_the_item_to_add() {
    let hint = |item: &str, fields: &str| {
        let text = format!(r#"{item} Npc(name: "n", {fields})"#);
        Content::from_ron(&text)
            .unwrap()
            .warnings()
            .iter()
            .map(|warning| warning.cure.clone())
            .collect::<String>()
    };
    let in_metres = r#"attributes: {"speed": 6}"#;
    let in_pixels = r#"attributes: {"speed": 90}, aggro_radius: 160, leash: (radius: 500)"#;
    assert!(hint("", in_metres).contains("`Units(per_metre: 1, "));
    assert!(hint("", in_pixels).contains("`Units(per_metre: 16, up: Z)`"));
    assert_eq!(hint("Units(per_metre: 100)", in_metres), "");
    for fields in
        [r#"attributes: {"speed": 90}"#, r#"attributes: {"speed": 0}"#, "roam_radius: 5, aggro_radius: 900"]
    {
        assert_eq!(hint("", fields), "", "{fields}");
    }
    let told = Loader::new().units_per_metre(1.0).text("a", format!(r#"Npc(name: "n", {in_metres})"#)).load();
    assert!(told.unwrap().warnings().is_empty());
}

#[cfg(feature = "cli")]
#[test]
fn the_commands_need_no_flag() {
    let folder = tempfile::tempdir().unwrap();
    let text = r#"Units(per_metre: 1, up: Y) Npc(name: "n", leash: (soft_radius: 50))
        Scenario(name: "s", duration: 1, npcs: [(name: "n", npc: "n", at: (1, 2))], script: [(1, Expect(npc: "n", alive: false))])"#;
    let run = |text: &str, command| {
        std::fs::write(folder.path().join("a.ron"), text).unwrap();
        crate::cli::aggro(folder.path(), command)
    };
    // The default radius is 40 metres.
    assert!(run(text, "check a.ron").2.contains("soft_radius"));
    let text = text.replace("50", "20");
    let (_, out, _) = run(&text, "test a.ron");
    assert!(out.contains("run a.ron --scenario s"), "{out}");
    assert_eq!(run(&text, "check a.ron --units-per-metre 100").0, 1);
}
