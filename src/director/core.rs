//! The director's parts, and the work that crosses them. `lifecycle`, `bodies`, `orders` and `tick` add to it.

use super::groups::Groups;
use super::population::Population;
use super::spawners::Spawners;
use super::think_batch::Thinkers;
use super::{AnyHost, profiles};
use crate::base::Clock;
use crate::npc::{Effect, agenda};
use crate::{Actor, Content, Error, Settings};

/// Each part owns its data, and is lent what else it needs.
pub(super) struct Core {
    pub content: Content,
    pub settings: Settings,
    pub clock: Clock,
    pub population: Population,
    pub groups: Groups,
    pub spawners: Spawners,
    pub thinkers: Thinkers,
}

impl Core {
    pub fn new(content: Content, settings: Settings) -> Result<Core, Error> {
        Error::check(|checks| settings.check(checks))?;
        let settings = profiles::in_units_of(&content, settings)?;
        let mut groups = Groups::default();
        groups.keys = super::groups::SharedKeys::new(&content, |_| None);
        let core = Core {
            population: Population::new(&content, &settings)?,
            content,
            settings,
            clock: Clock::default(),
            groups,
            spawners: Spawners::default(),
            thinkers: Thinkers::default(),
        };
        core.log_warnings();
        Ok(core)
    }

    pub fn warnings(&self) -> Vec<String> {
        let met = self.population.host_warnings.iter().map(|text| text.to_string());
        self.scale_warning().into_iter().chain(met).collect()
    }

    pub fn log_warnings(&self) {
        if let Some(warning) = self.scale_warning() {
            log::warn!("{warning}");
        }
    }

    fn scale_warning(&self) -> Option<String> {
        let (loaded, running) = (self.content.0.units.per_metre, self.settings.units_per_metre);
        (loaded != running && self.content.definitions().len() > 0).then(|| format!(
            "the content was loaded at {loaded} units a metre, and the director runs at {running}, so its \
             distances may be wrong: say which is right with a `Units(per_metre: ...)` item in the content"
        ))
    }

    /// Lets thinks see the paths, and the settings of packs, as they now are.
    pub fn share_places(&mut self) {
        let world = &mut self.population.world;
        world.paths = self.spawners.paths.clone();
        world.pack_settings = self.content.0.packs.clone();
        world.pack_settings.extend(self.groups.host_packs.clone());
    }

    /// Works off the waiting commands, effects and reports, and all that they give rise to.
    pub fn settle(&mut self, host: &mut AnyHost) {
        self.groups.forget_shares();
        loop {
            self.population.send_waiting(host);
            if let Some((actor, effect)) = self.population.effects.pop_front() {
                self.apply(host, actor, effect);
            } else if let Some(order) = host.next_report() {
                if let Err(error) = self.carry_out(Some(host), order) {
                    log::warn!("a reported order was not carried out: {error}");
                }
            } else {
                self.groups.forget_shares();
                self.groups.sent_home.clear();
                self.groups.keys.pass_on(&mut self.population);
                return;
            }
        }
    }

    /// Works off the effects up to the first that needs a host, which waits for one.
    #[inline]
    pub fn settle_without_host(&mut self) {
        while let Some((actor, effect)) = self.population.effects.pop_front() {
            if let Some(effect) = self.apply_without_host(actor, effect) {
                self.population.effects.push_front((actor, effect));
                break;
            }
        }
        self.groups.keys.pass_on(&mut self.population);
        if !self.groups.sent_home.is_empty() {
            self.groups.sent_home.clear();
        }
    }

    /// Gives the effect back if it needs a host.
    fn apply_without_host(&mut self, actor: Actor, effect: Effect) -> Option<Effect> {
        let population = &mut self.population;
        if !matches!(effect, Effect::Share { .. }) {
            self.groups.forget_shares();
        }
        match effect {
            Effect::Share { source, fought } => self.groups.share(population, actor, source, fought),
            Effect::Leashed(reason) => {
                population.let_go(actor);
                self.groups.leash_pack(population, actor, reason)
            }
            Effect::Claim(key) => self.groups.claims.enter(actor, key),
            Effect::Pace(pace) => population.set_pace(actor, pace),
            Effect::Signal(to, signal, message, hops) => {
                _ = population.edit_npc(to, |cx| agenda::enqueue(cx, signal, message, hops))
            }
            Effect::SetFaction(faction) if population.is_alive(actor) => {
                population.change_faction(actor, faction.as_deref());
                population.bring_summons_along(actor);
            }
            Effect::SetFaction(_) => {}
            Effect::Write(key, change, old) => self.groups.keys.write(population, actor, &key, &change, old),
            Effect::LeavePack => self.groups.leave_pack(population, actor),
            _ => return Some(effect),
        }
        None
    }

    fn apply(&mut self, host: &mut AnyHost, actor: Actor, effect: Effect) {
        let is_alive = self.population.is_alive(actor);
        match self.apply_without_host(actor, effect) {
            Some(Effect::Summon { definition, at, max_alive, is_orphan, terms }) if is_alive || is_orphan => {
                let owner = (!is_orphan).then_some(actor);
                self.summon(host, actor, owner, (definition, max_alive), at, *terms)
            }
            Some(Effect::CallForHelp { against, radius, in_sight }) => {
                self.groups.call_for_help(&mut self.population, host, actor, against, radius, in_sight)
            }
            Some(Effect::Reset) if is_alive => self.after_reset(host, actor),
            Some(Effect::Become { definition, is_lasting }) => {
                self.transform(host, actor, definition, is_lasting)
            }
            Some(Effect::Revive { corpse, health, foes }) => self.raise(host, actor, corpse, health, &foes),
            Some(Effect::Consume(thing)) => self.consume(host, thing),
            Some(Effect::Despawn) => self.despawn(host, actor),
            _ => {}
        }
    }
}
