//! Plays one run: with bots that make up its script as they go, or again from that script.

use std::sync::Arc;

use super::party::{self, Party};
use super::plan::{Line, Plan};
use super::stage::Stage;
use super::watch::{Found, Watch};
use crate::content::Step;
use crate::testing::report::Coverage;
use crate::testing::{Options, Sandbox};
use crate::{Content, Error};

/// Seconds that a run goes on, at most, after the players have left: time to go home, and a minute more.
const AFTERMATH: f64 = 100.0;

/// What every run is played with.
pub(super) struct Table<'a> {
    pub content: &'a Content,
    pub options: Options,
}

pub(super) struct Outcome {
    pub found: Vec<Found>,
    pub is_flooded: bool,
    pub coverage: Coverage,
}

impl Table<'_> {
    pub fn open(&self, plan: &Plan) -> Result<Sandbox, Error> {
        Sandbox::open(self.content, Arc::new(plan.scenario()), self.options.clone())
    }

    pub fn improvise(&self, stage: &Stage, seed: u64) -> Result<(Plan, Outcome), Error> {
        let Party { mut plan, mut bots, leaves_at } = party::draw(stage, seed, self.content);
        let mut sandbox = self.open(&plan)?;
        let mut coverage = Coverage::default();
        // These steps start the record of what was reached afresh.
        let forgets =
            plan.lines.iter().filter(|line| matches!(line.step, Step::Reload | Step::SaveAndRestore));
        let forgets = Vec::from_iter(forgets.map(|line| line.tick));
        loop {
            let tick = sandbox.tick;
            if forgets.contains(&tick) {
                coverage.add(Coverage::of(&sandbox.director));
            }
            sandbox.tick_with(|sandbox| {
                for bot in &mut bots {
                    for line in bot
                        .act(sandbox)
                        .into_iter()
                        .filter_map(|text| Line::new(tick, text, self.content, stage.scenario.up))
                    {
                        sandbox.gather_events();
                        if sandbox.perform(&line.step).is_ok() {
                            plan.lines.push(line);
                        }
                    }
                }
            });
            let since_leaving = sandbox.time() - leaves_at;
            let is_over = |watch: &Watch| watch.is_flooded || (since_leaving > 5.0 && watch.is_settled());
            if since_leaving > AFTERMATH || sandbox.log.watch.as_ref().is_none_or(is_over) {
                break;
            }
        }
        // In a tick, the steps that were planned came before the bots'. A stable sort keeps that.
        plan.lines.sort_by_key(|line| line.tick);
        coverage.add(Coverage::of(&sandbox.director));
        let Watch { found, is_flooded, .. } = sandbox.log.watch.unwrap_or_default();
        Ok((plan, Outcome { found, is_flooded, coverage }))
    }

    /// Plays until the cause is met, and drops the lines that played no part. Adds what it cost to `work`.
    pub fn replay(&self, plan: &mut Plan, like: &Found, until: f64, work: &mut u64) -> Option<Found> {
        let mut sandbox = self.open(plan).ok()?;
        let is_like = |found: &&Found| found.cause == like.cause && found.definition == like.definition;
        let found = loop {
            sandbox.tick();
            let watch = sandbox.log.watch.as_ref()?;
            let found = watch.found.iter().find(is_like);
            if found.is_some() || watch.is_flooded || sandbox.has_reached(until) {
                *work += watch.work;
                break found?.clone();
            }
        };
        let was_there = |(_, name): &(_, &str)| sandbox.game.id(name).is_some();
        plan.lines.retain(|line| line.tick < sandbox.tick && line.step.bodies().iter().all(was_there));
        Some(found)
    }
}
