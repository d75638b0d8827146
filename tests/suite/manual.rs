//! The manual says what the crate does.

use aggro::Registry;

/// With `UPDATE_DOCS=1` it writes the page.
#[test]
fn the_node_reference_is_the_registry_s_own() {
    let (path, marker) = ("docs/nodes.md", "\n## Composites\n");
    let page = std::fs::read_to_string(path).unwrap();
    let mut wanted = page.split(marker).next().unwrap().to_owned();
    for group in Registry::default().manifests().chunk_by(|a, b| a.kind == b.kind) {
        wanted +=
            &format!("\n## {:?}s\n\n| Node | Settings | What it does |\n|---|---|---|\n", group[0].kind);
        for node in group {
            let settings: Vec<_> = node.settings.iter().map(|setting| format!("`{setting}`")).collect();
            wanted += &format!("| `{}` | {} | {} |\n", node.name, settings.join(", "), node.about);
        }
    }
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(path, &wanted).unwrap();
    }
    assert!(
        std::fs::read_to_string(path).unwrap() == wanted,
        "{path} is stale: run the tests with UPDATE_DOCS=1"
    );
}

#[test]
fn every_whole_ron_example_in_the_manual_loads() {
    let pages =
        std::fs::read_dir("docs").unwrap().map(|entry| entry.unwrap().path()).chain(["README.md".into()]);
    let mut loaded = 0;
    for page in pages.filter(|page| page.extension().is_some_and(|extension| extension == "md")) {
        let (text, mut loader) = (std::fs::read_to_string(&page).unwrap(), aggro::Loader::new());
        if page.ends_with("tutorial.md") {
            loader.registry().fake("Forage", [aggro::Status::Success]);
        }
        for block in text.split("```ron\n").skip(1) {
            loader.text(&page.display().to_string(), block.split("```").next().unwrap());
            loaded += 1;
        }
        assert_eq!(loader.load().unwrap().warnings().to_string(), "");
    }
    assert!(loaded >= 5);
}
