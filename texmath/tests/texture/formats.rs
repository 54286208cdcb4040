//! The formats that are not a row of plain channels, against the formulas of their specifications.

use fastrand::Rng;
use texmath::glam::{DVec4, IVec4, UVec4, Vec4};
use texmath::lanes::{Int1, Vector4};
use texmath::{ColorSpace, Format, SampleType, Sampler, Texture2d, TextureError};

use crate::support::*;

fn of_words(format: Format, words: &[u32]) -> Texture2d {
    Texture2d::new(words.len() as u32, 1, format, bytemuck::cast_slice(words)).unwrap()
}

/// The bytes that `color` is stored as, in one number.
fn stored(format: Format, color: [f32; 4]) -> u128 {
    let mut texture = Texture2d::new(1, 1, format, &vec![0; format.bytes_per_texel()]).unwrap();
    texture.store([0, 0, 0], 0, color).unwrap();
    texture.level_bytes(0).iter().rfold(0, |all, &byte| all << 8 | u128::from(byte))
}

fn small_float(bits: u32, mantissa_bits: u32) -> f64 {
    let (exponent, one) = (bits >> mantissa_bits & 31, f64::from(1 << mantissa_bits));
    let fraction = f64::from(bits % (1 << mantissa_bits)) / one;
    match exponent {
        0 => fraction * 2_f64.powi(-14),
        31 if fraction == 0.0 => f64::INFINITY,
        31 => f64::NAN,
        _ => (1.0 + fraction) * 2_f64.powi(exponent as i32 - 15),
    }
}

#[test]
fn packed_texels_are_what_their_fields_say_and_survive_a_round_trip() {
    let mut rng = Rng::with_seed(1);
    let words: Vec<_> = (0..8000).map(|_| rng.u32(..)).collect();
    for format in [Format::Rgb10a2, Format::Rgb10a2Snorm, Format::Rg11b10Float, Format::Rgb9e5Float]
    {
        let texture = of_words(format, &words);
        let again = Texture2d::new(8000, 1, format, &texture.level_bytes(0)).unwrap();
        for (x, &word) in (0..).zip(&words) {
            let field = |start: u32, bits: u32| f64::from(word >> start & ((1 << bits) - 1));
            let expected = match format {
                Format::Rgb10a2 => {
                    DVec4::new(field(0, 10), field(10, 10), field(20, 10), field(30, 2) * 341.0)
                        / 1023.0
                }
                Format::Rgb10a2Snorm => {
                    let signed = |start: u32, bits: u32| {
                        f64::from((word << (32 - start - bits)) as i32 >> (32 - bits))
                    };
                    let fields = DVec4::new(
                        signed(0, 10),
                        signed(10, 10),
                        signed(20, 10),
                        signed(30, 2) * 511.0,
                    );
                    (fields / 511.0).max(DVec4::NEG_ONE)
                }
                Format::Rg11b10Float => DVec4::new(
                    small_float(word, 6),
                    small_float(word >> 11, 6),
                    small_float(word >> 22, 5),
                    1.0,
                ),
                _ => (DVec4::new(field(0, 9), field(9, 9), field(18, 9), 0.0)
                    * (field(27, 5) - 24.0).exp2())
                .with_w(1.0),
            };
            for actual in [texture.load([x, 0], 0), again.load([x, 0], 0)] {
                assert_eq!(
                    actual.to_string(),
                    expected.as_vec4().to_string(),
                    "{format:?} {word:#x}"
                );
            }
        }
    }
}

#[test]
fn floats_are_rounded_to_the_nearest_code() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..3000 {
        let value = (rng.f32() * 44.0 - 27.0).exp2();
        let tie = f32::from_bits(value.to_bits() & !0xfff);
        for value in [value, -value, tie] {
            let expected = half::f16::from_f32(value.clamp(-65504.0, 65504.0));
            assert_eq!(stored(Format::R16Float, [value; 4]), expected.to_bits().into(), "{value}");
        }
        let word = stored(Format::Rg11b10Float, [value; 4]) as u32;
        for (code, bits) in [(word & 0x7ff, 6), (word >> 22, 5)] {
            let error = |code: u32| (small_float(code, bits) - f64::from(value)).abs();
            assert!(
                error(code) <= error(code.max(1) - 1) && error(code) <= error(code + 1),
                "{value}"
            );
            assert!(error(code).is_finite(), "{value}");
        }
        let color = Vec4::new(value, value * rng.f32(), value * rng.f32(), 1.0);
        let shared =
            of_words(Format::Rgb9e5Float, &[stored(Format::Rgb9e5Float, color.into()) as u32]);
        let half_step = f64::from(value.max(2_f32.powi(-16))) / 511.0;
        assert_near(
            shared.load([0, 0], 0),
            color.min(Vec4::splat(65408.0)).as_dvec4(),
            half_step,
            value,
        );
    }
}

