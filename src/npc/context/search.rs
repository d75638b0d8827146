//! Finding actors.

use std::cmp::Reverse;
use std::fmt;

use serde::de::{self, IgnoredAny, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Context;
use crate::base::{Actor, DefinitionName, Label, NameKind, ParamKind, split_link};
use crate::blackboard::{Key, Value};
use crate::npc::ActorKind;
use crate::rules::{Attitude, Standing};
use crate::tree::Ask;

/// Searches inside searches multiply, so past this many in one think they find no one.
const MAX_SEARCHES_A_THINK: u32 = 10_000;

/// Whom a [`Search`] looks among.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Among {
    /// The sources on the NPC's threat table.
    #[default]
    Threat,
    /// The members of its pack.
    Pack,
    /// What it has summoned.
    Summons,
    /// Those nearby that it is hostile to.
    Hostiles,
    /// Those nearby that it is friendly to.
    Friends,
    /// The players nearby.
    Players,
    /// Everyone nearby.
    Anyone,
    /// The dead nearby, until the host removes them.
    Corpses,
    /// The [objects](crate::Director::add_object) of one kind nearby.
    Objects(Label),
}

/// Whom a [`Search`] puts first. On a threat table, a better standing comes before any of these.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Pick {
    /// Anyone, evenly.
    #[default]
    Random,
    /// The nearest.
    Nearest,
    /// The farthest.
    Farthest,
    /// The one with the least threat.
    LowestThreat,
    /// Anyone but the target, evenly.
    NotCurrent,
    /// The one with the most threat. One who has only stood near comes after all who have fought.
    HighestThreat,
    /// The one with the smallest share of its health.
    LowestHealth,
    /// The one with the largest share of its health.
    HighestHealth,
    /// The one for whom an expression is highest. It passes over any for whom that has no value.
    Score(Score),
}

/// An expression in a node's settings that is worked out for each candidate of a [`Search`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Score(Option<u32>);

/// A list of decorators in a node's settings, such as `where`. Ask it with [`Context::all_hold`].
#[derive(Clone, Copy, Debug, Default)]
pub struct Conditions(pub(crate) Option<u32>);

/// A query for [`Context::find`]. The default finds anyone on the threat table.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Search {
    /// Whom to look among.
    pub from: Among,
    /// How far to look. `None` is the aggro radius for those nearby, and any distance for the rest.
    pub within: Option<f32>,
    /// Where distances count from, if not from the NPC.
    pub around: Option<[f32; 3]>,
    /// The actor that is there, whom it passes over as it does the NPC.
    pub(crate) centre: Option<Actor>,
    /// Only NPCs of this definition.
    pub npc: Option<DefinitionName>,
    /// Whether the NPC may find itself.
    pub include_self: bool,
    /// Whether it also finds the living who are hidden or cannot be sensed, other than on its threat table.
    pub include_lost: bool,
    /// What must hold, and the key that holds each candidate while that is asked.
    pub filter: Option<(Conditions, Key<Option<Actor>>)>,
    /// Whom to put first.
    pub by: Pick,
    /// How many of the first to pass over.
    pub skip: u32,
}

