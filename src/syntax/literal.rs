//! Reads text, characters, bytes, numbers and ranges. Escapes and unusual numbers are left to `ron`.

use std::ops::Range;

use super::scanner::{Damage, MAX_MISTAKES, Scanner};
use super::source::Span;
use super::{Arg, Form, Syntax};

const INTEGER_SUFFIXES: [&str; 10] = ["i8", "i16", "i32", "i64", "i128", "u8", "u16", "u32", "u64", "u128"];

/// The names of Rust's range types. `1..3` is read as `Range(start: 1, end: 3)`, and so on.
pub(super) const RANGES: [&str; 5] = ["Range", "RangeInclusive", "RangeFrom", "RangeTo", "RangeToInclusive"];

impl Scanner<'_> {
    /// Whether `"`, `r#"`, `b"` or the like is next.
    pub fn is_at_quoted(&self) -> bool {
        let rest = self.rest().strip_prefix('b').unwrap_or(self.rest());
        match rest.strip_prefix('r') {
            Some(raw) => raw.trim_start_matches('#').starts_with('"'),
            None => rest.starts_with('"'),
        }
    }

    /// Reads text or bytes in double quotes.
    pub fn quoted(&mut self) -> Form {
        let start = self.at;
        let is_bytes = self.eat("b");
        let fence = self.eat("r").then(|| self.take_while(|c| c == '#'));
        self.eat("\"");
        let rest = self.rest();
        let length = match fence {
            Some(fence) => rest.find(&format!("\"{fence}")),
            None => closing_quote(rest),
        };
        let Some(length) = length else {
            let line = self.take_while(|c| c != '\n');
            let cure = format!("end it with `\"{}`", fence.unwrap_or_default());
            self.report(Damage::Shape, self.char_at(start), "this text is never closed", cure);
            // Each of these may have cost a search to the end of the file.
            self.unclosed_texts += 1;
            if self.unclosed_texts > MAX_MISTAKES {
                self.at = self.text.len();
            }
            return Form::Text(line.into());
        };
        let inner = &self.verbatim[self.at..][..length];
        self.at += length + 1 + fence.map_or(0, str::len);
        if fence.is_some() || !inner.contains('\\') {
            return if is_bytes { Form::Bytes(inner.as_bytes().into()) } else { Form::Text(inner.into()) };
        }
        // After a backslash, a carriage return can only be the end of a line.
        let decode = |text: &str| ron::from_str(&text[start..self.at]);
        match decode(self.verbatim).or_else(|_| decode(self.text)) {
            Ok(ron::Value::String(text)) => Form::Text(text.into()),
            Ok(ron::Value::Bytes(bytes)) => Form::Bytes(bytes.into()),
            _ => {
                let cure = "write a backslash as `\\\\`";
                self.report(Damage::Values, self.char_at(start), "this text has a bad escape", cure);
                Form::Placeholder
            }
        }
    }

    /// Reads `'a'` or `b'a'`, if that is next.
    pub fn character(&mut self) -> Option<Form> {
        const LONGEST: usize = r"b'\u{10ffff}'".len();
        let rest = &self.verbatim[self.at..];
        let is_byte = rest.starts_with("b'");
        if !is_byte && !rest.starts_with('\'') {
            return None;
        }
        let head = &rest[..rest.floor_char_boundary(LONGEST)];
        for (end, _) in head.match_indices('\'').skip(1) {
            let token = &head[..=end];
            let form = if is_byte {
                ron::from_str::<u8>(token).map(|byte| Form::Whole { negative: false, magnitude: byte.into() })
            } else {
                ron::from_str(token).map(Form::Char)
            };
            if let Ok(form) = form {
                self.at += token.len();
                return Some(form);
            }
        }
        None
    }

    /// Whether `b'a'` or the like is next.
    pub fn is_at_byte(&self) -> bool {
        self.rest().starts_with("b'") && Scanner::new(self.rest()).character().is_some()
    }

    /// Reads a number, or a range of them.
    pub fn number(&mut self) -> Form {
        let start = self.at;
        let low = self.bound();
        let form = if self.eat("..") {
            let is_inclusive = self.eat("=");
            range(low, is_inclusive, self.bound())
        } else {
            low.1
        };
        form.unwrap_or_else(|| {
            let message = format!("`{}` is not a number", &self.text[start..self.at]);
            self.report(
                Damage::Values,
                self.since(start),
                message,
                "write it as `5` or `0.25`, with no unit",
            );
            Form::Placeholder
        })
    }

    fn bound(&mut self) -> Bound {
        let start = self.at;
        let form = if self.is_at_byte() {
            self.character()
        } else {
            let rest = self.rest();
            let ends = |&(at, c): &(usize, char)| {
                !(c.is_alphanumeric() || matches!(c, '.' | '_' | '+' | '-')) || rest[at..].starts_with("..")
            };
            let length = rest.char_indices().find(ends).map_or(rest.len(), |(at, _)| at);
            self.at += length;
            number(&rest[..length])
        };
        (self.since(start), form)
    }
}

