//! The cube world and its gravity.

use jostle::glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::land::Cube;
use crate::{Game, Moon, Result, What};

/// Which way things fall.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Gravity {
    /// Along -y.
    Down,
    /// Toward the centre of the planet.
    ToCentre,
}

/// The cube world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Planet {
    /// Its centre.
    pub centre: Vec3,
    /// Which way things fall.
    pub gravity: Gravity,
}

impl Game {
    /// The planet, once the ground is one.
    pub fn planet(&self) -> Option<Planet> {
        self.land.cube.map(|cube| Planet { centre: cube.centre(), gravity: self.gravity })
    }

    pub(crate) fn make_planet(&mut self) -> Result<()> {
        if self.land.cube.is_none() {
            self.complete_ground(Cube::under(self.player.state.position))?;
            self.announce(self.player.state.position, What::PlanetMade);
        }
        self.say("The ground is a planet. G: gravity to its centre. H: straight down. T: stand up");
        Ok(())
    }

    pub(crate) fn complete_ground(&mut self, cube: Cube) -> Result<()> {
        self.settle_edits()?;
        self.land.complete(&mut self.world, cube)?;
        self.moon = Some(Moon::new(&mut self.world, cube.centre())?);
        self.gravity = Gravity::ToCentre;
        Ok(())
    }

    pub(crate) fn set_gravity(&mut self, gravity: Gravity) -> Result<()> {
        if self.land.cube.is_none() {
            self.say("There is no planet yet: press O");
            return Ok(());
        }
        self.gravity = gravity;
        match gravity {
            Gravity::ToCentre => self.say("Gravity pulls toward the centre"),
            Gravity::Down => {
                self.say("Gravity pulls straight down");
                self.stand(Vec3::Y)?;
            }
        }
        Ok(())
    }

    pub(crate) fn stand_up(&mut self) -> Result<()> {
        self.stand(self.up_at(self.player.cell().as_vec3()))
    }

    /// Tells a player who has gone over an edge how to get back on their feet.
    pub(crate) fn offer_to_stand(&mut self) {
        if self.message().is_none() && self.up_at(self.player.cell().as_vec3()) != self.player.state.up {
            self.say("Press T to stand on this face");
        }
    }

    /// The way up for something that stands at a point.
    pub(crate) fn up_at(&self, point: Vec3) -> Vec3 {
        match self.gravity {
            Gravity::Down => Vec3::Y,
            Gravity::ToCentre => self.land.up(point.floor().as_ivec3()).as_vec3(),
        }
    }

    /// The way that gravity pulls at a point, if not straight down.
    pub(crate) fn pull_at(&self, point: Vec3) -> Option<Vec3> {
        let planet = self.planet().filter(|planet| planet.gravity == Gravity::ToCentre)?;
        (planet.centre - point).try_normalize()
    }
}
