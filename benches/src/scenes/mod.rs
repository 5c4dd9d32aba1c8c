//! What happens in each frame, and how the outcome is judged. Scenes are in 3D; 2D ones leave z at 0.

pub mod bullets;
pub mod crowd;
pub mod ground;
pub mod level;
pub mod projectiles;
pub mod rays;
pub mod rollback;
pub mod teleports;
pub mod walkers;

/// The length of a step, in seconds.
pub const DT: f32 = 1.0 / 60.0;
