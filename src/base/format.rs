//! Numbers as a person reads them.

use std::fmt;

/// Rounded, with thousands marked: `1,080`, `59.9`, `0.25`.
#[derive(Clone, Copy)]
pub(crate) struct Rounded(pub f64);

impl fmt::Display for Rounded {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let size = self.0.abs();
        let rounded = match size {
            ..1.0 => format!("{size:.2}"),
            ..100.0 => format!("{size:.1}"),
            ..1e15 => format!("{size:.0}."),
            _ => return write!(f, "{:.2e}", self.0),
        };
        let (whole, fraction) = rounded.split_once('.').unwrap_or_default();
        let fraction = fraction.trim_end_matches('0');
        let mut text = String::new();
        for (index, digit) in whole.chars().enumerate() {
            if index > 0 && (whole.len() - index) % 3 == 0 {
                text.push(',');
            }
            text.push(digit);
        }
        if !fraction.is_empty() {
            text.push('.');
            text.push_str(fraction);
        }
        if self.0 < 0.0 && text != "0" {
            text.insert(0, '-');
        }
        f.pad(&text)
    }
}

/// A position, rounded.
pub(crate) fn place(at: [f32; 3]) -> String {
    // Adding zero turns -0 into 0.
    let rounded =
        |part: f32| if part.abs() < 100.0 { (part * 10.0).round() / 10.0 + 0.0 } else { part.round() };
    format!("({}, {}, {})", rounded(at[0]), rounded(at[1]), rounded(at[2]))
}

#[cfg(test)]
mod tests {
    #[test]
    fn numbers_are_rounded_and_grouped() {
        let shown = [1080.4, 59.87, 0.25, -0.001, -1234567.0, 100.0, 99.96]
            .map(|number| super::Rounded(number).to_string());
        assert_eq!(shown, ["1,080", "59.9", "0.25", "0", "-1,234,567", "100", "100"]);
    }
}
