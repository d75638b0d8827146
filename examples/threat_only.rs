//! "Whom do I attack?", and nothing else: a threat table and a leash, with no tree and no director.

use aggro::{Leash, LeashRules, Presence, ThreatPreset, ThreatReason, ThreatRules, ThreatTable, Time};

fn main() {
    let mut table = ThreatTable::new(ThreatRules::preset(ThreatPreset::Raid, 1.0));
    let mut leash = Leash::new(LeashRules::standard(1.0), [0.0; 3]);
    let distance_to = |who| if who == "tank" { 2.0 } else { 25.0 };

    for second in 0..20 {
        let now = Time::from_secs(second.into());
        if leash.take_threat(now) {
            table.add("tank", 100.0, ThreatReason::Damage, now);
            table.add("mage", 25.0 * f64::from(second), ThreatReason::Damage, now);
            if second == 13 {
                table.taunt("tank", 3.0, now);
            }
        }
        // The fight drifts away from home, at two and a half metres a second.
        if leash.update([2.5 * second as f32, 0.0, 0.0], now) {
            println!("{second:>2} s  leashed, {} m from home", leash.distance());
            table.clear();
        }
        if let Some(change) = table.update(now, |who| Some(Presence::at(distance_to(who)))) {
            println!("{second:>2} s  target {} ({:?})", change.new.unwrap_or("no one"), change.reason);
        }
    }
}