impl Search {
    /// Finds anyone among these.
    pub fn among(from: Among) -> Search {
        Search { from, ..Search::default() }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Candidate {
    actor: Actor,
    standing: Standing,
    /// Lower comes first.
    cost: f64,
    /// Its place before sorting, which breaks ties.
    order: usize,
}

impl Context<'_> {
    /// The first actor that a search finds. Unless the search says so, it is never one who [is lost](Context::is_lost).
    pub fn find(&mut self, search: &Search) -> Option<Actor> {
        let mut found = None;
        self.search(search, false, |_, actor| found = found.or(Some(actor)));
        found
    }

    /// Lists all that a search finds, in its order.
    pub fn find_all(&mut self, search: &Search, found: &mut Vec<Actor>) {
        found.clear();
        self.search(search, true, |_, actor| found.push(actor));
    }

    /// Whether every decorator of a list holds.
    pub fn all_hold(&mut self, conditions: Conditions) -> bool {
        self.npc.touch();
        let program = self.program;
        let guards = conditions.0.and_then(|index| program.conditions.get(index as usize));
        let outer = std::mem::take(&mut self.later_guards);
        let holds = guards.into_iter().flatten().all(|guard| guard.holds(self, Ask::Entry) != Some(false));
        self.later_guards = outer;
        holds
    }

    /// As [`Context::find`], if the guards after the one being asked would hold with that actor in `key`. Where it may be
    /// anyone, it is anyone for whom they would.
    pub(crate) fn find_suitable(&mut self, search: &Search, key: Key<Option<Actor>>) -> Option<Actor> {
        let is_chained = self.later_guards.0.is_some();
        let mut found = None;
        self.search(
            search,
            is_chained && matches!(search.by, Pick::Random | Pick::NotCurrent),
            |cx, actor| {
                if found.is_none() && (!is_chained || cx.ask_about(actor, key, Self::later_guards_hold)) {
                    found = Some(actor);
                }
            },
        );
        found
    }

    /// Once they have held, they need not be asked again.
    pub(in crate::npc) fn later_guards_hold(&mut self) -> bool {
        let holds = self.later_guards.0.is_none() || self.all_hold(self.later_guards);
        if holds {
            self.later_guards = Conditions::default();
        } else {
            self.explain("was held back, as a later guard or score is false for what it would write");
        }
        holds
    }

    /// Whether a list's decorators hold for an actor, who is in `key` while they are asked.
    #[inline(always)]
    pub(crate) fn passes(&mut self, actor: Actor, conditions: Conditions, key: Key<Option<Actor>>) -> bool {
        conditions.0.is_none() || self.ask_about(actor, key, |cx| cx.all_hold(conditions))
    }

    #[cold]
    fn ask_about<R>(&mut self, actor: Actor, key: Key<Option<Actor>>, ask: impl FnOnce(&mut Self) -> R) -> R {
        let outer = self.corpse_in_question.replace(actor);
        let answer = self.with_candidate(key, Some(actor), ask);
        self.corpse_in_question = outer;
        answer
    }

    pub(crate) fn score(&mut self, score: Score) -> Option<f64> {
        self.plan(score.0?)?.evaluate(self, true)?.as_number()
    }

    fn search(&mut self, search: &Search, wants_all: bool, mut visit: impl FnMut(&mut Self, Actor)) {
        self.searches = self.searches.saturating_add(1);
        if self.searches > MAX_SEARCHES_A_THINK {
            let text = format_args!("a search gave up, as one think may make only {MAX_SEARCHES_A_THINK}");
            if self.searches == MAX_SEARCHES_A_THINK + 1 {
                self.warn("searches", text);
            }
            return;
        }
        // Always drawn, so that what the NPC rolls later does not depend on who was there.
        let mut roll = self.random();
        let mut list = self.out.candidates.pop().unwrap_or_default();
        if search.around.is_none_or(|centre| crate::base::finite(centre).is_some()) {
            self.gather(search, &mut list);
        }
        self.filter(search, &mut list);
        for (order, candidate) in list.iter_mut().enumerate() {
            candidate.order = order;
            candidate.cost = self.cost(search, candidate.actor);
        }
        list.retain(|candidate| !candidate.cost.is_nan() || !matches!(search.by, Pick::Score(_)));
        list.sort_unstable_by(|a, b| {
            Reverse(a.standing)
                .cmp(&Reverse(b.standing))
                .then(a.cost.total_cmp(&b.cost))
                .then(a.order.cmp(&b.order))
        });
        let skip = search.skip as usize;
        let end = if wants_all { list.len() } else { list.len().min(skip.saturating_add(1)) };
        for index in 0..end {
            if matches!(search.by, Pick::Random | Pick::NotCurrent) {
                if index > 0 {
                    roll = self.random();
                }
                let equals = list[index..].partition_point(|other| other.standing == list[index].standing);
                list.swap(index, index + (roll * equals as f64) as usize);
            }
            if index >= skip {
                visit(self, list[index].actor);
            }
        }
        list.clear();
        self.out.candidates.push(list);
    }

    fn gather(&self, search: &Search, list: &mut Vec<Candidate>) {
        let mut add = |actor, standing, cost| list.push(Candidate { actor, standing, cost, order: 0 });
        match search.from {
            Among::Threat => {
                for entry in self.threat().filter(|entry| entry.standing != Standing::Hidden) {
                    add(entry.source, entry.standing, 0.0);
                }
            }
            Among::Pack => {
                for &member in
                    self.npc.pack().and_then(|pack| self.world.packs.get(pack)).into_iter().flatten()
                {
                    add(member, Standing::Normal, 0.0);
                }
            }
            Among::Summons => {
                for &summons in self.npc.summons() {
                    add(summons, Standing::Normal, 0.0);
                }
            }
            Among::Hostiles
            | Among::Friends
            | Among::Players
            | Among::Anyone
            | Among::Corpses
            | Among::Objects(_) => {
                let radius = search.within.unwrap_or(self.aggro_radius());
                let centre = search.around.map_or(self.npc.at, Into::into);
                let is_still = matches!(search.from, Among::Corpses | Among::Objects(_));
                if search.include_self && matches!(search.from, Among::Friends | Among::Anyone) {
                    add(self.me(), Standing::Normal, 0.0);
                }
                self.world.anyone_near(self.senses, centre, radius, is_still, |slot, at| {
                    let actor = self.world.actors.actor(slot);
                    let distance = at.distance(centre);
                    if distance <= radius && actor != self.me() && self.is_among(actor, search.from) {
                        add(actor, Standing::Normal, distance.into());
                    }
                });
                // The index keeps no set order, and results must not depend on it.
                list.sort_unstable_by(|a, b| a.cost.total_cmp(&b.cost).then(a.actor.cmp(&b.actor)));
            }
        }
    }

    fn is_among(&self, actor: Actor, among: Among) -> bool {
        match among {
            Among::Hostiles => self.attitude_to(actor) == Some(Attitude::Hostile),
            Among::Friends => self.attitude_to(actor) == Some(Attitude::Friendly),
            Among::Players => self.is_player(actor),
            Among::Corpses => self.world.actors.get(actor).is_some_and(|each| each.kind != ActorKind::Object),
            Among::Objects(kind) => {
                self.world.actors.objects.get(&actor.0) == Some(&kind) && !self.has_used(actor)
            }
            _ => true,
        }
    }

    fn filter(&mut self, search: &Search, list: &mut Vec<Candidate>) {
        let spared = self.target().filter(|_| search.by == Pick::NotCurrent);
        list.retain(|&Candidate { actor, .. }| {
            let is_of = |npc: &DefinitionName| {
                self.world
                    .actors
                    .get(actor)
                    .is_some_and(|record| record.kind == ActorKind::Npc && record.profile == npc.index)
            };
            (search.include_self || (actor != self.me() && Some(actor) != search.centre))
                && Some(actor) != spared
                && match search.from {
                    Among::Corpses => self.corpse(actor).is_some() && !self.ignores_corpse(actor),
                    _ if search.include_lost => self.is_alive(actor),
                    _ => self.is_alive(actor) && !self.is_lost(actor) && !self.npc.ignores(actor, self.now()),
                }
                && search.npc.as_ref().is_none_or(is_of)
                && search.within.is_none_or(|within| {
                    self.distance_in(search, actor).is_some_and(|distance| distance <= within)
                })
        });
        let Some((conditions, key)) = search.filter else { return };
        list.retain(|candidate| self.passes(candidate.actor, conditions, key));
    }

    fn distance_in(&self, search: &Search, actor: Actor) -> Option<f32> {
        Some(search.around.map_or(self.npc.at, Into::into).distance(self.place_of(actor)?.into()))
    }

    fn cost(&mut self, search: &Search, actor: Actor) -> f64 {
        let distance = || f64::from(self.distance_in(search, actor).unwrap_or_default());
        let entry = || self.npc.table()?.entry_of(actor, self.now());
        match search.by {
            Pick::Score(score) => {
                let key = search.filter.map_or(Key::TARGET, |(_, key)| key);
                self.ask_about(actor, key, |cx| cx.score(score)).map_or(f64::NAN, |score| -score)
            }
            Pick::Random | Pick::NotCurrent => 0.0,
            Pick::Nearest => distance(),
            Pick::Farthest => -distance(),
            Pick::LowestThreat => entry().map_or(0.0, |entry| entry.value),
            Pick::HighestThreat => entry().map_or(f64::INFINITY, |entry| {
                if entry.has_fought { -entry.value } else { 1.0 / (1.0 + entry.value) }
            }),
            Pick::LowestHealth => self.health_of(actor),
            Pick::HighestHealth => -self.health_of(actor),
        }
    }
}

impl Serialize for Conditions {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq([(); 0])
    }
}

impl Serialize for Score {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_unit()
    }
}

impl<'de> Deserialize<'de> for Conditions {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let index = deserializer.deserialize_newtype_struct(NameKind::Conditions.marker(), Linked)?;
        Ok(Conditions(index.map(|index| index as u32)))
    }
}

impl<'de> Deserialize<'de> for Score {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let code =
            deserializer.deserialize_newtype_struct(NameKind::Param(ParamKind::Score).marker(), Linked)?;
        Ok(Score(code.map(|code| Key::<Value>::from_code(code).index)))
    }
}

/// Takes the number that the loader has given to something that it compiles itself.
struct Linked;

impl<'de> Visitor<'de> for Linked {
    type Value = Option<u64>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a node's setting, read by aggro's loader")
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, list: D) -> Result<Option<u64>, D::Error> {
        Vec::<IgnoredAny>::deserialize(list).map(|_| None)
    }

    fn visit_str<E: de::Error>(self, linked: &str) -> Result<Option<u64>, E> {
        Ok(Some(split_link(linked).0))
    }
}
