//! `aggro sweep`.

use std::path::Path;

use serde_json::Value;

use crate::cli::aggro;
use crate::stage::{assert_near, number};

/// A duel that either side can win, as the ogre's blows are rolled. Rats come and die on the side.
const DUEL: &str = r#"[
    Tree(name: "ogre", blackboard: {"luck": Float(0.3)}, root: Selector(services: [UpdateThreat, CheckLeash], children: [
        Sequence(when: [IsLeashing], children: [ReturnToSpawn]),
        Selector(when: [HasThreat], children: [
            Sequence(when: [Chance(probability: Key("luck"))], abort: Never, children: [PlayAbility(ability: "smash")]),
            PlayAbility(ability: "swing"),
        ]),
        Patrol,
    ])),
    Npc(name: "brute", rewards: (money: 7, xp: 9)),
    Npc(name: "big.ogre", extends: "brute", tree: "ogre", faction: "ogres", abilities: ["smash", "swing"], attributes: {"health": 100}),
    Npc(name: "rat"),
    Scenario(name: "duel", duration: 14, seed: 5,
        abilities: {"smash": (damage: 25), "swing": (damage: 5)},
        actors: [(name: "ann", at: (100, 0, 0), health: 100)],
        npcs: [(name: "grub", npc: "big.ogre", at: (0, 0, 0))],
        spawn_points: [(name: "hole", npc: "rat", at: (9000, 0, 0), respawn_time: 1)],
        script: [(1, Damage(from: "ann", to: "grub", amount: 10, every: 1)), (2, Kill(who: "hole#1")), (6, Kill(who: "hole#2"))]),
]"#;

fn folder(content: &str) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.ron"), content).unwrap();
    folder
}

#[track_caller]
fn output(folder: &tempfile::TempDir, command: &str) -> String {
    let (code, out, err) = aggro(folder.path(), command);
    assert_eq!(code, 0, "{command}: {err}");
    out
}

