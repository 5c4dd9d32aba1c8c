//! What gives off particles.

use jostle::glam::{Affine3A, Vec3};
use jostle_mesh::Spread;
use voxel_sim::{DT, Happening, Item, Mob, MobKind, What};

use super::{MOST, Particles, Style, spread_at};
use crate::draw::fighting::{SLAM_COLOR, WAVE_COLOR};
use crate::draw::frame::rgb;
use crate::draw::scene::{Scene, placement};

impl Particles {
    /// Adds those of the last step. `grip` is where the held item is.
    pub fn follow(&mut self, scene: &Scene, grip: Affine3A, dissolving: &[(Mob, f32)]) {
        let models = scene.models;
        self.advance(DT);
        scene.game.happenings().iter().for_each(|&happening| self.burst(scene, happening));
        for wave in scene.game.waves() {
            let spread = spread_at(wave.pose.position.distance(scene.camera.eye));
            self.emit(
                &models.wave,
                spread,
                placement(wave.pose),
                models.wave.rate(200.0) * DT,
                Style::spark(WAVE_COLOR),
            );
        }
        if scene.game.held() == Item::GlowingSword {
            let emitter = &models.sword(Item::GlowingSword).emitter;
            let glow = Style { size: 0.014, speed: 0.08, seconds: 0.45, ..Style::spark(rgb(0x9cecff)) };
            self.emit(emitter, Spread::Edges, grip, emitter.rate(12.0) * DT, glow);
        }
        for (mob, _) in dissolving {
            self.shed(scene, mob, 10.0);
        }
        // Wisps give way to everything else.
        for mob in scene.game.mobs().iter().filter(|mob| mob.kind == MobKind::Phantom) {
            if self.living.len() < MOST / 2 {
                self.shed(scene, mob, 1.0);
            }
        }
    }

    /// Sparks that rise from a mob's own surface, at `boost` times the default rate.
    fn shed(&mut self, scene: &Scene, mob: &Mob, boost: f32) {
        let (figure, placement) = scene.models.mob(mob);
        let rising =
            Style { acceleration: mob.rotation * Vec3::Y * 3.0, seconds: 0.9, ..Style::spark(figure.model.color()) };
        let spread = spread_at(mob.position.distance(scene.camera.eye));
        self.emit(&figure.emitter, spread, placement, figure.emitter.rate(boost) * DT, rising);
    }

    fn burst(&mut self, scene: &Scene, Happening { position, what }: Happening) {
        let (player, blocks) = (scene.game.player(), &scene.models.blocks);
        let up = player.state.up;
        let crumb = |color| Style::crumb(color, scene.light_at(position + up * 0.4), up);
        let dust = crumb(blocks.of(scene.game.land().voxel((position - up * 0.5).floor().as_ivec3())).color);
        let (flat, block) = (Vec3::new(1.0, 0.1, 1.0), Vec3::ONE);
        let (count, size, style) = match what {
            What::Dug(voxel) => (28.0, block * 0.7, crumb(blocks.of(voxel).color)),
            What::Placed(voxel) => (10.0, block, Style { size: 0.06, speed: 0.7, ..crumb(blocks.of(voxel).color) }),
            What::Footstep(_) if player.sprinting => (4.0, flat * 0.4, Style { size: 0.07, speed: 0.6, ..dust }),
            What::Landed { speed } => (speed.min(30.0), flat * 0.7, Style { size: 0.08, ..dust }),
            What::Splash => (60.0, flat, Style { size: 0.07, drift: up * 4.5, ..crumb(rgb(0xb4dcff)) }),
            What::SlamLanded => {
                let sparks = Style { speed: 7.0, size: 0.25, ..Style::spark(SLAM_COLOR) };
                self.emit(&scene.models.cube, Spread::Surface, Affine3A::from_translation(position), 80.0, sparks);
                (120.0, flat * 2.5, Style { size: 0.2, speed: 5.0, seconds: 1.0, drift: up * 6.0, ..dust })
            }
            What::Hit(..) => (14.0, block * 0.3, Style { speed: 3.5, seconds: 0.3, ..Style::spark(rgb(0xfff0b0)) }),
            What::Summoned(kind) => {
                (120.0, kind.size(), Style { speed: 2.0, size: 0.3, ..Style::spark(rgb(0xd890ff)) })
            }
            What::Bounced => (40.0, block, Style { speed: 4.0, ..Style::spark(rgb(0xe0e4ff)) }),
            _ => return,
        };
        let placement = Affine3A::from_scale_rotation_translation(size, player.rotation(), position);
        self.emit(&scene.models.cube, spread_at(position.distance(scene.camera.eye)), placement, count, style);
    }
}