#[test]
fn values_out_of_range_are_clamped() {
    let (nan, infinity) = (f32::NAN, f32::INFINITY);
    let cases = [
        (Format::Rgba8Snorm, [-2.0, 2.0, nan, -0.5], 0xc0_00_7f_81),
        (Format::Rgba8Uint, [-3.0, 300.0, nan, 2.5], 0x02_00_ff_00),
        (Format::Rg16Sint, [-1e9, 1e9, 0.0, 0.0], 0x7fff_8000),
        (Format::Rg32Uint, [3e9, 1e10, 0.0, 0.0], 0xffff_ffff << 32 | 3_000_000_000),
        (Format::Rgba16Float, [2e5, -2e5, infinity, nan], 0x7e00_7c00_fbff_7bff),
        (Format::Rg11b10Float, [-1.0, 1e9, -infinity, 0.0], 0x7bf << 11),
        (Format::Rgb9e5Float, [infinity, nan, -1.0, 0.0], 31 << 27 | 511),
        (Format::Bgra8, [1.0, 0.0, 0.2, 2.0], 0xff_ff_00_33),
        (Format::Depth32FloatStencil8, [0.5, 300.0, 0.0, 0.0], 0xff_3f00_0000),
    ];
    for (format, color, expected) in cases {
        assert_eq!(stored(format, color), expected, "{format:?}");
    }
}

#[test]
fn a_light_too_bright_for_f16_leaves_its_mips_finite() {
    let values = [2e5, 0.0, 0.0, 0.0];
    let converted = Texture2d::from_linear(2, 2, Format::R32Float, &values)
        .unwrap()
        .to_format(Format::R16Float);
    for texture in [Texture2d::from_linear(2, 2, Format::R16Float, &values), converted] {
        assert_eq!(texture.unwrap().with_mipmaps().load([0, 0], 1).x, 65504.0 / 4.0);
    }
}

#[test]
fn snorm_has_two_codes_for_minus_one() {
    let bytes = Texture2d::new(1, 1, Format::Rgba8Snorm, &[0x80, 0x81, 0x7f, 0xc0]).unwrap();
    assert_eq!(bytes.load([0, 0], 0), Vec4::new(-1.0, -1.0, 1.0, -64.0 / 127.0));
    let shorts = of_words(Format::Rg16Snorm, &[0x7fff_8000]);
    assert_eq!(shorts.load([0, 0], 0), Vec4::new(-1.0, 1.0, 0.0, 1.0));
}

#[test]
fn integers_are_loaded_gathered_and_stored_exactly() {
    let mut rng = Rng::with_seed(3);
    let is_integer =
        |format: &&Format| matches!(format.sample_type(), SampleType::Uint | SampleType::Sint);
    for &format in Format::ALL.iter().filter(is_integer) {
        let (size, is_signed) =
            (format.bytes_per_texel(), format.sample_type() == SampleType::Sint);
        let bytes: Vec<_> = (0..2000 * size).map(|_| rng.u8(..)).collect();
        let texture = Texture2d::new(2000, 1, format, &bytes).unwrap();
        let mut copy = Texture2d::new(2000, 1, format, &vec![0; bytes.len()]).unwrap();
        let widths = if format == Format::Rgb10a2Uint {
            vec![10, 10, 10, 2]
        } else {
            vec![8 * size / format.channels(); format.channels()]
        };
        for (x, texel) in (0..).zip(bytes.chunks(size)) {
            let (mut bits, mut expected) =
                (texel.iter().rfold(0, |all, &byte| all << 8 | u128::from(byte)), [0, 0, 0, 1]);
            for (channel, &width) in expected.iter_mut().zip(&widths) {
                let code = (bits % (1 << width)) as i64;
                (*channel, bits) = (
                    if is_signed && code >> (width - 1) == 1 { code - (1 << width) } else { code },
                    bits >> width,
                );
            }
            let (exact, centre) =
                (UVec4::from(expected.map(|it| it as u32)), [(x as f32 + 0.75) / 2000.0, 0.5]);
            assert_eq!(texture.load_uint([x, 0], 0), exact, "{format:?}");
            assert_eq!(texture.gather_uint(&Sampler::BILINEAR_CLAMP, centre, [0, 0])[0], exact);
            // They are never filtered.
            assert_eq!(
                texture.sample_level(&Sampler::BILINEAR_CLAMP, centre, 0.0),
                Vec4::from(expected.map(|it| it as f32))
            );
            let at = [x as u32, 0, 0];
            if is_signed {
                copy.store_sint(at, 0, texture.load_sint([x, 0], 0))
            } else {
                copy.store_uint(at, 0, exact)
            }
            .unwrap();
        }
        assert!(copy.level_bytes(0) == bytes, "{format:?}");
    }
}

