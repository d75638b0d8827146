//! The editor as its page drives it, on real files. `tests/browser` drives the page itself.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Player, Session};
use crate::edit::tests::{AWKWARD, SAVERS, paths_in, seeds};
use crate::prelude::*;
use crate::testing::Options;

const WOLF: &str = r#"Tree(
    name: "wolf",
    blackboard: {"bites": Int(0), "unused": Bool(false)},
    root: Selector(children: [
        // It counts.
        Sequence(name: "bite", when: [HasThreat], children: [
            Add(key: "bites", by: 1), // One more.
            Wait(seconds: 1),
        ]),
        Patrol,
    ]),
)
"#;

const DEN: &str = r#"Npc(name: "beast", aggro_radius: 700, leash: (radius: 2000), abilities: ["howl"])
Npc(name: "wolf", extends: "beast", tree: "wolf", with: {"bites": 2})
Scenario(name: "den", duration: 1, npcs: [(name: "grey", npc: "wolf", at: (100, 0, 7), facing: 90, patrol_points: [(50, 0)])])
"#;

#[derive(Serialize, Deserialize)]
struct Meditate {
    mana: u32,
    #[serde(default)]
    is_floating: bool,
}

impl Task for Meditate {
    const NAME: &str = "Meditate";
    type State = ();

    fn tick(&self, _: &mut (), _: &mut Context) -> Status {
        Status::Running
    }
}

/// One tab, and the server behind it.
struct Desk {
    folder: tempfile::TempDir,
    session: Session,
    tab: u32,
    revision: Value,
}

fn session(folder: &Path) -> Session {
    let mut loader = Loader::new();
    loader.registry().task::<Meditate>();
    Session::new(loader, &[folder.into()], None, Options::default(), Player::start(|_| {}).unwrap()).unwrap()
}

impl Desk {
    fn new(files: &[(&str, &[u8])]) -> Desk {
        let folder = tempfile::tempdir().unwrap();
        for (name, bytes) in files {
            fs::write(folder.path().join(name), bytes).unwrap();
        }
        let mut desk = Desk { session: session(folder.path()), folder, tab: 1, revision: Value::Null };
        desk.look(json!([]));
        desk
    }

    fn den() -> Desk {
        Desk::new(&[("wolf.ron", WOLF.as_bytes()), ("den.ron", DEN.as_bytes())])
    }

    /// As in `wolf.ron 0 root`.
    fn at(&self, path: &str) -> Value {
        let (file, steps) = path.split_once(' ').unwrap();
        let steps = steps.split(' ').map(|step| serde_json::from_str(step).unwrap_or(json!(step)));
        [json!(self.folder.path().join(file))].into_iter().chain(steps).collect()
    }

    fn ask(&mut self, ask: Value) -> Result<Value, String> {
        let request = json!({"tab": self.tab, "revision": self.revision, "ask": ask});
        let mut answer = self.session.answer(request.to_string().as_bytes());
        if let Some(error) = answer["error"].as_str() {
            return Err(error.into());
        }
        self.revision = answer["revision"].take();
        Ok(answer["result"].take())
    }

    fn look(&mut self, at: Value) -> Value {
        self.ask(json!({"look": {"at": at}})).unwrap()
    }

    fn change(&mut self, op: Value) -> Result<Value, String> {
        self.ask(json!({"change": [op]}))
    }

    fn write(&mut self, path: &str, ron: &str) -> Result<Value, String> {
        self.change(json!({"write": {"to": {"at": self.at(path)}, "ron": ron}}))
    }

    /// A field of the form at a path, by the names that lead to it.
    fn field(&mut self, path: &str, names: &[&str]) -> Value {
        let inner = |form: Value, name: &&str| {
            form["fields"].as_array().unwrap().iter().find(|each| each["name"] == *name).unwrap().clone()
        };
        names.iter().fold(self.look(self.at(path))["form"].take(), inner)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.folder.path().join(name)).unwrap()
    }

    fn disk(&self) -> BTreeMap<String, Vec<u8>> {
        let files = fs::read_dir(self.folder.path()).unwrap().map(Result::unwrap);
        files.map(|file| (file.file_name().into_string().unwrap(), fs::read(file.path()).unwrap())).collect()
    }

    fn drafts(&self) -> Vec<String> {
        let drafts = self.disk().into_iter().filter(|(name, _)| name.ends_with(".draft"));
        drafts.map(|(_, bytes)| String::from_utf8(bytes).unwrap()).collect()
    }
}

