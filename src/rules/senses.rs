//! How readily an NPC at peace notices those in its aggro radius.

use crate::base::Checks;

/// A definition's `senses`. Whatever is `None` is inherited.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Deserialize)]
pub(crate) struct Senses {
    field_of_view: Option<f64>,
    notice_after: Option<f64>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct SenseRules {
    /// Degrees, in all.
    pub field_of_view: f64,
    /// Seconds that someone must be in sight at the edge of the aggro radius. Close by, it is half as long.
    pub notice_after: f64,
}

impl Senses {
    pub fn inherit(&self, parent: &Senses) -> Senses {
        Senses {
            field_of_view: self.field_of_view.or(parent.field_of_view),
            notice_after: self.notice_after.or(parent.notice_after),
        }
    }

    /// `None` if they narrow nothing.
    pub fn resolve(&self) -> Option<SenseRules> {
        let (field_of_view, notice_after) =
            (self.field_of_view.unwrap_or(360.0), self.notice_after.unwrap_or(0.0));
        (field_of_view < 360.0 || notice_after > 0.0).then_some(SenseRules { field_of_view, notice_after })
    }

    pub fn check(&self, checks: &mut Checks) {
        checks.range_if_set("field_of_view", self.field_of_view, 0.0..=360.0);
        checks.range_if_set("notice_after", self.notice_after, 0.0..);
    }
}
