//! Turns a diagnostic's "did you mean" into a change.

use super::names::Quotes;
use super::{Splice, quoted};
use crate::content::Diagnostic;
use crate::syntax::{parse, raw_prefix};

/// The change that a diagnostic in this text suggests, if it points at the very name that is wrong.
pub(crate) fn quick_fix(text: &str, diagnostic: &Diagnostic) -> Option<Splice> {
    let (meant, rest) = diagnostic.cure.strip_prefix("did you mean `")?.rsplit_once('`')?;
    let range = diagnostic.span.range();
    let written = text.get(range.clone())?;
    // A name in an expression's quotes.
    if written.trim_start_matches('\\').starts_with('\'') {
        return Some(Splice::new(range, Quotes::Single.round(meant).ok().filter(|_| rest == "?")?));
    }
    let [written] = &parse(written, &mut Vec::new())?[..] else { return None };
    let old = written.text().unwrap_or(written.name());
    let is_quoted = match rest {
        "?" => written.text().is_some(),
        ", with no quotes?" => false,
        _ => return None,
    };
    let new = if is_quoted { quoted(meant) } else { format!("{}{meant}", raw_prefix(meant)) };
    let is_the_name = written.len() == 0 && diagnostic.message.contains(&format!("`{old}`"));
    is_the_name.then(|| Splice::new(range, new))
}
