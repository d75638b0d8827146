//! A sandbox in mid-scenario, as one file: a header line with a version and a checksum, and then RON.

use serde::{Deserialize, Serialize};

use super::game::Game;
use super::hook::restore_hook;
use super::log::Log;
use super::{Options, Sandbox};
use crate::base::Fingerprint;
use crate::syntax::{Remap, to_ron};
use crate::{Content, Director, Error, Save, Up};

const MAGIC: &str = "aggro-save";
const VERSION: u32 = 2;

/// Generic so that writing can borrow what reading must own.
#[derive(Serialize, Deserialize)]
struct State<G, L> {
    scenario: Option<String>,
    seed: u64,
    step: f64,
    space: (f32, Up),
    tick: u64,
    game: G,
    log: L,
    director: Save<u32>,
    #[serde(default)]
    hook: Option<String>,
}

fn header(version: u32, body: &[u8]) -> String {
    format!("{MAGIC} version {version} checksum {:016x}", Fingerprint::of(body))
}

impl Sandbox {
    /// The game and its director, for [`Sandbox::resume`]. Drain the trace first: what is in it is not
    /// saved, and nor is what was lent. It fails on the bonsai engine, and with a hook that does not save.
    pub fn save(&self) -> Result<String, Error> {
        let scenario = &self.scenario;
        let state = State {
            scenario: scenario.duration.map(|_| scenario.name.clone()),
            seed: scenario.seed,
            step: scenario.step,
            space: (scenario.units_per_metre, scenario.up),
            tick: self.tick,
            game: &self.game,
            log: &self.log,
            director: self.director.save()?,
            hook: self.save_hook()?,
        };
        let body = to_ron(&state).map_err(Error::Invalid)? + "\n";
        Ok(format!("{}\n{body}", header(VERSION, body.as_bytes())))
    }

    /// Goes on from a save, with its own scenario, seed and step.
    pub fn resume(content: &Content, save: impl AsRef<[u8]>, options: Options) -> Result<Sandbox, Error> {
        let corrupt = |why: &str| Error::CorruptSave(why.into());
        let text =
            str::from_utf8(save.as_ref()).map_err(|_| corrupt("it is not text"))?.replace("\r\n", "\n");
        let (head, body) = text.split_once('\n').unwrap_or((&text, ""));
        let version = head.strip_prefix(MAGIC).and_then(|rest| rest.split(' ').nth(2)?.parse().ok());
        let version = version.ok_or_else(|| corrupt("it does not begin as a save does"))?;
        let version = Error::check_version(version, VERSION)?;
        if head != header(version, body.as_bytes()) {
            return Err(corrupt("its checksum does not match"));
        }
        let state: State<Game, Log> = Remap::none().read(body).map_err(Error::CorruptSave)?;
        let options =
            Options { seed: Some(state.seed), step: Some(state.step), space: Some(state.space), ..options };
        let scenario = options.scenario(content, state.scenario.as_deref())?;
        let mut game = state.game.restored(&scenario);
        game.hook = restore_hook(&options, state.hook.as_deref())?;
        let bodies = game.bodies.len() as u32;
        let known = |id: u32| (id < bodies).then_some(id);
        let director = Director::restore(
            &mut game,
            content.clone(),
            options.settings(&scenario),
            &state.director,
            known,
        )?;
        for id in 0..bodies {
            game.note_immunity(id, &director);
        }
        let mut log = state.log;
        log.keeps_entries = options.log;
        log.prepare_for(&scenario);
        Ok(Sandbox { tick: state.tick, log, ..Sandbox::assemble(scenario, options, game, director) })
    }

    /// The name of its scenario, which is empty for empty ground.
    pub fn scenario_name(&self) -> &str {
        &self.scenario.name
    }
}
