//! What to offer in place of a name that is not known.

/// Longer names are not worth comparing, and would make it slow.
const LONGEST_COMPARED: usize = 200;
const MOST_LISTED: usize = 12;

/// Returns the known name that is most like this one, if any is much like it. Letter case does not count.
pub(crate) fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    nearest_among(name, &mut known.into_iter())
}

fn nearest_among<'a>(name: &str, known: &mut dyn Iterator<Item = &'a str>) -> Option<&'a str> {
    let name = name.to_lowercase();
    if name.len() > LONGEST_COMPARED {
        return None;
    }
    let mut best: Option<(&str, f64)> = None;
    for each in known.filter(|each| each.len() <= LONGEST_COMPARED) {
        let lower = each.to_lowercase();
        let likeness = likeness(&name, &lower);
        // Few slips are in the first letter, so that settles a close call.
        let score = likeness + if name.chars().next() == lower.chars().next() { 0.11 } else { 0.0 };
        if likeness >= 0.5 && best.is_none_or(|(_, best_score)| score > best_score) {
            best = Some((each, score));
        }
    }
    best.map(|(each, _)| each)
}

/// From 0 to 1. A name that contains the other scores at least a half.
fn likeness(a: &str, b: &str) -> f64 {
    let score = strsim::normalized_damerau_levenshtein(a, b);
    let one_contains_other = a.len().min(b.len()) >= 4 && (a.contains(b) || b.contains(a));
    if one_contains_other { score.max(0.5 + score / 4.0) } else { score }
}

/// Offers the nearest known name, or else lists the first few.
pub(crate) fn cure_for_unknown<'a>(
    noun: &str,
    name: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> String {
    let known = Vec::from_iter(known);
    if let Some(nearest) = nearest(name, known.iter().copied()) {
        return format!("did you mean `{nearest}`?");
    }
    let listed: Vec<_> = known.iter().take(MOST_LISTED + 1).map(|each| format!("`{each}`")).collect();
    match listed.len() {
        0 => format!("no {noun} is known: add it, or load the file that has it"),
        1..=MOST_LISTED => format!("use one of {}", listed.join(", ")),
        _ => format!("use one of {}, ...", listed[..MOST_LISTED].join(", ")),
    }
}