fn json(folder: &tempfile::TempDir, command: &str) -> Vec<Value> {
    let out = output(folder, &format!("{command} --format jsonl"));
    out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// `samples` are values with their seeds, in order of seed.
fn assert_extremes(figure: &Value, samples: &[(f64, u64)]) {
    let mut values: Vec<f64> = samples.iter().map(|&(value, _)| value).collect();
    values.sort_by(f64::total_cmp);
    for (field, value) in [("min", values[0]), ("max", values[values.len() - 1])] {
        assert_near(number(&figure[field]), value, 1e-6);
        let first = samples.iter().find(|(each, _)| (each - value).abs() < 1e-6).unwrap();
        assert_eq!(figure[format!("{field}_seed")], first.1);
    }
    if figure["mean"].is_number() {
        return assert_near(number(&figure["mean"]), values.iter().sum::<f64>() / values.len() as f64, 1e-9);
    }
    for (field, percent) in [("p5", 5), ("median", 50), ("p95", 95)] {
        assert_near(number(&figure[field]), values[(values.len() * percent).div_ceil(100) - 1], 1e-6);
    }
}

#[test]
fn its_figures_are_those_of_single_runs() {
    let folder = folder(DUEL);
    let vary = "--vary big.ogre.attributes.health=90";
    let swept = &json(&folder, &format!("sweep a.ron --seeds 40 {vary}"))[0];
    let [mut kills, mut wipes, mut smashes] = [const { Vec::new() }; 3];
    let mut leashes = 0;
    for seed in 5..45 {
        let run = format!("run a.ron --seed {seed} {vary}");
        let events = json(&folder, &run);
        let time = |event: &str, field: &str, value: &str| {
            events
                .iter()
                .find(|each| each["event"] == event && each[field] == value)
                .map(|each| number(&each["t"]))
        };
        kills.extend(
            time("death", "who", "grub")
                .map(|death| (death - time("state", "state", "Combat").unwrap(), seed)),
        );
        wipes.extend(time("death", "who", "ann").map(|death| (death, seed)));
        leashes += u64::from(time("leash", "npc", "grub").is_some());

        // A killing blow takes only the health that is left.
        let mut health = 100.0_f64;
        let mut smashed = 0.0;
        for blow in events.iter().filter(|each| each["event"] == "ability" && each["phase"] == "end") {
            let taken = health.min(if blow["ability"] == "smash" { 25.0 } else { 5.0 });
            health -= taken;
            if blow["ability"] == "smash" {
                smashed += taken;
            }
        }
        smashes.push((smashed, seed));
        let summary = output(&folder, &format!("{run} --format summary"));
        assert_eq!(summary.contains(&format!("\ndamage:    smash {smashed}\n")), smashed > 0.0, "{summary}");
        assert!(summary.contains("\ndied:      hole#1 at 2.00\n"), "{summary}");
    }
    assert!(kills.len() > 5 && wipes.len() > 5, "both sides win some");
    assert_eq!(swept["wipes"]["share"], wipes.len() as f64 / 40.0);
    assert_eq!(swept["wipes"]["first_seed"], wipes[0].1);
    assert_eq!(swept["leashes"]["runs"], leashes);
    assert_eq!(swept["npcs"]["grub"]["died"]["runs"], kills.len());
    assert_extremes(&swept["npcs"]["grub"]["time_to_die"], &kills);
    assert_extremes(&swept["players"]["ann"]["died_at"], &wipes);
    assert_extremes(&swept["damage"]["smash"], &smashes);
    assert_eq!(swept["npcs"]["hole#*"]["deaths"], 80);
    assert_eq!(swept["npcs"]["hole#*"]["died"]["runs"], 40);
}

#[test]
fn the_dungeon_s_figures_are_those_of_its_summaries() {
    let play = |command: &str| aggro(Path::new("."), &format!("{command} trees --scenario dungeon")).1;
    let swept: Value = serde_json::from_str(&play("sweep --seeds 8 --format jsonl")).unwrap();
    let summaries: Vec<String> =
        (0..8).map(|seed| play(&format!("run --seed {seed} --format summary"))).collect();
    for (figure, start) in [
        (&swept["players"]["mage"]["died_at"], "died:      mage at "),
        (&swept["npcs"]["morvane"]["died_at"], "died:      morvane at "),
        (&swept["damage"]["lich.rend"], "damage:    lich.rend "),
        (&swept["damage"]["melee.strike"], "damage:    melee.strike "),
    ] {
        let read = |summary: &String| {
            let rest = summary.lines().find_map(|line| line.strip_prefix(start)).unwrap();
            rest.split(' ').next().unwrap().replace(',', "").parse::<f64>().unwrap()
        };
        assert_extremes(figure, &Vec::from_iter(summaries.iter().map(read).zip(0..)));
    }
}

#[test]
fn every_format_has_the_same_bytes_at_any_thread_count() {
    let folder = folder(DUEL);
    for format in ["table", "csv", "jsonl"] {
        let sweep = |threads: u32| {
            let flags = format!("--format {format} --threads {threads} --html page.html");
            let out =
                output(&folder, &format!("sweep a.ron --seeds 35 --vary big.ogre.with.luck=0.1,0.5 {flags}"));
            (out, std::fs::read_to_string(folder.path().join("page.html")).unwrap())
        };
        let alone = sweep(1);
        assert_eq!(alone, sweep(3));
        insta::assert_snapshot!(format, alone.0);
    }
}

#[test]
fn a_varied_field_plays_as_if_it_were_typed() {
    let original = folder(DUEL);
    let play = |folder: &_, flags: &str| output(folder, &format!("run a.ron --format jsonl --seed 6{flags}"));
    let weak = " --vary big.ogre.attributes.health=40";
    for (vary, typed) in [
        ("big.ogre.with.luck=1", r#"with: {"luck": 1}"#),
        ("big.ogre.aggro_radius=0", "aggro_radius: 0"),
        (
            "big.ogre.leash.radius=1 --vary big.ogre.patrol=RandomRoam",
            "leash: (radius: 1), patrol: RandomRoam",
        ),
        ("big.ogre.tier_scaling.Normal.hp=0.5", "tier_scaling: {Normal: (hp: 0.5)}"),
        ("big.ogre.rewards.money=1", "rewards: (money: 1, xp: 9)"),
        ("brute.think_interval=0.7", "think_interval: 0.7"),
    ] {
        let copy = folder(&DUEL.replace(r#"{"health": 100}"#, &format!(r#"{{"health": 40}}, {typed}"#)));
        let varied = play(&original, &format!("{weak} --vary {vary}"));
        assert_eq!(varied, play(&copy, ""), "{vary}");
        assert_ne!(varied, play(&original, weak), "{vary}");
    }
    assert_eq!(std::fs::read_to_string(original.path().join("a.ron")).unwrap(), DUEL);
}

#[test]
fn a_wrong_vary_is_bad_usage_with_a_cure_before_anything_is_played() {
    let folder = folder(DUEL);
    for (vary, says) in [
        ("rat.level", "there is no `=`"),
        ("rat.level=", "no list of values"),
        ("rat.level=1],[2", "--vary"),
        ("rat=1", "no field is named"),
        ("rats.level=1", "did you mean `rat`?"),
        ("grub.attributes.health=1", "its definition is `big.ogre`: write `big.ogre.attributes.health`"),
        ("hole#1.level=1", "write `rat.level`"),
        ("big.ogre.health=1", "did you mean `big.ogre.attributes.health`?"),
        ("big.ogre.luck=1", "did you mean `big.ogre.with.luck`?"),
        ("rat.radius=1", "did you mean `rat.leash.radius` or `rat.attributes.radius`?"),
        ("rat.levle=1", "did you mean `level`?"),
        ("rat.leash.radios=1", "did you mean `radius`?"),
        ("rat.leash..radius=1", "is no field"),
        ("rat.level.x=1", "wrong type"),
        ("rat.attributes.helth=1", "did you mean `health`?"),
        ("big.ogre.with.luk=1", "did you mean `luck`?"),
        ("rat.aggro_radius=1,-1", "with --vary rat.aggro_radius=-1"),
        ("rat.name=\"mouse\"", "cannot vary"),
        ("rat.level=1 --vary rat.level=2", "twice"),
    ] {
        let (code, out, err) = aggro(folder.path(), &format!("sweep a.ron --seeds 4000000000 --vary {vary}"));
        assert!(code == 2 && out.is_empty() && err.contains(says), "{vary}: {code} {err}");
    }
    assert_eq!(aggro(folder.path(), "run a.ron --vary rat.level=1,2").0, 2);
    assert_eq!(aggro(folder.path(), "sweep a.ron --html a.ron").0, 2);
}

#[test]
fn names_stay_text_in_a_spreadsheet_a_page_and_a_terminal() {
    let content = DUEL
        .replace("\"ann\"", r#""=1+1,\"x\"\n""#)
        .replace("\"grub\"", r#""<b>\u{1b}""#)
        .replace("\"swing\"", "\"1-2\"");
    let folder = folder(&content);
    let csv = output(&folder, "sweep a.ron --seeds 9 --format csv --html page.html");
    assert!(
        csv.contains("player_died_at,\"'=1+1,\"\"x\"\"\u{fffd}\",") && csv.contains("damage,'1-2,"),
        "{csv}"
    );
    let page = std::fs::read_to_string(folder.path().join("page.html")).unwrap();
    assert!(page.contains("&lt;b&gt;\u{fffd}") && !page.contains("<b>\u{fffd}"));
    assert!(!output(&folder, "sweep a.ron --seeds 9").contains('\x1b'));
    assert!(json(&folder, "sweep a.ron --seeds 1")[0]["npcs"]["<b>\x1b"].is_object());
}

#[test]
fn no_part_of_a_name_is_a_formula_where_cells_split_at_semicolons() {
    let folder = folder(&DUEL.replace("\"swing\"", "\"a;=2+2; b; @c\""));
    let csv = output(&folder, "sweep a.ron --seeds 3 --format csv");
    assert!(csv.contains("damage,\"a;'=2+2; b;' @c\","), "{csv}");
}

#[test]
fn the_headline_is_the_boss_s_though_it_never_dies_and_a_fight_that_runs_out_of_time_is_told() {
    let folder = folder(DUEL);
    let sweep = "sweep a.ron --seeds 4 --vary big.ogre.attributes.health=9000 --vary big.ogre.with.luck=0";
    assert!(
        output(&folder, &format!("{sweep} --html page.html")).contains("out of time, still fighting  100%")
    );
    let page = std::fs::read_to_string(folder.path().join("page.html")).unwrap();
    assert!(page.contains(">grub dies</th>") && page.contains(">Out of time</th>"));
    assert_eq!(json(&folder, sweep)[0]["unfinished"]["share"], 1.0);
    let decided = json(&folder, "sweep a.ron --seeds 4 --vary big.ogre.with.luck=1");
    assert_eq!((&decided[0]["wipes"]["runs"], &decided[0]["unfinished"]["runs"]), (&4.into(), &0.into()));
}

#[test]
fn bands_that_overlap_have_lanes_of_their_own() {
    let folder = folder(DUEL);
    output(&folder, "sweep a.ron --seeds 40 --html page.html");
    let page = std::fs::read_to_string(folder.path().join("page.html")).unwrap();
    let band = |rest: &str| {
        [1, 3, 5].map(|at| rest.split('"').nth(at).unwrap().trim_end_matches('%').parse::<f64>().unwrap())
    };
    let bands = Vec::from_iter(page.split(r#"<line class="band""#).skip(1).map(band));
    let pairs =
        bands.iter().enumerate().flat_map(|(at, one)| bands[..at].iter().map(move |other| (one, other)));
    let overlapping =
        Vec::from_iter(pairs.filter(|([from, to, _], [start, end, _])| from <= end && start <= to));
    assert!(
        !overlapping.is_empty() && overlapping.iter().all(|(one, other)| one[2] != other[2]),
        "{bands:?}"
    );
}
