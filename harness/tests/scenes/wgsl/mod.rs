//! Users' shaders, on the CPU and on the adapter.

mod arrays;
mod builtins;
pub mod examples;
mod histories;
mod material;
mod portability;
mod programs;
mod random;
mod twins;

use std::path::Path;

use assets::{Scene, SceneError};
use harness::{Adapter, Cpu, Shot, Verdict};
use texmath::glam::UVec2;

use crate::support::settings;

/// The scene that `harness effect.wgsl` makes of `text`, with some `changes`.
fn effect(text: &str, changes: &[&str]) -> Result<Scene, SceneError> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("effect.wgsl");
    std::fs::write(&path, text).unwrap();
    Scene::load(path.to_str().unwrap(), &settings(changes))
}

/// An example with the first `old` of its shader replaced, and the line of that.
fn edited(name: &str, old: &str, new: &str) -> (Scene, u32) {
    let (from, to) = (
        Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/shaders"),
        tempfile::tempdir().unwrap(),
    );
    let shader = Path::new(name).with_extension("wgsl");
    let text = std::fs::read_to_string(from.join(&shader)).unwrap();
    let line = text[..text.find(old).expect(old)].matches('\n').count() as u32 + 1;
    std::fs::copy(from.join(name), to.path().join(name)).unwrap();
    std::fs::write(to.path().join(shader), text.replacen(old, new, 1)).unwrap();
    (Scene::load(to.path().join(name).to_str().unwrap(), &[]).unwrap(), line)
}

/// The verdict on what the adapter draws of `drawn`, as a picture of `scene`.
fn judge_as(scene: &Scene, drawn: &Scene, size: [u32; 2], seconds: f64) -> Verdict {
    let (adapter, shot) =
        (Adapter::shared().unwrap(), |scene| Shot::new(scene, size.into(), seconds).unwrap());
    let frame = shot(drawn).on_gpu(adapter.gpu()).unwrap();
    Cpu::default().judge(&shot(scene), frame, adapter.profile().unwrap())
}

fn judge(scene: &Scene, size: [u32; 2]) -> Verdict {
    judge_as(scene, scene, size, 0.0)
}

/// The width of a [`table`], and the rows that each of its cases has.
const CASE: [u32; 2] = [64, 4];

/// What a case can use. Its inputs differ at every pixel, and are the same on any GPU.
const INPUTS: &str = "
    var<private> pixel: vec2f;
    var<private> u: vec4u; var<private> v: vec4u;
    var<private> i: vec4i; var<private> j: vec4i;
    // From -2 to 2, and never 0.
    var<private> a: vec4f; var<private> b: vec4f; var<private> c: vec4f;
    // From 0 to 1, and neither.
    var<private> t: vec4f;

    fn scramble(x: vec4u) -> vec4u {
        let y = x * 747796405u + 2891336453u;
        let z = ((y >> ((y >> vec4u(28)) + 4u)) ^ y) * 277803737u;
        return (z >> vec4u(22)) ^ z;
    }
    fn share(bits: vec4u) -> vec4f { return (vec4f(bits & vec4u(0xfff)) + 0.5) / 4096.0; }
    // Any wrong bit of any component changes it.
    fn bytes(x: vec4u) -> vec4f {
        let mixed = scramble(x + vec4u(0, 1, 2, 3) * 0x9e3779b9u);
        return vec4f(((vec4u(mixed.x + mixed.y + mixed.z + mixed.w) >> vec4u(0, 8, 16, 24)) & vec4u(255)) + 256u);
    }
    fn prepare(position: vec2f) {
        pixel = position;
        u = scramble(vec4u(0, 1, 2, 3) + 4u * (u32(position.x) + 64u * u32(position.y)));
        v = scramble(u) >> (u >> vec4u(27));
        i = bitcast<vec4i>(scramble(v + u));
        j = bitcast<vec4i>(scramble(u + 1u)) >> (v & vec4u(31));
        a = share(u) * 4.0 - 2.0;
        b = share(u >> vec4u(12)) * 4.0 - 2.0;
        c = share(bitcast<vec4u>(i)) * 4.0 - 2.0;
        t = share(bitcast<vec4u>(i) >> vec4u(12));
    }";

/// Draws each of some `cases`, which are expressions of type `vec4f`, in rows of its own. The target is
/// f16, and the right half shows what is left of a value after 6 bits, so about 16 bits are compared.
///
/// Every pixel must pass. So that wide ranges cannot hide a mistake, most of those on the left must
/// also be close.
fn table(declarations: &str, cases: &[impl AsRef<str>], changes: &[&str]) {
    // Mesa's GL turns a switch into nested branches, and loses those more than 80 deep.
    cases.chunks(48).for_each(|cases| one_table(declarations, cases, changes));
}

fn one_table(declarations: &str, cases: &[impl AsRef<str>], changes: &[&str]) {
    let [width, rows] = CASE;
    let arms = (0..)
        .zip(cases)
        .map(|(row, case)| format!("case {row}u: {{ value = vec4f({}); }}\n", case.as_ref()));
    let text = format!(
        "{INPUTS}\n{declarations}
        @fragment fn main(@builtin(position) position: vec4f) -> @location(0) vec4f {{
            prepare(position.xy);
            var value: vec4f;
            switch u32(position.y) / {rows}u {{\n{} default: {{}} }}
            return select(abs(fract(value * 64.0) - 0.5) + 1.0, value, position.x < {width}.0 / 2.0);
        }}",
        arms.collect::<String>()
    );
    let scene = effect(&text, &[changes, &["target.float16=true"]].concat())
        .unwrap_or_else(|error| panic!("{error}"));
    let verdict = judge(&scene, [width, rows * cases.len() as u32]);
    let failed = (0..).zip(cases).filter_map(|(case, text)| {
        let pixels =
            (0..width * rows).map(|index| UVec2::new(index % width, case * rows + index / width));
        let colors = |pixel| [&verdict.reference, &verdict.judged].map(|frame| frame.color(pixel));
        let is_wrong = |pixel: &UVec2| verdict.causes[(pixel.y * width + pixel.x) as usize].fails();
        let is_far = |pixel: &UVec2| {
            let [cpu, gpu] = colors(*pixel);
            pixel.x < width / 2 && !(cpu - gpu).abs().cmple(cpu.abs() * 0.002 + 0.03).all()
        };
        let pixel = pixels
            .clone()
            .find(is_wrong)
            .or(pixels.filter(is_far).nth((width * rows / 16) as usize))?;
        Some(format!("{} at {pixel}: {:?}\n", text.as_ref(), colors(pixel)))
    });
    let failed: String = failed.collect();
    assert!(failed.is_empty(), "{failed}{verdict}");
}
