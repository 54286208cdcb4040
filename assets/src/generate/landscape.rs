//! A cube map of an evening sky, with a low sun, clouds and two ranges of hills.

use texmath::glam::{UVec3, Vec3, Vec3Swizzles, vec3};
use texmath::lanes::{Builtins, Exact};
use texmath::{CubeFace, Format, ViewDimension};

use super::noise::turbulence;
use super::{Generator, smoothstep};
use crate::Texture;
use crate::error::{LoadError, require_direction, require_within};
use crate::texture::paint;

table! {
    pub struct Landscape {
        side: u32 = 512,
        to_sun: Vec3 = vec3(0.3, 0.2, -1.0),
        cloud_cover: f32 = 0.5,
        seed: u32 = 0,
    }
}

impl Landscape {
    /// What is seen along the unit `ray`, in the world.
    fn color(&self, ray: Vec3) -> Vec3 {
        let (height, from_sun) = (ray.y.max(0.0), ray.distance(self.to_sun.normalize()));
        let glow = Exact.exp2(-2.5 * from_sun);
        let horizon = vec3(0.5, 0.5, 0.62).lerp(vec3(1.25, 0.62, 0.22), glow.sqrt());
        let clear = vec3(0.035, 0.13, 0.42).lerp(horizon, Exact.exp2(-7.5 * height));
        let sun = vec3(1.0, 0.8, 0.5)
            * (Exact.exp2(-18.0 * from_sun) + 2.0 * smoothstep(0.028, 0.02, from_sun));
        self.behind_hills(ray, self.behind_clouds(ray, clear, glow) + sun, horizon)
    }

    fn behind_clouds(&self, ray: Vec3, clear: Vec3, glow: f32) -> Vec3 {
        if ray.y <= 0.0 {
            return clear;
        }
        let overhead = (ray.xz() / (ray.y + 0.14) / 32.0).extend(0.0);
        let density = turbulence(overhead, UVec3::new(48, 64, 1), 5, self.seed)
            + 0.5 * self.cloud_cover
            - 0.75;
        let lit = vec3(0.8, 0.68, 0.68).lerp(vec3(1.5, 0.85, 0.42), glow);
        let cloud = lit.lerp(vec3(0.24, 0.22, 0.32), smoothstep(0.04, 0.3, density));
        clear.lerp(cloud, smoothstep(0.0, 0.14, density) * smoothstep(0.02, 0.2, ray.y))
    }

    fn behind_hills(&self, ray: Vec3, sky: Vec3, horizon: Vec3) -> Vec3 {
        // The tallest that each range can be, its number of peaks, and its share of haze.
        const RANGES: [(f32, u32, f32); 2] = [(0.2, 12, 0.24), (0.09, 20, 0.045)];
        let (around, texel) =
            ((ray.xz().normalize_or_zero() / 4.0).extend(0.0), (self.side as f32).recip());
        RANGES.iter().filter(|range| ray.y < range.0).fold(
            sky,
            |behind, &(tallest, peaks, haze)| {
                let rise = if ray.y < 0.0 {
                    1.0
                } else {
                    turbulence(around, UVec3::splat(peaks), 5, self.seed ^ peaks)
                };
                let mist = haze * (1.0 + 0.8 * smoothstep(tallest / 2.0, 0.0, ray.y));
                let color = vec3(0.004, 0.014, 0.014).lerp(horizon * vec3(0.6, 0.85, 1.6), mist);
                behind.lerp(
                    color,
                    smoothstep(texel, -texel, ray.y - tallest * rise * (0.3 + 0.7 * rise)),
                )
            },
        )
    }
}

impl Generator for Landscape {
    fn check(&self) -> Result<(), LoadError> {
        require_direction(self.to_sun, "to_sun")?;
        require_within(self.cloud_cover, "cloud_cover", 0.0..=1.0)?;
        require_within(self.side, "side", 1..=2048)
    }

    fn build(&self) -> Texture {
        paint(
            ViewDimension::Cube,
            UVec3::new(self.side, self.side, 6),
            Format::Rgba8Srgb,
            |point| {
                let in_cube = CubeFace::ALL[(point.z * 6.0) as usize].direction(point.truncate());
                self.color(in_cube.with_z(-in_cube.z).normalize()).extend(1.0)
            },
        )
    }

    fn dimension(&self) -> ViewDimension {
        ViewDimension::Cube
    }
}
