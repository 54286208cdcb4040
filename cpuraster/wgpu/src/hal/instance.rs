//! The instance, and its one adapter.

use std::sync::Arc;

use super::types::{Adapter, Api, DeviceState, Instance, Object, Surface};
use super::wgpu::rwh::{RawDisplayHandle, RawWindowHandle};
use super::wgpu::{hal, wgt};
use super::{capabilities, surface, version, wgpu};
use crate::resource::Heap;
use crate::window::Handles;
use crate::{Options, execute};

/// An instance whose only adapter is cpuraster, with the [options of the environment](Options::from_env).
///
/// The adapter's device type is `Cpu`. Its backend is `Noop`, since wgpu has no name for another.
pub fn instance() -> wgpu::Instance {
    instance_with(Options::from_env())
}

/// As [`instance`], with these `options` whatever the environment says.
pub fn instance_with(options: Options) -> wgpu::Instance {
    version::wrap_instance(Object(options))
}

/// Why this adapter lost a `device`, as in `blur.wgsl:12: this loop was stopped at the limit of 100000000 steps`.
/// A shader is called by its label. There is none for a device that is not lost, or is of another adapter.
///
/// wgpu's callback for a lost device takes no message from a backend, so this also goes to the standard
/// error stream.
pub fn loss_message(device: &wgpu::Device) -> Option<String> {
    // SAFETY: Nothing is destroyed through the guard.
    let device = unsafe { device.as_hal::<Api>() }?;
    device.0.queue.loss().map(ToString::to_string)
}

impl hal::Instance for Instance {
    type A = Api;

    unsafe fn init(_: &hal::InstanceDescriptor<'_>) -> Result<Self, hal::InstanceError> {
        Ok(Self(Options::from_env()))
    }

    unsafe fn create_surface(
        &self,
        display: RawDisplayHandle,
        window: RawWindowHandle,
    ) -> Result<Surface, hal::InstanceError> {
        // SAFETY: wgpu keeps the window for as long as the surface, or its caller has promised to.
        Ok(surface::create(unsafe { Handles::new(display, window) }))
    }

    unsafe fn enumerate_adapters(&self, _: Option<&Surface>) -> Vec<hal::ExposedAdapter<Api>> {
        let info = wgt::AdapterInfo {
            name: "cpuraster".into(),
            driver: env!("CARGO_PKG_NAME").into(),
            driver_info: format!("{} ({})", env!("CARGO_PKG_VERSION"), self.0.simd),
            ..wgt::AdapterInfo::new(wgt::DeviceType::Cpu, <Api as hal::Api>::VARIANT)
        };
        vec![hal::ExposedAdapter {
            adapter: self.clone(),
            info,
            features: capabilities::features(),
            capabilities: version::capabilities(capabilities::limits(), capabilities::ALIGNMENTS),
        }]
    }
}

impl hal::Adapter for Adapter {
    type A = Api;

    unsafe fn open(
        &self,
        _: wgt::Features,
        _: &wgt::Limits,
        _: &wgt::MemoryHints,
    ) -> Result<hal::OpenDevice<Api>, hal::DeviceError> {
        // It fails only if the system has no room for more threads.
        let queue = Arc::new(execute::Queue::new(self.0).or(Err(hal::DeviceError::OutOfMemory))?);
        let device = DeviceState {
            queue: queue.clone(),
            heap: Heap::of_machine(),
            shaders: Default::default(),
        };
        Ok(hal::OpenDevice { device: Object(device), queue: Object(queue) })
    }

    unsafe fn texture_format_capabilities(
        &self,
        format: wgt::TextureFormat,
    ) -> hal::TextureFormatCapabilities {
        capabilities::of_format(format)
    }

    unsafe fn surface_capabilities(&self, surface: &Surface) -> Option<hal::SurfaceCapabilities> {
        surface::capabilities(surface)
    }

    unsafe fn get_presentation_timestamp(&self) -> wgt::PresentationTimestamp {
        wgt::PresentationTimestamp::INVALID_TIMESTAMP
    }

    // Commands run one after another, so no use needs a barrier before the next.

    fn get_ordered_buffer_usages(&self) -> wgt::BufferUses {
        wgt::BufferUses::all()
    }

    fn get_ordered_texture_usages(&self) -> wgt::TextureUses {
        wgt::TextureUses::all()
    }
}
