//! What reaches a shader, and what is refused.

use cpuraster::{Frame, Rasterizer};
use harness::{Cause, Cpu, Profile, Shot};
use harness_judge::{ErrorSource, Named, Step};
use texmath::glam::{Vec3, vec3};
use texmath::lanes::SimdLevel;

use super::{edited, effect, judge, judge_as};
use crate::support::{Picture, assert_color};

const MAIN: &str = "@fragment fn main(@builtin(position) pixel: vec4f) -> @location(0) vec4f";

/// Why `text` cannot be drawn.
fn refusal(text: &str, changes: &[&str]) -> String {
    match effect(text, changes) {
        Ok(scene) => Shot::new(&scene, [32, 16].into(), 0.0).unwrap_err().to_string(),
        Err(error) => error.to_string(),
    }
}

/// A square from −1 to 1, moved half a unit right, in a frame that shows −2 to 2.
const ON_A_SQUARE: [&str; 5] = [
    r#"camera={ projection = "orthographic", position = [0, 0, 5], extent = [4, 4], near = 1, far = 9 }"#,
    r#"meshes.square={ type = "plane", facing = "z", size = [2, 2] }"#,
    r#"materials.effect={ type = "sky", color_map = { texture = "black" } }"#,
    r#"textures.black={ type = "texels", rows = [[[0, 0, 0, 1]]] }"#,
    r#"nodes.square={ mesh = "square", material = "own", translation = [0.5, 0, 0] }"#,
];

