//! WGSL's texture functions, for one point and for lanes.

use alloc::vec::Vec;

use glam::{IVec2, Vec2, Vec3, Vec4};

use super::{AnyTexture, Cube, D2, Dimension, Grid, Sampler, Tap, Texture, ViewDimension};
use crate::formulas::sampling::level_of_detail;
use crate::lanes::{Exact, Lanes, Vector2, Vector3, Vector4};

impl<D: Dimension> Texture<D> {
    /// The linear colour at `point` and a level of detail, as WGSL's `textureSampleLevel`.
    #[inline]
    pub fn sample_level(&self, sampler: &Sampler, point: impl Into<D::Point>, lod: f32) -> Vec4 {
        self.sample_lanes(sampler, D::splat(point.into()), lod).into()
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
        let gradients = gradients.map(|step| D::splat(step.into()));
        self.sample_bias_lanes(sampler, D::splat(point.into()), gradients, bias).into()
    }

    /// The texels that [`sample_level`](Self::sample_level) blends, when moved by `offset` texels.
    /// Their weights are above 0, and add up to 1. Components that this dimension lacks are ignored.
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
        self.storage.sample(sampler, D::extend(point), lod, None)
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
        self.storage.sample_footprint(
            D::VIEW_DIMENSION,
            sampler,
            D::extend(point),
            steps,
            None,
            None,
        )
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
            D::extend(point),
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
        self.load_lanes(D::splat(D::to_floats(texel.into())), level as f32).into()
    }

    /// The level of detail: log₂ of the longer side of a pixel's footprint, in texels of level 0.
    #[inline]
    pub fn lod<P: Into<D::Point>>(&self, dx: P, dy: P) -> f32 {
        self.lod_lanes(D::splat(dx.into()), D::splat(dy.into()))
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
        self.sample_level_offset_lanes(sampler, D::splat(point.into()), lod, offset.into()).into()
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
        let (point, gradients) = (D::splat(point.into()), gradients.map(|d| D::splat(d.into())));
        self.sample_bias_offset_lanes(sampler, point, gradients, bias, offset.into()).into()
    }

    /// [`load`](Self::load) in each lane. Both arguments are whole numbers.
    #[inline(always)]
    pub fn load_lanes<F: Lanes>(&self, texel: D::Points<F>, level: F) -> Vector4<F> {
        let size = self.storage.levels.size(level);
        let center = D::extend(texel) + Vector3::splat(Vec3::splat(0.5));
        let point = Vector3::new(center.x / size.x, center.y / size.y, center.z / size.z);
        self.storage.sample(&Sampler::NEAREST_CLAMP, point, level, None)
    }

    /// [`lod`](Self::lod) in each lane.
    #[inline(always)]
    pub fn lod_lanes<F: Lanes>(&self, dx: D::Points<F>, dy: D::Points<F>) -> F {
        let size = D::extend(D::truncate::<F>(self.storage.levels.get(0).size));
        level_of_detail(&mut Exact, D::extend(dx) * size, D::extend(dy) * size)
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
        self.storage.sample(sampler, D::extend(point), lod, Some(in_floats::<D>(offset)))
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
            D::extend(point),
            steps,
            Some(bias),
            offset,
        )
    }
}

impl Texture<D2> {
    /// The four texels of level 0 that a bilinear sample would blend, moved by `offset` texels:
    /// bottom left, bottom right, top right and top left. WGSL's `textureGather` is one channel of each.
    #[inline]
    pub fn gather(
        &self,
        sampler: &Sampler,
        uv: impl Into<Vec2>,
        offset: impl Into<IVec2>,
    ) -> [Vec4; 4] {
        self.gather_lanes::<f32>(sampler, uv.into().into(), offset.into()).map(Vec4::from)
    }

    /// [`gather`](Self::gather) in each lane.
    #[inline(always)]
    pub fn gather_lanes<F: Lanes>(
        &self,
        sampler: &Sampler,
        uv: Vector2<F>,
        offset: IVec2,
    ) -> [Vector4<F>; 4] {
        let Sampler { address_u, address_v, .. } = *sampler;
        let nearest = Sampler { address_u, address_v, ..Sampler::NEAREST_CLAMP };
        self.corners(&nearest, D2::extend(uv), in_floats::<D2>(offset))
    }
}

impl Texture<Cube> {
    /// The four texels of level 0 that a bilinear sample would blend: bottom left, bottom right,
    /// top right and top left. WGSL's `textureGather` is one channel of each.
    #[inline]
    pub fn gather(&self, direction: impl Into<Vec3>) -> [Vec4; 4] {
        self.gather_lanes::<f32>(direction.into().into()).map(Vec4::from)
    }

    /// [`gather`](Self::gather) in each lane.
    #[inline(always)]
    pub fn gather_lanes<F: Lanes>(&self, direction: Vector3<F>) -> [Vector4<F>; 4] {
        self.corners(&Sampler::NEAREST_CLAMP, direction, Vec3::ZERO)
    }

    /// The level of detail of a pixel at `direction`, which changes by `dx` and `dy` to the next.
    #[inline]
    pub fn lod<P: Into<Vec3>>(&self, direction: P, dx: P, dy: P) -> f32 {
        self.lod_lanes::<f32>(direction.into().into(), dx.into().into(), dy.into().into())
    }

    /// [`lod`](Self::lod) in each lane.
    #[inline(always)]
    pub fn lod_lanes<F: Lanes>(&self, direction: Vector3<F>, dx: Vector3<F>, dy: Vector3<F>) -> F {
        let storage = &self.storage;
        level_of_detail(
            &mut Exact,
            storage.in_texels(ViewDimension::Cube, direction, dx),
            storage.in_texels(ViewDimension::Cube, direction, dy),
        )
    }
}

impl<D> Texture<D> {
    /// The texels of a bilinear sample are the nearest ones to four points half a texel away.
    #[inline(always)]
    fn corners<F: Lanes>(
        &self,
        nearest: &Sampler,
        point: Vector3<F>,
        offset: Vec3,
    ) -> [Vector4<F>; 4] {
        let mut texels = [Vector4::zero(); 4];
        for (texel, [x, y]) in
            texels.iter_mut().zip([[-0.5, 0.5], [0.5, 0.5], [0.5, -0.5], [-0.5, -0.5]])
        {
            let offset = Some(offset + Vec3::new(x, y, 0.0));
            *texel = self.storage.sample(nearest, point, F::splat(0.0), offset);
        }
        texels
    }
}

#[inline(always)]
fn in_floats<D: Grid>(offset: D::Texel) -> Vec3 {
    D::extend::<f32>(D::splat(D::to_floats(offset))).into()
}
