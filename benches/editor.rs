//! How soon `aggro lsp` answers in a folder of 1,000 files: `cargo bench --features cli --bench editor`.

use std::io::BufReader;
use std::path::Path;
use std::process::{ChildStdin, ChildStdout, Command, Stdio};
use std::time::Instant;

use gen_lsp_types::Uri;
use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

const FILES: usize = 1000;
const EDITS: usize = 40;

/// Each file has a tree that uses a subtree, two definitions, and a zone of five spawn points.
fn creature(number: usize, task: &str) -> String {
    let points: String =
        (0..5).map(|n| format!(r#"(name: "p{n}", npc: "npc{number}", at: ({n}00, 0, 0)), "#)).collect();
    format!(
        r#"Tree(name: "tree{number}", blackboard: {{"phase": Int(0), "victim": Actor(None)}},
    root: Selector(services: [UpdateThreat, CheckLeash], children: [
        Sequence(name: "go home", when: [IsLeashing], children: [ReturnToSpawn]),
        Sequence(name: "enrage", when: [HealthBelow(fraction: 0.3), Once], children: [
            Set(key: "phase", value: 1), Emit(name: "roar"), {task},
        ]),
        Sequence(name: "fight", when: [HasThreat], children: [
            FindThreatTarget, MoveToTarget(acceptance_radius: 150), PlayAbility(ability: "bite{number}"),
        ]),
        Subtree(tree: "idle"),
        Wait(seconds: 1),
    ]))
Npc(name: "npc{number}", tree: "tree{number}", faction: "beasts", patrol: RandomRoam, roam_radius: 500,
    leash: (radius: 2500), abilities: ["bite{number}"], attributes: {{"health": 300, "speed": 600}})
Npc(name: "elite{number}", extends: "npc{number}", category: Elite, attributes: {{"health": 900}})
Zone(name: "zone{number}", spawn_points: [{points}])
"#
    )
}

struct Server {
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

impl Server {
    fn notify(&mut self, method: &str, params: Value) {
        Message::from(Notification::new(method.into(), params)).write(&mut self.input).unwrap();
    }

    fn request(&mut self, method: &str, params: Value) -> Value {
        Message::from(Request::new(1.into(), method.into(), params)).write(&mut self.input).unwrap();
        let Some(Message::Response(response)) = Message::read(&mut self.output).unwrap() else {
            panic!("`{method}` got no answer");
        };
        response.response_result.unwrap()
    }

    /// Waits for a file's diagnostics, and counts them.
    fn diagnostics(&mut self) -> usize {
        let Some(Message::Notification(published)) = Message::read(&mut self.output).unwrap() else {
            panic!("no diagnostics came");
        };
        published.params["diagnostics"].as_array().unwrap().len()
    }
}

fn write_content(folder: &Path) {
    std::fs::write(folder.join("idle.ron"), r#"Tree(name: "idle", root: Patrol)"#).unwrap();
    for number in 1..FILES {
        let task = if number == 1 { "Mistake" } else { "FaceTarget" };
        std::fs::write(folder.join(format!("{number}.ron")), creature(number, task)).unwrap();
    }
}

fn milliseconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1000.0
}

fn print_times(name: &str, mut times: Vec<f64>) {
    times.sort_by(f64::total_cmp);
    println!("{name}_median_ms {:.1}", times[times.len() / 2]);
    println!("{name}_worst_ms {:.1}", times[times.len() - 1]);
}

fn main() {
    let folder = tempfile::tempdir().unwrap();
    write_content(folder.path());
    let mut process = Command::new(env!("CARGO_BIN_EXE_aggro"))
        .arg("lsp")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut server = Server {
        input: process.stdin.take().unwrap(),
        output: BufReader::new(process.stdout.take().unwrap()),
    };
    let start = milliseconds(|| {
        server.request(
            "initialize",
            json!({"rootUri": Uri::from_file_path(folder.path()).unwrap(), "capabilities": {}}),
        );
        server.notify("initialized", json!({}));
        assert_eq!(server.diagnostics(), 1);
    });
    println!("first_diagnostics_ms {start:.1}");

    let uri = Uri::from_file_path(folder.path().join("1.ron")).unwrap();
    let document = json!({"uri": uri, "languageId": "ron", "version": 0, "text": creature(1, "Mistake")});
    server.notify("textDocument/didOpen", json!({"textDocument": document}));
    let tree_name = json!({"textDocument": {"uri": uri}, "position": {"line": 9, "character": 24}});
    let mut checks = Vec::new();
    let mut completions = Vec::new();
    for version in 1..=EDITS {
        // Each edit mends the mistake or makes it again, so each changes what is shown.
        let (task, mistakes) = if version % 2 == 1 { ("FaceTarget", 0) } else { ("Mistake", 1) };
        let change = json!({"textDocument": {"uri": uri, "version": version}, "contentChanges": [{"text": creature(1, task)}]});
        checks.push(milliseconds(|| {
            server.notify("textDocument/didChange", change);
            assert_eq!(server.diagnostics(), mistakes);
        }));
        completions.push(milliseconds(|| {
            let offered = server.request("textDocument/completion", tree_name.clone());
            assert_eq!(offered.as_array().unwrap().len(), FILES);
        }));
    }
    print_times("diagnostics_after_edit", checks);
    print_times("completion", completions);

    server.request("shutdown", Value::Null);
    server.notify("exit", Value::Null);
    assert!(process.wait().unwrap().success());
}
