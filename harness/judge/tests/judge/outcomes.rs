//! Replay finds coverage in a way of its own, so it and the rasterizer check each other.

use cpuraster::texmath::glam::{UVec2, Vec4, vec4};
use cpuraster::texmath::{AddressMode, Filter, Format, Sampler, Texture2d};
use cpuraster::{Blend, Compare, Cull, Draw, Frame, FrameFormat, Pass, Rasterizer, State};
use fastrand::Rng;
use harness_judge::{ErrorSource, Outcome, Precision, Replay, Want};
use proptest::prelude::*;

use crate::support::*;

/// The rasterizer's own: it snaps, and its sRGB curve is a fit.
fn own_precision() -> Precision {
    let mut own = Precision::default();
    (own.snap, own.encode, own.srgb_decode) = (0.5 / 256.0, 0.51, 0.01);
    (own.filter_relative, own.bilinear_unorm8, own.filter_unorm8) = (1e-6, 1e-3, 1e-3);
    own.depth = f32::EPSILON;
    own
}

fn outcomes(pass: &Pass, frame: &Frame) -> Vec<(UVec2, Vec<Outcome>)> {
    Replay::new(pass, &own_precision(), Default::default())
        .pixels(frame, &|_| Want::Outcomes, &|_, outcomes| outcomes.to_vec())
        .unwrap()
        .collect()
}

fn admits(outcomes: &[Outcome], codes: [u16; 4]) -> bool {
    outcomes.iter().any(|outcome| outcome.admits(codes))
}

fn random_state(rng: &mut Rng) -> State {
    use Compare::*;
    State {
        cull: rng.choice([Cull::None, Cull::Back, Cull::Front]).unwrap(),
        depth_compare: rng.choice([Less, Less, LessEqual, Greater, Always]).unwrap(),
        depth_write: rng.bool(),
        blend: rng.choice([Blend::Replace, Blend::Alpha]).unwrap(),
    }
}

fn random_sampler(rng: &mut Rng) -> Sampler {
    let [mag_filter, min_filter, mip_filter] =
        [(); 3].map(|()| if rng.bool() { Filter::Linear } else { Filter::Nearest });
    let address =
        rng.choice([AddressMode::Clamp, AddressMode::Repeat, AddressMode::Mirror]).unwrap();
    Sampler { mag_filter, min_filter, mip_filter, ..Sampler::new(Filter::Linear, address) }
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn every_pixel_that_the_rasterizer_draws_is_admitted(multisample: bool, float: bool, seed: u64) {
        let mut rng = Rng::with_seed(seed);
        let texels: Vec<_> = (0..37 * 21 * 4).map(|_| rng.u8(..)).collect();
        let texture = Texture2d::new(37, 21, Format::Rgba8Srgb, &texels).unwrap().with_mipmaps();
        let shaders = [(); 4].map(|()| {
            let textured = Paint::Texture(&texture, random_sampler(&mut rng));
            let paint = rng.choice([Paint::Perspective, Paint::Flat, Paint::Depth, Paint::Discard, Paint::SetDepth, textured, textured]).unwrap();
            let positions = soup(&mut rng, 20);
            Painter { values: positions.iter().map(|_| random_vector(&mut rng)).collect(), positions, paint, ..Painter::default() }
        });
        let indices: Vec<u32> = (0..60).collect();
        let draws = shaders.each_ref().map(|shader| {
            let draw = match rng.u8(..6) {
                0 => Draw::lines(shader, indices.as_chunks().0),
                1 => Draw::points(shader, &indices),
                _ => Draw::new(shader, indices.as_chunks().0),
            };
            draw.with_state(random_state(&mut rng))
        });
        let pass = Pass { multisample, ..pass(draws) };
        let mut frame = Frame::with_format(83, 70, if float { FrameFormat::Float16 } else { FrameFormat::Srgb8 }).unwrap();
        Rasterizer::default().render(&pass, &mut frame);

        let replayed = outcomes(&pass, &frame);
        prop_assert_eq!(replayed.len(), 83 * 70);
        for (pixel, outcomes) in replayed {
            prop_assert!(admits(&outcomes, frame.codes(pixel)), "{:?} at {} is not in {:?}", frame.codes(pixel), pixel, outcomes);
        }
    }
}

#[test]
fn a_shared_edge_admits_either_triangle_but_no_crack_and_no_double_hit() {
    // The diagonal runs through the centre of every pixel (i, i).
    let corners = Painter::screen(0.5).positions;
    let mut shader = Painter::solid(
        QUAD.as_flattened().iter().map(|&index| corners[index as usize]).collect(),
        vec4(1.0, 0.0, 0.0, 0.5),
    );
    shader.values[3..].fill(vec4(0.0, 1.0, 0.0, 0.5));
    let state = State { blend: Blend::Alpha, depth_write: false, ..State::default() };
    let pass = Pass {
        draws: vec![Draw::new(&shader, &[[0, 1, 2], [3, 4, 5]]).with_state(state)],
        ..Pass::default()
    };
    let (red, green, crack, both) =
        ([188, 0, 0, 255], [0, 188, 0, 255], [0, 0, 0, 255], [137, 188, 0, 255]);
    for (pixel, outcomes) in outcomes(&pass, &Frame::new(8, 8).unwrap()) {
        let admitted = [red, green, crack, both].map(|codes| admits(&outcomes, codes));
        assert_eq!(admitted, [pixel.x <= pixel.y, pixel.x >= pixel.y, false, false], "at {pixel}");
    }
}

