//! One description of a dispatch, which either side runs.

use std::sync::LazyLock;

use cpuraster::Dispatcher;
use cpuraster::wgsl::{Binding, Bindings, ComputeShader, StorageTexture};
use gpurender::Gpu;
use gpurender::wgpu::util::{BufferInitDescriptor, DeviceExt, TextureDataOrder};
use gpurender::wgpu::{self, BindingResource, BufferUsages, Features, TextureUsages};
use texmath::{AnyTexture, Sampler, ViewDimension};

pub type Device = (wgpu::Device, wgpu::Queue);

static BEST: LazyLock<Device> = LazyLock::new(|| open(&Gpu::candidates(None).unwrap()[0]));

/// With more features than the harness asks for.
pub fn open(adapter: &wgpu::Adapter) -> Device {
    let wanted = Features::SHADER_F16 | Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES;
    let descriptor = wgpu::DeviceDescriptor {
        required_features: adapter.features() & wanted,
        required_limits: adapter.limits(),
        ..Default::default()
    };
    pollster::block_on(adapter.request_device(&descriptor)).unwrap()
}

#[derive(Clone)]
pub enum Data {
    Buffer(Vec<u8>),
    Texture(AnyTexture),
    Sampler(Sampler),
    /// A storage texture that starts as this one. Its rows are a multiple of 256 bytes.
    Image(AnyTexture),
}

impl Data {
    pub fn of(words: &[impl bytemuck::NoUninit]) -> Self {
        Self::Buffer(bytemuck::cast_slice(words).to_vec())
    }

    fn bytes(&self) -> Vec<u8> {
        match self {
            Self::Buffer(bytes) => bytes.clone(),
            Self::Image(image) => image.level_bytes(0),
            _ => Vec::new(),
        }
    }
}

pub struct Job {
    /// With an entry point `main`, which uses all of the `data`.
    pub text: String,
    pub workgroups: [u32; 3],
    /// Group 0, from binding 0.
    pub data: Vec<Data>,
}

/// What each buffer and storage texture holds after a dispatch.
pub type Outcome = Vec<Vec<u8>>;

impl Job {
    /// The CPU's outcome comes first.
    pub fn on_both(&self) -> [Outcome; 2] {
        [self.on_cpu(Dispatcher::default()), self.on_gpu()]
    }

    pub fn on_cpu(&self, dispatcher: Dispatcher) -> Outcome {
        let shader = ComputeShader::new("test.wgsl", &self.text, "main");
        let shader = shader.unwrap_or_else(|error| panic!("{error}\n{}", self.text));
        let (mut bytes, mut bindings): (Vec<_>, _) =
            (self.data.iter().map(Data::bytes).collect(), Bindings::default());
        for ((binding, data), bytes) in (0..).zip(&self.data).zip(&mut bytes) {
            let contents: Binding = match data {
                Data::Buffer(_) => bytes.as_mut_slice().into(),
                Data::Texture(texture) => texture.clone().into(),
                Data::Sampler(sampler) => (*sampler).into(),
                Data::Image(it) => {
                    StorageTexture { format: it.format(), extent: it.extent(), bytes }.into()
                }
            };
            bindings = bindings.with(0, binding, contents);
        }
        dispatcher.dispatch(&shader, &mut bindings, self.workgroups).unwrap();
        bytes
    }

    pub fn on_gpu(&self) -> Outcome {
        let (uploads, dispatch) = self.prepare(&BEST);
        dispatch();
        let read = |(it, data): (&Upload, &Data)| it.read(&BEST, data.bytes().len() as u64);
        uploads.iter().zip(&self.data).map(read).collect()
    }

    /// Its data on a device, and what runs it there to its end.
    pub fn prepare(&self, on: &Device) -> (Vec<Upload>, impl Fn()) {
        let (device, source) = (&on.0, wgpu::ShaderSource::Wgsl(self.text.as_str().into()));
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: None,
            module: &device
                .create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
            entry_point: Some("main"),
            compilation_options: Default::default(),
            cache: None,
        });
        let uploads: Vec<_> = self.data.iter().map(|data| Upload::new(on, data)).collect();
        let entries = (0..)
            .zip(&uploads)
            .map(|(binding, it)| wgpu::BindGroupEntry { binding, resource: it.binding() });
        let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries: &Vec::from_iter(entries),
        });
        let [x, y, z] = self.workgroups;
        let dispatch = move || {
            submit(on, |encoder| {
                let mut pass = encoder.begin_compute_pass(&Default::default());
                pass.set_pipeline(&pipeline);
                pass.set_bind_group(0, &group, &[]);
                pass.dispatch_workgroups(x, y, z);
            });
        };
        (uploads, dispatch)
    }
}

