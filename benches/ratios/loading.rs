//! Many definitions over a few trees, each with starting values of its own.

use std::time::Instant;

use aggro::Loader;

use super::heap;

const TREES: usize = 20;

pub struct Load {
    pub text_bytes: usize,
    pub seconds: f64,
    pub held_bytes: isize,
    pub allocations: u64,
}

/// Every second definition extends the one before it, and every tenth has a reaction of its own.
fn text(definitions: usize) -> String {
    let mut text = String::from("[\n");
    for tree in 0..TREES {
        text += &format!(
            r#"Tree(name: "tree {tree}", blackboard: {{"special": Ability("swing"), "every": Range(8, 12)}},
            root: Selector(services: [UpdateThreat, CheckLeash], children: [
                Sequence(when: [IsLeashing], children: [ReturnToSpawn]),
                Sequence(when: [HasThreat, Every(seconds: Key("every"))], children: [PlayAbility(ability: Key("special"))]),
                Sequence(when: [HasThreat], children: [MoveToTarget, PlayAbility(ability: "swing")]),
                Patrol,
            ])),"#
        );
    }
    for index in 0..definitions {
        let base = match index % 2 {
            0 => format!(r#"tree: "tree {}""#, index / 2 % TREES),
            _ => format!(r#"extends: "npc {:05}""#, index - 1),
        };
        let on = match index % 10 {
            9 => format!(r#"on: [(signal: Died, then: [Emit(name: "line {index:05}")])]"#),
            _ => String::new(),
        };
        text += &format!(
            r#"Npc(name: "npc {index:05}", {base}, abilities: ["swing", "spell {index:05}"], attributes: {{"health": 100}},
            with: {{"special": "spell {index:05}", "every": (4, 6)}}, {on}),"#
        );
    }
    text + "]"
}

pub fn load(definitions: usize) -> Load {
    let text = text(definitions);
    let before = heap::usage();
    let start = Instant::now();
    let content = Loader::new().text("many.ron", &text).load().expect("valid content");
    let seconds = start.elapsed().as_secs_f64();
    let after = heap::usage();
    assert_eq!((content.trees().len(), content.definitions().len()), (TREES, definitions));
    assert_eq!(content.warnings().to_string(), "");
    Load {
        text_bytes: text.len(),
        seconds,
        held_bytes: after.bytes - before.bytes,
        allocations: after.allocations - before.allocations,
    }
}
