//! Keeps a user's text from acting on the terminal that shows it.

use std::borrow::Cow;

/// Whether a character can drive a terminal, start a line, or reorder the text round it.
pub(crate) fn is_unprintable(c: char) -> bool {
    let is_line_break = matches!(c, '\u{2028}' | '\u{2029}');
    let is_bidi_control =
        matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    c.is_control() || is_line_break || is_bidi_control
}

/// Returns the text on one line, with U+FFFD for each character that is not printable.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    if text.contains(is_unprintable) { text.replace(is_unprintable, "\u{fffd}").into() } else { text.into() }
}
