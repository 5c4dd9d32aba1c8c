//! Bodies that walk.

use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;

use super::body::RigidBody;
use super::motion::BodyLink;
use super::space::{Dim, Vector};
use super::world::{JostleWorld, TerrainCell};

/// Makes a body walk by its [`LinearVelocity`](super::api::LinearVelocity): it slides along walls, climbs steps, stands
/// on slopes and rides platforms. It pushes and is pushed by mass, even if it is `RigidBody::Kinematic`.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[component(summary_tick)]
#[reflect(Component, Debug, Default, PartialEq)]
#[require(RigidBody::Dynamic, CharacterState)]
#[doc(alias("move_and_slide", "KinematicCharacterController"))]
pub struct CharacterController {
    /// The way up; any length. Default +y.
    pub up: Vector,
    /// Highest ledge climbed without a jump, in world units; default 0.
    pub step_height: f32,
    /// Steepest ground, in degrees; default 45. Steeper faces give no height and no footing.
    pub max_slope: f32,
    /// Farthest drop that it follows while grounded, in world units; default 0. Too small, and it skips down slopes.
    pub snap: f32,
    /// Whether it refuses to walk off a drop deeper than its step height and snap.
    pub edge_guard: bool,
    /// Farthest that it is shifted sideways to rise past a ceiling's corner, in world units; default 0.
    pub corner_correction: f32,
    /// Whether it has no up and no ground, for top-down games, flying and swimming. The settings above then do nothing.
    pub floating: bool,
    /// Whether it steps onto dynamic bodies and rides them. It still pushes by mass what it cannot step onto.
    pub bodies_as_ground: bool,
}

/// Both ways, for the fields that the engine's settings and the component share.
macro_rules! convert {
    ($($field:ident),*) => {
        impl Default for CharacterController {
            fn default() -> Self {
                let engine = jostle::Character::<Dim>::default();
                Self { $($field: engine.$field),* }
            }
        }

        impl From<CharacterController> for jostle::Character<Dim> {
            fn from(controller: CharacterController) -> Self {
                let mut engine = Self::default();
                $(engine.$field = controller.$field;)*
                engine
            }
        }
    };
}

convert!(up, step_height, max_slope, snap, edge_guard, corner_correction, floating, bodies_as_ground);

/// What a character met in the last step.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct CharacterState {
    /// What it stands on.
    pub ground: Option<Surface>,
    /// The wall or steep face that stopped it.
    pub wall: Option<Surface>,
    /// The ceiling that stopped it.
    pub ceiling: Option<Surface>,
    /// Whether it is caught between solids with no room.
    pub crushed: bool,
    asks_to_drop: bool,
}

impl CharacterState {
    /// Whether it stands on something.
    pub fn grounded(&self) -> bool {
        self.ground.is_some()
    }

    /// Lets it fall through the one-way platform that it stands on.
    pub fn drop_through(&mut self) {
        self.asks_to_drop = true;
    }
}

/// Something that a character stands on or ran into.
#[derive(Reflect, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Surface {
    /// The collider or terrain. `Entity::PLACEHOLDER` if the game made it in the engine, with no entity.
    pub entity: Entity,
    /// The cell, if it is a terrain.
    pub cell: Option<TerrainCell>,
    /// Its unit normal, pointing at the character.
    pub normal: Vector,
    /// Its velocity under the character.
    pub velocity: Vector,
}

pub(super) fn drop_through(mut jostle: ResMut<JostleWorld>, characters: Query<(&CharacterState, &BodyLink)>) {
    for (_, link) in characters.iter().filter(|(state, _)| state.asks_to_drop) {
        // A body that is no longer a character has nothing to drop through.
        jostle.drop_through(link.id()).ok();
    }
}

pub(super) fn write_states(jostle: Res<JostleWorld>, mut characters: Query<(&mut CharacterState, &BodyLink)>) {
    let surface = |surface: Option<jostle::Surface<Dim>>| {
        let jostle::Surface { target, normal, velocity, .. } = surface?;
        let owner = jostle.owner(&target);
        let (entity, cell) = owner.map_or((Entity::PLACEHOLDER, None), |owner| (owner.collider, owner.cell));
        Some(Surface { entity, cell, normal, velocity })
    };
    for (mut state, link) in &mut characters {
        let now = jostle.character_state(link.id()).unwrap_or_default();
        let [ground, wall, ceiling] = [now.ground, now.wall, now.ceiling].map(surface);
        state.set_if_neq(CharacterState { ground, wall, ceiling, crushed: now.crushed, asks_to_drop: false });
    }
}
