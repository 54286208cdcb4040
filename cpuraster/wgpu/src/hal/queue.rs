//! Submitting and presenting. Both are finished when they return.

use super::surface;
use super::types::{Api, CommandBuffer, Fence, Queue, Surface, Texture};
use super::wgpu::hal;

impl hal::Queue for Queue {
    type A = Api;

    unsafe fn submit(
        &self,
        buffers: &[&CommandBuffer],
        _: &[&Texture],
        (fence, value): (&Fence, hal::FenceValue),
    ) -> Result<(), hal::DeviceError> {
        let result = self.0.submit(buffers.iter().map(|buffer| buffer.0.clone()).collect());
        fence.0.signal(value);
        result.map_err(|loss| {
            eprintln!("cpuraster: the device is lost: {loss}");
            hal::DeviceError::Lost
        })
    }

    by_version! {
        30 => {
            unsafe fn present(&self, surface: &Surface, texture: Texture) -> Result<(), hal::SurfaceError> {
                surface::present(surface, &texture)
            }
        }
        31 => {
            unsafe fn present(
                &self,
                surface: &Surface,
                texture: Texture,
                _damage: &[super::wgpu::wgt::Rect<u32>],
            ) -> Result<(), hal::SurfaceError> {
                surface::present(surface, &texture)
            }
        }
    }

    unsafe fn wait_for_idle(&self) -> Result<(), hal::DeviceError> {
        Ok(())
    }

    unsafe fn get_timestamp_period(&self) -> f32 {
        1.0
    }
}
