//! A hash that saves can hold.

/// FNV-1a: a hash that stays the same across platforms and releases, as saves need.
#[derive(Clone, Copy)]
pub(crate) struct Fingerprint(pub u64);

impl Fingerprint {
    pub const EMPTY: Fingerprint = Fingerprint(0xcbf2_9ce4_8422_2325);

    pub fn of(bytes: &[u8]) -> u64 {
        let mut print = Self::EMPTY;
        print.add(bytes);
        print.0
    }

    pub fn add(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        }
    }

    /// Adds the length too, so that "ab" then "c" differs from "a" then "bc".
    pub fn add_text(&mut self, text: &str) {
        self.add(&(text.len() as u64).to_le_bytes());
        self.add(text.as_bytes());
    }
}
