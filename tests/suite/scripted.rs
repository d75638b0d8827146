//! Nodes that are registered at run time, from a manifest and closures.

use aggro::{Content, Loader, Manifest, NodeKind, Registry, Setting, SettingKind, Status, Value, ValueKind};

use crate::language::play_with_saves;
use crate::stage::loader;

fn register(registry: &mut Registry) {
    let count = Manifest::new("Count", "Succeeds after so many thinks.")
        .with(Setting::new("to", SettingKind::Whole).or("3").within(1.0..=9.0))
        .with(Setting::new("mood", SettingKind::Choice(vec!["Calm".into(), "Cross".into()])).or("Calm"));
    let tick = |call: &mut aggro::Call, cx: &mut aggro::Context| {
        call.state.push(Value::Bool(true));
        let is_done = call.value(0, cx) == Some(Value::Int(call.state.len() as i64));
        if is_done { Status::Success } else { Status::Running }
    };
    registry
        .task_from(count, tick, |call, cx, outcome| {
            let Some(Value::Text(mood)) = call.value(1, cx) else { return };
            cx.emit(&format!("{mood}-{}-{outcome:?}", call.state.len()).into());
        })
        .unwrap();
    let key = || Setting::new("key", SettingKind::Key(Some(ValueKind::Int)));
    registry
        .service_from(Manifest::new("Tally", "Counts its runs.").with(key()), |call, cx| {
            call.state.push(Value::Bool(true));
            cx.set(call.key(0).unwrap(), Value::Int(call.state.len() as i64));
        })
        .unwrap();
    registry
        .decorator_from(Manifest::new("IsNine", "Holds at 9.").with(key()), |call, cx| {
            call.value(0, cx) == Some(Value::Int(9))
        })
        .unwrap();
}

fn load(root: &str) -> Result<Content, String> {
    let mut loader = loader(&format!(
        r#"Tree(name: "own", blackboard: {{"runs": Int(0), "goal": Int(2), "word": Text("")}}, root: {root}),
        Npc(name: "n", tree: "own"),
        Scenario(name: "test", duration: 2, npcs: [(name: "n", npc: "n", at: (0, 0, 0))])"#
    ));
    register(loader.registry());
    loader.load().map_err(|mistakes| mistakes.to_string())
}

#[test]
fn all_three_kinds_run_on_both_engines_and_keep_their_states_through_saves() {
    let content = load(
        r#"Selector(services: [Tally(key: "runs")], children: [
            Sequence(when: [IsNine(key: "runs")], interruptible: false, children: [Emit(name: "nine"), Wait(seconds: 9)]),
            Sequence(children: [Count, Count(to: Key("goal"), mood: Cross), Count(to: 9)]),
        ])"#,
    );
    let said = play_with_saves(&content.unwrap(), "test").said();
    assert_eq!(said, "Calm-3-Success Cross-2-Success Calm-5-Aborted nine");
}

#[test]
fn content_is_checked_against_the_manifest() {
    for (root, wanted) in [
        ("Count(to: 12)", "`to`"),
        ("Count(too: 2)", "did you mean `to`"),
        ("Count(mood: Cros)", "did you mean `Cross`"),
        ("IsNine", "`key`"),
        (r#"IsNine(key: "word")"#, "Int"),
    ] {
        let told = load(root).unwrap_err();
        assert!(told.contains(wanted), "{root}: {told}");
    }
}

#[test]
fn a_bad_manifest_is_refused() {
    let number = || Setting::new("n", SettingKind::Number);
    for (settings, wanted) in [
        (vec![number(), number()], "taken"),
        (vec![number().or("\"text\"")], "setting `n`"),
        (vec![number().or("5").within(0.0..1.0)], "setting `n`"),
        (vec![Setting::new("n", SettingKind::Children)], "another kind"),
    ] {
        let manifest = settings.into_iter().fold(Manifest::new("Bad", ""), Manifest::with);
        let told = Loader::new().registry().service_from(manifest, |_, _| {}).map(drop).unwrap_err();
        assert!(told.to_string().contains(wanted), "{told}");
    }
}

#[test]
fn a_built_in_node_s_manifest_has_its_types_defaults_and_bounds() {
    let manifests = Vec::from_iter(Registry::default().manifests());
    let find = |name: &str| manifests.iter().find(|each| each.name == name).unwrap();
    let probability = find("Chance").setting("probability").unwrap();
    assert_eq!(find("Chance").kind, NodeKind::Decorator);
    assert_eq!(
        (&probability.kind, probability.min, probability.max),
        (&SettingKind::Number, Some(0.0), Some(1.0))
    );
    assert_eq!(find("Patrol").setting("wait_max").unwrap().default.as_deref(), Some("5"));
}
