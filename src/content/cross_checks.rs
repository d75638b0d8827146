//! The checks that need everything loaded: of each definition, spawn point and placed NPC against its tree.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::compile::{CompiledProgram, Trees};
use super::diagnostic::Report;
use super::library::Library;
use super::scope::{Names, last_part};
use super::{Compiled, Step};
use crate::base::{Checks, Role, nearest};
use crate::blackboard::Value;
use crate::nodes::Registry;
use crate::rules::{Definition, Named, SpawnPoint, Spawner};

pub(super) struct CrossChecks<'a> {
    pub library: &'a Library,
    pub content: &'a Compiled,
    pub report: &'a mut Report,
    /// The names of the keys that anything gives a value to.
    pub given: BTreeSet<String>,
}

impl CrossChecks<'_> {
    /// `reactions` has each definition's, in order.
    pub fn run(mut self, trees: &Trees, reactions: &[Option<std::rc::Rc<CompiledProgram>>]) {
        let parents: FxHashSet<_> =
            self.content.definitions.iter().filter_map(|each| each.0.extends.as_deref()).collect();
        for (definition, reactions) in self.content.definitions.iter().zip(reactions) {
            let tree = definition.tree().and_then(|tree| trees.by_name.get(tree));
            self.check_definition(
                definition,
                tree,
                reactions.as_deref(),
                parents.contains(definition.name()),
            );
        }
        self.warn_of_summoning_rings();
        self.check_zones();
        self.check_scenarios();
        for (name, place) in trees.unwritten_keys.iter().filter(|(name, _)| !self.given.contains(name)) {
            self.report.warn(place.clone(), format!("key `{name}` is read, and nothing writes it or gives it a value"), "write it with `Set`, give it in a `with`, or if the game sets it, add a `SetKey` to a scenario");
        }
    }

    fn check_definition(
        &mut self,
        definition: &Definition,
        tree: Option<&CompiledProgram>,
        reactions: Option<&CompiledProgram>,
        is_parent: bool,
    ) {
        let name = definition.name();
        let item = &self.library.named(Named::Definition)[name];
        if let Some(CompiledProgram { program, .. }) = tree {
            let has = |role| program.roles.contains(&role);
            if has(Role::Leashes)
                && !has(Role::ReturnsHome)
                && !has(Role::WalksRoute)
                && !has(Role::ChoosesTarget)
            {
                self.report.warn(self.library.named(Named::Tree)[&program.name].place_of("name"), format!("tree `{}` can leash but never returns home", program.name),
"add `Sequence(when: [IsLeashing], children: [ReturnToSpawn])`, or its NPCs will stand until teleported");
            }
        }
        // A parent with no tree may hold values for its children's trees.
        let is_template = tree.is_none() && is_parent;
        let written = item.syntax.field("with");
        let is_own = |key: &str| written.is_some_and(|with| with.locate(key) != with.head());
        let mut with = definition.0.with.clone();
        let programs = self.content.programs_of(definition);
        // An inherited value that this tree has no key for was meant for the parent's tree.
        with.retain(|key, _| {
            !is_template
                && (is_own(key)
                    || programs.key_index(key).is_some()
                    || self.is_from_template(definition, key))
        });
        note_given(&mut self.given, &definition.0.with);
        item.check(&item.syntax, self.report, |checks| {
            self.content.check_starting_values(definition, &with, checks);
            for CompiledProgram { program, abilities } in tree.into_iter().chain(reactions) {
                let user = if program.is_reactions {
                    "its reactions use".into()
                } else {
                    format!("tree `{}` uses", program.name)
                };
                for tag in abilities {
                    check_granted(definition, tag, "abilities", &user, checks);
                }
            }
            for key in programs.keys() {
                // A parent may leave it to its children to fill the key.
                if let Value::Ability(tag) = key.starting_value(None, &with)
                    && !tag.is_empty()
                    && (with.contains_key(&key.name) || !is_parent)
                {
                    check_granted(
                        definition,
                        &tag,
                        "abilities",
                        &format!("key `{}` holds", key.name),
                        checks,
                    );
                }
            }
            if item.syntax.field("patrol_points").is_some() && !is_parent {
                check_walks(self.content, definition, "patrol_points", checks);
            }
        });
    }

    /// Whether a key in a definition's `with` comes from a parent that has no tree to check it against.
    fn is_from_template(&self, definition: &Definition, key: &str) -> bool {
        let parent = definition.0.extends.as_ref().and_then(|parent| self.content.definition(parent));
        parent.is_some_and(|parent| parent.tree().is_none() && parent.0.with.contains_key(key))
    }

    fn warn_of_summoning_rings(&mut self) {
        let content = self.content;
        let mut edges = Vec::new();
        for (index, definition) in content.definitions.iter().enumerate() {
            let programs = content.programs_of(definition);
            for summoned in programs.iter().flat_map(|program| &program.summons) {
                if let Some(summoned) = summoned {
                    edges.push((index, *summoned as usize));
                    continue;
                }
                for key in programs.keys() {
                    if let Value::Npc(name) = key.starting_value(None, &definition.0.with)
                        && let Some(summoned) = content.definition_index(&name)
                    {
                        edges.push((index, summoned));
                    }
                }
            }
        }
        let graph = petgraph::graph::DiGraph::<(), (), usize>::from_edges(edges);
        for ring in petgraph::algo::kosaraju_scc(&graph) {
            let Some(&first) = ring.iter().min() else { continue };
            let Some(next) = graph.neighbors(first).find(|next| ring.contains(next)) else { continue };
            let name = content.definitions[first.index()].name();
            let through = if next == first {
                String::new()
            } else {
                format!(", through `{}`", content.definitions[next.index()].name())
            };
            self.report.warn(
                self.library.named(Named::Definition)[name].place_of("name"),
                format!("definition `{name}` can summon itself{through}"),
                "have it summon a definition that summons nothing, or its summons will stop only at 1,000",
            );
        }
    }

    fn check_zones(&mut self) {
        for (name, zone) in &self.content.zones {
            let item = &self.library.named(Named::Zone)[name];
            item.check(&item.syntax, self.report, |checks| {
                checks.each("spawn_points", &zone.spawn_points, |point, checks| {
                    check_point(self.content, point, &mut self.given, checks)
                });
            });
        }
    }

    fn check_scenarios(&mut self) {
        let content = self.content;
        for (name, scenario) in &content.scenarios {
            let item = &self.library.named(Named::Scenario)[name];
            let is_written = |field| item.syntax.field(field).is_some();
            let given = &mut self.given;
            let placed: FxHashMap<_, _> =
                scenario.npcs.iter().map(|placed| (&placed.name, &placed.npc)).collect();
            item.check(&item.syntax, self.report, |checks| {
                if is_written("spawn_points") {
                    checks.each("spawn_points", &scenario.own_zone().spawn_points, |point, checks| {
                        check_point(content, point, given, checks)
                    });
                }
                if is_written("npcs") {
                    checks.each("npcs", &scenario.npcs, |npc, checks| {
                        check_placed(
                            content,
                            &npc.npc,
                            &npc.with,
                            walked(&npc.path, &npc.patrol_points),
                            given,
                            checks,
                        )
                    });
                }
                checks.each("script", &scenario.script, |(time, step), checks| match step {
                    _ if step.is_expectation() && is_written("script") && !scenario.reaches(*time) => checks
                        .error(
                            "0",
                            "this expectation comes after the scenario's end",
                            "make it earlier, or raise `duration`",
                        ),
                    Step::Expect(expect) => {
                        checks.within("1", |checks| expect.check_against(scenario, content, checks))
                    }
                    Step::ExpectEvents(expect) if is_written("script") => {
                        checks.within("1", |checks| expect.check_against(*time, content, checks))
                    }
                    Step::AddSpawner(spawner) => {
                        if let Spawner::Point(point) = &**spawner {
                            checks.within("1.0", |checks| check_point(content, point, given, checks));
                        }
                    }
                    Step::SetWorldKey { key, value, .. } => {
                        let given = value.as_ref().map_or(Value::Actor(None), |value| value.0.clone());
                        checks.within("1", |checks| _ = content.world.check_value(key, given, checks));
                    }
                    Step::SetKey { npc, key, .. } => {
                        given.insert(last_part(key).into());
                        let Some(definition) = placed.get(npc).and_then(|name| content.definition(name))
                        else {
                            return;
                        };
                        let programs = content.programs_of(definition);
                        if programs.key_index(key).is_none() {
                            checks.unknown("1.key", "key", key, programs.listed_keys().map(|(_, name)| name));
                        }
                    }
                    _ => {}
                });
            });
        }
    }
}

