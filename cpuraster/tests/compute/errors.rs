//! What is refused, and how it is told.

use std::sync::Arc;

use cpuraster::Dispatcher;
use cpuraster::texmath::Format;
use cpuraster::wgsl::{Bindings, Compiled, ComputeShader, Parsed, Source, StorageTexture};

use crate::support::{WORDS, compile, everywhere};

#[test]
fn an_endless_loop_is_named_whatever_it_does() {
    for body in [
        "",
        "workgroupBarrier();",
        "words[id.x] = 1;",
        "words[id.x] += 1;",
        "if atomicLoad(&flag) == 1 { break; }",
    ] {
        let shader = compile(&format!(
            "{WORDS} @group(0) @binding(1) var<storage, read_write> flag: atomic<u32>;
            @compute @workgroup_size(160) fn main(@builtin(global_invocation_id) id: vec3u) {{
                loop {{ {body} }}
            }}"
        ));
        let message = everywhere(|dispatcher| {
            let (mut words, mut flag) = ([0u32; 999], [0u32]);
            let mut bindings =
                Bindings::default().with(0, 0, &mut words[..]).with(0, 1, &mut flag[..]);
            let dispatcher = dispatcher.with_step_limit(10_000);
            dispatcher.dispatch(&shader, &mut bindings, [65_535; 3]).unwrap_err().to_string()
        });
        assert_eq!(message, "test.wgsl:3: this loop was stopped at the limit of 10000 steps");
    }
}

#[test]
fn what_cannot_run_is_refused_by_name() {
    for (declarations, size, body, expected) in [
        ("", "33, 32", "return;", ":3: a workgroup of more than 1024 invocations"),
        (
            "var<workgroup> w: array<vec4f, 20000>;",
            "1",
            "w[0].x = 1;",
            ":1: a value of more than 65536",
        ),
        ("var<private> p: array<f32, 20000>;", "1", "p[0] = 1;", ":1: a value of more than 16384"),
        ("enable wgpu_f64; var<workgroup> w: f64;", "1", "w = 1;", ":1: `f64` is not supported"),
        ("enable wgpu_int16; var<workgroup> w: i16;", "1", "w += w;", ":1: `i16` is not supported"),
        ("", "1", "subgroupBarrier();", ":3: `subgroupBarrier` is not supported"),
        ("override n: u32;", "n", "", ":1: the override `n` needs a value"),
    ] {
        let text =
            format!("{declarations}\n@compute @workgroup_size({size}) fn main() {{\n{body} }}");
        let message = ComputeShader::new("test.wgsl", &text, "main").err().unwrap().to_string();
        assert!(message.contains(expected), "{message}");
    }
    let missing = ComputeShader::new("a.wgsl", "", "main").err().unwrap();
    assert_eq!(missing.to_string(), "a.wgsl:1: there is no compute entry point called `main`");
}

#[test]
fn a_binding_that_does_not_fit_is_told_what_would() {
    let shader = compile(
        "@group(1) @binding(2) var<storage, read_write> pair: vec2u;
        @group(0) @binding(0) var image: texture_storage_2d<r32uint, write>;
        @compute @workgroup_size(1) fn main() { textureStore(image, pair, vec4u()); }",
    );
    let refusal = |mut bindings: Bindings, workgroups| {
        Dispatcher::default().dispatch(&shader, &mut bindings, workgroups).unwrap_err().to_string()
    };
    let (mut short, mut pair) = ([0u32], [0u32; 2]);
    let empty = Bindings::default;
    for bindings in
        [empty(), empty().with(1, 2, &mut short[..]), empty().with(1, 2, &[0u32; 2][..])]
    {
        assert_eq!(
            refusal(bindings, [1; 3]),
            "test.wgsl:1: nothing that fits is bound to `pair`: it needs a mutable buffer of at least \
             8 bytes and under 4 GiB at group 1, binding 2"
        );
    }
    for (format, extent) in [
        (Format::R32Sint, [2, 2, 1]),
        (Format::R32Uint, [3, 2, 1]),
        (Format::R32Uint, [2, 1, 2]),
        (Format::R32Uint, [(1 << 30) + 4, 1, 1]),
    ] {
        let image = StorageTexture { format, extent: extent.into(), bytes: &mut [0; 16] };
        let message = refusal(empty().with(1, 2, &mut pair[..]).with(0, 0, image), [1; 3]);
        assert!(message.contains("`image`: it needs a D2 storage texture of R32Uint"), "{message}");
    }
    assert!(refusal(empty(), [1, 65_536, 1]).contains("more than 65535 workgroups on an axis"));
}

#[test]
fn a_fragment_stage_may_not_write_to_storage() {
    let text = format!(
        "\n{WORDS} @vertex fn v() -> @builtin(position) vec4f {{ return vec4f(); }}
        @fragment fn f() -> @location(0) vec4f {{ words[0] = 1; return vec4f(); }}"
    );
    let message =
        Compiled::new(&Source::new("a.wgsl", &text, ["v", "f"])).err().unwrap().to_string();
    assert_eq!(
        message,
        "a.wgsl:2: `var<storage, read_write>` in a vertex or fragment stage is not supported"
    );
}

#[test]
fn an_override_may_not_make_a_workgroup_or_an_array_empty() {
    for (size, length) in [("n", "1"), ("1", "n")] {
        let text = format!(
            "override n = 1u; var<workgroup> w: array<u32, {length}>;
            @compute @workgroup_size({size}) fn main() {{ w[0] = 1; }}"
        );
        let file = Arc::new(Parsed::new("test.wgsl", &text, "").unwrap());
        let with = |n| ComputeShader::from_parsed(file.clone(), "main", &[("n".to_owned(), n)]);
        assert!(with(2.0).is_ok() && with(0.0).is_err() && with(4e9).is_err(), "{text}");
    }
}
