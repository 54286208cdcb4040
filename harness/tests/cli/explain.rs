//! `harness explain`, `faults`, `--inject` and `render --output`.

use image::{Rgba, RgbaImage, imageops};

use crate::support::{Folder, assert_holds, scene_text};

#[cfg(unix)]
#[test]
fn the_command_that_a_failure_prints_shows_the_same_history_when_pasted() {
    use std::path::Path;
    use std::process::Command;

    use crate::support::{HARNESS, run};

    let (folder, scene) = (Folder::new(), "it's $HOME `here`.toml");
    folder.write(scene, scene_text("checker"));
    let options = "--size 200x120 --time -2.5 --profile common --inject quarter-level-coarser";
    let mut diff = folder.command(options);
    let failed = run(diff.args(["--set", "background=[0.1, 0, 0]", scene]), 1).stdout;
    let stage = failed.lines().find(|line| line.starts_with("The first divergence")).unwrap();
    assert_holds(stage, &["at the level stage", "\"board\""]);

    let pasted = failed.lines().find(|line| line.contains("harness explain")).unwrap();
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", pasted]).current_dir(folder.path(""));
    let history = run(shell.env("PATH", Path::new(HARNESS).parent().unwrap()), 1).stdout;
    assert_holds(&history, &[stage, "at 200x120", "barycentrics", "d/dx", "× L", "<- outside"]);
}

#[test]
fn a_pixel_of_a_correct_frame_is_explained_and_one_outside_it_is_refused() {
    let folder = Folder::new();
    let history = folder.run("explain checker 80 80 --size 160x90", 0).stdout;
    assert_holds(&history, &["of \"floor\"", "permitted", "At every stage the GPU is within"]);
    let empty = folder.run("explain checker 0 0 --size 160x90", 0).stdout;
    assert_holds(&empty, &["keeps the background"]);
    let outside = folder.run("explain checker 160 0 --size 160x90", 2).stderr;
    assert_holds(&outside, &["no pixel (160, 0)", "the last is (159, 89)"]);
}

fn recolored(picture: &RgbaImage, change: impl Fn([u8; 4]) -> [u8; 4]) -> RgbaImage {
    let (width, height) = picture.dimensions();
    RgbaImage::from_fn(width, height, |x, y| Rgba(change(picture.get_pixel(x, y).0)))
}

fn without_srgb([r, g, b, a]: [u8; 4]) -> [u8; 4] {
    let linear =
        |value: u8| (((f32::from(value) / 255.0 + 0.055) / 1.055).powf(2.4) * 255.0).round();
    [linear(r) as u8, linear(g) as u8, linear(b) as u8, a]
}

#[test]
fn a_failing_picture_is_told_the_likely_mistake_that_fits_and_still_fails() {
    let folder = Folder::new();
    folder.run("render soup-can --on gpu --size 320x180 -o right.png", 0);
    // A pixel is 1/20 of a unit wide, so this moves the picture half a pixel to the right.
    let moved = "--set camera.position=[-0.025,0,30] --set camera.target=[-0.025,0,0]";
    folder.run(&format!("render soup-can --on gpu --size 320x180 -o moved.png {moved}"), 0);
    let right = folder.picture("right.png");
    let mut smudged = right.clone();
    imageops::replace(&mut smudged, &RgbaImage::from_pixel(20, 20, Rgba([255; 4])), 40, 40);

    let mut shifted = right.clone();
    imageops::replace(&mut shifted, &right, 0, 1);

    let flipped = imageops::flip_vertical(&right);
    let cases = [
        (recolored(&flipped, without_srgb), Some("is upside down and has no sRGB encoding:")),
        (flipped, Some("is upside down:")),
        (recolored(&right, without_srgb), Some("has no sRGB encoding:")),
        (folder.picture("moved.png"), Some("is half a pixel off, to the right:")),
        (recolored(&right, |[r, g, b, a]| [b, g, r, a]), Some("has red and blue swapped:")),
        (recolored(&right, |[r, g, b, _]| [r, g, b, 0]), Some("has the wrong alpha:")),
        (recolored(&right, |_| [0, 0, 0, 255]), None),
        (shifted, Some("is one pixel off, downward:")),
        (smudged, None),
    ];
    for (picture, mistake) in cases {
        picture.save(folder.path("mine.png")).unwrap();
        let printed = folder.run_without_adapter("diff soup-can --image mine.png", 1).stdout;
        let said = printed.split_once("It looks as if the picture ").map(|(_, rest)| rest);
        assert_eq!(said.is_some(), mistake.is_some(), "{printed}");
        assert!(
            said.zip(mistake).is_none_or(|(said, mistake)| said.starts_with(mistake)),
            "{printed}"
        );
        assert_holds(&printed, &["harness explain soup-can ", " --image mine.png"]);
    }
    let history = folder.run_without_adapter("explain soup-can 50 50 --image mine.png", 1).stdout;
    assert_holds(&history, &["sample of \"label\"", "judged", "The pixel is unexplained."]);
}

#[test]
fn faults_are_listed_planted_and_shown_in_the_report() {
    let folder = Folder::new();
    assert!(folder.run_without_adapter("faults --list", 0).stdout.lines().count() >= 30);
    assert_holds(&folder.run("faults no-such", 2).stderr, &["no-such", "faults --list"]);

    let survey = folder.run("faults one-pixel --size 160x90 --json", 0).json();
    let (fault, correct) = (&survey["faults"][0], &survey["correct"][0]);
    assert_eq!(
        (&fault["named_stage"], &fault["scores"]["unexplained"]),
        (&"colour".into(), &1.into())
    );
    assert_eq!(
        (&correct["scene"], &correct["rejected_by"]["verdict"]),
        (&"checker".into(), &false.into())
    );
    // The specification lets the level be a whole one too high.
    let loose = folder.run("faults quarter-level-coarser --size 160x90 --profile spec", 1).stdout;
    assert_holds(&loose, &["0 MISSED"]);

    folder.run("diff --inject wrong-alpha --size 160x90", 1);
    assert_holds(
        &folder.text("harness-report/index.html"),
        &["The fault wrong-alpha was injected"],
    );
    let unfit = folder.run("diff checker --inject flipped-green --size 160x90", 2).stderr;
    assert_holds(&unfit, &["does not apply to checker", "cobblestone"]);
}

#[test]
fn stages_are_written_for_the_eye_and_as_floats() {
    let folder = Folder::new();
    let render = "render checker --size 160x90 --output";
    folder.run_without_adapter(&format!("{render} normal -o normal.png"), 0);
    let normals = folder.picture("normal.png");
    assert_eq!([normals[(80, 80)].0, normals[(0, 0)].0], [[128, 255, 128, 255], [0, 0, 0, 255]]);

    folder.run_without_adapter(&format!("{render} depth -o depth.png"), 0);
    let depths = folder.picture("depth.png");
    assert!(depths[(80, 89)].0[0] > 250 && depths[(80, 40)].0[0] < 128);

    let [cpu, gpu] = ["cpu", "gpu"].map(|side| {
        folder.run(&format!("{render} uv --on {side} -o uv.exr"), 0);
        image::open(folder.path("uv.exr")).unwrap().into_rgba32f()
    });
    let ([u, v, _, alpha], [gpu_u, gpu_v, ..]) = (cpu[(0, 30)].0, gpu[(0, 30)].0);
    assert!(u < -1.0 && (u - gpu_u).abs() < 0.05 && (v - gpu_v).abs() < 0.05, "{u}, {v}");
    assert_eq!([alpha, cpu[(0, 0)].0[3], gpu[(0, 0)].0[3]], [1.0, 0.0, 0.0]);
}
