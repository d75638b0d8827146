//! Values for `#[serde(default = "..")]`, which takes a function and not a literal.

pub(crate) fn yes() -> bool {
    true
}

pub(crate) fn one() -> u32 {
    1
}
