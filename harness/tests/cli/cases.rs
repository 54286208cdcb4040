//! The files of `tests/cases`: wrong pictures that could pass, correct drivers that could be blamed, and
//! inputs that could crash.

use std::process::Command;

use image::{Rgba, RgbaImage};
use serde_json::{Value, json};

use crate::support::{Folder, HARNESS, assert_holds, run};

const SIZE: &str = "--size 320x180";

/// A folder with a copy of every case.
fn cases() -> Folder {
    let folder = Folder::new();
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases")).unwrap() {
        let entry = entry.unwrap();
        folder.write(entry.file_name().to_str().unwrap(), std::fs::read(entry.path()).unwrap());
    }
    folder
}

fn scene(folder: &Folder) -> Value {
    folder.report()["scenes"][0].clone()
}

/// Replaces `old` in a file.
fn edit(folder: &Folder, file: &str, old: &str, new: &str) {
    let text = folder.text(file);
    assert!(text.contains(old), "{old:?} is not in {file}");
    folder.write(file, text.replace(old, new));
}

/// What the harness says of the picture that `name` gives with `old` replaced in some `file`.
fn judge_edited(name: &str, [file, old, new]: [&str; 3], status: i32) -> String {
    let (wrong, right) = (cases(), cases());
    edit(&wrong, file, old, new);
    wrong.run(&format!("render {name} {SIZE} -o wrong.png"), 0);
    right.write("wrong.png", wrong.bytes("wrong.png"));
    let printed = right.run(&format!("diff {name} --image wrong.png"), status);
    printed.stdout + &printed.stderr
}

#[test]
fn a_black_picture_is_no_line_thin_quad_or_dissolving_ball() {
    let folder = cases();
    RgbaImage::from_pixel(320, 180, Rgba([0, 0, 0, 255])).save(folder.path("black.png")).unwrap();
    for name in ["axes.toml", "quad.toml", "ball.toml"] {
        let printed = folder.run(&format!("diff {name} --image black.png"), 1);
        assert_holds(&printed.stdout, &["but not all together", "100% by region"]);
        let (region, command) = (&scene(&folder)["region"], scene(&folder)["commands"][0].clone());
        assert!(region["mean"].as_f64() < region["low"].as_f64(), "{name}: {region}");
        let explain = command.as_str().unwrap().strip_prefix("harness ").unwrap();
        assert_holds(&folder.run(explain, 1).stdout, &["The pixel is unexplained: each pixel of"]);
    }
}

#[test]
fn short_multisampled_dashes_may_not_be_missing() {
    let folder = Folder::new();
    let ends = (0..400).map(|at| [at / 2 % 20 * 14 + at % 2 * 2 - 140, at / 40 * 16 - 80, 0]);
    let (positions, lines) =
        (Vec::from_iter(ends), Vec::from_iter((0..200).map(|at| [2 * at, 2 * at + 1])));
    let scene = format!(
        r#"version = 1
        target.multisample = true
        camera = {{ projection = "orthographic", extent = [320, 180], stretch = true }}
        meshes.dashes = {{ type = "list", positions = {positions:?}, lines = {lines:?} }}
        materials.white.type = "unlit"
        nodes.dashes = {{ mesh = "dashes", material = "white" }}"#
    );
    folder.write("dashes.toml", scene);
    RgbaImage::from_pixel(320, 180, Rgba([0, 0, 0, 255])).save(folder.path("black.png")).unwrap();
    folder.run(&format!("dashes.toml {SIZE}"), 0);
    folder.run("dashes.toml --image black.png", 1);
}

