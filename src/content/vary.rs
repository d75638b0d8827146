//! Loads content with some fields of its definitions changed.
//!
//! A change is made in a copy of the file's text, so the new value meets the same checks as a typed one.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use super::diagnostic::Report;
use super::library::Library;
use super::parsed_file::ParsedFile;
use super::schema::Schema;
use super::{Content, Diagnostics, Loader};
use crate::base::cure_for_unknown;
use crate::rules::{Definition, Named};
use crate::syntax::{Arg, Form, Source, Span, Syntax, parse};

/// The attributes that the sandbox reads, even of a definition that does not give them.
pub(crate) const BODY_ATTRIBUTES: [&str; 4] = ["health", "attack_power", "speed", "radius"];
/// A definition's maps from text, whose keys may hold dots.
const MAPS_FROM_TEXT: [&str; 2] = ["attributes", "with"];
/// Its maps from bare names.
const MAPS_FROM_NAMES: [&str; 1] = ["tier_scaling"];

/// A field and the values to try in it, as in `lich.attributes.health=8000,10000`.
#[derive(Clone, Debug)]
pub(crate) struct Vary {
    pub path: String,
    /// Each as RON.
    pub values: Vec<String>,
}

/// One value for one field.
#[derive(Clone, Copy)]
pub(crate) struct Change<'a> {
    pub path: &'a str,
    pub value: &'a str,
}

impl fmt::Display for Change<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}={}", self.path, self.value)
    }
}

impl FromStr for Vary {
    type Err = String;

    fn from_str(text: &str) -> Result<Vary, String> {
        const CURE: &str = "write `DEFINITION.FIELD=VALUE,VALUE`, as in `wolf.attributes.health=200,300`";
        let (path, values) = text.split_once('=').ok_or(format!("there is no `=`: {CURE}"))?;
        let list = format!("[{values}]");
        let mut mistakes = Vec::new();
        let parsed = parse(&list, &mut mistakes);
        if let Some(mistake) = mistakes.first() {
            return Err(mistake.to_string());
        }
        match parsed.as_deref() {
            Some([Syntax { form: Form::List(items), .. }]) if !items.is_empty() => {
                let values = items.iter().map(|item| list[item.span.range()].to_owned()).collect();
                Ok(Vary { path: path.trim().into(), values })
            }
            _ => Err(format!("there is no list of values: {CURE}")),
        }
    }
}

/// Why changed content did not load.
pub(crate) enum Refusal {
    /// The path leads nowhere. The text has the cure.
    Path(String),
    Content(Diagnostics),
}

/// Content as it was read once, so that a file saved in mid-sweep changes nothing.
pub(crate) struct Variants {
    loader: Loader,
    sources: Vec<Option<Arc<ParsedFile>>>,
    original: Content,
}

impl Variants {
    /// `original` is what the loader loads.
    pub fn new(loader: Loader, original: Content) -> Variants {
        Variants { sources: loader.read_sources(&mut Report::default()), loader, original }
    }

    pub fn load(&self, changes: &[Change]) -> Result<Content, Refusal> {
        let mut sources = self.sources.clone();
        for change in changes {
            self.apply(change, &mut sources).map_err(|fault| Refusal::Path(format!("{change}: {fault}")))?;
        }
        self.loader.compile(sources, Report::default()).map_err(Refusal::Content)
    }

    fn apply(&self, change: &Change, sources: &mut [Option<Arc<ParsedFile>>]) -> Result<(), String> {
        let (name, steps) = self.split(change.path)?;
        let library = Library::new(sources.to_vec(), self.loader.units, &mut Report::default());
        let items = library.named(Named::Definition);
        let item = items.get(name).ok_or("the content changed while it was read: run this again")?;
        let mut text = item.source.verbatim().to_owned();

        // A definition inherits `rewards` whole, so a part of it is changed in a copy of the parent's.
        let mut inherited = None;
        if steps.len() > 1 && steps[0] == "rewards" && item.syntax.field("rewards").is_none() {
            let parent = |name: &&str| self.original.definition(name)?.0.extends.as_deref();
            let mut line = std::iter::successors(Some(name), parent).filter_map(|name| items.get(name));
            inherited = line.find_map(|each| Some((each, each.syntax.field("rewards")?)));
        }
        let (span, new) = match inherited {
            Some((parent, rewards)) => {
                let (span, new) = edit(rewards, &steps, 1, change.value);
                let old = parent.source.verbatim();
                let before = &old[rewards.span.start as usize..span.start as usize];
                let after = &old[span.end as usize..rewards.span.end as usize];
                edit(&item.syntax, &steps[..1], 0, &format!("{before}{new}{after}"))
            }
            None => edit(&item.syntax, &steps, 0, change.value),
        };
        text.replace_range(span.range(), &new);
        for file in sources.iter_mut().flatten().filter(|file| Arc::ptr_eq(&file.source, &item.source)) {
            *file = ParsedFile::new(Source::new(item.source.name.clone(), &text));
        }
        Ok(())
    }

