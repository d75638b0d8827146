//! What a suite found, and how it reads.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::Arc;

use super::expect::Failure;
use crate::base::{STANDARD_UNITS_PER_METRE, printable};
use crate::content::Scenario;
use crate::npc::Program;
use crate::syntax::{Location, Place};
use crate::{Content, Director, Engine};

/// What a [`Suite`](super::Suite) found. It displays as `aggro test` prints it.
#[derive(Clone)]
#[must_use]
pub struct Report {
    pub(super) played: Vec<Played>,
    pub(super) seeds: u64,
    pub(super) unreached: Vec<(Location, String)>,
    pub(super) replay: Replay,
}

/// One scenario, over all its seeds.
#[derive(Clone)]
pub(super) struct Played {
    pub scenario: Arc<Scenario>,
    pub expectations: usize,
    /// By place in the script.
    failed: BTreeMap<usize, FailedStep>,
}

#[derive(Clone)]
struct FailedStep {
    first: Failure,
    first_seed: u64,
    seeds: u64,
}

impl Played {
    pub fn new(scenario: Arc<Scenario>) -> Played {
        // A scenario may end before a step that it inherits.
        let steps =
            scenario.script.iter().filter(|(time, step)| step.is_expectation() && scenario.reaches(*time));
        Played { expectations: steps.count(), scenario, failed: BTreeMap::new() }
    }

    pub fn add(&mut self, seed: u64, failures: Vec<Failure>) {
        for first in failures {
            self.failed
                .entry(first.step)
                .or_insert(FailedStep { first, first_seed: seed, seeds: 0 })
                .seeds += 1;
        }
    }
}

/// The nodes that have been reached, by where they are written. So a subtree's node counts as reached
/// if any tree has reached it.
#[derive(Default)]
pub(super) struct Coverage(BTreeSet<(usize, u32)>);

fn identity(place: &Place) -> (usize, u32) {
    (Arc::as_ptr(&place.source).addr(), place.span.start)
}

impl Coverage {
    pub fn of(director: &Director<u32>) -> Coverage {
        Coverage(director.reached().map(identity).collect())
    }

    pub fn add(&mut self, other: Coverage) {
        self.0.extend(other.0);
    }

    /// Each node that was not reached, less those below one that was not.
    pub fn unreached(&self, content: &Content, with_whole_trees: bool) -> Vec<(Location, String)> {
        let mut found = BTreeMap::new();
        for program in content.0.all_programs() {
            let is_reached = |index: usize| self.0.contains(&identity(&program.outline[index].place));
            for (index, item) in program.outline.iter().enumerate() {
                let is_listed = item.parent.map_or(with_whole_trees, |parent| is_reached(parent as usize));
                if is_listed && !is_reached(index) {
                    found.insert(item.place.location(), describe(program, index));
                }
            }
        }
        found.into_iter().collect()
    }
}

fn describe(program: &Program, index: usize) -> String {
    let item = &program.outline[index];
    if index == 0 && !program.is_reactions {
        return format!("all of tree `{}`", program.name);
    }
    let mut text = item.label.to_string();
    if let Some(name) = &item.name {
        text += &format!(" {name:?}");
    }
    if program.outline.get(index + 1).is_some_and(|next| next.parent == Some(index as u32)) {
        text += ", and what is in it";
    }
    text
}

/// Writes the command that plays one run again.
#[derive(Clone)]
pub(crate) struct Replay(String);

impl Replay {
    pub fn new(program: &str, content: &Content, engine: Engine) -> Replay {
        let mut command = format!("{} run", shell_word(program));
        for path in &content.0.paths {
            command += &format!(" {}", shell_word(&path.to_string_lossy()));
        }
        if content.0.paths.is_empty() {
            command += " PATH";
        }
        if !content.0.units.states_scale && content.0.units.per_metre != STANDARD_UNITS_PER_METRE {
            command += &format!(" --units-per-metre {}", content.0.units.per_metre);
        }
        if engine == Engine::Bonsai {
            command += " --engine bonsai";
        }
        Replay(command)
    }

    pub fn command(&self, scenario: &str, seed: impl fmt::Display) -> String {
        // After a space, a name that starts with a hyphen would be read as a flag.
        let joint = if scenario.starts_with('-') { '=' } else { ' ' };
        format!("{} --scenario{joint}{} --seed {seed}", self.0, shell_word(scenario))
    }
}

impl fmt::Display for Replay {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Quotes a word for a POSIX shell, if it needs that.
pub(crate) fn shell_word(word: &str) -> String {
    let word = printable(word);
    // Only a NUL cannot be quoted, and that is not printable.
    shlex::try_quote(&word).unwrap_or_default().into()
}

impl Report {
    /// Whether every expectation held, with every seed.
    pub fn passed(&self) -> bool {
        self.played.iter().all(|each| each.failed.is_empty())
    }

    fn failure_lines(&self, scenario: &Scenario, failed: &FailedStep) -> Vec<String> {
        let Failure { step, time, mismatch, why } = &failed.first;
        let mut seed = failed.first_seed.to_string();
        if self.seeds > 1 {
            seed += &format!(" (it fails with {} of {} seeds)", failed.seeds, self.seeds);
        }
        let mut lines = vec![
            format!("{}: in `{}`, at {time:.2} s", scenario.script_places[*step].location(), scenario.name),
            format!("  {}", scenario.script_text[*step]),
            format!("  expected: {}", mismatch.expected),
            format!("  got:      {}", mismatch.got),
            format!("  seed:     {seed}"),
        ];
        if let Some((npc, why)) = why {
            lines.push(format!("  why {npc}:"));
            lines.extend(why.clone().printable().to_string().lines().map(|line| format!("    {line}")));
        }
        lines.push(format!("  replay:   {}", self.replay.command(&scenario.name, failed.first_seed)));
        lines
    }
}

/// The last lines of a report: the nodes that no scenario, or no run, has reached.
pub(super) fn list_unreached(noun: &str, unreached: &[(Location, String)]) -> String {
    if unreached.is_empty() {
        return "Every node of the trees that ran was reached.\n".into();
    }
    let line = |(location, label): &(Location, String)| {
        format!("  {}\n", printable(&format!("{location}: {label}")))
    };
    format!("No {noun} reached:\n{}", String::from_iter(unreached.iter().map(line)))
}

fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        // Each line is cleaned by itself, so that a name in one cannot start another.
        let mut line = |text: &str| writeln!(f, "{}", printable(text));
        for Played { scenario, expectations, failed } in &self.played {
            let all = counted(*expectations as u64, "expectation");
            match failed.len() {
                0 => line(&format!("ok      {}: {all}", scenario.name))?,
                count => line(&format!("FAILED  {}: {count} of {all}", scenario.name))?,
            }
        }
        for played in &self.played {
            for failed in played.failed.values() {
                line("")?;
                for text in self.failure_lines(&played.scenario, failed) {
                    line(&text)?;
                }
            }
        }
        let failed = self.played.iter().filter(|each| !each.failed.is_empty()).count();
        let passed = self.played.len() - failed;
        line("")?;
        line(&format!("{passed} passed, {failed} failed, with {} each", counted(self.seeds, "seed")))?;
        line("")?;
        f.write_str(&list_unreached("scenario", &self.unreached))
    }
}

/// As it displays.
impl fmt::Debug for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "\n{self}")
    }
}
