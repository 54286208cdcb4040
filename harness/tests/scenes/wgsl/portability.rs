//! Lines of WGSL that give an indeterminate value.

use assets::Scene;
use harness::{Cause, Cpu, Profile, Shot, Verdict};
use harness_judge::Indeterminate::{self, *};

use super::{edited, effect, judge};

/// The verdict on a GPU that happens to draw just what the CPU does.
fn judge_lucky(scene: &Scene, seconds: f64) -> Verdict {
    let (shot, mut cpu) = (Shot::new(scene, [65, 33].into(), seconds).unwrap(), Cpu::default());
    let frame = cpu.render(&shot);
    cpu.judge(&shot, frame, &Profile::common())
}

fn findings(verdict: &Verdict) -> Vec<(u32, Indeterminate)> {
    verdict.unportable.iter().map(|found| (found.line, found.kind)).collect()
}

/// A shader whose line 5 is `line`, which declares the grey `x`. `p` runs from −1 to 1, through 0.
fn grey(line: &str) -> Scene {
    let text = format!(
        "@group(0) @binding(0) var<uniform> time: f32; const RAMP = array(0.1, 0.3, 0.5, 0.9);
        @group(0) @binding(1) var image: texture_2d<f32>; @group(0) @binding(2) var linear: sampler;
        @fragment fn main(@builtin(position) pixel: vec4f) -> @location(0) vec4f {{
            let p = (pixel.xy - vec2f(32.5, 16.5)) / vec2f(32.0, 16.0);
            {line}
            return vec4f(vec3f(x), 1.0);
        }}"
    );
    effect(&text, &[r#"textures.image={ type = "checker", size = 32 }"#]).unwrap()
}

#[test]
fn a_line_planted_in_an_example_is_named() {
    let planted = [
        (
            "raymarch.wgsl",
            "pow(max(dot(normal, normalize(to_sun - direction)), 0.0), 48.0)",
            "pow(dot(normal, reflect(direction, to_sun)), 48.0)",
            Power,
        ),
        (
            "terrain.toml",
            "f32((h >> 22u) ^ h) / 4294967296.0",
            "fract(sin(dot(vec2f(cell), vec2f(12.9898, 78.233))) * 43758.5453)",
            SineHash,
        ),
        (
            "voronoi.wgsl",
            "normalize(seeds[index] - own)",
            "normalize(seeds[8 - index] - own)",
            NormalizeOfZero,
        ),
        (
            "crt.toml",
            "BAYER[cell.y * 4u + cell.x]",
            "BAYER[cell.y * 5u + cell.x]",
            IndexOutOfBounds,
        ),
        ("julia.wgsl", "sqrt(smooth_count)", "sqrt(smooth_count - 8.0)", Root),
    ];
    for (name, portable, indeterminate, kind) in planted {
        let (scene, line) = edited(name, portable, indeterminate);
        let verdict = judge(&scene, [128, 72]);
        assert_eq!(findings(&verdict), [(line, kind)], "{name}: {verdict}");
        let file = name.replace(".toml", ".wgsl");
        assert!(
            !verdict.passes() && verdict.to_string().contains(&format!("{file}:{line}: ")),
            "{verdict}"
        );
    }
}

#[test]
fn each_indeterminate_value_fails_even_where_the_gpu_draws_the_same() {
    let lines = [
        ("let x = pow(p.x, 2.0);", Power),
        ("let x = pow(abs(p.x), p.y);", Power),
        ("let x = sqrt(p.x);", Root),
        ("let x = 0.1 * inverseSqrt(p.x + 0.01);", Root),
        ("let x = -log(p.x);", Logarithm),
        ("let x = acos(p.x * 1.5) / 4.0;", OutsideDomain),
        ("let x = normalize(p).x * 0.5 + 0.5;", NormalizeOfZero),
        ("let x = atan2(p.y, p.x) / 7.0 + 0.5;", Atan2OfZero),
        ("let x = sin(p.x * 1e8) * 0.5 + 0.5;", HugeAngle),
        ("let x = fract(sin(dot(p, vec2f(12.9898, 78.233))) * 43758.5453);", SineHash),
        ("let s = 1e4 * -abs(cos(p.x)); let x = s - floor(s);", MagnifiedSine),
        ("var s = 0.3; if p.x > 0.1 { s = sin(p.y); } let x = fract(s * 43758.5);", SineHash),
        (
            "var s = 0.0; for (var i = 0.0; i < time + 2.0; i += 1.0) { s += sin(p.x + i); } let x = fract(s * 43758.5);",
            SineHash,
        ),
        ("let x = fract(sin(p.x) / 0.00002);", SineHash),
        ("let x = max(pow(p.x - 3.0, 2.0) - 1.5, 0.0);", Power),
        ("let d = pow(p.x + 20.0, 90.0); let x = d / (d + 1.0);", Overflow),
        ("let x = smoothstep(0.5 + time, 0.5, p.x);", EqualEdges),
        ("let x = sin(p.x) / p.x;", DivisionByZero),
        ("let x = tanh(p.x * 200.0) * 0.4 + 0.5;", Tanh),
        ("let big = (p.x + 2.0) * 1e30; let x = (big * big) / (big * 2e30);", Overflow),
        ("let small = (p.x + 2.0) * 1e-20; let x = sign(small * small);", Subnormal),
        ("let x = step(exp(p.x - 95.0), 0.0);", Subnormal),
        ("let x = bitcast<f32>(u32(pixel.x) + 1u) * 1e30 * 1e14;", Subnormal),
        ("let x = max(bitcast<f32>(0x7fc00000u | u32(pixel.x)), 0.5);", NotFinite),
        ("let x = fract((p.x + sin(p.y * 0.1) * 10.0) * 60.0);", MagnifiedSine),
        ("let x = clamp(p.x, 0.8, p.y + 1.0);", ReversedClamp),
        ("let x = RAMP[i32(p.x * 3.0 + 2.0)];", IndexOutOfBounds),
        ("var a = RAMP; a[u32(pixel.x)] = 0.0; let x = a[0];", IndexOutOfBounds),
        ("let x = textureLoad(image, vec2i(pixel.xy), 0).r;", TexelOutOfBounds),
        (
            "var x = 0.0; if p.x < 0.01 { x = textureSample(image, linear, p + 0.06).r; }",
            Divergence,
        ),
        // The library's functions answer at the line that calls them.
        (
            "let x = tm_level_of_detail(vec3f(p, 1.0), vec3f()) + tm_srgb_to_linear(sqrt(p.y));",
            Root,
        ),
    ];
    for (line, kind) in lines {
        let verdict = judge_lucky(&grey(line), 0.0);
        assert_eq!(findings(&verdict), [(5, kind)], "{line}");
        assert_eq!(verdict.count(Cause::Unportable), verdict.unportable[0].pixels.len());
        assert!(!verdict.passes() && verdict.worst.is_none(), "{line}");
    }
}

#[test]
fn the_pixels_are_those_that_depend_on_it() {
    let centre = judge_lucky(&grey("let x = atan2(p.y, p.x) / 7.0 + 0.5;"), 0.0);
    assert_eq!(centre.unportable[0].pixels, [[32, 16].into()]);
    let corner = judge_lucky(&grey("let x = select(0.5, sqrt(p.x), p.y < 0.0);"), 0.0);
    let pixels = &corner.unportable[0].pixels;
    assert!(pixels.len() == 32 * 16 && pixels.iter().all(|pixel| pixel.x < 32 && pixel.y < 16));
}

#[test]
fn a_nan_with_no_other_cause_is_laid_on_the_return() {
    let verdict =
        judge_lucky(&grey("let big = (p.x + 2.0) * 1e30; let x = big * big - big * 2e30;"), 0.0);
    assert_eq!(findings(&verdict), [(6, NotANumber)]);
}

#[test]
fn a_flat_varying_from_either_vertex_must_be_the_same_at_each() {
    let text = "@fragment fn main(\n@location(0) @interpolate(flat, either) NAME: vec4f) -> @location(0) vec4f { return NAME; }";
    for (name, expected) in [("uv", &[(2, EitherVertex)][..]), ("color", &[])] {
        assert_eq!(
            findings(&judge_lucky(&effect(&text.replace("NAME", name), &[]).unwrap(), 0.0)),
            expected
        );
    }
}

#[test]
fn two_indeterminate_values_do_not_hide_each_other() {
    let verdict =
        judge_lucky(&grey("let a = pow(p.x - 2.0, 2.0);\nlet x = a * pow(p.x - 3.0, 2.0);"), 0.0);
    assert_eq!(findings(&verdict), [(5, Power), (6, Power)]);
}

#[test]
fn a_loop_that_only_this_rounding_ends_fails() {
    let line = "var x = p.x; while x * 0.1 != p.x * 0.1 + time { x *= 1.0001; }";
    assert_eq!(findings(&judge_lucky(&grey(line), 0.0)), [(5, EndlessLoop)]);
}

#[test]
fn a_result_at_the_edge_of_its_domain_is_named_and_excuses_nothing() {
    let wrong = grey("let x = 0.5;");
    for line in [
        "let x = pow(0.5 - 0.5 * cos(time), 2.2);",
        "let n = normalize(vec2f(time, 3.0)); let x = sqrt(1.0 - n.y * n.y);",
    ] {
        let verdict = super::judge_as(&grey(line), &wrong, [16, 16], 0.0);
        assert_eq!(findings(&verdict), [(5, NearDomain)], "{line}");
        assert_eq!(verdict.count(Cause::Unportable), 256, "{line}");
    }
}

#[test]
fn ordinary_code_passes() {
    let lines = [
        "let x = sin(time) * 0.5 + 0.5;",
        "let x = step(0.3, sin(p.x * 40.0 + time * 3.0));",
        "let x = fract(sin(time + p.x) * 3.0);",
        "let x = pow(max(p.x, 0.0), 0.45);",
        "let x = select(0.0, sqrt(p.x), p.x > 0.0);",
        "var x = 0.0; if any(p != vec2f()) { x = normalize(p).x; }",
        "let x = 0.01 / length(p);",
        "let x = smoothstep(0.7, 0.2, length(p));",
        "let x = abs(atan2(p.y, p.x + 0.01)) / 4.0;",
        "let unused = pow(p.x, 3.0); let x = p.y;",
        "var x = 0.0; if time > 1.0 { x = textureSample(image, linear, p * 0.4).r; }",
    ];
    let adapter = harness::Adapter::shared().unwrap();
    for line in lines {
        // A day into the scene.
        let scene = grey(line);
        let shot = Shot::new(&scene, [65, 33].into(), 86_400.0).unwrap();
        let verdict = Cpu::default().judge(
            &shot,
            shot.on_gpu(adapter.gpu()).unwrap(),
            adapter.profile().unwrap(),
        );
        assert!(verdict.passes(), "{line}: {verdict}");
    }
}
