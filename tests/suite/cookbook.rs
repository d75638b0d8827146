//! Each recipe of `docs/cookbook.md` is taken from the page, played, and held to what it promises.
//!
//! To add one, write a `###` heading and a block marked `ron fight`, `ron peace` or `ron reaction` on the page,
//! and a test here that plays it by that heading. A recipe with no test fails the first test.

use aggro::Loader;

use crate::language::play_with_saves;
use crate::stage::*;

const PAGE: &str = include_str!("../../docs/cookbook.md");

/// The ogre stands at the origin. The tank, the rogue and the mage are first, second and third on its threat.
const PULL: &str = r#"(0, Damage(from: "tank", to: "ogre", amount: 30)), (0, Damage(from: "rogue", to: "ogre", amount: 20)),
    (0, Damage(from: "mage", to: "ogre", amount: 10)),"#;

/// The first RON block of a text, with the word after `ron`.
fn block(text: &str) -> (&str, &str) {
    let (_, rest) = text.split_once("```ron").unwrap();
    let (kind, rest) = rest.split_once('\n').unwrap();
    (kind.trim(), rest.split_once("```").unwrap().0)
}

struct Recipe {
    title: &'static str,
    /// More fields of the ogre's entry in the scenario.
    ogre: &'static str,
    /// More fields of the scenario.
    scenario: &'static str,
}

fn recipe(title: &'static str) -> Recipe {
    Recipe { title, ogre: "", scenario: "" }
}

impl Recipe {
    fn play(&self, duration: u32, script: &str) -> Played {
        let Recipe { title, ogre, scenario } = self;
        let section = PAGE.split("\n### ").find(|section| section.lines().next() == Some(title)).unwrap();
        let (kind, text) = block(section);
        let place = match kind {
            "fight" => "// Fight branches go here.",
            "peace" => "// Peaceful branches go here.",
            "reaction" => "// Reactions go here.",
            "zone" => "// It goes in the scenario.",
            _ => panic!("unknown kind of recipe: {kind}"),
        };
        let scenario = if kind == "zone" { text } else { scenario };
        let scenario = format!(
            r#"Scenario(name: "test", duration: {duration}, probe_every: 1, script: [{script}],
            abilities: {{"heal": (heal: 30), "blast": (damage: 10, radius: 500)}},
            actors: [(name: "tank", at: (100, 0, 0)), (name: "rogue", at: (0, 300, 0)), (name: "mage", at: (-1000, 0, 0))],
            npcs: [(name: "ogre", npc: "ogre", at: (0, 0, 0), pack: "camp", {ogre}), (name: "pal", npc: "imp", at: (0, -900, 0), pack: "camp")],
            {scenario})"#
        );
        let mut loader = Loader::new();
        loader.text("recipe.ron", block(PAGE).1.replace(place, text)).text("test.ron", scenario);
        let content = loader.load().unwrap();
        assert_eq!(content.warnings().to_string(), "");
        play_with_saves(&content, "test")
    }

    fn fight(&self, duration: u32, script: &str) -> Played {
        self.play(duration, &format!("{PULL} {script}"))
    }
}

fn starts<'a>(played: &'a Played, ability: &str) -> Vec<&'a serde_json::Value> {
    let mut events = played.all("ability", "ogre");
    events.retain(|event| event["phase"] == "start" && event["ability"] == ability);
    events
}

/// When an ability started, to the nearest second.
fn seconds(played: &Played, ability: &str) -> Vec<u32> {
    starts(played, ability).iter().map(|event| number(&event["t"]).round() as u32).collect()
}

/// The casts other than plain swings.
fn specials(played: &Played) -> String {
    Vec::from_iter(played.casts().split(' ').filter(|cast| !cast.starts_with("swing"))).join(" ")
}

#[test]
fn every_recipe_has_a_test() {
    for title in PAGE.lines().filter_map(|line| line.strip_prefix("### ")) {
        assert!(include_str!("cookbook.rs").contains(&format!("recipe({title:?})")), "{title}");
    }
}

