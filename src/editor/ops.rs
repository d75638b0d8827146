//! The changes that a page can ask for. Each path starts with a file's name.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::Session;
use super::files::File;
use super::leaf::number;
use crate::edit::names::{KEY_MAPS, Meaning, Mention, Namespace, item_id};
use crate::edit::{Index, Indexed, Snippet, Splice, Step, Text, quick_fix, quoted};
use crate::npc::NodeKind;
use crate::rules::Named;
use crate::syntax::{Edge, Form, Span, Syntax, parse};

pub(super) type Path = Vec<Step>;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Op {
    /// Writes RON somewhere. Where it replaces a name that is declared, all its uses follow.
    Write {
        to: Spot,
        ron: String,
    },
    Move {
        from: Path,
        to: Spot,
    },
    Duplicate {
        from: Path,
        to: Spot,
    },
    Remove(Path),
    /// Puts a node in a new one, at the path `inside` that.
    Wrap {
        at: Path,
        ron: String,
        inside: Spot,
    },
    /// Makes a node one of another kind, with the same settings.
    Retitle {
        at: Path,
        word: String,
    },
    /// Changes the key of a map's entry.
    Rekey {
        at: Path,
        key: String,
    },
    /// Makes a branch a tree of its own.
    Extract {
        at: Path,
        name: String,
    },
    /// Adds an item at the end of a file, which is made if there is a folder for it.
    Create {
        folder: Option<String>,
        file: String,
        ron: String,
    },
    /// Moves one of the map's handles.
    Drag {
        at: Path,
        to: [f32; 2],
    },
    /// Takes the suggestion of the diagnostic at this index.
    Fix(usize),
}

#[derive(Clone, Deserialize, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Spot {
    /// In the place of any value that is there.
    At(Path),
    /// In a list, before any element that has this index.
    Before(Path),
}

impl Spot {
    fn path(&mut self) -> &mut Path {
        let (Spot::At(path) | Spot::Before(path)) = self;
        path
    }
}

impl Session {
    /// Returns the path of what the page should select next, if that changes.
    pub(super) fn apply(&mut self, op: Op) -> Result<Option<Path>, String> {
        Ok(match op {
            Op::Write { to: Spot::At(at), ron } if self.renames(&at, &ron)? => Some(at),
            Op::Write { to, ron } => {
                let to = self.place_in_script(&to, &ron).unwrap_or(to);
                Some(self.write(to, &Snippet::parse(&ron)?)?)
            }
            Op::Move { from, to } => Some(self.move_value(&from, to)?),
            Op::Duplicate { from, to } => Some(self.write(to, &self.copy(&from)?)?),
            Op::Remove(at) => self.edit(&at, Text::remove).map(|()| None)?,
            Op::Wrap { at, ron, inside } => Some(self.wrap(at, &ron, inside)?),
            Op::Retitle { at, word } => {
                self.edit(&at, |text, path| text.retitle(path, &word)).map(|()| None)?
            }
            Op::Rekey { at, key } => self.rekey(&at, &key).map(|()| None)?,
            Op::Extract { at, name } if self.has(&at, "score") => {
                self.hand_up(&at, |session| session.extract(&at, &name)).map(|()| Some(at))?
            }
            Op::Extract { at, name } => self.extract(&at, &name).map(|()| Some(at))?,
            Op::Create { folder, file, ron } => Some(self.create(folder, file, &Snippet::parse(&ron)?)?),
            Op::Drag { at, to } => {
                for (path, number) in self.dragged_numbers(&at, to)? {
                    self.write(Spot::At(path), &Snippet::parse(&number)?)?;
                }
                None
            }
            Op::Fix(index) => {
                let diagnostic = self.diagnostics.iter().nth(index).cloned().ok_or("that mistake is gone")?;
                let file = [Step::field(diagnostic.location.as_ref().map_or("", |at| &at.file))];
                let fix = |text: &Text| {
                    quick_fix(text.as_str(), &diagnostic).ok_or("there is no suggestion to take")
                };
                self.edit(&file, |text, _| text.splice(vec![fix(text)?]))?;
                None
            }
        })
    }

    fn edit<T>(
        &mut self,
        path: &[Step],
        edit: impl FnOnce(&mut Text, &[Step]) -> Result<T, String>,
    ) -> Result<T, String> {
        let (file, text, path) = self.files.split(path)?;
        let (name, mut text) = (file.name.clone(), text.clone());
        let result = edit(&mut text, path)?;
        self.files.set(&name, Some(text.encode().into()))?;
        Ok(result)
    }

    fn copy(&self, path: &[Step]) -> Result<Snippet, String> {
        let (_, text, path) = self.files.split(path)?;
        text.copy(path)
    }

