//! Puts a [`Frame`] and the chunks on screen with wgpu.

mod bindings;
mod buffers;
mod device;
#[cfg(not(target_arch = "wasm32"))]
pub mod picture;
mod pipelines;

use std::collections::HashMap;

use jostle::glam::{IVec3, Vec3};
use voxel_sim::CHUNK;
use wgpu::{LoadOp, Operations, RenderPass, StoreOp, TextureUsages, TextureView};

pub use bindings::SHADOW_SIDE;
pub use device::Gpu;

use super::art::Tile;
use super::blocks::Mesh;
use super::frame::{Frame, Frustum, Solids};
use bindings::Bindings;
use buffers::{Shared, Vertices};
use pipelines::{DEPTH_FORMAT, Pipelines};

/// The nearest part of the depth range, which the held item is squeezed into.
const HAND_DEPTH: f32 = 0.02;

#[derive(Default)]
struct ChunkBuffers {
    opaque: Vertices,
    clear: Vertices,
}

#[derive(Default)]
struct SolidBuffers {
    blocks: Vertices,
    boxes: Vertices,
}

impl SolidBuffers {
    fn write(&mut self, gpu: &Gpu, solids: &Solids) {
        self.blocks.write(gpu, &solids.blocks);
        self.boxes.write(gpu, &solids.boxes);
    }
}

/// The lists of a [`Frame`], on the device.
#[derive(Default)]
struct FrameBuffers {
    opaque: SolidBuffers,
    clear: SolidBuffers,
    effects: Vertices,
    lines: Vertices,
    overlay: Vertices,
    hand: SolidBuffers,
    hud: Vertices,
}

/// The textures that must match the picture in size.
struct Targets {
    size: [u32; 2],
    depth: TextureView,
    multisampled: Option<TextureView>,
}

pub struct Renderer {
    gpu: Gpu,
    samples: u32,
    bindings: Bindings,
    pipelines: Pipelines,
    shared: Shared,
    chunks: HashMap<IVec3, ChunkBuffers>,
    frame: FrameBuffers,
    targets: Option<Targets>,
}

impl Renderer {
    /// Draws pictures of `format`, with 1 or 4 `samples` a pixel.
    pub fn new(gpu: Gpu, format: wgpu::TextureFormat, samples: u32, tiles: &[Tile]) -> Self {
        let bindings = Bindings::new(&gpu, tiles);
        Self {
            pipelines: Pipelines::new(&gpu.device, &bindings.layouts, format, samples),
            shared: Shared::new(&gpu),
            chunks: HashMap::new(),
            frame: FrameBuffers::default(),
            targets: None,
            bindings,
            samples,
            gpu,
        }
    }

    /// Replaces what is drawn for a chunk.
    pub fn set_chunk(&mut self, chunk: IVec3, mesh: &Mesh) {
        if mesh.opaque.is_empty() && mesh.clear.is_empty() {
            self.chunks.remove(&chunk);
        } else {
            let buffers = self.chunks.entry(chunk).or_default();
            buffers.opaque.write(&self.gpu, &mesh.opaque);
            buffers.clear.write(&self.gpu, &mesh.clear);
        }
    }

    pub fn render(&mut self, frame: &Frame, picture: &TextureView) {
        self.upload(frame);
        let size = [picture.texture().width(), picture.texture().height()];
        let targets = self.targets.take().filter(|targets| targets.size == size).unwrap_or_else(|| {
            let attachment = |format| self.gpu.attachment(size, format, self.samples, TextureUsages::empty());
            let multisampled = (self.samples > 1).then(|| attachment(picture.texture().format()));
            Targets { size, depth: attachment(DEPTH_FORMAT), multisampled }
        });
        let color = wgpu::RenderPassColorAttachment {
            view: targets.multisampled.as_ref().unwrap_or(picture),
            resolve_target: targets.multisampled.as_ref().map(|_| picture),
            depth_slice: None,
            ops: Operations { load: LoadOp::Clear(wgpu::Color::BLACK), store: StoreOp::Store },
        };
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        self.draw_shadows(&mut self.begin(&mut encoder, &[], &self.bindings.shadow_map), frame);
        {
            let mut pass = self.begin(&mut encoder, &[Some(color)], &targets.depth);
            pass.set_bind_group(1, &self.bindings.groups[1], &[]);
            self.draw_world(&mut pass, frame);
            self.draw_hand_and_hud(&mut pass, size);
        }
        self.gpu.queue.submit([encoder.finish()]);
        self.targets = Some(targets);
    }