fn random_op(desk: &Desk, dice: &mut Pcg64) -> Value {
    let mut paths = Vec::new();
    for item in desk.session.items().0 {
        paths.extend(paths_in(item.syntax).into_iter().map(|inner| [item.path.clone(), inner].concat()));
    }
    // Half of the picks are of nodes, so that many changes load and are written.
    let nodes =
        Vec::from_iter(paths.iter().filter(|path| json!(path[path.len() - 2]) == "children").cloned());
    let among = if nodes.is_empty() || dice.random() { &paths } else { &nodes };
    let [at, other] = [(); 2].map(|()| json!(among[dice.random_range(0..among.len())]));
    let name = format!("n{}", dice.random::<u32>());
    match dice.random_range(0..9) {
        0 => json!({"write": {"to": {"at": at}, "ron": "2"}}),
        1 => json!({"write": {"to": {"at": at}, "ron": format!("{name:?}")}}),
        2 => json!({"write": {"to": {"before": at}, "ron": "// é\nWait(seconds: 1)"}}),
        3 => json!({"move": {"from": at, "to": {"before": other}}}),
        4 => json!({"duplicate": {"from": at, "to": {"before": other}}}),
        5 => json!({"remove": at}),
        6 => json!({"wrap": {"at": at, "ron": "Sequence", "inside": {"before": ["children", 0]}}}),
        7 => json!({"extract": {"at": at, "name": name}}),
        _ => {
            json!({"create": {"folder": desk.folder.path(), "file": "new.ron", "ron": format!("Npc(name: {name:?})")}})
        }
    }
}

#[test]
fn any_changes_leave_files_that_load_and_are_undone_to_the_same_bytes() {
    let shipped =
        ["boss.ron", "melee.ron"].map(|name| fs::read_to_string(Path::new("trees").join(name)).unwrap());
    let mut written = 0;
    for seed in seeds(24) {
        let mut dice = Pcg64::seed_from_u64(seed);
        let servant = "Npc(name: \"servant\", tree: \"servant\")\n";
        let bytes = [&shipped[0], &shipped[1], servant, AWKWARD].map(SAVERS[seed as usize % SAVERS.len()]);
        let mut desk = Desk::new(&[
            ("a.ron", &bytes[0]),
            ("b.ron", &bytes[1]),
            ("c.ron", &bytes[2]),
            ("d.ron", &bytes[3]),
        ]);
        let mut disks = vec![desk.disk()];
        for _ in 0..6 {
            let (op, revision) = (random_op(&desk, &mut dice), desk.revision.clone());
            let focus = desk.change(op.clone()).unwrap_or_default();
            desk.look(if focus.is_null() { json!([]) } else { focus });
            assert!(Content::load(desk.folder.path()).is_ok(), "seed {seed}: {op}");
            assert!(
                desk.session.files.iter().all(|file| file.bytes.is_none() || file.text.is_ok()),
                "seed {seed}: {op}"
            );
            if desk.revision == revision {
                assert!(disks.last() == Some(&desk.disk()), "seed {seed}: {op} was refused, and wrote");
                continue;
            }
            written += usize::from(desk.session.loads);
            disks.push(desk.disk());
        }
        let last = desk.revision.clone();
        for _ in 1..disks.len() {
            desk.ask(json!("undo")).unwrap();
        }
        assert!(desk.disk() == disks[0] && desk.ask(json!("undo")).is_err(), "seed {seed}");
        for _ in 1..disks.len() {
            desk.ask(json!("redo")).unwrap();
        }
        assert!(desk.revision == last && disks.last() == Some(&desk.disk()), "seed {seed}");
    }
    assert!(written >= seeds(24).count() / 2, "only {written} changes loaded");
}

