use proptest::prelude::*;
use texmath::glam::{DVec3, Vec3, Vec4, Vec4Swizzles};
use texmath::shading::*;

use crate::support::*;

const MODES: [Combine; 4] =
    [Combine::Replace, Combine::Modulate, Combine::Decal, Combine::Composite];

fn spot(inner_angle: f32, outer_angle: f32) -> Light {
    let (position, direction, color) = (Vec3::ZERO, Vec3::new(0.0, 0.0, -5.0), Vec3::splat(2.0));
    Light::Spot { position, direction, color, radius: 1.0, inner_angle, outer_angle }
}

/// How much of a `spot` reaches a point at its radius, this far off its axis.
fn off_axis(light: Light, angle: f32) -> f32 {
    light.at([angle.sin(), 0.0, -angle.cos()]).color.x
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn phong_matches_the_textbook_in_f64(
        (point, lamp, normal, to_eye) in (vec3(3.0), vec3(3.0), direction(), direction()),
        (ka, kd, ks, light) in (color(), color(), color(), color()),
        shininess in 1f32..64.0,
    ) {
        let material = Phong { ambient: ka.xyz(), diffuse: kd.xyz(), specular: ks.xyz(), shininess };
        let lights = [
            Light::Ambient { color: Vec3::splat(0.25) },
            Light::Point { position: lamp, color: light.xyz(), radius: 2.0 },
        ];
        let lit = material.shade(point, normal * 3.0, to_eye * 0.5, &lights);

        let [ka, kd, ks, light] = [ka, kd, ks, light].map(|color| color.xyz().as_dvec3());
        let (n, offset) = (normal.as_dvec3(), lamp.as_dvec3() - point.as_dvec3());
        let (l, light) = (offset.normalize(), light / (1.0 + offset.length_squared() / 4.0));
        let alignment = (2.0 * n.dot(l) * n - l).dot(to_eye.as_dvec3()).max(0.0);
        let highlight = if n.dot(l) > 0.0 { alignment.powf(shininess.into()) } else { 0.0 };
        assert_near(lit.diffuse, ka * 0.25 + kd * light * n.dot(l).max(0.0), ROUNDING);
        // The power multiplies the rounding of its base.
        assert_near(lit.specular, ks * light * highlight, ROUNDING * f64::from(shininess));
        assert_eq!(lit.total(), lit.diffuse + lit.specular);
    }

    #[test]
    fn reflection_matches_glam(incident in direction(), normal in direction()) {
        assert_near(reflect(incident, normal), incident.as_dvec3().reflect(normal.as_dvec3()), ROUNDING);
        // Reflection cannot show that a normal points the wrong way.
        assert_eq!(reflect(incident, normal), reflect(incident, -normal));
    }

    #[test]
    fn at_least_half_of_a_globe_is_dark(normal in direction(), sun in direction(), twilight in 0f32..1.0) {
        let facing = normal * normal.dot(sun).signum();
        assert_eq!([twilight, 0.0].map(|width| day_weight(-facing, sun, width)), [0.0; 2]);
        let t = f64::from(facing.dot(sun) / twilight).min(1.0);
        assert_near(day_weight(facing, sun, twilight), t * t * (3.0 - 2.0 * t), ROUNDING);
    }

    #[test]
    fn combining_follows_the_texture_environment(fragment in color(), texel in color()) {
        let [replace, modulate, decal, composite] = MODES.map(|mode| mode.apply(fragment, texel));
        assert_eq!((replace, modulate), (texel, fragment * texel));
        assert_near(decal, fragment.lerp(texel, texel.w).with_w(fragment.w), ROUNDING);

        let premultiplied = |color: Vec4| color.with_w(1.0) * color.w;
        let over = premultiplied(texel) + premultiplied(fragment) * (1.0 - texel.w);
        assert_near(premultiplied(composite), over, ROUNDING);
    }

    #[test]
    fn an_alpha_only_texture_leaves_the_colour(fragment in color(), alpha in 0f32..1.0) {
        let expected = [alpha, fragment.w * alpha, fragment.w, alpha + fragment.w * (1.0 - alpha)];
        for (mode, expected) in MODES.into_iter().zip(expected) {
            assert_near(mode.apply_alpha(fragment, alpha), fragment.with_w(expected), ROUNDING);
        }
    }
}

#[test]
fn there_is_no_highlight_from_behind_the_surface() {
    let (to_light, to_eye) =
        (Vec3::new(1.0, -0.01, 0.0).normalize(), Vec3::new(-1.0, 0.01, 0.0).normalize());
    assert!(reflect(-to_light, Vec3::Y).dot(to_eye) > 0.99);
    assert_eq!((specular(Vec3::Y, to_light, to_eye, 8.0), diffuse(Vec3::Y, to_light)), (0.0, 0.0));
}

#[test]
fn the_sun_lights_what_faces_it_at_any_distance() {
    let sun = [Light::Directional { direction: Vec3::new(0.0, -3.0, 0.0), color: Vec3::ONE }];
    let lit = |normal: Vec3| Phong::default().shade([1e6; 3], normal, Vec3::Y, &sun).total();
    assert_eq!([Vec3::Y, Vec3::NEG_Y, Vec3::ZERO].map(lit), [Vec3::ONE, Vec3::ZERO, Vec3::ZERO]);
}

#[test]
fn a_spot_light_fades_between_its_cones() {
    let halfway = 0.3f32.cos().midpoint(0.9f32.cos()).acos();
    for (angle, expected) in [(0.0, 1.0), (0.29, 1.0), (halfway, 0.5), (0.91, 0.0), (3.0, 0.0)] {
        assert_near(off_axis(spot(0.3, 0.9), angle), expected, ROUNDING);
    }
    for hard_edged in [spot(0.5, 0.5), spot(0.7, 0.5)] {
        assert_near(off_axis(hard_edged, 0.499), 1.0, ROUNDING);
        assert_eq!(off_axis(hard_edged, 0.501), 0.0);
    }
}

#[test]
fn a_point_at_the_light_itself_is_finite() {
    for radius in [0.0, 1.0] {
        let incident = Light::Point { position: Vec3::ONE, color: Vec3::ONE, radius }.at(Vec3::ONE);
        assert_eq!(incident, Incident { to_light: Vec3::ZERO, color: Vec3::splat(radius) });
    }
}

#[test]
fn clouds_fade_with_the_day_and_shade_it() {
    let (city, sea) = (Vec3::new(1.0, 0.5, 0.0), Vec3::new(0.0, 0.25, 0.5));
    assert_eq!(day_night(city, sea, 1.0, 0.0), city);
    assert_eq!(day_night(city, sea, 0.0, 1.0), sea);
    assert_eq!(day_night(city, sea, 1.0, 1.0), Vec3::ONE);
    assert_near(day_night(city, sea, 0.5, 0.5), DVec3::new(0.625, 0.53125, 0.4375), 0.0);
    assert_eq!(cloud_shadow(0.5, 0.5), 0.75);
}

#[test]
fn clear_over_clear_keeps_the_fragment() {
    assert_eq!(Combine::Composite.apply(Vec4::X, Vec4::Y), Vec4::X);
}