    fn upload(&mut self, frame: &Frame) {
        let (gpu, buffers) = (&self.gpu, &mut self.frame);
        gpu.queue.write_buffer(&self.bindings.globals, 0, bytemuck::bytes_of(&frame.globals));
        buffers.opaque.write(gpu, &frame.opaque);
        buffers.clear.write(gpu, &frame.clear);
        buffers.effects.write(gpu, &frame.effects);
        buffers.lines.write(gpu, &frame.lines);
        buffers.overlay.write(gpu, &frame.overlay);
        buffers.hand.write(gpu, &frame.hand);
        buffers.hud.write(gpu, &frame.hud);
    }

    fn begin<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        color_attachments: &[Option<wgpu::RenderPassColorAttachment>],
        depth: &TextureView,
    ) -> RenderPass<'a> {
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments,
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: depth,
                depth_ops: Some(Operations { load: LoadOp::Clear(1.0), store: StoreOp::Store }),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        pass.set_bind_group(0, &self.bindings.groups[0], &[]);
        self.shared.index_quads(&mut pass);
        pass
    }

    /// The chunks that a projection sees, nearest to the eye first.
    fn chunks_in(&self, world_to_clip: &[[f32; 4]; 4], frame: &Frame) -> Vec<&ChunkBuffers> {
        let (frustum, eye) = (Frustum::new(world_to_clip), Vec3::from_slice(&frame.globals.eye));
        let half = Vec3::splat(CHUNK as f32 / 2.0);
        let mut seen: Vec<_> = (self.chunks.iter())
            .map(|(&chunk, buffers)| ((chunk * CHUNK).as_vec3() + half, buffers))
            .filter(|&(center, _)| frustum.sees(center, half.length()))
            .collect();
        seen.sort_unstable_by(|a, b| a.0.distance_squared(eye).total_cmp(&b.0.distance_squared(eye)));
        seen.into_iter().map(|(_, buffers)| buffers).collect()
    }

    fn draw_shadows(&self, pass: &mut RenderPass, frame: &Frame) {
        pass.set_pipeline(&self.pipelines.block_shadows);
        for chunk in self.chunks_in(&frame.globals.world_to_shadow, frame) {
            chunk.opaque.draw_quads(pass);
        }
        self.frame.opaque.blocks.draw_quads(pass);
        pass.set_pipeline(&self.pipelines.box_shadows);
        self.frame.opaque.boxes.draw_boxes(pass, &self.shared);
    }

    fn draw_world(&self, pass: &mut RenderPass, frame: &Frame) {
        let (pipelines, buffers) = (&self.pipelines, &self.frame);
        let chunks = self.chunks_in(&frame.globals.world_to_clip, frame);
        pass.set_pipeline(&pipelines.blocks);
        chunks.iter().for_each(|chunk| chunk.opaque.draw_quads(pass));
        buffers.opaque.blocks.draw_quads(pass);
        pass.set_pipeline(&pipelines.boxes);
        buffers.opaque.boxes.draw_boxes(pass, &self.shared);
        pass.set_pipeline(&pipelines.sky);
        pass.draw(0..3, 0..1);

        pass.set_pipeline(&pipelines.clear_blocks);
        chunks.iter().rev().for_each(|chunk| chunk.clear.draw_quads(pass));
        buffers.clear.blocks.draw_quads(pass);
        pass.set_pipeline(&pipelines.boxes);
        buffers.clear.boxes.draw_boxes(pass, &self.shared);
        pass.set_pipeline(&pipelines.effects);
        buffers.effects.draw_quads(pass);
        pass.set_pipeline(&pipelines.lines);
        buffers.lines.draw_lines(pass);
        pass.set_pipeline(&pipelines.overlay);
        buffers.overlay.draw_quads(pass);
    }

    fn draw_hand_and_hud(&self, pass: &mut RenderPass, [width, height]: [u32; 2]) {
        pass.set_viewport(0.0, 0.0, width as f32, height as f32, 0.0, HAND_DEPTH);
        pass.set_pipeline(&self.pipelines.boxes);
        self.frame.hand.boxes.draw_boxes(pass, &self.shared);
        pass.set_pipeline(&self.pipelines.clear_blocks);
        self.frame.hand.blocks.draw_quads(pass);
        pass.set_pipeline(&self.pipelines.hud);
        self.frame.hud.draw_quads(pass);
    }
}
