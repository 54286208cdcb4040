//! One call of a sampler.

use cpuraster::wgsl::ir::{Banks, Registers};
use cpuraster::wgsl::run::{LevelOfDetail, SampledTexture};
use texmath::formulas::cube::{cube_gradient, cube_to_direction, direction_to_cube};
use texmath::formulas::sampling::level_of_detail;
use texmath::glam::Vec3;
use texmath::lanes::{Builtins, Exact, Lanes, Vector3, Vector4};
use texmath::{AnyTexture, Filter, Format, Sampler, ViewDimension};

/// A sample's chart is its coordinates; for a cube, u and v on the plane of its face, and that face.
pub struct SampleCall<'a, F> {
    sampled: &'a SampledTexture<'a>,
    pub texture: &'a AnyTexture,
    pub sampler: &'a Sampler,
    pub point: Vector3<F>,
    pub lod: LevelOfDetail<F>,
}

impl<'a, F: Lanes> SampleCall<'a, F> {
    /// The call that the trial at `index` makes.
    #[inline(always)]
    pub fn of_trial(sampled: &'a SampledTexture<'a>, banks: &mut Banks, index: usize) -> Self {
        let (registers, lane) = banks.vector(index);
        Self::new(sampled, &registers, lane)
    }

    #[inline(always)]
    pub fn new(sampled: &'a SampledTexture<'a>, registers: &Registers, lane: usize) -> Self {
        let (point, lod) = sampled.arguments(registers, lane);
        Self { sampled, texture: sampled.texture, sampler: &sampled.sampler, point, lod }
    }

    /// The texture's format, as a GPU holds it.
    #[inline(always)]
    pub fn format(&self) -> Format {
        self.texture.format().for_gpu()
    }

    /// Whether its value changes with its arguments in no jumps.
    #[inline(always)]
    pub fn is_continuous(&self) -> bool {
        let &Sampler { mag_filter, min_filter, mip_filter, .. } = self.sampler;
        [mag_filter, min_filter] == [Filter::Linear; 2]
            && (mip_filter == Filter::Linear || self.texture.level_count() == 1)
    }

    /// 1 for each axis of its chart that is filtered along, and 0 for the others.
    #[inline(always)]
    pub fn axes(&self) -> Vec3 {
        match self.texture.dimension() {
            ViewDimension::D1 => Vec3::X,
            ViewDimension::D3 => Vec3::ONE,
            _ => Vec3::X + Vec3::Y,
        }
    }

    /// The size of level 0 on those axes, and 0 on the others.
    #[inline(always)]
    pub fn size(&self) -> Vec3 {
        self.texture.extent().as_vec3() * self.axes()
    }

    /// The size of each lane's level on those axes, and 1 on the others.
    #[inline(always)]
    pub fn level_size(&self, level: F) -> Vector3<F> {
        let size = Vector3::splat(self.size()) * Exact.exp2(-level);
        Vector3::new(size.x.floor(), size.y.floor(), size.z.floor()).max(Vector3::splat(Vec3::ONE))
    }

    #[inline(always)]
    pub fn read(&self, sampler: &Sampler, point: Vector3<F>, lod: LevelOfDetail<F>) -> Vector4<F> {
        self.sampled.at(sampler, point, lod)
    }

    #[inline(always)]
    pub fn value(&self) -> Vector4<F> {
        self.read(self.sampler, self.point, self.lod)
    }

    #[inline(always)]
    pub fn on_chart(&self) -> Vector3<F> {
        if self.texture.dimension() == ViewDimension::Cube {
            direction_to_cube(self.point)
        } else {
            self.point
        }
    }

    /// A small `step` of the point, on the chart.
    #[inline(always)]
    pub fn step_on_chart(&self, step: Vector3<F>) -> Vector3<F> {
        if self.texture.dimension() == ViewDimension::Cube {
            cube_gradient(self.point, step).extend(F::splat(0.0))
        } else {
            step
        }
    }

    /// A small `step` of the point, in texels of level 0.
    #[inline(always)]
    pub fn in_texels(&self, step: Vector3<F>) -> Vector3<F> {
        self.step_on_chart(step) * Vector3::splat(self.size())
    }

    /// The steps to the next pixels, if it is filtered anisotropically.
    #[inline(always)]
    pub fn anisotropic_steps(&self) -> Option<[Vector3<F>; 2]> {
        match self.lod {
            LevelOfDetail::Gradients(steps, _) if self.sampler.anisotropy() > 1 => Some(steps),
            _ => None,
        }
    }

    /// The level of detail, before any clamp or anisotropy.
    #[inline(always)]
    pub fn level(&self) -> F {
        match self.lod {
            LevelOfDetail::Level(lod) => lod,
            LevelOfDetail::Gradients([dx, dy], bias) => {
                level_of_detail(&mut Exact, self.in_texels(dx), self.in_texels(dy)) + bias
            }
        }
    }

    /// The value at some `place` on the chart.
    #[inline(always)]
    pub fn read_chart(&self, sampler: &Sampler, place: Vector3<F>, lod: F) -> Vector4<F> {
        let point = if self.texture.dimension() == ViewDimension::Cube {
            cube_to_direction(place)
        } else {
            place
        };
        self.read(sampler, point, LevelOfDetail::Level(lod))
    }
}
