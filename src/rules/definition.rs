//! What a kind of NPC is: its definition, with everything inherited filled in.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer, Serialize};

use crate::base::Checks;
use crate::blackboard::{Value, starting_values};
use crate::rules::{
    Catalogue, Difficulty, Interval, LeashOverrides, Named, RewardRules, Scaling, Stance, ThreatOverrides,
    Tier, TierOverrides, TierRules,
};
use crate::syntax::Place;

/// How notable an NPC is. It changes no rule: it is for the host's loot, frames and music.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Category {
    /// An ordinary enemy.
    #[default]
    Trash,
    /// A tougher one.
    Elite,
    /// An uncommon, named one.
    Rare,
    /// The centre of an encounter.
    Boss,
    /// A boss in the open world.
    WorldBoss,
}

/// What the `Patrol` task does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum PatrolMode {
    /// Stands idle.
    #[default]
    None,
    /// Walks its points in order, and loops.
    Waypoint,
    /// Walks its points to the last, and back again.
    PingPong,
    /// Walks its points once, and stands at the last.
    Once,
    /// Walks to reachable places, picked evenly within the roam radius of its spawn.
    RandomRoam,
}

impl PatrolMode {
    /// Whether it walks a list of points.
    pub fn walks_points(self) -> bool {
        matches!(self, PatrolMode::Waypoint | PatrolMode::PingPong | PatrolMode::Once)
    }

    /// Reads an optional mode, where `None` is the mode of that name and not "unset".
    pub(crate) fn given<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<PatrolMode>, D::Error> {
        PatrolMode::deserialize(deserializer).map(Some)
    }
}

/// An `Npc` item as a file gives it. Whatever is `None` is inherited.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub(crate) struct NpcSpec {
    pub name: String,
    pub extends: Option<String>,
    pub display_name: Option<String>,
    pub category: Option<Category>,
    pub class: Option<String>,
    pub kind: Option<String>,
    pub tree: Option<String>,
    #[serde(deserialize_with = "PatrolMode::given")]
    pub patrol: Option<PatrolMode>,
    pub patrol_points: Option<Arc<[[f32; 3]]>>,
    pub roam_radius: Option<f32>,
    pub aggro_radius: Option<f32>,
    pub senses: super::senses::Senses,
    pub leash: LeashOverrides,
    pub threat: ThreatOverrides,
    pub level: Option<u32>,
    pub abilities: Option<Arc<[String]>>,
    pub attributes: BTreeMap<String, f64>,
    pub tier_scaling: BTreeMap<Tier, TierOverrides>,
    pub faction: Option<String>,
    pub respawn_time: Option<Interval>,
    pub stance: Option<Stance>,
    pub max_active: Option<u32>,
    pub think_interval: Option<f64>,
    pub rewards: Option<RewardRules>,
    pub playtest: Option<super::finding::PlaytestRules>,
    #[serde(with = "starting_values")]
    pub with: BTreeMap<String, Value>,
    /// Its reactions, which are compiled with its tree.
    pub on: Option<IgnoredAny>,
    /// The definitions whose `on` it has: itself, and then its parents.
    #[serde(skip)]
    pub reactions_from: Vec<Arc<str>>,
}

impl NpcSpec {
    pub fn inherit(&mut self, parent: &NpcSpec) {
        macro_rules! inherit {
            ($($field:ident),*) => { $(self.$field = self.$field.take().or_else(|| parent.$field.clone());)* };
        }
        inherit!(display_name, category, class, kind, tree, patrol, patrol_points, roam_radius, aggro_radius);
        inherit!(level, abilities, faction, respawn_time, max_active, think_interval, rewards, stance);
        inherit!(playtest);
        self.reactions_from.extend(parent.reactions_from.iter().cloned());
        self.senses = self.senses.inherit(&parent.senses);
        self.leash = self.leash.inherit(&parent.leash);
        self.threat = self.threat.inherit(&parent.threat);
        for (name, &value) in &parent.attributes {
            self.attributes.entry(name.clone()).or_insert(value);
        }
        for (name, value) in &parent.with {
            self.with.entry(name.clone()).or_insert_with(|| value.clone());
        }
        for (&tier, inherited) in &parent.tier_scaling {
            let own = self.tier_scaling.entry(tier).or_default();
            *own = own.inherit(inherited);
        }
    }

