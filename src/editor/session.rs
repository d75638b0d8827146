//! Answers the page: makes its changes, loads the content, saves it, and has it played.

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::{Value, json};

use super::files::Files;
use super::history::{Change, History};
use super::ops::Op;
use super::playtest::Playtester;
use super::{Player, Run};
use crate::content::schema::Schema;
use crate::edit::Step;
use crate::testing::Options;
use crate::{Content, Diagnostics, Error, Loader};

pub(crate) struct Session {
    pub(super) files: Files,
    pub(super) schema: Schema,
    /// It has the nodes and the units, and no sources.
    loader: Loader,
    options: Options,
    player: Player,
    /// The last that loaded.
    pub(super) content: Content,
    /// What the last load found, and whether that stopped it.
    pub(super) diagnostics: Diagnostics,
    pub(super) loads: bool,
    pub(super) scenario: Option<String>,
    /// The RON of the playtest's finding that is being played, if one is.
    pub(super) finding: Option<String>,
    pub(super) playtester: Playtester,
    pub(super) history: History,
    /// Why the last write failed, if it did.
    pub(super) write_error: Option<String>,
    /// What the latest change of the text was, for the tabs that did not make it.
    pub(super) news: String,
    /// Goes up when anything that a page shows may have changed.
    pub(super) version: u64,
}

#[derive(Deserialize)]
struct Request {
    /// A number that tells one open page from another.
    tab: u32,
    /// That of the text which the page was showing. A change is refused unless that is still the text.
    revision: Option<u64>,
    ask: Ask,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Ask {
    Manifests,
    /// `has` is the `tag` of the page's last look at the same place.
    Look {
        at: Vec<Step>,
        has: Option<String>,
    },
    Copy(Vec<Step>),
    Change(Vec<Op>),
    Undo,
    Redo,
    /// Gives up all that is unsaved.
    Discard,
    Save,
    Play(String),
    Playtest,
    PlayFinding(usize),
}

impl Session {
    /// It fails if the content loads, and has no scenario of the name that is asked for.
    pub fn new(
        mut loader: Loader,
        paths: &[PathBuf],
        scenario: Option<String>,
        options: Options,
        player: Player,
    ) -> Result<Session, Error> {
        let mut session = Session {
            files: Files::new(paths),
            schema: Schema::new(loader.registry().clone()),
            loader,
            options,
            player,
            content: Content::default(),
            diagnostics: Diagnostics::default(),
            loads: false,
            scenario: scenario.clone(),
            finding: None,
            playtester: Playtester::default(),
            history: History::default(),
            write_error: None,
            news: String::new(),
            version: 0,
        };
        session.files.refresh();
        session.load();
        match scenario {
            Some(name) if session.scenario.as_ref() != Some(&name) => {
                Err(Error::unknown("scenario", &name, session.content.scenarios()))
            }
            _ => Ok(session),
        }
    }

    /// Takes and gives JSON: see `page/desk.js`.
    pub(super) fn answer(&mut self, request: &[u8]) -> Value {
        self.follow_disk();
        let request =
            serde_json::from_slice(request).map_err(|error| format!("the request is damaged: {error}"));
        match request.and_then(|request| self.act(request)) {
            Ok(result) => json!({"result": result, "revision": self.files.revision()}),
            Err(error) => json!({"error": error}),
        }
    }

    fn act(&mut self, Request { tab, revision, ask }: Request) -> Result<Value, String> {
        let uses_text =
            matches!(ask, Ask::Copy(_) | Ask::Change(_) | Ask::Undo | Ask::Redo | Ask::Discard | Ask::Save);
        if uses_text && revision != Some(self.files.revision()) {
            return Err(format!("{} So this was not done: look, and try again", self.news));
        }
        match ask {
            Ask::Manifests => return Ok(json!(self.schema.nodes())),
            Ask::Look { at, has } => return Ok(self.look(tab, &at, has.as_deref())),
            Ask::Copy(path) => {
                let (_, text, path) = self.files.split(&path)?;
                return Ok(text.copy(path)?.to_string().into());
            }
            Ask::Change(ops) => {
                let mut focus = None;
                self.change(tab, |session| {
                    for op in ops {
                        focus = session.apply(op)?.or(focus.take());
                    }
                    Ok(())
                })?;
                return Ok(json!(focus));
            }
            Ask::Undo | Ask::Redo => {
                let change = self.history.step(tab, matches!(ask, Ask::Undo), &self.files)?;
                for (name, [_, after]) in &change {
                    self.files.set(name, after.clone())?;
                }
                self.settle(&change);
            }
            Ask::Discard => self.change(tab, |session| {
                let unsaved = session.files.iter().filter(|file| file.is_unsaved());
                let saved = Vec::from_iter(unsaved.map(|file| (file.name.clone(), file.saved.clone())));
                saved.into_iter().try_for_each(|(name, bytes)| session.files.set(&name, bytes))
            })?,
            Ask::Save => self.save(&Change::new()),
            Ask::Play(name) => {
                (self.scenario, self.finding) = (Some(name), None);
                self.play();
            }
            Ask::Playtest if !self.loads => return Err("mend the errors first".into()),
            Ask::Playtest => {
                let scenario = self.scenario.as_deref().filter(|_| self.finding.is_none());
                self.playtester.start(&self.content, scenario, &self.options)?;
            }
            Ask::PlayFinding(index) => {
                let (name, ron) =
                    self.playtester.scenario_of(index, &self.content).ok_or("that finding is gone")?;
                (self.scenario, self.finding) = (Some(name), Some(ron));
                self.play();
            }
        }
        Ok(Value::Null)
    }

