//! Choosing an adapter and opening it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock};

use pollster::block_on;
use wgpu::{AdapterInfo, Backend, DeviceType};

use crate::GpuError;
use crate::suballocation::Suballocator;

/// What texmath's formats and samplers can use, where the adapter has it.
const TEXTURE_FEATURES: wgpu::Features = wgpu::Features::TEXTURE_FORMAT_16BIT_NORM
    .union(wgpu::Features::FLOAT32_FILTERABLE)
    .union(wgpu::Features::DEPTH32FLOAT_STENCIL8)
    .union(wgpu::Features::TEXTURE_COMPRESSION_BC)
    .union(wgpu::Features::TEXTURE_COMPRESSION_BC_SLICED_3D)
    .union(wgpu::Features::TEXTURE_COMPRESSION_ETC2)
    .union(wgpu::Features::TEXTURE_COMPRESSION_ASTC)
    .union(wgpu::Features::TEXTURE_COMPRESSION_ASTC_SLICED_3D)
    .union(wgpu::Features::TEXTURE_COMPRESSION_ASTC_HDR)
    .union(wgpu::Features::ADDRESS_MODE_CLAMP_TO_BORDER);

/// An open adapter.
#[derive(Clone, Debug)]
pub struct Gpu {
    /// The device, with all of the adapter's limits.
    pub device: wgpu::Device,
    /// Its queue.
    pub queue: wgpu::Queue,
    /// What the adapter says of itself.
    pub info: AdapterInfo,
    /// Why the device was lost, once it has been.
    loss: Arc<OnceLock<String>>,
    pub(crate) suballocator: Arc<Suballocator>,
}

impl Gpu {
    /// Opens the best adapter: hardware before software, and anything before GL.
    ///
    /// With `wanted`, or else `WGPU_ADAPTER_NAME`, it takes the best one whose
    /// [description](Self::describe) holds that text, in any case. `WGPU_BACKEND` limits the backends.
    pub fn open(wanted: Option<&str>) -> Result<Self, GpuError> {
        Self::on(&Self::candidates(wanted)?[0])
    }

    /// The adapters that [`open`](Self::open) chooses among, from the best. There is at least one.
    pub fn candidates(wanted: Option<&str>) -> Result<Vec<wgpu::Adapter>, GpuError> {
        let options = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
        let backends = options.backends;
        let mut adapters = block_on(wgpu::Instance::new(options).enumerate_adapters(backends));
        if adapters.is_empty() {
            return Err(GpuError::NoAdapter { restriction: restriction() });
        }
        adapters.sort_by_key(|adapter| rank(&adapter.get_info()));

        let from_environment = std::env::var("WGPU_ADAPTER_NAME").unwrap_or_default();
        let wanted = wanted.unwrap_or(&from_environment);
        let available = adapters.iter().map(|each| describe(&each.get_info())).collect();
        adapters
            .retain(|it| describe(&it.get_info()).to_lowercase().contains(&wanted.to_lowercase()));
        if adapters.is_empty() {
            return Err(GpuError::NoMatch { wanted: wanted.to_owned(), available });
        }
        Ok(adapters)
    }

    /// Opens this adapter.
    pub fn on(adapter: &wgpu::Adapter) -> Result<Self, GpuError> {
        let descriptor = wgpu::DeviceDescriptor {
            required_features: adapter.features() & TEXTURE_FEATURES,
            required_limits: adapter.limits(),
            ..Default::default()
        };
        let (device, queue) =
            block_on(adapter.request_device(&descriptor)).map_err(GpuError::device)?;
        let loss = Arc::new(OnceLock::new());
        let noted = Arc::clone(&loss);
        device.set_device_lost_callback(move |reason, message| {
            _ = noted.set(if message.is_empty() { format!("{reason:?}") } else { message });
        });
        Ok(Self { device, queue, info: adapter.get_info(), loss, suballocator: Arc::default() })
    }

    /// The adapter's name, backend and driver, on one line.
    pub fn describe(&self) -> String {
        describe(&self.info)
    }

    /// The driver's name and version.
    pub fn driver(&self) -> String {
        driver(&self.info)
    }

    /// Whether the adapter is a program on the CPU.
    pub fn is_software(&self) -> bool {
        self.info.device_type == DeviceType::Cpu
    }

    pub(crate) fn is_swiftshader(&self) -> bool {
        const GOOGLE: u32 = 0x1ae0;
        self.is_software() && self.info.vendor == GOOGLE
    }

    /// Waits until all submitted work is done.
    pub fn wait(&self) -> Result<(), GpuError> {
        // wgpu has no error for a device that is lost during the wait: it panics.
        let poll = AssertUnwindSafe(|| self.device.poll(wgpu::PollType::wait_indefinitely()));
        let polled = catch_unwind(poll);
        self.check_loss()?;
        let polled =
            polled.map_err(|_| GpuError::Lost("it failed while it was waited for".into()))?;
        polled.map(drop).map_err(GpuError::device)
    }

    fn check_loss(&self) -> Result<(), GpuError> {
        self.loss.get().map_or(Ok(()), |why| Err(GpuError::Lost(why.clone())))
    }

    /// Runs `work`, and returns the errors that wgpu reports meanwhile, which would otherwise panic.
    pub fn checked<T>(&self, work: impl FnOnce() -> Result<T, GpuError>) -> Result<T, GpuError> {
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
        self.check_loss()?;
        let scopes =
            [Validation, Internal, OutOfMemory].map(|kind| self.device.push_error_scope(kind));
        let mut result = work();
        for scope in scopes.into_iter().rev() {
            if let Some(error) = block_on(scope.pop()) {
                result = Err(GpuError::device(error));
            }
        }
        // A loss is the cause of any other error, and only a wait reports it.
        if result.is_err() {
            self.wait()?;
        }
        self.check_loss().and(result)
    }
}

fn rank(info: &AdapterInfo) -> (u8, bool) {
    let kind = match info.device_type {
        DeviceType::DiscreteGpu => 0,
        DeviceType::IntegratedGpu => 1,
        DeviceType::VirtualGpu | DeviceType::Other => 2,
        DeviceType::Cpu => 3,
    };
    (kind, info.backend == Backend::Gl)
}

fn driver(info: &AdapterInfo) -> String {
    format!("{} {}", info.driver, info.driver_info).trim().to_owned()
}

fn describe(info: &AdapterInfo) -> String {
    // Mesa's software Vulkan driver is known as lavapipe, but calls itself llvmpipe.
    let is_lavapipe = info.backend == Backend::Vulkan && info.name.starts_with("llvmpipe");
    let alias = if is_lavapipe { "lavapipe: " } else { "" };
    // An adapter from outside wgpu has no backend to name.
    let backend =
        if info.backend == Backend::Noop { String::new() } else { format!(" on {}", info.backend) };
    format!("{alias}{}{backend}, {}", info.name, driver(info))
}

fn restriction() -> Option<String> {
    let settings: Vec<_> = ["WGPU_BACKEND", "VK_ICD_FILENAMES", "VK_DRIVER_FILES"]
        .into_iter()
        .filter_map(|name| Some(format!("{name}={}", std::env::var(name).ok()?)))
        .collect();
    (!settings.is_empty()).then(|| settings.join(" and "))
}