fn submit((device, queue): &Device, encode: impl FnOnce(&mut wgpu::CommandEncoder)) {
    let mut encoder = device.create_command_encoder(&Default::default());
    encode(&mut encoder);
    queue.submit([encoder.finish()]);
    device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
}

pub enum Upload {
    Buffer(wgpu::Buffer),
    Texture(wgpu::TextureView),
    Sampler(wgpu::Sampler),
}

impl Upload {
    fn new((device, queue): &Device, data: &Data) -> Self {
        let (texture, usage) = match data {
            Data::Buffer(contents) => {
                let usage = BufferUsages::STORAGE | BufferUsages::UNIFORM | BufferUsages::COPY_SRC;
                return Self::Buffer(device.create_buffer_init(&BufferInitDescriptor {
                    label: None,
                    contents,
                    usage,
                }));
            }
            Data::Sampler(sampler) => {
                return Self::Sampler(device.create_sampler(&(*sampler).into()));
            }
            Data::Texture(texture) => (texture, TextureUsages::TEXTURE_BINDING),
            Data::Image(image) => (image, TextureUsages::STORAGE_BINDING | TextureUsages::COPY_SRC),
        };
        let view_dimension = match texture.dimension() {
            ViewDimension::D1 => wgpu::TextureViewDimension::D1,
            other => other.into(),
        };
        let [width, height, depth_or_array_layers] = texture.extent().into();
        let descriptor = wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers },
            mip_level_count: texture.level_count(),
            sample_count: 1,
            dimension: view_dimension.compatible_texture_dimension(),
            format: texture.format().try_into().unwrap(),
            usage,
            view_formats: &[],
            texture_binding_view_dimension: Some(view_dimension),
        };
        let bytes: Vec<_> =
            (0..texture.level_count()).flat_map(|level| texture.level_bytes(level)).collect();
        let texture =
            device.create_texture_with_data(queue, &descriptor, TextureDataOrder::MipMajor, &bytes);
        let view =
            wgpu::TextureViewDescriptor { dimension: Some(view_dimension), ..Default::default() };
        Self::Texture(texture.create_view(&view))
    }

    fn binding(&self) -> BindingResource<'_> {
        match self {
            Self::Buffer(buffer) => buffer.as_entire_binding(),
            Self::Texture(view) => BindingResource::TextureView(view),
            Self::Sampler(sampler) => BindingResource::Sampler(sampler),
        }
    }

    fn read(&self, on: &Device, size: u64) -> Vec<u8> {
        if size == 0 {
            return Vec::new();
        }
        let usage = BufferUsages::MAP_READ | BufferUsages::COPY_DST;
        let buffer = &on.0.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        });
        submit(on, |encoder| match self {
            Self::Buffer(source) => encoder.copy_buffer_to_buffer(source, 0, buffer, 0, size),
            Self::Texture(view) => {
                let (texture, extent) = (view.texture(), view.texture().size());
                let layout = wgpu::TexelCopyBufferLayout {
                    offset: 0,
                    bytes_per_row: Some(size as u32 / extent.height / extent.depth_or_array_layers),
                    rows_per_image: Some(extent.height),
                };
                encoder.copy_texture_to_buffer(
                    texture.as_image_copy(),
                    wgpu::TexelCopyBufferInfo { buffer, layout },
                    extent,
                );
            }
            Self::Sampler(_) => {}
        });
        let (sender, mapped) = std::sync::mpsc::channel();
        buffer.map_async(wgpu::MapMode::Read, .., move |result| sender.send(result).unwrap());
        submit(on, |_| {});
        mapped.recv().unwrap().unwrap();
        buffer.get_mapped_range(..).unwrap().to_vec()
    }
}

/// Asserts that each `f32` of the CPU's is within `tolerance` of the adapter's.
pub fn assert_close([cpu, gpu]: [&[u8]; 2], tolerance: f32, what: &str) {
    let [cpu, gpu] = [cpu, gpu].map(bytemuck::pod_collect_to_vec::<_, f32>);
    for (index, (a, b)) in cpu.into_iter().zip(gpu).enumerate() {
        assert!(
            (a - b).abs() <= tolerance,
            "{what}: number {index} is {a} on the CPU, and {b} on the adapter"
        );
    }
}
