//! `harness explain`, `faults`, `--inject` and `render --output`.

use crate::support::{Folder, assert_holds, scene_text};

#[cfg(unix)]
#[test]
fn the_command_that_a_failure_prints_shows_the_same_history_when_pasted() {
    use crate::support::run;

    let (folder, scene) = (Folder::new(), "it's $HOME `here`.toml");
    folder.write(scene, scene_text("checker"));
    let options = "--size 200x120 --time -2.5 --profile common --inject quarter-level-coarser";
    let mut diff = folder.command(options);
    let failed = run(diff.args(["--set", "background=[0.1, 0, 0]", scene]), 1).stdout;
    let stage = failed.lines().find(|line| line.starts_with("The first divergence")).unwrap();
    assert_holds(stage, &["at the level stage", "\"board\""]);

    let pasted = failed.lines().find(|line| line.contains("harness explain")).unwrap();
    let history = folder.paste(pasted, 1).stdout;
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
