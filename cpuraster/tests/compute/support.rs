use std::fmt::Debug;
use std::sync::LazyLock;

use cpuraster::texmath::lanes::SimdLevel;
use cpuraster::wgsl::{Bindings, Compiled, ComputeShader, Source};
use cpuraster::{Dispatcher, Draw, Frame, FrameFormat, Pass, Rasterizer};
use rayon::{ThreadPool, ThreadPoolBuilder};

static POOLS: LazyLock<[ThreadPool; 2]> = LazyLock::new(|| {
    [1, 5].map(|count| ThreadPoolBuilder::new().num_threads(count).build().unwrap())
});

/// The buffer that [`run`] binds.
pub const WORDS: &str = "@group(0) @binding(0) var<storage, read_write> words: array<u32>;";

pub fn compile(text: &str) -> ComputeShader {
    ComputeShader::new("test.wgsl", text, "main").unwrap_or_else(|error| panic!("{error}\n{text}"))
}

/// What `work` gives, which must be the same at every level and on any number of threads.
pub fn everywhere<T: PartialEq + Debug + Send>(work: impl Fn(Dispatcher) -> T + Sync) -> T {
    let first = work(Dispatcher::default());
    for (simd, pool) in
        SimdLevel::available().flat_map(|simd| POOLS.iter().map(move |it| (simd, it)))
    {
        let threads = pool.current_num_threads();
        assert!(pool.install(|| work(Dispatcher::new(simd))) == first, "{simd}, {threads} threads");
    }
    first
}

/// What a dispatch makes of the `words` at group 0, binding 0.
pub fn run(text: &str, workgroups: [u32; 3], words: &[u32]) -> Vec<u32> {
    run_with(text, workgroups, words, Bindings::default)
}

/// The same, with `other` bindings too.
pub fn run_with<'a>(
    text: &str,
    workgroups: [u32; 3],
    words: &[u32],
    other: impl Fn() -> Bindings<'a> + Sync,
) -> Vec<u32> {
    let shader = compile(text);
    everywhere(|dispatcher| {
        let mut words = words.to_vec();
        dispatcher.dispatch(&shader, &mut other().with(0, 0, &mut words[..]), workgroups).unwrap();
        words
    })
}

/// An `expression` of the float `x`, for each of some `inputs`.
pub fn evaluate(expression: &str, inputs: &[f32]) -> Vec<f32> {
    let text = format!(
        "enable f16; {WORDS}
        @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {{
            let x = bitcast<f32>(words[id.x]);
            words[id.x] = bitcast<u32>(f32({expression}));
        }}"
    );
    let workgroups = [inputs.len().div_ceil(64) as u32, 1, 1];
    bytemuck::cast_vec(run(&text, workgroups, bytemuck::cast_slice(inputs)))
}

/// The frame of some size that a fragment stage draws.
pub fn draw(text: &str, bindings: &Bindings, [width, height]: [u32; 2]) -> Frame {
    let text = format!(
        "{text} @vertex fn corner(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {{
            return vec4f(vec2f(vec2(index & 1, index >> 1)) * 4.0 - 1.0, 0.0, 1.0);
        }}"
    );
    let compiled = Compiled::new(&Source::new("test.wgsl", &text, ["corner", "main"])).unwrap();
    let shader = compiled.bind_groups(bindings, |_| None).unwrap();
    let pass = Pass { draws: vec![Draw::new(&shader, &[[0, 1, 2]])], ..Pass::default() };
    let mut frame = Frame::with_format(width, height, FrameFormat::Float16).unwrap();
    Rasterizer::default().try_render(&pass, &mut frame).unwrap();
    frame
}
