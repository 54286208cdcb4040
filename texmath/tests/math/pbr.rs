//! The metallic-roughness formulas, against the specification's own form in f64 and against physics.

use std::f64::consts::PI;

use fastrand::Rng;
use texmath::formulas::pbr::{
    ggx_distribution, pbr_ambient, pbr_direct, pbr_disc, pbr_from_specular, range_window,
};
use texmath::glam::{DVec3, Vec3, Vec4, vec3};

fn color(rng: &mut Rng) -> Vec3 {
    vec3(rng.f32(), rng.f32(), rng.f32())
}

/// A direction on the +z side.
fn above(rng: &mut Rng) -> Vec3 {
    (color(rng) - vec3(0.5, 0.5, -0.01)).normalize()
}

/// Appendix B.3, with G and the divisor that the formula under test cancels.
fn specified(n: DVec3, l: DVec3, v: DVec3, base: DVec3, metallic: f64, roughness: f64) -> DVec3 {
    let (h, a2) = ((l + v).normalize(), roughness.powi(4));
    let d = a2 / (PI * (n.dot(h).powi(2) * (a2 - 1.0) + 1.0).powi(2));
    let masking = |cos: f64| 2.0 * cos / (cos + (a2 + (1.0 - a2) * cos * cos).sqrt());
    let specular = d * masking(n.dot(l)) * masking(n.dot(v)) / (4.0 * n.dot(l) * n.dot(v));
    let weight = (1.0 - v.dot(h).abs()).powi(5);
    let dielectric = (base / PI).lerp(DVec3::splat(specular), 0.04 + 0.96 * weight);
    dielectric.lerp((base + (1.0 - base) * weight) * specular, metallic)
}

#[test]
fn direct_light_is_the_specifications_brdf() {
    let rng = &mut Rng::with_seed(1);
    for _ in 0..10_000 {
        let (l, v, base) = (above(rng), above(rng), color(rng));
        let (metallic, roughness) = (rng.f32(), 0.045 + 0.955 * rng.f32());
        let [n, l64, v64] = [Vec3::Z, l, v].map(|each| each.as_dvec3().normalize());
        let brdf = specified(n, l64, v64, base.as_dvec3(), metallic.into(), roughness.into());
        let found =
            pbr_direct(Vec3::Z.into(), l.into(), v.into(), base.into(), metallic, roughness);
        let (found, wanted) = (Vec3::from(found).as_dvec3(), brdf * PI * l64.z);
        assert!(found.distance(wanted) < 1e-4 * (1.0 + wanted.length()), "{found} for {wanted}");

        let below = pbr_direct(Vec3::Z.into(), (-l).into(), v.into(), base.into(), metallic, 0.0);
        assert_eq!(Vec3::from(below), Vec3::ZERO);
    }
}

#[test]
fn microfacets_cover_the_surface_once() {
    for alpha in [0.01, 0.1, 0.5, 1.0] {
        let step = PI / 2.0 / 20_000.0;
        let ring = |index: i32| {
            let (sin, cos) = ((f64::from(index) + 0.5) * step).sin_cos();
            let half = vec3(sin as f32, 0.0, cos as f32);
            f64::from(ggx_distribution(Vec3::Z.into(), half.into(), alpha)) * cos * sin
        };
        let area = (0..20_000).map(ring).sum::<f64>() * 2.0 * PI * step;
        assert!((area - 1.0).abs() < 1e-4, "{area} at {alpha}");
    }
}

#[test]
fn white_vanishes_in_even_light_and_a_mirror_shows_the_sky() {
    let rng = &mut Rng::with_seed(2);
    let shade = |normal: Vec3, to_eye: Vec3, metallic, roughness, sky: Vec3, ground: Vec3| {
        let (normal, to_eye, white) = (normal.into(), to_eye.into(), Vec3::ONE.into());
        Vec3::from(pbr_ambient(
            normal,
            to_eye,
            white,
            metallic,
            roughness,
            sky.into(),
            ground.into(),
        ))
    };
    for _ in 0..1_000 {
        let light = color(rng);
        let found = shade(above(rng), above(rng), rng.f32(), rng.f32(), light, light);
        assert!(found.abs_diff_eq(light, 1e-6), "{found} in {light}");
    }
    let tilted = |y| vec3(0.0, y, 1.0).normalize();
    assert!(shade(tilted(1.0), Vec3::Z, 1.0, 0.0, Vec3::X, Vec3::Y).abs_diff_eq(Vec3::X, 1e-6));
    assert!(shade(tilted(-1.0), Vec3::Z, 1.0, 0.0, Vec3::X, Vec3::Y).abs_diff_eq(Vec3::Y, 1e-6));
}

#[test]
fn a_light_ends_at_its_range() {
    let windows = [0.0, 2.0, 4.0, 9.0].map(|distance| range_window(distance, 0.25));
    assert_eq!(windows, [1.0, 0.9375, 0.0, 0.0]);
    assert_eq!(range_window(1e9, 0.0), 1.0);
}

#[test]
fn a_mirror_shows_a_disc_at_its_size_and_any_metal_keeps_about_its_power() {
    // A disc of 60°, overhead. White metal is turned so that it reflects each direction to the eye, head on.
    let (chord, steps) = (2.0 * 15_f32.to_radians().sin(), 2_000);
    let seen = |angle: f64, roughness: f32| {
        let toward = vec3(angle.sin() as f32, 0.0, angle.cos() as f32).into();
        f64::from(
            pbr_disc(toward, Vec3::Z.into(), toward, Vec3::ONE.into(), 1.0, roughness, chord).x,
        )
    };
    assert_eq!(seen(0.0, 0.0), seen(29_f64.to_radians(), 0.0));
    assert!(seen(40_f64.to_radians(), 0.0) < seen(0.0, 0.0) / 100.0);
    for roughness in [0.0, 0.25, 0.5, 0.75, 1.0] {
        let angles = (0..steps).map(|step| (f64::from(step) + 0.5) * PI / f64::from(steps));
        let power: f64 = angles.map(|angle| seen(angle, roughness) * angle.sin()).sum();
        // A light of 1 gives an irradiance of π. The lobe's tail runs off the sphere, with up to an eighth.
        let share = power * 2.0 * PI / f64::from(steps);
        assert!((0.875..1.001).contains(&share), "{share} at {roughness}");
    }
}

#[test]
fn specular_glossiness_converts_back_to_the_metal_that_it_was_made_from() {
    let rng = &mut Rng::with_seed(3);
    for case in 0..3_000 {
        // The conversion is exact for any colour of a dielectric or a metal, and for greys between.
        let (base, metallic) = match case % 3 {
            0 => (color(rng) * 0.9 + 0.05, 0.0),
            1 => (color(rng) * 0.9 + 0.05, 1.0),
            _ => (Vec3::splat(rng.f32() * 0.9 + 0.05), rng.f32()),
        };
        let specular = Vec3::splat(0.04).lerp(base, metallic);
        let diffuse = base * 0.96 * (1.0 - metallic) / (1.0 - specular.max_element());
        let found = Vec4::from(pbr_from_specular(diffuse.into(), specular.into()));
        assert!(
            found.abs_diff_eq(base.extend(metallic), 1e-4),
            "{found} for {base} and {metallic}"
        );
    }
}