impl Span {
    /// Given the span of a quoted text in `source`, returns that of some bytes of its value.
    pub fn within(self, source: &str, bytes: Range<usize>) -> Span {
        let Some((prefix, inner)) = source.get(self.range()).and_then(|written| written.split_once('"'))
        else {
            return self;
        };
        let first = self.start as usize + prefix.len() + 1;
        // Where each byte of the value is written. Raw text has no escapes.
        let places = if prefix.is_empty() {
            places_of_bytes(inner)
        } else {
            (0..inner.len()).map(|at| at..at + 1).collect()
        };
        let Some(start) = places.get(bytes.start).map(|place| first + place.start) else { return self };
        let end = places.get(bytes).and_then(<[_]>::last).map_or(start, |place| first + place.end);
        if source.get(start..end).is_some() { Span { start: start as u32, end: end as u32 } } else { self }
    }
}

/// For each byte that a text with escapes gives, the character or escape that gives it.
fn places_of_bytes(written: &str) -> Vec<Range<usize>> {
    let (mut places, mut at) = (Vec::new(), 0);
    while let Some(rest) = written.get(at..).filter(|rest| !rest.is_empty()) {
        let (length, gives) = match rest.as_bytes() {
            [b'\\', b'x', ..] => (4, 1),
            [b'\\', b'u', ..] => {
                let length = rest.find('}').map_or(rest.len(), |end| end + 1);
                (length, ron::from_str(&format!("'{}'", &rest[..length])).map_or(1, char::len_utf8))
            }
            [b'\\', b'\n', ..] => (rest.len() - rest[1..].trim_ascii_start().len(), 0),
            [b'\\', ..] => (2, 1),
            _ => (rest.ceil_char_boundary(1), rest.ceil_char_boundary(1)),
        };
        places.resize(places.len() + gives, at..at + length);
        at += length;
    }
    places
}

/// One end of a range. Its span is empty if it is left out, and it has no form if it is no number.
type Bound = (Span, Option<Form>);

/// Finds the quotation mark that ends text, given what follows the opening one.
fn closing_quote(rest: &str) -> Option<usize> {
    let mut bytes = rest.bytes().enumerate();
    let end = loop {
        match bytes.next()? {
            (_, b'\\') => _ = bytes.next(),
            (end, b'"') => break end,
            _ => {}
        }
    };
    if !rest[..end].contains('\n') {
        return Some(end);
    }
    // Text may span lines. But if no value can end at this mark, it is the start of some later text, and
    // the true closing mark was lost.
    let mut after = Scanner::new(&rest[end + 1..]);
    after.skip_space();
    matches!(after.peek(), None | Some(',' | ':' | ')' | ']' | '}')).then_some(end)
}

fn number(token: &str) -> Option<Form> {
    if let Some(magnitude) = magnitude(token.strip_prefix(['-', '+']).unwrap_or(token)) {
        let negative = token.starts_with('-');
        return Some(match u64::try_from(magnitude) {
            Ok(magnitude) => Form::Whole { negative, magnitude },
            Err(_) => Form::Wide { negative, magnitude: Box::new(magnitude) },
        });
    }
    let float = token.parse().ok().or_else(|| ron::from_str(token.trim_end_matches("f32")).ok());
    float.map(Form::Float)
}

/// Reads a whole number that has no sign.
fn magnitude(digits: &str) -> Option<u128> {
    if !digits.starts_with(|c: char| c.is_ascii_digit()) || digits.contains('.') {
        return None;
    }
    digits.parse().ok().or_else(|| {
        let bare = INTEGER_SUFFIXES.iter().find_map(|suffix| digits.strip_suffix(suffix));
        ron::from_str(bare.unwrap_or(digits)).ok()
    })
}

fn range(low: Bound, is_inclusive: bool, high: Bound) -> Option<Form> {
    let is_given = |(span, _): &Bound| !span.range().is_empty();
    let name = match (is_given(&low), is_inclusive, is_given(&high)) {
        (_, true, false) => return None,
        (false, false, false) => "",
        (false, false, true) => "RangeTo",
        (false, true, true) => "RangeToInclusive",
        (true, false, false) => "RangeFrom",
        (true, false, true) => "Range",
        (true, true, true) => "RangeInclusive",
    };
    let given = [("start", low), ("end", high)].into_iter().filter(|(_, bound)| is_given(bound));
    let args = given.map(|(label, (span, form))| {
        Some(Arg { label: label.into(), span, value: Syntax { span, form: form? } })
    });
    Some(Form::Group { name: name.into(), args: args.collect::<Option<_>>()? })
}
