//! `harness diff --image`. None of it needs an adapter.

use serde_json::Value;

use crate::support::{Folder, assert_holds};

/// A folder with a frame of `checker` in it.
fn with_frame(name: &str) -> Folder {
    let folder = Folder::new();
    folder.run(&format!("render checker --size 47x31 --time 2 -o {name}"), 0);
    folder
}

#[test]
fn the_right_picture_passes_at_its_own_size() {
    for name in ["frame.png", "frame.exr"] {
        let folder = with_frame(name);
        folder.run_without_adapter(&format!("diff checker --time 2 --image {name}"), 0);

        let report = folder.report();
        assert_eq!(report.get("adapter"), Some(&Value::Null));
        assert_eq!(report["profile"]["source"], "common");
        let scene = &report["scenes"][0];
        assert_eq!([&scene["width"], &scene["height"]], [47, 31]);
        assert_eq!(scene["pixels"]["identical"], 47 * 31);
    }
}

#[test]
fn one_wrong_pixel_exits_1_and_is_named() {
    let folder = with_frame("frame.png");
    let mut picture = folder.picture("frame.png");
    picture[(30, 25)].0 = [255, 0, 255, 255];
    picture.save(folder.path("frame.png")).unwrap();

    let printed = folder.run_without_adapter("diff checker --time 2 --image frame.png --causes", 1);
    let causes = "scene    identical  unexplained\nchecker      1,456            1\n";
    assert_holds(&printed.stdout, &[causes, "identical    Equal to"]);
    assert_holds(&printed.stdout, &["(30, 25)", "[255, 0, 255, 255]", "1 failed."]);
    let scene = &folder.report()["scenes"][0];
    assert_eq!(scene["verdict"], "fail");
    assert_eq!(scene["pixels"]["unexplained"], 1);
    assert_holds(&folder.text("harness-report/index.html"), &["(30, 25)"]);
}

#[test]
fn a_picture_of_another_time_or_scene_fails() {
    let folder = with_frame("frame.png");
    folder.run("diff checker --time 3 --image frame.png", 1);
    folder.run("diff koch --time 2 --image frame.png", 1);
}

#[test]
fn a_picture_that_cannot_hold_the_frame_is_refused() {
    let folder = with_frame("frame.png");
    let printed = folder.run("diff checker --set target.float16=true --image frame.png", 2);
    assert_holds(&printed.stderr, &["f16 target", "EXR"]);

    let nan = image::Rgba32FImage::from_pixel(2, 2, [0.0, f32::NAN, 0.0, 1.0].into());
    nan.save(folder.path("nan.exr")).unwrap();
    let printed = folder.run("diff checker --image nan.exr", 2);
    assert_holds(&printed.stderr, &["pixel (0, 0) is not a number"]);
}

#[test]
fn a_missing_or_broken_picture_exits_2() {
    let folder = with_frame("frame.png");
    folder.write("cut.png", &folder.bytes("frame.png")[..100]);
    folder.write("empty.png", "");
    for name in ["missing.png", "cut.png", "empty.png", "."] {
        let printed = folder.run(&format!("diff checker --image {name}"), 2);
        assert_holds(&printed.stderr, &[&format!("cannot read {name}: ")]);
    }
}

#[test]
fn a_picture_is_of_exactly_one_scene() {
    let folder = with_frame("frame.png");
    for scenes in ["", "checker koch"] {
        let printed = folder.run(&format!("diff {scenes} --image frame.png"), 2);
        assert_holds(&printed.stderr, &["exactly one scene"]);
    }
}
