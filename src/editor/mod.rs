//! `aggro edit`: the replay page with an editor in it.
//!
//! The page holds no content. It asks for a `look` at one place, and sends changes by path. The files are the truth: a
//! change is made in their text, and is written as soon as the whole content loads.

mod files;
mod form;
mod graph;
mod history;
mod leaf;
mod look;
mod ops;
mod places;
mod player;
mod playtest;
mod session;
mod site;
#[cfg(test)]
mod tests;

pub(crate) use player::{Player, Run};
pub(crate) use session::Session;

use crate::replay::html::{self, Extension};
use crate::replay::live::server::Editor;

const PAGE: Extension = Extension {
    markup: include_str!("page/editor.html"),
    style: include_str!("page/editor.css"),
    scripts: &[
        include_str!("page/paths.js"),
        include_str!("page/desk.js"),
        include_str!("page/dialogs.js"),
        include_str!("page/layout.js"),
        include_str!("page/lighting.js"),
        include_str!("page/graph.js"),
        include_str!("page/commands.js"),
        include_str!("page/gestures.js"),
        include_str!("page/leaf.js"),
        include_str!("page/form.js"),
        include_str!("page/handles.js"),
        include_str!("page/templates.js"),
        include_str!("page/lists.js"),
        include_str!("page/start.js"),
    ],
};

impl Session {
    pub fn into_editor(mut self) -> Editor {
        let answer = move |request: &[u8]| self.answer(request).to_string();
        Editor { page: html::extended_page("null", &PAGE), answer: Box::new(answer) }
    }
}
