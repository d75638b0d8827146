//! The `aggro` command.

use std::io::Read;
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};

use aggro::{Context, Status, Task};

/// The exit code, standard output and standard error.
pub fn aggro(folder: &Path, arguments: &str) -> (i32, String, String) {
    let done = Command::new(env!("CARGO_BIN_EXE_aggro"))
        .current_dir(folder)
        .args(arguments.split(' '))
        .output()
        .unwrap();
    (
        done.status.code().unwrap(),
        String::from_utf8(done.stdout).unwrap(),
        String::from_utf8(done.stderr).unwrap(),
    )
}

pub fn starter() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(aggro(folder.path(), "new ai").0, 0);
    folder
}

#[test]
fn the_starter_runs_as_it_is_and_is_never_overwritten() {
    let folder = starter();
    for (command, says) in [
        ("check ai", "ok: trees 1"),
        ("run ai", "the leash triggered"),
        (
            "run ai --format jsonl",
            r#"{"t":7.0,"event":"threat","source":"ann","amount":80.0,"reason":"Damage","npc":"grey"}"#,
        ),
        ("run ai --format summary", "resets:    1"),
        ("test ai", "1 passed, 0 failed"),
        ("why ai --npc grey --at 8", "IsLeashing is false"),
        ("graph ai --tree fighter", "when HasThreat"),
        ("nodes", "ReturnToSpawn(acceptance_radius: 50, "),
    ] {
        let (code, out, err) = aggro(folder.path(), command);
        assert!(code == 0 && out.contains(says) && err.is_empty(), "{command}: {out}{err}");
    }
    std::fs::write(folder.path().join("ai/npc.ron"), "mine").unwrap();
    assert_eq!(aggro(folder.path(), "new ai").0, 1);
    assert_eq!(std::fs::read_to_string(folder.path().join("ai/npc.ron")).unwrap(), "mine");
}

#[test]
fn a_test_exits_1_for_a_failure_or_for_nothing_to_test_and_its_replay_shows_the_failure() {
    let folder = starter();
    let path = folder.path().join("ai/scenario.ron");
    let scenario = std::fs::read_to_string(&path).unwrap();
    std::fs::write(&path, scenario.replace("state: Combat", "state: Idle")).unwrap();
    let (code, out, _) = aggro(folder.path(), "test ai --seed 7 --seeds 3");
    assert!(code == 1 && out.contains("seed:     7 (it fails with 3 of 3 seeds)"), "{code} {out}");
    let replay = out.lines().find_map(|line| line.strip_prefix("  replay:   aggro ")).unwrap();
    assert_eq!(replay, "run ai --scenario first-pull --seed 7");
    assert!(aggro(folder.path(), replay).1.contains("expected state Idle, got state Combat"));

    std::fs::write(&path, r#"Scenario(name: "s", duration: 1)"#).unwrap();
    let (code, _, err) = aggro(folder.path(), "test ai");
    assert!(code == 1 && err.contains("no scenario has an expectation"), "{code} {err}");
    assert_eq!(aggro(folder.path(), "test ai --scenario t").0, 2);
}

#[test]
fn bad_content_exits_1_and_bad_usage_2_with_nothing_on_standard_output() {
    for (command, wanted, says) in [
        ("check tests/fixtures/mistakes", 1, "trees.ron:7:13"),
        ("run nowhere", 1, "cannot read"),
        ("run trees --resume Cargo.toml", 1, "corrupt"),
        ("run trees --scenario camp --html nowhere/page.html", 1, "cannot write"),
        ("run trees", 2, "--scenario"),
        ("run trees --scenario Camp", 2, "did you mean `camp`?"),
        ("run trees --scenario camp --threads 0", 2, "--threads"),
        ("run trees --scenario camp --save-at 99 --save x", 2, "outside the run"),
        ("run trees --scenario camp --engine bonsai --save-at 1 --save x", 2, "flat engine"),
        ("why trees --scenario camp --npc gray --at 1", 2, "did you mean `grey`?"),
    ] {
        let (code, out, err) = aggro(Path::new("."), command);
        assert!(
            code == wanted && out.is_empty() && err.contains(says) && !err.contains('\x1b'),
            "{command}: {code} {err}"
        );
    }
}

#[test]
fn a_run_in_two_parts_prints_what_a_whole_one_does_in_every_format() {
    let folder = starter();
    for (format, time) in ["text", "jsonl", "summary"]
        .into_iter()
        .flat_map(|format| [0.0, 8.7, 25.0].map(|time| (format, time)))
    {
        let run = |more: &str| aggro(folder.path(), &format!("run ai --seed 3 --format {format} {more}")).1;
        assert_eq!(
            run(&format!("--save-at {time} --save s")) + &run("--resume s --threads 2"),
            run("--engine bonsai"),
            "{format} {time}"
        );
    }
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 2, "no draft is left behind");
}