    fn write(&mut self, to: Spot, value: &Snippet) -> Result<Path, String> {
        match to {
            Spot::At(at) => self.edit(&at, |text, path| text.put(path, value)).map(|()| at),
            Spot::Before(at) => {
                let inner = self.edit(&at, |text, path| text.insert(path, value))?;
                Ok([&at[..1], &inner].concat())
            }
        }
    }

    fn has(&self, at: &[Step], field: &str) -> bool {
        self.files
            .split(at)
            .is_ok_and(|(_, text, path)| text.root.at(path).is_some_and(|node| node.field(field).is_some()))
    }

    /// Has `replace` put a new branch in a node's place. That gets the settings by which their parent chooses it.
    fn hand_up(
        &mut self,
        at: &[Step],
        replace: impl FnOnce(&mut Self) -> Result<(), String>,
    ) -> Result<(), String> {
        let mut settings = Vec::new();
        for field in ["score", "when", "abort"] {
            let path = [at, &[Step::field(field)]].concat();
            if self.has(at, field) {
                settings.push((path.clone(), self.copy(&path)?));
                self.edit(&path, Text::remove)?;
            }
        }
        replace(self)?;
        settings.into_iter().try_for_each(|(path, value)| self.write(Spot::At(path), &value).map(drop))
    }

    /// The fight stays as it was. Guards are observed through a wrapper and not through a composite, and a wrapper has no score.
    fn wrap(&mut self, mut at: Path, ron: &str, mut inside: Spot) -> Result<Path, String> {
        let is_composite = self
            .schema
            .node(ron.split('(').next().unwrap_or(ron))
            .is_some_and(|node| node.kind == NodeKind::Composite);
        if !is_composite && self.has(&at, "score") {
            let first = vec![Step::field("children"), Step::Index(0)];
            at = [self.wrap(at, "Sequence", Spot::Before(first.clone()))?, first].concat();
        }
        inside.path().splice(0..0, at.clone());
        let replace = |session: &mut Self| {
            let wrapped = session.copy(&at)?.without_comments();
            session.write(Spot::At(at.clone()), &Snippet::parse(ron)?)?;
            session.write(inside, &wrapped).map(drop)
        };
        if is_composite {
            self.hand_up(&at, replace)?
        } else {
            replace(self)?
        }
        Ok(at)
    }

    /// A step that is added to a script goes after the last that is no later.
    fn place_in_script(&self, to: &Spot, ron: &str) -> Option<Spot> {
        let Spot::Before(path) = to else { return None };
        let script = path
            .split_last()
            .map(|(_, list)| list)
            .filter(|list| list.last() == Some(&Step::field("script")))?;
        let time = |step: &Syntax| number(step.element(0)?);
        let new = time(parse(ron, &mut Vec::new())?.first()?)?;
        let (_, text, inner) = self.files.split(script).ok()?;
        let before = text.root.at(inner)?.steps().iter().rposition(|step| time(step.child) <= Some(new));
        Some(Spot::Before([script, &[Step::Index(before.map_or(0, |index| index + 1))]].concat()))
    }

    fn move_value(&mut self, from: &[Step], mut to: Spot) -> Result<Path, String> {
        let value = self.copy(from)?;
        match &to {
            // It takes the place of what held it.
            Spot::At(path) if from.starts_with(path) => return self.write(to, &value),
            Spot::At(path) | Spot::Before(path) if path.starts_with(from) && path.len() > from.len() => {
                return Err("a node cannot be moved into itself".into());
            }
            _ => self.edit(from, Text::remove)?,
        }
        // What came after it in its list is now one place earlier.
        let path = to.path();
        if let Some((Step::Index(removed), list)) = from.split_last()
            && path.starts_with(list)
            && let Some(Step::Index(index)) = path.get_mut(list.len())
            && *index > *removed
        {
            *index -= 1;
        }
        self.write(to, &value)
    }

    /// Renames a thing everywhere, if the path leads to where it is declared and the RON is a name.
    fn renames(&mut self, at: &[Step], ron: &str) -> Result<bool, String> {
        let (_, text, path) = self.files.split(at)?;
        let new = parse(ron, &mut Vec::new()).unwrap_or_default();
        match (text.root.at(path), new.first().and_then(Syntax::text)) {
            (Some(old), Some(new)) => self.rename(at, old.span, new),
            _ => Ok(false),
        }
    }

    fn rekey(&mut self, at: &[Step], key: &str) -> Result<(), String> {
        let (_, text, path) = self.files.split(at)?;
        let last = text.root.follow(path).get(path.len().saturating_sub(1)).copied();
        let Some((map, Edge::Value(old))) = last.map(|step| (step.parent, step.edge)) else {
            return Err("that is no entry of a map".into());
        };
        if old.text() != Some(key) && map.at(&[Step::Key { key: key.into() }]).is_some() {
            return Err(format!("the name `{key}` is taken: choose another"));
        }
        let span = old.span;
        if !self.rename(at, span, key)? {
            self.edit(at, |text, _| text.splice(vec![Splice::new(span.range(), quoted(key))]))?;
        }
        Ok(())
    }

