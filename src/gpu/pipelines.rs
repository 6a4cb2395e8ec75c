//! The shaders, with a pipeline for each way in which one is used.

use std::collections::HashMap;
use std::pin::Pin;
use std::rc::{Rc, Weak};
use std::task::{Context, Poll, Waker};

use wgpu::{BindingResource, BlendComponent, BlendFactor, BlendOperation, ShaderStages, TextureViewDimension};

use crate::base::report::report;
use crate::draw::{Blend, Instance, Program, shaders};

/// The bytes that are bound of one pass's uniforms, or one clip's.
const UNIFORM_SIZE: u64 = 128;

/// The ways of `sprite.wgsl`, from the cheapest; and that of `paint.wgsl`.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Shader {
    Plain,
    Rich,
    Full,
    Painted,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct PipelineKey {
    pub format: wgpu::TextureFormat,
    pub blend: Blend,
    /// Whether what is erased is left black, and not clear.
    pub erases_to_black: bool,
    pub shader: Shader,
}

/// A shader, with the pipelines that have been made of it.
struct Module {
    shader: wgpu::ShaderModule,
    built: Vec<(PipelineKey, wgpu::RenderPipeline)>,
}

type Verdict = Pin<Box<dyn Future<Output = Option<wgpu::Error>>>>;

/// A shader that the driver may refuse.
struct ProgramModule {
    program: Weak<Program>,
    module: Module,
    /// What the driver has still to say of the last pipeline. Only a browser takes its time.
    verdicts: Vec<Verdict>,
    is_refused: bool,
}

pub(super) struct Pipelines {
    layouts: Layouts,
    sampler: wgpu::Sampler,
    sprites: Module,
    /// For instances with records and no material.
    painted: Option<Module>,
    /// By the program's id.
    programs: HashMap<u64, ProgramModule>,
}

/// Of the shaders' groups. The last is that of two.
struct Layouts {
    device: wgpu::Device,
    atlas: wgpu::BindGroupLayout,
    uniforms: wgpu::BindGroupLayout,
    source: wgpu::BindGroupLayout,
}

impl Module {
    fn new(source: &str, device: &wgpu::Device) -> Self {
        let descriptor = wgpu::ShaderModuleDescriptor { label: None, source: wgpu::ShaderSource::Wgsl(source.into()) };
        Self { shader: device.create_shader_module(descriptor), built: Vec::new() }
    }

    fn place(&self, key: PipelineKey) -> Option<usize> {
        self.built.iter().position(|(other, _)| *other == key)
    }

    fn get(&mut self, key: PipelineKey, layouts: &Layouts) -> &wgpu::RenderPipeline {
        let place = self.place(key).unwrap_or_else(|| {
            self.built.push((key, layouts.build(&self.shader, key)));
            self.built.len() - 1
        });
        &self.built[place].1
    }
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
        let records = wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Uint,
            view_dimension: TextureViewDimension::D2,
            multisampled: false,
        };
        Self {
            layouts: Layouts {
                device: device.clone(),
                atlas: layout(
                    ShaderStages::VERTEX_FRAGMENT,
                    &[texture(TextureViewDimension::D2Array), sampler, records],
                ),
                uniforms: layout(ShaderStages::VERTEX_FRAGMENT, &[uniform, uniform]),
                source: layout(ShaderStages::FRAGMENT, &[texture(TextureViewDimension::D2)]),
            },
            sampler: device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                ..Default::default()
            }),
            sprites: Module::new(shaders::SPRITES, device),
            painted: None,
            programs: HashMap::new(),
        }
    }

    fn bind<const N: usize>(&self, layout: &wgpu::BindGroupLayout, resources: [BindingResource; N]) -> wgpu::BindGroup {
        let entries: Vec<_> =
            (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
        self.layouts.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
    }

    pub fn bind_atlas(&self, pages: &wgpu::Texture, records: &wgpu::Texture) -> wgpu::BindGroup {
        let dimension = Some(TextureViewDimension::D2Array);
        let pages = pages.create_view(&wgpu::TextureViewDescriptor { dimension, ..Default::default() });
        let records = records.create_view(&Default::default());
        let [pages, records] = [&pages, &records].map(BindingResource::TextureView);
        self.bind(&self.layouts.atlas, [pages, BindingResource::Sampler(&self.sampler), records])
    }

    /// The group takes two offsets into the buffer: the pass's, and the clip's.
    pub fn bind_uniforms(&self, buffer: &wgpu::Buffer) -> wgpu::BindGroup {
        let size = wgpu::BufferSize::new(UNIFORM_SIZE);
        let slot = BindingResource::Buffer(wgpu::BufferBinding { buffer, offset: 0, size });
        self.bind(&self.layouts.uniforms, [slot.clone(), slot])
    }

    pub fn bind_source(&self, target: &wgpu::TextureView) -> wgpu::BindGroup {
        self.bind(&self.layouts.source, [BindingResource::TextureView(target)])
    }

    /// Returns `None` while the driver is making up its mind about a program. One that it refuses is left out.
    pub fn get(&mut self, key: PipelineKey, program: Option<&Rc<Program>>) -> Option<&wgpu::RenderPipeline> {
        if let Some(program) = program
            && self.try_program(key, program)?
        {
            return Some(self.programs.get_mut(&program.id)?.module.get(key, &self.layouts));
        }
        let module = match key.shader {
            Shader::Painted => {
                self.painted.get_or_insert_with(|| Module::new(&shaders::painted(), &self.layouts.device))
            }
            _ => &mut self.sprites,
        };
        Some(module.get(key, &self.layouts))
    }

    /// Builds a program's pipeline if need be, and returns whether it can be used, once that is known.
    fn try_program(&mut self, key: PipelineKey, program: &Rc<Program>) -> Option<bool> {
        let device = &self.layouts.device;
        if self.programs.get(&program.id).is_none_or(|known| !known.is_refused && known.module.place(key).is_none()) {
            self.programs.retain(|_, other| other.program.strong_count() > 0);
            let [outer, inner] = [wgpu::ErrorFilter::Validation, wgpu::ErrorFilter::Internal]
                .map(|filter| device.push_error_scope(filter));
            let entry = self.programs.entry(program.id).or_insert_with(|| ProgramModule {
                program: Rc::downgrade(program),
                module: Module::new(&program.compiled.source, device),
                verdicts: Vec::new(),
                is_refused: false,
            });
            entry.module.get(key, &self.layouts);
            entry.verdicts.extend([inner, outer].map(|scope| -> Verdict { Box::pin(scope.pop()) }));
        }
        let entry = self.programs.get_mut(&program.id)?;
        while let Some(verdict) = entry.verdicts.last_mut() {
            let Poll::Ready(error) = verdict.as_mut().poll(&mut Context::from_waker(Waker::noop())) else {
                return None;
            };
            entry.verdicts.pop();
            if let Some(error) = error
                && !std::mem::replace(&mut entry.is_refused, true)
            {
                report(format_args!("the graphics driver refused {}: {error}", program.name));
                program.refuse();
            }
        }
        Some(!entry.is_refused)
    }
}

