//! A place in an item, whether or not anything is written there, in the form that `Schema` can be asked about.

use super::ops::Path;
use crate::edit::Step;
use crate::syntax::{Arg, Edge, Form, PathStep, Span, Syntax};

/// Where a value is, or would be.
pub(super) struct Site<'s> {
    pub path: Path,
    /// From the item. Where nothing is written, it leads through stand-ins.
    pub trail: Vec<PathStep<'s>>,
    /// How far it is below the value that the form is for.
    pub level: usize,
}

impl Site<'_> {
    /// Calls `look` with the site one step down. `written` is the value here, which may lack that step.
    pub fn below<T>(&self, written: Option<&Syntax>, step: Step, look: impl FnOnce(&Site) -> T) -> T {
        let span = Span::default();
        let blank = Syntax::group("", Vec::new(), span);
        let parent = written.unwrap_or(&blank);
        let label = blank_arg(if let Step::Field(name) = &step { name } else { "" });
        let key = match &step {
            Step::Key { key } => Syntax { span, form: Form::Text(key.as_str().into()) },
            Step::Word { word } => Syntax::group(word, Vec::new(), span),
            _ => blank.clone(),
        };
        let padded;
        let stand_in = match step {
            Step::Field(_) => PathStep { parent, edge: Edge::Field(&label), child: &blank },
            Step::Index(index) if matches!(parent.form, Form::Group { .. }) => {
                padded = Syntax::group(parent.name(), vec![blank_arg(""); parent.len().max(index + 1)], span);
                PathStep { parent: &padded, edge: Edge::Position(index), child: &blank }
            }
            Step::Index(_) => PathStep { parent, edge: Edge::Element, child: &blank },
            _ => PathStep { parent, edge: Edge::Value(&key), child: &blank },
        };
        let real = parent.follow(std::slice::from_ref(&step)).pop();
        let trail = [&self.trail[..], &[real.unwrap_or(stand_in)]].concat();
        look(&Site { path: [&self.path[..], &[step]].concat(), trail, level: self.level + 1 })
    }
}

fn blank_arg(label: &str) -> Arg {
    let span = Span::default();
    Arg { label: label.into(), span, value: Syntax { span, form: Form::Placeholder } }
}

/// A tuple of this many blanks, to ask what each of them is.
pub(super) fn tuple_of(length: usize) -> Syntax {
    Syntax::group("", vec![blank_arg(""); length], Span::default())
}

pub(super) const EMPTY_LIST: &Syntax =
    &Syntax { span: Span { start: 0, end: 0 }, form: Form::List(Vec::new()) };
