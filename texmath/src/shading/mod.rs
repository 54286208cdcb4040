//! Phong lighting, the ways to combine it with a texture, and sRGB.
//!
//! Colours are linear. Directions have unit length and point away from the surface, unless a
//! function says otherwise. NaN never panics: it gives NaN, or no light.
//!
//! ```
//! use texmath::glam::{Vec3, Vec4};
//! use texmath::shading::{self, Combine, Light, Phong};
//!
//! let lamp = Light::Point { position: Vec3::new(0.0, 2.0, 0.0), color: Vec3::ONE, radius: 2.0 };
//! let material = Phong { specular: Vec3::splat(0.5), ..Phong::default() };
//! let lit = material.shade(Vec3::ZERO, Vec3::Y, Vec3::Y, &[lamp]);
//!
//! // Light first, then texture, and then the highlight, which so stays white on a red texel.
//! let red = Vec4::new(1.0, 0.0, 0.0, 1.0);
//! let color = Combine::Modulate.apply(lit.diffuse.extend(1.0), red).truncate() + lit.specular;
//! assert!(color.abs_diff_eq(Vec3::new(0.75, 0.25, 0.25), 1e-6));
//! assert_eq!((shading::linear_to_srgb(color) * 255.0).round(), Vec3::new(225.0, 137.0, 137.0));
//! ```

mod phong;

use glam::{Vec3, Vec4};

pub use phong::{Incident, Light, Lit, Phong};

use crate::formulas::{color, combine, lighting};
use crate::lanes::{Exact, Vector3, Vector4};

/// How a texel is put on a lit fragment. Alpha is straight, not premultiplied.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
pub enum Combine {
    /// The texel alone.
    Replace,
    /// The product of the two, alpha included.
    #[default]
    Modulate,
    /// The texel painted on as far as its alpha says. The fragment keeps its own alpha.
    Decal,
    /// The texel over the fragment, so that an opaque label makes clear glass opaque.
    Composite,
}

impl Combine {
    /// The textured fragment. A grey texel is (L, L, L, 1).
    #[inline]
    pub fn apply(self, fragment: impl Into<Vec4>, texel: impl Into<Vec4>) -> Vec4 {
        let (fragment, texel) = (Vector4::of(fragment), Vector4::of(texel));
        Vec4::from(match self {
            Self::Replace => texel,
            Self::Modulate => combine::modulate(fragment, texel),
            Self::Decal => combine::decal(fragment, texel),
            Self::Composite => combine::composite(fragment, texel),
        })
    }

    /// The same for an alpha-only texture, which leaves the fragment's colour as it is.
    #[inline]
    pub fn apply_alpha(self, fragment: impl Into<Vec4>, alpha: f32) -> Vec4 {
        let fragment = fragment.into();
        fragment.with_w(self.apply(fragment, Vec4::splat(alpha)).w)
    }
}

/// Lambert's term, max(N·L, 0).
#[inline]
pub fn diffuse(normal: impl Into<Vec3>, to_light: impl Into<Vec3>) -> f32 {
    lighting::diffuse(Vector3::of(normal), Vector3::of(to_light))
}

/// Phong's highlight, max(R·V, 0)ⁿ. There is none where the surface faces away from the light.
#[inline]
pub fn specular(
    normal: impl Into<Vec3>,
    to_light: impl Into<Vec3>,
    to_eye: impl Into<Vec3>,
    shininess: f32,
) -> f32 {
    let (normal, to_light) = (Vector3::of(normal), Vector3::of(to_light));
    lighting::specular(&mut Exact, normal, to_light, Vector3::of(to_eye), shininess)
}

/// `incident`, which points at the surface, mirrored in it. This is WGSL's `reflect`.
#[inline]
pub fn reflect(incident: impl Into<Vec3>, normal: impl Into<Vec3>) -> Vec3 {
    lighting::reflect(Vector3::of(incident), Vector3::of(normal)).into()
}

/// 0 on a planet's night side, rising by a smoothstep to 1 where N·L reaches `twilight`.
///
/// Pass the globe's own normal, not the normal map's, or hills will light up at night. With any
/// `twilight` from 0 up, at least half of the globe is dark.
#[inline]
pub fn day_weight(
    geometric_normal: impl Into<Vec3>,
    to_sun: impl Into<Vec3>,
    twilight: f32,
) -> f32 {
    lighting::day_weight(Vector3::of(geometric_normal), Vector3::of(to_sun), twilight)
}

/// The `night` colour where the [`day_weight`] is 0, and where it is 1 the `day` colour under white
/// `cloud`, which is from 0 to 1. Clouds fade with the day, so they never hide the night's lights.
#[inline]
pub fn day_night(night: impl Into<Vec3>, day: impl Into<Vec3>, cloud: f32, weight: f32) -> Vec3 {
    lighting::day_night(Vector3::of(night), Vector3::of(day), cloud, weight).into()
}

/// The share of sunlight under `cloud`: 1 − `strength` × `cloud`. Apply it to no other light.
#[inline]
pub fn cloud_shadow(cloud: f32, strength: f32) -> f32 {
    lighting::cloud_shadow(cloud, strength)
}

/// Encodes a colour, within 1e-5 and exactly at 0 and 1. It is clamped to [0, 1], and NaN gives 0.
#[inline]
pub fn linear_to_srgb(linear: impl Into<Vec3>) -> Vec3 {
    linear.into().map(color::linear_to_srgb)
}

/// Decodes a colour, within 5e-6 and exactly at 0 and 1. It is clamped to [0, 1], and NaN gives 0.
#[inline]
pub fn srgb_to_linear(srgb: impl Into<Vec3>) -> Vec3 {
    srgb.into().map(color::srgb_to_linear)
}
