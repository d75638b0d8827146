//! The tree language: composites, guards, services, wrappers and subtrees.

use aggro::testing::Sandbox;
use aggro::{Engine, NodeBuilder as Node, Status, TreeBuilder, Value};

use crate::stage::*;

const ON_OFF: &str =
    r#"(1, SetKey(npc: "n", key: "on", value: true)), (2, SetKey(npc: "n", key: "on", value: false))"#;

#[test]
fn each_abort_mode_observes_what_it_says() {
    for (mode, emits, causes) in [
        ("Never", "low", vec![]),
        ("Own", "low", vec![]),
        ("LowerPriority", "low high", vec!["up took over"]),
        ("Both", "low high low", vec!["up took over", r#"Check(key: "on") turned false"#]),
    ] {
        let root = format!(
            r#"Selector(children: [
            Sequence(name: "up", when: [Check(key: "on")], abort: {mode}, children: [Emit(name: "high"), Wait(seconds: 9)]),
            Sequence(children: [Emit(name: "low"), Wait(seconds: 9)])])"#
        );
        let played = tree(&format!(r#"blackboard: {{"on": false}}, root: {root}"#), 3.0, ON_OFF);
        assert_eq!((played.emits().as_str(), played.abort_causes()), (emits, causes), "{mode}");
        let started_on = tree(&format!(r#"blackboard: {{"on": true}}, root: {root}"#), 3.0, ON_OFF);
        assert_eq!(
            started_on.emits(),
            if matches!(mode, "Own" | "Both") { "high low" } else { "high" },
            "{mode}"
        );
    }
}

#[test]
fn a_branch_that_fails_at_once_or_loses_its_roll_aborts_nothing() {
    for (high, aborts) in [
        (r#"Sequence(when: [Check(key: "on")], children: [FindThreatTarget])"#, 0),
        (r#"Sequence(when: [Chance(probability: 0), Check(key: "on")], children: [Emit(name: "x")])"#, 0),
        (
            r#"Sequence(when: [Chance(probability: 1), Check(key: "on")], children: [Emit(name: "x"), Wait(seconds: 0.1), Fail])"#,
            1,
        ),
        (
            r#"ForceFailure(child: Timeout(seconds: 5, child: Sequence(when: [Check(key: "on")], children: [FindThreatTarget])))"#,
            0,
        ),
    ] {
        let fields =
            format!(r#"blackboard: {{"on": false}}, root: Selector(children: [{high}, Wait(seconds: 9)])"#);
        assert_eq!(tree(&fields, 3.0, ON_OFF).abort_causes().len(), aborts, "{high}");
    }
}

#[test]
fn a_root_that_ends_at_once_waits_and_one_that_was_running_starts_again_at_once() {
    assert_eq!(tree(r#"root: Emit(name: "x")"#, 1.0, "").times("emit", "n"), [0.05, 0.25, 0.45, 0.65, 0.85]);
    let waits = tree(r#"root: Sequence(children: [Emit(name: "x"), Wait(seconds: 0.4)])"#, 1.0, "");
    assert_eq!(waits.times("emit", "n"), [0.05, 0.45, 0.85]);
}

/// Runs a node once, and emits how it ended.
fn outcome_of(node: &str) -> Played {
    let then = |name| format!(r#"Emit(name: "{name}"), Wait(seconds: 99)"#);
    let children =
        format!("Sequence(children: [{node}, {}]), Sequence(children: [{}])", then("yes"), then("no"));
    tree(&format!("root: Selector(children: [{children}])"), 4.0, "")
}

#[test]
fn parallels_and_wrappers_end_as_they_say_and_abort_what_is_left() {
    let both = "children: [Invert(child: Wait(seconds: 1)), Wait(seconds: 2)]";
    for (node, emits, time, waits) in [
        (format!("Parallel({both})"), "no", 1.05, "start start success abort start"),
        (format!("Parallel(until: AnySucceeds, {both})"), "yes", 2.05, "start start success success start"),
        (format!("Parallel(until: FirstEnds, {both})"), "no", 1.05, "start start success abort start"),
        (
            r#"Parallel(children: [Emit(name: "once"), Wait(seconds: 1)])"#.into(),
            "once yes",
            1.05,
            "start success start",
        ),
        ("Timeout(seconds: 1, child: Wait(seconds: 2))".into(), "no", 1.05, "start abort start"),
        ("Timeout(seconds: 1, child: Wait(seconds: 1))".into(), "yes", 1.05, "start success start"),
        (r#"Repeat(times: 3, child: Emit(name: "r"))"#.into(), "r r r yes", 0.45, "start"),
        ("Repeat(child: HasThreat)".into(), "no", 0.05, "start"),
        ("Retry(times: 2, child: HasThreat)".into(), "no", 0.25, "start"),
        ("Retry(child: Not(HasThreat))".into(), "yes", 0.05, "start"),
        ("ForceSuccess(child: HasThreat)".into(), "yes", 0.05, "start"),
        ("ForceFailure(child: Any([HasThreat, Not(IsLeashing)]))".into(), "no", 0.05, "start"),
    ] {
        let played = outcome_of(&node);
        assert_eq!(
            (played.emits(), played.times("emit", "n").pop(), played.phases("Wait")),
            (emits.into(), Some(time), waits.into()),
            "{node}"
        );
    }
}

#[test]
fn a_random_selector_follows_its_weights_and_tries_each_child_once() {
    let played = tree(
        r#"root: RandomSelector(weights: [3, 1, 0], children: [Emit(name: "a"), Emit(name: "b"), Emit(name: "c")])"#,
        200.0,
        "",
    );
    assert_near(played.emits().matches('a').count() as f64, 750.0, 45.0);
    assert!(!played.emits().contains('c'));
    let failing = outcome_of(
        r#"RandomSelector(children: [Invert(child: Emit(name: "a")), Invert(child: Emit(name: "b"))])"#,
    );
    assert!(["a b no", "b a no"].contains(&&*failing.emits()));
}

#[test]
fn subtrees_bind_keys_and_keep_the_rest_private_to_each_use() {
    let items = r#"
        Tree(name: "mark", blackboard: {"out": Int(0), "wide": Bool(false), "own": Int(0)}, root: Sequence(children: [
            Check(key: "own", equals: 0), Set(key: "own", value: 1),
            Selector(children: [Sequence(when: [Check(key: "wide")], children: [Set(key: "out", value: 9)]), Set(key: "out", value: 1)]),
        ])),
        Tree(name: "own", blackboard: {"x": Int(0), "y": Int(0)}, root: Sequence(children: [
            Subtree(tree: "mark", with: {"out": Key("x")}), Subtree(tree: "mark", with: {"out": "y", "wide": true}), Wait(seconds: 9),
        ])),
        Npc(name: "n", tree: "own")"#;
    let mut sandbox = Sandbox::new(&content(items)).unwrap();
    let npc = sandbox.add_npc("n", "n", [0.0; 3]).unwrap().run_for(1.0).npc("n").unwrap();
    assert_eq!(
        ["x", "y", "mark/own", "mark#2/own"].map(|key| npc.key(key)),
        [1, 9, 1, 1].map(|int| Some(Value::Int(int)))
    );
}

#[test]
fn a_service_as_frequent_as_the_think_never_misses_one_at_any_tick_rate() {
    let content = content(
        r#"
        Tree(name: "count", root: Sequence(services: [UpdateThreat], children: [Emit(name: "think")])),
        Tree(name: "slow", root: Sequence(services: [UpdateThreat(interval: 1)], children: [Emit(name: "think")])),
        Npc(name: "count", extends: "scout", tree: "count", threat: (decay: Off, proximity_cap: 1000)),
        Npc(name: "slow", extends: "count", tree: "slow")"#,
    );
    for rate in [7.0, 20.0, 30.0, 144.0] {
        let mut sandbox =
            Sandbox::with_options(&content, None, options(|options| options.step = Some(1.0 / rate)))
                .unwrap();
        sandbox.add_player("a", [100.0, 0.0, 0.0]).unwrap().add_npc("n", "count", [0.0; 3]).unwrap();
        let played = Played(events(sandbox.add_npc("slow", "slow", [0.0; 3]).unwrap().run_for(10.0)));
        assert_eq!(played.all("emit", "n").len(), 50, "{rate}");
        assert_eq!(
            ["n", "slow"].map(|npc| sandbox.npc(npc).unwrap().threat()[0].value),
            [50.0, 10.0],
            "{rate}"
        );
    }
}

#[test]
fn a_tree_built_in_rust_meets_the_same_checks_and_fakes_replace_its_tasks() {
    let root = |seconds| {
        Node::selector([
            Node::new("Dig").with("depth", 3),
            Node::new("Wait").with("seconds", seconds),
            Node::new("Despawn"),
        ])
    };
    let load = |seconds: f64| {
        let mut loader = loader(r#"Npc(name: "mole", tree: "mole")"#);
        loader.registry().fake("Dig", [Status::Running, Status::Success, Status::Failure]);
        loader.tree(&TreeBuilder::new("mole", root(seconds))).load()
    };
    assert!(load(-1.0).unwrap_err().to_string().contains("`seconds` is out of range"));
    let mut sandbox = Sandbox::new(&load(9.0).unwrap()).unwrap();
    let played = Played(events(sandbox.add_npc("n", "mole", [0.0; 3]).unwrap().run_for(1.0)));
    assert_eq!(played.phases("Dig"), "start success start failure");
    assert_eq!(sandbox.unreached(), "mole: Despawn at <tree mole>:4:1\n");
}

#[test]
fn a_bonsai_behaviour_runs_as_a_task_and_cannot_hang_or_panic() {
    use aggro::bonsai_bt::{Action, Behavior, Sequence, Wait, WaitForever, While};
    let load = |behavior: Behavior<&'static str>| {
        let mut loader = loader(
            r#"Tree(name: "own", root: Old), Npc(name: "n", tree: "own"),
            Scenario(name: "test", duration: 1.2, npcs: [(name: "n", npc: "n", at: (0, 0, 0))])"#,
        );
        loader.registry().behavior("Old", behavior, (), |args, (), cx| {
            cx.emit(&(*args.action).into());
            (Status::Success, args.dt)
        });
        loader.load()
    };
    let played = play_content(&load(Sequence(vec![Action("a"), Wait(0.9), Action("b")])).unwrap(), "test");
    assert_eq!((played.emits(), played.times("emit", "n")), ("a b a".into(), vec![0.0, 1.0, 1.0]));
    assert_eq!(
        play_content(&load(While(Box::new(WaitForever), vec![Action("a")])).unwrap(), "test").phases("Old"),
        "start"
    );
    assert!(load(Sequence(vec![])).unwrap_err().to_string().contains("empty"));
}

#[test]
fn sixty_four_levels_run_on_a_two_mebibyte_stack() {
    let levels = [
        "Selector(children: [Sequence(when: [HasThreat], children: [Despawn]), @])",
        "Timeout(seconds: 1, child: @)",
        "RandomSelector(children: [@])",
    ];
    let run = move || {
        for (level, engine) in
            levels.into_iter().flat_map(|level| [(level, Engine::Flat), (level, Engine::Bonsai)])
        {
            let depth = if level.starts_with("Selector") { 62 } else { 63 };
            let root =
                (0..depth).fold("Wait(seconds: 0.3)".to_owned(), |inner, _| level.replace('@', &inner));
            let content =
                content(&format!(r#"Tree(name: "deep", root: {root}), Npc(name: "n", tree: "deep")"#));
            let mut sandbox =
                Sandbox::with_options(&content, None, options(|options| options.engine = engine)).unwrap();
            let played = Played(events(
                sandbox.add_npc("n", "n", [0.0; 3]).unwrap().run_for(0.5).apply(r#"Kill(who: "n")"#).unwrap(),
            ));
            assert_eq!(played.phases("Wait"), "start success start abort");
        }
    };
    std::thread::Builder::new().stack_size(2 << 20).spawn(run).unwrap().join().unwrap();
}
