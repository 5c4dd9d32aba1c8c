//! Mobs, living and dissolving, and the moon.

use std::collections::HashMap;

use jostle::glam::{Affine3A, Vec3};
use voxel_sim::{DT, Game, Mob, MobKind, What};

use super::frame::{Frame, Frustum};
use super::models::Look;
use super::scene::Scene;

const DISSOLVE_SECONDS: f32 = 0.9;

/// A mob this far off screen may still throw its shadow on to it.
const SHADOW_MARGIN: f32 = 10.0;

#[derive(Default)]
pub struct Mobs {
    /// Where each was after the step before last, by id.
    before: HashMap<u32, Vec3>,
    last: HashMap<u32, Vec3>,
    /// The dead, and how far each has dissolved.
    pub dissolving: Vec<(Mob, f32)>,
}

impl Mobs {
    pub fn follow(&mut self, game: &Game) {
        std::mem::swap(&mut self.before, &mut self.last);
        self.last.clear();
        self.last.extend(game.mobs().iter().map(|mob| (mob.id, mob.position)));
        self.dissolving.retain_mut(|(_, dissolved)| {
            *dissolved += DT / DISSOLVE_SECONDS;
            *dissolved < 1.0
        });
        for happening in game.happenings() {
            if let What::Died(mob) = happening.what {
                self.dissolving.push((mob, 0.0));
            }
        }
    }

    pub fn draw(&self, scene: &Scene, frame: &mut Frame) {
        let frustum = Frustum::new(&frame.globals.world_to_clip);
        let living = scene.game.mobs().iter().map(|&mob| {
            let before = self.before.get(&mob.id).unwrap_or(&mob.position);
            let mut between = mob;
            between.position = before.lerp(mob.position, scene.blend);
            (between, 0.0)
        });
        for (mob, dissolved) in living.chain(self.dissolving.iter().copied()) {
            if !frustum.sees(mob.position, SHADOW_MARGIN) {
                continue;
            }
            let (figure, placement) = scene.models.mob(&mob);
            let pace = (mob.rotation.inverse() * mob.velocity).with_y(0.0).length().min(1.0);
            let tempo = if mob.kind == MobKind::LargeDragon { 0.55 } else { 1.0 };
            let (alpha, solids) =
                if mob.kind == MobKind::Phantom { (0.6, &mut frame.clear) } else { (1.0, &mut frame.opaque) };
            let look = Look {
                seconds: scene.seconds * tempo + (mob.id % 64) as f32,
                stride: mob.stride.sin() * pace,
                light: scene.light_at(mob.middle()),
                hurt: (mob.hurt * 3.0).clamp(0.0, 0.7) * (1.0 - dissolved),
                dissolved,
                alpha,
            };
            figure.model.draw(placement, &look, &mut solids.boxes);
        }
        if let Some(moon) = scene.game.moon() {
            scene.models.moon.draw(
                Affine3A::from_translation(moon.position),
                &Look::default(),
                &mut frame.opaque.boxes,
            );
        }
    }
}
