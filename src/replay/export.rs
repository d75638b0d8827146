//! A recording as JSON. `page/recording.js` reads it, and has the same shapes as types.
//!
//! Trees, and text that repeats, are written once and named by their place in a list.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::Arc;

use serde_json::{Value as Json, json};

use super::frame::{Mark, TreeOutline};
use super::recording::{ActorTracks, NpcTracks, Recording};
use crate::Reason;

impl Recording {
    pub fn to_json(&self) -> String {
        let mut pools = Pools::default();
        let actors: Vec<_> = self.actors.iter().map(|(&serial, actor)| pools.actor(serial, actor)).collect();
        let marks: Vec<_> = self.marks.iter().map(|mark| pools.mark(mark)).collect();
        let trees: Vec<&TreeOutline> = pools.trees.iter().map(|tree| &**tree).collect();
        let mut whole = json!({
            "title": self.title,
            "start": self.times.front().unwrap_or(&0),
            "gaps": self.gaps(),
            "metre": self.metre,
            "map": self.map,
            "searched": self.searched,
            "trees": trees,
            "words": pools.words.items,
            "lists": pools.lists.items,
        });
        whole["actors"] = actors.into();
        whole["marks"] = marks.into();
        // With no `<` in it, no text of the user's can end a script element.
        whole.to_string().replace('<', "\\u003c")
    }

    /// The times between frames, each with how often it comes in a row.
    fn gaps(&self) -> Vec<(i64, usize)> {
        let gaps: Vec<_> =
            self.times.iter().zip(self.times.iter().skip(1)).map(|(from, to)| to - from).collect();
        gaps.chunk_by(|a, b| a == b).map(|run| (run[0], run.len())).collect()
    }
}

#[derive(Default)]
struct Pools {
    words: Pool<String>,
    /// Lists of words.
    lists: Pool<Vec<usize>>,
    trees: Vec<Arc<TreeOutline>>,
}

impl Pools {
    fn actor(&mut self, serial: u64, actor: &ActorTracks) -> Json {
        let mut tracks = json!(actor);
        tracks["id"] = serial.into();
        tracks["npc"] = actor.npc.as_ref().map(|npc| self.npc(npc)).into();
        tracks
    }

    fn npc(&mut self, npc: &NpcTracks) -> Json {
        let why = npc.why.each_ref().map(|part| part.map(|reasons| self.reasons(reasons)));
        json!({
            "definition": npc.definition,
            "terms": self.list(npc.terms.iter().cloned()),
            "runs": npc.runs,
            "ranges": npc.ranges,
            "state": npc.state,
            "target": npc.target,
            "destination": npc.destination,
            "home": npc.home,
            "toGo": npc.to_go,
            "ties": npc.ties,
            "threat": npc.threat,
            "tree": npc.tree.map(|tree| self.tree(&tree.0)),
            "results": npc.results.map(|letters| self.words.index(letters.clone())),
            "values": npc.values.map(|values| self.list(values.iter().map(|value| value.describe(String::clone)))),
            "why": why,
        })
    }

    fn mark(&mut self, mark: &Mark) -> Json {
        let text = self.words.index(mark.text.clone());
        let mut fields = vec![json!(mark.time), json!(mark.kind), json!(mark.actor), json!(text)];
        if let Some(cast) = &mark.cast {
            fields.push(json!({"aim": cast.aim, "end": cast.end, "cancelled": cast.is_cancelled}));
        } else if let Some(bar) = mark.bar {
            fields.push(json!({"bar": bar}));
        }
        fields.into()
    }

    /// Each sentence, followed by its place or by nothing.
    fn reasons(&mut self, reasons: &[Reason]) -> usize {
        let place = |reason: &Reason| reason.location.as_ref().map_or(String::new(), ToString::to_string);
        self.list(reasons.iter().flat_map(|reason| [reason.text.clone(), place(reason)]))
    }

    fn list(&mut self, texts: impl Iterator<Item = String>) -> usize {
        let words = texts.map(|text| self.words.index(text)).collect();
        self.lists.index(words)
    }

    fn tree(&mut self, tree: &Arc<TreeOutline>) -> usize {
        self.trees.iter().position(|each| Arc::ptr_eq(each, tree)).unwrap_or_else(|| {
            self.trees.push(tree.clone());
            self.trees.len() - 1
        })
    }
}

#[derive(Default)]
struct Pool<T> {
    items: Vec<T>,
    places: HashMap<T, usize>,
}

impl<T: Clone + Eq + Hash> Pool<T> {
    fn index(&mut self, item: T) -> usize {
        *self.places.entry(item).or_insert_with_key(|item| {
            self.items.push(item.clone());
            self.items.len() - 1
        })
    }
}
