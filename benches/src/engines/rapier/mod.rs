//! Rapier with its dynamics turned down as far as they go: no rotation, friction, bounce, sleep or CCD.

// Rapier is one crate for each dimension, so the code that uses it in both is compiled twice.
#![allow(clippy::duplicate_mod)]

mod bullets;
mod level;
mod projectiles;
mod rays;
mod rollback;

pub use self::bullets::{Queries, SensorBodies, Sensors};
pub use self::level::{Sights, Walks};
pub use self::projectiles::Casts;
pub use self::rays::Rays;

#[path = "."]
pub mod flat {
    use rapier2d as rapier;

    pub mod crowd;
    pub mod walkers;
    pub mod world;

    pub use self::crowd::Crowd;
    pub use self::walkers::{Controlled, Dynamic};

    const DIM: usize = 2;

    fn angle(turn: jostle::glam::Vec3) -> f32 {
        turn.z
    }
}

#[path = "."]
pub mod solid {
    use std::convert::identity as angle;

    use rapier3d as rapier;

    pub mod crowd;
    pub mod walkers;
    pub mod world;

    pub use self::crowd::Crowd;
    pub use self::walkers::{Controlled, Dynamic};

    const DIM: usize = 3;
}
