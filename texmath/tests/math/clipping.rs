use proptest::array::{uniform2, uniform3, uniform4};
use proptest::prelude::*;
use texmath::glam::{Vec3, Vec4, Vec4Swizzles};
use texmath::interpolation::*;

use crate::support::*;

/// Positions reach 4, and so does their rounding.
const POSITION_ROUNDING: f64 = 4.0 * ROUNDING;

/// Some are behind the eye, and some are on a plane or an edge of the volume.
fn position() -> impl Strategy<Value = Vec4> {
    let anywhere = vec4(2.5).prop_map(|position| position + Vec4::new(0.0, 0.0, 0.5, 1.5));
    prop_oneof![3 => anywhere.clone(), 1 => anywhere.prop_map(Vec4::round)]
}

/// The distance inside the nearest plane of the volume.
fn depth_inside(p: Vec4) -> f32 {
    (p.w - p.x.abs()).min(p.w - p.y.abs()).min(p.z).min(p.w - p.z)
}

/// Whether the polygon holds the point with these weights. This also holds it to its winding.
fn covers(polygon: &ClippedPolygon, weights: Vec3) -> bool {
    polygon.triangles().any(|triangle| {
        let [a, b, c] = triangle.map(|vertex| (vertex.weights - weights).as_dvec3().truncate());
        [a.perp_dot(b), b.perp_dot(c), c.perp_dot(a)].iter().all(|&side| side > 0.0)
    })
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_triangle_keeps_exactly_its_points_in_the_volume(corners in uniform3(position()), seed: u64) {
        let polygon = clip_triangle(corners);
        for vertex in polygon.vertices() {
            assert!(depth_inside(vertex.position) >= 0.0);
            assert_near(vertex.position, interpolate(corners, vertex.weights), POSITION_ROUNDING);
        }
        let mut random = fastrand::Rng::with_seed(seed);
        for _ in 0..50 {
            let mix = Vec3::new(random.f32(), random.f32(), random.f32());
            let weights = mix / mix.element_sum();
            let inside = depth_inside(interpolate(corners, weights));
            if f64::from(inside.abs()) > POSITION_ROUNDING {
                assert_eq!(covers(&polygon, weights), inside > 0.0, "at {weights}");
            }
        }
    }

    #[test]
    fn a_segment_keeps_exactly_its_points_in_the_volume([a, b] in uniform2(position())) {
        let clipped = clip_segment([a, b]);
        for vertex in clipped.iter().flatten() {
            assert!(depth_inside(vertex.position) >= 0.0);
            assert_near(vertex.position, a.lerp(b, vertex.weights.y), POSITION_ROUNDING);
        }
        for t in (0..=50).map(|step| step as f32 / 50.0) {
            let inside = depth_inside(a.lerp(b, t));
            let kept = clipped.is_some_and(|[start, end]| (start.weights.y..=end.weights.y).contains(&t));
            assert!(f64::from(inside.abs()) <= POSITION_ROUNDING || kept == (inside > 0.0), "at {t}");
        }
    }

    #[test]
    fn neighbours_get_the_same_vertices_on_their_shared_edge([a, b, c, d] in uniform4(position())) {
        let on_edge = |polygon: ClippedPolygon| -> Vec<Vec4> {
            let vertices = polygon.vertices().iter();
            vertices.filter(|vertex| vertex.weights.z == 0.0).map(|vertex| vertex.position).collect()
        };
        let (ours, theirs) = (on_edge(clip_triangle([a, b, c])), on_edge(clip_triangle([b, a, d])));
        // An edge that only touches the volume may belong to just one of the two.
        if ours.len() >= 2 && theirs.len() >= 2 {
            assert!(ours.iter().all(|position| theirs.contains(position)), "{ours:?}, {theirs:?}");
        }
    }

    #[test]
    fn any_input_gives_vertices_in_the_volume_or_none(corners in uniform3(hard_array::<4>())) {
        let (polygon, segment) = (clip_triangle(corners), clip_segment([corners[0], corners[1]]));
        for vertex in polygon.vertices().iter().chain(segment.iter().flatten()) {
            assert!(vertex.position.is_finite() && depth_inside(vertex.position) >= 0.0);
            assert_near(vertex.weights.element_sum(), 1.0, ROUNDING);
        }
        assert!(polygon.vertices().is_empty() || corners.as_flattened().iter().all(|x| x.is_finite()));
    }
}

#[test]
fn a_triangle_inside_or_on_the_boundary_is_unchanged() {
    let corners = [Vec4::W, Vec4::new(0.0, 2.0, 3.0, 3.0), Vec4::new(-3.0, -1.0, 3.0, 3.0)];
    let expected =
        [0, 1, 2].map(|at| ClippedVertex { position: corners[at], weights: Vec3::AXES[at] });
    assert_eq!(clip_triangle(corners).vertices(), expected);
}

#[test]
fn a_huge_triangle_becomes_the_whole_screen() {
    let corners = [[-1e6, -1e6, 0.5, 1.0], [1e6, -1e6, 0.5, 1.0], [0.0, 1e6, 0.5, 1.0]];
    let area = |triangle: [ClippedVertex; 3]| {
        let [a, b, c] = triangle.map(|vertex| vertex.position.xy());
        (b - a).perp_dot(c - a) / 2.0
    };
    assert_near(clip_triangle(corners).triangles().map(area).sum::<f32>(), 4.0, ROUNDING);
}

#[test]
fn a_segment_through_the_eye_stops_at_the_near_plane() {
    // Divided first, the end behind the eye would land on the far side of the screen.
    let [start, end] = clip_segment([[0.5, 0.0, 1.0, 2.0], [0.5, 0.0, -3.0, -2.0]]).unwrap();
    assert_eq!((start.weights, end.weights), (Vec3::X, Vec3::new(0.75, 0.25, 0.0)));
    assert_eq!(end.position, Vec4::new(0.5, 0.0, 0.0, 1.0));
}
