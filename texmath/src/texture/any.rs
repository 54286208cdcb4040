//! A texture whose dimension is known only at run time.

use alloc::vec::Vec;
use core::fmt;

use glam::{IVec3, UVec3, Vec3};

use super::storage::{Shared, Storage};
use super::{Format, Sampler, Tap, ViewDimension};
use crate::lanes::{Kernel, Lanes, SimdLevel, Vector3, Vector4};

/// A handle to a [`Texture`](super::Texture) of any dimension, made by `From`. It shares that texture's texels, and
/// two are equal if they share the same.
///
/// Points have three components. Those that its dimension lacks are ignored.
#[derive(Clone)]
pub struct AnyTexture(pub(super) Shared<Storage>);

impl PartialEq for AnyTexture {
    fn eq(&self, other: &Self) -> bool {
        Shared::ptr_eq(&self.0, &other.0)
    }
}

impl AnyTexture {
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
        self.0.taps(sampler, self.truncate::<f32>(point.into()).into(), lod, offset)
    }

    /// [`Texture::sample_lanes`](super::Texture::sample_lanes), moved by `offset` texels.
    #[inline(always)]
    pub fn sample_lanes<F: Lanes>(
        &self,
        sampler: &Sampler,
        point: Vector3<F>,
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
        point: Vector3<F>,
        [dx, dy]: [Vector3<F>; 2],
        bias: F,
        offset: Option<IVec3>,
    ) -> Vector4<F> {
        let (point, steps) = (self.truncate(point), [self.truncate(dx), self.truncate(dy)]);
        let offset = offset.map(|by| by.as_vec3());
        self.0.sample_footprint(self.0.dimension, sampler, point, steps, Some(bias), offset)
    }

    /// A row is stored as an image, so it must not be given a second coordinate.
    #[inline(always)]
    fn truncate<F: Lanes>(&self, point: Vector3<F>) -> Vector3<F> {
        if self.0.dimension == ViewDimension::D1 {
            Vector3 { y: F::splat(0.0), ..point }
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
                Vector3::zero(),
                [Vector3::zero(); 2],
                F::splat(0.0),
                None,
            );
        }
    }
    SimdLevel::best().run(Sampling(texture, sampler));
}
