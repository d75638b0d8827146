//! An NPC's target and branch, in plain words with the numbers.

use std::fmt;

use super::{NodeView, NpcView};
use crate::base::{Actor, ActorId, NpcState, Rounded, printable};
use crate::npc::{NodeKind, NodeResult};
use crate::rules::{LeashReason, Standing, Verdict};
use crate::syntax::Location;

/// For how many seconds a node's remark is shown.
pub(super) const REMARK_SECONDS: f64 = 60.0;

/// One sentence of an [`Explanation`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reason {
    /// The sentence.
    pub text: String,
    /// The RON that it is about.
    pub location: Option<Location>,
}

/// Why an NPC is doing what it is. It displays as a few short paragraphs.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Explanation {
    /// Why this target, and why no other.
    pub target: Vec<Reason>,
    /// What is running, and what kept each higher branch out.
    pub branch: Vec<Reason>,
    /// What aborted the last task that was aborted.
    pub abort: Option<Reason>,
}

impl Explanation {
    /// Cleans each sentence by itself, so that a name in one cannot start a line.
    pub(crate) fn printable(mut self) -> Explanation {
        for reason in self.target.iter_mut().chain(&mut self.branch).chain(&mut self.abort) {
            reason.text = printable(&reason.text).into();
            if let Some(location) = &mut reason.location {
                location.file = printable(&location.file).into();
            }
        }
        self
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (title, reasons) in
            [("Target", &*self.target), ("Branch", &self.branch), ("Last abort", self.abort.as_slice())]
        {
            if !reasons.is_empty() {
                writeln!(f, "{title}")?;
            }
            for Reason { text, location } in reasons {
                writeln!(f, "  {text}{}", location.as_ref().map_or(String::new(), |at| format!("  ({at})")))?;
            }
        }
        Ok(())
    }
}

pub(super) fn about(node: NodeView, text: String) -> Reason {
    Reason { text, location: Some(node.location()) }
}

impl<Id: ActorId> NpcView<'_, Id> {
    /// Explains the NPC's target and branch, calling each actor what `name` says. What kept a branch
    /// out, and the last abort, need [`Settings::record`](crate::Settings::record).
    pub fn why(&self, name: impl Fn(Id) -> String) -> Explanation {
        self.by_handles().explain(&|actor| self.ids.id_of(actor).map_or("someone".into(), &name))
    }
}

impl<'a> NpcView<'a, Actor> {
    fn explain(&self, name: &dyn Fn(Actor) -> String) -> Explanation {
        let mut target: Vec<_> = self
            .why_target(name)
            .into_iter()
            .chain(self.why_fight(name))
            .chain(self.why_minded(name))
            .map(|text| Reason { text, location: None })
            .collect();
        if let Some(first) = target.first_mut() {
            first.location = Some(self.definition().1.location());
        }
        let mut branch = self.why_branch();
        branch.extend(self.why_held(name).into_iter().map(|text| Reason { text, location: None }));
        branch.extend(self.readings());
        branch.extend(self.why_waiting());
        branch.extend(self.remarks());
        Explanation { target, branch, abort: self.why_aborted() }
    }

    /// The signals that wait for it, and its reactions' last results.
    fn why_waiting(&self) -> Vec<Reason> {
        let mut reasons = Vec::new();
        let mut waiting = self
            .npc
            .agenda
            .iter()
            .flat_map(|agenda| &agenda.signals)
            .filter(|each| each.is_new || each.kept_until.is_some());
        if let Some(oldest) = waiting.next() {
            let more = match waiting.count() {
                0 => String::new(),
                count => format!(", and {count} more"),
            };
            reasons.push(Reason {
                text: format!(
                    "The signal {} has waited since {:.2} s{more}.",
                    oldest.signal,
                    oldest.sent_at.as_secs()
                ),
                location: None,
            });
        }
        let first_reaction = self.profile.program.outline.len().min(1);
        for root in self.nodes().skip(first_reaction).filter(|node| node.parent().is_none()) {
            let is_refusal = |node: &NodeView| {
                node.parent() == Some(root.index())
                    && node.kind() == NodeKind::Decorator
                    && matches!(node.last, Some((NodeResult::Failure, _)))
            };
            if let Some(guard) = self.nodes().find(is_refusal) {
                reasons.push(about(
                    guard,
                    match self.reading(guard) {
                        Some(reading) => format!("The reaction {} was kept out: {reading}.", root.label()),
                        None => format!(
                            "The reaction {} was kept out: {} was false.",
                            root.label(),
                            guard.label()
                        ),
                    },
                ));
            } else if let Some((result, at)) = root.last {
                let verb = if result == NodeResult::Success { "ran" } else { "failed" };
                reasons.push(about(
                    root,
                    format!("The reaction {} {verb} at {:.2} s.", root.label(), at.as_secs()),
                ));
            }
        }
        reasons
    }

