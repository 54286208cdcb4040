//! Random textures, samplers and points, for every dimension.

use std::sync::LazyLock;

use fastrand::Rng;
use texmath::glam::{DVec4, IVec3, UVec3, Vec3, Vec4};
use texmath::lanes::{Lanes, Vector3};
use texmath::raster::Compare;
use texmath::{
    AddressMode, BorderColor, Cube, D1, D2, D3, Dimension, Filter, Format, Grid, Sampler, Texture,
    ViewDimension,
};

use crate::reference::{Level, Reference, decode};

/// A few roundings of values up to 1.
pub const ROUNDING: f64 = 1e-6;
/// sRGB is decoded within 5e-6, and kept in 16 bits.
pub const SRGB_STORAGE: f64 = 5e-6 + 0.5 / 65535.0;

/// The formats of like channels that hold unorm codes or floats, which the reference knows by their names.
pub static PLAIN: LazyLock<Vec<Format>> = LazyLock::new(|| {
    let is_plain = |format: &Format| {
        let name = format!("{format:?}");
        let encoding = name.trim_start_matches(char::is_alphabetic);
        ["8", "8Srgb", "16", "16Float", "32Float"].contains(&encoding)
            && format.sample_type() == texmath::SampleType::Float
    };
    Format::ALL.iter().copied().filter(is_plain).collect()
});

/// What lets one test serve every dimension. Points are padded to three components.
pub trait Kind: Dimension {
    fn random_size(rng: &mut Rng) -> UVec3;
    fn texture(size: UVec3, format: Format, levels: &[&[u8]]) -> Texture<Self>;
    fn point(point: Vec3) -> Self::Point;
    fn points<F: Lanes>(points: Vector3<F>) -> Self::Points<F>;

    /// `vector` with zeros for the components that this dimension lacks.
    fn mask(vector: Vec3) -> Vec3 {
        Self::extend::<f32>(Self::points(vector.into())).into()
    }
}

pub trait GridKind: Kind + Grid {
    fn texel(texel: IVec3) -> Self::Texel;
}

macro_rules! kind {
    ($D:ident, |$size:ident| ($($side:expr),*) in $extent:expr, |$p:ident| $point:expr, $points:expr) => {
        impl Kind for $D {
            fn random_size(rng: &mut Rng) -> UVec3 {
                let $size = UVec3::new(rng.u32(1..14), rng.u32(1..10), rng.u32(1..7));
                $extent
            }

            fn texture($size: UVec3, format: Format, levels: &[&[u8]]) -> Texture<Self> {
                Texture::<Self>::from_levels($($side,)* format, levels).unwrap()
            }

            fn point($p: Vec3) -> Self::Point {
                $point
            }

            #[inline(always)]
            fn points<F: Lanes>($p: Vector3<F>) -> Self::Points<F> {
                $points
            }
        }
    };
}

kind!(D1, |size| (size.x) in UVec3::new(size.x, 1, 1), |p| p.x, D1::truncate(p));
kind!(D2, |size| (size.x, size.y) in size.with_z(1), |p| p.truncate(), D2::truncate(p));
kind!(D3, |size| (size.x, size.y, size.z) in size, |p| p, p);
kind!(Cube, |size| (size.x) in UVec3::new(size.y, size.y, 6), |p| p, p);

impl GridKind for D1 {
    fn texel(texel: IVec3) -> Self::Texel {
        texel.x
    }
}

impl GridKind for D2 {
    fn texel(texel: IVec3) -> Self::Texel {
        texel.truncate()
    }
}

impl GridKind for D3 {
    fn texel(texel: IVec3) -> Self::Texel {
        texel
    }
}

