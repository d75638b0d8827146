use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::super::shared::{compare, me};
use crate::prelude::*;

#[derive(Serialize, Deserialize)]
pub(crate) struct Stat {
    name: Param<Arc<str>>,
    #[serde(default = "me")]
    target_key: Key<Option<Actor>>,
    equals: Option<Param<f64>>,
    not_equals: Option<Param<f64>>,
    above: Option<Param<f64>>,
    below: Option<Param<f64>>,
    at_least: Option<Param<f64>>,
    at_most: Option<Param<f64>>,
}

impl Decorator for Stat {
    const NAME: &str = "Stat";
    const ABOUT: &str = "Compares the host's number called `name`, of the actor in `target_key`, as \
        `Check` does. With no comparison it must not be zero. False if the host has no such number.";
    type State = ();

    fn holds(&self, _: &(), cx: &mut Context) -> bool {
        let Some(number) = cx.get(self.target_key).and_then(|actor| cx.stat(actor, &cx.read(&self.name)))
        else {
            return false;
        };
        let results = [
            self.equals.as_ref().map(|other| number == cx.read(other)),
            self.not_equals.as_ref().map(|other| number != cx.read(other)),
            compare(number, [&self.above, &self.below, &self.at_least, &self.at_most], cx),
        ];
        results.into_iter().flatten().reduce(|all, next| all && next).unwrap_or(number != 0.0)
    }
}
