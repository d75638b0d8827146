//! The places that the scenario being played is written with, as handles on the map.

use glam::{Vec2, Vec3};
use serde::Serialize;
use serde_json::{Value, json};

use super::Session;
use super::leaf::{number, numbers_in};
use super::look::{Item, Items};
use super::ops::Path;
use crate::base::Up;
use crate::edit::names::text_of;
use crate::edit::{Step, inner_values};
use crate::syntax::Syntax;

/// The fields of a scenario, a zone or a pack that have places in them.
const LISTS: [&str; 11] = [
    "obstacles",
    "bounds",
    "routes",
    "paths",
    "spawn_volumes",
    "spawn_points",
    "factories",
    "script",
    "objects",
    "actors",
    "npcs",
];
/// Below those, the fields that are places, or hold nothing else.
const PLACES: [&str; 8] = ["at", "to", "min", "max", "bounds", "routes", "paths", "patrol_points"];

#[derive(Clone, Default, Serialize)]
struct Handle {
    path: Path,
    /// As the map shows it.
    at: [f32; 2],
    /// One of `LISTS`, or `patrol_points`.
    kind: String,
    name: String,
    /// The record that it is in.
    owner: Path,
    #[serde(skip)]
    numbers: Vec<f32>,
    /// What it is measured from: a place on the map, and a facing.
    #[serde(skip)]
    frame: (Vec2, f32),
}

fn numbers(value: &Syntax) -> Option<Vec<f32>> {
    numbers_in(value)?.into_iter().map(number).collect()
}

fn in_world(numbers: &[f32], up: Up) -> Vec3 {
    numbers.try_into().unwrap_or_else(|_| up.place([numbers[0], numbers[1]])).into()
}

/// `around` tells of what holds the value.
fn gather(value: &Syntax, field: &str, mut around: Handle, up: Up, handles: &mut Vec<Handle>) {
    if let Some(numbers) = numbers(value).filter(|_| PLACES.contains(&field)) {
        let (origin, facing) = around.frame;
        let at = origin + up.flatten(up.turn(in_world(&numbers, up), facing));
        return handles.push(Handle { at: at.into(), numbers, ..around });
    }
    for (step, inner) in inner_values(value) {
        around.path.push(step.clone());
        let mut next = around.clone();
        around.path.pop();
        if around.path == around.owner
            && matches!(around.path.last(), Some(Step::Field(_)))
            && field != "bounds"
        {
            next.owner.clone_from(&next.path);
            let name =
                if let Step::Key { key } = &step { Some(key.as_str()) } else { text_of(inner.child, "name") };
            next.name = name.unwrap_or_default().into();
        }
        if let Some(who) = text_of(value, "who") {
            next.name = who.into();
        }
        if matches!(inner.label(), "bounds" | "patrol_points") {
            next.kind = inner.label().into();
        }
        if inner.label() == "patrol_points" {
            let origin =
                value.field("at").and_then(numbers).map_or(Vec2::ZERO, |at| up.flatten(in_world(&at, up)));
            next.frame = (origin, value.field("facing").and_then(number).unwrap_or(0.0));
        }
        gather(inner.child, if inner.label().is_empty() { field } else { inner.label() }, next, up, handles);
    }
}

impl Session {
    fn up(&self) -> Up {
        let scenario = self.scenario.as_ref().and_then(|name| self.content.0.scenarios.get(name));
        scenario.map_or(self.content.0.units.up, |scenario| scenario.up)
    }

    /// For each field, the item that gives it to the scenario: itself, or one that it extends.
    fn giver<'s, 'a>(&self, items: &'s Items<'a>, field: &str) -> Option<&'s Item<'a>> {
        let lineage = items.lineage(items.named("Scenario", self.scenario.as_deref()?)?);
        lineage.iter().find(|item| item.syntax.written_field(field).is_some()).or(lineage.first()).copied()
    }

    fn handles(&self, items: &Items) -> Vec<Handle> {
        let given = |field| self.giver(items, field)?.syntax.field(field);
        let zone = given("zone").and_then(|name| items.named("Zone", name.text()?));
        let members =
            [given("npcs"), given("spawn_points"), zone.and_then(|zone| zone.syntax.field("spawn_points"))];
        let packs = members
            .into_iter()
            .flatten()
            .flat_map(Syntax::steps)
            .filter_map(|step| text_of(step.child, "pack"));
        let packs = std::collections::BTreeSet::from_iter(packs);
        let packs = Vec::from_iter(packs.into_iter().filter_map(|name| items.named("Pack", name)));
        let mut handles = Vec::new();
        for field in LISTS {
            for item in self.giver(items, field).into_iter().chain(zone).chain(packs.iter().copied()) {
                let Some(value) = item.syntax.field(field) else { continue };
                let (path, name) = (item.path_to(field), item.name().into());
                let around =
                    Handle { owner: path.clone(), path, kind: field.into(), name, ..Handle::default() };
                gather(value.unwrapped(), field, around, self.up(), &mut handles);
            }
        }
        handles
    }

    pub(super) fn map(&self, items: &Items) -> Value {
        let lists = LISTS
            .iter()
            .filter_map(|&field| Some((field.into(), json!(self.giver(items, field)?.path_to(field)))));
        let metre = self.content.0.units.per_metre;
        json!({"handles": self.handles(items), "lists": Value::Object(lists.collect()), "up": self.up(), "metre": metre})
    }

    /// The numbers that change when a handle goes to a place on the map, each with its path. Its height stays.
    pub(super) fn dragged_numbers(&self, path: &[Step], to: [f32; 2]) -> Result<Vec<(Path, String)>, String> {
        let handle = self.handles(&self.items()).into_iter().find(|handle| handle.path == path);
        let Handle { numbers, frame: (origin, facing), .. } = handle.ok_or("that is no longer on the map")?;
        let up = self.up();
        let place = up.turn(up.level(Vec2::from(to) - origin), -facing);
        let ground = if up == Up::Y { [place.x, place.z] } else { [place.x, place.y] };
        let indices = if up == Up::Y { [0, numbers.len() - 1] } else { [0, 1] };
        // A turn leaves digits that no one wrote. They go at about a centimetre.
        let scale = 10f64.powi(2 - self.content.0.units.per_metre.log10().floor() as i32);
        let mut changed = Vec::new();
        for (index, exact) in indices.into_iter().zip(ground) {
            let rounded = ((f64::from(exact) * scale).round() / scale) as f32 + 0.0;
            if exact != numbers[index] && rounded != numbers[index] {
                changed.push(([path, &[Step::Index(index)]].concat(), rounded.to_string()));
            }
        }
        Ok(changed)
    }
}