#[test]
fn a_comment_moves_with_its_node_and_an_extracted_tree_keeps_its_keys() {
    let mut desk = Desk::den();
    let (bite, add) =
        (desk.at("wolf.ron 0 root children 0"), desk.at("wolf.ron 0 root children 0 children 0"));
    assert!(
        desk.change(json!({"move": {"from": bite, "to": {"before": add}}}))
            .unwrap_err()
            .contains("into itself")
    );
    desk.change(
        json!({"move": {"from": add, "to": {"before": desk.at("wolf.ron 0 root children 0 children 2")}}}),
    )
    .unwrap();
    desk.change(json!({"extract": {"at": bite, "name": "bite"}})).unwrap();
    let wanted = r#"Tree(
    name: "wolf",
    blackboard: {"bites": Int(0), "unused": Bool(false)},
    root: Selector(children: [
        // It counts.
        Subtree(tree: "bite", with: {"bites": Key("bites")}),
        Patrol,
    ]),
)

Tree(
    name: "bite",
    blackboard: {"bites": Int(0)},
    root: Sequence(name: "bite", when: [HasThreat], children: [
        Wait(seconds: 1),
        Add(key: "bites", by: 1), // One more.
    ]),
)
"#;
    assert_eq!(desk.read("wolf.ron"), wanted);
}

#[test]
fn a_half_filled_node_is_a_draft_that_outlives_the_process() {
    let mut desk = Desk::den();
    desk.write("wolf.ron 0 root children 1", "Meditate").unwrap();
    desk.change(
        json!({"create": {"folder": desk.folder.path(), "file": "new.ron", "ron": "Npc(name: \"new\")"}}),
    )
    .unwrap();
    assert_eq!((desk.read("wolf.ron").as_str(), desk.drafts().len()), (WOLF, 2));

    desk.session = session(desk.folder.path());
    let look = desk.look(json!([]));
    assert_eq!(look["problems"][0]["path"], desk.at("wolf.ron 0 root children 1"));
    let mana = desk.field("wolf.ron 0 root children 1", &["mana"]);
    assert_eq!((&mana["setting"]["required"], &mana["modes"][0]["way"]), (&json!(true), &json!("number")));
    desk.write("wolf.ron 0 root children 1 mana", "5").unwrap();
    assert_eq!(desk.read("wolf.ron"), WOLF.replace("Patrol", "Meditate(mana: 5)"));
    assert_eq!((desk.read("new.ron").as_str(), desk.drafts().len()), ("Npc(name: \"new\")\n", 0));
}

#[test]
fn a_file_that_changes_on_disk_wins_and_unsaved_text_is_kept_beside_it() {
    let mut desk = Desk::den();
    desk.write("wolf.ron 0 root children 1", "Meditate").unwrap();
    let theirs = format!("// Theirs.\n{WOLF}");
    fs::write(desk.folder.path().join("wolf.ron"), &theirs).unwrap();
    let refusal = desk.write("wolf.ron 0 root children 1 mana", "5").unwrap_err();
    assert!(refusal.contains("has changed on disk. Your unsaved text of it is kept in"), "{refusal}");
    assert_eq!(desk.look(json!([]))["unsaved"], json!([]));
    assert!(desk.ask(json!("undo")).unwrap_err().contains("would be lost"));
    assert_eq!((desk.read("wolf.ron"), desk.drafts()), (theirs, vec![WOLF.replace("Patrol", "Meditate")]));
}

#[test]
fn a_save_that_keeps_a_file_s_length_and_time_is_not_written_over_and_nor_is_any_other_file() {
    let mut desk = Desk::den();
    let (path, theirs) = (desk.folder.path().join("wolf.ron"), WOLF.replace("counts", "COUNTS"));
    let time = path.metadata().unwrap().modified().unwrap();
    fs::write(&path, &theirs).unwrap();
    fs::File::options().write(true).open(&path).unwrap().set_modified(time).unwrap();
    desk.write("wolf.ron 0 name", "\"hound\"").unwrap();
    assert_eq!((desk.read("wolf.ron"), desk.read("den.ron").as_str()), (theirs, DEN));
    assert!(desk.look(json!([]))["news"].as_str().unwrap().contains("kept in"));
}

