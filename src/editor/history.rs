//! Undo and redo. Each tab has its own, and a step is taken only while its files are as that step left them.

use std::collections::VecDeque;

use super::files::{Bytes, Files};

const MOST_STEPS: usize = 500;
const MOST_TABS: usize = 16;

/// Some files by name, each before and after.
pub(super) type Change = Vec<(String, [Bytes; 2])>;

#[derive(Default)]
pub(super) struct History {
    /// The latest to act is last.
    tabs: VecDeque<Tab>,
}

#[derive(Default)]
struct Tab {
    id: u32,
    done: VecDeque<Change>,
    undone: VecDeque<Change>,
}

impl History {
    pub fn record(&mut self, tab: u32, change: Change) {
        let tab = self.tab(tab);
        tab.undone.clear();
        tab.done.push_back(change);
        if tab.done.len() > MOST_STEPS {
            tab.done.pop_front();
        }
    }

    /// Whether a tab has anything to undo, and to redo.
    pub fn offers(&self, tab: u32) -> [bool; 2] {
        let tab = self.tabs.iter().find(|each| each.id == tab);
        tab.map_or([false; 2], |tab| [!tab.done.is_empty(), !tab.undone.is_empty()])
    }

    /// Returns the change that undoes a tab's last step, or that does again the last that it undid.
    pub fn step(&mut self, tab: u32, is_undo: bool, files: &Files) -> Result<Change, String> {
        let Tab { done, undone, .. } = self.tab(tab);
        let (from, to, verb) = if is_undo { (done, undone, "undo") } else { (undone, done, "redo") };
        let last = from.back().ok_or(format!("there is nothing to {verb}"))?;
        if let Some((name, _)) =
            last.iter().find(|(name, [_, after])| files.get(name).is_none_or(|now| now.bytes != *after))
        {
            return Err(format!(
                "cannot {verb}: another tab or program has changed `{name}` since, and that work would be lost"
            ));
        }
        let last = from.pop_back().into_iter().flatten();
        let reversed: Change = last.map(|(name, [before, after])| (name, [after, before])).collect();
        to.push_back(reversed.clone());
        Ok(reversed)
    }

    fn tab(&mut self, id: u32) -> &mut Tab {
        let known = self.tabs.iter().position(|tab| tab.id == id).and_then(|index| self.tabs.remove(index));
        if self.tabs.len() == MOST_TABS {
            self.tabs.pop_front();
        }
        self.tabs.push_back(known.unwrap_or(Tab { id, ..Tab::default() }));
        let last = self.tabs.len() - 1;
        &mut self.tabs[last]
    }
}
