//! The name of a group or of a field. A file repeats a few of them many times, so each is stored once.

use std::borrow::Borrow;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::Arc;

use rustc_hash::FxHashSet;

/// One pointer wide, as most of a syntax tree's size is in its names. An empty one points nowhere.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Name(Option<Arc<Box<str>>>);

/// The names of one file.
#[derive(Default)]
pub(super) struct Names(FxHashSet<Name>);

impl Names {
    pub fn get(&mut self, text: &str) -> Name {
        if let Some(known) = self.0.get(text) {
            return known.clone();
        }
        let name = Name::from(text);
        self.0.insert(name.clone());
        name
    }
}

impl From<&str> for Name {
    fn from(text: &str) -> Name {
        Name((!text.is_empty()).then(|| Arc::new(text.into())))
    }
}

impl Deref for Name {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        self.0.as_deref().map_or("", |text| text)
    }
}

impl Borrow<str> for Name {
    fn borrow(&self) -> &str {
        self
    }
}

impl Hash for Name {
    fn hash<H: Hasher>(&self, state: &mut H) {
        str::hash(self, state);
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        str::fmt(self, f)
    }
}
