//! Puts the page's source and a recording into one file.

/// ES modules, each after those that it imports. They are joined into one, so an import must fit on one
/// line and no two may share a top-level name.
const SCRIPTS: &[&str] = &[
    include_str!("page/recording.js"),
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
    include_str!("page/casts.js"),
    include_str!("page/panel.js"),
    include_str!("page/transport.js"),
    include_str!("page/keys.js"),
    include_str!("page/address.js"),
    include_str!("page/live.js"),
    include_str!("page/main.js"),
];

/// The page for a recording's JSON. With `null`, the page asks its server for one.
pub(super) fn page(data: &str) -> String {
    let is_code = |line: &&str| !line.starts_with("import ");
    let lines = SCRIPTS.iter().flat_map(|script| script.lines()).filter(is_code);
    let script: String =
        lines.flat_map(|line| [line.strip_prefix("export ").unwrap_or(line), "\n"]).collect();
    // The recording goes in last, so that text in it is never taken for a placeholder.
    include_str!("page/index.html")
        .replacen("/* style */", include_str!("page/style.css"), 1)
        .replacen("/* script */", &script, 1)
        .replacen("\"recording goes here\"", data, 1)
}

/// The recording's JSON within a page. It holds no `<`, so it ends at the next one.
#[cfg(feature = "cli")]
pub(super) fn data_of(page: &str) -> Option<&str> {
    let (_, rest) = page.split_once(r#"<script id="recording" type="application/json">"#)?;
    rest.split('<').next()
}