    /// Returns false, and does nothing, unless the text at this span is the one declaration of a name.
    fn rename(&mut self, at: &[Step], span: Span, new: &str) -> Result<bool, String> {
        let (file, ..) = self.files.split(at)?;
        let declares = |each: &&Mention| each.span == span && each.meaning.declares;
        let Some(mention) = file.mentions(&self.schema).iter().find(declares) else { return Ok(false) };
        let (index, Meaning { namespace, scope, .. }) =
            (Index::new(&self.schema, self.files.iter()), &mention.meaning);
        let is_rename = if namespace.is_open() {
            // A scenario's entry for an ability may also be given to another that is in use.
            matches!(at.last(), Some(Step::Key { .. }))
                && index.all(*namespace).all(|found| found.mention.name != new)
        } else {
            // A copy is being given a name of its own.
            let meanings = index.references(mention).into_iter().map(|found| &found.mention.meaning);
            meanings.filter(|each| each.declares && each.scope == *scope).count() == 1
        };
        if !is_rename {
            return Ok(false);
        }
        let mut by_file = BTreeMap::<String, Vec<Splice>>::new();
        for (File { name, .. }, splice) in index.rename(mention, new)? {
            by_file.entry(name.clone()).or_default().push(splice);
        }
        if mention.meaning.namespace == Namespace::Item(Named::Scenario)
            && self.scenario.as_ref() == Some(&mention.name)
        {
            self.scenario = Some(new.into());
        }
        for (name, splices) in by_file {
            self.edit(&[Step::Field(name)], |text, _| text.splice(splices))?;
        }
        Ok(true)
    }

    /// The new tree declares each key that the branch uses, and the `Subtree` binds them to the same keys here.
    fn extract(&mut self, at: &[Step], name: &str) -> Result<(), String> {
        let (file, text, path) = self.files.split(at)?;
        let is_its_tree = |(path, item): &(Path, &Syntax)| at.starts_with(path) && item.name() == "Tree";
        let (tree_path, tree) = file
            .placed_items()
            .into_iter()
            .find(is_its_tree)
            .ok_or("only a branch of a tree can be extracted")?;
        let branch = text.root.at(path).ok_or("that is no longer in the file")?.span;
        let mut keys = BTreeMap::new();
        for used in file.mentions(&self.schema).iter().filter(|each| branch.touches(each.span.start)) {
            let entries = KEY_MAPS.map(|map| [Step::field(map), Step::Key { key: used.name.clone() }]);
            if used.meaning.namespace == Namespace::Key
                && used.meaning.scope == item_id(tree)
                && let Some(entry) = entries.into_iter().find(|entry| tree.at(entry).is_some())
            {
                keys.insert(
                    used.name.clone(),
                    self.copy(&[&tree_path[..], &entry].concat())?.without_comments(),
                );
            }
        }
        let root = self.copy(at)?.without_comments();
        let mut next = tree_path;
        if let Some(Step::Index(index)) = next.last_mut() {
            *index += 1;
        }
        let new = self
            .write(Spot::Before(next), &Snippet::parse(&format!("Tree(\n    name: {},\n)", quoted(name)))?)?;
        self.write(Spot::At([&new[..], &[Step::field("root")]].concat()), &root)?;
        self.write(Spot::At(at.into()), &Snippet::parse(&format!("Subtree(tree: {})", quoted(name)))?)?;
        for (key, first_value) in keys {
            let binding = Snippet::parse(&format!("Key({})", quoted(&key)))?;
            let entry = |owner: &[Step], map| {
                Spot::At([owner, &[Step::field(map), Step::Key { key: key.clone() }]].concat())
            };
            self.write(entry(&new, "blackboard"), &first_value)?;
            self.write(entry(at, "with"), &binding)?;
        }
        Ok(())
    }

    fn create(&mut self, folder: Option<String>, file: String, item: &Snippet) -> Result<Path, String> {
        let name = folder.map_or(Ok(file.clone()), |folder| self.files.reserve(&folder, &file))?;
        if self.files.get(&name).is_none_or(|file| file.bytes.is_none()) {
            self.files.set(&name, Some([].into()))?;
        }
        let mut path = vec![Step::Field(name)];
        let root = &self.files.split(&path)?.1.root;
        // A file that is one list keeps its items there.
        if root.len() == 1 && root.element(0).is_some_and(|only| matches!(only.form, Form::List(_))) {
            path.push(Step::Index(0));
        }
        path.push(Step::Index(usize::MAX));
        self.write(Spot::Before(path), item)
    }
}
