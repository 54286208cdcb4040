//! The image that is drawn.

use std::borrow::Cow;

use texmath::glam::{UVec2, Vec4};
use texmath::lanes::Int1;

use crate::FrameFormat;

/// An image, top row first.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Frame {
    size: UVec2,
    format: FrameFormat,
    lines: Vec<Line>,
}

/// A cache line. At the usual widths, tiles then share none, and neither do their threads.
#[derive(Clone, Copy, PartialEq, Eq, Hash, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
struct Line([u8; 64]);

/// A side of the frame is zero or past [`Frame::MAX_SIDE`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a frame is 1 to {} pixels a side, not {}x{}", Frame::MAX_SIDE, .0.x, .0.y)]
pub struct FrameSizeError(UVec2);

impl Frame {
    /// The largest width or height.
    pub const MAX_SIDE: u32 = 16_384;

    /// A transparent black frame of 8-bit sRGB.
    pub fn new(width: u32, height: u32) -> Result<Self, FrameSizeError> {
        Self::with_format(width, height, FrameFormat::Srgb8)
    }

    /// A transparent black frame.
    pub fn with_format(
        width: u32,
        height: u32,
        format: FrameFormat,
    ) -> Result<Self, FrameSizeError> {
        Self::check_size(width, height)?;
        let bytes = (width * height) as usize * format.bytes_per_pixel();
        let lines = bytemuck::zeroed_vec(bytes.div_ceil(size_of::<Line>()));
        Ok(Self { size: UVec2::new(width, height), format, lines })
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

    /// How its pixels are stored.
    pub fn format(&self) -> FrameFormat {
        self.format
    }

    /// Every pixel in that format, row by row.
    pub fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(self.words())
    }

    /// Every pixel in that format, row by row, to change.
    pub fn bytes_mut(&mut self) -> &mut [u8] {
        bytemuck::cast_slice_mut(self.words_mut())
    }

    /// The coordinates of every pixel, row by row.
    pub fn coordinates(&self) -> impl Iterator<Item = UVec2> + use<> {
        let size = self.size;
        (0..size.y).flat_map(move |y| (0..size.x).map(move |x| UVec2::new(x, y)))
    }

    /// A pixel's channels as whole numbers, which are one apart for neighbouring values: the bytes of
    /// an 8-bit frame. [`FrameFormat::number`] reads those of a float one. Panics outside the frame.
    #[inline]
    pub fn codes(&self, pixel: UVec2) -> [u16; 4] {
        self.format.codes(self.words_at(pixel))
    }

    /// A pixel's linear colour. Panics outside the frame.
    pub fn color(&self, pixel: UVec2) -> Vec4 {
        self.format.unpack::<f32>(self.words_at(pixel)).into()
    }

    /// Rounds a linear colour into a pixel. Panics outside the frame.
    pub fn set_color(&mut self, pixel: UVec2, color: Vec4) {
        let (start, packed) = (self.start(pixel), self.format.pack::<f32>(color.into()));
        let count = self.format.words();
        self.words_mut()[start..][..count]
            .iter_mut()
            .zip(packed)
            .for_each(|(word, new)| *word = new.0);
    }

    /// This frame in 8-bit sRGB.
    pub fn to_srgb8(&self) -> Cow<'_, Self> {
        self.to_format(FrameFormat::Srgb8)
    }

    /// This frame, rounded to `format`.
    pub fn to_format(&self, format: FrameFormat) -> Cow<'_, Self> {
        if format == self.format {
            return Cow::Borrowed(self);
        }
        let mut frame =
            Self::with_format(self.size.x, self.size.y, format).expect("the size is this frame's");
        self.coordinates().for_each(|pixel| frame.set_color(pixel, self.color(pixel)));
        Cow::Owned(frame)
    }

    #[inline]
    fn word_count(&self) -> usize {
        self.size.element_product() as usize * self.format.words()
    }

    #[inline]
    fn words(&self) -> &[i32] {
        &bytemuck::cast_slice(&self.lines)[..self.word_count()]
    }

    #[inline]
    fn words_mut(&mut self) -> &mut [i32] {
        let count = self.word_count();
        &mut bytemuck::cast_slice_mut(&mut self.lines)[..count]
    }

    #[inline]
    fn start(&self, pixel: UVec2) -> usize {
        assert!(pixel.cmplt(self.size).all(), "{pixel} is outside the frame");
        (pixel.y * self.size.x + pixel.x) as usize * self.format.words()
    }

    #[inline]
    fn words_at(&self, pixel: UVec2) -> [Int1; 2] {
        let start = self.start(pixel);
        [Int1(self.words()[start]), Int1(self.words()[start + self.format.words() - 1])]
    }
}

impl std::fmt::Debug for Frame {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Frame({}x{} {:?})", self.size.x, self.size.y, self.format)
    }
}
