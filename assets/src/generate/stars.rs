//! A night sky: stars of many brightnesses and colours, which crowd into a faint galactic band.

use std::f32::consts::PI;

use rayon::prelude::*;
use texmath::formulas::color::{pack_srgba8, unpack_srgba8};
use texmath::formulas::spherical::{direction_to_uv, uv_to_direction};
use texmath::glam::{UVec2, Vec2, Vec3, Vec4, vec2, vec3};
use texmath::lanes::{Builtins, Exact, Int1, IntLanes, Kernel, Lanes, SimdLevel, Vector2, WIDTH};
use texmath::{AddressMode, Format, Sampler, Texture2d};

use super::noise::{random, turbulence};

/// The pole of the galaxy. Its band crosses the view along −z at a slant.
const GALACTIC_POLE: Vec3 = vec3(-0.48, 0.8, -0.36);
/// The band is smooth, so it is computed at this size and enlarged.
const GLOW_SIZE: UVec2 = UVec2::new(512, 256);

/// An equirectangular panorama, half as high as it is wide.
pub fn stars(width: u32, count: u32, seed: u32) -> Texture2d {
    let (size, glow, simd) = (UVec2::new(width, width / 2), glow(seed), SimdLevel::best());
    let mut pixels = vec![0; size.element_product() as usize];
    pixels.par_chunks_mut(width as usize).zip(0..size.y).for_each(|(pixels, y)| {
        simd.run(Enlarge { glow: &glow, v: (y as f32 + 0.5) / size.y as f32, pixels });
    });

    for star in 0..count {
        let pick = |property| random([seed, star, property]);
        let (sin, cos) = Exact.sin_cos(2.0 * PI * pick(0));
        let y = 2.0 * pick(1) - 1.0;
        let anywhere = (vec2(cos, sin) * (1.0 - y * y).sqrt()).extend(y);
        let crowding = if star % 3 == 0 { 0.85 } else { 0.0 };
        let direction = anywhere - GALACTIC_POLE * (anywhere.dot(GALACTIC_POLE) * crowding);
        // Each halving of brightness has about twice the stars.
        let brightness = (0.025 / (pick(2) + 0.004)).min(4.0);
        let color = vec3(1.0, 0.75, 0.55).lerp(vec3(0.65, 0.8, 1.0), pick(3).sqrt()) * brightness;
        add_star(&mut pixels, size, direction_to_uv(&mut Exact, direction.into()).into(), color);
    }
    super::from_pixels(width, Format::Rgba8Srgb, &pixels)
}

fn glow(seed: u32) -> Texture2d {
    let texels = (0..GLOW_SIZE.element_product()).into_par_iter().map(|index| {
        let uv = (UVec2::new(index % GLOW_SIZE.x, index / GLOW_SIZE.x).as_vec2() + 0.5)
            / GLOW_SIZE.as_vec2();
        let direction = Vec3::from(uv_to_direction(&mut Exact, uv.into()));
        let band = Exact.exp2(-60.0 * direction.dot(GALACTIC_POLE) * direction.dot(GALACTIC_POLE));
        let dust = if band < 1e-3 { 0.0 } else { turbulence(direction * 7.0, 4, seed) };
        (vec3(0.0003, 0.0004, 0.001) + vec3(0.03, 0.03, 0.045) * (band * dust * dust * dust))
            .extend(1.0)
    });
    let texels: Vec<Vec4> = texels.collect();
    Texture2d::from_linear(
        GLOW_SIZE.x,
        GLOW_SIZE.y,
        Format::Rgba8Srgb,
        bytemuck::cast_slice(&texels),
    )
    .expect("the size is in range")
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

/// Adds a spot that is round on the sphere, and so stretched in u toward the poles.
fn add_star(pixels: &mut [i32], size: UVec2, uv: Vec2, color: Vec3) {
    const RADIUS: f32 = 1.6;
    let centre = uv * size.as_vec2() - 0.5;
    let squeeze = vec2(Exact.sin_cos(uv.y * PI).0.max(2.0 * RADIUS / size.x as f32), 1.0);
    let (first, last) = (
        (centre - RADIUS / squeeze).ceil().as_ivec2(),
        (centre + RADIUS / squeeze).floor().as_ivec2(),
    );
    for y in first.y.max(0)..=last.y.min(size.y as i32 - 1) {
        for x in first.x..=last.x {
            let falloff =
                Exact.exp2(-4.0 * ((vec2(x as f32, y as f32) - centre) * squeeze).length_squared());
            let pixel = &mut pixels[(y * size.x as i32 + x.rem_euclid(size.x as i32)) as usize];
            let lit =
                Vec4::from(unpack_srgba8::<f32>(Int1(*pixel))) + (color * falloff).extend(0.0);
            *pixel = pack_srgba8::<f32>(lit.into()).0;
        }
    }
}