impl Layouts {
    fn build(&self, shader: &wgpu::ShaderModule, key: PipelineKey) -> wgpu::RenderPipeline {
        let (vertex, fragment, group_count) = match key.shader {
            Shader::Plain => ("plain_vertex", "plain", 2),
            Shader::Rich => ("rich_vertex", "rich", 3),
            Shader::Full => ("full_vertex", "full", 3),
            Shader::Painted => ("mp_vertex", "mp_fragment", 4),
        };
        let groups = [Some(&self.atlas), Some(&self.uniforms), Some(&self.source), Some(&self.source)];
        let layout =
            wgpu::PipelineLayoutDescriptor { bind_group_layouts: &groups[..group_count], ..Default::default() };
        let attributes =
            wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x2, 2 => Uint16x4, 3 => Unorm8x4, 4 => Uint32];
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("sprites"),
            layout: Some(&self.device.create_pipeline_layout(&layout)),
            vertex: wgpu::VertexState {
                module: shader,
                entry_point: Some(vertex),
                compilation_options: Default::default(),
                buffers: &[Some(wgpu::VertexBufferLayout {
                    array_stride: size_of::<Instance>() as u64,
                    step_mode: wgpu::VertexStepMode::Instance,
                    attributes: &attributes,
                })],
            },
            fragment: Some(wgpu::FragmentState {
                module: shader,
                entry_point: Some(fragment),
                compilation_options: Default::default(),
                targets: &[Some(wgpu::ColorTargetState { blend: Some(blend_state(key)), ..key.format.into() })],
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
fn blend_state(key: PipelineKey) -> wgpu::BlendState {
    let add = |src_factor, dst_factor| BlendComponent { src_factor, dst_factor, operation: BlendOperation::Add };
    let over = add(BlendFactor::One, BlendFactor::OneMinusSrcAlpha);
    let cut = add(BlendFactor::Zero, BlendFactor::OneMinusSrcAlpha);
    let sum = add(BlendFactor::One, BlendFactor::One);
    match key.blend {
        Blend::Normal => wgpu::BlendState { color: over, alpha: over },
        Blend::Additive => wgpu::BlendState { color: sum, alpha: sum },
        Blend::Erase => wgpu::BlendState { color: cut, alpha: if key.erases_to_black { over } else { cut } },
        // It darkens what is there, and covers nothing more.
        Blend::Multiply => wgpu::BlendState {
            color: add(BlendFactor::Dst, BlendFactor::OneMinusSrcAlpha),
            alpha: add(BlendFactor::Zero, BlendFactor::One),
        },
        Blend::Screen => wgpu::BlendState { color: add(BlendFactor::One, BlendFactor::OneMinusSrc), alpha: over },
    }
}
