//! A game's own logic in the sandbox, and the trace for any other host.

use std::collections::BTreeMap;

use aggro::prelude::*;
use aggro::testing::{Hook, Options, Sandbox, Suite, Tick, Trace};
use aggro::{Command, Data, Loadout};
use serde::{Deserialize, Serialize};

use crate::puppet::{self, HERO, NPC};
use crate::stage::*;

#[derive(Serialize, Deserialize)]
struct Mana(f64);
struct Focus;

#[derive(Serialize, Deserialize)]
struct Meditate;

impl Task for Meditate {
    const NAME: &str = "Meditate";
    type State = ();

    fn tick(&self, _: &mut (), cx: &mut Context) -> Status {
        if cx.data::<Mana>().is_some_and(|mana| mana.0 >= 30.0) {
            return Status::Success;
        }
        cx.command(Focus);
        Status::Running
    }
}

/// Focusing gives 10 mana, and a bolt costs 30 and burns its caster.
#[derive(Default, Serialize, Deserialize)]
struct Magic {
    mana: BTreeMap<u32, Mana>,
    burned: Vec<u32>,
}

impl Hook for Magic {
    fn equip(&mut self, npc: u32, loadout: &Loadout) {
        self.mana.entry(npc).or_insert(Mana(loadout.attribute("mana").unwrap()));
    }

    fn lend<'a>(&'a self, actor: u32, data: &mut Data<'a>) {
        data.offer_with(|| self.mana.get(&actor));
    }

    fn command(&mut self, npc: u32, command: &Command<u32>, _: &mut Reports<u32>) {
        if command.get::<Focus>().is_some() {
            self.mana.get_mut(&npc).unwrap().0 += 10.0;
        }
    }

    fn cast(&mut self, npc: u32, _: &Ability) {
        self.mana.get_mut(&npc).unwrap().0 -= 30.0;
        self.burned.push(npc);
    }

    fn tick(&mut self, tick: &mut Tick) {
        for npc in self.burned.drain(..) {
            let amount = 100.0 * tick.seconds();
            tick.apply(format!(r#"Damage(from: "a", to: {:?}, amount: {amount})"#, tick.name(npc)));
        }
    }

    fn save(&self) -> Option<String> {
        serde_json::to_string(self).ok()
    }

    fn restore(&mut self, saved: &str) -> Result<(), Box<dyn std::error::Error>> {
        *self = serde_json::from_str(saved)?;
        Ok(())
    }
}

/// It starts with 20 mana, so its first bolt takes one focus and its second three.
const MAGE: &str = r#"[
    Tree(name: "mage", root: Sequence(children: [Meditate, PlayAbility(ability: "bolt")])),
    Npc(name: "mage", tree: "mage", abilities: ["bolt"], attributes: {"mana": 20}),
    Scenario(name: "s", duration: 2.5, actors: [(name: "a", at: (500, 0, 0))],
        npcs: [(name: "m", npc: "mage", at: (0, 0, 0))],
        script: [
            (0, Damage(from: "a", to: "m", amount: 10)),
            (2.5, ExpectEvents(event: "command", npc: "m", name: "Focus", at_least: 4, at_most: 4)),
            (2.5, ExpectEvents(event: "ability", phase: "start", at_least: 2, at_most: 2)),
            (2.5, Expect(npc: "m", health_above: 79, health_below: 81)),
        ]),
]"#;

fn mage() -> Content {
    let mut loader = Loader::new();
    loader.registry().task::<Meditate>();
    loader.text("mage.ron", MAGE).load().unwrap()
}

fn hooked<H: Hook + Default>() -> Options {
    let mut options = Options::default();
    options.hook::<H>();
    options
}

#[test]
fn a_mage_gains_and_spends_mana_with_the_hook_and_meditates_for_ever_without() {
    Suite::new(&mage()).hook::<Magic>().seeds(4).assert();
    assert!(Suite::new(&mage()).run().unwrap().to_string().contains("FAILED  s: 3 of 3"));
}

#[test]
fn a_hook_is_saved_or_else_the_save_is_refused() {
    let start = |options| Sandbox::with_options(&mage(), Some("s"), options).unwrap();
    let mut first = start(hooked::<Magic>());
    let before = first.run_until(1.5).drain_trace();
    let save = first.save().unwrap();
    let after = Sandbox::resume(&mage(), &save, hooked::<Magic>()).unwrap().play().drain_trace();
    assert_eq!(before + &after, start(hooked::<Magic>()).play().trace());
    assert!(Sandbox::resume(&mage(), &save, Options::default()).unwrap_err().to_string().contains("hook"));

    #[derive(Default)]
    struct Forgetful;
    impl Hook for Forgetful {}
    assert!(start(hooked::<Forgetful>()).save().unwrap_err().to_string().contains("Hook::save"));
}

#[cfg(feature = "cli")]
#[test]
fn the_commands_play_the_hook() {
    use std::process::ExitCode;

    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("mage.ron"), MAGE).unwrap();
    let page = folder.path().join("page.html");
    let [content, html] = [folder.path(), &page].map(|path| path.to_str().unwrap());
    let mut cli = aggro::cli::Cli::new();
    cli.registry().task::<Meditate>();
    for is_hooked in [false, true] {
        assert_eq!(cli.run_from(["game", "test", content]) == ExitCode::SUCCESS, is_hooked);
        assert_eq!(
            cli.run_from(["game", "sweep", content, "--seeds", "2", "--html", html]),
            ExitCode::SUCCESS
        );
        assert_eq!(std::fs::read_to_string(&page).unwrap().contains("An expectation fails"), !is_hooked);
        cli.hook::<Magic>();
    }
}

#[test]
fn any_host_gets_the_readable_trace() {
    let (mut director, mut host) = puppet::set_up(content(""), "orc");
    let mut trace = Trace::new();
    director.report_damage(HERO, NPC, 10.0);
    trace.remark(director.now(), "the hero strikes");
    host.run(&mut director, 1.0);
    for event in director.drain_events() {
        trace.note(&event, |id| if id == HERO { "hero".into() } else { "the_old_orc".into() });
    }
    insta::assert_snapshot!(trace);
}
