//! The whole server as text: the game saves the bodies, and the director saves the minds.

use std::collections::BTreeMap;
use std::error::Error;

use aggro::Save;
use aggro::prelude::*;
use hecs::{Entity, EntityBuilder};
use serde::{Deserialize, Serialize};

use crate::game::{Body, Corpse, Game, Powers};
use crate::map::Map;
use crate::server::Server;

#[derive(Serialize, Deserialize)]
struct Saved {
    map: Map,
    bodies: Vec<(Entity, Body, Option<Powers>, Option<Corpse>)>,
    minds: Save<Entity>,
}

impl Server {
    pub fn save(&self) -> Result<String, Box<dyn Error>> {
        let mut rows = self.game.world.query::<(Entity, &Body, Option<&Powers>, Option<&Corpse>)>();
        let bodies = rows
            .iter()
            .map(|(id, body, powers, corpse)| (id, body.clone(), powers.cloned(), corpse.copied()));
        let saved =
            Saved { map: self.game.map.clone(), bodies: bodies.collect(), minds: self.director.save()? };
        Ok(ron::to_string(&saved)?)
    }

    pub fn load(content: Content, text: &str) -> Result<Server, Box<dyn Error>> {
        let Saved { map, bodies, minds } = ron::from_str(text)?;
        let mut game = Game { map, ..Game::default() };
        let mut new_ids = BTreeMap::new();
        for (old_id, body, powers, corpse) in bodies {
            let mut builder = EntityBuilder::new();
            builder.add(body);
            if let Some(powers) = powers {
                builder.add(powers);
            }
            if let Some(corpse) = corpse {
                builder.add(corpse);
            }
            new_ids.insert(old_id, game.world.spawn(builder.build()));
        }
        let new_id = |old_id| new_ids.get(&old_id).copied();
        let mut director = Director::restore(&mut game, content, Settings::default(), &minds, new_id)?;
        game.now = director.now().as_secs();
        // Walks and casts were not saved.
        director.resend_requests(&mut game);
        Ok(Server { game, director })
    }
}
