use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::ThreatPreset::{Classic, Raid, Steady};
use super::ThreatReason::{Damage, Healing, Proximity};
use super::*;
use crate::base::Time;

fn at(seconds: f64) -> Time {
    Time::from_secs(seconds)
}

fn table(preset: ThreatPreset) -> ThreatTable<char> {
    ThreatTable::new(ThreatRules::preset(preset, 100.0))
}

fn unfading() -> ThreatTable<char> {
    ThreatTable::new(ThreatRules { decay: Decay::Off, forget_after: 0.0, ..ThreatRules::default() })
}

/// Capital letters stand at range, the rest in melee.
fn target(table: &mut ThreatTable<char>, seconds: f64) -> Option<char> {
    table.update(at(seconds), |source| Some(Presence::at(if source.is_uppercase() { 900.0 } else { 100.0 })));
    table.target()
}

#[test]
fn a_challenger_must_clear_the_margin_and_the_gap() {
    let mut table = unfading();
    table.add('a', 1000.0, Damage, at(0.0));
    assert_eq!(target(&mut table, 0.0), Some('a'));
    table.add('b', 1100.0, Damage, at(1.0));
    assert_eq!([target(&mut table, 1.0), target(&mut table, 1.5)], [Some('a'); 2]);
    table.add('b', 1.0, Damage, at(2.0));
    assert_eq!(target(&mut table, 2.0), Some('b'));
    table.add('c', 9000.0, Damage, at(2.1));
    assert_eq!([target(&mut table, 2.4), target(&mut table, 2.5)], [Some('b'), Some('c')]);
    table.remove('c');
    assert_eq!(target(&mut table, 2.6), Some('b'), "losing the target skips the gap");
    let stats = table.stats(at(3.0));
    assert_eq!((stats.switches, stats.switches_suppressed), (3, 2));
    assert!(!should_switch_target(115.0, 100.0, 1.15, false, 1.0, 0.0));
}

#[test]
fn in_a_raid_a_lower_melee_source_can_pull_past_a_higher_ranged_one() {
    let mut table = table(Raid);
    table.add('t', 100.0, Damage, at(0.0));
    target(&mut table, 0.0);
    table.add('M', 129.0, Damage, at(1.0));
    assert_eq!(target(&mut table, 1.0), Some('t'));
    table.add('r', 111.0, Damage, at(2.0));
    assert_eq!(target(&mut table, 2.0), Some('r'));
    assert_eq!(table.highest(at(2.0)), Some('M'));
}

#[test]
fn overriding_the_margin_reaches_ranged_sources_unless_the_preset_sets_them_apart() {
    let wider = ThreatOverrides { switch_margin: Some(1.2), ..Default::default() };
    assert_eq!(wider.resolve(100.0).ranged_switch_margin, 1.2);
    assert_eq!(ThreatOverrides { preset: Some(Raid), ..wider }.resolve(100.0).ranged_switch_margin, 1.3);
    let renamed = ThreatOverrides { preset: Some(Classic), ..Default::default() };
    assert_eq!(renamed.inherit(&wider).resolve(100.0), ThreatRules::preset(Classic, 100.0));
}

#[test]
fn linear_decay_waits_for_quiet_ignores_proximity_and_drops_the_entry_at_zero() {
    let mut table = table(Classic);
    table.add('a', 100.0, Damage, at(0.0));
    table.add('a', 1.0, Proximity, at(2.0));
    assert_eq!([3.0, 8.0].map(|t| table.value_of('a', at(t))), [100.0, 90.0]);
    assert_eq!([target(&mut table, 52.9), target(&mut table, 53.0)], [Some('a'), None]);
    assert_eq!(table.stats(at(53.0)).forgotten, 1);
}

#[test]
fn sources_are_forgotten_for_time_distance_or_death_but_not_while_taunting() {
    let mut table = table(Steady);
    for source in "abcd".chars() {
        table.add(source, 10.0, Damage, at(0.0));
    }
    table.taunt('d', 20.0, at(0.0));
    table.update(at(1.0), |source| {
        (source != 'b').then(|| Presence::at(if source == 'c' { 6001.0 } else { 1.0 }))
    });
    assert!(table.sources().eq(['a', 'd']));
    target(&mut table, 15.0);
    assert!(table.sources().eq(['d']));
}