#[test]
fn an_integer_too_large_to_store_is_clamped() {
    let mut signed = of_words(Format::Rgba8Sint, &[0]);
    signed.store_sint([0, 0, 0], 0, [128, -129, i32::MIN, -5]).unwrap();
    assert_eq!(signed.load_sint([0, 0], 0), IVec4::new(127, -128, -128, -5));
    let mut unsigned = of_words(Format::Rgb10a2Uint, &[0]);
    unsigned.store_uint([0, 0, 0], 0, [1024, u32::MAX, 7, 4]).unwrap();
    assert_eq!(unsigned.load_uint([0, 0], 0), UVec4::new(1023, 1023, 7, 3));
}

#[test]
fn depth_and_stencil_come_apart() {
    let both = Texture2d::from_linear(2, 1, Format::Depth24PlusStencil8, &[0.25, 7.0, 1.0, 255.0])
        .unwrap();
    assert_eq!(both.load([0, 0], 0), Vec4::new(0.25, 0.0, 0.0, 1.0));
    assert_eq!(both.to_format(Format::Stencil8).unwrap().level_bytes(0), [7, 255]);
    assert_eq!(both.to_format(Format::Depth16).unwrap().level_bytes(0), [0, 64, 255, 255]);
}

#[test]
fn unpack_gives_what_a_load_does_and_pack_undoes_it() {
    let mut rng = Rng::with_seed(4);
    for &format in
        Format::ALL.iter().filter(|format| !format.is_compressed() && !format.has_stencil())
    {
        for _ in 0..100 {
            let words = [(); 4].map(|()| rng.i32(..));
            let texture = Texture2d::new(
                1,
                1,
                format,
                &bytemuck::bytes_of(&words)[..format.bytes_per_texel()],
            )
            .unwrap();
            let color: Vector4<f32> = format.unpack(words.map(Int1));
            assert_eq!(
                color.to_array().map(f32::to_bits),
                texture.load_uint([0, 0], 0).to_array(),
                "{format:?}"
            );
            let packed = format.pack(color).map(|word| word.0);
            assert_eq!(
                bytemuck::bytes_of(&packed)[..format.bytes_per_texel()],
                texture.level_bytes(0),
                "{format:?}"
            );
        }
    }
}

#[test]
fn a_format_with_an_srgb_twin_is_named_so() {
    for &format in Format::ALL {
        let name = format!("{}Srgb", format!("{format:?}").trim_end_matches("Srgb"));
        let twin = Format::ALL.iter().copied().find(|twin| format!("{twin:?}") == name);
        assert_eq!(format.in_color_space(ColorSpace::Srgb), twin);
        let linear = format.in_color_space(ColorSpace::Linear).unwrap();
        assert_eq!(format!("{linear:?}Srgb"), name);
    }
}

#[test]
fn colours_are_not_compressed() {
    let error = Texture2d::from_linear(4, 4, Format::Bc7, &[0.0; 64]).unwrap_err();
    assert_eq!(error, TextureError::NoEncoder(Format::Bc7));
    assert!(error.to_string().contains("use Rgba8"), "{error}");
}

#[cfg(not(feature = "bc"))]
#[test]
fn a_missing_decoder_names_its_feature() {
    let error = Texture2d::new(4, 4, Format::Bc1, &[0; 8]).unwrap_err();
    assert_eq!(error.to_string(), "Bc1 textures need texmath's feature `bc`");
}
