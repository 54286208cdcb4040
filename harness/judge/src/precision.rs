//! The ways in which a correct GPU may differ from the CPU, and their sizes.

/// A way in which a correct GPU may differ from the CPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorSource {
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
    /// So much is uncertain that the pixel is not followed, and may be any colour.
    Cap,
}

impl ErrorSource {
    /// Every error source, in the order of their declaration.
    pub const ALL: [Self; 9] = [
        Self::Rounding,
        Self::Edge,
        Self::Depth,
        Self::Texel,
        Self::Lod,
        Self::Math,
        Self::Anisotropy,
        Self::Line,
        Self::Cap,
    ];

    /// Its name in tables and JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Rounding => "rounding",
            Self::Edge => "edge",
            Self::Depth => "depth",
            Self::Texel => "texel",
            Self::Lod => "lod",
            Self::Math => "math",
            Self::Anisotropy => "anisotropy",
            Self::Line => "line",
            Self::Cap => "cap",
        }
    }

    /// Whether it leaves a whole area free, so that no sum has a hold on it.
    pub(crate) fn frees_areas(self) -> bool {
        matches!(self, Self::Depth | Self::Cap)
    }
}

/// A family of schemes for anisotropic filtering.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
#[non_exhaustive]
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
#[non_exhaustive]
pub struct Precision {
    /// Snapping a vertex, in pixels on each axis.
    pub snap: f32,
    /// Snapping a vertex that clipping removes, if varyings are set up from it all the same.
    pub snap_unclipped: f32,
    /// Dividing a vertex's depth by w and interpolating it, in the range from 0 to 1.
    pub depth: f32,
    /// With several samples, how far from each its depth is taken, in pixels on each axis.
    pub sample_depth: f32,
    /// The position of a sample, in texels on each axis.
    pub texel: f32,
    /// Blending four texels of an 8-bit linear texture, in 8-bit steps.
    pub bilinear_unorm8: f32,
    /// Any other filtering of one, such as between levels, in 8-bit steps.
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
    /// Decoding sRGB, in 8-bit steps.
    pub srgb_decode: f32,
    /// Encoding to the frame's format, in 8-bit steps. Perfect rounding is 0.5.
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
    /// The loosest of what WebGPU, WGSL, Vulkan and Direct3D allow; `docs/profiles.md` has each source.
    pub const SPECIFICATION: Self = Self {
        snap: 1.0 / 16.0,
        snap_unclipped: 1.0 / 16.0,
        depth: 1.0 / 65_536.0,
        sample_depth: 1.0,
        texel: 1.0 / 16.0,
        bilinear_unorm8: 7.0,
        filter_unorm8: 7.0,
        filter_relative: 1.0 / 255.0,
        lod_below: 0.5 + 1.0 / 16.0,
        lod_above: 1.0 + 1.0 / 16.0,
        cube_lod_below: 0.5 + 1.0 / 16.0,
        cube_lod_above: 1.0 + 1.0 / 16.0,
        mip_weight: 0.25,
        srgb_decode: 0.5,
        encode: 1.0,
        atan2: 4096.0 * 2.0 * f32::EPSILON,
        sin_cos: 1.0 / 2048.0,
        log2: 4.0 * f32::EPSILON,
        exp2: 3.0 * f32::EPSILON,
        anisotropy: Anisotropy::Either,
    };

    /// Direct3D's sizes where it has them, and otherwise a little over the worst that drivers show.
    pub const COMMON: Self = Self {
        snap: 0.6 / 256.0,
        snap_unclipped: 0.0,
        depth: 2.0 * f32::EPSILON,
        sample_depth: 0.0,
        texel: 1.0 / 256.0,
        bilinear_unorm8: 1.5,
        filter_unorm8: 2.0,
        filter_relative: 1.0 / 512.0,
        lod_below: 0.1,
        lod_above: 0.1,
        cube_lod_below: 0.25,
        cube_lod_above: 0.6,
        mip_weight: 0.1,
        srgb_decode: 0.5,
        encode: 0.75,
        atan2: 2e-5,
        ..Self::SPECIFICATION
    };

    /// Each size with its name.
    pub fn sizes(mut self) -> [(&'static str, f32); 19] {
        self.sizes_mut().map(|(name, size)| (name, *size))
    }

    /// Each size with its name, to change.
    pub fn sizes_mut(&mut self) -> [(&'static str, &mut f32); 19] {
        [
            ("snap", &mut self.snap),
            ("snap_unclipped", &mut self.snap_unclipped),
            ("depth", &mut self.depth),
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
