//! One vector for each of many bodies, through a buffer of `f32` that JavaScript copies whole.

use jostle::{BodyId, Error, Result, World, limits};
use wasm_bindgen::prelude::*;

use super::Engine;
use super::wire::{Reply, arguments, call, reply, slot};
use crate::dim::{AXES, D, Vector};

/// The bodies of a bulk call, in the buffer's order. `None` is all of them, each at its slot.
type Bodies = Option<Vec<BodyId>>;

impl Engine {
    fn gather(&mut self, vector_of: impl Fn(&World<D>, BodyId) -> Result<Vector>) -> Reply {
        call(|bodies: Bodies| {
            let (world, rows) = (&self.world, self.floats.as_chunks_mut::<AXES>().0);
            let copy = |(row, body): (usize, _)| vector_of(world, body).map(|vector| rows[row] = vector.into());
            match bodies {
                Some(bodies) => bodies.into_iter().enumerate().try_for_each(copy),
                None => {
                    // These cannot be stale, and a loop with no way out is much the faster.
                    world
                        .bodies()
                        .for_each(|body| rows[slot(body)] = vector_of(world, body).unwrap_or_default().into());
                    Ok(())
                }
            }
        })
    }
}

#[wasm_bindgen]
impl Engine {
    /// Sizes and zeroes the buffer, and replies with its address, counted in floats.
    pub fn reserve_floats(&mut self) -> Reply {
        self.floats.clear();
        self.floats.resize(arguments::<u32>() as usize, 0.0);
        reply((self.floats.as_mut_ptr().expose_provenance() / size_of::<f32>()) as u32)
    }

    pub fn read_positions(&mut self) -> Reply {
        self.gather(World::position)
    }

    pub fn read_slid_velocities(&mut self) -> Reply {
        self.gather(World::slid_velocity)
    }

    pub fn write_velocities(&mut self) -> Reply {
        call(|bodies: Bodies| {
            // Checked ahead, so that one bad number leaves every body as it was.
            let allowed = |component: &f32| component.abs() <= limits::SPEED;
            if !self.floats.iter().fold(true, |all, component| all & allowed(component)) {
                let got = self.floats.iter().copied().find(|component| !allowed(component)).unwrap_or_default();
                return Err(Error::invalid("every velocity", "finite and within the speed limit", got));
            }
            let by_slot = bodies.is_none();
            let rows = self.floats.as_chunks::<AXES>().0;
            for (place, body) in bodies.unwrap_or_else(|| self.world.bodies().collect()).into_iter().enumerate() {
                self.world.set_velocity(body, rows[if by_slot { slot(body) } else { place }])?;
            }
            Ok(())
        })
    }
}
