//! A WGSL file on the command line.

use serde_json::json;

use crate::support::{Folder, assert_holds};

/// The shader that `docs/shaders.md` starts with.
fn first_shader() -> &'static str {
    let manual = include_str!("../../../docs/shaders.md");
    manual.split_once("```wgsl\n").unwrap().1.split_once("```").unwrap().0
}

#[test]
fn the_manuals_shader_fails_at_its_line_and_passes_once_mended() {
    let folder = Folder::new();
    folder.write("effect.wgsl", first_shader());
    let printed = folder.run("effect.wgsl --size 64x36", 1);
    let sentence = "effect.wgsl:6: `pow` of a negative number";
    assert_holds(&printed.stdout, &["unportable", sentence, "harness explain effect.wgsl "]);
    let scene = &folder.report()["scenes"][0];
    let found = &scene["unportable"][0];
    assert_eq!(
        [&scene["verdict"], &found["file"], &found["line"]],
        [&json!("fail"), &json!("effect.wgsl"), &json!(6)]
    );
    assert_eq!(found["pixels"], scene["pixels"]["unportable"]);
    assert_holds(&folder.text("harness-report/index.html"), &["not portable", "effect.wgsl:6: "]);

    let explained = folder.run("explain effect.wgsl 32 18 --size 64x36", 1);
    assert_holds(
        &explained.stdout,
        &["wave (line 5)", "glow (line 6)", "an indeterminate value: effect.wgsl:6: `pow`"],
    );

    folder.write("effect.wgsl", first_shader().replace("pow(wave, 2.0)", "wave * wave"));
    folder.write("library.wgsl", "fn one() -> f32 { return 1.0; }");
    assert_holds(&folder.run(". --size 64x36", 0).stdout, &["effect.wgsl", "1 passed."]);
}

#[test]
fn a_shader_that_cannot_be_run_exits_2_with_its_line() {
    let folder = Folder::new();
    for (wrong, expected) in [
        ("sine(uv.x);", "effect.wgsl:5:16"),
        ("0.5; loop { if uv.x > 2.0 { break; } }", "effect.wgsl:5: this loop was stopped"),
    ] {
        folder.write("effect.wgsl", first_shader().replace("sin(uv.x * 20.0 + time);", wrong));
        for command in
            ["effect.wgsl", "bench effect.wgsl", "render effect.wgsl --on gpu -o frame.png"]
        {
            assert_holds(&folder.run(command, 2).stderr, &[expected]);
        }
    }
}

#[test]
fn an_exported_shader_draws_the_same() {
    let folder = Folder::new();
    folder.write("effect.wgsl", first_shader());
    folder.run("export effect.wgsl -o copy", 0);
    for (scene, picture) in [("effect.wgsl", "first.png"), ("copy/effect.toml", "second.png")] {
        folder.run_without_adapter(&format!("render {scene} --size 32x18 -o {picture}"), 0);
    }
    assert_eq!(folder.bytes("first.png"), folder.bytes("second.png"));
}

#[test]
fn explain_shows_inputs_that_the_colour_does_not_depend_on() {
    let folder = Folder::new();
    let shader = "@fragment
fn main(@builtin(position) at: vec4f, @builtin(front_facing) front: bool, @location(0) uv: vec2f) -> @location(0) vec4f {
    let unused = vec2f(uv.y * 1000.0 + at.w, f32(front));
    return vec4f(uv.x, 0.5, 0.0, 1.0);
}";
    folder.write("a.wgsl", shader);
    assert_holds(&folder.run("explain a.wgsl 1 1 --size 4x4", 0).stdout, &["unused", " 376.0"]);
}
