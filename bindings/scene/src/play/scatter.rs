//! Fills the free places of a region with bodies.

use jostle::{Dim, Filter, Pose, Shape, Vector};

use super::stage::Stage;
use crate::command::Scatter;
use crate::error::{Refusal, Result, Within, at_most};
use crate::limits;

/// A region in which this many places in a row are taken counts as full.
const TRIES: usize = 2000;

impl<D: Dim> Stage<'_, D> {
    pub fn scatter(&mut self, command: &Scatter<D>) -> Result<()> {
        at_most("count", command.count, limits::COUNT)?;
        let room = Shape::ball(command.room);
        room.validate().within("room")?;
        let mut patterns = Vec::new();
        for (index, given) in command.bodies.iter().enumerate() {
            let mut built = given.0.build(&mut self.files).within(format_args!("bodies[{index}]"))?;
            built.look_up_ignored(&self.names.bodies).within(format_args!("bodies[{index}]"))?;
            patterns.push((index, built.name, built.body));
        }
        if patterns.is_empty() {
            return Err(Refusal::new("must hold at least one body").within("bodies"));
        }

        let mut random = Random(command.seed.into());
        for (number, (index, name, body)) in patterns.iter().cycle().take(command.count).enumerate() {
            let Some(place) = self.free_place(command, &room, &mut random)? else {
                let count = command.count;
                return Err(Refusal::new(format_args!("the region has room for about {number} bodies, not {count}")));
            };
            let name = name.map(|name| format!("{name}-{number}"));
            self.insert_named(body.clone().at(place), name.as_deref(), &[]).within(format_args!("bodies[{index}]"))?;
        }
        Ok(())
    }

    fn free_place(&self, region: &Scatter<D>, room: &Shape<D>, random: &mut Random) -> Result<Option<D::Vector>> {
        for _ in 0..TRIES {
            let place = region.from.0 + (region.to.0 - region.from.0) * D::Vector::from_fn(|_| random.fraction());
            if self.world.overlap(room, Pose::at(place), Filter::default())?.is_empty() {
                return Ok(Some(place));
            }
        }
        Ok(None)
    }
}

/// A 64-bit linear congruential generator. Stored scenes depend on its sequence, so it can never change.
struct Random(u64);

impl Random {
    fn fraction(&mut self) -> f32 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 40) as f32 / (1 << 24) as f32
    }
}