fn on_a_square(text: &str, keys: &str) -> assets::Scene {
    let material = format!(r#"materials.own={{ type = "wgsl", file = "effect.wgsl", {keys} }}"#);
    effect(text, &[&ON_A_SQUARE[..], &[&material]].concat()).unwrap()
}

#[test]
fn a_lone_file_covers_the_frame_and_knows_its_size_and_time() {
    let text = "struct U { resolution: vec2f, time: f32 } @group(0) @binding(0) var<uniform> u: U;
        @fragment fn main(@builtin(position) pixel: vec4f, @location(3) st: vec2f) -> @location(0) vec4f {
            return vec4f(st.x, pixel.y / u.resolution.y, u.time, 1.0);
        }";
    // As Windows editors save it.
    let saved = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let picture = Picture::new(&effect(&saved, &[]).unwrap(), [40, 20], 0.25);
    assert_color(picture.pixel(0, 0), [0.0125, 0.025, 0.25]);
    assert_color(picture.pixel(29, 19), [0.7375, 0.975, 0.25]);
}

#[test]
fn a_fragment_stage_alone_gets_the_mesh_in_the_world() {
    let text = "@fragment fn main(@location(0) world_position: vec3f, @location(1) n: vec3f, @location(2) uv: vec2f)
        -> @location(0) vec4f { return vec4f(world_position.x, n.z * 0.5, uv.x, 1.0); }";
    let scene = on_a_square(text, r#"attributes.n = "normal""#);
    assert_color(Picture::new(&scene, [100, 100], 0.0).at([0.7, 0.0, 0.0]), [0.7, 0.5, 0.6]);
    assert!(judge(&scene, [50, 50]).passes());
}

#[test]
fn each_matrix_takes_a_point_to_the_same_place() {
    let clips = [
        "clip_from_object * point",
        "clip_from_world * world_from_object * point",
        "clip_from_view * view_from_world * mat4x4f(world_x, world_y, world_z, world_w) * point",
        "clip_from_world * world_from_clip * clip_from_object * point",
    ];
    for clip in clips {
        let names = [
            "clip_from_object",
            "clip_from_world",
            "world_from_object",
            "clip_from_view",
            "view_from_world",
            "world_from_clip",
        ];
        let uniforms: String = (0..)
            .zip(names)
            .map(|(at, name)| format!("@group(0) @binding({at}) var<uniform> {name}: mat4x4f;"))
            .collect();
        let text = format!(
            "{uniforms} @group(1) @binding(0) var<uniform> eye: vec3f;
            @vertex fn place(@location(0) point: vec4f, @location(1) world_x: vec4f, @location(2) world_y: vec4f,
                @location(3) world_z: vec4f, @location(4) world_w: vec4f) -> @builtin(position) vec4f {{ return {clip}; }}
            {MAIN} {{ return vec4f(pixel.zw, eye.z / 10.0, 1.0); }}"
        );
        let scene = on_a_square(&text, r#"attributes.point = "position""#);
        let picture = Picture::new(&scene, [100, 100], 0.0);
        for (x, is_inside) in [(-0.55, false), (-0.45, true), (1.45, true), (1.55, false)] {
            assert_color(
                picture.at([x, 0.9, 0.0]),
                if is_inside { vec3(0.5, 1.0, 0.5) } else { Vec3::ZERO },
            );
        }
        assert!(judge(&scene, [50, 50]).passes(), "{clip}");
    }
}

#[test]
fn the_vertex_stages_error_counts_in_its_varyings() {
    // The positions are exact. The first change is within what the angle's rounding allows.
    let text = "struct Corner { @builtin(position) clip: vec4f, @location(0) grey: f32 }
        @vertex fn corner(@builtin(vertex_index) index: u32) -> Corner {
            let at = vec2f(vec2(index & 1, index >> 1)) * 4.0 - 1.0;
            return Corner(vec4f(at, 0.0, 1.0), 0.5 + 0.4 * sin(dot(at, vec2f(0.3, 0.7)) * ANGLE + 9e4));
        }
        @fragment fn main(corner: Corner) -> @location(0) vec4f { return vec4f(corner.grey * corner.grey); }";
    let scene = |angle| effect(&text.replace("ANGLE", angle), &["target.float16=true"]).unwrap();
    let verdict = |angle| judge_as(&scene("1.0"), &scene(angle), [32, 32], 0.0);
    let (close, far) = (verdict("1.03"), verdict("1.5"));
    assert!(close.passes() && close.count(Cause::Allowed(ErrorSource::Math)) > 0, "{close}");
    assert!(!far.passes());
}

#[test]
fn triangles_lines_and_points_know_which_way_they_face() {
    let text = "@fragment fn main(@builtin(front_facing) is_front: bool) -> @location(0) vec4f {
        return vec4f(f32(is_front), f32(!is_front), 0.0, 1.0); }";
    for mode in ["fill", "wireframe", "points"] {
        let scene = on_a_square(text, &format!("raster.mode = {mode:?}"));
        let colors = Picture::new(&scene, [33, 33], 0.0).all();
        assert!(colors.contains(&Vec3::X) && !colors.contains(&Vec3::Y), "{mode}");
    }
}

#[test]
fn errors_have_the_users_own_lines() {
    let returning = |declaration: &str, value: &str| {
        format!("// tm_\n{declaration}\n{MAIN} {{\n return vec4f({value});\n}}")
    };
    let refused = [
        (returning("", "missing"), "effect.wgsl:4:15"),
        (returning("fn f() -> f32 { return 1u; }", "f()"), "effect.wgsl:2:"),
        (returning("@group(0) @binding(0) var t: texture_depth_2d;", "textureLoad(t, vec2i(), 0)"), "effect.wgsl:2: `texture_depth_2d` is not"),
        (returning("@group(0) @binding(0) var t: texture_2d_array<f32>;", "textureLoad(t, vec2i(), 0, 0)"), ":2: `texture_2d_array<f32>` is not"),
        (returning("@group(0) @binding(0) var<storage, read_write> s: f32;", "s"), ":2: `var<storage, read_write>` is not"),
        (returning("enable f16;", "f32(f16(pixel.x))"), "effect.wgsl:4: `f16` is not supported"),
        (returning("var<immediate> gain: f32;", "gain"), "effect.wgsl:2: `var<immediate>` is not supported"),
        (returning("", "subgroupAdd(pixel.x)"), "effect.wgsl:4: the statement `SubgroupCollectiveOperation` is not"),
        ("\n@fragment fn main(@builtin(sample_index) s: u32) -> @location(0) vec4f { return vec4f(); }".into(), ":2: `@builtin(sample_index)` is not"),
        ("@fragment fn main() -> @location(0) vec2f {\n return vec2f(); }".into(), ":2: the fragment stage must return a `vec4f`"),
        (returning("var<private> big: array<vec4f, 100000>;", "big[u32(pixel.x)]"), ":2: a value of more than 16384 numbers is not"),
        (returning("override N: f32;", "N"), ":2: the override `N` needs a value"),
        (returning("@group(0) @binding(0) var<uniform> speed: f32;", "speed"), "uniforms.speed: the shader needs a value for this `f32`"),
        (returning("@group(0) @binding(0) var<uniform> time: vec4f;", "time"), "the scene's `time` is a `f32`"),
        (returning("@group(0) @binding(0) var t: texture_2d<f32>;", "textureLoad(t, vec2i(), 0)"), "textures.t: "),
        (format!("{}\n@fragment fn other() {{}}", returning("", "1.0")), r#"the fragment stages ["main", "other"]. Choose one"#),
        (returning("", &format!("pixel.x{}", "+pixel.x".repeat(20_000))), ":4: an expression of more than 1000"),
        (String::new(), "effect.wgsl has no `@fragment` function"),
    ];
    for (text, expected) in refused {
        let message = refusal(&text, &[]);
        assert!(message.contains(expected), "{message}");
    }
    let text = returning(
        "struct U { tint: vec3f } @group(0) @binding(0) var<uniform> u: U;",
        "u.tint, 1.0",
    );
    for (change, expected) in [
        ("uniforms.u.tint=[1, 2]", "uniforms.u.tint: must be an array of 3"),
        ("uniforms.u.tnit=[1, 2, 3]", r#""tnit" was not found in the shader: use one of ["tint"]"#),
        (
            "uniforms.u.tint=clock",
            r#""clock" was not found in the values that a scene supplies: use one of ["time", "#,
        ),
        ("overrides.N=1", r#""N" was not found in the shader"#),
    ] {
        let message = refusal(&text, &[&format!("materials.effect.{change}")]);
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn the_longest_expression_can_be_drawn() {
    let text = format!("{MAIN} {{ let x = pixel.x; return vec4f(x{}); }}", " - x + x".repeat(495));
    assert_color(Picture::new(&effect(&text, &[]).unwrap(), [4, 4], 0.0).pixel(0, 0), [0.5; 3]);
}

#[test]
fn calls_that_multiply_are_refused_quickly() {
    let functions: String = (1..40)
        .map(|n| format!("fn g{n}(x: f32) -> f32 {{ return g{0}(g{0}(x)); }}\n", n - 1))
        .collect();
    let text = format!(
        "fn g0(x: f32) -> f32 {{ return x + 1.0; }}\n{functions}{MAIN} {{ return vec4f(g39(pixel.x)); }}"
    );
    assert!(refusal(&text, &[]).contains("with its calls inlined is not supported"));
}

#[test]
fn a_loop_that_does_not_end_is_stopped_and_never_sent() {
    let text = format!(
        "@group(0) @binding(0) var<uniform> time: f32;\n{MAIN} {{\nvar x = 0.0;\nwhile x < pixel.x {{ x += 1.0 - time; }}\nreturn vec4f(); }}"
    );
    let (scene, stopped) = (
        effect(&text, &[]).unwrap(),
        "effect.wgsl:4: this loop was stopped at the limit of 2000000 steps",
    );
    let message = Shot::new(&scene, [640, 360].into(), 1.0).unwrap_err().to_string();
    assert!(message.ends_with(stopped), "{message}");
    let shot = Shot::new(&scene, [64, 36].into(), 0.0).unwrap();
    let mut frame = Cpu::default().render(&shot);
    let message = Cpu::default().draw(&scene, &shot.draw_list_after(1.0), &mut frame).unwrap_err();
    assert!(message.to_string().ends_with(stopped), "{message}");
}

#[test]
fn a_pixel_history_has_each_let_and_var() {
    let text = format!(
        "struct Pair {{ first: f32, second: vec2u }}
        fn twice(x: f32) -> f32 {{ return 2.0 * x; }}
        {MAIN} {{
            let unused = pixel.xy * 2.0;
            var sum = 1.0;
            for (var i = 0; i < i32(pixel.x); i++) {{
                sum = twice(sum);
            }}
            if pixel.y < 0.0 {{ let never = pixel.y; }}
            let pair = Pair(sum, vec2u(7, 4000000001));
            return vec4f(pair.first / 100.0);
        }}"
    );
    let scene = effect(&text, &[]).unwrap();
    let history = Cpu::default()
        .pixel_history(
            &Shot::new(&scene, [16, 16].into(), 0.0).unwrap(),
            &Profile::common(),
            [5, 2].into(),
        )
        .unwrap();
    let named = history.events[0].steps.iter().filter_map(|step| match step {
        Step::Named(Named { label: name, value, components: count, .. }) => {
            Some(format!("{name}: {:?}", &value.value.to_array()[..*count]))
        }
        Step::Sampled(_) => None,
    });
    let expected = [
        "pixel (line 3): [5.5, 2.5, 1.0, 1.0]",
        "sum (line 5): [1.0]",
        "i (line 6, 1 of 6): [0.0]",
        "unused (line 4): [11.0, 5.0]",
        "x (line 2, 1 of 5): [1.0]",
        "sum (line 7, 1 of 5): [2.0]",
        "x (line 2, 5 of 5): [16.0]",
        "sum (line 7, 5 of 5): [32.0]",
        "i (line 6, 6 of 6): [5.0]",
        "pair.first (line 10): [32.0]",
        "pair.second = 7, 4000000001 (line 10): [7.0, 4000000000.0]",
    ];
    assert_eq!(named.collect::<Vec<_>>(), expected);
}

#[test]
fn frames_are_the_same_bytes_at_every_simd_level() {
    for name in ["raymarch.wgsl", "parallax.toml", "voronoi.wgsl", "marbles.toml"] {
        let scene = edited(name, "", "").0;
        let list = scene.at(0.5, [70, 38].into());
        let shaders = cpuraster::scene::Shaders::new(&scene, &list).unwrap();
        let frames = SimdLevel::available().chain([SimdLevel::best()]).map(|simd| {
            let mut frame = Frame::new(70, 38).unwrap();
            Rasterizer::new(simd).render(&shaders.pass(), &mut frame);
            frame
        });
        assert!(frames.collect::<Vec<_>>().windows(2).all(|pair| pair[0] == pair[1]), "{name}");
    }
}
