//! A host's orders as values, and the states of many NPCs side by side.

use aggro::prelude::*;
use aggro::{Control, Error, Order};

use crate::puppet::{HERO, NPC, set_up};
use crate::stage::content;

#[test]
fn an_order_does_what_its_method_does() {
    let (mut by_method, mut first) = set_up(content(""), "orc");
    by_method.report_damage(HERO, NPC, 5.0);
    by_method.multiply_threat(NPC, HERO, 3.0);
    by_method.set_control(NPC, Control::Stunned, 0.5);
    let (mut by_order, mut second) = set_up(content(""), "orc");
    for order in [
        Order::Damage { from: HERO, to: NPC, amount: 5.0 },
        Order::MultiplyThreat { npc: NPC, source: HERO, factor: 3.0 },
        Order::SetControl { npc: NPC, kind: Control::Stunned, seconds: 0.5 },
    ] {
        by_order.apply(&mut second, order).unwrap();
    }
    first.run(&mut by_method, 1.0);
    second.run(&mut by_order, 1.0);
    let events = Vec::from_iter(by_order.drain_events());
    assert!(events.iter().any(|event| matches!(event.kind, EventKind::Threat { amount: 10.0, .. })));
    assert_eq!(Vec::from_iter(by_method.drain_events()), events);
    assert_eq!(first.take_calls(), second.take_calls());
}

#[test]
fn an_order_that_cannot_be_carried_out_says_why() {
    let (mut director, mut host) = set_up(content(""), "orc");
    let set = |npc, key: &str| Order::SetKey { npc, key: key.into(), value: Value::Int(1) };
    assert_eq!(director.apply(&mut host, set(99, "PatrolIndex")), Err(Error::NoSuchNpc));
    assert!(matches!(director.apply(&mut host, set(NPC, "nothing")), Err(Error::UnknownName(_))));
}

#[test]
fn each_npc_keeps_its_own_states_as_slots_are_used_again_by_other_trees() {
    let items = r#"
        Tree(name: "a", root: Sequence(when: [Once], children: [Emit(name: "a")])),
        Tree(name: "b", root: Sequence(children: [
            Wait(seconds: 1),
            Sequence(when: [Once(times: 2)], children: [Emit(name: "b")]),
        ])),
        Npc(name: "a", tree: "a"),
        Npc(name: "b", tree: "b")"#;
    let (mut director, mut host) = set_up(content(items), "deaf");
    for round in 0..3 {
        let ids = 1000 * (round + 1)..1000 * (round + 1) + 150;
        let is_a = |id: u32| (id + round).is_multiple_of(3);
        for id in ids.clone() {
            host.places.insert(id, [0.0; 3]);
            director.add_npc(&mut host, id, if is_a(id) { "a" } else { "b" }).unwrap();
        }
        host.run(&mut director, 5.0);
        let emits = director.drain_events().filter(|event| matches!(event.kind, EventKind::Emit { .. }));
        let speakers = Vec::from_iter(emits.map(|event| event.actor));
        for id in ids {
            let lines = speakers.iter().filter(|&&each| each == id).count();
            assert_eq!(lines, if is_a(id) { 1 } else { 2 }, "NPC {id}");
            director.remove(&mut host, id);
        }
        host.run(&mut director, 30.0);
    }
}
