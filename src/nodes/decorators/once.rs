use serde::{Deserialize, Serialize};

use crate::prelude::*;

#[derive(Serialize, Deserialize)]
pub(crate) struct Once;

impl Decorator for Once {
    const NAME: &str = "Once";
    const ABOUT: &str = "Holds until its branch has succeeded or been aborted, and again after the \
        next reset.";
    type State = bool;

    fn holds(&self, spent: &bool, cx: &mut Context) -> bool {
        cx.allow_skipping(None);
        !spent
    }

    fn branch_ended(&self, spent: &mut bool, _: &mut Context, outcome: Outcome) {
        *spent |= outcome != Outcome::Failure;
    }
}