#[test]
fn taunts_lift_by_policy_and_never_lower() {
    for (preset, lifted) in [(Steady, 10.0), (Raid, 100.0), (Classic, 150.0)] {
        let mut table = table(preset);
        table.add('a', 100.0, Damage, at(0.0));
        table.add('b', 10.0, Damage, at(0.0));
        assert_eq!(table.taunt('b', 1.0, at(0.0)), lifted - 10.0);
        table.set('b', 500.0, at(0.0));
        assert_eq!(table.taunt('b', 1.0, at(0.0)), 0.0);
    }
}

#[test]
fn the_latest_taunt_wins_an_earlier_one_resumes_and_fixate_outranks_both() {
    let mut table = unfading();
    table.add('a', 105.0, Damage, at(0.0));
    table.add('b', 100.0, Damage, at(0.0));
    table.taunt('b', 6.0, at(0.0));
    table.taunt('c', 3.0, at(1.0));
    table.fixate('d', 1.0, at(1.0));
    let targets = [1.0, 2.0, 5.9, 6.0].map(|t| target(&mut table, t).unwrap());
    assert_eq!(targets, ['d', 'c', 'b', 'a'], "the end of a bare taunt skips the margin and the gap");
}

#[test]
fn a_short_taunt_does_not_end_a_longer_one_from_the_same_source() {
    let mut table = unfading();
    table.add('a', 100.0, Damage, at(0.0));
    table.taunt('b', 6.0, at(0.0));
    table.taunt('c', 3.0, at(1.0));
    table.taunt('b', 0.5, at(2.0));
    assert_eq!([2.0, 3.0, 5.9, 6.0].map(|t| target(&mut table, t).unwrap()), ['b', 'c', 'b', 'a']);
}

#[test]
fn a_wider_margin_never_makes_pulling_from_range_the_easier() {
    let ranged = |preset, margin| {
        let overrides =
            ThreatOverrides { preset: Some(preset), switch_margin: Some(margin), ..Default::default() };
        overrides.resolve(100.0).ranged_switch_margin
    };
    assert_eq!([ranged(Raid, 2.0), ranged(Raid, 1.0), ranged(Steady, 1.0)], [2.0, 1.3, 1.0]);
}

#[test]
fn a_taunt_that_matched_the_top_keeps_the_margin_when_it_ends() {
    let mut table = table(Raid);
    table.add('a', 100.0, Damage, at(0.0));
    table.taunt('b', 1.0, at(0.0));
    target(&mut table, 0.0);
    table.add('a', 5.0, Damage, at(0.5));
    assert_eq!(target(&mut table, 2.0), Some('b'));
}

#[test]
fn proximity_is_capped_and_loses_to_anyone_who_has_fought() {
    let mut table = unfading();
    assert_eq!([20.0, 20.0, 20.0].map(|amount| table.add('a', amount, Proximity, at(0.0))), [20.0, 5.0, 0.0]);
    target(&mut table, 0.0);
    assert_eq!(table.add('b', 2.0, Healing, at(1.0)), 1.0);
    assert_eq!(target(&mut table, 1.0), Some('b'));
    assert_eq!(table.entries(at(1.0))[0].source, 'b');
}

#[test]
fn a_full_table_evicts_its_lowest_but_never_the_target_or_a_taunter() {
    let mut table = ThreatTable::new(ThreatRules { max_entries: 3, ..*unfading().rules() });
    table.add('a', 1.0, Damage, at(0.0));
    target(&mut table, 0.0);
    table.taunt('t', 5.0, at(0.0));
    table.add('b', 50.0, Damage, at(0.0));
    table.add('p', 5.0, Proximity, at(0.0));
    table.add('c', 60.0, Damage, at(0.0));
    assert!(table.sources().eq(['a', 't', 'c']));
}

