//! `harness render`.

use crate::support::{Folder, assert_holds};

#[test]
fn the_cpu_needs_no_adapter_and_draws_1280x720_by_default() {
    let folder = Folder::new();
    folder.run_without_adapter("render checker --on cpu -o frame.png", 0);
    assert_eq!(folder.picture("frame.png").dimensions(), (1280, 720));
    assert_eq!(folder.names(""), ["frame.png"]);
}

#[test]
fn exr_holds_the_pngs_colours_in_linear_light() {
    /// Half of the widest step between two sRGB values, which is the one below white.
    const HALF_A_STEP: f64 = 0.0045;
    let decode = |value: u8| match f64::from(value) / 255.0 {
        value if value <= 0.04045 => value / 12.92,
        value => ((value + 0.055) / 1.055).powf(2.4),
    };
    let folder = Folder::new();
    for side in ["cpu", "gpu"] {
        for name in ["frame.png", "frame.exr"] {
            folder.run(&format!("render checker --on {side} --size 40x30 -o {name}"), 0);
        }
        let exr = image::open(folder.path("frame.exr")).unwrap().into_rgba32f();
        let png = folder.picture("frame.png");
        assert_eq!([exr.dimensions(), png.dimensions()], [(40, 30); 2]);
        assert!(png.pixels().any(|pixel| pixel[0] > 128), "the light squares are missing");
        for (linear, values) in exr.pixels().zip(png.pixels()) {
            assert!((0..3).all(|i| (f64::from(linear[i]) - decode(values[i])).abs() < HALF_A_STEP));
        }
    }
}

#[test]
fn time_and_settings_change_the_frame_and_the_machines_options_do_not() {
    let folder = Folder::new();
    let frame = |options: &str| {
        folder.run(&format!("render checker --size 70x70 -o frame.png {options}"), 0);
        folder.bytes("frame.png")
    };
    let plain = frame("");
    assert_ne!(frame("--time -1.5"), plain);
    assert_ne!(frame("--set camera.position.1=3"), plain);
    assert_eq!(frame("--threads 3 --simd scalar"), plain);
}

#[test]
fn the_pipeline_log_counts_a_cube_that_fills_the_frame() {
    const CUBE: &str = r#"
        version = 1
        camera = { position = [0, 0, 1], fov_degrees = 60 }
        meshes.cube.type = "cube"
        materials.plain.type = "surface"
        nodes.ahead = { mesh = "cube", material = "plain" }
        nodes.behind = { mesh = "cube", material = "plain", translation = [0, 0, 5] }
    "#;
    let folder = Folder::new();
    folder.write("cube.toml", CUBE);
    let log = folder.run_without_adapter("render cube.toml --size 20x20 --log-pipeline", 0).stdout;
    let counts = |stage| -> [u32; 2] {
        let mut words =
            log.lines().find_map(|line| line.strip_prefix(stage)).unwrap().split_whitespace();
        [(); 2].map(|()| words.next().unwrap().parse().unwrap())
    };
    assert_eq!(counts("assembly"), [2 * 24, 2 * 12], "{log}");
    assert_eq!(counts("clipping"), [24, 12], "{log}");
    assert_eq!(counts("culling"), [12, 2], "{log}");
    assert_eq!(counts("rasterizer"), [2, 400], "{log}");
    assert_eq!([counts("depth test"), counts("fragment shader")], [[400; 2]; 2], "{log}");
    assert_eq!(folder.names(""), ["cube.toml"]);

    let printed = folder.run("render cube.toml --on gpu --log-pipeline", 2);
    assert_holds(&printed.stderr, &["--on cpu"]);
}

#[test]
fn a_bad_output_is_found_before_the_scene_is_read() {
    let folder = Folder::new();
    folder.write("folder.png/file", "mine");
    for name in ["frame.jpg", "frame", "missing/frame.png", "folder.png"] {
        let printed = folder.run(&format!("render nowhere -o {name}"), 2);
        assert_holds(&printed.stderr, &[&format!("cannot write {name}: ")]);
    }
    assert_eq!(folder.names(""), ["folder.png"]);
}

#[test]
fn a_failed_run_keeps_the_older_file() {
    let folder = Folder::new();
    folder.write("frame.png", "older");
    let printed = folder.run("render checker --set camera.colour=1 -o frame.png", 2);
    assert_holds(&printed.stderr, &["camera", "colour", "position"]);
    assert_eq!(folder.text("frame.png"), "older");
}

#[test]
#[cfg(unix)]
fn a_write_that_fails_midway_keeps_the_older_file() {
    let folder = Folder::new();
    folder.write("frame.png", "older");
    // A limit of one block on the size of files stands in for a full disk.
    let line = "trap '' XFSZ; ulimit -f 1; exec \"$0\" render checker --size 200x200 -o frame.png";
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", line, crate::support::HARNESS]).current_dir(folder.path(""));

    assert_holds(&crate::support::run(&mut shell, 2).stderr, &["cannot write frame.png: "]);
    assert_eq!(folder.text("frame.png"), "older");
    assert_eq!(folder.names(""), ["frame.png"]);
}
