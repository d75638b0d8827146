//! `aggro playtest`.

use std::fs::{read_to_string, write};

use super::*;
use crate::cli::aggro;

fn broken() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let fight = format!(
        "Sequence(when: [TierAtLeast(tier: Hard), HasTag(tag: \"wet\")], children: [Despawn]), Timeout(seconds: 0.8, child: {BITE})"
    );
    write(folder.path().join("a.ron"), wolf(&fight, r#"playtest: (allow: ["free-kill"])"#)).unwrap();
    folder
}

#[test]
fn it_reports_a_finding_and_writes_a_scenario_that_fails_and_replays() {
    let folder = broken();
    let (code, out, _) = aggro(folder.path(), "playtest a.ron --seeds 6");
    assert_eq!(code, 1);
    let scenario = read_to_string(folder.path().join("findings/never-lands-wolf.ron")).unwrap();
    insta::assert_snapshot!(format!("{out}\n{scenario}"));
    let (code, report, _) = aggro(folder.path(), "test a.ron findings");
    assert!(code == 1 && report.contains("expected: no never-lands"), "{report}");
    let replay = out.lines().find_map(|line| line.trim().strip_prefix("aggro ")).unwrap();
    let (code, story, _) = aggro(folder.path(), replay);
    assert!(code == 0 && story.contains("FAILED") && folder.path().join("finding.html").is_file(), "{story}");
}

#[test]
fn the_findings_are_the_same_on_any_threads_and_no_file_is_replaced() {
    let folder = broken();
    let run = |more: &str| aggro(folder.path(), &format!("playtest a.ron --seeds 6 --out out {more}")).1;
    let first = run("--threads 1");
    assert_eq!(run("--threads 3"), first);
    assert_eq!(folder.path().join("out").read_dir().unwrap().count(), 1);

    let path = folder.path().join("out/never-lands-wolf.ron");
    let edited = read_to_string(&path).unwrap() + "// Mine.";
    write(&path, &edited).unwrap();
    assert!(run("--threads 2").contains("out/never-lands-wolf-2.ron --scenario never-lands-wolf-2 "));
    assert_eq!(read_to_string(&path).unwrap(), edited);
    assert!(aggro(folder.path(), "test a.ron out").1.contains("0 passed, 2 failed"));

    let (code, _, err) = aggro(folder.path(), "playtest a.ron --out a.ron");
    assert!(code == 2 && err.contains("is not a folder"), "{err}");
    let (code, out, err) = aggro(folder.path(), "playtest a.ron --seeds 6 --out a.ron/inside");
    assert!(code == 1 && err.contains("cannot make") && out.contains("ExpectNoFinding"), "{out}{err}");
}

#[test]
fn sound_content_exits_0_and_writes_nothing_and_broken_content_gets_diagnostics() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path().join("a.ron"), wolf(BITE, "")).unwrap();
    let (code, out, _) = aggro(folder.path(), "playtest a.ron --seeds 2 --npc wolf");
    assert!(code == 0 && out.starts_with("No findings in 2 runs"), "{out}");
    assert!(!folder.path().join("findings").exists());
    assert_eq!(aggro(folder.path(), "playtest a.ron --npc wolv").0, 2);
    write(folder.path().join("a.ron"), wolf("Patroll", "")).unwrap();
    let (code, _, err) = aggro(folder.path(), "playtest a.ron");
    assert!(code == 1 && err.contains("did you mean `Patrol`?"), "{err}");
}