    /// Splits a path into a definition's name, which may hold dots, and the steps down from it.
    fn split<'a>(&self, path: &'a str) -> Result<(&'a str, Vec<&'a str>), String> {
        let mut splits = path.rmatch_indices('.').map(|(at, _)| (&path[..at], &path[at + 1..]));
        let found = splits.find_map(|(name, rest)| Some((self.original.definition(name)?, name, rest)));
        let Some((definition, name, rest)) = found else {
            if self.original.definition(path).is_some() {
                return Err(format!("no field is named: add one, as in `{path}.attributes.health`"));
            }
            for (name, rest) in path.match_indices('.').map(|(at, _)| path.split_at(at)) {
                if let Some(definition) = self.definition_of(name) {
                    return Err(format!(
                        "`{name}` is no definition, and its definition is `{definition}`: write `{definition}{rest}`"
                    ));
                }
            }
            let name = path.split('.').next().unwrap_or_default();
            let known = self.original.definitions().map(|definition| definition.name());
            return Err(format!(
                "unknown definition `{name}`: {}",
                cure_for_unknown("definition", name, known)
            ));
        };
        let steps: Vec<&str> = match rest.split_once('.') {
            Some((map, key)) if MAPS_FROM_TEXT.contains(&map) => vec![map, key],
            _ => rest.split('.').collect(),
        };
        let is_word = |step: &&str| !step.is_empty() && step.chars().all(unicode_ident::is_xid_continue);
        match steps[..] {
            ["name", ..] => return Err("a definition's name cannot vary: name another field".into()),
            // Any attribute would load, so a misspelt one would change nothing and say nothing.
            ["attributes", attribute] => {
                let mut known: Vec<&str> = definition.attributes().map(|(name, _)| name).collect();
                known.extend(
                    BODY_ATTRIBUTES.iter().filter(|&&each| !definition.0.attributes.contains_key(each)),
                );
                if !known.contains(&attribute) {
                    let cure = cure_for_unknown("attribute", attribute, known);
                    return Err(format!("`{name}` has no attribute `{attribute}`: {cure}"));
                }
            }
            ["with", _] => {}
            _ if !steps.iter().all(is_word) => {
                return Err(format!("`{rest}` is no field: join names with dots, as in `leash.radius`"));
            }
            _ => {}
        }
        let homes = self.homes_of(definition, rest);
        if !homes.is_empty() {
            let offers = Vec::from_iter(homes.iter().map(|home| format!("`{name}.{home}.{rest}`")));
            return Err(format!("a definition has no field `{rest}`: did you mean {}?", offers.join(" or ")));
        }
        Ok((name, steps))
    }

    /// The definition of an NPC that a scenario places, or that a spawn point makes, as in `den` or `den#1`.
    fn definition_of<'a>(&'a self, body: &'a str) -> Option<String> {
        let content = &self.original.0;
        let mut placed = content.scenarios.values().flat_map(|scenario| &scenario.npcs);
        if let Some(npc) = placed.find(|npc| npc.name == body) {
            return Some(npc.npc.clone());
        }
        let maker = body.rsplit_once('#').map_or(body, |(maker, _)| maker);
        let own_zones = content.scenarios.values().map(|scenario| scenario.own_zone());
        let mut points = own_zones.chain(content.zones.values().cloned()).flat_map(|zone| zone.spawn_points);
        let summoned = || Some(content.definition(maker)?.name().to_owned());
        points.find(|point| point.name == maker).map(|point| point.npc).or_else(summoned)
    }

    /// The fields of a definition that have `word` in them, unless it is a field itself.
    fn homes_of(&self, definition: &Definition, word: &str) -> Vec<String> {
        let schema = Schema::new(self.loader.clone().registry().clone());
        let span = Span::default();
        let fields = schema.fields(&Syntax::group("Npc", Vec::new(), span), &[]);
        if fields.iter().any(|field| field.name == word) {
            return Vec::new();
        }
        let holds_it = |field: &String| match field.as_str() {
            "attributes" => BODY_ATTRIBUTES.contains(&word) || definition.0.attributes.contains_key(word),
            "with" => self.original.0.programs_of(definition).keys().any(|key| key.name == word),
            _ => {
                let value = Syntax::group("", Vec::new(), span);
                let item = Syntax::group("Npc", vec![Arg::new(field, value)], span);
                let path = item.steps();
                schema.fields(path[0].child, &path).iter().any(|inner| inner.name == word)
            }
        };
        fields.into_iter().map(|field| field.name).filter(holds_it).collect()
    }
}

/// The text to replace, and its replacement, so that `steps[depth..]` leads from `syntax` to `value`.
fn edit(syntax: &Syntax, steps: &[&str], depth: usize, value: &str) -> (Span, String) {
    let Some(&step) = steps.get(depth) else { return (syntax.span, value.into()) };
    let syntax = syntax.unwrapped();
    let (inner, first_entry) = match &syntax.form {
        Form::Map(entries) => {
            let found = entries.iter().find(|(key, _)| key.text().unwrap_or(key.name()) == step);
            (found.map(|(_, value)| value), entries.first().map(|(key, _)| key.span))
        }
        _ => (syntax.written_field(step), syntax.args().first().map(|arg| arg.span)),
    };
    match (inner, first_entry) {
        (Some(inner), _) => edit(inner, steps, depth + 1, value),
        (None, Some(first)) => (Span { end: first.start, ..first }, entry(steps, depth, value) + ", "),
        (None, None) => (syntax.span, nested(steps, depth, value)),
    }
}

/// As in `radius: 5`, for the step at this depth.
fn entry(steps: &[&str], depth: usize, value: &str) -> String {
    let inner = nested(steps, depth + 1, value);
    if depth == 1 && MAPS_FROM_TEXT.contains(&steps[0]) {
        format!("{:?}: {inner}", steps[depth])
    } else {
        format!("{}: {inner}", steps[depth])
    }
}

/// As in `(radius: 5)`: a whole value in which the steps from this depth lead to `value`.
fn nested(steps: &[&str], depth: usize, value: &str) -> String {
    if depth == steps.len() {
        value.into()
    } else if depth == 1 && (MAPS_FROM_TEXT.contains(&steps[0]) || MAPS_FROM_NAMES.contains(&steps[0])) {
        format!("{{{}}}", entry(steps, depth, value))
    } else {
        format!("({})", entry(steps, depth, value))
    }
}
