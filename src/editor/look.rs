//! All that the page shows, for one selected place. `page/desk.js` has the same shapes as types.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::files::File;
use super::ops::Path;
use super::{Session, form, graph};
use crate::edit::names::{Namespace, text_of};
use crate::edit::{Indexed, Step, Text, path_to, quick_fix};
use crate::syntax::{Place, Syntax};
use crate::{Diagnostic, Severity};

/// An item, and where it is.
#[derive(Clone)]
pub(super) struct Item<'a> {
    pub path: Path,
    pub syntax: &'a Syntax,
    pub text: &'a Text,
}

impl Item<'_> {
    pub fn name(&self) -> &str {
        text_of(self.syntax, "name").unwrap_or_default()
    }

    /// The path to one of its fields.
    pub fn path_to(&self, field: &str) -> Path {
        [&self.path[..], &[Step::field(field)]].concat()
    }
}

/// Every item of the files that parse.
pub(super) struct Items<'a>(pub Vec<Item<'a>>);

impl<'a> Items<'a> {
    pub fn named(&self, word: &str, name: &str) -> Option<&Item<'a>> {
        self.0.iter().find(|item| item.syntax.name() == word && item.name() == name)
    }

    /// An item, and then each that it extends.
    pub fn lineage<'s>(&'s self, item: &'s Item<'a>) -> Vec<&'s Item<'a>> {
        let parent = |item: &&Item| self.named(item.syntax.name(), text_of(item.syntax, "extends")?);
        let mut lineage: Vec<&Item> = Vec::new();
        for each in std::iter::successors(Some(item), parent) {
            if lineage.iter().any(|earlier| earlier.path == each.path) {
                break;
            }
            lineage.push(each);
        }
        lineage
    }
}

impl Session {
    pub(super) fn items(&self) -> Items<'_> {
        let mut items = Vec::new();
        for file in self.files.iter() {
            let Ok(text) = &file.text else { continue };
            items.extend(file.placed_items().into_iter().map(|(path, syntax)| Item { path, syntax, text }));
        }
        Items(items)
    }

    /// Null if nothing has changed since the look that had the tag `has`.
    pub(super) fn look(&self, tab: u32, at: &[Step], has: Option<&str>) -> Value {
        let playtest = self.playtester.state();
        let tag = format!("{} {} {}", self.files.revision(), self.version, playtest["progress"]);
        if has == Some(&tag) {
            return Value::Null;
        }
        let items = self.items();
        let open = items.0.iter().find(|item| at.starts_with(&item.path));
        // What was selected may have gone, and then what held it is.
        let trail = open.map(|item| item.syntax.follow(&at[item.path.len()..])).unwrap_or_default();
        let at = &at[..open.map_or(0, |item| item.path.len() + trail.len())];
        let names = |keep: fn(&File) -> bool| {
            Vec::from_iter(self.files.iter().filter(|file| keep(file)).map(|file| &file.name))
        };
        let listed = |item: &Item| json!({"word": item.syntax.name(), "name": item.name(), "path": item.path, "abilities": self.abilities_in(item)});
        let unread =
            self.files.unread.iter().map(|message| json!({"isError": true, "message": message, "cure": ""}));
        let problems = self.diagnostics.iter().map(|each| self.problem(each)).chain(unread);
        json!({
            "tag": tag,
            "news": self.news,
            "files": names(|file| file.text.is_ok()),
            "unsaved": names(File::is_unsaved),
            "folders": Vec::from_iter(self.files.folders.iter().map(|folder| folder.display().to_string())),
            "loads": self.loads,
            "writeError": self.write_error,
            "history": self.history.offers(tab),
            "items": Vec::from_iter(items.0.iter().map(listed)),
            "problems": Vec::from_iter(problems),
            "scenario": self.scenario,
            "finding": self.finding,
            "playtest": playtest,
            "map": self.map(&items),
            "at": at,
            "playedIn": open.and_then(|item| self.scenario_with(item)),
            "graph": open.map(|item| graph::graph(&self.schema, item)),
            "form": open.map(|item| form::form(self, &items, item, at, &trail)),
        })
    }

    /// A scenario that starts with an NPC which runs some of an item's nodes.
    fn scenario_with(&self, item: &Item) -> Option<&str> {
        let content = &self.content.0;
        let is_its = |place: &Place| {
            place.source.name == item.text.source.name && item.syntax.span.touches(place.span.start)
        };
        let runs_it = |name: &String| {
            let programs = content.definition(name).map(|definition| content.programs_of(definition));
            programs
                .is_some_and(|all| (0..all.item_count()).any(|node| is_its(&all.item(node as u32).1.place)))
        };
        let found = content.scenarios.iter().find(|(_, scenario)| {
            let own = scenario.own_zone();
            let mut names = BTreeSet::from_iter(scenario.npcs.iter().map(|placed| &placed.npc));
            for zone in scenario.zone.iter().filter_map(|name| content.zones.get(name)).chain([&own]) {
                names.extend(zone.spawn_points.iter().map(|point| &point.npc));
                for factory in &zone.factories {
                    names.extend(factory.wave.iter().map(|member| &member.npc).chain(&factory.npc));
                }
            }
            names.into_iter().any(runs_it)
        });
        found.map(|(name, _)| name.as_str())
    }

    /// Those that an item names, which a new definition or scenario starts with.
    fn abilities_in(&self, item: &Item) -> BTreeSet<&str> {
        let mentions =
            self.files.get(&item.text.source.name).map_or(&[][..], |file| file.mentions(&self.schema));
        let from = mentions.partition_point(|each| each.span.start < item.syntax.span.start);
        let own = mentions[from..].iter().take_while(|each| each.span.end <= item.syntax.span.end);
        own.filter(|each| each.meaning.namespace == Namespace::Ability)
            .map(|each| each.name.as_str())
            .collect()
    }

    fn problem(&self, diagnostic: &Diagnostic) -> Value {
        let file = diagnostic.location.as_ref().and_then(|at| self.files.get(&at.file));
        let text = file.and_then(|file| Some((&file.name, file.text.as_ref().ok()?)));
        json!({
            "isError": diagnostic.severity == Severity::Error,
            "message": diagnostic.message,
            "cure": diagnostic.cure,
            "place": diagnostic.location.as_ref().map(ToString::to_string),
            "path": text.map(|(name, text)| [vec![Step::field(name)], path_to(&text.root, diagnostic.span.start)].concat()),
            "fix": text.and_then(|(_, text)| Some(quick_fix(text.as_str(), diagnostic)?.text)),
        })
    }
}
