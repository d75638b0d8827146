//! What content asks for in plain words is no finding, and a game's own nodes are played.

use aggro::testing::Hook;
use aggro::{Command, Context, Data, Reports, Status, Task};

use super::*;
use crate::stage::seeds;

#[test]
fn what_content_asks_for_is_no_finding() {
    for (fight, fields) in [
        (BITE, "leash: (can_leash: false)"),
        (BITE, "leash: (after_fight: Resume)"),
        (BITE, r#"attributes: {"speed": 100}"#),
        ("Flee(distance: 900), Wait(seconds: 2)", ""),
        (r#"PlayAbility(ability: "bite")"#, r#"attributes: {"speed": 0}"#),
        (&format!("Sequence(when: [Once], children: [Wait(seconds: 30)]), {BITE}"), ""),
    ] {
        let findings = playtest(&wolf(fight, fields), seeds(12));
        assert!(findings.is_empty(), "{fight} {fields}{findings:?}");
    }
}

/// Such a wolf can truly be worn down from an island, which it did not ask for.
#[test]
fn wounds_that_outlast_a_reset_are_no_finding_but_where_it_has_no_path() {
    let findings = playtest(&wolf(BITE, "leash: (reset_health: false)"), seeds(20));
    assert!(
        findings.iter().all(|finding| finding.to_string().contains("where it has no path")),
        "{findings}"
    );
}

#[test]
fn a_passive_npc_is_no_finding() {
    let findings = playtest(&wolf(BITE, "stance: Passive"), seeds(12));
    assert!(findings.is_empty(), "{findings}");
}

#[test]
fn a_long_cooldown_is_not_being_stuck() {
    let text = wolf(BITE, "")
        + r#"Scenario(name: "s", duration: 1, abilities: {"bite": (cooldown: 25)}, npcs: [(name: "w", npc: "wolf", at: (0, 0, 0))])"#;
    let findings = playtest(&text, seeds(6));
    assert!(findings.iter().all(|finding| finding.name() != "stuck"), "{findings}");
}

/// A task of the game's own might walk, but an `If` among the children is no such task.
#[test]
fn a_turret_is_not_stuck_whichever_decorator_it_asks() {
    for decorator in ["HasThreat", r#"If("health(Me) > 0")"#] {
        let text = wolf(&format!(r#"Sequence(children: [{decorator}, PlayAbility(ability: "bite")])"#), "")
            + r#"Scenario(name: "s", duration: 1, abilities: {"bite": (range: 200)}, npcs: [(name: "w", npc: "wolf", at: (0, 0, 0))])"#;
        let findings = playtest(&text, 6);
        assert!(findings.iter().all(|finding| finding.name() != "stuck"), "{decorator}{findings:?}");
    }
}

#[derive(serde::Serialize, serde::Deserialize)]
struct SpendMana;

struct Spend;

/// With `REGAINS` false, the game has a mistake: mana never comes back.
#[derive(Default)]
struct Mana<const REGAINS: bool>(Spent);

#[derive(Default)]
struct Spent(f64);

impl Task for SpendMana {
    const NAME: &str = "SpendMana";
    type State = ();

    fn tick(&self, _: &mut (), cx: &mut Context) -> Status {
        if cx.data::<Spent>().is_none_or(|spent| spent.0 >= 3.0) {
            return Status::Failure;
        }
        cx.command(Spend);
        Status::Success
    }
}

impl<const REGAINS: bool> Hook for Mana<REGAINS> {
    fn lend<'a>(&'a self, _: u32, data: &mut Data<'a>) {
        data.offer(&self.0);
    }

    fn command(&mut self, _: u32, _: &Command<u32>, _: &mut Reports<u32>) {
        self.0.0 += 1.0;
    }

    fn tick(&mut self, tick: &mut aggro::testing::Tick) {
        if REGAINS {
            self.0.0 = (self.0.0 - tick.seconds()).max(0.0);
        }
    }
}

#[test]
fn it_plays_a_games_own_nodes_with_its_hook() {
    let mut loader =
        loader(&wolf(r#"Sequence(children: [MoveToTarget, SpendMana, PlayAbility(ability: "bite")])"#, ""));
    loader.registry().task::<SpendMana>();
    let playtest = Playtest::new(&loader.load().unwrap()).seeds(6);
    playtest.clone().hook::<Mana<true>>().assert();
    let findings = playtest.hook::<Mana<false>>().run().unwrap();
    assert_eq!(Vec::from_iter(findings.iter().map(Finding::name)), ["stuck"]);
}

#[test]
fn there_must_be_something_to_play() {
    let content = Content::from_ron(&(wolf(BITE, "") + r#"Scenario(name: "empty", duration: 1)"#)).unwrap();
    let playtest = Playtest::new(&content);
    for (playtest, says) in [
        (playtest.clone().npc("wolv"), "did you mean `wolf`?"),
        (playtest.clone().scenario("emty"), "did you mean `empty`?"),
        (playtest.clone().scenario("empty"), "has no NPC"),
        (playtest.seeds(0), "no seed"),
        (Playtest::new(&Content::default()), "no NPC to play against"),
    ] {
        let error = playtest.run().unwrap_err().to_string();
        assert!(error.contains(says), "{error}");
    }
}

#[test]
fn extreme_numbers_neither_hang_it_nor_make_a_scenario_that_will_not_load() {
    for (fields, scenario, at) in [
        (r#"attributes: {"health": 1e308, "speed": 1e30}, leash: (radius: 1e30)"#, "step: 1e-6", "0"),
        (r#"attributes: {"health": 0}, leash: (radius: 0)"#, "step: 86400", "0"),
        ("think_interval: 86400", "units_per_metre: 1e6", "1e9"),
        ("", "units_per_metre: 2e-6, seed: 18446744073709551615", "0"),
    ] {
        let text = wolf(BITE, fields)
            + &format!(
                r#"Scenario(name: "s", duration: 1, {scenario}, npcs: [(name: "tank", npc: "wolf", at: ({at}, 0, 0))])"#
            );
        let findings = playtest(&text, 3);
        assert_eq!(findings.runs(), 3);
        findings.iter().for_each(|finding| assert_fails_again(&loader(&text), finding));
    }
}
