//! Saves, transfers and threads: none of them changes what happens.

use aggro::prelude::*;
use aggro::testing::Sandbox;
use aggro::{Engine, Error, Save};
use rand::{RngExt, SeedableRng};

use crate::puppet::*;
use crate::stage::*;

#[test]
fn every_shipped_scenario_goes_on_from_a_save_as_the_unbroken_run_does() {
    let (content, mut random) = (shipped(), rand_pcg::Pcg32::seed_from_u64(1));
    for name in content.scenarios() {
        let start = || Sandbox::with_options(&content, Some(name), options(|_| {})).unwrap();
        let (mut sandbox, mut told) = (start(), Vec::new());
        let mut times: Vec<f64> = (0..8).map(|_| random.random_range(0.0..sandbox.duration())).collect();
        times.sort_by(f64::total_cmp);
        for time in times {
            told.extend(events(sandbox.run_until(time)));
            sandbox = Sandbox::resume(&content, sandbox.save().unwrap(), options(|_| {})).unwrap();
        }
        told.extend(events(sandbox.play()));
        let whole = events(start().play());
        told.iter().zip(&whole).for_each(|(resumed, unbroken)| assert_eq!(resumed, unbroken, "{name}"));
        assert_eq!(told.len(), whole.len(), "{name}");
    }
}

#[cfg(feature = "parallel")]
#[test]
fn every_shipped_scenario_gives_the_same_bytes_on_any_number_of_threads() {
    let content = shipped();
    for name in content.scenarios() {
        let run = |parallel| {
            let mut sandbox =
                Sandbox::with_options(&content, Some(name), options(|options| options.parallel = parallel))
                    .unwrap();
            serde_json::to_string(&sandbox.play().drain_entries().collect::<Vec<_>>()).unwrap()
        };
        let serial = run(false);
        for threads in [1, 2, 8] {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            assert!(pool.install(|| run(true)) == serial, "{name} differs on {threads} threads");
        }
    }
}

fn duelist(pause: u32) -> Content {
    content(&format!(
        r#"Npc(name: "n", extends: "orc", tree: "t"), Tree(name: "t", blackboard: {{"foe": Actor}}, root: Sequence(children: [
        FindThreatTarget(target_key: "foe"), Parallel(until: FirstEnds, children: [MoveTo(key: "foe"), Wait(seconds: {pause})]), PlayAbility(ability: "club")]))"#
    ))
}

fn mid_fight() -> (Director<u32>, Puppet) {
    let (mut director, mut host) = set_up(duelist(3), "n");
    director.report_damage(HERO, NPC, 50.0);
    host.run(&mut director, 1.0);
    host.calls.clear();
    (director, host)
}

fn elsewhere() -> Puppet {
    Puppet { places: [(11, [500.0, 0.0, 0.0]), (12, [0.0; 3])].into(), ..Puppet::default() }
}

#[test]
fn a_restore_remaps_ids_and_restarts_only_a_tree_that_has_changed() {
    let save: Save<u32> =
        serde_json::from_str(&serde_json::to_string(&mid_fight().0.save().unwrap()).unwrap()).unwrap();
    for (pause, calls) in [(3, "move stop club"), (9, "stop move")] {
        let mut host = elsewhere();
        let mut director =
            Director::restore(&mut host, duelist(pause), Settings::default(), &save, |id| Some(id + 10))
                .unwrap();
        director.resend_requests(&mut host);
        host.run(&mut director, 2.3);
        let npc = director.npc(12).unwrap();
        assert_eq!(
            (host.take_calls(), npc.threat_of(11), npc.key("foe")),
            (calls.into(), 50.0, Some(Value::Actor(Some(11))))
        );
    }
    let alone = Director::restore(&mut elsewhere(), duelist(3), Settings::default(), &save, |id| {
        (id == NPC).then_some(12)
    })
    .unwrap();
    assert!(alone.npc(12).unwrap().threat().is_empty());
}

#[test]
fn a_cut_off_corrupt_or_newer_save_is_a_clear_error() {
    let text = serde_json::to_string(&mid_fight().0.save().unwrap()).unwrap();
    let restore = |text: &str, content, id: fn(u32) -> Option<u32>| {
        let save: Save<u32> = serde_json::from_str(text).map_err(|error| error.to_string())?;
        Director::restore(&mut elsewhere(), content, Settings::default(), &save, id)
            .map(drop)
            .map_err(|error| error.to_string())
    };
    assert!(restore(&text.replace("50.0", "51.0"), duelist(3), Some).unwrap_err().contains("checksum"));
    assert!(
        restore(&text.replace("\"version\":2", "\"version\":3"), duelist(3), Some)
            .unwrap_err()
            .contains("format version 3")
    );
    assert!(restore(&text, content(""), Some).unwrap_err().contains("unknown definition `n`"));
    assert!(restore(&text, duelist(3), |_| Some(1)).unwrap_err().contains("already"));

    let file = Sandbox::scenario(&shipped(), "camp").unwrap().run_for(8.0).save().unwrap();
    for length in [0, 9, 60, file.len() - 2] {
        assert!(matches!(
            Sandbox::resume(&shipped(), &file[..length], Default::default()),
            Err(Error::CorruptSave(_))
        ));
    }
    let newer = Sandbox::resume(&shipped(), file.replacen("version 2", "version 3", 1), Default::default());
    assert!(matches!(newer, Err(Error::NewerSave { found: 3, .. })));
    let bonsai = Sandbox::with_options(&shipped(), None, options(|options| options.engine = Engine::Bonsai));
    assert_eq!(bonsai.unwrap().save(), Err(Error::NeedsFlatEngine));
}