#[test]
fn an_ability_every_so_often() {
    let times = seconds(&recipe("An ability every so often").fight(60, ""), "cleave");
    assert!(times[0] == 5 && times.len() >= 5, "{times:?}");
    assert!(times.windows(2).all(|pair| (8..=12).contains(&(pair[1] - pair[0]))), "{times:?}");
}

#[test]
fn x_percent_every_n_seconds() {
    assert_near(starts(&recipe("X% every N seconds").fight(400, ""), "cleave").len() as f64, 50.0, 15.0);
}

#[test]
fn act_while_moving() {
    let played = recipe("Act while moving").fight(5, r#"(0, Teleport(who: "tank", to: (3500, 0, 0)))"#);
    assert_eq!(seconds(&played, "bolt"), [2, 4]);
    assert_near(distance(played.probe("ogre", 5.0), 0.0, 0.0), 2950.0, 100.0);
}

#[test]
fn a_monster_that_weighs_its_options() {
    let script =
        r#"(2, Teleport(who: "tank", to: (1200, 0, 0))), (4, Damage(from: "tank", to: "ogre", amount: 700))"#;
    let played = recipe("A monster that weighs its options").fight(5, script);
    assert_eq!(["swing", "bolt", "heal"].map(|ability| seconds(&played, ability)[0]), [0, 2, 4]);
}

#[test]
fn take_cover() {
    let hit = r#"(1, Damage(from: "tank", to: "ogre", amount: 500))"#;
    let walled =
        Recipe { scenario: "obstacles: [(min: (-400, -300), max: (-350, 200))]", ..recipe("Take cover") };
    assert!(number(&walled.fight(4, hit).probe("ogre", 4.0)["at"][0]) < -350.0);
    assert_eq!(seconds(&recipe("Take cover").fight(4, hit), "swing"), [0, 1, 2, 3, 4]);
}

#[test]
fn a_day_in_the_life_of_a_villager() {
    let script = r#"(0, Remove(who: "tank")), (0, Remove(who: "rogue")), (0, Remove(who: "mage")),
        (3, SetWorldKey(key: "hour", value: 19)), (7, SetWorldKey(key: "hour", value: 2))"#;
    let played = recipe("A day in the life of a villager").play(10, script);
    for (time, x, y) in [(3.0, 900.0, 0.0), (7.0, 0.0, 900.0), (10.0, 0.0, 0.0)] {
        assert!(distance(played.probe("ogre", time), x, y) <= 100.0);
    }
}

#[test]
fn an_enrage_timer() {
    assert_eq!(recipe("An enrage timer").fight(70, "").said_at("enrage"), [60.0]);
}

#[test]
fn a_spell_that_waits_for_its_moment() {
    let played = recipe("A spell that waits for its moment")
        .fight(23, r#"(12, Teleport(who: "mage", to: (-2000, 0, 0)))"#);
    assert_eq!(seconds(&played, "bolt"), [12, 22]);
    assert_eq!(specials(&played), "bolt:mage bolt:mage");
    assert!(
        played
            .all("ability", "ogre")
            .iter()
            .all(|cast| cast["phase"] != "cancel" || number(&cast["t"]) >= 12.0)
    );
}

#[test]
fn a_rotation() {
    assert_eq!(
        specials(&recipe("A rotation").fight(17, "")),
        "cleave:tank cleave:tank blast:tank cleave:tank"
    );
}

#[test]
fn an_interruptible_cast() {
    let played = recipe("An interruptible cast").fight(12, r#"(0.2, Interrupt(npc: "ogre"))"#);
    assert_eq!(seconds(&played, "bolt"), [0, 10]);
}

#[test]
fn phases_by_health() {
    let played =
        recipe("Phases by health").fight(20, r#"(7, Damage(from: "tank", to: "ogre", amount: 500))"#);
    assert_eq!(played.said(), "phase two");
    assert_eq!(seconds(&played, "shield"), [7]);
    assert_eq!(seconds(&played, "blast"), [13, 18]);
}

#[test]
fn a_mana_phase() {
    let script = [(3, 10), (5, 50), (8, 95)]
        .map(|(time, mana)| format!(r#"({time}, SetStat(who: "ogre", name: "mana", value: {mana})),"#));
    let played = recipe("A mana phase").fight(10, &script.concat());
    assert_eq!(played.said(), "meditate refreshed");
    let swings = seconds(&played, "swing");
    assert!(swings.contains(&9) && swings.iter().all(|time| !(4..8).contains(time)), "{swings:?}");
}

#[test]
fn a_shield_that_always_comes_down() {
    for (script, time) in
        [("", 11.0), (r#"(7, Reset(npc: "ogre"))"#, 7.0), (r#"(7, Kill(who: "ogre"))"#, 7.0)]
    {
        assert_eq!(
            recipe("A shield that always comes down").fight(12, script).said_at("shield down"),
            [time]
        );
    }
}

#[test]
fn a_mechanic_for_hard_mode() {
    let normal = recipe("A mechanic for hard mode");
    assert_eq!(specials(&normal.fight(12, "")), "");
    assert_eq!(specials(&Recipe { scenario: "tier: Hard", ..normal }.fight(12, "")), "blast:tank");
}

#[test]
fn second_on_threat() {
    assert_eq!(specials(&recipe("Second on threat").fight(8, "")), "bolt:rogue");
    let alone =
        recipe("Second on threat").fight(12, r#"(1, Remove(who: "rogue")), (1, Remove(who: "mage"))"#);
    assert!(!alone.list("ability", "ogre", "phase").contains("cancel"));
}

#[test]
fn a_curse_on_two_who_do_not_have_it() {
    let cursed = specials(
        &recipe("A curse on two who do not have it").fight(14, r#"(1, SetTag(who: "rogue", tag: "cursed"))"#),
    );
    assert!(["bolt:tank bolt:mage", "bolt:mage bolt:tank"].contains(&&*cursed), "{cursed}");
}

#[test]
fn a_knockback_that_sheds_threat() {
    let hits = r#"(0, Damage(from: "tank", to: "ogre", amount: 300)), (0, Damage(from: "rogue", to: "ogre", amount: 270))"#;
    let played = recipe("A knockback that sheds threat").fight(13, hits);
    assert_eq!(played.probe("ogre", 10.0)["target"], "tank");
    assert_eq!(played.probe("ogre", 13.0)["target"], "rogue");
}

#[test]
fn heal_a_friend() {
    let played = recipe("Heal a friend").fight(8, r#"(2, Damage(from: "rogue", to: "pal", amount: 90))"#);
    assert_eq!(specials(&played), "heal:pal heal:pal");
    assert_eq!(played.probe("pal", 8.0)["health"], 70.0);
}

#[test]
fn keep_range() {
    let played = recipe("Keep range").fight(5, "");
    assert!(distance(played.probe("ogre", 5.0), 100.0, 0.0) > 500.0);
    assert!(played.casts().starts_with("bolt:tank bolt:tank"));
}

#[test]
fn get_behind_the_target() {
    // A step toward the ogre turns the tank to face it.
    let played = recipe("Get behind the target").fight(4, r#"(0.5, Move(who: "tank", to: (90, 0, 0)))"#);
    assert_eq!(specials(&played), "cleave:tank");
    assert!(number(&played.probe("ogre", 3.0)["at"][0]) > 190.0);
}

#[test]
fn fire_on_the_ground() {
    let played = recipe("Fire on the ground").fight(15, "");
    assert_eq!(seconds(&played, "blast"), [10, 11, 12]);
    for patch in starts(&played, "blast") {
        assert!(
            [(100.0, 0.0), (0.0, 300.0), (-1000.0, 0.0)].iter().any(|&(x, y)| distance(patch, x, y) <= 300.0)
        );
    }
}

#[test]
fn adds() {
    let played = recipe("Adds").fight(36, r#"(35, Kill(who: "imp#1"))"#);
    assert_eq!(
        Vec::from_iter(played.times("spawn", "").iter().map(|time| time.round() as u32)),
        [10, 10, 20, 20, 35]
    );
}

#[test]
fn avenge_a_packmate() {
    let played = recipe("Avenge a packmate").fight(4, r#"(2, Kill(who: "pal"))"#);
    assert_eq!(played.said(), "avenge:pal");
    assert_eq!(specials(&played), "shield:ogre");
}

#[test]
fn answer_a_greeting() {
    let friendly = Recipe { ogre: r#"faction: "players""#, ..recipe("Answer a greeting") };
    let script =
        ["mage", "tank"].map(|who| format!(r#"(1, Signal(npc: "ogre", signal: "hello", who: "{who}")),"#));
    let played = friendly.play(5, &(String::from(r#"(0, Remove(who: "pal")),"#) + &script.concat()));
    assert_eq!(played.said(), "welcome:mage welcome:tank");
}

#[test]
fn a_line_on_the_pull_and_on_a_kill() {
    let kills = r#"(2, Kill(who: "mage", by: "ogre")), (4, Kill(who: "rogue", by: "ogre"))"#;
    let said = recipe("A line on the pull and on a kill").fight(5, kills).said();
    assert!(["who dares:tank too easy", "who dares:tank next"].contains(&&*said), "{said}");
}

#[test]
fn a_death_burst() {
    let played = recipe("A death burst")
        .fight(30, r#"(2, Kill(who: "ogre")), (4, Probe(who: "rogue")), (4, Probe(who: "mage"))"#);
    assert_eq!(["rogue", "mage"].map(|who| number(&played.probe(who, 4.0)["health"])), [990.0, 1000.0]);
    assert_eq!(played.probe("imp#2", 30.0)["health"], 100.0);
}

#[test]
fn one_tree_for_many_creatures() {
    let plain = recipe("One tree for many creatures");
    assert_eq!(specials(&plain.fight(13, "")), "cleave:tank");
    let caster = Recipe { ogre: r#"with: {"special": "bolt", "every": (2, 3)}"#, ..plain };
    assert!(seconds(&caster.fight(13, ""), "bolt").len() >= 4);
}

/// The players are friends, so that the ogre stays at peace.
const TRUCE: &str = r#"(0, SetFaction(who: "tank", faction: "horde")), (0, SetFaction(who: "rogue", faction: "horde")),
    (0, SetFaction(who: "mage", faction: "horde")),"#;

#[test]
fn march_in_formation() {
    let scenario = r#"spawn_points: [(name: "second", npc: "ogre", at: (-300, 0, 0), pack: "camp")]"#;
    let script = format!(r#"{TRUCE} (1, Move(who: "ogre", to: (2000, 0, 0)))"#);
    let played = Recipe { scenario, ..recipe("March in formation") }.play(8, &script);
    assert!(distance(played.probe("second#1", 8.0), 1700.0, 0.0) < 60.0);
}

#[test]
fn an_ambush() {
    let played = recipe("An ambush").fight(3, "");
    assert_eq!(played.list("spawn", "", "at"), "[900.0,0.0,0.0] [900.0,0.0,0.0]");
    assert_eq!(played.list("target", "imp#1", "target"), "");
}

#[test]
fn a_pet() {
    let script = format!(
        r#"{TRUCE} (1, SetFaction(who: "mage", faction: "players")), (2, Damage(from: "ogre", to: "mage", amount: 1))"#
    );
    assert_eq!(recipe("A pet").play(3, &script).list("target", "imp#1", "target"), "mage");
}

#[test]
fn take_turns() {
    let scenario =
        r#"spawn_points: [(name: "more", npc: "ogre", at: (0, 0, 0), max_instances: 3, pack: "camp")]"#;
    let played = Recipe { scenario, ..recipe("Take turns") }.fight(12, "");
    let mut cleaving = 0;
    let mut most = 0;
    for event in played.all("ability", "").into_iter().filter(|event| event["ability"] == "cleave") {
        cleaving += if event["phase"] == "start" { 1 } else { -1 };
        most = most.max(cleaving);
    }
    assert_eq!(most, 2);
}

#[test]
fn a_rare_in_one_of_several_places() {
    let played = recipe("A rare in one of several places")
        .play(62, r#"(1, Kill(who: "cave#1")), (1, Kill(who: "ruin#1"))"#);
    let times = played.times("spawn", "");
    assert!(times.len() == 2 && times[1] >= 21.0, "{times:?}");
}
