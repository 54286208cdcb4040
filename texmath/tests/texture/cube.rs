//! Cube faces, seams and panoramas.

use fastrand::Rng;
use texmath::glam::{DVec3, IVec3, Vec2, Vec3};
use texmath::{Cube, CubeFace, Format, Sampler, Texture2d, TextureCube, TextureError, spherical};

use crate::reference::{Level, face_of, project};
use crate::support::*;

#[test]
fn directions_map_to_the_specifications_faces_and_back() {
    let mut rng = Rng::with_seed(1);
    for index in 0..5000 {
        let direction = if index % 2 == 0 {
            exact_point::<Cube>(&mut rng)
        } else {
            random_vector::<Cube>(&mut rng, 3.0)
        };
        let (face, uv) = CubeFace::from_direction(direction);
        assert_eq!(face as usize, face_of(direction.into()), "{direction}");
        assert!(uv.as_dvec2().abs_diff_eq(project(face as usize, direction.into()), ROUNDING));
        let on_cube = direction / direction.abs().max_element();
        assert!(face.direction(uv).abs_diff_eq(on_cube, ROUNDING as f32), "{direction}");
    }
    assert_eq!(CubeFace::from_direction(Vec3::ZERO), (CubeFace::PositiveZ, Vec2::splat(0.5)));
}

#[test]
fn the_level_comes_from_the_step_on_the_face() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..200 {
        let (cube, reference) = random_texture::<Cube>(&mut rng, Format::R8);
        let [direction, dx, dy] =
            [5.0, 1.0, 1.0].map(|reach| random_vector::<Cube>(&mut rng, reach));
        let (rho, ..) =
            reference.footprint(&Sampler::default(), direction.into(), [dx.into(), dy.into()]);
        // A step that is nearly along the direction loses a few digits to cancellation.
        assert!((f64::from(cube.lod(direction, dx, dy)) - rho.log2()).abs() < 10.0 * ROUNDING);
    }
}

#[test]
fn no_edge_or_corner_has_a_seam() {
    let mut rng = Rng::with_seed(3);
    for side in [1, 2, 7, 1000] {
        let bytes: Vec<_> = (0..6 * side * side).flat_map(|_| rng.f32().to_ne_bytes()).collect();
        let cube = TextureCube::new(side, Format::R32Float, &bytes).unwrap();
        // A nudge of one float changes the face. With rounding it is up to 2e-7 of a side, on two axes.
        let (nudge, tolerance) = (1.0 + f32::EPSILON, ROUNDING + 4e-7 * f64::from(side));
        for _ in 0..2000 {
            let mut point = random_vector::<Cube>(&mut rng, 1.0).signum();
            let axis = rng.usize(..3);
            point[axis] *= [1.0, rng.f32()][rng.usize(..2)];
            let [a, b] = [1, 2].map(|turn| {
                let mut nudged = point;
                nudged[(axis + turn) % 3] *= nudge;
                cube.sample_level(&Sampler::BILINEAR_CLAMP, nudged, 0.0)
            });
            assert_near(a, b.as_dvec4(), tolerance, (side, point));
        }
    }
}

fn panorama(width: u32, color: impl Fn(u32, u32) -> [f32; 3]) -> Texture2d {
    let values: Vec<_> = (0..width * width / 2).flat_map(|i| color(i % width, i / width)).collect();
    Texture2d::from_linear(width, width / 2, Format::Rgb32Float, &values).unwrap()
}

#[test]
fn a_cube_shows_what_its_panorama_does_in_each_direction() {
    // Each texel holds its own direction, from u = 0.5 − Θ/2π and v = Φ/π.
    let texel_angle = std::f32::consts::TAU / 128.0;
    let directions = panorama(128, |x, y| {
        let (theta, phi) = ((63.5 - x as f32) * texel_angle, (y as f32 + 0.5) * texel_angle);
        [phi.sin() * theta.cos(), phi.cos(), phi.sin() * theta.sin()]
    });
    let cube = TextureCube::from_panorama(&directions, 50).unwrap();
    assert_eq!((cube.size(), cube.format()), (50, Format::Rgb32Float));
    let level = Level { size: IVec3::new(50, 50, 6), texels: Vec::new() };
    // Interpolation follows the chord, not the arc, on each of two axes.
    let sagitta = f64::from(texel_angle).powi(2) / 4.0;
    // The mean over a texel of up to 2 / 50 radians lies below the sphere too, and a little off its centre.
    let sagitta = sagitta + (2.0_f64 / 50.0).powi(2) / 6.0;
    for direction in level.indices().map(|index| level.cube_center(index).normalize()) {
        let color = cube.sample_level(&Sampler::NEAREST_CLAMP, direction.as_vec3(), 0.0);
        // Near a pole, rows are blurred by a tent of a texel's reach, along a small circle.
        let around_pole = (2.0_f64 / 50.0).powi(2) / 12.0 / direction.with_y(0.0).length();
        assert_near(color, direction.extend(1.0), sagitta + around_pole + ROUNDING, direction);
    }
}

