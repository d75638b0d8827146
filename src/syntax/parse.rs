//! Reads the brackets and names of RON into a tree. It goes on past a mistake, so that an editor can
//! work with a half-typed file.

use super::name::{Name, Names};
use super::scanner::{Damage, Scanner, starts_name};
use super::source::Source;
use super::{Arg, Form, Mistake, Syntax};

/// Room for a tree of 64 levels, each as `Sequence((children: Some([`, with its guards and settings.
const MAX_NESTING: usize = 300;

/// Returns the values of a file, unless it has a mistake that is worse than a missing comma.
pub(crate) fn parse(text: &str, mistakes: &mut Vec<Mistake>) -> Option<Vec<Syntax>> {
    Parser::new(text).whole_file(mistakes)
}

/// As [`parse`], but each element of the list in this field of the outermost group goes to `take`, and is not kept.
pub(super) fn parse_taking<'a>(
    text: &'a str,
    mistakes: &mut Vec<Mistake>,
    field: &'a str,
    take: &'a mut dyn FnMut(&Syntax),
) -> Option<Vec<Syntax>> {
    Parser { taken: Some((field, take)), ..Parser::new(text) }.whole_file(mistakes)
}

/// As [`parse`], for a file with any line ending.
pub(crate) fn parse_source(source: &Source, mistakes: &mut Vec<Mistake>) -> Option<Vec<Syntax>> {
    let mut parser = Parser::new(&source.text);
    parser.scanner.verbatim = source.verbatim();
    parser.whole_file(mistakes)
}

/// Returns the likeliest values of any text at all. What cannot be read is a placeholder.
#[cfg(feature = "cli")]
pub(crate) fn parse_half_typed(text: &str) -> Vec<Syntax> {
    let mut parser = Parser::new(text);
    let values = parser.file();
    if parser.scanner.damage != Damage::Shape {
        return values;
    }
    Parser { trusts_indent: true, ..Parser::new(text) }.file()
}

type Taker<'a> = &'a mut dyn FnMut(&Syntax);

#[derive(Default)]
struct Parser<'a> {
    scanner: Scanner<'a>,
    names: Names,
    /// The brackets that are open, outermost first.
    open: Vec<Bracket>,
    /// Whether a line that is indented no further than a bracket's own line ends that bracket. When the
    /// brackets do not match, this is the best guess at where one was left open.
    trusts_indent: bool,
    /// Of the line being read.
    indent: usize,
    taken: Option<(&'a str, Taker<'a>)>,
}

