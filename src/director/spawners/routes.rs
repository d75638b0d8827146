//! The routes and paths that NPCs can be given, by name.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;

use super::Spawners;
use crate::base::Error;
use crate::npc::Path;
use crate::rules::PathPoint;

pub(in crate::director) struct Route {
    pub points: Arc<[Vec3]>,
    /// It follows the content. One that the host added does not.
    pub from_zone: bool,
}

#[derive(Default)]
pub(in crate::director) struct Routes(pub BTreeMap<String, Route>);

impl Routes {
    pub fn get(&self, name: &str) -> Result<Arc<[Vec3]>, Error> {
        match self.0.get(name) {
            Some(route) => Ok(route.points.clone()),
            None => Err(Error::unknown("route", name, self.0.keys().map(String::as_str))),
        }
    }

    pub fn insert(&mut self, name: &str, points: &[[f32; 3]], from_zone: bool) {
        let points = points.iter().map(|&point| point.into()).collect();
        self.0.insert(name.into(), Route { points, from_zone });
    }
}

impl Spawners {
    pub fn insert_path(&mut self, name: &str, points: &[PathPoint], from_zone: bool) {
        Arc::make_mut(&mut self.paths).insert(name.into(), Path { points: points.into(), from_zone });
    }

    pub fn require_path(&self, name: &str) -> Result<Arc<str>, Error> {
        if self.paths.contains_key(name) {
            Ok(name.into())
        } else {
            Err(Error::unknown("path", name, self.paths.keys().map(String::as_str)))
        }
    }
}
