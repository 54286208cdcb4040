//! Computing a texture texel by texel.

use texmath::glam::{UVec3, Vec3, Vec4};
use texmath::{Format, ViewDimension};

use super::{Texture, channels};
use crate::parallel;

/// A texture with a linear `color` for the centre of each texel, from 0 to 1 on each axis.
/// The size and the format have been checked.
pub fn paint(
    dimension: ViewDimension,
    size: UVec3,
    format: Format,
    color: impl Fn(Vec3) -> Vec4 + Sync,
) -> Texture {
    let picked = channels(format).expect("the format was checked");
    let mut values = vec![0.0; size.element_product() as usize * picked.len()];
    parallel::for_each_row(&mut values, size.x as usize * picked.len(), &|row, index| {
        for (x, texel) in (0..).zip(row.chunks_exact_mut(picked.len())) {
            let color = color(
                (UVec3::new(x, index % size.y, index / size.y).as_vec3() + 0.5) / size.as_vec3(),
            );
            texel.iter_mut().zip(picked).for_each(|(value, &channel)| *value = color[channel]);
        }
    });
    Texture::from_linear(dimension, size, format, &values).expect("the size was checked")
}
