//! Which samples a primitive covers.

use cpuraster::texmath::glam::{IVec2, UVec2, Vec2, Vec4, vec2, vec4};
use cpuraster::{Blend, Compare, Cull, Draw, Frame, Pass, Rasterizer, State};
use fastrand::Rng;
use proptest::prelude::*;

use crate::support::*;

/// Draws with half alpha and no depth test, so that alpha counts the hits: ½ for one, and ¾ for two.
fn assert_each_sample_is_hit_once(
    size: UVec2,
    multisample: bool,
    positions: Vec<Vec4>,
    triangles: &[[u32; 3]],
) {
    let shader = Painter::solid(positions, vec4(1.0, 1.0, 1.0, 0.5));
    let state = State { blend: Blend::Alpha, depth_compare: Compare::Always, ..State::default() };
    let pass = Pass { multisample, ..pass([Draw::new(&shader, triangles).with_state(state)]) };
    let (mut frame, mut rasterizer) =
        (render(size, &Pass::default()), Rasterizer::default().with_statistics());
    rasterizer.render(&pass, &mut frame);
    for pixel in frame.coordinates() {
        assert_eq!(frame.color(pixel).w, 0.5, "at {pixel}");
    }
    let samples = u64::from(size.element_product()) * if multisample { 4 } else { 1 };
    assert_eq!(rasterizer.statistics()[0].samples_tested, samples);
}

fn grid_triangles(side: u32, rng: &mut Rng) -> Vec<[u32; 3]> {
    let cells = (0..side * side).map(|cell| cell / side * (side + 1) + cell % side);
    let halves = |a: u32| {
        let (b, c, d) = (a + 1, a + side + 1, a + side + 2);
        if rng.bool() { [[a, c, d], [a, b, d]] } else { [[a, c, b], [b, c, d]] }
    };
    cells.flat_map(halves).collect()
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn a_jittered_grid_has_no_cracks_and_no_double_hits(
        width in 1..150_u32, height in 1..150_u32, side in 1..12_u32, on_centres: bool, multisample: bool, seed: u64,
    ) {
        let (size, mut rng) = (UVec2::new(width, height), Rng::with_seed(seed));
        // Cells of at least 8 pixels, so that snapping to half pixels cannot fold one.
        let cell = (size.as_vec2() * 2.0 / side as f32).max(Vec2::splat(8.0));
        let positions = (0..(side + 1) * (side + 1)).map(|index| {
            let place = vec2((index % (side + 1)) as f32, (index / (side + 1)) as f32) - side as f32 / 2.0;
            let pixel = size.as_vec2() / 2.0 + (place + (vec2(rng.f32(), rng.f32()) - 0.5) * 0.3) * cell;
            let pixel = if on_centres { (pixel * 2.0).round() / 2.0 } else { pixel };
            at_pixel(size, pixel, rng.f32(), 0.1 + rng.f32() * 10.0)
        });
        assert_each_sample_is_hit_once(size, multisample, positions.collect(), &grid_triangles(side, &mut rng));
    }

    #[test]
    fn a_fan_that_reaches_past_the_guard_band_is_watertight(
        spokes in 5..40_u32, reach in 8.0..24_f32, multisample: bool, seed: u64,
    ) {
        let (size, mut rng) = (UVec2::new(97, 70), Rng::with_seed(seed));
        let hub = vec2(rng.u32(..97) as f32, rng.u32(..70) as f32) + 0.5;
        let rim = (0..spokes).map(|spoke| {
            let angle = (spoke as f32 + rng.f32() * 0.5) / spokes as f32 * std::f32::consts::TAU;
            at_pixel(size, hub + Vec2::from_angle(angle) * reach.exp2(), 0.5, 0.5 + rng.f32())
        });
        let positions = rim.chain([at_pixel(size, hub, 0.5, 1.0)]).collect();
        let triangles: Vec<_> = (0..spokes).map(|spoke| [spokes, spoke, (spoke + 1) % spokes]).collect();
        assert_each_sample_is_hit_once(size, multisample, positions, &triangles);
    }

    #[test]
    fn a_closed_mesh_around_the_eye_is_watertight(multisample: bool, seed: u64) {
        use cpuraster::texmath::glam::{Mat4, Quat, Vec3, camera};
        let mut rng = Rng::with_seed(seed);
        let turn = Mat4::from_quat(Quat::from_vec4(random_vector(&mut rng) - 0.5).normalize());
        let clip_from_world = camera::rh::proj::directx::perspective(1.5, 1.0, 0.01, 100.0) * turn;
        let tips = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
        let positions = tips.map(|tip| clip_from_world * (tip * (1.0 + rng.f32() * 20.0)).extend(1.0)).collect();
        let octahedron: Vec<_> = (0..8).map(|face| [face & 1, 2 + (face >> 1 & 1), 4 + (face >> 2)]).collect();
        assert_each_sample_is_hit_once(UVec2::new(130, 130), multisample, positions, &octahedron);
    }

    /// Direct3D 11.3 §3.4.2.1, written out for each pixel.
    #[test]
    fn coverage_follows_the_top_left_rule(corners in prop::array::uniform3([-40..200_i32, -40..200_i32])) {
        let corners = corners.map(IVec2::from);
        let positions = corners.map(|halves| at_pixel([128, 128], halves.as_vec2() / 2.0, 0.5, 1.0));
        let frame = render([128, 128], &pass([Draw::new(&Painter::solid(positions.into(), Vec4::ONE), &[[0, 1, 2]])]));
        for pixel in frame.coordinates() {
            let is_inside = (0..3).all(|edge| {
                let [a, b, opposite] = [0, 1, 2].map(|corner| corners[(edge + corner) % 3]);
                let (side, inner) = ((b - a).perp_dot(pixel.as_ivec2() * 2 + 1 - a), (b - a).perp_dot(opposite - a));
                let is_top = a.y == b.y && opposite.y > a.y;
                let is_left = (b - a).perp_dot(IVec2::X).signum() == inner.signum();
                inner != 0 && (side.signum() == inner.signum() || side == 0 && (is_top || is_left))
            });
            prop_assert_eq!(frame.color(pixel).w > 0.0, is_inside, "at {}", pixel);
        }
    }
}

