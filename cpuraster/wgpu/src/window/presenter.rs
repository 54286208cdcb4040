//! Presenting through `softbuffer`.

use std::iter::zip;
use std::num::NonZeroU32;

use softbuffer::{Context, SoftBufferError, Surface};
use texmath::Format;

use super::handles::Handles;
use crate::resource::Texture;

pub struct Presenter(Surface<Handles, Handles>);

impl Presenter {
    pub fn new(handles: Handles) -> Result<Self, SoftBufferError> {
        Surface::new(&Context::new(handles)?, handles).map(Self)
    }

    /// Shows the codes of a `texture` of 8-bit RGBA or BGRA as they are, with no alpha.
    pub fn present(&mut self, texture: &Texture) -> Result<(), SoftBufferError> {
        let side = |pixels| NonZeroU32::new(pixels).expect("a texture has texels");
        self.0.resize(side(texture.extent.size.x), side(texture.extent.size.y))?;
        let is_bgra = matches!(texture.format, Format::Bgra8 | Format::Bgra8Srgb);
        let mut pixels = self.0.buffer_mut()?;
        for (pixel, &[a, green, b, _]) in zip(&mut *pixels, texture.memory.read().as_chunks().0) {
            let [red, blue] = if is_bgra { [b, a] } else { [a, b] };
            *pixel = u32::from_be_bytes([0, red, green, blue]);
        }
        pixels.present()
    }
}
