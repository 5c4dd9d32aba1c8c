//! The kinds of mob, and their bodies.

use std::f32::consts::FRAC_PI_2;

use jostle::glam::{Quat, Vec3};
use jostle::{Body, Character, Collider, Dim3, Hears, Shape};
use serde::{Deserialize, Serialize};

use crate::layer;

/// How far past its body a monster can grab.
const GRAB_REACH: f32 = 0.2;

/// A kind of mob.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MobKind {
    /// Wanders, and is light enough to shove.
    Cow,
    /// Circles the player.
    SmallDragon,
    /// Circles wider, and is hard to throw.
    LargeDragon,
    /// The plain monster.
    Normal,
    /// A monster that outruns a walk.
    Fast,
    /// A large and heavy monster.
    Giant,
    /// A monster that ignores waves and blocks.
    Phantom,
}

#[derive(Clone, Copy)]
pub(crate) struct Stats {
    pub mass: f32,
    pub speed: f32,
    pub health: u32,
}

impl MobKind {
    /// Its width, height and length, without wings or tail.
    pub fn size(self) -> Vec3 {
        Vec3::from(match self {
            Self::Cow => [0.8, 1.4, 1.7],
            Self::SmallDragon => [0.8, 0.8, 2.4],
            Self::LargeDragon => [2.4, 2.4, 7.2],
            Self::Normal | Self::Phantom => [0.7, 1.9, 0.7],
            Self::Fast => [0.6, 1.3, 0.6],
            Self::Giant => [1.8, 4.6, 1.8],
        })
    }

    /// Whether it comes at night and grabs.
    pub fn is_monster(self) -> bool {
        matches!(self, Self::Normal | Self::Fast | Self::Giant | Self::Phantom)
    }

    pub(crate) fn flies(self) -> bool {
        matches!(self, Self::SmallDragon | Self::LargeDragon | Self::Phantom)
    }

    pub(crate) fn stats(self) -> Stats {
        let (mass, speed, health) = match self {
            Self::Cow => (45.0, 1.1, 3),
            Self::SmallDragon => (40.0, 6.0, 4),
            Self::LargeDragon => (400.0, 7.5, 12),
            Self::Normal => (60.0, 2.4, 3),
            Self::Fast => (45.0, 4.7, 2),
            Self::Giant => (900.0, 1.6, 8),
            Self::Phantom => (40.0, 1.7, 2),
        };
        Stats { mass, speed, health }
    }

    /// Its layer, and what it sees. No monster sees another, so they pass through each other.
    fn filter(self) -> (u32, u32) {
        let stopped_and_thrown = layer::WALLS | layer::WAVE | layer::SHOCKWAVE;
        match self {
            Self::Phantom => (layer::PHANTOM, layer::NOTHING),
            _ if self.is_monster() => (layer::MONSTER, stopped_and_thrown),
            _ => (layer::ANIMAL, stopped_and_thrown | layer::ANIMAL | layer::PLAYER),
        }
    }

    /// Its solid shapes, from its feet, facing -z.
    fn hull(self) -> Vec<Collider<Dim3>> {
        let size = self.size();
        let capsule = |radius, length, at: [f32; 3]| Collider::solid(Shape::capsule(radius, length)).at(at);
        let lying = Quat::from_rotation_x(FRAC_PI_2);
        match self {
            Self::Cow => vec![
                capsule(0.4, size.z, [0.0, 1.0, 0.0]).rotated(lying),
                capsule(0.3, 1.0, [0.0, 0.5, -0.45]),
                capsule(0.3, 1.0, [0.0, 0.5, 0.45]),
            ],
            Self::SmallDragon | Self::LargeDragon => {
                vec![capsule(size.x / 2.0, size.z, [0.0, size.y / 2.0, 0.0]).rotated(lying)]
            }
            _ => vec![Collider::solid(Shape::cuboid(size)).at(Vec3::Y * size.y / 2.0)],
        }
    }

    pub(crate) fn character(self, up: Vec3) -> Option<Character<Dim3>> {
        (!self.flies()).then(|| Character::default().up(up).step_height(0.6).snap(0.05))
    }

    pub(crate) fn body(self, up: Vec3) -> Body<Dim3> {
        let (layer, mask) = self.filter();
        let mut body = Body::dynamic().mass(self.stats().mass);
        body.character = self.character(up);
        body.colliders =
            self.hull().into_iter().map(|part| part.layer(layer).mask(mask).hears(Hears::Colliders)).collect();
        if self.is_monster() {
            let grab = Collider::trigger(Shape::cuboid(self.size() + Vec3::new(2.0, 0.0, 2.0) * GRAB_REACH));
            body = body.with(grab.at(Vec3::Y * self.size().y / 2.0).layer(layer::GRAB).mask(layer::NOTHING));
        }
        body
    }
}
