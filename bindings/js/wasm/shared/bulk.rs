//! One vector or rotation for each of many bodies, through a buffer of `f32` that JavaScript copies whole.

use jostle::{Body, BodyId, Error, Pose, Result, World, limits};
use wasm_bindgen::prelude::*;

use super::Engine;
use crate::dim::{AXES, D, rotation_from_floats, rotation_to_floats};
use crate::wire::{Reply, arguments, call, refuse, reply, slot};

/// The bodies of a bulk call, in the buffer's order. `None` is all of them, each at its slot.
type Bodies = Option<Vec<BodyId>>;

impl Engine {
    fn listed(&self, bodies: Bodies) -> Vec<BodyId> {
        bodies.unwrap_or_else(|| {
            // Built for size, `collect` makes a call for each body.
            let mut all = Vec::with_capacity(self.world.body_count());
            self.world.bodies().for_each(|body| all.push(body));
            all
        })
    }

    fn gather<const N: usize>(&mut self, row_of: impl Fn(&World<D>, BodyId) -> Result<[f32; N]>) -> Reply {
        call(|bodies: Bodies| {
            let (world, rows) = (&self.world, self.floats.as_chunks_mut::<N>().0);
            let copy = |(row, body): (usize, _)| row_of(world, body).map(|floats| rows[row] = floats);
            match bodies {
                Some(bodies) => bodies.into_iter().enumerate().try_for_each(copy),
                None => {
                    // These cannot be stale, and a loop with no way out is much the faster.
                    world.bodies().for_each(|body| {
                        if let Ok(row) = row_of(world, body) {
                            rows[slot(body)] = row;
                        }
                    });
                    Ok(())
                }
            }
        })
    }

    fn gather_poses<const N: usize>(&mut self, fraction: f32, row_of: fn(Pose<D>) -> [f32; N]) -> Reply {
        // What is refused for one body is refused for all, and `gather` does not stop to ask.
        let first = self.world.bodies().next();
        match first.map(|body| self.world.interpolated_pose(body, fraction)) {
            Some(Err(error)) => refuse(error),
            _ => self.gather(|world, body| world.interpolated_pose(body, fraction).map(row_of)),
        }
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
        self.gather::<AXES>(|world, body| world.position(body).map(Into::into))
    }

    pub fn read_slid_velocities(&mut self) -> Reply {
        self.gather::<AXES>(|world, body| world.slid_velocity(body).map(Into::into))
    }

    pub fn read_rotations(&mut self) -> Reply {
        self.gather(|world, body| world.rotation(body).map(rotation_to_floats))
    }

    pub fn read_interpolated_positions(&mut self, fraction: f32) -> Reply {
        self.gather_poses::<AXES>(fraction, |pose| pose.position.into())
    }

    pub fn read_interpolated_rotations(&mut self, fraction: f32) -> Reply {
        self.gather_poses(fraction, |pose| rotation_to_floats(pose.rotation))
    }

    pub fn write_rotations(&mut self) -> Reply {
        call(|bodies: Bodies| {
            let by_slot = bodies.is_none();
            let bodies = self.listed(bodies);
            let rows = self.floats.as_chunks().0;
            let rotation = |place: usize| rotation_from_floats(rows[if by_slot { slot(bodies[place]) } else { place }]);
            // Tried on another world first, so that one bad rotation leaves every body as it was.
            let mut trial = World::<D>::default();
            let stand_in = trial.insert(Body::fixed())?;
            (0..bodies.len()).try_for_each(|place| trial.set_rotation(stand_in, rotation(place)))?;
            (0..bodies.len()).try_for_each(|place| self.world.set_rotation(bodies[place], rotation(place)))
        })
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
            for (place, body) in self.listed(bodies).into_iter().enumerate() {
                self.world.set_velocity(body, rows[if by_slot { slot(body) } else { place }])?;
            }
            Ok(())
        })
    }
}