#[test]
fn counter_clockwise_is_the_front() {
    let shader = Painter::screen(0.5);
    let count = |cull, triangle: [u32; 3]| {
        let triangles = [triangle];
        let draw = Draw::new(&shader, &triangles).with_state(State { cull, ..State::default() });
        covered(&render([4, 4], &pass([draw]))).len()
    };
    // Top left, bottom left, bottom right.
    assert_eq!([Cull::None, Cull::Back, Cull::Front].map(|cull| count(cull, [0, 1, 2])), [6, 6, 0]);
    assert_eq!([Cull::None, Cull::Back, Cull::Front].map(|cull| count(cull, [0, 2, 1])), [6, 0, 6]);
}

#[test]
fn the_near_and_far_planes_cut_where_depth_leaves_its_range() {
    let mut shader = Painter::screen(0.0);
    shader.positions.iter_mut().for_each(|position| position.z = 0.5 + position.x);
    assert_eq!(
        covered(&render([8, 1], &pass([Draw::new(&shader, &QUAD)]))),
        [[2, 0], [3, 0], [4, 0], [5, 0]]
    );
}

#[test]
fn positions_that_are_not_finite_draw_nothing() {
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        for component in 0..4 {
            let mut shader = Painter::screen(0.5);
            shader.positions[0][component] = bad;
            let draws = [
                Draw::new(&shader, &QUAD),
                Draw::lines(&shader, &[[0, 2]]),
                Draw::points(&shader, &[0]),
            ];
            assert!(
                covered(&render([16, 16], &pass(draws))).is_empty(),
                "{bad} in component {component}"
            );
        }
    }
}

#[test]
fn a_line_has_one_pixel_in_each_column_and_a_point_has_one() {
    let positions =
        [[1.0, 1.2], [7.0, 4.2], [3.9, 6.1]].map(|pixel| at_pixel([8, 8], pixel, 0.5, 1.0));
    let shader = Painter::solid(positions.into(), Vec4::ONE);
    let frame =
        render([8, 8], &pass([Draw::lines(&shader, &[[0, 1]]), Draw::points(&shader, &[2])]));
    assert_eq!(covered(&frame), [[1, 1], [2, 1], [3, 2], [4, 2], [5, 3], [6, 3], [3, 6]]);
}

#[test]
fn a_scissor_cuts_at_whole_pixels() {
    let shader = Painter::screen(0.5);
    let inside = |start: [u32; 2], end: [u32; 2]| {
        covered(&render(
            [70, 9],
            &pass([Draw::new(&shader, &QUAD).with_scissor(start.into(), end.into())]),
        ))
    };
    assert_eq!(inside([63, 3], [65, 5]), [[63, 3], [64, 3], [63, 4], [64, 4]]);
    assert_eq!(inside([69, 8], [u32::MAX; 2]), [[69, 8]]);
    assert!(inside([5, 5], [5, 9]).is_empty());
}

#[test]
fn samples_lie_at_the_standard_positions() {
    // The samples' x are 1/8, 3/8, 5/8 and 7/8, and so are their y.
    for (axis, quarters) in
        (0..2).flat_map(|axis| (0..=4).map(move |quarters| (axis, quarters as f32)))
    {
        let mut shader = Painter::solid(Painter::screen(0.5).positions, Vec4::ONE);
        shader
            .positions
            .iter_mut()
            .for_each(|position| position[axis] = position[axis].min(quarters / 2.0 - 1.0));
        let frame =
            render([1, 1], &Pass { multisample: true, ..pass([Draw::new(&shader, &QUAD)]) });
        assert_eq!(frame.color(UVec2::ZERO).w, quarters / 4.0);
    }
}

#[test]
fn the_largest_frame_is_covered_to_its_ends() {
    for size in [[Frame::MAX_SIDE, 2], [2, Frame::MAX_SIDE]] {
        let positions =
            vec![vec4(-1.0, -1.0, 0.5, 1.0), vec4(9.0, -1.0, 0.5, 1.0), vec4(-1.0, 9.0, 0.5, 1.0)];
        assert_each_sample_is_hit_once(size.into(), false, positions, &[[0, 1, 2]]);
    }
    assert!(Frame::new(Frame::MAX_SIDE + 1, 1).is_err() && Frame::new(0, 1).is_err());
}
