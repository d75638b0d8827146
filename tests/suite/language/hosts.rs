//! What a game's own code can do: its nodes, its reports, the builder, reloads and transfers.

use aggro::prelude::*;
use aggro::{
    Among, EventFilter, NodeBuilder as Node, Pick, Search, Signal, ThreatReason, TreeBuilder, Value,
};
use serde::{Deserialize, Serialize};

use super::{PULL, Scene, branches, once, play_with_saves};
use crate::puppet::*;
use crate::stage::*;

/// Emits its setting, and the second nearest source of threat.
#[derive(Serialize, Deserialize)]
struct Point {
    times: Param<u32>,
}

impl Task for Point {
    const NAME: &str = "Point";
    type State = ();

    fn tick(&self, _: &mut (), cx: &mut Context) -> Status {
        let mut search = Search::among(Among::Threat);
        search.by = Pick::Nearest;
        search.skip = 1;
        let second = cx.find(&search).filter(|&found| Some(found) != cx.target());
        cx.emit(&format!("point:{}:{}", second.is_some(), cx.read(&self.times)).into());
        Status::Running
    }

    fn end(&self, _: &mut (), cx: &mut Context, outcome: Outcome) {
        cx.emit(&format!("{outcome:?}").into());
    }
}

/// Holds from its third asking, and says when its branch starts.
#[derive(Serialize, Deserialize)]
struct Shy;

impl Decorator for Shy {
    const NAME: &str = "Shy";
    type State = u32;

    fn prepare(&self, askings: &mut u32, _: &mut Context) {
        *askings += 1;
    }

    fn holds(&self, askings: &u32, _: &mut Context) -> bool {
        *askings >= 3
    }

    fn branch_started(&self, _: &mut u32, cx: &mut Context) {
        cx.emit(&"entered".into());
    }
}

fn with_own_nodes(scene: &Scene, duration: f64, script: &str) -> String {
    let mut loader = loader(&scene.text(duration, script));
    loader.registry().task::<Point>().decorator::<Shy>();
    play_with_saves(&loader.load().unwrap(), "test").said()
}

