use proptest::prelude::*;
use texmath::glam::camera::rh::proj::{directx, opengl};
use texmath::glam::{Mat4, Vec2, Vec3, Vec4, Vec4Swizzles};
use texmath::interpolation::*;

use crate::support::*;

/// The textbook's triangle, and its OpenGL matrix with near 1, far 3 and a view of 90°.
const ABC: [Vec3; 3] =
    [Vec3::new(0.0, 0.0, -1.0), Vec3::new(0.0, 2.0, -3.0), Vec3::new(-2.0, -1.0, -3.0)];
const OPENGL: Mat4 = Mat4::from_cols(
    Vec4::X,
    Vec4::Y,
    Vec4::new(0.0, 0.0, -2.0, -1.0),
    Vec4::new(0.0, 0.0, -3.0, 0.0),
);

fn to_ndc(point: Vec3) -> Vec3 {
    perspective_divide(project(from_opengl_depth(OPENGL), point)).xyz()
}

fn midpoints([a, b, c]: [Vec3; 3]) -> [Vec3; 3] {
    [a.midpoint(b), b.midpoint(c), c.midpoint(a)]
}

#[track_caller]
fn assert_twelfths(points: [Vec3; 3], expected: [[f32; 3]; 3]) {
    for (point, expected) in points.into_iter().zip(expected) {
        assert_near(point, Vec3::from(expected) / 12.0, ROUNDING);
    }
}

#[test]
fn the_textbook_triangle_projects_to_its_known_values() {
    assert_eq!(from_opengl_depth(OPENGL).row(2), Vec4::new(0.0, 0.0, -1.5, -1.5));
    assert_eq!(ABC.map(|corner| project(OPENGL, corner).w), [1.0, 3.0, 3.0]);
    let projected = ABC.map(to_ndc);
    assert_twelfths(projected, [[0.0, 0.0, 0.0], [0.0, 8.0, 12.0], [-8.0, -4.0, 12.0]]);
    assert_twelfths(midpoints(projected), [[0.0, 4.0, 6.0], [-4.0, 2.0, 12.0], [-4.0, -2.0, 6.0]]);
    assert_twelfths(
        midpoints(ABC).map(to_ndc),
        [[0.0, 6.0, 9.0], [-4.0, 2.0, 12.0], [-6.0, -3.0, 9.0]],
    );
}

#[test]
fn halfway_on_the_screen_is_a_quarter_of_the_way_in_space() {
    let weights = perspective_weights([0.5, 0.5, 0.0], [1.0, 3.0, 3.0]);
    assert_near(weights, Vec3::new(0.75, 0.25, 0.0), ROUNDING);
}

#[test]
fn the_framebuffer_starts_at_the_top_left() {
    let viewport = Viewport {
        origin: Vec2::new(10.0, 20.0),
        min_depth: 0.25,
        max_depth: 0.75,
        ..Viewport::new(200, 100)
    };
    assert_eq!(viewport.to_framebuffer([-2.0, 2.0, 0.0, 2.0]), Vec4::new(10.0, 20.0, 0.25, 0.5));
    assert_eq!(viewport.to_framebuffer([4.0, -4.0, 4.0, 4.0]), Vec4::new(210.0, 120.0, 0.75, 0.25));
}

#[test]
fn degenerate_triangles_give_what_the_docs_say() {
    for far in [2.0, f32::NAN, f32::INFINITY] {
        assert_eq!(barycentrics([[0.0; 2], [1.0; 2], [far; 2]], [0.5, 0.7]), Vec3::X);
    }
    let weights = Vec3::new(0.5, 0.5, 0.0);
    for w in [[0.0, 1.0, 1.0], [1.0, -1.0, 1.0], [f32::NAN; 3]] {
        assert_eq!(perspective_weights(weights, w), weights);
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn opengl_depth_converts_to_glams_own(angle in 0.5f32..2.5, near in 0.1f32..1.0, far in 2f32..100.0, point in vec3(1.0)) {
        let converted = from_opengl_depth(opengl::perspective(angle, 1.5, near, far));
        let expected = directx::perspective(angle, 1.5, near, far).as_dmat4() * point.extend(1.0).as_dvec4();
        assert_near(project(converted, point), expected, ROUNDING);
    }

    /// Picks a point of a triangle in space, and finds it again from its pixel alone.
    #[test]
    fn a_pixel_leads_back_to_its_point(corners in prop::array::uniform3(vec3(1.0)), mix in color()) {
        let corners = corners.map(|corner| corner - 2.0 * Vec3::Z);
        let weights = (mix.xyz() + 0.01) / (mix.xyz() + 0.01).element_sum();
        let to_pixel = |point| Viewport::new(1, 1).to_framebuffer(project(from_opengl_depth(OPENGL), point));
        let (pixels, pixel) = (corners.map(to_pixel), to_pixel(interpolate(corners, weights)));
        let area = (pixels[1] - pixels[0]).xy().perp_dot((pixels[2] - pixels[0]).xy());
        // The pixels' rounding is magnified in a thin triangle.
        let tolerance = ROUNDING / f64::from(area.abs());

        let affine = barycentrics(pixels.map(Vec4::xy), pixel.xy());
        assert_near(affine.element_sum(), 1.0, ROUNDING);
        assert_near(interpolate(pixels, affine), pixel, tolerance);
        assert_near(perspective_weights(affine, corners.map(|corner| -corner.z)), weights, tolerance);
    }
}
