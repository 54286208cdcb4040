//! WGSL's texture functions, for one point and for lanes.

use alloc::vec::Vec;

use glam::{IVec2, IVec4, UVec4, Vec3, Vec4};

use super::fetch::Integers;
use super::{AnyTexture, Cube, CubeArray, D2, D2Array, Dimension, Grid, Sampler, Tap, Texture};
use crate::lanes::{Lanes, Vector3, Vector4};

impl<D: Dimension> Texture<D> {
    /// The linear colour at `point` and a level of detail, as WGSL's `textureSampleLevel`.
    #[inline]
    pub fn sample_level(&self, sampler: &Sampler, point: impl Into<D::Point>, lod: f32) -> Vec4 {
        let Vector4 { x, y, z, w } = padded::<D>(point.into());
        self.storage.sample_one(sampler, x, y, z, w, lod)
    }

    /// The linear colour of a pixel at `point`, which changes by `dx` and `dy` to the next pixels,
    /// as WGSL's `textureSampleGrad`. It is anisotropic if the sampler is.
    #[inline]
    pub fn sample_grad<P: Into<D::Point>>(
        &self,
        sampler: &Sampler,
        point: P,
        dx: P,
        dy: P,
    ) -> Vec4 {
        self.sample_bias(sampler, point, [dx, dy], 0.0)
    }

    /// [`sample_grad`](Self::sample_grad) with `bias`, from −16 to 15.99, added to the level of
    /// detail, as WGSL's `textureSampleBias`.
    #[inline]
    pub fn sample_bias<P: Into<D::Point>>(
        &self,
        sampler: &Sampler,
        point: P,
        gradients: [P; 2],
        bias: f32,
    ) -> Vec4 {
        self.storage.sample_one_bias(
            sampler,
            padded::<D>(point.into()),
            steps::<D>(gradients),
            bias,
            None,
        )
    }

    /// The filtered share of the texels at `point` in level 0 against which `reference` passes the
    /// sampler's [test](Sampler::compare), as WGSL's `textureSampleCompareLevel`. Red is compared.
    ///
    /// ```
    /// use texmath::raster::Compare;
    /// use texmath::{Format, Sampler, Texture2d};
    ///
    /// let shadow_map = Texture2d::from_linear(2, 1, Format::Depth32Float, &[0.25, 1.0])?;
    /// let sampler = Sampler { compare: Some(Compare::Less), ..Sampler::BILINEAR_CLAMP };
    /// assert_eq!(shadow_map.sample_compare(&sampler, [0.5, 0.5], 0.6), 0.5);
    /// # Ok::<(), texmath::TextureError>(())
    /// ```
    #[inline]
    pub fn sample_compare(
        &self,
        sampler: &Sampler,
        point: impl Into<D::Point>,
        reference: f32,
    ) -> f32 {
        self.storage.compare_one(sampler, padded::<D>(point.into()), 0.0, reference)
    }

    /// [`sample_compare`](Self::sample_compare) at the level that `gradients` choose, as WGSL's
    /// `textureSampleCompare`. It is never anisotropic.
    #[inline]
    pub fn sample_compare_grad<P: Into<D::Point>>(
        &self,
        sampler: &Sampler,
        point: P,
        gradients: [P; 2],
        reference: f32,
    ) -> f32 {
        let point = padded::<D>(point.into());
        let lod = self.storage.lod_one(point.xyz(), steps::<D>(gradients));
        self.storage.compare_one(sampler, point, lod, reference)
    }

    /// [`sample_compare`](Self::sample_compare) in each lane, at a level of detail.
    #[inline(always)]
    pub fn sample_compare_lanes<F: Lanes>(
        &self,
        sampler: &Sampler,
        point: D::Points<F>,
        lod: F,
        reference: F,
    ) -> F {
        self.storage.compare(sampler, D::pad(point), lod, reference, None)
    }

