//! The sprite shaders, with a pipeline for each blend mode and target format that is used.

use wgpu::{BindingResource, BlendComponent, BlendFactor, BlendOperation, ShaderStages, TextureViewDimension};

use crate::draw::{Blend, Instance};

/// The bytes that are bound of one pass's uniforms, or one clip's.
const UNIFORM_SIZE: u64 = 128;

/// The ways of `sprite.wgsl`, from the cheapest.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Shader {
    Plain,
    Rich,
    RichClipped,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct PipelineKey {
    pub format: wgpu::TextureFormat,
    pub blend: Blend,
    pub shader: Shader,
}

pub(super) struct Pipelines {
    device: wgpu::Device,
    shader: wgpu::ShaderModule,
    /// Of the shader's three groups.
    atlas: wgpu::BindGroupLayout,
    uniforms: wgpu::BindGroupLayout,
    source: wgpu::BindGroupLayout,
    sampler: wgpu::Sampler,
    built: Vec<(PipelineKey, wgpu::RenderPipeline)>,
}

impl Pipelines {
    pub fn new(device: &wgpu::Device) -> Self {
        let layout = |visibility, types: &[wgpu::BindingType]| {
            let entry = |(binding, &ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
            let entries: Vec<_> = (0..).zip(types).map(entry).collect();
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
        };
        let texture = |view_dimension| wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: true },
            view_dimension,
            multisampled: false,
        };
        let sampler = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        let uniform = wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: true,
            min_binding_size: None,
        };
        Self {
            device: device.clone(),
            shader: device.create_shader_module(wgpu::include_wgsl!("sprite.wgsl")),
            atlas: layout(ShaderStages::FRAGMENT, &[texture(TextureViewDimension::D2Array), sampler]),
            uniforms: layout(ShaderStages::VERTEX_FRAGMENT, &[uniform, uniform]),
            source: layout(ShaderStages::FRAGMENT, &[texture(TextureViewDimension::D2)]),
            sampler: device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                ..Default::default()
            }),
            built: Vec::new(),
        }
    }

    fn bind<const N: usize>(&self, layout: &wgpu::BindGroupLayout, resources: [BindingResource; N]) -> wgpu::BindGroup {
        let entries: Vec<_> =
            (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
    }

    pub fn bind_atlas(&self, pages: &wgpu::Texture) -> wgpu::BindGroup {
        let dimension = Some(TextureViewDimension::D2Array);
        let pages = pages.create_view(&wgpu::TextureViewDescriptor { dimension, ..Default::default() });
        self.bind(&self.atlas, [BindingResource::TextureView(&pages), BindingResource::Sampler(&self.sampler)])
    }

    /// The group takes two offsets into the buffer: the pass's, and the clip's.
    pub fn bind_uniforms(&self, buffer: &wgpu::Buffer) -> wgpu::BindGroup {
        let size = wgpu::BufferSize::new(UNIFORM_SIZE);
        let slot = BindingResource::Buffer(wgpu::BufferBinding { buffer, offset: 0, size });
        self.bind(&self.uniforms, [slot.clone(), slot])
    }

    pub fn bind_source(&self, target: &wgpu::TextureView) -> wgpu::BindGroup {
        self.bind(&self.source, [BindingResource::TextureView(target)])
    }

    pub fn get(&mut self, key: PipelineKey) -> &wgpu::RenderPipeline {
        let at = self.built.iter().position(|(other, _)| *other == key).unwrap_or_else(|| {
            self.built.push((key, self.build(key)));
            self.built.len() - 1
        });
        &self.built[at].1
    }

    fn build(&self, key: PipelineKey) -> wgpu::RenderPipeline {
        let (vertex, fragment, group_count) = match key.shader {
            Shader::Plain => ("plain_vertex", "plain", 2),
            Shader::Rich => ("rich_vertex", "rich", 3),
            Shader::RichClipped => ("rich_vertex", "rich_clipped", 3),
        };
        let groups = [Some(&self.atlas), Some(&self.uniforms), Some(&self.source)];
        let layout =
            wgpu::PipelineLayoutDescriptor { bind_group_layouts: &groups[..group_count], ..Default::default() };
        let attributes =
            wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x2, 2 => Uint16x4, 3 => Unorm8x4, 4 => Uint16x2];
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("sprites"),
            layout: Some(&self.device.create_pipeline_layout(&layout)),
            vertex: wgpu::VertexState {
                module: &self.shader,
                entry_point: Some(vertex),
                compilation_options: Default::default(),
                buffers: &[Some(wgpu::VertexBufferLayout {
                    array_stride: size_of::<Instance>() as u64,
                    step_mode: wgpu::VertexStepMode::Instance,
                    attributes: &attributes,
                })],
            },
            fragment: Some(wgpu::FragmentState {
                module: &self.shader,
                entry_point: Some(fragment),
                compilation_options: Default::default(),
                targets: &[Some(wgpu::ColorTargetState { blend: Some(blend_state(key.blend)), ..key.format.into() })],
            }),
            primitive: wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::TriangleStrip, ..Default::default() },
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        })
    }
}

/// The source and the target are both premultiplied. A target that is opaque stays so.
fn blend_state(blend: Blend) -> wgpu::BlendState {
    let add = |src_factor, dst_factor| BlendComponent { src_factor, dst_factor, operation: BlendOperation::Add };
    let over = add(BlendFactor::One, BlendFactor::OneMinusSrcAlpha);
    match blend {
        Blend::Normal | Blend::Additive => wgpu::BlendState { color: over, alpha: over },
        // It darkens what is there, and covers nothing more.
        Blend::Multiply => wgpu::BlendState {
            color: add(BlendFactor::Dst, BlendFactor::OneMinusSrcAlpha),
            alpha: add(BlendFactor::Zero, BlendFactor::One),
        },
        Blend::Screen => wgpu::BlendState { color: add(BlendFactor::One, BlendFactor::OneMinusSrc), alpha: over },
    }
}
