//! Finds every mistake in a value: after each, it leaves out the part at fault and reads again.

use std::borrow::Cow;

use super::{Form, Mistake, Name, Syntax};
use crate::base::nearest;
use crate::syntax::Span;

/// Bytes read again, in all, before it settles for the mistakes found so far.
const EFFORT: usize = 8 << 20;

/// Returns the syntax that `read` took in the end, if anything could be salvaged.
pub(crate) fn read_all<'s>(
    syntax: &'s Syntax,
    mistakes: &mut Vec<Mistake>,
    read: &mut dyn FnMut(&Syntax) -> Result<(), Mistake>,
) -> Option<Cow<'s, Syntax>> {
    let mut rest = Cow::Borrowed(syntax);
    let mut removed: Vec<Removed> = Vec::new();
    let attempts = (EFFORT / syntax.span.range().len().max(1)).clamp(8, 500);
    for _ in 0..attempts {
        let mistake = match read(&rest) {
            Ok(()) => return Some(rest),
            Err(mistake) => mistake.at(syntax.head()),
        };
        let part = mistake.drop;
        if !removed.iter().any(|earlier| earlier.explains(&mistake)) {
            mistakes.push(mistake);
        }
        removed.push(remove(rest.to_mut(), part?)?);
    }
    None
}

/// A part that was left out.
struct Removed {
    /// Where the value that held it starts.
    owner: u32,
    /// Empty if it had no field name.
    label: Name,
}

impl Removed {
    /// Whether the mistake is only that this part is missing. It may have been a misspelt field.
    fn explains(&self, mistake: &Mistake) -> bool {
        let Some(field) = mistake.missing.as_deref() else { return false };
        self.owner == mistake.span.unwrap_or_default().start
            && (self.label.is_empty() || nearest(&self.label, [field]).is_some())
    }
}

/// Removes the field, element or entry whose value has this span.
fn remove(syntax: &mut Syntax, part: Span) -> Option<Removed> {
    let holds = |value: &Syntax| value.span.holds(part);
    let label = match &mut syntax.form {
        Form::Group { args, .. } => {
            let index = args.iter().position(|arg| holds(&arg.value))?;
            if args[index].value.span != part {
                return remove(&mut args[index].value, part);
            }
            args.remove(index).label
        }
        Form::List(items) => {
            let index = items.iter().position(holds)?;
            if items[index].span != part {
                return remove(&mut items[index], part);
            }
            items.remove(index);
            Name::default()
        }
        Form::Map(entries) => {
            let index = entries.iter().position(|(_, value)| holds(value))?;
            if entries[index].1.span != part {
                return remove(&mut entries[index].1, part);
            }
            entries.remove(index);
            Name::default()
        }
        _ => return None,
    };
    Some(Removed { owner: syntax.span.start, label })
}
