//! Cube faces, seams and panoramas.

use fastrand::Rng;
use texmath::glam::{IVec3, Vec2, Vec3};
use texmath::{Cube, CubeFace, Format, Sampler, Texture2d, TextureCube, TextureError};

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
    for direction in level.indices().map(|index| level.cube_center(index).normalize()) {
        let color = cube.sample_level(&Sampler::NEAREST_CLAMP, direction.as_vec3(), 0.0);
        assert_near(color, direction.extend(1.0), sagitta + ROUNDING, direction);
    }
}

#[test]
fn a_small_cube_does_not_alias() {
    let checker = panorama(512, |x, y| [((x + y) % 2) as f32; 3]);
    let cube = TextureCube::from_panorama(&checker, 9).unwrap();
    assert_eq!(cube.level_bytes(0), 0.5_f32.to_ne_bytes().repeat(3 * 6 * 81));
    let error = TextureCube::from_panorama(&checker, 0);
    assert_eq!(error, Err(TextureError::Size { side: "width", texels: 0 }));
}