#[test]
fn an_npc_moves_to_another_director_in_mid_fight_with_its_timers_where_they_stood() {
    let (mut from, mut old_host) = mid_fight();
    let transfer = from.hand_over(&mut old_host, NPC).unwrap();
    assert_eq!((old_host.take_calls(), from.contains(NPC), from.forget(HERO)), ("stop".into(), false, 0));

    let (mut to, mut host) = (Director::new(duelist(3), Settings::default()).unwrap(), elsewhere());
    (20..23).chain([11]).for_each(|id| to.add_player(id, "players").unwrap());
    to.tick(&mut host, 1000.0);
    to.take_over(&mut host, 12, &transfer, |id| Some(id + 10)).unwrap();
    host.run(&mut to, 1.9);
    assert_eq!((host.take_calls(), host.moves[0].goal), ("equip:1000 move".into(), Goal::Actor(11)));
    host.run(&mut to, 0.4);
    assert_eq!(
        (host.take_calls(), to.npc(12).unwrap().threat_of(11), to.forget(11)),
        ("stop club".into(), 50.0, 1)
    );
}

#[derive(serde::Serialize, serde::Deserialize)]
struct Brood;

#[derive(Default, serde::Serialize, serde::Deserialize)]
#[serde(tag = "kind")]
enum Mood {
    #[default]
    Calm,
    Sore {
        since: Time,
    },
}

impl Task for Brood {
    const NAME: &str = "Brood";
    type State = (u128, Mood);

    fn tick(&self, (_, mood): &mut (u128, Mood), cx: &mut Context) -> Status {
        *mood = Mood::Sore { since: cx.now() };
        Status::Running
    }
}

#[test]
fn a_state_that_would_not_read_back_fails_the_save_by_name() {
    let mut loader = loader(r#"Npc(name: "n", tree: "t"), Tree(name: "t", root: Brood)"#);
    loader.registry().task::<Brood>();
    let (mut director, mut host) = set_up(loader.load().unwrap(), "n");
    assert!(director.save().is_ok());
    host.run(&mut director, 1.0);
    let error = director.save().unwrap_err().to_string();
    assert!(error.contains("Mood") && error.contains("`tag`"), "{error}");
}

#[test]
fn a_target_that_is_unknown_where_an_npc_arrives_makes_no_empty_event() {
    let (mut from, mut host) = mid_fight();
    let (transfer, mut to) =
        (from.hand_over(&mut host, NPC).unwrap(), Director::new(duelist(3), Settings::default()).unwrap());
    to.take_over(&mut host, NPC, &transfer, Some).unwrap();
    host.run(&mut to, 1.0);
    let kinds: Vec<_> = to.drain_events().map(|event| event.kind).collect();
    assert!(kinds.iter().any(|kind| matches!(kind, EventKind::Leash { .. })));
    assert!(!kinds.iter().any(|kind| matches!(kind, EventKind::Target { .. })), "{kinds:?}");
}

#[test]
fn a_large_save_is_compressed_and_opens_whole() {
    let (mut director, mut host) = mid_fight();
    for npc in 100..1100 {
        host.places.insert(npc, [npc as f32 * 13.7 - 1000.0, (npc % 7) as f32 * 91.3, 0.0]);
        director.add_npc(&mut host, npc, "n").unwrap();
    }
    host.run(&mut director, 2.0);
    director.drain_events().for_each(drop);
    let text = serde_json::to_string(&director.save().unwrap()).unwrap();
    assert!(text.len() < 1000 * 300, "{}", text.len());

    let mut restore = |text: &str| {
        let save: Save<u32> = serde_json::from_str(text).unwrap();
        Director::restore(&mut host, duelist(3), Settings::default(), &save, Some)
    };
    let whole = serde_json::to_string(&restore(&text).unwrap().save().unwrap()).unwrap();
    assert!(whole == text);
    let damaged = text.replacen("deflate:", "deflate:AAAA", 1);
    assert!(matches!(restore(&damaged), Err(Error::CorruptSave(_))));
}