#[test]
fn a_tab_cannot_act_on_text_that_it_has_not_seen_or_undo_another_s_work() {
    let mut desk = Desk::den();
    let first_saw = desk.revision.clone();
    desk.write("wolf.ron 0 root children 1", "Succeed").unwrap();
    (desk.tab, desk.revision) = (2, first_saw);
    assert!(
        desk.write("wolf.ron 0 root children 1", "Fail").unwrap_err().starts_with("Another tab has changed")
    );
    desk.look(json!([]));
    assert_eq!(desk.ask(json!("undo")).unwrap_err(), "there is nothing to undo");
    desk.write("wolf.ron 0 root children 0 name", "\"nip\"").unwrap();
    desk.tab = 1;
    assert!(desk.ask(json!("undo")).unwrap_err().contains("would be lost"));
    assert_eq!(desk.read("wolf.ron"), WOLF.replace("Patrol", "Succeed").replace("\"bite\"", "\"nip\""));
}

#[test]
fn nothing_is_written_but_content_inside_the_given_paths() {
    let (mut desk, outside) = (Desk::den(), tempfile::tempdir().unwrap());
    let other = outside.path().join("other.ron");
    fs::write(&other, "Npc(name: \"other\")").unwrap();
    fs::write(desk.folder.path().join("notes.txt"), "Npc(name: \"notes\")").unwrap();
    #[cfg(unix)]
    std::os::unix::fs::symlink(outside.path(), desk.folder.path().join("link")).unwrap();
    desk.look(json!([]));
    let (inside, ron) = (desk.folder.path().to_owned(), "Npc(name: \"x\")");
    let mut ops = Vec::new();
    for file in
        [other.clone(), inside.join("notes.txt"), inside.join("link/other.ron"), inside.join("../other.ron")]
    {
        ops.extend([json!({"remove": [file, 0]}), json!({"create": {"file": file, "ron": ron}})]);
    }
    for (folder, file) in [
        (outside.path(), "a.ron"),
        (&inside.join("link"), "a.ron"),
        (&inside, "../a.ron"),
        (&inside, "a.txt"),
        (&inside, ".a.ron"),
    ] {
        ops.push(json!({"create": {"folder": folder, "file": file, "ron": ron}}));
    }
    for op in ops {
        assert!(desk.change(op.clone()).is_err(), "{op}");
    }
    assert_eq!(
        (fs::read_to_string(other).unwrap().as_str(), outside.path().read_dir().unwrap().count()),
        ("Npc(name: \"other\")", 1)
    );
}

