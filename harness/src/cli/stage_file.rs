//! The file that `harness render --output` writes of a stage.

use texmath::glam::{UVec2, Vec3, Vec4};

use crate::explain::{Quantity, StagePicture};
use crate::output::{FileFormat, PictureError};

/// The bytes of a file. An EXR has the values themselves, and an alpha of 0 where there is no
/// surface. A PNG is for the eye, and is black there.
pub fn encode(
    picture: &StagePicture,
    quantity: Quantity,
    size: UVec2,
    encoding: FileFormat,
) -> Result<Vec<u8>, PictureError> {
    let depths = picture.values.iter().map(|value| value.x);
    let nearest = depths.clone().fold(f32::INFINITY, f32::min);
    let range = (depths.fold(0.0, f32::max) - nearest).max(f32::MIN_POSITIVE);
    let color = |value: &Vec4| match (quantity, encoding) {
        _ if value.is_nan() => None,
        (Quantity::Depth, FileFormat::Exr) => Some(Vec3::splat(value.x)),
        (_, FileFormat::Exr) => Some(value.truncate()),
        // The farthest is still brighter than nothing.
        (Quantity::Depth, _) => Some(Vec3::splat(1.0 - 0.875 * (value.x - nearest) / range)),
        (Quantity::Uv, _) => Some(value.truncate().fract_gl()),
        (Quantity::Normal, _) => Some(value.truncate() * 0.5 + 0.5),
    };
    let colors = picture.values.iter().map(color);
    match encoding {
        FileFormat::Exr => {
            let floats = colors.map(|color| color.map_or(Vec4::ZERO, |color| color.extend(1.0)));
            encoding.encode_bytes(size, bytemuck::cast_slice(&floats.collect::<Vec<_>>()))
        }
        FileFormat::Png => {
            let bytes = colors.flat_map(|color| {
                color
                    .unwrap_or_default()
                    .extend(1.0)
                    .to_array()
                    .map(|part| (part * 255.0).round() as u8)
            });
            encoding.encode_bytes(size, &bytes.collect::<Vec<_>>())
        }
    }
}