#[test]
fn a_small_cube_does_not_alias() {
    let checker = panorama(512, |x, y| [((x + y) % 2) as f32; 3]);
    let cube = TextureCube::from_panorama(&checker, 9).unwrap();
    // A texel spans 9 to 18 squares a side, so the odd one left over is at most 1 part in 81.
    for value in cube.level_bytes(0).as_chunks().0.iter().map(|&bytes| f32::from_ne_bytes(bytes)) {
        assert!((value - 0.5).abs() < 0.5 / 81.0, "{value}");
    }
    let error = TextureCube::from_panorama(&checker, 0);
    assert_eq!(error, Err(TextureError::Size { side: "width", texels: 0 }));
}

/// The light in a panorama: each texel times its solid angle.
fn panorama_energy(panorama: &Texture2d) -> f64 {
    let size = panorama.size().as_ivec2();
    let cosine = |y: i32| (std::f64::consts::PI * f64::from(y) / f64::from(size.y)).cos();
    let row = |y| {
        (0..size.x).map(|x| f64::from(panorama.load([x, y], 0).x)).sum::<f64>()
            * (cosine(y) - cosine(y + 1))
    };
    (0..size.y).map(row).sum::<f64>() * std::f64::consts::TAU / f64::from(size.x)
}

fn cube_energy(cube: &TextureCube) -> f64 {
    let level = Level { size: cube.level_extent(0).as_ivec3(), texels: Vec::new() };
    // The solid angle from a face's centre to a point.
    let to = |x: i32, y: i32| {
        let [x, y] = [x, y].map(|at| 2.0 * f64::from(at) / f64::from(cube.size()) - 1.0);
        (x * y).atan2(x.hypot(y).hypot(1.0))
    };
    let texel = |at: IVec3| {
        let value =
            cube.sample_level(&Sampler::NEAREST_CLAMP, level.cube_center(at).as_vec3(), 0.0).x;
        f64::from(value)
            * (to(at.x, at.y) - to(at.x + 1, at.y) - to(at.x, at.y + 1) + to(at.x + 1, at.y + 1))
    };
    level.indices().map(texel).sum()
}

#[test]
fn a_sun_keeps_its_energy_in_every_map() {
    for centre in
        [DVec3::Y, DVec3::X, DVec3::ONE.normalize(), DVec3::new(0.05, -1.0, 0.1).normalize()]
    {
        let sky = panorama(1024, |x, y| {
            let direction =
                spherical::uv_to_direction([(x as f32 + 0.5) / 1024.0, (y as f32 + 0.5) / 512.0]);
            [f32::from(direction.as_dvec3().dot(centre) > 2_f64.to_radians().cos()); 3]
        });
        let cube = TextureCube::from_panorama(&sky, 32).unwrap();
        let folded = TextureCube::from_octahedral(&cube.to_octahedral(128).unwrap(), 16).unwrap();
        for energy in [
            cube_energy(&cube),
            panorama_energy(&cube.to_panorama(64).unwrap()),
            cube_energy(&folded),
        ] {
            let ratio = energy / panorama_energy(&sky);
            assert!((ratio - 1.0).abs() < 0.02, "{ratio} at {centre}");
        }
    }
}

#[test]
fn one_thin_texel_near_a_pole_is_not_missed() {
    for lit in 0..6 {
        let sky = panorama(256, |x, y| [f32::from((x, y) == (lit, 6)); 3]);
        let ratio =
            cube_energy(&TextureCube::from_panorama(&sky, 8).unwrap()) / panorama_energy(&sky);
        assert!((ratio - 1.0).abs() < 0.05, "{ratio}");
    }
}

#[test]
fn flat_maps_show_what_their_cube_does_in_each_direction() {
    let level = Level { size: IVec3::new(32, 32, 6), texels: Vec::new() };
    let values: Vec<_> = level
        .indices()
        .flat_map(|index| level.cube_center(index).normalize().as_vec3().to_array())
        .collect();
    let cube = TextureCube::from_linear(32, Format::Rgb32Float, &values).unwrap();
    let (panorama, folded, mut rng) =
        (cube.to_panorama(128).unwrap(), cube.to_octahedral(128).unwrap(), Rng::with_seed(4));
    for direction in (0..500).map(|_| random_vector::<Cube>(&mut rng, 1.0).normalize()) {
        for (map, uv) in [
            (&panorama, spherical::direction_to_uv(direction)),
            (&folded, spherical::direction_to_octahedral(direction)),
        ] {
            // The nearest texel's centre is within half of its diagonal, which is 0.05 radians at most.
            assert_near(
                map.sample_level(&Sampler::NEAREST_CLAMP, uv, 0.0),
                direction.as_dvec3().extend(1.0),
                0.035,
                direction,
            );
        }
    }
}