    /// The texels that [`sample_level`](Self::sample_level) blends, when moved by `offset` texels.
    /// Their weights are above 0, and with any border colour's add up to 1. Components that this
    /// dimension lacks are ignored, and a cube array's are those of its first layer.
    pub fn taps(&self, sampler: &Sampler, point: Vec3, lod: f32, offset: Vec3) -> Vec<Tap> {
        AnyTexture::from(self).taps(sampler, point, lod, offset)
    }

    /// [`sample_level`](Self::sample_level) in each lane.
    #[inline(always)]
    pub fn sample_lanes<F: Lanes>(
        &self,
        sampler: &Sampler,
        point: D::Points<F>,
        lod: F,
    ) -> Vector4<F> {
        self.storage.sample(sampler, D::pad(point), lod, None)
    }

    /// [`sample_grad`](Self::sample_grad) in each lane.
    #[inline(always)]
    pub fn sample_grad_lanes<F: Lanes>(
        &self,
        sampler: &Sampler,
        point: D::Points<F>,
        dx: D::Points<F>,
        dy: D::Points<F>,
    ) -> Vector4<F> {
        let steps = [D::extend(dx), D::extend(dy)];
        self.storage.sample_footprint(D::VIEW_DIMENSION, sampler, D::pad(point), steps, None, None)
    }

    /// [`sample_bias`](Self::sample_bias) in each lane.
    #[inline(always)]
    pub fn sample_bias_lanes<F: Lanes>(
        &self,
        sampler: &Sampler,
        point: D::Points<F>,
        [dx, dy]: [D::Points<F>; 2],
        bias: F,
    ) -> Vector4<F> {
        let steps = [D::extend(dx), D::extend(dy)];
        self.storage.sample_footprint(
            D::VIEW_DIMENSION,
            sampler,
            D::pad(point),
            steps,
            Some(bias),
            None,
        )
    }
}

impl<D: Grid> Texture<D> {
    /// One texel's linear colour, as WGSL's `textureLoad`. The coordinates and the level are
    /// clamped to those that there are.
    #[inline]
    pub fn load(&self, texel: impl Into<D::Texel>, level: u32) -> Vec4 {
        self.storage.load_one(in_floats::<D>(texel.into()).into(), level, Integers::Numbers)
    }

    /// [`load`](Self::load) from a format of unsigned integers, exactly. Floats give their bits.
    #[inline]
    pub fn load_uint(&self, texel: impl Into<D::Texel>, level: u32) -> UVec4 {
        bytemuck::cast(self.storage.load_one(
            in_floats::<D>(texel.into()).into(),
            level,
            Integers::Bits,
        ))
    }

    /// [`load_uint`](Self::load_uint) for signed integers.
    #[inline]
    pub fn load_sint(&self, texel: impl Into<D::Texel>, level: u32) -> IVec4 {
        self.load_uint(texel, level).as_ivec4()
    }

    /// The level of detail: log₂ of the longer side of a pixel's footprint, in texels of level 0.
    #[inline]
    pub fn lod<P: Into<D::Point>>(&self, dx: P, dy: P) -> f32 {
        self.storage.lod_one(Vector3::zero(), steps::<D>([dx, dy]))
    }

    /// [`sample_level`](Self::sample_level), moved by `offset` texels of each level that is read.
    #[inline]
    pub fn sample_level_offset(
        &self,
        sampler: &Sampler,
        point: impl Into<D::Point>,
        lod: f32,
        offset: impl Into<D::Texel>,
    ) -> Vec4 {
        let offset = Some(in_floats::<D>(offset.into()));
        self.storage.sample_one_offset(sampler, padded::<D>(point.into()), lod, offset)
    }

