//! Slips that have no right reading load, with a warning that gives the nearest name.

use aggro::testing::Suite;
use aggro::{Content, Context, Loader, Status, Task};

fn told(content: &Content) -> String {
    content.warnings().iter().map(|each| format!("{} | {}\n", each.message, each.cure)).collect()
}

/// Each line is content, and then after `=>` what its one warning says, or nothing if it must have none.
#[track_caller]
fn check(cases: &str, around: impl Fn(&str) -> String) {
    for line in cases.trim().lines() {
        let (text, says) = line.split_once(" =>").unwrap();
        let told = told(&Content::from_ron(&around(text)).unwrap());
        let count = usize::from(!says.is_empty());
        assert!(told.contains(says.trim()) && told.lines().count() == count, "{line}\n{told}");
    }
}

fn tree(fields: &str) -> String {
    format!(r#"[Npc(name: "n", kind: "tower"), Tree(name: "t", blackboard: {{"x": Actor(None)}}, {fields})]"#)
}

#[test]
fn a_kind_that_no_definition_has() {
    let cases = r#"
        Hero, Kind("towr") => the kind `towr` | did you mean `tower`?
        Kind("tower") =>"#;
    check(cases, |list| {
        tree(&format!("root: Sequence(services: [UpdateSight(priorities: [{list}])], children: [Patrol])"))
    });
}

#[test]
fn a_signal_or_a_faction_that_is_named_once_and_is_near_another() {
    let cases = r#"
        alram alarm => `alram` is named only here | did you mean `alarm`?
        Alarm alarm => did you mean `alarm`?
        wolfs wolves => did you mean `wolves`?
        wave1 wave2 =>
        gate_east gate_west =>
        cats rats =>
        red ram =>"#;
    let pair = |names: &str| names.trim().split_once(' ').map(|(a, b)| (a.to_owned(), b.to_owned())).unwrap();
    check(cases, |names| {
        let (once, twice) = pair(names);
        tree(&format!(
            r#"on: [(signal: "{once}", then: [Succeed])],
            root: Sequence(when: [On(signal: "{twice}")], children: [Send(to: Pack, signal: "{twice}")])"#
        ))
    });
    check(cases, |names| {
        let (once, twice) = pair(names);
        format!(
            r#"[Npc(name: "a", faction: "{twice}"), Npc(name: "b", faction: "{twice}"),
            Factions(neutral: [("{once}", "players")])]"#
        )
    });
    let cases = r#"
        Npc(name: "n", faction: "player") => did you mean `players`?
        Npc(name: "n", on: [(signal: "died", then: [Succeed])]) => did you mean `Died`, with no quotes?
        Npc(name: "n", on: [(signal: "engage", then: [Succeed])]) =>"#;
    check(cases, str::to_owned);
}

