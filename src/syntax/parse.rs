//! Reads the brackets, names and comments of RON. Escapes and unusual numbers are left to `ron`.

use super::{Arg, Form, Mistake, Syntax};
use crate::syntax::source::Span;

/// Room for a tree of 64 levels at two brackets a level, with its guards and settings.
const MAX_NESTING: u32 = 160;
const MAX_MISTAKES: usize = 100;

/// The values of a file. It reads on past a missing comma, and stops at any other mistake.
pub(crate) fn parse(text: &str, mistakes: &mut Vec<Mistake>) -> Option<Vec<Syntax>> {
    let mut parser = Parser { text, at: 0, nesting: 0, mistakes };
    let values = parser.file();
    values.map_err(|mistake| mistakes.push(*mistake)).ok()
}

type Parsed<T> = Result<T, Box<Mistake>>;

struct Parser<'a> {
    text: &'a str,
    at: usize,
    nesting: u32,
    mistakes: &'a mut Vec<Mistake>,
}

impl<'a> Parser<'a> {
    fn file(&mut self) -> Parsed<Vec<Syntax>> {
        self.skip()?;
        // Extension headers ask for leniency that is always given.
        while self.rest().starts_with("#!") {
            self.at += self.rest().find(']').map_or(self.rest().len(), |end| end + 1);
            self.skip()?;
        }
        let mut values = Vec::new();
        while !self.rest().is_empty() {
            values.push(self.value()?);
            self.skip()?;
            self.eat(',');
            self.skip()?;
        }
        Ok(values)
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn since(&self, start: usize) -> Span {
        Span { start: start as u32, end: self.at as u32 }
    }

    fn eat(&mut self, wanted: char) -> bool {
        let found = self.rest().starts_with(wanted);
        self.at += usize::from(found);
        found
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let length = rest.find(|c| !wanted(c)).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    /// A mistake at the one character that starts at `at`.
    fn fault(&self, at: usize, message: impl Into<String>, cure: impl Into<String>) -> Box<Mistake> {
        let end = at + self.text[at..].chars().next().map_or(0, char::len_utf8);
        Box::new(Mistake::new(message, cure).at(Span { start: at as u32, end: end as u32 }))
    }

    fn skip(&mut self) -> Parsed<()> {
        loop {
            self.take_while(|c| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{1a}'));
            if self.rest().starts_with("//") {
                self.take_while(|c| c != '\n');
            } else if self.rest().starts_with("/*") {
                self.block_comment()?;
            } else {
                return Ok(());
            }
        }
    }

    fn block_comment(&mut self) -> Parsed<()> {
        let (start, mut depth) = (self.at, 0u32);
        loop {
            match &self.text.as_bytes()[self.at..] {
                [b'/', b'*', ..] => (depth, self.at) = (depth + 1, self.at + 2),
                [b'*', b'/', ..] => (depth, self.at) = (depth - 1, self.at + 2),
                [] => return Err(self.fault(start, "this comment is never closed", "end it with `*/`")),
                _ => self.at += 1,
            }
            if depth == 0 {
                return Ok(());
            }
        }
    }

    fn value(&mut self) -> Parsed<Syntax> {
        let start = self.at;
        let form = match self.rest().chars().next() {
            Some('[') => Form::List(self.separated(']', Self::value)?),
            Some('{') => Form::Map(self.separated('}', Self::entry)?),
            Some(first) if first == '(' || (starts_name(first) && !self.at_string()) => self.group()?,
            _ => self.literal()?,
        };
        Ok(Syntax { span: self.since(start), form })
    }

    fn group(&mut self) -> Parsed<Form> {
        let name = self.name();
        let after_name = self.at;
        self.skip()?;
        if self.rest().starts_with('(') {
            return Ok(Form::Group { name: name.into(), args: self.separated(')', Self::arg)? });
        }
        self.at = after_name;
        Ok(match name {
            "true" | "false" => Form::Bool(name == "true"),
            "NaN" | "NaNf32" | "NaNf64" => Form::Float(f64::NAN),
            "inf" | "inff32" | "inff64" => Form::Float(f64::INFINITY),
            _ => Form::Group { name: name.into(), args: Vec::new() },
        })
    }

    fn name(&mut self) -> &'a str {
        if self.rest().strip_prefix("r#").is_some_and(|rest| rest.starts_with(starts_name)) {
            self.at += 2;
        }
        self.take_while(|c| c.is_alphanumeric() || c == '_')
    }

    fn arg(&mut self) -> Parsed<Arg> {
        let start = self.at;
        if self.rest().starts_with(starts_name) && !self.at_string() {
            let label = self.name();
            let span = self.since(start);
            self.skip()?;
            if self.eat(':') {
                self.skip()?;
                return Ok(Arg { label: label.into(), span, value: self.value()? });
            }
            self.at = start;
        }
        self.value().map(|value| Arg { label: "".into(), span: value.head(), value })
    }

    fn entry(&mut self) -> Parsed<(Syntax, Syntax)> {
        let key = self.value()?;
        self.skip()?;
        if !self.eat(':') {
            return Err(self.fault(
                self.at,
                "expected `:` after this key",
                "write each entry as `\"name\": value`",
            ));
        }
        self.skip()?;
        Ok((key, self.value()?))
    }

    fn separated<T>(&mut self, close: char, item: fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let open = self.at;
        (self.at, self.nesting) = (self.at + 1, self.nesting + 1);
        if self.nesting > MAX_NESTING {
            let cure = "flatten it: a tree may have 64 levels";
            return Err(self.fault(open, "this is nested too deep, past the limit of 64 levels", cure));
        }
        let (mut items, mut lacks_comma) = (Vec::new(), false);
        while !self.closes(open, close, lacks_comma)? {
            items.push(item(self)?);
            self.skip()?;
            lacks_comma = !self.eat(',');
        }
        self.nesting -= 1;
        items.shrink_to_fit();
        Ok(items)
    }

    /// Takes the closing bracket, or else checks that another item may start here.
    fn closes(&mut self, open: usize, close: char, lacks_comma: bool) -> Parsed<bool> {
        self.skip()?;
        let opener = &self.text[open..=open];
        match self.rest().chars().next() {
            _ if self.eat(close) => return Ok(true),
            None => {
                return Err(self.fault(
                    open,
                    format!("this `{opener}` is never closed"),
                    format!("add `{close}`"),
                ));
            }
            Some(other @ (')' | ']' | '}')) => {
                let line = self.text[..open].matches('\n').count() + 1;
                let cure = format!("close the `{opener}` from line {line} first");
                return Err(self.fault(self.at, format!("expected `{close}`, found `{other}`"), cure));
            }
            Some(':' | '=' | ';') => self.literal().map(drop)?,
            Some(_) if lacks_comma => {
                let mistake =
                    self.fault(self.at, "missing comma", format!("add `,` or `{close}` before this"));
                if self.mistakes.len() >= MAX_MISTAKES {
                    return Err(mistake);
                }
                self.mistakes.push(*mistake);
            }
            Some(_) => {}
        }
        Ok(false)
    }

    fn at_string(&self) -> bool {
        let rest = self.rest();
        rest.strip_prefix('r').map_or(rest, |raw| raw.trim_start_matches('#')).starts_with('"')
    }

    fn literal(&mut self) -> Parsed<Form> {
        let (message, cure) = match self.rest().chars().next() {
            _ if self.at_string() => return self.string(),
            Some('0'..='9' | '+' | '-' | '.') => return self.number(),
            None => ("the file ends where a value should be".into(), "finish the item"),
            Some(quote @ ('\'' | '“' | '”' | '„' | '‘' | '’' | '«' | '`')) => {
                (format!("unexpected quotation mark {quote}"), "put text in straight double quotes: \"...\"")
            }
            Some(other) => {
                let cure = match other {
                    '=' => "write a field as `name: value`",
                    ':' => "a field's name is a bare word, and stands between round brackets",
                    ';' => "separate items with `,`",
                    '#' => "start a comment with `//`",
                    _ => "write a value here, or remove this",
                };
                (format!("unexpected `{}`", other.escape_debug()), cure)
            }
        };
        Err(self.fault(self.at, message, cure))
    }

    fn string(&mut self) -> Parsed<Form> {
        let start = self.at;
        let fence = self.eat('r').then(|| self.take_while(|c| c == '#'));
        self.at += 1;
        let (rest, mut escaped) = (self.rest(), false);
        let length = match fence {
            Some(fence) => rest.find(&format!("\"{fence}")),
            None => rest.bytes().position(|byte| {
                let was_escaped = std::mem::replace(&mut escaped, false);
                escaped = byte == b'\\' && !was_escaped;
                byte == b'"' && !was_escaped
            }),
        };
        // A lost quotation mark would otherwise be blamed on some later line.
        let Some(inner) =
            length.map(|length| &rest[..length]).filter(|inner| fence.is_some() || !inner.contains('\n'))
        else {
            return Err(self.fault(start, "this text is never closed", "end it with `\"` on the same line"));
        };
        self.at += inner.len() + 1 + fence.map_or(0, str::len);
        if fence.is_some() || !inner.contains('\\') {
            return Ok(Form::Text(inner.into()));
        }
        let unescaped = ron::from_str::<String>(&self.text[start..self.at]);
        let bad = |_| self.fault(start, "this text has a bad escape", "write a backslash as `\\\\`");
        unescaped.map(|text| Form::Text(text.into())).map_err(bad)
    }

    fn number(&mut self) -> Parsed<Form> {
        let start = self.at;
        let token = self.take_while(|c| c.is_alphanumeric() || matches!(c, '.' | '_' | '+' | '-'));
        let negative = token.starts_with('-');
        let digits = token.strip_prefix(['-', '+']).unwrap_or(token);
        let unsigned = digits.starts_with(|c: char| c.is_ascii_digit());
        if let Some(magnitude) = digits.parse().ok().filter(|_| unsigned) {
            return Ok(Form::Whole { negative, magnitude });
        }
        let whole = || {
            ron::from_str(digits)
                .ok()
                .filter(|_| unsigned)
                .map(|magnitude| Form::Whole { negative, magnitude })
        };
        let unusual = || ron::from_str(token.trim_end_matches("f32")).ok().map(Form::Float);
        token.parse().ok().map(Form::Float).or_else(whole).or_else(unusual).ok_or_else(|| {
            let mistake =
                Mistake::new(format!("`{token}` is not a number"), "write it as `5` or `0.25`, with no unit");
            Box::new(mistake.at(self.since(start)))
        })
    }
}

fn starts_name(c: char) -> bool {
    c.is_alphabetic() || c == '_'
}
