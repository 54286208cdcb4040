//! A device, and short ways to make what the programs need on it.

use std::cell::RefCell;
use std::collections::HashMap;

use cpuraster_wgpu::Options;
use wgpu::util::{BufferInitDescriptor, DeviceExt};
use wgpu::*;

/// What the programs use. A device that lacks one fails the seeds that need it.
pub const FEATURES: Features = Features::ADDRESS_MODE_CLAMP_TO_BORDER
    .union(Features::CLEAR_TEXTURE)
    .union(Features::CLIP_DISTANCES)
    .union(Features::DEPTH32FLOAT_STENCIL8)
    .union(Features::DEPTH_CLIP_CONTROL)
    .union(Features::DUAL_SOURCE_BLENDING)
    .union(Features::FLOAT32_BLENDABLE)
    .union(Features::FLOAT32_FILTERABLE)
    .union(Features::IMMEDIATES)
    .union(Features::INDIRECT_FIRST_INSTANCE)
    .union(Features::POLYGON_MODE_LINE)
    .union(Features::POLYGON_MODE_POINT)
    .union(Features::PRIMITIVE_INDEX)
    .union(Features::RG11B10UFLOAT_RENDERABLE)
    .union(Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES)
    .union(Features::TEXTURE_COMPRESSION_ASTC)
    .union(Features::TEXTURE_COMPRESSION_ASTC_HDR)
    .union(Features::TEXTURE_COMPRESSION_BC)
    .union(Features::TEXTURE_COMPRESSION_ETC2)
    .union(Features::TEXTURE_FORMAT_16BIT_NORM)
    .union(Features::TIMESTAMP_QUERY);

/// The alignment of a dynamic offset under the default limits.
pub const OFFSET_ALIGNMENT: u32 = 256;

pub struct Gpu {
    pub device: Device,
    pub queue: Queue,
    pub is_old_lavapipe: bool,
    /// By source text. Compiling is most of what lavapipe does here.
    kernels: RefCell<HashMap<String, ComputePipeline>>,
}

impl Gpu {
    pub fn cpuraster() -> Self {
        Self::cpuraster_with(Options::from_env())
    }

    pub fn cpuraster_with(options: Options) -> Self {
        let instance = cpuraster_wgpu::v31::instance_with(options);
        Self::new(&pollster::block_on(instance.request_adapter(&Default::default())).unwrap())
    }

    /// The Vulkan driver that has `name` in its adapter's name.
    pub fn driver(name: &str) -> Self {
        let descriptor = InstanceDescriptor {
            backends: Backends::VULKAN,
            ..InstanceDescriptor::new_without_display_handle()
        };
        let adapters =
            pollster::block_on(Instance::new(descriptor).enumerate_adapters(Backends::VULKAN));
        let adapter = adapters.iter().find(|adapter| adapter.get_info().name.contains(name));
        Self::new(
            adapter.unwrap_or_else(|| {
                panic!("no Vulkan adapter is named {name}: see scripts/drivers.sh")
            }),
        )
    }

    fn new(adapter: &Adapter) -> Self {
        let descriptor = DeviceDescriptor {
            required_features: FEATURES & adapter.features(),
            required_limits: Limits { max_immediate_size: 16, ..Limits::default() },
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).unwrap();
        let driver = adapter.get_info().driver_info;
        let mesa =
            driver.strip_prefix("Mesa ").and_then(|version| version[..2].parse::<u32>().ok());
        let is_old_lavapipe = mesa.is_some_and(|major| major < 26);
        Self { device, queue, is_old_lavapipe, kernels: RefCell::default() }
    }

