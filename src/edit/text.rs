//! A file that parses, with all that is needed to write it back as it was saved.

use std::ops::Range;
use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::syntax::{Form, Source, Span, Syntax, parse_source};

/// New text for a range of a [`Source`]. Its lines end with a line feed alone, as the source's do.
pub(crate) struct Splice {
    pub range: Range<usize>,
    pub text: String,
}

impl Splice {
    pub fn new(range: Range<usize>, text: impl Into<String>) -> Splice {
        Splice { range, text: text.into() }
    }

    pub fn at(offset: usize, text: impl Into<String>) -> Splice {
        Splice::new(offset..offset, text)
    }
}

#[derive(Clone)]
pub(crate) struct Text {
    encoding: &'static Encoding,
    /// With its byte-order mark and its own line ends.
    raw: String,
    pub source: Arc<Source>,
    /// A list of the file's values, with no brackets round it.
    pub root: Syntax,
}

impl Text {
    /// It fails, with the first mistake, unless the bytes are RON.
    pub fn decode(name: &str, bytes: &[u8]) -> Result<Text, String> {
        let encoding = Encoding::for_bom(bytes).map_or(UTF_8, |(encoding, _)| encoding);
        let raw = encoding.decode_without_bom_handling_and_without_replacement(bytes);
        Text::parse(name, encoding, raw.ok_or("it is not UTF-8, or UTF-16 with a byte-order mark")?.into())
    }

    fn parse(name: &str, encoding: &'static Encoding, raw: String) -> Result<Text, String> {
        let source = Source::new(name.into(), &raw);
        let mut mistakes = Vec::new();
        let values = parse_source(&source, &mut mistakes);
        if let Some(mistake) = mistakes.first() {
            return Err(mistake.to_string());
        }
        let span = Span { start: 0, end: source.text.len() as u32 };
        let root = Syntax { span, form: Form::List(values.ok_or("it is not RON")?) };
        Ok(Text { encoding, raw, source, root })
    }

    pub fn encode(&self) -> Vec<u8> {
        if self.encoding == UTF_16LE {
            self.raw.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else if self.encoding == UTF_16BE {
            self.raw.encode_utf16().flat_map(u16::to_be_bytes).collect()
        } else {
            self.raw.clone().into_bytes()
        }
    }

    pub fn as_str(&self) -> &str {
        &self.source.text
    }

    /// Makes all the changes, which must not overlap, or none if the result would not parse.
    pub fn splice(&mut self, mut splices: Vec<Splice>) -> Result<(), String> {
        splices.sort_by_key(|splice| (splice.range.start, splice.range.end));
        let newline = self.newline();
        let mut rest = self.raw.trim_start_matches('\u{feff}');
        let mut raw = self.raw[..self.raw.len() - rest.len()].to_owned();
        let mut done = 0;
        for Splice { range, text } in splices {
            let kept = raw_length(rest, range.start.checked_sub(done).ok_or("two changes overlap")?);
            raw += &rest[..kept];
            raw += &text.replace('\n', newline);
            rest = &rest[kept..];
            rest = &rest[raw_length(rest, range.len())..];
            done = range.end;
        }
        *self = Text::parse(&self.source.name, self.encoding, raw + rest)
            .map_err(|mistake| format!("that would not be RON: {mistake}"))?;
        Ok(())
    }

    /// That of its first line.
    fn newline(&self) -> &'static str {
        match self.raw.find(['\r', '\n']).map(|at| &self.raw[at..]) {
            Some(rest) if rest.starts_with("\r\n") => "\r\n",
            Some(rest) if rest.starts_with('\r') => "\r",
            _ => "\n",
        }
    }

    /// One level of its indentation.
    pub(super) fn indent_unit(&self) -> &str {
        let mut indents = self.as_str().lines().filter_map(|line| {
            let code = line.trim_start_matches([' ', '\t']);
            let is_code = !code.is_empty() && !code.starts_with('*');
            (is_code && code.len() < line.len()).then(|| &line[..line.len() - code.len()])
        });
        match indents.next() {
            Some(indent) if indent.starts_with('\t') => "\t",
            Some(indent @ ("  " | "   ")) => indent,
            _ => "    ",
        }
    }
}

/// How many bytes of raw text make `length` bytes of a source, in which each CRLF is one.
fn raw_length(raw: &str, length: usize) -> usize {
    let mut end = length;
    for (at, _) in raw.match_indices("\r\n") {
        if at >= end {
            break;
        }
        end += 1;
    }
    end
}

pub(super) fn line_start(text: &str, offset: usize) -> usize {
    text[..offset].rfind('\n').map_or(0, |at| at + 1)
}

/// The white space at the start of the line that has this offset.
pub(super) fn indent_at(text: &str, offset: usize) -> &str {
    let line = &text[line_start(text, offset)..];
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

pub(super) fn starts_line(text: &str, offset: usize) -> bool {
    let before = text[..offset].trim_end_matches([' ', '\t']);
    before.is_empty() || before.ends_with('\n')
}

/// Where the spaces and tabs just before an offset begin.
pub(super) fn spaces_before(text: &str, offset: usize) -> usize {
    text[..offset].trim_end_matches([' ', '\t']).len()
}
