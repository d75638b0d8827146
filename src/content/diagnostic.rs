//! Mistakes as the user reads them.

use std::collections::BTreeSet;
use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use crate::syntax::source::{Location, Place};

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
    /// The source line, and the part of it at fault.
    excerpt: Option<(String, Range<usize>, bool)>,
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
            excerpt: place.map(excerpt),
        }
    }

    fn render(&self, renderer: &Renderer) -> String {
        let level = if self.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
        let mut group = Group::with_title(level.primary_title(&self.message));
        if let (Some(at), Some((line, fault, whole))) = (&self.location, &self.excerpt) {
            let snippet = Snippet::source(line)
                .line_start(at.line)
                .annotation(AnnotationKind::Primary.span(fault.clone()));
            group = match whole {
                true => group.element(snippet.path(&at.file)),
                false => group
                    .element(Origin::path(&at.file).line(at.line).char_column(at.column))
                    .element(snippet),
            };
        }
        // Messages are passed through as they are, and a cure may quote the user's text.
        let cure: String = self.cure.chars().filter(|c| !c.is_control()).collect();
        renderer.render(&[group.element(Level::HELP.message(cure))])
    }
}

/// The line or a part of it, the range at fault, and whether the line is there from its start.
fn excerpt(place: &Place) -> (String, Range<usize>, bool) {
    let (text, span, (_, line_start)) = (&place.source.text, place.span.range(), place.line());
    let whole = span.start - line_start <= LONGEST_LINE;
    let start = if whole { line_start } else { text.floor_char_boundary(span.start - 40) };
    let shown = &text[start..text.floor_char_boundary(span.start + LONGEST_LINE)];
    let line = shown.split('\n').next().unwrap_or_default();
    (line.into(), span.start - start..(span.end - start).min(line.len()), whole)
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.render(&Renderer::plain()))
    }
}

/// Every mistake found in one load, in order of file and line. It displays as a compiler's would.
#[derive(Clone, Default)]
pub struct Diagnostics(Vec<Diagnostic>);

impl Diagnostics {
    /// The diagnostics, one by one.
    pub fn iter(&self) -> std::slice::Iter<'_, Diagnostic> {
        self.0.iter()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The same text as it displays, with a terminal's colours.
    pub fn to_ansi(&self) -> String {
        self.render(&Renderer::styled())
    }

    fn render(&self, renderer: &Renderer) -> String {
        self.0.iter().map(|each| each.render(renderer)).collect::<Vec<_>>().join("\n\n")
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
    seen: BTreeSet<(usize, u32, String)>,
    pub errors: usize,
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

    pub fn finish(mut self) -> Diagnostics {
        self.found.sort_by(|a, b| a.location.cmp(&b.location));
        if self.is_full() {
            let message = format!("stopped after {MOST_REPORTED} mistakes");
            self.add(Severity::Error, None, message, "mend these, and check again".into());
        }
        Diagnostics(self.found)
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
