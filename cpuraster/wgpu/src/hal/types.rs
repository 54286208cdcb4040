//! The objects that wgpu-core holds.

use std::any::{Any, type_name};
use std::borrow::Borrow;
use std::fmt;
use std::sync::{Arc, Mutex};

use super::wgpu::{hal, wgt};
use crate::command::{Command, Recorder};
use crate::window::Presenter;
use crate::{Options, execute, resource};

#[derive(Clone, Debug)]
pub struct Api;

/// Something of ours, with the traits by which wgpu-core erases its type.
#[derive(Clone)]
pub struct Object<T>(pub T);

pub type Instance = Object<Options>;
pub type Adapter = Object<Options>;
pub type Device = Object<DeviceState>;
pub type Queue = Object<Arc<execute::Queue>>;
pub type CommandEncoder = Object<Recorder>;
pub type CommandBuffer = Object<Arc<[Command]>>;
pub type Fence = Object<execute::Fence>;
pub type Surface = Object<Mutex<SurfaceState>>;
pub type QuerySet = Object<Arc<resource::Memory>>;
pub type Texture = Object<Planes<Arc<resource::Texture>>>;
pub type TextureView = Object<Planes<resource::View>>;
pub type Sampler = Object<texmath::Sampler>;
pub type BindGroupLayout = Object<Vec<wgt::BindGroupLayoutEntry>>;
pub type BindGroup = Object<Arc<resource::BindGroup>>;
pub type ShaderModule = Object<Module>;
pub type RenderPipeline = Object<Arc<resource::RenderPipeline>>;
pub type ComputePipeline = Object<Arc<resource::ComputePipeline>>;
/// For what has no state here, or needs a feature that is not offered.
pub type Empty = Object<()>;

/// Not an [`Object`], since one version has a use for its `Debug`.
pub struct Buffer(pub Arc<resource::Memory>);

/// A texture's or a view's. Depth and stencil are kept apart.
#[derive(Clone)]
pub struct Planes<T> {
    /// The colour or the depth.
    pub main: Option<T>,
    pub stencil: Option<T>,
}

pub struct DeviceState {
    pub queue: Arc<execute::Queue>,
    pub heap: Arc<resource::Heap>,
    pub shaders: resource::Shaders,
}

pub struct Module {
    pub name: String,
    pub naga: hal::NagaShader,
    /// The user's own text, if it is WGSL.
    pub original: Option<Arc<resource::Shader>>,
}

pub struct SurfaceState {
    /// There is none if the window cannot be drawn in.
    pub presenter: Option<Presenter>,
    /// One is enough, since a frame has been shown when `present` returns.
    pub texture: Option<Texture>,
}

impl<T> Planes<T> {
    /// The colour or the depth, or else the stencil.
    pub fn first(&self) -> &T {
        self.main.as_ref().or(self.stencil.as_ref()).expect("there is a plane")
    }

    /// Those that are among the `aspects`.
    pub fn select(&self, aspects: hal::FormatAspects) -> Planes<&T> {
        use hal::FormatAspects as Aspects;
        Planes {
            main: self
                .main
                .as_ref()
                .filter(|_| aspects.intersects(Aspects::COLOR | Aspects::DEPTH)),
            stencil: self.stencil.as_ref().filter(|_| aspects.contains(Aspects::STENCIL)),
        }
    }
}

impl<T> fmt::Debug for Object<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(type_name::<T>())
    }
}

macro_rules! erasable {
    ($([$($generics:tt)*] $Type:ty),*) => {$(
        impl<$($generics)*> hal::DynResource for $Type {
            fn as_any(&self) -> &dyn Any {
                self
            }

            fn as_any_mut(&mut self) -> &mut dyn Any {
                self
            }
        }
    )*};
}

erasable!([T: Send + Sync + 'static] Object<T>, [] Buffer);

impl hal::DynAccelerationStructure for Empty {}
impl hal::DynBindGroup for BindGroup {}
impl hal::DynBindGroupLayout for BindGroupLayout {}
impl hal::DynBuffer for Buffer {}
impl hal::DynCommandBuffer for CommandBuffer {}
impl hal::DynFence for Fence {}
impl hal::DynPipelineCache for Empty {}
impl hal::DynPipelineLayout for Empty {}
impl hal::DynQuerySet for QuerySet {}
impl hal::DynRayTracingPipeline for Empty {}
impl hal::DynRenderPipeline for RenderPipeline {}
impl hal::DynSampler for Sampler {}
impl hal::DynShaderModule for ShaderModule {}
impl hal::DynSurfaceTexture for Texture {}
impl hal::DynTexture for Texture {}
impl hal::DynTextureView for TextureView {}

impl Borrow<dyn hal::DynTexture> for Texture {
    fn borrow(&self) -> &dyn hal::DynTexture {
        self
    }
}

impl hal::Api for Api {
    /// wgpu's list of backends is closed, and programs have no workarounds for this one.
    const VARIANT: wgt::Backend = wgt::Backend::Noop;

    type AccelerationStructure = Empty;
    type Adapter = Adapter;
    type BindGroup = BindGroup;
    type BindGroupLayout = BindGroupLayout;
    type Buffer = Buffer;
    type CommandBuffer = CommandBuffer;
    type CommandEncoder = CommandEncoder;
    type ComputePipeline = ComputePipeline;
    type Device = Device;
    type Fence = Fence;
    type Instance = Instance;
    type PipelineCache = Empty;
    type PipelineLayout = Empty;
    type QuerySet = QuerySet;
    type Queue = Queue;
    type RayTracingPipeline = Empty;
    type RenderPipeline = RenderPipeline;
    type Sampler = Sampler;
    type ShaderModule = ShaderModule;
    type Surface = Surface;
    type SurfaceTexture = Texture;
    type Texture = Texture;
    type TextureView = TextureView;
}

impl From<resource::OutOfMemory> for hal::DeviceError {
    fn from(_: resource::OutOfMemory) -> Self {
        Self::OutOfMemory
    }
}

/// The body of a method that wgpu-core calls only with a feature that is not offered.
pub fn not_offered(feature: &str) -> ! {
    unreachable!("the adapter does not offer {feature}")
}
