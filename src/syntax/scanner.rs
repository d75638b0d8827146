//! The parser's place in the text, the mistakes that it has met, and all that stands between values.

use super::Mistake;
use super::source::Span;

pub(super) const MAX_MISTAKES: usize = 100;

/// How far a file's tree can be trusted, from best to worst.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Damage {
    /// The tree says what was meant. A comma may be missing.
    #[default]
    None,
    /// Some values could not be read, and are placeholders.
    Values,
    /// A bracket, a quotation mark or a comment is not closed, so the shape of the tree is a guess.
    Shape,
}

#[derive(Default)]
pub(super) struct Scanner<'a> {
    pub text: &'a str,
    /// See [`Source::verbatim`](super::source::Source::verbatim).
    pub verbatim: &'a str,
    pub at: usize,
    pub mistakes: Vec<Mistake>,
    pub damage: Damage,
    pub unclosed_texts: usize,
    /// Mistakes before this offset most likely follow from the last one, and are not told.
    quiet_until: usize,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Scanner<'a> {
        Scanner { text, verbatim: text, ..Scanner::default() }
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    pub fn peek(&self) -> Option<char> {
        self.rest().chars().next()
    }

    pub fn since(&self, start: usize) -> Span {
        Span { start: start as u32, end: self.at as u32 }
    }

    /// Returns the span of the one character that starts at `at`.
    pub fn char_at(&self, at: usize) -> Span {
        Span { start: at as u32, end: self.text.ceil_char_boundary(at + 1) as u32 }
    }

    pub fn eat(&mut self, wanted: &str) -> bool {
        let found = self.rest().starts_with(wanted);
        if found {
            self.at += wanted.len();
        }
        found
    }

    pub fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let length = rest.find(|c| !wanted(c)).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    pub fn skip_line(&mut self) {
        self.take_while(|c| c != '\n');
    }

    /// Whether a mistake here would be told.
    pub fn is_reporting(&self) -> bool {
        self.damage != Damage::Shape && self.mistakes.len() < MAX_MISTAKES
    }

    pub fn report(
        &mut self,
        damage: Damage,
        span: Span,
        message: impl Into<String>,
        cure: impl Into<String>,
    ) {
        if !self.is_reporting() {
            // A mistake that is not told must still stop the load.
            self.damage = self.damage.max(damage).max(Damage::Values);
            return;
        }
        self.damage = self.damage.max(damage);
        if self.at < self.quiet_until {
            return;
        }
        self.mistakes.push(Mistake::new(message, cure).at(span));
        if damage != Damage::None {
            self.quiet_until = self.at + self.rest().find('\n').unwrap_or(self.rest().len()) + 1;
        }
    }

    /// Skips white space and comments.
    pub fn skip_space(&mut self) {
        loop {
            self.take_while(is_space);
            if self.rest().starts_with("//") {
                self.skip_line();
            } else if self.rest().starts_with("/*") {
                self.skip_block_comment();
            } else {
                return;
            }
        }
    }

    fn skip_block_comment(&mut self) {
        let start = self.at;
        let mut depth = 0u32;
        while let Some(next) = self.peek() {
            if self.eat("/*") {
                depth += 1;
            } else if self.eat("*/") {
                depth -= 1;
            } else {
                self.at += next.len_utf8();
            }
            if depth == 0 {
                return;
            }
        }
        self.report(Damage::Shape, self.char_at(start), "this comment is never closed", "end it with `*/`");
    }

    /// Skips headers such as `#![enable(implicit_some)]`. They ask for leniency that is always given.
    pub fn skip_headers(&mut self) {
        loop {
            self.skip_space();
            let start = self.at;
            if !self.eat_spaced(&["#", "!"]) {
                return;
            }
            if !self.skip_header_brackets() {
                self.at = start;
                self.skip_line();
                let cure = "write it as `#![enable(...)]`, or remove it: none is needed";
                self.report(Damage::Values, self.char_at(start), "this header is never closed", cure);
                return;
            }
        }
    }

    fn skip_header_brackets(&mut self) -> bool {
        if !self.eat_spaced(&["["]) {
            return false;
        }
        loop {
            self.skip_space();
            match self.peek() {
                None | Some('[') => return false,
                Some(']') => return self.eat("]"),
                Some(_) if self.is_at_quoted() => _ = self.quoted(),
                Some(other) => self.at += other.len_utf8(),
            }
        }
    }

    /// Takes all of these tokens, with any space between them, or else takes nothing.
    fn eat_spaced(&mut self, tokens: &[&str]) -> bool {
        let start = self.at;
        for token in tokens {
            self.skip_space();
            if !self.eat(token) {
                self.at = start;
                return false;
            }
        }
        true
    }

    /// Takes a name, which is empty if there is none. A raw name loses its `r#`.
    pub fn name(&mut self) -> &'a str {
        if self.rest().strip_prefix("r#").is_some_and(|rest| rest.starts_with(continues_raw_name)) {
            self.at += 2;
            return self.take_while(continues_raw_name);
        }
        self.take_while(continues_name)
    }
}

/// Beside RON's own white space, this takes the invisible marks that editors and web pages leave.
fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200e}' | '\u{200f}' | '\u{feff}' | '\u{200b}' | '\u{1a}')
}

pub(super) fn starts_name(c: char) -> bool {
    c.is_alphabetic() || c == '_' || unicode_ident::is_xid_start(c)
}

pub(super) fn continues_name(c: char) -> bool {
    c.is_alphanumeric() || unicode_ident::is_xid_continue(c)
}

fn continues_raw_name(c: char) -> bool {
    continues_name(c) || matches!(c, '.' | '+' | '-')
}

/// Returns `r#` for a name that cannot be written without it, such as `fire-ball`.
pub(crate) fn raw_prefix(name: &str) -> &'static str {
    let is_plain = name.starts_with(starts_name) && name.chars().all(continues_name);
    if is_plain || name.is_empty() || !name.chars().all(continues_raw_name) { "" } else { "r#" }
}
