//! A shader in Rust is replayed through the same IR as one in WGSL.

use cpuraster::texmath::glam::uvec2;
use cpuraster::texmath::lanes::{Builtins, Exact, IntLanes, Lanes, Mask, Vector4};
use cpuraster::wgsl::{Compiled, Source};
use cpuraster::{
    Blend, Context, Draw, Fragment, Frame, Needs, Pass, Rasterizer, Shader, State, Vertex,
};
use harness_judge::{Cause, Precision, Replay, StageError, Verdict, Want, judge};

use crate::support::*;

/// What a [`Screen`] makes of each pixel's x over 64.
#[derive(Clone, Copy)]
enum Formula {
    Wave,
    /// A built-in that does not go through the context.
    Power,
    /// Counts the steps of this size to 1, in a loop that ends when every lane has.
    Count(f32),
    Table,
    /// Has a red so large that its rounding is over 1.
    Bright,
    /// Reads one lane.
    Peek,
}

struct Screen(Painter<'static>, Formula);

impl Shader for Screen {
    fn needs(&self) -> Needs {
        Needs::default()
    }

    #[inline(always)]
    fn vertex<F: Lanes>(
        &self,
        _: &mut impl Context<F>,
        vertex: Vertex<F>,
        _: &mut [Vector4<F>],
    ) -> Vector4<F> {
        vertex.fetch(&self.0.positions)
    }

    #[inline(always)]
    fn fragment<F: Lanes>(
        &self,
        cx: &mut impl Context<F>,
        fragment: &mut Fragment<F>,
    ) -> Vector4<F> {
        let mut x = fragment.position.x / 64.0;
        let grey = match self.1 {
            Formula::Wave => cx.sin_cos(x * 3.0).0 * 0.5,
            Formula::Power => Exact.exp2(x * -3.0),
            Formula::Count(step) => {
                let mut count = F::splat(0.0);
                while x.less_than(F::splat(1.0)).any() {
                    count = count + F::splat(1.0).or_zero(x.less_than(F::splat(1.0)));
                    x = x + step;
                }
                count * step
            }
            Formula::Table => {
                let table = [0.1_f32, 0.7, 0.3, 0.9].map(f32::to_ne_bytes);
                F::with_bits(
                    F::Int::gather::<1>(table.as_flattened(), &((x * 4.0).to_int() << 2))[0],
                )
            }
            Formula::Bright => return Vector4::new(x * 3.3e8, x * 0.5, x, F::splat(1.0)),
            Formula::Peek => F::splat(x.lane(0)),
        };
        Vector4::new(grey, grey, grey, F::splat(1.0))
    }
}

/// The verdict on the CPU's own frame, with each red three steps higher.
fn judge_tinted(formula: Formula) -> Result<Verdict, StageError> {
    let shader = Screen(Painter::screen(0.5), formula);
    let (pass, mut frame) = (pass([Draw::new(&shader, &QUAD)]), Frame::new(64, 2).unwrap());
    Rasterizer::default().render(&pass, &mut frame);
    frame.bytes_mut().iter_mut().step_by(4).for_each(|red| *red = red.wrapping_add(3));
    judge(&mut Rasterizer::default(), &pass, &Precision::COMMON, frame)
}

fn ranges(pass: &Pass) -> Vec<[[u16; 4]; 2]> {
    let (replay, frame) =
        (Replay::new(pass, &Precision::SPECIFICATION, Default::default()), render([64, 1], pass));
    let ranges = replay.pixels(&frame, &|_| Want::Outcomes, &|pixel, found| {
        assert!(found.iter().any(|outcome| outcome.admits(frame.codes(pixel))), "at {pixel}");
        [found[0].low, found[0].high]
    });
    ranges.unwrap().map(|(_, range)| range).collect()
}

fn compiled(fragment: &str) -> Compiled {
    let text = format!(
        "enable f16; @vertex fn corner(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {{
            return vec4f(vec2f(vec2(index & 1, index >> 1)) * 4.0 - 1.0, 0.5, 1.0);
        }}
        @fragment fn color(@builtin(position) at: vec4f) -> @location(0) vec4f {{ {fragment} }}"
    );
    Compiled::new(&Source::new("test.wgsl", &text, ["corner", "color"])).unwrap()
}