#[test]
fn an_output_that_would_cost_content_or_a_save_is_refused_before_the_run() {
    let folder = starter();
    assert_eq!(aggro(folder.path(), "run ai --save-at 1 --save s").0, 0);
    let read = || ["ai/npc.ron", "s"].map(|name| std::fs::read(folder.path().join(name)).unwrap());
    let before = read();
    for (command, says) in [
        ("run ai --html ai/npc.ron", "one of the content's files"),
        ("run ai/tree.ron ai/npc.ron ai/scenario.ron --save-at 1 --save ai/../ai/npc.ron", "content's files"),
        ("run ai --save-at 1 --save ai/new.RON", "would be read as content"),
        ("run ai --save-at 1 --save both --html ./both", "both name"),
        ("run ai --resume s --html s", "not a page that aggro wrote"),
    ] {
        let (code, out, err) = aggro(folder.path(), command);
        assert!(code == 2 && out.is_empty() && err.contains(says), "{command}: {code} {err}");
    }
    assert_eq!(read(), before);
    assert_eq!(names_in(folder.path()), ["ai", "s"]);
    assert_eq!(names_in(&folder.path().join("ai")), ["npc.ron", "scenario.ron", "tree.ron"]);
    assert_eq!(aggro(folder.path(), "run ai --resume s --save-at 2 --save s --html ai/page.html").0, 0);
}

#[test]
fn an_output_replaces_only_a_file_of_its_own_kind() {
    let folder = starter();
    let at = |name: &str| folder.path().join(name);
    std::fs::copy(at("ai/npc.ron"), at("other.ron")).unwrap();
    std::fs::copy("tests/fixtures/v1/sandbox.save", at("old.save")).unwrap();
    std::fs::write(at("new.ron"), "").unwrap();
    std::fs::write(at("mine.html"), "<!doctype html>\n<title>my sweep</title>").unwrap();
    let (run, sweep, save) = ("run ai --html", "sweep ai --seeds 1 --html", "run ai --save-at 1 --save");
    for (command, name) in [(run, "page"), (sweep, "page"), (sweep, "page"), (run, "page"), (run, "page")]
        .into_iter()
        .chain([(save, "old.save"), (save, "old.save")])
    {
        let (code, _, err) = aggro(folder.path(), &format!("{command} {name}"));
        assert_eq!(code, 0, "{command} {name}: {err}");
    }
    for (command, other_kind, says) in
        [(run, "old.save", "not a page"), (sweep, "old.save", "not a page"), (save, "page", "not a save")]
    {
        for name in ["other.ron", "new.ron", "mine.html", other_kind] {
            let before = std::fs::read(at(name)).unwrap();
            let (code, out, err) = aggro(folder.path(), &format!("{command} {name}"));
            assert!(code == 2 && out.is_empty() && err.contains(says), "{command} {name}: {code} {err}");
            assert_eq!(std::fs::read(at(name)).unwrap(), before);
        }
    }
}

