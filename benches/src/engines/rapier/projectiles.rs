//! Projectiles that the game keeps and moves itself, with one cast each.

use jostle::glam::Vec2;
use rapier2d::parry::query::ShapeCastOptions;
use rapier2d::prelude::*;

use super::flat::world::world;
use crate::scenes::DT;
use crate::scenes::bullets::{BULLET_RADIUS, Shot, TARGET_RADIUS, reload};
use crate::scenes::projectiles::{ProjectileEngine, Range};

pub struct Casts {
    world: PhysicsWorld,
    velocities: Vec<Vec2>,
}

impl Casts {
    /// A box for each tile.
    pub fn among_boxes(range: &Range) -> Self {
        let tile = |tile: &jostle::glam::IVec2| ColliderBuilder::cuboid(0.5, 0.5).translation(tile.as_vec2() + 0.5);
        Self::new(range, range.tiles.iter().map(tile))
    }

    /// One collider for all the tiles.
    pub fn among_voxels(range: &Range) -> Self {
        Self::new(range, [ColliderBuilder::voxels(Vec2::ONE, &range.tiles)].into_iter())
    }

    fn new(range: &Range, tiles: impl Iterator<Item = ColliderBuilder>) -> Self {
        let mut world = world(1);
        let targets = range.targets.iter().map(|&position| ColliderBuilder::ball(TARGET_RADIUS).translation(position));
        for collider in targets.chain(tiles) {
            world.insert_collider(collider, None);
        }
        world.step();
        Self { world, velocities: Vec::new() }
    }
}

impl ProjectileEngine for Casts {
    fn frame(&mut self, shots: &[Shot], positions: &mut [Vec2], stopped: &mut Vec<usize>) {
        for shot in shots {
            reload(&mut self.velocities, shot.slot, shot.velocity);
        }
        let (queries, ball) = (self.world.query_pipeline(), Ball::new(BULLET_RADIUS));
        for (slot, (position, &velocity)) in positions.iter_mut().zip(&self.velocities).enumerate() {
            let options = ShapeCastOptions::with_max_time_of_impact(DT);
            let hit = queries.cast_shape(&Pose::from_translation(*position), velocity, &ball, options);
            *position += velocity * hit.map_or(DT, |(_, hit)| hit.time_of_impact);
            stopped.extend(hit.map(|_| slot));
        }
    }
}
