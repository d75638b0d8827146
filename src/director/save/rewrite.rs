//! Changes the actors and times in RON text, whatever types hold them. That is how a transfer reaches
//! into the state of a node that it knows nothing about.

use std::num::NonZeroU32;

use crate::base::actor::Actor;
use crate::syntax::{De, Form, Syntax, Unlinked, parse};

/// The text with each actor mapped and each time moved by `shift` nanoseconds, if it can be read.
pub(super) fn rewrite(text: &str, shift: i64, map: &mut dyn FnMut(Actor) -> Actor) -> Option<String> {
    if !text.contains("Aggro") {
        return Some(text.into());
    }
    let values = parse(text, &mut Vec::new())?;
    let (mut rewritten, mut copied, mut open) = (String::new(), 0, Vec::from_iter(values.iter().rev()));
    while let Some(syntax) = open.pop() {
        let replacement = match (&syntax.form, syntax.name()) {
            (_, "AggroActor") => {
                let (slot, generation): (u32, NonZeroU32) = contents(syntax)?;
                let Actor(slot, generation) = map(Actor(slot, generation));
                format!("AggroActor({slot}, {generation})")
            }
            (_, "AggroTime") => format!("AggroTime({})", contents::<(i64,)>(syntax)?.0.saturating_add(shift)),
            (form, _) => {
                match form {
                    Form::Group { args, .. } => open.extend(args.iter().rev().map(|arg| &arg.value)),
                    Form::List(items) => open.extend(items.iter().rev()),
                    Form::Map(entries) => {
                        open.extend(entries.iter().rev().flat_map(|(key, value)| [value, key]))
                    }
                    _ => {}
                }
                continue;
            }
        };
        rewritten += &text[copied..syntax.span.start as usize];
        rewritten += &replacement;
        copied = syntax.span.end as usize;
    }
    Some(rewritten + &text[copied..])
}

fn contents<T: serde::de::DeserializeOwned>(group: &Syntax) -> Option<T> {
    De::new(group, &Unlinked).contents().read().ok()
}
