//! A night sky: stars of many brightnesses and colours, which crowd into a faint galactic band.

use std::f32::consts::PI;

use texmath::formulas::color::{pack_srgba8, unpack_srgba8};
use texmath::formulas::spherical::{direction_to_uv, uv_to_direction};
use texmath::glam::{UVec2, UVec3, Vec2, Vec3, Vec4, vec2, vec3};
use texmath::lanes::{Builtins, Exact, Int1, IntLanes, Kernel, Lanes, SimdLevel, Vector2, WIDTH};
use texmath::{AddressMode, Format, Sampler, Texture2d, ViewDimension};

use super::noise::turbulence;
use super::{Generator, MAX_SIDE, smoothstep};
use crate::Texture;
use crate::error::{LoadError, require_direction, require_within};
use crate::parallel;
use crate::procedural::random;
use crate::texture::paint;

/// The band is smooth, so it is computed at this size and enlarged.
const GLOW_SIZE: UVec3 = UVec3::new(1024, 512, 1);

table! {
    /// An equirectangular panorama, half as high as it is wide.
    pub struct Stars {
        width: u32 = 4096,
        count: u32 = 40_000,
        galactic_pole: Vec3 = Vec3::Y,
        seed: u32 = 0,
    }
}

impl Generator for Stars {
    fn check(&self) -> Result<(), LoadError> {
        require_direction(self.galactic_pole, "galactic_pole")?;
        require_within(self.width, "width", 2..=MAX_SIDE)?;
        require_within(self.count, "count", 0..=1_000_000)
    }

    fn build(&self) -> Texture {
        // A panorama is seen from inside, which mirrors z.
        let pole = self.galactic_pole.normalize() * vec3(1.0, 1.0, -1.0);
        let (size, simd) = (UVec2::new(self.width, self.width / 2), SimdLevel::best());
        let glow = paint(ViewDimension::D2, GLOW_SIZE, Format::Rgba16Float, |point| {
            self.glow(uv_to_direction(&mut Exact, point.truncate().into()).into(), pole).extend(1.0)
        });
        let glow = (&glow).try_into().expect("it was painted in 2D");
        let mut pixels = vec![0; size.element_product() as usize];
        parallel::for_each_row(&mut pixels, size.x as usize, &|pixels, y| {
            simd.run(Enlarge { glow, v: (y as f32 + 0.5) / size.y as f32, pixels });
        });

        for star in 0..self.count {
            let pick = |property| random([self.seed, star, property]);
            let (sin, cos) = Exact.sin_cos(2.0 * PI * pick(0));
            let y = 2.0 * pick(1) - 1.0;
            let anywhere = (vec2(cos, sin) * (1.0 - y * y).sqrt()).extend(y);
            let crowding = if star % 2 == 0 { 1.0 - 0.35 * pick(4) } else { 0.0 };
            let direction = anywhere - pole * (anywhere.dot(pole) * crowding);
            // Each halving of brightness has about twice the stars.
            let brightness = (0.009 / (pick(2) + 0.003)).min(1.5);
            let color =
                vec3(1.0, 0.75, 0.55).lerp(vec3(0.65, 0.8, 1.0), pick(3).sqrt()) * brightness;
            add_star(
                &mut pixels,
                size,
                direction_to_uv(&mut Exact, direction.into()).into(),
                color,
            );
        }
        super::from_pixels(size.x, Format::Rgba8Srgb, &pixels)
    }
}

impl Stars {
    /// Clouds of unresolved stars, warm at the galactic plane, with lanes of dust before them.
    fn glow(&self, direction: Vec3, pole: Vec3) -> Vec3 {
        const SPACE: Vec3 = vec3(0.0003, 0.0004, 0.0009);
        let latitude = direction.dot(pole);
        let band = Exact.exp2(-55.0 * latitude * latitude);
        if band < 2e-3 {
            return SPACE;
        }
        let noise =
            |cells, seed| turbulence(direction / 4.0, UVec3::splat(cells), 4, self.seed ^ seed);
        let (clouds, dust) = (noise(36, 8), smoothstep(0.42, 0.68, noise(48, 16)) * band * band);
        let color = vec3(0.022, 0.03, 0.065).lerp(vec3(0.075, 0.062, 0.066), band * band);
        SPACE + color * (band * clouds * clouds * (1.0 - 0.9 * dust))
    }
}

struct Enlarge<'a> {
    glow: &'a Texture2d,
    v: f32,
    pixels: &'a mut [i32],
}

impl Kernel for Enlarge<'_> {
    type Output = ();

    #[inline(always)]
    fn run<F: Lanes>(self) {
        let sampler = Sampler { address_v: AddressMode::Clamp, ..Sampler::TRILINEAR_REPEAT };
        let centres: [f32; WIDTH] = std::array::from_fn(|lane| lane as f32 + 0.5);
        let (width, mut packed) = (self.pixels.len() as f32, [0; WIDTH]);
        for (x, pixels) in (0..).step_by(WIDTH).zip(self.pixels.chunks_mut(WIDTH)) {
            let uv = Vector2::new((F::load(&centres) + x as f32) / width, F::splat(self.v));
            pack_srgba8(self.glow.sample_lanes(&sampler, uv, F::splat(0.0))).store(&mut packed);
            pixels.copy_from_slice(&packed[..pixels.len()]);
        }
    }
}

/// Lights one texel, the sharpest that a star can be. Toward the poles, where texels are narrow,
/// it lights as many as make up that width.
fn add_star(pixels: &mut [i32], size: UVec2, uv: Vec2, color: Vec3) {
    let UVec2 { x: first, y } = (uv * size.as_vec2()).as_uvec2().min(size - 1);
    let circle = Exact.sin_cos(PI * (y as f32 + 0.5) / size.y as f32).0;
    for x in first..first + (circle.recip().round() as u32).min(size.x) {
        let pixel = &mut pixels[(y * size.x + x % size.x) as usize];
        let lit = Vec4::from(unpack_srgba8::<f32>(Int1(*pixel))) + color.extend(0.0);
        *pixel = pack_srgba8::<f32>(lit.into()).0;
    }
}