    /// Makes all that `make` does one step of a tab's history. If it fails, nothing has changed.
    fn change(
        &mut self,
        tab: u32,
        make: impl FnOnce(&mut Session) -> Result<(), String>,
    ) -> Result<(), String> {
        let before = Vec::from_iter(self.files.iter().map(|file| (file.name.clone(), file.bytes.clone())));
        let made = make(self);
        let mut change = Change::new();
        for file in self.files.iter() {
            let old = before
                .binary_search_by(|(name, _)| name.cmp(&file.name))
                .ok()
                .and_then(|at| before[at].1.clone());
            if old != file.bytes {
                change.push((file.name.clone(), [old, file.bytes.clone()]));
            }
        }
        if made.is_err() {
            for (name, [old, _]) in change {
                self.files.set(&name, old)?;
            }
        } else if !change.is_empty() {
            self.settle(&change);
            self.history.record(tab, change);
        }
        made
    }

    fn settle(&mut self, change: &Change) {
        let names = Vec::from_iter(change.iter().map(|(name, _)| name.as_str()));
        self.news = format!("Another tab has changed `{}`.", names.join("`, `"));
        self.load();
        self.save(change);
    }

    /// Only content that loads is written. Any other is kept in drafts.
    fn save(&mut self, change: &Change) {
        self.version += 1;
        let saved = if self.loads { self.files.save() } else { Ok(()) };
        let unsaved = self.files.iter().filter(|file| file.is_unsaved()).map(|file| file.name.as_str());
        let kept = self.files.keep_drafts(change.iter().map(|(name, _)| name.as_str()).chain(unsaved));
        self.write_error = saved.and(kept).err();
    }

    fn follow_disk(&mut self) {
        let unread = self.files.unread.clone();
        let news = self.files.refresh();
        if !news.is_empty() {
            self.news = news.join(" ");
            self.write_error = None;
            self.load();
        }
        self.version += u64::from(unread != self.files.unread);
    }

    fn loader(&self) -> Loader {
        let mut loader = self.loader.clone();
        self.files.add_to(&mut loader);
        loader
    }

    fn load(&mut self) {
        self.version += 1;
        let loaded = self.loader().load();
        self.loads = loaded.is_ok();
        match loaded {
            Ok(content) => {
                self.diagnostics = content.warnings().clone();
                self.content = content;
                self.play();
            }
            Err(mistakes) => self.diagnostics = mistakes,
        }
    }

    fn play(&mut self) {
        self.version += 1;
        let is_known = self.content.scenarios().any(|name| Some(name) == self.scenario.as_deref());
        // A finding that has been kept as a test is a scenario like any other.
        self.finding.take_if(|_| is_known);
        let content = match &self.finding {
            Some(ron) => self.loader().text("<finding>", ron).load(),
            None => Ok(self.content.clone()),
        };
        if !is_known && self.finding.is_none() {
            self.scenario = self.content.scenarios().next().map(String::from);
        }
        // While there are errors, what is played is older than the text.
        let revision = Some(if self.loads { self.files.revision() } else { 0 });
        match (content, self.scenario.clone()) {
            (Ok(content), Some(scenario)) => {
                self.player.play(Run { content, scenario, options: self.options.clone(), revision });
            }
            (Ok(_), None) => {}
            (Err(mistakes), _) => self.player.shown.show_mistakes(mistakes.to_string()),
        }
    }
}
