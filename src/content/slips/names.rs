//! Names that nothing declares, so that a misspelt one loads: kinds, signals and factions.

use std::collections::{BTreeMap, BTreeSet};

use super::{Group, Written, texts};
use crate::base::{BUILT_IN_SIGNALS, cure_for_unknown};
use crate::content::diagnostic::Report;
use crate::content::library::MOST_SUGGESTIONS;
use crate::rules::Named;
use crate::syntax::Syntax;

/// These two keep content with a great many names, or very long ones, quick to load.
const MOST_COMPARISONS: usize = 100_000;
const LONGEST_COMPARED: usize = 64;

pub(super) fn check_kinds(written: &Written, report: &mut Report) {
    // Trees that are checked alone have no definitions to be checked against.
    if written.content.definitions.is_empty() {
        return;
    }
    let known: BTreeSet<_> = written.content.definitions.iter().filter_map(|each| each.kind()).collect();
    let named = written.nodes("UpdateSight").flat_map(|node| {
        let kinds = node.syntax.field("priorities").map(texts).unwrap_or_default();
        kinds.into_iter().map(move |(kind, at)| (node, kind, at))
    });
    let unknown = named.filter(|(_, kind, _)| !known.contains(kind));
    for (node, kind, at) in unknown.take(MOST_SUGGESTIONS as usize) {
        let cure = if known.is_empty() {
            format!("give a definition `kind: {kind:?}`")
        } else {
            cure_for_unknown("kind", kind, known.iter().copied())
        };
        report.warn(node.place(at), format!("no definition has the kind `{kind}`"), cure);
    }
}

pub(super) fn check_signals(written: &Written, report: &mut Report) {
    let uses = Uses::of(written.fields("signal"));
    for (name, group, at) in uses.single() {
        // The exact name in quotes has a warning of its own.
        let meant =
            BUILT_IN_SIGNALS.iter().find(|(_, each)| *each != name && each.eq_ignore_ascii_case(name));
        if let Some((_, meant)) = meant {
            let cure = format!("did you mean `{meant}`, with no quotes?");
            report.warn(group.place(at), format!("the signal `{name}` is named only here"), cure);
        }
    }
    uses.warn_of_near_misses("signal", report);
}

pub(super) fn check_factions(written: &Written, report: &mut Report) {
    let lists = ["hostile", "neutral", "friendly", "one_way"].map(|label| written.fields(label));
    let lists = lists.into_iter().flatten().filter(|(group, _)| group.owner == Named::Factions);
    let listed = lists.flat_map(|(group, list)| texts(list).into_iter().map(move |(_, at)| (group, at)));
    let mut uses = Uses::of(written.fields("faction").chain(listed));
    // Players have this faction without anyone writing it.
    uses.0.insert("players", None);
    uses.warn_of_near_misses("faction", report);
}

/// Each name, with its place if it is written just once.
struct Uses<'a>(BTreeMap<&'a str, Option<(Group<'a>, &'a Syntax)>>);

impl<'a> Uses<'a> {
    fn of(values: impl Iterator<Item = (Group<'a>, &'a Syntax)>) -> Uses<'a> {
        let mut uses = BTreeMap::new();
        for (group, value) in values {
            if let Some(name) = value.text() {
                uses.entry(name).and_modify(|only| *only = None).or_insert(Some((group, value)));
            }
        }
        Uses(uses)
    }

    fn single(&self) -> impl Iterator<Item = (&'a str, Group<'a>, &'a Syntax)> {
        self.0.iter().filter_map(|(&name, only)| only.map(|(group, at)| (name, group, at)))
    }

    fn warn_of_near_misses(&self, noun: &str, report: &mut Report) {
        for (name, group, at) in self.single().take(MOST_COMPARISONS / self.0.len().max(1)) {
            let others = self.0.keys().filter(|other| **other != name);
            if let Some((_, other)) = others.filter_map(|other| Some((slips(name, other)?, other))).min() {
                let message = format!("the {noun} `{name}` is named only here");
                report.warn(group.place(at), message, format!("did you mean `{other}`?"));
            }
        }
    }
}

/// By how many letters two names differ, if one looks like a slip for the other.
fn slips(a: &str, b: &str) -> Option<usize> {
    if a.len().max(b.len()) > LONGEST_COMPARED {
        return None;
    }
    let [a, b] = [a, b].map(str::to_lowercase);
    if a == b {
        return Some(0);
    }
    // People tell names apart by a number or a word, as in `wave1` and `wave2`, or `gate east` and `gate west`.
    let letters = |name: &str| name.replace(char::is_numeric, "");
    let shared = a.chars().zip(b.chars()).take_while(|(a, b)| a == b).last();
    let differ_inside_a_word = shared.is_some_and(|(last, _)| last.is_alphabetic());
    if !differ_inside_a_word || letters(&a) == letters(&b) {
        return None;
    }
    let allowed = match a.chars().count().min(b.chars().count()) {
        0..3 => 0,
        3..5 => 1,
        _ => 2,
    };
    Some(strsim::osa_distance(&a, &b)).filter(|&distance| distance <= allowed)
}
