//! Finds every mistake in a value: after each, it leaves out the part at fault and reads again.

use std::borrow::Cow;
use std::collections::BTreeSet;

use super::{Form, Mistake, Syntax};
use crate::base::suggest::nearest;
use crate::syntax::source::Span;

/// Bytes read again, in all, before it settles for the mistakes found so far.
const EFFORT: usize = 8 << 20;

/// The value, with the syntax that it was read from, if anything could be salvaged.
pub(crate) fn read_all<'s, T>(
    syntax: &'s Syntax,
    mistakes: &mut Vec<Mistake>,
    mut read: impl FnMut(&Syntax) -> Result<T, Mistake>,
) -> Option<(T, Cow<'s, Syntax>)> {
    let mut rest = Cow::Borrowed(syntax);
    // Each group that has lost a field, with the field's name.
    let mut dropped: BTreeSet<(u32, Box<str>)> = BTreeSet::new();
    for _ in 0..(EFFORT / syntax.span.range().len().max(1)).clamp(8, 500) {
        let mistake = match read(&rest) {
            Ok(value) => return Some((value, rest)),
            Err(mistake) => mistake.at(syntax.head()),
        };
        let (part, start) = (mistake.drop, mistake.span.unwrap_or_default().start);
        let lost = dropped.iter().filter(|(group, _)| *group == start);
        let follows =
            |field| lost.clone().any(|(_, label)| label.is_empty() || nearest(label, [field]).is_some());
        if !mistake.missing.is_some_and(follows) {
            mistakes.push(mistake);
        }
        dropped.insert(remove(rest.to_mut(), part?)?);
    }
    None
}

/// Removes the field, element or entry whose value has this span. Says whose it was, and its label.
fn remove(syntax: &mut Syntax, part: Span) -> Option<(u32, Box<str>)> {
    let holds = |value: &Syntax| value.span.start <= part.start && part.end <= value.span.end;
    let owner = syntax.span.start;
    match &mut syntax.form {
        Form::Group { args, .. } => {
            let index = args.iter().position(|arg| holds(&arg.value))?;
            if args[index].value.span == part {
                Some((owner, args.remove(index).label))
            } else {
                remove(&mut args[index].value, part)
            }
        }
        Form::List(items) => {
            let index = items.iter().position(holds)?;
            if items[index].span != part {
                return remove(&mut items[index], part);
            }
            items.remove(index);
            Some((owner, "".into()))
        }
        Form::Map(entries) => {
            let index = entries.iter().position(|(_, value)| holds(value))?;
            if entries[index].1.span != part {
                return remove(&mut entries[index].1, part);
            }
            entries.remove(index);
            Some((owner, "".into()))
        }
        _ => None,
    }
}
