//! A texture whose dimension is known only at run time.

use alloc::vec::Vec;
use core::fmt;
use core::ops::RangeBounds;

use glam::{IVec3, UVec3, Vec3};

use super::fetch::Integers;
use super::storage::{Shared, Storage};
use super::{Format, Region, Sampler, Tap, TextureError, ViewDimension};
use crate::lanes::{Kernel, Lanes, SimdLevel, Vector3, Vector4};

/// A handle to a [`Texture`](super::Texture) of any dimension, made by `From`. It shares that texture's texels, and
/// two are equal if they share the same.
///
/// Points have three components, or four for a cube array. Those that its dimension lacks are ignored.
#[derive(Clone)]
pub struct AnyTexture(pub(super) Shared<Storage>);

impl PartialEq for AnyTexture {
    fn eq(&self, other: &Self) -> bool {
        Shared::ptr_eq(&self.0, &other.0)
    }
}

impl AnyTexture {
    /// A texture from the bytes of each level. `extent` is that of the first, where each cube has six slices.
    pub fn from_levels(
        dimension: ViewDimension,
        extent: UVec3,
        format: Format,
        levels: &[impl AsRef<[u8]>],
    ) -> Result<Self, TextureError> {
        Storage::from_levels(dimension, format, extent, levels).map(Shared::new).map(Self)
    }

    /// The bytes that a texture of this `extent` would take with all of its levels, if it is within the limits.
    pub fn bytes_needed(
        dimension: ViewDimension,
        extent: UVec3,
        format: Format,
    ) -> Result<u64, TextureError> {
        Ok(Storage::new(dimension, format, extent)?.chain_bytes(extent))
    }

    /// [`Texture::view`](super::Texture::view).
    pub fn view(
        &self,
        dimension: ViewDimension,
        levels: impl RangeBounds<u32>,
        layers: impl RangeBounds<u32>,
    ) -> Result<Self, TextureError> {
        self.0.view(dimension, levels, layers).map(Shared::new).map(Self)
    }

    /// If it is a view that shares another texture's texels: that texture, and its first level and layer there.
    pub fn viewed(&self) -> Option<(Self, u32, u32)> {
        self.0.base.as_ref().map(|base| (Self(base.texture.clone()), base.level, base.layer))
    }

    /// [`Texture::write`](super::Texture::write).
    pub fn write(
        &mut self,
        region: Region,
        bytes: &[u8],
        bytes_per_row: usize,
    ) -> Result<(), TextureError> {
        Shared::make_mut(&mut self.0).write(region, bytes, bytes_per_row)
    }

    /// [`Texture::level_bytes`](super::Texture::level_bytes).
    pub fn level_bytes(&self, level: u32) -> Vec<u8> {
        self.0.level_bytes(level)
    }

    /// Its dimension.
    pub fn dimension(&self) -> ViewDimension {
        self.0.dimension
    }

    /// [`Texture::format`](super::Texture::format).
    pub fn format(&self) -> Format {
        self.0.format
    }

    /// [`Texture::level_count`](super::Texture::level_count).
    pub fn level_count(&self) -> u32 {
        self.0.levels.count()
    }

    /// The width, height and number of slices of level 0.
    pub fn extent(&self) -> UVec3 {
        self.0.size(0)
    }

    /// [`Texture::taps`](super::Texture::taps).
    pub fn taps(&self, sampler: &Sampler, point: Vec3, lod: f32, offset: Vec3) -> Vec<Tap> {
        self.0.taps(sampler, self.truncate(Vector3::<f32>::from(point)).into(), lod, offset)
    }

    /// [`Texture::sample_lanes`](super::Texture::sample_lanes), moved by `offset` texels.
    #[inline(always)]
    pub fn sample_lanes<F: Lanes>(
        &self,
        sampler: &Sampler,
        point: impl Into<Vector4<F>>,
        lod: F,
        offset: Option<IVec3>,
    ) -> Vector4<F> {
        self.0.sample(sampler, self.truncate(point), lod, offset.map(|by| by.as_vec3()))
    }

