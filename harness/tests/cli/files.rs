//! Users' own models and folders.

use std::process::Command;

use crate::gltf_file::{Gltf, png, row};
use crate::support::{Folder, HARNESS, assert_holds, run, scene_text};

const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";

#[test]
fn a_folder_is_judged_file_by_file_and_a_bad_one_is_a_row() {
    let (folder, good) =
        (Folder::new(), Gltf::square().set("extensionsUsed", ["KHR_materials_sheen"]).glb());
    folder.write("models/a cut.glb", &good[..100]);
    folder.write("models/b.glb", good);
    folder.write("models/more/c.obj", TRIANGLE);
    folder.write("empty/notes.txt", "");
    let printed = folder.run("models empty --size 32x32", 2);
    let report = folder.report();
    let rows = report["scenes"].as_array().unwrap().iter();
    let rows: Vec<_> = rows
        .map(|row| format!("{} {}", row["name"], row["verdict"]).replace(['"', '\\'], ""))
        .collect();
    assert_eq!(
        rows,
        ["models/a cut.glb error", "models/b.glb pass", "models/more/c.obj pass", "empty error"]
    );
    let lines: Vec<_> = printed.stderr.lines().collect();
    assert_eq!(lines.len(), 3, "{lines:?}");
    assert_holds(lines[0], &["error: models/a cut.glb: it is truncated: it has 100 bytes of"]);
    assert_eq!(lines[1], "warning: models/b.glb: the extension KHR_materials_sheen is ignored");
    assert_holds(lines[2], &["error: empty: there is nothing to draw"]);
}

#[test]
fn a_thumbnail_needs_no_adapter_and_a_bad_model_leaves_none() {
    let folder = Folder::new();
    folder.write("good.obj", TRIANGLE);
    folder.write("bad.obj", TRIANGLE.replace("2 3", "2 9"));
    folder.run_without_adapter("render good.obj --on cpu --size 40x40 -o good.png", 0);
    let picture = folder.picture("good.png");
    assert!(picture[(10, 30)][0] > 180 && picture[(30, 10)][0] < 90);
    let printed = folder.run_without_adapter("render bad.obj -o bad.png", 2);
    assert_eq!(
        printed.stderr,
        "error: bad.obj: line 4: index 9 is out of range: 3 positions come before it: `f 1 2 9`\n"
    );
    assert_eq!(folder.names(""), ["bad.obj", "good.obj", "good.png"]);
}

#[test]
fn a_scene_that_shows_only_its_background_does_not_pass() {
    let folder = Folder::new();
    folder.write("m.glb", Gltf::triangle().glb());
    let printed = folder.run("m.glb --size 32x32 --set camera.yaw_degrees=180", 2);
    assert_holds(&printed.stderr, &["m.glb: there is nothing to draw", "facing away"]);
    folder.run("m.glb --size 1x1 --set nodes.model.translation=[-0.5,0,0]", 0);
}

#[test]
fn a_users_own_map_replaces_a_built_in_one_of_the_same_path() {
    let folder = Folder::new();
    folder.write("earth/day.jpg", png(&row(&[[255, 0, 0, 255]])));
    folder.run("render earth-tbn --size 32x32 --set textures.day=earth/day.jpg -o red.png", 0);
    assert!(folder.picture("red.png").pixels().any(|pixel| pixel[0] > 200 && pixel[1] < 80));
}

#[test]
fn a_picture_never_replaces_a_file_that_the_scene_is_made_from() {
    let (folder, texture) = (Folder::new(), png(&row(&[[255; 4]])));
    folder.write(
        "m/house.obj",
        "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl a\nf 1/1 2/1 3/1",
    );
    folder.write("m/a.mtl", "newmtl a\nmap_Kd house.png");
    folder.write("m/house.png", &texture);
    for scene in ["m/house.obj", "checker --set textures.board=m/house.png"] {
        let printed = folder.run(&format!("render {scene} -o ./m/../m/house.png"), 2);
        assert_holds(
            &printed.stderr,
            &["cannot write ./m/../m/house.png", "is made from that file"],
        );
    }
    assert_eq!(folder.bytes("m/house.png"), texture);
}

#[test]
fn a_typo_in_a_command_a_name_or_a_path_is_pointed_out() {
    let folder = Folder::new();
    folder.write("in/s.toml", scene_text("checker"));
    let cases = [
        ("--size 8x8 rendr earth", "Did you mean `render`?"),
        (
            "render in/s.toml -o a.png --set textures.bord=a.png",
            "textures.bord: there is no such entry, only [\"board\"]",
        ),
        (
            "render in/s.toml -o a.png --set nodes.flor.order=2",
            "nodes.flor: there is no such entry",
        ),
        ("render in/s.toml -o a.png --set textures.board=b.png", ", at in/b.png"),
    ];
    for (line, expected) in cases {
        assert_holds(&folder.run(line, 2).stderr, &[expected]);
    }
    assert_eq!(folder.names(""), ["in"]);
}

#[test]
#[cfg(unix)]
fn a_pipe_is_not_read() {
    let folder = Folder::new();
    run(Command::new("mkfifo").arg(folder.path("m.glb")), 0);
    assert_eq!(folder.run("render m.glb -o m.png", 2).stderr, "error: m.glb: not a regular file\n");
}

#[test]
#[cfg(target_os = "linux")]
fn ten_million_triangles_under_a_large_texture_render_within_2_gib() {
    let folder = Folder::new();
    folder.write("hills.glb", Gltf::hills(10_000_000, 8192).glb());
    let mut shell = Command::new("sh");
    shell.args([
        "-c",
        "ulimit -d 2097152 && exec \"$0\" render hills.glb --threads 2 -o hills.png",
        HARNESS,
    ]);
    run(shell.current_dir(folder.path("")), 0);
    let picture = folder.picture("hills.png");
    assert!(picture.pixels().filter(|&&pixel| pixel != picture[(0, 0)]).count() > 1280 * 720 / 5);
}

#[test]
#[cfg(target_os = "linux")]
fn colour_follows_the_terminal_and_no_color() {
    let folder = Folder::new();
    for line in ["--help", "checker missing.glb --size 8x8"] {
        let has_colour = |no_color: &str| {
            let mut script = Command::new("script");
            script
                .args(["-qc", &format!("\"$HARNESS\" {line}"), "/dev/null"])
                .current_dir(folder.path(""));
            script.env("HARNESS", HARNESS).env("TERM", "xterm").env("NO_COLOR", no_color);
            let shown = run(script.env_remove("CLICOLOR_FORCE"), 0).stdout;
            shown.contains("\x1b[1m") || shown.contains("\x1b[32m")
        };
        assert_eq!([has_colour(""), has_colour("1")], [true, false], "{line}");
        let piped = folder.command(line).output().unwrap();
        assert!(![piped.stdout, piped.stderr].concat().contains(&0x1b));
    }
}
