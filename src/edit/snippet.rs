//! A value with its comments, lifted out of its place so that it can be written at any indent.

use super::container::{Container, inner_line_starts};
use super::text::{Text, indent_at};

#[derive(Clone, Default)]
pub(crate) struct Snippet {
    leading: Vec<String>,
    /// Each line of the value, with how many levels deeper than the first it is.
    lines: Vec<(usize, String)>,
    trailing: Vec<String>,
}

impl Snippet {
    /// It fails unless the text is one value.
    pub fn parse(ron: &str) -> Result<Snippet, String> {
        let text =
            Text::decode("", ron.as_bytes()).map_err(|mistake| format!("that is not RON: {mistake}"))?;
        match Container::of(&text, &text.root) {
            Some(file) if file.entries.len() == 1 => Ok(Snippet::of(&text, &file, 0)),
            _ => Err("expected one value".into()),
        }
    }

    pub(super) fn of(file: &Text, container: &Container, index: usize) -> Snippet {
        let (text, value) = (container.text, container.entries[index].value);
        let (indent, unit) = (indent_at(text, value.span.start as usize), file.indent_unit());
        let mut lines = Vec::new();
        let mut start = value.span.start as usize;
        for next in inner_line_starts(text, value).into_iter().chain([value.span.end as usize + 1]) {
            let line = &text[start..next - 1];
            let line = line.strip_prefix(indent).unwrap_or(line.trim_start_matches([' ', '\t']));
            let code = line.trim_start_matches(unit);
            lines.push(((line.len() - code.len()) / unit.len(), code.to_owned()));
            start = next;
        }
        let extent = container.extent(index);
        let [leading, trailing] = [extent.leading, extent.trailing]
            .map(|comments| comments.into_iter().map(|comment| text[comment].to_owned()).collect());
        Snippet { leading, lines, trailing }
    }

    pub fn without_comments(self) -> Snippet {
        Snippet { lines: self.lines, ..Snippet::default() }
    }

    pub(super) fn has_comments(&self) -> bool {
        !self.leading.is_empty() || !self.trailing.is_empty()
    }

    pub(super) fn has_lines(&self) -> bool {
        self.lines.len() > 1
    }

    /// The value alone, for a line with this indent.
    pub(super) fn value(&self, indent: &str, unit: &str) -> String {
        let mut text = String::new();
        for (index, (depth, code)) in self.lines.iter().enumerate() {
            if index > 0 {
                text.push('\n');
            }
            if index > 0 && !code.is_empty() {
                text += &[indent, &unit.repeat(*depth)].concat();
            }
            text += code;
        }
        text
    }

    /// Every comment on a line of its own, to go just before an entry.
    pub(super) fn comments_above(&self, indent: &str) -> String {
        self.leading.iter().chain(&self.trailing).map(|comment| format!("{comment}\n{indent}")).collect()
    }

    /// As an entry on lines of its own, with no line end after the last.
    pub(super) fn entry(&self, label: &str, comma: &str, indent: &str, unit: &str) -> String {
        let above: String = self.leading.iter().map(|comment| format!("{indent}{comment}\n")).collect();
        let after: String = self.trailing.iter().map(|comment| format!(" {comment}")).collect();
        format!("{above}{indent}{label}{}{comma}{after}", self.value(indent, unit))
    }
}

/// As [`Snippet::parse`] reads it.
impl std::fmt::Display for Snippet {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.entry("", "", "", "    "))
    }
}
