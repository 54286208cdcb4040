//! A shader that can do everything, and random things for it to draw.

use cpuraster::texmath::glam::{UVec2, Vec2, Vec3, Vec4, vec4};
use cpuraster::texmath::lanes::{Lanes, Vector4};
use cpuraster::texmath::{Sampler, Texture2d};
use cpuraster::{
    Context, Draw, Fragment, Frame, FrameFormat, Interpolation, Needs, Pass, Rasterizer, Shader,
    Varying, Vertex,
};
use fastrand::Rng;
use proptest::test_runner::{Config, RngSeed};

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// What [`Painter`] makes of its one varying.
#[derive(Clone, Copy, Default)]
pub enum Paint<'a> {
    #[default]
    Perspective,
    Affine,
    Flat,
    /// The derivatives of x, from the pipeline and then from the quad.
    Derivatives,
    Depth,
    /// Discards where x is below a half.
    Discard,
    /// Sets the depth to w.
    SetDepth,
    Texture(&'a Texture2d, Sampler),
}

#[derive(Clone, Default)]
pub struct Painter<'a> {
    pub positions: Vec<Vec4>,
    pub values: Vec<Vec4>,
    pub paint: Paint<'a>,
    /// Added to the position for each instance.
    pub step: Vec4,
}

impl Painter<'_> {
    pub fn solid(positions: Vec<Vec4>, color: Vec4) -> Self {
        Self { values: vec![color; positions.len()], positions, ..Self::default() }
    }

    /// Two triangles over the whole frame, for [`QUAD`], with the value (u, v, 0, 1).
    pub fn screen(depth: f32) -> Self {
        let corners = [Vec2::ZERO, Vec2::Y, Vec2::ONE, Vec2::X];
        let positions = corners.map(|uv| vec4(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y, depth, 1.0));
        Self {
            positions: positions.into(),
            values: corners.map(|uv| uv.extend(0.0).extend(1.0)).into(),
            ..Self::default()
        }
    }
}

pub const QUAD: [[u32; 3]; 2] = [[0, 1, 2], [0, 2, 3]];

impl Shader for Painter<'_> {
    fn needs(&self) -> Needs {
        let interpolation = match self.paint {
            Paint::Affine => Interpolation::Affine,
            Paint::Flat => Interpolation::Flat,
            _ => Interpolation::Perspective,
        };
        Needs {
            position: matches!(self.paint, Paint::Depth),
            whole_quads: matches!(self.paint, Paint::Derivatives),
            discard: matches!(self.paint, Paint::Discard),
            depth: matches!(self.paint, Paint::SetDepth),
            ..Needs::varyings([Varying { interpolation, ..Varying::of(4).with_gradient() }])
        }
    }

    #[inline(always)]
    fn vertex<F: Lanes>(
        &self,
        _: &mut impl Context<F>,
        vertex: Vertex<F>,
        varyings: &mut [Vector4<F>],
    ) -> Vector4<F> {
        varyings[0] = vertex.fetch(&self.values);
        vertex.fetch(&self.positions) + Vector4::splat(self.step * vertex.instance as f32)
    }

    #[inline(always)]
    fn fragment<F: Lanes>(
        &self,
        cx: &mut impl Context<F>,
        fragment: &mut Fragment<F>,
    ) -> Vector4<F> {
        let varying = fragment.varying_with_gradient(0);
        cx.name("varying", &varying.value.to_array());
        match self.paint {
            Paint::Perspective | Paint::Affine | Paint::Flat => {}
            Paint::Derivatives => {
                let from_quad = fragment.derivatives(varying.value.x);
                return Vector4::new(varying.dx.x, varying.dy.x, from_quad.dx, from_quad.dy);
            }
            Paint::Depth => return Vector4::repeat(fragment.depth()),
            Paint::Discard => fragment.discard(varying.value.x.less_than(F::splat(0.5))),
            Paint::SetDepth => fragment.set_depth(varying.value.w),
            Paint::Texture(texture, sampler) => return cx.sample(texture, &sampler, varying.xy()),
        }
        varying.value
    }
}

/// A pass that starts from transparent black.
pub fn pass<'a>(draws: impl Into<Vec<Draw<'a>>>) -> Pass<'a> {
    Pass { clear_color: Vec4::ZERO, draws: draws.into(), ..Pass::default() }
}

/// In floats, so that values can be read back.
pub fn render(size: impl Into<UVec2>, pass: &Pass) -> Frame {
    let size = size.into();
    let mut frame = Frame::with_format(size.x, size.y, FrameFormat::Float16).unwrap();
    Rasterizer::default().render(pass, &mut frame);
    frame
}

/// The pixels that were drawn on.
pub fn covered(frame: &Frame) -> Vec<[u32; 2]> {
    frame.coordinates().filter(|&pixel| frame.color(pixel).w > 0.0).map(Into::into).collect()
}

/// The clip position of a point in pixels, at some depth and w.
pub fn at_pixel(size: impl Into<UVec2>, pixel: impl Into<Vec2>, depth: f32, w: f32) -> Vec4 {
    let device = pixel.into() / size.into().as_vec2() * 2.0 - 1.0;
    vec4(device.x, -device.y, depth, 1.0) * w
}

pub fn random_vector(rng: &mut Rng) -> Vec4 {
    vec4(rng.f32(), rng.f32(), rng.f32(), rng.f32())
}

/// Triangles of every size, seen in perspective. Some cross each clip plane, or pass behind the eye.
pub fn soup(rng: &mut Rng, triangles: usize) -> Vec<Vec4> {
    let projection =
        cpuraster::texmath::glam::camera::rh::proj::directx::perspective(1.2, 1.3, 0.3, 6.0);
    let mut positions = Vec::new();
    for _ in 0..triangles {
        let (centre, size) = (
            random_vector(rng).truncate() * 4.0 - Vec3::new(2.0, 2.0, 5.0),
            (rng.f32() * 10.0 - 6.0).exp2(),
        );
        positions.extend([(); 3].map(|()| {
            projection * (centre + (random_vector(rng).truncate() - 0.5) * size).extend(1.0)
        }));
    }
    positions
}
