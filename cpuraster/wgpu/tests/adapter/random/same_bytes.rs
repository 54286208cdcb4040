//! The adapter leaves the same bytes at every SIMD level and thread count.

use cpuraster_wgpu::{Options, SimdLevel};
use wgpu::{TextureAspect, TextureFormat};

use crate::gpu::{self, Gpu};
use crate::output::{Output, Tolerance};
use crate::random::dice::{self, Dice};
use crate::random::{Program, blending, chains, copies, drawing, interpolation, vertices};
use crate::read;

const PROGRAMS: [(&str, Program); 7] = [
    ("blending", blending::program),
    ("chains", chains::program),
    ("copies", copies::program),
    ("drawing", drawing::program),
    ("interpolation", interpolation::program),
    ("races", races),
    ("vertices", vertices::program),
];

#[test]
fn every_simd_level_and_thread_count_gives_the_same_bytes() {
    let expected = outputs("scalar".parse().unwrap(), 1);
    assert!(expected.len() >= PROGRAMS.len() * dice::seeds().count(), "some programs left nothing");
    let levels = SimdLevel::available().map(|level| (level, 3));
    for (level, threads) in levels.chain([1, 2, 8].map(|threads| (SimdLevel::best(), threads))) {
        let actual = outputs(level, threads);
        assert_eq!(actual.len(), expected.len());
        for (actual, expected) in actual.iter().zip(&expected) {
            assert!(
                actual.words == expected.words,
                "{} differs at {level} on {threads} threads",
                actual.name
            );
        }
    }
}

fn outputs(simd: SimdLevel, threads: usize) -> Vec<Output> {
    let mut options = Options::default();
    (options.simd, options.threads) = (simd, threads.try_into().ok());
    let (gpu, mut all) = (Gpu::cpuraster_with(options), Vec::new());
    for (name, program) in PROGRAMS {
        for seed in dice::seeds() {
            let named =
                |it: Output| Output { name: format!("{name}, seed {seed}, {}", it.name), ..it };
            all.extend(program(&gpu, &mut Dice::new(seed)).into_iter().map(named));
        }
    }
    all
}

/// What WebGPU leaves open: the order in which atomics hand out slots, and coverage off any grid.
fn races(gpu: &Gpu, dice: &mut Dice) -> Vec<Output> {
    const FORMAT: TextureFormat = TextureFormat::Rgba16Float;
    let source = include_str!("races.wgsl");
    let slots = gpu.zeroed(1 << 16);
    let texture = gpu.device.create_texture(&gpu::target(FORMAT, [150, 140], dice.pick(&[1, 4])));

    let (module, targets) = (gpu.shader(source), [Some(FORMAT.into())]);
    let mut descriptor = gpu::pipeline(&module, &targets);
    descriptor.multisample.count = texture.sample_count();
    let (pipeline, kernel) = (gpu.device.create_render_pipeline(&descriptor), gpu.kernel(source));
    let bind = |layout| gpu.bind_group(&layout, &[slots.as_entire_binding()]);
    gpu.submit(|encoder| {
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&kernel);
        pass.set_bind_group(0, &bind(kernel.get_bind_group_layout(0)), &[]);
        pass.dispatch_workgroups(dice.whole(1..=200), 1, 1);
        drop(pass);

        let mut pass = gpu::pass_over(encoder, &texture.create_view(&Default::default()));
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &bind(pipeline.get_bind_group_layout(0)), &[]);
        let first = dice.below(10_000);
        pass.draw(first..first + 30, 0..1);
    });
    let mut outputs =
        read::texels(gpu, "the target", &texture, TextureAspect::All, Tolerance::Exact);
    outputs.push(Output::list("the slots", read::words(gpu, &slots)));
    outputs
}
