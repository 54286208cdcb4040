//! The depth test, blending, batches, and the same bytes everywhere.

use cpuraster::texmath::glam::{UVec2, Vec4, vec4};
use cpuraster::texmath::lanes::SimdLevel;
use cpuraster::texmath::{ColorSpace, Sampler, Texture2d};
use cpuraster::{
    Blend, Compare, Cull, Draw, DrawStatistics, Frame, FrameFormat, Pass, Rasterizer, State,
};
use fastrand::Rng;

use crate::support::*;

fn sheet(depth: f32, color: Vec4) -> Painter<'static> {
    Painter::solid(Painter::screen(depth).positions, color)
}

fn blended() -> State {
    State { blend: Blend::Alpha, depth_write: false, ..State::default() }
}

#[test]
fn each_compare_function_passes_what_its_name_says() {
    use Compare::*;
    let passes = |depth_compare, paint| {
        [0.25, 0.5, 0.75].map(|depth| {
            let shader = Painter { paint, ..sheet(depth, vec4(1.0, 1.0, 1.0, depth)) };
            let draw =
                Draw::new(&shader, &QUAD).with_state(State { depth_compare, ..State::default() });
            if covered(&render([5, 5], &Pass { clear_depth: 0.5, ..pass([draw]) })).is_empty() {
                '.'
            } else {
                '#'
            }
        })
    };
    for paint in [Paint::Perspective, Paint::Discard, Paint::SetDepth] {
        let all = [Never, Less, Equal, LessEqual, Greater, NotEqual, GreaterEqual, Always];
        let results = all.map(|compare| String::from_iter(passes(compare, paint)));
        assert_eq!(results, ["...", "#..", ".#.", "##.", "..#", "#.#", ".##", "###"]);
    }
}

#[test]
fn blending_is_in_linear_light_and_in_draw_order() {
    let (white, red) = (sheet(0.5, vec4(1.0, 1.0, 1.0, 0.5)), sheet(0.6, vec4(1.0, 0.0, 0.0, 0.5)));
    let codes = |shaders: &[&Painter]| {
        let draws =
            shaders.iter().map(|shader| Draw::new(*shader, &QUAD).with_state(blended())).collect();
        let mut frame = Frame::new(3, 3).unwrap();
        Rasterizer::default().render(&Pass { draws, ..Pass::default() }, &mut frame);
        frame.codes(UVec2::ONE)
    };
    assert_eq!(codes(&[&white]), [188, 188, 188, 255]);
    assert_eq!(codes(&[&white, &red]), [225, 137, 137, 255]);
    assert_eq!(codes(&[&red, &white]), [225, 188, 188, 255]);
}

#[test]
fn a_discarded_fragment_leaves_colour_and_depth_alone() {
    let (near, far) =
        (Painter { paint: Paint::Discard, ..Painter::screen(0.2) }, sheet(0.8, Vec4::Z + Vec4::W));
    for order in [[&near, &far], [&far, &near]] {
        let frame = render([2, 1], &pass(order.map(|shader| Draw::new(shader, &QUAD))));
        assert_eq!(
            [[0, 0], [1, 0]].map(|pixel| frame.color(pixel.into())),
            [Vec4::Z + Vec4::W, vec4(0.75, 0.5, 0.0, 1.0)]
        );
    }
}

#[test]
fn the_depth_that_a_shader_sets_is_tested_and_stored() {
    let pushed_back = Painter { paint: Paint::SetDepth, ..sheet(0.1, vec4(1.0, 0.0, 0.0, 0.75)) };
    let (nearer, farther) = (sheet(0.5, Vec4::Y + Vec4::W), sheet(0.9, Vec4::Z + Vec4::W));
    let top = |order: [&Painter; 2]| {
        render([1, 1], &pass(order.map(|shader| Draw::new(shader, &QUAD)))).color(UVec2::ZERO)
    };
    assert_eq!([top([&pushed_back, &nearer]).y, top([&nearer, &pushed_back]).y], [1.0; 2]);
    assert_eq!([top([&pushed_back, &farther]).x, top([&farther, &pushed_back]).x], [1.0; 2]);
}

#[test]
fn instances_are_drawn_in_order_with_scattered_indices() {
    let mut positions = vec![Vec4::ZERO; 5000];
    for (index, pixel) in [(4999, [0.0, 0.0]), (0, [0.0, 1.5]), (2500, [1.5, 0.0])] {
        positions[index] = at_pixel([8, 8], pixel, 0.5, 1.0);
    }
    let shader =
        Painter { step: vec4(0.5, -0.25, 0.0, 0.0), ..Painter::solid(positions, Vec4::ONE) };
    let frame = render([8, 8], &pass([Draw::new(&shader, &[[4999, 0, 2500]]).with_instances(3)]));
    assert_eq!(covered(&frame), [[0, 0], [2, 1], [4, 2]]);
}

