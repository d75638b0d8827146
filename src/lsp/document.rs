//! One RON file, as the editor or the disk has it.

use std::cell::OnceCell;
use std::sync::Arc;

use gen_lsp_types::{Location, Position, Range, Uri};
use line_index::{LineIndex, WideEncoding, WideLineCol};

use crate::content::schema::Schema;
use crate::content::{Loader, MAX_FILE_BYTES, ParsedFile, items_in};
use crate::edit::Indexed;
use crate::edit::names::{self, Mention};
use crate::syntax::{Arg, Source, Span, Syntax, parse_half_typed};

pub struct Document {
    pub uri: Uri,
    pub source: Arc<Source>,
    /// The likeliest ones, if the file is half typed.
    pub items: Vec<Arc<Syntax>>,
    /// False for a game's other RON files, such as its scenes.
    pub is_content: bool,
    parsed: Arc<ParsedFile>,
    /// The file's bytes, if they are too many or are not text. The loader is to say which.
    refused: Option<Vec<u8>>,
    lines: LineIndex,
    mentions: OnceCell<Vec<Mention>>,
}

impl Document {
    /// Diagnostics call it `name`.
    pub fn new(uri: Uri, name: String, bytes: &[u8], schema: &Schema) -> Document {
        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
        let source = Source::new(name, &text);
        let parsed = ParsedFile::new(source.clone());
        let items = parsed.items.clone().unwrap_or_else(|| items_in(parse_half_typed(&source.text)));
        Document {
            uri,
            is_content: items
                .iter()
                .any(|item| schema.looks_like_item(item) || is_misspelt_item(item, schema)),
            lines: LineIndex::new(&source.text),
            source,
            items,
            parsed,
            refused: (is_malformed || bytes.len() > MAX_FILE_BYTES).then(|| bytes.into()),
            mentions: OnceCell::new(),
        }
    }

    pub fn add_to(&self, loader: &mut Loader) {
        match &self.refused {
            Some(bytes) => _ = loader.text(&self.source.name, bytes),
            None => loader.parsed(self.parsed.clone()),
        }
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

impl Indexed for Document {
    fn items(&self) -> impl Iterator<Item = &Syntax> {
        self.items.iter().map(Arc::as_ref)
    }

    fn mentions(&self, schema: &Schema) -> &[Mention] {
        self.mentions.get_or_init(|| {
            self.items().flat_map(|item| names::mentions(schema, item, &self.source.text)).collect()
        })
    }
}

/// Whether it would be an item but for its first word: that is one slip from an item's, or else all of its
/// several fields are one item's.
fn is_misspelt_item(value: &Syntax, schema: &Schema) -> bool {
    let is_named = !value.name().is_empty() && value.name().len() < 100;
    is_named
        && !value.args().is_empty()
        && Schema::item_words().any(|word| {
            let item = |args: &[Arg]| Syntax::group(word, args.into(), value.span);
            if strsim::damerau_levenshtein(&word.to_lowercase(), &value.name().to_lowercase()) <= 1 {
                return schema.looks_like_item(&item(value.args()));
            }
            let fields = schema.fields(&item(&[]), &[]);
            value.len() >= 3
                && value.args().iter().all(|arg| fields.iter().any(|field| field.name == *arg.label))
        })
}
