//! The text that content came from, and places in it.

use std::fmt;
use std::sync::{Arc, OnceLock};

/// A place in a content file. It displays as `file:line:column`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Location {
    /// The file's path, or the name that its text was given.
    pub file: String,
    /// Counted from 1.
    pub line: usize,
    /// Counted from 1, in characters.
    pub column: usize,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

/// A range of a source's bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn holds(self, inner: Span) -> bool {
        self.start <= inner.start && inner.end <= self.end
    }
}

#[derive(Debug)]
pub(crate) struct Source {
    pub name: String,
    /// Every line of it ends with a line feed alone.
    pub text: String,
    /// The same with each lone carriage return kept, if it has any.
    verbatim: Option<String>,
    line_starts: OnceLock<Vec<u32>>,
}

impl Source {
    /// Drops a byte-order mark.
    pub fn new(name: String, text: &str) -> Arc<Source> {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        let (text, verbatim) =
            if text.contains('\r') { (text.replace('\r', "\n"), Some(text)) } else { (text, None) };
        Arc::new(Source { name, text, verbatim, line_starts: OnceLock::new() })
    }

    /// The text to take quoted values from, as a carriage return there is data. Its offsets are those of `text`.
    pub fn verbatim(&self) -> &str {
        self.verbatim.as_ref().unwrap_or(&self.text)
    }

    pub fn place(self: &Arc<Self>, span: Span) -> Place {
        Place { source: self.clone(), span }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Place {
    pub source: Arc<Source>,
    pub span: Span,
}

impl Place {
    /// The line's number, and the offset at which it starts.
    pub fn line(&self) -> (usize, usize) {
        let starts = self.source.line_starts.get_or_init(|| {
            let after_breaks = self.source.text.match_indices('\n').map(|(at, _)| at as u32 + 1);
            std::iter::once(0).chain(after_breaks).collect()
        });
        let line = starts.partition_point(|&start| start <= self.span.start);
        (line, starts[line - 1] as usize)
    }

    pub fn location(&self) -> Location {
        let (line, start) = self.line();
        let column = self.source.text[start..self.span.start as usize].chars().count() + 1;
        Location { file: self.source.name.clone(), line, column }
    }
}
