//! What the shaders read besides vertices: the globals, the tiles and the shadow map.

use wgpu::util::DeviceExt;
use wgpu::{BindingResource, BindingType, SamplerBindingType, TextureSampleType, TextureViewDimension};

use super::{Gpu, pipelines::DEPTH_FORMAT};
use crate::draw::art::Tile;
use crate::draw::frame::Globals;

/// Pixels along a side of the shadow map.
pub const SHADOW_SIDE: u32 = 2048;

pub struct Bindings {
    pub globals: wgpu::Buffer,
    pub shadow_map: wgpu::TextureView,
    pub layouts: [wgpu::BindGroupLayout; 2],
    /// The shadow map has the second to itself, because the pass that draws it may not also read it.
    pub groups: [wgpu::BindGroup; 2],
}

impl Bindings {
    pub fn new(gpu: &Gpu, tiles: &[Tile]) -> Self {
        let device = &gpu.device;
        let globals = device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: None,
            contents: bytemuck::bytes_of(&Globals::default()),
            usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
        });
        let uniform = BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let texture =
            |sample_type, view_dimension| BindingType::Texture { sample_type, view_dimension, multisampled: false };

        let tile_sampler = device.create_sampler(&wgpu::SamplerDescriptor {
            min_filter: wgpu::FilterMode::Linear,
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            ..Default::default()
        });
        let (shared_layout, shared) = group(
            device,
            [
                (uniform, globals.as_entire_binding()),
                (
                    texture(TextureSampleType::Float { filterable: true }, TextureViewDimension::D2Array),
                    BindingResource::TextureView(&tile_array(gpu, tiles)),
                ),
                (BindingType::Sampler(SamplerBindingType::Filtering), BindingResource::Sampler(&tile_sampler)),
            ],
        );

        let shadow_map = gpu.attachment([SHADOW_SIDE; 2], DEPTH_FORMAT, 1, wgpu::TextureUsages::TEXTURE_BINDING);
        let shadow_sampler = device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            compare: Some(wgpu::CompareFunction::LessEqual),
            ..Default::default()
        });
        let (shadow_layout, shadows) = group(
            device,
            [
                (
                    texture(TextureSampleType::Depth, TextureViewDimension::D2),
                    BindingResource::TextureView(&shadow_map),
                ),
                (BindingType::Sampler(SamplerBindingType::Comparison), BindingResource::Sampler(&shadow_sampler)),
            ],
        );
        Self { globals, shadow_map, layouts: [shared_layout, shadow_layout], groups: [shared, shadows] }
    }
}

fn group<const N: usize>(
    device: &wgpu::Device,
    resources: [(BindingType, BindingResource); N],
) -> (wgpu::BindGroupLayout, wgpu::BindGroup) {
    let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
    let (slots, entries): (Vec<_>, Vec<_>) = (0..)
        .zip(resources)
        .map(|(binding, (ty, resource))| {
            (
                wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None },
                wgpu::BindGroupEntry { binding, resource },
            )
        })
        .unzip();
    let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &slots });
    let group =
        device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout: &layout, entries: &entries });
    (layout, group)
}

/// A layer for each tile, so that no tile bleeds into its neighbour at a distance.
fn tile_array(gpu: &Gpu, tiles: &[Tile]) -> wgpu::TextureView {
    let side = Tile::SIDE as u32;
    let pixels: Vec<_> = tiles.iter().flat_map(Tile::with_mipmaps).collect();
    let descriptor = wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: side, height: side, depth_or_array_layers: tiles.len() as u32 },
        mip_level_count: side.ilog2() + 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8Unorm,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
        texture_binding_view_dimension: None,
    };
    let order = wgpu::util::TextureDataOrder::LayerMajor;
    let texture = gpu.device.create_texture_with_data(&gpu.queue, &descriptor, order, pixels.as_flattened());
    texture.create_view(&Default::default())
}