/// Makes a module of tests, one for each dimension, from a function that is generic over it.
macro_rules! for_each {
    ($test:ident: $($name:ident = $D:ident),*) => {
        mod $test {
            $(#[test] fn $name() { super::$test::<texmath::$D>() })*
        }
    };
    (grid $test:ident) => { $crate::support::for_each!($test: d1 = D1, d2 = D2, d3 = D3); };
    ($test:ident) => { $crate::support::for_each!($test: d1 = D1, d2 = D2, d3 = D3, cube = Cube); };
}
pub(crate) use for_each;

/// Bytes of `count` texels. Floats are from −1 to 1.
pub fn random_bytes(rng: &mut Rng, format: Format, count: u32) -> Vec<u8> {
    let name = format!("{format:?}");
    let channel = |_| match rng.f32() * 2.0 - 1.0 {
        value if name.ends_with("16Float") => half::f16::from_f32(value).to_ne_bytes().to_vec(),
        value if name.ends_with("32Float") => value.to_ne_bytes().to_vec(),
        _ => (0..format.bytes_per_texel() / format.channels()).map(|_| rng.u8(..)).collect(),
    };
    (0..count as usize * format.channels()).flat_map(channel).collect()
}

/// A texture of a random size, with unrelated noise in each level, and its reference.
pub fn random_texture<D: Kind>(rng: &mut Rng, format: Format) -> (Texture<D>, Reference) {
    let size = D::random_size(rng);
    let is_cube = D::VIEW_DIMENSION == ViewDimension::Cube;
    let count = if is_cube { size.x } else { size.max_element() }.ilog2() + 1;
    let (mut bytes, mut levels) = (Vec::new(), Vec::new());
    for level in 0..count {
        let size = (size >> level).max(UVec3::new(1, 1, if is_cube { 6 } else { 1 }));
        bytes.push(random_bytes(rng, format, size.element_product()));
        levels
            .push(Level { size: size.as_ivec3(), texels: decode(format, &bytes[level as usize]) });
    }
    let bytes: Vec<_> = bytes.iter().map(Vec::as_slice).collect();
    (D::texture(size, format, &bytes), Reference { dimension: D::VIEW_DIMENSION, levels })
}

pub fn random_sampler(rng: &mut Rng) -> Sampler {
    let modes = [AddressMode::Clamp, AddressMode::Repeat, AddressMode::Mirror];
    let [address_u, address_v, address_w] = [(); 3].map(|()| modes[rng.usize(..3)]);
    let [mag_filter, min_filter, mip_filter] =
        [(); 3].map(|()| if rng.bool() { Filter::Linear } else { Filter::Nearest });
    let (lod_min, lod_max) = [(0.0, 32.0), (0.0, 32.0), (0.0, 0.0), (0.25, 1.75)][rng.usize(..4)];
    let max_anisotropy = 1;
    Sampler {
        address_u,
        address_v,
        address_w,
        mag_filter,
        min_filter,
        mip_filter,
        lod_min,
        lod_max,
        max_anisotropy,
        ..Sampler::default()
    }
}

/// A [`random_sampler`] with a test, and a border on about half of its axes.
pub fn random_border_sampler(rng: &mut Rng) -> Sampler {
    use Compare::{Always, Equal, Greater, GreaterEqual, Less, LessEqual, Never, NotEqual};
    let mut sampler = random_sampler(rng);
    for mode in [&mut sampler.address_u, &mut sampler.address_v, &mut sampler.address_w] {
        *mode = if rng.bool() { AddressMode::Border } else { *mode };
    }
    if sampler.has_border() {
        sampler.border_color =
            [BorderColor::TransparentBlack, BorderColor::OpaqueBlack, BorderColor::OpaqueWhite]
                [rng.usize(..3)];
    }
    let compare =
        rng.choice([Never, Less, Equal, LessEqual, Greater, NotEqual, GreaterEqual, Always]);
    Sampler { compare, ..sampler }
}

/// A point whose products with a size are exact, so that both sides agree on which texel it is
/// in. Many fall exactly between texels, or on the edges and corners of a cube.
pub fn exact_point<D: Kind>(rng: &mut Rng) -> Vec3 {
    let steps = [2, 8, 256][rng.usize(..3)];
    let reach = if D::VIEW_DIMENSION == ViewDimension::Cube { steps } else { 3 * steps };
    let mut point = Vec3::from([(); 3].map(|()| rng.i32(-reach..=reach) as f32 / steps as f32));
    if D::VIEW_DIMENSION == ViewDimension::Cube {
        point[rng.usize(..3)] = if rng.bool() { 1.0 } else { -1.0 };
        point *= 2.0_f32.powi(rng.i32(-20..20));
    }
    D::mask(point)
}

pub fn random_vector<D: Kind>(rng: &mut Rng, reach: f32) -> Vec3 {
    D::mask(Vec3::from([(); 3].map(|()| (rng.f32() * 2.0 - 1.0) * reach)))
}

/// The distance between neighbouring values of `format`, at most, for values up to 1.
pub fn code_step(format: Format) -> f64 {
    match format!("{format:?}").trim_start_matches(char::is_alphabetic) {
        "8" => 1.0 / 255.0,
        "8Srgb" => 1.0 - crate::reference::srgb_to_linear(254.0 / 255.0),
        "16" => 1.0 / 65535.0,
        "16Float" => 1.0 / 2048.0,
        _ => 0.0,
    }
}

/// How far a texel may be from the reference's. The corner of a cube is a mean of three, rounded
/// to a stored code, so a third of a step more, times the corner's `weight`.
pub fn tolerance(format: Format, dimension: ViewDimension, weight: f64) -> f64 {
    let name = format!("{format:?}");
    let stored_code = if name.ends_with('8') { 1.0 / 255.0 } else { 1.0 / 65535.0 };
    let has_corner = dimension == ViewDimension::Cube && !name.ends_with("Float");
    ROUNDING
        + if name.ends_with("Srgb") { SRGB_STORAGE } else { 0.0 }
        + if has_corner { stored_code / 3.0 * weight } else { 0.0 }
}

#[track_caller]
pub fn assert_near(actual: Vec4, expected: DVec4, tolerance: f64, context: impl std::fmt::Debug) {
    let is_near = actual.as_dvec4().abs_diff_eq(expected, tolerance);
    assert!(is_near, "{actual} is not within {tolerance} of {expected}: {context:?}");
}
