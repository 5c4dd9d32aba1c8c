//! Drawing. Each feature reads the game and adds to a frame, and `gpu` puts that on screen.

mod art;
mod blocks;
mod building;
mod chunks;
mod colliders;
mod cube;
mod daylight;
mod fighting;
mod frame;
pub mod gpu;
mod hud;
mod mobs;
mod models;
mod particles;
mod player;
mod quads;
mod scene;

use jostle::glam::vec2;
use voxel_sim::Game;

pub use blocks::{BlockModels, Mesh};
pub use hud::Hud;

use chunks::Chunks;
use frame::Frame;
use gpu::{Gpu, Renderer};
use mobs::Mobs;
use models::Models;
use particles::Particles;
use player::Player;
use scene::Scene;

/// The picture of one game, and what it must remember from step to step.
pub struct View {
    renderer: Renderer,
    models: Models,
    chunks: Chunks,
    mobs: Mobs,
    player: Player,
    particles: Particles,
    frame: Frame,
}

impl View {
    /// Draws pictures of `format`, with 1 or 4 `samples` a pixel.
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat, samples: u32, game: &Game) -> Self {
        Self {
            renderer: Renderer::new(gpu.clone(), format, samples, &art::tiles()),
            models: Models::new(game.registry()),
            chunks: Chunks::default(),
            mobs: Mobs::default(),
            player: Player::default(),
            particles: Particles::new(),
            frame: Frame::default(),
        }
    }

    /// Takes in the step that the game has just made.
    pub fn follow(&mut self, game: &Game) {
        self.mobs.follow(game);
        self.player.follow(game);
        let scene = Scene::new(game, &self.models, 1.0);
        self.particles.follow(&scene, self.player.grip(&scene), &self.mobs.dissolving);
    }

    /// Draws the game `blend` of the way from the step before last to the last.
    pub fn draw(&mut self, game: &mut Game, blend: f32, hud: &Hud, picture: &wgpu::TextureView) {
        self.chunks.refresh(game, &self.models.blocks, &mut self.renderer);
        let (scene, frame) = (&Scene::new(game, &self.models, blend), &mut self.frame);
        let pixels = vec2(picture.texture().width() as f32, picture.texture().height() as f32);
        frame.clear();
        frame.globals = scene.globals(pixels);
        self.mobs.draw(scene, frame);
        self.player.draw(scene, frame);
        self.particles.draw(scene.camera.rotation, frame);
        building::draw(scene, frame);
        fighting::draw(scene, frame);
        if hud.shows_colliders {
            colliders::draw(scene, frame);
        }
        hud.draw(scene, pixels, frame);
        self.renderer.render(frame, picture);
    }
}