#[test]
fn standing_beats_threat_and_hidden_sources_are_never_chosen() {
    let mut table = unfading();
    table.add('a', 100.0, Damage, at(0.0));
    table.add('b', 1.0, Damage, at(0.0));
    let mut choose = |a, b| {
        table.update(at(0.0), |source| Some(Presence::at(1.0).standing(if source == 'a' { a } else { b })));
        table.target()
    };
    assert_eq!(choose(Standing::Suppressed, Standing::Normal), Some('b'));
    assert_eq!(choose(Standing::Suppressed, Standing::Hidden), Some('a'));
    assert_eq!(choose(Standing::Hidden, Standing::Hidden), None);
    assert_eq!(table.value_of('a', at(0.0)), 100.0);
}

fn any_preset() -> impl Strategy<Value = ThreatPreset> {
    prop::sample::select(vec![Steady, Classic, Raid])
}

fn wild_number() -> impl Strategy<Value = f64> {
    let strange = vec![f64::NAN, f64::INFINITY, f64::NEG_INFINITY, f64::MAX, f64::MIN, 0.0, 1e-320];
    prop_oneof![-50.0..1000.0, 0.0..2.0, prop::sample::select(strange)]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn decay_is_the_same_for_any_split_of_the_time(
        preset in any_preset(), steps in prop::collection::vec(0.0..1.0, 1..30),
    ) {
        let mut whole = table(preset);
        let mut now = 0.0;
        let mut stepped = 100.0;
        whole.add('a', 100.0, Damage, at(0.0));
        let mut split = whole.clone();
        for step in steps {
            now += step;
            split.multiply('a', 1.0, at(now));
            stepped = apply_decay(stepped, 0.05, step);
        }
        prop_assert!((split.value_of('a', at(now)) - whole.value_of('a', at(now))).abs() < 1e-6);
        prop_assert!((stepped - apply_decay(100.0, 0.05, now)).abs() < 1e-9);
    }

    #[test]
    fn a_transfer_conserves_the_total(
        preset in any_preset(), a in 0.0..1e6, b in 0.0..1e6, fraction in wild_number(), t in 0.0..9.0,
    ) {
        let mut table = table(preset);
        table.add('a', a, Damage, at(0.0));
        table.add('b', b, Damage, at(0.0));
        let total = |table: &ThreatTable<char>| table.iter(at(t)).map(|entry| entry.value).sum::<f64>();
        let before = total(&table);
        table.transfer('a', 'b', fraction, at(t));
        table.transfer('b', 'c', fraction, at(t));
        prop_assert!((total(&table) - before).abs() < 1e-6);
    }

    #[test]
    fn values_stay_finite_and_ordered_whatever_is_done(
        preset in any_preset(),
        operations in prop::collection::vec((0..11u8, 0..6u8, 0..6u8, wild_number(), 0.0..2.0), 1..80),
    ) {
        let mut table = ThreatTable::new(ThreatRules { max_entries: 4, ..ThreatRules::preset(preset, 100.0) });
        let mut now = Time::ZERO;
        for (operation, a, b, number, dt) in operations {
            now = now.after(dt);
            match operation {
                0 | 1 => prop_assert!(table.add(a, number, Damage, now).is_finite()),
                2 => prop_assert!(table.add(a, number, Healing, now).is_finite()),
                3 => prop_assert!(table.add(a, number, Proximity, now).is_finite()),
                4 => table.set(a, number, now),
                5 => table.multiply(a, number, now),
                6 => prop_assert!(table.transfer(a, b, number, now).is_finite()),
                7 => prop_assert!(table.taunt(a, number, now).is_finite()),
                8 => table.fixate(a, number, now),
                9 => _ = table.remove(a),
                _ => table.clear_taunts(),
            }
            table.update(now, |source| (source != 5).then(|| Presence::at(number as f32)));
            let entries = table.entries(now);
            prop_assert!(entries.iter().all(|entry| entry.value.is_finite() && entry.value >= 0.0));
            prop_assert!(entries.is_sorted_by(|a, b| (a.has_fought, a.value) >= (b.has_fought, b.value)));
            prop_assert_eq!(table.highest(now), entries.first().map(|entry| entry.source));
            prop_assert_eq!(table.target().is_some(), !table.is_empty());
        }
    }
}
