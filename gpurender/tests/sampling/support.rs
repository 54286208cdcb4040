//! Textures, points and shaders for every dimension, and how far a driver may be from the exact result.

use std::sync::LazyLock;

use fastrand::Rng;
use gpurender::{Experiment, Gpu, wgpu};
use texmath::glam::{UVec2, UVec3, Vec3, Vec4};
use texmath::{
    AnyTexture, ColorSpace, Cube, CubeArray, CubeFace, D1, D2, D2Array, D3, Dimension, Filter,
    Format, SampleType, Sampler, Texture, Texture2d, ViewDimension,
};

/// Direct3D and Vulkan 1.4 keep 8 bits of a bilinear weight.
const WEIGHT_STEP: f32 = 1.0 / 256.0;
/// A driver may round each blend of 8-bit texels back to 8 bits.
const CODE: f32 = 1.0 / 255.0;
/// Direct3D decodes sRGB within half of a step, which is this much light near white.
const SRGB_DECODE: f32 = 0.0045;
/// A driver may carry a texel in 16-bit fixed point.
pub const UNFILTERED: f32 = 2.0 / 65535.0;
/// Points stay this many texels from a place where the nearest texel changes.
const MARGIN: f32 = 4.0 * WEIGHT_STEP;

pub const POINTS: usize = 256;

pub static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::open(None).unwrap());

/// What lets one test serve every dimension.
pub trait Kind: Dimension {
    /// Odd and uneven at several levels.
    const SIZE: UVec3;
    /// What follows `texture_` or `texture_depth_` in its type.
    const WGSL_TYPE: &str;
    /// The point in WGSL, from the `vec4f` `p`.
    const WGSL_POINT: &str;

    /// An array's layer is told from x, and is sometimes one past the last.
    fn point(point: Vec3) -> Self::Point;
}

/// As `AT` has it.
fn layer(point: Vec3) -> f32 {
    (point.x.to_bits() >> 8 & 3) as f32
}

macro_rules! kind {
    ($D:ident = $size:expr, $wgsl_type:literal, $wgsl_point:literal, $point:expr) => {
        impl Kind for $D {
            const SIZE: UVec3 = UVec3::from_array($size);
            const WGSL_TYPE: &str = $wgsl_type;
            const WGSL_POINT: &str = $wgsl_point;

            fn point(point: Vec3) -> Self::Point {
                $point(point)
            }
        }
    };
}

kind!(D1 = [21, 1, 1], "2d", "vec2f(p.x, 0.5)", |p: Vec3| p.x);
kind!(D2 = [13, 6, 1], "2d", "p.xy", Vec3::truncate);
kind!(D3 = [7, 10, 5], "3d", "p.xyz", Vec3::from);
kind!(Cube = [14, 14, 6], "cube", "p.xyz", Vec3::from);
kind!(D2Array = [13, 6, 3], "2d_array", "p.xy", |p: Vec3| p.with_z(layer(p)));
kind!(CubeArray = [14, 14, 18], "cube_array", "p.xyz", |p: Vec3| p.extend(layer(p)));

/// Three levels from `size`, each of the `bytes` for its number and its extent.
pub fn of_bytes<D: Kind>(
    format: Format,
    size: UVec3,
    mut bytes: impl FnMut(u32, UVec3) -> Vec<u8>,
) -> Texture<D> {
    let levels = [0, 1, 2].map(|level: u32| {
        let half = (size >> level).max(UVec3::ONE);
        bytes(
            level,
            if D::VIEW_DIMENSION == ViewDimension::D3 { half } else { half.with_z(size.z) },
        )
    });
    AnyTexture::from_levels(D::VIEW_DIMENSION, size, format, &levels).unwrap().try_into().unwrap()
}

/// Three levels, in which `value` gives each channel, from 0 to 1, from the level's number.
pub fn texture<D: Kind>(format: Format, mut value: impl FnMut(u32) -> f32) -> Texture<D> {
    of_bytes(format, D::SIZE, |level, extent| {
        let count = extent.element_product();
        let values: Vec<_> =
            (0..count as usize * format.channels()).map(|_| value(level)).collect();
        Texture2d::from_linear(count, 1, format, &values).unwrap().level_bytes(0)
    })
}