#[derive(Clone, Copy)]
struct Bracket {
    at: usize,
    close: char,
    /// Of its line.
    indent: usize,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str) -> Parser<'a> {
        Parser { scanner: Scanner::new(text), ..Parser::default() }
    }

    fn whole_file(mut self, mistakes: &mut Vec<Mistake>) -> Option<Vec<Syntax>> {
        let values = self.file();
        mistakes.append(&mut self.scanner.mistakes);
        (self.scanner.damage == Damage::None).then_some(values)
    }

    fn file(&mut self) -> Vec<Syntax> {
        self.scanner.skip_headers();
        let mut values = Vec::new();
        loop {
            self.scanner.skip_space();
            self.note_indent();
            match self.scanner.peek() {
                None => return values,
                Some(stray @ (')' | ']' | '}' | ',')) => self.skip_unexpected(stray),
                Some(_) => {
                    values.push(self.value());
                    self.scanner.skip_space();
                    self.scanner.eat(",");
                }
            }
        }
    }

    /// Reads a value. Where there is none, it gives a placeholder.
    fn value(&mut self) -> Syntax {
        let start = self.scanner.at;
        let form = match self.scanner.peek() {
            None | Some(')' | ']' | '}' | ',') => return self.missing_value(),
            Some('[') => Form::List(self.separated(']', Self::value)),
            Some('{') => Form::Map(self.separated('}', Self::entry)),
            Some('0'..='9' | '+' | '-' | '.') => self.scanner.number(),
            Some('b') if self.scanner.is_at_byte() => self.scanner.number(),
            Some(_) if self.scanner.is_at_quoted() => self.scanner.quoted(),
            Some(first) => match self.scanner.character() {
                Some(character) => character,
                None if first == '(' || starts_name(first) => self.group(),
                None => {
                    self.skip_unexpected(first);
                    Form::Placeholder
                }
            },
        };
        Syntax { span: self.scanner.since(start), form }
    }

    fn missing_value(&mut self) -> Syntax {
        let at = self.scanner.at;
        let (damage, message, cure) = match self.scanner.peek() {
            None => (Damage::Shape, "the file ends where a value should be", "finish the item"),
            Some(_) => {
                (Damage::Values, "a value is missing before this", "write one, or remove what is spare")
            }
        };
        self.scanner.report(damage, self.scanner.char_at(at), message, cure);
        Syntax { span: self.scanner.since(at), form: Form::Placeholder }
    }

    fn skip_unexpected(&mut self, found: char) {
        let span = self.scanner.char_at(self.scanner.at);
        self.scanner.at += found.len_utf8();
        let mut message = format!("unexpected `{}`", found.escape_debug());
        let (damage, cure) = match found {
            _ if found == '\0' || self.scanner.peek() == Some('\0') => {
                message = "unexpected zero byte".into();
                (Damage::Shape, "save the file as UTF-8")
            }
            '\'' | '“' | '”' | '„' | '‘' | '’' | '«' | '`' => {
                message = format!("unexpected quotation mark {found}");
                (Damage::Values, "put text in straight double quotes: \"...\"")
            }
            ')' | ']' | '}' => (Damage::Shape, "remove it: no bracket is open here"),
            '=' => (Damage::Values, "write a field as `name: value`"),
            ':' => (Damage::Shape, "a field's name is a bare word, and stands between round brackets"),
            ';' => (Damage::Values, "separate items with `,`"),
            '#' => {
                self.scanner.skip_line();
                (Damage::Values, "start a comment with `//`")
            }
            _ if found.is_control() => (Damage::Shape, "remove this control character"),
            _ => (Damage::Values, "write a value here, or remove this"),
        };
        self.scanner.report(damage, span, message, cure);
    }

    fn group(&mut self) -> Form {
        let name = self.scanner.name();
        let after_name = self.scanner.at;
        self.scanner.skip_space();
        if self.scanner.peek() == Some('(') {
            let start = self.scanner.at;
            let mut args = self.separated(')', Self::arg);
            // RON's `unwrap_variant_newtypes` writes `Some((radius: 5))` as `Some(radius: 5)`.
            if name == "Some" && !matches!(&args[..], [only] if only.label.is_empty()) {
                let span = self.scanner.since(start);
                args = vec![Arg { label: Name::default(), span, value: Syntax::group("", args, span) }];
            }
            return Form::Group { name: self.names.get(name), args };
        }
        self.scanner.at = after_name;
        match name {
            "true" => Form::Bool(true),
            "false" => Form::Bool(false),
            "NaN" | "NaNf32" | "NaNf64" => Form::Float(f64::NAN),
            "inf" | "inff32" | "inff64" => Form::Float(f64::INFINITY),
            _ => Form::Group { name: self.names.get(name), args: Vec::new() },
        }
    }

    fn arg(&mut self) -> Arg {
        if !self.is_at_label() {
            let value = self.value();
            return Arg { label: Name::default(), span: value.head(), value };
        }
        let start = self.scanner.at;
        let label = self.scanner.name();
        let span = self.scanner.since(start);
        self.scanner.skip_space();
        if !self.scanner.eat(":") {
            self.skip_unexpected('=');
        }
        self.scanner.skip_space();
        let is_taken = self.open.len() == 1 && self.taken.as_ref().is_some_and(|(field, _)| *field == label);
        let value = if self.is_at_label() {
            self.missing_value()
        } else if is_taken && self.scanner.peek() == Some('[') {
            self.separated(']', Self::hand_over);
            Syntax { span, form: Form::List(Vec::new()) }
        } else {
            self.value()
        };
        Arg { label: self.names.get(label), span, value }
    }

    fn hand_over(&mut self) {
        let element = self.value();
        if let Some((_, take)) = &mut self.taken {
            take(&element);
        }
    }

    /// Whether a field's name is next, with its `:` or a mistaken `=`.
    fn is_at_label(&self) -> bool {
        if !self.scanner.rest().starts_with(starts_name) {
            return false;
        }
        let mut ahead = Scanner::new(self.scanner.rest());
        ahead.name();
        ahead.skip_space();
        matches!(ahead.peek(), Some(':' | '='))
    }

    fn entry(&mut self) -> (Syntax, Syntax) {
        let key = self.value();
        self.scanner.skip_space();
        if !self.scanner.eat(":") {
            let at = self.scanner.at;
            let cure = "write each entry as `\"name\": value`";
            self.scanner.report(
                Damage::Values,
                self.scanner.char_at(at),
                "expected `:` after this key",
                cure,
            );
            if !self.scanner.eat("=") {
                return (key, Syntax { span: self.scanner.since(at), form: Form::Placeholder });
            }
        }
        self.scanner.skip_space();
        (key, self.value())
    }

    /// Reads the items between an opening bracket, which is next, and its closing one.
    fn separated<T>(&mut self, close: char, item: fn(&mut Self) -> T) -> Vec<T> {
        let bracket = Bracket { at: self.scanner.at, close, indent: self.indent };
        if self.open.len() == MAX_NESTING {
            let message = "this is nested too deep, past the limit of 64 levels";
            let cure = "flatten it: a tree may have 64 levels";
            self.scanner.report(Damage::Shape, self.scanner.char_at(bracket.at), message, cure);
            self.scanner.at = self.scanner.text.len();
            return Vec::new();
        }
        self.scanner.at += 1;
        self.open.push(bracket);
        let mut items = Vec::new();
        let mut has_comma = true;
        while !self.closes(bracket) {
            // Any other character is told as unexpected, by `item`.
            if !has_comma && !matches!(self.scanner.peek(), Some(':' | '=' | '#' | '\0')) {
                let span = self.scanner.char_at(self.scanner.at);
                let cure = format!("add `,` or `{close}` before this");
                self.scanner.report(Damage::None, span, "missing comma", cure);
            }
            items.push(item(self));
            has_comma = self.comma();
        }
        self.open.pop();
        items.shrink_to_fit();
        items
    }

    fn comma(&mut self) -> bool {
        self.scanner.skip_space();
        if self.scanner.peek() == Some(';') {
            self.skip_unexpected(';');
            return true;
        }
        self.scanner.eat(",")
    }

    /// Whether the bracket's items end here. It takes the closing bracket, if that is there.
    fn closes(&mut self, bracket: Bracket) -> bool {
        loop {
            self.scanner.skip_space();
            if self.note_indent() && self.is_outside(bracket) {
                return true;
            }
            match self.scanner.peek() {
                Some(found) if found == bracket.close => {
                    self.scanner.at += 1;
                    return true;
                }
                Some(found @ (')' | ']' | '}')) => {
                    self.report_wrong_bracket(bracket, found);
                    if self.open.iter().any(|outer| outer.close == found) {
                        return true;
                    }
                    self.scanner.at += 1;
                }
                Some(_) => return false,
                None => {
                    let span = self.scanner.char_at(bracket.at);
                    let message = format!("this `{}` is never closed", &self.scanner.text[span.range()]);
                    self.scanner.report(Damage::Shape, span, message, format!("add `{}`", bracket.close));
                    return true;
                }
            }
        }
    }

    /// Notes the indent, and returns true, if indents are trusted and what is next starts a line.
    fn note_indent(&mut self) -> bool {
        if !self.trusts_indent {
            return false;
        }
        let before = self.scanner.text[..self.scanner.at].trim_end_matches([' ', '\t']);
        let starts_line = before.is_empty() || before.ends_with('\n');
        if starts_line {
            self.indent = self.scanner.at - before.len();
        }
        starts_line
    }

    /// Whether the line that starts here is, by its indent, outside the bracket.
    fn is_outside(&self, bracket: Bracket) -> bool {
        match self.scanner.peek() {
            Some(')' | ']' | '}') => self.indent < bracket.indent,
            _ => self.indent <= bracket.indent,
        }
    }

    fn report_wrong_bracket(&mut self, bracket: Bracket, found: char) {
        // Counting lines is slow, so it is done only for a mistake that will be told.
        if !self.scanner.is_reporting() {
            self.scanner.damage = Damage::Shape;
            return;
        }
        let text = self.scanner.text;
        let line = text[..bracket.at].matches('\n').count() + 1;
        let message = format!("expected `{}`, found `{found}`", bracket.close);
        let cure = format!("close the `{}` from line {line} first", &text[bracket.at..=bracket.at]);
        self.scanner.report(Damage::Shape, self.scanner.char_at(self.scanner.at), message, cure);
    }
}
