//! Keeping what you have: a hand-built bonsai `Behavior` as one task of a RON tree.

use aggro::Loader;
use aggro::bonsai_bt::{Action, Sequence, Success, Wait};
use aggro::testing::Sandbox;

#[derive(Clone)]
enum Step {
    Bow,
    Spin,
}

const CONTENT: &str = r#"[
    Tree(name: "jester", root: Sequence(children: [Dance, Wait(seconds: 10)])),
    Npc(name: "jester", tree: "jester"),
]"#;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let dance =
        Sequence(vec![Action(Step::Bow), Wait(1.0), Action(Step::Spin), Wait(0.5), Action(Step::Bow)]);
    let (bow, spin) = ("bow".into(), "spin".into());

    let mut loader = Loader::new();
    loader.registry().behavior("Dance", dance, (), move |args, _blackboard, cx| {
        cx.emit(match args.action {
            Step::Bow => &bow,
            Step::Spin => &spin,
        });
        (Success, args.dt)
    });

    let mut sandbox = Sandbox::new(&loader.text("jester.ron", CONTENT).load()?)?;
    print!("{}", sandbox.add_npc("feste", "jester", [0.0; 3])?.run_for(3.0).trace());
    Ok(())
}
