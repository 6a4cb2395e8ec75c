//! The sprite shader, with a pipeline for each blend mode and target format that is used.

use wgpu::{BlendComponent, BlendFactor, BlendOperation, ShaderStages};

use crate::draw::Blend;

/// The target's format, the blend mode, and the name of the fragment shader.
pub(super) type Key = (wgpu::TextureFormat, Blend, &'static str);

/// The bytes from one clip's rows to the next. Every GPU allows this alignment.
pub(super) const CLIP_STRIDE: u64 = 256;

pub(super) struct Pipelines {
    rotated_clips: wgpu::BindGroupLayout,
    shader: wgpu::ShaderModule,
    bindings: wgpu::BindGroupLayout,
    sampler: wgpu::Sampler,
    built: Vec<(Key, wgpu::RenderPipeline)>,
}

impl Pipelines {
    pub fn new(device: &wgpu::Device) -> Self {
        let entry = |binding, visibility, ty| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
        let uniform = |has_dynamic_offset| wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset,
            min_binding_size: None,
        };
        let layout =
            |entries| device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries });
        let rotated_clips = [entry(0, ShaderStages::FRAGMENT, uniform(true))];
        let pages = wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: true },
            view_dimension: wgpu::TextureViewDimension::D2Array,
            multisampled: false,
        };
        let entries = [
            entry(0, ShaderStages::VERTEX, uniform(false)),
            entry(1, ShaderStages::FRAGMENT, pages),
            entry(2, ShaderStages::FRAGMENT, wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering)),
        ];
        Self {
            shader: device.create_shader_module(wgpu::include_wgsl!("sprite.wgsl")),
            bindings: layout(&entries),
            rotated_clips: layout(&rotated_clips),
            sampler: device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                ..Default::default()
            }),
            built: Vec::new(),
        }
    }

    pub fn bind(&self, device: &wgpu::Device, to_clip: &wgpu::Buffer, pages: &wgpu::Texture) -> wgpu::BindGroup {
        let dimension = Some(wgpu::TextureViewDimension::D2Array);
        let pages = pages.create_view(&wgpu::TextureViewDescriptor { dimension, ..Default::default() });
        let entries = [
            wgpu::BindGroupEntry { binding: 0, resource: to_clip.as_entire_binding() },
            wgpu::BindGroupEntry { binding: 1, resource: wgpu::BindingResource::TextureView(&pages) },
            wgpu::BindGroupEntry { binding: 2, resource: wgpu::BindingResource::Sampler(&self.sampler) },
        ];
        device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout: &self.bindings, entries: &entries })
    }

    pub fn bind_rotated_clips(&self, device: &wgpu::Device, buffer: &wgpu::Buffer) -> wgpu::BindGroup {
        let resource =
            wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer, offset: 0, size: wgpu::BufferSize::new(128) });
        device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &self.rotated_clips,
            entries: &[wgpu::BindGroupEntry { binding: 0, resource }],
        })
    }

    pub fn get(&mut self, device: &wgpu::Device, key: Key) -> &wgpu::RenderPipeline {
        let at = self.built.iter().position(|(other, _)| *other == key).unwrap_or_else(|| {
            self.built.push((key, self.build(device, key)));
            self.built.len() - 1
        });
        &self.built[at].1
    }

    fn build(&self, device: &wgpu::Device, (format, blend, shader): Key) -> wgpu::RenderPipeline {
        // The source is premultiplied, and the target stays opaque.
        let (src_factor, dst_factor) = match blend {
            Blend::Normal | Blend::Additive => (BlendFactor::One, BlendFactor::OneMinusSrcAlpha),
            Blend::Multiply => (BlendFactor::Dst, BlendFactor::OneMinusSrcAlpha),
            Blend::Screen => (BlendFactor::One, BlendFactor::OneMinusSrc),
        };
        let color = BlendComponent { src_factor, dst_factor, operation: BlendOperation::Add };
        let alpha = BlendComponent { src_factor: BlendFactor::Zero, dst_factor: BlendFactor::One, ..color };
        let groups = [Some(&self.bindings), Some(&self.rotated_clips)];
        let layout = wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &groups[..1 + usize::from(shader == "slanted")],
            ..Default::default()
        };
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("sprites"),
            layout: Some(&device.create_pipeline_layout(&layout)),
            vertex: wgpu::VertexState {
                module: &self.shader,
                entry_point: Some("vertex"),
                compilation_options: Default::default(),
                buffers: &[Some(wgpu::VertexBufferLayout {
                    array_stride: super::STRIDE,
                    step_mode: wgpu::VertexStepMode::Instance,
                    attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x2, 2 => Uint16x4, 3 => Unorm8x4, 4 => Uint16x2],
                })],
            },
            fragment: Some(wgpu::FragmentState {
                module: &self.shader,
                entry_point: Some(shader),
                compilation_options: Default::default(),
                targets: &[Some(wgpu::ColorTargetState { blend: Some(wgpu::BlendState { color, alpha }), ..format.into() })],
            }),
            primitive: wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::TriangleStrip, ..Default::default() },
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        })
    }
}
