//! Mistakes as the user reads them.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use rustc_hash::FxHashSet;

use crate::base::printable;
use crate::syntax::{Location, Place, Span};

/// Past this many, more would only bury the first and slow the answer.
const MOST_REPORTED: usize = 1000;
/// A longer line is shown only around the mistake.
const LONGEST_LINE: usize = 400;

/// Whether a diagnostic stops the load.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Severity {
    /// Nothing was loaded.
    Error,
    /// It loaded, but it will not do what it seems to.
    Warning,
}

/// One mistake, where it is, and its cure.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Whether it stops the load.
    pub severity: Severity,
    /// What is wrong.
    pub message: String,
    /// What to do about it.
    pub cure: String,
    /// Where, unless it is about a whole file or about no file.
    pub location: Option<Location>,
    excerpt: Option<Excerpt>,
    /// The bytes at fault, for an editor to underline.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub(crate) span: Span,
}

/// The line of source that a diagnostic shows, or a part of a long one.
#[derive(Clone, Debug)]
struct Excerpt {
    text: String,
    /// The bytes of `text` that are at fault.
    fault: Range<usize>,
    starts_the_line: bool,
}

impl Diagnostic {
    pub(crate) fn new(
        severity: Severity,
        place: Option<&Place>,
        message: String,
        cure: String,
    ) -> Diagnostic {
        Diagnostic {
            severity,
            message,
            cure,
            location: place.map(Place::location),
            span: place.map(|place| place.span).unwrap_or_default(),
            excerpt: place.map(Excerpt::new),
        }
    }

    fn render(&self, renderer: &Renderer) -> String {
        let level = if self.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
        let mut group = Group::with_title(level.primary_title(printable(&self.message)));
        if let (Some(at), Some(excerpt)) = (&self.location, &self.excerpt) {
            let file = printable(&at.file);
            let snippet = Snippet::source(&excerpt.text)
                .line_start(at.line)
                .annotation(AnnotationKind::Primary.span(excerpt.fault.clone()));
            group = if excerpt.starts_the_line {
                group.element(snippet.path(file))
            } else {
                group.element(Origin::path(file).line(at.line).char_column(at.column)).element(snippet)
            };
        }
        renderer.render(&[group.element(Level::HELP.message(printable(&self.cure)))])
    }
}

impl Excerpt {
    fn new(place: &Place) -> Excerpt {
        let source = &place.source.text;
        let fault = place.span.range();
        let (_, line_start) = place.line();
        let starts_the_line = fault.start - line_start <= LONGEST_LINE;
        let start = if starts_the_line { line_start } else { source.floor_char_boundary(fault.start - 40) };
        let shown = &source[fault.start..source.floor_char_boundary(fault.start + LONGEST_LINE)];
        let shown = shown.split('\n').next().unwrap_or_default();
        let (at_fault, after) = shown.split_at(shown.ceil_char_boundary(fault.len()));

        // The renderer turns tabs into spaces.
        let clean = |part: &str| part.split('\t').map(printable).collect::<Vec<_>>().join("\t");
        let [before, at_fault, after] = [&source[start..fault.start], at_fault, after].map(clean);
        let fault = before.len()..before.len() + at_fault.len();
        Excerpt { text: before + &at_fault + &after, fault, starts_the_line }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.render(&Renderer::plain()))
    }
}

/// Every mistake found in one load, in order of file and line. It displays as a compiler's would.
#[derive(Clone, Default)]
pub struct Diagnostics {
    all: Vec<Diagnostic>,
    /// Whether a node was not in the registry. The command line then says how to add a game's own.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub(crate) has_unknown_node: bool,
}

impl Diagnostics {
    /// The diagnostics, one by one.
    pub fn iter(&self) -> std::slice::Iter<'_, Diagnostic> {
        self.all.iter()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// The same text as it displays, with a terminal's colours.
    pub fn to_ansi(&self) -> String {
        self.render(&Renderer::styled())
    }

    fn render(&self, renderer: &Renderer) -> String {
        self.all.iter().map(|each| each.render(renderer)).collect::<Vec<_>>().join("\n\n")
    }
}

impl<'a> IntoIterator for &'a Diagnostics {
    type Item = &'a Diagnostic;
    type IntoIter = std::slice::Iter<'a, Diagnostic>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.render(&Renderer::plain()))
    }
}

/// As it displays, because this is what `unwrap` and `main` print.
impl fmt::Debug for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for Diagnostics {}

/// Gathers diagnostics, each once, though a subtree is compiled for every use.
#[derive(Default)]
pub(crate) struct Report {
    found: Vec<Diagnostic>,
    /// The address of the source, the offset and the message of each.
    seen: FxHashSet<(usize, u32, String)>,
    pub errors: usize,
    pub has_unknown_node: bool,
}

impl Report {
    pub fn is_full(&self) -> bool {
        self.errors >= MOST_REPORTED
    }

    pub fn error(&mut self, place: Option<Place>, message: impl Into<String>, cure: impl Into<String>) {
        if !self.is_full() && self.add(Severity::Error, place, message.into(), cure.into()) {
            self.errors += 1;
        }
    }

    pub fn warn(&mut self, place: Place, message: impl Into<String>, cure: impl Into<String>) {
        if self.found.len() - self.errors < MOST_REPORTED {
            self.add(Severity::Warning, Some(place), message.into(), cure.into());
        }
    }

    /// For a warning that is about no file.
    pub fn warn_anywhere(&mut self, message: String, cure: String) {
        self.add(Severity::Warning, None, message, cure);
    }

    pub fn finish(mut self) -> Diagnostics {
        self.found.sort_by(|a, b| a.location.cmp(&b.location));
        if self.is_full() {
            let message = format!("stopped after {MOST_REPORTED} mistakes");
            self.add(Severity::Error, None, message, "mend these, and check again".into());
        }
        Diagnostics { all: self.found, has_unknown_node: self.has_unknown_node }
    }

    fn add(&mut self, severity: Severity, place: Option<Place>, message: String, cure: String) -> bool {
        let (file, offset) =
            place.as_ref().map_or((0, 0), |at| (std::sync::Arc::as_ptr(&at.source).addr(), at.span.start));
        let fresh = self.seen.insert((file, offset, message.clone()));
        if fresh {
            self.found.push(Diagnostic::new(severity, place.as_ref(), message, cure));
        }
        fresh
    }
}
