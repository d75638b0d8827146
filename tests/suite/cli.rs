//! The `aggro` command.

use std::path::Path;
use std::process::Command;

/// The exit code, standard output and standard error.
fn aggro(folder: &Path, arguments: &str) -> (i32, String, String) {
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

fn starter() -> tempfile::TempDir {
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
