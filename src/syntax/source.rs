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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }
}

#[derive(Debug)]
pub(crate) struct Source {
    pub name: String,
    pub text: String,
    line_starts: OnceLock<Vec<u32>>,
}

impl Source {
    /// Drops a byte-order mark, and makes every line end with a line feed alone.
    pub fn new(name: String, text: &str) -> Arc<Source> {
        // `ron` writes this character without an escape, and it ends no line.
        const RETURN: &str = "'\r'";
        let parts = text.trim_start_matches('\u{feff}').split(RETURN);
        let parts: Vec<_> = parts.map(|part| part.replace("\r\n", "\n").replace('\r', "\n")).collect();
        let text = parts.join(RETURN);
        Arc::new(Source { name, text, line_starts: OnceLock::new() })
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
