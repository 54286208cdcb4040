//! A user's program with a long shader, for `stack-check.sh`.

use cpuraster::texmath::glam::{Vec2, Vec4, vec4};
use cpuraster::texmath::lanes::{Kernel, Lanes, SimdLevel, Vector2, Vector4};
use cpuraster::texmath::{ColorSpace, Sampler, Texture2d};
use cpuraster::{Context, Draw, Fragment, Frame, Needs, Pass, Rasterizer, Shader, Varying, Vertex};

const SAMPLER: Sampler = Sampler { max_anisotropy: 4, ..Sampler::TRILINEAR_REPEAT };

struct Long(Texture2d);

macro_rules! four_times {
    ($step:expr) => {{
        $step;
        $step;
        $step;
        $step;
    }};
}

impl Shader for Long {
    fn needs(&self) -> Needs {
        Needs::varyings([Varying::of(2).with_gradient()])
    }

    #[inline(always)]
    fn vertex<F: Lanes>(
        &self,
        _: &mut impl Context<F>,
        vertex: Vertex<F>,
        out: &mut [Vector4<F>],
    ) -> Vector4<F> {
        let corners = [[-1.0, -1.0], [3.0, -1.0], [-1.0, 3.0]];
        out[0] = vertex.fetch(&corners.map(|[x, y]| vec4(x, y, 0.5, 1.0)));
        out[0]
    }

    #[inline(always)]
    fn fragment<F: Lanes>(&self, cx: &mut impl Context<F>, pixel: &mut Fragment<F>) -> Vector4<F> {
        let uv = pixel.varying_with_gradient(0).xy();
        let mut color = cx.sample(&self.0, &SAMPLER, uv);
        four_times!(four_times!({
            let (sin, cos) = cx.sin_cos(color.x);
            color = color.xyz().normalize().extend(cx.pow(cos.abs(), sin));
        }));
        color.xyz().extend(F::splat(1.0))
    }
}

impl Kernel for &Long {
    type Output = f32;

    #[inline(always)]
    fn run<F: Lanes>(self) -> f32 {
        let point = Vector2::<F::Interleaved>::splat(Vec2::ONE);
        self.0.sample_grad_lanes(&SAMPLER, point, point, point).x.lane(0)
    }
}

fn run() {
    let long = Long(Texture2d::from_rgba8(1, 1, &[255, 0, 0, 255], ColorSpace::Srgb).unwrap());
    let mut colors = [Vec4::ZERO];
    long.0.sample_slice(&SAMPLER, &[Vec2::ZERO], 0.0, &mut colors).unwrap();
    assert_eq!(colors[0].x, 1.0);
    for simd in SimdLevel::available() {
        assert_eq!(simd.run(&long), 1.0);
        let pass = Pass { draws: vec![Draw::new(&long, &[[0, 1, 2]])], ..Pass::default() };
        let mut frame = Frame::new(16, 16).unwrap();
        Rasterizer::new(simd).render(&pass, &mut frame);
        assert_eq!(frame.codes([8, 8].into()), [255, 0, 0, 255]);
    }
}

fn main() {
    // A test's thread has less stack than the main one.
    std::thread::spawn(run).join().unwrap();
}
