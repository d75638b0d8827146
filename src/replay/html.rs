//! Puts the page's source and a recording into one file.

/// ES modules, each after those that it imports. They are joined into one, so an import must fit on one
/// line and no two may share a top-level name.
const SCRIPTS: &[&str] = &[
    include_str!("page/recording.js"),
    include_str!("page/dom.js"),
    include_str!("page/canvas.js"),
    include_str!("page/look.js"),
    include_str!("page/playback.js"),
    include_str!("page/links.js"),
    include_str!("page/panels.js"),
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

/// What the editor adds to the page.
#[derive(Default)]
pub(crate) struct Extension {
    pub markup: &'static str,
    pub style: &'static str,
    /// As `SCRIPTS`. They run after those, in a scope of their own.
    pub scripts: &'static [&'static str],
}

/// The page for a recording's JSON. With `null`, the page asks its server for one.
pub(crate) fn page(data: &str) -> String {
    extended_page(data, &Extension::default())
}

pub(crate) fn extended_page(data: &str, extension: &Extension) -> String {
    let script = format!("{}{{\n{}}}", joined(SCRIPTS), joined(extension.scripts));
    // The recording goes in last, so that text in it is never taken for a placeholder.
    include_str!("page/index.html")
        .replacen("/* style */", &[include_str!("page/style.css"), extension.style].concat(), 1)
        .replacen("<!-- extension -->", extension.markup, 1)
        .replacen("/* script */", &script, 1)
        .replacen("\"recording goes here\"", data, 1)
}

fn joined(scripts: &[&str]) -> String {
    let lines = scripts.iter().flat_map(|script| script.lines()).filter(|line| !line.starts_with("import "));
    lines.flat_map(|line| [line.strip_prefix("export ").unwrap_or(line), "\n"]).collect()
}
