use serde::{Deserialize, Serialize};

use crate::prelude::*;

#[derive(Serialize, Deserialize)]
pub(crate) struct Fail;

impl Task for Fail {
    const NAME: &str = "Fail";
    const ABOUT: &str = "Fails.";
    type State = ();

    fn tick(&self, _: &mut (), _: &mut Context) -> Status {
        Status::Failure
    }
}