/// Whether the adapter is GL's, on which wgpu has no border colours, stencil uploads or views of layers.
pub fn is_gl() -> bool {
    GPU.info.backend == wgpu::Backend::Gl
}

/// The uncompressed formats whose texels are of one of these types, and that can be uploaded.
pub fn formats(types: &[SampleType]) -> impl Iterator<Item = Format> {
    Format::ALL.iter().copied().filter(|format| {
        !(format.is_compressed() || is_gl() && format.has_stencil())
            && types.contains(&format.sample_type())
    })
}

/// Whether the device can filter what it holds `format` as.
pub fn is_filterable(format: Format) -> bool {
    let format = wgpu::TextureFormat::try_from(GPU.upload_format(format)).unwrap();
    let features = format.guaranteed_format_features(GPU.device.features());
    features.flags.contains(wgpu::TextureFormatFeatureFlags::FILTERABLE)
}

/// A texel for each pixel, with its level in w. Each band of pixels has one level: on
/// GL, llvmpipe checks bounds for a block at a time.
pub fn texels<D: Kind>(rng: &mut Rng, texture: &Texture<D>) -> Vec<Vec4> {
    let mut texel = |level| texture.level_extent(level).map(|side| rng.u32(..side)).extend(level);
    (0..POINTS as u32).map(|index| texel(index / 64 % 3).as_vec4()).collect()
}

/// Points, with a level of detail in w, that stay away from what the specifications leave open:
/// ties between texels and between levels, and the corners of a cube.
pub fn points<D: Kind>(rng: &mut Rng) -> Vec<Vec4> {
    let mut point = || {
        let is_cube = D::VIEW_DIMENSION.is_cube();
        let place =
            Vec3::from([(); 3].map(|()| if is_cube { rng.f32() } else { rng.f32() * 5.0 - 2.0 }));
        let is_clear = (0..3).all(|level: u32| {
            let size = (D::SIZE >> level).max(UVec3::ONE).as_vec3();
            // Both the edges and the centres of texels: gather changes at the centres.
            let halves = place * size * 2.0;
            let from_edge = (place * size).min((1.0 - place) * size).truncate();
            (halves - halves.round()).abs().min_element() > 2.0 * MARGIN
                && !(is_cube && from_edge.max_element() < 0.5)
        });
        let direction = CubeFace::ALL[rng.usize(..6)].direction(place.truncate()) * (0.5 + place.z);
        let lod = [-1.0, 0.0, 0.25, 0.75, 1.0, 1.25, 1.75, 5.0][rng.usize(..8)];
        is_clear.then(|| if is_cube { direction } else { place }.extend(lod))
    };
    std::iter::repeat_with(&mut point).flatten().take(POINTS).collect()
}

/// The adapter's value of the WGSL expression `call` for each `p`. It may use the texture `t`,
/// the sampler `s` and the fragment's `position`; `AT` stands for the point, with an array's layer.
pub fn on_gpu<D: Kind>(
    gpu: &Gpu,
    texture: &Texture<D>,
    sampler: Option<&Sampler>,
    points: &[Vec4],
    call: &str,
) -> Vec<Vec4> {
    let view = gpu.checked(|| gpu.texture(texture)).unwrap();
    through_view::<D>(gpu, (&view, texture.format()), sampler, points, call)
}

