//! A pull, a chase and a leash, played from the shipped files and told in plain words.

use aggro::testing::Sandbox;
use aggro::{AbilityPhase, Content, EventKind, NpcState};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let content = Content::load(concat!(env!("CARGO_MANIFEST_DIR"), "/trees"))?;
    let mut sandbox = Sandbox::scenario(&content, "camp")?;
    println!("Ann walks up to Grey the wolf, hits him, and runs.\n");
    for entry in sandbox.play().drain_entries() {
        if let Some((who, deed)) = entry.who().zip(entry.event().and_then(tell)) {
            println!("{:>6.2} s  {who} {deed}", entry.time());
        }
    }
    println!("\nHis mind is trees/melee.ron. For every branch and task:");
    println!("    cargo run --features cli -- run trees --scenario camp");
    Ok(())
}

fn tell(event: &EventKind<impl std::fmt::Display>) -> Option<String> {
    Some(match event {
        EventKind::State { state: NpcState::Patrol, .. } => "walks his rounds".into(),
        EventKind::Target { target: Some(target), .. } => format!("notices {target}, and gives chase"),
        EventKind::Ability { ability, phase: AbilityPhase::Start, .. } => format!("attacks with {ability}"),
        EventKind::Leash { distance, .. } => {
            format!("is {:.0} m from home, gives up and turns back", distance / 100.0)
        }
        EventKind::ResetComplete => "is home, at full health, with his grudges forgotten".into(),
        _ => return None,
    })
}
