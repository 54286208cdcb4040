//! One pixel's history.

use cpuraster::texmath::glam::{Vec3, Vec4, uvec2, uvec3, vec4};
use cpuraster::texmath::{Format, Sampler, Texture2d};
use cpuraster::{Cull, Draw, Frame, Pass, State};
use harness_judge::{Fate, Named, PixelHistory, Precision, Replay, Step};

use crate::support::*;

/// Of pixel (1, 5) of 8x8, which is in the first triangle of [`QUAD`].
fn history(pass: &Pass) -> PixelHistory {
    let mut precision = Precision::default();
    precision.snap = 1.0 / 16.0;
    Replay::new(pass, &precision, Default::default())
        .pixel_history(&Frame::new(8, 8).unwrap(), uvec2(1, 5))
        .unwrap()
}

#[test]
fn each_primitive_meets_its_fate() {
    let [far, near, middle] = [0.9, 0.1, 0.5].map(Painter::screen);
    let holed = Painter { paint: Paint::Discard, ..Painter::screen(0.0) };
    let sliding = Painter { step: vec4(0.0, 0.0, -0.1, 0.0), ..near.clone() };
    let events = history(&pass([
        Draw::new(&far, &QUAD),
        Draw::new(&near, &QUAD).with_state(State { cull: Cull::Front, ..State::default() }),
        Draw::new(&sliding, &[QUAD[1], QUAD[0]]).with_instances(2),
        Draw::new(&middle, &QUAD),
        Draw::new(&holed, &QUAD),
    ]))
    .events;
    let seen: Vec<_> =
        events.iter().map(|it| (it.draw, it.instance, it.primitive, it.fate)).collect();
    let expected = [
        (0, 0, 0, Fate::Overdrawn),
        (1, 0, 0, Fate::Culled),
        (2, 0, 1, Fate::Overdrawn),
        (2, 1, 1, Fate::Drawn(1)),
        (3, 0, 0, Fate::Hidden),
        (4, 0, 0, Fate::Discarded),
    ];
    assert_eq!(seen, expected);
    assert!(
        events[0].barycentrics.value.truncate().abs_diff_eq(Vec3::new(2.5, 4.0, 1.5) / 8.0, 1e-6)
    );
    assert_eq!(events[0].depth.value.x, 0.9);
}

#[test]
fn named_values_and_samples_come_with_their_ranges() {
    let ramp: Vec<_> = (0..16).map(|texel| texel * 17).collect();
    let texture = Texture2d::new(16, 1, Format::R8, &ramp).unwrap();
    let paint = Paint::Texture(&texture, Sampler::TRILINEAR_CLAMP);
    let shader = Painter { paint, ..Painter::screen(0.5) };
    let history = history(&pass([Draw::new(&shader, &QUAD)]));
    let [Step::Named(Named { name, value: uv, components: 4, .. }), Step::Sampled(sample)] =
        &history.events[0].steps[..]
    else {
        panic!("{history:?}")
    };
    assert_eq!((name.as_str(), uv.value), ("varying", vec4(1.5 / 8.0, 5.5 / 8.0, 0.0, 1.0)));
    // Snapping moves it by a sixteenth of a pixel.
    let moved = |pixels: f32| uv.value + Vec4::X * pixels / 8.0;
    assert!(uv.admits(moved(0.06)) && !uv.admits(moved(0.07)));

    assert_eq!(sample.level.value.x, 1.0);
    let taps: Vec<_> = sample.taps.iter().map(|tap| (tap.texel, tap.weight)).collect();
    assert_eq!(taps, [(uvec3(2, 0, 0), 0.5), (uvec3(3, 0, 0), 0.5)]);
    let in_texels = (sample.color.high.x - sample.color.low.x) * 15.0;
    assert!((in_texels - 0.25).abs() < 0.01, "{in_texels}");
}
