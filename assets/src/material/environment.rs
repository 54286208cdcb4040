//! The materials of sky, air and water.

use texmath::glam::Vec3;

use super::{Map, Raster, Show};

table! {
    /// A picture of all directions, looked up by each pixel's view direction. It has one of two maps.
    pub struct Sky {
        /// An equirectangular panorama, as seen from inside.
        color_map: Option<Map> = None,
        /// A cube map. Looking along −z, one sees its +z face, not mirrored.
        sky_map: Option<Map> = None,
        /// Multiplies the picture.
        intensity: f32 = 1.0,
    }
}

table! {
    /// A glow on the inside of a sphere, which shows around the planet within it.
    pub struct Atmosphere {
        /// The name of the directional light that is the sun.
        light: String = String::new(),
        /// The colour of the glow.
        color: Vec3 = Vec3::ONE,
        /// The depth, as a share of the sphere's radius, at which the glow is full.
        thickness: f32 = 0.04,
    }
}

table! {
    /// A mirror of the sky, with ripples from a volume of noise whose third axis is time.
    /// It reads only level 0 of its maps.
    pub struct Water {
        /// The colour of the deep, which shows where the sky is not reflected.
        color: Vec3 = Vec3::ZERO,
        /// A 3D texture whose first channel is the height of the ripples.
        noise_map: Option<Map> = None,
        /// The cube map that is reflected.
        sky_map: Option<Map> = None,
        /// The slope where heights one texel apart differ by 1.
        strength: f32 = 1.0,
        /// The distance from the eye at which the ripples are half as steep.
        calm_distance: f32 = 100.0,
        /// How far the third coordinate moves in a second.
        speed: f64 = 0.1,
        /// The share of the sky that is seen from straight above. At a grazing angle, all of it is.
        reflectance: f32 = 1.0,
        /// What it puts in the frame.
        show: Show = Show::Color,
        /// How its primitives are drawn.
        raster: Raster = Raster::default(),
    }
}

impl Water {
    /// The noise's third coordinate, from 0 to 2: one period of a sampler that mirrors.
    pub fn phase(&self, seconds: f64) -> f32 {
        (self.speed * seconds).rem_euclid(2.0) as f32
    }
}