fn names_in(folder: &Path) -> Vec<String> {
    let entries = std::fs::read_dir(folder).unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[cfg(unix)]
#[test]
fn an_output_keeps_its_link_and_its_mode_and_a_read_only_one_is_refused() {
    use std::fs::{Permissions, read_to_string, set_permissions, write};
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = starter();
    let at = |name: &str| folder.path().join(name);
    write(at("private"), "").unwrap();
    set_permissions(at("private"), Permissions::from_mode(0o600)).unwrap();
    for (link, target) in
        [("link", "private"), ("dangling", "made"), ("inward", "ai/npc.ron"), ("loop", "loop")]
    {
        symlink(target, at(link)).unwrap();
    }
    assert_eq!(aggro(folder.path(), "run ai --html link --save-at 1 --save dangling").0, 0);
    assert!(at("link").is_symlink() && at("dangling").is_symlink() && at("made").is_file());
    assert!(read_to_string(at("private")).unwrap().contains("<html"));
    assert_eq!(at("private").metadata().unwrap().permissions().mode() & 0o777, 0o600);

    write(at("private"), "old").unwrap();
    set_permissions(at("private"), Permissions::from_mode(0o444)).unwrap();
    for (name, says) in [("link", "read-only"), ("inward", "content's files"), ("loop", "loop")] {
        let (code, out, err) = aggro(folder.path(), &format!("run ai --html {name}"));
        assert!(code != 0 && out.is_empty() && err.contains(says), "{name}: {err}");
    }
    assert_eq!(read_to_string(at("private")).unwrap(), "old");
}

#[test]
fn a_run_that_is_killed_leaves_no_file_behind() {
    let folder = tempfile::tempdir().unwrap();
    let endless = r#"[Npc(name: "n"), Scenario(name: "s", duration: 1e7, probe_every: 0.05, npcs: [(name: "n", npc: "n", at: (0, 0, 0))])]"#;
    std::fs::write(folder.path().join("a.ron"), endless).unwrap();
    let mut run = Command::new(env!("CARGO_BIN_EXE_aggro"))
        .current_dir(folder.path())
        .args(["run", "a.ron", "--save-at", "1e7", "--save", "s"])
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    run.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    run.kill().unwrap();
    run.wait().unwrap();
    assert_eq!(names_in(folder.path()), ["a.ron"]);
}

#[test]
fn names_stay_text_on_a_terminal() {
    let odd = "\u{1b}[31m\u{9b}\u{7f}\u{202e}\u{2028}\nforged";
    let content = r#"[
        Tree(name: "t@", root: Sequence(name: "b@", children: [Emit(name: "e@"), Wait(seconds: 9)])),
        Npc(name: "d@", tree: "t@"),
        Scenario(name: "s@", duration: 1, actors: [(name: "p@", at: (0, 0, 0))], npcs: [(name: "n@", npc: "d@", at: (0, 0, 0))],
            script: [(0.5, Damage(from: "p@", to: "n@", amount: 1)), (0.9, ProbeAll)]),
    ]"#;
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.ron"), content.replace('@', odd)).unwrap();
    for command in [
        "run a.ron",
        "run a.ron --format summary",
        "run a.ron --format jsonl",
        "run a.ron --scenario s",
        "run a.ron --format \u{9b}\u{202e}forged",
        "why a.ron --npc n@ --at 1",
        "why a.ron --npc x@ --at 1",
        "graph a.ron",
        "check a.ron@",
    ] {
        let (_, out, err) = aggro(folder.path(), &command.replace('@', odd));
        let all = out + &err;
        assert!(all.contains("forged") && !all.contains("\nforged"), "{command}: {all:?}");
        assert!(all.chars().all(|c| matches!(c, ' '..='~' | '\n' | '\u{fffd}')), "{command}: {all:?}");
    }
    let events = aggro(folder.path(), "run a.ron --format jsonl").1;
    let first: serde_json::Value = serde_json::from_str(events.lines().next().unwrap()).unwrap();
    assert_eq!(first["npc"], format!("n{odd}"));
}

#[test]
fn a_graph_s_labels_fit_graphviz_s_limit() {
    let guards = r#"Check(key: "NpcState", equals: "Idle"),"#.repeat(1000);
    let tree = format!(
        r#"Tree(name: "t", root: Sequence(name: "{}", when: [{guards}], children: [Emit(name: "{}")]))"#,
        "&".repeat(20_000),
        "狼".repeat(20_000)
    );
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.ron"), tree).unwrap();
    let (code, dot, err) = aggro(folder.path(), "graph a.ron");
    assert!(code == 0 && dot.contains("when Check") && dot.contains("狼…"), "{err}");
    assert!(dot.lines().all(|line| line.len() < 16_384));
}

#[derive(serde::Serialize, serde::Deserialize)]
struct Meditate;

impl Task for Meditate {
    const NAME: &str = "Meditate";
    type State = ();

    fn tick(&self, _: &mut (), _: &mut Context) -> Status {
        Status::Running
    }
}

#[test]
fn a_game_s_own_binary_knows_its_nodes_and_the_stock_one_points_to_it() {
    let folder = tempfile::tempdir().unwrap();
    let content = r#"[Tree(name: "t", root: Meditate), Npc(name: "n", tree: "t"),
        Scenario(name: "s", duration: 1, npcs: [(name: "n", npc: "n", at: (0, 0, 0))])]"#;
    std::fs::write(folder.path().join("a.ron"), content).unwrap();
    let (code, _, err) = aggro(folder.path(), "check a.ron");
    assert!(code == 1 && err.contains("unknown node `Meditate`") && err.contains("aggro::cli::Cli"), "{err}");
    assert!(!aggro(folder.path(), "check absent.ron").2.contains("aggro::cli::Cli"));

    let mut cli = aggro::cli::Cli::new();
    cli.registry().task::<Meditate>();
    let page = folder.path().join("page.html");
    let paths = [folder.path(), &page].map(|path| path.to_str().unwrap());
    // Twice, because a game may run several commands in one process.
    for _ in 0..2 {
        let code = cli.run_from(["game", "run", paths[0], "--threads", "2", "--html", paths[1]]);
        assert_eq!(code, ExitCode::SUCCESS);
    }
    assert!(std::fs::read_to_string(page).unwrap().contains("Meditate"));
}