    /// A buffer with every usage but mapping.
    pub fn buffer<T: bytemuck::Pod>(&self, contents: &[T]) -> Buffer {
        let usage = BufferUsages::COPY_SRC
            | BufferUsages::COPY_DST
            | BufferUsages::INDEX
            | BufferUsages::VERTEX
            | BufferUsages::UNIFORM
            | BufferUsages::STORAGE
            | BufferUsages::INDIRECT
            | BufferUsages::QUERY_RESOLVE;
        let contents = bytemuck::cast_slice(contents);
        self.device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage })
    }

    pub fn zeroed(&self, words: u32) -> Buffer {
        self.buffer(&vec![0_u32; words as usize])
    }

    /// A module of `source`, which may call the functions of `hash.wgsl`.
    pub fn shader(&self, source: &str) -> ShaderModule {
        let source = ShaderSource::Wgsl(format!("{source}\n{}", include_str!("hash.wgsl")).into());
        self.device
            .create_shader_module(ShaderModuleDescriptor { label: Some("test.wgsl"), source })
    }

    /// A compute pipeline with the layout that `source` implies.
    pub fn kernel(&self, source: &str) -> ComputePipeline {
        let mut kernels = self.kernels.borrow_mut();
        kernels
            .entry(source.to_owned())
            .or_insert_with(|| self.compute_pipeline(&self.shader(source), None))
            .clone()
    }

    pub fn compute_pipeline(
        &self,
        module: &ShaderModule,
        layout: Option<&PipelineLayout>,
    ) -> ComputePipeline {
        self.device.create_compute_pipeline(&ComputePipelineDescriptor {
            label: None,
            layout,
            module,
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        })
    }

    /// Binds `resources` at 0, 1, 2 and so on.
    pub fn bind_group(&self, layout: &BindGroupLayout, resources: &[BindingResource]) -> BindGroup {
        let entry = |(binding, resource)| BindGroupEntry { binding, resource };
        let entries: Vec<_> = (0..).zip(resources.iter().cloned()).map(entry).collect();
        self.device.create_bind_group(&BindGroupDescriptor {
            label: None,
            layout,
            entries: &entries,
        })
    }

    /// The layouts of a pipeline with one group, of these bindings in order, and a `vec4u` of immediates.
    pub fn layouts(
        &self,
        bindings: &[(ShaderStages, BindingType)],
    ) -> (BindGroupLayout, PipelineLayout) {
        let entry = |(binding, &(visibility, ty))| BindGroupLayoutEntry {
            binding,
            visibility,
            ty,
            count: None,
        };
        let entries: Vec<_> = (0..).zip(bindings).map(entry).collect();
        let group = self.device.create_bind_group_layout(&BindGroupLayoutDescriptor {
            label: None,
            entries: &entries,
        });
        let descriptor = PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts: &[Some(&group)],
            immediate_size: 16,
        };
        let pipeline = self.device.create_pipeline_layout(&descriptor);
        (group, pipeline)
    }

    /// Runs one workgroup of `source`, with these `resources` in its one group.
    pub fn dispatch(&self, source: &str, resources: &[BindingResource]) {
        self.run(&self.kernel(source), resources);
    }

    pub fn run(&self, kernel: &ComputePipeline, resources: &[BindingResource]) {
        self.submit(|encoder| {
            let mut pass = encoder.begin_compute_pass(&Default::default());
            pass.set_pipeline(kernel);
            pass.set_bind_group(
                0,
                &self.bind_group(&kernel.get_bind_group_layout(0), resources),
                &[],
            );
            pass.dispatch_workgroups(1, 1, 1);
        });
    }

    pub fn submit(&self, record: impl FnOnce(&mut CommandEncoder)) {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        record(&mut encoder);
        self.queue.submit([encoder.finish()]);
    }
}

/// A 2D texture of one level, which can be drawn to and read.
pub fn target(
    format: TextureFormat,
    [width, height]: [u32; 2],
    sample_count: u32,
) -> TextureDescriptor<'static> {
    TextureDescriptor {
        label: None,
        size: Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count,
        dimension: TextureDimension::D2,
        format,
        usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
        texture_binding_view_dimension: None,
    }
}

/// A 2D view of one layer of one level.
pub fn subresource(level: u32, layer: u32) -> TextureViewDescriptor<'static> {
    TextureViewDescriptor {
        dimension: Some(TextureViewDimension::D2),
        base_mip_level: level,
        mip_level_count: Some(1),
        base_array_layer: layer,
        array_layer_count: Some(1),
        ..Default::default()
    }
}

/// A pipeline of the only two entry points in `module`, with the default state.
pub fn pipeline<'a>(
    module: &'a ShaderModule,
    targets: &'a [Option<ColorTargetState>],
) -> RenderPipelineDescriptor<'a> {
    RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[],
        },
        primitive: PrimitiveState::default(),
        depth_stencil: None,
        multisample: MultisampleState::default(),
        fragment: Some(FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets,
        }),
        multiview_mask: None,
        cache: None,
    }
}

/// A pass that draws over what `view` holds.
pub fn pass_over<'a>(encoder: &'a mut CommandEncoder, view: &TextureView) -> RenderPass<'a> {
    let ops = Operations { load: LoadOp::Load, store: StoreOp::Store };
    let attachment =
        RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops };
    encoder.begin_render_pass(&RenderPassDescriptor {
        color_attachments: &[Some(attachment)],
        ..Default::default()
    })
}

pub fn buffer_binding(ty: BufferBindingType, has_dynamic_offset: bool) -> BindingType {
    BindingType::Buffer { ty, has_dynamic_offset, min_binding_size: None }
}

/// The first `size` bytes of `buffer`, for a dynamic offset to move.
pub fn window(buffer: &Buffer, size: u64) -> BindingResource<'_> {
    BindingResource::Buffer(BufferBinding {
        buffer,
        offset: 0,
        size: Some(size.try_into().unwrap()),
    })
}