pub(super) fn warn_of_unused_fakes(names: &Names, registry: &Registry, report: &mut Report) {
    let used = names.used_nodes.borrow();
    for (name, _) in registry.0.iter().filter(|(name, recipe)| recipe.is_fake && !used.contains(*name)) {
        let others = registry.0.keys().map(String::as_str).filter(|other| other != name);
        let cure = nearest(name, others)
            .map_or("remove it, or mend its name".into(), |near| format!("did you mean `{near}`?"));
        report.warn_anywhere(format!("no tree uses the fake `{name}`"), cure);
    }
}

fn check_point(content: &Compiled, point: &SpawnPoint, given: &mut BTreeSet<String>, checks: &mut Checks) {
    check_placed(content, &point.npc, &point.with, walked(&point.path, &point.patrol_points), given, checks);
}

/// The setting that gives an NPC places to walk, if one does.
fn walked(path: &Option<String>, points: &Option<Vec<[f32; 3]>>) -> Option<&'static str> {
    path.as_ref().map(|_| "path").or(points.as_ref().map(|_| "patrol_points"))
}

fn check_placed(
    content: &Compiled,
    npc: &str,
    with: &BTreeMap<String, Value>,
    walked: Option<&str>,
    given: &mut BTreeSet<String>,
    checks: &mut Checks,
) {
    let Some(definition) = content.definition(npc) else { return };
    note_given(given, with);
    content.check_starting_values(definition, with, checks);
    if let Some(setting) = walked {
        check_walks(content, definition, setting, checks);
    }
    for key in content.programs_of(definition).keys().filter(|key| with.contains_key(&key.name)) {
        if let Value::Ability(tag) = key.starting_value(None, with) {
            check_granted(
                definition,
                &tag,
                &format!("with.{}", key.name),
                &format!("key `{}` holds", key.name),
                checks,
            );
        }
    }
}

fn check_granted(definition: &Definition, tag: &str, setting: &str, user: &str, checks: &mut Checks) {
    let granted = definition.0.abilities.as_deref().unwrap_or_default();
    if granted.iter().all(|each| each != tag) {
        let near = nearest(tag, granted.iter().map(String::as_str));
        checks.warn(
            setting,
            format!("definition `{}` does not grant the ability `{tag}`, which {user}", definition.name()),
            near.map_or("add it to `abilities`".into(), |near| {
                format!("add it to `abilities`, or use `{near}`")
            }),
        );
    }
}

fn check_walks(content: &Compiled, definition: &Definition, setting: &str, checks: &mut Checks) {
    let mode = definition.0.patrol.unwrap_or_default();
    if !mode.walks_points() && !content.tree_of(definition).roles.contains(&Role::WalksPoints) {
        checks.warn(
            setting,
            format!(
                "these points are never walked, as the patrol mode of `{}` is {mode:?}",
                definition.name()
            ),
            "give the definition `patrol: Waypoint`, `PingPong` or `Once`",
        );
    }
}

fn note_given(given: &mut BTreeSet<String>, with: &BTreeMap<String, Value>) {
    given.extend(with.keys().map(|key| last_part(key).into()));
}
