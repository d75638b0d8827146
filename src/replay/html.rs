//! Puts the page's source and a recording into one file.

use super::film::Recording;

/// ES modules, each after those that it imports. They are joined into one, so an import must fit on one
/// line and no two may share a top-level name.
const SCRIPTS: &[&str] = &[
    include_str!("page/film.js"),
    include_str!("page/dom.js"),
    include_str!("page/canvas.js"),
    include_str!("page/look.js"),
    include_str!("page/playback.js"),
    include_str!("page/camera.js"),
    include_str!("page/scenery.js"),
    include_str!("page/bodies.js"),
    include_str!("page/overlay.js"),
    include_str!("page/map.js"),
    include_str!("page/timeline.js"),
    include_str!("page/chart.js"),
    include_str!("page/roster.js"),
    include_str!("page/tree.js"),
    include_str!("page/panel.js"),
    include_str!("page/transport.js"),
    include_str!("page/keys.js"),
    include_str!("page/main.js"),
];

pub(super) fn page(recording: &Recording) -> String {
    // With no `<` in it, no text of the user's can end the script element.
    let data = serde_json::to_string(recording).unwrap_or_default().replace('<', "\\u003c");
    let is_code = |line: &&str| !line.starts_with("import ");
    let lines = SCRIPTS.iter().flat_map(|script| script.lines()).filter(is_code);
    let script: String =
        lines.flat_map(|line| [line.strip_prefix("export ").unwrap_or(line), "\n"]).collect();
    // The recording goes in last, so that text in it is never taken for a placeholder.
    include_str!("page/index.html")
        .replacen("/* style */", include_str!("page/style.css"), 1)
        .replacen("/* script */", &script, 1)
        .replacen("\"film goes here\"", &data, 1)
}