    /// [`sample_bias`](Self::sample_bias), moved by `offset` texels of each level that is read.
    #[inline]
    pub fn sample_bias_offset<P: Into<D::Point>>(
        &self,
        sampler: &Sampler,
        point: P,
        gradients: [P; 2],
        bias: f32,
        offset: impl Into<D::Texel>,
    ) -> Vec4 {
        let (point, offset) = (padded::<D>(point.into()), Some(in_floats::<D>(offset.into())));
        self.storage.sample_one_bias(sampler, point, steps::<D>(gradients), bias, offset)
    }

    /// [`load`](Self::load) in each lane. Both arguments are whole numbers.
    #[inline(always)]
    pub fn load_lanes<F: Lanes>(&self, texel: D::Points<F>, level: F) -> Vector4<F> {
        self.storage.load_texel(D::extend(texel), level, Integers::Numbers)
    }

    /// [`lod`](Self::lod) in each lane.
    #[inline(always)]
    pub fn lod_lanes<F: Lanes>(&self, dx: D::Points<F>, dy: D::Points<F>) -> F {
        self.storage.lod(D::VIEW_DIMENSION, Vector3::zero(), [D::extend(dx), D::extend(dy)])
    }

    /// The size of each lane's `level`, a whole number that is clamped to those there are.
    #[inline(always)]
    pub fn level_size_lanes<F: Lanes>(&self, level: F) -> D::Points<F> {
        D::truncate(self.storage.levels.size(level))
    }

    /// [`sample_level_offset`](Self::sample_level_offset) in each lane.
    #[inline(always)]
    pub fn sample_level_offset_lanes<F: Lanes>(
        &self,
        sampler: &Sampler,
        point: D::Points<F>,
        lod: F,
        offset: D::Texel,
    ) -> Vector4<F> {
        self.storage.sample(sampler, D::pad(point), lod, Some(in_floats::<D>(offset)))
    }

    /// [`sample_bias_offset`](Self::sample_bias_offset) in each lane.
    #[inline(always)]
    pub fn sample_bias_offset_lanes<F: Lanes>(
        &self,
        sampler: &Sampler,
        point: D::Points<F>,
        [dx, dy]: [D::Points<F>; 2],
        bias: F,
        offset: D::Texel,
    ) -> Vector4<F> {
        let (steps, offset) = ([D::extend(dx), D::extend(dy)], Some(in_floats::<D>(offset)));
        self.storage.sample_footprint(
            D::VIEW_DIMENSION,
            sampler,
            D::pad(point),
            steps,
            Some(bias),
            offset,
        )
    }
}

macro_rules! flat_gathers {
    ($($D:ident),*) => {$(
        impl Texture<$D> {
            /// The four texels of level 0 that a bilinear sample would blend, moved by `offset` texels:
            /// bottom left, bottom right, top right and top left. WGSL's `textureGather` is one channel of each.
            #[inline]
            pub fn gather(&self, sampler: &Sampler, point: impl Into<Point<$D>>, offset: impl Into<IVec2>) -> [Vec4; 4] {
                self.storage.gather_one(sampler, padded::<$D>(point.into()), flat(offset), Integers::Numbers)
            }

            /// [`gather`](Self::gather) from a format of integers, exactly. `as_ivec4` gives signed ones.
            #[inline]
            pub fn gather_uint(&self, sampler: &Sampler, point: impl Into<Point<$D>>, offset: impl Into<IVec2>) -> [UVec4; 4] {
                bytemuck::cast(self.storage.gather_one(sampler, padded::<$D>(point.into()), flat(offset), Integers::Bits))
            }

            /// For each texel of a [`gather`](Self::gather), 1 if `reference` passes the sampler's
            /// [test](Sampler::compare) against it, and otherwise 0, as WGSL's `textureGatherCompare`.
            #[inline]
            pub fn gather_compare(&self, sampler: &Sampler, point: impl Into<Point<$D>>, reference: f32, offset: impl Into<IVec2>) -> Vec4 {
                self.storage.gather_compare_one(sampler, padded::<$D>(point.into()), reference, flat(offset))
            }

            /// [`gather`](Self::gather) in each lane.
            #[inline(always)]
            pub fn gather_lanes<F: Lanes>(&self, sampler: &Sampler, point: Points<$D, F>, offset: IVec2) -> [Vector4<F>; 4] {
                self.storage.gather(sampler, $D::pad(point), flat(offset), Integers::Numbers)
            }
        }
    )*};
}

