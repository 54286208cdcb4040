//! Textures from KTX2, DDS and Basis files, which bring their own levels, layers and faces.

use std::error::Error;

use image::DynamicImage;
use texmath::glam::Vec2;
use texmath::{ColorSpace, Container, Format, SampleType, tbn};

use super::Texture;
use super::format::{f16_rounds, filterable, is_f32, to_finite, to_finite_f16};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// How a file is to be taken. By default it is as it says, in its own format if WebGPU can filter that.
#[derive(Clone, Copy, Default)]
pub struct Reading {
    /// The format to decode it to. Its codes are taken as they are.
    pub format: Option<Format>,
    /// What its codes stand for, whatever it says. One that cannot say holds sRGB colours.
    pub color_space: Option<ColorSpace>,
    /// Whether it holds normals. One of two channels then gains the z that materials read.
    pub is_normal_map: bool,
}

impl Reading {
    /// The texture in `file`, with the levels that it has.
    pub fn texture(self, file: &Container) -> Result<Texture> {
        if file.format().sample_type() != SampleType::Float {
            return Err(format!(
                "it holds {:?}, but a scene's textures hold colours",
                file.format()
            )
            .into());
        }
        let unstated = if self.is_normal_map { ColorSpace::Linear } else { ColorSpace::Srgb };
        let color_space =
            self.format.map(Format::color_space).or(self.color_space).or(file.color_space());
        let labelled = file.format().in_color_space(color_space.unwrap_or(unstated));
        let mut texture = Texture::from(file.decode()?);
        if let Some(format) = labelled.filter(|&format| format != texture.format()) {
            texture = texture.reinterpret(format)?;
        }
        let own = texture.format();
        let format = match self.format {
            Some(format) => format,
            None if self.is_normal_map && own.channels() == 2 => return with_z(&texture),
            None if own.is_compressed() => {
                // It is decoded for an export, and on a device that lacks its format.
                texture.dimension().check_limits(texture.level_extent(0), filterable(own))?;
                return Ok(texture);
            }
            None if needs_f32(&texture) => own,
            None => filterable(own),
        };
        // An image with no alpha is a mask, and its grey is the alpha.
        if format == Format::Alpha8 && !own.has_alpha() {
            return Ok(texture.to_format(Format::R8)?.reinterpret(format)?);
        }
        let texture = texture.to_format(format)?;
        if format.is_normalized() {
            return Ok(texture);
        } else if is_f32(format) {
            return map_texels(&texture, format, |it| {
                to_finite(f32::from_ne_bytes(it)).to_ne_bytes()
            });
        }
        let finite = |half| to_finite_f16(half::f16::from_ne_bytes(half).into()).to_ne_bytes();
        map_texels(&texture, format, finite)
    }

    /// Its first level as a picture, with slices, layers and faces one below the other.
    pub fn image(self, file: &Container) -> Result<DynamicImage> {
        Ok(self.texture(file)?.level_image(0))
    }
}

/// The size of the first level of `file`, as a scene holds it once it is decoded.
pub fn decoded_bytes(file: &Container) -> u64 {
    file.extent().as_i64vec3().element_product() as u64
        * filterable(file.format()).bytes_per_texel() as u64
}

/// Whether `texture` is one channel of floats that f16 would round, such as depth.
fn needs_f32(texture: &Texture) -> bool {
    texture.format() == Format::R32Float
        && texture.level_bytes(0).as_chunks().0.iter().any(|&it| f16_rounds(f32::from_ne_bytes(it)))
}

/// A normal map of two channels as one of three.
fn with_z(texture: &Texture) -> Result<Texture> {
    let is_signed = texture.format().is_signed() && texture.format().is_normalized();
    map_texels(&texture.to_format(Format::Rg32Float)?, Format::Rgba8, |texel: [u8; 8]| {
        let xy: Vec2 = bytemuck::cast(texel);
        let normal = if is_signed { tbn::normal_from_xy(xy) } else { tbn::decode_normal_xy(xy) };
        tbn::encode_normal(normal).extend(1.0).to_array().map(|value| (value * 255.0).round() as u8)
    })
}

/// `texture` in `format`, with each run of its bytes changed.
fn map_texels<const FROM: usize, const TO: usize>(
    texture: &Texture,
    format: Format,
    change: impl Fn([u8; FROM]) -> [u8; TO],
) -> Result<Texture> {
    let level = |level| {
        texture.level_bytes(level).as_chunks().0.iter().flat_map(|&bytes| change(bytes)).collect()
    };
    let levels: Vec<Vec<u8>> = (0..texture.level_count()).map(level).collect();
    let levels: Vec<_> = levels.iter().map(Vec::as_slice).collect();
    Ok(Texture::from_levels(texture.dimension(), texture.level_extent(0), format, &levels)?)
}