    /// About how much text a child copies.
    pub fn heritable_bytes(&self) -> u64 {
        const AN_ATTRIBUTE: usize = 16;
        let names =
            [&self.display_name, &self.class, &self.kind, &self.tree, &self.faction].into_iter().flatten();
        names
            .map(String::len)
            .chain(self.attributes.keys().chain(self.with.keys()).map(|name| name.len() + AN_ATTRIBUTE))
            .chain(self.reactions_from.iter().map(|_| AN_ATTRIBUTE))
            .sum::<usize>() as u64
    }

    pub fn check(&self, known: &dyn Catalogue, checks: &mut Checks) {
        if let Some(tree) = &self.tree {
            known.require(Named::Tree, tree, "tree", checks);
        }
        if let Some(parent) = &self.extends {
            known.require(Named::Definition, parent, "extends", checks);
        }
        checks.points("patrol_points", self.patrol_points.as_deref().unwrap_or_default());
        checks.range_if_set("roam_radius", self.roam_radius, 0.0..);
        checks.range_if_set("aggro_radius", self.aggro_radius, 0.0..);
        checks.within("senses", |checks| self.senses.check(checks));
        Interval::check_seconds("respawn_time", self.respawn_time, checks);
        checks.range_if_set("max_active", self.max_active, 0.0..=crate::rules::MAX_POPULATION);
        checks.range_if_set("think_interval", self.think_interval, 0.0..=86_400.0);
        checks.within("leash", |checks| self.leash.check(checks));
        checks.within("threat", |checks| self.threat.check(checks));
        checks.within("rewards", |checks| self.rewards.unwrap_or_default().check(checks));
        for (tier, overrides) in &self.tier_scaling {
            checks.within(format_args!("tier_scaling.{tier:?}"), |checks| overrides.check(checks));
        }
    }
}

/// A kind of NPC, with what it inherits through `extends` filled in.
#[derive(Clone, Debug)]
pub struct Definition(pub(crate) NpcSpec, pub(crate) Place);

impl Definition {
    /// The name that content and calls refer to it by.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The name that players see. Unless given, [`Definition::name`].
    pub fn display_name(&self) -> &str {
        self.0.display_name.as_deref().unwrap_or(&self.0.name)
    }

    /// How notable it is.
    pub fn category(&self) -> Category {
        self.0.category.unwrap_or_default()
    }

    /// The host's prefab for its body.
    pub fn class(&self) -> Option<&str> {
        self.0.class.as_deref()
    }

    /// What `UpdateSight`'s priorities call it, such as `"creep"` or `"tower"`.
    pub fn kind(&self) -> Option<&str> {
        self.0.kind.as_deref()
    }

    /// The name of its tree. One with none has a state and a threat table, and does nothing.
    pub fn tree(&self) -> Option<&str> {
        self.0.tree.as_deref()
    }

    /// Its faction.
    pub fn faction(&self) -> Option<&str> {
        self.0.faction.as_deref()
    }

    /// Its level, unless a spawner rolls another.
    pub fn level(&self) -> u32 {
        self.0.level.unwrap_or(1)
    }

    /// The tags of the abilities that it is granted on spawn.
    pub fn abilities(&self) -> impl Iterator<Item = &str> {
        self.0.abilities.iter().flat_map(|tags| tags.iter().map(String::as_str))
    }

    /// Its attributes before scaling, by name.
    pub fn attributes(&self) -> impl Iterator<Item = (&str, f64)> {
        self.0.attributes.iter().map(|(name, &value)| (name.as_str(), value))
    }

    /// A tier's multipliers, with this definition's overrides.
    pub fn tier_rules(&self, tier: Tier) -> TierRules {
        self.0.tier_scaling.get(&tier).map_or_else(|| tier.rules(), |overrides| overrides.resolve(tier))
    }

    /// Its multipliers at a difficulty.
    pub fn scaling(&self, difficulty: Difficulty) -> Scaling {
        self.tier_rules(difficulty.tier).for_party(difficulty.players)
    }
}