#[test]
fn a_new_name_is_followed_by_its_uses_and_a_misspelling_is_fixed() {
    let mut desk = Desk::den();
    desk.change(json!({"rekey": {"at": desk.at(r#"wolf.ron 0 blackboard {"key":"bites"}"#), "key": "nips"}}))
        .unwrap();
    assert_eq!(
        (desk.read("wolf.ron"), desk.read("den.ron")),
        (WOLF.replace("bites", "nips"), DEN.replace("bites", "nips"))
    );
    assert!(desk.write("den.ron 0 name", "\"wolf\"").unwrap_err().contains("is taken"));
    desk.write("den.ron 1 tree", "\"wolff\"").unwrap();
    assert_eq!(desk.look(json!([]))["problems"][0]["fix"], "\"wolf\"");
    desk.change(json!({"fix": 0})).unwrap();
    assert_eq!((desk.read("den.ron"), desk.drafts().len()), (DEN.replace("bites", "nips"), 0));
}

#[test]
fn a_form_has_choices_bounds_and_what_is_inherited() {
    let mut desk = Desk::den();
    assert_eq!(
        desk.field("wolf.ron 0 root children 0 children 0", &["key"])["modes"][0]["choices"][0],
        "bites"
    );
    let seconds = desk.field("wolf.ron 0 root children 0 children 1", &["seconds"]);
    assert_eq!((&seconds["setting"]["min"], &seconds["value"]["parts"]), (&json!(0.0), &json!(["1"])));
    let keys =
        seconds["modes"].as_array().unwrap().iter().find(|mode| mode["way"] == "key").unwrap()["choices"]
            .clone();
    assert!(keys[0] == "bites" && !keys.as_array().unwrap().contains(&json!("unused")), "{keys}");
    for (names, wanted) in
        [(&["aggro_radius"][..], "700"), (&["leash", "radius"], "2000"), (&["abilities"], r#"["howl"]"#)]
    {
        let inherited = &desk.field("den.ron 1", names)["inherited"];
        assert_eq!((&inherited["from"], &inherited["summary"]), (&json!("beast"), &json!(wanted)));
    }
}

#[test]
fn a_wrapped_or_extracted_branch_is_chosen_as_it_was() {
    let tree = |child: &str| format!("Tree(name: \"t\", root: UtilitySelector(children: [{child}]))\n");
    let changed = |op: fn(Value) -> Value| {
        let mut desk =
            Desk::new(&[("a.ron", tree("Selector(score: 1, when: [Once], children: [Fail])").as_bytes())]);
        desk.change(op(desk.at("a.ron 0 root children 0"))).unwrap();
        desk.read("a.ron").split_whitespace().collect::<String>().replace(",]", "]").replace(",)", ")")
    };
    let inner = "Selector(children:[Fail])";
    let in_sequence =
        changed(|at| json!({"wrap": {"at": at, "ron": "Sequence", "inside": {"before": ["children", 0]}}}));
    assert!(
        in_sequence.contains(&format!("Sequence(score:1,when:[Once],children:[{inner}])")),
        "{in_sequence}"
    );
    let in_wrapper = changed(|at| json!({"wrap": {"at": at, "ron": "Invert", "inside": {"at": ["child"]}}}));
    assert!(
        in_wrapper.contains(&format!("Sequence(score:1,when:[Once],children:[Invert(child:{inner})])")),
        "{in_wrapper}"
    );
    let extracted = changed(|at| json!({"extract": {"at": at, "name": "u"}}));
    assert!(
        extracted.contains("Subtree(tree:\"u\",score:1,when:[Once])")
            && extracted.contains(&format!("root:{inner}")),
        "{extracted}"
    );
}

#[test]
fn an_ability_that_is_renamed_in_a_scenario_is_renamed_everywhere() {
    let text = r#"Tree(name: "t", root: Attack(ability: "nip")) Npc(name: "n", tree: "t", abilities: ["nip"])
        Scenario(name: "s", duration: 1, abilities: {"nip": (damage: 1)})"#;
    let mut desk = Desk::new(&[("a.ron", text.as_bytes())]);
    desk.change(json!({"rekey": {"at": desk.at(r#"a.ron 2 abilities {"key":"nip"}"#), "key": "bite"}}))
        .unwrap();
    assert_eq!(desk.read("a.ron"), text.replace("nip", "bite"));
}

#[test]
fn an_expectation_s_place_has_a_form() {
    let text = r#"Scenario(name: "s", duration: 1, actors: [(name: "a", at: (0, 0))], script: [(1, Expect(npc: "a", alive: true))])"#;
    let mut desk = Desk::new(&[("a.ron", text.as_bytes())]);
    assert_eq!(desk.field("a.ron 0 script 0", &["step", "near", "at"])["modes"][0]["way"], "place");
    desk.write("a.ron 0 script 0 1 near at", "(1, 2, 0)").unwrap();
    desk.write("a.ron 0 script 0 1 near within", "5").unwrap();
    assert!(desk.read("a.ron").contains("near: (at: (1, 2, 0), within: 5)"), "{}", desk.read("a.ron"));
}

#[test]
fn a_drag_changes_only_the_ground_numbers_in_the_content_s_own_frame() {
    let y_up = format!("Units(per_metre: 100, up: Y)\n{DEN}");
    for (den, item, at, point) in
        [(DEN, 2, "(300, 40, 7)", "(60, 0)"), (&y_up, 3, "(300, 0, -40)", "(60, 0)")]
    {
        let mut desk = Desk::new(&[("wolf.ron", WOLF.as_bytes()), ("den.ron", den.as_bytes())]);
        desk.change(json!({"drag": {"at": desk.at(&format!("den.ron {item} npcs 0 at")), "to": [300, 40]}}))
            .unwrap();
        // It faces up the map, and its points are ahead of it.
        desk.change(json!({"drag": {"at": desk.at(&format!("den.ron {item} npcs 0 patrol_points 0")), "to": [300, 100]}})).unwrap();
        assert_eq!(desk.read("den.ron"), den.replace("(100, 0, 7)", at).replace("(50, 0)", point));
    }
}

#[test]
fn a_new_step_goes_in_its_script_by_its_time() {
    let mut desk = Desk::den();
    for time in ["0.5", "1", "0", "0.7"] {
        let to = json!({"before": desk.at("den.ron 2 script 99")});
        desk.change(json!({"write": {"to": to, "ron": format!("({time}, ProbeAll)")}})).unwrap();
    }
    let steps = ["0", "0.5", "0.7", "1"].map(|time| format!("        ({time}, ProbeAll),\n"));
    assert!(desk.read("den.ron").contains(&steps.concat()), "{}", desk.read("den.ron"));
}

/// Whether a form, or a form that it links to, could show this path.
fn shows(field: &Value, path: &Value) -> bool {
    let is_own = field["path"] == *path
        && (!field["value"].is_null()
            || !field["summary"].is_null()
            || field["isWritten"] == true
            || !field["socket"].is_null());
    is_own || field["fields"].as_array().unwrap().iter().any(|inner| shows(inner, path))
}

#[test]
fn every_field_of_the_shipped_content_is_in_a_form_and_none_needs_ron() {
    fn links(field: &Value, found: &mut Vec<Value>) {
        assert_ne!(field["value"]["way"], "ron", "{}", field["path"]);
        found.extend(field["summary"].is_string().then(|| field["path"].clone()));
        field["fields"].as_array().unwrap().iter().for_each(|inner| links(inner, found));
    }
    let session = session(Path::new("trees"));
    let items = session.items();
    for item in &items.0 {
        let mut waiting = vec![json!(item.path)];
        while let Some(at) = waiting.pop() {
            let path: Vec<crate::edit::Step> = serde_json::from_value(at.clone()).unwrap();
            let trail = item.syntax.follow(&path[item.path.len()..]);
            let form = json!(super::form::form(&session, &items, item, &path, &trail));
            links(&form, &mut waiting);
            for arg in trail
                .last()
                .map_or(item.syntax, |step| step.child)
                .args()
                .iter()
                .filter(|arg| !arg.label.is_empty())
            {
                assert!(
                    shows(&form, &json!([&path[..], &[crate::edit::Step::field(&arg.label)]].concat())),
                    "{at} {}",
                    arg.label
                );
            }
        }
    }
}

#[test]
fn an_extracted_tree_keeps_the_shared_keys_that_its_expressions_use() {
    let text = r#"World(keys: {"hour": Int(1)})
Tree(name: "t", shared: {"fallen": Int(0)}, root: Selector(children: [Wait(seconds: Expr("fallen + hour"))]))"#;
    let mut desk = Desk::new(&[("a.ron", text.as_bytes())]);
    desk.change(json!({"extract": {"at": desk.at("a.ron 1 root children 0"), "name": "nap"}})).unwrap();
    let saved = fs::read_to_string(desk.folder.path().join("a.ron")).unwrap();
    assert!(saved.contains(r#"Subtree(tree: "nap", with: {"fallen": Key("fallen")})"#), "{saved}");
}
