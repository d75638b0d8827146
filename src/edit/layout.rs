//! Breaks the lines that a change has crowded, as a person would. It never joins lines.

use std::ops::Range;

use super::container::{Container, inner_line_starts};
use super::path::Step;
use super::text::{Splice, Text, indent_at, line_start, spaces_before, starts_line};
use crate::syntax::{Form, PathStep, Syntax};

const WIDTH: usize = 120;
/// Short fields share a line up to this width.
const PACKED_WIDTH: usize = 90;
/// Each break costs a parse of the file, so a huge paste is left partly as it came.
const MOST_BREAKS: usize = 100;

impl Text {
    /// Lays out the value at a path, and the values round it that share its first line.
    pub(super) fn tidy(&mut self, path: &[Step]) -> Result<(), String> {
        for _ in 0..MOST_BREAKS {
            let Some(splices) = self.next_break(path) else { break };
            self.splice(splices)?;
        }
        Ok(())
    }

    fn next_break(&self, path: &[Step]) -> Option<Vec<Splice>> {
        let text = self.as_str();
        let mut steps = self.root.follow(path);
        let first_line = line_start(text, steps.last()?.child.span.start as usize);
        let mut waiting = Vec::from_iter(steps.pop());
        steps.retain(|step| step.child.span.start as usize >= first_line);
        while let Some(step) = waiting.pop() {
            steps.push(step);
            waiting.extend(step.child.steps().into_iter().rev());
        }
        let inline =
            |value| Container::of(self, value).filter(|each| each.is_inline() && !each.entries.is_empty());
        for step in steps {
            let Some(container) = inline(step.child) else { continue };
            if wants_lines(&step) {
                return Some(container.explosion(self.indent_unit(), false));
            }
            let is_positional = step.child.args().first().is_some_and(|arg| arg.label.is_empty());
            let line = line_of(text, container.inside.start);
            if is_positional || width(&text[line.clone()]) <= WIDTH {
                continue;
            }
            // `Sequence(name: "a", children: [` keeps its first line, if that fits.
            let opens_in_time = |list: &Container| {
                line.contains(&list.inside.start) && width(&text[line.start..list.inside.start]) <= WIDTH
            };
            let broken = last_list(step.child).and_then(inline).filter(opens_in_time).unwrap_or(container);
            return Some(broken.explosion(self.indent_unit(), true));
        }
        None
    }
}

fn line_of(text: &str, offset: usize) -> Range<usize> {
    line_start(text, offset)..text[offset..].find('\n').map_or(text.len(), |at| offset + at + 1)
}

fn width(line: &str) -> usize {
    line.trim_end().chars().map(|each| if each == '\t' { 4 } else { 1 }).sum()
}

/// Whether it is a list that reads best with an entry to a line, however short.
fn wants_lines(step: &PathStep) -> bool {
    if !matches!(step.child.form, Form::List(_)) && step.parent.name() != "Scenario" {
        return false;
    }
    let values = Vec::from_iter(step.child.steps().into_iter().map(|inner| inner.child));
    // As a placed NPC, a timed step or a reaction is, and a place is not.
    let is_record = |value: &&Syntax| {
        let is_rich = |inner: &PathStep| !inner.label().is_empty() || !inner.child.name().is_empty();
        value.name().is_empty() && value.steps().iter().any(is_rich)
    };
    match step.label() {
        "children" => values.len() > 1 || values.iter().any(|value| value.field("children").is_some()),
        _ => values.into_iter().filter(is_record).count() > 1,
    }
}

/// The list of nodes that ends a node, or that ends the node that ends it.
fn last_list(group: &Syntax) -> Option<&Syntax> {
    let last = group.args().last()?;
    match last.value.form {
        Form::List(_) => matches!(&*last.label, "children" | "then").then_some(&last.value),
        _ => last_list(&last.value),
    }
}

impl Container<'_> {
    /// Gives each entry and the closing bracket a line. With `packs`, plain fields in a row share one.
    pub(super) fn explosion(&self, unit: &str, packs: bool) -> Vec<Splice> {
        let text = self.text;
        let indent = self.inner_indent(unit);
        let break_before =
            |at, indent: &str| Splice::new(spaces_before(text, at)..at, ["\n", indent].concat());
        let mut splices = Vec::new();
        // The width of the line so far, while it has only plain fields.
        let mut packed = None;
        for (index, entry) in self.entries.iter().enumerate() {
            let start = self.extent(index).span.start;
            let is_plain = packs && entry.value.len() == 0 && entry.start < entry.value.span.start as usize;
            let length = width(&text[start..self.end_of(index)]) + 2;
            packed = packed.map(|so_far| so_far + length).filter(|&total| is_plain && total <= PACKED_WIDTH);
            if packed.is_some() || starts_line(text, start) {
                continue;
            }
            packed = is_plain.then(|| width(&indent) + length);
            splices.push(break_before(start, &indent));
            let old = indent_at(text, start);
            for line in inner_line_starts(text, entry.value) {
                if text[line..].starts_with(old) && !text[line..].starts_with('\n') {
                    splices.push(Splice::new(line..line + old.len(), &*indent));
                }
            }
        }
        let last = self.entries.len().checked_sub(1);
        if !self.is_file && !starts_line(text, self.inside.end) {
            let lacks_comma = last.filter(|last| self.gap(last + 1).comma.is_none());
            splices.extend(lacks_comma.map(|last| Splice::at(self.end_of(last), ",")));
            splices.push(break_before(self.inside.end, self.outer_indent()));
        }
        splices
    }
}
