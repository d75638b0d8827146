use serde::{Deserialize, Serialize};

use crate::prelude::*;

#[derive(Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct HasThreat {
    query_directly: bool,
    has_threat_key: Key<bool>,
}

impl Default for HasThreat {
    fn default() -> Self {
        HasThreat { query_directly: true, has_threat_key: Key::HAS_THREAT }
    }
}

impl Decorator for HasThreat {
    const NAME: &str = "HasThreat";
    const ABOUT: &str = "The threat table has a source that can be chosen or, without \
        `query_directly`, `has_threat_key` is true.";
    type State = ();

    #[inline(always)]
    fn holds(&self, _: &(), cx: &mut Context) -> bool {
        cx.allow_skipping(None);
        if self.query_directly { cx.has_threat() } else { cx.get(self.has_threat_key) }
    }
}
