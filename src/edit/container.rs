//! The text of a list, a map or a group: where its entries, their commas and their comments are.

use std::ops::Range;

use super::text::{Text, indent_at, starts_line};
use crate::syntax::{Form, Syntax};

pub(super) struct Container<'a> {
    pub text: &'a str,
    /// All that is between the brackets.
    pub inside: Range<usize>,
    pub entries: Vec<Entry<'a>>,
    /// A file has no brackets, and needs no commas.
    pub is_file: bool,
}

pub(super) struct Entry<'a> {
    /// At its label or key, if it has one.
    pub start: usize,
    pub value: &'a Syntax,
}

/// An entry with what belongs to it.
pub(super) struct Extent {
    /// From its first comment to its value's end, or to the end of any comment before its comma.
    pub span: Range<usize>,
    pub comma: Option<usize>,
    /// Where its last line ends, if no other entry or bracket follows it there.
    pub line_end: Option<usize>,
    /// Whether nothing else is on its lines. Only then are the comments above it and after it its own.
    pub owns_lines: bool,
    pub leading: Vec<Range<usize>>,
    pub trailing: Vec<Range<usize>>,
}

/// What stands between two entries.
#[derive(Default)]
pub(super) struct Gap {
    pub comments: Vec<Range<usize>>,
    pub comma: Option<usize>,
    /// Those that are in no comment.
    line_ends: Vec<usize>,
    bracket: Option<usize>,
}

impl Gap {
    /// It stops at an opening round bracket.
    pub fn scan(text: &str, range: Range<usize>) -> Gap {
        let mut gap = Gap::default();
        let bytes = &text.as_bytes()[..range.end];
        let mut at = range.start;
        while at < range.end && gap.bracket.is_none() {
            if let Some(length) = comment_length(&bytes[at..]) {
                gap.comments.push(at..at + length);
                at += length;
                continue;
            }
            match bytes[at] {
                b',' => gap.comma = Some(at),
                b'\n' => gap.line_ends.push(at),
                b'(' => gap.bracket = Some(at),
                _ => {}
            }
            at += 1;
        }
        gap
    }
}

fn comment_length(bytes: &[u8]) -> Option<usize> {
    if bytes.starts_with(b"//") {
        return Some(bytes.iter().position(|&byte| byte == b'\n').unwrap_or(bytes.len()));
    }
    let mut at = bytes.starts_with(b"/*").then_some(2)?;
    let mut depth = 1;
    while depth > 0 && at < bytes.len() {
        let change = i32::from(bytes[at..].starts_with(b"/*")) - i32::from(bytes[at..].starts_with(b"*/"));
        depth += change;
        at += if change == 0 { 1 } else { 2 };
    }
    Some(at)
}

impl<'a> Container<'a> {
    /// `None` for a value with no brackets.
    pub fn of(file: &'a Text, value: &'a Syntax) -> Option<Container<'a>> {
        let text = file.as_str();
        let is_file = std::ptr::eq(value, &file.root);
        let Range { start, end } = value.span.range();
        let entry = |start: u32, value| Entry { start: start as usize, value };
        let (open, entries) = match &value.form {
            Form::List(items) => (start, items.iter().map(|item| entry(item.span.start, item)).collect()),
            Form::Map(pairs) => {
                (start, pairs.iter().map(|(key, value)| entry(key.span.start, value)).collect())
            }
            // Doubled brackets, as in `Patrol((wait_min: 1))`.
            Form::Group { args, .. } if !args.is_empty() && !std::ptr::eq(value.args(), &args[..]) => {
                return Container::of(file, &args[0].value);
            }
            Form::Group { args, .. } => {
                let entries = args.iter().map(|arg| entry(arg.span.start, &arg.value));
                (Gap::scan(text, start..end).bracket?, entries.collect())
            }
            _ => return None,
        };
        let inside = if is_file { start..end } else { open + 1..end - 1 };
        Some(Container { text, inside, entries, is_file })
    }

    /// The gap before an entry, or with the number of entries the one after the last.
    pub fn gap(&self, index: usize) -> Gap {
        let start = index.checked_sub(1).map_or(self.inside.start, |before| self.end_of(before));
        let end = self.entries.get(index).map_or(self.inside.end, |entry| entry.start);
        Gap::scan(self.text, start..end)
    }

    pub fn end_of(&self, index: usize) -> usize {
        self.entries[index].value.span.end as usize
    }

    pub fn extent(&self, index: usize) -> Extent {
        let (before, after) = (self.gap(index), self.gap(index + 1));
        let file_end = (self.is_file && index + 1 == self.entries.len()).then_some(self.text.len());
        let line_end = after.line_ends.iter().copied().find(|&at| Some(at) > after.comma).or(file_end);
        let lines_between = |from: usize, to: usize| self.text[from..to].matches('\n').count();

        let mut start = self.entries[index].start;
        let mut leading = Vec::new();
        for comment in before.comments.into_iter().rev().take_while(|each| Some(each.start) > before.comma) {
            let is_above = || line_end.is_some() && starts_line(self.text, comment.start);
            match lines_between(comment.end, start) {
                0 => {}
                1 if is_above() => {}
                _ => break,
            }
            start = comment.start;
            leading.insert(0, comment);
        }
        let owns_lines = line_end.is_some() && starts_line(self.text, start);

        let end = self.end_of(index);
        let limit = match (line_end, after.comma) {
            (Some(line_end), _) if owns_lines => line_end,
            (_, Some(comma)) => comma.min(after.line_ends.first().copied().unwrap_or(comma)),
            (None, None) if !self.is_file => self.inside.end,
            _ => end,
        };
        let trailing = Vec::from_iter(after.comments.into_iter().filter(|comment| comment.end <= limit));
        let end = trailing.last().filter(|_| !owns_lines).map_or(end, |comment| comment.end);
        Extent { span: start..end, comma: after.comma, line_end, owns_lines, leading, trailing }
    }

    /// The indent of the line on which it opens.
    pub fn outer_indent(&self) -> &'a str {
        indent_at(self.text, self.inside.start)
    }

    /// The indent for an entry on a line of its own.
    pub fn inner_indent(&self, unit: &str) -> String {
        match self.entries.iter().find(|entry| starts_line(self.text, entry.start)) {
            Some(entry) => indent_at(self.text, entry.start).into(),
            None if self.is_file => String::new(),
            None => [self.outer_indent(), unit].concat(),
        }
    }

    /// Whether its first entry, or else its closing bracket, is on the line on which it opens.
    pub fn is_inline(&self) -> bool {
        !self.is_file && self.gap(0).line_ends.is_empty()
    }

    /// Whether it holds nothing, and not even a comment.
    pub fn is_blank(&self) -> bool {
        self.text[self.inside.clone()].trim().is_empty()
    }
}

/// Where each line of a value starts, but the first and any that starts between quotation marks.
pub(super) fn inner_line_starts(text: &str, value: &Syntax) -> Vec<usize> {
    let range = value.span.range();
    let mut starts =
        Vec::from_iter(text[range.clone()].match_indices('\n').map(|(at, _)| range.start + at + 1));
    let mut waiting = vec![value];
    while let Some(each) = waiting.pop().filter(|_| !starts.is_empty()) {
        let is_literal = matches!(each.unwrapped().form, Form::Text(_) | Form::Bytes(_) | Form::Char(_));
        if is_literal && text[each.span.range()].contains('\n') {
            starts.retain(|start| !each.span.range().contains(start));
        }
        waiting.extend(each.steps().into_iter().map(|step| step.child));
    }
    starts
}
