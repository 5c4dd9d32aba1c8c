//! Vertices on the device, and the calls that draw them.

use bytemuck::Pod;
use wgpu::util::DeviceExt;
use wgpu::{BufferUsages, RenderPass};

use super::Gpu;
use crate::draw::cube::Face;

/// A list on the device, which grows to hold what is written to it.
#[derive(Default)]
pub struct Vertices {
    buffer: Option<wgpu::Buffer>,
    count: u32,
    stride: u64,
}

impl Vertices {
    pub fn write<T: Pod>(&mut self, gpu: &Gpu, items: &[T]) {
        let bytes: &[u8] = bytemuck::cast_slice(items);
        self.count = items.len() as u32;
        self.stride = size_of::<T>() as u64;
        if bytes.is_empty() {
            return;
        }
        let size = bytes.len() as u64;
        let buffer = self.buffer.take().filter(|buffer| buffer.size() >= size).unwrap_or_else(|| {
            gpu.device.create_buffer(&wgpu::BufferDescriptor {
                label: None,
                size: (size + size / 4).next_multiple_of(wgpu::COPY_BUFFER_ALIGNMENT),
                usage: BufferUsages::VERTEX | BufferUsages::COPY_DST,
                mapped_at_creation: false,
            })
        });
        gpu.queue.write_buffer(&buffer, 0, bytes);
        self.buffer = Some(buffer);
    }

    fn filled(&self) -> Option<&wgpu::Buffer> {
        self.buffer.as_ref().filter(|_| self.count > 0)
    }

    pub fn draw_lines(&self, pass: &mut RenderPass) {
        if let Some(buffer) = self.filled() {
            pass.set_vertex_buffer(0, buffer.slice(..));
            pass.draw(0..self.count, 0..1);
        }
    }

    /// The pass must have [`Shared::index_quads`].
    pub fn draw_quads(&self, pass: &mut RenderPass) {
        let Some(buffer) = self.filled() else { return };
        let vertices_at_once = 4 * QUADS_AT_ONCE;
        for first in (0..self.count).step_by(vertices_at_once as usize) {
            pass.set_vertex_buffer(0, buffer.slice(u64::from(first) * self.stride..));
            pass.draw_indexed(0..(self.count - first).min(vertices_at_once) / 4 * 6, 0, 0..1);
        }
    }

    /// The pass must have [`Shared::index_quads`].
    pub fn draw_boxes(&self, pass: &mut RenderPass, shared: &Shared) {
        if let Some(buffer) = self.filled() {
            pass.set_vertex_buffer(0, shared.cube.slice(..));
            pass.set_vertex_buffer(1, buffer.slice(..));
            pass.draw_indexed(0..36, 0, 0..self.count);
        }
    }
}

/// As many as 16-bit indices reach, less the last index, which WebGL reserves.
const QUADS_AT_ONCE: u32 = (1 << 14) - 1;

/// The buffers that never change.
pub struct Shared {
    quad_indices: wgpu::Buffer,
    cube: wgpu::Buffer,
}

impl Shared {
    pub fn new(gpu: &Gpu) -> Self {
        let buffer = |contents: &[u8], usage| {
            gpu.device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
        };
        let indices: Vec<_> =
            (0..QUADS_AT_ONCE as u16).flat_map(|quad| [0, 1, 2, 0, 2, 3].map(|i| quad * 4 + i)).collect();
        let cube = Face::ALL.map(|face| face.corners().map(|at| [(at - 0.5).to_array(), face.normal().to_array()]));
        Self {
            quad_indices: buffer(bytemuck::cast_slice(&indices), BufferUsages::INDEX),
            cube: buffer(bytemuck::cast_slice(&cube), BufferUsages::VERTEX),
        }
    }

    /// Makes the pass read every four vertices as two triangles.
    pub fn index_quads(&self, pass: &mut RenderPass) {
        pass.set_index_buffer(self.quad_indices.slice(..), wgpu::IndexFormat::Uint16);
    }
}
