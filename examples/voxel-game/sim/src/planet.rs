//! Making the cube world, and turning its gravity.

use jostle::glam::Vec3;

use crate::land::Cube;
use crate::state::{Gravity, ME, Moon, Planet, What};
use crate::{Game, Result};

impl Game {
    /// The planet, once the ground is one.
    pub fn planet(&self) -> Option<Planet> {
        self.land.cube.map(|cube| Planet { centre: cube.centre(), gravity: self.gravity })
    }

    pub(crate) fn switch_planet(&mut self, who: usize) -> Result<()> {
        match self.land.cube {
            Some(cube) => self.leave_planet(cube),
            None => self.make_planet(who),
        }
    }

    pub(crate) fn make_planet(&mut self, maker: usize) -> Result<()> {
        let cube = self.former_planet.take().unwrap_or(Cube::under(self.players[maker].state.position));
        self.complete_ground(cube)?;
        for who in 0..self.players.len() {
            if !cube.is_under(self.players[who].state.position) {
                self.go_home(who)?;
            }
        }
        self.announce(self.players[maker].state.position, What::PlanetMade);
        self.tell_everyone("A planet! G: gravity to its centre. H: straight down. T: stand up. O: flat ground again");
        Ok(())
    }

    fn leave_planet(&mut self, cube: Cube) -> Result<()> {
        self.flatten_ground()?;
        // Whatever is on the other faces would be buried.
        self.dissolve(|mob| !cube.is_under(mob.position))?;
        for who in 0..self.players.len() {
            let state = self.players[who].state;
            if cube.is_under(state.position) && state.up == Vec3::Y {
                self.put_player(who, state.position)?;
            } else {
                self.stand_on_top(who, state.position)?;
            }
        }
        self.tell_everyone("The ground is flat again. O: back to the planet");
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

    pub(crate) fn set_gravity(&mut self, who: usize, gravity: Gravity) -> Result<()> {
        if self.land.cube.is_none() {
            self.tell(who, "There is no planet yet: press O");
            return Ok(());
        }
        self.gravity = gravity;
        match gravity {
            Gravity::ToCentre => self.tell_everyone("Gravity pulls toward the centre"),
            Gravity::Down => {
                self.tell_everyone("Gravity pulls straight down");
                (0..self.players.len()).try_for_each(|who| self.stand(who, Vec3::Y))?;
            }
        }
        Ok(())
    }

    pub(crate) fn stand_up(&mut self, who: usize) -> Result<()> {
        self.stand(who, self.up_at(self.players[who].cell().as_vec3()))
    }

    /// Tells a player who has gone over an edge how to get back on their feet.
    pub(crate) fn offer_to_stand(&mut self) {
        if self.message().is_none() && self.up_at(self.player().cell().as_vec3()) != self.player().state.up {
            self.tell(ME, "Press T to stand on this face");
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
