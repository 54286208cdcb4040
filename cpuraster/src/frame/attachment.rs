//! The images of a WebGPU render pass.

use texmath::Format;
use texmath::glam::{UVec2, Vec4};

/// What a WebGPU render pass draws into.
#[derive(Debug, Default)]
pub struct Attachments<'a> {
    /// The width and height of them all.
    pub size: UVec2,
    /// Whether each pixel has four samples.
    pub multisample: bool,
    /// By location.
    pub colors: Vec<Option<Attachment<'a>>>,
    /// In a format that has only a depth.
    pub depth: Option<Attachment<'a>>,
    /// In [`Format::Stencil8`].
    pub stencil: Option<Attachment<'a>>,
    /// The buffers and textures that fragment stages write. With any, one thread draws the pass, so that
    /// the stores have one order.
    pub storage: Vec<&'a mut [u8]>,
}

/// One image of a pass. Its bytes start at a multiple of 4, unless a texel is smaller than that.
#[derive(Debug)]
pub struct Attachment<'a> {
    /// Any that is not compressed.
    pub format: Format,
    /// Rows with no padding. With four samples, a whole image of each.
    pub bytes: &'a mut [u8],
    /// What the pass starts from, as [`Format::pack`] takes it. With none, it starts from the `bytes`.
    pub clear: Option<Vec4>,
    /// Whether the result goes into the `bytes`.
    pub store: bool,
    /// Where the mean of each pixel's samples goes.
    pub resolve: Option<&'a mut [u8]>,
}