#[test]
fn noise_and_lines_of_the_wrong_density_fail() {
    for (name, change) in [
        ("ball.toml", ["ball.toml", "amount=0.5", "amount=0.0"]),
        ("ball.toml", ["ball.toml", "amount=0.5", "amount=0.4"]),
        ("stars.wgsl", ["stars.wgsl", "0.97", "2.0"]),
        ("stars.wgsl", ["stars.wgsl", "0.97", "0.985"]),
        ("grain.wgsl", ["grain.wgsl", "(n-0.5)*0.05", "(n-0.5)*0.0"]),
        ("wire.toml", ["wire.toml", r#"nodes.b={mesh="b",material="m"}"#, ""]),
    ] {
        assert_holds(&judge_edited(name, change, 1), &["unexplained"]);
    }
}

#[test]
fn a_rare_outcome_excuses_no_pixel_of_smooth_noise_and_no_patch_of_sparks() {
    for (name, side) in [("grain.wgsl", 1), ("sparks.wgsl", 8)] {
        let folder = cases();
        folder.run(&format!("render {name} {SIZE} -o wrong.png"), 0);
        let mut picture = image::open(folder.path("wrong.png")).unwrap();
        let patch = RgbaImage::from_pixel(side, side, Rgba([255, 0, 255, 255]));
        image::imageops::replace(&mut picture, &patch, 100, 100);
        picture.save(folder.path("wrong.png")).unwrap();
        folder.run(&format!("{name} --image wrong.png"), 1);
    }
}

#[test]
fn an_area_that_no_check_holds_must_look_like_the_cpus() {
    let magenta = ["biguv.toml", r#"color_map.texture="t""#, "color=[1,0,1]"];
    assert_holds(
        &judge_edited("biguv.toml", magenta, 2),
        &[r#"texture coordinates of "t""#, "cap"],
    );
    let unsigned = ["sign.toml", "color=[0,1,0]", "color=[1,0,0]"];
    assert_holds(&judge_edited("sign.toml", unsigned, 1), &["19044 of 57600 pixels unexplained"]);
    let nearer = "sign.toml --set nodes.sign.translation=[0,0,0.005]";
    assert_holds(&judge_edited(nearer, unsigned, 2), &[r#""g" and "r" fight over depth"#]);
    let moved = ["far.toml", "color=[1,0.5,0.2]", "color=[0,0.5,1]"];
    assert_holds(&judge_edited("far.toml", moved, 2), &[r#"vertex stage may move "m""#]);
}

#[test]
fn a_stage_or_a_target_that_would_not_be_judged_is_refused() {
    let folder = cases();
    folder.write(
        "compute.wgsl",
        folder.text("tanh.wgsl") + "@compute @workgroup_size(1) fn work() {}",
    );
    for (name, expected) in [
        ("vertex-stage.wgsl", "vertex-stage.wgsl:2: `vs` is a vertex stage that takes attributes"),
        ("second-target.wgsl", "the output at `@location(1)` is not supported"),
        ("compute.wgsl", "`work` is no vertex or fragment stage"),
    ] {
        assert_holds(&folder.run(name, 2).stderr, &[expected]);
    }
}

#[test]
fn a_correct_driver_passes_where_rounding_decides() {
    let (folder, examples) = (cases(), concat!(env!("CARGO_MANIFEST_DIR"), "/examples/shaders"));
    let by_region = "axes.toml quad.toml ball.toml stars.wgsl grain.wgsl";
    let printed = folder.run(&format!("{by_region} {SIZE}"), 0);
    assert_holds(&printed.stdout, &["by region"]);
    for scene in folder.report()["scenes"].as_array().unwrap() {
        assert!(scene["checked"]["by_region"].as_f64().unwrap() > 0.9, "{scene}");
    }
    assert_holds(
        &folder.text("harness-report/summary.md"),
        &["| By region |", "5 passed, 5 loosely"],
    );
    assert_holds(&folder.text("harness-report/index.html"), &["by region, and 0% not at all"]);

    folder.run(&format!("sign.toml wire.toml stepped-uv.toml chaotic.wgsl {SIZE}"), 0);
    folder.run(&format!("reassociation.wgsl --time 3600.5 {SIZE}"), 0);
    folder.run("chaotic.wgsl --size 160x90", 0);
    folder.run("mip-pyramid z-fighting", 0);
    folder.run("edges --size 640x360 --time 2.5", 0);
    folder.run(&format!("stripes.wgsl {SIZE}"), 0);
    folder.run(&format!("sparks.wgsl ray-luck.wgsl {SIZE}"), 0);
    folder.run("explain chaotic.wgsl 33 63 --size 160x90", 0);
    folder.run(&format!("{examples}/clouds.wgsl --size 96x54 --time 1000"), 0);
    folder.run(&format!("{examples}/marbles.toml --size 228x33 --set target.float16=true"), 0);
}

#[test]
fn what_wgsl_leaves_open_is_named_with_its_line() {
    let folder = cases();
    for (name, line, expected) in [
        ("subnormal.wgsl", 4, "may flush to zero"),
        ("nan-from-data.wgsl", 3, "a NaN or an infinity in the data"),
        ("cube-zero.toml", 4, "in the direction (0, 0, 0)"),
        ("smooth-sine.wgsl", 3, "the error of `sin` or `cos` from line 2"),
        ("tanh.wgsl", 1, "Write `tanh(clamp("),
        ("slow-trace.wgsl", 1, "Hash integers instead"),
    ] {
        let size = if name == "slow-trace.wgsl" { "--size 8x8" } else { SIZE };
        let (printed, scene) = (folder.run(&format!("{name} {size}"), 1), scene(&folder));
        assert_holds(&printed.stdout, &[expected]);
        assert_holds(&printed.stderr, &[&format!("fail: {name}: "), " pixels unportable"]);
        assert_eq!([&scene["unportable"][0]["line"], &scene["pixels"]["unexplained"]], [line, 0]);
        assert_eq!(printed.stdout.contains("hash"), name == "slow-trace.wgsl");
    }
}

#[test]
fn rounding_that_moves_a_whole_area_is_named_with_both_its_lines() {
    let shifted = ["reassociation.wgsl", "p.x / 320.0", "p.x / 320.0 + 0.05"];
    let printed = judge_edited("reassociation.wgsl", shifted, 1);
    assert_holds(&printed, &["reassociation.wgsl:4: magnifying a rounding error"]);
}

#[test]
fn a_comment_accepts_a_line_and_its_pixels_are_judged_by_region() {
    let folder = cases();
    let stars = "@fragment fn main(@location(0) uv: vec2f) -> @location(0) vec4f {
        // allow(unportable)
        let noise = fract(sin(dot(uv, vec2f(12.9898, 78.233))) * 43758.5453);
        let glow = pow(uv.x - 0.5, 2.0); // A known flaw: allow(unportable)
        return vec4f(step(0.9, noise), glow, 0.5, 1.0);
    }";
    folder.write("accepted.wgsl", stars);
    let printed = folder.run(&format!("accepted.wgsl {SIZE}"), 0);
    for text in [
        printed.stdout,
        folder.text("harness-report/summary.md"),
        folder.text("harness-report/index.html").replace("<code>pow</code>", "`pow`"),
    ] {
        assert_holds(
            &text,
            &["judged by region: accepted.wgsl:3: a hash", "accepted.wgsl:4: `pow`"],
        );
    }
    let accepted = scene(&folder)["accepted"].clone();
    assert_eq!(json!([accepted[0]["line"], accepted[1]["line"]]), json!([3, 4]));

    for wrong in [
        stars.replace("step(0.9,", "step(0.8,"),
        stars.replace("glow, 0.5", "glow, select(0.5, 0.7, uv.x < 0.4)"),
    ] {
        folder.write("wrong.wgsl", wrong);
        folder.run(&format!("render wrong.wgsl {SIZE} -o wrong.png"), 0);
        assert_holds(
            &folder.run("accepted.wgsl --image wrong.png", 1).stdout,
            &["pixels unexplained"],
        );
    }
    folder.write("accepted.wgsl", stars.replace("// A known flaw: allow(unportable)", ""));
    folder.run(&format!("accepted.wgsl {SIZE}"), 1);
}

/// A shader over the whole frame whose `body` declares the grey `x`.
fn grey(body: &str) -> String {
    format!(
        "@fragment fn main(@location(0) uv: vec2f) -> @location(0) vec4f {{\n{body}\nreturn vec4f(vec3f(x), 1.0); }}"
    )
}

#[test]
fn accepted_noise_keeps_its_amplitude_and_its_contrast() {
    let folder = Folder::new();
    let noise =
        "let n = fract(sin(dot(uv, vec2f(12.9898, 78.233))) * 43758.5453); // allow(unportable)";
    for (right, wrong) in [
        ("0.4 + 0.04 * n", "select(0.4 + 0.04 * n, 1.0, distance(uv, vec2f(0.5)) < 0.005)"),
        ("step(0.5, n)", "0.5"),
    ] {
        folder.write("right.wgsl", grey(&format!("{noise}\nlet x = {right};")));
        folder.write("wrong.wgsl", grey(&format!("{noise}\nlet x = {wrong};")));
        folder.run(&format!("right.wgsl {SIZE}"), 0);
        folder.run(&format!("render wrong.wgsl {SIZE} -o wrong.png"), 0);
        folder.run("right.wgsl --image wrong.png", 1);
    }
}

#[test]
fn a_hash_of_bits_and_a_step_on_every_pixel_are_never_unexplained() {
    let folder = Folder::new();
    let stars = "var h = bitcast<u32>(uv.x) * 747796405u + bitcast<u32>(uv.y); h = ((h >> 15u) ^ h) * 277803737u;
        let x = step(0.995, f32(h >> 8u) / 16777216.0);";
    folder.write("stars.wgsl", grey(stars));
    folder.run(&format!("stars.wgsl {SIZE}"), 0);
    folder.write(
        "rows.wgsl",
        grey("let x = 0.5 * step(0.5, fract(uv.y * 180.0)) + 0.1; // allow(unportable)"),
    );
    folder.run(&format!("rows.wgsl {SIZE}"), 0);
}

#[test]
fn a_long_loop_is_measured_at_fewer_pixels() {
    let folder = cases();
    folder.run("render long-loop.wgsl --size 64x36 -o own.png", 0);
    folder.run("long-loop.wgsl --image own.png", 0);
}

#[cfg(target_os = "linux")]
#[test]
fn what_would_not_fit_in_memory_is_refused() {
    let folder = cases();
    let links: String = (0..40_000).map(|at| format!("const c{at}=c{};\n", at + 1)).collect();
    folder.write("chain.wgsl", links + "const c40000=1;" + &folder.text("tanh.wgsl"));
    for (gigabytes, line, expected) in [
        (3, "render huge-constant.wgsl -o a.png", "an array of more than 1048576 elements"),
        (3, "render chain.wgsl -o a.png", "a file of more than 4096 declarations"),
        (1, "render shading --size 16384x16384 -o a.png", "MB of memory"),
        (6, "diff shading --size 16384x16384", "MB of memory"),
    ] {
        let script = format!("ulimit -v {} && exec \"$0\" {line}", gigabytes << 20);
        let mut shell = Command::new("sh");
        shell.current_dir(folder.path("")).args(["-c", &script, HARNESS]);
        assert_holds(&run(&mut shell, 2).stderr, &[expected]);
    }
}