    /// What its nodes have had to say lately, oldest first.
    fn remarks(&self) -> Vec<Reason> {
        let mut remarks: Vec<_> = self.past().into_iter().flat_map(|past| &past.remarks).collect();
        remarks.retain(|(_, (at, _))| self.core.population.world.now.since(*at) <= REMARK_SECONDS);
        remarks.sort_by_key(|(_, (at, _))| *at);
        let reason = |(&item, (at, text)): (&u32, &(crate::Time, Box<str>))| {
            let node = self.node(item);
            about(node, format!("At {:.2} s, {} {text}.", at.as_secs(), node.item.node))
        };
        let warning = self.past().and_then(|past| past.warning.as_ref());
        let warning = warning
            .filter(|(at, _)| self.core.population.world.now.since(*at) <= REMARK_SECONDS)
            .map(|(at, text)| Reason { text: format!("At {:.2} s, {text}.", at.as_secs()), location: None });
        remarks.into_iter().map(reason).chain(warning).collect()
    }

    fn why_target(&self, name: &dyn Fn(Actor) -> String) -> Vec<String> {
        let now = self.core.population.world.now;
        let leash = self.leash();
        let radius = Rounded(self.aggro_radius().into());
        let only = match (self.state(), leash.triggered(), self.target()) {
            (NpcState::Dead, ..) => "It is dead.".into(),
            (_, Some(reason), _) => {
                let why = match reason {
                    LeashReason::Distance => {
                        format!("it was drawn more than {} from home", Rounded(leash.rules().radius.into()))
                    }
                    LeashReason::NoTargets => "no one was left to fight".into(),
                    LeashReason::Unreachable => "it had no path to anyone".into(),
                    LeashReason::Pack => "a packmate leashed".into(),
                    LeashReason::Script => "it was told to".into(),
                    LeashReason::Bounds => "it left its bounds".into(),
                    LeashReason::Timeout => {
                        format!("no damage was given or taken for {} s", Rounded(leash.rules().give_up_after))
                    }
                };
                format!(
                    "It has no target: it is going home because {why}, and has {} to go.",
                    Rounded(leash.distance().into())
                )
            }
            (.., Some(target))
                if self.profile.chooses_target
                    && self.npc.table().is_some_and(|table| table.forced_target(now).is_some()) =>
            {
                format!("{} is the target: a taunt or a fixation overrules sight.", name(target))
            }
            (.., Some(target)) if self.profile.chooses_target => {
                format!(
                    "{} is the target: sight picked it, and sees no one of higher priority.",
                    name(target)
                )
            }
            _ if self.profile.chooses_target => {
                format!("It has no target: it sees no one to chase within {radius}.")
            }
            _ if self.threat().is_empty() => {
                format!("It has no target: no one has hit it, or been noticed within {radius}.")
            }
            _ => String::new(),
        };
        let Some(table) = self.npc.table().filter(|_| only.is_empty()) else { return vec![only] };
        let mut entries = table.entries(now);
        entries.sort_by_key(|entry| Some(entry.source) != table.target());
        let sentence = |entry: crate::ThreatEntry<_>| {
            let (who, has) = (name(self.living(entry.source)?), Rounded(entry.value));
            let at = |time: crate::Time| format!("{:.2} s", time.as_secs());
            Some(match table.verdict(entry.source, now)? {
                Verdict::Fixated { until } if until.is_never() => {
                    format!("{who} is the target: `SetTarget` chose it.")
                }
                Verdict::Fixated { until } => {
                    format!("{who} is the target: it is fixated on {who} until {}.", at(until))
                }
                Verdict::Taunting { until } => {
                    format!("{who} is the target, with {has}: its taunt lasts until {}.", at(until))
                }
                Verdict::Target => format!("{who} is the target, with {has}."),
                Verdict::Overruled => format!("{who} has {has}, which counts for nothing until that ends."),
                Verdict::HasNotFought => format!("{who} has {has}, but has only stood near."),
                Verdict::NeedsMoreThan(bar) => {
                    format!("{who} has {has} and needs more than {}.", Rounded(bar))
                }
                Verdict::WaitsUntil(time) => {
                    format!("{who} has {has}, which is enough, and can take over from {}.", at(time))
                }
                Verdict::WorseStanding => match entry.standing {
                    Standing::Hidden => format!(
                        "{who} has {has}, but is {}.",
                        if self.npc.ignores(entry.source, now) { "ignored" } else { "hidden" }
                    ),
                    Standing::Friendly => format!("{who} has {has}, but is a friend."),
                    Standing::Unreachable => format!("{who} has {has}, but cannot be reached."),
                    Standing::Suppressed if self.is_unsuppressed(entry.source) => {
                        format!("{who} has {has}, but may not be attacked.")
                    }
                    _ => format!("{who} has {has}, but is suppressed."),
                },
            })
        };
        entries.into_iter().filter_map(sentence).collect()
    }

