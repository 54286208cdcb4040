//! What goes into a texture comes out again, and what cannot go in is named.

use fastrand::Rng;
use texmath::{Format, Texture1d, Texture2d, Texture3d, TextureCube, TextureError};

use crate::reference::decode;
use crate::support::*;

#[test]
fn every_bit_pattern_comes_back() {
    let mut rng = Rng::with_seed(1);
    for &format in PLAIN.iter() {
        let size = format.bytes_per_texel() / format.channels();
        let mut bytes = Vec::new();
        for code in 0..=u16::MAX {
            // Floats have the code in their high half, which makes NaNs of every kind.
            let bits = (u32::from(code) << 16 | u32::from(rng.u16(..))).to_le_bytes();
            bytes.extend(bits[4 - size..].repeat(format.channels()));
        }
        let texture = Texture2d::new(256, 256, format, &bytes).unwrap().with_mipmaps();
        assert!(texture.level_bytes(0) == bytes, "{format:?}");
    }
}

#[test]
fn every_half_decodes_as_in_the_half_crate() {
    let bytes: Vec<_> = (0..=u16::MAX).flat_map(u16::to_ne_bytes).collect();
    let (texture, mut row) =
        (Texture2d::new(256, 256, Format::R16Float, &bytes).unwrap(), [0.0; 256]);
    for y in 0..256 {
        texture.read_row(0, y, &mut row);
        for (x, actual) in (0..).zip(row) {
            let expected = half::f16::from_bits(y as u16 * 256 + x).to_f32();
            assert!(actual.to_bits() == expected.to_bits() || actual.is_nan() && expected.is_nan());
        }
    }
}

#[test]
fn linear_values_come_back_as_the_same_bytes() {
    let mut rng = Rng::with_seed(2);
    for &format in PLAIN.iter() {
        let bytes = random_bytes(&mut rng, format, 3 * 1001);
        let texture = Texture3d::new(1001, 1, 3, format, &bytes).unwrap();
        let mut values = vec![0.0; 3 * 1001 * format.channels()];
        for (y, row) in (0..).zip(values.chunks_mut(1001 * format.channels())) {
            texture.read_row(0, y, row);
        }
        assert_eq!(Texture3d::from_linear(1001, 1, 3, format, &values), Ok(texture));
    }
}

fn the_gpus_format_has_the_same_colours<D: Kind>() {
    let mut rng = Rng::with_seed(3);
    for &format in PLAIN.iter() {
        let (texture, reference) = random_texture::<D>(&mut rng, format);
        let converted = texture.to_format(format.for_gpu()).unwrap();
        for (level, expected) in (0..).zip(&reference.levels) {
            let texels = decode(converted.format(), &converted.level_bytes(level));
            assert_eq!(texels, expected.texels, "{format:?}");
        }
        assert_eq!(converted.to_format(format), Ok(texture));
    }
}
for_each!(the_gpus_format_has_the_same_colours);

#[test]
fn padding_is_skipped_and_optional_on_the_last_row() {
    let padded = [1, 2, 3, 4, 99, 5, 6, 7, 8, 99, 99];
    let make =
        |length, pitch| Texture2d::from_padded_rows(2, 2, Format::Rg8, &padded[..length], pitch);
    let packed = Texture2d::new(2, 2, Format::Rg8, &[1, 2, 3, 4, 5, 6, 7, 8]);
    assert_eq!([make(9, 5), make(10, 5)], [packed.clone(), packed]);
    assert_eq!(make(8, 5), Err(TextureError::Length { level: 0, expected: 9, actual: 8 }));
    assert_eq!(make(11, 5), Err(TextureError::Length { level: 0, expected: 10, actual: 11 }));
    assert_eq!(make(9, 3), Err(TextureError::RowPitch { bytes_per_row: 3, row_bytes: 4 }));
    assert!(matches!(make(9, usize::MAX), Err(TextureError::Length { .. })));

    let volume = Texture3d::from_padded_rows(1, 2, 2, Format::R8, &padded[..7], 2).unwrap();
    assert_eq!(volume.level_bytes(0), [1, 3, 99, 6]);
}

#[test]
fn errors_name_what_is_wrong() {
    let errors = [
        (Texture1d::new(0, Format::R8, &[]).err(), "width is 1 to 16384 texels, not 0"),
        (
            Texture2d::new(1, u32::MAX, Format::R8, &[]).err(),
            "height is 1 to 16384 texels, not 4294967295",
        ),
        (Texture3d::new(1, 1, 0, Format::R8, &[]).err(), "depth is 1 to 16384 texels, not 0"),
        (
            TextureCube::new(2, Format::Rgb8, &[0; 12]).err(),
            "length 12, but its size and format need 72",
        ),
        (
            Texture2d::from_linear(2, 2, Format::Rg16, &[0.0; 4]).err(),
            "length 4, but its size and format need 8",
        ),
        (Texture1d::from_levels(2, Format::R8, &[&[0; 2], &[]]).err(), "level 1 has length 0"),
        (Texture1d::from_levels(2, Format::R8, &[]).err(), "1 to 2 mip levels, not 0"),
        (Texture1d::from_levels(1, Format::R8, &[&[0], &[0]]).err(), "1 to 1 mip levels, not 2"),
        (Texture2d::new(16_384, 16_384, Format::Rgba32Float, &[]).err(), "past the limit"),
        (Texture3d::new(16_384, 16_384, 16_384, Format::R8, &[]).err(), "past the limit"),
    ];
    for (error, expected) in errors {
        let message = error.expect(expected).to_string();
        assert!(message.contains(expected), "{message}");
    }
}
