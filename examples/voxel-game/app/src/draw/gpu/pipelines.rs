//! The shaders, and the fixed state that each runs with.

use wgpu::{CompareFunction, PrimitiveTopology, VertexBufferLayout, VertexStepMode, vertex_attr_array};

use crate::draw::frame::{BlockVertex, BoxInstance, FlatVertex};

pub const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

const SHADERS: &str = concat!(
    include_str!("shaders/common.wgsl"),
    include_str!("shaders/sky.wgsl"),
    include_str!("shaders/light.wgsl"),
    include_str!("shaders/blocks.wgsl"),
    include_str!("shaders/boxes.wgsl"),
    include_str!("shaders/flat.wgsl"),
);

type Inputs = &'static [Option<VertexBufferLayout<'static>>];

const fn input<T>(
    step_mode: VertexStepMode,
    attributes: &'static [wgpu::VertexAttribute],
) -> Option<VertexBufferLayout<'static>> {
    Some(VertexBufferLayout { array_stride: size_of::<T>() as u64, step_mode, attributes })
}

const BLOCKS: Inputs = &[input::<BlockVertex>(
    VertexStepMode::Vertex,
    &vertex_attr_array![0 => Float32x3, 1 => Uint8x4, 2 => Snorm8x4, 3 => Unorm8x4],
)];
const BOXES: Inputs = &[
    input::<[[f32; 3]; 2]>(VertexStepMode::Vertex, &vertex_attr_array![0 => Float32x3, 1 => Float32x3]),
    input::<BoxInstance>(
        VertexStepMode::Instance,
        &vertex_attr_array![2 => Float32x4, 3 => Float32x4, 4 => Float32x4, 5 => Unorm8x4, 6 => Unorm8x4],
    ),
];
const FLATS: Inputs =
    &[input::<FlatVertex>(VertexStepMode::Vertex, &vertex_attr_array![0 => Float32x3, 1 => Uint8x4, 2 => Unorm8x4])];

/// How a pipeline's pixels meet what is already drawn.
#[derive(Clone, Copy, PartialEq)]
enum Style {
    /// Depth only, as the sun sees it.
    Shadow,
    Solid,
    /// Blended, and hides what is drawn behind it later.
    BlendedSolid,
    Clear,
    /// Blended and two-sided.
    Effect,
    Lines,
    OnTop,
}

pub struct Pipelines {
    pub block_shadows: wgpu::RenderPipeline,
    pub box_shadows: wgpu::RenderPipeline,
    pub blocks: wgpu::RenderPipeline,
    pub boxes: wgpu::RenderPipeline,
    pub sky: wgpu::RenderPipeline,
    pub clear_blocks: wgpu::RenderPipeline,
    pub effects: wgpu::RenderPipeline,
    pub lines: wgpu::RenderPipeline,
    pub overlay: wgpu::RenderPipeline,
    pub hud: wgpu::RenderPipeline,
}

impl Pipelines {
    /// `groups` are the layouts of what all shaders share and of the shadow map.
    pub fn new(
        device: &wgpu::Device,
        groups: &[wgpu::BindGroupLayout; 2],
        format: wgpu::TextureFormat,
        samples: u32,
    ) -> Self {
        let source = wgpu::ShaderSource::Wgsl(SHADERS.into());
        let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        let [shadow_layout, main_layout] = [1, 2].map(|count| {
            let bind_group_layouts = &groups.each_ref().map(Some)[..count];
            device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor { bind_group_layouts, ..Default::default() })
        });
        let build = |vertex, fragment: Option<&str>, buffers, style| {
            let blend = (style != Style::Solid).then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
            let color = [Some(wgpu::ColorTargetState { format, blend, write_mask: wgpu::ColorWrites::COLOR })];
            let (layout, targets, count) = match style {
                Style::Shadow => (&shadow_layout, &[][..], 1),
                _ => (&main_layout, &color[..], samples),
            };
            let writes_depth = matches!(style, Style::Shadow | Style::Solid | Style::BlendedSolid);
            let compare = if style == Style::OnTop { CompareFunction::Always } else { CompareFunction::LessEqual };
            let topology = if style == Style::Lines { PrimitiveTopology::LineList } else { Default::default() };
            let cull_mode = (writes_depth || style == Style::Clear).then_some(wgpu::Face::Back);
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(vertex),
                layout: Some(layout),
                vertex: wgpu::VertexState {
                    module,
                    entry_point: Some(vertex),
                    compilation_options: Default::default(),
                    buffers,
                },
                fragment: fragment.map(|name| wgpu::FragmentState {
                    module,
                    entry_point: Some(name),
                    compilation_options: Default::default(),
                    targets,
                }),
                primitive: wgpu::PrimitiveState { topology, cull_mode, ..Default::default() },
                depth_stencil: Some(wgpu::DepthStencilState {
                    format: DEPTH_FORMAT,
                    depth_write_enabled: Some(writes_depth),
                    depth_compare: Some(compare),
                    stencil: Default::default(),
                    bias: Default::default(),
                }),
                multisample: wgpu::MultisampleState { count, ..Default::default() },
                multiview_mask: None,
                cache: None,
            })
        };
        Self {
            block_shadows: build("block_shadow_vertex", Some("block_shadow_fragment"), BLOCKS, Style::Shadow),
            box_shadows: build("box_shadow_vertex", None, BOXES, Style::Shadow),
            blocks: build("block_vertex", Some("block_fragment"), BLOCKS, Style::Solid),
            boxes: build("box_vertex", Some("box_fragment"), BOXES, Style::BlendedSolid),
            sky: build("sky_vertex", Some("sky_fragment"), &[], Style::Solid),
            clear_blocks: build("block_vertex", Some("clear_block_fragment"), BLOCKS, Style::Clear),
            effects: build("effect_vertex", Some("flat_fragment"), FLATS, Style::Effect),
            lines: build("effect_vertex", Some("flat_fragment"), FLATS, Style::Lines),
            overlay: build("effect_vertex", Some("flat_fragment"), FLATS, Style::OnTop),
            hud: build("hud_vertex", Some("flat_fragment"), FLATS, Style::OnTop),
        }
    }
}
