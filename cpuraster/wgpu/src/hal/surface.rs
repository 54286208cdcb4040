//! A window's surface.

use std::sync::{MutexGuard, PoisonError};
use std::time::Duration;

use texmath::glam::UVec3;

use super::textures;
use super::types::{Api, Device, Fence, Object, Surface, SurfaceState, Texture};
use super::wgpu::{hal, wgt};
use crate::resource::Extent;
use crate::window::{Handles, Presenter};

/// A backend outside wgpu-hal cannot make the error for a window that it cannot use.
/// Such a surface has no capabilities instead.
pub fn create(handles: Handles) -> Surface {
    let presenter = Presenter::new(handles)
        .inspect_err(|error| eprintln!("cpuraster: cannot draw in this window: {error}"));
    Object(SurfaceState { presenter: presenter.ok(), texture: None }.into())
}

pub fn capabilities(surface: &Surface) -> Option<hal::SurfaceCapabilities> {
    use wgt::TextureFormat::{Bgra8Unorm, Bgra8UnormSrgb, Rgba8Unorm, Rgba8UnormSrgb};
    use wgt::TextureUses as Uses;
    lock(surface).presenter.as_ref()?;
    let color_spaces = wgt::SurfaceColorSpaces::SRGB;
    let formats = [Bgra8UnormSrgb, Rgba8UnormSrgb, Bgra8Unorm, Rgba8Unorm];
    Some(hal::SurfaceCapabilities {
        formats: formats
            .map(|format| wgt::SurfaceFormatCapabilities { format, color_spaces })
            .into(),
        maximum_frame_latency: 1..=1,
        current_extent: None,
        usage: Uses::COLOR_TARGET | Uses::COPY_SRC | Uses::COPY_DST | Uses::RESOURCE,
        // Nothing waits for the display, but programs take the first of these for granted.
        present_modes: vec![wgt::PresentMode::Fifo, wgt::PresentMode::Immediate],
        composite_alpha_modes: vec![wgt::CompositeAlphaMode::Opaque],
    })
}

pub fn present(surface: &Surface, texture: &Texture) -> Result<(), hal::SurfaceError> {
    let mut state = lock(surface);
    let presenter = state.presenter.as_mut().ok_or(hal::SurfaceError::Lost)?;
    presenter.present(texture.0.first()).or(Err(hal::SurfaceError::Lost))
}

fn lock(surface: &Surface) -> MutexGuard<'_, SurfaceState> {
    surface.0.lock().unwrap_or_else(PoisonError::into_inner)
}

impl hal::Surface for Surface {
    type A = Api;

    unsafe fn configure(
        &self,
        device: &Device,
        config: &hal::SurfaceConfiguration,
    ) -> Result<(), hal::SurfaceError> {
        let size = UVec3::new(config.extent.width, config.extent.height, 1);
        let extent = Extent { size, is_3d: false, levels: 1, samples: 1 };
        let texture = textures::allocate(&device.0.heap, config.format, extent);
        lock(self).texture = Some(texture.map_err(hal::DeviceError::from)?);
        Ok(())
    }

    unsafe fn unconfigure(&self, _: &Device) {
        lock(self).texture = None;
    }

    unsafe fn acquire_texture(
        &self,
        _: Option<Duration>,
        _: &Fence,
    ) -> Result<hal::AcquiredSurfaceTexture<Api>, hal::SurfaceError> {
        let texture = lock(self).texture.clone().ok_or(hal::SurfaceError::Outdated)?;
        Ok(hal::AcquiredSurfaceTexture { texture, suboptimal: false })
    }

    unsafe fn discard_texture(&self, _: Texture) {}
}
