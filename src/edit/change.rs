//! Setting, adding, copying and removing values. After a failure a text may be half changed, so work on a copy.

use super::container::Container;
use super::path::{Step, inner_values};
use super::snippet::Snippet;
use super::text::{Splice, Text, indent_at, line_start, spaces_before, starts_line};
use crate::syntax::{Form, Syntax};

const GONE: &str = "that is no longer in the file";

/// The order in which fields are written. All others go at the empty name.
const FIELD_ORDER: [&str; 13] = [
    "name",
    "extends",
    "",
    "blackboard",
    "shared",
    "on",
    "when",
    "services",
    "child",
    "children",
    "then",
    "root",
    "script",
];

/// With these left out, what holds them would be missing a field.
const KEPT_WHEN_EMPTY: [&str; 2] = ["children", "then"];

impl Text {
    /// The value at a path, with its comments.
    pub fn copy(&self, path: &[Step]) -> Result<Snippet, String> {
        let (container, index) = self.entry(path)?;
        Ok(Snippet::of(self, &container, index))
    }

    /// Sets the value at a path, and makes whatever is missing on the way to it.
    pub fn put(&mut self, path: &[Step], value: &Snippet) -> Result<(), String> {
        let Ok((container, index)) = self.entry(path) else { return self.add(path, value) };
        let entry = &container.entries[index];
        let indent = indent_at(self.as_str(), entry.value.span.start as usize);
        let comments = Splice::at(entry.start, value.comments_above(indent));
        self.splice(vec![
            comments,
            Splice::new(entry.value.span.range(), value.value(indent, self.indent_unit())),
        ])?;
        // A new number or name never moves what is round it.
        match self.root.at(path) {
            Some(new) if new.steps().iter().any(|step| !step.label().is_empty() || step.child.len() > 0) => {
                self.tidy(path)
            }
            _ => Ok(()),
        }
    }

    /// Adds an element to a list, at the index that ends the path or else at the end. Returns where it is.
    pub fn insert(&mut self, path: &[Step], value: &Snippet) -> Result<Vec<Step>, String> {
        let Some((&Step::Index(index), list)) = path.split_last() else {
            return Err("that is no list".into());
        };
        // One node may stand in the place of a list of them.
        if let Some(lone) =
            self.root.at(list).filter(|old| !matches!(old.form, Form::List(_)) && !old.is_none())
        {
            let range = lone.span.range();
            self.splice(vec![Splice::at(range.start, "["), Splice::at(range.end, "]")])?;
        }
        let path = [list, &[Step::Index(index.min(self.root.at(list).map_or(0, Syntax::len)))]].concat();
        self.add(&path, value)?;
        Ok(path)
    }

    /// Removes a value with its comments, and any field that this leaves empty and that has no comment.
    pub fn remove(&mut self, path: &[Step]) -> Result<(), String> {
        let (container, index) = self.entry(path)?;
        self.splice(container.removal(index))?;

        let above = &path[..path.len() - 1];
        let Some(parent) = self.root.at(above) else { return Ok(()) };
        let Some(container) = Container::of(self, parent).filter(|each| each.is_blank() && !each.is_file)
        else {
            return Ok(());
        };
        if !parent.name().is_empty() {
            let name = parent.head().end as usize;
            let is_plain = self.as_str()[name..container.inside.start].trim() == "(";
            let brackets = if is_plain { name..parent.span.end as usize } else { container.inside };
            return self.splice(vec![Splice::new(brackets, "")]);
        }
        // An empty list in an item that extends another says that it has none of the other's.
        let owner = above.split_last().and_then(|(_, owner)| self.root.at(owner));
        let overrides =
            matches!(parent.form, Form::List(_)) && owner.is_some_and(|it| it.field("extends").is_some());
        let is_spare = !overrides && self.copy(above).is_ok_and(|field| !field.has_comments());
        match above.last() {
            Some(Step::Field(name)) if is_spare && !KEPT_WHEN_EMPTY.contains(&name.as_str()) => {
                self.remove(above)
            }
            _ => self.splice(vec![Splice::new(container.inside, "")]),
        }
    }

    /// Changes the word before a group's brackets.
    pub fn retitle(&mut self, path: &[Step], word: &str) -> Result<(), String> {
        let group = self.root.at(path).filter(|group| !group.name().is_empty()).ok_or(GONE)?;
        self.splice(vec![Splice::new(group.head().range(), word)])
    }

    /// The container that holds the value at a path, and the value's place in it.
    fn entry(&self, path: &[Step]) -> Result<(Container<'_>, usize), String> {
        let (last, above) = path.split_last().ok_or(GONE)?;
        let parent = self.root.at(above).ok_or(GONE)?;
        let index = inner_values(parent).iter().position(|(step, _)| step == last).ok_or(GONE)?;
        Ok((Container::of(self, parent).ok_or(GONE)?, index))
    }

