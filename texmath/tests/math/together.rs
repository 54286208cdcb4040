//! Formulas and textures together, as another crate uses them.

use std::time::Duration;

use texmath::motion::animation_coordinate;
use texmath::{AddressMode, Filter, Format, Texture3d, TextureError};

use crate::support::*;

#[test]
fn a_rotation_leads_to_a_linear_colour() -> Result<(), TextureError> {
    let (width, height, bytes) = (8, 4, [255, 188, 0, 255].repeat(32));

    use texmath::glam::{Quat, Vec2, Vec3, Vec4};
    use texmath::{ColorSpace, Quaternion, Sampler, Texture2d, spherical};

    let q = Quaternion::from_axis_angle(Vec3::Y, 0.5).slerp(Quaternion::from(Quat::IDENTITY), 0.25);
    let as_glam: Quat = q.into();
    let uv: Vec2 = spherical::direction_to_uv(q * Vec3::X);
    let texture = Texture2d::from_rgba8(width, height, &bytes, ColorSpace::Srgb)?.with_mipmaps();
    let linear: Vec4 = texture.sample_level(&Sampler::TRILINEAR_REPEAT, uv, 1.5);

    assert_near(Vec4::from(as_glam), Vec4::from(Quat::from_rotation_y(0.375)), ROUNDING);
    assert_near(uv, Vec2::new(0.5 + 0.375 / std::f32::consts::TAU, 0.5), ROUNDING);
    // sRGB's code 188 is 0.5029, to the digits given.
    assert_near(linear, Vec4::new(1.0, 0.5029, 0.0, 1.0), 5e-5);
    Ok(())
}

#[test]
fn a_mirrored_volume_swings_to_and_fro_with_no_jump() -> Result<(), TextureError> {
    let ramp: Vec<u8> = (0..32).map(|slice| 8 * slice).collect();
    let volume = Texture3d::new(1, 1, 32, Format::R8, &ramp)?;
    let sampler = texmath::Sampler::new(Filter::Linear, AddressMode::Mirror);
    let code_at = |milliseconds: u64| {
        let time = animation_coordinate(Duration::from_millis(milliseconds), 0.1);
        255.0 * volume.sample_level(&sampler, [0.5, 0.5, time], 0.0).x
    };
    // It crosses 32 slices of 8 codes in 10 s, and rests for half of a slice on each side of a turn.
    for milliseconds in (0..45_000).step_by(10) {
        let from_turn = (10_000 - (milliseconds as i64 + 10_000) % 20_000).abs() as f64 / 10_000.0;
        let expected = 8.0 * (32.0 * from_turn - 0.5).clamp(0.0, 31.0);
        assert_near(code_at(milliseconds), expected, 255.0 * ROUNDING);
    }
    Ok(())
}
