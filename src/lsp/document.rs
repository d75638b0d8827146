//! One RON file, as the editor or the disk has it.

use std::cell::OnceCell;
use std::sync::Arc;

use gen_lsp_types::{Location, Position, Range, Uri};
use line_index::{LineIndex, WideEncoding, WideLineCol};

use super::names::{self, Mention};
use crate::content::schema::Schema;
use crate::syntax::source::{Source, Span};
use crate::syntax::{Form, Syntax, parse_half_typed};

pub struct Document {
    pub uri: Uri,
    /// As they were given, for the loader to find fault with.
    pub bytes: Vec<u8>,
    /// The same text that the loader reads, so that its spans fit.
    pub source: Arc<Source>,
    pub items: Vec<Syntax>,
    /// False for a game's other RON files, such as its scenes.
    pub is_content: bool,
    lines: LineIndex,
    mentions: OnceCell<Vec<Mention>>,
}

impl Document {
    /// Diagnostics call it `name`.
    pub fn new(uri: Uri, name: String, bytes: Vec<u8>, schema: &Schema) -> Document {
        let source = Source::new(name, &encoding_rs::UTF_8.decode(&bytes).0);
        let items = items_of(&source.text);
        let is_content = items.iter().any(|item| schema.looks_like_item(item));
        let lines = LineIndex::new(&source.text);
        Document { uri, bytes, source, items, is_content, lines, mentions: OnceCell::new() }
    }

    /// Every name that the document declares or uses, in order.
    pub fn mentions(&self, schema: &Schema) -> &[Mention] {
        self.mentions
            .get_or_init(|| self.items.iter().flat_map(|item| names::mentions(schema, item)).collect())
    }

    /// A position counts UTF-16 units. One past the end of its line, or of the text, means that end.
    pub fn offset(&self, position: Position) -> u32 {
        let text = &self.source.text;
        let Some(line) = self.lines.line(position.line) else { return text.len() as u32 };
        let length = text[line].trim_end_matches('\n').len() as u32;
        let wide = WideLineCol { line: position.line, col: position.character.min(length) };
        let column =
            self.lines.to_utf8(WideEncoding::Utf16, wide).map_or(length, |narrow| narrow.col.min(length));
        text.floor_char_boundary((u32::from(line.start()) + column) as usize) as u32
    }

    pub fn position(&self, offset: u32) -> Position {
        let offset = self.source.text.floor_char_boundary(offset as usize) as u32;
        let wide = self.lines.to_wide(WideEncoding::Utf16, self.lines.line_col(offset.into()));
        wide.map_or(Position::new(0, 0), |wide| Position::new(wide.line, wide.col))
    }

    pub fn range(&self, span: Span) -> Range {
        Range::new(self.position(span.start), self.position(span.end))
    }

    pub fn location(&self, span: Span) -> Location {
        Location::new(self.uri.clone(), self.range(span))
    }
}

/// A file holds items, or lists of them.
pub fn items_of(text: &str) -> Vec<Syntax> {
    let mut items = Vec::new();
    for value in parse_half_typed(text) {
        match value.form {
            Form::List(listed) => items.extend(listed),
            _ => items.push(value),
        }
    }
    items
}
