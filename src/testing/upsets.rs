//! The steps in which the game itself upsets a fight: a reload, a save, and casts that it refuses.

use super::Sandbox;
use crate::content::Step;
use crate::{Director, Error};

impl Sandbox {
    pub(super) fn upset(&mut self, step: &Step, [npc, ..]: [u32; 3]) -> Result<(), Error> {
        // These two make the director forget how each node ended.
        if let (Step::Reload | Step::SaveAndRestore, Some(watch)) = (step, &mut self.log.watch) {
            watch.look(&self.game, &self.director);
        }
        match *step {
            Step::Reload => self.director.reload_as(&mut self.game, self.director.content().clone(), true)?,
            Step::SaveAndRestore => {
                let (content, settings) = (self.director.content().clone(), self.director.settings().clone());
                self.gather_events();
                self.director =
                    Director::restore(&mut self.game, content, settings, &self.director.save()?, Some)?;
            }
            Step::RefuseCasts { seconds, .. } => {
                self.game.bodies[npc as usize].refuses_until = self.game.now.after(seconds)
            }
            _ => {}
        }
        Ok(())
    }
}