flat_gathers!(D2, D2Array);

macro_rules! cube_functions {
    ($($D:ident),*) => {$(
        impl Texture<$D> {
            /// The four texels of level 0 that a bilinear sample would blend: bottom left, bottom right,
            /// top right and top left. WGSL's `textureGather` is one channel of each.
            #[inline]
            pub fn gather(&self, point: impl Into<Point<$D>>) -> [Vec4; 4] {
                self.storage.gather_one(&Sampler::NEAREST_CLAMP, padded::<$D>(point.into()), Vec3::ZERO, Integers::Numbers)
            }

            /// [`gather`](Self::gather) from a format of integers, exactly. `as_ivec4` gives signed ones.
            #[inline]
            pub fn gather_uint(&self, point: impl Into<Point<$D>>) -> [UVec4; 4] {
                let point = padded::<$D>(point.into());
                bytemuck::cast(self.storage.gather_one(&Sampler::NEAREST_CLAMP, point, Vec3::ZERO, Integers::Bits))
            }

            /// For each texel of a [`gather`](Self::gather), 1 if `reference` passes the sampler's
            /// [test](Sampler::compare) against it, and otherwise 0, as WGSL's `textureGatherCompare`.
            #[inline]
            pub fn gather_compare(&self, sampler: &Sampler, point: impl Into<Point<$D>>, reference: f32) -> Vec4 {
                self.storage.gather_compare_one(sampler, padded::<$D>(point.into()), reference, Vec3::ZERO)
            }

            /// [`gather`](Self::gather) in each lane.
            #[inline(always)]
            pub fn gather_lanes<F: Lanes>(&self, point: Points<$D, F>) -> [Vector4<F>; 4] {
                self.storage.gather(&Sampler::NEAREST_CLAMP, $D::pad(point), Vec3::ZERO, Integers::Numbers)
            }

            /// The level of detail of a pixel at `point`, which changes by `dx` and `dy` to the next.
            #[inline]
            pub fn lod<P: Into<Point<$D>>>(&self, point: P, dx: P, dy: P) -> f32 {
                self.storage.lod_one(padded::<$D>(point.into()).xyz(), steps::<$D>([dx, dy]))
            }

            /// [`lod`](Self::lod) in each lane.
            #[inline(always)]
            pub fn lod_lanes<F: Lanes>(&self, point: Points<$D, F>, dx: Points<$D, F>, dy: Points<$D, F>) -> F {
                self.storage.lod($D::VIEW_DIMENSION, $D::extend(point), [$D::extend(dx), $D::extend(dy)])
            }
        }
    )*};
}

cube_functions!(Cube, CubeArray);

type Point<D> = <D as Dimension>::Point;
type Points<D, F> = <D as Dimension>::Points<F>;

#[inline(always)]
fn padded<D: Dimension>(point: D::Point) -> Vector4<f32> {
    D::pad(D::splat(point))
}

#[inline(always)]
fn steps<D: Dimension>([dx, dy]: [impl Into<D::Point>; 2]) -> [Vector3<f32>; 2] {
    [padded::<D>(dx.into()).xyz(), padded::<D>(dy.into()).xyz()]
}

#[inline(always)]
fn flat(offset: impl Into<IVec2>) -> Vec3 {
    offset.into().as_vec2().extend(0.0)
}

#[inline(always)]
fn in_floats<D: Grid>(offset: D::Texel) -> Vec3 {
    D::extend::<f32>(D::splat(D::to_floats(offset))).into()
}
