//! A character's settings, checked and in the form that its moves use.

use super::Controller;
use crate::base::{Dim, Error, Result, Vector, VectorOps, check, max};
use crate::types::{Character, CharacterState, Surface};

/// A face whose unit normal has less than this along `up`, either way, is upright.
pub(crate) const SHEER: f32 = 1e-3;

#[derive(Clone, Copy, Debug)]
pub(crate) struct CharacterSettings<D: Dim> {
    /// Zero if it floats.
    pub up: D::Vector,
    /// The axis that `up` lies along, if there is one.
    pub axis: Option<usize>,
    /// Ground has a normal with at least this much along `up`.
    least_rise: f32,
    pub step_height: f32,
    pub snap: f32,
    pub edge_guard: bool,
    pub corner_correction: f32,
    pub bodies_as_ground: bool,
}

impl<D: Dim> CharacterSettings<D> {
    pub fn new(character: Character<D>) -> Result<Self> {
        let slope = character.max_slope;
        check::require((0.0..=90.0).contains(&slope), "max_slope", "from 0 to 90 degrees", slope)?;
        let up = check::direction("up", character.up)?;
        let up = if character.floating { D::Vector::ZERO } else { up };
        Ok(Self {
            up,
            axis: up.sole_axis().filter(|_| !character.floating),
            // A slope of exactly the limit is ground however it rounds, and a wall never is. `cosf` would be a second
            // routine in WebAssembly.
            least_rise: max(libm::sincosf(slope.to_radians()).1 - 1e-4, SHEER),
            step_height: check::distance("step_height", character.step_height)?,
            snap: check::distance("snap", character.snap)?,
            edge_guard: character.edge_guard,
            corner_correction: check::distance("corner_correction", character.corner_correction)?,
            bodies_as_ground: character.bodies_as_ground,
        })
    }

    #[inline]
    pub fn floats(&self) -> bool {
        self.up.is_zero()
    }

    /// Whether a surface with this outward normal can be stood on.
    #[inline]
    pub fn is_ground(&self, normal: D::Vector) -> bool {
        normal.dot(self.up) >= self.least_rise
    }

    /// Whether a surface with this outward normal faces upward, but too steeply to be stood on.
    #[inline]
    pub fn is_steep(&self, normal: D::Vector) -> bool {
        (SHEER..self.least_rise).contains(&normal.dot(self.up))
    }

    /// A motion less its rise or fall, unless that leaves only rounding.
    #[inline]
    pub fn level_part(&self, motion: D::Vector) -> Option<D::Vector> {
        Some(motion.across(self.up)).filter(|level| level.max_abs() > 1e-6 * motion.dot(self.up).abs())
    }

    /// A push less its rise or fall, if it is on the ground and is not lifted off by more than `touch`.
    #[inline]
    pub fn along_ground(&self, push: D::Vector, state: &CharacterState<D>, touch: f32) -> D::Vector {
        let is_lifted = |normal: D::Vector| push.dot(self.up) > touch && push.dot(normal) > touch;
        if state.ground.is_some_and(|ground| !is_lifted(ground.normal)) { push.across(self.up) } else { push }
    }

    /// Whether a motion goes up by more than rounding.
    #[inline]
    pub fn rises(&self, motion: D::Vector) -> bool {
        motion.dot(self.up) > 1e-5 * motion.max_abs()
    }
}

impl<D: Dim> Controller<D> {
    /// For a body of this mass, which is zero if it is fixed.
    pub fn new(character: Character<D>, mass: f32) -> Result<Self> {
        if mass == 0.0 {
            return Err(Error::invalid("a character", "a dynamic body (give it a mass)", format_args!("a fixed one")));
        }
        Ok(Self { character, settings: CharacterSettings::new(character)?, state: CharacterState::default() })
    }
}

impl<D: Dim> CharacterState<D> {
    pub(crate) fn check(self) -> Result<Self> {
        let check = |surface: Surface<D>| {
            check::point("a surface's normal", surface.normal).and(check::velocity(surface.velocity))
        };
        [self.ground, self.wall, self.ceiling]
            .into_iter()
            .flatten()
            .try_for_each(|surface| check(surface).map(drop))?;
        Ok(self)
    }
}
