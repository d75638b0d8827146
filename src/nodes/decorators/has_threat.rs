use serde::{Deserialize, Serialize};

use super::super::shared::someone_else;
use crate::prelude::*;

#[derive(Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct HasThreat {
    query_directly: bool,
    has_threat_key: Key<bool>,
    target_key: Key<Option<Actor>>,
}

impl Default for HasThreat {
    fn default() -> Self {
        HasThreat { query_directly: true, has_threat_key: Key::HAS_THREAT, target_key: Key::ME }
    }
}

impl Decorator for HasThreat {
    const NAME: &str = "HasThreat";
    const ABOUT: &str = "The threat table has a source that can be chosen or, without \
        `query_directly`, `has_threat_key` is true. Of another actor in `target_key`, it asks whether that is in a fight.";
    type State = ();

    #[inline(always)]
    fn holds(&self, _: &(), cx: &mut Context) -> bool {
        cx.allow_skipping(None);
        match someone_else(self.target_key, cx) {
            Some(other) => cx.is_fighting(other),
            None if self.query_directly => cx.has_threat(),
            None => cx.get(self.has_threat_key),
        }
    }
}
