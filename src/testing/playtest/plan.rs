//! One run, as a scenario that can be played again, cut down and written out.

use std::fmt::Write;
use std::sync::Arc;

use super::stage::Stage;
use super::watch::Found;
use crate::content::{Scenario, Step};
use crate::syntax::{Form, Syntax, parse};
use crate::{Content, Up};

#[derive(Clone)]
pub(super) struct Plan {
    /// All but the script.
    pub world: Scenario,
    /// In order of time.
    pub lines: Vec<Line>,
    /// The content's scenario that it is made from.
    base: Option<Arc<Scenario>>,
}

/// A step of a script.
#[derive(Clone)]
pub(super) struct Line {
    pub tick: u64,
    pub text: String,
    pub step: Step,
}

impl Line {
    /// `None` if the step is not valid, as when a place lies beyond the edge of the world.
    pub fn new(tick: u64, text: String, content: &Content, up: Up) -> Option<Line> {
        Some(Line { tick, step: Step::from_ron(&text, content, up).ok()?, text })
    }
}

impl Plan {
    /// The stage as it is, with no script.
    pub fn of(stage: &Stage) -> Plan {
        let mut world = Scenario::clone(&stage.scenario);
        (world.script, world.script_text, world.script_places) = Default::default();
        (world.duration, world.probe_every) = (None, None);
        // Far shorter ticks would make a run take hours, and far longer ones would leave bots no time to act.
        world.step = world.step.clamp(0.01, 0.5);
        Plan { world, lines: Vec::new(), base: (!stage.is_arena).then(|| stage.scenario.clone()) }
    }

    pub fn scenario(&self) -> Scenario {
        let mut scenario = self.world.clone();
        for line in &self.lines {
            scenario.script.push((self.time_of(line.tick), line.step.clone()));
            scenario.script_text.push(line.text.clone());
        }
        // It is never reached. It is there so that the sandbox keeps watch.
        scenario.script.push((f64::MAX, Step::ExpectNoFinding { name: None, npc: None }));
        scenario.script_text.push(String::new());
        scenario
    }

    fn time_of(&self, tick: u64) -> f64 {
        (tick as f64 * self.world.step * 1e4).round() / 1e4
    }

    /// A `Scenario` item that ends, a tick after the finding, with an expectation that there is none.
    pub fn to_ron(&self, name: &str, found: &Found) -> String {
        let world = &self.world;
        let plain = Scenario::default();
        let base = self.base.as_deref().unwrap_or(&plain);
        let end = self.time_of(world.tick_at(found.time) + 1);
        let mut fields = vec![format!("name: {name:?}")];
        fields.extend(self.base.as_ref().map(|base| format!("extends: {:?}", base.name)));
        fields.push(format!("duration: {end}"));
        macro_rules! write_changed {
            ($($field:ident),*) => { $(
                let value = written(&world.$field);
                if value != written(&base.$field) {
                    fields.push(format!("{}: {value}", stringify!($field)));
                }
            )* };
        }
        write_changed!(seed, step, units_per_metre, up, tier, players, probe_every, zone, abilities);
        write_changed!(path_delay, partial_paths, obstacles, actors, npcs);
        let mut script = String::from("script: [\n");
        for line in &self.lines {
            _ = writeln!(script, "        ({}, {}),", self.time_of(line.tick), line.text);
        }
        let (kind, npc) = (found.cause.kind.name(), &found.npc);
        fields.push(
            script + &format!("        ({end}, ExpectNoFinding(name: {kind:?}, npc: {npc:?})),\n    ]"),
        );
        format!("Scenario(\n    {},\n)\n", fields.join(",\n    "))
    }
}

/// A field's value as a person would write it, with each element of a list on a line.
fn written(value: &dyn erased_serde::Serialize) -> String {
    let options = ron::Options::default().with_default_extension(ron::extensions::Extensions::IMPLICIT_SOME);
    let text = options.to_string(value).unwrap_or_default();
    // Printing the syntax escapes whatever in a name could act on a terminal.
    let Some(syntax) = parse(&text, &mut Vec::new()).and_then(|mut values| values.pop()) else { return text };
    let elements: Vec<_> = match &syntax.form {
        Form::List(items) => items.iter().map(tidy).collect(),
        Form::Map(entries) => entries.iter().map(|(key, value)| format!("{key}: {}", tidy(value))).collect(),
        _ => return syntax.to_string(),
    };
    let (open, close) = if text.starts_with('[') { ('[', ']') } else { ('{', '}') };
    match &elements[..] {
        [] | [_] => format!("{open}{}{close}", elements.concat()),
        _ => format!("{open}\n        {},\n    {close}", elements.join(",\n        ")),
    }
}

/// Leaves out the fields that say nothing.
fn tidy(group: &Syntax) -> String {
    let is_player = group.written_field("speed").is_some();
    let is_usual = |label: &str, value: &str| match label {
        "faction" if is_player => value == "\"players\"",
        "blocks_sight" => value == "true",
        "facing" | "cooldown" | "damage" | "power" | "heal" => value == "0",
        _ => matches!(value, "None" | "{}"),
    };
    let usual = group.args().iter().filter(|arg| is_usual(&arg.label, &arg.value.to_string()));
    group.without(&Vec::from_iter(usual.map(|arg| &*arg.label))).to_string()
}