#[test]
fn a_game_s_task_takes_keys_and_ranges_and_searches_and_is_aborted_at_the_end_of_a_reaction() {
    let scene = once(r#""x": 4"#, "Succeed")
        .definition(r#"on: [(signal: "go", then: [Point(times: Key("x"))]), (signal: "go", then: [Point(times: (7, 7))])]"#);
    let said = with_own_nodes(&scene, 1.0, &format!(r#"{PULL} (0.5, Signal(npc: "n", signal: "go"))"#));
    assert_eq!(said, "point:true:4 Aborted point:true:7 Aborted");
}

#[test]
fn a_game_s_decorator_hears_of_askings_and_of_entry_and_can_filter_a_search() {
    let guarded = branches("", r#"Sequence(when: [Shy], children: [Emit(name: "x"), Wait(seconds: 9)])"#);
    assert_eq!(with_own_nodes(&guarded, 1.0, ""), "entered x");
    let filter = once(
        r#""x": Actor(None)"#,
        r#"ForEach(key: "x", from: Players, within: 5000, where: [Shy], child: Emit(name: "x", target_key: "x"))"#,
    );
    assert_eq!(with_own_nodes(&filter, 1.0, ""), "x:c");
}

fn emitted(director: &mut Director<u32>) -> Vec<String> {
    let line = |event: aggro::Event<u32>| match event.kind {
        EventKind::Emit { name, target, value, .. } => Some(format!("{name} {target:?} {value:?}")),
        _ => None,
    };
    director.drain_events().filter_map(line).collect()
}

#[test]
fn the_builder_can_say_all_of_it() {
    let tell = Node::new("Emit").with_key("name", "line").with("target_key", "x");
    let each = Node::new("ForEach")
        .with("key", "x")
        .with_nodes("where", [Node::new("CanSee").with("target_key", "x")])
        .child(tell);
    let timed = Node::sequence([Node::new("Finally")
        .child(each)
        .with_nodes("then", [Node::new("Add").with("key", "n").with("by", 1)])])
    .when([Node::new("Every").with("seconds", (0.5, 0.6))])
    .with("interruptible", false);
    let tree = TreeBuilder::new("t", timed)
        .key("x", Value::Actor(None))
        .key("n", Value::Int(0))
        .key("line", Value::Text("hi".into()))
        .key("spell", Value::Ability("club".into()))
        .key("span", Value::Range(1.0, 2.0))
        .keep("n")
        .on(Node::reaction(Signal::Reset, [Node::new("Emit").with("name", "count").with_key("value", "n")]));
    let (mut director, mut host) =
        set_up(loader(r#"Npc(name: "n", extends: "orc", tree: "t")"#).tree(&tree).load().unwrap(), "n");
    director.report_damage(HERO, NPC, 1.0);
    host.run(&mut director, 1.0);
    director.reset(&mut host, NPC);
    host.run(&mut director, 0.1);
    assert_eq!(emitted(&mut director), ["hi Some(1) None", "count None Some(Int(1))"]);
}

/// A host that answers an ability with every kind of report.
struct Chatty;

impl Movement for Chatty {
    type Id = u32;

    fn position(&self, _: u32) -> Option<[f32; 3]> {
        Some([0.0; 3])
    }

    fn start_move(&mut self, _: u32, _: &Move<u32>) -> Progress {
        Progress::Done
    }

    fn stop(&mut self, _: u32) {}

    fn teleport(&mut self, _: u32, _: [f32; 3]) {}
}

impl Abilities for Chatty {
    fn activate(&mut self, npc: u32, _: &Activation<u32>, reports: &mut Reports<u32>) -> Progress {
        reports.add_threat(npc, HERO, 50.0, ThreatReason::Script);
        reports.taunt(npc, 3, 9.0);
        reports.set_key(npc, "n", Value::Int(8));
        reports.signal(npc, "parried", Some(HERO), None);
        Progress::Underway
    }

    fn cancel(&mut self, _: u32, _: Ticket) {}
}

impl Host for Chatty {}

#[test]
fn reports_can_add_threat_taunt_set_keys_and_signal() {
    let content = content(
        r#"Npc(name: "n", extends: "orc", tree: "t"), Tree(name: "t", blackboard: {"n": 0, "by": Actor(None)}, root: PlayAbility(ability: "club"),
        on: [(signal: "parried", who: "by", then: [Emit(name: "ow", target_key: "by", value: Key("n"))])])"#,
    );
    let mut director = Director::new(content, Settings::default()).unwrap();
    director.add_player(HERO, "players").unwrap();
    director.add_player(3, "players").unwrap();
    director.add_npc(&mut Chatty, NPC, "n").unwrap();
    for _ in 0..10 {
        director.tick(&mut Chatty, 0.05);
    }
    assert_eq!(emitted(&mut director), ["ow Some(1) Some(Int(8))"]);
    let npc = director.npc(NPC).unwrap();
    assert_eq!((npc.target(), npc.threat().len()), (Some(3), 2));
}

#[test]
fn someone_whom_the_host_says_cannot_be_sensed_is_lost() {
    let content = content(
        r#"Npc(name: "n", extends: "orc", tree: "t"), Tree(name: "t", blackboard: {"x": Actor(None)}, root: Selector(children: [
        SelectTarget(key: "x", from: Players, within: 900), MoveTo(key: "x"), PlayAbility(ability: "club", target_key: "x")]))"#,
    );
    let (mut director, mut host) = set_up(content, "n");
    host.run(&mut director, 0.5);
    host.unsensed = true;
    host.run(&mut director, 0.5);
    assert_eq!(host.take_calls(), "");
    assert_eq!(director.npc(NPC).unwrap().key("x"), Some(Value::Actor(Some(HERO))));
}

fn keeper(pause: u32) -> aggro::Content {
    content(&format!(
        r#"Npc(name: "n", extends: "orc", tree: "t", with: {{"line": "tick"}}), Tree(name: "t", blackboard: {{"x": Actor(None), "line": ""}},
        root: Selector(children: [
            Sequence(when: [Every(seconds: 3)], children: [Emit(name: Key("line"))]),
            Sequence(when: [InCombatFor(seconds: 4), On(signal: "go", who: "x", expires: 9)], children: [Emit(name: "go", target_key: "x")]),
            Sequence(when: [Cooldown(seconds: 5, name: "slow")], children: [Emit(name: "slow")]),
            Wait(seconds: {pause})]))"#
    ))
}

/// What is emitted in each second from the second one on.
fn by_second(director: &mut Director<u32>, host: &mut Puppet) -> Vec<String> {
    let second = |_| {
        host.run(director, 1.0);
        emitted(director).join(", ")
    };
    (0..5).map(second).collect()
}

#[test]
fn timers_and_waiting_signals_survive_a_reload_and_a_transfer() {
    let start = || {
        let (mut director, mut host) = set_up(keeper(1), "n");
        director.report_damage(HERO, NPC, 1.0);
        director.signal(NPC, "go", Some(HERO), None);
        host.run(&mut director, 1.5);
        emitted(&mut director);
        (director, host)
    };
    let wanted = ["", "tick None None", "go Some(1) None", "slow None None", "tick None None"];
    let (mut director, mut host) = start();
    assert_eq!(by_second(&mut director, &mut host), wanted);

    let (mut director, mut host) = start();
    director.reload(&mut host, keeper(2)).unwrap();
    assert_eq!(by_second(&mut director, &mut host), wanted);

    let (mut director, mut host) = start();
    let transfer = director.hand_over(&mut host, NPC).unwrap();
    let mut settings = Settings::default();
    settings.events = EventFilter::ALL;
    let mut other = Director::new(keeper(1), settings).unwrap();
    other.add_player(HERO, "players").unwrap();
    host.run(&mut other, 100.0);
    other.take_over(&mut host, NPC, &transfer, Some).unwrap();
    assert_eq!(by_second(&mut other, &mut host), wanted);
}