#[test]
fn twins_in_rust_and_wgsl_get_the_same_ranges() {
    let rust = Screen(Painter::screen(0.5), Formula::Wave);
    let wgsl = compiled("return vec4f(vec3f(sin(at.x / 64.0 * 3.0) * 0.5), 1.0);");
    let wgsl = wgsl.bind(|_| None, |_, _| None).unwrap();
    let [rust, wgsl] =
        [Draw::new(&rust, &QUAD), Draw::new(&wgsl, &[[0, 1, 2]])].map(|draw| ranges(&pass([draw])));
    for (x, (rust, wgsl)) in rust.iter().zip(wgsl).enumerate().filter(|(x, _)| (8..56).contains(x))
    {
        // They differ in the seeds of their trials alone.
        assert!(rust[1][0] > rust[0][0] + 2, "the sine has no error at {x}");
        assert!(
            (0..2).all(|end| rust[end][0].abs_diff(wgsl[end][0]) <= 1),
            "{rust:?} and {wgsl:?} at {x}"
        );
    }
}

#[test]
fn wgsl_that_has_no_bounds_is_refused_even_where_the_frames_are_equal() {
    let halves = compiled("return vec4f(vec4h(at) / 64.0);");
    let halves = halves.bind(|_| None, |_, _| None).unwrap();
    let (pass, mut frame) = (pass([Draw::new(&halves, &[[0, 1, 2]])]), Frame::new(8, 8).unwrap());
    let mut rasterizer = Rasterizer::default();
    rasterizer.render(&pass, &mut frame);
    let refusal = judge(&mut rasterizer, &pass, &Precision::COMMON, frame).err().unwrap();
    assert_eq!(refusal.to_string(), "test.wgsl:4: `f16` is not supported");
}

#[test]
fn loops_tables_and_plain_builtins_are_replayed_tightly() {
    for formula in [Formula::Power, Formula::Count(0.125), Formula::Table] {
        ranges(&pass([Draw::new(&Screen(Painter::screen(0.5), formula), &QUAD)]));
        assert_eq!(judge_tinted(formula).unwrap().count(Cause::Unexplained), 128);
    }
}

#[test]
fn a_shader_that_cannot_be_recorded_is_refused_at_its_line() {
    for (formula, problem) in
        [(Formula::Peek, "single lanes"), (Formula::Count(1e-4), "over 1024 iterations")]
    {
        let Err(StageError::Unrecordable(error)) = judge_tinted(formula) else {
            panic!("{problem}")
        };
        assert!(error.path.ends_with("recording.rs") && error.problem.contains(problem), "{error}");
    }
}

#[test]
fn a_runaway_shader_is_an_error_or_a_panic_and_never_a_frame() {
    let endless = compiled("var x = at.x; while x > 0.0 { x += 1.0; } return vec4f(x);");
    let endless = endless.bind(|_| None, |_, _| None).unwrap();
    let (pass, mut frame) = (pass([Draw::new(&endless, &[[0, 1, 2]])]), Frame::new(4, 4).unwrap());
    let (mut rasterizer, precision) = (Rasterizer::default(), &Precision::COMMON);
    let error = rasterizer.try_render(&pass, &mut frame).unwrap_err();
    assert!(error.to_string().starts_with("test.wgsl:4: this loop was stopped"), "{error}");

    let runaway = Some(StageError::Runaway(error));
    assert_eq!(judge(&mut rasterizer, &pass, precision, frame.clone()).err(), runaway);
    assert_eq!(
        Replay::new(&pass, precision, Default::default()).pixel_history(&frame, uvec2(1, 1)).err(),
        runaway
    );
    let render = std::panic::AssertUnwindSafe(|| rasterizer.render(&pass, &mut frame));
    assert!(std::panic::catch_unwind(render).is_err());
}

#[test]
fn the_rounding_of_a_bright_channel_excuses_no_other() {
    let shader = Screen(Painter::screen(0.5), Formula::Bright);
    for range in ranges(&pass([Draw::new(&shader, &QUAD)])) {
        let [low, high] = range.map(|end| cpuraster::FrameFormat::Float16.number(end[1]));
        assert!(high - low < 1e-3, "green is from {low} to {high}");
    }
}

#[test]
fn a_runaway_leaves_no_trace_in_the_next_frame() {
    let [endless, other] =
        ["var x = at.x; while x > 0.25 { x += 1.5; } return vec4f(x);", "return at * at.yzwx;"]
            .map(|body| compiled(body).bind(|_| None, |_, _| None).unwrap());
    let overlay = State { blend: Blend::Alpha, depth_write: false, ..State::default() };
    let [endless, other] =
        [&endless, &other].map(|shader| Draw::new(shader, &[[0, 1, 2]]).with_state(overlay));
    let (mut rasterizer, mut frame) = (Rasterizer::default(), Frame::new(4, 4).unwrap());
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    for draws in [vec![endless, other], vec![endless]] {
        assert!(pool.install(|| rasterizer.try_render(&pass(draws), &mut frame)).is_err());
    }
}