/// [`on_gpu`] for a texture that is there already.
pub fn through_view<D: Kind>(
    gpu: &Gpu,
    (view, format): (&wgpu::TextureView, Format),
    sampler: Option<&Sampler>,
    points: &[Vec4],
    call: &str,
) -> Vec<Vec4> {
    let kind = match format.sample_type() {
        // GL can only compare with a depth texture, so its values are read as floats.
        SampleType::Depth if call.contains("Compare") => format!("depth_{}", D::WGSL_TYPE),
        SampleType::Float | SampleType::Depth => format!("{}<f32>", D::WGSL_TYPE),
        SampleType::Uint => format!("{}<u32>", D::WGSL_TYPE),
        SampleType::Sint => format!("{}<i32>", D::WGSL_TYPE),
    };
    let layer = if D::VIEW_DIMENSION.is_array() { ", (bitcast<u32>(p.x) >> 8u) & 3u" } else { "" };
    let call = call.replace("AT", &format!("{}{layer}", D::WGSL_POINT));
    let compares =
        if sampler.is_some_and(|sampler| sampler.compare.is_some()) { "_comparison" } else { "" };
    let wgsl = format!(
        "@group(0) @binding(0) var<uniform> points: array<vec4f, {POINTS}>;
        @group(0) @binding(1) var t: texture_{kind};
        @group(0) @binding(2) var s: sampler{compares};

        @fragment
        fn main(@builtin(position) position: vec4f) -> @location(0) vec4u {{
            let p = points[u32(position.y) * 16u + u32(position.x)];
            return bitcast<vec4u>({call});
        }}"
    );
    let buffer = gpu.buffer(points, wgpu::BufferUsages::UNIFORM).unwrap();
    let sampler = sampler.map(|sampler| gpu.sampler(sampler));
    let mut resources = vec![buffer.as_entire_binding(), wgpu::BindingResource::TextureView(view)];
    resources.extend(sampler.as_ref().map(wgpu::BindingResource::Sampler));
    let experiment = Experiment {
        wgsl: &wgsl,
        size: UVec2::splat(16),
        vertex_count: None,
        resources: &resources,
    };
    experiment.floats(gpu).unwrap()
}

#[track_caller]
pub fn assert_agree(
    points: &[Vec4],
    on_gpu: Vec<Vec4>,
    on_cpu: impl Fn(Vec4) -> Vec4,
    tolerance: f32,
    context: impl std::fmt::Debug,
) {
    assert_eq!(on_gpu.len(), POINTS);
    for (&point, theirs) in points.iter().zip(on_gpu) {
        let (ours, adapter) = (on_cpu(point), GPU.describe());
        assert!(
            ours.abs_diff_eq(theirs, tolerance),
            "at {point}, {ours} is not within {tolerance} of {theirs} from {adapter}: {context:?}"
        );
    }
}

/// How far a driver may be from the exact result, for texels from 0 to 1.
pub fn tolerance<D: Kind>(format: Format, sampler: &Sampler) -> f32 {
    let is_8_bit = format.bytes_per_texel() == format.channels() || format.is_compressed();
    let range = if format.is_signed() && format.is_normalized() { 2.0 } else { 1.0 };
    let blend = range * (WEIGHT_STEP + if is_8_bit { CODE } else { 0.0 });
    let in_level = sampler.mag_filter == Filter::Linear || sampler.min_filter == Filter::Linear;
    let axes = match D::VIEW_DIMENSION {
        ViewDimension::D1 => 1,
        ViewDimension::D3 => 3,
        _ => 2,
    };
    let blends = axes * u8::from(in_level) + u8::from(sampler.mip_filter == Filter::Linear);
    let decoder = format.decoder_error().max_element();
    let is_srgb = format.color_space() == ColorSpace::Srgb;
    let decode = if is_srgb { SRGB_DECODE * (1.0 + 2.0 * 255.0 * decoder) } else { decoder };
    UNFILTERED + decode + f32::from(blends) * blend
}

/// Makes a module of tests, one for each dimension, from a function that is generic over it.
macro_rules! for_each_dimension {
    ($test:ident) => {
        for_each_dimension!($test: d1 = D1, d2 = D2, d3 = D3, cube = Cube, d2_array = D2Array, cube_array = CubeArray);
    };
    ($test:ident: $($name:ident = $D:ident),*) => {
        mod $test {
            $(#[test] fn $name() { super::$test::<texmath::$D>() })*
        }
    };
}
pub(crate) use for_each_dimension;
