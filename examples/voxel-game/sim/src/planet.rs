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

    pub(crate) fn switch_planet(&mut self) -> Result<()> {
        if self.land.cube.is_some() { self.leave_planet() } else { self.make_planet() }
    }

    pub(crate) fn make_planet(&mut self) -> Result<()> {
        let feet = self.player.state.position;
        let cube = self.former_planet.take().unwrap_or(Cube::under(feet));
        self.complete_ground(cube)?;
        if !cube.is_under(feet) {
            self.go_home()?;
        }
        self.announce(self.player.state.position, What::PlanetMade);
        self.say("A planet! G: gravity to its centre. H: straight down. T: stand up. O: the flat ground again");
        Ok(())
    }

    fn leave_planet(&mut self) -> Result<()> {
        let feet = self.player.state.position;
        self.flatten_ground()?;
        if self.former_planet.is_some_and(|cube| cube.is_under(feet)) && self.player.state.up == Vec3::Y {
            self.teleport(feet)?;
        } else {
            self.stand_on_top(feet)?;
        }
        // Those on the other faces would be buried.
        self.dissolve(|mob| mob.rotation.mul_vec3(Vec3::Y).y < 0.5)?;
        self.say("The ground is flat again. O: back to the planet");
        Ok(())
    }

    pub(crate) fn flatten_ground(&mut self) -> Result<()> {
        self.settle_edits()?;
        (self.former_planet, self.gravity) = (self.land.cube, Gravity::Down);
        self.land.flatten(&mut self.world)?;
        self.moon.take().map_or(Ok(()), |moon| moon.remove(&mut self.world))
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
