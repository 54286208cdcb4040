//! The image that is drawn.

use texmath::glam::UVec2;

/// An image of 8-bit sRGB pixels with linear alpha, top row first.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Frame {
    size: UVec2,
    pixels: Vec<[u8; 4]>,
}

/// A side of the frame is zero or past [`Frame::MAX_SIDE`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a frame is 1 to {} pixels a side, not {}x{}", Frame::MAX_SIDE, .0.x, .0.y)]
pub struct FrameSizeError(UVec2);

impl Frame {
    /// The largest width or height.
    pub const MAX_SIDE: u32 = 16_384;

    /// A transparent black frame.
    pub fn new(width: u32, height: u32) -> Result<Self, FrameSizeError> {
        Self::check_size(width, height)?;
        Ok(Self {
            size: UVec2::new(width, height),
            pixels: vec![[0; 4]; (width * height) as usize],
        })
    }

    /// Fails as [`new`](Self::new) would, without making a frame.
    pub fn check_size(width: u32, height: u32) -> Result<(), FrameSizeError> {
        let fits = [width, height].iter().all(|side| (1..=Self::MAX_SIDE).contains(side));
        if fits { Ok(()) } else { Err(FrameSizeError(UVec2::new(width, height))) }
    }

    /// The width and height.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// Red, green, blue and alpha at one pixel. Panics outside the frame.
    pub fn pixel(&self, x: u32, y: u32) -> [u8; 4] {
        assert!(x < self.size.x, "column {x} is outside the frame");
        self.pixels[y as usize * self.size.x as usize + x as usize]
    }

    /// Every pixel, row by row.
    pub fn pixels(&self) -> &[[u8; 4]] {
        &self.pixels
    }

    /// Every pixel, row by row, to change.
    pub fn pixels_mut(&mut self) -> &mut [[u8; 4]] {
        &mut self.pixels
    }

    /// Every pixel as four bytes, row by row.
    pub fn bytes(&self) -> &[u8] {
        self.pixels.as_flattened()
    }
}

impl std::fmt::Debug for Frame {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Frame({}x{})", self.size.x, self.size.y)
    }
}
