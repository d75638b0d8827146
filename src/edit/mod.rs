//! Changes to content's text that leave the rest of it as it was written. The editor and the language server share them.
//!
//! A [`Text`] is a file. A path of [`Step`]s leads to a value in it, and each change ends as a few [`Splice`]s.

mod change;
mod container;
mod disk;
mod fix;
mod index;
mod layout;
pub(crate) mod names;
mod path;
mod snippet;
#[cfg(test)]
pub(crate) mod tests;
mod text;

pub(crate) use disk::{folder_of, stage};
pub(crate) use fix::quick_fix;
pub(crate) use index::{Found, Index, Indexed};
pub(crate) use path::{Step, inner_values, path_to};
pub(crate) use snippet::Snippet;
pub(crate) use text::{Splice, Text};

/// Text as RON writes it.
pub(crate) fn quoted(text: &str) -> String {
    format!("{text:?}")
}
