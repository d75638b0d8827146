//! The way to a value in a file, in a form that a page can hold and send back.

use serde::{Deserialize, Serialize};

use super::quoted;
use crate::syntax::{Edge, Form, PathStep, Syntax, raw_prefix};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum Step {
    /// To an element of a list, or to a value with no field name.
    Index(usize),
    Field(String),
    /// To a map's value, by a key in quotes.
    Key {
        key: String,
    },
    /// The same, by any other key.
    Word {
        word: String,
    },
}

impl Step {
    pub fn field(name: &str) -> Step {
        Step::Field(name.into())
    }

    pub fn of_key(key: &Syntax) -> Step {
        match key.text() {
            Some(text) => Step::Key { key: text.into() },
            None => Step::Word { word: key.to_string() },
        }
    }

    /// What is written before the value.
    pub(super) fn label(&self) -> String {
        match self {
            Step::Index(_) => String::new(),
            Step::Field(name) => format!("{}{name}: ", raw_prefix(name)),
            Step::Key { key } => format!("{}: ", quoted(key)),
            Step::Word { word } => format!("{word}: "),
        }
    }

    /// An empty value that this step could lead into.
    pub(super) fn empty_container(&self) -> &'static str {
        match self {
            Step::Index(_) => "[]",
            Step::Field(_) => "()",
            Step::Key { .. } | Step::Word { .. } => "{}",
        }
    }

    /// Whether a value is of a form that this step could lead into.
    pub(super) fn fits(&self, value: &Syntax) -> bool {
        match (self, &value.form) {
            (Step::Index(_), Form::List(_)) | (Step::Key { .. } | Step::Word { .. }, Form::Map(_)) => true,
            (Step::Index(_) | Step::Field(_), Form::Group { .. }) => !value.is_none(),
            _ => false,
        }
    }
}

/// Each value that is directly inside this one, with the step to it in both forms. A map's keys are left out.
pub(crate) fn inner_values(value: &Syntax) -> Vec<(Step, PathStep<'_>)> {
    let steps = value.steps().into_iter().filter(|step| !matches!(step.edge, Edge::Key));
    let name = |(index, step): (usize, &PathStep)| match step.edge {
        Edge::Field(arg) => Step::field(&arg.label),
        Edge::Value(key) => Step::of_key(key),
        _ => Step::Index(index),
    };
    steps.enumerate().map(|(index, step)| (name((index, &step)), step)).collect()
}

impl Syntax {
    /// As much of a path as leads somewhere.
    pub fn follow(&self, path: &[Step]) -> Vec<PathStep<'_>> {
        let mut trail: Vec<PathStep> = Vec::new();
        for wanted in path {
            let here = trail.last().map_or(self, |step| step.child);
            let Some((_, step)) = inner_values(here).into_iter().find(|(each, _)| each == wanted) else {
                break;
            };
            trail.push(step);
        }
        trail
    }

    pub fn at(&self, path: &[Step]) -> Option<&Syntax> {
        let trail = self.follow(path);
        (trail.len() == path.len()).then(|| trail.last().map_or(self, |step| step.child))
    }
}

/// The path to the innermost value at an offset. A field's name or a map's key counts as part of its value.
pub(crate) fn path_to(root: &Syntax, offset: u32) -> Vec<Step> {
    let holds = |(_, step): &(Step, PathStep)| {
        let start = match step.edge {
            Edge::Field(arg) => arg.span.start,
            Edge::Value(key) => key.span.start,
            _ => step.child.span.start,
        };
        (start..step.child.span.end).contains(&offset)
    };
    let mut path = Vec::new();
    let mut here = root;
    while let Some((name, step)) = inner_values(here).into_iter().find(holds) {
        path.push(name);
        here = step.child;
    }
    path
}
