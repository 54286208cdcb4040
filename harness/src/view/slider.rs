//! How far a slider goes.

use std::ops::RangeInclusive;

/// The values of a number that are worth trying. The format may allow more, or fewer.
#[derive(Clone, Debug, PartialEq)]
pub struct SliderRange {
    /// It holds the scene's own value.
    pub range: RangeInclusive<f64>,
    /// Whether the number must be whole.
    pub is_whole: bool,
    /// Whether equal steps should multiply it.
    pub is_logarithmic: bool,
}

impl SliderRange {
    /// By what the format means at `place`, or else by the size of `value`.
    pub fn new(place: &[String], value: f64, is_whole: bool) -> Self {
        let key = place.last().map_or("", String::as_str);
        let (low, high, is_logarithmic) = match key {
            "depth_bits" => (0.0, 24.0, false),
            "anisotropy" => (1.0, 16.0, false),
            "levels" => (1.0, 14.0, false),
            "octaves" => (1.0, 8.0, false),
            "level" => (0.0, 5.0, false),
            "tessellation" => (2.0, 512.0, true),
            "fov_degrees" => (1.0, 150.0, true),
            "near" | "far" => (value / 100.0, value * 100.0, true),
            "opacity" | "alpha_cutoff" | "weight" | "reflectance" | "contrast" | "cloud_cover"
            | "sea_level" | "shadow_strength" | "metallic" | "roughness" => (0.0, 1.0, false),
            "inner_degrees" | "outer_degrees" => (0.0, 180.0, false),
            _ if key.contains("degrees") => (-180.0, 180.0, false),
            _ if is_whole => (value.min(1.0), (4.0 * value).max(16.0), value > 64.0),
            _ if value > 0.0 => (0.0, 4.0 * value, false),
            _ if value < 0.0 => (4.0 * value, -4.0 * value, false),
            _ => (0.0, 1.0, false),
        };
        Self { range: value.min(low)..=value.max(high), is_whole, is_logarithmic }
    }
}
