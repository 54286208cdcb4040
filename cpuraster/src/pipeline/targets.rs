//! What a pass loads and stores, whether it draws a frame or WebGPU's attachments.

use std::ops::Range;

use texmath::Format;
use texmath::glam::{UVec2, Vec4};
use texmath::raster::MAX_COLOR_TARGETS;

use crate::frame::block;
use crate::frame::encoding::{self, Encoding};
use crate::{Attachment, Attachments, Frame, FrameFormat, Pass};

/// The slots that follow those of the colours.
pub const DEPTH: usize = MAX_COLOR_TARGETS;
pub const STENCIL: usize = DEPTH + 1;
pub const SLOTS: usize = STENCIL + 1;

/// An image of up to this size may still be in the cache when it is read, or drawn again.
const CACHED_BYTES: usize = 4 << 20;

pub struct Targets {
    pub size: UVec2,
    pub multisample: bool,
    /// There is always one for depth, if only as room.
    pub slots: [Option<Target>; SLOTS],
}

pub struct Target {
    /// That of its images.
    pub format: Format,
    pub encoding: Encoding,
    /// A texel of its images.
    pub clear: Option<[i32; 4]>,
    /// Which images are loaded, one for each sample, or none. The same for storing.
    pub loaded: Range<usize>,
    pub stored: Range<usize>,
    /// The image that gets the mean of its samples.
    pub resolved: Option<usize>,
    /// Whether an image is too large to stay in the cache.
    pub is_large: bool,
}

/// One sample of each pixel.
pub struct Image<'a> {
    pub bytes: &'a mut [u8],
    pub texel_bytes: usize,
}

impl Targets {
    pub fn of_frame<'a>(pass: &Pass, frame: &'a mut Frame) -> (Self, Vec<Image<'a>>) {
        let mut targets = Self::new(frame.size(), pass.multisample);
        let format = match frame.format() {
            FrameFormat::Srgb8 => Format::Rgba8Srgb,
            FrameFormat::Float16 => Format::Rgba16Float,
        };
        let encoding = Encoding::Frame(frame.format());
        targets.slots[0] = Some(Target {
            stored: 0..usize::from(!pass.multisample),
            resolved: pass.multisample.then_some(0),
            ..Target::new(format, encoding, Some(pass.clear_color), frame.size())
        });
        targets.slots[DEPTH] = Some(Target::unkept_depth(Some(pass.clear_depth)));
        (targets, vec![Image { bytes: frame.bytes_mut(), texel_bytes: format.bytes_per_texel() }])
    }

    /// It leaves `attachments` only their storage.
    #[cfg_attr(not(feature = "wgsl"), expect(dead_code))]
    pub fn of_attachments<'a>(attachments: &mut Attachments<'a>) -> (Self, Vec<Image<'a>>) {
        let Attachments { size, multisample, colors, depth, stencil, .. } = attachments;
        let (mut targets, mut images) = (Self::new(*size, *multisample), Vec::new());
        assert!(colors.len() <= DEPTH, "a pass has at most {MAX_COLOR_TARGETS} colour targets");
        targets.slots[DEPTH] = Some(Target::unkept_depth(None));
        let others = [(DEPTH, depth.take()), (STENCIL, stencil.take())];
        for (slot, attachment) in colors.drain(..).enumerate().chain(others) {
            if let Some(attachment) = attachment {
                targets.slots[slot] = Some(targets.target(attachment, &mut images));
            }
        }
        (targets, images)
    }

    fn new(size: UVec2, multisample: bool) -> Self {
        Frame::check_size(size.x, size.y).unwrap_or_else(|error| panic!("{error}"));
        Self { size, multisample, slots: Default::default() }
    }

    fn target<'a>(&self, attachment: Attachment<'a>, images: &mut Vec<Image<'a>>) -> Target {
        let Attachment { format, bytes, clear, store, resolve } = attachment;
        let texel_bytes = format.bytes_per_texel();
        let image_bytes = self.size.element_product() as usize * texel_bytes;
        let mut add = |bytes: &'a mut [u8], count: usize| {
            let is_aligned = bytes.as_ptr().addr().is_multiple_of(texel_bytes.min(4));
            assert!(is_aligned, "an attachment's bytes are not aligned");
            assert_eq!(bytes.len(), count * image_bytes, "an attachment has the wrong length");
            images.extend(bytes.chunks_mut(image_bytes).map(|bytes| Image { bytes, texel_bytes }));
            images.len() - count..images.len()
        };
        let samples = add(bytes, self.samples());
        Target {
            loaded: if clear.is_none() { samples.clone() } else { 0..0 },
            stored: if store { samples } else { 0..0 },
            resolved: resolve.map(|bytes| add(bytes, 1).start),
            ..Target::new(format, Encoding::of(format), clear, self.size)
        }
    }

    pub fn samples(&self) -> usize {
        block::samples(self.multisample).len()
    }

    pub fn depth_format(&self) -> Format {
        self.slots[DEPTH].as_ref().map_or(Format::Depth32Float, |depth| depth.format)
    }

    /// The slots that have a colour target.
    pub fn color_slots(&self) -> impl Iterator<Item = usize> {
        (0..DEPTH).filter(|&slot| self.slots[slot].is_some())
    }
}

impl Target {
    /// One that has no images yet.
    fn new(format: Format, encoding: Encoding, clear: Option<Vec4>, size: UVec2) -> Self {
        let clear = clear.map(|color| {
            let mut words = encoding.pack::<f32>(color.into());
            if encoding::is_converted(format) {
                words[0] = encoding::to_image::<f32>(format, words[0]);
            }
            words.map(|word| word.0)
        });
        let is_large = size.element_product() as usize * format.bytes_per_texel() > CACHED_BYTES;
        Self { format, encoding, clear, loaded: 0..0, stored: 0..0, resolved: None, is_large }
    }

    fn unkept_depth(clear: Option<f32>) -> Self {
        let format = Format::Depth32Float;
        Self::new(format, Encoding::of(format), clear.map(Vec4::splat), UVec2::ZERO)
    }
}