#[test]
fn a_found_whose_key_nothing_reads() {
    let cases = r#"
        FaceTarget => `Found` writes the key `x`, and nothing reads it
        SelectTarget(key: Some("x")), Emit(name: "x") => nothing reads it
        FaceTarget(target_key: "x") =>
        Emit(name: "e", value: Expr("distance(Me,x)")) =>
        If("health(x) < 1") =>
        Send(to: Key("x"), signal: "hello") =>
        Send(to: Pack, signal: "hello", who: "x") =>
        MoveTo(key: Some("x")) =>"#;
    check(cases, |nodes| tree(&format!(r#"root: Sequence(when: [Found(key: "x")], children: [{nodes}])"#)));
    let cases = r#"
        Tree(name: "other", blackboard: {"x": Actor(None)}, root: Sequence(children: [SelectTarget(key: "x"), MoveTo(key: "x")])) => nothing reads it
        Tree(name: "caller", blackboard: {"y": Actor(None)}, root: Subtree(tree: "t", with: {"x": Key("y")})) =>
        Npc(name: "d", tree: "t", on: [(signal: Died, then: [Emit(name: "e", target_key: "x")])]) =>"#;
    check(cases, |item| tree(r#"root: Found(key: "x")"#) + item);
    let cases = r#"
        Not(Found(key: "x")) =>
        SelectTarget(where: [Found(key: "x", around_key: "TargetActor")]) =>"#;
    check(cases, |node| tree(&format!("root: {node}")));
}

#[test]
fn a_timer_or_a_chance_that_guards_nothing() {
    let cases = r#"
        Parallel(children: [Every(seconds: 1), Patrol]) => as a child of `Parallel`, this `Every` guards nothing
        Repeat(child: Chance(probability: 0.5)) => as a child of `Repeat`, this `Chance`
        Sequence(children: [Chance(probability: 0.5), Patrol]) =>
        Parallel(when: [Every(seconds: 1)], children: [Patrol]) =>"#;
    check(cases, |root| tree(&format!("root: {root}")));
}

#[test]
fn reactions_that_send_each_others_signals_for_ever() {
    let cases = r#"
        (signal: "a", then: [Send(to: Friends(900), signal: "a")]) => pass the signal "a" round for ever
        (signal: "a", then: [Send(to: Summons, signal: "b")]), (signal: "b", then: [Send(to: Key("Owner"), signal: "a")]) => for ever
        (signal: "a", when: [HasThreat], then: [Subtree(tree: "pass")]) => for ever
        (signal: "a", then: [Send(to: Pack, signal: "b")]), (signal: "b", then: [Succeed]) =>
        (signal: "a", then: [Send(to: Summons, signal: "a")]) =>
        (signal: "a", when: [Cooldown(seconds: 5)], then: [Send(to: Pack, signal: "a")]) =>"#;
    check(cases, |on| {
        tree(&format!("root: Patrol, on: [{on}]"))
            + r#"Tree(name: "pass", root: Send(to: Pack, signal: "a"))"#
    });
}

fn expecting(fields: &str, node: &str) -> String {
    format!(
        r#"[Tree(name: "t", blackboard: {{"foe": Actor(None), "line": Text("hello")}}, on: [(signal: "alarm", then: [Succeed])],
            root: Sequence(name: "rage", when: [HasThreat], children: [
                SelectTarget(key: "foe"), Emit(name: "roar"), {node}])),
        Npc(name: "wolf", tree: "t", class: "Hound"),
        Scenario(name: "s", duration: 1, npcs: [(name: "w", npc: "wolf", at: (0, 0, 0))],
            script: [(0, Wake(npc: "w")), (1, ExpectEvents({fields}, at_most: 9))])]"#
    )
}

#[test]
fn an_expected_name_that_nothing_can_give_is_told_and_fails_its_test() {
    for (event, right, wrong) in [
        ("emit", "roar", "raor"),
        ("emit", "hello", "helo"),
        ("signal", "alarm", "alram"),
        ("signal_dropped", "alarm", "alram"),
        ("branch", "rage", "rag"),
        ("pick", "foe", "fo"),
        ("spawn", "wolf", "wolv"),
        ("spawn", "Hound", "Hund"),
        ("leash", "Distance", "distance"),
        ("target", "Overtaken", "Overtake"),
        ("threat", "Healing", "Heal"),
        ("warning", "searches", "search"),
        ("refused", "out of range", "out of rang"),
        ("state_lost", "SelectTarget", "Selecttarget"),
        ("step", r#"Wake(npc: "w")"#, r#"Wake(npc: "x")"#),
    ] {
        let load = |name: &str| {
            let fields = format!("event: {event:?}, name: {name:?}");
            Content::from_ron(&expecting(&fields, r#"Emit(name: Key("line"))"#)).unwrap()
        };
        assert_eq!(told(&load(right)), "");
        Suite::new(&load(right)).assert();
        let says = format!(
            "nothing can give the event `{event}` with the name `{wrong}` | did you mean `{right}`?\n"
        );
        assert_eq!(told(&load(wrong)), says);
        let report = Suite::new(&load(wrong)).run().unwrap();
        assert!(!report.passed() && report.to_string().contains("which nothing gives"), "{report}");
    }
    let cases = r#"
        event: "death", name: "w" => for an actor write `npc`
        event: "emit", name: "hello" => use one of `roar`
        event: "command", name: "Howl" => add what gives that event"#;
    check(cases, |fields| expecting(fields, ""));
}

#[test]
fn a_games_own_node_may_give_any_emit_or_command() {
    #[derive(serde::Serialize, serde::Deserialize)]
    struct Howl;

    impl Task for Howl {
        const NAME: &str = "Howl";
        type State = ();

        fn tick(&self, _: &mut (), _: &mut Context) -> Status {
            Status::Success
        }
    }

    for event in ["emit", "command"] {
        let mut loader = Loader::new();
        loader.registry().task::<Howl>();
        let text = expecting(&format!(r#"event: "{event}", name: "any""#), "Howl");
        let content = loader.text("a.ron", text).load().unwrap();
        assert_eq!(told(&content), "");
        Suite::new(&content).assert();
    }
}
