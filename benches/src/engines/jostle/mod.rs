//! Jostle, on its default settings.

mod bullets;
mod crowd;
mod level;
mod projectiles;
mod rays;
mod resimulation;
mod threads;
mod walkers;

use std::hint::black_box;

use jostle::glam::{Quat, Vec3};
use jostle::{Dim, Dim2, Dim3, Event, Phase, Vector, World};

pub use self::bullets::Bullets;
pub use self::crowd::Crowd;
pub use self::level::{Sights, Walks};
pub use self::projectiles::Projectiles;
pub use self::rays::{Rays, settled_crowd};
pub use self::resimulation::Resimulation;
pub use self::threads::threaded_crowd;
pub use self::walkers::Walkers;
use crate::measure::Events;

/// A dimension that the scenes' 3D values convert to and from.
pub trait Space: Dim {
    fn rotation(turn: Vec3) -> Self::Rotation;

    fn vector(vector: Vec3) -> Self::Vector {
        Vector::from_fn(|axis| vector[axis])
    }

    fn widen(vector: Self::Vector) -> Vec3 {
        Vector::from_fn(|axis| if axis < Self::N { vector[axis] } else { 0.0 })
    }
}

impl Space for Dim2 {
    fn rotation(turn: Vec3) -> f32 {
        turn.z
    }
}

impl Space for Dim3 {
    fn rotation(turn: Vec3) -> Quat {
        Quat::from_scaled_axis(turn)
    }
}

/// Reads every Enter and Exit in full. Both sides of a pair hear it, so only those that `counts` accepts are counted.
fn read_events<D: Dim>(world: &World<D>, counts: impl Fn(&Event<D>) -> bool) -> Events {
    let mut events = Events::default();
    for event in world.events_in(Phase::Enter | Phase::Exit).filter(|event| counts(black_box(event))) {
        *if event.phase() == Phase::Enter { &mut events.begun } else { &mut events.ended } += 1;
    }
    events
}