#[test]
fn a_depth_tie_admits_either_surface_and_nothing_between() {
    let sheet =
        |depth, color: Vec4| Painter::solid(Painter::screen(depth).positions, color + Vec4::W);
    for (gap, is_tie) in [(1e-7, true), (1e-5, false)] {
        let (near, far) = (sheet(0.5, Vec4::X), sheet(0.5 + gap, Vec4::Y));
        let pass = pass([Draw::new(&near, &QUAD), Draw::new(&far, &QUAD)]);
        let (_, outcomes) = &outcomes(&pass, &Frame::new(4, 4).unwrap())[1];
        assert_eq!(
            [[255, 0, 0, 255], [0, 255, 0, 255], [128, 128, 0, 255]]
                .map(|codes| admits(outcomes, codes)),
            [true, is_tie, false]
        );
        assert_eq!(outcomes[0].fork, ErrorSource::Depth);
    }
}

#[test]
fn a_second_pass_over_the_same_triangles_ties_exactly() {
    let mut rng = Rng::with_seed(3);
    let (red, indices) =
        (Painter::solid(soup(&mut rng, 60), Vec4::X + Vec4::W), Vec::from_iter(0..180));
    let green = Painter::solid(red.positions.clone(), Vec4::Y + Vec4::W);
    let state = State { depth_compare: Compare::LessEqual, ..State::default() };
    let pass = pass([
        Draw::new(&red, indices.as_chunks().0),
        Draw::new(&green, indices.as_chunks().0).with_state(state),
    ]);
    let replayed = outcomes(&pass, &Frame::new(64, 64).unwrap());
    let count = |codes| replayed.iter().filter(|(_, outcomes)| admits(outcomes, codes)).count();
    let (red, green) = (count([255, 0, 0, 255]), count([0, 255, 0, 255]));
    assert!(green > 500 && red < green / 100, "{red} may be red, and {green} green");
}

#[test]
fn a_hidden_triangle_with_no_area_excuses_nothing() {
    let wall = Painter::solid(Painter::screen(0.2).positions, Vec4::ONE);
    let flat = Painter::solid(
        [0.0, 3.0, 8.0].map(|y| at_pixel([8, 8], [4.5, y], 0.8, 1.0)).into(),
        Vec4::W,
    );
    let pass = pass([Draw::new(&wall, &QUAD), Draw::new(&flat, &[[0, 1, 2]])]);
    assert!(
        outcomes(&pass, &Frame::new(8, 8).unwrap())
            .iter()
            .all(|(_, outcomes)| !admits(outcomes, [0, 0, 0, 255]))
    );
}

#[test]
fn thousands_of_doubtful_fragments_at_one_pixel_are_merged() {
    let ends = (0..4000).map(|end| {
        at_pixel([1, 1], [0.3 + (end % 2) as f32 * 0.4, 0.5], 0.9 - (end / 2) as f32 * 1e-4, 1.0)
    });
    let (shader, indices) =
        (Painter::solid(ends.collect(), Vec4::X + Vec4::W), Vec::from_iter(0..4000));
    let (_, outcomes) =
        &outcomes(&pass([Draw::lines(&shader, indices.as_chunks().0)]), &Frame::new(1, 1).unwrap())
            [0];
    assert!(
        outcomes.len() <= 64
            && admits(outcomes, [255, 0, 0, 255])
            && !admits(outcomes, [0, 255, 0, 255])
    );
}

#[test]
fn a_sky_on_the_far_plane_and_the_middle_of_a_line_may_not_be_missing() {
    let sky = Painter::solid(Painter::screen(1.0).positions, Vec4::ONE);
    let line = Painter::solid(
        [[0.0, 4.5], [8.0, 4.5]].map(|pixel| at_pixel([8, 8], pixel, 0.5, 1.0)).into(),
        Vec4::W,
    );
    let state = State { depth_compare: Compare::LessEqual, ..State::default() };
    let pass = pass([Draw::new(&sky, &QUAD).with_state(state), Draw::lines(&line, &[[0, 1]])]);
    for (pixel, outcomes) in outcomes(&pass, &Frame::new(8, 8).unwrap()) {
        let is_mid_line = pixel.y == 4 && (1..7).contains(&pixel.x);
        assert_eq!(
            [[0; 4], [255; 4]].map(|codes| admits(&outcomes, codes)),
            [false, !is_mid_line],
            "at {pixel}"
        );
    }
}
