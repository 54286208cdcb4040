//! Choosing among the machine's adapters and cpuraster's own.

use cpuraster_wgpu::Options;
use gpurender::{Gpu, GpuError, wgpu};

/// The name of cpuraster's adapter. It is never chosen by a part of that, or for want of another.
pub const CPURASTER: &str = "cpuraster";

/// As [`Gpu::candidates`], but cpuraster's adapter, with these `options`, if that is named.
pub fn candidates(wanted: Option<&str>, options: Options) -> Result<Vec<wgpu::Adapter>, GpuError> {
    let from_environment = std::env::var("WGPU_ADAPTER_NAME").unwrap_or_default();
    if wanted.unwrap_or(&from_environment).eq_ignore_ascii_case(CPURASTER) {
        return Ok(vec![cpuraster(options)]);
    }
    Gpu::candidates(wanted).map_err(|mut error| {
        if let GpuError::NoMatch { available, .. } = &mut error {
            available.push(CPURASTER.into());
        }
        error
    })
}

pub fn cpuraster(options: Options) -> wgpu::Adapter {
    let instance = cpuraster_wgpu::v31::instance_with(options);
    pollster::block_on(instance.request_adapter(&Default::default())).expect("it always has one")
}
