//! Textures, points and shaders for every dimension, and how far a driver may be from the exact result.

use std::sync::LazyLock;

use fastrand::Rng;
use gpurender::{Experiment, Gpu, wgpu};
use texmath::glam::{UVec2, UVec3, Vec3, Vec4};
use texmath::{
    Cube, CubeFace, D1, D2, D3, Dimension, Filter, Format, Sampler, Texture, Texture2d,
    ViewDimension,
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
    const WGSL_TYPE: &str;
    /// The point in WGSL, from the `vec4f` `p`.
    const WGSL_POINT: &str;

    fn texture(format: Format, levels: &[&[u8]]) -> Texture<Self>;
    fn point(point: Vec3) -> Self::Point;
}

macro_rules! kind {
    ($D:ident($($side:literal),*) = $size:expr, $wgsl_type:literal, $wgsl_point:literal, $point:expr) => {
        impl Kind for $D {
            const SIZE: UVec3 = UVec3::from_array($size);
            const WGSL_TYPE: &str = $wgsl_type;
            const WGSL_POINT: &str = $wgsl_point;

            fn texture(format: Format, levels: &[&[u8]]) -> Texture<Self> {
                Texture::<Self>::from_levels($($side,)* format, levels).unwrap()
            }

            fn point(point: Vec3) -> Self::Point {
                $point(point)
            }
        }
    };
}

kind!(D1(21) = [21, 1, 1], "texture_2d", "vec2f(p.x, 0.5)", |p: Vec3| p.x);
kind!(D2(13, 6) = [13, 6, 1], "texture_2d", "p.xy", Vec3::truncate);
kind!(D3(7, 10, 5) = [7, 10, 5], "texture_3d", "p.xyz", Vec3::from);
kind!(Cube(14) = [14, 14, 6], "texture_cube", "p.xyz", Vec3::from);

/// Three levels, in which `value` gives each channel, from 0 to 1, from the level's number.
pub fn texture<D: Kind>(format: Format, mut value: impl FnMut(u32) -> f32) -> Texture<D> {
    let levels = [0, 1, 2].map(|level: u32| {
        let slices = if D::VIEW_DIMENSION == ViewDimension::Cube { 6 } else { 1 };
        let count = (D::SIZE >> level).max(UVec3::new(1, 1, slices)).element_product();
        let values: Vec<_> =
            (0..count as usize * format.channels()).map(|_| value(level)).collect();
        Texture2d::from_linear(count, 1, format, &values).unwrap().level_bytes(0)
    });
    D::texture(format, &levels.each_ref().map(Vec::as_slice))
}

/// Points, with a level of detail in w, that stay away from what the specifications leave open:
/// ties between texels and between levels, and the corners of a cube.
pub fn points<D: Kind>(rng: &mut Rng) -> Vec<Vec4> {
    let mut point = || {
        let is_cube = D::VIEW_DIMENSION == ViewDimension::Cube;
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
/// the sampler `s`, the point `at` and the fragment's `position`.
pub fn on_gpu<D: Kind>(
    gpu: &Gpu,
    texture: &Texture<D>,
    sampler: Option<&Sampler>,
    points: &[Vec4],
    call: &str,
) -> Vec<Vec4> {
    let (kind, at) = (D::WGSL_TYPE, D::WGSL_POINT);
    let wgsl = format!(
        "@group(0) @binding(0) var<uniform> points: array<vec4f, {POINTS}>;
        @group(0) @binding(1) var t: {kind}<f32>;
        @group(0) @binding(2) var s: sampler;

        @fragment
        fn main(@builtin(position) position: vec4f) -> @location(0) vec4u {{
            let p = points[u32(position.y) * 16u + u32(position.x)];
            let at = {at};
            return bitcast<vec4u>({call});
        }}"
    );
    let buffer = gpu.buffer(points, wgpu::BufferUsages::UNIFORM).unwrap();
    let view = gpu.checked(|| gpu.texture(texture)).unwrap();
    let sampler = sampler.map(|sampler| gpu.sampler(sampler));
    let mut resources = vec![buffer.as_entire_binding(), wgpu::BindingResource::TextureView(&view)];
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
    let is_8_bit = format.bytes_per_texel() == format.channels();
    let blend = WEIGHT_STEP + if is_8_bit { CODE } else { 0.0 };
    let in_level = sampler.mag_filter == Filter::Linear || sampler.min_filter == Filter::Linear;
    let axes = match D::VIEW_DIMENSION {
        ViewDimension::D1 => 1,
        ViewDimension::D2 | ViewDimension::Cube => 2,
        ViewDimension::D3 => 3,
    };
    let blends = axes * u8::from(in_level) + u8::from(sampler.mip_filter == Filter::Linear);
    let decode = if format.for_gpu() == Format::Rgba8Srgb { SRGB_DECODE } else { 0.0 };
    UNFILTERED + decode + f32::from(blends) * blend
}
