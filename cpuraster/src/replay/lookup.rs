//! One call of a sampler, with the texture's dimension erased, so that replay is compiled once for all.

use texmath::formulas::cube::{cube_gradient, cube_to_direction, direction_to_cube};
use texmath::formulas::sampling::level_of_detail;
use texmath::glam::{UVec3, Vec3};
use texmath::lanes::{Builtins, Exact, Lanes, Vector3, Vector4};
use texmath::{Dimension, Format, Sampler, Shape, Tap, Texture};

/// What sets the level of detail.
#[derive(Clone, Copy)]
pub enum Detail<F> {
    Level(F),
    /// The steps to the next pixel in x and in y, and a bias.
    Gradients([Vector3<F>; 2], F),
}

/// Samples some texture.
pub type Read<'a, F> = dyn Fn(&Sampler, Vector3<F>, Detail<F>) -> Vector4<F> + 'a;

/// A [`Read`] of `texture`, which is compiled once for each dimension.
pub fn reader<F: Lanes, D: Dimension>(
    texture: &Texture<D>,
) -> impl Fn(&Sampler, Vector3<F>, Detail<F>) -> Vector4<F> {
    |sampler, point, detail| {
        F::vectorize(
            #[inline(always)]
            || match &detail {
                Detail::Level(lod) => texture.sample_lanes(sampler, D::truncate(point), *lod),
                Detail::Gradients([dx, dy], bias) => {
                    let steps = [D::truncate(*dx), D::truncate(*dy)];
                    texture.sample_bias_lanes(sampler, D::truncate(point), steps, *bias)
                }
            },
        )
    }
}

pub struct Lookup<'a, F> {
    pub image: Image,
    pub read: &'a Read<'a, F>,
    /// The texels at a point and a level of detail.
    pub taps: &'a dyn Fn(Vec3, f32) -> Vec<Tap>,
    pub sampler: &'a Sampler,
    pub point: Vector3<F>,
    pub detail: Detail<F>,
}

/// What replay knows of a texture.
#[derive(Clone, Copy, PartialEq)]
pub struct Image {
    pub address: usize,
    pub shape: Shape,
    /// As a GPU holds it.
    pub format: Format,
    pub extent: UVec3,
    pub level_count: u32,
}

impl Image {
    pub fn of<D: Dimension>(texture: &Texture<D>) -> Self {
        let (address, format) = (std::ptr::from_ref(texture).addr(), texture.format().for_gpu());
        Self {
            address,
            shape: D::SHAPE,
            format,
            extent: texture.level_extent(0),
            level_count: texture.level_count(),
        }
    }

    /// 1 for each axis of its chart that is filtered along, and 0 for the others.
    pub fn axes(&self) -> Vec3 {
        match self.shape {
            Shape::D1 => Vec3::X,
            Shape::D2 | Shape::Cube => Vec3::X + Vec3::Y,
            Shape::D3 => Vec3::ONE,
        }
    }

    /// The size of level 0 on those axes, and 0 on the others.
    pub fn size(&self) -> Vec3 {
        self.extent.as_vec3() * self.axes()
    }

    /// The size of each lane's level on those axes, and 1 on the others.
    #[inline(always)]
    pub fn level_size<F: Lanes>(&self, level: F) -> Vector3<F> {
        let size = Vector3::splat(self.size()) * Exact.exp2(-level);
        Vector3::new(size.x.floor(), size.y.floor(), size.z.floor()).max(Vector3::splat(Vec3::ONE))
    }
}

/// A sample's chart is its coordinates; for a cube, u and v on the plane of its face, and that face.
impl<F: Lanes> Lookup<'_, F> {
    #[inline(always)]
    pub fn value(&self) -> Vector4<F> {
        (self.read)(self.sampler, self.point, self.detail)
    }

    #[inline(always)]
    pub fn on_chart(&self) -> Vector3<F> {
        if self.image.shape == Shape::Cube { direction_to_cube(self.point) } else { self.point }
    }

    /// A small `step` of the point, on the chart.
    #[inline(always)]
    pub fn step_on_chart(&self, step: Vector3<F>) -> Vector3<F> {
        if self.image.shape == Shape::Cube {
            cube_gradient(self.point, step).extend(F::splat(0.0))
        } else {
            step
        }
    }

    /// A small `step` of the point, in texels of level 0.
    #[inline(always)]
    pub fn in_texels(&self, step: Vector3<F>) -> Vector3<F> {
        self.step_on_chart(step) * Vector3::splat(self.image.size())
    }

    /// The steps to the next pixels, if it is filtered anisotropically.
    #[inline(always)]
    pub fn anisotropic_steps(&self) -> Option<[Vector3<F>; 2]> {
        match self.detail {
            Detail::Gradients(steps, _) if self.sampler.anisotropy() > 1 => Some(steps),
            _ => None,
        }
    }

    /// The level of detail, before any clamp or anisotropy.
    #[inline(always)]
    pub fn lod(&self) -> F {
        match self.detail {
            Detail::Level(lod) => lod,
            Detail::Gradients([dx, dy], bias) => {
                level_of_detail(&mut Exact, self.in_texels(dx), self.in_texels(dy)) + bias
            }
        }
    }

    /// The value at some `place` on the chart.
    #[inline(always)]
    pub fn read_chart(&self, sampler: &Sampler, place: Vector3<F>, lod: F) -> Vector4<F> {
        let point = if self.image.shape == Shape::Cube { cube_to_direction(place) } else { place };
        (self.read)(sampler, point, Detail::Level(lod))
    }
}
