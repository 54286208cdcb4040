//! The freedoms that a GPU has, and their sizes.

/// A way in which a correct GPU may differ from the CPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Freedom {
    /// Rounding to the frame's format, once for each blended layer.
    Rounding,
    /// Vertex snapping, and so the neighbour across an edge.
    Edge,
    /// Two surfaces at nearly one depth.
    Depth,
    /// The sampler's sub-texel precision, its arithmetic and its sRGB decoding.
    Texel,
    /// The level of detail, and coarse or fine derivatives.
    Lod,
    /// The accuracy of built-in functions and of interpolation.
    Math,
    /// The scheme of anisotropic filtering, which no specification fixes. Its size is empirical.
    Anisotropy,
    /// The scheme that turns a line into pixels. Its size is empirical.
    Line,
}

impl Freedom {
    /// Every freedom, in the order of their declaration.
    pub const ALL: [Self; 8] = [
        Self::Rounding,
        Self::Edge,
        Self::Depth,
        Self::Texel,
        Self::Lod,
        Self::Math,
        Self::Anisotropy,
        Self::Line,
    ];
}

/// The relative error of a few f32 operations in a row: γ₄, for four roundings to nearest
/// (Higham, *Accuracy and Stability of Numerical Algorithms*, §3.1).
pub(super) const F32_ERROR: f32 = 2.0 * f32::EPSILON;

/// A family of schemes for anisotropic filtering.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
pub enum Anisotropy {
    /// The mean of a row of taps along the footprint, as in Vulkan's model and SwiftShader.
    #[default]
    Row,
    /// A row that may also run toward the pixel below, though the footprint is long sideways, as in Mesa 26.
    Downward,
    /// An elliptical weighted average of one level, however long the footprint, as in Mesa 22.3.
    Ellipse,
    /// It is not known which.
    Either,
}

/// How far a GPU strays from the exact result. Each number is the largest error, and 0 by default.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
pub struct Precision {
    /// Snapping a vertex, in pixels on each axis.
    pub snap: f32,
    /// Snapping a vertex that clipping removes, if varyings are set up from it all the same.
    pub snap_unclipped: f32,
    /// With several samples, how far from each its depth is taken, in pixels on each axis.
    pub sample_depth: f32,
    /// The position of a sample, in texels on each axis.
    pub texel: f32,
    /// Blending four texels of an 8-bit linear texture, in codes.
    pub bilinear_unorm8: f32,
    /// Any other filtering of one, such as between levels, in codes.
    pub filter_unorm8: f32,
    /// Filtering any other texture, relative to the result.
    pub filter_relative: f32,
    /// How far the level of detail from derivatives may be too low, in levels.
    pub lod_below: f32,
    /// How far it may be too high, in levels.
    pub lod_above: f32,
    /// How far the level of detail inside a cube map's face may be too low, in levels.
    pub cube_lod_below: f32,
    /// How far it may be too high, in levels.
    pub cube_lod_above: f32,
    /// The blend between mip levels at an explicit level of detail, in levels.
    pub mip_weight: f32,
    /// Decoding sRGB, in codes.
    pub srgb_decode: f32,
    /// Encoding to the frame's format, in codes. Perfect rounding is 0.5.
    pub encode: f32,
    /// `atan2`, in radians.
    pub atan2: f32,
    /// `sin` and `cos`.
    pub sin_cos: f32,
    /// `log2`, beyond the rounding of its result.
    pub log2: f32,
    /// `exp2`, relative to the result, beyond the rounding of its argument.
    pub exp2: f32,
    /// How it filters a long footprint.
    pub anisotropy: Anisotropy,
}

impl Precision {
    /// Each size with its name.
    pub fn sizes(mut self) -> [(&'static str, f32); 18] {
        self.sizes_mut().map(|(name, size)| (name, *size))
    }

    /// Each size with its name, to change.
    pub fn sizes_mut(&mut self) -> [(&'static str, &mut f32); 18] {
        [
            ("snap", &mut self.snap),
            ("snap_unclipped", &mut self.snap_unclipped),
            ("sample_depth", &mut self.sample_depth),
            ("texel", &mut self.texel),
            ("bilinear_unorm8", &mut self.bilinear_unorm8),
            ("filter_unorm8", &mut self.filter_unorm8),
            ("filter_relative", &mut self.filter_relative),
            ("lod_below", &mut self.lod_below),
            ("lod_above", &mut self.lod_above),
            ("cube_lod_below", &mut self.cube_lod_below),
            ("cube_lod_above", &mut self.cube_lod_above),
            ("mip_weight", &mut self.mip_weight),
            ("srgb_decode", &mut self.srgb_decode),
            ("encode", &mut self.encode),
            ("atan2", &mut self.atan2),
            ("sin_cos", &mut self.sin_cos),
            ("log2", &mut self.log2),
            ("exp2", &mut self.exp2),
        ]
    }
}