#[test]
fn colour_and_depth_last_from_one_batch_to_the_next() {
    let (near, far, veil) =
        (Painter::screen(0.2), sheet(0.8, Vec4::ONE), sheet(0.1, vec4(0.0, 0.0, 1.0, 0.5)));
    let nothing = sheet(2.0, Vec4::ONE);
    for multisample in [false, true] {
        let frame = |filler| {
            let filler = Draw::new(&nothing, &QUAD).with_instances(filler);
            let last = Draw::new(&veil, &QUAD[..1]).with_state(blended());
            render(
                [150, 70],
                &Pass {
                    multisample,
                    ..pass([
                        Draw::new(&near, &QUAD[1..]),
                        filler,
                        Draw::new(&far, &QUAD),
                        filler,
                        last,
                    ])
                },
            )
        };
        assert_eq!(frame(300_000), frame(0));
    }
}

#[test]
fn statistics_say_what_became_of_each_primitive() {
    let corners =
        [[0.0, 0.0], [0.0, 8.0], [8.0, 0.0], [0.1, 0.1], [20.0, 0.0], [20.0, 8.0], [30.0, 0.0]];
    let mut shader =
        Painter::solid(corners.map(|pixel| at_pixel([8, 8], pixel, 0.5, 1.0)).into(), Vec4::ONE);
    shader.positions.push(at_pixel([8, 8], [0.0, 0.2], 0.5, 1.0));
    let triangles = [[0, 1, 2], [0, 1, 2], [0, 2, 1], [4, 5, 6], [0, 7, 3]];
    let draw =
        Draw::new(&shader, &triangles).with_state(State { cull: Cull::Back, ..State::default() });
    let mut rasterizer = Rasterizer::default().with_statistics();
    rasterizer.render(&pass([draw]), &mut Frame::new(8, 8).unwrap());
    let geometry = DrawStatistics {
        vertices: 8,
        primitives: 5,
        outside: 1,
        culled: 1,
        empty: 1,
        rasterized: 2,
        ..Default::default()
    };
    assert_eq!(
        rasterizer.statistics(),
        [DrawStatistics {
            samples_tested: 56,
            samples_passed: 28,
            fragments_shaded: 28,
            ..geometry
        }]
    );
}

/// Past 4 MiB a frame is written another way, in the rows that are whole cache lines.
#[test]
fn every_pixel_of_a_large_frame_lands_in_its_place() {
    let (tile, mut rng) = (UVec2::new(61, 59), Rng::with_seed(2));
    let texels: Vec<_> = (0..tile.element_product() * 4).map(|_| rng.u8(..)).collect();
    let texture = Texture2d::from_rgba8(tile.x, tile.y, &texels, ColorSpace::Srgb).unwrap();
    let (start, end, clear_color) =
        (UVec2::new(70, 3), UVec2::new(1200, 810), vec4(0.1, 0.2, 0.3, 0.4));
    for format in [FrameFormat::Srgb8, FrameFormat::Float16] {
        for size in [UVec2::new(1168, 901), UVec2::new(1171, 901)] {
            let mut shader = Painter {
                paint: Paint::Texture(&texture, Sampler::NEAREST_REPEAT),
                ..Painter::screen(0.5)
            };
            let repeats = (size.as_vec2() / tile.as_vec2()).extend(0.0).extend(0.0);
            shader.values.iter_mut().for_each(|uv| *uv *= repeats);
            let draw = Draw::new(&shader, &QUAD).with_scissor(start, end.min(size));
            let mut frame = Frame::with_format(size.x, size.y, format).unwrap();
            let mut expected = frame.clone();
            Rasterizer::default().render(&Pass { clear_color, ..pass([draw]) }, &mut frame);

            for pixel in frame.coordinates() {
                let is_drawn = pixel.cmpge(start).all() && pixel.cmplt(end).all();
                let texel = texture.load((pixel % tile).as_ivec2(), 0);
                expected.set_color(pixel, if is_drawn { texel } else { clear_color });
            }
            assert_eq!(frame, expected);
        }
    }
}

#[test]
fn frames_are_the_same_bytes_at_every_simd_level_and_thread_count() {
    let mut rng = Rng::with_seed(5);
    let shaders =
        [Paint::Perspective, Paint::Affine, Paint::Derivatives, Paint::Discard, Paint::SetDepth]
            .map(|paint| {
                let positions = soup(&mut rng, 300);
                Painter {
                    values: positions.iter().map(|_| random_vector(&mut rng)).collect(),
                    positions,
                    paint,
                    ..Painter::default()
                }
            });
    let indices: Vec<u32> = (0..900).collect();
    let mut draws: Vec<_> =
        shaders.iter().map(|shader| Draw::new(shader, indices.as_chunks().0)).collect();
    draws.extend([
        draws[0].with_state(blended()),
        Draw::lines(&shaders[0], indices.as_chunks().0),
        Draw::points(&shaders[1], &indices),
    ]);

    for (format, multisample) in
        [(FrameFormat::Srgb8, false), (FrameFormat::Srgb8, true), (FrameFormat::Float16, true)]
    {
        let pass = Pass { multisample, ..pass(draws.clone()) };
        let mut frames = SimdLevel::available()
            .flat_map(|simd| [1, 3].map(|threads| (simd, threads)))
            .map(|(simd, threads)| {
                let mut frame = Frame::with_format(201, 135, format).unwrap();
                let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
                pool.install(|| Rasterizer::new(simd).render(&pass, &mut frame));
                (simd, threads, frame)
            });
        let (.., first) = frames.next().unwrap();
        frames.for_each(|(simd, threads, frame)| {
            assert_eq!(frame, first, "{simd} on {threads} threads")
        });
    }
}
