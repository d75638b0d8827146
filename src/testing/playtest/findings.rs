//! What a playtest found, and how it reads.

use std::collections::BTreeSet;
use std::fmt;

use super::plan::Plan;
use super::watch::Found;
use crate::base::{Rounded, printable};
use crate::testing::report::list_unreached;
use crate::{Content, Location};

/// The most letters of an NPC's name that go into a scenario's, which is also a file's.
const LONGEST_NAME: usize = 40;

/// One fault, with the smallest scenario that shows it.
#[derive(Clone)]
pub struct Finding {
    plan: Plan,
    found: Found,
    /// The other definitions that have it, for the same cause.
    others: BTreeSet<String>,
    /// A name for the scenario that nothing else has.
    title: String,
}

impl Finding {
    pub(super) fn new(plan: Plan, found: Found, mut others: BTreeSet<String>) -> Finding {
        others.remove(&found.definition);
        Finding { plan, found, others, title: String::new() }
    }

    /// Its kind, such as `"free-kill"`.
    pub fn name(&self) -> &'static str {
        self.found.cause.kind.name()
    }

    /// The definition of the NPC that it happened to.
    pub fn definition(&self) -> &str {
        &self.found.definition
    }

    /// The place in the content that is most likely at fault.
    pub fn location(&self) -> Location {
        let (file, line, column) = self.found.place.clone();
        Location { file, line, column }
    }

    /// A `Scenario` item, in RON, whose expectation fails until the fault is mended.
    pub fn scenario(&self) -> String {
        self.scenario_called(&self.title)
    }

    pub(crate) fn scenario_called(&self, title: &str) -> String {
        let Found { npc, what, .. } = &self.found;
        format!("// {}\n{}", printable(&format!("{npc} {what}.")), self.plan.to_ron(title, &self.found))
    }

    /// The names that its scenario may have, best first. Each is safe as the name of a file.
    pub(crate) fn titles(&self) -> impl Iterator<Item = String> + use<> {
        let letters = self.found.npc.to_lowercase();
        let letters = letters.chars().map(|c| if c.is_alphanumeric() || c == '_' { c } else { '-' });
        let stem = format!("{}-{}", self.name(), String::from_iter(letters.take(LONGEST_NAME)));
        (1_u64..).map(move |count| if count == 1 { stem.clone() } else { format!("{stem}-{count}") })
    }
}

/// What happened, and then the place with what to try.
impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Found { npc, what, cause, .. } = &self.found;
        writeln!(f, "{:<14}{}", self.name(), printable(&format!("{npc} {what}")))?;
        if !self.others.is_empty() {
            let others = Vec::from_iter(self.others.iter().map(|name| printable(name)));
            writeln!(f, "{INDENT}the same goes for {}", others.join(", "))?;
        }
        write!(f, "{INDENT}{}  {}", printable(&self.location().to_string()), cause.advice)
    }
}

/// As it displays.
impl fmt::Debug for Finding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

const INDENT: &str = "              ";

/// What a [`Playtest`](super::Playtest) found. It displays as a report, with each finding's scenario in it.
#[derive(Clone)]
#[must_use]
pub struct Findings {
    all: Vec<Finding>,
    runs: u64,
    unreached: Vec<(Location, String)>,
}

impl Findings {
    pub(super) fn new(
        content: &Content,
        mut all: Vec<Finding>,
        runs: u64,
        unreached: Vec<(Location, String)>,
    ) -> Findings {
        let mut taken = BTreeSet::from_iter(content.scenarios().map(String::from));
        for finding in &mut all {
            finding.title = finding.titles().find(|title| taken.insert(title.clone())).unwrap_or_default();
        }
        Findings { all, runs, unreached }
    }

    /// The findings, in order of kind and then of place.
    pub fn iter(&self) -> std::slice::Iter<'_, Finding> {
        self.all.iter()
    }

    /// Whether nothing was found.
    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// How many runs were played.
    pub fn runs(&self) -> u64 {
        self.runs
    }

    /// The report, with one of `notes` under each finding.
    pub(crate) fn report(&self, notes: impl IntoIterator<Item = String>) -> String {
        let mut lines = Vec::new();
        for (finding, note) in self.all.iter().zip(notes) {
            lines.push(finding.to_string());
            lines.extend(note.lines().map(|line| format!("{INDENT}{line}")));
        }
        let count = match self.all.len() {
            0 => "No findings".into(),
            1 => "1 finding".into(),
            count => format!("{count} findings"),
        };
        lines.push(format!(
            "{count} in {} run{}",
            Rounded(self.runs as f64),
            if self.runs == 1 { "" } else { "s" }
        ));
        lines.join("\n") + "\n\n" + &list_unreached("run", &self.unreached)
    }
}

impl<'a> IntoIterator for &'a Findings {
    type Item = &'a Finding;
    type IntoIter = std::slice::Iter<'a, Finding>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl fmt::Display for Findings {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.report(self.iter().map(Finding::scenario)))
    }
}

/// As it displays.
impl fmt::Debug for Findings {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "\n{self}")
    }
}