    /// [`Texture::sample_bias_lanes`](super::Texture::sample_bias_lanes), moved by `offset` texels.
    #[inline(always)]
    pub fn sample_bias_lanes<F: Lanes>(
        &self,
        sampler: &Sampler,
        point: impl Into<Vector4<F>>,
        [dx, dy]: [Vector3<F>; 2],
        bias: F,
        offset: Option<IVec3>,
    ) -> Vector4<F> {
        let (point, steps) =
            (self.truncate(point), [self.truncate(dx).xyz(), self.truncate(dy).xyz()]);
        let offset = offset.map(|by| by.as_vec3());
        self.0.sample_footprint(self.0.dimension, sampler, point, steps, Some(bias), offset)
    }

    /// The level of detail of a pixel at `point`, which changes by `dx` and `dy` to the next.
    #[inline(always)]
    pub fn lod_lanes<F: Lanes>(&self, point: Vector3<F>, [dx, dy]: [Vector3<F>; 2]) -> F {
        self.0.lod(self.0.dimension, point, [self.truncate(dx).xyz(), self.truncate(dy).xyz()])
    }

    /// [`Texture::sample_compare_lanes`](super::Texture::sample_compare_lanes), moved by `offset` texels.
    #[inline(always)]
    pub fn sample_compare_lanes<F: Lanes>(
        &self,
        sampler: &Sampler,
        point: impl Into<Vector4<F>>,
        lod: F,
        reference: F,
        offset: Option<IVec3>,
    ) -> F {
        self.0.compare(sampler, self.truncate(point), lod, reference, offset.map(|by| by.as_vec3()))
    }

    /// WGSL's `textureLoad` in each lane, for any dimension but a cube's. The arguments are whole numbers,
    /// and are clamped. Integers come as their [bits](Lanes::bits).
    #[inline(always)]
    pub fn load_lanes<F: Lanes>(&self, texel: Vector3<F>, level: F) -> Vector4<F> {
        self.0.load_texel(texel, level, Integers::Bits)
    }

    /// The four texels of WGSL's `textureGather` in each lane. Integers come as their [bits](Lanes::bits).
    #[inline(always)]
    pub fn gather_lanes<F: Lanes>(
        &self,
        sampler: &Sampler,
        point: impl Into<Vector4<F>>,
        offset: IVec3,
    ) -> [Vector4<F>; 4] {
        self.0.gather(sampler, self.truncate(point), offset.as_vec3(), Integers::Bits)
    }

    /// WGSL's `textureGatherCompare` in each lane.
    #[inline(always)]
    pub fn gather_compare_lanes<F: Lanes>(
        &self,
        sampler: &Sampler,
        point: impl Into<Vector4<F>>,
        reference: F,
        offset: IVec3,
    ) -> Vector4<F> {
        self.0.gather_compare(sampler, self.truncate(point), reference, offset.as_vec3())
    }

    /// A row is stored as an image, so it must not be given a second coordinate.
    #[inline(always)]
    fn truncate<F: Lanes>(&self, point: impl Into<Vector4<F>>) -> Vector4<F> {
        let point = point.into();
        if self.0.dimension == ViewDimension::D1 {
            Vector4 { y: F::splat(0.0), ..point }
        } else {
            point
        }
    }
}

impl fmt::Debug for AnyTexture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (UVec3 { x, y, z }, levels) = (self.extent(), self.level_count());
        write!(
            f,
            "Texture({:?} {x}x{y}x{z} {:?}, {levels} levels)",
            self.dimension(),
            self.format()
        )
    }
}

/// Is never called. It has this crate compile the sampler for the interleaved types, so that a crate
/// with shaders does not after each edit, nor at an `opt-level` that overflows the stack.
#[doc(hidden)]
#[inline(never)]
pub fn compile_samplers(texture: &AnyTexture, sampler: &Sampler) {
    struct Sampling<'a>(&'a AnyTexture, &'a Sampler);

    impl Kernel for Sampling<'_> {
        type Output = ();

        #[inline(always)]
        fn run<F: Lanes>(self) {
            let (zero, bias) = (Vector3::zero(), F::Interleaved::splat(0.0));
            self.0.sample_bias_lanes(self.1, zero, [zero; 2], bias, None);
            self.0.sample_bias_lanes(
                self.1,
                Vector4::zero(),
                [Vector3::zero(); 2],
                F::splat(0.0),
                None,
            );
        }
    }
    SimdLevel::best().run(Sampling(texture, sampler));
}