    fn is_unsuppressed(&self, source: crate::Actor) -> bool {
        self.core
            .population
            .world
            .actors
            .get(source)
            .is_some_and(|record| record.standing() == Standing::Normal)
    }

    fn why_branch(&self) -> Vec<Reason> {
        let active = Vec::from_iter(self.active_path());
        let mut reasons = Vec::new();
        let is_active = |node: &NodeView| active.iter().any(|each| each.index == node.index);
        for &task in active.iter().filter(|node| node.kind() == NodeKind::Task) {
            let above = std::iter::successors(task.item.parent, |&index| self.node(index).item.parent);
            let mut titles: Vec<_> = above.filter_map(|index| self.node(index).name()).collect();
            titles.reverse();
            let within =
                if titles.is_empty() { String::new() } else { format!(", in {}", titles.join(" > ")) };
            reasons.push(about(task, format!("Running {}{within}.", task.label())));
        }
        for &branch in active.iter().filter(|node| node.item.is_uninterruptible) {
            let title = self.profile.program.title_of(branch.index);
            reasons.push(about(branch, format!("{title} is not interruptible, so no guard aborts it.")));
        }
        if reasons.is_empty() && self.state() != NpcState::Dead {
            let text = if self.is_asleep() {
                "It sleeps: no player is near."
            } else {
                "No task runs until its next think."
            };
            reasons.push(Reason { text: text.into(), location: None });
        }
        let ended_root = self
            .nodes()
            .take(self.profile.program.outline.len().min(1))
            .filter(|_| active.is_empty() && self.state() != NpcState::Dead);
        for selector in active.iter().copied().chain(ended_root).filter(|node| &*node.item.node == "Selector")
        {
            let higher = self
                .children(selector)
                .filter(|node| !matches!(node.kind(), NodeKind::Decorator | NodeKind::Service));
            reasons.extend(
                higher.take_while(|branch| !is_active(branch)).filter_map(|branch| self.why_not(branch)),
            );
        }
        reasons
    }

    fn why_not(&self, branch: NodeView<'a>) -> Option<Reason> {
        let title = self.profile.program.title_of(branch.index);
        let failed = |node: &NodeView| matches!(node.last, Some((NodeResult::Failure, _)));
        let wrapped =
            |node: &NodeView<'a>| self.children(*node).last().filter(|_| node.kind() == NodeKind::Wrapper);
        let mut guards = std::iter::successors(Some(branch), wrapped).flat_map(|node| self.children(node));
        if let Some(guard) = guards.find(|node| node.kind() == NodeKind::Decorator && failed(node)) {
            let name = if **title == *guard.label() { "A higher branch" } else { title };
            return Some(about(guard, format!("{name} is kept out: {}.", self.refusal(guard))));
        }
        let (result, _) = branch.last?;
        let latest = self.below(branch).filter(|node| failed(node) && node.kind() != NodeKind::Composite);
        Some(
            match latest
                .max_by_key(|node| node.last.map(|(_, time)| time))
                .filter(|_| result == NodeResult::Failure)
            {
                Some(leaf) if self.reading(leaf).is_some() => {
                    about(leaf, format!("{title} was tried, and failed: {}.", self.refusal(leaf)))
                }
                Some(leaf) => about(leaf, format!("{title} was tried, and failed at {}.", leaf.label())),
                None if result == NodeResult::Failure => {
                    about(branch, format!("{title} was tried, and failed."))
                }
                None => about(branch, format!("{title} has ended, and waits for its next turn.")),
            },
        )
    }

    fn why_aborted(&self) -> Option<Reason> {
        let abort = self.past()?.abort.as_ref()?;
        let text = format!(
            "{} was aborted at {:.2} s: {}.",
            self.node(abort.task).label(),
            abort.at.as_secs(),
            abort.cause
        );
        Some(about(self.node(abort.culprit.unwrap_or(abort.task)), text))
    }

    fn below(&self, top: NodeView<'a>) -> impl Iterator<Item = NodeView<'a>> + use<'a> {
        let (view, count) = (*self, self.profile.program.outline.len() as u32);
        (top.index + 1..count)
            .map(move |index| view.node(index))
            .take_while(move |node| node.item.parent >= Some(top.index))
    }

    pub(super) fn children(&self, parent: NodeView<'a>) -> impl Iterator<Item = NodeView<'a>> + use<'a> {
        self.below(parent).filter(move |node| node.item.parent == Some(parent.index))
    }
}
