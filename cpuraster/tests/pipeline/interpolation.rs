//! Varyings, depth and derivatives, against a ray cast in `f64`.

use cpuraster::Draw;
use cpuraster::texmath::glam::{DMat3, DVec2, DVec3, UVec2, Vec4, Vec4Swizzles, vec4};
use fastrand::Rng;
use proptest::prelude::*;

use crate::support::*;

const SIZE: UVec2 = UVec2::new(64, 64);
/// An f16 has 11 bits, and snapping moves these triangles by a part in some thousands.
const TOLERANCE: f64 = 2e-3;

/// The weights of the point of the triangle that is seen at `pixel`.
fn weights(corners: &[Vec4], pixel: DVec2) -> DVec3 {
    let device = (pixel + 0.5) / SIZE.as_dvec2() * 2.0 - 1.0;
    let matrix = DMat3::from_cols(
        corners[0].xyw().as_dvec3(),
        corners[1].xyw().as_dvec3(),
        corners[2].xyw().as_dvec3(),
    );
    let along_ray = matrix.inverse() * DVec3::new(device.x, -device.y, 1.0);
    along_ray / along_ray.element_sum()
}

/// A large triangle with unequal w. It may have a corner behind the eye.
fn triangle(rng: &mut Rng, behind: bool) -> Vec<Vec4> {
    let corners = [[-10.0, 70.0], [70.0, 60.0], [30.0, -10.0]];
    let mut positions =
        corners.map(|pixel| at_pixel(SIZE, pixel, 0.1 + 0.8 * rng.f32(), 1.0 + 3.0 * rng.f32()));
    if behind {
        positions[2] = vec4(0.0, 6.0, -1.0, -0.5);
    }
    positions.into()
}

fn assert_paints(paint: Paint, positions: &[Vec4], expected: impl Fn(UVec2) -> [f64; 4]) {
    let shader = Painter {
        positions: positions.into(),
        values: vec![Vec4::X, Vec4::Y, Vec4::Z],
        paint,
        ..Painter::default()
    };
    let solid = Painter::solid(positions.into(), Vec4::ONE);
    let [frame, coverage] =
        [&shader, &solid].map(|shader| render(SIZE, &pass([Draw::new(shader, &[[0, 1, 2]])])));
    assert!(covered(&coverage).len() > 500);
    for pixel in covered(&coverage).into_iter().map(UVec2::from) {
        let (actual, expected) = (frame.color(pixel).as_dvec4(), expected(pixel).into());
        assert!(actual.abs_diff_eq(expected, TOLERANCE), "{actual} is not {expected} at {pixel}");
    }
}

proptest! {
    #![proptest_config(seeded(20))]

    #[test]
    fn varyings_and_depth_are_those_of_the_point_that_is_seen(behind: bool, seed: u64) {
        let corners = triangle(&mut Rng::with_seed(seed), behind);
        let at = |pixel: UVec2| weights(&corners, pixel.as_dvec2());
        let [z, w] = [2, 3].map(|component| DVec3::from([0, 1, 2].map(|corner| f64::from(corners[corner][component]))));
        assert_paints(Paint::Perspective, &corners, |pixel| at(pixel).extend(0.0).into());
        assert_paints(Paint::Depth, &corners, |pixel| [at(pixel).dot(z) / at(pixel).dot(w); 4]);
        assert_paints(Paint::Flat, &corners, |_| [1.0, 0.0, 0.0, 0.0]);
    }

    #[test]
    fn affine_varyings_ignore_w(seed: u64) {
        let corners = triangle(&mut Rng::with_seed(seed), false);
        let flattened: Vec<_> = corners.iter().map(|corner| corner / corner.w).collect();
        assert_paints(Paint::Affine, &corners, |pixel| weights(&flattened, pixel.as_dvec2()).extend(0.0).into());
    }
}

#[test]
fn derivatives_are_differences_in_the_quad_of_one_triangle() {
    // Slivers with different values, so that most quads hold several of them.
    let mut rng = Rng::with_seed(2);
    let tops = (0..24).map(|index| [index as f32 * 3.0 - 2.0, 0.0]);
    let corners = tops.flat_map(|[x, y]| [[x, y], [x, 64.0], [x + 3.0, 32.0]]);
    let positions: Vec<_> =
        corners.map(|pixel| at_pixel(SIZE, pixel, 0.5, 1.0 + 0.2 * rng.f32())).collect();
    let values: Vec<_> = positions.iter().map(|_| random_vector(&mut rng)).collect();
    let triangles: Vec<_> =
        (0..24).map(|index| [3 * index, 3 * index + 1, 3 * index + 2]).collect();
    let shader = Painter {
        positions: positions.clone(),
        values: values.clone(),
        paint: Paint::Derivatives,
        ..Painter::default()
    };
    let frame = render(SIZE, &pass([Draw::new(&shader, &triangles)]));

    let mut checked = 0;
    for (corners, values) in positions.chunks(3).zip(values.chunks(3)) {
        let value = |pixel: UVec2| {
            weights(corners, pixel.as_dvec2())
                .dot(DVec3::from([0, 1, 2].map(|i| values[i].x.into())))
        };
        for pixel in frame
            .coordinates()
            .filter(|pixel| weights(corners, pixel.as_dvec2()).min_element() > 0.01)
        {
            let [dx, dy] =
                [UVec2::X, UVec2::Y].map(|step| value((pixel & !1) + step) - value(pixel & !1));
            assert!(
                frame.color(pixel).as_dvec4().abs_diff_eq([dx, dy, dx, dy].into(), TOLERANCE / 4.0),
                "at {pixel}"
            );
            checked += 1;
        }
    }
    assert!(checked > 1000);
}

#[test]
fn a_line_is_interpolated_with_perspective() {
    let positions =
        vec![at_pixel([9, 1], [0.5, 0.5], 0.5, 1.0), at_pixel([9, 1], [8.5, 0.5], 0.5, 3.0)];
    let shader = Painter { positions, values: vec![Vec4::W, Vec4::ONE], ..Painter::default() };
    let frame = render([9, 1], &pass([Draw::lines(&shader, &[[0, 1]])]));
    assert_eq!(frame.color([4, 0].into()).x, 0.25);
}
