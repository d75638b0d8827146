//! A file as items. An editor keeps these between loads, and parses only the file that has changed.

use std::sync::Arc;

use crate::syntax::{Form, Mistake, Source, Syntax, parse_source};

pub(crate) struct ParsedFile {
    pub source: Arc<Source>,
    /// `None` if it is too broken to check.
    pub items: Option<Vec<Arc<Syntax>>>,
    pub mistakes: Vec<Mistake>,
}

impl ParsedFile {
    pub fn new(source: Arc<Source>) -> Arc<ParsedFile> {
        let mut mistakes = Vec::new();
        let items = parse_source(&source, &mut mistakes).map(items_in);
        Arc::new(ParsedFile { source, items, mistakes })
    }
}

/// A file holds items, or lists of them.
pub(crate) fn items_in(values: Vec<Syntax>) -> Vec<Arc<Syntax>> {
    let mut items = Vec::new();
    for value in values {
        match value.form {
            Form::List(listed) => items.extend(listed.into_iter().map(Arc::new)),
            _ => items.push(Arc::new(value)),
        }
    }
    items
}
