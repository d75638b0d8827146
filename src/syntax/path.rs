//! The way from a value down to one inside it, and what a serde type wants to find there.

use super::source::Span;
use super::{Arg, Form, Syntax};

/// One step down. It looks through `Some(..)` and doubled brackets.
#[derive(Clone, Copy)]
pub(crate) struct PathStep<'a> {
    pub parent: &'a Syntax,
    pub edge: Edge<'a>,
    pub child: &'a Syntax,
}

#[derive(Clone, Copy)]
pub(crate) enum Edge<'a> {
    /// To the value of a group's field.
    Field(&'a Arg),
    /// To a group's value that has no field name, at this index.
    Position(usize),
    /// To an element of a list.
    Element,
    /// To a key of a map.
    Key,
    /// To the value of a map's entry, which has this key.
    Value(&'a Syntax),
}

impl<'a> PathStep<'a> {
    /// The field's name, which is empty if the step is not to a field.
    pub fn label(&self) -> &'a str {
        if let Edge::Field(arg) = self.edge { &arg.label } else { "" }
    }
}

impl Syntax {
    /// Returns a step to each value that is directly inside this one.
    pub fn steps(&self) -> Vec<PathStep<'_>> {
        let parent = self.unwrapped();
        let mut steps = Vec::new();
        let mut add = |edge, child| steps.push(PathStep { parent, edge, child: Syntax::unwrapped(child) });
        match &parent.form {
            Form::List(items) => {
                for item in items {
                    add(Edge::Element, item);
                }
            }
            Form::Map(entries) => {
                for (key, value) in entries {
                    add(Edge::Key, key);
                    add(Edge::Value(key), value);
                }
            }
            _ => {
                for (index, arg) in parent.args().iter().enumerate() {
                    add(
                        if arg.label.is_empty() { Edge::Position(index) } else { Edge::Field(arg) },
                        &arg.value,
                    );
                }
            }
        }
        steps
    }

    /// Returns the path to the innermost value at an offset. A field's name counts as part of its value.
    pub fn path_to(&self, offset: u32) -> Vec<PathStep<'_>> {
        let is_at_offset = |step: &PathStep| match step.edge {
            Edge::Field(arg) if arg.span.touches(offset) => true,
            _ => step.child.span.touches(offset),
        };
        let mut path = Vec::new();
        let mut value = self;
        while let Some(step) = value.steps().into_iter().find(is_at_offset) {
            path.push(step);
            value = step.child;
        }
        path
    }

    /// Makes a value that has nothing but this path, with a probe at its end. Reading it as a type stops
    /// at the probe, with what the type wants there. Each value's span starts at its depth on the path.
    pub fn probe(path: &[PathStep]) -> Syntax {
        let at_depth =
            |depth: usize, form| Syntax { span: Span { start: depth as u32, end: depth as u32 }, form };
        let mut value = at_depth(path.len(), Form::Probe);
        for (depth, step) in path.iter().enumerate().rev() {
            let arg = |label: &str, value| Arg { label: label.into(), span: Span::default(), value };
            let group = |args| Form::Group { name: step.parent.name().into(), args };
            let siblings = step.parent.args();
            let form = match step.edge {
                Edge::Field(field) => group(vec![arg(&field.label, value)]),
                // Among fields, a bare word is the start of another field.
                Edge::Position(_) if siblings.iter().any(|each| !each.label.is_empty()) => {
                    group(vec![arg("", value)])
                }
                Edge::Position(index) => {
                    let mut args = vec![
                        arg("", at_depth(depth + 1, Form::Placeholder));
                        siblings.len().min(LONGEST_TUPLE)
                    ];
                    let index = index.min(args.len() - 1);
                    args[index].value = value;
                    group(args)
                }
                Edge::Element => Form::List(vec![value]),
                Edge::Key => Form::Map(vec![(value, at_depth(depth + 1, Form::Placeholder))]),
                Edge::Value(key) => Form::Map(vec![(key.clone(), value)]),
            };
            value = at_depth(depth, form);
        }
        value
    }
}

/// Serde reads no longer tuple, so more values in round brackets are a list.
const LONGEST_TUPLE: usize = 32;

impl Span {
    /// Whether a cursor at this offset is in the span, or at either end of it.
    pub fn touches(self, offset: u32) -> bool {
        self.start <= offset && offset <= self.end
    }
}