    /// Adds an entry for the path's last step.
    fn add(&mut self, path: &[Step], value: &Snippet) -> Result<(), String> {
        let (last, above) = path.split_last().ok_or(GONE)?;
        match self.root.at(above) {
            Some(parent) if last.fits(parent) && Container::of(self, parent).is_none() => {
                self.splice(vec![Splice::at(parent.span.end as usize, "()")])?;
            }
            Some(parent) if last.fits(parent) => {}
            Some(parent) if !parent.is_none() => return Err(GONE.into()),
            _ => self.put(above, &Snippet::parse(last.empty_container())?)?,
        }
        let parent = self.root.at(above).ok_or(GONE)?;
        let index = match last {
            Step::Index(index) if *index > parent.len() => return Err(GONE.into()),
            Step::Index(index) => *index,
            Step::Field(name) => place_of_field(parent, name),
            Step::Key { .. } | Step::Word { .. } => parent.len(),
        };
        let is_list = matches!(parent.form, Form::List(_));
        let container = Container::of(self, parent).ok_or(GONE)?;
        if (value.has_comments() || (value.has_lines() && is_list)) && container.line_for(index).is_none() {
            self.splice(container.explosion(self.indent_unit(), false))?;
        }
        let container = self.root.at(above).and_then(|parent| Container::of(self, parent)).ok_or(GONE)?;
        let is_item = is_list && above.len() <= 1;
        self.splice(container.insertion(index, &last.label(), value, self.indent_unit(), is_item))?;
        self.tidy(path)
    }
}

/// After the last field that it does not come before.
fn place_of_field(group: &Syntax, name: &str) -> usize {
    let place = |name: &str| FIELD_ORDER.iter().position(|each| *each == name);
    let rank = |name: &str| place(name).or(place(""));
    let comes_first = |label: &str| label.is_empty() || rank(label) <= rank(name);
    group.args().iter().rposition(|arg| comes_first(&arg.label)).map_or(0, |before| before + 1)
}

impl Container<'_> {
    /// The end of the line after which a new entry can have lines of its own.
    fn line_for(&self, index: usize) -> Option<usize> {
        if let Some(before) = index.checked_sub(1) {
            return self.extent(before).line_end;
        }
        let next = if self.entries.is_empty() { self.inside.end } else { self.extent(0).span.start };
        line_start(self.text, next).checked_sub(1).filter(|_| starts_line(self.text, next))
    }

    fn insertion(
        &self,
        index: usize,
        label: &str,
        value: &Snippet,
        unit: &str,
        is_item: bool,
    ) -> Vec<Splice> {
        let before = index.checked_sub(1);
        let indent = self.inner_indent(unit);
        let comma = if self.is_file { "" } else { "," };
        let lines = value.entry(label, comma, &indent, unit);
        if self.is_file && self.entries.is_empty() {
            let gap = if self.text.is_empty() || self.text.ends_with('\n') { "" } else { "\n" };
            return vec![Splice::at(self.text.len(), format!("{gap}{lines}\n"))];
        }
        if let Some(line_end) = self.line_for(index) {
            let has_blank_lines = || self.is_file || self.text[self.inside.clone()].contains("\n\n");
            let gap = if is_item && before.is_some() && has_blank_lines() { "\n\n" } else { "\n" };
            let lacks_comma = before.filter(|_| self.gap(index).comma.is_none());
            let comma = lacks_comma.map(|before| Splice::at(self.end_of(before), comma));
            return comma.into_iter().chain([Splice::at(line_end, [gap, &lines].concat())]).collect();
        }
        let at = match before {
            Some(before) if index == self.entries.len() => self.extent(before).span.end,
            _ if self.entries.is_empty() => self.inside.end,
            _ => self.extent(index).span.start,
        };
        let indent = indent_at(self.text, at);
        let entry = [&value.comments_above(indent), label, &value.value(indent, unit)].concat();
        let text = match before {
            Some(_) if index == self.entries.len() => format!(", {entry}"),
            _ if self.entries.is_empty() => entry,
            _ => format!("{entry}, "),
        };
        vec![Splice::at(at, text)]
    }

    fn removal(&self, index: usize) -> Vec<Splice> {
        let (text, extent) = (self.text, self.extent(index));
        if let (true, Some(line_end)) = (extent.owns_lines, extent.line_end) {
            let (mut start, mut end) = (line_start(text, extent.span.start), text.len().min(line_end + 1));
            // The blank line that set it apart goes with it.
            let is_blank_after = text[end..].starts_with('\n');
            let is_last = text[end.min(self.inside.end)..self.inside.end].trim().is_empty();
            if text[..start].ends_with("\n\n") && (is_blank_after || is_last) {
                start -= 1;
            } else if is_blank_after && text[self.inside.start..start].trim().is_empty() {
                end += 1;
            }
            return vec![Splice::new(start..end, "")];
        }
        let (mut start, mut end) = (extent.span.start, extent.span.end);
        let far_comma = extent.comma.filter(|&comma| !text[end..comma].trim().is_empty());
        if let (Some(comma), None) = (extent.comma, far_comma) {
            end = comma + 1;
        }
        if extent.line_end.is_some() {
            start = spaces_before(text, start);
        } else if index + 1 < self.entries.len() {
            end = text.len() - text[end..].trim_start_matches([' ', '\t']).len();
        } else if let Some(comma) =
            self.gap(index).comma.filter(|&comma| text[comma + 1..start].trim().is_empty())
        {
            start = comma;
        }
        let far_comma = far_comma.map(|comma| Splice::new(comma..comma + 1, ""));
        far_comma.into_iter().chain([Splice::new(start..end, "")]).collect()
    }
}
